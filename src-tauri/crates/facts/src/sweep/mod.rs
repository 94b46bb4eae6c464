//! A sweep: the findings that cases would have, for every customer of a period.

mod sieve;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::digest;
use crate::findings::{Finding, FindingKind, Strength, diagnose, order_key};
use crate::money::{Currency, Money};
use crate::payments::{Payment, Period, Subscription};
use crate::time::DAY;
use crate::{CaseId, Code, CustomerId, Email, PaymentId, Result, Time};

pub use sieve::Sieve;

/// A copy can follow the payment that it repeats by this much, so reading starts this early.
const LEAD: Duration = DAY.saturating_mul(5);
/// Of each strength. Totals count those past it too.
const MOST_LISTED: usize = 10_000;

/// A payment from the provider's list of all of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    pub payment: Payment,
    /// `None` where nothing says whose it is.
    pub owner: Option<Owner>,
}

/// Whose a payment is. A case goes by address, so a sweep does wherever there is one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Owner {
    Address(String),
    Record(CustomerId),
    Card(String),
    Order(String),
}

impl Listed {
    /// `on_record` is the address of the payment's customer record; `method` the id of its card.
    pub fn new(mut payment: Payment, on_record: Option<Email>, method: Option<&str>) -> Self {
        let fingerprint = payment.fingerprint();
        let owner = match (&on_record, &payment.customer, &payment.email) {
            (Some(address), ..) | (None, None, Some(address)) => {
                Some(Owner::Address(address.normalised()))
            }
            (None, Some(record), _) => Some(Owner::Record(record.clone())),
            (None, None, None) => (fingerprint.map(|card| Owner::Card(card.into())))
                .or_else(|| payment.order.clone().map(Owner::Order))
                .or_else(|| method.map(|card| Owner::Card(card.into()))),
        };
        payment.email = on_record.or(payment.email);
        Self { payment, owner }
    }
}

/// A payment for an order that was also paid to another account goes with that one, whoever made it.
fn with_final_owners(mut set: Vec<Listed>) -> Vec<Listed> {
    for Listed { payment, owner } in &mut set {
        // An address may have come to light since the payment was listed.
        let address = payment.email.as_ref().filter(|_| payment.customer.is_none());
        *owner = address.map(|it| Owner::Address(it.normalised())).or(owner.take());
    }
    let (mut following, mut leading): (Vec<_>, Vec<_>) =
        set.into_iter().partition(|it| it.payment.order_is_shared);
    if !following.is_empty() {
        let by_order: BTreeMap<_, _> =
            leading.iter().filter_map(|it| Some((order_key(&it.payment)?, it))).collect();
        for Listed { payment, owner } in &mut following {
            let twin = order_key(payment).and_then(|order| by_order.get(&order));
            if let Some(twin) = twin.filter(|it| payment.names_order_of(&it.payment)) {
                owner.clone_from(&twin.owner);
            }
        }
    }
    leading.append(&mut following);
    leading
}

/// A finding, with its customer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Swept {
    /// The first of its extra payments, by which it is chosen.
    pub id: PaymentId,
    #[serde(flatten)]
    pub finding: Finding,
    pub title: String,
    pub email: Option<Email>,
    pub customer: Option<CustomerId>,
    /// Of the payment `id`. Only those of two subscriptions can differ.
    pub amount: i64,
    pub currency: Currency,
    pub decimals: u32,
    /// What was taken too much, and has not been refunded.
    pub extra: i64,
    /// What leftover holds reserve.
    pub held: i64,
    /// When its first and its last payment were made.
    pub first: Time,
    pub at: Time,
    /// The case that already has it.
    pub case: Option<CaseId>,
    #[serde(skip)]
    pub owner: Option<Owner>,
}

/// Over the strong findings in one currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "SweepTotal")]
pub struct Total {
    pub currency: Currency,
    pub decimals: u32,
    pub findings: u64,
    /// What was taken too much, and has not been refunded.
    pub amount: i64,
    pub held: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Sweep {
    pub period: Period,
    /// How many were made in the period.
    pub payments: u64,
    /// The strong findings, newest first.
    pub findings: Vec<Swept>,
    /// The weak ones, which may be two real purchases.
    pub possible: Vec<Swept>,
    pub totals: Vec<Total>,
    /// What was not covered, and why.
    pub gaps: Vec<String>,
    #[serde(skip)]
    ownerless: u64,
    #[serde(skip)]
    unlisted: u64,
}

impl Swept {
    pub fn money(&self) -> Money {
        Money::new(self.amount, self.currency)
    }

    /// One for each extra payment, so that a later copy is news and an earlier one is not.
    pub fn sources(&self) -> BTreeSet<String> {
        self.finding.extras().map(|id| digest(&["swept", id.as_str()])).collect()
    }

    /// `None` unless the finding calls for action, and an extra payment lies in `period`.
    fn of(
        finding: Finding,
        payments: &[Payment],
        owner: Option<Owner>,
        period: Period,
    ) -> Option<Self> {
        use FindingKind::{HoldAndSettled, RefundFailed, SettledTwice, TwoSubscriptions};
        let (taken, held) = match finding.kind {
            SettledTwice | RefundFailed if finding.keep.is_some() => (true, false),
            HoldAndSettled => (false, true),
            TwoSubscriptions => (false, false),
            _ => return None,
        };
        let named: BTreeSet<_> = finding.payments.iter().collect();
        let members: Vec<_> = payments.iter().filter(|it| named.contains(&it.id)).collect();
        let extras = || members.iter().filter(|it| Some(&it.id) != finding.keep.as_ref());
        extras().find(|extra| period.contains(extra.created))?;
        let sum = |part: fn(&Payment) -> i64| {
            extras().fold(0_i64, |sum, it| sum.saturating_add(part(it)))
        };
        let first = members.first()?;
        let last = members.last()?;
        let mut addresses = members.iter().filter_map(|payment| payment.email.as_ref());
        // Payments that were billed to two people are told to neither, until someone has looked.
        let email = addresses.next().filter(|one| addresses.all(|other| other.same_as(one)));
        let copy = extras().next()?;
        Some(Self {
            id: copy.id.clone(),
            title: finding.title().into(),
            email: email.cloned(),
            customer: last.customer.clone(),
            amount: copy.amount,
            currency: copy.currency,
            decimals: copy.currency.exponent(),
            extra: if taken { sum(Payment::refundable) } else { 0 },
            held: if held { sum(|hold| hold.amount) } else { 0 },
            first: first.created,
            at: last.created,
            case: None,
            owner,
            finding,
        })
    }
}

impl Sweep {
    /// Both dates are inclusive, in UTC.
    pub fn new(since: Date, until: Option<Date>) -> Result<Self> {
        if let Some(until) = until.filter(|until| *until < since) {
            return Err(Code::InvalidInput
                .because(format!("The sweep would end on {until}, before it begins on {since}.")));
        }
        let until = until.map(Time::end_of);
        Ok(Self {
            period: Period { since: Time::start_of(since), until },
            payments: 0,
            findings: Vec::new(),
            possible: Vec::new(),
            totals: Vec::new(),
            gaps: Vec::new(),
            ownerless: 0,
            unlisted: 0,
        })
    }

    pub fn period_to_read(&self, now: Time) -> Period {
        let Period { since, until } = self.period;
        Period { since: since.minus(LEAD), until: until.filter(|end| *end <= now) }
    }

    pub fn count(&mut self, Listed { payment, owner }: &Listed) {
        if self.period.contains(payment.created) {
            self.payments += 1;
            self.ownerless += u64::from(owner.is_none() && payment.status.took_money());
        }
    }

    /// Diagnoses one set of look-alikes from the [`Sieve`].
    pub fn compare(&mut self, look_alikes: Vec<Listed>, subscriptions: &[Subscription]) {
        let mut by_owner = BTreeMap::<_, Vec<_>>::new();
        for Listed { payment, owner } in with_final_owners(look_alikes) {
            by_owner.entry(owner).or_default().push(payment);
        }
        for (owner, mut payments) in by_owner {
            // A list that shifts while it is paged can hold a payment twice.
            payments.sort_by(|a, b| (a.created, &a.id).cmp(&(b.created, &b.id)));
            payments.dedup_by(|a, b| a.id == b.id);
            for finding in diagnose(&payments, subscriptions) {
                if let Some(swept) = Swept::of(finding, &payments, owner.clone(), self.period) {
                    self.add(swept);
                }
            }
        }
    }

    fn add(&mut self, swept: Swept) {
        let strong = swept.finding.strength == Strength::Strong;
        if strong {
            let Swept { currency, decimals, .. } = swept;
            let place = self.totals.binary_search_by_key(&currency, |total| total.currency);
            let place = place.unwrap_or_else(|place| {
                self.totals
                    .insert(place, Total { currency, decimals, findings: 0, amount: 0, held: 0 });
                place
            });
            let total = &mut self.totals[place];
            total.findings += 1;
            total.amount = total.amount.saturating_add(swept.extra);
            total.held = total.held.saturating_add(swept.held);
        }
        let list = if strong { &mut self.findings } else { &mut self.possible };
        if list.len() < MOST_LISTED { list.push(swept) } else { self.unlisted += 1 }
    }

    pub fn finish(mut self) -> Self {
        for list in [&mut self.findings, &mut self.possible] {
            list.sort_by_cached_key(|swept| Reverse((swept.at, swept.id.clone())));
        }
        let ownerless = self.ownerless;
        let unlisted = self.unlisted;
        self.gaps.extend((ownerless > 0).then(|| {
            format!("Payments that name no customer, address, card or order were not compared: {ownerless}.")
        }));
        self.gaps.extend((unlisted > 0).then(|| {
            format!("Findings past the limit of {MOST_LISTED} are not listed: {unlisted}. Sweep a shorter period.")
        }));
        self
    }

    /// The findings that hold any of these payments. Each has to be in one.
    pub fn chosen(&self, payments: &[PaymentId]) -> Result<BTreeSet<PaymentId>> {
        let wanted = payments.iter().collect::<BTreeSet<_>>();
        let mut matched = BTreeSet::new();
        let mut chosen = BTreeSet::new();
        for swept in self.findings.iter().chain(&self.possible) {
            if wanted.contains(&swept.id) {
                chosen.insert(swept.id.clone());
                matched.insert(&swept.id);
            }
        }
        for payment in wanted.difference(&matched) {
            let mut all = self.findings.iter().chain(&self.possible);
            let swept = all.find(|it| it.finding.payments.contains(payment)).ok_or_else(|| {
                Code::NotFound.because(format!("No finding of this sweep holds {payment}."))
            })?;
            chosen.insert(swept.id.clone());
        }
        Ok(chosen)
    }
}
