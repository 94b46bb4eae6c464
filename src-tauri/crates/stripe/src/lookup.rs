//! Every payment of one customer: first who they are at Stripe, then what they paid.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use counterfoil_domain::evidence::{
    Coverage, Gap, GapKind, Payment, Period, ReadFailure, Reading, Scope,
};
use counterfoil_domain::time::DAY;
use counterfoil_domain::{Email, PaymentId, Time};
use futures_util::future::{join, join_all, join4};

use crate::Stripe;
use crate::fault::Fault;
use crate::payment::{address, paid_through, session_address};
use crate::read::{Assembled, belongs};
use crate::reader::{Listing, Query, Reader, created, quoted};
use crate::wire::{
    Charge, Customer, EmbeddedRefunds, Expandable, InvoicePayment, Session, expanded, id_of,
};

/// The most payments whose invoice is asked for, at one request each.
const MAX_INVOICES: usize = 48;

/// Who the customer is at Stripe.
#[derive(Default)]
struct Payer {
    records: BTreeMap<String, Option<Email>>,
    /// By payment intent.
    sessions: BTreeMap<String, Session>,
}

#[derive(Default)]
struct Gaps(Vec<Gap>);

impl Gaps {
    fn note(&mut self, kind: GapKind, what: &str, fault: Option<&Fault>) {
        let gap = fault.map(|fault| Gap { kind, detail: format!("{what}: {}.", fault.cause) });
        self.0.extend(gap.filter(|gap| !self.0.contains(gap)));
    }
}

impl Stripe {
    /// Payments come oldest first. Whatever could not be covered is a gap in the coverage.
    #[tracing::instrument(name = "stripe_lookup", skip_all)]
    pub async fn lookup(&self, scope: &Scope, period: Period) -> Result<Reading, ReadFailure> {
        let (reader, mut gaps) = (Reader::new(self), Gaps::default());
        let listed = async {
            let payer = reader.identify(scope, period, &mut gaps).await?;
            let payments = reader.payments_of(&payer, period, &mut gaps).await?;
            Ok::<_, Fault>((payer, payments))
        };
        let linked = join_all(scope.payments.iter().map(|id| reader.by_id(id)));
        let (listed, linked) = join(listed, linked).await;
        let (payer, listed) = listed?;

        let mut found: BTreeMap<PaymentId, Assembled> =
            listed.into_iter().map(|each| (each.payment.id.clone(), each)).collect();
        let mut missing = Vec::new();
        let only_links = scope.addresses.is_empty() && scope.customers.is_empty();
        let all_failed = linked.iter().all(|each| each.as_ref().is_err_and(|fault| !fault.missing));
        for (id, answer) in scope.payments.iter().zip(linked) {
            match answer {
                _ if found.contains_key(id) => {}
                Ok(assembled) => drop(found.insert(id.clone(), assembled)),
                Err(fault) if fault.missing => missing.push(id.clone()),
                Err(fault) if only_links && all_failed => return Err(fault.into()),
                Err(fault) => {
                    gaps.note(GapKind::Unread, "A linked payment was not read", Some(&fault));
                }
            }
        }
        let mut payments = Vec::with_capacity(found.len());
        for Assembled { payment, unread } in found.into_values() {
            let what = "The refunds, hold or disputes of some payments were not read";
            gaps.note(GapKind::Unread, what, unread.as_ref());
            payments.push(payment);
        }
        payments.sort_by_key(|payment| payment.created);
        reader.add_invoices(&mut payments, &mut gaps).await;

        let customers = payer.records.into_keys().map(Into::into).collect();
        let coverage = Some(Coverage { period, customers, gaps: gaps.0 });
        Ok(Reading { payments, missing, coverage, provider_time: reader.provider_time() })
    }
}

impl Reader<'_> {
    async fn identify(
        &self,
        scope: &Scope,
        period: Period,
        gaps: &mut Gaps,
    ) -> Result<Payer, Fault> {
        let wanted: BTreeSet<String> = scope.addresses.iter().map(Email::normalised).collect();
        // The lists are case-sensitive but current; search ignores case but lags.
        let mut spellings = wanted.clone();
        spellings.extend(scope.addresses.iter().map(Email::to_string));
        // A session can be opened up to a day before it is paid.
        let opened = created(Period { since: period.since.minus(2 * DAY), ..period });
        let lists = join_all(spellings.iter().map(|email| {
            self.list::<Customer>("/v1/customers", vec![("email", email.clone())], &[])
        }));
        let searches = join_all(wanted.iter().map(|email| {
            let query = vec![("query", format!("email:{}", quoted(email)))];
            self.list::<Customer>("/v1/customers/search", query, &[])
        }));
        let sessions = join_all(spellings.iter().map(|email| {
            let query = with(&opened, "customer_details[email]", email);
            self.list::<Session>("/v1/checkout/sessions", query, &[])
        }));
        let bound = join_all(scope.customers.iter().map(|id| self.record_address(id.as_str())));
        let (lists, searches, sessions, bound) = join4(lists, searches, sessions, bound).await;

        let mut payer = Payer::default();
        for (id, email) in scope.customers.iter().zip(bound) {
            payer.records.insert(id.to_string(), email.ok().flatten());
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
        for record in records {
            if let Some(email) = address(record.email.as_ref()).filter(is_wanted) {
                payer.records.insert(record.id, Some(email));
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
        Ok(payer)
    }

    async fn payments_of(
        &self,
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
            requests.push(self.list::<Charge>("/v1/charges", with(&window, filter, id), expand));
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
        Ok(join_all(charges.into_values().map(|charge| self.listed(charge, payer))).await)
    }

    async fn listed(&self, mut charge: Charge, payer: &Payer) -> Assembled {
        let refunds = match charge.refunds.take() {
            Some(EmbeddedRefunds::Page(page)) if page.has_more == Some(false) => Ok(page.data),
            _ => self.refunds(&charge.id).await,
        };
        let mut assembled = self.assemble(charge, refunds).await;
        let payment = &mut assembled.payment;
        if let Some(session) = payment.intent.as_ref().and_then(|id| payer.sessions.get(id)) {
            paid_through(payment, session);
        }
        if let Some(Some(email)) =
            payment.customer.as_ref().and_then(|id| payer.records.get(id.as_str()))
        {
            payment.email = Some(email.clone());
        }
        assembled
    }

    async fn add_invoices(&self, oldest_first: &mut [Payment], gaps: &mut Gaps) {
        let (chosen, mut requests) = (closest(oldest_first.iter()), Vec::new());
        for (index, payment) in oldest_first.iter_mut().enumerate() {
            if chosen.contains(&index) {
                requests.push(self.add_invoice(payment));
            }
        }
        for fault in join_all(requests).await {
            gaps.note(GapKind::Invoices, "Some invoices were not read", fault.as_ref());
        }
    }

    /// Returns why its invoice is unknown. A key that may not read invoices has been set up so.
    async fn add_invoice(&self, payment: &mut Payment) -> Option<Fault> {
        let intent = payment.intent.as_ref()?;
        let listing =
            self.list("/v1/invoice_payments", invoice_query(intent), &["data.invoice"]).await;
        let own = listing.items.into_iter().find(|each: &InvoicePayment| {
            each.payment.as_ref().is_none_or(|source| belongs(&source.payment_intent, intent))
        });
        let Some(paid) = own else { return listing.stopped.filter(|fault| !fault.lasting()) };
        billed_by(payment, &paid);
        None
    }
}

/// Invoices tell renewals from duplicates, so only look-alikes need them, the closest first.
pub(crate) fn closest<'a>(oldest_first: impl Iterator<Item = &'a Payment>) -> BTreeSet<usize> {
    let (mut previous, mut pairs) = (HashMap::new(), Vec::new());
    for (index, payment) in oldest_first.enumerate() {
        if let Some((earlier, then)) = previous.insert(payment.money(), (index, payment.created)) {
            pairs.push((payment.created.since(then), std::cmp::Reverse(index), earlier));
        }
    }
    pairs.sort_unstable();
    let mut chosen = BTreeSet::new();
    for (_, later, earlier) in pairs {
        if chosen.len() + 2 <= MAX_INVOICES {
            chosen.extend([earlier, later.0]);
        }
    }
    chosen
}

pub(crate) fn invoice_query(intent: &str) -> Query {
    vec![("payment[type]", "payment_intent".into()), ("payment[payment_intent]", intent.into())]
}

pub(crate) fn billed_by(payment: &mut Payment, InvoicePayment { invoice, .. }: &InvoicePayment) {
    payment.invoice = id_of(invoice).map(Into::into);
    payment.subscription = expanded(invoice).and_then(|invoice| {
        let parent = invoice.parent.as_ref();
        let details = parent.and_then(|parent| parent.subscription_details.as_ref());
        id_of(details.map_or(&invoice.subscription, |details| &details.subscription))
            .map(Into::into)
    });
}

fn with(query: &Query, name: &'static str, value: &str) -> Query {
    [(name, value.to_owned())].into_iter().chain(query.iter().cloned()).collect()
}
