//! Whether the customer's question has been explained. The host decides that, whichever driver
//! answers.

use counterfoil_facts::payments::{Suggestion, SuggestionReason};
use counterfoil_facts::question::Unexplained;

use super::{Case, Phase};
use crate::run::Outcome;
use crate::writes::WriteState;

const PASSED_OVER: &str = "A payment that may be this customer's has not been linked or ruled out.";

impl Case {
    /// What a driver may be told. Empty until a lookup has brought an answer.
    pub(crate) fn unexplained(&self) -> Vec<Unexplained> {
        if self.evidence.coverage().is_none() {
            return Vec::new();
        }
        let mended = self.writes().any(|write| write.state == WriteState::Confirmed);
        self.question.unexplained_by(self.evidence.payments(), self.evidence.findings(), mended)
    }

    /// For an agent's eyes only.
    pub(crate) fn suggestions(&self) -> impl Iterator<Item = &Suggestion> {
        let open = |id| self.evidence.payment(id).is_none() && !self.ruled_out.contains(id);
        self.suggestions.iter().filter(move |it| open(&it.payment))
    }

    pub(super) fn passes_over_a_look_alike(&self) -> bool {
        self.suggestions().any(|suggestion| suggestion.reason == SuggestionReason::LookAlike)
    }

    /// Sentences for the agent. While there are any, the case is not resolved.
    pub(crate) fn why_open(&self) -> Vec<&'static str> {
        let reasons = self.unexplained().into_iter().map(Unexplained::plain_words);
        reasons.chain(self.passes_over_a_look_alike().then_some(PASSED_OVER)).collect()
    }

    /// A driver's outcome, as far as the evidence bears it out.
    pub(crate) fn borne_out(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Outcome::Resolved if !self.why_open().is_empty() => Outcome::Unresolved,
            outcome => outcome,
        }
    }

    /// Until its reply is released, an answer is held against every later read too.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        let outcome = self.answer.as_ref()?.outcome;
        Some(if self.phase == Phase::Ready { self.borne_out(outcome) } else { outcome })
    }

    /// Whether a bulk release takes its reply only when the case is named. Asking for the details
    /// of a payment that was not found is an ordinary reply.
    pub(crate) fn needs_naming(&self) -> bool {
        let only_asks = self.unexplained() == [Unexplained::NoPayments]
            && self.outcome() == Some(Outcome::NeedsInfo)
            && self.suggestions().next().is_none();
        self.is_stranded() || (!only_asks && !self.why_open().is_empty())
    }
}
