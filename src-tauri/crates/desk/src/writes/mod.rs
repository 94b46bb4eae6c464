//! Refunds and voids. This file has what people do with them; only `sender` moves money.

mod outbox;
mod reconciler;
mod sender;

use std::time::Duration;

use counterfoil_domain::case::Change;
use counterfoil_domain::policy::Wish;
use counterfoil_domain::view::WriteView;
use counterfoil_domain::workspace::Duty;
use counterfoil_domain::writes::{Amendment, Write, WriteRow, WriteState};
use counterfoil_facts::text::shorten;
use counterfoil_facts::{CaseId, Code, RefundId, Result, WriteId};
use counterfoil_store::WriteQuery;
use serde::Deserialize;
use ts_rs::TS;

use crate::Session;

pub use reconciler::Reconciled;

/// How long an approval waits for whoever else has already begun to send its write.
pub(crate) const WAIT_FOR_SENDER: Duration = Duration::from_secs(60);
const LOG_LENGTH: u32 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WriteFilter {
    /// Those that wait for anyone's approval, oldest first.
    Approvals,
    /// The latest few hundred, with the unresolved ones on top.
    Log,
    /// Every write, in the order of the log.
    All,
}

impl Session {
    pub async fn writes(&self, filter: WriteFilter) -> Result<Vec<WriteView>> {
        self.require(Duty::Read).await?;
        let query = match filter {
            WriteFilter::Approvals => {
                return Ok(self.waiting_writes().await?.into_iter().map(|it| it.write).collect());
            }
            WriteFilter::Log => WriteQuery::Log { limit: LOG_LENGTH },
            WriteFilter::All => WriteQuery::Log { limit: u32::MAX },
        };
        self.write_views(self.desk.0.store.writes(query).await?).await
    }

    pub async fn write(&self, id: &WriteId) -> Result<WriteView> {
        self.write_in(&self.case_of(id).await?, id).await
    }

    /// A write by hand, through the same gate as a driver's.
    pub async fn propose(&self, case: &CaseId, wish: Wish, explanation: &str) -> Result<WriteView> {
        let id = self.change(case, |change| change.propose(&wish, explanation)).await?;
        self.write_in(case, &id).await
    }

    /// Returns the new write that takes this one's place.
    pub async fn edit(&self, id: &WriteId, amendment: Amendment) -> Result<WriteView> {
        let case = self.case_of(id).await?;
        let new_id = self.change(&case, |change| change.edit(id, amendment.clone())).await?;
        self.write_in(&case, &new_id).await
    }

    /// The last approval sends the write. If Stripe cannot be read first, it stays `prepared`.
    pub async fn approve(&self, id: &WriteId, solo_reason: Option<&str>) -> Result<WriteView> {
        let (case, state) = self.record_approval(id, solo_reason).await?;
        if state == WriteState::Prepared {
            self.send_if(&case, id, |write| write.state.is_underway()).await?;
        }
        self.write_in(&case, id).await
    }

    /// Returns the write's case, and the state that the approval leaves it in.
    pub(crate) async fn record_approval(
        &self,
        id: &WriteId,
        solo_reason: Option<&str>,
    ) -> Result<(CaseId, WriteState)> {
        self.require(Duty::Work).await?;
        let case = self.case_of(id).await?;
        self.desk.stripe().await?;
        let state = self.change(&case, |change| {
            change.approve(id, solo_reason)?;
            self.desk.undertake(change.case(), id)?;
            Ok(change.case().write(id)?.state)
        });
        let state = state.await?;
        Ok((case, state))
    }

    /// A supervisor has this desk send a write in place of the desk that was to.
    pub async fn take_over(&self, id: &WriteId) -> Result<WriteView> {
        self.require(Duty::Supervise).await?;
        let case = self.case_of(id).await?;
        self.desk.stripe().await?;
        self.change(&case, |change| {
            change.take_over(id)?;
            self.desk.undertake(change.case(), id)
        })
        .await?;
        self.send_if(&case, id, |write| write.state.is_open()).await?;
        self.write_in(&case, id).await
    }

    async fn send_if(&self, case: &CaseId, id: &WriteId, wanted: fn(&Write) -> bool) -> Result<()> {
        match self.desk.pursue(case, id, WAIT_FOR_SENDER, wanted).await {
            Err(error) if !matches!(error.code, Code::Provider | Code::KeyRefused) => Err(error),
            _ => Ok(()),
        }
    }

    pub async fn reject(&self, id: &WriteId, why: &str) -> Result<WriteView> {
        self.decide(id, |change| change.reject(id, why)).await
    }

    /// A supervisor says that a refund at the provider is this unresolved write's.
    pub async fn match_refund(&self, id: &WriteId, refund: &RefundId) -> Result<WriteView> {
        self.look_once_more(id).await?;
        self.decide(id, |change| change.match_refund(id, refund)).await
    }

    pub async fn abandon(&self, id: &WriteId, why: &str) -> Result<WriteView> {
        self.look_once_more(id).await?;
        self.decide(id, |change| change.abandon(id, why)).await
    }

    /// Takes into the record a refund that carries a write id unknown to this workspace.
    pub async fn adopt(&self, case: &CaseId, refund: &RefundId) -> Result<WriteView> {
        let id = self.change(case, |change| change.adopt(refund)).await?;
        self.write_in(case, &id).await
    }

    /// A supervisor settles a write on a fresh reading or not at all. Nothing is resent for it.
    async fn look_once_more(&self, id: &WriteId) -> Result<()> {
        self.require(Duty::Supervise).await?;
        self.refresh(&self.case_of(id).await?).await
    }

    async fn decide(
        &self,
        id: &WriteId,
        decide: impl Fn(&mut Change<'_>) -> Result<()>,
    ) -> Result<WriteView> {
        let case = self.case_of(id).await?;
        self.change(&case, decide).await?;
        self.write_in(&case, id).await
    }

    async fn case_of(&self, id: &WriteId) -> Result<CaseId> {
        let found = self.desk.0.store.writes(WriteQuery::One(id.clone())).await?.pop();
        found.map(|row| row.case).ok_or_else(|| {
            let id = shorten(id.as_str(), 64);
            Code::NotFound.because(format!(
                "There is no write {id:?}. A write's id begins wr_, and `write list` shows them."
            ))
        })
    }

    pub(crate) async fn write_in(&self, case: &CaseId, id: &WriteId) -> Result<WriteView> {
        self.inspect(case, |case, cx| Ok(case.write_view(case.write(id)?, cx))).await
    }

    async fn write_views(&self, rows: Vec<WriteRow>) -> Result<Vec<WriteView>> {
        let mut views = Vec::with_capacity(rows.len());
        for row in rows {
            views.push(self.write_in(&row.case, &row.id).await?);
        }
        Ok(views)
    }
}
