//! Working many cases at once. Each item takes the path that it would take alone.

mod approve;
mod filing;
mod release;
mod tables;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use counterfoil_domain::case::{CaseState, StopCause};
use counterfoil_domain::view::{CaseRow, CaseView};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_store::{CaseFilter, CaseQuery};

use crate::job::distinct;
use crate::{Job, Session};

pub use filing::ReplyFile;
pub use release::{FiledReply, FilingView, ShownReply};
pub(crate) use tables::Tables;
pub use tables::WaitingWrite;

/// This many in a row is an outage, and going on would only spoil the whole backlog.
const FAILURES_IN_A_ROW: usize = 8;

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

impl Session {
    /// The cases that a run would take further with no word from a person, oldest first.
    pub async fn runnable_cases(&self) -> Result<Vec<CaseRow>> {
        let mut rows = self.unclosed_cases().await?;
        rows.retain(|row| match row.state {
            _ if row.stranded => row.batch.is_none(),
            CaseState::Open => row.batch.is_none() && !row.is_left_open(),
            state => state == CaseState::Running,
        });
        Ok(rows)
    }

    pub async fn run_many(&self, ids: Vec<CaseId>, job: &Job) -> Result<Vec<CaseView>> {
        self.require(Duty::Work).await?;
        let (claude, stripe) = (&Streak::default(), &Streak::default());
        let runs = job.each("Investigating", distinct(ids), |id| async move {
            let case = self.run(&id).await?;
            let stop = case.stop.as_ref().filter(|stop| stop.reason == StopCause::Provider);
            claude.note(job, "Claude could not be reached", stop.map(|stop| stop.detail.as_str()));
            let unread = case.lookup.completeness == Completeness::Failed;
            let advice = unread.then_some("Check the connection and the Stripe key.");
            stripe.note(job, "Stripe could not be read", advice);
            Ok(case)
        });
        Ok(runs.await)
    }

    /// Runs the cases that an outage kept from an answer, once Stripe can be read again.
    pub async fn retry_stranded(&self) -> Result<()> {
        if self.require(Duty::Work).await.is_err() {
            return Ok(());
        }
        let mut rows = self.unclosed_cases().await?;
        // One that stopped because of Claude would spend money unasked.
        rows.retain(|row| row.stranded && row.batch.is_none() && row.state != CaseState::Escalated);
        if rows.is_empty() || !self.desk.stripe().await?.answers().await {
            return Ok(());
        }
        let ids = rows.into_iter().map(|row| row.id).collect();
        self.run_many(ids, &Job::default()).await.map(drop)
    }

    /// Oldest first.
    async fn unclosed_cases(&self) -> Result<Vec<CaseRow>> {
        let query = CaseQuery { filter: CaseFilter::Open, ..CaseQuery::default() };
        Ok(self.cases(&query).await?.into_iter().rev().collect())
    }
}
