//! Payments that may be this customer's. Only an agent sees one, and it is no evidence until linked.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Payment;
use crate::money::Money;
use crate::time::DAY;
use crate::{Email, PaymentId, Time};

/// How far from a payment its look-alikes are sought.
pub const ALIKE_WITHIN: Duration = DAY.saturating_mul(3);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Suggestion {
    pub payment: PaymentId,
    pub money: Money,
    pub created: Time,
    pub paid_with: Option<String>,
    pub billed: Option<Email>,
    pub reason: SuggestionReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SuggestionReason {
    LookAlike,
    NamedAddress,
    NamedDigits,
}

impl Suggestion {
    pub fn of(payment: &Payment, reason: SuggestionReason) -> Self {
        Self {
            payment: payment.id.clone(),
            money: payment.money(),
            created: payment.created,
            paid_with: payment.paid_with(),
            billed: payment.email.clone(),
            reason,
        }
    }
}

impl SuggestionReason {
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::LookAlike => "It looks like a payment in this case.",
            Self::NamedAddress => "It is under an address that the customer gave.",
            Self::NamedDigits => {
                "It has the card digits that the customer gave, which prove nothing."
            }
        }
    }
}

impl Payment {
    /// Whether `other` may be the same purchase again, made by the same person.
    pub fn looks_like(&self, other: &Self) -> bool {
        fn same<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
            one.is_some() && one == other
        }
        let address = |payment: &Self| payment.email.as_ref().map(Email::normalised);
        let instrument = match self.fingerprint().zip(other.fingerprint()) {
            Some((one, other)) => one == other,
            None => same(self.last4(), other.last4()),
        };
        self.money() == other.money()
            && self.created.apart_from(other.created) <= ALIKE_WITHIN
            && (instrument
                || same(self.order.as_ref(), other.order.as_ref())
                || same(self.customer.as_ref(), other.customer.as_ref())
                || same(address(self), address(other)))
    }
}
