//! Invoices and subscriptions: what a payment was owed for.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ProviderKind;
use crate::money::{Currency, Money};
use crate::time::DAY;
use crate::{AccountName, Time, WriteId, permanent};

/// What is known of a payment's invoice. One that could not be read is not one that is absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Billing {
    /// Nothing about the payment called for it.
    #[default]
    NotAsked,
    Unread,
    NoInvoice,
    Invoiced(Bill),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Bill {
    /// When the invoice was made, which can be long before it was paid.
    pub created: Option<Time>,
    pub total: Option<i64>,
    /// The time that its lines pay for.
    pub term: Option<Term>,
    /// It holds a proration, a credit note or an overpayment, or drew on a credit. Some of what
    /// looks overpaid may then have been given back already.
    pub adjusted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Term {
    pub since: Time,
    pub until: Time,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Subscription {
    #[serde(serialize_with = "permanent::mark")]
    pub id: String,
    #[serde(default)]
    pub account: AccountName,
    #[serde(default)]
    pub provider: ProviderKind,
    /// The provider's own word, such as `past_due`.
    #[serde(serialize_with = "permanent::mark")]
    pub status: String,
    /// It is set to stop, and will not renew.
    pub ending: bool,
    pub created: Time,
    pub canceled: Option<Time>,
    pub items: Vec<SubscriptionItem>,
    /// The period that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub term: Option<Term>,
    /// A schedule manages it, and could undo or refuse a change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub scheduled: bool,
    /// Its status stands, and nothing is being collected.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
    /// The write that cancelled it or set it to end, from the tag that the write left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub write: Option<WriteId>,
    /// Those that were issued and never paid, oldest first. `None` if they were not read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invoices: Option<Vec<Invoice>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Invoice {
    #[serde(serialize_with = "permanent::mark")]
    pub id: String,
    pub status: InvoiceStatus,
    /// What it asks for.
    pub money: Money,
    /// The part of that which has come in.
    pub paid: i64,
    pub created: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum InvoiceStatus {
    /// It can still be paid, even if it was written off.
    Open,
    Void,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SubscriptionItem {
    /// The price's id.
    #[serde(serialize_with = "permanent::mark")]
    pub id: String,
    /// The shop's name for the price: free text.
    pub plan: Option<String>,
    pub quantity: i64,
    /// Of one unit. `None` where it goes by use or by tiers.
    pub price: Option<Money>,
    pub interval: Option<Interval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Interval {
    pub kind: IntervalUnit,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum IntervalUnit {
    Day,
    Week,
    Month,
    Year,
}

impl Billing {
    pub fn is_not_asked(&self) -> bool {
        *self == Self::NotAsked
    }

    pub fn was_read(&self) -> bool {
        matches!(self, Self::NoInvoice | Self::Invoiced(_))
    }

    pub fn bill(&self) -> Option<&Bill> {
        if let Self::Invoiced(bill) = self { Some(bill) } else { None }
    }
}

impl Term {
    pub fn length(self) -> Duration {
        self.until.since(self.since)
    }

    pub fn shared_with(self, other: Self) -> Duration {
        self.until.min(other.until).since(self.since.max(other.since))
    }
}

impl Subscription {
    /// Whether it will take money again unless someone stops it.
    pub fn will_renew(&self) -> bool {
        !self.ending && matches!(self.status.as_str(), "active" | "trialing" | "past_due")
    }

    /// Whether the customer can rely on it once another is gone.
    pub fn is_billing(&self) -> bool {
        self.will_renew() && !self.paused
    }

    pub fn is_canceled(&self) -> bool {
        self.status == "canceled"
    }

    pub fn invoice(&self, id: &str) -> Option<&Invoice> {
        self.invoices.iter().flatten().find(|invoice| invoice.id == id)
    }

    /// The shop's names for its items: free text.
    pub fn plan(&self) -> Option<String> {
        let plans: Vec<&str> = self.items.iter().filter_map(|it| it.plan.as_deref()).collect();
        Some(plans.join(", ")).filter(|plan| !plan.is_empty())
    }

    /// Whether the two are known to be for the same prices, in the same quantities.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        !self.items.is_empty() && !other.items.is_empty() && !self.differs_from(other)
    }

    /// What each renewal costs before tax and discounts, if every item has a plain price.
    pub fn price(&self) -> Option<Money> {
        let currency: Currency = self.items.first()?.price?.currency;
        let mut costs = self.items.iter().map(|item| item.price?.amount.checked_mul(item.quantity));
        let sum = costs.try_fold(0_i64, |sum, cost| sum.checked_add(cost?))?;
        Some(Money::new(sum, currency))
    }

    pub fn interval(&self) -> Option<Interval> {
        self.items.iter().find_map(|item| item.interval)
    }

    /// Whether the two are known to be for different things.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        let bought = |subscription: &Self| {
            let items = subscription.items.iter().map(|item| (item.id.clone(), item.quantity));
            items.collect::<std::collections::BTreeSet<_>>()
        };
        !self.items.is_empty() && !other.items.is_empty() && bought(self) != bought(other)
    }
}

impl Invoice {
    pub fn can_be_voided(&self) -> bool {
        self.status == InvoiceStatus::Open && self.paid == 0
    }
}

impl Interval {
    /// Near enough to compare terms by.
    pub fn length(self) -> Duration {
        let days = match self.kind {
            IntervalUnit::Day => 1,
            IntervalUnit::Week => 7,
            IntervalUnit::Month => 30,
            IntervalUnit::Year => 365,
        };
        DAY.saturating_mul(self.count.saturating_mul(days))
    }
}

/// "month", or "3 months".
impl std::fmt::Display for Interval {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let unit = crate::text::name_of(&self.kind);
        if self.count == 1 { f.write_str(&unit) } else { write!(f, "{} {unit}s", self.count) }
    }
}
