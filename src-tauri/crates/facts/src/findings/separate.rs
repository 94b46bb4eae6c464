//! What is left to say when no payment repeats another.

use std::collections::BTreeSet;
use std::time::Duration;

use super::attempts::state_words;
use super::instruments::{Instruments, agree};
use super::likeness::{Grade, Likeness, MOMENTS, SAME_ORDER, span};
use super::marks::Marked;
use super::orders::Order;
use super::{FindingKind, Pattern, Ranked, Strength, Urgency};
use crate::Time;
use crate::payments::PaymentStatus;
use crate::time::DAY;

/// Payments of one amount this close together look like a double charge on a statement.
const LOOK_ALIKE: Duration = DAY.saturating_mul(3);
/// What a customer has in mind is seldom on an earlier statement than this.
const ONE_STATEMENT: Duration = DAY.saturating_mul(35);
/// Where invoices do not give their terms, two of one subscription this close are no renewals.
const TOO_SOON_TO_RENEW: Duration = DAY.saturating_mul(6);
/// The most payments that a finding names when it is about no pair in particular.
const MOST_NAMED: usize = 5;

type Pair<'a> = [&'a Marked<'a>; 2];

pub(super) fn find(
    all: &[Marked<'_>],
    groups: &[Vec<&Marked<'_>>],
    found: &[Ranked],
) -> Option<Ranked> {
    pair_or_all(all, groups, found).or_else(|| since_explained(all, groups, found))
}

/// The purchases since all that was found, when none of that is left to do. They come first only
/// if it is from an earlier statement, and they are no mere renewals.
fn since_explained(
    all: &[Marked<'_>],
    groups: &[Vec<&Marked<'_>>],
    found: &[Ranked],
) -> Option<Ranked> {
    let explained_until = found.iter().map(|it| it.latest).max()?;
    let is_new = |payment: &Marked<'_>| payment.created > explained_until;
    let new = &all[all.iter().position(is_new)?..];
    let is_history = found.iter().all(|it| it.urgency == Urgency::Explanation);
    let groups: Vec<Vec<_>> = groups
        .iter()
        .map(|group| group.iter().copied().filter(|it| is_new(it)).collect())
        .collect();
    let mut purchases = pair_or_all(new, &groups, &[])
        .filter(|it| is_history && it.finding.kind == FindingKind::SeparatePurchases)?;
    let leads = purchases.latest.since(explained_until) > ONE_STATEMENT
        && purchases.finding.pattern != Some(Pattern::Renewals)
        && found.iter().all(|it| it.finding.strength == Strength::Strong);
    if !leads {
        purchases.latest = Time::default();
    }
    Some(purchases)
}

fn pair_or_all(
    all: &[Marked<'_>],
    groups: &[Vec<&Marked<'_>>],
    found: &[Ranked],
) -> Option<Ranked> {
    let explained: BTreeSet<_> = found.iter().flat_map(|each| &each.finding.payments).collect();
    let unexplained = |pair: &Pair<'_>| !pair.iter().any(|each| explained.contains(&each.id));
    let overtakes = |pair: &Pair<'_>| {
        found.iter().all(|it| it.urgency == Urgency::Explanation && it.latest < pair[0].created)
    };
    let alike = groups.iter().flat_map(|group| neighbours(group.iter().copied()));
    let alike = alike.filter(unexplained).max_by_key(|pair| (is_close(pair), pair[1].place()));
    let mut unlike = neighbours(all.iter()).filter(unexplained).rev();
    let unlike = unlike.find_map(|pair| Some((pair, repriced(pair)?)));
    let unlike = unlike.filter(|(pair, _)| {
        let lead = |alike: &Pair<'_>| if is_close(alike) { Duration::ZERO } else { ONE_STATEMENT };
        overtakes(pair) && alike.is_none_or(|it| it[1].created.since(pair[1].created) <= lead(&it))
    });
    match (unlike, alike) {
        (Some((_, finding)), _) => Some(finding),
        (None, Some(pair)) => {
            (found.is_empty() || (is_close(&pair) && overtakes(&pair))).then(|| paired(pair))
        }
        (None, None) => found.is_empty().then(|| unpaired(all)),
    }
}

/// Each payment that took money or still may, with the one before it.
fn neighbours<'a>(
    payments: impl Iterator<Item = &'a Marked<'a>>,
) -> impl DoubleEndedIterator<Item = Pair<'a>> {
    let live: Vec<_> = payments.filter(|payment| payment.is_live()).collect();
    (1..live.len()).map(move |later| [live[later - 1], live[later]])
}

fn is_close([a, b]: &Pair<'_>) -> bool {
    b.created.since(a.created) <= LOOK_ALIKE
}

fn paired(pair: Pair<'_>) -> Ranked {
    let likeness = Likeness::of(pair[0], pair[1]);
    let (kind, mut strength) = match likeness.grade {
        Grade::Apart => (FindingKind::SeparatePurchases, Strength::Strong),
        Grade::Unclear if !is_close(&pair) => (FindingKind::SeparatePurchases, Strength::Strong),
        Grade::Unclear => (FindingKind::SeparatePurchases, Strength::Weak),
        // Twins of which both took money, or are about to, were reported as copies.
        Grade::Weak | Grade::Strong => (FindingKind::SinglePayment, Strength::Weak),
    };
    let mut reasons = likeness.reasons();
    if kind == FindingKind::SeparatePurchases && pair.iter().any(|each| each.invoice_unread()) {
        strength = Strength::Weak;
        reasons.push("invoices could not be read".into());
    }
    reasons.extend(states(pair.into_iter().filter(|payment| !payment.status.took_money())));
    Ranked::new(kind, strength, None, &pair, reasons).showing(likeness.pattern())
}

/// Two payments of different amounts that may still be for one thing.
fn repriced(pair: Pair<'_>) -> Option<Ranked> {
    let [a, b] = pair;
    let gap = b.created.since(a.created);
    let one_subscription =
        agree(a.subscription.as_deref(), b.subscription.as_deref()) == Some(true);
    let overlap = match a.term().zip(b.term()) {
        Some((one, other)) => one.shared_with(other) > LOOK_ALIKE,
        None => gap < TOO_SOON_TO_RENEW || b.is_adjusted(),
    };
    let one_order = Order::agree(a.order_number.as_ref(), b.order_number.as_ref()) == Some(true);
    let (why, pattern) = match () {
        () if (a.currency, a.charged()) == (b.currency, b.charged()) => return None,
        () if one_subscription && overlap => {
            ("one subscription billed again within a period, as for a change of plan", true)
        }
        () if one_order && gap <= SAME_ORDER => ("two of them name the same order", false),
        () if gap <= MOMENTS && Instruments::of(a, b).are_alike() => {
            ("the price may have changed between two tries", false)
        }
        () => return None,
    };
    let mut reasons = vec![UNLIKE.to_owned(), format!("{} apart", span(gap)), why.to_owned()];
    reasons.extend(states(pair.into_iter().filter(|payment| !payment.status.took_money())));
    let finding = Ranked::new(FindingKind::SeparatePurchases, Strength::Weak, None, &pair, reasons);
    Some(finding.showing(pattern.then_some(Pattern::PlanChange)))
}

const UNLIKE: &str = "different amounts or currencies";

fn unpaired(all: &[Marked<'_>]) -> Ranked {
    let live: Vec<_> = all.iter().filter(|payment| payment.is_live()).collect();
    let (kind, mut named, reason) = match live.len() {
        _ if all.is_empty() => (FindingKind::NothingFound, live, "no payments in what was read"),
        0 => (FindingKind::SinglePayment, all.iter().collect(), "no payment took money"),
        1 => (FindingKind::SinglePayment, live, "no other payment matches it"),
        _ => (FindingKind::SeparatePurchases, live, UNLIKE),
    };
    named.drain(..named.len().saturating_sub(MOST_NAMED));
    let alone = named.len() == 1;
    let unknown = named.iter().any(|payment| payment.status == PaymentStatus::Unknown);
    let unread = !alone && named.iter().any(|payment| payment.invoice_unread());
    let mut reasons = vec![reason.to_owned()];
    reasons.extend(unread.then(|| "invoices could not be read".to_owned()));
    reasons.extend(states(named.iter().copied().filter(|each| alone || !each.status.took_money())));
    if named.iter().any(|payment| payment.released() > 0) {
        reasons.push("only part of a hold was taken, and the rest was released".into());
    }
    let strength = if unknown || unread { Strength::Weak } else { Strength::Strong };
    Ranked::new(kind, strength, None, &named, reasons)
}

fn states<'a>(payments: impl Iterator<Item = &'a Marked<'a>>) -> impl Iterator<Item = String> {
    let states: BTreeSet<_> = payments.map(|payment| state_words(payment.status)).collect();
    states.into_iter().map(str::to_owned)
}
