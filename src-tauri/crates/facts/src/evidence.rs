//! Payment facts from the provider, each with its time and source, and what the lookups covered.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::findings::{self, Finding, FindingKind, Strength};
use crate::payments::{
    Coverage, Gap, GapKind, Payment, Period, ProviderKind, ReadStart, Source, Subscription,
};
use crate::{CustomerId, PaymentId, Time};

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// Ordered by creation time, then id.
    payments: Vec<Payment>,
    /// Those that another payment stands for. They are known by id, and counted nowhere.
    set_aside: BTreeMap<PaymentId, Payment>,
    /// With when each was made, by which it is found in `payments`.
    provenance: BTreeMap<PaymentId, (Time, Provenance)>,
    /// Ordered by creation time, then id.
    subscriptions: Vec<Subscription>,
    /// When each that was read by its id was read.
    subscriptions_read: BTreeMap<String, ReadStart>,
    /// When the latest lookup began, which read all the others.
    covered: ReadStart,
    customers: BTreeSet<CustomerId>,
    coverage: Option<Coverage>,
    earliest: Option<Time>,
    lookup_failed: bool,
    findings: OnceLock<Vec<Finding>>,
}

#[derive(Clone, Debug)]
pub struct Provenance {
    pub began: ReadStart,
    /// By the provider's clock, where it gave the time.
    pub provider_time: Option<Time>,
    pub source: Source,
}

/// How far the latest lookup can be trusted to have found every payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Completeness {
    NotLookedUp,
    Failed,
    Partial,
    Complete,
}

impl Evidence {
    pub fn payments(&self) -> &[Payment] {
        &self.payments
    }

    pub fn payment(&self, id: &PaymentId) -> Option<&Payment> {
        self.position(id).map(|position| &self.payments[position]).or(self.set_aside.get(id))
    }

    /// The payment that is this same money under another id, and counts in its place.
    pub fn standing_for(&self, payment: &Payment) -> Option<&Payment> {
        self.payments.iter().find(|other| other.stands_for(payment))
    }

    pub fn provenance(&self, id: &PaymentId) -> Option<&Provenance> {
        self.provenance.get(id).map(|(_, provenance)| provenance)
    }

    pub fn customers(&self) -> impl Iterator<Item = &CustomerId> {
        self.customers.iter()
    }

    /// The latest lookup that brought an answer.
    pub fn coverage(&self) -> Option<&Coverage> {
        self.coverage.as_ref()
    }

    /// What that lookup did not cover.
    pub fn gaps(&self) -> &[Gap] {
        self.coverage.as_ref().map_or(&[], |coverage| &coverage.gaps)
    }

    pub fn completeness(&self) -> Completeness {
        match &self.coverage {
            _ if self.lookup_failed => Completeness::Failed,
            None => Completeness::NotLookedUp,
            Some(coverage) if coverage.gaps.is_empty() => Completeness::Complete,
            Some(_) => Completeness::Partial,
        }
    }

    /// How far the latest lookup that brought an answer found every payment. Unread subscriptions
    /// hide none.
    pub fn completeness_of_payments(&self) -> Completeness {
        match self.gaps().iter().all(|gap| gap.kind == GapKind::Subscriptions) {
            _ if self.coverage.is_none() => self.completeness(),
            true => Completeness::Complete,
            false => Completeness::Partial,
        }
    }

    /// Whether the latest lookup failed, or left out payments that a later one can find.
    pub fn has_unread_payments(&self) -> bool {
        self.lookup_failed
            || self.gaps().iter().any(|gap| gap.kind == GapKind::Unread)
            || self.awaits_an_account()
    }

    /// Whether the answer may lie in an account that was not read, or that lists payments late.
    pub fn awaits_an_account(&self) -> bool {
        self.gaps().iter().any(|gap| gap.kind.hides_an_account()) && !self.shows_a_double_charge()
    }

    /// One that was read answers the customer, whatever another account holds. An old one that has
    /// been mended does not.
    fn shows_a_double_charge(&self) -> bool {
        use FindingKind::{AlreadyRefunded, RefundFailed, RefundPending};
        let newest = self.payments.last().map(|payment| &payment.id);
        let mut strong = self.findings().iter().filter(|it| it.strength == Strength::Strong);
        strong.any(|finding| match finding.kind {
            FindingKind::SettledTwice | FindingKind::TwoSubscriptions => true,
            AlreadyRefunded | RefundPending | RefundFailed => {
                finding.keep.is_some() && newest.is_some_and(|id| finding.payments.contains(id))
            }
            _ => false,
        })
    }

    pub fn subscriptions(&self) -> &[Subscription] {
        &self.subscriptions
    }

    pub fn subscription(&self, id: &str) -> Option<&Subscription> {
        self.subscriptions.iter().find(|subscription| subscription.id == id)
    }

    /// A period that covers the default one and every lookup so far.
    pub fn whole_period(&self, now: Time) -> Period {
        let recent = Period::recent(now);
        Period {
            since: self.earliest.map_or(recent.since, |since| since.min(recent.since)),
            ..recent
        }
    }

    /// Empty until something has been read, so that a failed lookup is never `nothing_found`.
    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| {
            if self.coverage.is_none() && self.payments.is_empty() {
                return Vec::new();
            }
            let mut found = findings::diagnose(&self.payments, self.subscriptions());
            found.iter_mut().for_each(|finding| finding.allow_for(self.gaps()));
            found
        })
    }

    /// Whether a read is at least as new as what is known of the payment.
    pub fn accepts(&self, id: &PaymentId, began: ReadStart) -> bool {
        self.provenance(id).is_none_or(|known| known.began <= began)
    }

    pub fn learn(&mut self, payment: Payment, provenance: Provenance) {
        if let Some(position) = self.position(&payment.id) {
            self.payments.remove(position);
        }
        self.provenance.insert(payment.id.clone(), (payment.created, provenance));
        self.findings = OnceLock::new();
        self.set_aside.remove(&payment.id);
        if payment.also_known_as.is_some() {
            let mirrored = self.payments.extract_if(.., |other| payment.stands_for(other));
            self.set_aside.extend(mirrored.map(|it| (it.id.clone(), it)));
        }
        // Stripe's ids are never another's alias, which spares a long history the search.
        let mut known = self.payments.iter().chain(self.set_aside.values());
        if payment.provider != ProviderKind::Stripe && known.any(|it| it.stands_for(&payment)) {
            self.set_aside.insert(payment.id.clone(), payment);
            return;
        }
        let position = self
            .payments
            .partition_point(|other| (other.created, &other.id) < (payment.created, &payment.id));
        self.payments.insert(position, payment);
    }

    /// Notes that a payment was read again and had not changed.
    pub fn refresh(&mut self, id: &PaymentId, provenance: Provenance) {
        if let Some((_, known)) = self.provenance.get_mut(id) {
            *known = provenance;
        }
    }

    /// Takes in one that was read by its id, unless a newer read has brought it.
    pub fn learn_subscription(&mut self, subscription: Subscription, began: ReadStart) {
        let known = self.subscriptions_read.get(&subscription.id).copied();
        if self.subscription(&subscription.id).is_none() || known.unwrap_or(self.covered) <= began {
            self.subscriptions_read.insert(subscription.id.clone(), began);
            self.put_subscription(subscription);
        }
    }

    fn put_subscription(&mut self, subscription: Subscription) {
        self.subscriptions.retain(|known| known.id != subscription.id);
        let place = (subscription.created, &subscription.id);
        let position = self.subscriptions.partition_point(|it| (it.created, &it.id) < place);
        self.subscriptions.insert(position, subscription);
        self.findings = OnceLock::new();
    }

    /// A subscription that was read by its id outlives a lookup that is older, or that missed it.
    pub fn cover(&mut self, coverage: Coverage, began: ReadStart) {
        let listed = coverage.subscriptions.clone();
        for known in std::mem::replace(&mut self.subscriptions, listed) {
            let Some(read) = self.subscriptions_read.get(&known.id).copied() else { continue };
            if read > began || self.subscription(&known.id).is_none() {
                self.put_subscription(known);
            } else {
                self.subscriptions_read.insert(known.id, began);
            }
        }
        self.covered = began;
        let since = coverage.period.since;
        self.earliest = Some(self.earliest.map_or(since, |earliest| earliest.min(since)));
        self.customers.extend(coverage.customers.iter().cloned());
        self.coverage = Some(coverage);
        self.lookup_failed = false;
        self.findings = OnceLock::new();
    }

    pub fn note_failed_lookup(&mut self) {
        self.lookup_failed = true;
    }

    fn position(&self, id: &PaymentId) -> Option<usize> {
        let key = (self.provenance.get(id)?.0, id);
        self.payments.binary_search_by(|payment| (payment.created, &payment.id).cmp(&key)).ok()
    }
}
