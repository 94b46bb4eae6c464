//! The writes that the playbook proposes, all in one round.

use std::collections::BTreeSet;

use counterfoil_facts::PaymentId;
use counterfoil_facts::findings::{Finding, FindingKind, Strength};
use counterfoil_facts::payments::{Caution, PaymentStatus, RefundStatus};

use super::conclusion::Cause;
use super::memory::Memory;
use super::notes;
use crate::actions::RefundReason;
use crate::briefs::SubscriptionBrief;
use crate::events::Tool;
use crate::rules::subscriptions::UNPAID_INVOICE;

/// With a call to confirm each payment, as many as the host's default budget has room for.
const MOST_WRITES: usize = 12;

pub(super) struct Remedy<'a> {
    pub proposals: Vec<Tool>,
    /// The duplicates and the copies that stay, which are read one by one first.
    pub rests_on: BTreeSet<&'a PaymentId>,
}

pub(super) fn remedy(memory: &Memory) -> Remedy<'_> {
    let mut proposals: Vec<_> = to_cancel(memory).flat_map(|it| ending(memory, it)).collect();
    proposals.truncate(MOST_WRITES);
    // An approver may have turned to the other copy.
    let is_open_to_us = |(finding, extra): &(&Finding, &PaymentId)| {
        finding.keep.iter().chain([*extra]).all(|id| memory.is_undecided(id.as_str()))
    };
    let mut rests_on = BTreeSet::new();
    // A duplicate among a second subscription's payments is looked at once that is cancelled.
    let room = if proposals.is_empty() { MOST_WRITES } else { 0 };
    for (finding, extra) in owed(memory).filter(is_open_to_us).take(room) {
        rests_on.extend(finding.keep.iter().chain([extra]));
        let payment_id = extra.clone();
        let explanation = notes::explanation(finding);
        proposals.push(match finding.kind {
            FindingKind::HoldAndSettled => Tool::ProposeVoid { payment_id, explanation },
            _ => {
                let amount = memory.payments.get(extra).map_or(0, |it| it.refundable);
                let reason = RefundReason::Duplicate;
                Tool::ProposeRefund { payment_id, amount, reason, explanation }
            }
        });
    }
    Remedy { proposals, rests_on }
}

/// A customer who has not written, or who has answered a question, is a person's to hear.
pub(super) fn to_cancel(memory: &Memory) -> impl Iterator<Item = &SubscriptionBrief> {
    let is_ours_to_propose = !memory.unprompted && !memory.answered;
    memory.repeats().filter(move |subscription| {
        let mut both = subscription.repeats.iter().chain([&subscription.id]);
        is_ours_to_propose && !subscription.scheduled && both.all(|id| memory.is_undecided(id))
    })
}

fn ending(memory: &Memory, subscription: &SubscriptionBrief) -> Vec<Tool> {
    let keep = subscription.repeats.as_deref().unwrap_or_default();
    let cancellation = Tool::ProposeCancellation {
        subscription_id: subscription.id.as_str().into(),
        keep_subscription_id: keep.into(),
        at_period_end: false,
        explanation: format!(
            "This subscription is identical to {keep}, which is older and stays. Both are billing."
        ),
    };
    let voids = subscription.open_invoices.iter().map(|invoice| Tool::ProposeVoidInvoice {
        invoice_id: invoice.id.as_str().into(),
        explanation: UNPAID_INVOICE.into(),
    });
    let owed = subscription.overlap.iter().filter(|it| memory.is_undecided(it.payment.as_str()));
    let refunds = owed.map(|overlap| Tool::ProposeRefund {
        payment_id: overlap.payment.clone(),
        amount: overlap.amount,
        reason: RefundReason::Duplicate,
        explanation: overlap.why.clone(),
    });
    [cancellation].into_iter().chain(voids).chain(refunds).collect()
}

/// The extras of strong duplicates and the leftover holds, each with its finding.
pub(super) fn owed(memory: &Memory) -> impl Iterator<Item = (&Finding, &PaymentId)> {
    let troubled: BTreeSet<_> = (memory.findings.iter())
        .filter(|finding| trouble(memory, finding).is_some())
        .flat_map(|finding| &finding.payments)
        .collect();
    let actionable = memory.findings.iter().filter(move |finding| {
        use FindingKind::{Disputed, HoldAndSettled, SettledTwice};
        matches!(finding.kind, SettledTwice | HoldAndSettled | Disputed)
            && finding.strength == Strength::Strong
            && !memory.was_left_to_run(finding)
            && finding.keep.as_ref().is_some_and(|keep| !troubled.contains(keep))
    });
    actionable.flat_map(|finding| finding.extras().map(move |extra| (finding, extra)))
}

/// What in a finding needs a person.
pub(super) fn trouble<'a>(memory: &'a Memory, finding: &'a Finding) -> Option<Cause<'a>> {
    let unknown = memory.payments_of(finding).find(|payment| {
        payment.status == PaymentStatus::Unknown
            || payment.cautions.contains(&Caution::ListedOnly)
            || payment.refunds.iter().any(|refund| refund.status == RefundStatus::Unknown)
    });
    let mut payments = memory.payments_of(finding);
    let unclear = payments.find(|payment| payment.cautions.contains(&Caution::PartialCapture));
    match finding.kind {
        FindingKind::Disputed if !a_refund_would_end(memory, finding) => Some(Cause::Dispute),
        FindingKind::RefundFailed => Some(Cause::RefundFailed),
        _ => (unknown.map(|payment| Cause::UnknownState(&payment.id)))
            .or(unclear.map(Cause::UnclearCapture)),
    }
}

/// Whether the bank is only asking, about a true duplicate, and nobody has ruled its refund out.
fn a_refund_would_end(memory: &Memory, finding: &Finding) -> bool {
    let is_only_queried = |id: &PaymentId| {
        let disputes = memory.payments.get(id).into_iter().flat_map(|it| &it.disputes);
        let mut open = disputes.filter(|dispute| dispute.open).peekable();
        open.peek().is_some() && open.all(|dispute| dispute.can_be_met_by_a_refund())
    };
    finding.strength == Strength::Strong
        && finding.keep.is_some()
        && finding.extras().all(|id| is_only_queried(id) && memory.is_undecided(id.as_str()))
}
