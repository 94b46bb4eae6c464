//! What is said about money in words that no rule can settle. It goes to a person.

use super::ProblemKind;
use super::claims::Claim;
use super::clause::{Clause, Mode};
use super::judge::Judge;
use super::sentences::Sentence;
use super::tokens::Value;
use super::vocabulary::Tag;

impl Judge<'_, '_> {
    pub(super) fn unread_words(&mut self, clause: &Clause<'_>, claims: &[Claim]) {
        use Tag::*;
        let pronoun = clause.has(&[It, They, This]) && !clause.has(&[OtherThing]);
        let names_money = clause.tokens.iter().any(|token| {
            token.tag.is_payment_noun()
                || token.tag.is_selector()
                || matches!(token.tag, Id | Amount | Money | Refund | Hold | Both)
        });
        for (at, token) in clause.tokens.iter().enumerate() {
            let stance = clause.stances[at];
            let before = clause.tags_before(at).find(|tag| !matches!(tag, Not | Only | Still));
            let as_verb = before.is_some_and(|tag| tag.is_finite_verb() || tag == We);
            let verbless = || {
                !clause.tokens.iter().any(|token| token.tag.is_finite_verb() || token.tag == Find)
            };
            let follows_subject = before
                .is_some_and(|tag| tag.is_payment_noun() || matches!(tag, Id | Money | Amount))
                && verbless();
            let is_complement =
                before == Some(A) && clause.tags_before(at).take(3).any(|tag| tag == Be);
            let why = match token.tag {
                _ if stance.mode == Mode::Supposed => continue,
                Unsettled if !stance.negated => {
                    "The evidence holds only payments and refunds, so it cannot confirm this."
                }
                Voided | Gone | Expired
                    if clause.has(&[Subscription, OtherThing])
                        && !claims.iter().any(|claim| claim.span == token.span)
                        && token.past =>
                {
                    "The evidence does not show whether this was cancelled."
                }
                _ if stance.mode == Mode::Promised => continue,
                Number
                    if matches!(token.value, Value::Figure(_))
                        && !claims.is_empty()
                        && clause
                            .after(at)
                            .is_none_or(|next| matches!(next, To | Preposition | Back | Comma))
                        && matches!(
                            before,
                            Some(Refunded | Charged | Paid | Of | You | Issued | Preposition)
                        ) =>
                {
                    "If this is an amount, write it with its currency."
                }
                UnknownPast
                    if names_money
                        || (pronoun && as_verb)
                        || (before == Some(Have) && clause.after(at) == Some(You)) =>
                {
                    UNKNOWN_WORD
                }
                Unknown
                    if as_verb
                        && (names_money
                            || (pronoun && self.topic.is_some() && clause.has(&[It])))
                        && !clause.noun_after(at).is_some_and(Tag::is_payment_noun) =>
                {
                    UNKNOWN_WORD
                }
                Unknown
                    if claims.is_empty()
                        && matches!(before, Some(Id | Colon | Cell))
                        && clause.has(&[Id])
                        && clause.after(at).is_none_or(|next| next == Cell) =>
                {
                    UNKNOWN_WORD
                }
                // A verb or a noun that the vocabulary lacks, where it is all that is said of a payment.
                Unknown
                    if claims.is_empty() && names_money && (follows_subject || is_complement) =>
                {
                    UNKNOWN_WORD
                }
                Plain
                    if claims.is_empty()
                        && names_money
                        && !token.past
                        && clause.before(at) == Some(Not) =>
                {
                    UNKNOWN_WORD
                }
                _ => continue,
            };
            self.report.review(ProblemKind::Unsettled, token.span, why);
        }
    }

    /// Rows are read without their column names, so a column must not change what a cell means.
    pub(super) fn table_head(&mut self, head: &Sentence<'_>) {
        let changes_meaning = |tag: Tag| {
            matches!(
                tag,
                Tag::Refunded
                    | Tag::Voided
                    | Tag::Settled
                    | Tag::Disputed
                    | Tag::Reversed
                    | Tag::Failed
                    | Tag::Pending
            )
        };
        for token in head.tokens.iter().filter(|token| changes_meaning(token.tag)) {
            let why = "The check cannot tie this column to its rows. Confirm each cell.";
            self.report.review(ProblemKind::Unsettled, token.span, why);
        }
    }
}

const UNKNOWN_WORD: &str =
    "The check does not know what this word says of the payment. Confirm it.";
