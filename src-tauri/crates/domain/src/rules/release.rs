//! Which text may be released, and what releasing it does.

use std::ops::Range;

use counterfoil_facts::payments::ReadStart;
use counterfoil_facts::text::mask_cards;
use counterfoil_facts::{Code, Result};

use serde::Deserialize;
use ts_rs::TS;

use super::explained;
use crate::case::{Case, CaseState};
use crate::events::{AfterRelease, DeliveryState, Outcome};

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

/// Refuses what has just been released, so that a double click sends one reply.
pub fn text_to_release(case: &Case, shown: Option<&str>) -> Result<String> {
    let text = shown.or(case.draft_text()).map(mask_cards);
    let last = case.released.last().map(|released| &released.release.text);
    match text.filter(|text| !text.trim().is_empty()) {
        Some(text) if case.draft.is_some() || last != Some(&text) => Ok(text),
        _ if case.outdated.is_some() => Err(Code::NoDraft
            .because("The facts have changed since the last draft. Investigate again.")),
        _ if last.is_some() => {
            Err(Code::NoDraft.because("The last reply is final, and there is no new draft."))
        }
        _ => Err(Code::NoDraft.because("There is no draft yet. Investigate, or write one.")),
    }
}

/// What releasing does to the case. While anything is unfinished it is only a holding reply.
pub(crate) fn after_release(case: &Case, asked: Option<AfterRelease>) -> AfterRelease {
    if case.is_unfinished() || case.correspondence.is_in(DeliveryState::Unknown) {
        return AfterRelease::KeepOpen;
    }
    asked.unwrap_or(match explained::outcome(case) {
        Some(Outcome::Resolved) => AfterRelease::Close,
        Some(Outcome::NeedsInfo) => AfterRelease::AwaitCustomer,
        Some(Outcome::Unresolved | Outcome::Escalate) | None => AfterRelease::KeepOpen,
    })
}

pub fn ready_draft(case: &Case) -> Result<&str> {
    let draft = case.draft_text().filter(|_| case.state() == CaseState::Ready);
    draft.ok_or_else(|| Code::NoDraft.because("It has no reply that is ready."))
}

/// The draft with an incident's paragraph after its answer, and where that stands, in characters.
pub(crate) fn with_shared(draft: &str, paragraph: &str) -> (String, Range<usize>) {
    let after_the_answer = draft.match_indices("\n\n").nth(1).map_or(draft.len(), |(at, _)| at);
    let (before, after) = draft.split_at(after_the_answer);
    let start = before.chars().count() + 2;
    (format!("{before}\n\n{paragraph}{after}"), start..start + paragraph.chars().count())
}

/// Refuses a driver's draft that the facts have overtaken.
pub(crate) fn is_not_overtaken(case: &Case, text: &str) -> Result<()> {
    refuse_if(case.outdated.as_ref().is_some_and(|it| it.text.as_deref() == Some(text)))
}

/// Also refuses any text if the facts changed during the release's own read, which nobody has seen.
pub(crate) fn is_current(case: &Case, text: &str, began: ReadStart) -> Result<()> {
    is_not_overtaken(case, text)?;
    refuse_if(case.outdated.as_ref().is_some_and(|it| it.after > began.after))
}

fn refuse_if(is_outdated: bool) -> Result<()> {
    if is_outdated {
        return Err(Code::ReplyOutdated.because(
            "The payments have changed since this reply was drafted, so it was \
             held back. Look at them, and investigate again for a new draft.",
        ));
    }
    Ok(())
}
