//! A void releases a hold, from which no money was taken.

use counterfoil_facts::evidence::Evidence;
use counterfoil_facts::findings::FindingKind;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_facts::{Code, PaymentId, Result, Subject, Time, WriteId, permanent};
use serde::{Deserialize, Serialize};

use super::rules::{Approvers, Kind, Misfit, Phrases, Receipt, Rules, Trace, Written};

pub(super) const KIND: Kind = Kind {
    approvers: Approvers::AgentAlone,
    mends: FindingKind::HoldAndSettled,
    editable: false,
    turn: 2,
    words: Phrases {
        noun: "release of the hold",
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
    pub(crate) fn admit(payment: &Payment, duplicate: bool) -> Result<Self> {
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
    fn subject(&self) -> Subject {
        (&self.payment).into()
    }

    fn payment(&self) -> Option<&PaymentId> {
        Some(&self.payment)
    }

    fn not_as_shown(&self, shown: Money, fresh: &Evidence) -> Option<Misfit> {
        let payment = fresh.payment(&self.payment)?;
        let is_as_shown = shown == payment.money() && payment.intent.as_ref() == Some(&self.intent);
        (!is_as_shown).then_some(Misfit::Payment)
    }

    /// A released hold does not say who released it, so only a void that was sent can claim one.
    fn trace(&self, evidence: &Evidence, _: &WriteId, may_have_happened: bool) -> Option<Trace> {
        match evidence.payment(&self.payment)?.status {
            _ if !may_have_happened => None,
            PaymentStatus::Voided => Some(Trace::Done(Receipt::Voided)),
            PaymentStatus::Authorized | PaymentStatus::Processing | PaymentStatus::Unknown => None,
            status => Some(Trace::Impossible(format!(
                "The hold ended in another way. {}.",
                status.plain_words()
            ))),
        }
    }

    fn after(&self, _: &Receipt, evidence: &Evidence, _: &WriteId, _: Time) -> Option<Written> {
        let known = evidence.payment(&self.payment)?.clone();
        Some(Written::Payment(Box::new(Payment { status: PaymentStatus::Voided, ..known })))
    }
}
