//! Reading payments by id, and finding one for an agent to link.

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

impl Stripe {
    /// Reads the present state of each payment. It has no gaps: it succeeds or fails.
    #[tracing::instrument(name = "stripe_read", skip_all, fields(payments = ids.len()))]
    pub async fn read(&self, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
        let reader = Reader::new(self);
        let answers = join_all(ids.iter().map(|id| reader.by_id(id))).await;
        reader.reading(ids, answers)
    }

    /// Also reads what each was for, as is done just before money moves.
    #[tracing::instrument(name = "stripe_read", skip_all, fields(payments = ids.len()))]
    pub async fn read_to_send(&self, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
        let reader = Reader::new(self);
        let answers = join_all(ids.iter().map(|id| reader.with_purpose(id))).await;
        reader.reading(ids, answers)
    }

    /// Payments of that amount on a card or an account with those digits, whoever made them.
    /// Oldest first.
    #[tracing::instrument(name = "stripe_find", skip_all)]
    pub async fn find(&self, search: &CardSearch) -> Result<Vec<Payment>, ReadFailure> {
        let CardSearch { last4, money, period } = search;
        // Only a typed card's digits can be searched for, so they are compared here.
        let terms = searched_amount(*money, *period);
        let reader = Reader::new(self);
        let searched = reader.list::<Charge>("/v1/charges/search", vec![("query", terms)], &[]);
        let charges = match searched.await.whole() {
            // Some accounts have no search.
            Err(fault) if fault.lasting() => {
                reader.list("/v1/charges", created(*period), &[]).await.whole()?
            }
            charges => charges?,
        };
        let mut hits: Vec<(Time, PaymentId)> = (charges.iter())
            .map(|charge| payment(charge, None, self))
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
        Ok(self.read(&ids).await?.payments)
    }

    /// `None` if there is no such record; otherwise its address, if it has one.
    #[tracing::instrument(name = "stripe_customer", skip_all)]
    pub async fn customer(&self, id: &CustomerId) -> Result<Option<Option<Email>>, ReadFailure> {
        match Reader::new(self).record(id.as_str()).await {
            Ok(record) => Ok(Some(record.address)),
            Err(fault) if fault.missing => Ok(None),
            Err(fault) => Err(fault.into()),
        }
    }
}

impl Reader<'_> {
    fn reading(
        &self,
        ids: &[PaymentId],
        answers: Vec<Result<Assembled, Fault>>,
    ) -> Result<Reading, ReadFailure> {
        let mut reading = Reading { provider_time: self.provider_time(), ..Reading::default() };
        for (id, answer) in ids.iter().zip(answers) {
            match answer {
                Ok(Assembled { payment, unread: None, .. }) => reading.payments.push(payment),
                Err(fault) if fault.missing => reading.missing.push(id.clone()),
                Ok(Assembled { unread: Some(fault), .. }) | Err(fault) => return Err(fault.into()),
            }
        }
        Ok(reading)
    }

    pub async fn by_id(&self, id: &PaymentId) -> Result<Assembled, Fault> {
        let charge =
            self.object::<Charge>("/v1/charges", id.as_str(), &["payment_intent", "customer"]);
        let (charge, refunds) = join(charge, self.refunds(id.as_str())).await;
        let charge = charge?;
        let record = expanded(&charge.customer).map(Record::of);
        let customer = id_of(&charge.customer).map(str::to_owned);
        let guest_intent = id_of(&charge.payment_intent).filter(|_| customer.is_none());
        let guest_intent = guest_intent.map(str::to_owned);
        let record = async {
            match (record, &customer) {
                (None, Some(customer)) => self.record(customer).await,
                (record, _) => Ok(record.unwrap_or_default()),
            }
        };
        let (mut assembled, record, session) =
            join3(self.assemble(charge, refunds), record, self.session(guest_intent)).await;
        let payment = &mut assembled.payment;
        assembled.owner = match (record, session) {
            (_, Ok(Some(session))) => {
                paid_through(payment, &session, &self.stripe.keys);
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
    async fn with_purpose(&self, id: &PaymentId) -> Result<Assembled, Fault> {
        let mut assembled = self.by_id(id).await?;
        let payment = &mut assembled.payment;
        let on_record = payment.intent.clone().filter(|_| payment.customer.is_some());
        let (invoice, session) = join(self.add_invoice(payment), self.session(on_record)).await;
        if let Ok(Some(session)) = &session {
            let billed = payment.email.clone();
            paid_through(payment, session, &self.stripe.keys);
            payment.email = billed.or(payment.email.take());
        }
        let faults = [assembled.owner.clone().err(), invoice.err(), session.err()];
        let passing = faults.into_iter().flatten().find(|fault| !fault.lasting());
        Ok(Assembled { unread: assembled.unread.or(passing), ..assembled })
    }

    /// Reads whatever else the charge's state depends on.
    pub async fn assemble(
        &self,
        mut charge: Charge,
        refunds: Result<Vec<wire::Refund>, Fault>,
    ) -> Assembled {
        let mut unread = refunds.as_ref().err().cloned();
        let hold = charge.captured == Some(false) && charge.status.as_deref() == Some("succeeded");
        let stated = expanded(&charge.payment_intent).is_some_and(|intent| intent.status.is_some());
        let mut intent_fault = None;
        if let Some(intent) = id_of(&charge.payment_intent).filter(|_| hold && !stated) {
            match self.object("/v1/payment_intents", intent, &[]).await {
                Ok(intent) => charge.payment_intent = Some(Expandable::Object(Box::new(intent))),
                Err(fault) => intent_fault = Some(fault),
            }
        }
        let mut payment = payment(&charge, refunds.as_deref().ok(), self.stripe);
        // An old-shape release is plain without its intent.
        unread = unread.or(intent_fault.filter(|_| payment.status == PaymentStatus::Unknown));
        if charge.disputed == Some(true) {
            let query = vec![("charge", charge.id.clone())];
            let listing = self.list::<wire::Dispute>("/v1/disputes", query, &[]).await;
            let own = listing.items.into_iter().filter(|each| belongs(&each.charge, &charge.id));
            disputed_by(&mut payment, own.collect(), listing.stopped.is_none());
            unread = unread.or(listing.stopped);
        }
        Assembled { payment, unread, owner: Ok(None) }
    }

    pub async fn refunds(&self, charge: &str) -> Result<Vec<wire::Refund>, Fault> {
        if !crate::is_segment(&crate::escape(charge)) {
            return Err(Fault::impossible_id());
        }
        let listing = self.list("/v1/refunds", vec![("charge", charge.to_owned())], &[]).await;
        let mut refunds: Vec<wire::Refund> = listing.whole()?;
        refunds.retain(|refund| belongs(&refund.charge, charge));
        Ok(refunds)
    }

    pub async fn record(&self, id: &str) -> Result<Record, Fault> {
        Ok(Record::of(&self.object::<Customer>("/v1/customers", id, &[]).await?))
    }

    async fn session(&self, intent: Option<String>) -> Result<Option<Session>, Fault> {
        let Some(intent) = intent else { return Ok(None) };
        let query = vec![("payment_intent", intent.clone())];
        let sessions: Vec<Session> =
            self.list("/v1/checkout/sessions", query, &[]).await.whole()?;
        Ok(sessions.into_iter().find(|session| id_of(&session.payment_intent) == Some(&intent)))
    }
}

/// Whether a field that may name a parent does not name another one.
pub(crate) fn belongs<T: wire::Object>(parent: &Option<Expandable<T>>, id: &str) -> bool {
    id_of(parent).is_none_or(|named| named == id)
}
