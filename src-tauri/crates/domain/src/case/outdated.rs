//! An answer holds only while the facts that it was given on do.

use counterfoil_facts::PaymentId;
use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::{FindingKind, Strength};
use counterfoil_facts::payments::GapKind;

use super::{Case, Change, Event, Phase, StopCause};
use crate::run::Outcome;
use crate::writes::{Standing, WriteState};

/// As much of the facts as a reply can rest on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Facts {
    findings: Vec<(FindingKind, Strength, Vec<PaymentId>)>,
    payments: Vec<Standing>,
    /// Of the writes that have been sent.
    writes: Vec<WriteState>,
    /// Counted only while the reply asks the customer for details, which a link may be.
    links: usize,
    passes_over_a_look_alike: bool,
    /// The lookup failed, or left payments unread.
    unread: bool,
}

/// What is left of an answer that the facts overtook, until the next one.
#[derive(Clone, Debug)]
pub(crate) struct Outdated {
    /// How many events the case had by then.
    pub after: u64,
    /// The driver's draft.
    pub text: Option<String>,
}

impl Case {
    pub(super) fn facts(&self) -> Facts {
        let (evidence, findings) = (&self.evidence, self.evidence.findings());
        let named = findings.iter().flat_map(|finding| &finding.payments);
        let states = self.writes.iter().map(|write| write.state);
        let asks = self.answer.as_ref().is_some_and(|answer| answer.outcome == Outcome::NeedsInfo);
        Facts {
            findings: findings
                .iter()
                .map(|it| (it.kind, it.strength, it.payments.clone()))
                .collect(),
            payments: named.filter_map(|id| evidence.payment(id)).map(Standing::of).collect(),
            writes: states.filter(|state| state.has_outcome()).collect(),
            links: if asks { self.links.len() } else { 0 },
            passes_over_a_look_alike: self.passes_over_a_look_alike(),
            unread: evidence.completeness() == Completeness::Failed
                || evidence.gaps().iter().any(|gap| gap.kind == GapKind::Unread),
        }
    }

    /// Since the last answer. A read that fails changes no fact.
    pub(crate) fn facts_have_changed(&self) -> bool {
        self.answered_on.as_ref().is_some_and(|then| {
            let now = self.facts();
            (Facts { unread: then.unread && now.unread, ..now }) != *then
        })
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

    pub(super) fn has_standing_answer(&self) -> bool {
        self.answer.is_some() && matches!(self.phase, Phase::Ready | Phase::Open)
    }

    /// A driver's draft outlives its answer when a later run stops before giving another.
    fn has_drivers_draft(&self) -> bool {
        self.phase != Phase::Closed && self.draft.as_ref().is_some_and(|draft| draft.by.is_none())
    }

    fn has_own_draft(&self) -> bool {
        self.draft.as_ref().is_some_and(|draft| draft.by.is_some())
    }
}

impl Change<'_> {
    /// Called after whatever can change the facts.
    pub(crate) fn outdate_answer(&mut self) {
        let case = &self.case;
        let standing = case.has_standing_answer() || case.has_drivers_draft();
        if standing && case.facts_have_changed() {
            self.emit(Event::AnswerOutdated);
        }
    }
}
