//! Makes a case's decisions again, from its recorded inputs, and compares them with the record.
//!
//! Each command is run on the case as recorded up to then, so one difference does not cause more.
//! Decisions under other rules are not made again: only their money is audited.

mod audit;
mod difference;
mod history;
mod inputs;
mod reads;

use std::collections::BTreeMap;
use std::sync::Arc;

use counterfoil_facts::{CaseId, DeskId, Digest, WriteId};
use serde_json::Value;

use self::difference::{Instead, describe, follows_a_finding, needs_no_words};
use self::inputs::Input;
use crate::case::{Case, Change, Context, Event, Phase, RULES_VERSION, Terms};
use crate::journal::{self, Entry};
use crate::run::{Ask, Discard, Effect};
use crate::workspace::Workspace;

pub use difference::{Difference, DifferenceCause};
pub use history::History;

/// The most states of the workspace that are tried for a decision that does not name its own.
const WORKSPACES_TRIED: usize = 16;

/// A case's journal.
#[derive(Clone, Copy, Debug)]
pub struct Recorded<'a> {
    pub id: &'a CaseId,
    pub entries: &'a [Entry<Event>],
    /// Whether any of its events has lost its words.
    pub erased: bool,
    /// How many of its first events are of an older format, and so of older rules.
    pub older: usize,
}

/// The turns that the loop has asked for, which no event records.
#[derive(Default)]
struct Loop {
    ask: Option<Ask>,
    /// An earlier one, whose turn may still arrive.
    outdated: Option<Ask>,
}

struct Replay<'a> {
    recorded: Recorded<'a>,
    history: &'a mut History,
    case: Case,
    run: Loop,
    write_ids: Vec<WriteId>,
    /// The version of the rules in force. `None` if their document is missing.
    rules: Option<u32>,
}

/// How far one input bears the record out.
struct Trial {
    agreed: usize,
    /// `None` if all that it decided is on the record.
    instead: Option<Instead>,
}

/// Yields once for each decision, with `None` if it comes out as recorded. `terms` holds the
/// documents that the case's `terms_applied` events name.
pub fn replay<'a>(
    recorded: Recorded<'a>,
    history: &'a mut History,
    terms: &'a BTreeMap<Digest, Terms>,
) -> impl Iterator<Item = Option<Difference>> + 'a {
    let entries = recorded.entries;
    let write_ids = entries.iter().filter_map(|entry| match &entry.event {
        Event::WriteProposed { proposal } => Some(proposal.id.clone()),
        _ => None,
    });
    let first_rules = entries.iter().find_map(|entry| match &entry.event {
        Event::TermsApplied { terms: digest, .. } => terms.get(digest).map(|terms| terms.rules),
        _ => None,
    });
    let mut replay = Replay {
        recorded,
        history,
        case: Case::new(recorded.id.clone()),
        run: Loop::default(),
        write_ids: write_ids.collect(),
        rules: first_rules.or(Some(RULES_VERSION)),
    };
    let is_terms = |entry: &Entry<Event>| matches!(entry.event, Event::TermsApplied { .. });
    let together = move |one: &Entry<Event>, next: &Entry<Event>| {
        (one.at, &one.actor) == (next.at, &next.actor) && !is_terms(one) && !is_terms(next)
    };
    let (mut moments, mut moment, mut seq) = (entries.chunk_by(together), &[][..], 1);
    std::iter::from_fn(move || {
        if moment.is_empty() {
            moment = moments.next()?;
        }
        let (taken, difference) = match &moment[0].event {
            Event::TermsApplied { terms: digest, .. } => {
                (1, replay.take_terms(&moment[0], terms.get(digest), seq))
            }
            _ if replay.is_under_other_rules(seq) => {
                (moment.len(), Some(replay.audit(moment, seq)))
            }
            _ => replay.decide(moment, seq),
        };
        (moment, seq) = (&moment[taken..], seq + taken as u64);
        Some(difference)
    })
}

impl Case {
    /// Looks at the case, which has been applied up to `entry`, as its desk then saw it.
    pub fn as_recorded<T>(
        &self,
        entry: &Entry<Event>,
        history: &mut History,
        look: impl FnOnce(&Context<'_>) -> T,
    ) -> Option<T> {
        let workspace = self.workspaces(entry, history).into_iter().next()?;
        Some(self.in_context(entry, &workspace, &"".into(), |cx| look(&cx)))
    }

    /// The workspace that the case last recorded, or else those that fit the time, latest first.
    fn workspaces(&self, entry: &Entry<Event>, history: &mut History) -> Vec<Arc<Workspace>> {
        let footing = self.footing.as_ref().filter(|_| !entry.event.is_review());
        let stated = footing.and_then(|footing| footing.workspace_seq);
        let lengths = stated.map_or_else(|| history.around(entry.at), |seq| seq..=seq);
        lengths.rev().take(WORKSPACES_TRIED).filter_map(|seq| history.state(seq)).collect()
    }

    fn in_context<T>(
        &self,
        entry: &Entry<Event>,
        workspace: &Workspace,
        desk: &DeskId,
        look: impl FnOnce(Context<'_>) -> T,
    ) -> T {
        let (none, footing) = (Digest::from(""), self.footing.as_ref());
        let (terms, elsewhere) = footing.map_or((&none, &[][..]), |it| (&it.terms, &it.elsewhere));
        let (now, actor) = (entry.at, &entry.actor);
        look(Context { now, actor, desk, workspace, terms, elsewhere, entropy: 0 })
    }
}

impl Replay<'_> {
    /// Terms are an input, but they have to be the workspace's own.
    fn take_terms(
        &mut self,
        entry: &Entry<Event>,
        terms: Option<&Terms>,
        seq: u64,
    ) -> Option<Difference> {
        self.case.apply(entry);
        self.rules = terms.map(|terms| terms.rules);
        if self.is_under_other_rules(seq) {
            return Some(self.not_made_again(seq));
        }
        let workspaces = self.case.workspaces(entry, self.history);
        let fits = |terms: &Terms| workspaces.iter().any(|it| Terms::of(&it.settings) == *terms);
        let message = "The recorded policy and budget are not the workspace's at that moment.";
        (!terms.is_some_and(fits)).then(|| self.difference(seq, false, message.into()))
    }

    fn is_under_other_rules(&self, seq: u64) -> bool {
        seq <= self.recorded.older as u64 || self.rules.is_some_and(|rules| rules != RULES_VERSION)
    }

    /// Takes a decision on trust, unless it breaks what every version has promised of money.
    fn audit(&mut self, moment: &[Entry<Event>], first: u64) -> Difference {
        let mut found = None;
        for (seq, entry) in (first..).zip(moment) {
            let workspaces = self.case.workspaces(entry, self.history);
            if let Some(breach) = audit::breach(&self.case, entry, &workspaces) {
                found.get_or_insert(self.difference(seq, false, breach.into()));
            }
            self.case.apply(entry);
        }
        found.unwrap_or_else(|| self.not_made_again(first))
    }

    fn not_made_again(&self, seq: u64) -> Difference {
        let message = "It was decided under other rules, and was not decided again.".into();
        let (case, cause) = (self.recorded.id.clone(), DifferenceCause::RulesChanged);
        Difference { case, seq, cause, message }
    }

    /// Makes the decision with which `moment` begins. Returns how many events that accounts for.
    fn decide(&mut self, moment: &[Entry<Event>], seq: u64) -> (usize, Option<Difference>) {
        let workspaces = self.case.workspaces(&moment[0], self.history);
        self.listen_for_ask(&moment[0], &workspaces);
        let Trial { agreed, instead } = self.best_trial(moment, &workspaces);
        let difference = instead.map(|instead| {
            let recorded = moment.get(agreed).map(|entry| &entry.event);
            let replayed =
                if let Instead::Decided(event) = &instead { Some(&**event) } else { None };
            let rests_on_words = recorded.is_some_and(follows_a_finding)
                || !recorded.into_iter().chain(replayed).any(needs_no_words);
            let message = describe(recorded, &instead, |event| self.form(event));
            self.difference(seq + agreed as u64, rests_on_words, message)
        });
        let taken = if difference.is_some() { moment.len() } else { agreed };
        for entry in &moment[..taken] {
            self.case.apply(entry);
            let answered = match entry.event {
                Event::TurnReceived { discarded, .. } => discarded != Some(Discard::Superseded),
                ref event => matches!(event, Event::AttemptFailed { .. }),
            };
            if let Some(ask) = self.run.ask.take_if(|ask| !self.case.run.still_wants(ask)) {
                self.run.outdated = Some(ask);
            } else if answered {
                self.run.ask = None;
            }
        }
        self.listen_for_ask(&moment[0], &workspaces);
        (taken, difference)
    }

    /// The input that accounts for the most events or, if none does, the one that comes closest.
    fn best_trial(&self, moment: &[Entry<Event>], workspaces: &[Arc<Workspace>]) -> Trial {
        let rank = |trial: &Trial| {
            let says_more = !matches!(trial.instead, Some(Instead::Nothing));
            (trial.instead.is_none(), trial.agreed, says_more)
        };
        let mut best = Trial { agreed: 0, instead: Some(Instead::Nothing) };
        for input in inputs::inputs(&self.case, &self.run, moment) {
            for workspace in workspaces {
                let trial = self.trial(&input, moment, workspace);
                if rank(&trial) > rank(&best) {
                    best = trial;
                }
                if best.instead.is_none() && best.agreed == moment.len() {
                    return best;
                }
            }
        }
        best
    }

    fn trial(&self, input: &Input<'_>, moment: &[Entry<Event>], workspace: &Workspace) -> Trial {
        let (outcome, decided) = self.change(&moment[0], workspace, &input.desk, &input.command);
        if let Err(refusal) = outcome {
            return Trial { agreed: 0, instead: Some(Instead::Refused(refusal)) };
        }
        let alike = |(one, other): &(&Event, &Entry<Event>)| {
            **one == other.event
                || self.recorded.erased && self.form(one) == self.form(&other.event)
        };
        let agreed = decided.iter().zip(moment).take_while(alike).count();
        let instead = match decided.into_iter().nth(agreed) {
            Some(event) => Some(Instead::Decided(Box::new(event))),
            None => (agreed == 0).then_some(Instead::Nothing),
        };
        Trial { agreed, instead }
    }

    /// Runs a command on a copy of the case, as whoever recorded `entry`, and at that time.
    fn change<T>(
        &self,
        entry: &Entry<Event>,
        workspace: &Workspace,
        desk: &DeskId,
        command: impl FnOnce(&mut Change<'_>) -> T,
    ) -> (T, Vec<Event>) {
        self.case.in_context(entry, workspace, desk, |cx| {
            let mut change = Change::new(self.case.clone(), cx);
            change.recorded_write_ids = &self.write_ids;
            change.trusts_findings = self.recorded.erased;
            let value = command(&mut change);
            let events = change.finish().1.into_iter().map(|entry| entry.event);
            (value, events.filter(|event| !matches!(event, Event::TermsApplied { .. })).collect())
        })
    }

    /// Notes that the loop wants a turn, if it does with nothing left to decide first.
    fn listen_for_ask(&mut self, entry: &Entry<Event>, workspaces: &[Arc<Workspace>]) {
        if self.run.ask.is_some() || self.case.phase != Phase::Running || self.case.is_waiting() {
            return;
        }
        self.run.ask = workspaces.iter().find_map(|workspace| {
            match self.change(entry, workspace, &"".into(), |change| inputs::advance(change, None))
            {
                (Effect::Ask(ask), decided) if decided.is_empty() => Some(ask),
                _ => None,
            }
        });
    }

    /// What is compared of an event: all of it, unless words have been erased.
    fn form(&self, event: &Event) -> Value {
        let mut form = serde_json::to_value(event).unwrap_or_default();
        if self.recorded.erased {
            journal::take_words(&mut form);
        }
        form
    }

    fn difference(&self, seq: u64, rests_on_words: bool, message: String) -> Difference {
        let cause = match self.recorded.erased && rests_on_words {
            true => DifferenceCause::Erased,
            false => DifferenceCause::Mismatch,
        };
        Difference { case: self.recorded.id.clone(), seq, cause, message }
    }
}
