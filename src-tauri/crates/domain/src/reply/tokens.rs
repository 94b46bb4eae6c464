//! Gives each word, phrase and value its part. Ids are settled here, since no context excuses one.

use super::atoms::{Atom, Shape, Span, is_invisible, text_at};
use super::day::{self, Day};
use super::figure::{self, Figure};
use super::ids::{Ids, Named, is_random, may_be_an_id};
use super::report::Report;
use super::vocabulary::{Tag, VOCABULARY};
use super::{Grounds, ProblemKind};
use crate::money::Currency;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub tag: Tag,
    pub value: Value,
    pub span: Span,
    /// It has the form of a past tense.
    pub past: bool,
}

impl Token {
    /// Whether it has `tag`, or is that shade of another.
    pub(super) fn is(&self, tag: Tag) -> bool {
        self.tag == tag || self.value == Value::Shade(tag)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    None,
    /// The word is misspelt, so its tag is a guess.
    Guessed,
    /// The narrower tag under which the vocabulary lists the word.
    Shade(Tag),
    /// A tick, a cross, or an unknown word with a capital inside a sentence.
    Name,
    /// "Settles", "goes through": what happens as a rule or is yet to, and has not been done.
    Habitual,
    Named(Named),
    Figure(Figure),
    Day(Day),
    Last4(u16),
    Brand(&'static str),
    Count(usize),
    /// So many units of so many seconds.
    Gap(u32, u32),
}

pub(super) fn tokens(
    chars: &[char],
    atoms: &[Atom],
    grounds: &Grounds<'_>,
    report: &mut Report<'_>,
) -> Vec<Token> {
    let mut currencies: Vec<Currency> = Vec::new();
    for payment in grounds.payments {
        for currency in [Some(payment.currency), payment.presented.map(|money| money.currency)] {
            currencies.extend(currency.filter(|currency| !currencies.contains(currency)));
        }
    }
    let ids = Ids::of(grounds.payments, atoms);
    let mut reader =
        Reader { chars, atoms, grounds, ids, currencies, tokens: Vec::with_capacity(atoms.len()) };
    let mut at = 0;
    while at < atoms.len() {
        let (tag, value, taken) =
            reader.id(at, report).or_else(|| reader.value(at)).unwrap_or_else(|| reader.word(at));
        if let Some(tag) = tag {
            let (word, span) = (&atoms[at].text, atoms[at].span.to(atoms[at + taken - 1].span));
            let past = is_past(word);
            reader.tokens.push(Token { tag, value, span, past });
        }
        at += taken;
    }
    reader.tokens
}

/// A token's tag (none for a mark that means nothing), its value, and the atoms it takes.
type Read = (Option<Tag>, Value, usize);

struct Reader<'a> {
    chars: &'a [char],
    atoms: &'a [Atom],
    grounds: &'a Grounds<'a>,
    ids: Ids<'a>,
    currencies: Vec<Currency>,
    tokens: Vec<Token>,
}

impl Reader<'_> {
    fn before(&self, at: usize) -> &str {
        at.checked_sub(1).map_or("", |before| text_at(self.atoms, before))
    }

    /// Whether one of the last few tokens of this sentence has one of `tags`.
    fn follows(&self, within: usize, tags: &[Tag]) -> bool {
        let recent = self.tokens.iter().rev().take(within);
        recent
            .take_while(|token| !matches!(token.tag, Tag::Stop | Tag::Line))
            .any(|token| tags.contains(&token.tag))
    }

    fn id(&self, at: usize, report: &mut Report<'_>) -> Option<Read> {
        let atom = &self.atoms[at];
        let (code, mut span) = (atom.text.as_str(), atom.span);
        if !may_be_an_id(atom) {
            return None;
        }
        span.start -=
            self.chars[..span.start].iter().rev().take_while(|c| is_invisible(**c)).count();
        span.end += self.chars[span.end..]
            .iter()
            .take_while(|c| {
                is_invisible(**c) || unicode_normalization::char::is_combining_mark(**c)
            })
            .count();
        if let Some(named) = self.ids.get(code) {
            if self.chars[span.start..span.end].iter().copied().eq(code.chars()) {
                report.verified(span, named.payment.as_slice());
            } else {
                let why = "This id holds hidden or look-alike characters. Replace it.";
                report.block(ProblemKind::UnverifiedId, span, why, Some(code.to_owned()));
            }
            return Some((Some(Tag::Id), Value::Named(named), 1));
        }
        let digits = code.bytes().filter(u8::is_ascii_digit).count();
        let long_number = digits == code.len() && digits >= 15;
        let elided = self.before(at) == "…"
            || (at > 1 && self.before(at) == "." && self.before(at - 1) == ".")
            || self.follows(1, &[Tag::Ending]);
        let traced = self.follows(6, &[Tag::BankReference])
            && digits >= 6
            && !code.contains(['-', '/', '.', ',']);
        let stray = is_random(code) && (code.len() >= 12 || elided);
        let shaped = self.ids.is_shaped_like_one(code) && spelt_out(code).is_none();
        if !(shaped || traced || long_number || stray) {
            return None;
        }
        let near = self.ids.nearest(code);
        if shaped || traced || near.is_some() || (long_number && digits >= 23) {
            let why = match near {
                Some(id) => format!("This is not an id in this case's evidence. The nearest is {id}."),
                None => "This is not an id in this case's evidence. Remove it, or link its payment to the case.".to_owned(),
            };
            report.block(ProblemKind::UnverifiedId, span, why, near.map(str::to_owned));
        } else {
            report.review(
                ProblemKind::Unsettled,
                span,
                "This reference is not in the evidence. Check where it came from.",
            );
        }
        Some((Some(Tag::Id), Value::None, 1))
    }

    fn value(&self, at: usize) -> Option<Read> {
        let rest = &self.atoms[at..];
        let text = rest[0].text.as_str();
        let numbers_an_item = rest[0].shape == Shape::Number
            && text.len() <= 2
            && self.starts_line(at)
            && matches!(text_at(rest, 1), "." | ")");
        if numbers_an_item {
            return Some((None, Value::None, 2));
        }
        let masked = matches!(self.before(at), "•" | "*" | "·" | "…" | "●")
            && !self.starts_line(at - 1)
            || (at > 1 && self.before(at) == "." && self.before(at - 1) == ".");
        let figure =
            figure::read(rest, &self.currencies).or_else(|| figure::spelt(rest, &self.currencies));
        if let (4, Ok(last4), None) = (text.len(), text.parse(), figure) {
            let another = self.follows(1, &[Tag::And, Tag::Or]) && self.follows(2, &[Tag::Digits]);
            let linked = self.follows(1, &[Tag::Be, Tag::Colon, Tag::Auxiliary, Tag::Reference]);
            let of_a_card =
                self.follows(1 + usize::from(linked), &[Tag::Ending, Tag::Brand, Tag::Card]);
            let names_a_card =
                self.before(at) == "the" && matches!(text_at(rest, 1), "card" | "visa");
            if masked
                || another
                || names_a_card
                || (of_a_card && !self.follows(2, &[Tag::OtherThing]))
            {
                return Some((Some(Tag::Digits), Value::Last4(last4), 1));
            }
        }
        if let Some((day, taken)) = day::read(rest, self.before(at), self.grounds.now) {
            return Some((Some(Tag::Date), Value::Day(day), taken));
        }
        if let Some((figure, taken)) = figure {
            return Some((Some(Tag::Amount), Value::Figure(figure), taken));
        }
        if let Some((brand, taken)) = VOCABULARY.brands.longest(rest) {
            return Some((Some(Tag::Brand), Value::Brand(brand), taken));
        }
        self.number(at)
    }

    fn starts_line(&self, at: usize) -> bool {
        matches!(self.before(at), "" | "\n")
    }

    /// A count, a stretch of time, or a number that is neither.
    fn number(&self, at: usize) -> Option<Read> {
        let rest = &self.atoms[at..];
        let (text, next) = (rest[0].text.as_str(), text_at(rest, 1));
        let numeral = rest[0].shape == Shape::Number;
        let count = if numeral { text.parse().ok() } else { VOCABULARY.numbers.get(text).copied() };
        if let Some(count) = count.filter(|count| next == "times" && *count > 2) {
            return Some((Some(Tag::Times), Value::Count(count as usize), 2));
        }
        let unit = VOCABULARY.durations.get(next.strip_suffix('s').unwrap_or(next));
        if let (Some(&unit), true) = (unit, count.is_some() || matches!(text, "a" | "an" | "few")) {
            let between = matches!(text_at(rest, 2), "apart" | "later" | "earlier");
            match count.or((text != "few").then_some(1)) {
                Some(count) if between => {
                    return Some((Some(Tag::Gap), Value::Gap(count, unit), 3));
                }
                _ if between => return Some((Some(Tag::Number), Value::None, 3)),
                _ if count.is_some() => return Some((Some(Tag::Number), Value::None, 2)),
                _ => {}
            }
        }
        if VOCABULARY.words.longest(rest).is_some() {
            return None;
        }
        let labelled =
            self.before(at) == "#" || self.follows(1, &[Tag::Reference, Tag::OtherThing]);
        match count {
            // "Attempt two", "Payment 1".
            Some(place @ 1..=3) if self.follows(1, &[Tag::Payment, Tag::Entry]) && next != "of" => {
                Some((
                    Some([Tag::First, Tag::Second, Tag::Third][place as usize - 1]),
                    Value::None,
                    1,
                ))
            }
            Some(count @ 1..=24)
                if !(numeral && labelled
                    || matches!(next, "business" | "working" | "to" | "or" | "am" | "pm")) =>
            {
                Some((Some(Tag::Count), Value::Count(count as usize), 1))
            }
            _ if numeral => {
                let figure = Figure::bare(text).filter(|_| !labelled);
                Some((Some(Tag::Number), figure.map_or(Value::None, Value::Figure), 1))
            }
            _ => count.map(|_| (Some(Tag::Number), Value::None, 1)),
        }
    }

    fn word(&self, at: usize) -> Read {
        let rest = &self.atoms[at..];
        let text = rest[0].text.as_str();
        let known = |tag, taken| (Some(tag), Value::None, taken);
        match rest[0].shape {
            Shape::Mark if "✅✔✓☑❌✗✘✖".contains(text) => {
                return (Some(Tag::Unknown), Value::Name, 1);
            }
            Shape::Mark => return (self.mark(at), Value::None, 1),
            Shape::Code => return known(spelt_out(text).unwrap_or(Tag::Number), 1),
            Shape::Word | Shape::Number => {}
        }
        let after = text_at(rest, 1);
        if text == "since"
            && rest.len() > 1
            && day::read(&rest[1..], text, self.grounds.now).is_some()
        {
            return known(Tag::Preposition, 1);
        }
        if text == "no"
            && after == "."
            && rest.get(2).is_some_and(|atom| atom.shape == Shape::Number)
        {
            return known(Tag::Reference, 2);
        }
        if let Some((tag, taken)) = VOCABULARY.words.longest(rest) {
            if let Some(broader) = tag.shade() {
                return (Some(broader), Value::Shade(*tag), taken);
            }
            let happens = matches!(
                tag,
                Tag::Settled | Tag::Done | Tag::Failed | Tag::Expired | Tag::Gone | Tag::Arrived
            );
            if happens && text.ends_with('s') && !text.ends_with("ss") {
                return (Some(*tag), Value::Habitual, taken);
            }
            // "The last 120 days" and "a minute later" pick no payment.
            let of_time =
                |word: &str| VOCABULARY.durations.contains_key(word.trim_end_matches('s'));
            let timely = *tag == Tag::Last
                && (of_time(after) || of_time(self.before(at)) || of_time(text_at(rest, 2)));
            return known(if timely { Tag::Plain } else { *tag }, taken);
        }
        if VOCABULARY.currencies.longest(rest).is_some()
            && self.follows(1, &[Tag::Unknown, Tag::Unsettled, Tag::Count, Tag::Number])
        {
            return known(Tag::Unsettled, 1);
        }
        let is_name = self.chars[rest[0].span.start].is_uppercase()
            && !self.starts_line(at)
            && !matches!(self.before(at), "." | "!" | "?");
        match VOCABULARY.misspelt(text).filter(|_| !is_name) {
            Some(tag) => (Some(tag), Value::Guessed, 1),
            None if is_name => (Some(Tag::Unknown), Value::Name, 1),
            None if is_past(text) => known(Tag::UnknownPast, 1),
            None if text.len() > 4 && text.ends_with("ly") => known(Tag::Filler, 1),
            None => known(Tag::Unknown, 1),
        }
    }

    fn mark(&self, at: usize) -> Option<Tag> {
        let (atom, next) = (&self.atoms[at], self.atoms.get(at + 1));
        Some(match atom.text.as_str() {
            "\n" => Tag::Line,
            "." if next.is_some_and(|next| {
                atom.touches(next)
                    && self.chars[next.span.start].is_lowercase()
                    && next.shape == Shape::Word
            }) =>
            {
                return None;
            }
            "." | "!" | "。" => Tag::Stop,
            "?" => Tag::Question,
            ";" => Tag::Break,
            "," | "…" => Tag::Comma,
            "-" if text_at(self.atoms, at + 1) == "-" && self.follows(2, &[Tag::Cell]) => Tag::Rule,
            "-" | "—" | "•" if self.starts_line(at) => return None,
            ":" | "-" | "—" | "→" => Tag::Colon,
            "|" => Tag::Cell,
            "&" | "+" if next.is_none_or(|next| !atom.touches(next)) => Tag::And,
            "=" => Tag::Total,
            "%" => Tag::Unsettled,
            _ => return None,
        })
    }
}

fn is_past(word: &str) -> bool {
    (word.len() > 4 && word.ends_with("ed"))
        || VOCABULARY.irregular_pasts.iter().any(|past| past == word)
}

/// The tag of a status in the provider's spelling, such as `partly_refunded` or `in_progress`.
fn spelt_out(code: &str) -> Option<Tag> {
    let span = Span { start: 0, end: 0 };
    let words: Vec<Atom> = code
        .splitn(4, '_')
        .map(|word| Atom { text: word.to_owned(), shape: Shape::Word, span })
        .collect();
    match VOCABULARY.words.longest(&words)? {
        (tag, taken) if taken == words.len() && taken > 1 => Some(*tag),
        (Tag::InPart, _) => Some(Tag::Refunded),
        _ => None,
    }
}
