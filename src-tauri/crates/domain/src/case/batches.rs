//! The batches that a case has joined.

use std::collections::BTreeMap;

use counterfoil_facts::{BatchId, Time};

use crate::events::{BatchOutcome, Event};

/// Every batch that a case has joined.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batches {
    pub joined: BTreeMap<BatchId, Membership>,
    /// The batch whose result the present run began with.
    returned: Option<BatchId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Membership {
    pub since: Time,
    pub model: String,
    pub status: BatchStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BatchStatus {
    Awaited,
    /// Its result will be discarded, and only its cost is still to be recorded.
    Overtaken(BatchOutcome),
    Settled(BatchOutcome),
}

impl Batches {
    pub fn apply(&mut self, event: &Event, at: Time) {
        match event {
            Event::BatchJoined { id, model } => {
                let membership =
                    Membership { since: at, model: model.clone(), status: BatchStatus::Awaited };
                self.joined.insert(id.clone(), membership);
            }
            Event::BatchReturned { id } => {
                self.returned = Some(id.clone());
                self.settle(id, BatchOutcome::Taken);
            }
            Event::BatchLeft { id, reason, .. } => self.settle(id, *reason),
            Event::RunStarted => {
                self.returned = None;
                self.overtake(BatchOutcome::CaseChanged);
            }
            Event::Read { changed, .. } if !changed.is_empty() => {
                self.overtake(BatchOutcome::PaymentsChanged);
            }
            Event::Write { step, .. } if step.is_a_look() => {}
            Event::CustomerWrote { .. }
            | Event::Instructed { .. }
            | Event::Linked { .. }
            | Event::Unlinked { .. }
            | Event::RuledOut { .. }
            | Event::LanguageChosen { .. }
            | Event::Readdressed { .. }
            | Event::Closed
            | Event::Retried { .. }
            | Event::Stopped { .. }
            | Event::WriteProposed { .. }
            | Event::Write { .. }
            | Event::DraftSaved { .. }
            | Event::ReplyReleased { .. } => self.overtake(BatchOutcome::CaseChanged),
            _ => {}
        }
    }

    fn settle(&mut self, id: &BatchId, fate: BatchOutcome) {
        if let Some(membership) = self.joined.get_mut(id) {
            membership.status = BatchStatus::Settled(fate);
        }
    }

    fn overtake(&mut self, fate: BatchOutcome) {
        let awaited =
            self.joined.values_mut().filter(|membership| membership.status == BatchStatus::Awaited);
        awaited.for_each(|membership| membership.status = BatchStatus::Overtaken(fate));
    }

    /// The model that was asked, while the run is on a batch's result.
    pub fn returned_from(&self) -> Option<&str> {
        Some(&self.joined.get(self.returned.as_ref()?)?.model)
    }
}
