//! Takes each open batch as far as it can go now. Any of it can be interrupted and done again,
//! since a case's journal settles its result once.

use std::collections::BTreeMap;
use std::time::Duration;

use counterfoil_claude::Claude;
use counterfoil_domain::batch::{Batch, BatchEvent, BatchView, Fate, Returned, Settled, Stage};
use counterfoil_domain::case::Change;
use counterfoil_domain::workspace::{Actor, Duty};
use counterfoil_facts::text::name_of;
use counterfoil_facts::{BatchId, CaseId, Code, Result, Time};
use tokio::time::{sleep, timeout};

use super::Held;
use crate::job::distinct;
use crate::{Desk, Job, Session};

const WAIT_FOR_BATCH: Duration = Duration::from_secs(2);
/// A download can end early and still look whole, so a result is missing only from the last.
const DOWNLOADS: usize = 2;
const BETWEEN_PASSES: Duration = Duration::from_secs(1);
const AFTER_A_FAILED_PASS: Duration = Duration::from_secs(60);

impl Session {
    /// With no ids, every open batch. One that fails does not hold up the others.
    pub async fn collect_batches(&self, ids: Vec<BatchId>, job: &Job) -> Result<Vec<BatchView>> {
        self.require(Duty::Work).await?;
        let (desk, mut views) = (&self.desk, Vec::new());
        let ids = match ids.is_empty() {
            true => desk.open_batches().await?.into_iter().map(|batch| batch.id).collect(),
            false => distinct(ids),
        };
        for id in ids {
            desk.load_batch(&id).await?;
            if let Err(error) = desk.collect(&id, WAIT_FOR_BATCH, job).await {
                job.refuse(&id, error);
            }
            views.push(desk.load_batch(&id).await?.0.view());
        }
        Ok(views)
    }

    /// What Claude has finished by then is paid for, and is still collected.
    pub async fn cancel_batch(&self, id: &BatchId, job: &Job) -> Result<BatchView> {
        self.require(Duty::Work).await?;
        let mut held = self.desk.hold_batch(id, WAIT_FOR_BATCH).await?;
        if !held.batch.is_open() {
            return Err(Code::WrongState.because(format!("{id} has already ended.")));
        }
        if !held.batch.cancel_asked {
            self.desk.record(&mut held, &self.actor, BatchEvent::BatchCancelAsked).await?;
        }
        self.desk.advance_batch(&mut held, job).await?;
        Ok(held.batch.view())
    }
}

impl Desk {
    /// Collects this desk's batches for as long as it is polled. With none open it asks nothing.
    pub async fn keep_collecting(&self) {
        let (mut changes, mut due) = (self.changes(), BTreeMap::new());
        loop {
            changes.mark_unchanged();
            match self.collect_due(&mut due).await {
                Ok(until_next) => drop(timeout(until_next, changes.changed()).await),
                Err(error) => {
                    tracing::warn!(code = name_of(&error.code), "batches were not read");
                    sleep(AFTER_A_FAILED_PASS).await;
                }
            }
            sleep(BETWEEN_PASSES).await;
        }
    }

    /// Returns how long it is until one is next due.
    async fn collect_due(&self, due: &mut BTreeMap<BatchId, Time>) -> Result<Duration> {
        let mut until_next = Duration::MAX;
        let max_age = self.workspace().await?.state.settings.batch_max_age;
        for batch in self.open_batches().await? {
            let mut now = self.now().await?;
            // Another desk's batch is left to that desk, until it seems to have gone.
            if batch.desk != self.0.id && !batch.is_overdue(now, max_age) {
                until_next = until_next.min(batch.pause(now));
                continue;
            }
            if due.get(&batch.id).is_none_or(|due| *due <= now) {
                if let Err(error) = self.collect(&batch.id, Duration::ZERO, &Job::default()).await {
                    tracing::info!(batch = %batch.id, code = name_of(&error.code), "not collected");
                }
                now = self.now().await?;
                due.insert(batch.id.clone(), now.plus(batch.pause(now)));
            }
            until_next = until_next.min(due.get(&batch.id).map_or(until_next, |it| it.since(now)));
        }
        Ok(until_next)
    }

    async fn open_batches(&self) -> Result<Vec<Batch>> {
        Ok(self.all_batches().await?.into_iter().filter(Batch::is_open).collect())
    }

    async fn collect(&self, id: &BatchId, patience: Duration, job: &Job) -> Result<()> {
        self.advance_batch(&mut self.hold_batch(id, patience).await?, job).await
    }

    async fn advance_batch(&self, held: &mut Held, job: &Job) -> Result<()> {
        let max_age = self.workspace().await?.state.settings.batch_max_age;
        let overdue = held.batch.is_overdue(self.now().await?, max_age);
        let outcome = self.ask_provider(held, overdue, job).await;
        // No case waits for ever on a batch that cannot be found or read.
        let lost = matches!(held.batch.stage, Stage::Submitted { .. })
            || outcome.as_ref().is_err_and(|error| error.code == Code::NotFound);
        match outcome {
            _ if lost && held.batch.cancel_asked => self.give_up(held, Fate::Cancelled).await,
            _ if overdue && (lost || outcome.is_err()) => self.give_up(held, Fate::TooOld).await,
            outcome => outcome,
        }
    }

    async fn ask_provider(&self, held: &mut Held, overdue: bool, job: &Job) -> Result<()> {
        match held.batch.stage {
            // The lease was free, so its sender died before the create.
            Stage::Planned => return self.give_up(held, Fate::NotSent).await,
            Stage::Submitted { .. } => self.look_for(held).await?,
            Stage::Created { .. } | Stage::Ended { .. } => {}
        }
        let Stage::Created { provider_id } = held.batch.stage.clone() else { return Ok(()) };
        let claude = self.claude().await?;
        let mut remote = claude.batch(&provider_id).await?;
        if !remote.ended && !remote.cancelling && (held.batch.cancel_asked || overdue) {
            remote = claude.cancel_batch(&provider_id).await?;
        }
        if remote.ended {
            self.take_results(&held.batch, &claude, &provider_id, job).await?;
            self.end_if_settled(held).await?;
        }
        Ok(())
    }

    /// After an ambiguous create. Only the sending desk's key is known to see the batch.
    async fn look_for(&self, held: &mut Held) -> Result<()> {
        if held.batch.desk != self.0.id {
            return Ok(());
        }
        let (claude, listed) = (self.claude().await?, self.now().await?);
        let mut alike = claude.batches_since(held.batch.earliest_creation()).await?;
        let known: Vec<_> =
            self.all_batches().await?.iter().map(|it| it.view().provider_id).collect();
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
                    return self.record(held, &Actor::Host, created).await;
                }
                Some(_) => {}
                None => undecided = true,
            }
        }
        if !undecided && held.batch.absence_is_proof(listed) {
            self.give_up(held, Fate::NotSent).await?;
        }
        Ok(())
    }

    async fn take_results(
        &self,
        batch: &Batch,
        claude: &Claude,
        id: &str,
        job: &Job,
    ) -> Result<()> {
        let mut owed = BTreeMap::new();
        for case in &batch.cases {
            if self.load(case).await?.state.fate_in(&batch.id).is_none() {
                owed.insert(batch.custom_id(case), case.clone());
            }
        }
        let (mut results, mut download) = (BTreeMap::new(), Ok(()));
        for _ in 0..DOWNLOADS {
            if results.len() < owed.len() {
                download = download_into(&mut results, claude, id, &owed).await;
            }
        }
        // After a download that broke, what did not arrive is left for the next time.
        let cases = owed.into_values().filter(|it| download.is_ok() || results.contains_key(it));
        let (cases, results): (Vec<_>, _) = (cases.collect(), &results);
        job.each("Checking results", cases, |case| async move {
            let missing = Returned::Nothing(Fate::Missing, String::new());
            self.take_result(&batch.id, &case, results.get(&case).unwrap_or(&missing)).await
        })
        .await;
        download
    }

    /// If the payments cannot be read, the result stays with the provider for the next time.
    async fn take_result(&self, batch: &BatchId, id: &CaseId, returned: &Returned) -> Result<()> {
        let host = &Actor::Host;
        let gated = self.inspect(id, host, |case, cx| {
            Ok(Change::new(case.clone(), *cx).expiry_gate(batch).is_some())
        });
        let mut fresh = None;
        if matches!(returned, Returned::Turn(_)) && !gated.await? {
            let (case, now) = (self.load(id).await?, self.now().await?);
            let (scope, period) = (case.state.scope(), case.state.evidence.whole_period(now));
            fresh = Some((
                case.state.begin_read(now),
                self.stripe().await?.lookup(&scope, period).await?,
            ));
        }
        // Whoever else holds it is starting a run, and the gate or the epoch sees to that.
        let _lease = self.lease(id.as_str(), Duration::ZERO).await?;
        let taken = self.change(id, host, |change, _| {
            match &fresh {
                // The case's links may have changed, and the reading with them.
                _ if change.expiry_gate(batch).is_some() => {}
                Some((began, reading)) => change.looked_up(*began, Ok(reading.clone())),
                None if matches!(returned, Returned::Turn(_)) => {
                    return Err(Code::WrongState.because("The age limit changed. Collect again."));
                }
                None => {}
            }
            Ok(change.batch_ended(batch, returned.clone()))
        });
        match taken.await? {
            Some(epoch) => self.drive(id, epoch, self.stripe().await?).await,
            None => Ok(()),
        }
    }

    /// Returns every case that still waits to the ordinary queue, and ends the batch.
    pub(super) async fn give_up(&self, held: &mut Held, fate: Fate) -> Result<()> {
        for case in &held.batch.cases {
            let nothing = || Returned::Nothing(fate, String::new());
            let id = &held.batch.id;
            self.change(case, &Actor::Host, |change, _| Ok(change.batch_ended(id, nothing())))
                .await?;
        }
        self.end_if_settled(held).await
    }

    async fn end_if_settled(&self, held: &mut Held) -> Result<()> {
        let mut fates = Vec::new();
        for case in &held.batch.cases {
            match self.load(case).await?.state.fate_in(&held.batch.id) {
                Some(outcome) if held.batch.is_open() => fates.push(Settled { outcome }),
                _ => return Ok(()),
            }
        }
        self.record(held, &Actor::Host, BatchEvent::BatchEnded { fates }).await
    }
}

/// Keeps only the results that are `owed`, by their `custom_id`.
async fn download_into(
    results: &mut BTreeMap<CaseId, Returned>,
    claude: &Claude,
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
