//! A payment, as the provider's typed fields describe it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::instrument::method_name;
use super::{Billing, Card, Dispute, PayingAccount, ProviderKind};
use crate::money::{Currency, Money};
use crate::{AccountName, CustomerId, Email, PaymentId, RefundId, Time, WriteId, permanent};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Payment {
    pub id: PaymentId,
    #[serde(default)]
    pub account: AccountName,
    #[serde(default)]
    pub provider: ProviderKind,
    /// The same money under another id: a capture's hold, or PayPal's id for what Stripe took
    /// through PayPal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub also_known_as: Option<PaymentId>,
    pub status: PaymentStatus,
    pub amount: i64,
    pub currency: Currency,
    /// What was really taken: zero for a hold, less than `amount` after a partial capture.
    pub captured: i64,
    pub created: Time,
    /// Oldest first. The release of a hold is never listed as a refund.
    pub refunds: Vec<Refund>,
    pub disputes: Vec<Dispute>,
    pub card: Option<Card>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paying_account: Option<PayingAccount>,
    /// The provider's name for the method, such as `card` or `sepa_debit`.
    #[serde(serialize_with = "permanent::mark")]
    pub method: Option<String>,
    #[serde(serialize_with = "permanent::mark")]
    pub intent: Option<String>,
    pub customer: Option<CustomerId>,
    #[serde(serialize_with = "permanent::mark")]
    pub invoice: Option<String>,
    #[serde(serialize_with = "permanent::mark")]
    pub subscription: Option<String>,
    #[serde(default, skip_serializing_if = "Billing::is_not_asked")]
    pub billing: Billing,
    pub hold_expires: Option<Time>,
    #[serde(serialize_with = "permanent::mark")]
    pub failure_code: Option<String>,
    /// The figure on the customer's statement, where it was in another currency.
    pub presented: Option<Money>,
    pub live: bool,
    /// Its money was passed on to a connected account, so refunding it needs a choice of who pays.
    pub connect: bool,
    /// The platform kept a fee from it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub platform_fee: bool,
    pub cautions: Vec<Caution>,
    /// The address that was billed.
    pub email: Option<Email>,
    /// The merchant's order reference. Like the fields below it is free text, never a fact.
    pub order: Option<String>,
    /// The shop has said that this account's order numbers are those of its other accounts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub order_is_shared: bool,
    /// What the shop called the checkout. That may be a user's id, so it never ties two payments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    pub description: Option<String>,
    pub statement: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PaymentStatus {
    Authorized,
    Voided,
    Expired,
    Processing,
    Failed,
    Settled,
    PartlyRefunded,
    Refunded,
    Disputed,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Refund {
    pub id: RefundId,
    pub status: RefundStatus,
    pub amount: i64,
    pub created: Time,
    /// The write that made it, from the refund's metadata.
    pub write: Option<WriteId>,
    /// The original line leaves the statement, and no credit appears.
    pub reversal: bool,
    /// What the customer's bank can trace it by.
    pub bank_reference: Option<String>,
    #[ts(as = "Option<String>")]
    #[serde(serialize_with = "permanent::mark")]
    pub reason_code: Option<RefundCode>,
}

/// Why a refund is pending, or has failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RefundCode {
    /// It is known only from an export's refunded amount.
    #[serde(rename = "not_confirmed_by_export")]
    FromExport,
    /// The provider's own code.
    #[serde(untagged)]
    Provider(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RefundStatus {
    Pending,
    RequiresAction,
    Succeeded,
    Failed,
    Canceled,
    Unknown,
}

/// Something about a payment that a person should know before acting on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    /// The charge's flags disagree with its refund list. The list decides.
    FlagsDisagree,
    /// The payment is live and the key is not, or the other way round.
    OtherMode,
    /// A partial capture with a refund that may only be the released rest of the hold.
    PartialCapture,
    /// Blocked after the bank agreed, so a pending line may show for a while.
    ReversedAfterApproval,
    /// The customer's record holds a credit, which may be how they were repaid.
    CreditOnAccount,
    /// The provider lists it, and lets nobody read or refund it by its id.
    ListedOnly,
    /// It is refunded, wholly or in part, and the provider does not list those refunds yet.
    RefundsUnlisted,
}

impl Payment {
    pub fn last4(&self) -> Option<&str> {
        let of_account = || self.paying_account.as_ref()?.last4.as_deref();
        self.card.as_ref().map(|card| card.last4.as_str()).or_else(of_account)
    }

    pub fn fingerprint(&self) -> Option<&str> {
        match &self.card {
            Some(card) => card.fingerprint.as_deref(),
            None => self.paying_account.as_ref()?.fingerprint.as_deref(),
        }
    }

    /// Such as "Visa ending 4242", "bank account ending 3000" or "Link".
    pub fn paid_with(&self) -> Option<String> {
        match (&self.card, self.last4()) {
            // As after an erasure.
            (_, Some("")) => None,
            (Some(card), _) => Some(card.to_string()),
            (None, Some(last4)) => Some(format!("bank account ending {last4}")),
            (None, None) => method_name(self.method.as_deref()?).map(Into::into),
        }
    }

    /// A payment with nothing optional, captured in full if `status` says money was taken.
    pub fn new(id: PaymentId, status: PaymentStatus, money: Money, created: Time) -> Self {
        Self {
            id,
            account: AccountName::default(),
            provider: ProviderKind::default(),
            also_known_as: None,
            status,
            amount: money.amount,
            currency: money.currency,
            captured: if status.took_money() { money.amount } else { 0 },
            created,
            refunds: Vec::new(),
            disputes: Vec::new(),
            card: None,
            paying_account: None,
            method: None,
            intent: None,
            customer: None,
            invoice: None,
            subscription: None,
            billing: Billing::NotAsked,
            hold_expires: None,
            failure_code: None,
            presented: None,
            live: false,
            connect: false,
            platform_fee: false,
            cautions: Vec::new(),
            email: None,
            order: None,
            order_is_shared: false,
            reference: None,
            description: None,
            statement: None,
        }
    }

    pub fn money(&self) -> Money {
        Money::new(self.amount, self.currency)
    }

    /// `way` is a method's name. A guest can give PayPal a card, and has still paid through PayPal.
    pub(crate) fn was_paid_by(&self, way: &str) -> bool {
        self.method.as_deref() == Some(way)
            || (way, self.provider) == ("paypal", ProviderKind::Paypal)
    }

    /// Whether `other` is this same money, which is then counted here alone.
    pub fn stands_for(&self, other: &Self) -> bool {
        let Some(alias) = &self.also_known_as else { return false };
        let took_it_through_the_other = self.provider == ProviderKind::Stripe
            && other.provider != self.provider
            && other.also_known_as.as_ref() == Some(alias);
        self.id != other.id && (*alias == other.id || took_it_through_the_other)
    }

    /// What was held and never taken, after a partial capture.
    pub fn released(&self) -> i64 {
        if self.status.took_money() { self.amount.saturating_sub(self.captured).max(0) } else { 0 }
    }

    /// What succeeded refunds have returned.
    pub fn refunded(&self) -> i64 {
        self.refund_total(|status| status == RefundStatus::Succeeded)
    }

    /// What was captured, less every refund that has not certainly failed.
    pub fn refundable(&self) -> i64 {
        self.captured.saturating_sub(self.refund_total(RefundStatus::reserves_money)).max(0)
    }

    fn refund_total(&self, counts: impl Fn(RefundStatus) -> bool) -> i64 {
        let counted = self.refunds.iter().filter(|refund| counts(refund.status));
        counted.fold(0, |total, refund| total.saturating_add(refund.amount))
    }

    pub fn refund(&self, id: &RefundId) -> Option<&Refund> {
        self.refunds.iter().find(|refund| refund.id == *id)
    }

    /// Whether all that is open against it is an inquiry, which a full refund would end.
    pub fn is_only_queried(&self) -> bool {
        let mut open = self.disputes.iter().filter(|dispute| dispute.open).peekable();
        open.peek().is_some() && open.all(Dispute::can_be_met_by_a_refund)
    }

    /// The bank takes a while to close an inquiry that a refund has met.
    pub fn has_met_its_inquiry(&self) -> bool {
        self.refundable() == 0
            && self.disputes.iter().all(Dispute::is_inquiry)
            && !self.disputes.is_empty()
    }

    /// Whether a dispute has yet to be closed, or met by a refund.
    pub fn has_a_standing_dispute(&self) -> bool {
        self.disputes.iter().any(|dispute| dispute.open) && !self.has_met_its_inquiry()
    }

    /// Sets the status of a captured, undisputed payment from its refund list.
    pub fn restate(&mut self) {
        use PaymentStatus::{PartlyRefunded, Refunded, Settled};
        if matches!(self.status, Settled | PartlyRefunded | Refunded) {
            self.status = match self.refunded() {
                0 => Settled,
                refunded if refunded < self.captured => PartlyRefunded,
                _ => Refunded,
            };
        }
    }
}

impl Refund {
    /// The provider never issued this id, so no reply may quote it.
    pub fn has_stand_in_id(&self) -> bool {
        self.reason_code == Some(RefundCode::FromExport)
    }

    pub fn new(id: RefundId, status: RefundStatus, amount: i64, created: Time) -> Self {
        let write = None;
        let bank_reference = None;
        let reason_code = None;
        Self { id, status, amount, created, write, reversal: false, bank_reference, reason_code }
    }
}

impl PaymentStatus {
    /// Whether money left the customer's account, whatever came back later.
    pub fn took_money(self) -> bool {
        matches!(self, Self::Settled | Self::PartlyRefunded | Self::Refunded | Self::Disputed)
    }

    /// The status as people are told it.
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::Authorized => "On hold, no money taken yet",
            Self::Voided => "Hold released, no money taken",
            Self::Expired => "Hold expired, no money taken",
            Self::Processing => "Still processing",
            Self::Failed => "Failed, no money taken",
            Self::Settled => "Settled",
            Self::PartlyRefunded => "Partly refunded",
            Self::Refunded => "Refunded",
            Self::Disputed => "Disputed",
            Self::Unknown => "State unknown",
        }
    }
}

impl RefundStatus {
    /// Whether the amount is gone or may yet go.
    pub fn reserves_money(self) -> bool {
        !matches!(self, Self::Failed | Self::Canceled)
    }
}
