//! A customer's subscriptions, in any state.

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{
    GapKind, Interval, IntervalUnit, ReadFailure, Reading, Subscription, SubscriptionItem, Term,
};
use counterfoil_facts::{Subject, Time, WriteId};
use futures_util::future::join_all;

use crate::fault::Fault;
use crate::gaps::Gaps;
use crate::pages::{self, Listing};
use crate::payment::{WRITE_KEY, words};
use crate::reader::Reader;
use crate::wire::{self, belongs};
use crate::{Stripe, is_token, unpaid};

/// Of one customer record.
const MOST_PAGES: usize = 2;

pub(crate) struct Subscribed {
    /// Oldest first.
    pub subscriptions: Vec<Subscription>,
    /// Why there may be more.
    stopped: Option<Fault>,
    invoices_unread: Option<Fault>,
}

impl Subscribed {
    pub fn may_have_any(&self) -> bool {
        !self.subscriptions.is_empty() || self.stopped.is_some()
    }

    pub fn note_gaps(&self, gaps: &mut Gaps) {
        gaps.note(GapKind::Subscriptions, "Subscriptions were not read", self.stopped.as_ref());
        let what = "The unpaid invoices of subscriptions were not read";
        gaps.note(GapKind::Subscriptions, what, self.invoices_unread.as_ref());
    }
}

/// Only a second subscription's invoices can be voided, so a lone one's are not asked for.
pub(crate) async fn of_customer(
    reader: &Reader<'_>,
    records: impl Iterator<Item = &String>,
) -> Subscribed {
    let requests: Vec<_> = records.map(|record| of_record(reader, record)).collect();
    let mut listings = join_all(requests).await;
    let mut invoices_unread = None;
    if listings.iter().flat_map(|(_, listing)| &listing.items).count() > 1 {
        let mut requests = Vec::new();
        for (record, listing) in listings.iter_mut().filter(|it| !it.1.items.is_empty()) {
            requests.push(unpaid::add_of_record(reader, record, &mut listing.items));
        }
        invoices_unread = join_all(requests).await.into_iter().find_map(Result::err);
    }
    let mut all = Subscribed { subscriptions: Vec::new(), stopped: None, invoices_unread };
    for (_, listing) in listings {
        all.subscriptions.extend(listing.items);
        all.stopped = all.stopped.or(listing.stopped);
    }
    all.subscriptions.sort_by(|a, b| (a.created, &a.id).cmp(&(b.created, &b.id)));
    all.subscriptions.dedup_by(|a, b| a.id == b.id);
    all
}

async fn of_record<'a>(reader: &Reader<'_>, record: &'a str) -> (&'a str, Listing<Subscription>) {
    let query = vec![("customer", record.to_owned()), ("status", "all".to_owned())];
    let Listing::<wire::Subscription> { items, stopped } =
        pages::list_up_to(reader, MOST_PAGES, "/v1/subscriptions", query, &[]).await;
    let own = items.iter().filter(|it| belongs(&it.customer, record));
    (record, Listing { items: own.map(subscription).collect(), stopped })
}

#[tracing::instrument(name = "stripe_read", skip_all, fields(subscriptions = ids.len()))]
pub(crate) async fn read(stripe: &Stripe, ids: &[Subject]) -> Result<Reading, ReadFailure> {
    let reader = Reader::new(stripe);
    let mut subscriptions = Vec::new();
    for answer in join_all(ids.iter().map(|id| by_id(&reader, id.as_str()))).await {
        subscriptions.extend(answer?);
    }
    Ok(Reading { subscriptions, provider_time: reader.provider_time(), ..Reading::default() })
}

async fn by_id(reader: &Reader<'_>, id: &str) -> Result<Option<Subscription>, Fault> {
    let mut found = match reader.object("/v1/subscriptions", id, &[]).await {
        Ok(read) => subscription(&read),
        Err(fault) if fault.missing => return Ok(None),
        Err(fault) => return Err(fault),
    };
    found.invoices = unpaid::of_subscription(reader, id).await?;
    Ok(Some(found))
}

pub(crate) fn subscription(read: &wire::Subscription) -> Subscription {
    let items = read.items.iter().flat_map(|items| &items.data);
    let status = read.status.clone().unwrap_or_else(|| "unknown".into());
    let over = matches!(status.as_str(), "canceled" | "incomplete_expired");
    let ending = !over && (read.cancel_at.is_some() || read.cancel_at_period_end == Some(true));
    Subscription {
        id: read.id.clone(),
        status,
        ending,
        created: Time::from_seconds(read.start_date.or(read.created).unwrap_or_default()),
        canceled: read.canceled_at.or(read.ended_at).map(Time::from_seconds),
        items: items.filter_map(item).collect(),
        term: term(read),
        scheduled: read.schedule.is_some(),
        paused: read.pause_collection.is_some(),
        // A tag can outlast a cancellation that somebody has undone.
        write: tag(read).filter(|_| over || ending),
        ..Subscription::default()
    }
}

/// Where its items' periods differ, it ends with the one that ends first.
fn term(read: &wire::Subscription) -> Option<Term> {
    let items = read.items.iter().flat_map(|items| &items.data);
    let periods = items.filter_map(|it| it.current_period_start.zip(it.current_period_end));
    let own = read.current_period_start.zip(read.current_period_end);
    let (start, end) = periods.min_by_key(|(_, end)| *end).or(own)?;
    Some(Term { since: Time::from_seconds(start), until: Time::from_seconds(end) })
}

/// A customer can write the comment too, so only what is shaped like a write's id counts.
fn tag(read: &wire::Subscription) -> Option<WriteId> {
    let comment = read.cancellation_details.as_ref().and_then(|it| it.comment.as_deref());
    let noted = read.metadata.as_ref().and_then(|metadata| metadata[WRITE_KEY].as_str());
    let mut tags = comment.into_iter().chain(noted);
    tags.find(|tag| tag.starts_with("wr_") && is_token(tag)).map(Into::into)
}

fn item(read: &wire::SubscriptionItem) -> Option<SubscriptionItem> {
    let price = read.price.as_ref()?;
    let recurring = price.recurring.as_ref();
    let metered = recurring.is_some_and(|it| it.usage_type.as_deref() == Some("metered"));
    let unit = price.unit_amount.zip(price.currency).filter(|_| !metered);
    Some(SubscriptionItem {
        id: price.id.clone(),
        plan: price.nickname.as_deref().or(price.lookup_key.as_deref()).and_then(words),
        quantity: read.quantity.unwrap_or(1),
        price: unit.map(|(amount, currency)| Money::new(amount, currency)),
        interval: recurring.and_then(interval),
    })
}

fn interval(recurring: &wire::Recurring) -> Option<Interval> {
    let kind = match recurring.interval.as_deref()? {
        "day" => IntervalUnit::Day,
        "week" => IntervalUnit::Week,
        "month" => IntervalUnit::Month,
        "year" => IntervalUnit::Year,
        _ => return None,
    };
    Some(Interval { kind, count: recurring.interval_count.unwrap_or(1) })
}
