//! A batch as people and scripts see it.

use counterfoil_facts::{BatchId, CaseId, Name, Time};
use serde::Serialize;
use ts_rs::TS;

use super::{Batch, Stage};
use crate::events::BatchOutcome;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct BatchView {
    pub id: BatchId,
    pub state: BatchState,
    pub provider_id: Option<String>,
    pub by: Option<Name>,
    pub sent: Time,
    pub ended: Option<Time>,
    pub cases: Vec<BatchCase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BatchState {
    Preparing,
    /// It is not known whether the provider has it.
    Unconfirmed,
    InProgress,
    Cancelling,
    Ended,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct BatchCase {
    pub id: CaseId,
    /// `None` until the batch has ended.
    pub outcome: Option<BatchOutcome>,
}

impl Batch {
    pub fn view(&self) -> BatchView {
        let (state, fates) = match &self.stage {
            Stage::Ended { fates } => (BatchState::Ended, fates.as_slice()),
            _ if self.cancel_asked => (BatchState::Cancelling, &[][..]),
            Stage::Planned => (BatchState::Preparing, &[][..]),
            Stage::Submitted { .. } => (BatchState::Unconfirmed, &[][..]),
            Stage::Created { .. } => (BatchState::InProgress, &[][..]),
        };
        let case = |(place, id): (usize, &CaseId)| BatchCase {
            id: id.clone(),
            outcome: fates.get(place).copied(),
        };
        BatchView {
            id: self.id.clone(),
            state,
            provider_id: self.provider_id.clone(),
            by: self.by.clone(),
            sent: self.planned,
            ended: self.ended,
            cases: self.cases.iter().enumerate().map(case).collect(),
        }
    }
}
