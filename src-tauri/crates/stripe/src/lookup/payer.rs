//! Who a customer is at Stripe, and the payments that lists by address lead to.

use crate::{pages, read};
use std::collections::{BTreeMap, BTreeSet};

use counterfoil_facts::payments::{GapKind, Period};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{CustomerId, Email, Time};
use futures_util::future::{join_all, join4};

use crate::fault::Fault;
use crate::gaps::Gaps;
use crate::pages::Listing;
use crate::payment::{Record, paid_through, session_address};
use crate::read::Assembled;
use crate::reader::{Query, Reader, created, quoted};
use crate::wire::{Charge, Customer, EmbeddedRefunds, Expandable, Session, id_of};

#[derive(Default)]
pub(super) struct Payer {
    /// Normalised.
    addresses: BTreeSet<String>,
    pub records: BTreeMap<String, Record>,
    /// By payment intent.
    sessions: BTreeMap<String, Session>,
}

impl Payer {
    pub fn has_address(&self, address: &Email) -> bool {
        self.addresses.contains(&address.normalised())
    }
}

pub(super) async fn identify(
    reader: &Reader<'_>,
    addresses: &[Email],
    customers: &[CustomerId],
    period: Period,
    gaps: &mut Gaps,
) -> Result<Payer, Fault> {
    let wanted: BTreeSet<String> = addresses.iter().map(Email::normalised).collect();
    // The lists are case-sensitive but current; search ignores case but lags.
    let mut spellings = wanted.clone();
    spellings.extend(addresses.iter().map(Email::to_string));
    // A session can be opened up to a day before it is paid.
    let opened = created(Period { since: period.since.minus(2 * DAY), ..period });
    let lists = join_all(spellings.iter().map(|email| {
        pages::list::<Customer>(reader, "/v1/customers", vec![("email", email.clone())], &[])
    }));
    let searches = join_all(wanted.iter().map(|email| {
        let query = vec![("query", format!("email:{}", quoted(email)))];
        pages::list::<Customer>(reader, "/v1/customers/search", query, &[])
    }));
    let sessions = join_all(spellings.iter().map(|email| {
        let query = with(&opened, "customer_details[email]", email);
        pages::list::<Session>(reader, "/v1/checkout/sessions", query, &[])
    }));
    let bound = join_all(customers.iter().map(|id| read::record(reader, id.as_str())));
    let (lists, searches, sessions, bound) = join4(lists, searches, sessions, bound).await;

    let mut payer = Payer::default();
    for (id, record) in customers.iter().zip(bound) {
        // It may be a record of another of the shop's accounts.
        if !record.as_ref().is_err_and(|fault| fault.missing) {
            payer.records.insert(id.to_string(), record.unwrap_or_default());
        }
    }
    let mut records = Vec::new();
    for listing in lists {
        records.extend(listing.whole()?);
    }
    for Listing { items, stopped } in searches {
        let what = "Records with the address in another letter case were not searched";
        gaps.note(GapKind::OtherSpellings, what, stopped.as_ref());
        records.extend(items);
    }
    let is_wanted = |email: &Email| wanted.contains(&email.normalised());
    for customer in records {
        let record = Record::of(&customer);
        if record.address.as_ref().is_some_and(is_wanted) {
            payer.records.insert(customer.id, record);
        }
    }
    for Listing { items, stopped } in sessions {
        gaps.note(GapKind::Guests, "Guest payments were not searched", stopped.as_ref());
        for session in items {
            if session_address(&session).as_ref().is_some_and(is_wanted)
                && id_of(&session.customer).is_none_or(|id| payer.records.contains_key(id))
                && let Some(intent) = id_of(&session.payment_intent)
            {
                payer.sessions.insert(intent.to_owned(), session);
            }
        }
    }
    Ok(Payer { addresses: wanted, ..payer })
}

pub(super) async fn payments_of(
    reader: &Reader<'_>,
    payer: &Payer,
    period: Period,
    gaps: &mut Gaps,
) -> Result<Vec<Assembled>, Fault> {
    let mut filters: Vec<(&str, &String)> =
        payer.records.keys().map(|id| ("customer", id)).collect();
    for (intent, session) in &payer.sessions {
        if session.customer.is_none() {
            filters.push(("payment_intent", intent));
        }
    }
    let window = created(period);
    let mut requests = Vec::new();
    for (filter, id) in &filters {
        let expand = &["data.payment_intent", "data.refunds"];
        requests.push(pages::list::<Charge>(
            reader,
            "/v1/charges",
            with(&window, filter, id),
            expand,
        ));
    }
    let listings = join_all(requests).await;
    let failed = |listing: &Listing<_>| listing.items.is_empty() && listing.stopped.is_some();
    if listings.iter().all(failed)
        && let Some(fault) = listings.first().and_then(|listing| listing.stopped.clone())
    {
        return Err(fault);
    }
    let mut charges = BTreeMap::new();
    for ((filter, id), Listing { items, stopped }) in filters.into_iter().zip(listings) {
        gaps.note(GapKind::Unread, "Some payments were not listed", stopped.as_ref());
        for mut charge in items {
            if filter == "customer" && matches!(charge.customer, Some(Expandable::Unstated)) {
                charge.customer = Some(Expandable::Id(id.clone()));
            }
            // Whatever was asked for, a charge on a record belongs to that record's owner.
            let theirs = match (id_of(&charge.customer), id_of(&charge.payment_intent)) {
                (Some(customer), _) => payer.records.contains_key(customer),
                (None, intent) => intent.is_some_and(|id| payer.sessions.contains_key(id)),
            };
            if theirs && period.contains(Time::from_seconds(charge.created)) {
                charges.insert(charge.id.clone(), charge);
            }
        }
    }
    Ok(join_all(charges.into_values().map(|charge| listed(reader, charge, payer))).await)
}

async fn listed(reader: &Reader<'_>, mut charge: Charge, payer: &Payer) -> Assembled {
    let refunds = match charge.refunds.take() {
        Some(EmbeddedRefunds::Page(page)) if page.has_more == Some(false) => Ok(page.data),
        _ => read::refunds(reader, &charge.id).await,
    };
    let mut assembled = read::assemble(reader, charge, refunds).await;
    let payment = &mut assembled.payment;
    if let Some(session) = payment.intent.as_ref().and_then(|id| payer.sessions.get(id)) {
        paid_through(payment, session, &reader.stripe.keys);
    }
    if let Some(record) = payment.customer.as_ref().and_then(|id| payer.records.get(id.as_str())) {
        record.mark(payment);
    }
    assembled
}

fn with(query: &Query, name: &'static str, value: &str) -> Query {
    [(name, value.to_owned())].into_iter().chain(query.iter().cloned()).collect()
}
