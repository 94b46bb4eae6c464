//! Holds, failures and unfinished payments that stand beside a payment that took money.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::likeness::{Cards, Grade, Likeness};
use super::marks::{Index, Marked};
use super::{FindingKind, Ranked, Strength};
use crate::evidence::PaymentStatus;
use crate::time::{DAY, HOUR};

/// Time to find another card after a decline.
const ANOTHER_TRY: Duration = HOUR;
/// A hold lasts a week, and its line can stay on a statement as long.
const STILL_SHOWING: Duration = DAY.saturating_mul(8);

/// Ties each of `untaken` to the likeliest of `taken`. `standing` runs parallel to `taken`.
pub(super) fn find(
    untaken: &[&Marked<'_>],
    taken: &[&Marked<'_>],
    standing: &[&Marked<'_>],
    found: &mut Vec<Ranked>,
) {
    let index = Index::new(taken);
    let mut ties = BTreeMap::new();
    for &attempt in untaken {
        let candidates = index.near(attempt).into_iter().filter_map(|position| {
            let keep = standing[position];
            let likeness = Likeness::of(attempt, taken[position]);
            Some((keep, grade(attempt, keep, &likeness)?, likeness))
        });
        let best = candidates.min_by_key(|(_, grade, likeness)| (Reverse(*grade), likeness.gap));
        if let Some((keep, grade, likeness)) = best {
            let tie = ties.entry((keep.place(), kind(attempt.status), grade));
            tie.or_insert((keep, likeness, Vec::new())).2.push(attempt);
        }
    }
    for ((_, kind, grade), (keep, likeness, attempts)) in ties {
        let strength = if grade == Grade::Strong { Strength::Strong } else { Strength::Weak };
        let mut reasons = likeness.reasons();
        for words in attempts.iter().map(|attempt| state_words(attempt.status)) {
            if !reasons.iter().any(|reason| reason == words) {
                reasons.push(words.to_owned());
            }
        }
        if kind == FindingKind::HoldAndSettled && !stands_whole(keep) {
            reasons.push("the other was refunded or disputed, so the hold may replace it".into());
        }
        found.push(Ranked::new(kind, strength, Some(keep), &attempts, reasons));
    }
}

fn kind(status: PaymentStatus) -> FindingKind {
    match status {
        PaymentStatus::Authorized => FindingKind::HoldAndSettled,
        PaymentStatus::Voided | PaymentStatus::Expired => FindingKind::VoidedAndSettled,
        PaymentStatus::Failed => FindingKind::FailedAndSettled,
        _ => FindingKind::SinglePayment,
    }
}

/// `Strong`, `Weak`, or `None` when the two have nothing to do with each other.
fn grade(attempt: &Marked<'_>, keep: &Marked<'_>, likeness: &Likeness) -> Option<Grade> {
    let kind = kind(attempt.status);
    let over = !attempt.is_live();
    let grade = match likeness.grade {
        Grade::Apart => return None,
        _ if over && likeness.gap <= ANOTHER_TRY => Grade::Strong,
        Grade::Unclear if likeness.gap > STILL_SHOWING => return None,
        Grade::Unclear if likeness.cards == Cards::Different && likeness.gap > DAY => return None,
        grade => grade.max(Grade::Weak),
    };
    let in_doubt = match kind {
        FindingKind::HoldAndSettled => attempt.captured > 0 || !stands_whole(keep),
        _ => !over,
    };
    Some(if in_doubt { Grade::Weak } else { grade })
}

fn stands_whole(payment: &Marked<'_>) -> bool {
    payment.status == PaymentStatus::Settled
        && payment.refundable() == payment.captured
        && !payment.dispute_may_be_open()
}

pub(super) fn state_words(status: PaymentStatus) -> &'static str {
    match status {
        PaymentStatus::Authorized => "a hold is still open and has taken no money",
        PaymentStatus::Voided => "a hold was released and took no money",
        PaymentStatus::Expired => "a hold expired and took no money",
        PaymentStatus::Failed => "an attempt failed and took no money",
        PaymentStatus::Processing => "a payment is still processing and may yet take money",
        PaymentStatus::Unknown => "the state of a payment is unknown, so it may have taken money",
        _ => "one payment took money",
    }
}
