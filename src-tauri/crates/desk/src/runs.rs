//! Starting and resuming cases, one or many.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use counterfoil_domain::case::CaseState;
use counterfoil_domain::decide::{Command, Effect, may_run};
use counterfoil_domain::events::StopCause;
use counterfoil_domain::view::{self, CaseRow, CaseView};
use counterfoil_domain::workspace::{Driver, Duty};
use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::text::name_of;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_ports::Clients;
use futures_util::stream::{self, StreamExt};

use crate::accounts::Accounts;
use crate::cases::Cases;
use crate::job::{Job, distinct};
use crate::journal::Journal;
use crate::lookups::Lookups;
use crate::runner::Runner;
use crate::seat::Seat;

/// Long enough for a runner that was just cancelled, in any process, to let go.
const WAIT_FOR_CASE: Duration = Duration::from_millis(600);

const RESUMED_AT_ONCE: usize = 4;

/// This many in a row is an outage, and going on would only spoil the whole backlog.
const FAILURES_IN_A_ROW: usize = 8;

#[derive(Clone)]
pub struct Runs {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) clients: Arc<dyn Clients>,
    pub(crate) cases: Cases,
    pub(crate) lookups: Lookups,
}

impl Runs {
    /// Runs or resumes a case until a person is needed.
    pub async fn run(&self, id: &CaseId) -> Result<CaseView> {
        self.catch_up(id).await?;
        self.start(id, Command::StartRun).await
    }

    /// Lets a case go on after a decision, here or elsewhere, or after an interruption. One that
    /// waits for a person, or that someone else is running, is left as it is.
    pub async fn resume(&self, id: &CaseId) -> Result<()> {
        self.catch_up(id).await?;
        if !self.journal.load(id).await?.state.wants_resuming() {
            return Ok(());
        }
        match self.start(id, Command::ResumeRun).await {
            Err(error) if error.code != Code::CaseBusy => Err(error),
            _ => Ok(()),
        }
    }

    /// Another case's refund leaves this one's findings untrue until its payments are read again.
    async fn catch_up(&self, id: &CaseId) -> Result<()> {
        if self.seat.inspect(id, |case, cx| Ok(view::is_behind(case, cx))).await? {
            self.lookups.look_up(id).await?;
        }
        Ok(())
    }

    #[tracing::instrument(name = "case", skip_all, fields(case = %id))]
    async fn start(&self, id: &CaseId, command: Command) -> Result<CaseView> {
        // Asked first, so that a missing key is an error and not a stop on the record.
        let driver = self.seat.inspect(id, |case, cx| {
            Ok(may_run(case, cx)?.then(|| case.run.driver(&cx.workspace.settings)))
        });
        if let Some(driver) = driver.await? {
            let mut accounts = Accounts::of(&*self.clients).await?;
            if driver == Driver::Claude {
                self.clients.model().await?;
                // Its turns space the reads out, and a sweep should not hold up whoever waits.
                accounts = accounts.ahead_of_the_queue();
            }
            let Some(_lease) = self.journal.lease(id.as_str(), WAIT_FOR_CASE).await? else {
                return Err(Code::CaseBusy
                    .because(format!("{id} is already being investigated elsewhere.")));
            };
            if let Effect::Run(epoch) = self.seat.give(id, command).await?.effect {
                Runner { journal: &self.journal, clients: &*self.clients, accounts, id, epoch }
                    .run()
                    .await?;
            }
        }
        let view = self.cases.view(id).await?;
        let stop = view.stop.as_ref().map(|stop| name_of(&stop.reason));
        tracing::info!(state = name_of(&view.state), stop, "rests");
        Ok(view)
    }

    /// Resumes every case that wants it. One that fails does not hold up the others.
    pub async fn resume_interrupted(&self) -> Result<()> {
        if self.seat.require(Duty::Investigate).await.is_err() {
            return Ok(());
        }
        let ids = self.journal.store.cases_to_resume().await?;
        let runs = stream::iter(ids).map(|id| async move { self.resume(&id).await });
        runs.buffer_unordered(RESUMED_AT_ONCE).collect::<Vec<_>>().await.into_iter().collect()
    }

    /// The cases that a run would take further with no word from a person, oldest first.
    pub async fn runnable(&self) -> Result<Vec<CaseRow>> {
        let mut rows = self.cases.unclosed().await?;
        rows.retain(|row| match row.state {
            _ if row.stranded => row.batch.is_none(),
            CaseState::Open => row.batch.is_none() && !row.is_left_open(),
            state => state == CaseState::Running,
        });
        Ok(rows)
    }

    pub async fn run_many(&self, ids: Vec<CaseId>, job: &Job) -> Result<Vec<CaseView>> {
        self.seat.require(Duty::Investigate).await?;
        let claude = &Streak::default();
        let provider = &Streak::default();
        let runs = job.each("Investigating", distinct(ids), |id| async move {
            let case = self.run(&id).await?;
            let stop = case.stop.as_ref().filter(|stop| stop.reason == StopCause::Provider);
            claude.note(job, "Claude could not be reached", stop.map(|stop| stop.detail.as_str()));
            let unread = case.lookup.completeness == Completeness::Failed;
            let advice = unread.then_some("Check the connection and the keys.");
            provider.note(job, "The payments could not be read", advice);
            Ok(case)
        });
        Ok(runs.await)
    }
}

/// The cases in a row that one provider has failed.
#[derive(Default)]
struct Streak(AtomicUsize);

impl Streak {
    fn note(&self, job: &Job, trouble: &str, failure: Option<&str>) {
        let Some(detail) = failure else { return self.0.store(0, Relaxed) };
        if self.0.fetch_add(1, Relaxed) + 1 >= FAILURES_IN_A_ROW {
            job.halt(Code::Provider.because(format!(
                "{trouble} for {FAILURES_IN_A_ROW} cases in a row, so the rest were left open. \
                 {detail}"
            )));
        }
    }
}
