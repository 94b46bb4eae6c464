//! What is left to say when no payment repeats another.

use std::collections::BTreeSet;
use std::time::Duration;

use super::attempts::state_words;
use super::likeness::{Grade, Likeness};
use super::marks::Marked;
use super::{FindingKind, Ranked, Strength, Urgency};
use crate::evidence::PaymentStatus;
use crate::time::DAY;

/// Payments of one amount this close together look like a double charge on a statement.
const LOOK_ALIKE: Duration = DAY.saturating_mul(3);
/// The most payments that a finding names when it is about no pair in particular.
const MOST_NAMED: usize = 5;

pub(super) fn find(
    all: &[Marked<'_>],
    groups: &[Vec<&Marked<'_>>],
    found: &[Ranked],
) -> Option<Ranked> {
    let explained: BTreeSet<_> = found.iter().flat_map(|each| &each.finding.payments).collect();
    let pairs = groups.iter().flat_map(|group| {
        let live: Vec<_> = group.iter().copied().filter(|payment| payment.is_live()).collect();
        (1..live.len()).map(move |later| [live[later - 1], live[later]])
    });
    let close = |[a, b]: &[&Marked<'_>; 2]| b.created.since(a.created) <= LOOK_ALIKE;
    let pair = pairs
        .filter(|pair| !pair.iter().any(|payment| explained.contains(&payment.id)))
        .max_by_key(|pair| (close(pair), pair[1].place()));
    let Some(pair) = pair else { return found.is_empty().then(|| unpaired(all)) };
    let overtaken =
        |other: &Ranked| other.urgency == Urgency::Explanation && other.latest < pair[0].created;
    (found.is_empty() || (close(&pair) && found.iter().all(overtaken)))
        .then(|| paired(pair, close(&pair)))
}

fn paired(pair: [&Marked<'_>; 2], close: bool) -> Ranked {
    let likeness = Likeness::of(pair[0], pair[1]);
    let (kind, strength) = match likeness.grade {
        Grade::Apart => (FindingKind::SeparatePurchases, Strength::Strong),
        Grade::Unclear if !close => (FindingKind::SeparatePurchases, Strength::Strong),
        Grade::Unclear => (FindingKind::SeparatePurchases, Strength::Weak),
        // Twins of which both took money were reported as copies.
        Grade::Weak | Grade::Strong => (FindingKind::SinglePayment, Strength::Weak),
    };
    let mut reasons = likeness.reasons();
    reasons.extend(states(pair.into_iter().filter(|payment| !payment.status.took_money())));
    Ranked::new(kind, strength, None, &pair, reasons)
}

fn unpaired(all: &[Marked<'_>]) -> Ranked {
    let live: Vec<_> = all.iter().filter(|payment| payment.is_live()).collect();
    let (kind, mut named, reason) = match live.len() {
        _ if all.is_empty() => (FindingKind::NothingFound, live, "no payments in what was read"),
        0 => (FindingKind::SinglePayment, all.iter().collect(), "no payment took money"),
        1 => (FindingKind::SinglePayment, live, "no other payment matches it"),
        _ => (FindingKind::SeparatePurchases, live, "different amounts or currencies"),
    };
    named.drain(..named.len().saturating_sub(MOST_NAMED));
    let unknown = named.iter().any(|payment| payment.status == PaymentStatus::Unknown);
    let mut reasons = vec![reason.to_owned()];
    // The price may have changed between two tries at one order.
    let one_order = kind == FindingKind::SeparatePurchases
        && named.windows(2).any(|pair| {
            let same_order =
                pair[0].order_number.is_some() && pair[0].order_number == pair[1].order_number;
            same_order && pair[1].created.since(pair[0].created) <= LOOK_ALIKE
        });
    reasons.extend(one_order.then(|| "two of them name the same order".to_owned()));
    let strength = if unknown || one_order { Strength::Weak } else { Strength::Strong };
    let alone = named.len() == 1;
    reasons.extend(states(named.iter().copied().filter(|each| alone || !each.status.took_money())));
    Ranked::new(kind, strength, None, &named, reasons)
}

fn states<'a>(payments: impl Iterator<Item = &'a Marked<'a>>) -> impl Iterator<Item = String> {
    let states: BTreeSet<_> = payments.map(|payment| state_words(payment.status)).collect();
    states.into_iter().map(str::to_owned)
}
