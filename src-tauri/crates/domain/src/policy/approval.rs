//! Whether an approval that was given still counts, and as whose.

use std::time::Duration;

use counterfoil_facts::time::{DAY, MINUTE};
use counterfoil_facts::{DeskId, Name, Time};

use super::Rule;
use crate::case::Context;
use crate::workspace::Duty;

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

    /// It lapses after a day, and for good once its giver has at any time been unable to approve.
    pub fn stands(&self, cx: &Context<'_>) -> bool {
        let timely = !self.misdated && !self.lies_ahead_of(cx.now) && cx.now < self.expires();
        timely && self.giver_has_kept(Duty::Work, cx)
    }

    /// A later promotion does not make an agent's approval a supervisor's.
    pub(crate) fn is_a_supervisors(&self, cx: &Context<'_>) -> bool {
        self.stands(cx) && self.giver_has_kept(Duty::Supervise, cx)
    }

    pub(crate) fn note_time(&mut self, now: Time) {
        self.misdated |= self.lies_ahead_of(now);
    }

    fn lies_ahead_of(&self, now: Time) -> bool {
        self.at.since(now) > CLOCK_SLACK
    }

    fn giver_has_kept(&self, duty: Duty, cx: &Context<'_>) -> bool {
        let since = self.workspace_seq.unwrap_or(cx.workspace.seq);
        cx.workspace.person(self.by.as_str()).is_ok_and(|it| it.has_kept(duty, self.at, since))
    }
}
