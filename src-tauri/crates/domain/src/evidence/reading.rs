//! What the host asks the provider, and what one read brings back.

use std::time::Duration;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Payment;
use crate::money::Money;
use crate::time::DAY;
use crate::{CallId, CustomerId, Email, PaymentId, Time};

/// How far back a lookup goes unless it is told otherwise.
pub const LOOKBACK: Duration = DAY.saturating_mul(120);

/// Whose payments a case may read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub addresses: Vec<Email>,
    pub customers: Vec<CustomerId>,
    /// Read whatever their date.
    pub payments: Vec<PaymentId>,
}

/// From `since`, inclusive, to `until`, exclusive, or to the present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Period {
    pub since: Time,
    pub until: Option<Time>,
}

impl Period {
    /// Whole days, so that two lookups on one day ask the same question.
    pub fn recent(now: Time) -> Self {
        Self { since: Time::start_of(now.minus(LOOKBACK).date()), until: None }
    }

    pub fn contains(self, time: Time) -> bool {
        self.since <= time && self.until.is_none_or(|until| time < until)
    }
}

/// An agent's search for a payment that the customer's address does not lead to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CardSearch {
    pub last4: String,
    pub money: Money,
    pub period: Period,
}

impl CardSearch {
    /// A statement's date can be days off the payment's, so three on either side are searched.
    pub fn around(last4: &str, money: Money, date: Date) -> crate::Result<Self> {
        let last4 = last4.trim();
        if last4.len() != 4 || !last4.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(crate::Code::InvalidInput.because("Give the card's last four digits only."));
        }
        let day = Time::start_of(date);
        let period = Period { since: day.minus(3 * DAY), until: Some(day.plus(4 * DAY)) };
        Ok(Self { last4: last4.to_owned(), money, period })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub payments: Vec<Payment>,
    /// Asked for by id, and unknown to the provider under this key.
    pub missing: Vec<PaymentId>,
    /// Present for a lookup, absent for a read by id.
    pub coverage: Option<Coverage>,
    /// The provider's clock, by which idempotency keys expire.
    pub provider_time: Option<Time>,
}

/// What a lookup did and did not cover.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Coverage {
    pub period: Period,
    pub customers: Vec<CustomerId>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Gap {
    pub kind: GapKind,
    /// One sentence: what was not covered, and why.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GapKind {
    /// Records that spell the address in another letter case could not be searched.
    OtherSpellings,
    /// Payments made without a customer record could not be searched.
    Guests,
    /// Payments of a known record, or their refunds or state, were left unread.
    Unread,
    /// Invoices, which tell two purchases from a duplicate, could not be read this time.
    Invoices,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct ReadFailure {
    pub kind: ReadFailureKind,
    /// Holds no key, not even a masked one.
    pub message: String,
    pub request_id: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReadFailureKind {
    Unavailable,
    TimedOut,
    KeyRefused,
    PermissionMissing,
}

impl From<ReadFailure> for crate::Error {
    fn from(failure: ReadFailure) -> Self {
        let code = match failure.kind {
            ReadFailureKind::Unavailable | ReadFailureKind::TimedOut => crate::Code::Provider,
            ReadFailureKind::KeyRefused | ReadFailureKind::PermissionMissing => {
                crate::Code::KeyRefused
            }
        };
        code.because(failure.message)
    }
}

/// Who asked for a read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Source {
    Call { call: CallId },
    Host,
}
