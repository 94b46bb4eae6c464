//! What the loop does next.

use std::time::Duration;

use counterfoil_facts::text::json;
use counterfoil_facts::{CallId, Digest, Result};

use super::brief::{Brief, News};
use super::conversation::{is_paired, open_server_calls};
use super::round::IDLE_ROUNDS_ALLOWED;
use super::{Cause, Driver, Message, Read, Run, StopReason};
use crate::case::{Case, Change, Event, Phase, Stop, StopCause};
use crate::workspace::Duty;

/// Thinking counts towards it, and it doubles after each truncated turn.
const FIRST_MAX_TOKENS: u32 = 8_192;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const READ_BEFOREHAND: &str = "The host has just looked up the payments, and known_so_far holds \
    what it found. A further turn may take hours, so answer or propose from that if you can.";

/// The right to advance a case. A later run takes it away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Epoch(u64);

/// The digest of each driver's present [`super::Setup`], should a conversation have to start.
#[derive(Clone, Copy, Debug)]
pub struct Offer<'a> {
    pub claude: &'a Digest,
    pub playbook: &'a Digest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Send the conversation to its driver, and report to [`Change::turn_ended`].
    Ask(Ask),
    /// Make these reads side by side, and report each to [`Change::read_ended`]. A read that
    /// is already in flight is listed again.
    Read { reads: Vec<(CallId, Read)>, time_left: Duration },
    /// The run is over until a person acts.
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ask {
    pub max_tokens: u32,
    /// How long to wait first.
    pub pause: Duration,
    /// For the pause and the attempt together.
    pub time_left: Duration,
    mark: u64,
}

impl Run {
    /// That of the latest run.
    pub fn epoch(&self) -> Epoch {
        Epoch(self.epoch)
    }

    /// Whether nothing has happened since `ask` that its turn would be ignorant of.
    pub fn still_wants(&self, ask: &Ask) -> bool {
        self.mark == ask.mark
    }

    /// Whether a reply has been released, and nothing has happened since that needs a turn.
    pub(crate) fn rests_on_reply(&self) -> bool {
        let sent = |news: &News| matches!(news, News::ReplySent { .. });
        self.round.is_none() && !self.untold.is_empty() && self.untold.iter().all(sent)
    }

    pub(super) fn pause(&self) -> Duration {
        let Some(doublings) = self.streaks.failed_attempts.checked_sub(1) else {
            return Duration::ZERO;
        };
        let backoff = FIRST_BACKOFF * (1 << doublings.min(4));
        self.streaks.retry_after_ms.map_or(backoff, Duration::from_millis)
    }
}

impl Case {
    /// Whether a call or a write is still to be finished.
    pub(crate) fn is_waiting(&self) -> bool {
        self.run.round.is_some() || self.has_write_underway()
    }

    /// Whether a run was interrupted, what it waited for has happened, or its draft is outdated.
    pub fn wants_resuming(&self) -> bool {
        match self.phase {
            Phase::Running => true,
            Phase::Open => {
                (self.run.round.is_some() || self.owes_a_draft()) && !self.has_write_underway()
            }
            _ => false,
        }
    }

    fn has_write_underway(&self) -> bool {
        self.writes.iter().any(|write| write.state.is_underway())
    }
}

impl Change<'_> {
    /// Starts or resumes a run, or returns `None` if it is a person's turn. Of the stops, only
    /// those that a plain second try can mend are passed; [`Change::retry`] passes any.
    pub fn start_run(&mut self) -> Result<Option<Epoch>> {
        self.require(Duty::Work)?;
        let (case, run) = (&self.case, &self.case.run);
        let driver = run.driver(&self.cx.workspace.settings);
        let runnable = match &case.phase {
            Phase::Running => true,
            _ if case.has_write_underway() => false,
            Phase::Open => true,
            Phase::Escalated(stop) => match stop.reason {
                StopCause::Provider | StopCause::Cancelled => true,
                StopCause::RefundFailed => false,
                _ if run.conversation.as_ref().is_some_and(|it| it.driver != driver) => true,
                StopCause::Budget => self.spent().why_no_turn(self.budget()).is_none(),
                _ => false,
            },
            Phase::Ready => case.is_stranded(),
            Phase::AwaitingCustomer | Phase::Closed => false,
        };
        Ok(runnable.then(|| self.begin_run()))
    }

    pub(crate) fn begin_run(&mut self) -> Epoch {
        self.emit(Event::RunStarted);
        self.case.run.epoch()
    }

    /// Decides everything that needs no I/O, and returns what does.
    pub fn advance(&mut self, epoch: Epoch, offer: Offer<'_>) -> Effect {
        if self.case.phase != Phase::Running || epoch.0 != self.case.run.epoch {
            return Effect::Rest;
        }
        let reads = self.work_round();
        let time_left = self.spent().time_left(self.budget());
        if !reads.is_empty() {
            return Effect::Read { reads, time_left };
        }
        if self.case.is_waiting() {
            self.emit(Event::RunPaused);
            return Effect::Rest;
        }
        if let Some(stop) = self.reason_to_stop() {
            self.emit(Event::Stopped { stop });
            return Effect::Rest;
        }
        // Whether the next turn is worth its full price is for a person to say.
        if self.case.batches.returned_from().is_some() {
            self.emit(Event::RunPaused);
            return Effect::Rest;
        }
        self.brief_driver(offer);
        Effect::Ask(self.next_ask())
    }

    pub(crate) fn next_ask(&self) -> Ask {
        let (run, time_left) = (&self.case.run, self.spent().time_left(self.budget()));
        let max_tokens = FIRST_MAX_TOKENS << run.streaks.truncations.min(2);
        Ask { max_tokens, pause: run.pause(), time_left, mark: run.mark }
    }

    /// Escalates the case. Every open call that does not wait for a write gets its result.
    pub(crate) fn stop(&mut self, reason: StopCause, detail: String) {
        self.skip_open_calls("The run was stopped before this call finished.");
        self.emit(Event::Stopped { stop: Stop { reason, detail } });
    }

    pub(super) fn spent(&self) -> super::Spent {
        self.case.run.spent(self.case.run.driver(&self.cx.workspace.settings))
    }

    pub(super) fn budget(&self) -> crate::workspace::Budget {
        self.case.run.budget(&self.cx.workspace.settings)
    }

    fn reason_to_stop(&self) -> Option<Stop> {
        let run = &self.case.run;
        let (reason, detail) = if let Some(detail) = self.spent().why_no_turn(self.budget()) {
            (StopCause::Budget, detail)
        } else if run.streaks.idle_rounds >= IDLE_ROUNDS_ALLOWED {
            let detail = format!("{IDLE_ROUNDS_ALLOWED} rounds in a row brought nothing new.");
            (StopCause::NoProgress, detail)
        } else if run.restart.is_none() && !is_paired(run.history()) {
            (StopCause::Protocol, "A call in the stored history has no result.".into())
        } else {
            return None;
        };
        Some(Stop { reason, detail })
    }

    /// Leaves the history ending on something for the driver to respond to.
    fn brief_driver(&mut self, offer: Offer<'_>) {
        let (run, today) = (&self.case.run, self.cx.now.date());
        let driver = run.driver(&self.cx.workspace.settings);
        let mut news = run.untold.clone();
        let answered = matches!(
            run.history().last(),
            Some(Message::Turn(turn)) if turn.stop_reason != StopReason::PauseTurn
        );
        // A paused turn has to go back with nothing after it.
        let paused = !answered && matches!(run.history().last(), Some(Message::Turn(_)));
        let read_beforehand = self.case.batch().is_some() && !paused;
        if read_beforehand {
            news.push(News::HostNotice { text: READ_BEFOREHAND.into() });
        }
        if answered && news.iter().all(|news| matches!(news, News::ReplySent { .. })) {
            let text = "The agent asks you to look at this case again, from a fresh lookup.".into();
            news.push(News::HostNotice { text });
        }
        let cause = match &run.conversation {
            None => Some(Cause::First),
            Some(conversation) if conversation.driver != driver => Some(Cause::HandOver),
            Some(conversation) => run.restart.or_else(|| {
                let owed = !open_server_calls(&conversation.history, &[]).is_empty();
                (owed && !news.is_empty()).then_some(Cause::ServerCallOpen)
            }),
        };
        if let Some(cause) = cause {
            news.retain(|news| match news {
                // The faults of one driver's answer are not another's to mend.
                News::AnswerRefused { .. } => cause != Cause::HandOver,
                _ => matches!(news, News::HostNotice { .. }),
            });
            news.splice(0..0, run.story.iter().cloned());
            let brief = json(&Brief { today, news, known_so_far: self.case.known_so_far() });
            let setup = match driver {
                Driver::Claude => offer.claude.clone(),
                Driver::Playbook => offer.playbook.clone(),
            };
            self.emit(Event::ConversationStarted { driver, setup, cause, brief });
        } else if !news.is_empty() {
            let known_so_far = read_beforehand.then(|| self.case.known_so_far()).flatten();
            self.emit(Event::Told { brief: json(&Brief { today, news, known_so_far }) });
        }
    }
}
