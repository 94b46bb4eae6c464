//! A read of the provider, as a command carries it.

use counterfoil_facts::evidence::{Evidence, Provenance};
use counterfoil_facts::payments::{
    Billing, Caution, Coverage, Payment, PaymentStatus, ReadFailure, ReadStart, Reading, Source,
    Subscription, Suggestion,
};
use counterfoil_facts::text::{mask_cards, shorten};
use counterfoil_facts::{PaymentId, Time};
use serde::{Deserialize, Serialize};

const LONGEST_FREE_TEXT: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fetched {
    pub(super) start: ReadStart,
    #[serde(flatten)]
    pub(super) result: FetchResult,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum FetchResult {
    Failed { failure: ReadFailure },
    Found(Box<Found>),
}

/// The fields are named as in the event, so that they are stored once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Found {
    pub changed: Vec<Payment>,
    pub unchanged: Vec<PaymentId>,
    /// A newer read has brought these since. Reads run side by side, and a slow one undoes nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overtaken: Vec<Payment>,
    pub missing: Vec<PaymentId>,
    pub coverage: Option<Coverage>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Suggestion>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subscriptions: Vec<Subscription>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider_time: Option<Time>,
}

impl Fetched {
    pub fn new(start: ReadStart, result: Result<Reading, ReadFailure>) -> Self {
        let result = match result {
            Err(failure) => FetchResult::Failed { failure },
            Ok(reading) => FetchResult::Found(Box::new(Found {
                changed: reading.payments,
                unchanged: Vec::new(),
                overtaken: Vec::new(),
                missing: reading.missing,
                coverage: reading.coverage,
                suggestions: reading.suggestions,
                subscriptions: reading.subscriptions,
                provider_time: reading.provider_time,
            })),
        };
        Self { start, result }
    }

    /// Masks the free text, and keeps only the id of a payment that is as the evidence has it.
    /// Doing so twice changes nothing.
    pub(super) fn sift(&mut self, evidence: &Evidence) {
        let FetchResult::Found(found) = &mut self.result else { return };
        for payment in std::mem::take(&mut found.changed) {
            let known = evidence.payment(&payment.id);
            let payment = as_evidence(payment, known);
            if !evidence.accepts(&payment.id, self.start) {
                found.overtaken.push(payment);
            } else if known == Some(&payment) {
                found.unchanged.push(payment.id);
            } else {
                found.changed.push(payment);
            }
        }
        let Found { coverage, subscriptions, .. } = &mut **found;
        let listed = coverage.iter_mut().flat_map(|it| &mut it.subscriptions);
        let subscriptions = listed.chain(subscriptions);
        for item in subscriptions.flat_map(|subscription| &mut subscription.items) {
            bound(&mut item.plan);
        }
    }
}

impl Found {
    /// What this read alone shows. `known` has not taken it in yet.
    pub fn alone(&self, known: &Evidence) -> Evidence {
        let mut alone = Evidence::default();
        let began = ReadStart::default();
        let unchanged = self.unchanged.iter().filter_map(|id| known.payment(id));
        for payment in self.changed.iter().chain(unchanged).chain(&self.overtaken) {
            let read = Provenance { began, provider_time: None, source: Source::Host };
            alone.learn(payment.clone(), read);
        }
        for subscription in &self.subscriptions {
            alone.learn_subscription(subscription.clone(), began);
        }
        alone
    }
}

/// Masks and bounds the free text, and keeps what only a fuller read finds.
fn as_evidence(mut payment: Payment, known: Option<&Payment>) -> Payment {
    let Payment { order, reference, description, statement, .. } = &mut payment;
    [order, reference, description, statement].into_iter().for_each(bound);
    let Some(known) = known else { return payment };
    payment.email = known.email.clone().or(payment.email);
    payment.reference = payment.reference.or_else(|| known.reference.clone());
    // The first release took the checkout's reference for the order.
    let known_order = known.order.clone().filter(|_| known.order != payment.reference);
    payment.order = payment.order.or(known_order);
    if payment.cautions.contains(&Caution::RefundsUnlisted) {
        add_known_refunds(&mut payment, known);
    }
    if !payment.billing.was_read() {
        payment.invoice = payment.invoice.or_else(|| known.invoice.clone());
        payment.subscription = payment.subscription.or_else(|| known.subscription.clone());
        if known.billing.was_read() || payment.billing == Billing::NotAsked {
            payment.billing = known.billing.clone();
        }
    }
    payment
}

/// PayPal can take hours to list a refund that it has already confirmed to us.
fn add_known_refunds(payment: &mut Payment, known: &Payment) {
    let unlisted = known.refunds.iter().filter(|refund| payment.refund(&refund.id).is_none());
    payment.refunds.extend(unlisted.cloned().collect::<Vec<_>>());
    payment.refunds.sort_by_key(|refund| refund.created);
    if payment.status == PaymentStatus::Unknown && payment.refunded() == payment.captured {
        payment.status = PaymentStatus::Refunded;
        payment.cautions.retain(|caution| *caution != Caution::RefundsUnlisted);
    }
}

fn bound(text: &mut Option<String>) {
    *text = text.as_deref().map(|text| shorten(&mask_cards(text), LONGEST_FREE_TEXT));
}
