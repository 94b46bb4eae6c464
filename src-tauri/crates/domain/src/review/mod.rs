//! What reviewers add to a case, and what the queue and the reports know of it.

mod summary;

use counterfoil_facts::text::accept;
use counterfoil_facts::{Code, Name, Result, Time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::case::{Change, Event, StopCause};
use crate::journal::Entry;
use crate::run::Outcome;
use crate::workspace::Duty;
use crate::writes::WriteStep;

pub use summary::{Flag, Summary, is_sampled};

/// How the fault of an answer begins when the reply check blocked it.
pub(crate) const BLOCKED_REPLY: &str = "The reply is blocked at";
pub const BEST_SCORE: u8 = 5;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Review {
    pub by: Option<Name>,
    pub at: Time,
    /// From 1 to [`BEST_SCORE`].
    pub score: u8,
}

/// What has happened in a case and has left no other trace in its state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Past {
    events: u64,
    /// Its words are gone, and with them the cards and references that findings rest on.
    wordless: bool,
    stops: Vec<StopCause>,
    outcome: Option<Outcome>,
    blocked_draft: bool,
    unresolved_write: bool,
    /// The driver's reply, until one is released.
    drafted: Option<String>,
    heavy_edit: bool,
    review: Option<Review>,
}

impl Past {
    pub(crate) fn apply(&mut self, entry: &Entry<Event>) {
        self.events += 1;
        match &entry.event {
            Event::Opened { text, .. } | Event::Swept { text, .. } => {
                self.wordless = text.is_empty()
            }
            Event::Stopped { stop } => {
                self.blocked_draft |= stop.reason == StopCause::ReplyBlocked;
                self.stops.push(stop.reason);
            }
            Event::AnswerRefused { faults } => {
                self.blocked_draft |= faults.iter().any(|fault| fault.starts_with(BLOCKED_REPLY));
            }
            Event::Answered { answer } => {
                self.outcome = Some(answer.outcome);
                self.drafted = (answer.outcome != Outcome::Escalate).then(|| answer.reply.clone());
            }
            Event::ReplyReleased { release } => {
                let changed =
                    self.drafted.take().map(|draft| summary::share_changed(&draft, &release.text));
                self.heavy_edit |= changed.is_some_and(|share| share > summary::HEAVY_EDIT);
            }
            Event::Write { step: WriteStep::Unresolved { .. }, .. } => self.unresolved_write = true,
            Event::Reviewed { score, .. } => {
                let by = entry.actor.name().cloned();
                self.review = Some(Review { by, at: entry.at, score: *score });
            }
            _ => {}
        }
    }
}

impl Change<'_> {
    /// Marks the case as reviewed, as it now stands. A later review takes this one's place.
    pub fn review(&mut self, score: u8, comment: Option<&str>) -> Result<()> {
        self.require(Duty::Review)?;
        if !(1..=BEST_SCORE).contains(&score) {
            return Err(Code::InvalidInput
                .because(format!("A score is from 1 (poor) to {BEST_SCORE} (nothing to mend).")));
        }
        let comment = comment.filter(|comment| !comment.trim().is_empty());
        let comment = comment.map(|comment| accept("comment", comment)).transpose()?;
        self.record(Event::Reviewed { score, comment });
        Ok(())
    }

    /// `seq` is the number of the event behind the step.
    pub fn comment_on_step(&mut self, seq: u64, text: &str) -> Result<()> {
        self.require(Duty::Review)?;
        if !(1..=self.case.past.events).contains(&seq) {
            return Err(Code::NotFound.because(format!(
                "{} has no step {seq}. `review show` gives each step's number.",
                self.case.id
            )));
        }
        self.record(Event::StepCommented { seq, text: accept("comment", text)? });
        Ok(())
    }
}
