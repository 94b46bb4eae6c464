//! One decision about a case: the state and the facts go in, and new events come out.

use counterfoil_facts::{DeskId, Digest, Name, Result, Time, WriteId, digest};
use serde::{Deserialize, Serialize};

use super::{Case, Event};
use crate::journal::Entry;
use crate::workspace::{Actor, Budget, Duty, Policy, Settings, Workspace};
use crate::writes::WriteRow;

/// Raised whenever the loop, the policy, the findings or the reply check would decide differently.
pub(crate) const RULES_VERSION: u32 = 4;

/// What decisions are made under. It is stored once, as a document, for review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub rules: u32,
    pub policy: Policy,
    pub budget: Budget,
}

impl Terms {
    pub fn of(settings: &Settings) -> Self {
        Self { rules: RULES_VERSION, policy: settings.policy.clone(), budget: settings.budget }
    }
}

/// Everything outside the case that a decision may depend on.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub now: Time,
    pub actor: &'a Actor,
    pub desk: &'a DeskId,
    pub workspace: &'a Workspace,
    /// The digest of the workspace's [`Terms`].
    pub terms: &'a Digest,
    /// The same customer's writes in other cases.
    pub elsewhere: &'a [WriteRow],
    /// Fresh randomness, from which new write ids are drawn.
    pub entropy: u128,
}

/// The part of a [`Context`] that a case has last put on its record, for replay.
#[derive(Clone, Debug)]
pub(crate) struct Footing {
    pub terms: Digest,
    pub workspace_seq: Option<u64>,
    pub elsewhere: Vec<WriteRow>,
}

impl Footing {
    fn holds_for(&self, cx: &Context<'_>) -> bool {
        let same = |one: &WriteRow, other: &WriteRow| {
            (&one.id, one.revision) == (&other.id, other.revision)
        };
        (&self.terms, self.workspace_seq) == (cx.terms, Some(cx.workspace.seq))
            && self.elsewhere.len() == cx.elsewhere.len()
            && self.elsewhere.iter().zip(cx.elsewhere).all(|(one, other)| same(one, other))
    }
}

/// The host commits a change's entries before it performs any effect, and drops a change whose
/// command failed.
#[derive(Debug)]
pub struct Change<'a> {
    pub(crate) case: Case,
    pub(crate) cx: Context<'a>,
    entries: Vec<Entry<Event>>,
    /// In a replay, the ids that the case's writes drew.
    pub(crate) recorded_write_ids: &'a [WriteId],
    /// In the replay of an erased case, where findings cannot be derived as they were.
    pub(crate) trusts_findings: bool,
}

impl<'a> Change<'a> {
    pub fn new(case: Case, cx: Context<'a>) -> Self {
        Self { case, cx, entries: Vec::new(), recorded_write_ids: &[], trusts_findings: false }
    }

    pub fn case(&self) -> &Case {
        &self.case
    }

    pub fn finish(self) -> (Case, Vec<Entry<Event>>) {
        (self.case, self.entries)
    }

    pub(crate) fn emit(&mut self, event: Event) {
        // A turn or a read that was in flight would bring the words back.
        if self.case.erased && event != Event::Erased {
            return;
        }
        let opening = matches!(event, Event::Opened { .. } | Event::Swept { .. });
        if !opening && !self.case.footing.as_ref().is_some_and(|it| it.holds_for(&self.cx)) {
            self.record(Event::TermsApplied {
                terms: self.cx.terms.clone(),
                workspace_seq: Some(self.cx.workspace.seq),
                elsewhere: self.cx.elsewhere.to_vec(),
            });
        }
        self.record(event);
    }

    /// For an event that rests on no terms.
    pub(crate) fn record(&mut self, event: Event) {
        let entry = Entry { actor: self.cx.actor.clone(), at: self.cx.now, event };
        self.case.apply(&entry);
        self.entries.push(entry);
    }

    /// The acting person, if they have the duty.
    pub(crate) fn require(&self, duty: Duty) -> Result<Name> {
        let person = self.cx.workspace.require(self.cx.actor, duty, self.cx.now)?;
        if matches!(duty, Duty::Work | Duty::Supervise) {
            self.case.may_be_worked()?;
        }
        Ok(person.name.clone())
    }

    pub(crate) fn fresh_write_id(&self) -> WriteId {
        if let Some(id) = self.recorded_write_ids.get(self.case.writes.len()) {
            return id.clone();
        }
        let (entropy, count) = (self.cx.entropy.to_string(), self.case.writes.len().to_string());
        format!("wr_{}", &digest(&[&entropy, &count])[..20]).into()
    }
}
