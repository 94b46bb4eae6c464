//! A case: one customer's inquiry, derived entirely from its events.

mod apply;
mod change;
mod custody;
mod event;
mod explained;
mod handling;
mod letter;
mod links;
mod observe;
mod origin;
mod outdated;
mod readdress;
mod release;
mod stop;

use counterfoil_facts::evidence::Evidence;
use counterfoil_facts::payments::{Began, Suggestion};
use counterfoil_facts::question::Question;
use counterfoil_facts::{CaseId, Code, Email, Name, PaymentId, Result, Time, WriteId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::outdated::{Facts, Outdated};
use crate::batch::Stays;
use crate::review::Past;
use crate::run::{Answer, Run};
use crate::writes::Write;

pub use change::{Change, Context, Terms};
pub(crate) use change::{Footing, RULES_VERSION};
pub use event::Event;
pub use letter::{Attachment, Envelope, Letter, Threading, Via, ViaKind};
pub use links::{Link, Target};
pub use origin::{Origin, SourceKey};
pub use release::{AfterRelease, Draft, Release, ReleaseOrder, Released};
pub use stop::{Stop, StopCause};

#[derive(Clone, Debug)]
pub struct Case {
    pub id: CaseId,
    pub email: Email,
    pub evidence: Evidence,
    /// Oldest first.
    pub writes: Vec<Write>,
    pub run: Run,
    pub origin: Origin,
    pub(crate) batches: Stays,
    pub(crate) opened: Time,
    pub(crate) heard: Time,
    pub(crate) updated: Time,
    pub(crate) phase: Phase,
    pub(crate) assignee: Option<Name>,
    pub(crate) links: Vec<Link>,
    pub(crate) notes: Vec<String>,
    pub question: Question,
    /// The follow-up that withdrew a waiting write, and those since.
    interrupting_words: Vec<String>,
    pub(crate) answer: Option<Answer>,
    answered_on: Option<Facts>,
    outdated: Option<Outdated>,
    /// From the latest lookup.
    suggestions: Vec<Suggestion>,
    ruled_out: Vec<PaymentId>,
    /// What the latest answer left open. It outlives the answer, until another replaces it.
    pub(crate) open_questions: Vec<String>,
    pub(crate) draft: Option<Draft>,
    /// An agent's unreleased text that a newer answer took the place of.
    pub(crate) replaced_draft: Option<String>,
    pub(crate) released: Vec<Released>,
    /// When the host last repeated the whole lookup. A payment that this missed is stale.
    pub(crate) reread: Began,
    pub(crate) footing: Option<Footing>,
    pub(crate) past: Past,
    events: u64,
    /// How many events there were once a link or the address was last taken away. An older read
    /// may hold someone else's payments.
    rebound_after: u64,
    /// How many of `writes` were made under an earlier address.
    writes_of_another: usize,
    erased: bool,
}

/// Where the work stands, apart from any write that waits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Open,
    Running,
    Ready,
    AwaitingCustomer,
    Escalated(Stop),
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CaseState {
    Open,
    Running,
    AwaitingApproval,
    Ready,
    AwaitingCustomer,
    Escalated,
    Closed,
}

impl Case {
    /// A case before its first event.
    pub fn new(id: CaseId) -> Self {
        Self {
            id,
            email: Email::default(),
            evidence: Evidence::default(),
            writes: Vec::new(),
            run: Run::default(),
            origin: Origin::default(),
            batches: Stays::default(),
            opened: Time::default(),
            heard: Time::default(),
            reread: Began::default(),
            updated: Time::default(),
            phase: Phase::Open,
            assignee: None,
            links: Vec::new(),
            notes: Vec::new(),
            question: Question::default(),
            interrupting_words: Vec::new(),
            answer: None,
            answered_on: None,
            outdated: None,
            suggestions: Vec::new(),
            ruled_out: Vec::new(),
            open_questions: Vec::new(),
            draft: None,
            replaced_draft: None,
            released: Vec::new(),
            footing: None,
            past: Past::default(),
            events: 0,
            rebound_after: 0,
            writes_of_another: 0,
            erased: false,
        }
    }

    pub fn state(&self) -> CaseState {
        match self.phase {
            _ if self.writes.iter().any(|write| write.state.is_unsent()) => {
                CaseState::AwaitingApproval
            }
            Phase::Open => CaseState::Open,
            Phase::Running => CaseState::Running,
            Phase::Ready => CaseState::Ready,
            Phase::AwaitingCustomer => CaseState::AwaitingCustomer,
            Phase::Escalated(_) => CaseState::Escalated,
            Phase::Closed => CaseState::Closed,
        }
    }

    pub fn stop(&self) -> Option<&Stop> {
        match &self.phase {
            Phase::Escalated(stop) if self.state() == CaseState::Escalated => Some(stop),
            _ => None,
        }
    }

    /// Those made for the customer that the case is now about.
    pub(crate) fn writes(&self) -> impl DoubleEndedIterator<Item = &Write> {
        self.writes.iter().skip(self.writes_of_another)
    }

    pub fn write(&self, id: &WriteId) -> Result<&Write> {
        let found = self.writes.iter().find(|write| write.id() == id);
        found.ok_or_else(|| Code::NotFound.because(format!("{} has no write {id}.", self.id)))
    }
}
