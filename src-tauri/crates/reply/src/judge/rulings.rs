//! Turns how true a span is into a verified fact or a problem.

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, PaymentStatus, RefundStatus};

use super::truth::Truth;
use super::{Judge, Statement};
use crate::sentences::Mode;
use crate::span::Span;
use crate::{ProblemKind, Verdict};

pub(super) fn rule(
    judge: &mut Judge<'_, '_>,
    truth: Truth,
    kind: ProblemKind,
    span: Span,
    payments: &[usize],
    fix: Option<String>,
) {
    if truth == Truth::Yes {
        return judge.report.verified(span, payments);
    }
    let shown: Vec<String> =
        payments.iter().take(3).map(|&index| describe(&judge.ledger.payments[index])).collect();
    let evidence = match shown.as_slice() {
        [] => "It holds no such payment.".to_owned(),
        _ => format!("It shows {}.", shown.join("; ")),
    };
    if truth == Truth::No {
        let why = format!("The evidence does not bear this out. {evidence}");
        contradict(judge, judge.plain, kind, span, why, fix);
    } else {
        judge.report.review(
            ProblemKind::Unsettled,
            span,
            format!("The evidence does not settle this. {evidence}"),
        );
    }
}

pub(super) fn rule_on_denial(
    judge: &mut Judge<'_, '_>,
    truth: Truth,
    span: Span,
    payments: &[usize],
) {
    if truth == Truth::Yes && judge.grounds.completeness != Completeness::Complete {
        let why = "The lookup did not cover everything, so it cannot rule this out.";
        return judge.report.review(ProblemKind::FalseDenial, span, why);
    }
    rule(judge, truth, ProblemKind::FalseDenial, span, payments, None);
}

/// "Charged once", "not twice", "no duplicate". No hedge excuses one while payments are unread.
pub(super) fn rule_on_no_repeat(
    judge: &mut Judge<'_, '_>,
    truth: Truth,
    span: Span,
    payments: &[usize],
    statement: &Statement<'_>,
) {
    let mut stated = statement.claims.iter().filter(|claim| claim.mode == Mode::Stated);
    if judge.grounds.awaits_payments() && stated.all(|claim| claim.status.is_taking()) {
        let why = "Some payments have not been read yet, so there may be another. \
            Say what was found, and that we are still checking.";
        return judge.report.block(ProblemKind::FalseDenial, span, why, None);
    }
    rule_on_denial(judge, truth, span, payments);
}

/// Reports what the evidence contradicts. Unless the reading is `certain`, a person decides.
pub(super) fn contradict(
    judge: &mut Judge<'_, '_>,
    certain: bool,
    kind: ProblemKind,
    span: Span,
    why: String,
    fix: Option<String>,
) {
    let verdict = if certain { Verdict::Block } else { Verdict::Review };
    judge.report.add(verdict, kind, span, why, fix.filter(|_| certain));
}

/// How a payment stands, for the agent: `ch_1 ($49.00): settled; refund re_1 of $49.00 is pending`.
fn describe(payment: &Payment) -> String {
    let status = payment.status.plain_words().to_lowercase();
    let mut words = format!("{} ({}): {status}", payment.id, payment.money());
    for refund in payment.refunds.iter().rev().take(3) {
        let status = match refund.status {
            RefundStatus::Pending => "is pending",
            RefundStatus::RequiresAction => "waits for the customer",
            RefundStatus::Succeeded => "succeeded",
            RefundStatus::Failed => "failed",
            RefundStatus::Canceled => "was cancelled",
            RefundStatus::Unknown => "is in an unknown state",
        };
        let amount = Money::new(refund.amount, payment.currency);
        words += &format!(", refund {} of {amount} {status}", refund.id);
    }
    if payment.refunds.is_empty() && payment.status.took_money() {
        words += ", with no refund";
    }
    words
}

/// The one word that can replace a wrong status.
pub(super) fn word_for(status: PaymentStatus) -> Option<&'static str> {
    Some(match status {
        PaymentStatus::Authorized => "on hold",
        PaymentStatus::Voided => "voided",
        PaymentStatus::Expired => "expired",
        PaymentStatus::Processing => "processing",
        PaymentStatus::Failed => "declined",
        PaymentStatus::Settled => "settled",
        PaymentStatus::PartlyRefunded => "partly refunded",
        PaymentStatus::Refunded => "refunded",
        PaymentStatus::Disputed => "disputed",
        PaymentStatus::Unknown => return None,
    })
}
