//! One payment, put into sentences for the customer. Each sentence makes one claim.

use counterfoil_facts::Time;
use counterfoil_facts::payments::{Caution, PaymentStatus, RefundCode, RefundStatus};
use counterfoil_facts::text::name_of;
use jiff::civil::Date;

use crate::briefs::{PartialCapture, PaymentBrief, RefundBrief};
use crate::events::Claim;
use crate::workspace::Wording;

/// The payment's state, then that of each refund.
pub(super) fn describe(payment: &PaymentBrief, today: Date) -> String {
    let state = match payment.status {
        _ if payment.cautions.contains(&Caution::PartialCapture) => {
            return still_checking(payment, today);
        }
        PaymentStatus::Authorized => "is a temporary hold",
        PaymentStatus::Voided => "was a temporary hold, which has been released",
        PaymentStatus::Expired => "was a temporary hold, which has expired",
        PaymentStatus::Processing => "is still processing",
        PaymentStatus::Failed => "failed",
        PaymentStatus::Settled => "went through",
        PaymentStatus::PartlyRefunded => "has been partly refunded",
        PaymentStatus::Refunded => "has been refunded",
        PaymentStatus::Disputed => "is disputed",
        PaymentStatus::Unknown => return still_checking(payment, today),
    };
    let mut sentences = vec![format!("Payment {} {state}.", label(payment, today))];
    if let Some(PartialCapture { taken, released }) = &payment.partial_capture {
        sentences
            .push(format!("Only {taken} was taken, and the remaining {released} was released."));
    }
    if let Some(figure) = &payment.customer_saw {
        sentences.push(format!("Your statement may show it as {figure}."));
    }
    sentences.extend(told(payment).filter_map(|refund| describe_refund(refund, today)));
    sentences.join(" ")
}

/// Names the payment, and claims nothing about it.
pub(super) fn still_checking(payment: &PaymentBrief, today: Date) -> String {
    format!("We are still checking payment {}.", label(payment, today))
}

pub(super) fn claims(payment: &PaymentBrief) -> impl Iterator<Item = Claim> {
    let refunds = told(payment)
        .map(|refund| Claim { id: refund.id.to_string(), status: name_of(&refund.status) });
    [Claim { id: payment.id.to_string(), status: name_of(&payment.status) }]
        .into_iter()
        .chain(refunds)
}

/// What the customer will see on their statement, and when.
pub(super) fn outlook(payment: &PaymentBrief, wording: &Wording) -> Vec<String> {
    let Wording { refund_timeline, hold_timeline, .. } = wording;
    let lingers = match payment.status {
        PaymentStatus::Voided | PaymentStatus::Expired => true,
        _ => payment.cautions.contains(&Caution::ReversedAfterApproval),
    };
    let hold = lingers.then(|| {
        format!("Your bank may take up to {hold_timeline} to remove the line from your statement.")
    });
    let refunds = told(payment).filter_map(|refund| match refund.status {
        RefundStatus::Succeeded if refund.reversal => Some(
            "The refund was made as a reversal. When that happens, banks usually remove the original \
             line instead of showing a credit."
                .to_owned(),
        ),
        RefundStatus::Succeeded => {
            Some(format!("Refunds usually take {refund_timeline} to show on a statement."))
        }
        RefundStatus::Pending => Some(format!(
            "Once a refund is complete, it usually takes {refund_timeline} to show on a statement."
        )),
        RefundStatus::RequiresAction => {
            Some("Please look out for an email that asks for your bank details.".to_owned())
        }
        RefundStatus::Failed | RefundStatus::Canceled | RefundStatus::Unknown => None,
    });
    hold.into_iter().chain(refunds).collect()
}

/// A failed refund that another has replaced would only confuse.
fn told(payment: &PaymentBrief) -> impl Iterator<Item = &RefundBrief> {
    let last = payment.refunds.last().map(|refund| &refund.id);
    let unclear = payment.cautions.contains(&Caution::PartialCapture);
    let refunds = payment.refunds.iter().filter(move |_| !unclear);
    refunds.filter(move |refund| refund.status.reserves_money() || Some(&refund.id) == last)
}

/// An export gives a refund's amount, and neither its id nor how far it has come.
pub(super) fn is_from_export(refund: &RefundBrief) -> bool {
    refund.reason_code == Some(RefundCode::FromExport)
}

fn describe_refund(refund: &RefundBrief, today: Date) -> Option<String> {
    if is_from_export(refund) {
        return Some(format!("A refund of {} was started.", refund.shown));
    }
    let state = match refund.status {
        RefundStatus::Succeeded => format!("was issued on {}", day(refund.created, today)),
        RefundStatus::Pending => "is still pending".into(),
        RefundStatus::RequiresAction => "is waiting for details from you".into(),
        RefundStatus::Failed => "failed".into(),
        RefundStatus::Canceled => "was canceled".into(),
        RefundStatus::Unknown => return None,
    };
    let traceable = refund.status == RefundStatus::Succeeded && !refund.reversal;
    let trace = (refund.bank_reference.as_ref().filter(|_| traceable))
        .map(|reference| format!(" Your bank can trace it with the reference {reference}."));
    Some(format!("Refund {} of {} {state}.{}", refund.id, refund.shown, trace.unwrap_or_default()))
}

fn label(payment: &PaymentBrief, today: Date) -> String {
    let card = payment.card.as_ref().map(|card| format!(", {card}")).unwrap_or_default();
    let shown = payment.partial_capture.as_ref().map_or(&payment.shown, |part| &part.taken);
    format!("{} ({shown} on {}{card})", payment.id, day(payment.created, today))
}

fn day(time: Time, today: Date) -> String {
    let date = time.date();
    date.strftime(if date.year() == today.year() { "%-d %B" } else { "%-d %B %Y" }).to_string()
}
