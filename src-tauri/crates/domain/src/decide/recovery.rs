//! How a write whose outcome was lost gets one: from the provider's word, or a supervisor's.

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::Refund;
use counterfoil_facts::text::{Words, name_of};
use counterfoil_facts::{Code, RefundId, Result, WriteId};

use super::change::Change;
use super::{calls, follow_ups, writes};
use crate::actions::{Action, Receipt, RefundAction, RefundReason, Trace};
use crate::case::{Case, Phase, Write};
use crate::events::{Event, Proposal, StopCause, WriteState, WriteStep};
use crate::rules::policy;
use crate::workspace::Duty;

const MOST_STEPS_AT_ONCE: usize = 2;

/// Brings every write into line with the evidence.
pub(super) fn settle_writes(change: &mut Change<'_>) {
    for index in 0..change.case.writes.len() {
        // A refund is found, and then found to have failed. In a forged journal there is no end.
        for _ in 0..MOST_STEPS_AT_ONCE {
            let write = &change.case.writes[index];
            let Some(step) = step_shown_by_evidence(&change.case, write) else { break };
            let id = write.id().clone();
            let what = write.description();
            // A run that is going to answer the open call tells the driver itself.
            let run_goes_on = matches!(change.case.phase, Phase::Open | Phase::Running);
            let escalate =
                step == WriteStep::RefundFailed && !(run_goes_on && change.case.run.awaits(&id));
            let is_undone = step == WriteStep::Undone;
            writes::step(change, &id, step);
            if is_undone {
                let detail = format!("Somebody has undone the {what}, so it will bill again.");
                calls::stop(change, StopCause::CancellationUndone, detail);
            }
            if escalate {
                let detail = format!("The {what} failed. The customer has not got this money.");
                calls::stop(change, StopCause::RefundFailed, detail.clone());
                follow_ups::after_failure(change, &id, detail);
            }
        }
    }
}

fn step_shown_by_evidence(case: &Case, write: &Write) -> Option<WriteStep> {
    match write.rules().trace(&case.evidence, write.id(), write.may_have_happened()) {
        Some(Trace::Done(receipt))
            if write.state != WriteState::Confirmed || write.is_matched_instead_of(&receipt) =>
        {
            Some(WriteStep::Confirmed { receipt })
        }
        Some(Trace::Impossible(why)) => Some(WriteStep::Failed { why }),
        _ if write.can_be_undone() => {
            let subscription = case.evidence.subscription(write.subject().as_str())?;
            subscription.will_renew().then_some(WriteStep::Undone)
        }
        _ => {
            let refund = case.payment_of(write)?.refund(write.refund.as_ref()?)?;
            let newly_failed = !refund.status.reserves_money() && !write.refund_failed;
            newly_failed.then_some(WriteStep::RefundFailed)
        }
    }
}

/// A supervisor says that a refund without our metadata is this write's.
pub(super) fn match_refund(change: &mut Change<'_>, id: &WriteId, refund: &RefundId) -> Result<()> {
    let write = unresolved_for_supervisor(change, id)?;
    let candidates = policy::refunds_matching(&change.case, write, &change.cx);
    let Some(refund) = candidates.into_iter().find(|it| it.id == *refund) else {
        return Err(Code::NotFound.because(format!(
            "{refund} is not a new refund of {} on {} that nothing else accounts for.",
            write.proposal.money,
            write.subject()
        )));
    };
    writes::step(change, id, WriteStep::Confirmed { receipt: Receipt::Refunded(refund.clone()) });
    settle_writes(change);
    Ok(())
}

/// Lifts the suspension. The write stays watched, and the risk is on the record.
pub(super) fn abandon(change: &mut Change<'_>, id: &WriteId, why: &Words) -> Result<()> {
    let risk = match unresolved_for_supervisor(change, id)?.payment() {
        Some(_) => ", so that asking again could pay twice",
        None => "",
    };
    let why = format!(
        "A supervisor accepted the risk that it may still go through{risk}: {}",
        why.as_str()
    );
    writes::step(change, id, WriteStep::Abandoned { why });
    Ok(())
}

/// Takes a refund that carries an unknown write id into this case's record.
pub(super) fn adopt(change: &mut Change<'_>, refund: &RefundId) -> Result<()> {
    change.require(Duty::Supervise)?;
    let stray = policy::stray_refunds(&change.case, &change.cx)
        .into_iter()
        .find(|(_, it)| it.id == *refund);
    let Some((payment, Refund { write: Some(id), amount, .. })) = stray else {
        return Err(Code::NotFound
            .because(format!("{refund} is not a refund in this case that awaits adoption.")));
    };

    let action = Action::Refund(RefundAction {
        payment: payment.id.clone(),
        amount: *amount,
        reason: RefundReason::RequestedByCustomer,
        payer: None,
    });
    let money = Money::new(*amount, payment.currency);
    let proposal = Proposal {
        explanation: format!("Adopted {refund}, which {} already had.", payment.provider),
        ..Proposal::new(id.clone(), action, money).on_payments(payment, None)
    };
    change.emit(Event::WriteProposed { proposal: Box::new(proposal) });
    settle_writes(change);
    Ok(())
}

/// A supervisor makes this desk the only one that may send a write. Its approvals still have to
/// hold, and its idempotency key stays the same.
pub(super) fn take_over(change: &mut Change<'_>, id: &WriteId) -> Result<()> {
    change.require(Duty::Supervise)?;
    let write = change.case.write(id)?;
    if write.sender().is_none() {
        return Err(Code::WriteNotOpen.because(format!(
            "The {} is {}. Only what is approved and unfinished can be taken over.",
            write.description(),
            name_of(&write.state)
        )));
    }
    writes::step(change, id, WriteStep::TakenOver { desk: change.cx.desk.clone() });
    Ok(())
}

fn unresolved_for_supervisor<'a>(change: &'a Change<'_>, id: &WriteId) -> Result<&'a Write> {
    change.require(Duty::Supervise)?;
    let write = change.case.write(id)?;
    if write.state == WriteState::Unresolved {
        return Ok(write);
    }
    Err(Code::WrongState.because(format!("The {} is not unresolved.", write.description())))
}
