//! Sweeps a period for duplicates that nobody has reported, and opens cases for them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use counterfoil_domain::decide::{Command, arrivals};
use counterfoil_domain::rules::customer;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::sweep::{Sweep, Swept};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{CaseId, Code, PaymentId, Result};
use counterfoil_ports::{CaseQuery, Clients};
use jiff::civil::Date;

use crate::accounts::Accounts;
use crate::cases::Cases;
use crate::job::Job;
use crate::journal::Journal;
use crate::pile::Pile;
use crate::seat::Seat;

const MOST_PAYMENTS: u64 = 5_000_000;

#[derive(Clone)]
pub struct Sweeps {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) clients: Arc<dyn Clients>,
    pub(crate) cases: Cases,
    /// The cases that it opens are the worker's to investigate.
    pub(crate) is_scheduled: bool,
}

impl Sweeps {
    /// Changes nothing, so a cancel takes effect at once. Both dates are inclusive, in UTC. The
    /// payments wait in a nameless file in `folder`.
    pub async fn sweep(
        &self,
        since: Date,
        until: Option<Date>,
        folder: &Path,
        job: &Job,
    ) -> Result<Sweep> {
        self.seat.require(Duty::Investigate).await?;
        tokio::select! {
            swept = Box::pin(self.read_period(Sweep::new(since, until)?, folder, job)) => swept,
            error = job.halted() => Err(error),
        }
    }

    async fn read_period(&self, mut sweep: Sweep, folder: &Path, job: &Job) -> Result<Sweep> {
        let accounts = Accounts::of(&*self.clients).await?;
        let now = self.journal.now().await?;
        let period = sweep.period;
        let mut sweeper = accounts.sweep(sweep.period_to_read(now)).await;
        let mut pile = Pile::new(folder, sweeper.sieve())?;
        let end = period.until.unwrap_or(now).min(now);
        let days_from = |time| end.since(time).as_secs().div_ceil(DAY.as_secs()) as usize;
        job.report("Reading payments", 0, days_from(period.since))?;
        while let Some(page) = sweeper.next_page().await? {
            for listed in &page {
                sweep.count(listed);
                pile.add(listed)?;
            }
            if sweep.payments > MOST_PAYMENTS {
                return Err(Code::TooLarge.because(format!(
                    "The period holds more than the limit of {MOST_PAYMENTS} payments. Sweep a \
                     shorter one."
                )));
            }
            let reached =
                page.last().map_or(period.since, |it| it.payment.created.max(period.since));
            let stage = format!("Read {} payments. Days", sweep.payments);
            let (done, accounts) = sweeper.progress();
            let days = days_from(period.since);
            job.report(&stage, done * days + days_from(reached), accounts * days)?;
        }
        sweeper.subscribers().for_each(|owner| pile.note_subscriber(owner));
        let sets = pile.look_alikes()?;
        let in_all = sets.payments();
        let mut done = 0;
        for set in sets {
            let set = set?;
            job.report("Comparing look-alikes", done, in_all)?;
            done += set.len();
            let (set, subscriptions) = sweeper.complete(set, in_all).await?;
            sweep.compare(set, &subscriptions);
            tokio::task::coop::consume_budget().await;
        }
        sweep.gaps = sweeper.gaps();
        let mut sweep = sweep.finish();
        let total = sweep.findings.len() + sweep.possible.len();
        for (done, swept) in sweep.findings.iter_mut().chain(&mut sweep.possible).enumerate() {
            job.report("Looking for their cases", done, total)?;
            swept.case = self.case_with(swept).await?;
        }
        Ok(sweep)
    }

    /// The case that an earlier sweep opened for it, or in which the customer has reported it.
    async fn case_with(&self, swept: &Swept) -> Result<Option<CaseId>> {
        let sources = swept.sources();
        let mut held = self.journal.store.sources(&sources).await?;
        if held.len() == sources.len() {
            return Ok(held.pop_first().map(|(_, case)| case));
        }
        let query = match &swept.email {
            Some(address) => CaseQuery { email: Some(address.to_string()), ..CaseQuery::default() },
            None => CaseQuery { search: Some(swept.id.to_string()), ..CaseQuery::default() },
        };
        let now = self.journal.now().await?;
        for row in self.cases.list(&query).await? {
            if customer::covers(&self.journal.load(&row.id).await?.state, swept, now) {
                return Ok(Some(row.id));
            }
        }
        Ok(None)
    }

    /// Opens one case for each customer of the `chosen` findings that have none, and notes it in
    /// `sweep`. Returns the new cases.
    pub async fn open_swept(
        &self,
        sweep: &mut Sweep,
        chosen: &BTreeSet<PaymentId>,
        job: &Job,
    ) -> Result<Vec<CaseId>> {
        self.seat.require(Duty::Investigate).await?;
        let mut by_customer = BTreeMap::<_, Vec<_>>::new();
        for swept in sweep.findings.iter_mut().chain(&mut sweep.possible) {
            if chosen.contains(&swept.id) && swept.case.is_none() {
                by_customer
                    .entry((swept.owner.clone(), swept.email.as_ref().map(|it| it.normalised())))
                    .or_default()
                    .push(swept);
            }
        }
        let total = by_customer.len();
        let mut opened = Vec::new();
        for (done, mut findings) in by_customer.into_values().enumerate() {
            job.report("Opening cases", done, total)?;
            // A second try finds the case that another desk opened at the same moment.
            opened.extend(match self.open_for(&mut findings).await {
                Err(error) if error.code == Code::AlreadyExists => {
                    self.open_for(&mut findings).await
                }
                outcome => outcome,
            }?);
        }
        Ok(opened)
    }

    async fn open_for(&self, findings: &mut [&mut Swept]) -> Result<Option<CaseId>> {
        for swept in findings.iter_mut() {
            swept.case = self.case_with(swept).await?;
        }
        let new: Vec<&Swept> =
            findings.iter().map(|it| &**it).filter(|it| it.case.is_none()).collect();
        if new.is_empty() {
            return Ok(None);
        }
        let mut free: BTreeSet<_> = new.iter().flat_map(|swept| swept.sources()).collect();
        let held = self.journal.store.sources(&free).await?;
        free.retain(|key| !held.contains_key(key));
        if free.is_empty() {
            return Err(Code::AlreadyExists.because("A case already holds these findings."));
        }
        let mut commands = vec![arrivals::opening_swept(&new, &free)];
        commands.extend(self.is_scheduled.then_some(Command::LeaveToWorker));
        let id = self.seat.open(commands).await?;
        for swept in findings {
            swept.case.get_or_insert_with(|| id.clone());
        }
        Ok(Some(id))
    }
}
