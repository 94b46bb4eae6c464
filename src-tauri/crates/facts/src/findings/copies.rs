//! Payments that took money more than once for one purchase, and what has come back since.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::likeness::{Grade, Likeness};
use super::marks::{Index, Marked};
use super::orders::ONE_OCCASION;
use super::{ADJUSTED, FindingKind, Pattern, Ranked, Strength};
use crate::PaymentId;
use crate::money::Money;
use crate::payments::{PaymentStatus, RefundStatus};

/// Reports on `taken`, payments of one amount that took money. Returns, for each of them, the
/// payment that stands for its purchase. What became of those in `told` has been reported.
pub(super) fn find<'a>(
    taken: &[&'a Marked<'a>],
    told: &BTreeSet<PaymentId>,
    found: &mut Vec<Ranked>,
) -> Vec<&'a Marked<'a>> {
    let mut standing = taken.to_vec();
    let mut explained = BTreeSet::new();
    let mut purchases = Vec::new();
    for positions in gather(taken, Grade::Strong) {
        let copies: Vec<_> = positions.iter().map(|&position| taken[position]).collect();
        let strength = if on_a_schedule(&copies) { Strength::Weak } else { Strength::Strong };
        explained.extend(report(&copies, strength, found).map(|extra| &extra.id));
        let keep = keeper(&copies);
        purchases.extend(keep.or(copies.first().copied().filter(|_| copies.len() == 1)));
        for position in positions {
            standing[position] = keep.unwrap_or(taken[position]);
        }
    }
    purchases.sort_by_key(|payment| payment.place());
    for positions in gather(&purchases, Grade::Weak) {
        let copies: Vec<_> = positions.iter().map(|&position| purchases[position]).collect();
        explained.extend(report(&copies, Strength::Weak, found).map(|extra| &extra.id));
    }
    for payment in taken.iter().filter(|it| !explained.contains(&it.id) && !told.contains(&it.id)) {
        if let Some(kind) = own_state(payment) {
            let reasons = vec![state_words(kind, &[payment])];
            found.push(Ranked::new(kind, Strength::Strong, None, &[payment], reasons));
        }
    }
    standing
}

/// Splits `payments` into sets, as positions. Each member is compared with its set's first, so
/// that a long run of purchases never chains into one.
pub(super) fn gather(payments: &[&Marked<'_>], least: Grade) -> Vec<Vec<usize>> {
    let index = Index::new(payments);
    let mut sets: Vec<Set> = Vec::new();
    let mut set_of: Vec<usize> = Vec::with_capacity(payments.len());
    for (position, payment) in payments.iter().enumerate() {
        let likeness = |other: usize| Likeness::of(payments[other], payment).grade;
        let earlier = index.near(payment).into_iter().filter(|&other| other < position);
        let candidates: BTreeSet<usize> = earlier.map(|other| set_of[other]).collect();
        let fitting = candidates.into_iter().rev().find(|&set| {
            let Set { members, witnesses } = &sets[set];
            likeness(members[0]) >= least
                && witnesses.iter().flatten().all(|&witness| likeness(witness) >= least)
        });
        let set = fitting.unwrap_or_else(|| {
            sets.push(Set::default());
            sets.len() - 1
        });
        sets[set].admit(position, payment);
        set_of.push(set);
    }
    sets.into_iter().map(|set| set.members).collect()
}

#[derive(Default)]
struct Set {
    members: Vec<usize>,
    /// The first member to bear each kind of mark, so that a payment without any cannot join
    /// two different orders.
    witnesses: [Option<usize>; 6],
}

impl Set {
    fn admit(&mut self, position: usize, payment: &Marked<'_>) {
        self.members.push(position);
        let marks = [
            payment.order_number.is_some(),
            payment.reference.is_some(),
            payment.invoice.is_some(),
            payment.subscription.is_some(),
            payment.words.is_some(),
            payment.fingerprint().is_some(),
        ];
        for (witness, mark) in self.witnesses.iter_mut().zip(marks) {
            *witness = witness.or(mark.then_some(position));
        }
    }
}

/// Three or more under one reference, each on a day of its own, may be a daily rate.
fn on_a_schedule(copies: &[&Marked<'_>]) -> bool {
    copies.len() > 2
        && copies.windows(2).all(|pair| pair[1].created.since(pair[0].created) > ONE_OCCASION)
}

/// The earliest untouched copy, or else the one of which most is left.
fn keeper<'a>(copies: &[&'a Marked<'a>]) -> Option<&'a Marked<'a>> {
    let standing = copies.iter().filter(|copy| copy.refundable() > 0 && !is_disputed(copy));
    let touched = |copy: &Marked<'_>| !copy.refunds.is_empty() || !copy.disputes.is_empty();
    standing.copied().min_by_key(|copy| (Reverse(copy.refundable()), touched(copy), copy.place()))
}

/// One finding for each state that the extra copies are in. Returns the extras.
fn report<'a>(
    copies: &[&'a Marked<'a>],
    strength: Strength,
    found: &mut Vec<Ranked>,
) -> impl Iterator<Item = &'a Marked<'a>> + use<'a> {
    let keep = keeper(copies);
    let mut by_state = BTreeMap::<_, Vec<_>>::new();
    if let [first, .., last] = copies {
        for &extra in copies.iter().filter(|copy| keep.is_none_or(|keep| keep.id != copy.id)) {
            by_state.entry(state_of_extra(extra, extra.captured)).or_default().push(extra);
        }
        let adjusted = copies.iter().any(|copy| copy.is_adjusted());
        let strength = if adjusted { Strength::Weak } else { strength };
        for (&kind, extras) in &by_state {
            let mut reasons = Likeness::of(first, last).reasons();
            if copies.len() > 2 {
                reasons.push(format!("{} payments in all", copies.len()));
            }
            if on_a_schedule(copies) {
                reasons.push("one a day or fewer, like a schedule".into());
            }
            reasons.extend(adjusted.then(|| ADJUSTED.to_owned()));
            reasons.push(state_words(kind, extras));
            let finding = Ranked::new(kind, strength, keep, extras, reasons);
            found.push(finding.showing(adjusted.then_some(Pattern::Credited)));
        }
    }
    by_state.into_values().flatten()
}

/// `owed` is how much of it was paid in excess.
pub(super) fn state_of_extra(extra: &Marked<'_>, owed: i64) -> FindingKind {
    match own_state(extra) {
        Some(kind @ (FindingKind::Disputed | FindingKind::RefundFailed)) => kind,
        Some(kind) if extra.captured.saturating_sub(extra.refundable()) >= owed => kind,
        _ => FindingKind::SettledTwice,
    }
}

fn is_disputed(payment: &Marked<'_>) -> bool {
    payment.status == PaymentStatus::Disputed || payment.dispute_may_be_open()
}

/// What has happened to a payment since it settled, if anything.
fn own_state(payment: &Marked<'_>) -> Option<FindingKind> {
    let unfinished =
        |status: RefundStatus| status.reserves_money() && status != RefundStatus::Succeeded;
    let last_failed = payment.refunds.last().is_some_and(|last| !last.status.reserves_money());
    if is_disputed(payment) && !payment.has_met_its_inquiry() {
        Some(FindingKind::Disputed)
    } else if last_failed && payment.refundable() > 0 {
        Some(FindingKind::RefundFailed)
    } else if payment.refunds.iter().any(|refund| unfinished(refund.status)) {
        Some(FindingKind::RefundPending)
    } else {
        (payment.refunded() > 0).then_some(FindingKind::AlreadyRefunded)
    }
}

pub(super) fn state_words(kind: FindingKind, payments: &[&Marked<'_>]) -> String {
    let total = |part: fn(&Marked<'_>) -> i64| {
        let sum = payments.iter().fold(0_i64, |sum, payment| sum.saturating_add(part(payment)));
        payments
            .first()
            .map(|first| Money::new(sum, first.currency).to_string())
            .unwrap_or_default()
    };
    match kind {
        FindingKind::Disputed if payments.iter().any(|each| each.dispute_may_be_open()) => {
            "disputed with the bank".into()
        }
        FindingKind::Disputed => "a dispute with the bank has closed".into(),
        FindingKind::RefundFailed => "the latest refund did not reach the customer".into(),
        FindingKind::RefundPending => "a refund has been started and is not complete".into(),
        FindingKind::AlreadyRefunded => format!("{} refunded", total(|each| each.refunded())),
        _ => format!("{} extra is not refunded", total(|each| each.refundable())),
    }
}
