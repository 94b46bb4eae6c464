//! A refund gives back some or all of a payment that was taken.

use counterfoil_facts::evidence::Evidence;
use counterfoil_facts::findings::FindingKind;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_facts::text::shorten;
use counterfoil_facts::{Code, Error, PaymentId, Result, Subject, Time, WriteId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::rules::{Approvers, Kind, Misfit, Phrases, Receipt, Rules, Trace, Written};

pub(super) const KIND: Kind = Kind {
    approvers: Approvers::AgentUpToTheLimit,
    mends: FindingKind::SettledTwice,
    editable: true,
    turn: 3,
    words: Phrases {
        noun: "refund",
        counted: ("refund", "refunds"),
        effect: ("refund of ", ""),
        proposed: "Proposed a refund",
    },
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RefundAction {
    pub payment: PaymentId,
    pub amount: i64,
    pub reason: RefundReason,
    pub payer: Option<Payer>,
}

/// `fraudulent` is left out on purpose: it puts the customer on block lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RefundReason {
    Duplicate,
    RequestedByCustomer,
}

/// Who bears the refund of a Connect charge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Payer {
    Platform,
    /// The transfer is reversed, and the platform keeps its fee.
    ConnectedAccount,
    /// The transfer is reversed, and the platform returns its fee.
    Both,
}

/// The parts of a refund that an edit changes. `None` keeps a part as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Amendment {
    pub amount: Option<i64>,
    pub reason: Option<RefundReason>,
    pub payer: Option<Payer>,
    /// The copy that is to stay. Naming the write's own payment refunds the other copy instead.
    #[serde(default)]
    #[ts(optional = nullable)]
    pub keep: Option<PaymentId>,
}

impl RefundAction {
    /// The refund as it may be put to people, or why it may not.
    pub(crate) fn admit(&self, payment: &Payment) -> Result<Self> {
        check_refund(payment, self.amount)?;
        // Stripe refuses to return a fee that was never taken.
        let payer = self.payer.filter(|_| payment.connect).map(|payer| match payer {
            Payer::Both if !payment.platform_fee => Payer::ConnectedAccount,
            payer => payer,
        });
        Ok(Self { payer, ..self.clone() })
    }

    /// `keeps` is the copy that this refund was to leave standing.
    pub(crate) fn amended(&self, amendment: &Amendment, keeps: Option<&PaymentId>) -> Result<Self> {
        let swapped = amendment.keep.as_ref() == Some(&self.payment);
        let payment = match keeps {
            Some(other) if swapped => other,
            None if swapped => return Err(no_other_copy(&self.payment)),
            _ => &self.payment,
        };
        Ok(Self {
            payment: payment.clone(),
            amount: amendment.amount.unwrap_or(self.amount),
            reason: amendment.reason.unwrap_or(self.reason),
            // The other copy may have gone to another account.
            payer: amendment.payer.or(self.payer.filter(|_| !swapped)),
        })
    }
}

impl Rules for RefundAction {
    fn subject(&self) -> Subject {
        (&self.payment).into()
    }

    fn payment(&self) -> Option<&PaymentId> {
        Some(&self.payment)
    }

    fn returns(&self) -> i64 {
        self.amount
    }

    fn lacks_payer(&self, evidence: &Evidence) -> bool {
        self.payer.is_none() && evidence.payment(&self.payment).is_some_and(|it| it.connect)
    }

    fn misfit(&self, evidence: &Evidence, has_approvals: bool) -> Option<Misfit> {
        let payment = evidence.payment(&self.payment)?;
        let payer_fits = match self.payer {
            Some(Payer::Both) => payment.connect && payment.platform_fee,
            Some(_) => payment.connect,
            // It may only just have been passed on. While it waits, the approver is asked.
            None => !payment.connect || !has_approvals,
        };
        // An inquiry that has become a chargeback is still one open dispute.
        let bank_has_acted =
            payment.disputes.iter().any(|dispute| dispute.open) && !payment.is_only_queried();
        (!payer_fits || bank_has_acted).then_some(Misfit::Payment)
    }

    fn not_as_shown(&self, shown: Money, fresh: &Evidence) -> Option<Misfit> {
        let currency = fresh.payment(&self.payment)?.currency;
        (shown != Money::new(self.amount, currency)).then_some(Misfit::Payment)
    }

    /// In any state: a restored backup may not know that the write was ever approved.
    fn trace(&self, evidence: &Evidence, write: &WriteId, _: bool) -> Option<Trace> {
        let mut refunds = evidence.payment(&self.payment)?.refunds.iter();
        let ours = refunds.find(|refund| refund.write.as_ref() == Some(write))?;
        Some(Trace::Done(Receipt::Refunded(ours.clone())))
    }

    fn after(
        &self,
        receipt: &Receipt,
        evidence: &Evidence,
        _: &WriteId,
        _: Time,
    ) -> Option<Written> {
        let known = evidence.payment(&self.payment)?;
        let refund = receipt.refund().filter(|refund| known.refund(&refund.id).is_none())?;
        let mut payment = known.clone();
        payment.refunds.push(refund.clone());
        payment.restate();
        Some(Written::Payment(Box::new(payment)))
    }
}

pub(crate) fn no_other_copy(keep: &PaymentId) -> Error {
    Code::InvalidInput.because(format!(
        "{} cannot be kept instead: it is not an untouched copy of the same purchase.",
        shorten(keep.as_str(), 64)
    ))
}

fn check_refund(payment: &Payment, amount: i64) -> Result<()> {
    let id = &payment.id;
    let step = payment.provider.smallest_amount(payment.currency);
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
