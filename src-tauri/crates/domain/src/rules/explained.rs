//! Whether the customer's question has been explained. The host decides that, whichever driver
//! answers.

use counterfoil_facts::question::Unexplained;

use super::tickets;
use crate::case::{Case, Phase};
use crate::events::{Outcome, WriteState};

const PASSED_OVER: &str = "A payment that may be this customer's has not been linked or ruled out.";

/// What a driver may be told. Empty until a lookup has brought an answer.
pub(crate) fn unexplained(case: &Case) -> Vec<Unexplained> {
    if case.evidence.coverage().is_none() {
        return Vec::new();
    }
    let mended = case.writes().any(|write| write.state == WriteState::Confirmed);
    case.question.unexplained_by(case.evidence.payments(), case.evidence.findings(), mended)
}

/// Sentences for the agent. While there are any, the case is not resolved.
pub(crate) fn why_open(case: &Case) -> Vec<&'static str> {
    let reasons = unexplained(case).into_iter().map(Unexplained::plain_words);
    reasons.chain(case.passes_over_a_look_alike().then_some(PASSED_OVER)).collect()
}

/// A driver's outcome, as far as the evidence bears it out.
pub(crate) fn borne_out(case: &Case, outcome: Outcome) -> Outcome {
    match outcome {
        Outcome::Resolved if !why_open(case).is_empty() => Outcome::Unresolved,
        // A later lookup may answer it, and none is made while a case waits for its customer.
        Outcome::Resolved | Outcome::NeedsInfo if case.evidence.awaits_an_account() => {
            Outcome::Unresolved
        }
        outcome => outcome,
    }
}

/// Until its reply is released, an answer is held against every later read too.
pub(crate) fn outcome(case: &Case) -> Option<Outcome> {
    let outcome = case.answer.as_ref()?.outcome;
    Some(if case.phase == Phase::Ready { borne_out(case, outcome) } else { outcome })
}

/// A channel brings all kinds of mail. What the payments show outweighs what it says.
pub(crate) fn is_about_something_else(case: &Case) -> bool {
    case.origin.route().is_some()
        && case.question.is_about_something_else()
        && case.writes.is_empty()
        && !tickets::owes_money(case)
}

/// Whether a bulk release takes its reply only when the case is named. Asking for the details
/// of a payment that was not found is an ordinary reply.
pub(crate) fn needs_naming(case: &Case) -> bool {
    let only_asks = unexplained(case) == [Unexplained::NoPayments]
        && outcome(case) == Some(Outcome::NeedsInfo)
        && case.suggestions().next().is_none();
    case.is_stranded() || (!only_asks && !why_open(case).is_empty())
}
