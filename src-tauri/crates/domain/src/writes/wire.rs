//! What passes between the write state machine and a payment provider's client.

use std::time::Duration;

use counterfoil_facts::payments::Refund;
use counterfoil_facts::{PaymentId, Time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Exactly what is to be done. People approve this, and it never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    Refund { payment: PaymentId, amount: i64, reason: RefundReason, payer: Option<Payer> },
    Void { payment: PaymentId, intent: String, duplicate: bool },
}

impl Action {
    pub(super) fn payment(&self) -> &PaymentId {
        let (Self::Refund { payment, .. } | Self::Void { payment, .. }) = self;
        payment
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WriteKind {
    Refund,
    Void,
}

/// `fraudulent` is left out on purpose: it puts the customer on block lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RefundReason {
    Duplicate,
    RequestedByCustomer,
}

/// Who bears the refund of a Connect charge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Payer {
    Platform,
    /// The transfer is reversed, and the platform keeps its fee.
    ConnectedAccount,
    /// The transfer is reversed, and the platform returns its fee.
    Both,
}

/// The bytes of a write. They are journaled before they leave, and a resend repeats them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub path: String,
    pub body: String,
}

/// How one attempt ended, as far as the sender can know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SendOutcome {
    Refunded {
        refund: Refund,
    },
    Voided,
    /// No connection was made.
    NotSent {
        message: String,
    },
    /// This attempt certainly did nothing.
    Refused {
        message: String,
        /// A rate limit or a lock: the same request may pass in a moment.
        transient: bool,
        /// The provider replayed its stored refusal, which speaks for every attempt under the key.
        replayed: bool,
        /// The key lacks the permission to write.
        #[serde(default)]
        forbidden: bool,
        /// How many seconds the provider asked to be left alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        retry_after: Option<u32>,
    },
    /// The provider's own approval is pending, and it will act by itself if that is given.
    AwaitingProvider {
        expires: Option<Time>,
    },
    /// It may have happened.
    Unknown {
        message: String,
        /// The provider has stored an error under the key, so a resend would only repeat it.
        resend_useless: bool,
    },
}

impl SendOutcome {
    /// Where an outage kept it from doing anything: how long to wait at least.
    pub(super) fn wait_after_outage(&self) -> Option<Duration> {
        match self {
            Self::NotSent { .. } => Some(Duration::ZERO),
            Self::Refused { transient: true, retry_after, .. } => {
                Some(Duration::from_secs(retry_after.unwrap_or(0).into()))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sent {
    pub outcome: SendOutcome,
    pub request_id: Option<String>,
}
