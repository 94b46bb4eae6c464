//! One payment in full: from Payments v2, with its order, its refunds and its disputes.

use std::collections::{BTreeMap, BTreeSet};

use counterfoil_facts::payments::{Caution, Payment, PaymentStatus, Period, ReadFailure, Reading};
use counterfoil_facts::time::HOUR;
use counterfoil_facts::{PaymentId, Time};
use futures_util::future::{join, join_all, try_join_all};

use crate::fault::Fault;
use crate::fold::Folded;
use crate::index::Covered;
use crate::reader::Reader;
use crate::wire::{self, Order, Transaction};
use crate::{PayPal, disputes, ids, payment};

pub(crate) const CAPTURES: &str = "/v2/payments/captures";
pub(crate) const AUTHORIZATIONS: &str = "/v2/payments/authorizations";
const REFUNDS: &str = "/v2/payments/refunds";
const ORDERS: &str = "/v2/checkout/orders";

/// What an id led to.
#[derive(Default)]
pub(crate) struct Found {
    /// `None` where PayPal knows no such id.
    pub own: Option<Payment>,
    /// Where it was a hold: what was taken from it.
    pub captures: Vec<Payment>,
    /// Why disputes were left unread.
    pub unread: Option<Fault>,
}

impl Found {
    /// Whether it is a hold for which its captures stand.
    pub fn is_captured_hold(&self) -> bool {
        let is_settled = |hold: &Payment| hold.status == PaymentStatus::Settled;
        !self.captures.is_empty() && self.own.as_ref().is_some_and(is_settled)
    }

    pub fn whole(self) -> Result<Self, Fault> {
        self.unread.clone().map_or(Ok(self), Err)
    }
}

/// Each payment once.
#[derive(Default)]
pub(crate) struct Gathered(BTreeMap<PaymentId, Payment>);

impl Gathered {
    /// A hold that was captured is left out, unless it `was_named`.
    pub fn add(&mut self, found: Found, was_named: bool) {
        let is_wanted = was_named || !found.is_captured_hold();
        if let Some(own) = found.own.filter(|_| is_wanted) {
            self.0.entry(own.id.clone()).or_insert(own);
        }
        // Read through its hold, a capture is sure to name it.
        self.0.extend(found.captures.into_iter().map(|it| (it.id.clone(), it)));
    }

    pub fn oldest_first(self) -> Vec<Payment> {
        let mut payments: Vec<_> = self.0.into_values().collect();
        payments.sort_by_key(|payment| payment.created);
        payments
    }
}

#[tracing::instrument(name = "paypal_read", skip_all)]
pub(crate) async fn read(paypal: &PayPal, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
    let reader = &Reader::new(paypal);
    let answers = join_all(ids.iter().map(|id| by_id(reader, id.as_str(), None))).await;
    let mut gathered = Gathered::default();
    let mut missing = Vec::new();
    for (id, answer) in ids.iter().zip(answers) {
        let found = answer?.whole()?;
        missing.extend(found.own.is_none().then(|| id.clone()));
        gathered.add(found, true);
    }
    let provider_time = reader.provider_time();
    Ok(Reading { payments: gathered.oldest_first(), missing, provider_time, ..Reading::default() })
}

/// `listed` is what the caller has of its rows, where those are not in the index.
pub(crate) async fn by_id(
    reader: &Reader<'_>,
    id: &str,
    listed: Option<Folded>,
) -> Result<Found, Fault> {
    if !ids::is_transaction(id) {
        return Ok(Found::default());
    }
    let listed = listed.or_else(|| indexed(reader, id));
    // An id does not say which kind it is.
    let is_hold = listed.as_ref().is_some_and(|it| it.is_hold);
    for as_hold in [is_hold, !is_hold] {
        let found = match as_hold {
            true => hold(reader, id, listed.clone()).await?,
            false => capture(reader, id, listed.clone()).await?,
        };
        if found.own.is_some() {
            return Ok(found);
        }
    }
    let listed = match listed {
        Some(listed) => Some(listed),
        None => searched(reader, id, Period::recent(reader.now().await?).since).await?,
    };
    let mut own = listed.map(|listed| listed.payment);
    own.iter_mut().for_each(|payment| payment.cautions.push(Caution::ListedOnly));
    Ok(Found { own, ..Found::default() })
}

async fn capture(reader: &Reader<'_>, id: &str, listed: Option<Folded>) -> Result<Found, Fault> {
    let (read, disputes) =
        join(with_order(reader, CAPTURES, id), disputes::of_capture(reader, id)).await;
    let Some((read, order)) = read? else { return Ok(Found::default()) };
    let status = payment::status_of_capture(&read);
    let described = |listed: Option<&Folded>| {
        payment::payment(reader.paypal, &read, status, order.as_ref(), listed.map(|it| &it.payment))
    };
    let in_order = order.as_ref().map(|order| refunds_in(order, id)).unwrap_or_default();
    let mut first_sight = described(listed.as_ref())?;
    payment::refunded_by(&mut first_sight, &read, &in_order);
    // An order may not list a refund that was made on PayPal's site.
    let needs_rows = (order.is_none() && listed.is_none())
        || read.status == "PARTIALLY_REFUNDED"
        || first_sight.cautions.contains(&Caution::RefundsUnlisted);
    let listed = match needs_rows {
        true => searched(reader, id, first_sight.created.minus(HOUR)).await?.or(listed),
        false => listed,
    };

    let mut payment = described(listed.as_ref())?;
    let authorization = read.authorization().filter(|it| ids::is_transaction(it) && *it != id);
    payment.also_known_as =
        (authorization.map(Into::into)).or_else(|| listed.as_ref()?.payment.also_known_as.clone());
    let is_disputed = disputes.as_ref().is_ok_and(|disputes| !disputes.is_empty());
    // A dispute says more of a reversal than its row does.
    let reversals = listed.as_ref().filter(|_| !is_disputed).map_or(&[][..], |it| &it.reversals);
    let mut others: BTreeSet<String> = reader.paypal.index.refunds_made(id).into_iter().collect();
    others.extend(listed.iter().flat_map(|it| &it.payment.refunds).map(|it| it.id.to_string()));
    others.extend(reversals.iter().cloned());
    others.retain(|other| in_order.iter().all(|known| known.id != *other));
    let mut reads = Vec::new();
    for other in &others {
        reads.push(refund(reader, other));
    }
    let read_by_id = try_join_all(reads).await?;
    let refunds: Vec<_> = in_order.into_iter().chain(read_by_id.iter().flatten()).collect();
    payment::refunded_by(&mut payment, &read, &refunds);
    if read_by_id.iter().any(Option::is_none) && payment.refundable() > 0 {
        payment::doubt_refunds(&mut payment);
    }
    let unread = disputes.as_ref().err().cloned();
    payment::disputed_by(&mut payment, disputes.unwrap_or_default());
    Ok(Found { own: Some(payment), captures: Vec::new(), unread })
}

async fn hold(reader: &Reader<'_>, id: &str, listed: Option<Folded>) -> Result<Found, Fault> {
    let Some((read, order)) = with_order(reader, AUTHORIZATIONS, id).await? else {
        return Ok(Found::default());
    };
    let listed = match (&order, &listed, wire::time(&read.create_time)) {
        (None, None, Some(created)) => searched(reader, id, created.minus(HOUR)).await?,
        _ => listed,
    };
    let status = payment::status_of_hold(&read, reader.paypal.clock.now());
    let rows = listed.as_ref().map(|it| &it.payment);
    let mut hold = payment::payment(reader.paypal, &read, status, order.as_ref(), rows)?;
    hold.intent.get_or_insert_with(|| id.into());
    let mut found = Found::default();
    if matches!(read.status.as_str(), "CAPTURED" | "PARTIALLY_CAPTURED") {
        found = captures_of(reader, &read, order.as_ref(), listed.as_ref()).await?;
    }
    if read.status == "CAPTURED" && !found.captures.is_empty() {
        hold.status = PaymentStatus::Settled;
        hold.captured = hold.amount;
    }
    Ok(Found { own: Some(hold), ..found })
}

async fn captures_of(
    reader: &Reader<'_>,
    hold: &Transaction,
    order: Option<&Order>,
    listed: Option<&Folded>,
) -> Result<Found, Fault> {
    let unit = order.and_then(|order| order.unit_of(&hold.id));
    let in_order = unit.iter().flat_map(|unit| &unit.payments.captures).map(|it| it.id.as_str());
    let mut candidates: BTreeSet<&str> = in_order.collect();
    candidates.extend(hold.supplementary_data.related_ids.capture_id.as_deref());
    candidates.extend(listed.iter().flat_map(|it| &it.captures).map(PaymentId::as_str));
    candidates.retain(|id| ids::is_transaction(id));
    let mut reads = Vec::new();
    for id in candidates {
        reads.push(capture(reader, id, indexed(reader, id)));
    }
    let read = try_join_all(reads).await?;
    let unread = read.iter().find_map(|found| found.unread.clone());
    let mut captures: Vec<_> = read.into_iter().filter_map(|found| found.own).collect();
    let own_id = Some(PaymentId::from(hold.id.as_str()));
    // After a reauthorization none names it, since they name the renewal.
    if captures.iter().any(|capture| capture.also_known_as == own_id) {
        captures.retain(|capture| capture.also_known_as == own_id);
    }
    captures.iter_mut().for_each(|capture| capture.also_known_as = own_id.clone());
    Ok(Found { own: None, captures, unread })
}

/// An order can be gone, or be another app's, while its payment is still there.
async fn with_order(
    reader: &Reader<'_>,
    collection: &str,
    id: &str,
) -> Result<Option<(Transaction, Option<Order>)>, Fault> {
    let Some(read) = reader.find::<Transaction>(&format!("{collection}/{id}"), &[]).await? else {
        return Ok(None);
    };
    if read.id != id {
        return Err(Fault::unreadable());
    }
    let Some(order) = read.order().filter(|id| ids::is_transaction(id)) else {
        return Ok(Some((read, None)));
    };
    let order = match reader.find::<Order>(&format!("{ORDERS}/{order}"), &[]).await {
        Ok(Some(other)) if other.id != order => return Err(Fault::unreadable()),
        Err(fault) if fault.is_forbidden() => None,
        order => order?,
    };
    Ok(Some((read, order)))
}

fn refunds_in<'a>(order: &'a Order, capture: &str) -> Vec<&'a wire::Refund> {
    let Some(payments) = order.unit_of(capture).map(|unit| &unit.payments) else {
        return Vec::new();
    };
    let is_alone = payments.captures.len() == 1;
    payments.refunds.iter().filter(|it| it.capture().map_or(is_alone, |of| of == capture)).collect()
}

pub(crate) async fn refund(reader: &Reader<'_>, id: &str) -> Result<Option<wire::Refund>, Fault> {
    match reader.find::<wire::Refund>(&format!("{REFUNDS}/{id}"), &[]).await? {
        Some(other) if other.id != id => Err(Fault::unreadable()),
        refund => Ok(refund),
    }
}

fn indexed(reader: &Reader<'_>, id: &str) -> Option<Folded> {
    reader.paypal.index.with(|rows| Some(rows.fold(rows.purchase(id)?, reader.paypal)))
}

/// Its rows, afresh. An app that may not search has none.
async fn searched(reader: &Reader<'_>, id: &str, since: Time) -> Result<Option<Folded>, Fault> {
    match reader.paypal.index.cover(reader, since).await {
        Err(fault) if !fault.is_forbidden() => Err(fault),
        Ok(Covered { failure: Some(fault), .. }) => Err(fault),
        _ => Ok(indexed(reader, id)),
    }
}
