//! Stage 1: text is cut into atoms, and each word, phrase or value becomes a token with a tag.

mod atoms;
mod clock;
mod day;
mod figure;
mod ids;
mod label;
mod paypal;
mod tag;
mod token;
mod values;
mod vocabulary;

use counterfoil_facts::money::{Currency, Figure, Money};

use self::atoms::{Atom, Shape, atoms, text_at};
use self::ids::Ids;
use self::vocabulary::VOCABULARY;
use crate::Grounds;
use crate::report::Report;
use crate::span::Span;

pub use self::atoms::is_invisible;
pub use self::tag::{AnswerWord, BillingWord, Tag};
pub use self::token::{PAYPAL, Token, Value};

pub fn tokens(chars: &[char], grounds: &Grounds<'_>, report: &mut Report<'_>) -> Vec<Token> {
    let atoms = &atoms(chars)[..];
    let currencies = currencies(grounds);
    let ids = Ids::of(grounds, atoms);
    let mut tagger =
        Tagger { chars, atoms, grounds, ids, currencies, tokens: Vec::with_capacity(atoms.len()) };
    let mut at = 0;
    while at < atoms.len() {
        let (tag, value, taken) =
            tagger.id(at, report).or_else(|| tagger.value(at)).unwrap_or_else(|| tagger.word(at));
        if let Some(tag) = tag {
            let word = &atoms[at].text;
            let span = atoms[at].span.to(atoms[at + taken - 1].span);
            let past = is_past(word);
            tagger.tokens.push(Token { tag, value, span, past });
        }
        at += taken;
    }
    tagger.tokens
}

/// In seconds: ten days for "5-10 business days".
pub fn longest_wait(chars: &[char]) -> Option<u64> {
    let text = String::from_iter(chars).to_lowercase();
    let is_counted = |word: &&str| !matches!(*word, "" | "business" | "working" | "calendar");
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(is_counted).collect();
    let waits = words.windows(2).filter_map(|pair| {
        let unit = VOCABULARY.durations.get(pair[1].trim_end_matches('s'))?;
        // "A second refund" is no wait.
        let one = (matches!(pair[0], "a" | "an") && pair[1] != "second").then_some(1);
        let count = pair[0].parse().ok().or(VOCABULARY.numbers.get(pair[0]).copied()).or(one)?;
        Some(u64::from(count) * u64::from(*unit))
    });
    waits.max()
}

/// The amount that `chars` are, if they are one with its currency and nothing else.
pub fn sole_figure(chars: &[char], grounds: &Grounds<'_>) -> Option<Figure> {
    let atoms = atoms(chars);
    let is_all = atoms.first()?.span.to(atoms.last()?.span) == Span { start: 0, end: chars.len() };
    let read = |known: &[Currency]| {
        let (figure, taken) = figure::read(&atoms, known)?;
        (is_all && taken == atoms.len() && figure.has_currency()).then_some(figure)
    };
    read(&[]).or_else(|| read(&currencies(grounds)))
}

fn currencies(grounds: &Grounds<'_>) -> Vec<Currency> {
    let mut currencies = Vec::new();
    for payment in grounds.payments {
        for currency in [Some(payment.currency), payment.presented.map(|money| money.currency)] {
            currencies.extend(currency.filter(|currency| !currencies.contains(currency)));
        }
    }
    for money in billed(grounds) {
        currencies.extend(Some(money.currency).filter(|currency| !currencies.contains(currency)));
    }
    currencies
}

/// The prices of the subscriptions, and what their unpaid invoices ask for.
pub fn billed<'a>(grounds: &Grounds<'a>) -> impl Iterator<Item = Money> + use<'a> {
    grounds.subscriptions.iter().flat_map(|subscription| {
        let invoices = subscription.invoices.iter().flatten();
        subscription.price().into_iter().chain(invoices.map(|invoice| invoice.money))
    })
}

/// `text` is that of one token.
pub fn billing_word(text: &str) -> Option<BillingWord> {
    if text.starts_with("I-") && paypal::is_id(text) {
        return Some(BillingWord::Subscription);
    }
    let text = text.to_lowercase();
    let entry = text.split_inclusive('_').next()?;
    VOCABULARY.billing.get(entry).copied()
}

/// `text` is that of one token.
pub fn answer_word(text: &str) -> Option<AnswerWord> {
    VOCABULARY.answers.get(&text.to_lowercase()).copied()
}

/// A token's tag (none for a mark that means nothing), its value, and the atoms it takes.
type Read = (Option<Tag>, Value, usize);

struct Tagger<'a> {
    chars: &'a [char],
    atoms: &'a [Atom],
    grounds: &'a Grounds<'a>,
    ids: Ids<'a>,
    currencies: Vec<Currency>,
    tokens: Vec<Token>,
}

impl Tagger<'_> {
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

    fn starts_line(&self, at: usize) -> bool {
        matches!(self.before(at), "" | "\n")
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
            Shape::Code if paypal::may_be_a_word(text) => return known(Tag::Unknown, 1),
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
        let atom = &self.atoms[at];
        let next = self.atoms.get(at + 1);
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

/// Whether it is a word of the English that the rules know.
pub fn is_english(word: &str) -> bool {
    let atom =
        Atom { text: word.to_lowercase(), shape: Shape::Word, span: Span { start: 0, end: 0 } };
    let atoms = [atom];
    let is_listed = VOCABULARY.words.longest(&atoms).is_some_and(|(tag, _)| *tag != Tag::Foreign);
    is_listed || VOCABULARY.brands.longest(&atoms).is_some()
}
