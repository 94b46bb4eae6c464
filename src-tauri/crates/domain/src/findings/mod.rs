//! The host's own diagnosis of the evidence.

mod attempts;
mod copies;
mod likeness;
mod marks;
mod separate;
mod subscriptions;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::marks::Marked;
use crate::evidence::Payment;
use crate::{PaymentId, Time};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Finding {
    pub kind: FindingKind,
    /// Oldest first, then by id.
    pub payments: Vec<PaymentId>,
    /// The payment that stands, where the others repeat it.
    pub keep: Option<PaymentId>,
    pub strength: Strength,
    /// Short phrases for a person, such as "same card" or "42 s apart". Drivers trust them,
    /// so they never quote a description or a reference.
    pub reasons: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    SettledTwice,
    HoldAndSettled,
    VoidedAndSettled,
    FailedAndSettled,
    AlreadyRefunded,
    RefundPending,
    RefundFailed,
    Disputed,
    TwoSubscriptions,
    SeparatePurchases,
    SinglePayment,
    NothingFound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    Strong,
    Weak,
}

impl FindingKind {
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::SettledTwice => "Charged twice",
            Self::HoldAndSettled => "Leftover hold",
            Self::VoidedAndSettled => "Hold released",
            Self::FailedAndSettled => "One attempt failed",
            Self::AlreadyRefunded => "Already refunded",
            Self::RefundPending => "Refund on its way",
            Self::RefundFailed => "Refund failed",
            Self::Disputed => "Disputed with the bank",
            Self::TwoSubscriptions => "Two subscriptions",
            Self::SeparatePurchases => "Separate purchases",
            Self::SinglePayment => "One payment only",
            Self::NothingFound => "No payments found",
        }
    }
}

impl Finding {
    /// The payments other than the one that stands.
    pub fn extras(&self) -> impl Iterator<Item = &PaymentId> {
        self.payments.iter().filter(|id| Some(*id) != self.keep.as_ref())
    }

    /// Whether the payments are a billing period apart.
    pub(crate) fn is_recurring(&self) -> bool {
        self.reasons.iter().any(|reason| reason.ends_with(likeness::RECURRING))
    }
}

/// One customer's findings, the most pressing first. Never empty.
pub fn diagnose(payments: &[Payment]) -> Vec<Finding> {
    let mut marked: Vec<Marked<'_>> = payments.iter().map(Marked::new).collect();
    marked.sort_by_key(Marked::place);
    let mut by_amount = BTreeMap::<_, Vec<_>>::new();
    for payment in &marked {
        by_amount.entry((payment.currency, payment.charged())).or_default().push(payment);
    }
    let groups: Vec<Vec<&Marked<'_>>> = by_amount.into_values().collect();

    let mut found = Vec::new();
    for group in &groups {
        let (taken, untaken): (Vec<_>, Vec<_>) =
            group.iter().partition(|payment| payment.status.took_money());
        let standing = copies::find(&taken, &mut found);
        attempts::find(&untaken, &taken, &standing, &mut found);
        subscriptions::find(&taken, &mut found);
    }
    found.extend(separate::find(&marked, &groups, &found));
    found.sort_by_key(|each| (each.urgency, Reverse(each.latest), each.finding.kind));
    found.into_iter().map(|each| each.finding).collect()
}

/// A finding, with what places it among the others.
struct Ranked {
    finding: Finding,
    urgency: Urgency,
    latest: Time,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    MoneyOwed,
    RefundFailed,
    OpenDispute,
    MoneyHeld,
    WillRecur,
    UnderWay,
    /// The customer most likely means the newest of these.
    Explanation,
}

impl Ranked {
    fn new(
        kind: FindingKind,
        strength: Strength,
        keep: Option<&Marked<'_>>,
        others: &[&Marked<'_>],
        reasons: Vec<String>,
    ) -> Self {
        let mut members: Vec<&Marked<'_>> = others.iter().copied().chain(keep).collect();
        members.sort_by_key(|payment| payment.place());
        let urgency = match (kind, strength) {
            (FindingKind::SettledTwice, Strength::Strong) => Urgency::MoneyOwed,
            (FindingKind::RefundFailed, _) => Urgency::RefundFailed,
            (FindingKind::Disputed, _) if others.iter().any(|each| each.dispute_may_be_open()) => {
                Urgency::OpenDispute
            }
            (FindingKind::HoldAndSettled, Strength::Strong) => Urgency::MoneyHeld,
            (FindingKind::TwoSubscriptions, Strength::Strong) => Urgency::WillRecur,
            (FindingKind::RefundPending, _) | (FindingKind::SinglePayment, Strength::Weak) => {
                Urgency::UnderWay
            }
            _ => Urgency::Explanation,
        };
        let latest = members.last().map(|payment| payment.created).unwrap_or_default();
        let payments = members.iter().map(|payment| payment.id.clone()).collect();
        let keep = keep.map(|payment| payment.id.clone());
        Self { finding: Finding { kind, payments, keep, strength, reasons }, urgency, latest }
    }
}
