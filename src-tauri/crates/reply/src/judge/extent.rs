//! How much of a payment a refund is said to cover.

use counterfoil_facts::money::Money;

use super::Judge;
use crate::claims::Claim;
use crate::sentences::Clause;
use crate::subjects::Subject;
use crate::words::{Tag, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Extent {
    #[default]
    Unstated,
    /// A figure says how much, and is checked by itself.
    Figure,
    Part,
    Full,
}

pub(super) fn extent(
    judge: &Judge<'_, '_>,
    clause: &Clause<'_>,
    claims: &[Claim],
    subject: &Subject,
) -> Extent {
    let figures = || {
        clause.positions(Tag::Amount).filter(|&at| {
            !clause.noun_after(at).is_some_and(Tag::is_payment_noun) && !clause.prices_payment(at)
        })
    };
    let is_the_rest = |at: usize| {
        let rests = |index: &usize| {
            let payment = &judge.ledger.payments[*index];
            let rest = Money::new(payment.refundable(), payment.currency);
            matches!(clause.tokens[at].value, Value::Figure(figure) if figure.is(rest))
                && rest.amount < payment.captured
        };
        subject.payments.iter().any(rests)
    };
    let denied = claims.iter().any(|claim| claim.negated);
    // "Partly refunded, not fully".
    if !denied && clause.positions(Tag::InFull).any(|at| clause.stances[at].negated) {
        return Extent::Part;
    }
    if (clause.has(&[Tag::InFull]) || clause.has(&[Tag::Rest]) && !clause.has(&[Tag::InPart]))
        && figures().next().is_none()
        || (denied && figures().any(is_the_rest))
        || (clause.has(&[Tag::InFull])
            && clause
                .positions(Tag::InFull)
                .any(|at| denied || clause.after(at) != Some(Tag::Amount)))
    {
        Extent::Full
    } else if clause.has(&[Tag::InPart]) {
        Extent::Part
    } else if figures().next().is_some()
        || clause.has(&[Tag::Refund, Tag::Refunds])
        || clause.has(&[Tag::No, Tag::Neither, Tag::AtAll])
    {
        Extent::Figure
    } else {
        Extent::Unstated
    }
}
