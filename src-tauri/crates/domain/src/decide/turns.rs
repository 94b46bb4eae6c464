//! A deliberate branch for every way a turn can end.

use counterfoil_facts::text::shorten;

use super::change::Change;
use super::{answers, calls};
use crate::case::{Mark, open_server_calls, repeated_id};
use crate::events::{
    Block, Discard, DriverFailure, DriverFailureKind, Event, StopCause, StopReason, Turn,
};
use crate::workspace::{Driver, Usage};

/// How often each kind of fault is retried in a row before the case stops.
const TRUNCATION_RETRIES: u32 = 2;
const SCHEMA_RETRIES: u32 = 2;
const TRANSIENT_RETRIES: u32 = 3;
const NEW_CONVERSATIONS: u32 = 1;

pub(super) fn take_turn(change: &mut Change<'_>, asked: Mark, turn: &Turn, ms: u64) {
    let max_tokens = change.case.run.max_tokens();
    let inconsistency = inconsistency(change, turn);
    let discarded = match turn.stop_reason {
        _ if !change.case.run.still_wants(asked) => Some(Discard::Superseded),
        StopReason::MaxTokens => Some(Discard::Truncated),
        StopReason::ModelContextWindowExceeded => Some(Discard::Context),
        StopReason::SchemaEnforcementFailed => Some(Discard::Schema),
        StopReason::Refusal => Some(Discard::Refusal),
        StopReason::StopSequence | StopReason::Other(_) => Some(Discard::Protocol),
        _ if inconsistency.is_some() => Some(Discard::Protocol),
        StopReason::ToolUse => None,
        StopReason::EndTurn => turn.last_text().is_none().then_some(Discard::Empty),
        StopReason::PauseTurn => {
            let said = |block: &Block| !matches!(block, Block::Text { .. } | Block::Thinking);
            let empty = turn.last_text().is_none() && !turn.blocks.iter().any(said);
            empty.then_some(Discard::Empty)
        }
    };
    let kept = if discarded.is_none() { turn.blocks.as_slice() } else { &[] };
    let ours = turn.calls().map(|call| &call.id).filter(|_| discarded.is_none());
    let outstanding =
        ours.chain(open_server_calls(change.case.run.history(), kept)).cloned().collect();
    let micro_usd = cost(change, turn.usage);
    change.emit(Event::TurnReceived {
        turn: Box::new(turn.clone()),
        discarded,
        outstanding,
        micro_usd,
        ms,
    });

    let streaks = change.case.run.streaks;
    match discarded {
        None | Some(Discard::Empty) if turn.stop_reason == StopReason::EndTurn => {
            answers::take_answer(change, turn.last_text())
        }
        // The next advance gates the calls, or resends a paused turn.
        None | Some(Discard::Empty | Discard::Superseded) => {}
        Some(Discard::Truncated) if streaks.truncations <= TRUNCATION_RETRIES => {}
        Some(Discard::Truncated) => calls::stop(
            change,
            StopCause::Truncated,
            format!("The turn was still cut off with a limit of {max_tokens} tokens."),
        ),
        Some(Discard::Context) => compact_or_stop(change),
        Some(Discard::Schema) if streaks.schema_failures <= SCHEMA_RETRIES => {}
        Some(Discard::Schema) => calls::stop(
            change,
            StopCause::Protocol,
            format!("The output failed its schema {} times in a row.", streaks.schema_failures),
        ),
        Some(Discard::Refusal) => calls::stop(
            change,
            StopCause::Refusal,
            turn.explanation
                .as_ref()
                .map_or("Claude gave no reason.".into(), |why| shorten(why, 500)),
        ),
        Some(Discard::Protocol) => {
            calls::stop(change, StopCause::Protocol, inconsistency.unwrap_or_default());
        }
    }
}

/// What is wrong with a turn that claims to be whole.
fn inconsistency(change: &Change<'_>, turn: &Turn) -> Option<String> {
    let calls = turn.calls().count();
    Some(match &turn.stop_reason {
        StopReason::StopSequence => "The turn ended on a stop sequence, and none was set.".into(),
        StopReason::Other(reason) => {
            format!("The turn ended for an unknown reason, {:?}.", shorten(reason, 64))
        }
        StopReason::ToolUse if calls == 0 => "The turn asked for tools and named none.".into(),
        StopReason::EndTurn | StopReason::PauseTurn if calls > 0 => {
            "The turn held a tool call but did not end with tool_use.".into()
        }
        _ if turn.calls().any(|call| call.id.as_str().is_empty()) => {
            "A tool call has no id.".into()
        }
        _ => {
            let id = repeated_id(change.case.run.history(), turn)?;
            format!("Two calls share the id {:?}.", shorten(id.as_str(), 64))
        }
    })
}

pub(super) fn take_failure(change: &mut Change<'_>, asked: Mark, failure: &DriverFailure, ms: u64) {
    if !change.case.run.still_wants(asked) {
        return;
    }
    let micro_usd = cost(change, failure.usage);
    change.emit(Event::AttemptFailed { micro_usd, failure: failure.clone(), ms });
    let message = failure.message.clone();
    let streaks = change.case.run.streaks;
    let pause = change.case.run.pause();
    let time_left = change.spent().time_left(change.budget());
    let detail = match failure.kind {
        DriverFailureKind::TooLong => return compact_or_stop(change),
        DriverFailureKind::HistoryRefused if streaks.history_refusals <= NEW_CONVERSATIONS => {
            return;
        }
        DriverFailureKind::HistoryRefused | DriverFailureKind::Permanent => message,
        // The next advance stops for the budget.
        DriverFailureKind::Transient if time_left.is_zero() => return,
        DriverFailureKind::Transient if streaks.failed_attempts > TRANSIENT_RETRIES => {
            format!("{message} That was attempt {}.", streaks.failed_attempts)
        }
        DriverFailureKind::Transient if pause >= time_left => {
            format!("{message} Waiting {} s would pass the deadline.", pause.as_secs().max(1))
        }
        DriverFailureKind::Transient => return,
    };
    calls::stop(change, StopCause::Provider, detail);
}

fn compact_or_stop(change: &mut Change<'_>) {
    if change.case.run.streaks.overflows > NEW_CONVERSATIONS {
        let detail = "Even the compact state of the case does not fit the context window.";
        calls::stop(change, StopCause::Context, detail.into());
    }
}

fn cost(change: &Change<'_>, usage: Usage) -> Option<u64> {
    if let Some(model) = change.case.batches.returned_from() {
        return batch_cost(change, model, usage);
    }
    match change.case.run.conversation.as_ref()?.driver {
        Driver::Playbook => Some(0),
        Driver::Claude => Some(change.cx.workspace.settings.price()?.cost_micro_usd(usage)),
    }
}

/// Tokens cost half in a batch, and searches the same.
pub(super) fn batch_cost(change: &Change<'_>, model: &str, usage: Usage) -> Option<u64> {
    let price = change.cx.workspace.settings.price_of(model)?;
    let tokens = price.cost_micro_usd(Usage { web_searches: 0, ..usage });
    Some(price.cost_micro_usd(usage) - tokens / 2)
}
