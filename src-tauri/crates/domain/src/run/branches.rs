//! A deliberate branch for every way a turn can end.

use std::time::Duration;

use counterfoil_facts::text::shorten;
use serde::{Deserialize, Serialize};

use super::conversation::{open_server_calls, repeated_id};
use super::{Ask, Block, Driver, DriverFailure, DriverFailureKind, StopReason, Turn, Usage};
use crate::case::{Change, Event, StopCause};

/// How often each kind of fault is retried in a row before the case stops.
const TRUNCATION_RETRIES: u32 = 2;
const SCHEMA_RETRIES: u32 = 2;
const TRANSIENT_RETRIES: u32 = 3;
const NEW_CONVERSATIONS: u32 = 1;

/// Why a turn was kept out of the history. None of a discarded turn's calls runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Discard {
    Truncated,
    Context,
    Schema,
    Refusal,
    Protocol,
    /// The API refuses a history that holds an empty message.
    Empty,
    /// A person acted while it was in flight.
    Superseded,
}

impl Change<'_> {
    /// Takes in what came of an [`Ask`], which took `elapsed`.
    pub fn turn_ended(
        &mut self,
        ask: &Ask,
        result: Result<Turn, DriverFailure>,
        elapsed: Duration,
    ) {
        let ms = u64::try_from(elapsed.as_millis()).unwrap_or(u64::MAX);
        match result {
            Ok(turn) => self.take_turn(ask, turn, ms),
            Err(failure) if self.case.run.still_wants(ask) => self.take_failure(failure, ms),
            Err(_) => {}
        }
    }

    fn take_turn(&mut self, ask: &Ask, turn: Turn, ms: u64) {
        let inconsistency = self.inconsistency(&turn);
        let discarded = match turn.stop_reason {
            _ if !self.case.run.still_wants(ask) => Some(Discard::Superseded),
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
            ours.chain(open_server_calls(self.case.run.history(), kept)).cloned().collect();
        let (ended, explanation) =
            (turn.stop_reason == StopReason::EndTurn, turn.explanation.clone());
        let (text, micro_usd) = (turn.last_text().map(str::to_owned), self.cost(turn.usage));
        self.emit(Event::TurnReceived {
            turn: Box::new(turn),
            discarded,
            outstanding,
            micro_usd,
            ms,
        });

        let streaks = self.case.run.streaks;
        match discarded {
            None | Some(Discard::Empty) if ended => self.take_answer(text.as_deref()),
            // The next advance gates the calls, or resends a paused turn.
            None | Some(Discard::Empty | Discard::Superseded) => {}
            Some(Discard::Truncated) if streaks.truncations <= TRUNCATION_RETRIES => {}
            Some(Discard::Truncated) => self.stop(
                StopCause::Truncated,
                format!("The turn was still cut off with a limit of {} tokens.", ask.max_tokens),
            ),
            Some(Discard::Context) => self.compact_or_stop(),
            Some(Discard::Schema) if streaks.schema_failures <= SCHEMA_RETRIES => {}
            Some(Discard::Schema) => self.stop(
                StopCause::Protocol,
                format!("The output failed its schema {} times in a row.", streaks.schema_failures),
            ),
            Some(Discard::Refusal) => self.stop(
                StopCause::Refusal,
                explanation.map_or("Claude gave no reason.".into(), |why| shorten(&why, 500)),
            ),
            Some(Discard::Protocol) => {
                self.stop(StopCause::Protocol, inconsistency.unwrap_or_default());
            }
        }
    }

    /// What is wrong with a turn that claims to be whole.
    fn inconsistency(&self, turn: &Turn) -> Option<String> {
        let calls = turn.calls().count();
        Some(match &turn.stop_reason {
            StopReason::StopSequence => {
                "The turn ended on a stop sequence, and none was set.".into()
            }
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
                let id = repeated_id(self.case.run.history(), turn)?;
                format!("Two calls share the id {:?}.", shorten(id.as_str(), 64))
            }
        })
    }

    fn take_failure(&mut self, failure: DriverFailure, ms: u64) {
        let (kind, message) = (failure.kind, failure.message.clone());
        self.emit(Event::AttemptFailed { micro_usd: self.cost(failure.usage), failure, ms });
        let (streaks, pause) = (self.case.run.streaks, self.case.run.pause());
        let time_left = self.spent().time_left(self.budget());
        let detail = match kind {
            DriverFailureKind::TooLong => return self.compact_or_stop(),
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
        self.stop(StopCause::Provider, detail);
    }

    fn compact_or_stop(&mut self) {
        if self.case.run.streaks.overflows > NEW_CONVERSATIONS {
            let detail = "Even the compact state of the case does not fit the context window.";
            self.stop(StopCause::Context, detail.into());
        }
    }

    fn cost(&self, usage: Usage) -> Option<u64> {
        if let Some(model) = self.case.batches.returned_from() {
            return self.batch_cost(model, usage);
        }
        match self.case.run.conversation.as_ref()?.driver {
            Driver::Playbook => Some(0),
            Driver::Claude => Some(self.cx.workspace.settings.price()?.cost_micro_usd(usage)),
        }
    }
}
