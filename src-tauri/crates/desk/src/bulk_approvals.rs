//! Approving many writes. Every approval is on record before the first write leaves, so whatever
//! interrupts the sending, reconciliation finishes it.

use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::decide::Command;
use counterfoil_domain::events::{WriteRow, WriteState};
use counterfoil_domain::view::WriteView;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Code, Result, WriteId};
use counterfoil_ports::{Clients, WriteQuery};

use crate::accounts::Accounts;
use crate::approvals::{Approvals, WAIT_FOR_SENDER};
use crate::courier::Courier;
use crate::job::{Job, distinct};
use crate::journal::Journal;
use crate::reconciler;
use crate::seat::Seat;
use crate::writes::Writes;

const WAIT_FOR_RECONCILER: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct BulkApprovals {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) clients: Arc<dyn Clients>,
    pub(crate) courier: Courier,
    pub(crate) writes: Writes,
    pub(crate) approvals: Approvals,
}

impl BulkApprovals {
    /// Approves the writes that were `shown`, and sends those that then have all their approvals,
    /// along with the `unfinished` ones, which are given no approval.
    pub async fn approve(
        &self,
        shown: Vec<WriteId>,
        unfinished: Vec<WriteId>,
        job: &Job,
    ) -> Result<Vec<WriteView>> {
        self.seat.require(Duty::Work).await?;
        Accounts::of(&*self.clients).await?;
        let Some(_lease) = reconciler::keep_out(&self.journal, WAIT_FOR_RECONCILER).await? else {
            return Err(Code::CaseBusy.because("Many refunds are already being sent at this desk."));
        };
        let mut writes = Vec::new();
        for id in distinct(unfinished) {
            writes.push((self.writes.case_of(&id).await?, id));
        }
        let approved = job.each("Recording approvals", distinct(shown), |id| async move {
            let (case, _) = self.approvals.record_approval(&id, None).await?;
            Ok((case, id))
        });
        writes.extend(approved.await);

        let ids = writes.iter().map(|(_, id)| id.clone()).collect();
        job.each("Sending", ids, |id| async move { self.finish(&id, job).await }).await;
        let mut views = Vec::with_capacity(writes.len());
        if job.progress().halted.is_some_and(|why| why.code != Code::Provider) {
            for (case, id) in &writes {
                self.hold_back(case, id, job).await;
            }
        }
        for (case, id) in &writes {
            views.push(self.writes.view_in(case, id).await?);
        }
        Ok(views)
    }

    /// A key that is refused is an error here, which spares the writes that are still to go. So is
    /// an outage, which leaves the write approved.
    async fn finish(&self, id: &WriteId, job: &Job) -> Result<()> {
        let row = self.journal.store.writes(WriteQuery::One(id.clone())).await?.pop();
        let approved = |row: &WriteRow| row.state.is_open() && row.state != WriteState::Proposed;
        let Some(WriteRow { case, .. }) = row.filter(approved) else { return Ok(()) };
        self.courier.deliver(&case, id, WAIT_FOR_SENDER, |write| write.state.is_open()).await?;
        let loaded = self.journal.load(&case).await?;
        let write = loaded.state.write(id)?;
        let provider = write.provider();
        if write.failed_for_permission() {
            return Err(Code::KeyRefused.because(format!(
                "The {provider} key may not make this write. Store one that may, and propose it again."
            )));
        }
        let Some(wait) = write.postponed_for() else { return Ok(()) };
        if !wait.is_zero() {
            job.halt(Code::Provider.because(format!(
                "{provider} has asked for a pause of {} seconds. What was not sent stays approved, and \
                 goes when writes are next reconciled.",
                wait.as_secs()
            )));
        }
        Err(Code::Provider.because(write.why.clone().unwrap_or_default()))
    }

    async fn hold_back(&self, case: &CaseId, id: &WriteId, job: &Job) {
        if let Err(error) = self.seat.give(case, Command::HoldBack { write: id.clone() }).await {
            job.refuse(id, error);
        }
    }
}
