//! What the host asks the provider, and what one read brings back.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Payment, ProviderKind, Subscription, Suggestion};
use crate::money::Money;
use crate::time::DAY;
use crate::{AccountName, CallId, CustomerId, Email, PaymentId, Time, permanent};

/// How far back a lookup goes unless it is told otherwise.
pub const LOOKBACK: Duration = DAY.saturating_mul(120);

const WIDENED_LOOKBACK: Duration = DAY.saturating_mul(2 * 365);

/// Whose payments a case may read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub addresses: Vec<Email>,
    pub customers: Vec<CustomerId>,
    /// Read whatever their date.
    pub payments: Vec<PaymentId>,
    /// Found earlier, by a bounded search that may no longer reach them.
    pub seen: Vec<PaymentId>,
    /// The account of each of those payments that has been read before.
    pub homes: BTreeMap<PaymentId, AccountName>,
    pub hints: Hints,
    /// When the customer last wrote. A listing that ends before then may lack what they mean.
    pub asked_at: Time,
}

impl Scope {
    /// Whether the two allow the same, whatever has been learned in between.
    pub fn allows_as(&self, other: &Self) -> bool {
        (&self.addresses, &self.customers, &self.payments)
            == (&other.addresses, &other.customers, &other.payments)
    }
}

/// What the customer gave. It guides the search and suggests links, and proves nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hints {
    pub addresses: Vec<Email>,
    pub amounts: Vec<Money>,
    pub last4: Vec<String>,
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

    /// Where a lookup goes when the recent period explains nothing.
    pub fn widened(now: Time) -> Self {
        Self { since: Time::start_of(now.minus(WIDENED_LOOKBACK).date()), until: None }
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
    /// Those that were asked for by id. A lookup's are in its coverage.
    pub subscriptions: Vec<Subscription>,
    /// Present for a lookup, absent for a read by id.
    pub coverage: Option<Coverage>,
    /// From a lookup.
    pub suggestions: Vec<Suggestion>,
    /// The provider's clock, by which idempotency keys expire.
    pub provider_time: Option<Time>,
    /// From a lookup, where the provider lists payments late: how far its list goes.
    pub listed_until: Option<Time>,
}

/// What a lookup did and did not cover.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Coverage {
    pub period: Period,
    pub customers: Vec<CustomerId>,
    pub gaps: Vec<Gap>,
    /// Those of the customer's records, in any state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subscriptions: Vec<Subscription>,
    /// Filled in by the desk. Empty where the Stripe key's account is the only one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accounts: Vec<AccountCoverage>,
}

impl Coverage {
    pub fn of_nothing(period: Period) -> Self {
        Self {
            period,
            customers: Vec::new(),
            gaps: Vec::new(),
            subscriptions: Vec::new(),
            accounts: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct AccountCoverage {
    pub account: AccountName,
    pub provider: ProviderKind,
    pub was_read: bool,
    /// Where its list of payments ends, if that is before the customer's message.
    pub listed_until: Option<Time>,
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
    /// The shop has too many payments to look through all of them for a guest's.
    OlderGuests,
    /// Payments of a known record, or their refunds or state, were left unread.
    Unread,
    /// Invoices, which tell two purchases from a duplicate, were not read.
    Invoices,
    /// Whether the customer's subscriptions are still billing is not known.
    Subscriptions,
    /// One of several accounts could not be read at all.
    Account,
    /// An account's list of payments does not reach the time of the customer's message yet.
    Lagging,
}

impl GapKind {
    /// Whether a whole account's payments, or its newest, may be missing until a later look.
    pub fn hides_an_account(self) -> bool {
        matches!(self, Self::Account | Self::Lagging)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct ReadFailure {
    pub kind: ReadFailureKind,
    /// Holds no key, not even a masked one.
    pub message: String,
    #[serde(serialize_with = "permanent::mark")]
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

impl From<crate::Error> for ReadFailure {
    fn from(error: crate::Error) -> Self {
        let kind = match error.code {
            crate::Code::Provider => ReadFailureKind::Unavailable,
            _ => ReadFailureKind::KeyRefused,
        };
        Self { kind, message: error.message, request_id: None }
    }
}

/// When a read began. Reads are ordered by the journal, since a clock can be wrong; the time only
/// orders two that began between the same events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ReadStart {
    /// How many events the case had.
    pub after: u64,
    /// It is the next event's own news: newer than any read that began before that event, and older
    /// than any that began after it, whatever their times.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub with_next_event: bool,
    pub at: Time,
}

/// Who asked for a read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Source {
    Call { call: CallId },
    Host,
}
