//! A void releases a hold, from which no money was taken.

use counterfoil_facts::findings::FindingKind;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_facts::{Code, PaymentId, Result, WriteId, permanent};
use serde::{Deserialize, Serialize};

use super::rules::{Approvers, Kind, Phrases, Receipt, Rules, Trace};

pub(super) const KIND: Kind = Kind {
    approvers: Approvers::AgentAlone,
    mends: FindingKind::HoldAndSettled,
    editable: false,
    words: Phrases {
        noun: "void of the hold",
        counted: ("hold release", "hold releases"),
        effect: ("release of the ", " hold"),
        proposed: "Proposed releasing a hold",
    },
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VoidAction {
    pub payment: PaymentId,
    #[serde(serialize_with = "permanent::mark")]
    pub intent: String,
    pub duplicate: bool,
}

impl VoidAction {
    /// The void as it may be put to people, or why it may not.
    pub(super) fn admit(payment: &Payment, duplicate: bool) -> Result<Self> {
        let id = &payment.id;
        if payment.status != PaymentStatus::Authorized {
            let status = payment.status.plain_words();
            return Err(Code::NotAHold
                .because(format!("{id} is not an open hold, so it cannot be voided. {status}.")));
        }
        let intent = payment.intent.clone().ok_or_else(|| {
            Code::NotAHold
                .because(format!("{id} has no PaymentIntent. Release it in the Stripe Dashboard."))
        })?;
        Ok(Self { payment: id.clone(), intent, duplicate })
    }
}

impl Rules for VoidAction {
    fn payment(&self) -> &PaymentId {
        &self.payment
    }

    fn returns(&self) -> i64 {
        0
    }

    fn lacks_payer(&self, _: &Payment) -> bool {
        false
    }

    fn still_fits(&self, _: &Payment, _: bool) -> bool {
        true
    }

    fn is_as_shown(&self, shown: Money, payment: &Payment) -> bool {
        shown == payment.money() && payment.intent.as_ref() == Some(&self.intent)
    }

    /// A released hold does not say who released it, so only a void that was sent can claim one.
    fn trace(&self, payment: &Payment, _: &WriteId, may_have_happened: bool) -> Option<Trace> {
        match payment.status {
            _ if !may_have_happened => None,
            PaymentStatus::Voided => Some(Trace::Done(Receipt::Voided)),
            PaymentStatus::Authorized | PaymentStatus::Processing | PaymentStatus::Unknown => None,
            status => Some(Trace::Impossible(format!(
                "The hold ended in another way. {}.",
                status.plain_words()
            ))),
        }
    }

    fn after(&self, _: &Receipt, payment: &Payment) -> Option<Payment> {
        Some(Payment { status: PaymentStatus::Voided, ..payment.clone() })
    }
}
