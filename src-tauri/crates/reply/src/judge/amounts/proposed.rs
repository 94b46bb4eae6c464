//! The amount of a refund that is only proposed, which the payments cannot show yet.

use counterfoil_facts::PaymentId;
use counterfoil_facts::money::{Figure, Money};

use crate::ProblemKind;
use crate::claims::Claim;
use crate::judge::{Judge, Statement};
use crate::sentences::Mode;
use crate::subjects::Reach;

/// True if the amount at `at` is said of a proposed refund, and is right.
pub(super) fn bears_out(
    judge: &mut Judge<'_, '_>,
    at: usize,
    figure: Figure,
    statement: &Statement<'_>,
) -> bool {
    let Statement { clause, claims, subject, .. } = statement;
    let is_to_come = |claim: &Claim| claim.mode != Mode::Stated && !claim.negated;
    let mut of_refunds = claims.iter().filter(|claim| claim.status.is_of_refund()).peekable();
    if of_refunds.peek().is_none() || !of_refunds.all(is_to_come) || clause.prices_payment(at) {
        return false;
    }
    let is_pinned = subject.reach == Reach::Each && !subject.inherited;
    let place = |id: &PaymentId| judge.ledger.payments.iter().position(|payment| payment.id == *id);
    let (payments, amounts): (Vec<usize>, Vec<Money>) = (judge.grounds.proposed.iter())
        .filter_map(|(id, money)| Some((place(id)?, *money)))
        .filter(|(index, _)| !is_pinned || subject.payments.contains(index))
        .unzip();
    let Some(first) = amounts.first() else { return false };
    let alike = amounts.iter().filter(|it| it.currency == first.currency);
    let sum = Money::new(alike.fold(0, |sum, it| it.amount.saturating_add(sum)), first.currency);
    let span = clause.tokens[at].span;
    if figure.is(sum) || amounts.iter().any(|money| figure.is(*money)) {
        judge.report.verified(span, &payments);
        return true;
    }
    // Any other figure also meets the usual rules, and blocks if the evidence has no such amount.
    let why = format!("The refund that is proposed is of {sum}.");
    judge.report.review(ProblemKind::WrongAmount, span, why);
    false
}
