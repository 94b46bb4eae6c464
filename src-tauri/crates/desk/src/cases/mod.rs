//! Finding, reading and handling cases.

mod import;
mod pasted;
mod replies;

use counterfoil_domain::case::Target;
use counterfoil_domain::journal::{Head, Record, Stream};
use counterfoil_domain::run::Driver;
use counterfoil_domain::view::{self, CaseRow, CaseView, PaymentView, Step};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::payments::{Began, CardSearch, ReadFailure};
use counterfoil_facts::{CaseId, Code, Email, PaymentId, Result};
use counterfoil_store::{CaseQuery, Counts, Viewer};
use serde_json::{Value, json};

use crate::Session;

pub use import::CaseImport;

const LONGEST_SEARCH: usize = 300;

impl Session {
    pub async fn cases(&self, query: &CaseQuery) -> Result<Vec<CaseRow>> {
        if query.search.as_ref().is_some_and(|search| search.chars().count() > LONGEST_SEARCH) {
            return Err(Code::TooLarge
                .because(format!("A search has at most {LONGEST_SEARCH} characters.")));
        }
        self.desk.0.store.cases(query, &self.viewer().await?).await
    }

    pub async fn counts(&self) -> Result<Counts> {
        self.desk.0.store.counts(&self.viewer().await?).await
    }

    async fn viewer(&self) -> Result<Viewer> {
        let (person, now) = (self.person().await?, self.desk.now().await?);
        let (works, supervises) = (person.may(Duty::Work, now), person.may(Duty::Supervise, now));
        Ok(Viewer { name: person.name, works, supervises })
    }

    pub async fn case(&self, id: &CaseId) -> Result<CaseView> {
        self.inspect(id, |case, cx| Ok(case.view(cx))).await
    }

    pub async fn steps(&self, id: &CaseId) -> Result<Vec<Step>> {
        self.require(Duty::Read).await?;
        let (stream, mut head) = (Stream::Case(id.clone()), Head::default());
        let records = self.desk.records(id).await?;
        let entries = records.iter().map(|record| head.open(&stream, record));
        Ok(view::steps(&entries.collect::<Result<Vec<_>>>()?))
    }

    /// A case's whole journal as JSON, with every raw response and request id.
    pub async fn events(&self, id: &CaseId) -> Result<Vec<Value>> {
        self.require(Duty::Read).await?;
        Ok(self.desk.records(id).await?.iter().map(as_json).collect())
    }

    pub async fn event(&self, id: &CaseId, seq: u64) -> Result<Value> {
        self.require(Duty::Read).await?;
        let found =
            self.desk.records(id).await?.iter().find(|record| record.seq == seq).map(as_json);
        found.ok_or_else(|| Code::NotFound.because(format!("{id} has no event {seq}.")))
    }

    pub async fn instruct(&self, id: &CaseId, instruction: &str) -> Result<()> {
        self.change(id, |change| change.instruct(instruction)).await
    }

    pub async fn note(&self, id: &CaseId, note: &str) -> Result<()> {
        self.change(id, |change| change.note(note)).await
    }

    pub async fn assign(&self, id: &CaseId, to: Option<&str>) -> Result<()> {
        self.change(id, |change| change.assign(to)).await
    }

    pub async fn close(&self, id: &CaseId) -> Result<()> {
        self.change(id, |change| change.close()).await
    }

    pub async fn reopen(&self, id: &CaseId) -> Result<()> {
        self.change(id, |change| change.reopen()).await
    }

    pub async fn cancel(&self, id: &CaseId) -> Result<()> {
        self.change(id, |change| change.cancel()).await
    }

    /// Clears a stop, so that the next run goes on, with `driver` from now on if one is given.
    pub async fn retry(&self, id: &CaseId, driver: Option<Driver>) -> Result<()> {
        self.change(id, |change| change.retry(driver)).await
    }

    pub async fn extend_budget(&self, id: &CaseId) -> Result<()> {
        self.change(id, |change| change.extend_budget()).await
    }

    /// Repeats the whole lookup.
    pub async fn refresh(&self, id: &CaseId) -> Result<()> {
        let (_, failure) = self.look_up(id).await?;
        failure.map_or(Ok(()), |failure| Err(failure.into()))
    }

    /// Records the whole lookup, made afresh. Returns when it began, and why it failed if it did.
    pub(crate) async fn look_up(&self, id: &CaseId) -> Result<(Began, Option<ReadFailure>)> {
        self.require(Duty::Work).await?;
        let (loaded, stripe) = (self.desk.load(id).await?, self.desk.stripe().await?);
        loaded.state.may_be_worked()?;
        let (scope, began) =
            (loaded.state.scope(), loaded.state.begin_read(self.desk.now().await?));
        let result = stripe.lookup(&scope, loaded.state.evidence.whole_period(began.at)).await;
        self.change(id, |change| {
            if !change.case().scope().allows_as(&scope) {
                return Err(
                    Code::WrongState.because("The case's links changed meanwhile. Try again.")
                );
            }
            change.looked_up(began, result.clone());
            Ok(())
        })
        .await?;
        Ok((began, result.err()))
    }

    /// Payments that a customer's address does not lead to. Finding one links nothing.
    pub async fn find_payments(&self, search: CardSearch) -> Result<Vec<PaymentView>> {
        self.require(Duty::Work).await?;
        let found = self.desk.stripe().await?.find(&search).await?;
        Ok(found.iter().map(PaymentView::of).collect())
    }

    /// Widens what the case may read. `verified` says how the agent made sure of ownership.
    pub async fn link(&self, id: &CaseId, target: Target, verified: Option<&str>) -> Result<()> {
        self.require(Duty::Work).await?;
        self.desk.load(id).await?;
        let billed = self.billed_address(&target).await?;
        self.change(id, |change| change.link(target.clone(), billed.clone(), verified)).await?;
        self.look_up(id).await.map(drop)
    }

    pub async fn unlink(&self, id: &CaseId, target: Target) -> Result<()> {
        self.change(id, |change| change.unlink(target.clone())).await?;
        self.look_up(id).await.map(drop)
    }

    /// Says that a suggested payment is not this customer's.
    pub async fn rule_out(&self, id: &CaseId, payment: &PaymentId) -> Result<()> {
        self.change(id, |change| change.rule_out(payment)).await
    }

    /// Corrects whom the case is about. `verified` says how the agent made sure of the address.
    pub async fn readdress(&self, id: &CaseId, address: &str, verified: &str) -> Result<()> {
        self.change(id, |change| change.readdress(address, verified)).await
    }

    async fn billed_address(&self, target: &Target) -> Result<Option<Email>> {
        let stripe = self.desk.stripe().await?;
        let found = match target {
            Target::Address { email } => Some(Some(email.clone())),
            Target::Customer { id } => stripe.customer(id).await?,
            Target::Payment { id } => {
                stripe.read(std::slice::from_ref(id)).await?.payments.pop().map(|it| it.email)
            }
        };
        found.ok_or_else(|| Code::NotFound.because(format!("Stripe has no {target}.")))
    }
}

fn as_json(record: &Record) -> Value {
    json!({
        "seq": record.seq,
        "at": record.at,
        "actor": record.actor,
        "kind": record.kind,
        "event": record.event().unwrap_or_default(),
        "hash": record.hash,
    })
}
