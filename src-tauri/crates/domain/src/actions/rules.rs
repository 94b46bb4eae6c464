//! What each kind of write has to say for itself.

use counterfoil_facts::findings::FindingKind;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, Refund};
use counterfoil_facts::{PaymentId, WriteId};
use serde::{Deserialize, Serialize};

/// What holds for every write of a kind.
#[derive(Debug)]
pub struct Kind {
    pub approvers: Approvers,
    /// What a case was about, if such a write undid a duplicate in it.
    pub mends: FindingKind,
    pub editable: bool,
    pub words: Phrases,
}

/// Who approves a write that a strong finding calls for. Any other needs a supervisor too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approvers {
    /// It returns money, so it counts towards the agent's limit.
    AgentUpToTheLimit,
    AgentAlone,
}

#[derive(Debug)]
pub struct Phrases {
    /// Before "of $49.00 on ch_…".
    pub noun: &'static str,
    /// In a total, for one and for several.
    pub counted: (&'static str, &'static str),
    /// Before and after the amount, where an approver is asked.
    pub effect: (&'static str, &'static str),
    pub proposed: &'static str,
}

/// What a fresh read shows of a write.
pub(crate) enum Trace {
    Done(Receipt),
    /// It has not happened and no longer can, for this reason.
    Impossible(String),
}

/// The provider's proof that a write has happened. It is stored as the refund, or as null.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Receipt {
    Refunded(Refund),
    Voided,
}

impl Receipt {
    pub fn refund(&self) -> Option<&Refund> {
        match self {
            Self::Refunded(refund) => Some(refund),
            Self::Voided => None,
        }
    }
}

pub(crate) trait Rules {
    fn payment(&self) -> &PaymentId;

    /// How much of what the customer paid it gives back.
    fn returns(&self) -> i64;

    /// Whether somebody has to say who bears it, before it can be approved.
    fn lacks_payer(&self, payment: &Payment) -> bool;

    /// Whether it still suits the payment, whose amounts and status are checked apart.
    fn still_fits(&self, payment: &Payment, has_approvals: bool) -> bool;

    /// Whether it does to the payment what people were shown. Another desk may have recorded both.
    fn is_as_shown(&self, shown: Money, payment: &Payment) -> bool;

    fn trace(&self, payment: &Payment, write: &WriteId, may_have_happened: bool) -> Option<Trace>;

    /// The payment as the receipt leaves it, or `None` if it shows that already.
    fn after(&self, receipt: &Receipt, payment: &Payment) -> Option<Payment>;
}
