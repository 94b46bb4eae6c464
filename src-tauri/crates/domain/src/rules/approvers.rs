//! Whether an approval that was given still counts, as whose, and at which desk.

use serde::Serialize;
use ts_rs::TS;

use super::context::Context;
use crate::case::{Approval, Write};
use crate::workspace::{Duty, Person};

/// A place that an approver fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Agent,
    Supervisor,
}

/// It lapses after a day, and for good once its giver has at any time been unable to approve.
pub fn stands(approval: &Approval, cx: &Context<'_>) -> bool {
    approval.is_timely(cx.now) && giver_has_kept(approval, Duty::Work, cx)
}

/// A later promotion does not make an agent's approval a supervisor's.
pub(crate) fn is_a_supervisors(approval: &Approval, cx: &Context<'_>) -> bool {
    stands(approval, cx) && giver_has_kept(approval, Duty::Supervise, cx)
}

fn giver_has_kept(approval: &Approval, duty: Duty, cx: &Context<'_>) -> bool {
    let since = approval.workspace_seq.unwrap_or(cx.workspace.seq);
    cx.workspace.person(approval.by.as_str()).is_ok_and(|it| it.has_kept(duty, approval.at, since))
}

/// Whether its first attempt may leave from this desk.
pub(crate) fn may_leave_here(write: &Write, cx: &Context<'_>) -> bool {
    match &write.taken_over {
        Some(desk) => desk == cx.desk,
        None => write.approvals.iter().any(|it| it.desk == *cx.desk && stands(it, cx)),
    }
}

/// Whether it was passed on, and no supervisor has approved it since.
pub(crate) fn awaits_a_supervisors_desk(write: &Write, cx: &Context<'_>) -> bool {
    write.passed_on.is_some_and(|earlier| {
        let mut since = write.approvals.iter().skip(earlier);
        !since.any(|it| is_a_supervisors(it, cx))
    })
}

/// Why a plain approval would add nothing to a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Useless {
    AlreadyGiven,
    NotASupervisor,
}

/// `needs` are the places that are left. With none, as after a raised limit, anyone's approval
/// sends the write.
pub(crate) fn why_not(
    write: &Write,
    needs: &[Place],
    person: &Person,
    cx: &Context<'_>,
) -> Option<Useless> {
    if needs.is_empty() {
        return None;
    }
    // Whoever takes over a write that was passed on may have approved it before.
    let mut since_passed_on = write.approvals.iter().skip(write.passed_on.unwrap_or(0));
    if since_passed_on.any(|approval| approval.by == person.name && stands(approval, cx)) {
        return Some(Useless::AlreadyGiven);
    }
    let too_junior = needs == [Place::Supervisor] && !person.may(Duty::Supervise, cx.now);
    too_junior.then_some(Useless::NotASupervisor)
}
