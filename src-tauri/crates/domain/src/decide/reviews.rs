//! What reviewers add to a case.

use counterfoil_facts::text::Words;
use counterfoil_facts::{Code, Result};

use super::change::Change;
use crate::case::BEST_SCORE;
use crate::events::Event;
use crate::workspace::Duty;

/// Marks the case as reviewed, as it now stands. A later review takes this one's place.
pub(super) fn review(change: &mut Change<'_>, score: u8, comment: Option<&Words>) -> Result<()> {
    change.require(Duty::Review)?;
    if !(1..=BEST_SCORE).contains(&score) {
        return Err(Code::InvalidInput
            .because(format!("A score is from 1 (poor) to {BEST_SCORE} (nothing to mend).")));
    }
    change.emit(Event::Reviewed { score, comment: comment.map(String::from) });
    Ok(())
}

/// `seq` is the number of the event behind the step.
pub(super) fn comment_on_step(change: &mut Change<'_>, seq: u64, text: &Words) -> Result<()> {
    change.require(Duty::Review)?;
    if !(1..=change.case.trail.events).contains(&seq) {
        return Err(Code::NotFound.because(format!(
            "{} has no step {seq}. `review show` gives each step's number.",
            change.case.id
        )));
    }
    change.emit(Event::StepCommented { seq, text: text.into() });
    Ok(())
}
