//! A dispute with a customer's bank or PayPal: its deadline, what to do, and the facts to answer it with.

use counterfoil_facts::evidence::Evidence;
use counterfoil_facts::findings::{FindingKind, Strength, order_of};
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Dispute, Payment, ProviderKind, RefundStatus};
use counterfoil_facts::{PaymentId, Time};
use serde::Serialize;
use ts_rs::TS;

/// How many payments of the same amount the evidence tells of.
const MOST_COMPARED: usize = 3;

#[derive(Clone, Debug, Serialize, TS)]
pub struct DisputeView {
    pub id: String,
    pub payment: PaymentId,
    pub provider: ProviderKind,
    pub shown: String,
    /// The bank is only asking, and has taken no money.
    pub inquiry: bool,
    pub reason: String,
    /// `None` unless a response is still owed.
    pub due_by: Option<Time>,
    pub advice: String,
    /// For a person to submit at the provider.
    pub evidence: Option<EvidenceDraft>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct EvidenceDraft {
    /// The payment that the customer may take this one for a copy of.
    pub other_payment: Option<PaymentId>,
    pub text: String,
}

/// The open ones, the soonest due first.
pub(super) fn disputes(evidence: &Evidence) -> Vec<DisputeView> {
    let mut views: Vec<_> =
        open(evidence).map(|(payment, it)| DisputeView::of(it, payment, evidence)).collect();
    views.sort_by_key(|view| (view.due_by.is_none(), view.due_by));
    views
}

pub(super) fn deadline(evidence: &Evidence) -> Option<Time> {
    open(evidence)
        .filter(|(payment, it)| is_owed(it, payment))
        .filter_map(|(_, it)| it.due_by)
        .min()
}

/// What banks have taken back, and not returned.
pub(super) fn taken(evidence: &Evidence) -> impl Iterator<Item = String> {
    evidence.payments().iter().flat_map(|payment| {
        let taken = payment.disputes.iter().filter(|it| it.has_taken_the_money());
        taken.map(|dispute| {
            let money = Money::new(dispute.amount, payment.currency);
            match payment.provider {
                ProviderKind::Stripe => {
                    format!("The customer's bank has taken back {money} in a dispute.")
                }
                ProviderKind::Paypal => {
                    format!("PayPal has held or taken back {money} in a dispute.")
                }
            }
        })
    })
}

fn open(evidence: &Evidence) -> impl Iterator<Item = (&Payment, &Dispute)> {
    let payments = evidence.payments().iter();
    payments
        .flat_map(|it| it.disputes.iter().filter(|it| it.open).map(move |dispute| (it, dispute)))
}

/// A full refund meets an inquiry, though the bank takes a while to close it.
fn is_owed(dispute: &Dispute, payment: &Payment) -> bool {
    dispute.needs_response() && !(dispute.is_inquiry() && payment.refundable() == 0)
}

impl DisputeView {
    fn of(dispute: &Dispute, payment: &Payment, evidence: &Evidence) -> Self {
        let is_owed = is_owed(dispute, payment);
        let is_duplicate = evidence.findings().iter().any(|finding| {
            (finding.kind, finding.strength) == (FindingKind::Disputed, Strength::Strong)
                && finding.keep.is_some()
                && finding.extras().any(|id| *id == payment.id)
        });
        let refund_ends_it = is_owed && is_duplicate && payment.is_only_queried();
        let advice = if payment.provider == ProviderKind::Paypal {
            advice_at_paypal(dispute, is_owed, is_duplicate)
        } else if !dispute.needs_response() {
            "The bank is deciding. Refund nothing until it has."
        } else if !is_owed {
            "The payment has been refunded in full, which ends the inquiry. Nothing more is needed."
        } else if refund_ends_it {
            "This is a true duplicate, and the bank has taken nothing yet. Refund the disputed \
             copy in full before the deadline, with a supervisor's approval."
        } else if is_duplicate && !dispute.is_inquiry() {
            "This is a true duplicate, and the bank has already taken the money back. Refund \
             neither copy. Accept the dispute in the Stripe Dashboard."
        } else {
            "Check the facts below, add receipts, and submit them in the Stripe Dashboard before \
             the deadline. There is one submission, and silence loses."
        };
        Self {
            id: dispute.id.clone(),
            payment: payment.id.clone(),
            provider: payment.provider,
            shown: Money::new(dispute.amount, payment.currency).to_string(),
            inquiry: dispute.is_inquiry(),
            reason: reason_words(dispute.reason.as_deref(), payment.provider),
            due_by: dispute.due_by.filter(|_| is_owed),
            advice: advice.into(),
            evidence: (is_owed && !refund_ends_it).then(|| EvidenceDraft::of(payment, evidence)),
        }
    }
}

/// PayPal refuses a refund of a disputed payment, so it is settled within the dispute.
fn advice_at_paypal(dispute: &Dispute, is_owed: bool, is_duplicate: bool) -> &'static str {
    if !dispute.needs_response() {
        "It is with PayPal or the customer. Refund nothing until it has closed."
    } else if !is_owed {
        "The payment has been refunded in full. Check in PayPal's Resolution Center that this has \
         closed the dispute."
    } else if is_duplicate {
        "This is a true duplicate. Accept the dispute in PayPal's Resolution Center before the \
         deadline, which repays the customer. Refund neither copy here."
    } else {
        "Check the facts below, add receipts, and answer in PayPal's Resolution Center before the \
         deadline. Without an answer, PayPal may decide for the customer."
    }
}

fn reason_words(reason: Option<&str>, provider: ProviderKind) -> String {
    let who = if provider == ProviderKind::Paypal { "PayPal" } else { "The bank" };
    match reason {
        Some("duplicate") => "The customer says that they were charged twice".into(),
        Some("fraudulent") => "The customer says that they did not make this payment".into(),
        Some("unrecognized") => "The customer does not recognise this payment".into(),
        Some("subscription_canceled") => "The customer says that they had cancelled".into(),
        Some("credit_not_processed") => "The customer says that a refund never came".into(),
        Some("product_not_received") => "The customer says that nothing arrived".into(),
        Some("general") | None => format!("{who} gave no reason"),
        Some(other) => format!("{who}'s reason: {}", other.replace('_', " ")),
    }
}

impl EvidenceDraft {
    fn of(disputed: &Payment, evidence: &Evidence) -> Self {
        let mut others: Vec<_> = (evidence.payments().iter())
            .filter(|it| it.id != disputed.id && it.money() == disputed.money())
            .filter(|it| it.status.took_money())
            .collect();
        others.sort_by_key(|other| other.created.apart_from(disputed.created));
        others.truncate(MOST_COMPARED);
        let mut lines = vec![format!("The disputed payment is {}", facts_of(disputed))];
        lines.extend(
            others.iter().map(|it| format!("A payment of the same amount is {}", facts_of(it))),
        );
        let orders = others.first().and_then(|other| order_of(disputed).zip(order_of(other)));
        if orders.is_some_and(|(one, other)| one != other) {
            lines.push("The two carry different order numbers.".into());
        }
        Self { other_payment: others.first().map(|it| it.id.clone()), text: lines.join("\n") }
    }
}

fn facts_of(payment: &Payment) -> String {
    let mut text = format!("{}: {} on {}", payment.id, payment.money(), payment.created.date());
    text.extend(payment.paid_with().map(|how| format!(", paid with {how}")));
    text.extend(order_of(payment).map(|order| format!(", for order {order}")));
    text.extend(payment.invoice.as_ref().map(|invoice| format!(", on invoice {invoice}")));
    text.push('.');
    for refund in payment.refunds.iter().filter(|it| it.status == RefundStatus::Succeeded) {
        let money = Money::new(refund.amount, payment.currency);
        text += &format!(" {money} of it was refunded on {}.", refund.created.date());
    }
    text
}
