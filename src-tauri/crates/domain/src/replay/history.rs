//! The workspace as it stood at any earlier moment.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_facts::{Code, Result, Time};

use crate::journal::Entry;
use crate::workspace::{Workspace, WorkspaceEvent};

const STATES_KEPT: usize = 32;
/// An event is dated a moment before it is committed, so a decision just after may not know of it.
const COMMIT_TAKES: Duration = Duration::from_secs(10);

#[derive(Debug, Default)]
pub struct History {
    events: Vec<(Time, WorkspaceEvent)>,
    latest: Option<Workspace>,
    states: BTreeMap<u64, Arc<Workspace>>,
}

impl History {
    /// Takes in the workspace's next event.
    pub fn push(&mut self, Entry { at, event, .. }: Entry<WorkspaceEvent>) -> Result<()> {
        match (&mut self.latest, &event) {
            (Some(state), event) => state.apply(at, event)?,
            (None, WorkspaceEvent::Created { id, mode }) => {
                self.latest = Some(Workspace::new(id.clone(), *mode));
            }
            (None, _) => return Err(Code::Damaged.because("The workspace has no first event.")),
        }
        self.events.push((at, event));
        Ok(())
    }

    pub fn latest(&self) -> Option<&Workspace> {
        self.latest.as_ref()
    }

    /// The workspace after its first `seq` events, if it has that many.
    pub fn state(&mut self, seq: u64) -> Option<Arc<Workspace>> {
        let events = self.events.get(..usize::try_from(seq).ok()?)?;
        let mut state = match (self.states.range(..=seq).next_back(), events.first()?) {
            (Some((known, state)), _) if *known == seq => return Some(state.clone()),
            (Some((_, earlier)), _) => Workspace::clone(earlier),
            (None, (_, WorkspaceEvent::Created { id, mode })) => Workspace::new(id.clone(), *mode),
            (None, _) => return None,
        };
        for (at, event) in events.iter().skip(state.seq as usize) {
            state.apply(*at, event).ok()?;
        }
        // Cases come in the order of their opening, so the oldest state is the least wanted.
        if self.states.len() >= STATES_KEPT {
            self.states.pop_first();
        }
        Some(self.states.entry(seq).or_insert(Arc::new(state)).clone())
    }

    /// The lengths that the stream may have had for a decision made at `at`.
    pub fn around(&self, at: Time) -> RangeInclusive<u64> {
        let by = |time| self.events.partition_point(|(at, _)| *at <= time).max(1) as u64;
        by(at.minus(COMMIT_TAKES))..=by(at)
    }
}
