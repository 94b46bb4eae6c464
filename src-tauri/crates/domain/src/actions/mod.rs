//! The kinds of write, a file for each. All else about a write is the same for every kind.

mod refund;
mod rules;
mod void;

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::Payment;
use counterfoil_facts::{PaymentId, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use refund::no_other_copy;
pub use refund::{Amendment, Payer, RefundAction, RefundReason};
pub use rules::{Approvers, Kind, Phrases, Receipt};
pub(crate) use rules::{Rules, Trace};
pub use void::VoidAction;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WriteKind {
    Refund,
    Void,
}

/// A write as somebody asks for it, before any check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NewWrite {
    Refund(RefundAction),
    Void { payment: PaymentId },
}

/// Exactly what is to be done. People approve this, and it never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    Refund(RefundAction),
    Void(VoidAction),
}

impl WriteKind {
    pub fn about(self) -> &'static Kind {
        match self {
            Self::Refund => &refund::KIND,
            Self::Void => &void::KIND,
        }
    }
}

impl NewWrite {
    pub(crate) fn payment(&self) -> &PaymentId {
        match self {
            Self::Refund(refund) => &refund.payment,
            Self::Void { payment } => payment,
        }
    }

    /// The action, and the money that approvers are shown. `duplicate` is whether a strong finding
    /// calls the payment one.
    pub(crate) fn admit(&self, payment: &Payment, duplicate: bool) -> Result<(Action, Money)> {
        Ok(match self {
            Self::Refund(refund) => {
                let money = Money::new(refund.amount, payment.currency);
                (Action::Refund(refund.admit(payment)?), money)
            }
            Self::Void { .. } => {
                (Action::Void(VoidAction::admit(payment, duplicate)?), payment.money())
            }
        })
    }
}

impl Action {
    pub fn kind(&self) -> WriteKind {
        match self {
            Self::Refund(_) => WriteKind::Refund,
            Self::Void(_) => WriteKind::Void,
        }
    }

    pub fn as_refund(&self) -> Option<&RefundAction> {
        match self {
            Self::Refund(refund) => Some(refund),
            _ => None,
        }
    }

    pub(crate) fn rules(&self) -> &dyn Rules {
        match self {
            Self::Refund(refund) => refund,
            Self::Void(void) => void,
        }
    }
}
