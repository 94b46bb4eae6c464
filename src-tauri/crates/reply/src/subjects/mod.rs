//! Stage 4: which of the evidence's payments a clause speaks of.

mod methods;
mod scope;
mod selectors;

use self::methods::by_method;
pub use self::methods::was_paid_by;
pub use self::scope::{Ledger, Scope};
use self::selectors::selected;
pub use self::selectors::{select, selectors};
use crate::sentences::Clause;
use crate::words::{Tag, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Every one of the payments: an id, "both", "the second".
    Each,
    /// At least one: "one of them".
    Some,
    /// The clause does not say: "we have refunded you".
    Unstated,
}

#[derive(Clone, Debug)]
pub struct Subject {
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
pub struct Topic {
    pub subject: Subject,
    pub of_refund: bool,
}

impl Subject {
    fn new(payments: Vec<usize>, reach: Reach, sure: bool) -> Self {
        Self { payments, refunds: Vec::new(), reach, sure, named: false, inherited: false }
    }

    pub fn is_one(&self) -> bool {
        self.reach == Reach::Each && self.payments.len() == 1
    }
}

/// `pool` is what the clause's own amounts and dates leave of the reply's scope.
pub fn subject(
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
    let by_method = by_method(clause, ledger, pool);
    let selected = || selected(clause, ledger, by_method.as_ref().unwrap_or(field), previous);
    let called = || {
        let Scope { payments, sure } = by_method.clone()?;
        let is_each = payments.len() < 2 || clause.has(&[Both, Payments, And]);
        Some(Subject::new(payments, if is_each { Reach::Each } else { Reach::Unstated }, sure))
    };
    if let Some(subject) = named(clause).or_else(selected).or_else(called) {
        return Subject { named: true, ..subject };
    }
    let counted = |at: usize| matches!(clause.before(at), Some(The | Both));
    let is_one = |at: usize| clause.tokens[at].value == Value::Count(1);
    if clause
        .positions(Count)
        .any(|at| !counted(at) && (is_one(at) || clause.noun_after(at) != Some(Unknown)))
    {
        // In "both were taken, one for each plan" the count narrows nothing for sure.
        let both_first = clause
            .positions(Both)
            .next()
            .is_some_and(|at| Some(at) < clause.positions(Count).last());
        return match both_first {
            true => Subject::new(field.payments.clone(), Reach::Each, false),
            false => whole(Reach::Some),
        };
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
