//! How many: "charged twice", "only one payment", "no payments".

mod repeats;
mod single;
mod tallies;

use super::rulings;
use crate::ProblemKind;
use crate::judge::compared;
use crate::judge::truth::Truth;
use crate::judge::{Judge, Statement};
use crate::sentences::Mode;
use crate::subjects::{Reach, selectors};
use crate::words::{Tag, Value};

/// True if a count took up the clause's negation: "not charged twice" denies no charge.
pub(super) fn counts(judge: &mut Judge<'_, '_>, statement: &Statement<'_>) -> bool {
    use Tag::*;
    let clause = &statement.clause;
    single::while_incomplete(judge, statement);
    let mut negation_spent = false;
    let only_taking =
        statement.claims.iter().all(|claim| claim.status.is_taking() || claim.mode != Mode::Stated);
    for (at, token) in clause.tokens.iter().enumerate() {
        let stance = clause.stances[at];
        if stance.mode != Mode::Stated {
            continue;
        }
        let noun = clause.noun_after(at);
        let of_payments = noun
            .is_some_and(|noun| noun.is_payment_noun() || matches!(noun, Hold | Refund | Refunds));
        let only =
            clause.tags_before(at).take(4).any(|tag| tag == Only) || clause.after(at) == Some(Only);
        let times = match (token.tag, token.value) {
            (Twice, _) => Some(2),
            (Times, Value::Count(count)) => Some(count),
            (Times, _) if stance.negated => Some(2),
            (Times, _) => Some(tallies::matching(judge, statement).len().max(2)),
            (OneTime, _) if !of_payments => Some(1),
            (Once, _) if clause.is_adverb_once(at) => Some(1),
            _ => None,
        };
        let indefinite = !matches!(clause.before(at), Some(The | This | Of));
        match (token.tag, token.value, times) {
            (_, _, Some(_))
                if statement.claims.is_empty()
                    && clause.has(&[Unknown, OtherThing, UnknownPast]) => {}
            // "Instead of once" says how often only by what follows.
            (_, _, Some(1))
                if stance.negated && !statement.claims.is_empty() && clause.tag(0) == Some(Not) =>
            {
                negation_spent = true
            }
            (_, _, Some(count)) if stance.negated => {
                negation_spent |= statement.claims.iter().any(|claim| claim.negated);
                tallies::fewer_than(judge, count, at, statement);
            }
            (_, _, Some(1))
                if !only && let Some(paid) = tallies::in_one_way(judge, at, statement) =>
            {
                let truth = Truth::of(paid.len() == 1).max(Truth::Maybe);
                rulings::rule(judge, truth, ProblemKind::WrongStatus, token.span, &paid, None);
            }
            (_, _, Some(count)) => tallies::exactly(judge, count, true, at, statement),
            (Count, Value::Count(count), _)
                if clause.tags_after(at).take(3).any(|tag| tag == Subscription) && !of_payments =>
            {
                repeats::subscriptions(judge, count, at, statement)
            }
            (Count, Value::Count(1), _)
                if !stance.negated
                    && (only && (of_payments || !statement.claims.is_empty())
                        || (only || clause.has(&[Find]))
                            && statement.claims.is_empty()
                            && noun.is_none()
                            && !clause.has(&[OtherThing])) =>
            {
                tallies::exactly(judge, 1, true, at, statement)
            }
            // "One order, one payment."
            (Count, Value::Count(1), _)
                if noun == Some(Payment)
                    && statement
                        .claims
                        .iter()
                        .all(|claim| claim.status.is_taking() && !claim.direct)
                    && !stance.negated
                    && !clause.has(&[New, Other])
                    && (judge.grounds.awaits_payments()
                        || judge.ledger.has_repeat(&tallies::matching(judge, statement))) =>
            {
                rulings::rule(
                    judge,
                    Truth::Maybe,
                    ProblemKind::FalseDenial,
                    token.span,
                    &statement.pool.payments,
                    None,
                );
            }
            (Count, Value::Count(count @ 2..), _)
                if of_payments && stance.negated && indefinite =>
            {
                negation_spent = true;
                tallies::fewer_than(judge, count, at, statement);
            }
            (Count, Value::Count(count @ 2..), _) if !indefinite && of_payments => {
                tallies::at_least(judge, count, at, statement)
            }
            (Count, Value::Count(count @ 2..), _)
                if indefinite
                    && (of_payments
                        || noun == Some(Of)
                        || clause
                            .after(at)
                            .is_some_and(|next| next.is_status() || next.is_finite_verb())) =>
            {
                tallies::exactly(judge, count, only, at, statement)
            }
            (Both, ..) if stance.negated && only_taking && !statement.claims.is_empty() => {
                negation_spent = true;
                tallies::fewer_than(judge, 2, at, statement);
            }
            (Both, ..) if of_payments || !statement.claims.is_empty() => {
                tallies::at_least(judge, 2, at, statement)
            }
            (Only, ..) if !stance.negated && singles_out(at, statement) => {
                let count = if statement.subject.reach == Reach::Each {
                    statement.subject.payments.len()
                } else {
                    1
                };
                tallies::exactly(judge, count.max(1), true, at, statement);
            }
            (Second | Duplicate | Other | New, ..)
                if stance.negated
                    && indefinite
                    && only_taking
                    && (token.tag == Duplicate
                        || of_payments
                        || noun == Some(Count)
                        || !statement.claims.is_empty())
                    && !matches!(noun, Some(Refund | Refunds)) =>
            {
                negation_spent = true;
                repeats::no_duplicate(judge, at, statement);
            }
            (Second | Duplicate, ..)
                if clause.before(at) == Some(A)
                    && !stance.negated
                    && (of_payments || token.tag == Duplicate)
                    && noun != Some(Refund) =>
            {
                repeats::duplicate(judge, at, statement)
            }
            // "There is nothing left to refund."
            (No, ..)
                if clause
                    .tags_after(at)
                    .filter(|tag| !matches!(tag, Rest | Money))
                    .take(2)
                    .eq([To, Refund]) =>
            {
                repeats::owed(judge, at, statement)
            }
            (Owed, ..) if clause.has(&[Refund, Refunds, Money, Amount]) => {
                repeats::owed(judge, at, statement)
            }
            (_, Value::Shade(Correct), _) if only_taking => {
                negation_spent |= repeats::correctness(judge, at, statement)
            }
            (Separate, ..)
                if !stance.negated
                    && (of_payments || clause.has(&[OtherThing]) || noun.is_none())
                    && !clause.has(&[Refund, Card, Subscription]) =>
            {
                let truth = repeats::are_separate(judge, &compared(judge, statement));
                rulings::rule(
                    judge,
                    truth.max(Truth::Maybe),
                    ProblemKind::WrongStatus,
                    token.span,
                    &statement.pool.payments,
                    None,
                );
            }
            (Payment | Payments | Entry | Entries, ..)
                if statement.claims.is_empty() && !negation_spent =>
            {
                tallies::existence(judge, at, statement)
            }
            _ => {}
        }
    }
    negation_spent
}

/// "Only ch_1 settled" and "the only payment", but not "it is only a hold".
fn singles_out(at: usize, statement: &Statement<'_>) -> bool {
    let clause = &statement.clause;
    let picked = clause.after(at) == Some(Tag::Id)
        || (clause.after(at) == Some(Tag::The) && selectors(clause).any(|word| word == at + 2));
    let sole = matches!(clause.noun_after(at), Some(Tag::Payment | Tag::Entry))
        && !clause.before(at).is_some_and(Tag::is_finite_verb);
    sole || (picked && statement.claims.iter().any(|claim| claim.affirms()))
}
