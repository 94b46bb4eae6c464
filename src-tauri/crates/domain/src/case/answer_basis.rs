//! An answer holds only while the facts that it was given on do.

use counterfoil_facts::PaymentId;
use counterfoil_facts::findings::{FindingKind, Strength};

use super::Case;
use crate::events::{Outcome, Snapshot, WriteState};

/// As much of the facts as a reply can rest on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AnswerBasis {
    findings: Vec<(FindingKind, Strength, Vec<PaymentId>)>,
    payments: Vec<Snapshot>,
    /// The subscriptions that will bill again.
    renewing: Vec<String>,
    /// Of the writes that have been sent.
    writes: Vec<WriteState>,
    /// Counted only while the reply asks the customer for details, which a link may be.
    links: usize,
    passes_over_a_look_alike: bool,
    /// The lookup failed, or left payments unread.
    pub unread: bool,
}

/// What is left of an answer that the facts overtook, until the next one.
#[derive(Clone, Debug)]
pub(crate) struct Outdated {
    /// How many events the case had by then.
    pub after: u64,
    /// The driver's draft.
    pub text: Option<String>,
}

impl AnswerBasis {
    pub fn of(case: &Case) -> Self {
        let evidence = &case.evidence;
        let findings = case.evidence.findings();
        let named = findings.iter().flat_map(|finding| &finding.payments);
        let states = case.writes.iter().map(|write| write.state);
        let renewing = evidence.subscriptions().iter().filter(|it| it.will_renew());
        let asks = case.answer.as_ref().is_some_and(|answer| answer.outcome == Outcome::NeedsInfo);
        Self {
            findings: findings
                .iter()
                .map(|it| (it.kind, it.strength, it.payments.clone()))
                .collect(),
            payments: named.filter_map(|id| evidence.payment(id)).map(Snapshot::of).collect(),
            renewing: renewing.map(|subscription| subscription.id.clone()).collect(),
            writes: states.filter(|state| state.has_outcome()).collect(),
            links: if asks { case.links.len() } else { 0 },
            passes_over_a_look_alike: case.passes_over_a_look_alike(),
            unread: evidence.has_unread_payments(),
        }
    }

    /// A read that fails changes no fact.
    pub fn holds_for(&self, case: &Case) -> bool {
        let now = Self::of(case);
        Self { unread: self.unread && now.unread, ..now } == *self
    }
}
