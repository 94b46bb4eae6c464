//! Which payments a clause speaks of.

use super::clause::Clause;
use super::scope::{Ledger, Scope};
use super::tokens::Value;
use super::vocabulary::Tag;
use crate::evidence::PaymentStatus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    /// Every one of the payments: an id, "both", "the second".
    Each,
    /// At least one: "one of them".
    Some,
    /// The clause does not say: "we have refunded you".
    Unstated,
}

#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub payments: Vec<usize>,
    /// Refunds named by id, as positions of payment and refund.
    pub refunds: Vec<(usize, usize)>,
    pub reach: Reach,
    /// No other reading is likely.
    pub sure: bool,
    /// The reply picks it out, by id or as "the second". Otherwise it is only inferred.
    pub named: bool,
    /// It comes from an earlier clause.
    pub inherited: bool,
}

/// What the last clause about a payment spoke of, for "it" and "the other".
#[derive(Clone, Debug)]
pub(super) struct Topic {
    pub subject: Subject,
    pub of_refund: bool,
}

impl Subject {
    fn new(payments: Vec<usize>, reach: Reach, sure: bool) -> Self {
        Self { payments, refunds: Vec::new(), reach, sure, named: false, inherited: false }
    }

    pub(super) fn is_one(&self) -> bool {
        self.reach == Reach::Each && self.payments.len() == 1
    }
}

/// `pool` is what the clause's own amounts and dates leave of the reply's scope.
pub(super) fn read(
    clause: &Clause<'_>,
    ledger: &Ledger<'_>,
    scope: &Scope,
    pool: &Scope,
    topic: Option<&Topic>,
) -> Subject {
    use Tag::*;
    let whole = |reach| Subject::new(pool.payments.clone(), reach, pool.sure);
    let previous = topic.map(|topic| &topic.subject);
    // A figure does not make "the first" or "both" mean something else: it is checked against them.
    let within = scope.sure
        && pool.payments.len() < 2
        && pool.payments.iter().all(|index| scope.payments.contains(index));
    let field = if within { scope } else { pool };
    if let Some(subject) = named(clause).or_else(|| selected(clause, ledger, field, previous)) {
        return Subject { named: true, ..subject };
    }
    let counted = |at: usize| matches!(clause.before(at), Some(The | Both));
    let is_one = |at: usize| clause.tokens[at].value == Value::Count(1);
    if clause
        .positions(Count)
        .any(|at| !counted(at) && (is_one(at) || clause.noun_after(at) != Some(Unknown)))
    {
        return whole(Reach::Some);
    }
    let definite_plural = clause.positions(The).any(|at| {
        let noun = if clause.after(at) == Some(Count) && !is_one(at + 1) {
            Some(Payments)
        } else {
            clause.noun_after(at)
        };
        matches!(noun, Some(Payments | Entries))
            && !matches!(clause.before(at), Some(Preposition | Of))
            && !clause.after(at).is_some_and(Tag::is_status)
    });
    let has_noun = clause.tokens.iter().any(|token| token.tag.is_payment_noun());
    let pair =
        previous.filter(|previous| previous.reach == Reach::Each && previous.payments.len() > 1);
    // "Neither captured nor released" counts statuses, not payments.
    let every = clause.has(&[Both])
        || clause.positions(Neither).next().is_some_and(|at| {
            !clause.after(at).is_some_and(|next| {
                next.is_status() && clause.tags_after(at).any(|tag| tag == Neither)
            })
        });
    if every
        || definite_plural
        || (clause.has(&[They]) && !has_noun && !topic.is_some_and(|topic| topic.of_refund))
    {
        let described = clause.has(&[Amount, Date])
            && pair.is_some_and(|pair| {
                !pair.payments.iter().all(|index| pool.payments.contains(index))
            });
        let all = || Subject::new(field.payments.clone(), Reach::Each, field.sure);
        let subject = pair.filter(|_| !described).cloned().unwrap_or_else(all);
        return Subject { named: every, ..subject };
    }
    let pointed = (0..clause.tokens.len()).any(|at| {
        matches!(clause.tokens[at].tag, This | Relative)
            && matches!(clause.noun_after(at), Some(Payment | Entry))
            && clause.before(at) != Some(Find)
    });
    // "It has a refund pending", "there is a refund on it": the refund is that payment's.
    let owner = previous.is_some_and(|previous| previous.named && previous.is_one())
        && (0..clause.tokens.len()).any(|at| match clause.tokens[at].tag {
            It if clause.before(at) == Some(Preposition) => true,
            It | This | Relative => clause.after(at) == Some(Have),
            _ => false,
        });
    // In "it is a failed payment" the noun describes what "it" stands for.
    let described = clause.positions(It).any(|at| {
        clause.after(at).is_some_and(Tag::is_finite_verb)
            && !clause.tokens[..at].iter().any(|token| token.tag.is_payment_noun())
    }) && !clause.has(&[Reported, Relative]);
    let own_subject = (has_noun && !described)
        || clause.has(&[Refund, Refunds, AtAll])
        || clause.positions(Hold).any(|at| matches!(clause.before(at), Some(The | No)));
    let verb = clause
        .tokens
        .iter()
        .position(|token| token.tag.is_status() || token.tag.is_finite_verb())
        .unwrap_or(0);
    let bare = !clause.tokens[..verb].iter().any(|token| {
        matches!(
            token.tag,
            We | You | Money | Amount | Card | Brand | Digits | No | Find | Unknown | OtherThing
        )
    });
    // In "Voided: $49", then "Paid: $49", each line has a subject of its own.
    let labelled =
        clause.tokens.windows(3).take(2).any(|words| {
            words[0].tag.is_status() && words[1].tag == Colon && words[2].tag == Amount
        });
    let bare = bare && (!labelled || previous.is_some_and(|previous| previous.named));
    match previous.filter(|_| pointed || owner || (!own_subject && (clause.has(&[It]) || bare))) {
        Some(previous) => {
            let several = previous.payments.len() > 1
                && (clause.has(&[It]) || (clause.has(&[Amount]) && clause.tag(0) != Some(And)));
            Subject {
                inherited: true,
                reach: if several { Reach::Some } else { previous.reach },
                ..previous.clone()
            }
        }
        None => whole(Reach::Unstated),
    }
}

fn named(clause: &Clause<'_>) -> Option<Subject> {
    let mut subject = Subject::new(Vec::new(), Reach::Each, true);
    for at in clause.positions(Tag::Id).filter(|&at| !clause.is_aside(at)) {
        let Value::Named(named) = clause.tokens[at].value else { continue };
        let Some(payment) = named.payment else { continue };
        subject.refunds.extend(named.refund.map(|refund| (payment, refund)));
        if !subject.payments.contains(&payment) {
            subject.payments.push(payment);
        }
    }
    (!subject.payments.is_empty()).then_some(subject)
}

/// The words of a clause that pick out a payment: "the second", but not "a second" or "the first refund".
pub(super) fn selectors<'a>(clause: &'a Clause<'a>) -> impl Iterator<Item = usize> {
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

fn selected(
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

pub(super) fn select(
    word: Tag,
    ledger: &Ledger<'_>,
    pool: &Scope,
    previous: Option<&Subject>,
) -> Subject {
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
