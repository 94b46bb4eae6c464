//! The tally of an incident, and the step that it has reached.

use std::collections::BTreeMap;

use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::Period;
use serde::Serialize;
use ts_rs::TS;

use super::affected::{Affected, Left};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct IncidentView {
    /// It spans every sweep from which cases were opened.
    pub period: Period,
    pub affected: usize,
    pub refunded: usize,
    pub told: usize,
    pub left: usize,
    /// Findings for which no case was opened. They count as affected, and as left.
    pub without_case: usize,
    pub totals: Vec<IncidentTotal>,
    /// How many cases wait at each step.
    pub waiting: BTreeMap<IncidentStep, usize>,
    /// For whoever is signed in.
    pub next: IncidentStep,
    pub customers: Vec<Affected>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct IncidentTotal {
    pub currency: Currency,
    pub decimals: u32,
    pub refunded: i64,
    pub owed: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum IncidentStep {
    Investigate,
    Approve,
    Tell,
    Tally,
}

impl IncidentStep {
    fn of(left: Left) -> Option<Self> {
        match left {
            Left::Investigation => Some(Self::Investigate),
            Left::Approval | Left::SecondApproval => Some(Self::Approve),
            Left::Reply => Some(Self::Tell),
            _ => None,
        }
    }
}

impl IncidentView {
    /// `without_case` is what each finding that has no case took too much.
    pub fn of(
        period: Period,
        customers: Vec<Affected>,
        without_case: &[Money],
        may_do: impl Fn(Left) -> bool,
    ) -> Self {
        let lefts = || customers.iter().filter_map(|customer| customer.left);
        let mut waiting = BTreeMap::new();
        for step in lefts().filter_map(IncidentStep::of) {
            *waiting.entry(step).or_default() += 1;
        }
        let next = lefts().filter(|left| may_do(*left)).filter_map(IncidentStep::of).min();
        Self {
            period,
            affected: customers.len() + without_case.len(),
            refunded: customers.iter().filter(|customer| customer.refunded).count(),
            told: customers.iter().filter(|customer| customer.told).count(),
            left: lefts().count() + without_case.len(),
            without_case: without_case.len(),
            totals: totals(&customers, without_case),
            waiting,
            next: next.unwrap_or(IncidentStep::Tally),
            customers,
        }
    }
}

fn totals(customers: &[Affected], without_case: &[Money]) -> Vec<IncidentTotal> {
    let mut sums = BTreeMap::<Currency, (i64, i64)>::new();
    for money in customers.iter().flat_map(|customer| &customer.returned) {
        let (refunded, _) = sums.entry(money.currency).or_default();
        *refunded = refunded.saturating_add(money.amount);
    }
    for money in customers.iter().flat_map(|customer| &customer.owed).chain(without_case) {
        let (_, owed) = sums.entry(money.currency).or_default();
        *owed = owed.saturating_add(money.amount);
    }
    sums.retain(|_, sum| *sum != (0, 0));
    let total = |(currency, (refunded, owed)): (Currency, _)| IncidentTotal {
        currency,
        decimals: currency.exponent(),
        refunded,
        owed,
    };
    sums.into_iter().map(total).collect()
}
