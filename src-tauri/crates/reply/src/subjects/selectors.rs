//! Words that pick one payment out of several: "the second", "the duplicate", "the other".

use counterfoil_facts::payments::PaymentStatus;

use super::scope::{Ledger, Scope};
use super::{Reach, Subject};
use crate::sentences::Clause;
use crate::words::{Tag, Value};

/// The words of a clause that pick out a payment: "the second", but not "a second" or "the first refund".
pub fn selectors<'a>(clause: &'a Clause<'a>) -> impl Iterator<Item = usize> {
    use Tag::*;
    (0..clause.tokens.len()).filter(|&at| {
        let tag = clause.tokens[at].tag;
        tag.is_selector() && {
            let determiner = clause
                .tags_before(at)
                .find(|tag| !tag.is_selector() && !matches!(tag, Amount | Only));
            let indefinite = matches!(determiner, Some(A | No | Or | Count))
                || (tag == Original && matches!(determiner, Some(Be | Auxiliary)))
                || (clause.stances[at].negated && determiner != Some(The));
            let elsewhere =
                matches!(clause.noun_after(at), Some(Refund | Refunds | OtherThing | Attempted))
                    || (clause.after(at) == Some(Unknown) && tag != Duplicate);
            let adverb = matches!(tag, First | Last)
                && !matches!(determiner, Some(The | Payment | Entry))
                && !clause.noun_after(at).is_some_and(|noun| {
                    noun.is_payment_noun() || matches!(noun, Count | Hold | Colon)
                });
            !indefinite && !elsewhere && !adverb && !clause.is_aside(at)
        }
    })
}

pub(super) fn selected(
    clause: &Clause<'_>,
    ledger: &Ledger<'_>,
    pool: &Scope,
    previous: Option<&Subject>,
) -> Option<Subject> {
    let mut words = selectors(clause);
    let first = words.next()?;
    // "The other €1,000" is the rest of one payment, and not the other payment.
    if let (Tag::Other, Some(Value::Figure(figure))) =
        (clause.tokens[first].tag, clause.tokens.get(first + 1).map(|token| token.value))
        && !pool.payments.iter().any(|&index| figure.is(ledger.payments[index].money()))
    {
        return previous.cloned();
    }
    let mut subject = select(clause.tokens[first].tag, ledger, pool, previous);
    for at in words.filter(|&at| {
        clause
            .tags_before(at)
            .find(|tag| *tag != Tag::The)
            .is_some_and(|tag| matches!(tag, Tag::And | Tag::Neither))
    }) {
        subject.payments.extend(select(clause.tokens[at].tag, ledger, pool, previous).payments);
    }
    subject.sure |= pool.sure && clause.has(&[Tag::Both]);
    // "The second line you can see" counts along a statement, whose order the evidence does not show.
    subject.sure &= !(matches!(clause.tokens[first].tag, Tag::First | Tag::Second)
        && clause.tags_after(first).take(3).any(|tag| tag == Tag::You)
        && clause.has(&[Tag::Find]));
    // "The duplicate payments" are several, and all of them are meant.
    if clause.tokens[first].tag == Tag::Duplicate && clause.noun_after(first) == Some(Tag::Payments)
    {
        subject.sure = pool.sure && subject.payments.len() > 1;
    }
    subject.payments.sort_unstable();
    subject.payments.dedup();
    Some(subject)
}

pub fn select(word: Tag, ledger: &Ledger<'_>, pool: &Scope, previous: Option<&Subject>) -> Subject {
    let all = &pool.payments;
    let one = |index: Option<&usize>| {
        Subject::new(index.copied().into_iter().collect(), Reach::Each, pool.sure)
    };
    let those = |payments: Vec<usize>| {
        let reach = if payments.len() == 1 { Reach::Each } else { Reach::Unstated };
        Subject::new(payments, reach, pool.sure)
    };
    let each = |payments: Vec<usize>| {
        let sure = pool.sure && payments.len() < 2;
        Subject::new(payments, Reach::Each, sure)
    };
    let untouched = |index: &usize| {
        let payment = &ledger.payments[*index];
        payment.status == PaymentStatus::Settled && payment.refunds.is_empty()
    };
    let (kept, odd): (Vec<usize>, Vec<usize>) = all.iter().copied().partition(untouched);
    match word {
        // A figure or a date has already picked it.
        _ if all.len() == 1 && ledger.payments.len() > 1 => Subject {
            sure: pool.sure && (word != Tag::Duplicate || ledger.repeated[all[0]]),
            ..one(all.first())
        },
        Tag::First => one(all.first()),
        Tag::Second => one(all.get(1)),
        Tag::Third => one(all.get(2)),
        Tag::Last => one(all.last()),
        Tag::Duplicate if kept.is_empty() || odd.is_empty() => {
            each(all.iter().skip(1).copied().collect())
        }
        Tag::Duplicate => each(odd),
        // The original is the earliest or the one that is kept, and people use it for both.
        Tag::Original => {
            let mut either: Vec<usize> =
                all.first().into_iter().chain(kept.first()).copied().collect();
            either.dedup();
            those(either)
        }
        _ => {
            let known = previous.map_or(&[][..], |previous| &previous.payments);
            let rest: Vec<usize> = all
                .iter()
                .copied()
                .filter(|index| known.len() > 8 || !known.contains(index))
                .collect();
            let unknown = rest.is_empty() || rest.len() == all.len();
            match rest.len() {
                _ if all.len() < 2 => one(None),
                _ if unknown => Subject::new(all.clone(), Reach::Some, pool.sure),
                _ => Subject::new(rest, Reach::Each, pool.sure),
            }
        }
    }
}
