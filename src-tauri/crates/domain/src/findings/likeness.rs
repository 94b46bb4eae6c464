//! Whether two payments of one amount are for one purchase.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use super::marks::Marked;
use crate::evidence::PaymentStatus;
use crate::time::{DAY, HOUR, MINUTE};

/// A second click, a reload or a retry.
const MOMENTS: Duration = MINUTE.saturating_mul(15);
/// Short of a day, so that a daily habit is not suspected.
const SAME_DAY: Duration = HOUR.saturating_mul(20);
/// Short of a week, the quickest usual plan that repeats one reference.
const SAME_REFERENCE: Duration = DAY.saturating_mul(5);
/// Past this, a repeated reference is a standing one, such as a membership number.
const STANDING_REFERENCE: Duration = DAY.saturating_mul(26);

pub(super) const RECURRING: &str = "like a renewal or an instalment";

/// Billing periods, in whole days.
const PERIODS: [(u64, u64, &str); 6] = [
    (6, 7, "a week"),
    (13, 14, "two weeks"),
    (26, 33, "a month"),
    (87, 94, "a quarter"),
    (179, 186, "half a year"),
    (362, 368, "a year"),
];

#[expect(clippy::expect_used, reason = "a constant pattern, compiled by every test")]
static PART_PAYMENT: LazyLock<Regex> = LazyLock::new(|| {
    let words = "install?ments?|deposit|balance|(?:part|payment|shipment) [0-9]|[0-9]+ of [0-9]+";
    Regex::new(&format!("(?:^| )(?:{words})(?: |$)")).expect("a valid pattern")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    /// Something tells them apart.
    Apart,
    /// Nothing joins them but the amount, and nothing tells them apart.
    Unclear,
    Weak,
    Strong,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cards {
    Same,
    /// Neither payment names a card, and the methods agree.
    Absent,
    SameDigits,
    Wallet,
    OneUnknown,
    Different,
}

#[derive(Clone, Copy)]
pub(super) struct Likeness {
    pub grade: Grade,
    pub cards: Cards,
    pub gap: Duration,
    /// What decided the grade, beyond card and time.
    why: &'static str,
    period: Option<&'static str>,
}

impl Likeness {
    pub fn of(a: &Marked<'_>, b: &Marked<'_>) -> Self {
        let gap = a.created.apart_from(b.created);
        let cards = Cards::of(a, b);
        // A hold that lapses after a week and is then charged is no renewal.
        let billed = |each: &Marked<'_>| {
            each.status.took_money() || each.status == PaymentStatus::Processing
        };
        let period = period(gap).filter(|_| billed(a) && billed(b));
        let (grade, why) = judge(a, b, cards, gap, period.is_some());
        Self { grade, cards, gap, why, period }
    }

    pub fn reasons(&self) -> Vec<String> {
        let apart = match self.period {
            Some(period) => format!("about {period} apart, {RECURRING}"),
            None => format!("{} apart", span(self.gap)),
        };
        let reasons = ["same amount", self.cards.plain_words(), &apart, self.why];
        reasons.into_iter().filter(|reason| !reason.is_empty()).map(str::to_owned).collect()
    }
}

fn judge(
    a: &Marked<'_>,
    b: &Marked<'_>,
    cards: Cards,
    gap: Duration,
    periodic: bool,
) -> (Grade, &'static str) {
    if agree(&a.intent, &b.intent) == Some(true) {
        // One intent is paid once, so two amounts taken under it are captures of its parts.
        return match a.status.took_money() && b.status.took_money() {
            true => (Grade::Weak, "parts of one checkout"),
            false => (Grade::Strong, "attempts at one checkout"),
        };
    }
    if agree(&a.subscription, &b.subscription) == Some(false) {
        return (Grade::Apart, "different subscriptions");
    }
    let worded_apart = worded_apart(a, b);
    let shared = match (agree(&a.order_number, &b.order_number), agree(&a.invoice, &b.invoice)) {
        (Some(true), Some(false)) | (Some(false), Some(true)) if gap <= SAME_DAY => {
            return (Grade::Weak, "the order and invoice references disagree");
        }
        (Some(false), _) => return (Grade::Apart, "different orders"),
        (_, Some(false)) => return (Grade::Apart, "different invoices"),
        (Some(true), _) => Some("same order"),
        (_, Some(true)) => Some("same invoice"),
        (None, None) => None,
    };
    let in_parts = [a, b].iter().flat_map(|each| &each.words).any(|w| PART_PAYMENT.is_match(w));
    if in_parts && worded_apart {
        return (Grade::Apart, "described as different parts of one price");
    }
    match shared {
        _ if periodic => (Grade::Apart, ""),
        Some(_) if gap > STANDING_REFERENCE => (Grade::Apart, "a reference that is used again"),
        Some(shared) if gap <= MOMENTS || !a.is_live() || !b.is_live() => (Grade::Strong, shared),
        Some(_) if worded_apart => (Grade::Weak, "same reference, but different descriptions"),
        Some(_) if in_parts || gap > SAME_REFERENCE => {
            (Grade::Weak, "same reference, but it may be paid in instalments")
        }
        Some(shared) => (Grade::Strong, shared),
        None if worded_apart && gap <= MOMENTS && cards != Cards::Different => {
            (Grade::Weak, "different descriptions")
        }
        None if worded_apart => (Grade::Unclear, "different descriptions"),
        None if gap <= MOMENTS && matches!(cards, Cards::Same | Cards::Absent) => {
            (Grade::Strong, "nothing tells them apart")
        }
        None if gap <= SAME_DAY && cards != Cards::Different => {
            (Grade::Weak, "no shared order or invoice reference")
        }
        None => (Grade::Unclear, "no shared order or invoice reference"),
    }
}

/// `None` unless both are known.
fn agree(a: &Option<String>, b: &Option<String>) -> Option<bool> {
    Some(a.as_ref()? == b.as_ref()?)
}

/// A description that only adds words to the other, such as "retry", tells nothing apart.
fn worded_apart(a: &Marked<'_>, b: &Marked<'_>) -> bool {
    let (Some(a), Some(b)) = (&a.words, &b.words) else { return false };
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    !format!(" {long} ").contains(&format!(" {short} "))
}

impl Cards {
    fn of(a: &Marked<'_>, b: &Marked<'_>) -> Self {
        let (one, other) = match (&a.card, &b.card) {
            (Some(one), Some(other)) => (one, other),
            _ if agree(&a.method, &b.method) == Some(false) => return Self::Different,
            (None, None) => return Self::Absent,
            _ => return Self::OneUnknown,
        };
        let digits = one.last4 == other.last4 && one.brand.eq_ignore_ascii_case(&other.brand);
        match agree(&one.fingerprint, &other.fingerprint) {
            Some(true) => Self::Same,
            None if digits => Self::Same,
            _ if one.wallet.is_some() || other.wallet.is_some() => Self::Wallet,
            _ if digits => Self::SameDigits,
            _ => Self::Different,
        }
    }

    fn plain_words(self) -> &'static str {
        match self {
            Self::Same => "same card",
            Self::Absent => "no card details on either",
            Self::SameDigits => "same last four digits, but not the same card number",
            Self::Wallet => "a wallet was used, so it may be the same card",
            Self::OneUnknown => "card details on only one",
            Self::Different => "different cards or methods",
        }
    }
}

/// The billing period that `gap` resembles.
fn period(gap: Duration) -> Option<&'static str> {
    let days = gap.as_secs() / DAY.as_secs();
    PERIODS.iter().find(|(least, most, _)| (*least..=*most).contains(&days)).map(|each| each.2)
}

fn span(gap: Duration) -> String {
    match gap.as_secs() {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} h", seconds / 3600),
        seconds => format!("{} days", seconds / 86_400),
    }
}
