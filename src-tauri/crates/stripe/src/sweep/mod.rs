//! Every payment of a period, a page at a time, and then what tells look-alikes apart.

mod directory;

use std::collections::BTreeSet;

use counterfoil_domain::evidence::{Period, ReadFailure};
use counterfoil_domain::sweep::Listed;
use counterfoil_domain::time::DAY;
use counterfoil_domain::{Email, Time};

use self::directory::Directory;
use crate::Stripe;
use crate::fault::Fault;
use crate::lookup::{billed_by, closest, invoice_query};
use crate::pages::Pages;
use crate::payment::{address, paid_through};
use crate::read::Assembled;
use crate::reader::{MAX_PAGES, Query, Reader};
use crate::wire::{
    Charge, Customer, EmbeddedRefunds, InvoicePayment, Refund, Session, expanded, id_of,
};

/// The most pages of Checkout Sessions that are read for guests' addresses.
const GUEST_PAGES: usize = 100;

/// Makes one request at a time, and waits out a 429.
pub struct Sweeper<'a> {
    reader: Reader<'a>,
    period: Period,
    charges: Pages<'static>,
    /// These two are read only where expansions are refused or ignored.
    records: Directory<Customer>,
    refunds: Directory<Refund>,
    /// These two go by payment intent.
    sessions: Directory<Session>,
    invoices: Directory<InvoicePayment>,
    gaps: BTreeSet<String>,
}

impl Stripe {
    pub fn sweep(&self, period: Period) -> Sweeper<'_> {
        let expand = &["data.customer", "data.payment_intent", "data.refunds"];
        Sweeper {
            reader: Reader::patient(self),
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
}

impl Sweeper<'_> {
    /// `None` after the last. Stripe lists the newest first.
    pub async fn next_page(&mut self) -> Result<Option<Vec<Listed>>, ReadFailure> {
        let Some(page) = self.charges.next::<Charge>(&self.reader).await? else { return Ok(None) };
        let mut payments = Vec::with_capacity(page.len());
        for charge in page {
            if self.period.contains(Time::from_seconds(charge.created)) {
                payments.push(self.listed(charge).await);
            }
        }
        Ok(Some(payments))
    }

    async fn listed(&mut self, mut charge: Charge) -> Listed {
        let (refunds, on_record) =
            (self.refunds_of(&mut charge).await, self.address(&charge).await);
        let method = charge.payment_method.take();
        let Assembled { mut payment, unread } = self.reader.assemble(charge, refunds).await;
        self.gaps.extend(unread.map(|fault| {
            format!(
                "The refunds, hold or disputes of some payments were not read: {}.",
                fault.cause
            )
        }));
        if let (None, None, Some(intent)) = (&payment.customer, &payment.email, &payment.intent) {
            let sessions = self.sessions.read(&self.reader, opened(self.period), GUEST_PAGES).await;
            if let Some(session) = sessions.get(intent) {
                paid_through(&mut payment, session);
            }
        }
        Listed::new(payment, on_record, method.as_ref().and_then(|method| method.as_str()))
    }

    async fn refunds_of(&mut self, charge: &mut Charge) -> Result<Vec<Refund>, Fault> {
        let flagged = charge.refunded == Some(true) || charge.amount_refunded.unwrap_or(0) > 0;
        match charge.refunds.take() {
            Some(EmbeddedRefunds::Page(page)) if page.has_more != Some(true) => {
                return Ok(page.data);
            }
            Some(EmbeddedRefunds::Page(_)) => return self.reader.refunds(&charge.id).await,
            _ => {}
        }
        let since = within(Period { until: None, ..self.period });
        match self.refunds.read(&self.reader, since, MAX_PAGES).await.take_all(&charge.id) {
            Some(refunds) if !refunds.is_empty() => Ok(refunds),
            _ if flagged => self.reader.refunds(&charge.id).await,
            _ => Ok(Vec::new()),
        }
    }

    /// That of the charge's customer record.
    async fn address(&mut self, charge: &Charge) -> Option<Email> {
        if let Some(record) = expanded(&charge.customer) {
            return address(record.email.as_ref());
        }
        let id = id_of(&charge.customer)?;
        let record = self.records.read(&self.reader, Query::new(), MAX_PAGES).await.get(id);
        if record.is_none() {
            let gap = "Some customer records were not read, so their payments were compared \
                       within each record only.";
            self.gaps.insert(gap.into());
        }
        address(record?.email.as_ref())
    }

    /// Adds the orders, invoices and subscriptions that a case's lookup would find. `in_all` is
    /// the number of look-alikes in the whole sweep, which says how much of a list is worth reading.
    pub async fn complete(
        &mut self,
        oldest_first: &mut [Listed],
        in_all: usize,
    ) -> Result<(), ReadFailure> {
        let (reader, pages) = (&self.reader, (in_all / 4).clamp(1, MAX_PAGES));
        for place in closest(oldest_first.iter().map(|listed| &listed.payment)) {
            let payment = &mut oldest_first[place].payment;
            let Some(intent) = payment.intent.clone() else { continue };
            if payment.order.is_none() || payment.email.is_none() {
                let sessions = self.sessions.read(reader, opened(self.period), pages).await;
                let own = vec![("payment_intent", intent.clone())];
                if let Some(session) = sessions.take(reader, &intent, own).await? {
                    let known = payment.email.clone();
                    paid_through(payment, &session);
                    payment.email = known.or(payment.email.take());
                }
            }
            let invoices = self.invoices.read(reader, Query::new(), pages).await;
            if let Some(paid) = invoices.take(reader, &intent, invoice_query(&intent)).await? {
                billed_by(payment, &paid);
            }
        }
        Ok(())
    }

    /// What was not covered, and why.
    pub fn gaps(&self) -> Vec<String> {
        let refused =
            [("Checkout Sessions", self.sessions.refusal()), ("Invoices", self.invoices.refusal())];
        let refused = refused.into_iter().filter_map(|(what, fault)| {
            Some(format!(
                "{what} were not read, so two purchases may pass for one: {}.",
                fault?.cause
            ))
        });
        self.gaps.iter().cloned().chain(refused).collect()
    }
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
