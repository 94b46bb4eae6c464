//! Holds, failures and unfinished payments that stand beside a payment that took money.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::copies::gather;
use super::instruments::Instruments;
use super::likeness::{Grade, Likeness};
use super::marks::{Index, Marked};
use super::{FindingKind, Ranked, Strength};
use crate::payments::PaymentStatus;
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
    let mut processing = Vec::new();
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
        } else if attempt.status == PaymentStatus::Processing {
            processing.push(attempt);
        }
    }
    // A bank debit is processing for days, and so is its twin.
    for set in gather(&processing, Grade::Weak) {
        let twins: Vec<_> = set.iter().map(|&position| processing[position]).collect();
        if let [first, .., last] = twins[..] {
            let tie = (first, Likeness::of(first, last), twins[1..].to_vec());
            ties.insert((first.place(), FindingKind::SettledTwice, Grade::Weak), tie);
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
        if kind == FindingKind::HoldAndSettled && !keep.stands_whole() {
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
        PaymentStatus::Processing => FindingKind::SettledTwice,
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
        Grade::Unclear if likeness.instruments == Instruments::Different && likeness.gap > DAY => {
            return None;
        }
        grade => grade.max(Grade::Weak),
    };
    let in_doubt = match kind {
        FindingKind::HoldAndSettled => attempt.captured > 0 || !keep.stands_whole(),
        _ => !over,
    };
    Some(if in_doubt { Grade::Weak } else { grade })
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
