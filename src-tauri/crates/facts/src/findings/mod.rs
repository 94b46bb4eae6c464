//! The host's own diagnosis of the evidence.

mod attempts;
mod copies;
mod instruments;
mod likeness;
mod marks;
mod orders;
mod separate;
mod subscriptions;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::marks::Marked;
use crate::payments::{Aliases, Gap, GapKind, Payment, Subscription};
use crate::{PaymentId, Time};

pub use orders::{order_key, order_of};
pub use subscriptions::{Overlap, overlaps};

const ADJUSTED: &str = "a proration or a credit may have repaid some of it";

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Pattern>,
}

/// How a finding came about, where that changes what to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// The payments are a billing period apart.
    Renewals,
    /// Every subscription of the finding was read, and is set to renew.
    WillRecur,
    /// The extra belongs to a subscription that has stopped, for time that another covers.
    StoppedSubscription,
    /// One subscription billed twice within a period, at different amounts.
    PlanChange,
    /// A proration, a credit note or a credit on the account may have repaid the extra.
    Credited,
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

    /// Whether it is about more than one payment for one thing, and so can be what a customer saw.
    pub fn shows_a_repeat(&self) -> bool {
        self.keep.is_some()
            || (self.payments.len() > 1 && self.kind != FindingKind::SeparatePurchases)
    }

    /// What a person is told. A suspicion is not called a fact.
    pub fn title(&self) -> &'static str {
        match (self.kind, self.strength) {
            (FindingKind::SettledTwice, Strength::Weak) => "Possibly charged twice",
            (FindingKind::SinglePayment, Strength::Weak) => "One payment found",
            (kind, _) => kind.plain_words(),
        }
    }

    /// "Nothing else" is only as sure as the search was whole.
    pub(crate) fn allow_for(&mut self, gaps: &[Gap]) {
        let undermines = |gap: &Gap| match (self.kind, gap.kind) {
            (_, GapKind::Invoices | GapKind::Subscriptions) => false,
            (FindingKind::NothingFound | FindingKind::SinglePayment, _) => true,
            // Every lookup in a busy shop has this gap, and these payments were read.
            (FindingKind::SeparatePurchases, kind) => kind != GapKind::OlderGuests,
            _ => false,
        };
        if gaps.iter().any(undermines) {
            self.strength = Strength::Weak;
            self.reasons.push("some payments could not be searched".into());
        }
    }
}

/// One customer's findings, the most pressing first. Never empty.
pub fn diagnose(payments: &[Payment], subscriptions: &[Subscription]) -> Vec<Finding> {
    let aliases = Aliases::of(payments);
    let counted = payments.iter().filter(|payment| !aliases.stand_for(payment));
    let mut marked: Vec<Marked<'_>> = counted.map(Marked::new).collect();
    marked.sort_by_key(Marked::place);
    marks::doubt_standing_numbers(&mut marked);
    let mut by_amount = BTreeMap::<_, Vec<_>>::new();
    for payment in &marked {
        by_amount.entry((payment.currency, payment.charged())).or_default().push(payment);
    }
    let groups: Vec<Vec<&Marked<'_>>> = by_amount.into_values().collect();

    let mut found = subscriptions::find(&marked, subscriptions);
    let paired = found.iter().map(|each| &each.finding).filter(|it| it.keep.is_some());
    let told = paired.flat_map(Finding::extras).cloned().collect();
    for group in &groups {
        let (taken, untaken): (Vec<_>, Vec<_>) =
            group.iter().partition(|payment| payment.status.took_money());
        let standing = copies::find(&taken, &told, &mut found);
        attempts::find(&untaken, &taken, &standing, &mut found);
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
        let finding = Finding { kind, payments, keep, strength, reasons, pattern: None };
        Self { finding, urgency, latest }
    }

    fn showing(mut self, pattern: Option<Pattern>) -> Self {
        self.finding.pattern = pattern;
        self
    }
}
