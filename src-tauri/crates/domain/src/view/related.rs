//! What stands beside a case's payments: subscriptions, suggested links and other cases' writes.

use counterfoil_facts::money::Currency;
use counterfoil_facts::payments::{
    Payment, PaymentStatus, Subscription, Suggestion, SuggestionReason,
};
use counterfoil_facts::{CaseId, PaymentId, Time};
use serde::Serialize;
use ts_rs::TS;

use crate::actions::WriteKind;
use crate::case::{Case, CaseState};
use crate::events::{Target, WriteRow, WriteState};
use crate::rules::Context;

#[derive(Clone, Debug, Serialize, TS)]
pub struct SubscriptionView {
    pub id: String,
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
    pub payment: PaymentId,
    pub kind: WriteKind,
    pub shown: String,
    pub state: WriteState,
    /// It has happened, and this case last read the payment before that.
    pub unread: bool,
}

impl SubscriptionView {
    pub(super) fn of(subscription: &Subscription) -> Self {
        let price = subscription.price();
        let plans: Vec<&str> =
            subscription.items.iter().filter_map(|it| it.plan.as_deref()).collect();
        Self {
            id: subscription.id.clone(),
            status: subscription.status.clone(),
            ending: subscription.ending,
            amount: price.map(|price| price.amount),
            currency: price.map(|price| price.currency),
            shown: price.map(|price| price.to_string()),
            interval: subscription.interval().map(|interval| interval.to_string()),
            plan: Some(plans.join(", ")).filter(|plan| !plan.is_empty()),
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
    /// `None` for one that came to nothing.
    pub(super) fn of(write: &WriteRow, as_read: &Payment) -> Option<Self> {
        let seen = match &write.refund {
            Some(refund) => as_read.refund(refund).is_some(),
            None => as_read.status != PaymentStatus::Authorized,
        };
        (write.state.is_open() || write.state == WriteState::Confirmed).then(|| Self {
            case: write.case.clone(),
            payment: write.payment.clone(),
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
    let writes = cx.elsewhere.iter();
    writes.filter_map(|it| WrittenElsewhere::of(it, case.evidence.payment(&it.payment)?))
}

/// Whether another case has since changed a payment that this one has yet to answer for.
pub fn is_behind(case: &Case, cx: &Context<'_>) -> bool {
    case.state() != CaseState::Closed && written_elsewhere(case, cx).any(|write| write.unread)
}
