//! What each kind of write has to say for itself.

use counterfoil_facts::evidence::Evidence;
use counterfoil_facts::findings::FindingKind;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, ProviderKind, Refund, Subscription};
use counterfoil_facts::{PaymentId, Subject, Time, WriteId};
use serde::{Deserialize, Serialize};

/// What holds for every write of a kind.
#[derive(Debug)]
pub struct Kind {
    pub approvers: Approvers,
    /// What a case was about, if such a write undid a duplicate in it.
    pub mends: FindingKind,
    pub editable: bool,
    /// A remedy is sent lowest first: what would bill again is stopped before money goes back.
    pub turn: u8,
    pub words: Phrases,
}

/// Who approves a write that a strong finding calls for. Any other needs a supervisor too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approvers {
    /// It returns money, so it counts towards the agent's limit.
    AgentUpToTheLimit,
    AgentAlone,
    AgentAndSupervisor,
}

#[derive(Debug)]
pub struct Phrases {
    /// Before "of $49.00 on ch_…", or before the id of what is no payment.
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

/// The provider's proof that a write has happened. A released hold's is stored as null.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Receipt {
    Refunded(Refund),
    Changed(BillingChange),
    Voided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BillingChange {
    Cancelled,
    SetToEnd,
    InvoiceVoided,
}

impl Receipt {
    pub fn refund(&self) -> Option<&Refund> {
        match self {
            Self::Refunded(refund) => Some(refund),
            Self::Changed(_) | Self::Voided => None,
        }
    }
}

impl BillingChange {
    pub fn plain_words(self, provider: ProviderKind) -> String {
        let deed = match self {
            Self::Cancelled => "cancelled the subscription",
            Self::SetToEnd => "will end the subscription with its period",
            Self::InvoiceVoided => "voided the invoice",
        };
        format!("{provider} {deed}")
    }
}

/// What has changed, so that a write no longer suits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Misfit {
    Payment,
    Subscription,
    KeptSubscription,
    Invoice,
}

/// A write's subject as its receipt leaves it.
pub(crate) enum Written {
    Payment(Box<Payment>),
    Subscription(Box<Subscription>),
}

/// The subscriptions that a write rests on.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub goes: &'a Subject,
    pub stays: &'a Subject,
}

pub(crate) trait Rules {
    fn subject(&self) -> Subject;

    fn payment(&self) -> Option<&PaymentId> {
        None
    }

    fn subscriptions(&self) -> Option<Pair<'_>> {
        None
    }

    /// How much of what the customer paid it gives back.
    fn returns(&self) -> i64 {
        0
    }

    /// Whether somebody has to say who bears it, before it can be approved.
    fn lacks_payer(&self, _: &Evidence) -> bool {
        false
    }

    /// A payment's amounts and status are checked apart. What `evidence` lacks is no misfit.
    fn misfit(&self, _: &Evidence, _has_approvals: bool) -> Option<Misfit> {
        None
    }

    /// Where it would not do what people were shown. Another desk may have recorded both.
    fn not_as_shown(&self, shown: Money, fresh: &Evidence) -> Option<Misfit>;

    fn trace(&self, evidence: &Evidence, write: &WriteId, may_have_happened: bool)
    -> Option<Trace>;

    /// `None` if the evidence shows that already.
    fn after(
        &self,
        receipt: &Receipt,
        evidence: &Evidence,
        write: &WriteId,
        at: Time,
    ) -> Option<Written>;
}
