//! What a person has the provider asked about a case.

use std::sync::Arc;

use counterfoil_domain::case::Case;
use counterfoil_domain::decide::{Command, Fetched};
use counterfoil_domain::events::Target;
use counterfoil_domain::rules::{customer, erasure};
use counterfoil_domain::view::PaymentView;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::evidence::Evidence;
use counterfoil_facts::payments::{CardSearch, ProviderKind, ReadFailure, ReadStart};
use counterfoil_facts::text::Words;
use counterfoil_facts::{CaseId, Code, Email, Error, Result};
use counterfoil_ports::Clients;

use crate::accounts::{Accounts, Depth};
use crate::journal::{About, Journal};
use crate::seat::Seat;

#[derive(Clone)]
pub struct Lookups {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) clients: Arc<dyn Clients>,
}

impl Lookups {
    /// Repeats the whole lookup.
    pub async fn refresh(&self, id: &CaseId) -> Result<()> {
        let (_, failure) = self.look_up(id).await?;
        failure.map_or(Ok(()), |failure| Err(failure.into()))
    }

    /// Records the whole lookup, made afresh. Returns when it began, and why it failed if it did.
    pub(crate) async fn look_up(&self, id: &CaseId) -> Result<(ReadStart, Option<ReadFailure>)> {
        self.seat.require(Duty::Investigate).await?;
        let case = &self.journal.load(id).await?.state;
        let accounts = Accounts::of(&*self.clients).await?;
        erasure::may_be_worked(case)?;
        let scope = customer::scope(case);
        let start = case.begin_read(self.journal.now().await?);
        let result = accounts.lookup(&scope, case.evidence.whole_period(start.at)).await;
        let failure = result.as_ref().err().cloned();
        let command = Command::TakeLookup { read: Fetched::new(start, result) };
        let if_still_allowed = |case: &Case| {
            if customer::scope(case).allows_as(&scope) {
                return Ok(vec![command.clone()]);
            }
            Err(Code::WrongState.because("The case's links changed meanwhile. Try again."))
        };
        self.seat.commit(About::Case(id), if_still_allowed, |_| Ok(())).await?;
        Ok((start, failure))
    }

    /// Payments that a customer's address does not lead to. Finding one links nothing.
    pub async fn find_payments(&self, search: CardSearch) -> Result<Vec<PaymentView>> {
        self.seat.require(Duty::Work).await?;
        let found = Accounts::of(&*self.clients).await?.find(&search).await?;
        Ok(found.iter().map(PaymentView::of).collect())
    }

    /// Widens what the case may read. `verified` says how the agent made sure of ownership.
    pub async fn link(&self, id: &CaseId, target: Target, verified: Option<&str>) -> Result<()> {
        self.seat.require(Duty::Work).await?;
        self.journal.load(id).await?;
        let billed = self.billed_address(&target).await?;
        let verified = verified.map(|how| Words::typed("verification", how)).transpose()?;
        self.seat.give(id, Command::Link { target, billed, verified }).await?;
        self.look_up(id).await.map(drop)
    }

    pub async fn unlink(&self, id: &CaseId, target: Target) -> Result<()> {
        self.seat.give(id, Command::Unlink { target }).await?;
        self.look_up(id).await.map(drop)
    }

    async fn billed_address(&self, target: &Target) -> Result<Option<Email>> {
        let accounts = Accounts::of(&*self.clients).await?;
        let found = match target {
            Target::Address { email } => Some(Some(email.clone())),
            Target::Customer { id } => accounts.customer(id).await?,
            Target::Payment { id } => {
                let ids = std::slice::from_ref(id);
                let reading = accounts.read(&Evidence::default(), ids, Depth::State).await?;
                reading.payments.into_iter().find(|it| it.id == *id).map(|it| it.email)
            }
        };
        found.ok_or_else(|| not_found(target))
    }
}

fn not_found(target: &Target) -> Error {
    Code::NotFound.because(match target {
        Target::Payment { id } if ProviderKind::that_spells(id.as_str()) == ProviderKind::Paypal => {
            format!(
                "PayPal has no {target}. A customer's own receipt shows another id than the shop's, \
                 so link their PayPal address instead."
            )
        }
        _ => format!("Stripe has no {target}."),
    })
}
