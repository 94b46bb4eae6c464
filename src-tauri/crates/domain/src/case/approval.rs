//! One approval of a write, and its age.

use std::time::Duration;

use counterfoil_facts::time::{DAY, MINUTE};
use counterfoil_facts::{DeskId, Name, Time};

use crate::events::Rule;

const LASTS: Duration = DAY;

/// How far a clock may be put back without being called wrong.
const CLOCK_SLACK: Duration = MINUTE.saturating_mul(5);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approval {
    pub by: Name,
    pub at: Time,
    pub desk: DeskId,
    pub rule: Rule,
    pub solo_reason: Option<String>,
    /// How many events the workspace had then, where that is on the record.
    pub(crate) workspace_seq: Option<u64>,
    /// The clock was put back after it, so nobody knows its age.
    pub(crate) misdated: bool,
}

impl Approval {
    pub fn expires(&self) -> Time {
        self.at.plus(LASTS)
    }

    pub(crate) fn note_time(&mut self, now: Time) {
        self.misdated |= self.lies_ahead_of(now);
    }

    fn lies_ahead_of(&self, now: Time) -> bool {
        self.at.since(now) > CLOCK_SLACK
    }

    /// It lapses after a day.
    pub(crate) fn is_timely(&self, now: Time) -> bool {
        !self.misdated && !self.lies_ahead_of(now) && now < self.expires()
    }
}
