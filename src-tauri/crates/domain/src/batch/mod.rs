//! Message Batches: many cases' next turns, asked for together at half price.
//!
//! A batch has its own stream, which says how far the exchange with the provider has got. What
//! became of each result is in that case's journal.

mod view;

use std::time::Duration;

use counterfoil_facts::time::{HOUR, MINUTE};
use counterfoil_facts::{BatchId, CaseId, DeskId, Name, Time, permanent};
use serde::{Deserialize, Serialize};

use crate::events::{BatchOutcome, Turn};
use crate::journal::Entry;

pub use view::{BatchCase, BatchState, BatchView};

/// Far inside the provider's limits of 100,000 requests and 256 MB.
pub const MOST_CASES: usize = 1_000;
/// A create that was cut off may still be on its way for this long.
const CREATE_MAY_LAND_FOR: Duration = MINUTE.saturating_mul(15);
/// How far the provider's clock may be from ours.
const CLOCK_SKEW: Duration = HOUR;

/// This is a stored format. It holds ids and codes, and nobody's words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum BatchEvent {
    /// Before any case joins, so that every case that did can be found again.
    BatchPlanned {
        desk: DeskId,
        cases: Vec<Planned>,
    },
    /// The one create is about to leave.
    BatchSubmitted {
        requests: usize,
    },
    /// `id` is the provider's.
    BatchCreated {
        #[serde(serialize_with = "permanent::mark")]
        id: String,
    },
    BatchCancelAsked,
    /// Every case is settled. `fates` is in the order of the plan.
    BatchEnded {
        fates: Vec<Settled>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Planned {
    pub id: CaseId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settled {
    pub outcome: BatchOutcome,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    pub id: BatchId,
    pub desk: DeskId,
    pub cases: Vec<CaseId>,
    pub stage: Stage,
    pub cancel_asked: bool,
    by: Option<Name>,
    planned: Time,
    provider_id: Option<String>,
    ended: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Nothing has left.
    Planned,
    /// The create may or may not have arrived. It is never sent again.
    Submitted {
        at: Time,
        requests: usize,
    },
    Created {
        provider_id: String,
    },
    Ended {
        fates: Vec<BatchOutcome>,
    },
}

/// A batch as the provider describes it, which may be anyone's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub id: String,
    pub created: Time,
    pub requests: usize,
    pub ended: bool,
    pub cancelling: bool,
}

impl Batch {
    /// `None` unless the entries begin with a plan.
    pub fn from_entries(id: BatchId, entries: &[Entry<BatchEvent>]) -> Option<Self> {
        let (Entry { actor, at, event: BatchEvent::BatchPlanned { desk, cases } }, rest) =
            entries.split_first()?
        else {
            return None;
        };
        let mut batch = Self {
            id,
            desk: desk.clone(),
            cases: cases.iter().map(|case| case.id.clone()).collect(),
            stage: Stage::Planned,
            cancel_asked: false,
            by: actor.name().cloned(),
            planned: *at,
            provider_id: None,
            ended: None,
        };
        rest.iter().for_each(|entry| batch.apply(entry));
        Some(batch)
    }

    pub fn apply(&mut self, entry: &Entry<BatchEvent>) {
        match &entry.event {
            BatchEvent::BatchPlanned { .. } => {}
            BatchEvent::BatchSubmitted { requests } => {
                self.stage = Stage::Submitted { at: entry.at, requests: *requests };
            }
            BatchEvent::BatchCreated { id } => {
                self.provider_id = Some(id.clone());
                self.stage = Stage::Created { provider_id: id.clone() };
            }
            BatchEvent::BatchCancelAsked => self.cancel_asked = true,
            BatchEvent::BatchEnded { fates } => {
                self.ended = Some(entry.at);
                self.stage = Stage::Ended { fates: fates.iter().map(|it| it.outcome).collect() };
            }
        }
    }

    pub fn is_open(&self) -> bool {
        self.ended.is_none()
    }

    /// A request's name at the provider. The batch's random id makes it ours alone.
    pub fn custom_id(&self, case: &CaseId) -> String {
        format!("{}-{case}", self.id)
    }

    /// The only proof that a provider's batch is this one, since nothing else of ours is echoed.
    pub fn owns(&self, custom_id: &str) -> bool {
        self.cases.iter().any(|case| self.custom_id(case) == custom_id)
    }

    /// No batch made before this can be the one that an ambiguous create made.
    pub fn earliest_creation(&self) -> Time {
        self.planned.minus(CLOCK_SKEW)
    }

    /// Whether an ambiguous create could have made `remote`. It is a reason to wait and look at
    /// its results, and never a reason to take it for ours or to cancel it.
    pub fn resembles(&self, remote: &Remote) -> bool {
        let Stage::Submitted { at, requests } = self.stage else { return false };
        let latest = at.plus(CREATE_MAY_LAND_FOR + CLOCK_SKEW);
        remote.requests == requests && (self.earliest_creation()..=latest).contains(&remote.created)
    }

    /// Whether a list that shows nothing like it, begun at `listed`, proves that it was never made.
    pub fn absence_is_proof(&self, listed: Time) -> bool {
        matches!(self.stage, Stage::Submitted { at, .. } if listed.since(at) > CREATE_MAY_LAND_FOR)
    }

    /// Whether its results would be too old to use, so that waiting on is pointless.
    pub fn is_overdue(&self, now: Time, max_age: Duration) -> bool {
        now.since(self.planned) > max_age
    }

    /// How long to leave the provider alone. Most batches end within the hour.
    pub fn pause(&self, now: Time) -> Duration {
        (now.since(self.planned) / 4).clamp(Duration::from_secs(5), 5 * MINUTE)
    }
}

/// What a batch holds for one request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Returned {
    /// It says only that a message exists: any stop reason is possible.
    Turn(Box<Turn>),
    /// With the provider's words, if it gave any.
    Nothing(BatchOutcome, String),
}

impl Returned {
    /// Of two results for one request, the first that holds a message counts.
    pub fn or(self, repeat: Self) -> Self {
        match (&self, &repeat) {
            (Self::Nothing(..), Self::Turn(_)) => repeat,
            _ => self,
        }
    }
}
