//! A stretch of a reply.

/// Offsets in characters; `end` is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// Whether it lies within one of `spans`, which are in order and do not overlap.
    pub fn is_within(self, spans: &[Self]) -> bool {
        let next = spans.get(spans.partition_point(|span| span.end <= self.start));
        next.is_some_and(|span| span.start <= self.start && self.end <= span.end)
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}
