//! Gives each of a round's calls exactly one result.

use counterfoil_facts::{CallId, Code, Error};

use super::change::Change;
use crate::briefs::{NoProgress, ToolReport};
use crate::events::{Event, Gate, Stop, StopCause, ToolResult};

/// The round that makes it this many without progress stops the case.
pub(super) const IDLE_ROUNDS_ALLOWED: u32 = 3;

pub(super) fn refuse(change: &mut Change<'_>, call: CallId, gate: Gate, error: Error) {
    change.emit(Event::CallGated { call: call.clone(), gate });
    answer_call(change, call, ToolReport::failure(error, false, false), false, 0);
}

pub(super) fn answer_call(
    change: &mut Change<'_>,
    call: CallId,
    mut report: ToolReport,
    progress: bool,
    ms: u64,
) {
    let run = &change.case.run;
    let last = run.open_calls().all(|open| open.call.id == call);
    let not_run = report.error.as_ref().is_some_and(|error| error.code == Code::NotRun);
    if last && !not_run && !progress && run.round.as_ref().is_some_and(|round| !round.progress) {
        report.no_progress = Some(NoProgress {
            rounds_in_a_row: run.streaks.idle_rounds + 1,
            stops_at: IDLE_ROUNDS_ALLOWED,
            message: "This round brought nothing new. Answer with what is known.".into(),
        });
    }
    let result =
        ToolResult { call, is_error: report.error.is_some(), content: change.json(&report) };
    change.emit(Event::CallAnswered { result, progress, ms });
}

/// Answers the calls that have not passed the gate yet, so that none of them ever will.
pub(super) fn skip_ungated_calls(change: &mut Change<'_>, why: &str) {
    let ungated = change.case.run.open_calls().filter(|open| open.gate.is_none());
    for call in ungated.map(|open| open.call.id.clone()).collect::<Vec<_>>() {
        refuse(change, call, Gate::NotRun { over_budget: false }, Code::NotRun.because(why));
    }
}

/// Answers every open call except those that wait for a write, whose outcome is never made up.
pub(super) fn skip_open_calls(change: &mut Change<'_>, why: &str) {
    skip_ungated_calls(change, why);
    let reading = change.case.run.open_calls().filter(|open| open.read().is_some());
    for call in reading.map(|open| open.call.id.clone()).collect::<Vec<_>>() {
        let report = ToolReport::failure(Code::NotRun.because(why), true, false);
        answer_call(change, call, report, false, 0);
    }
}

/// Escalates the case. Every open call that does not wait for a write gets its result.
pub(super) fn stop(change: &mut Change<'_>, reason: StopCause, detail: String) {
    skip_open_calls(change, "The investigation was stopped before this call finished.");
    change.emit(Event::Stopped { stop: Stop { reason, detail } });
}
