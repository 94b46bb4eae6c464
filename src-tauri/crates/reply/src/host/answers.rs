//! The answers to "was I charged twice?" that the findings bear out.

use std::collections::{HashMap, HashSet};

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::{Finding, FindingKind, Pattern, Strength};
use counterfoil_facts::payments::{GapKind, Payment, PaymentStatus, Refund, RefundStatus};

use super::say::Say;
use super::statement::{Statement, told};
use super::subscriptions;
use crate::{Grounds, is_paypals};

pub(super) fn true_answers<'a>(say: Say, grounds: &Grounds<'a>) -> Vec<Statement<'a>> {
    let only_if = |holds: bool| Vec::from_iter(holds.then(|| Statement::plain(say, Vec::new())));
    match say {
        Say::HadTwo => only_if(subscriptions::had_two(grounds)),
        Say::AskCancel => only_if(subscriptions::has_one_repeat(grounds)),
        Say::RefundCompleted => Vec::from_iter(refund_completed(grounds)),
        Say::PaypalIsLate => only_if(grounds.has_gap(|kind| kind == GapKind::Lagging)),
        Say::StillChecking => only_if(grounds.has_gap(GapKind::hides_an_account)),
        Say::WillRecur if grounds.doubts_a_subscription() => Vec::new(),
        _ => of_findings(say, grounds),
    }
}

/// It names no refund, so it has to be true of any that the customer could be waiting for.
fn refund_completed<'a>(grounds: &Grounds<'a>) -> Option<Statement<'a>> {
    let refunds = || grounds.payments.iter().flat_map(told);
    let is_complete = |it: &Refund| it.status == RefundStatus::Succeeded && !it.has_stand_in_id();
    let holds = is_complete(refunds().max_by_key(|it| it.created)?)
        && refunds().filter(|it| it.status.reserves_money()).all(is_complete)
        && grounds.in_doubt.is_empty()
        && grounds.requested.is_empty();
    let about =
        (0..grounds.payments.len()).filter(|&at| told(&grounds.payments[at]).any(is_complete));
    holds.then(|| Statement::plain(Say::RefundCompleted, about.collect()))
}

fn of_findings<'a>(say: Say, grounds: &Grounds<'a>) -> Vec<Statement<'a>> {
    let places: HashMap<_, usize> = grounds.payments.iter().map(|it| &it.id).zip(0..).collect();
    // Extras in another state, such as one refunded earlier, are in findings of their own.
    let mut copies = HashMap::new();
    for finding in grounds.findings.iter().filter(|it| is_strong_pair(it)) {
        let extras = finding.extras().filter_map(|id| places.get(id));
        let taken = extras.filter(|&&at| grounds.payments[at].status.took_money());
        *copies.entry(&finding.keep).or_insert(1) += taken.count();
    }
    let statements = grounds.findings.iter().filter_map(|finding| {
        let about: Vec<usize> =
            finding.payments.iter().filter_map(|id| places.get(id).copied()).collect();
        let payments: Vec<&Payment> = about.iter().map(|&at| &grounds.payments[at]).collect();
        let count =
            copies.get(&finding.keep).copied().filter(|_| is_strong_pair(finding)).unwrap_or(1);
        holds(say, finding, &payments, count)
            .then(|| Statement { count, ..Statement::plain(say, about) })
    });
    let is_a_denial = matches!(say, Say::NotTwice | Say::NoNotTwice | Say::OnlyOneFound);
    // True of an earlier purchase, these would explain away a duplicate that stands.
    let explains_away =
        matches!(say, Say::WasAHold | Say::AttemptFailed | Say::Renewals | Say::SeparateOrders);
    let has_duplicate = grounds.findings.iter().any(|it| it.kind == FindingKind::SettledTwice);
    if (is_a_denial && !rules_out_a_repeat(grounds)) || (explains_away && has_duplicate) {
        return Vec::new();
    }
    let is_one = grounds.payments.iter().filter(|it| it.status.took_money()).count() == 1;
    statements.filter(|_| say != Say::OnlyOneFound || is_one).collect()
}

fn is_strong_pair(finding: &Finding) -> bool {
    finding.keep.is_some() && finding.strength == Strength::Strong
}

/// `copies` is how often its purchase was paid for.
fn holds(say: Say, finding: &Finding, payments: &[&Payment], copies: usize) -> bool {
    use FindingKind::*;
    let is_strong = finding.strength == Strength::Strong;
    let all_settled = || payments.iter().all(|it| it.status == PaymentStatus::Settled);
    let shares_an_order = || {
        let mut orders = HashSet::new();
        payments.iter().filter_map(|it| it.order.as_ref()).any(|order| !orders.insert(order))
    };
    match say {
        Say::Twice | Say::YesTwice => copies == 2,
        Say::ManyTimes => copies > 2,
        Say::NotTwice | Say::NoNotTwice => payments.iter().any(|it| it.status.took_money()),
        Say::OnlyOneFound => finding.kind == SinglePayment && all_settled(),
        Say::WasAHold => finding.kind == VoidedAndSettled && is_strong_pair(finding),
        Say::AttemptFailed => finding.kind == FailedAndSettled && is_strong_pair(finding),
        Say::TwoSubscriptions => finding.kind == TwoSubscriptions,
        Say::WillRecur => finding.pattern == Some(Pattern::WillRecur),
        Say::Renewals => is_strong && finding.pattern == Some(Pattern::Renewals),
        Say::SeparateOrders => {
            finding.kind == SeparatePurchases
                && is_strong
                && finding.pattern.is_none()
                && all_settled()
                && !shares_an_order()
        }
        Say::OldSubscription => finding.pattern == Some(Pattern::StoppedSubscription),
        Say::SorryRefundFailed => finding.kind == RefundFailed,
        Say::InDispute | Say::InPaypalDispute => {
            let of_its_kind = |it: &&&Payment| is_paypals(it) == (say == Say::InPaypalDispute);
            payments.iter().filter(of_its_kind).any(|it| it.has_a_standing_dispute())
        }
        _ => false,
    }
}

/// A denial speaks of all the customer's payments, so any doubt about any of them rules it out.
fn rules_out_a_repeat(grounds: &Grounds<'_>) -> bool {
    use FindingKind::*;
    use PaymentStatus::{Processing, Unknown};
    let is_innocent = |finding: &Finding| match finding.kind {
        VoidedAndSettled | FailedAndSettled | HoldAndSettled => true,
        SeparatePurchases | SinglePayment => finding.strength == Strength::Strong,
        AlreadyRefunded | RefundPending | RefundFailed | Disputed => !finding.shows_a_repeat(),
        SettledTwice | TwoSubscriptions | NothingFound => false,
    };
    grounds.completeness == Completeness::Complete
        && grounds.findings.iter().all(is_innocent)
        && grounds.payments.iter().all(|it| !matches!(it.status, Processing | Unknown))
}
