//! What stands beside a case's payments: subscriptions, suggested links and other cases' writes.

use counterfoil_facts::evidence::Evidence;
use counterfoil_facts::money::Currency;
use counterfoil_facts::payments::{
    PaymentStatus, ProviderKind, Subscription, Suggestion, SuggestionReason,
};
use counterfoil_facts::{AccountName, CaseId, PaymentId, Subject, Time};
use serde::Serialize;
use ts_rs::TS;

use crate::actions::WriteKind;
use crate::case::{Case, CaseState};
use crate::events::{Target, WriteRow, WriteState};
use crate::rules::Context;

#[derive(Clone, Debug, Serialize, TS)]
pub struct SubscriptionView {
    pub id: String,
    pub account: AccountName,
    pub provider: ProviderKind,
    /// The provider's own word, such as `past_due`.
    pub status: String,
    /// It is set to stop, and will not renew.
    pub ending: bool,
    /// Of each renewal, before tax and discounts. `None` where it goes by use.
    pub amount: Option<i64>,
    pub currency: Option<Currency>,
    pub shown: Option<String>,
    /// Such as "month" or "3 months".
    pub interval: Option<String>,
    /// The shop's name for it: free text.
    pub plan: Option<String>,
    pub started: Time,
    pub quantity: i64,
    pub period_ends: Option<Time>,
    /// It will renew, and is being collected.
    pub billing: bool,
    /// A schedule manages it, so it can only be cancelled at the provider.
    pub scheduled: bool,
    pub unpaid: Vec<UnpaidInvoice>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct UnpaidInvoice {
    pub id: String,
    pub shown: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SuggestionView {
    #[serde(flatten)]
    pub suggestion: Suggestion,
    pub shown: String,
    pub why: String,
    /// What to link, once the agent has made sure that it is the customer's.
    pub link: Target,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct WrittenElsewhere {
    pub case: CaseId,
    pub subject: Subject,
    pub payment: Option<PaymentId>,
    pub kind: WriteKind,
    pub shown: String,
    pub state: WriteState,
    /// It has happened, and this case last read the payment before that.
    pub unread: bool,
}

impl SubscriptionView {
    pub(super) fn of(subscription: &Subscription) -> Self {
        let price = subscription.price();
        let unpaid = subscription.invoices.iter().flatten().filter(|it| it.can_be_voided());
        Self {
            id: subscription.id.clone(),
            account: subscription.account.clone(),
            provider: subscription.provider,
            status: subscription.status.clone(),
            ending: subscription.ending,
            amount: price.map(|price| price.amount),
            currency: price.map(|price| price.currency),
            shown: price.map(|price| price.to_string()),
            interval: subscription.interval().map(|interval| interval.to_string()),
            plan: subscription.plan(),
            quantity: subscription.items.iter().map(|item| item.quantity).max().unwrap_or(1),
            period_ends: subscription.term.map(|term| term.until),
            billing: subscription.is_billing(),
            scheduled: subscription.scheduled,
            unpaid: unpaid
                .map(|it| UnpaidInvoice { id: it.id.clone(), shown: it.money.to_string() })
                .collect(),
            started: subscription.created,
        }
    }
}

impl SuggestionView {
    pub(super) fn of(suggestion: &Suggestion) -> Self {
        let link = match (suggestion.reason, &suggestion.billed) {
            (SuggestionReason::NamedAddress, Some(email)) => {
                Target::Address { email: email.clone() }
            }
            _ => Target::Payment { id: suggestion.payment.clone() },
        };
        Self {
            shown: suggestion.money.to_string(),
            why: suggestion.reason.plain_words().into(),
            link,
            suggestion: suggestion.clone(),
        }
    }
}

impl WrittenElsewhere {
    /// `None` for one that came to nothing, or that is about something else.
    fn of(write: &WriteRow, evidence: &Evidence) -> Option<Self> {
        let id = write.subject.as_str();
        let payment = evidence.payment(&id.into());
        let mut subscriptions = evidence.subscriptions().iter();
        let seen = match (write.kind, &write.refund) {
            (WriteKind::Refund, Some(refund)) => payment?.refund(refund).is_some(),
            (WriteKind::Refund | WriteKind::Void, _) => {
                payment?.status != PaymentStatus::Authorized
            }
            (WriteKind::CancelSubscription, _) => {
                let subscription = evidence.subscription(id)?;
                !subscription.will_renew() || subscription.write.as_ref() == Some(&write.id)
            }
            (WriteKind::VoidInvoice, _) => {
                !subscriptions.find_map(|it| it.invoice(id))?.can_be_voided()
            }
        };
        (write.state.is_open() || write.state == WriteState::Confirmed).then(|| Self {
            case: write.case.clone(),
            subject: write.subject.clone(),
            payment: payment.map(|payment| payment.id.clone()),
            kind: write.kind,
            shown: write.money.to_string(),
            state: write.state,
            unread: write.state == WriteState::Confirmed && !seen,
        })
    }
}

pub(super) fn written_elsewhere(
    case: &Case,
    cx: &Context<'_>,
) -> impl Iterator<Item = WrittenElsewhere> {
    cx.elsewhere.iter().filter_map(|write| WrittenElsewhere::of(write, &case.evidence))
}

/// Whether another case has since changed a payment that this one has yet to answer for.
pub fn is_behind(case: &Case, cx: &Context<'_>) -> bool {
    case.state() != CaseState::Closed && written_elsewhere(case, cx).any(|write| write.unread)
}
