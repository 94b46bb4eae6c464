//! The runs that nobody asked for just now, within the day's budget.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use counterfoil_domain::case::Case;
use counterfoil_domain::decide::Command;
use counterfoil_domain::events::{Saving, StopCause};
use counterfoil_domain::rules::unattended;
use counterfoil_domain::view::CaseRow;
use counterfoil_domain::workspace::{Driver, Duty};
use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_ports::Clients;
use futures_util::stream::{self, StreamExt};
use tokio::time::sleep;

use crate::accounts::{Accounts, Outlook};
use crate::journal::Journal;
use crate::runs::Runs;
use crate::seat::Seat;
use crate::spending::{Allowance, Spending};

const AT_ONCE: usize = 4;
const BETWEEN_ASKING: Duration = Duration::from_millis(500);
/// For the runs under way to report what they cost. After that the playbook drives.
const MOST_ASKINGS: u32 = 400;

#[derive(Clone)]
pub(crate) struct Investigator {
    pub journal: Journal,
    pub seat: Seat,
    pub clients: Arc<dyn Clients>,
    pub runs: Runs,
    /// A run could not read the payments, so the others wait until they can be read.
    pub in_outage: Arc<AtomicBool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    Arrived,
    Interrupted,
    Stranded,
}

impl Investigator {
    /// The messages that channels have brought, and what scheduled sweeps have found.
    pub async fn investigate_arrived(&self) -> Result<()> {
        self.seat.require(Duty::Investigate).await?;
        let rows = self.journal.store.cases_for_the_worker().await?.into_iter();
        let ids: Vec<_> = rows.filter(|row| row.arrived).map(|row| row.id).collect();
        if !ids.is_empty() && self.in_outage.load(Relaxed) && !self.provider_answers().await? {
            return Err(outage());
        }
        self.run_each(ids, Occasion::Arrived).await
    }

    /// The cases whose write has been settled, and those that an outage left undone.
    pub async fn catch_up(&self) -> Result<()> {
        self.seat.require(Duty::Investigate).await?;
        let interrupted = self.journal.store.cases_to_resume().await?;
        let resumed = self.run_each(interrupted, Occasion::Interrupted).await;
        let mut rows = self.journal.store.cases_for_the_worker().await?;
        rows.retain(CaseRow::awaits_the_provider);
        if rows.is_empty() {
            return resumed;
        }
        let accounts = Accounts::of(&*self.clients).await?;
        let mut outlook = Outlook::new(&accounts, self.journal.now().await?);
        let mut stranded = Vec::new();
        for CaseRow { id, .. } in rows {
            if outlook.has_improved_for(&self.journal.load(&id).await?.state).await {
                self.in_outage.store(false, Relaxed);
                stranded.push(id);
            }
        }
        resumed.and(self.run_each(stranded, Occasion::Stranded).await)
    }

    /// One that fails holds up no other. Returns the first failure.
    async fn run_each(&self, ids: Vec<CaseId>, occasion: Occasion) -> Result<()> {
        let runs = stream::iter(ids).map(|id| async move {
            if occasion != Occasion::Interrupted && self.in_outage.load(Relaxed) {
                return Err(outage());
            }
            match Box::pin(self.run(&id, occasion)).await {
                Err(error) if error.code == Code::CaseBusy => Ok(()),
                outcome => outcome,
            }
        });
        runs.buffer_unordered(AT_ONCE).fold(Ok(()), |first, next| async { first.and(next) }).await
    }

    async fn run(&self, id: &CaseId, occasion: Occasion) -> Result<()> {
        let lease = Spending(&self.journal).lease(id).await?;
        let case = &self.journal.load(id).await?.state;
        let is_still_due = match occasion {
            Occasion::Arrived => unattended::awaits_investigation(case),
            Occasion::Interrupted => case.wants_resuming(),
            Occasion::Stranded => case.is_stranded(),
        };
        // Somebody may be running it just now, with a budget of their own.
        if lease.is_none() || !is_still_due || self.is_being_run(id).await? {
            return Ok(());
        }
        let settings = &self.journal.workspace().await?.state.settings;
        if case.run.driver(settings) != Driver::Claude {
            return self.drive(id, occasion).await;
        }
        let most = case.run.budget(settings).micro_usd;
        let (saving, occasion) = match self.saving(case, occasion, most).await? {
            Some(saving) => (saving, occasion),
            None if self.run_with_claude(case, occasion, most).await? => return Ok(()),
            // It has stopped, and so cannot just be resumed.
            None => (Saving::Unreachable, Occasion::Stranded),
        };
        self.seat.give(id, Command::LeaveToPlaybook { saving }).await?;
        self.drive(id, occasion).await
    }

    async fn is_being_run(&self, id: &CaseId) -> Result<bool> {
        Ok(self.journal.lease(id.as_str(), Duration::ZERO).await?.is_none())
    }

    /// `None` once `most` is set aside for Claude.
    async fn saving(&self, case: &Case, occasion: Occasion, most: u64) -> Result<Option<Saving>> {
        if let Some(saving) = unattended::saving(case).filter(|_| occasion == Occasion::Arrived) {
            return Ok(Some(saving));
        }
        Accounts::of(&*self.clients).await?;
        match self.clients.model().await {
            Err(_) if unattended::is_the_workers(case) => return Ok(Some(Saving::NoKey)),
            model => model?,
        };
        for _ in 0..MOST_ASKINGS {
            match Spending(&self.journal).ask(&case.id, most).await? {
                Allowance::Granted => return Ok(None),
                Allowance::UsedUp => break,
                Allowance::NotYet => sleep(BETWEEN_ASKING).await,
            }
        }
        Ok(Some(Saving::DailyCap))
    }

    /// False if the playbook has to finish it.
    async fn run_with_claude(&self, before: &Case, occasion: Occasion, most: u64) -> Result<bool> {
        let id = &before.id;
        let driven = self.drive(id, occasion).await;
        let after = &self.journal.load(id).await?.state;
        let (then, now) = (before.run.total, after.run.total);
        let is_priced = now.unpriced_tokens == then.unpriced_tokens;
        let cost = if is_priced { now.micro_usd.saturating_sub(then.micro_usd) } else { most };
        Spending(&self.journal).report(id, cost).await?;
        let is_down = after.stop().is_some_and(|stop| stop.reason == StopCause::Provider);
        driven.map(|()| !(is_down && unattended::is_the_workers(before)))
    }

    async fn drive(&self, id: &CaseId, occasion: Occasion) -> Result<()> {
        if occasion == Occasion::Interrupted {
            return self.runs.resume(id).await;
        }
        if self.runs.run(id).await?.lookup.completeness == Completeness::Failed {
            self.in_outage.store(true, Relaxed);
        }
        Ok(())
    }

    async fn provider_answers(&self) -> Result<bool> {
        let accounts = Accounts::of(&*self.clients).await?;
        let answers =
            Outlook::new(&accounts, self.journal.now().await?).any_account_answers().await;
        self.in_outage.store(!answers, Relaxed);
        Ok(answers)
    }
}

fn outage() -> counterfoil_facts::Error {
    Code::Provider.because("The payments cannot be read, so cases wait to be investigated.")
}
