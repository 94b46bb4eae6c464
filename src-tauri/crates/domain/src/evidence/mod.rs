//! Payment facts from the provider, each with its time and source, and what the lookups covered.

mod payment;
mod reading;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

pub use payment::{
    Card, Caution, Dispute, ORDER_KEYS, Payment, PaymentStatus, Refund, RefundStatus,
};
pub use reading::{
    CardSearch, Coverage, Gap, GapKind, LOOKBACK, Period, ReadFailure, ReadFailureKind, Reading,
    Scope, Source,
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::findings::{self, Finding, Strength};
use crate::{CustomerId, PaymentId, Time};

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// Ordered by creation time, then id.
    payments: Vec<Payment>,
    provenance: BTreeMap<PaymentId, Provenance>,
    customers: BTreeSet<CustomerId>,
    coverage: Option<Coverage>,
    earliest: Option<Time>,
    lookup_failed: bool,
    findings: OnceLock<Vec<Finding>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Provenance {
    created: Time,
    pub read_at: Time,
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
        self.position(id).map(|position| &self.payments[position])
    }

    pub(crate) fn provenance(&self, id: &PaymentId) -> Option<&Provenance> {
        self.provenance.get(id)
    }

    pub fn customers(&self) -> impl Iterator<Item = &CustomerId> {
        self.customers.iter()
    }

    /// The latest lookup that brought an answer.
    pub fn coverage(&self) -> Option<&Coverage> {
        self.coverage.as_ref()
    }

    /// What that lookup did not cover.
    pub(crate) fn gaps(&self) -> &[Gap] {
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
            let unread = self.coverage.is_none() && self.payments.is_empty();
            let mut found = if unread { Vec::new() } else { findings::diagnose(&self.payments) };
            if self.gaps().iter().any(|gap| gap.kind == GapKind::Invoices) {
                found.iter_mut().for_each(|finding| self.doubt_without_invoices(finding));
            }
            found
        })
    }

    /// What looks like a repeat may have paid another invoice.
    fn doubt_without_invoices(&self, finding: &mut Finding) {
        let unbilled = |id| self.payment(id).is_some_and(|payment| payment.invoice.is_none());
        if finding.keep.is_some() && finding.payments.iter().any(unbilled) {
            finding.strength = Strength::Weak;
            finding.reasons.push("invoices could not be read".into());
        }
    }

    /// Whether a read that began at `began` is at least as new as what is known of the payment.
    pub(crate) fn accepts(&self, id: &PaymentId, began: Time) -> bool {
        self.provenance(id).is_none_or(|known| known.read_at <= began)
    }

    pub(crate) fn learn(&mut self, payment: Payment, read_at: Time, source: Source) {
        if let Some(position) = self.position(&payment.id) {
            self.payments.remove(position);
        }
        let known = Provenance { created: payment.created, read_at, source };
        self.provenance.insert(payment.id.clone(), known);
        let position = self
            .payments
            .partition_point(|other| (other.created, &other.id) < (payment.created, &payment.id));
        self.payments.insert(position, payment);
        self.findings = OnceLock::new();
    }

    /// Notes that a payment was read again and had not changed.
    pub(crate) fn refresh(&mut self, id: &PaymentId, read_at: Time, source: Source) {
        if let Some(known) = self.provenance.get_mut(id) {
            (known.read_at, known.source) = (read_at, source);
        }
    }

    pub(crate) fn cover(&mut self, coverage: Coverage) {
        let since = coverage.period.since;
        self.earliest = Some(self.earliest.map_or(since, |earliest| earliest.min(since)));
        self.customers.extend(coverage.customers.iter().cloned());
        self.coverage = Some(coverage);
        self.lookup_failed = false;
        self.findings = OnceLock::new();
    }

    pub(crate) fn note_failed_lookup(&mut self) {
        self.lookup_failed = true;
    }

    fn position(&self, id: &PaymentId) -> Option<usize> {
        let key = (self.provenance.get(id)?.created, id);
        self.payments.binary_search_by(|payment| (payment.created, &payment.id).cmp(&key)).ok()
    }
}
