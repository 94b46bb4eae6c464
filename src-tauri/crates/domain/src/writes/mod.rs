//! The write state machine. A write advances apart from the loop, and moves money once.

mod approval;
mod founded;
mod hand_over;
mod recovery;
mod sending;
mod watch;
mod wire;
mod write;

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, PaymentStatus, Refund, RefundStatus};
use counterfoil_facts::{CallId, DeskId, PaymentId, RefundId, Time, WriteId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::policy::Rule;

pub use approval::Amendment;
pub use sending::{Dispatch, Pursuit};
pub use wire::{Action, Payer, RefundReason, Request, SendOutcome, Sent, WriteKind};
pub(crate) use write::Occasion;
pub use write::{Attempt, LONGEST_PAUSE, Write, WriteRow};

/// A write as it was put to people. It never changes: an edit is a new write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: WriteId,
    pub action: Action,
    pub money: Money,
    /// The payment that stands once this one is undone.
    pub keeps: Option<PaymentId>,
    /// Whether a strong finding calls the payment a duplicate or a leftover hold.
    pub duplicate: bool,
    /// How the payment, and the one kept, stood when this was proposed.
    pub basis: Vec<Standing>,
    /// The proposer's own words.
    pub explanation: String,
    /// The tool call that asked for it, if a driver did.
    pub call: Option<CallId>,
    pub replaces: Option<WriteId>,
}

/// All that must stay the same about a payment for an approval to hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub payment: PaymentId,
    pub status: PaymentStatus,
    pub amount: i64,
    pub captured: i64,
    /// By id.
    pub refunds: Vec<RefundStanding>,
    pub open_disputes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefundStanding {
    pub id: RefundId,
    pub status: RefundStatus,
}

impl Standing {
    pub fn of(payment: &Payment) -> Self {
        let standing = |it: &Refund| RefundStanding { id: it.id.clone(), status: it.status };
        let mut refunds: Vec<_> = payment.refunds.iter().map(standing).collect();
        refunds.sort_by(|one, other| one.id.cmp(&other.id));
        Self {
            payment: payment.id.clone(),
            status: payment.status,
            amount: payment.amount,
            captured: payment.captured,
            refunds,
            open_disputes: payment.disputes.iter().filter(|dispute| dispute.open).count(),
        }
    }

    pub(crate) fn has_refund(&self, id: &RefundId) -> bool {
        self.refunds.iter().any(|refund| refund.id == *id)
    }
}

/// What happens to a write after it is proposed. This is a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum WriteStep {
    /// `solo_reason` stands in for a second approver.
    Approved {
        desk: DeskId,
        rule: Rule,
        solo_reason: Option<String>,
    },
    Prepared,
    /// Back to `proposed`: its approvals no longer satisfy the policy.
    Returned,
    Rejected {
        why: String,
    },
    Withdrawn {
        withdrawal: Withdrawal,
    },
    /// An attempt is about to leave.
    Submitted {
        desk: DeskId,
        request: Request,
        provider_time: Option<Time>,
    },
    AttemptEnded {
        attempt: usize,
        sent: Sent,
    },
    /// `refund` is `None` for a void.
    Confirmed {
        refund: Option<Refund>,
    },
    Failed {
        why: String,
    },
    Unresolved {
        why: String,
    },
    Abandoned {
        why: String,
    },
    /// The provider was asked about it, whatever came of that.
    Checked,
    RefundFailed,
    /// From now on only this desk may send it.
    TakenOver {
        desk: DeskId,
    },
    /// Back to `proposed`, for a supervisor: the key at its desk may not write.
    PassedOn,
    /// Back to `prepared`, with its approvals: an outage kept every attempt from doing anything.
    Postponed {
        why: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Withdrawal {
    PaymentChanged,
    KeptPaymentChanged,
    FindingChanged,
    OtherAccount,
    CustomerWrote,
    Edited,
    Cancelled,
    CaseClosed,
    Restored,
    Readdressed,
}

impl Withdrawal {
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::PaymentChanged => "The payment changed after this was proposed.",
            Self::KeptPaymentChanged => {
                "The payment that was to be kept changed after this was proposed."
            }
            Self::FindingChanged => {
                "What has been read since no longer shows that this payment repeats the other."
            }
            Self::Readdressed => "The case's address was corrected.",
            Self::OtherAccount => "The Stripe key in use belongs to another account or mode.",
            Self::CustomerWrote => "The customer wrote again before this was sent.",
            Self::Edited => "An edited write took its place.",
            Self::Cancelled => "An agent cancelled the run.",
            Self::CaseClosed => "The case was closed.",
            Self::Restored => "The workspace was restored from a backup.",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WriteState {
    Proposed,
    Prepared,
    Submitted,
    Confirmed,
    Unresolved,
    Failed,
    Abandoned,
    Rejected,
    Withdrawn,
}

impl WriteState {
    pub fn is_unsent(self) -> bool {
        matches!(self, Self::Proposed | Self::Prepared)
    }

    /// Sent, with no outcome known.
    pub fn is_in_doubt(self) -> bool {
        matches!(self, Self::Submitted | Self::Unresolved)
    }

    /// The loop waits for these.
    pub fn is_underway(self) -> bool {
        self.is_unsent() || self == Self::Submitted
    }

    /// It was sent, and its attempt has ended in one way or another.
    pub(crate) fn has_outcome(self) -> bool {
        matches!(self, Self::Confirmed | Self::Failed | Self::Unresolved | Self::Abandoned)
    }

    /// A payment has at most one open write.
    pub fn is_open(self) -> bool {
        self.is_unsent() || self.is_in_doubt()
    }
}
