//! Reading payments by id, and finding one for an agent to link.

use crate::wire::belongs;
use crate::{invoices, pages};
use counterfoil_facts::payments::{CardSearch, Payment, PaymentStatus, ReadFailure, Reading};
use counterfoil_facts::{CustomerId, Email, PaymentId, Time};
use futures_util::future::{join, join_all, join3};

use crate::Stripe;
use crate::fault::Fault;
use crate::payment::{Record, disputed_by, paid_through, payment, session_address};
use crate::reader::{Reader, created, searched_amount};
use crate::wire::{self, Charge, Customer, Expandable, Session, expanded, id_of};

const MAX_CARD_MATCHES: usize = 100;

/// A payment, and the first reason why some of it is missing.
pub(crate) struct Assembled {
    pub payment: Payment,
    pub unread: Option<Fault>,
    /// From a read by id: the address of its record or its session.
    pub owner: Result<Option<Email>, Fault>,
}

#[tracing::instrument(name = "stripe_read", skip_all, fields(payments = ids.len()))]
pub(crate) async fn read(stripe: &Stripe, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
    let reader = Reader::new(stripe);
    let answers = join_all(ids.iter().map(|id| by_id(&reader, id))).await;
    reading(&reader, ids, answers)
}

#[tracing::instrument(name = "stripe_read", skip_all, fields(payments = ids.len()))]
pub(crate) async fn read_to_send(
    stripe: &Stripe,
    ids: &[PaymentId],
) -> Result<Reading, ReadFailure> {
    let reader = Reader::new(stripe);
    let answers = join_all(ids.iter().map(|id| with_purpose(&reader, id))).await;
    reading(&reader, ids, answers)
}

#[tracing::instrument(name = "stripe_find", skip_all)]
pub(crate) async fn find(
    stripe: &Stripe,
    search: &CardSearch,
) -> Result<Vec<Payment>, ReadFailure> {
    let CardSearch { last4, money, period } = search;
    // Only a typed card's digits can be searched for, so they are compared here.
    let terms = searched_amount(*money, *period);
    let reader = Reader::new(stripe);
    let searched =
        pages::list::<Charge>(&reader, "/v1/charges/search", vec![("query", terms)], &[]);
    let charges = match searched.await.whole() {
        // Some accounts have no search.
        Err(fault) if fault.lasting() => {
            pages::list(&reader, "/v1/charges", created(*period), &[]).await.whole()?
        }
        charges => charges?,
    };
    let mut hits: Vec<(Time, PaymentId)> = (charges.iter())
        .map(|charge| payment(charge, None, stripe))
        .filter(|hit| hit.money() == *money && period.contains(hit.created))
        .filter(|hit| hit.last4() == Some(last4))
        .map(|hit| (hit.created, hit.id))
        .collect();
    if hits.len() > MAX_CARD_MATCHES {
        let cause = format!("more than {MAX_CARD_MATCHES} payments match: narrow the dates");
        return Err(Fault::new(cause).into());
    }
    hits.sort();
    let ids: Vec<PaymentId> = hits.into_iter().map(|(_, id)| id).collect();
    Ok(read(stripe, &ids).await?.payments)
}

#[tracing::instrument(name = "stripe_customer", skip_all)]
pub(crate) async fn customer(
    stripe: &Stripe,
    id: &CustomerId,
) -> Result<Option<Option<Email>>, ReadFailure> {
    match record(&Reader::new(stripe), id.as_str()).await {
        Ok(record) => Ok(Some(record.address)),
        Err(fault) if fault.missing => Ok(None),
        Err(fault) => Err(fault.into()),
    }
}

fn reading(
    reader: &Reader<'_>,
    ids: &[PaymentId],
    answers: Vec<Result<Assembled, Fault>>,
) -> Result<Reading, ReadFailure> {
    let mut reading = Reading { provider_time: reader.provider_time(), ..Reading::default() };
    for (id, answer) in ids.iter().zip(answers) {
        match answer {
            Ok(Assembled { payment, unread: None, .. }) => reading.payments.push(payment),
            Err(fault) if fault.missing => reading.missing.push(id.clone()),
            Ok(Assembled { unread: Some(fault), .. }) | Err(fault) => return Err(fault.into()),
        }
    }
    Ok(reading)
}

pub async fn by_id(reader: &Reader<'_>, id: &PaymentId) -> Result<Assembled, Fault> {
    let charge =
        reader.object::<Charge>("/v1/charges", id.as_str(), &["payment_intent", "customer"]);
    let (charge, refunds) = join(charge, refunds(reader, id.as_str())).await;
    let charge = charge?;
    let record = expanded(&charge.customer).map(Record::of);
    let customer = id_of(&charge.customer).map(str::to_owned);
    let guest_intent = id_of(&charge.payment_intent).filter(|_| customer.is_none());
    let guest_intent = guest_intent.map(str::to_owned);
    let record = async {
        match (record, &customer) {
            (None, Some(customer)) => self::record(reader, customer).await,
            (record, _) => Ok(record.unwrap_or_default()),
        }
    };
    let (mut assembled, record, session) =
        join3(assemble(reader, charge, refunds), record, session(reader, guest_intent)).await;
    let payment = &mut assembled.payment;
    assembled.owner = match (record, session) {
        (_, Ok(Some(session))) => {
            paid_through(payment, &session, &reader.stripe.keys);
            Ok(session_address(&session))
        }
        (Err(fault), _) => Err(fault),
        (_, Err(fault)) if !fault.lasting() => Err(fault),
        (Ok(record), _) => {
            record.mark(payment);
            Ok(record.address)
        }
    };
    // No address is better than one that the next read would contradict.
    if assembled.owner.as_ref().is_err_and(|fault| !fault.lasting()) {
        payment.email = None;
    }
    Ok(assembled)
}

/// What this key may never read stays unread. What it could read later is waited for.
async fn with_purpose(reader: &Reader<'_>, id: &PaymentId) -> Result<Assembled, Fault> {
    let mut assembled = by_id(reader, id).await?;
    let payment = &mut assembled.payment;
    let on_record = payment.intent.clone().filter(|_| payment.customer.is_some());
    let (invoice, session) =
        join(invoices::add_invoice(reader, payment), session(reader, on_record)).await;
    if let Ok(Some(session)) = &session {
        let billed = payment.email.clone();
        paid_through(payment, session, &reader.stripe.keys);
        payment.email = billed.or(payment.email.take());
    }
    let faults = [assembled.owner.clone().err(), invoice.err(), session.err()];
    let passing = faults.into_iter().flatten().find(|fault| !fault.lasting());
    Ok(Assembled { unread: assembled.unread.or(passing), ..assembled })
}

/// Reads whatever else the charge's state depends on.
pub async fn assemble(
    reader: &Reader<'_>,
    mut charge: Charge,
    refunds: Result<Vec<wire::Refund>, Fault>,
) -> Assembled {
    let mut unread = refunds.as_ref().err().cloned();
    let hold = charge.captured == Some(false) && charge.status.as_deref() == Some("succeeded");
    let stated = expanded(&charge.payment_intent).is_some_and(|intent| intent.status.is_some());
    let mut intent_fault = None;
    if let Some(intent) = id_of(&charge.payment_intent).filter(|_| hold && !stated) {
        match reader.object("/v1/payment_intents", intent, &[]).await {
            Ok(intent) => charge.payment_intent = Some(Expandable::Object(Box::new(intent))),
            Err(fault) => intent_fault = Some(fault),
        }
    }
    let mut payment = payment(&charge, refunds.as_deref().ok(), reader.stripe);
    // An old-shape release is plain without its intent.
    unread = unread.or(intent_fault.filter(|_| payment.status == PaymentStatus::Unknown));
    if charge.disputed == Some(true) {
        let query = vec![("charge", charge.id.clone())];
        let listing = pages::list::<wire::Dispute>(reader, "/v1/disputes", query, &[]).await;
        let own = listing.items.into_iter().filter(|each| belongs(&each.charge, &charge.id));
        disputed_by(&mut payment, own.collect(), listing.stopped.is_none());
        unread = unread.or(listing.stopped);
    }
    Assembled { payment, unread, owner: Ok(None) }
}

pub async fn refunds(reader: &Reader<'_>, charge: &str) -> Result<Vec<wire::Refund>, Fault> {
    if !crate::is_segment(&crate::escape(charge)) {
        return Err(Fault::impossible_id());
    }
    let listing =
        pages::list(reader, "/v1/refunds", vec![("charge", charge.to_owned())], &[]).await;
    let mut refunds: Vec<wire::Refund> = listing.whole()?;
    refunds.retain(|refund| belongs(&refund.charge, charge));
    Ok(refunds)
}

pub async fn record(reader: &Reader<'_>, id: &str) -> Result<Record, Fault> {
    Ok(Record::of(&reader.object::<Customer>("/v1/customers", id, &[]).await?))
}

async fn session(reader: &Reader<'_>, intent: Option<String>) -> Result<Option<Session>, Fault> {
    let Some(intent) = intent else { return Ok(None) };
    let query = vec![("payment_intent", intent.clone())];
    let sessions: Vec<Session> =
        pages::list(reader, "/v1/checkout/sessions", query, &[]).await.whole()?;
    Ok(sessions.into_iter().find(|session| id_of(&session.payment_intent) == Some(&intent)))
}
