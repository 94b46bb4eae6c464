//! The gate that every proposed write passes, whether a driver or a person asks.

use counterfoil_facts::findings::{Finding, FindingKind, Pattern, Strength};
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Caution, Payment, PaymentStatus};
use counterfoil_facts::text::{mask_cards, shorten};
use counterfoil_facts::{Code, Error, PaymentId, Result, WriteId};
use serde::Deserialize;
use ts_rs::TS;

use crate::case::{Case, Change};
use crate::writes::{Action, Payer, Proposal, RefundReason, Standing, WriteRow};

const LONGEST_EXPLANATION: usize = 2_000;

/// A write as somebody asks for it, before any check.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Wish {
    Refund { payment: PaymentId, amount: i64, reason: RefundReason, payer: Option<Payer> },
    Void { payment: PaymentId },
}

/// The same words whether the payment is another customer's or does not exist.
pub(crate) fn not_in_case() -> Error {
    Code::PaymentNotInCase.because(
        "That payment is not among this customer's payments found so far. Use an id from a \
         lookup; an older payment needs a lookup with an earlier date.",
    )
}

impl Change<'_> {
    /// Turns a wish into a proposal drawn from the evidence, or says why it is denied.
    pub(crate) fn admit(
        &self,
        wish: &Wish,
        explanation: &str,
        replaces: Option<&WriteId>,
        rather_keep: Option<&PaymentId>,
    ) -> Result<Proposal> {
        let (Wish::Refund { payment: id, .. } | Wish::Void { payment: id }) = wish;
        let payment = self.case.evidence.payment(id).ok_or_else(not_in_case)?;
        if let Some(suspension) = self.case.suspension(&self.cx) {
            return Err(suspension);
        }
        let mut open = self.case.customer_writes(&self.cx);
        open.retain(|write| write.state.is_open() && Some(&write.id) != replaces);
        if let Some(other) = open.iter().find(|write| write.payment == *id) {
            return Err(Code::WriteOpen.because(format!(
                "A write of {} on {id} is already open, in {}. Finish that one first.",
                other.money, other.case
            )));
        }
        check_known(payment)?;
        let (kept, duplicate) = self.case.kept_instead_of(payment, &open, rather_keep);
        let (action, amount) = match *wish {
            Wish::Refund { amount, reason, payer, .. } => {
                check_refund(payment, amount)?;
                // Stripe refuses to return a fee that was never taken.
                let payer = payer.filter(|_| payment.connect).map(|payer| match payer {
                    Payer::Both if !payment.platform_fee => Payer::ConnectedAccount,
                    payer => payer,
                });
                (Action::Refund { payment: id.clone(), amount, reason, payer }, amount)
            }
            Wish::Void { .. } => {
                let intent = check_void(payment)?;
                (Action::Void { payment: id.clone(), intent, duplicate }, payment.amount)
            }
        };
        Ok(Proposal {
            id: self.fresh_write_id(),
            action,
            money: Money::new(amount, payment.currency),
            keeps: kept.map(|kept| kept.id.clone()),
            duplicate,
            basis: [payment].into_iter().chain(kept).map(Standing::of).collect(),
            explanation: shorten(&mask_cards(explanation.trim()), LONGEST_EXPLANATION),
            call: None,
            replaces: replaces.cloned(),
        })
    }
}

impl Case {
    /// The findings by which `payment` repeats another, or another repeats it.
    pub(crate) fn repeats_with<'a>(
        &'a self,
        payment: &'a Payment,
    ) -> impl Iterator<Item = &'a Finding> {
        use FindingKind::{HoldAndSettled, RefundFailed, SettledTwice};
        let kinds: &[FindingKind] = match payment.status {
            PaymentStatus::Authorized => &[HoldAndSettled],
            _ => &[SettledTwice, RefundFailed],
        };
        self.evidence.findings().iter().filter(move |finding| {
            // Only the subscription that has stopped was paid in excess.
            let must_stay = finding.pattern == Some(Pattern::StoppedSubscription)
                && finding.keep.as_ref() == Some(&payment.id);
            kinds.contains(&finding.kind)
                && finding.keep.is_some()
                && finding.payments.contains(&payment.id)
                && !must_stay
        })
    }

    /// The untouched payment that `payment` repeats, and whether the evidence for that is strong.
    /// Either half of a pair may go, as long as the other is bound to stay.
    pub(crate) fn kept_instead_of(
        &self,
        payment: &Payment,
        open: &[WriteRow],
        rather: Option<&PaymentId>,
    ) -> (Option<&Payment>, bool) {
        let found = self.repeats_with(payment);
        let Some(finding) = found.min_by_key(|finding| finding.strength != Strength::Strong) else {
            return (None, false);
        };
        let kept = (finding.keep.iter().chain(&finding.payments))
            .filter_map(|id| self.evidence.payment(id))
            .filter(|other| other.id != payment.id && other.status == PaymentStatus::Settled)
            .filter(|other| other.refundable() == other.captured)
            .min_by_key(|other| {
                (open.iter().any(|write| write.payment == other.id), Some(&other.id) != rather)
            });
        (kept, kept.is_some() && finding.strength == Strength::Strong)
    }
}

fn check_known(payment: &Payment) -> Result<()> {
    let id = &payment.id;
    if payment.cautions.contains(&Caution::OtherMode) {
        return Err(Code::WrongMode
            .because(format!("{id} and the Stripe key in use differ in mode, live and test.")));
    }
    let unknown_refund = payment
        .refunds
        .iter()
        .any(|it| it.status == counterfoil_facts::payments::RefundStatus::Unknown);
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

fn check_refund(payment: &Payment, amount: i64) -> Result<()> {
    let (id, step) = (&payment.id, payment.currency.step());
    let money = |amount| Money::new(amount, payment.currency);
    if payment.status == PaymentStatus::Authorized {
        return Err(Code::PaymentIsHold.because(format!(
            "{id} is only a hold, so there is nothing to refund. Propose a void to release it."
        )));
    }
    if !payment.status.took_money() {
        let status = payment.status.plain_words();
        return Err(Code::NotRefundable.because(format!("{id} cannot be refunded. {status}.")));
    }
    if amount <= 0 || amount % step != 0 {
        return Err(Code::InvalidAmount
            .because(format!("A refund is above zero, and a multiple of {}.", money(step))));
    }
    if amount > payment.refundable() {
        return Err(Code::ExceedsRefundable.because(format!(
            "Only {} of {id} is still refundable ({} in minor units). Pending refunds count.",
            money(payment.refundable()),
            payment.refundable()
        )));
    }
    Ok(())
}

/// Returns the intent to cancel.
fn check_void(payment: &Payment) -> Result<String> {
    let (id, status) = (&payment.id, payment.status.plain_words());
    if payment.status != PaymentStatus::Authorized {
        return Err(Code::NotAHold
            .because(format!("{id} is not an open hold, so it cannot be voided. {status}.")));
    }
    payment.intent.clone().ok_or_else(|| {
        Code::NotAHold
            .because(format!("{id} has no PaymentIntent. Release it in the Stripe Dashboard."))
    })
}
