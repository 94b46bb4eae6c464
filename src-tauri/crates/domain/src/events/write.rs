//! The steps of a write, and the states between them. They are the same for every kind.

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::ProviderKind;
use counterfoil_facts::{AccountName, CaseId, DeskId, RefundId, Subject, Time, WriteId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::attempt::{Guarantees, Request, Sent};
use super::doubt::Doubt;
use super::proposal::Rule;
use crate::actions::{Misfit, Receipt, WriteKind};

/// What happens to a write after it is proposed.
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
        #[serde(default = "Guarantees::of_earlier_formats")]
        guarantees: Guarantees,
    },
    AttemptEnded {
        attempt: usize,
        sent: Sent,
    },
    Confirmed {
        #[serde(rename = "refund")]
        receipt: Receipt,
    },
    Failed {
        why: String,
    },
    Unresolved {
        why: String,
        /// `None` in earlier formats.
        #[serde(default)]
        doubt: Option<Doubt>,
    },
    Abandoned {
        why: String,
    },
    /// The provider was asked about it, whatever came of that.
    Checked,
    /// The provider's list of refunds had its refund as the case has it.
    Listed {
        began: Time,
        provider_time: Option<Time>,
    },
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
    /// The write that it had to follow is confirmed.
    Cleared,
    /// A subscription that it set to end is going to renew after all.
    Undone,
}

impl WriteStep {
    /// It changes nothing but when the provider is next asked.
    pub(crate) fn is_a_look(&self) -> bool {
        matches!(self, Self::Checked | Self::Listed { .. })
    }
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
    SubscriptionChanged,
    KeptSubscriptionChanged,
    InvoiceChanged,
    NotCancelled,
}

impl Withdrawal {
    pub fn plain_words(self, provider: ProviderKind) -> String {
        let words = match self {
            Self::PaymentChanged => "The payment changed after this was proposed.",
            Self::KeptPaymentChanged => {
                "The payment that was to be kept changed after this was proposed."
            }
            Self::FindingChanged => {
                "What has been read since no longer shows that this payment repeats the other."
            }
            Self::Readdressed => "The case's address was corrected.",
            Self::OtherAccount => {
                return format!("The {provider} key in use belongs to another account or mode.");
            }
            Self::CustomerWrote => "The customer wrote again before this was sent.",
            Self::Edited => "An edited one took its place.",
            Self::Cancelled => "An agent stopped the investigation.",
            Self::CaseClosed => "The case was closed.",
            Self::Restored => "The workspace was restored from a backup.",
            Self::SubscriptionChanged => "The subscription changed after this was proposed.",
            Self::KeptSubscriptionChanged => {
                "The subscription that was to be kept has changed, or is no longer billing."
            }
            Self::InvoiceChanged => "The invoice was paid or changed after this was proposed.",
            Self::NotCancelled => "The cancellation that had to come first did not go ahead.",
        };
        words.into()
    }
}

impl From<Misfit> for Withdrawal {
    fn from(misfit: Misfit) -> Self {
        match misfit {
            Misfit::Payment => Self::PaymentChanged,
            Misfit::Subscription => Self::SubscriptionChanged,
            Misfit::KeptSubscription => Self::KeptSubscriptionChanged,
            Misfit::Invoice => Self::InvoiceChanged,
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

    /// A subject has at most one open write.
    pub fn is_open(self) -> bool {
        self.is_unsent() || self.is_in_doubt()
    }
}

/// What the write log, and the customer's other cases, know of a write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WriteRow {
    pub id: WriteId,
    pub case: CaseId,
    pub kind: WriteKind,
    #[serde(rename = "payment")]
    pub subject: Subject,
    #[serde(default)]
    pub account: AccountName,
    #[serde(default)]
    pub provider: ProviderKind,
    pub money: Money,
    pub state: WriteState,
    pub refund: Option<RefundId>,
    pub proposed_at: Time,
    /// From when it counts towards the agent's limit, if it does.
    pub counted_at: Option<Time>,
    /// When the provider should next be asked about it.
    pub due: Option<Time>,
    /// Rises with every step that policy could care about.
    pub revision: u64,
}
