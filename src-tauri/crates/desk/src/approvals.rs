//! What people decide about a write.

use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::actions::{Amendment, NewWrite};
use counterfoil_domain::case::{Case, Write};
use counterfoil_domain::decide::Command;
use counterfoil_domain::events::WriteState;
use counterfoil_domain::rules::Context;
use counterfoil_domain::view::{RemedyView, WriteView};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::text::Words;
use counterfoil_facts::{CaseId, Code, RefundId, Result, Subject, WriteId};
use counterfoil_ports::Clients;

use crate::accounts::Accounts;
use crate::courier::{Courier, is_provider_trouble};
use crate::journal::{About, Journal};
use crate::lookups::Lookups;
use crate::seat::Seat;
use crate::undertakings::Undertakings;
use crate::writes::Writes;

/// How long an approval waits for whoever else has already begun to send its write.
pub(crate) const WAIT_FOR_SENDER: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Approvals {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) clients: Arc<dyn Clients>,
    pub(crate) courier: Courier,
    pub(crate) writes: Writes,
    pub(crate) lookups: Lookups,
}

impl Approvals {
    /// A write by hand, through the same gate as a driver's.
    pub async fn propose(
        &self,
        case: &CaseId,
        write: NewWrite,
        explanation: &str,
    ) -> Result<WriteView> {
        let explanation = Words::typed("explanation", explanation)?;
        self.add(case, Command::Propose { write, explanation }).await
    }

    /// Returns the new write that takes this one's place.
    pub async fn edit(&self, id: &WriteId, amendment: Amendment) -> Result<WriteView> {
        let case = self.writes.case_of(id).await?;
        self.add(&case, Command::Edit { write: id.clone(), amendment }).await
    }

    /// The last approval sends the write. If its payments cannot be read first, it stays `prepared`.
    pub async fn approve(&self, id: &WriteId, solo_reason: Option<&str>) -> Result<WriteView> {
        let (case, state) = self.record_approval(id, solo_reason).await?;
        if state == WriteState::Prepared {
            self.send_if(&case, id, |write| write.state.is_underway()).await?;
        }
        self.writes.view_in(&case, id).await
    }

    /// Approves all of a case's waiting writes, which have to be exactly those `shown`, but for
    /// those `left_out`. Those that then have all their approvals are sent, in order.
    pub async fn approve_remedy(
        &self,
        case: &CaseId,
        shown: &[WriteId],
        left_out: &[WriteId],
        solo_reason: Option<&str>,
    ) -> Result<Vec<WriteView>> {
        self.seat.require(Duty::Work).await?;
        self.require_accounts(case, shown).await?;
        let solo_reason = solo_reason.map(|reason| Words::typed("reason", reason)).transpose()?;
        let command = Command::ApproveRemedy {
            shown: shown.to_vec(),
            left_out: left_out.to_vec(),
            solo_reason,
        };
        let before = self.journal.load(case).await?;
        let note = |case: &Case| {
            let is_approved_now = |write: &&Write| {
                let earlier = before.state.write(write.id()).map_or(0, |it| it.approvals.len());
                let last = write.approvals.iter().skip(earlier).next_back();
                last.is_some_and(|approval| Some(&approval.by) == self.seat.actor.name())
            };
            let mut approved = case.remedy().into_iter().filter(is_approved_now);
            approved.try_for_each(|write| Undertakings::of(&self.journal).add(case, write.id()))
        };
        let approved = self.seat.give_noting(case, command, note).await?;
        for write in approved.case.state.remedy() {
            if write.state == WriteState::Prepared && write.due().is_some() {
                self.send_if(case, write.id(), |write| write.state.is_underway()).await?;
            }
        }
        let views = |case: &Case, cx: &Context<'_>| {
            shown.iter().map(|id| Ok(WriteView::of(case, case.write(id)?, cx))).collect()
        };
        self.seat.inspect(case, views).await
    }

    /// What waits for approval in a case.
    pub async fn remedy(&self, case: &CaseId) -> Result<RemedyView> {
        let remedy = self.seat.inspect(case, |case, cx| Ok(RemedyView::of(case, cx))).await?;
        remedy.ok_or_else(|| {
            Code::WriteNotOpen.because(format!("Nothing waits for approval in {case}."))
        })
    }

    /// What would wait if all but these were left out. It changes nothing.
    pub async fn remedy_of_only(
        &self,
        case: &CaseId,
        going: &[WriteId],
    ) -> Result<Option<RemedyView>> {
        self.seat.inspect(case, |case, cx| Ok(RemedyView::of_only(case, going, cx))).await
    }

    /// Records which subscription the customer keeps, and proposes all that follows for the other.
    pub async fn keep_subscription(
        &self,
        case: &CaseId,
        subscription: Subject,
        at_period_end: bool,
    ) -> Result<RemedyView> {
        self.seat.require(Duty::Work).await?;
        self.lookups.refresh(case).await?;
        self.seat.give(case, Command::KeepSubscription { subscription, at_period_end }).await?;
        self.remedy(case).await
    }

    /// Returns the write's case, and the state that the approval leaves it in.
    pub(crate) async fn record_approval(
        &self,
        id: &WriteId,
        solo_reason: Option<&str>,
    ) -> Result<(CaseId, WriteState)> {
        self.seat.require(Duty::Work).await?;
        let solo_reason = solo_reason.map(|reason| Words::typed("reason", reason)).transpose()?;
        self.undertake(id, Command::Approve { write: id.clone(), solo_reason }).await
    }

    /// A supervisor has this desk send a write in place of the desk that was to.
    pub async fn take_over(&self, id: &WriteId) -> Result<WriteView> {
        self.seat.require(Duty::Supervise).await?;
        let (case, _) = self.undertake(id, Command::TakeOver { write: id.clone() }).await?;
        self.send_if(&case, id, |write| write.state.is_open()).await?;
        self.writes.view_in(&case, id).await
    }

    pub async fn reject(&self, id: &WriteId, why: &str) -> Result<WriteView> {
        let why = Words::typed("reason", why)?;
        self.decide(id, Command::Reject { write: id.clone(), why }).await
    }

    /// Rejects all of them or none. They are given in the order in which they would be sent.
    pub async fn reject_all(&self, case: &CaseId, writes: &[WriteId], why: &str) -> Result<()> {
        let why = Words::typed("reason", why)?;
        let reject = |write: &WriteId| Command::Reject { write: write.clone(), why: why.clone() };
        // Last first, since rejecting a cancellation withdraws those that follow it.
        let commands = |_: &Case| Ok(writes.iter().rev().map(reject).collect());
        self.seat.commit(About::Case(case), commands, |_| Ok(())).await.map(drop)
    }

    /// A supervisor says that a refund at the provider is this unresolved write's.
    pub async fn match_refund(&self, id: &WriteId, refund: &RefundId) -> Result<WriteView> {
        self.look_once_more(id).await?;
        self.decide(id, Command::MatchRefund { write: id.clone(), refund: refund.clone() }).await
    }

    pub async fn abandon(&self, id: &WriteId, why: &str) -> Result<WriteView> {
        self.look_once_more(id).await?;
        let why = Words::typed("reason", why)?;
        self.decide(id, Command::Abandon { write: id.clone(), why }).await
    }

    /// Takes into the record a refund that carries a write id unknown to this workspace.
    pub async fn adopt(&self, case: &CaseId, refund: &RefundId) -> Result<WriteView> {
        self.add(case, Command::Adopt { refund: refund.clone() }).await
    }

    /// For a command after which this desk may be the one to send. That takes a key that works.
    async fn undertake(&self, id: &WriteId, command: Command) -> Result<(CaseId, WriteState)> {
        let case = self.writes.case_of(id).await?;
        self.require_accounts(&case, std::slice::from_ref(id)).await?;
        let note = |case: &Case| Undertakings::of(&self.journal).add(case, id);
        let committed = self.seat.give_noting(&case, command, note).await?;
        Ok((case, committed.case.state.write(id)?.state))
    }

    async fn require_accounts(&self, case: &CaseId, ids: &[WriteId]) -> Result<()> {
        let accounts = Accounts::of(&*self.clients).await?;
        let case = &self.journal.load(case).await?.state;
        let mut writes = ids.iter().filter_map(|id| case.write(id).ok());
        writes.try_for_each(|write| accounts.require_for(case, write))
    }

    async fn send_if(&self, case: &CaseId, id: &WriteId, wanted: fn(&Write) -> bool) -> Result<()> {
        match self.courier.deliver(case, id, WAIT_FOR_SENDER, wanted).await {
            Err(error) if !is_provider_trouble(&error) => Err(error),
            _ => Ok(()),
        }
    }

    /// A supervisor settles a write on a fresh reading or not at all. Nothing is resent for it.
    async fn look_once_more(&self, id: &WriteId) -> Result<()> {
        self.seat.require(Duty::Supervise).await?;
        self.lookups.refresh(&self.writes.case_of(id).await?).await
    }

    async fn decide(&self, id: &WriteId, command: Command) -> Result<WriteView> {
        let case = self.writes.case_of(id).await?;
        self.seat.give(&case, command).await?;
        self.writes.view_in(&case, id).await
    }

    /// For a command that adds a write to the case.
    async fn add(&self, case: &CaseId, command: Command) -> Result<WriteView> {
        let committed = self.seat.give(case, command).await?;
        let added = committed.case.state.writes.last();
        let added = added.ok_or_else(|| Code::WrongState.because("Nothing was proposed."))?;
        self.writes.view_in(case, added.id()).await
    }
}
