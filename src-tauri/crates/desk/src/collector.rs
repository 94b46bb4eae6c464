//! Takes each open batch as far as it can go now. Any of it can be interrupted and done again,
//! since a case's journal settles its result once.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::batch::{Batch, BatchEvent, Returned, Stage};
use counterfoil_domain::case::Case;
use counterfoil_domain::decide::{Command, Effect, Fetched, expiry_gate};
use counterfoil_domain::events::BatchOutcome;
use counterfoil_domain::journal::Actor;
use counterfoil_domain::rules::{Context, customer};
use counterfoil_facts::text::name_of;
use counterfoil_facts::{BatchId, CaseId, Code, Result, Time};
use counterfoil_ports::{Clients, Model};

use crate::accounts::Accounts;
use crate::batch_log::{BatchLog, Held};
use crate::job::Job;
use crate::journal::{About, Journal};
use crate::runner::Runner;

/// A download can end early and still look whole, so a result is missing only from the last.
const DOWNLOADS: usize = 2;

#[derive(Clone)]
pub struct Collector {
    pub(crate) journal: Journal,
    pub(crate) clients: Arc<dyn Clients>,
    pub(crate) log: BatchLog,
}

impl Collector {
    /// Returns how long it is until one is next due.
    pub(crate) async fn collect_due(&self, due: &mut BTreeMap<BatchId, Time>) -> Result<Duration> {
        let mut until_next = Duration::MAX;
        let max_age = self.journal.workspace().await?.state.settings.batch_max_age;
        for batch in self.log.open_batches().await? {
            let mut now = self.journal.now().await?;
            // Another desk's batch is left to that desk, until it seems to have gone.
            if batch.desk != self.journal.desk && !batch.is_overdue(now, max_age) {
                until_next = until_next.min(batch.pause(now));
                continue;
            }
            if due.get(&batch.id).is_none_or(|due| *due <= now) {
                if let Err(error) = self.collect(&batch.id, Duration::ZERO, &Job::default()).await {
                    tracing::info!(batch = %batch.id, code = name_of(&error.code), "not collected");
                }
                now = self.journal.now().await?;
                due.insert(batch.id.clone(), now.plus(batch.pause(now)));
            }
            until_next = until_next.min(due.get(&batch.id).map_or(until_next, |it| it.since(now)));
        }
        Ok(until_next)
    }

    pub(crate) async fn collect(&self, id: &BatchId, patience: Duration, job: &Job) -> Result<()> {
        self.advance_batch(&mut self.log.hold_batch(id, patience).await?, job).await
    }

    pub(crate) async fn advance_batch(&self, held: &mut Held, job: &Job) -> Result<()> {
        let max_age = self.journal.workspace().await?.state.settings.batch_max_age;
        let overdue = held.batch.is_overdue(self.journal.now().await?, max_age);
        let outcome = self.ask_provider(held, overdue, job).await;
        // No case waits for ever on a batch that cannot be found or read.
        let lost = matches!(held.batch.stage, Stage::Submitted { .. })
            || outcome.as_ref().is_err_and(|error| error.code == Code::NotFound);
        match outcome {
            _ if lost && held.batch.cancel_asked => {
                self.log.give_up(held, BatchOutcome::Cancelled).await
            }
            _ if overdue && (lost || outcome.is_err()) => {
                self.log.give_up(held, BatchOutcome::TooOld).await
            }
            outcome => outcome,
        }
    }

    async fn ask_provider(&self, held: &mut Held, overdue: bool, job: &Job) -> Result<()> {
        match held.batch.stage {
            // The lease was free, so its sender died before the create.
            Stage::Planned => return self.log.give_up(held, BatchOutcome::NotSent).await,
            Stage::Submitted { .. } => self.look_for(held).await?,
            Stage::Created { .. } | Stage::Ended { .. } => {}
        }
        let Stage::Created { provider_id } = held.batch.stage.clone() else { return Ok(()) };
        let claude = self.clients.model().await?;
        let mut remote = claude.batch(&provider_id).await?;
        if !remote.ended && !remote.cancelling && (held.batch.cancel_asked || overdue) {
            remote = claude.cancel_batch(&provider_id).await?;
        }
        if remote.ended {
            self.take_results(&held.batch, &*claude, &provider_id, job).await?;
            self.log.end_if_settled(held).await?;
        }
        Ok(())
    }

    /// After an ambiguous create. Only the sending desk's key is known to see the batch.
    async fn look_for(&self, held: &mut Held) -> Result<()> {
        if held.batch.desk != self.journal.desk {
            return Ok(());
        }
        let claude = self.clients.model().await?;
        let listed = self.journal.now().await?;
        let mut alike = claude.batches_since(held.batch.earliest_creation()).await?;
        let known: Vec<_> =
            self.log.all_batches().await?.iter().map(|it| it.view().provider_id).collect();
        alike.retain(|it| held.batch.resembles(it) && !known.contains(&Some(it.id.clone())));
        let mut undecided = false;
        for remote in alike {
            let first = match remote.ended {
                true => claude.batch_results(&remote.id).await?.next().await?,
                false => None,
            };
            match first {
                Some((custom_id, _)) if held.batch.owns(&custom_id) => {
                    let created = BatchEvent::BatchCreated { id: remote.id };
                    return self.log.record(held, &Actor::Host, created).await;
                }
                Some(_) => {}
                None => undecided = true,
            }
        }
        if !undecided && held.batch.absence_is_proof(listed) {
            self.log.give_up(held, BatchOutcome::NotSent).await?;
        }
        Ok(())
    }

    async fn take_results(
        &self,
        batch: &Batch,
        claude: &dyn Model,
        id: &str,
        job: &Job,
    ) -> Result<()> {
        let mut owed = BTreeMap::new();
        for case in &batch.cases {
            if self.journal.load(case).await?.state.outcome_in(&batch.id).is_none() {
                owed.insert(batch.custom_id(case), case.clone());
            }
        }
        let mut results = BTreeMap::new();
        let mut download = Ok(());
        for _ in 0..DOWNLOADS {
            if results.len() < owed.len() {
                download = download_into(&mut results, claude, id, &owed).await;
            }
        }
        // After a download that broke, what did not arrive is left for the next time.
        let cases = owed.into_values().filter(|it| download.is_ok() || results.contains_key(it));
        let (cases, results): (Vec<_>, _) = (cases.collect(), &results);
        job.each("Checking results", cases, |case| async move {
            let missing = Returned::Nothing(BatchOutcome::Missing, String::new());
            self.take_result(&batch.id, &case, results.get(&case).unwrap_or(&missing)).await
        })
        .await;
        download
    }

    /// If the payments cannot be read, the result stays with the provider for the next time.
    async fn take_result(&self, batch: &BatchId, id: &CaseId, returned: &Returned) -> Result<()> {
        let is_wanted = |case: &Case, cx: &Context<'_>| {
            matches!(returned, Returned::Turn(_)) && expiry_gate(case, cx, batch).is_none()
        };
        let mut lookup = None;
        if self.journal.inspect(id, &Actor::Host, |case, cx| Ok(is_wanted(case, cx))).await? {
            let case = &self.journal.load(id).await?.state;
            let start = case.begin_read(self.journal.now().await?);
            let period = case.evidence.whole_period(start.at);
            let reading =
                Accounts::of(&*self.clients).await?.lookup(&customer::scope(case), period).await?;
            lookup = Some(Command::TakeLookup { read: Fetched::new(start, Ok(reading)) });
        }
        let commands = |case: &Case, cx: &Context<'_>| {
            let result =
                Command::TakeBatchResult { batch: batch.clone(), returned: returned.clone() };
            match &lookup {
                // The case's links may have changed, and the reading with them.
                _ if !is_wanted(case, cx) => Ok(vec![result]),
                Some(lookup) => Ok(vec![lookup.clone(), result]),
                None => Err(Code::WrongState.because("The age limit changed. Collect again.")),
            }
        };
        // Whoever else holds it is starting a run, and the gate or the epoch sees to that.
        let _lease = self.journal.lease(id.as_str(), Duration::ZERO).await?;
        let taken =
            self.journal.commit(About::Case(id), &Actor::Host, commands, |_| Ok(())).await?;
        let Effect::Run(epoch) = taken.effect else { return Ok(()) };
        let accounts = Accounts::of(&*self.clients).await?;
        Runner { journal: &self.journal, clients: &*self.clients, accounts, id, epoch }.run().await
    }
}

/// Keeps only the results that are `owed`, by their `custom_id`.
async fn download_into(
    results: &mut BTreeMap<CaseId, Returned>,
    claude: &dyn Model,
    id: &str,
    owed: &BTreeMap<String, CaseId>,
) -> Result<()> {
    let mut lines = claude.batch_results(id).await?;
    while let Some((custom_id, returned)) = lines.next().await? {
        if let Some(case) = owed.get(&custom_id) {
            let kept = match results.remove(case) {
                Some(first) => first.or(returned),
                None => returned,
            };
            results.insert(case.clone(), kept);
        }
    }
    Ok(())
}
