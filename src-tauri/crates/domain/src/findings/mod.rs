//! The host's own diagnosis of the evidence.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::PaymentId;
use crate::evidence::Payment;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Finding {
    pub kind: FindingKind,
    /// Oldest first, then by id.
    pub payments: Vec<PaymentId>,
    /// The payment that stands, where the others repeat it.
    pub keep: Option<PaymentId>,
    pub strength: Strength,
    /// Short phrases for a person, such as "same card" or "42 s apart".
    pub reasons: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    SettledTwice,
    HoldAndSettled,
    VoidedAndSettled,
    FailedAndSettled,
    AlreadyRefunded,
    RefundPending,
    RefundFailed,
    Disputed,
    TwoSubscriptions,
    SeparatePurchases,
    SinglePayment,
    NothingFound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    Strong,
    Weak,
}

impl FindingKind {
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::SettledTwice => "Charged twice",
            Self::HoldAndSettled => "Leftover hold",
            Self::VoidedAndSettled => "Hold released",
            Self::FailedAndSettled => "One attempt failed",
            Self::AlreadyRefunded => "Already refunded",
            Self::RefundPending => "Refund on its way",
            Self::RefundFailed => "Refund failed",
            Self::Disputed => "Disputed with the bank",
            Self::TwoSubscriptions => "Two subscriptions",
            Self::SeparatePurchases => "Separate purchases",
            Self::SinglePayment => "One payment only",
            Self::NothingFound => "No payments found",
        }
    }
}

/// One customer's findings, the most pressing first. `payments` is ordered by time, then id.
pub fn diagnose(_payments: &[Payment]) -> Vec<Finding> {
    Vec::new()
}
