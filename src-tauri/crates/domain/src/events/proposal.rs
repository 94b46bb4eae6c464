//! A write as it was put to people, and the rule under which they approve it.

use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Payment, PaymentStatus, ProviderKind, Refund, RefundStatus, Subscription,
};
use counterfoil_facts::{AccountName, CallId, PaymentId, RefundId, WriteId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::actions::Action;

/// A write as it was put to people. It never changes: an edit is a new write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: WriteId,
    pub action: Action,
    /// The only one that it is sent to.
    #[serde(default)]
    pub account: AccountName,
    #[serde(default)]
    pub provider: ProviderKind,
    pub money: Money,
    /// The payment that stands once this one is undone.
    pub keeps: Option<PaymentId>,
    /// Whether a strong finding calls the payment a duplicate or a leftover hold, or the two
    /// subscriptions are identical.
    pub duplicate: bool,
    /// How the payment, and the one kept, stood when this was proposed.
    pub basis: Vec<Snapshot>,
    /// The proposer's own words.
    pub explanation: String,
    /// The tool call that asked for it, if a driver did.
    pub call: Option<CallId>,
    pub replaces: Option<WriteId>,
    /// The cancellation that has to be confirmed before this may leave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<WriteId>,
}

/// All that must stay the same about a payment for an approval to hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    pub payment: PaymentId,
    pub status: PaymentStatus,
    pub amount: i64,
    pub captured: i64,
    /// By id.
    pub refunds: Vec<RefundSnapshot>,
    pub open_disputes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefundSnapshot {
    pub id: RefundId,
    pub status: RefundStatus,
}

impl Proposal {
    /// In the Stripe key's account, and resting on nothing yet.
    pub fn new(id: WriteId, action: Action, money: Money) -> Self {
        Self {
            id,
            action,
            account: AccountName::default(),
            provider: ProviderKind::default(),
            money,
            keeps: None,
            duplicate: false,
            basis: Vec::new(),
            explanation: String::new(),
            call: None,
            replaces: None,
            after: None,
        }
    }

    pub(crate) fn on_payments(self, payment: &Payment, kept: Option<&Payment>) -> Self {
        Self {
            account: payment.account.clone(),
            provider: payment.provider,
            keeps: kept.map(|kept| kept.id.clone()),
            basis: [payment].into_iter().chain(kept).map(Snapshot::of).collect(),
            ..self
        }
    }

    pub(crate) fn on_subscription(self, subscription: &Subscription) -> Self {
        Self { account: subscription.account.clone(), provider: subscription.provider, ..self }
    }

    pub(crate) fn meets_an_inquiry(&self) -> bool {
        self.basis.first().is_some_and(|own| own.open_disputes > 0)
    }
}

impl Snapshot {
    pub fn of(payment: &Payment) -> Self {
        let standing = |it: &Refund| RefundSnapshot { id: it.id.clone(), status: it.status };
        let mut refunds: Vec<_> = payment.refunds.iter().map(standing).collect();
        refunds.sort_by(|one, other| one.id.cmp(&other.id));
        Self {
            payment: payment.id.clone(),
            status: payment.status,
            amount: payment.amount,
            captured: payment.captured,
            refunds,
            open_disputes: payment.disputes.iter().filter(|dispute| dispute.open).count(),
        }
    }

    pub(crate) fn has_refund(&self, id: &RefundId) -> bool {
        self.refunds.iter().any(|refund| refund.id == *id)
    }
}

/// The rule that applies to a write. `earlier` is what the customer's other refunds of the last
/// 24 hours add up to, with those that wait beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Rule {
    LeftoverHold,
    WithinLimit { limit: i64, earlier: i64 },
    OverLimit { limit: i64, earlier: i64 },
    NotDuplicate,
    Cancellation,
    WithCancellation,
    Inquiry,
}

impl Rule {
    pub(crate) fn needs_supervisor(self) -> bool {
        !matches!(self, Self::LeftoverHold | Self::WithinLimit { .. })
    }

    pub fn plain_words(self, currency: Currency) -> String {
        let money = |amount| Money::new(amount, currency);
        let counting = |earlier| match earlier {
            0 => String::new(),
            _ => format!(", counting {} more for this customer within 24 hours", money(earlier)),
        };
        match self {
            Self::LeftoverHold => "A leftover hold: an agent alone approves.".into(),
            Self::WithinLimit { limit, earlier } => format!(
                "A duplicate within the agent's limit of {}{}: an agent alone approves.",
                money(limit),
                counting(earlier)
            ),
            Self::OverLimit { limit, earlier } => format!(
                "Above the agent's limit of {}{}: a supervisor must approve too.",
                money(limit),
                counting(earlier)
            ),
            Self::NotDuplicate => {
                "No strong finding calls this payment a duplicate: a supervisor must approve too."
                    .into()
            }
            Self::Cancellation => {
                "A cancellation cannot be undone: a supervisor must approve too.".into()
            }
            Self::WithCancellation => {
                "It follows a cancellation: a supervisor must approve too.".into()
            }
            Self::Inquiry => {
                "The customer's bank is asking about this payment: a supervisor must approve too."
                    .into()
            }
        }
    }
}
