//! Every payment of a period, a page at a time, and then what tells look-alikes apart.

mod directory;
mod subscribers;

use crate::{invoices, read};
use std::collections::BTreeSet;

use async_trait::async_trait;
use counterfoil_facts::Time;
use counterfoil_facts::payments::{Billing, Period, ReadFailure, Subscription};
use counterfoil_facts::sweep::{Listed, Owner};
use counterfoil_facts::time::DAY;
use counterfoil_ports::Sweeper;

use self::directory::Directory;
use self::subscribers::Subscribers;
use crate::Stripe;
use crate::fault::Fault;
use crate::invoices::{Wanted, invoice_query};
use crate::pages::{MAX_PAGES, Pages};
use crate::payment::{Record, paid_through};
use crate::read::Assembled;
use crate::reader::{Query, Reader};
use crate::wire::{
    Charge, Customer, EmbeddedRefunds, InvoicePayment, Refund, Session, expanded, id_of,
};

/// The most pages of Checkout Sessions that are read for guests' addresses.
const GUEST_PAGES: usize = 100;

/// Makes one request at a time, and waits out a 429.
pub(crate) struct Sweeping<'a> {
    reader: Reader<'a>,
    period: Period,
    charges: Pages<'static>,
    /// These two are read only where expansions are refused or ignored.
    records: Directory<Customer>,
    refunds: Directory<Refund>,
    /// These two go by payment intent.
    sessions: Directory<Session>,
    invoices: Directory<InvoicePayment>,
    subscribers: Subscribers,
    gaps: BTreeSet<String>,
}

pub(crate) async fn sweep(stripe: &Stripe, period: Period) -> Sweeping<'_> {
    let reader = Reader::patient(stripe);
    let expand = &["data.customer", "data.payment_intent", "data.refunds"];
    Sweeping {
        subscribers: Subscribers::read(&reader, period).await,
        reader,
        period,
        charges: Pages::new("/v1/charges", within(period), expand, usize::MAX),
        records: Directory::new("/v1/customers", &[], |record| Some(&record.id)),
        refunds: Directory::new("/v1/refunds", &[], |refund| id_of(&refund.charge)),
        sessions: Directory::new("/v1/checkout/sessions", &[], |it| id_of(&it.payment_intent)),
        invoices: Directory::new("/v1/invoice_payments", &["data.invoice"], |paid| {
            id_of(&paid.payment.as_ref()?.payment_intent)
        }),
        gaps: BTreeSet::new(),
    }
}

impl Sweeping<'_> {
    async fn listed(&mut self, mut charge: Charge) -> Listed {
        let refunds = self.refunds_of(&mut charge).await;
        let record = self.record(&charge).await;
        let method = charge.payment_method.take();
        let Assembled { mut payment, unread, .. } =
            read::assemble(&self.reader, charge, refunds).await;
        self.gaps.extend(unread.map(|fault| {
            format!(
                "The refunds, hold or disputes of some payments were not read: {}.",
                fault.cause
            )
        }));
        if let (None, None, Some(intent)) = (&payment.customer, &payment.email, &payment.intent) {
            let sessions = self.sessions.read(&self.reader, opened(self.period), GUEST_PAGES).await;
            if let Some(session) = sessions.get(intent) {
                paid_through(&mut payment, session, &self.reader.stripe.keys);
            }
        }
        let record = record.unwrap_or_default();
        record.mark(&mut payment);
        Listed::new(payment, record.address, method.as_ref().and_then(|method| method.as_str()))
    }

    async fn refunds_of(&mut self, charge: &mut Charge) -> Result<Vec<Refund>, Fault> {
        let flagged = charge.refunded == Some(true) || charge.amount_refunded.unwrap_or(0) > 0;
        match charge.refunds.take() {
            Some(EmbeddedRefunds::Page(page)) if page.has_more != Some(true) => {
                return Ok(page.data);
            }
            Some(EmbeddedRefunds::Page(_)) => return read::refunds(&self.reader, &charge.id).await,
            _ => {}
        }
        let since = within(Period { until: None, ..self.period });
        match self.refunds.read(&self.reader, since, MAX_PAGES).await.take_all(&charge.id) {
            Some(refunds) if !refunds.is_empty() => Ok(refunds),
            _ if flagged => read::refunds(&self.reader, &charge.id).await,
            _ => Ok(Vec::new()),
        }
    }

    async fn record(&mut self, charge: &Charge) -> Option<Record> {
        if let Some(record) = expanded(&charge.customer) {
            return Some(Record::of(record));
        }
        let id = id_of(&charge.customer)?;
        let record = self.records.read(&self.reader, Query::new(), MAX_PAGES).await.get(id);
        if record.is_none() {
            let gap = "Some customer records were not read, so their payments were compared \
                       within each record only.";
            self.gaps.insert(gap.into());
        }
        record.map(Record::of)
    }
}

#[async_trait]
impl Sweeper for Sweeping<'_> {
    async fn next_page(&mut self) -> Result<Option<Vec<Listed>>, ReadFailure> {
        let Some(page) = self.charges.next::<Charge>(&self.reader).await? else { return Ok(None) };
        let mut payments = Vec::with_capacity(page.len());
        for charge in page {
            if self.period.contains(Time::from_seconds(charge.created)) {
                let listed = self.listed(charge).await;
                self.subscribers.note(&listed);
                payments.push(listed);
            }
        }
        Ok(Some(payments))
    }

    fn subscribers(&self) -> Vec<&Owner> {
        self.subscribers.with_several().collect()
    }

    async fn complete(
        &mut self,
        oldest_first: &mut [Listed],
        in_all: usize,
    ) -> Result<Vec<Subscription>, ReadFailure> {
        let reader = &self.reader;
        let pages = (in_all / 4).clamp(1, MAX_PAGES);
        let owners: BTreeSet<_> = oldest_first.iter().filter_map(|it| it.owner.as_ref()).collect();
        let subscriptions: Vec<_> =
            owners.into_iter().flat_map(|owner| self.subscribers.of(owner)).cloned().collect();
        let payments: Vec<_> = oldest_first.iter().map(|listed| &listed.payment).collect();
        let wanted = Wanted::among(&payments, !subscriptions.is_empty());
        self.gaps.extend(wanted.limit().as_ref().map(unread_invoices));
        for place in wanted.past_the_limit {
            oldest_first[place].payment.billing = Billing::Unread;
        }
        for place in wanted.asked {
            let payment = &mut oldest_first[place].payment;
            let Some(intent) = payment.intent.clone() else { continue };
            if payment.order.is_none() || payment.email.is_none() {
                let sessions = self.sessions.read(reader, opened(self.period), pages).await;
                let own = vec![("payment_intent", intent.clone())];
                if let Some(session) = sessions.take(reader, &intent, own).await? {
                    let known = payment.email.clone();
                    paid_through(payment, &session, &reader.stripe.keys);
                    payment.email = known.or(payment.email.take());
                }
            }
            let invoices = self.invoices.read(reader, Query::new(), pages).await;
            let paid = invoices.take(reader, &intent, invoice_query(&intent)).await?;
            if paid.is_none() && invoices.refusal().is_some() {
                payment.billing = Billing::Unread;
            } else if let Err(fault) = invoices::bill(reader, payment, paid).await {
                self.gaps.insert(unread_invoices(&fault));
            }
        }
        Ok(subscriptions)
    }

    fn gaps(&self) -> Vec<String> {
        let unread = [
            ("Checkout Sessions", "two purchases may pass for one", self.sessions.refusal()),
            ("Invoices", "a repeat is only called possible", self.invoices.refusal()),
            (
                "Subscriptions",
                "two at different prices go unseen",
                self.subscribers.stopped.as_ref(),
            ),
        ];
        let unread = unread.into_iter().filter_map(|(what, so, fault)| {
            Some(format!("{what} were not read, so {so}: {}.", fault?.cause))
        });
        self.gaps.iter().cloned().chain(unread).collect()
    }
}

fn unread_invoices(fault: &Fault) -> String {
    format!("Some invoices were not read, so a repeat is only called possible: {}.", fault.cause)
}

/// Of the four documented comparisons, these two are the most widely served.
fn within(Period { since, until }: Period) -> Query {
    let after = ("created[gt]", (since.seconds() - 1).max(1).to_string());
    let before = until.map(|until| ("created[lt]", until.seconds().to_string()));
    [after].into_iter().chain(before).collect()
}

/// A session can be opened up to a day before it is paid.
fn opened(period: Period) -> Query {
    within(Period { since: period.since.minus(2 * DAY), ..period })
}
