//! One round of tool calls: the gate, and exactly one result for each call.

use std::time::Duration;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::payments::{Began, LOOKBACK, Period, ReadFailure, Reading, Source};
use counterfoil_facts::text::json;
use counterfoil_facts::time::DAY;
use counterfoil_facts::{CallId, Code, Error, PaymentId, Result, Time, WriteId};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::brief::{NoProgress, ToolError, ToolReport};
use super::{Tool, ToolCall, ToolResult};
use crate::case::{Change, Event};
use crate::policy::{Wish, not_in_case};
use crate::writes::Proposal;

/// The round that makes it this many without progress stops the case.
pub(super) const IDLE_ROUNDS_ALLOWED: u32 = 3;

#[derive(Clone, Debug)]
pub(super) struct Round {
    pub calls: Vec<OpenCall>,
    pub progress: bool,
}

#[derive(Clone, Debug)]
pub(super) struct OpenCall {
    pub call: ToolCall,
    pub gate: Option<Gate>,
    pub result: Option<ToolResult>,
}

/// The gate's decision on one call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Gate {
    Allow {
        read: Read,
    },
    /// People decide, and the call stays open until the write has an outcome.
    Ask {
        write: WriteId,
    },
    Deny {
        code: Code,
    },
    NotRun {
        over_budget: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Read {
    Lookup { period: Period },
    Payment { payment: PaymentId },
}

enum Verdict {
    Allow(Read),
    Ask(Box<Proposal>),
    /// It depends on what the round's reads bring.
    Later,
}

impl Round {
    pub fn call(&mut self, id: &CallId) -> Option<&mut OpenCall> {
        self.calls.iter_mut().find(|open| open.call.id == *id)
    }
}

impl OpenCall {
    pub fn new(call: ToolCall) -> Self {
        Self { call, gate: None, result: None }
    }

    pub fn write(&self) -> Option<&WriteId> {
        match &self.gate {
            Some(Gate::Ask { write }) => Some(write),
            _ => None,
        }
    }

    fn read(&self) -> Option<&Read> {
        match &self.gate {
            Some(Gate::Allow { read }) => Some(read),
            _ => None,
        }
    }
}

impl ToolReport {
    pub(super) fn failure(error: Error, attempted: bool, side_effect_possible: bool) -> Self {
        let Error { code, message } = error;
        let error = Some(ToolError { code, message, attempted, side_effect_possible });
        Self { error, ..Self::default() }
    }
}

impl Change<'_> {
    /// Gates what can be gated, answers what can be answered, and returns the reads still owed.
    pub(super) fn work_round(&mut self) -> Vec<(CallId, Read)> {
        let ungated = self.case.run.open_calls().filter(|open| open.gate.is_none());
        let mut calls: Vec<_> =
            ungated.map(|open| (open.call.id.clone(), Tool::parse(&open.call))).collect();
        // Lookups go first and proposals last, so that each is judged on the round's evidence.
        calls.sort_by_key(|(_, tool)| match tool {
            Err(_) | Ok(Tool::LookupPayments { .. }) => 0,
            Ok(Tool::GetPaymentStatus { .. }) => 1,
            Ok(Tool::ProposeRefund { .. } | Tool::ProposeVoid { .. }) => 2,
        });
        for (id, tool) in calls {
            self.gate(id, tool);
        }
        let waiting = self.case.run.open_calls().filter_map(|it| Some((&it.call.id, it.write()?)));
        let finished = waiting.filter_map(|(call, write)| {
            let write = self.case.write(write).ok().filter(|write| !write.state.is_underway())?;
            Some((call.clone(), self.case.write_report(write, &self.cx)))
        });
        for (call, report) in finished.collect::<Vec<_>>() {
            self.answer_call(call, report, true, Duration::ZERO);
        }
        let owed = self.case.run.open_calls();
        owed.filter_map(|open| Some((open.call.id.clone(), open.read()?.clone()))).collect()
    }

    fn gate(&mut self, call: CallId, tool: Result<Tool>) {
        if let Some(why) = self.spent().why_no_call(self.budget()) {
            return self.refuse(
                call,
                Gate::NotRun { over_budget: true },
                Code::NotRun.because(why),
            );
        }
        match tool.and_then(|tool| self.judge(tool)) {
            Ok(Verdict::Later) => {}
            Ok(Verdict::Allow(read)) => {
                self.emit(Event::CallGated { call, gate: Gate::Allow { read } })
            }
            Ok(Verdict::Ask(mut proposal)) => {
                proposal.call = Some(call.clone());
                self.emit(Event::CallGated {
                    call,
                    gate: Gate::Ask { write: proposal.id.clone() },
                });
                self.emit(Event::WriteProposed { proposal });
            }
            Err(denial) => self.refuse(call, Gate::Deny { code: denial.code }, denial),
        }
    }

    fn judge(&self, tool: Tool) -> Result<Verdict> {
        let reading = self.case.run.open_calls().any(|open| open.read().is_some());
        let (evidence, now) = (&self.case.evidence, self.cx.now);
        let (wish, explanation) = match tool {
            Tool::LookupPayments { since, until } => {
                return Ok(Verdict::Allow(Read::Lookup { period: period(since, until, now)? }));
            }
            Tool::GetPaymentStatus { payment_id } if evidence.payment(&payment_id).is_some() => {
                return Ok(Verdict::Allow(Read::Payment { payment: payment_id }));
            }
            _ if reading => return Ok(Verdict::Later),
            // An id from nowhere is never sent to the provider: the customer's own payments are
            // looked up, and it is answered from those.
            Tool::GetPaymentStatus { .. } => {
                return match evidence.completeness() {
                    Completeness::NotLookedUp | Completeness::Failed => {
                        Ok(Verdict::Allow(Read::Lookup { period: evidence.whole_period(now) }))
                    }
                    Completeness::Partial | Completeness::Complete => Err(not_in_case()),
                };
            }
            Tool::ProposeRefund { payment_id: payment, amount, reason, explanation } => {
                (Wish::Refund { payment, amount, reason, payer: None }, explanation)
            }
            Tool::ProposeVoid { payment_id: payment, explanation } => {
                (Wish::Void { payment }, explanation)
            }
        };
        Ok(Verdict::Ask(Box::new(self.admit(&wish, &explanation, None, None)?)))
    }

    /// Takes in a read, and charges `elapsed` to the budget.
    pub fn read_ended(
        &mut self,
        call: &CallId,
        began: Began,
        result: Result<Reading, ReadFailure>,
        elapsed: Duration,
    ) {
        let Some((tool, read)) = self.owed(call) else { return };
        let source = Source::Call { call: call.clone() };
        let (report, progress) = match result {
            Err(failure) => {
                let lookup = matches!(read, Read::Lookup { .. });
                self.emit(Event::ReadFailed { source, lookup, failure: failure.clone() });
                (ToolReport::failure(failure.into(), true, false), false)
            }
            Ok(reading) => {
                let (before, missing) =
                    (self.case.evidence.completeness(), reading.missing.clone());
                let mut progress = self.observe(source, began, reading);
                // A first answer is progress, even "nothing found"; so is a fuller one.
                let after = self.case.evidence.completeness();
                progress |= after != before && before != Completeness::Complete;
                let report = match (tool, &read) {
                    (Tool::GetPaymentStatus { payment_id: id }, _) => {
                        let report = self.case.status_report(&id, &missing, &self.cx);
                        progress |=
                            report.error.is_none() && !self.case.run.asked_about.contains(&id);
                        report
                    }
                    _ => self.case.lookup_report(&self.cx),
                };
                (report, progress)
            }
        };
        // What was read may have stopped the run, which answers every open call.
        if self.owed(call).is_some() {
            self.answer_call(call.clone(), report, progress, elapsed);
        }
    }

    fn owed(&self, call: &CallId) -> Option<(Tool, Read)> {
        let open = self.case.run.open_calls().find(|open| open.call.id == *call)?;
        Some((Tool::parse(&open.call).ok()?, open.read()?.clone()))
    }

    fn refuse(&mut self, call: CallId, gate: Gate, error: Error) {
        self.emit(Event::CallGated { call: call.clone(), gate });
        self.answer_call(call, ToolReport::failure(error, false, false), false, Duration::ZERO);
    }

    fn answer_call(
        &mut self,
        call: CallId,
        mut report: ToolReport,
        progress: bool,
        elapsed: Duration,
    ) {
        let run = &self.case.run;
        let last = run.open_calls().all(|open| open.call.id == call);
        let not_run = report.error.as_ref().is_some_and(|error| error.code == Code::NotRun);
        if last && !not_run && !progress && run.round.as_ref().is_some_and(|round| !round.progress)
        {
            report.no_progress = Some(NoProgress {
                rounds_in_a_row: run.streaks.idle_rounds + 1,
                stops_at: IDLE_ROUNDS_ALLOWED,
                message: "This round brought nothing new. Answer with what is known.".into(),
            });
        }
        let result = ToolResult { call, is_error: report.error.is_some(), content: json(&report) };
        let ms = u64::try_from(elapsed.as_millis()).unwrap_or(u64::MAX);
        self.emit(Event::CallAnswered { result, progress, ms });
    }

    /// Answers the calls that have not passed the gate yet, so that none of them ever will.
    pub(crate) fn skip_ungated_calls(&mut self, why: &str) {
        let ungated = self.case.run.open_calls().filter(|open| open.gate.is_none());
        for call in ungated.map(|open| open.call.id.clone()).collect::<Vec<_>>() {
            self.refuse(call, Gate::NotRun { over_budget: false }, Code::NotRun.because(why));
        }
    }

    /// Answers every open call except those that wait for a write, whose outcome is never made up.
    pub(crate) fn skip_open_calls(&mut self, why: &str) {
        self.skip_ungated_calls(why);
        let reading = self.case.run.open_calls().filter(|open| open.read().is_some());
        for call in reading.map(|open| open.call.id.clone()).collect::<Vec<_>>() {
            let report = ToolReport::failure(Code::NotRun.because(why), true, false);
            self.answer_call(call, report, false, Duration::ZERO);
        }
    }
}

fn period(since: Option<Date>, until: Option<Date>, now: Time) -> Result<Period> {
    let until = until.map(Time::end_of).filter(|end| *end <= now);
    let usual = until.map_or(Period::recent(now).since, |end| end.minus(LOOKBACK));
    let since = since.map_or(usual, Time::start_of);
    if since >= until.unwrap_or(now.plus(DAY)) {
        return Err(Code::InvalidInput.because("`since` is after `until`, or in the future."));
    }
    Ok(Period { since, until })
}
