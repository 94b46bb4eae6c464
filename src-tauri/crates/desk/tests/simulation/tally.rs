//! How often each path was taken, so that a simulation that does nothing cannot pass.

use std::cell::RefCell;
use std::collections::BTreeMap;

use counterfoil_domain::actions::{BillingChange, Receipt};
use counterfoil_domain::events::{Discard, Event, Gate, Rule, SendOutcome, Withdrawal, WriteStep};
use counterfoil_facts::Code;

thread_local! {
    static TALLY: RefCell<BTreeMap<&'static str, u64>> = RefCell::default();
}

pub fn reached(path: &'static str) {
    TALLY.with_borrow_mut(|tally| *tally.entry(path).or_default() += 1);
}

pub fn take() -> BTreeMap<&'static str, u64> {
    TALLY.take()
}

pub fn committed(event: &Event) {
    reached(match event {
        Event::WriteProposed { .. } => "write: proposed",
        Event::Write { step, .. } => match step {
            WriteStep::Approved { solo_reason: Some(_), .. } => "approved: with a solo reason",
            WriteStep::Approved { rule, .. } => match rule {
                Rule::LeftoverHold => "approved: a leftover hold",
                Rule::WithinLimit { .. } => "approved: within the limit",
                Rule::OverLimit { earlier: 0, .. } => "approved: over the limit",
                Rule::OverLimit { .. } => "approved: over the limit with earlier refunds",
                Rule::NotDuplicate => "approved: no duplicate",
                Rule::Cancellation => "approved: a cancellation",
                Rule::WithCancellation => "approved: what follows a cancellation",
                Rule::Inquiry => return,
            },
            WriteStep::Returned => "write: returned for more approval",
            WriteStep::Rejected { .. } => "write: rejected",
            WriteStep::Withdrawn { withdrawal } => match withdrawal {
                Withdrawal::PaymentChanged => "withdrawn: payment changed",
                Withdrawal::KeptPaymentChanged => "withdrawn: kept payment changed",
                Withdrawal::SubscriptionChanged => "withdrawn: subscription changed",
                Withdrawal::KeptSubscriptionChanged => "withdrawn: kept subscription changed",
                Withdrawal::InvoiceChanged => "withdrawn: invoice changed",
                Withdrawal::NotCancelled => "withdrawn: its cancellation did not go ahead",
                Withdrawal::Restored => "restore: withdrew a write",
                _ => "withdrawn: by a person",
            },
            WriteStep::AttemptEnded { sent, .. } => match sent.outcome {
                SendOutcome::AwaitingProvider { .. } => "write: held for the provider's approval",
                SendOutcome::NotSent { ref message } if message.contains("held up") => {
                    "desk: held up past the time to send"
                }
                SendOutcome::NotSent { ref message } if message.contains("not the one") => {
                    "team: a forged attempt was not repeated"
                }
                _ => return,
            },
            WriteStep::Confirmed { receipt: Receipt::Refunded(_) } => "write: refund confirmed",
            WriteStep::Confirmed { receipt: Receipt::Voided } => "write: void confirmed",
            WriteStep::Confirmed { receipt: Receipt::Changed(change) } => match change {
                BillingChange::Cancelled => "write: cancellation confirmed",
                BillingChange::SetToEnd => "write: ending confirmed",
                BillingChange::InvoiceVoided => "write: invoice void confirmed",
            },
            WriteStep::Cleared => "write: cleared to follow a cancellation",
            WriteStep::Undone => "write: cancellation undone later",
            WriteStep::Failed { why } if why.contains("Somebody else") => {
                "write: somebody else cancelled meanwhile"
            }
            WriteStep::Failed { .. } => "write: failed",
            WriteStep::Postponed { .. } => "write: put off by an outage",
            WriteStep::Unresolved { .. } => "write: unresolved",
            WriteStep::Abandoned { .. } => "write: abandoned",
            WriteStep::Listed { .. } => "write: checked against a list",
            WriteStep::RefundFailed => "write: refund failed later",
            WriteStep::PassedOn => "team: passed on to the supervisors",
            WriteStep::Prepared
            | WriteStep::Submitted { .. }
            | WriteStep::Checked
            | WriteStep::TakenOver { .. } => return,
        },
        Event::CallGated { gate: Gate::Deny { code }, .. } => match code {
            Code::PaymentNotInCase => "denied: another customer's payment",
            Code::NotCancellable => "denied: not to be cancelled",
            Code::WriteOpen => "denied: a write is open",
            Code::WritesSuspended => "denied: writes are suspended",
            Code::ExceedsRefundable => "denied: more than is refundable",
            _ => return,
        },
        Event::TurnReceived { discarded: Some(discard), .. } => match discard {
            Discard::Truncated | Discard::Refusal => "turn: cut off or refused, with calls",
            Discard::Protocol => "turn: reused an id",
            Discard::Superseded => "turn: superseded",
            _ => return,
        },
        _ => return,
    });
}

/// Every path that a run of the usual number of seeds has to reach.
pub const REQUIRED: &[&str] = &[
    "accounts: a write sent to PayPal",
    "approved: a cancellation",
    "approved: a leftover hold",
    "approved: no duplicate",
    "approved: over the limit",
    "approved: over the limit with earlier refunds",
    "approved: what follows a cancellation",
    "approved: with a solo reason",
    "approved: within the limit",
    "crash: after deciding, before the commit",
    "crash: after the commit, before the send",
    "crash: after the send, before its record",
    "crash: elsewhere",
    "denied: a write is open",
    "denied: another customer's payment",
    "denied: more than is refundable",
    "denied: not to be cancelled",
    "denied: writes are suspended",
    "desk: conflict at commit",
    "desk: held up past the time to send",
    "desk: lease lost with a request in flight",
    "ledger: 404 for a second cancellation",
    "ledger: 409, key in use",
    "ledger: completed after an error or its own approval",
    "ledger: replayed a 500",
    "ledger: replayed a refund",
    "ledger: replayed a refusal",
    "ledger: reply lost",
    "ledger: request delayed past its sender's timeout",
    "remedy: a write was left out",
    "remedy: chosen again",
    "restore: went back to a backup",
    "restore: withdrew a write",
    "sent: after its cancellation",
    "sent: again",
    "sent: first attempt",
    "team: a commit was stored, and its answer lost",
    "team: a forged approval",
    "team: a forged attempt was not repeated",
    "team: a key of another account",
    "team: passed on to the supervisors",
    "team: sent after a take-over",
    "turn: cut off or refused, with calls",
    "turn: reused an id",
    "turn: superseded",
    "withdrawn: by a person",
    "withdrawn: invoice changed",
    "withdrawn: its cancellation did not go ahead",
    "withdrawn: kept payment changed",
    "withdrawn: kept subscription changed",
    "withdrawn: payment changed",
    "withdrawn: subscription changed",
    "write: abandoned",
    "write: cancellation confirmed",
    "write: cancellation undone later",
    "write: checked against a list",
    "write: confirmed after it was abandoned",
    "write: ending confirmed",
    "write: failed",
    "write: held for the provider's approval",
    "write: invoice void confirmed",
    "write: matched by a supervisor",
    "write: refund confirmed",
    "write: refund failed later",
    "write: rejected",
    "write: returned for more approval",
    "write: somebody else cancelled meanwhile",
    "write: unresolved",
    "write: void confirmed",
];
