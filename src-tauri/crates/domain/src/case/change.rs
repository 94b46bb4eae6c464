//! One decision about a case: the state and the facts go in, and new events come out.

use serde::{Deserialize, Serialize};

use super::{Case, Event};
use crate::journal::{self, Entry};
use crate::workspace::{Actor, Budget, Duty, Policy, Settings, Workspace};
use crate::writes::WriteRow;
use crate::{Code, DeskId, Digest, Name, Result, Time, WriteId};

/// Raised whenever the loop, the policy, the findings or the reply check would decide differently.
const RULES_VERSION: u32 = 1;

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

/// The host commits a change's entries before it performs any effect, and drops a change whose
/// command failed.
#[derive(Debug)]
pub struct Change<'a> {
    pub(crate) case: Case,
    pub(crate) cx: Context<'a>,
    entries: Vec<Entry<Event>>,
}

impl<'a> Change<'a> {
    pub fn new(case: Case, cx: Context<'a>) -> Self {
        Self { case, cx, entries: Vec::new() }
    }

    pub fn case(&self) -> &Case {
        &self.case
    }

    pub fn finish(self) -> (Case, Vec<Entry<Event>>) {
        (self.case, self.entries)
    }

    pub(crate) fn emit(&mut self, event: Event) {
        // A turn or a read that was in flight would bring the words back.
        if self.case.erased && *self.cx.actor == Actor::Host {
            return;
        }
        let opening = matches!(event, Event::Opened { .. });
        if !opening && self.case.terms.as_ref() != Some(self.cx.terms) {
            self.record(Event::TermsApplied { terms: self.cx.terms.clone() });
        }
        self.record(event);
    }

    fn record(&mut self, event: Event) {
        let entry = Entry { actor: self.cx.actor.clone(), at: self.cx.now, event };
        self.case.apply(&entry);
        self.entries.push(entry);
    }

    /// The acting person, if they have the duty.
    pub(crate) fn require(&self, duty: Duty) -> Result<Name> {
        let person = self.cx.workspace.require(self.cx.actor, duty, self.cx.now)?;
        if self.case.erased && matches!(duty, Duty::Work | Duty::Supervise) {
            return Err(Code::WrongState.because("This case has been erased. Open a new one."));
        }
        Ok(person.name.clone())
    }

    pub(crate) fn fresh_write_id(&self) -> WriteId {
        let (entropy, count) = (self.cx.entropy.to_string(), self.case.writes.len().to_string());
        format!("wr_{}", &journal::digest(&[&entropy, &count])[..20]).into()
    }
}
