//! What a reply is checked against, and what releasing it does.

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::payments::ReadStart;
use counterfoil_facts::text::mask_cards;
use counterfoil_facts::{Code, Result, Time};
use counterfoil_reply::{Grounds, Reply};
use serde::Deserialize;
use ts_rs::TS;

use super::explained;
use crate::case::{Case, CaseState};
use crate::events::{AfterRelease, Outcome};

/// What an agent asks for when releasing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, TS)]
pub struct ReleaseOrder {
    /// The text that the agent saw. `None` releases the saved draft.
    pub text: Option<String>,
    /// The `review` sentences that the agent vouches for.
    pub confirmed: Vec<String>,
    /// `None` follows the answer's outcome.
    pub then: Option<AfterRelease>,
}

pub fn check_reply(case: &Case, text: &str, now: Time) -> Reply {
    check_reply_since(case, text, case.reread, now)
}

/// The check on the strength of the whole lookup that `began`.
pub fn check_reply_since(case: &Case, text: &str, began: ReadStart, now: Time) -> Reply {
    check_reply_as(case, text, is_stale_since(case, began), now)
}

/// The check as a release would make it, if its own read brought nothing new.
pub(crate) fn check_reply_as_last_read(case: &Case, text: &str, now: Time) -> Reply {
    check_on(case, text, case.evidence.completeness_of_payments(), false, now)
}

/// Refuses what has just been released, so that a double click sends one reply.
pub fn text_to_release(case: &Case, shown: Option<&str>) -> Result<String> {
    let text = shown.or(case.draft_text()).map(mask_cards);
    let last = case.released.last().map(|released| &released.release.text);
    match text.filter(|text| !text.trim().is_empty()) {
        Some(text) if case.draft.is_some() || last != Some(&text) => Ok(text),
        _ if case.outdated.is_some() => Err(Code::NoDraft
            .because("The facts have changed since the last draft. Run the case again.")),
        _ if last.is_some() => {
            Err(Code::NoDraft
                .because("The last reply has been released, and there is no new draft."))
        }
        _ => Err(Code::NoDraft.because("There is no draft yet. Run the case, or write one.")),
    }
}

fn check_reply_as(case: &Case, text: &str, stale: bool, now: Time) -> Reply {
    let completeness = match case.evidence.completeness() {
        Completeness::Failed => Completeness::Failed,
        _ => case.evidence.completeness_of_payments(),
    };
    check_on(case, text, completeness, stale, now)
}

fn check_on(case: &Case, text: &str, completeness: Completeness, stale: bool, now: Time) -> Reply {
    let doubted = case.writes.iter().filter(|write| write.may_have_happened());
    let in_doubt: Vec<_> = doubted.map(|write| write.payment().clone()).collect();
    let payments = case.evidence.payments();
    let open = case.writes.iter().filter(|write| write.state.is_open());
    let requested: Vec<_> = open.map(|write| write.payment().clone()).collect();
    let in_doubt = &in_doubt[..];
    let requested = &requested[..];
    let findings = case.evidence.findings();
    let grounds = Grounds { payments, findings, completeness, stale, in_doubt, requested, now };
    counterfoil_reply::check(text, &grounds)
}

pub(crate) fn is_stale_since(case: &Case, began: ReadStart) -> bool {
    let evidence = &case.evidence;
    let old = |id| evidence.provenance(id).is_none_or(|known| known.began < began);
    evidence.completeness() == Completeness::Failed
        || evidence.payments().iter().any(|payment| old(&payment.id))
}

/// What releasing does to the case. While anything is unfinished it is only a holding reply.
pub(crate) fn after_release(case: &Case, asked: Option<AfterRelease>) -> AfterRelease {
    if case.is_unfinished() {
        return AfterRelease::KeepOpen;
    }
    asked.unwrap_or(match explained::outcome(case) {
        Some(Outcome::Resolved) => AfterRelease::Close,
        Some(Outcome::NeedsInfo) => AfterRelease::AwaitCustomer,
        Some(Outcome::Unresolved | Outcome::Escalate) | None => AfterRelease::KeepOpen,
    })
}

/// Refuses a driver's draft that the facts have overtaken, and any text when they changed
/// during the release's own read, which nobody has seen yet.
pub(crate) fn is_current(case: &Case, text: &str, began: ReadStart) -> Result<()> {
    match &case.outdated {
        Some(it) if it.after > began.after || it.text.as_deref() == Some(text) => {
            Err(Code::ReplyOutdated.because(
                "The payments have changed since this reply was drafted, so it was not \
                 released. Look at them, and investigate again for a new draft.",
            ))
        }
        _ => Ok(()),
    }
}

pub fn ready_draft(case: &Case) -> Result<&str> {
    let draft = case.draft_text().filter(|_| case.state() == CaseState::Ready);
    draft.ok_or_else(|| Code::NoDraft.because("It has no reply that is ready."))
}
