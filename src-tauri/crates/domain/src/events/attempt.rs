//! What passes between a write and a payment provider.

use std::time::Duration;

use counterfoil_facts::payments::{ProviderKind, Refund};
use counterfoil_facts::time::HOUR;
use counterfoil_facts::{Time, permanent};
use serde::{Deserialize, Serialize};

use crate::actions::{BillingChange, Receipt};

/// The bytes of a write. They are journaled before they leave, and a resend repeats them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    #[serde(default, skip_serializing_if = "Method::is_post")]
    pub method: Method,
    #[serde(serialize_with = "permanent::mark")]
    pub path: String,
    /// Its parameters, which a DELETE carries in the query.
    #[serde(serialize_with = "permanent::mark")]
    pub body: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    #[default]
    Post,
    Delete,
}

impl Method {
    fn is_post(&self) -> bool {
        *self == Self::Post
    }
}

/// What a provider promises of a request, and so what recovery may do with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guarantees {
    /// For this many seconds after the first attempt, a resend cannot act twice. `None` if nothing
    /// makes one safe.
    pub resend_safe_for_s: Option<u64>,
}

impl Guarantees {
    /// Their attempts all went to Stripe, and record none.
    pub(super) fn of_earlier_formats() -> Self {
        Self { resend_safe_for_s: Some(23 * HOUR.as_secs()) }
    }
}

/// A write as a provider's client would send it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outgoing {
    pub request: Request,
    pub guarantees: Guarantees,
}

/// How one attempt ended, as far as the sender can know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SendOutcome {
    Refunded {
        refund: Refund,
    },
    Voided,
    Changed {
        change: BillingChange,
    },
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
    pub fn receipt(&self) -> Option<Receipt> {
        match self {
            Self::Refunded { refund } => Some(Receipt::Refunded(refund.clone())),
            Self::Voided => Some(Receipt::Voided),
            Self::Changed { change } => Some(Receipt::Changed(*change)),
            Self::NotSent { .. }
            | Self::Refused { .. }
            | Self::AwaitingProvider { .. }
            | Self::Unknown { .. } => None,
        }
    }

    pub fn plain_words(&self, provider: ProviderKind) -> String {
        match self {
            Self::Refunded { refund } => format!("{provider} made refund {}.", refund.id),
            Self::Voided => format!("{provider} released the hold."),
            Self::Changed { change } => format!("{}.", change.plain_words(provider)),
            Self::NotSent { message } => format!("Not sent. {message}"),
            Self::Refused { message, .. } => format!("Refused. {message}"),
            Self::AwaitingProvider { .. } => format!("{provider} is waiting for its own approval."),
            Self::Unknown { message, .. } => format!("Outcome unknown. {message}"),
        }
    }

    /// Where an outage kept it from doing anything: how long to wait at least.
    pub(crate) fn wait_after_outage(&self) -> Option<Duration> {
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
    #[serde(serialize_with = "permanent::mark")]
    pub request_id: Option<String>,
}

impl Sent {
    /// An attempt that this desk kept back, for the reason given.
    pub fn kept_back(why: &str) -> Self {
        Self { outcome: SendOutcome::NotSent { message: why.into() }, request_id: None }
    }
}
