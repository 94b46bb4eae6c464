//! The gate that every proposed write passes, whether a driver or a person asks.

use counterfoil_facts::payments::{Caution, Payment, PaymentStatus, RefundStatus};
use counterfoil_facts::text::{mask_cards, shorten};
use counterfoil_facts::{Code, PaymentId, Result, WriteId};

use super::change::Change;
use crate::actions::NewWrite;
use crate::events::{Proposal, Snapshot};
use crate::rules::reports::not_in_case;
use crate::rules::{policy, repeats};

const LONGEST_EXPLANATION: usize = 2_000;

/// Turns a new write into a proposal drawn from the evidence, or says why it is denied.
pub(super) fn admit(
    change: &Change<'_>,
    write: &NewWrite,
    explanation: &str,
    replaces: Option<&WriteId>,
    rather_keep: Option<&PaymentId>,
) -> Result<Proposal> {
    let id = write.payment();
    let payment = change.case.evidence.payment(id).ok_or_else(not_in_case)?;
    if let Some(suspension) = policy::suspension(&change.case, &change.cx) {
        return Err(suspension);
    }
    let mut open = policy::customer_writes(&change.case, &change.cx);
    open.retain(|row| row.state.is_open() && Some(&row.id) != replaces);
    if let Some(other) = open.iter().find(|row| row.payment == *id) {
        return Err(Code::WriteOpen.because(format!(
            "A write of {} on {id} is already open, in {}. Finish that one first.",
            other.money, other.case
        )));
    }
    check_known(payment)?;
    let (kept, duplicate) =
        repeats::kept_instead_of(&change.case.evidence, payment, &open, rather_keep);
    let (action, money) = write.admit(payment, duplicate)?;
    Ok(Proposal {
        id: change.fresh_write_id(),
        action,
        money,
        keeps: kept.map(|kept| kept.id.clone()),
        duplicate,
        basis: [payment].into_iter().chain(kept).map(Snapshot::of).collect(),
        explanation: shorten(&mask_cards(explanation.trim()), LONGEST_EXPLANATION),
        call: None,
        replaces: replaces.cloned(),
    })
}

fn check_known(payment: &Payment) -> Result<()> {
    let id = &payment.id;
    if payment.cautions.contains(&Caution::OtherMode) {
        return Err(Code::WrongMode
            .because(format!("{id} and the Stripe key in use differ in mode, live and test.")));
    }
    let unknown_refund = payment.refunds.iter().any(|it| it.status == RefundStatus::Unknown);
    if payment.status == PaymentStatus::Unknown || unknown_refund {
        return Err(Code::PaymentStateUnknown.because(format!(
            "The state of {id} could not be established. Look at it in the Stripe Dashboard."
        )));
    }
    if payment.cautions.contains(&Caution::PartialCapture) {
        return Err(Code::PaymentStateUnknown.because(format!(
            "{id} was captured in part, and its refund may only be the released rest of the hold. \
             Handle it in the Stripe Dashboard."
        )));
    }
    if payment.status == PaymentStatus::Disputed || payment.disputes.iter().any(|it| it.open) {
        return Err(Code::PaymentDisputed.because(format!(
            "{id} is disputed with the customer's bank, and a refund could pay out twice."
        )));
    }
    Ok(())
}
