//! Different subscriptions that bill one amount for the same weeks.

use std::collections::BTreeMap;
use std::time::Duration;

use super::marks::Marked;
use super::{FindingKind, Ranked, Strength};
use crate::Time;
use crate::time::DAY;

/// Assumed of a subscription that has billed once.
const USUAL_PERIOD: Duration = DAY.saturating_mul(30);
/// Months differ in length, and renewals run a little early or late.
const SLACK: Duration = DAY.saturating_mul(3);

/// One subscription's payments, and the time that they pay for.
struct Series<'a> {
    payments: Vec<&'a Marked<'a>>,
    first: Time,
    last: Time,
    period: Duration,
}

impl<'a> Series<'a> {
    fn new(payments: Vec<&'a Marked<'a>>) -> Option<Self> {
        let (first, last) = (payments.first()?.created, payments.last()?.created);
        let gaps = payments.windows(2).map(|pair| pair[1].created.since(pair[0].created));
        let period = gaps.filter(|gap| *gap > SLACK).min().unwrap_or(USUAL_PERIOD);
        Some(Self { payments, first, last, period })
    }

    /// Whether `time` falls clearly inside the period that a payment at `paid` bought.
    fn covers(&self, paid: Time, time: Time) -> bool {
        time < paid.plus(self.period).minus(SLACK)
    }
}

pub(super) fn find(taken: &[&Marked<'_>], found: &mut Vec<Ranked>) {
    let mut by_subscription = BTreeMap::<_, Vec<_>>::new();
    for &payment in taken {
        if let Some(subscription) = &payment.subscription {
            by_subscription.entry(subscription).or_default().push(payment);
        }
    }
    let mut all: Vec<_> = by_subscription.into_values().filter_map(Series::new).collect();
    all.sort_by_key(|series| series.first);
    let mut rest = all.as_slice();
    while let [longest, later @ ..] = rest {
        let mut longest = longest;
        let mut count = 1;
        for series in later {
            if !longest.covers(longest.last, series.first) {
                break;
            }
            count += 1;
            if series.last.plus(series.period) > longest.last.plus(longest.period) {
                longest = series;
            }
        }
        let (overlapping, after) = rest.split_at(count);
        found.extend(report(overlapping));
        rest = after;
    }
}

fn report(overlapping: &[Series<'_>]) -> Option<Ranked> {
    let [earliest, second, ..] = overlapping else { return None };
    let latest = overlapping.iter().map(|series| series.last).max()?;
    let running = |series: &&Series<'_>| latest <= series.last.plus(series.period).plus(SLACK);
    // Otherwise the customer may have cancelled one and then taken out the other.
    let side_by_side = second.first <= earliest.last.plus(SLACK);
    let (strength, outlook) = match overlapping.iter().filter(running).count() {
        ..2 => (Strength::Weak, "one has not billed since, so it may have been cancelled"),
        _ if side_by_side => (Strength::Strong, "this will recur until one is cancelled"),
        _ => (Strength::Weak, "this will recur, unless the older one has been cancelled"),
    };
    let payments = overlapping.iter().flat_map(|series| {
        series.payments.iter().copied().filter(|paid| series.covers(paid.created, second.first))
    });
    let reasons = vec![
        "same amount".into(),
        format!("{} different subscriptions", overlapping.len()),
        "their billing periods overlap".into(),
        outlook.into(),
    ];
    let payments: Vec<_> = payments.collect();
    Some(Ranked::new(FindingKind::TwoSubscriptions, strength, None, &payments, reasons))
}
