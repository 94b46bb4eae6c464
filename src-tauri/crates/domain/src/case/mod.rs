//! A case: one customer's inquiry, derived entirely from its events. It decides nothing.

mod addressee;
mod answer_basis;
mod apply;
mod approval;
mod batches;
mod budget;
mod conversation;
mod correspondence;
mod delivery;
mod origin;
mod providers;
mod reply;
mod round;
mod run;
mod trail;
mod watch;
mod write;

use counterfoil_facts::evidence::{Evidence, Provenance};
use counterfoil_facts::payments::{Payment, ReadStart, Suggestion, SuggestionReason};
use counterfoil_facts::question::Question;
use counterfoil_facts::{
    BatchId, CaseId, Code, DeliveryId, Digest, Email, Name, PaymentId, Result, Time, WriteId,
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::briefs::News;
use crate::events::{Answer, BatchOutcome, Event, Link, Stop, StopCause, WriteRow};
use crate::journal::Entry;

pub use addressee::Addressee;
pub(crate) use answer_basis::{AnswerBasis, Outdated};
pub use approval::Approval;
pub(crate) use batches::{BatchStatus, Batches};
pub use budget::Spent;
pub use conversation::{Conversation, Message};
pub(crate) use conversation::{is_paired, open_server_calls, repeated_id};
pub use correspondence::Correspondence;
pub use delivery::Delivery;
pub use origin::Origin;
pub use providers::Providers;
pub use reply::{Draft, Released};
pub use run::{Epoch, Faults, Mark, Run};
pub(crate) use trail::Trail;
pub use trail::{BEST_SCORE, Review};
pub use write::{Attempt, LONGEST_PAUSE, Write};

#[derive(Clone, Debug)]
pub struct Case {
    pub id: CaseId,
    pub email: Email,
    pub evidence: Evidence,
    /// Oldest first.
    pub writes: Vec<Write>,
    pub run: Run,
    pub origin: Origin,
    pub addressee: Addressee,
    pub correspondence: Correspondence,
    pub(crate) batches: Batches,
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
    pub(crate) answered_on: Option<AnswerBasis>,
    pub(crate) outdated: Option<Outdated>,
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
    pub(crate) reread: ReadStart,
    last_read: Option<Provenance>,
    pub(crate) recorded_terms: Option<RecordedTerms>,
    pub(crate) trail: Trail,
    pub(crate) events: u64,
    /// How many events there were once a link or the address was last taken away. An older read
    /// may hold someone else's payments.
    pub(crate) rebound_after: u64,
    /// How many of `writes` were made under an earlier address.
    writes_of_another: usize,
    erased: bool,
}

/// All outside the case that its latest decisions rested on.
#[derive(Clone, Debug)]
pub(crate) struct RecordedTerms {
    pub terms: Digest,
    pub workspace_seq: Option<u64>,
    pub elsewhere: Vec<WriteRow>,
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
    /// The case as `entries` leave it.
    pub fn after<'a>(
        id: CaseId,
        entries: impl IntoIterator<Item = &'a Entry<Event>>,
    ) -> Result<Self> {
        let mut case = Self::new(id);
        for entry in entries {
            case.apply(entry)?;
        }
        Ok(case)
    }

    /// A case before its first event.
    pub fn new(id: CaseId) -> Self {
        Self {
            id,
            email: Email::default(),
            evidence: Evidence::default(),
            writes: Vec::new(),
            run: Run::default(),
            origin: Origin::default(),
            batches: Batches::default(),
            opened: Time::default(),
            heard: Time::default(),
            reread: ReadStart::default(),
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
            addressee: Addressee::default(),
            correspondence: Correspondence::default(),
            open_questions: Vec::new(),
            draft: None,
            replaced_draft: None,
            released: Vec::new(),
            last_read: None,
            recorded_terms: None,
            trail: Trail::default(),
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

    /// With the reply that it carries.
    pub fn delivery(&self, id: &DeliveryId) -> Result<(&Delivery, &Released)> {
        let found = self.correspondence.deliveries.iter().find(|delivery| delivery.id == *id);
        let found = found.and_then(|it| Some((it, self.released.get(it.release)?)));
        found.ok_or_else(|| Code::NotFound.because(format!("{} has no delivery {id}.", self.id)))
    }

    pub fn payment_of(&self, write: &Write) -> Option<&Payment> {
        self.evidence.payment(write.payment()?)
    }

    /// The writes that have not left, in the order in which they may.
    pub fn remedy(&self) -> Vec<&Write> {
        let mut unsent: Vec<_> = self.writes.iter().filter(|it| it.state.is_unsent()).collect();
        unsent.sort_by_key(|write| write.kind().about().turn);
        unsent
    }

    /// The customer's latest message. A case that a sweep opened may have none.
    pub fn customer_words(&self) -> Option<&str> {
        self.run.story.iter().rev().find_map(|news| match news {
            News::CustomerMessage { untrusted_text } => Some(untrusted_text.as_str()),
            _ => None,
        })
    }

    pub fn is_erased(&self) -> bool {
        self.erased
    }

    /// Marks the start of a read, before the provider is asked.
    pub fn begin_read(&self, now: Time) -> ReadStart {
        ReadStart { after: self.events, with_next_event: false, at: now }
    }

    /// The batch whose result this case waits for.
    pub fn batch(&self) -> Option<&BatchId> {
        let mut joined = self.batches.joined.iter();
        joined.find(|(_, membership)| membership.status == BatchStatus::Awaited).map(|(id, _)| id)
    }

    /// The model that this batch was asked of.
    pub fn model_in(&self, id: &BatchId) -> Option<&str> {
        Some(&self.batches.joined.get(id)?.model)
    }

    /// `None` until that batch's result is settled. A case that never joined it was not sent.
    pub fn outcome_in(&self, id: &BatchId) -> Option<BatchOutcome> {
        match self.batches.joined.get(id).map(|membership| membership.status) {
            None => Some(BatchOutcome::NotSent),
            Some(BatchStatus::Settled(fate)) => Some(fate),
            // Nothing more is recorded in an erased case.
            Some(_) if self.is_erased() => Some(BatchOutcome::CaseChanged),
            Some(BatchStatus::Awaited | BatchStatus::Overtaken(_)) => None,
        }
    }

    /// For an agent's eyes only.
    pub(crate) fn suggestions(&self) -> impl Iterator<Item = &Suggestion> {
        let open = |id| self.evidence.payment(id).is_none() && !self.ruled_out.contains(id);
        self.suggestions.iter().filter(move |it| open(&it.payment))
    }

    pub(crate) fn passes_over_a_look_alike(&self) -> bool {
        self.suggestions().any(|suggestion| suggestion.reason == SuggestionReason::LookAlike)
    }

    pub(crate) fn draft_text(&self) -> Option<&str> {
        self.draft.as_ref().map(|draft| draft.text.as_str())
    }

    pub(crate) fn is_unfinished(&self) -> bool {
        self.phase == Phase::Running || self.writes.iter().any(|write| write.state.is_open())
    }

    /// Oldest first.
    pub fn releases(&self) -> &[Released] {
        &self.released
    }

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

    pub(crate) fn has_write_underway(&self) -> bool {
        self.writes.iter().any(|write| write.state.is_underway())
    }

    /// Since the last answer.
    pub(crate) fn facts_have_changed(&self) -> bool {
        self.answered_on.as_ref().is_some_and(|then| !then.holds_for(self))
    }

    /// An outage kept it from an answer, so it is due another try with no word from anyone.
    pub fn is_stranded(&self) -> bool {
        let unread = self.answered_on.as_ref().is_some_and(|facts| facts.unread);
        match &self.phase {
            Phase::Ready | Phase::Open => self.answer.is_some() && unread && !self.has_own_draft(),
            Phase::Escalated(stop) => stop.reason == StopCause::Provider && !self.has_own_draft(),
            _ => false,
        }
    }

    /// Whether a new draft is owed. One would take the place of an agent's own words.
    pub(crate) fn owes_a_draft(&self) -> bool {
        self.outdated.is_some() && !self.has_own_draft()
    }

    pub(crate) fn has_standing_answer(&self) -> bool {
        self.answer.is_some() && matches!(self.phase, Phase::Ready | Phase::Open)
    }

    /// A driver's draft outlives its answer when a later run stops before giving another.
    pub(crate) fn has_drivers_draft(&self) -> bool {
        self.phase != Phase::Closed && self.draft.as_ref().is_some_and(|draft| draft.by.is_none())
    }

    pub(crate) fn has_own_draft(&self) -> bool {
        self.draft.as_ref().is_some_and(|draft| draft.by.is_some())
    }
}
