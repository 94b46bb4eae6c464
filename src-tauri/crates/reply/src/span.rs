//! A stretch of a reply.

/// Offsets in characters; `end` is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// How far a sentence is followed on either side.
const REACH: usize = 160;

impl Span {
    /// The text of its sentence before and after it, in any language: "3. Mai" and "z. B." end none.
    pub fn in_its_sentence(self, chars: &[char]) -> (String, String) {
        let ends = |&at: &usize| {
            let next = chars.get(at + 1);
            let word = || chars[..at].iter().rev().take(3).take_while(|c| c.is_alphanumeric());
            let is_an_ordinal = || word().count() == 2 && word().all(|c| c.is_numeric());
            let is_shortened = || at != self.end && (word().count() == 1 || is_an_ordinal());
            match chars[at] {
                '.' => next.is_none_or(|c| c.is_whitespace()) && !is_shortened(),
                '\n' => matches!(next, Some('\r' | '\n')),
                mark => "!?。！？".contains(mark),
            }
        };
        let (from, to) = (self.start.saturating_sub(REACH), chars.len().min(self.end + REACH));
        let start = (from..self.start).rfind(ends).map_or(from, |at| at + 1);
        let end = (self.end..to).find(ends).unwrap_or(to);
        (String::from_iter(&chars[start..self.start]), String::from_iter(&chars[self.end..end]))
    }

    /// Whether it lies within one of `spans`, which are in order and do not overlap.
    pub fn is_within(self, spans: &[Self]) -> bool {
        let next = spans.get(spans.partition_point(|span| span.end <= self.start));
        next.is_some_and(|span| span.start <= self.start && self.end <= span.end)
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}
