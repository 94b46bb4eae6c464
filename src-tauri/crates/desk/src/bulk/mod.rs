//! Working many cases at once. Each item takes the path that it would take alone.

mod approve;
mod filing;
mod release;
mod tables;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use counterfoil_domain::case::{CaseState, StopCause};
use counterfoil_domain::view::{CaseRow, CaseView};
use counterfoil_domain::workspace::Duty;
use counterfoil_domain::{CaseId, Code, Result};
use counterfoil_store::{CaseFilter, CaseQuery};
pub use filing::ReplyFile;
pub use release::{FiledReply, FilingView, ShownReply};
pub(crate) use tables::Tables;
pub use tables::WaitingWrite;

use crate::job::distinct;
use crate::{Job, Session};

/// More than this in a row is an outage, and going on would only escalate the whole backlog.
const STOPS_IN_A_ROW: usize = 8;

impl Session {
    /// The cases that a run would take further with no word from a person, oldest first.
    pub async fn runnable_cases(&self) -> Result<Vec<CaseRow>> {
        let mut rows = self.unclosed_cases().await?;
        rows.retain(|row| match row.state {
            // Running one that was left open after its reply would only draft that reply again.
            CaseState::Open => row.batch.is_none() && !row.replied,
            state => state == CaseState::Running,
        });
        Ok(rows)
    }

    pub async fn run_many(&self, ids: Vec<CaseId>, job: &Job) -> Result<Vec<CaseView>> {
        self.require(Duty::Work).await?;
        let in_a_row = &AtomicUsize::new(0);
        let runs = job.each("Investigating", distinct(ids), |id| async move {
            let case = self.run(&id).await?;
            match case.stop.as_ref().filter(|stop| stop.reason == StopCause::Provider) {
                Some(stop) if in_a_row.fetch_add(1, Relaxed) + 1 >= STOPS_IN_A_ROW => {
                    job.halt(Code::Provider.because(format!(
                        "Claude could not be reached for {STOPS_IN_A_ROW} cases in a row, so the \
                         rest were left open. {}",
                        stop.detail
                    )));
                }
                Some(_) => {}
                None => in_a_row.store(0, Relaxed),
            }
            Ok(case)
        });
        Ok(runs.await)
    }

    /// Oldest first.
    async fn unclosed_cases(&self) -> Result<Vec<CaseRow>> {
        let query = CaseQuery { filter: CaseFilter::Open, ..CaseQuery::default() };
        Ok(self.cases(&query).await?.into_iter().rev().collect())
    }
}
