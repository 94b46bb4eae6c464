//! Stage 2: tokens become sentences, and sentences clauses that each say one thing of one subject.

mod clause;
mod stance;

use std::ops::Range;

use crate::span::Span;
use crate::words::{Tag, Token, Value};

pub use self::clause::Clause;
pub use self::clause::Mode;

/// A longer clause is cut, which keeps the work on each bounded.
const LONGEST_CLAUSE: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Statement,
    Question,
    /// It ends in a colon, and what it says holds for the list below.
    Heading,
    TableHead,
    TableRow,
}

pub struct Sentence<'a> {
    pub tokens: &'a [Token],
    pub span: Span,
    pub form: Form,
}

pub fn sentences<'a>(tokens: &'a [Token], chars: &[char]) -> Vec<Sentence<'a>> {
    let mut found: Vec<Sentence<'a>> = Vec::new();
    let mut start = 0;
    let mut in_row = false;
    for at in 0..=tokens.len() {
        let tag = tokens.get(at).map_or(Tag::Line, |token| token.tag);
        in_row |= tag == Tag::Cell;
        let ends = match tag {
            Tag::Line => in_row || !is_wrapped(tokens, at, chars),
            Tag::Stop | Tag::Question => !in_row,
            _ => false,
        };
        if !ends {
            continue;
        }
        let words = &tokens[start..at];
        let row = std::mem::take(&mut in_row);
        start = at + 1;
        let (Some(first), Some(last)) = (words.first(), words.last()) else { continue };
        if words.iter().any(|token| token.tag == Tag::Rule)
            && words.iter().all(|token| matches!(token.tag, Tag::Rule | Tag::Cell | Tag::Colon))
        {
            if let Some(head) = found.last_mut().filter(|head| head.form == Form::TableRow) {
                head.form = Form::TableHead;
            }
            continue;
        }
        let form = match (tag, last.tag) {
            _ if row => Form::TableRow,
            (Tag::Question, _) => Form::Question,
            (_, Tag::Colon) => Form::Heading,
            _ => Form::Statement,
        };
        let span = first.span.to(if tag == Tag::Line { last.span } else { tokens[at].span });
        found.push(Sentence { tokens: words, span, form });
    }
    found
}

/// Whether the line break at `at` only wraps a sentence, as mail programs do.
fn is_wrapped(tokens: &[Token], at: usize, chars: &[char]) -> bool {
    let (Some(before), Some(next)) = (at.checked_sub(1).map(|at| tokens[at]), tokens.get(at + 1))
    else {
        return false;
    };
    let mut line = tokens[..at]
        .iter()
        .rev()
        .take(LONGEST_CLAUSE)
        .take_while(|it| !matches!(it.tag, Tag::Line | Tag::Stop));
    let denies_what_follows =
        matches!(before.tag, Tag::This | Tag::Relative) && line.any(|it| it.tag == Tag::Not);
    let unfinished = denies_what_follows
        || before.tag.is_finite_verb()
        || matches!(
            before.tag,
            Tag::The | Tag::A | Tag::Of | Tag::To | Tag::Preposition | Tag::And | Tag::Not
        );
    let flush = next.span.start == tokens[at].span.end && next.tag != Tag::Line;
    let lower = chars[next.span.start].is_lowercase() && next.tag != Tag::Id;
    let labelled = tokens.get(at + 2).is_some_and(|token| token.tag == Tag::Colon);
    flush && !labelled && !matches!(before.tag, Tag::Line | Tag::Colon) && (unfinished || lower)
}

impl<'a> Sentence<'a> {
    pub fn has(&self, tag: Tag) -> bool {
        self.tokens.iter().any(|token| token.tag == tag)
    }

    /// Whether too little of it is English for the rules to read.
    pub fn is_foreign(&self, chars: &[char]) -> bool {
        let count =
            |tags: &[Tag]| self.tokens.iter().filter(|token| tags.contains(&token.tag)).count();
        let harmless = self.tokens.iter().filter(|token| token.is(Tag::Harmless)).count();
        let unknown = count(&[Tag::Unknown, Tag::UnknownPast]) - harmless
            + self.tokens.iter().filter(|token| token.value == Value::Guessed).count();
        let values = count(&[Tag::Id, Tag::Amount]);
        let wordless = count(&[
            Tag::Comma,
            Tag::Colon,
            Tag::Cell,
            Tag::Number,
            Tag::Date,
            Tag::Digits,
            Tag::Brand,
            Tag::Foreign,
        ]);
        let english = self.tokens.len().saturating_sub(unknown + values + wordless);
        let text = &chars[self.span.start..self.span.end];
        let other_script = text.iter().filter(|c| c.is_alphabetic() && **c > '\u{24f}').count();
        let lower_case = self
            .tokens
            .iter()
            .any(|token| token.tag == Tag::Unknown && chars[token.span.start].is_lowercase());
        count(&[Tag::Foreign]) * 3 > english
            || other_script >= 5
            || (lower_case && unknown + values >= 3 && english * 4 < unknown)
    }

    pub fn clauses(&self) -> Vec<&'a [Token]> {
        let tokens = self.tokens;
        let mut cuts = vec![0];
        let ids = tokens.iter().filter(|token| token.tag == Tag::Id).count();
        if self.form != Form::TableRow || ids > 1 {
            let mut waiting: Vec<Range<usize>> = Vec::new();
            let mut headed = false;
            for part in parts(tokens) {
                if opening(&tokens[part.clone()]).contains(&Tag::Break) {
                    cuts.push(part.start);
                    headed = false;
                    waiting = Vec::new();
                }
                if !has_head(&tokens[part.clone()]) {
                    waiting.push(part);
                    continue;
                }
                let conceded =
                    waiting.first().is_some_and(|first| tokens[first.start].tag == Tag::Break)
                        && tokens[part.clone()]
                            .iter()
                            .take(2)
                            .any(|token| matches!(token.tag, Tag::We | Tag::You));
                if headed || conceded {
                    cuts.push(cut_before(tokens, &waiting, &part));
                }
                headed = true;
                waiting = Vec::new();
            }
        }
        cuts.push(tokens.len());
        cuts.windows(2).flat_map(|pair| tokens[pair[0]..pair[1]].chunks(LONGEST_CLAUSE)).collect()
    }
}

fn separates(tag: Tag) -> bool {
    matches!(tag, Tag::Comma | Tag::Colon | Tag::And | Tag::Break)
}

/// The stretches between marks and conjunctions, each with those that open it.
fn parts(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    for at in 1..tokens.len() {
        let before = tokens[at - 1].tag;
        let tag = tokens[at].tag;
        let next = tokens.get(at + 1).map(|token| token.tag);
        // "The duplicate, ch_1" and "Voided: ch_1" are each one phrase.
        let names = next == Some(Tag::Id)
            && matches!(tag, Tag::Comma | Tag::Colon)
            && (before.is_payment_noun()
                || before.is_selector()
                || matches!(before, Tag::Refund | Tag::Count)
                || (tag == Tag::Colon && before.is_status()));
        let subordinate = matches!(tag, Tag::Condition | Tag::When | Tag::Once)
            && next.is_some_and(|next| !separates(next) && next != Tag::Preposition);
        if (separates(tag) || subordinate)
            && !separates(before)
            && !names
            && !continues_a_list(tokens, at)
            && before != Tag::Only
        {
            starts.push(at);
        }
    }
    starts.push(tokens.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Whether `at` is a comma in "refunded, reversed or voided".
fn continues_a_list(tokens: &[Token], at: usize) -> bool {
    let mut rest = tokens[at + 1..].iter().take(6).map(|token| token.tag);
    tokens[at].tag == Tag::Comma
        && at > 0
        && (tokens[at - 1].tag.is_status() || tokens[at - 1].tag == Tag::Refund)
        && matches!(
            rest.find(|tag| !tag.is_status() && *tag != Tag::Comma),
            Some(Tag::Or | Tag::Neither)
        )
}

pub fn opening(part: &[Token]) -> Vec<Tag> {
    part.iter().map(|token| token.tag).take_while(|tag| separates(*tag)).collect()
}

fn has_head(part: &[Token]) -> bool {
    // "The two payments come to $98."
    let adds_up = part.windows(3).any(|words| {
        matches!(words[0].tag, Tag::Amount | Tag::Payments)
            && words[1].tag == Tag::Total
            && words[2].tag == Tag::Amount
    });
    adds_up
        || part.iter().any(|token| {
            token.tag.is_status()
                || token.tag.is_finite_verb()
                || matches!(
                    token.tag,
                    Tag::Can
                        | Tag::May
                        | Tag::Will
                        | Tag::Usually
                        | Tag::Find
                        | Tag::We
                        | Tag::Condition
                        | Tag::UnknownPast
                )
                || (token.tag == Tag::Idiom && token.past)
        })
}

/// Where the clause of `part` begins, given the verbless parts that wait before it.
fn cut_before(tokens: &[Token], waiting: &[Range<usize>], part: &Range<usize>) -> usize {
    let opens = |part: &Range<usize>| opening(&tokens[part.clone()]);
    let marks = opens(part);
    let first = tokens[part.start + marks.len()..part.end]
        .iter()
        .map(|token| token.tag)
        .find(|tag| *tag != Tag::Filler);
    let joined = waiting.iter().find(|part| opens(part).contains(&Tag::And));
    let subject = match first {
        _ if marks == [Tag::And] => {
            waiting.iter().find(|part| opens(part) == [Tag::Comma, Tag::And])
        }
        _ if marks.contains(&Tag::And) => None,
        Some(Tag::Relative) => joined,
        Some(tag)
            if tag.is_finite_verb()
                || tag.is_status()
                || matches!(tag, Tag::Will | Tag::Not | Tag::InPart | Tag::Still) =>
        {
            let names = |part: &&Range<usize>| {
                tokens[(*part).clone()].iter().any(|token| {
                    token.tag == Tag::Id
                        || token.tag.is_selector()
                        || token.tag.is_payment_noun()
                        || token.tag == Tag::Refund
                })
            };
            joined.or(waiting.iter().find(names))
        }
        _ => None,
    };
    subject.unwrap_or(part).start
}
