//! Cuts text into words, numbers and marks as a reader sees them, whatever characters spell them.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use super::paypal;
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Word,
    /// Digits, with any marks between them: `1,250.00`, `2026-12-01`, `5-10`.
    Number,
    /// What may be an id. It keeps its letter case.
    Code,
    Mark,
}

#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub text: String,
    pub shape: Shape,
    pub span: Span,
}

impl Atom {
    pub(super) fn touches(&self, next: &Self) -> bool {
        self.span.end == next.span.start
    }
}

/// The text of the atom at `index`, or nothing past the end.
pub(super) fn text_at(atoms: &[Atom], index: usize) -> &str {
    atoms.get(index).map_or("", |atom| &atom.text)
}

pub fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180b}'..='\u{180f}'
        | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}'
        | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
        || (c.is_control() && !c.is_whitespace())
}

/// Each character as the ASCII it looks like, if any, with its offset.
fn fold(chars: &[char]) -> Vec<(char, usize)> {
    let mut folded = Vec::with_capacity(chars.len());
    for (at, &c) in chars.iter().enumerate() {
        match c {
            _ if is_invisible(c) => {}
            '\\' if chars.get(at + 1) == Some(&'_') => {}
            _ if c.is_ascii() => folded.push((c, at)),
            '’' | '‘' | 'ʼ' => folded.push(('\'', at)),
            '‐' | '‑' | '−' | '–' => folded.push(('-', at)),
            '\u{85}' | '\u{2028}' | '\u{2029}' => folded.push(('\n', at)),
            '…' | '•' | '×' | '—' => folded.push((c, at)),
            _ => decompose_compatible(c, |part| {
                if !is_combining_mark(part) {
                    folded.push((look_alike(part), at));
                }
            }),
        }
    }
    folded
}

fn look_alike(c: char) -> char {
    if c.is_ascii() {
        return c;
    }
    let mut buffer = [0; 4];
    let mut skeleton = unicode_security::skeleton(c.encode_utf8(&mut buffer));
    match (skeleton.next(), skeleton.next()) {
        (Some(plain), None) if plain.is_ascii_alphanumeric() || plain == '_' => plain,
        _ => c,
    }
}

pub(super) fn atoms(chars: &[char]) -> Vec<Atom> {
    let folded = fold(chars);
    let at = |index: usize| folded.get(index).map_or(' ', |(c, _)| *c);
    let mut cutter = Cutter { folded: &folded, atoms: Vec::with_capacity(folded.len() / 4) };
    let mut start = 0;
    while start < folded.len() {
        let c = at(start);
        let mut end = start + 1;
        if let Some(length) = paypal::length(folded[start..].iter().map(|(c, _)| *c)) {
            end = start + length;
            cutter.push(cutter.text(start, end), Shape::Code, start, end);
        } else if c.is_alphanumeric() {
            while (at(end).is_alphanumeric()
                || at(end) == '_'
                || joins(at(end - 1), at(end), at(end + 1)))
                && script(at(end)) == script(c)
            {
                end += 1;
            }
            cutter.run(start, end);
        } else {
            let hyphen = c == '-'
                && start > 0
                && at(start - 1).is_alphanumeric()
                && at(end).is_alphanumeric();
            let decoration =
                "`_\"'“”~".contains(c) || (c == '*' && !masks_digits(&folded[start..]));
            if c == '\n' || !(c.is_whitespace() || hyphen || decoration) {
                cutter.push(c.to_string(), Shape::Mark, start, end);
            }
        }
        start = end;
    }
    cutter.atoms
}

#[derive(PartialEq)]
enum Script {
    Hiragana,
    Katakana,
    Kanji,
    /// A word of its own, within or after a figure.
    Unit(char),
    Spaced,
}

/// Japanese has no spaces, so a change of script is all that shows where an id or a figure ends.
fn script(c: char) -> Script {
    match c {
        '円' | '万' | '千' => Script::Unit(c),
        'ぁ'..='ゟ' => Script::Hiragana,
        '゠'..='ヿ' => Script::Katakana,
        '々' | '㐀'..='鿿' => Script::Kanji,
        _ => Script::Spaced,
    }
}

/// Whether a mark stands inside a number, a contraction, an address or a host name.
fn joins(before: char, mark: char, after: char) -> bool {
    let digits = before.is_ascii_digit() && after.is_ascii_digit();
    match mark {
        '.' | ',' | '/' | ':' | '-' => digits,
        '\'' => digits || (before.is_alphabetic() && after.is_alphabetic()),
        '@' => after.is_alphanumeric(),
        _ => false,
    }
}

/// The last asterisk of `**** 4242`, as opposed to Markdown's `**4242**`.
fn masks_digits(rest: &[(char, usize)]) -> bool {
    let next: String = rest.iter().skip(1).take(6).map(|(c, _)| c).collect();
    let next = next.trim_start_matches(' ');
    let digits = next.bytes().take_while(u8::is_ascii_digit).count();
    digits == 4 && !next[4..].starts_with(['*', '-', '/'])
}

struct Cutter<'a> {
    folded: &'a [(char, usize)],
    atoms: Vec<Atom>,
}

impl Cutter<'_> {
    fn push(&mut self, text: String, shape: Shape, start: usize, end: usize) {
        let span = Span { start: self.folded[start].1, end: self.folded[end - 1].1 + 1 };
        self.atoms.push(Atom { text, shape, span });
    }

    fn text(&self, start: usize, end: usize) -> String {
        self.folded[start..end].iter().map(|(c, _)| c).collect()
    }

    /// Letters and digits with no space between them.
    fn run(&mut self, start: usize, mut end: usize) {
        // Markdown's closing underscores are no part of the word, but a bare `ch_` is an id cut short.
        while self.folded[end - 1].0 == '_' && end - start > 4 {
            end -= 1;
        }
        let text = self.text(start, end);
        let is_digit =
            |index: usize| !self.folded[index].0.is_alphabetic() && self.folded[index].0 != '\'';
        let turns: Vec<usize> =
            (start + 1..end).filter(|&at| is_digit(at) != is_digit(at - 1)).collect();
        if text.contains('@') {
            self.push("address".to_owned(), Shape::Word, start, end);
        } else if text.contains('_') || (turns.len() > 1 && !text.contains(['\'', ':'])) {
            let owner = text.strip_suffix("'s").unwrap_or(&text);
            self.push(owner.to_owned(), Shape::Code, start, end - (text.len() - owner.len()));
        } else if !text.contains(|c: char| c.is_alphabetic()) {
            self.push(text, Shape::Number, start, end);
        } else if let ([turn], false) = (turns.as_slice(), is_ordinal(&text)) {
            self.run(start, *turn);
            self.run(*turn, end);
        } else {
            self.word(&text.to_lowercase(), start, end);
        }
    }

    fn word(&mut self, word: &str, start: usize, end: usize) {
        let (first, second) = match word.split_once('\'') {
            None if word == "cannot" => ("can", "not"),
            None => (word, ""),
            Some(("can", "t")) => ("can", "not"),
            Some(("won" | "shan", "t")) => ("will", "not"),
            Some((verb, "t")) => (verb.strip_suffix('n').unwrap_or(verb), "not"),
            Some((subject, "ve")) => (subject, "have"),
            Some((subject, "ll")) => (subject, "will"),
            Some((subject, "re" | "m")) => (subject, "are"),
            Some((subject, "d")) => (subject, "would"),
            Some((subject, "s")) if self.text(end, self.folded.len().min(end + 5)) == " been" => {
                (subject, "has")
            }
            Some((
                subject @ ("it" | "that" | "there" | "here" | "what" | "nothing" | "one"),
                "s",
            )) => (subject, "is"),
            Some((owner, _)) => (owner, ""),
        };
        for part in [first, second].into_iter().filter(|part| !part.is_empty()) {
            self.push(part.to_owned(), Shape::Word, start, end);
        }
    }
}

fn is_ordinal(text: &str) -> bool {
    let suffix = text.trim_start_matches(|c: char| c.is_ascii_digit());
    suffix.len() < text.len()
        && ["st", "nd", "rd", "th"].iter().any(|s| suffix.eq_ignore_ascii_case(s))
}
