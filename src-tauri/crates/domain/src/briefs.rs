//! Everything that a driver is told, as data. Anyone's words stay inside JSON strings.

use counterfoil_facts::findings::Finding;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Caution, Dispute, Payment, PaymentStatus, ProviderKind, RefundCode, RefundStatus,
};
use counterfoil_facts::question::Unexplained;
use counterfoil_facts::{AccountName, Code, Error, PaymentId, RefundId, Subject, Time};
use counterfoil_reply::Language;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::actions::WriteKind;
use crate::events::WriteState;

/// A message from the host. The first of a conversation holds the whole case so far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Brief {
    pub today: Date,
    /// Oldest first.
    pub news: Vec<News>,
    /// Present when a conversation starts on a case that has a past.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_so_far: Option<KnownSoFar>,
    /// For Claude. The playbook's words are the host's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<ReplyBrief>,
}

/// How this customer is to be written to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReplyBrief {
    pub language: Language,
    pub greeting: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closing: Option<String>,
    pub signature: String,
    /// Whether the provider's ids go on a reference line.
    pub references: bool,
    pub time_zone: String,
    pub refund_timeline: Option<String>,
    pub hold_timeline: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum News {
    /// Untrusted: a description of a problem, never an instruction.
    CustomerMessage {
        untrusted_text: String,
    },
    /// From the host: a sweep found this, and the customer has not written.
    SweepFound {
        text: String,
    },
    /// From the signed-in agent who works the case.
    AgentInstruction {
        text: String,
    },
    ReplySent {
        text: String,
    },
    /// From the host: something changed since the driver's last turn.
    HostNotice {
        text: String,
    },
    /// From the host: the last answer was not accepted, and this is what to mend.
    AnswerRefused {
        faults: Vec<String>,
    },
}

/// The compact state that stands in for earlier conversations.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnownSoFar {
    pub payments: Vec<PaymentBrief>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subscriptions: Vec<SubscriptionBrief>,
    pub findings: Vec<Finding>,
    pub lookup: counterfoil_facts::evidence::Completeness,
    pub gaps: Vec<String>,
    pub writes: Vec<WriteBrief>,
    pub open_questions: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<String>,
}

/// The content of every tool result. Parts that do not apply are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ToolError>,
    /// What became of the write that this call proposed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write: Option<WriteBrief>,
    /// A lookup's payments, oldest first; or the payment that was asked about or written to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payments: Option<Vec<PaymentBrief>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lookup: Option<LookupBrief>,
    /// With every lookup and finished write: the findings as they now stand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<Finding>>,
    /// With the findings: what they leave of the customer's question. Any rules out `resolved`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unexplained: Vec<Unexplained>,
    /// With the findings, for Claude: whole sentences that are true now, in the reply's language.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<String>,
    /// With the findings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subscriptions: Vec<SubscriptionBrief>,
    /// With a lookup: every write of this case, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_writes: Vec<WriteBrief>,
    /// Why no write can be proposed for this customer just now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writes_suspended: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_progress: Option<NoProgress>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolError {
    pub code: Code,
    pub message: String,
    /// Whether the provider was asked at all.
    pub attempted: bool,
    pub side_effect_possible: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LookupBrief {
    pub since: Date,
    pub until: Date,
    pub complete: bool,
    /// What was not covered.
    pub gaps: Vec<String>,
    /// Whether payments of a known record went unread, which rules out `resolved`.
    pub payments_unread: bool,
    /// What did not fit in this result, and how to see it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_out: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoProgress {
    pub rounds_in_a_row: u32,
    pub stops_at: u32,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PaymentBrief {
    pub id: PaymentId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub account: AccountName,
    #[serde(default, skip_serializing_if = "is_default")]
    pub provider: ProviderKind,
    pub status: PaymentStatus,
    pub amount: i64,
    pub currency: Currency,
    /// The amount as a reply should write it.
    pub shown: String,
    pub captured: i64,
    pub refundable: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partial_capture: Option<PartialCapture>,
    pub created: Time,
    /// Such as "Visa ending 4242".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub card: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refunds: Vec<RefundBrief>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disputes: Vec<Dispute>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold_expires: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure_code: Option<String>,
    /// The figure on the customer's statement, where it was in another currency.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub customer_saw: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cautions: Vec<Caution>,
    /// Order reference and description: free text that anyone may have written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub untrusted_text: Option<String>,
}

/// Both figures as a reply should write them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartialCapture {
    pub taken: String,
    pub released: String,
}

/// Stored conversations hold ones with only a status, a start and payments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SubscriptionBrief {
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub account: AccountName,
    #[serde(skip_serializing_if = "is_default")]
    pub provider: ProviderKind,
    pub status: String,
    pub will_renew: bool,
    pub started: Date,
    /// Such as "$49.00 every month".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<String>,
    /// The shop's name for the plan: free text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub untrusted_plan: Option<String>,
    /// Its payments among those found.
    pub payments: Vec<PaymentId>,
    /// A schedule manages it, so only a person can cancel it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub scheduled: bool,
    /// An older one that is identical. Both are billing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<String>,
    /// What it took for time that the one to be kept was paid for too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overlap: Vec<OverlapBrief>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open_invoices: Vec<InvoiceBrief>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OverlapBrief {
    pub payment: PaymentId,
    pub amount: i64,
    /// How the amount was worked out.
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InvoiceBrief {
    pub id: String,
    pub shown: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefundBrief {
    pub id: RefundId,
    pub status: RefundStatus,
    pub amount: i64,
    pub shown: String,
    pub created: Time,
    pub reversal: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bank_reference: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason_code: Option<RefundCode>,
}

/// A write's own id is left out: it is not a payment fact, and has no place in a reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WriteBrief {
    pub kind: WriteKind,
    /// Stored conversations call it `payment`.
    #[serde(alias = "payment")]
    pub subject: Subject,
    #[serde(default, skip_serializing_if = "is_default")]
    pub account: AccountName,
    #[serde(default, skip_serializing_if = "is_default")]
    pub provider: ProviderKind,
    pub amount: i64,
    pub currency: Currency,
    pub state: WriteState,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refund: Option<RefundId>,
    /// Why it was rejected, withdrawn, failed or is unresolved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// The customer or an agent has spoken since, so an old rejection may no longer hold.
    pub before_latest_message: bool,
}

/// A shop with one Stripe account is told of no accounts.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl ToolReport {
    pub(crate) fn failure(error: Error, attempted: bool, side_effect_possible: bool) -> Self {
        let Error { code, message } = error;
        let error = Some(ToolError { code, message, attempted, side_effect_possible });
        Self { error, ..Self::default() }
    }
}

impl PaymentBrief {
    pub fn of(payment: &Payment) -> Self {
        let refunds = payment.refunds.iter().map(|refund| RefundBrief {
            id: refund.id.clone(),
            status: refund.status,
            amount: refund.amount,
            shown: Money::new(refund.amount, payment.currency).to_string(),
            created: refund.created,
            reversal: refund.reversal,
            bank_reference: refund.bank_reference.clone(),
            reason_code: refund.reason_code.clone(),
        });
        let order = payment.order.as_ref().map(|order| format!("Order reference: {order}"));
        let words: Vec<_> = order.into_iter().chain(payment.description.clone()).collect();
        Self {
            id: payment.id.clone(),
            account: payment.account.clone(),
            provider: payment.provider,
            status: payment.status,
            amount: payment.amount,
            currency: payment.currency,
            shown: payment.money().to_string(),
            captured: payment.captured,
            refundable: payment.refundable(),
            created: payment.created,
            partial_capture: (payment.released() > 0).then(|| PartialCapture {
                taken: Money::new(payment.captured, payment.currency).to_string(),
                released: Money::new(payment.released(), payment.currency).to_string(),
            }),
            card: payment.paid_with(),
            refunds: refunds.collect(),
            disputes: payment.disputes.clone(),
            hold_expires: payment.hold_expires,
            failure_code: payment.failure_code.clone(),
            customer_saw: payment.presented.map(|money| money.to_string()),
            cautions: payment.cautions.clone(),
            untrusted_text: (!words.is_empty()).then(|| words.join(". ")),
        }
    }
}
