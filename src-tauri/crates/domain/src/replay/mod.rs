//! Gives a case's recorded commands to the rules again, and compares what comes of them with the
//! record.
//!
//! Each is run on the case as recorded up to then, so one difference does not cause more.
//! Decisions under earlier rules are not made again: their money is audited.

mod audit;
mod difference;
mod history;
mod moment;

use std::collections::BTreeMap;

use counterfoil_facts::{CaseId, Code, Digest, Result};
use serde_json::Value;

use self::difference::{Instead, describe, follows_a_finding, form, needs_no_words};
use crate::case::{Case, Mark, Phase};
use crate::decide::{Command, Decision, Effect, Inputs, decide};
use crate::events::{Event, RULES_VERSION, Terms};
use crate::journal::{Actor, Entry, Record};
use crate::rules::{Context, Setups};

pub use difference::{Difference, DifferenceCause};
pub use history::History;
pub use moment::view_at;

/// The first format whose records carry their decisions' inputs.
const FORMAT_WITH_INPUTS: u32 = 3;

/// A case's journal.
#[derive(Clone, Copy, Debug)]
pub struct Recorded<'a> {
    pub id: &'a CaseId,
    pub records: &'a [Record],
    /// One for each record.
    pub entries: &'a [Entry<Event>],
}

/// What was found of one decision.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Replayed {
    /// It was made again, and came out as recorded.
    Same,
    /// It was made under earlier rules, and breaks no promise about money.
    Audited,
    Differs(Difference),
}

/// Goes through a journal a decision at a time.
pub struct Replay<'a> {
    recorded: Recorded<'a>,
    history: &'a mut History,
    terms: &'a BTreeMap<Digest, Terms>,
    /// Each record's.
    inputs: Vec<Option<Value>>,
    erased: bool,
    case: Case,
    /// How many events `case` has taken.
    taken: usize,
    /// The turn that the loop has wanted at some moment since the last one.
    asked: Option<Mark>,
}

impl Iterator for Replay<'_> {
    type Item = Result<Replayed>;

    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.recorded.entries.get(self.taken..)?;
        let first = rest.first()?;
        let is_terms = |entry: &Entry<Event>| matches!(entry.event, Event::TermsApplied { .. });
        let follows = |(entry, inputs): &(&Entry<Event>, &Option<Value>)| {
            let same_moment = entry.at == first.at && entry.actor == first.actor;
            same_moment && inputs.is_none() && !is_terms(first) && !is_terms(entry)
        };
        let later = rest.iter().zip(&self.inputs[self.taken..]).skip(1);
        let decision = &rest[..1 + later.take_while(follows).count()];
        let replayed = self.take(decision);
        self.taken += decision.len();
        Some(replayed)
    }
}

impl<'a> Replay<'a> {
    /// `terms` holds the documents that the case's `terms_applied` events name.
    pub fn new(
        recorded: Recorded<'a>,
        history: &'a mut History,
        terms: &'a BTreeMap<Digest, Terms>,
    ) -> Self {
        Self {
            recorded,
            history,
            terms,
            inputs: recorded.records.iter().map(Record::inputs).collect(),
            erased: recorded.records.iter().any(|record| record.erasable.is_none()),
            case: Case::new(recorded.id.clone()),
            taken: 0,
            asked: None,
        }
    }

    fn take(&mut self, decision: &[Entry<Event>]) -> Result<Replayed> {
        let first = &decision[0];
        let rules = self.rules_of(&first.event);
        let is_earlier = self.recorded.records[self.taken].format < FORMAT_WITH_INPUTS
            || rules < u64::from(RULES_VERSION);
        let is_known = (1..=u64::from(RULES_VERSION)).contains(&rules);
        let replayed = if !is_known {
            let why = format!(
                "It names version {rules} of the rules, which this Counterfoil does not know."
            );
            self.mismatch(0, why)
        } else if is_earlier {
            return Ok(self.audit(decision));
        } else if let Event::TermsApplied { terms, workspace_seq, .. } = &first.event {
            self.note_wanted_turn(first);
            self.check_terms(terms, *workspace_seq)
        } else {
            self.note_wanted_turn(first);
            self.decide_again(decision)?
        };
        // An event that cannot be applied is one that the rules do not decide.
        let _ = decision.iter().try_for_each(|entry| self.case.apply(entry));
        Ok(replayed)
    }

    /// The version of the rules under which the decision that begins with `first` claims to be.
    fn rules_of(&self, first: &Event) -> u64 {
        let terms = match first {
            Event::TermsApplied { terms, .. } => Some(terms),
            _ if first.rests_on_terms() => self.case.recorded_terms.as_ref().map(|it| &it.terms),
            _ => None,
        };
        let of_terms = terms.and_then(|terms| self.terms.get(terms)).map(|it| it.rules.into());
        let of_inputs = || self.inputs[self.taken].as_ref()?["rules"].as_u64();
        of_terms.or_else(of_inputs).unwrap_or(RULES_VERSION.into())
    }

    /// Terms are an input, but they have to be the workspace's own.
    fn check_terms(&mut self, digest: &Digest, workspace_seq: Option<u64>) -> Replayed {
        let workspace = workspace_seq.and_then(|seq| self.history.state(seq));
        match (workspace, self.terms.get(digest)) {
            (Some(workspace), Some(terms)) if Terms::of(&workspace.settings) == *terms => {
                Replayed::Same
            }
            _ => self.mismatch(
                0,
                "The recorded policy and budget are not the workspace's at that moment.",
            ),
        }
    }

    fn audit(&mut self, decision: &[Entry<Event>]) -> Replayed {
        let mut found = None;
        for (place, entry) in decision.iter().enumerate() {
            let workspaces = moment::workspaces(&self.case, entry, self.history);
            let breach = audit::breach(&self.case, entry, &workspaces).map(str::to_owned);
            let unapplied = self.case.apply(entry).err().map(|error| error.message);
            found = found.or(breach.or(unapplied).map(|why| self.mismatch(place, why)));
        }
        found.unwrap_or(Replayed::Audited)
    }

    fn decide_again(&mut self, recorded: &[Entry<Event>]) -> Result<Replayed> {
        let decided = match self.give_command(&recorded[0]) {
            Ok(decided) => decided,
            Err(instead) => return self.difference(recorded, 0, &instead),
        };
        let mut agreed = 0;
        for (one, other) in decided.iter().zip(recorded) {
            let alike =
                one == other || self.erased && form(&one.event, true)? == form(&other.event, true)?;
            if !alike {
                break;
            }
            agreed += 1;
        }
        match decided.into_iter().nth(agreed) {
            Some(entry) => {
                self.difference(recorded, agreed, &Instead::Decided(Box::new(entry.event)))
            }
            None if agreed < recorded.len() => self.difference(recorded, agreed, &Instead::Nothing),
            None => Ok(Replayed::Same),
        }
    }

    /// Runs the recorded command on a copy of the case, as whoever gave it, and at that time.
    fn give_command(&mut self, first: &Entry<Event>) -> Result<Vec<Entry<Event>>, Instead> {
        let refused = |why: &str| Instead::Refused(Code::WrongState.because(why));
        let inputs = self.inputs[self.taken].take().ok_or(Instead::Nothing)?;
        let inputs: Inputs =
            serde_json::from_value(inputs).map_err(|_| refused("Its command cannot be read."))?;
        let workspace = self.history.state(inputs.workspace_seq);
        let workspace = workspace.ok_or_else(|| refused("Its workspace's events are missing."))?;
        if let Command::TakeTurn { asked, .. } | Command::TakeFailure { asked, .. } = inputs.command
            && self.case.run.still_wants(asked)
            && self.asked.take() != Some(asked)
        {
            return Err(refused("The loop had not asked for a turn."));
        }
        let mut cx = moment::context(&self.case, first, &workspace);
        cx.desk = &inputs.desk;
        cx.shared = inputs.shared;
        cx.entropy = inputs.entropy.unwrap_or_default();
        if let Some(setup) = &inputs.setup {
            cx.setups = Setups { claude: setup, playbook: setup };
        }
        let decision = decide(self.case.clone(), cx, inputs.command);
        Ok(decision.map_err(Instead::Refused)?.entries)
    }

    /// Asking for a turn leaves no event, so the rules are asked whether they would just before `next`.
    fn note_wanted_turn(&mut self, next: &Entry<Event>) {
        let is_noted = self.asked.is_some_and(|asked| self.case.run.still_wants(asked));
        if !is_noted && self.case.phase == Phase::Running {
            self.asked = self.wanted_turn(next);
        }
    }

    fn wanted_turn(&mut self, entry: &Entry<Event>) -> Option<Mark> {
        let workspace = self.history.state(self.case.recorded_terms.as_ref()?.workspace_seq?)?;
        let cx = Context { actor: &Actor::Host, ..moment::context(&self.case, entry, &workspace) };
        let advance = Command::Advance { epoch: self.case.run.epoch() };
        match decide(self.case.clone(), cx, advance).ok()? {
            Decision { effect: Effect::Ask(ask), entries, .. } if entries.is_empty() => {
                Some(ask.mark)
            }
            _ => None,
        }
    }

    /// The decision and the record part at the event that is `place` after its first.
    fn difference(
        &self,
        decision: &[Entry<Event>],
        place: usize,
        instead: &Instead,
    ) -> Result<Replayed> {
        let recorded = decision.get(place).map(|entry| &entry.event);
        let replayed = match instead {
            Instead::Decided(event) => Some(&**event),
            Instead::Refused(_) | Instead::Nothing => None,
        };
        let rests_on_words = recorded.is_some_and(follows_a_finding)
            || !recorded.into_iter().chain(replayed).any(needs_no_words);
        let cause = if self.erased && rests_on_words {
            DifferenceCause::Erased
        } else {
            DifferenceCause::Mismatch
        };
        Ok(self.differs(place, cause, describe(recorded, instead, self.erased)?))
    }

    fn mismatch(&self, place: usize, message: impl Into<String>) -> Replayed {
        self.differs(place, DifferenceCause::Mismatch, message.into())
    }

    fn differs(&self, place: usize, cause: DifferenceCause, message: String) -> Replayed {
        let seq = (self.taken + place + 1) as u64;
        Replayed::Differs(Difference { case: self.recorded.id.clone(), seq, cause, message })
    }
}
