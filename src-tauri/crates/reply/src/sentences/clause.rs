//! A clause, and the ways to look around one of its words.

use crate::words::{Tag, Token, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Stated,
    Promised,
    /// A condition, an offer, a question or a general remark.
    Supposed,
}

#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub mode: Mode,
    pub negated: bool,
}

pub struct Clause<'a> {
    pub tokens: &'a [Token],
    pub stances: Vec<Stance>,
    /// It is a condition from some word to its end.
    pub conditional: bool,
    /// It reports or guesses, so being wrong is no certain fault.
    pub hedged: bool,
}

impl Clause<'_> {
    pub fn is_adverb_once(&self, at: usize) -> bool {
        use Tag::*;
        self.tag(at) == Some(Once)
            && (self.before(at) == Some(Only)
                || self.after(at).is_none_or(|next| {
                    matches!(
                        next,
                        Comma
                            | Colon
                            | Cell
                            | And
                            | Preposition
                            | Total
                            | Id
                            | Not
                            | Only
                            | Date
                            | Amount
                    )
                }))
    }

    pub fn tag(&self, at: usize) -> Option<Tag> {
        self.tokens.get(at).map(|token| token.tag)
    }

    /// The nearest tag before `at` that is no filler.
    pub fn before(&self, at: usize) -> Option<Tag> {
        self.tags_before(at).next()
    }

    pub fn after(&self, at: usize) -> Option<Tag> {
        self.tags_after(at).next()
    }

    /// Nearest first, without fillers.
    pub fn tags_before(&self, at: usize) -> impl Iterator<Item = Tag> {
        self.tokens[..at]
            .iter()
            .rev()
            .map(|token| token.tag)
            .filter(|tag| !matches!(tag, Tag::Filler | Tag::Line))
    }

    pub fn tags_after(&self, at: usize) -> impl Iterator<Item = Tag> {
        self.tokens[at + 1..]
            .iter()
            .map(|token| token.tag)
            .filter(|tag| !matches!(tag, Tag::Filler | Tag::Line))
    }

    /// The noun that the word at `at` describes, as in "second $49 card payment".
    pub fn noun_after(&self, at: usize) -> Option<Tag> {
        use Tag::*;
        let describes = |tag: &Tag| {
            tag.is_selector()
                || matches!(
                    tag,
                    Amount
                        | Date
                        | Brand
                        | Card
                        | Separate
                        | InFull
                        | InPart
                        | Settled
                        | Done
                        | Pending
                        | Failed
                        | Voided
                        | Open
                        | New
                        | Plain
                        | Same
                        | Subscription
                )
        };
        self.tags_after(at).take(5).find(|tag| !describes(tag))
    }

    /// Whether the amount at `at` describes a payment: "the $49 charge", "ch_1 ($49) was refunded".
    pub fn prices_payment(&self, at: usize) -> bool {
        use Tag::*;
        let noun = self
            .tags_before(at)
            .find(|tag| !matches!(tag, Comma | Colon | Cell | Preposition | Of | Date));
        let early = !self.tokens[..at].iter().any(|token| {
            matches!(token.tag, Refund | Refunded | Issued | Back)
                || matches!(token.value, Value::Named(named) if named.refund.is_some())
        });
        let opens =
            self.before(at) == Some(Comma) && self.after(at).is_some_and(Tag::is_finite_verb);
        early
            && !opens
            && noun.is_some_and(|noun| {
                noun == Id
                    || noun.is_payment_noun()
                    || (noun.is_selector() && self.before(at) == Some(Colon))
            })
            && !self.after(at).is_some_and(|next| next.is_status() || next == Refund)
    }

    pub fn has(&self, tags: &[Tag]) -> bool {
        self.tokens.iter().any(|token| tags.contains(&token.tag))
    }

    pub fn has_shade(&self, shade: Tag) -> bool {
        self.tokens.iter().any(|token| token.is(shade))
    }

    pub fn positions(&self, tag: Tag) -> impl Iterator<Item = usize> {
        (0..self.tokens.len()).filter(move |&at| self.tokens[at].tag == tag)
    }

    pub fn states(&self, at: usize) -> bool {
        self.stances[at].mode == Mode::Stated && !self.stances[at].negated
    }

    /// Whether the word at `at` is only held up for comparison: "a duplicate of the first".
    pub fn is_aside(&self, at: usize) -> bool {
        let mut before = self.tags_before(at).filter(|tag| {
            !matches!(
                tag,
                Tag::The | Tag::InFull | Tag::Payment | Tag::Original | Tag::First | Tag::Count
            )
        });
        match before.next() {
            Some(Tag::Compare) => true,
            Some(Tag::Not) => !before.next().is_some_and(Tag::is_finite_verb),
            _ => false,
        }
    }
}
