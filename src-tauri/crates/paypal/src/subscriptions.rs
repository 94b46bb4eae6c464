//! Subscriptions, in the words that `Subscription` understands.

use std::collections::BTreeSet;

use counterfoil_facts::Subject;
use counterfoil_facts::payments::{
    Interval, IntervalUnit, ProviderKind, ReadFailure, Reading, Subscription, SubscriptionItem,
    Term,
};
use futures_util::future::join_all;

use crate::fault::Fault;
use crate::reader::Reader;
use crate::{PayPal, amounts, ids, wire};

pub(crate) const PATH: &str = "/v1/billing/subscriptions";

/// What a cancellation says before its write's id, which stands in brackets.
pub(crate) const REASON: &str = "Duplicate subscription";

#[derive(Default)]
pub(crate) struct Subscribed {
    /// Oldest first.
    pub subscriptions: Vec<Subscription>,
    /// PayPal knows one no longer, as with the recurring payments that came before subscriptions.
    pub some_missing: bool,
    pub failure: Option<Fault>,
}

impl Subscribed {
    /// Why some were not read.
    pub fn shortfall(&self) -> Option<&str> {
        let missing = self.some_missing.then_some("PayPal's Subscriptions API does not know them");
        self.failure.as_ref().map(|fault| fault.cause.as_str()).or(missing)
    }
}

pub(crate) async fn read(paypal: &PayPal, ids: &[Subject]) -> Result<Reading, ReadFailure> {
    let reader = &Reader::new(paypal);
    let ids = ids.iter().map(Subject::to_string).collect();
    let Subscribed { subscriptions, failure, .. } = all(reader, &ids).await;
    failure.map_or(Ok(()), Err)?;
    Ok(Reading { subscriptions, provider_time: reader.provider_time(), ..Reading::default() })
}

pub(crate) async fn all(reader: &Reader<'_>, ids: &BTreeSet<String>) -> Subscribed {
    let mut found = Subscribed::default();
    for answer in join_all(ids.iter().map(|id| by_id(reader, id))).await {
        match answer {
            Ok(Some(subscription)) => found.subscriptions.push(subscription),
            Ok(None) => found.some_missing = true,
            Err(fault) => found.failure = Some(fault),
        }
    }
    found.subscriptions.sort_by_key(|subscription| subscription.created);
    found
}

pub(crate) async fn by_id(reader: &Reader<'_>, id: &str) -> Result<Option<Subscription>, Fault> {
    if !ids::is_subscription(id) {
        return Ok(None);
    }
    let Some(read) = reader.find(&format!("{PATH}/{id}"), &[("fields", "plan")]).await? else {
        return Ok(None);
    };
    subscription(&read).filter(|it| it.id == id).map(Some).ok_or_else(Fault::unreadable)
}

fn subscription(read: &wire::Subscription) -> Option<Subscription> {
    let billing = &read.billing_info;
    let status = match read.status.as_str() {
        "ACTIVE" if billing.failed_payments_count > 0 => "past_due",
        "ACTIVE" => "active",
        "SUSPENDED" => "paused",
        "CANCELLED" | "EXPIRED" => "canceled",
        "APPROVAL_PENDING" | "APPROVED" => "incomplete",
        _ => "unknown",
    };
    let is_over = status == "canceled";
    let note = read.status_change_note.as_deref().filter(|_| is_over);
    let tag =
        note.and_then(|note| note.strip_prefix(REASON)?.strip_prefix(" (")?.strip_suffix(')'));
    let term = wire::time(&billing.last_payment.time).zip(wire::time(&billing.next_billing_time));
    Some(Subscription {
        id: read.id.clone(),
        provider: ProviderKind::Paypal,
        status: status.into(),
        created: wire::time(&read.create_time)?,
        canceled: wire::time(&read.status_update_time).filter(|_| is_over),
        items: item(read).into_iter().collect(),
        term: term
            .filter(|(since, until)| since < until)
            .map(|(since, until)| Term { since, until }),
        paused: status == "paused",
        write: tag.and_then(ids::write),
        invoices: Some(Vec::new()),
        ..Subscription::default()
    })
}

/// At its price after any trial.
fn item(read: &wire::Subscription) -> Option<SubscriptionItem> {
    let cycle = read.plan.billing_cycles.iter().find(|cycle| cycle.tenure_type == "REGULAR");
    let quantity = read.quantity.as_deref().map_or(Some(1), |typed| typed.parse().ok());
    let price = cycle.and_then(|it| amounts::read(it.pricing_scheme.fixed_price.as_ref()?));
    Some(SubscriptionItem {
        id: wire::words(&read.plan_id)?,
        plan: wire::words(&read.plan.name),
        quantity: quantity.unwrap_or(1),
        // A part of a unit has no plain price.
        price: price.filter(|_| quantity.is_some()),
        interval: cycle.and_then(|cycle| interval(&cycle.frequency)),
    })
}

fn interval(frequency: &wire::Frequency) -> Option<Interval> {
    let kind = match frequency.interval_unit.as_str() {
        "DAY" => IntervalUnit::Day,
        "WEEK" => IntervalUnit::Week,
        "MONTH" => IntervalUnit::Month,
        "YEAR" => IntervalUnit::Year,
        _ => return None,
    };
    Some(Interval { kind, count: frequency.interval_count.unwrap_or(1) })
}
