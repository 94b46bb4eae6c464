//! What people decide about a write before it leaves.

use counterfoil_facts::text::{Words, name_of};
use counterfoil_facts::{Code, Result, WriteId};

use super::change::Change;
use super::{admission, writes};
use crate::actions::{Action, Amendment, NewWrite, no_other_copy};
use crate::case::{Case, Write};
use crate::events::{Event, Withdrawal, WriteState, WriteStep};
use crate::rules::approvers::{self, Useless};
use crate::rules::policy;
use crate::workspace::Duty;

/// A write by hand. It passes the same gate as a driver's, and needs the same approvals.
pub(super) fn propose(
    change: &mut Change<'_>,
    write: &NewWrite,
    explanation: &Words,
) -> Result<()> {
    change.require(Duty::Work)?;
    let proposal = admission::admit(change, write, explanation.as_str(), None, None)?;

    change.emit(Event::WriteProposed { proposal: Box::new(proposal) });
    Ok(())
}

/// Withdraws a refund and proposes another in its place, with no approval carried over.
pub(super) fn edit(change: &mut Change<'_>, id: &WriteId, amendment: &Amendment) -> Result<()> {
    change.require(Duty::Work)?;
    let Write { proposal: old, proposed_by, .. } = unsent_write(&change.case, id)?;
    let Some(refund) = old.action.as_refund() else {
        return Err(Code::InvalidInput.because(match old.action {
            Action::CancelSubscription(_) => {
                "A cancellation changes only in which subscription is kept."
            }
            _ => "The release of a hold has nothing to edit. Reject it instead.",
        }));
    };
    let amended = refund.amended(amendment, old.keeps.as_ref())?;
    let keep = amendment.keep.as_ref().or(old.keeps.as_ref());
    // The new write is the editor's, so the old explanation is marked as someone else's.
    let author = proposed_by.as_ref().map_or("The investigation", |name| name.as_str());
    let what = if amended.payment == refund.payment {
        old.money.to_string()
    } else {
        format!("a refund of {}", refund.payment)
    };
    let explanation = format!("Edited from {what}. {author} had said: {}", old.explanation);
    let mut proposal =
        admission::admit(change, &NewWrite::Refund(amended), &explanation, Some(id), keep)?;
    if let Some(keep) = amendment.keep.as_ref().filter(|keep| proposal.keeps.as_ref() != Some(keep))
    {
        return Err(no_other_copy(keep));
    }
    proposal.call.clone_from(&old.call);

    writes::step(change, id, WriteStep::Withdrawn { withdrawal: Withdrawal::Edited });
    change.emit(Event::WriteProposed { proposal: Box::new(proposal) });
    Ok(())
}

/// Fills one place. With the last one the write is `prepared`, and this desk may send it.
pub(super) fn approve(
    change: &mut Change<'_>,
    id: &WriteId,
    solo_reason: Option<&Words>,
) -> Result<()> {
    let name = change.require(Duty::Work)?;
    if writes::withdraw_unfounded(change) && change.case.write(id)?.state == WriteState::Withdrawn {
        return Ok(());
    }
    writes::return_if_unapproved(change, id)?;
    let write = change.case.write(id)?;
    let cx = &change.cx;
    if write.state != WriteState::Proposed {
        return Err(not_open(write));
    }
    if let Some(suspension) = policy::suspension(&change.case, cx) {
        return Err(suspension);
    }
    if policy::needs_payer(&change.case, write) {
        return Err(Code::PayerRequired.because(
            "This payment was passed on to a connected account. Edit the refund to say who \
             pays, then approve that.",
        ));
    }
    let rule = policy::rule(&change.case, write, cx);
    let needs = policy::needs(&change.case, write, cx);
    let solo = cx.workspace.settings.policy.solo;
    let solo_reason = match solo_reason {
        Some(_) if !solo => {
            return Err(Code::InvalidInput.because(
                "A reason stands in for a second approver only where one person may approve alone (policy.solo).",
            ));
        }
        reason => reason.map(String::from),
    };
    let person = cx.workspace.person(name.as_str())?;
    let may_be_alone = policy::may_approve_alone(write, person, cx);
    let solo_reason = solo_reason.filter(|_| may_be_alone);
    let way_out = if may_be_alone { ", or a typed reason in their place" } else { "" };
    let useless = approvers::why_not(write, &needs, person, cx);
    match useless.filter(|_| solo_reason.is_none()) {
        Some(Useless::AlreadyGiven) => {
            return Err(Code::AlreadyApproved.because(format!(
                "{name} has already approved this. It needs a different person{way_out}."
            )));
        }
        Some(Useless::NotASupervisor) => {
            return Err(
                Code::SupervisorRequired.because(format!("This now needs a supervisor{way_out}."))
            );
        }
        None => {}
    }
    writes::step(
        change,
        id,
        WriteStep::Approved { desk: change.cx.desk.clone(), rule, solo_reason },
    );
    if policy::needs(&change.case, change.case.write(id)?, &change.cx).is_empty() {
        writes::step(change, id, WriteStep::Prepared);
    }
    Ok(())
}

pub(super) fn reject(change: &mut Change<'_>, id: &WriteId, why: &Words) -> Result<()> {
    change.require(Duty::Work)?;
    unsent_write(&change.case, id)?;
    writes::step(change, id, WriteStep::Rejected { why: why.into() });
    Ok(())
}

/// Keeps a write that this person approved from leaving. Its approvals stand, and anyone's
/// next one sends it.
pub(super) fn hold_back(change: &mut Change<'_>, id: &WriteId) -> Result<()> {
    let name = change.require(Duty::Work)?;
    let write = change.case.write(id)?;
    if write.state == WriteState::Prepared && write.approvals.iter().any(|it| it.by == name) {
        writes::step(change, id, WriteStep::Returned);
    }
    Ok(())
}

pub(super) fn unsent_write<'a>(case: &'a Case, id: &WriteId) -> Result<&'a Write> {
    let write = case.write(id)?;
    if write.state.is_unsent() { Ok(write) } else { Err(not_open(write)) }
}

fn not_open(write: &Write) -> counterfoil_facts::Error {
    let what = write.description();
    let state = name_of(&write.state);
    let why = write.why.as_ref().map(|why| format!(" {why}")).unwrap_or_default();
    Code::WriteNotOpen.because(format!("The {what} is already {state}, so nothing was done.{why}"))
}
