//! What a desk knew when it recorded an event.

use std::sync::{Arc, LazyLock};

use counterfoil_facts::{DeskId, Digest};

use super::history::History;
use crate::case::Case;
use crate::events::Event;
use crate::journal::Entry;
use crate::rules::{Context, Setups};
use crate::view::CaseView;
use crate::workspace::Workspace;

/// The most states of the workspace that are tried for an event that does not name its own.
const WORKSPACES_TRIED: usize = 16;

/// The case, which has been applied up to `entry`, as it was then shown.
pub fn view_at(case: &Case, entry: &Entry<Event>, history: &mut History) -> Option<CaseView> {
    let workspace = workspaces(case, entry, history).into_iter().next()?;
    Some(CaseView::of(case, &context(case, entry, &workspace)))
}

/// The workspace that the case last recorded, or else those that fit the time, latest first.
pub(super) fn workspaces(
    case: &Case,
    entry: &Entry<Event>,
    history: &mut History,
) -> Vec<Arc<Workspace>> {
    let recorded = case.recorded_terms.as_ref().filter(|_| !entry.event.is_review());
    let stated = recorded.and_then(|recorded| recorded.workspace_seq);
    let lengths = stated.map_or_else(|| history.around(entry.at), |seq| seq..=seq);
    lengths.rev().take(WORKSPACES_TRIED).filter_map(|seq| history.state(seq)).collect()
}

/// As far as the case's events tell it. A decision's inputs tell the rest.
pub(super) fn context<'a>(
    case: &'a Case,
    entry: &'a Entry<Event>,
    workspace: &'a Workspace,
) -> Context<'a> {
    static NO_DIGEST: LazyLock<Digest> = LazyLock::new(|| "".into());
    static NO_DESK: LazyLock<DeskId> = LazyLock::new(|| "".into());
    let recorded = case.recorded_terms.as_ref();
    Context {
        now: entry.at,
        actor: &entry.actor,
        desk: &NO_DESK,
        shared: false,
        workspace,
        terms: recorded.map_or(&NO_DIGEST, |recorded| &recorded.terms),
        setups: Setups { claude: &NO_DIGEST, playbook: &NO_DIGEST },
        elsewhere: recorded.map_or(&[], |recorded| &recorded.elsewhere),
        entropy: [0; 2],
    }
}
