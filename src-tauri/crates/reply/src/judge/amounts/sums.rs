//! What several payments add up to.

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::Payment;

use super::roles::{Role, is_net};
use crate::claims::{Stage, Status};
use crate::judge::{Judge, Statement};
use crate::subjects::Reach;
use crate::words::Tag;

/// What the payments spoken of add up to in each currency, the likeliest first.
pub(super) fn sums(judge: &Judge<'_, '_>, role: Role, statement: &Statement<'_>) -> Vec<Money> {
    let clause = &statement.clause;
    let subject = &statement.subject;
    let affirmed = |test: fn(Status) -> bool| {
        statement.claims.iter().any(|claim| claim.affirms() && test(claim.status))
    };
    let net = |payment: &Payment| payment.captured.saturating_sub(payment.refunded());
    let returning = |payment: &Payment| payment.captured.saturating_sub(payment.refundable());
    let measures: &[fn(&Payment) -> i64] = match role {
        Role::Payment => &[],
        Role::Refund => &[Payment::refunded],
        Role::Total if affirmed(|status| status == Status::Refund(Stage::Done)) => {
            &[Payment::refunded]
        }
        Role::Total if affirmed(Status::is_of_refund) => &[Payment::refunded, returning],
        Role::Rest if clause.has_shade(Tag::Excess) => &[],
        Role::Rest => &[net, Payment::refundable],

        Role::Total | Role::Taken if is_net(clause) => &[net],
        Role::Total | Role::Taken
            if affirmed(Status::is_taking) && !clause.has(&[Tag::Paid, Tag::Rest]) =>
        {
            &[|payment| payment.captured]
        }
        Role::Total | Role::Taken
            if affirmed(|status| status.is_taking() || status == Status::Stands) =>
        {
            &[|payment| payment.captured, net]
        }
        // Only the lines on a statement add up to more than was taken.
        Role::Total
            if !clause.has(&[
                Tag::Entries,
                Tag::Payments,
                Tag::Both,
                Tag::Count,
                Tag::They,
                Tag::Find,
            ]) && !affirmed(|_| true)
                && clause.positions(Tag::Amount).count() == 1 =>
        {
            &[|payment| payment.captured, net]
        }
        Role::Total | Role::Taken => &[|payment| payment.amount, |payment| payment.captured, net],
        Role::Any => &[
            |payment| payment.amount,
            |payment| payment.captured,
            net,
            Payment::refundable,
            returning,
        ],
    };
    let all = judge.ledger.all();
    // "The disputed amount" adds up only what is disputed.
    let narrowed = affirmed(|status| {
        !status.is_taking() && !status.is_of_refund() && status != Status::Stands
    });
    let named = (narrowed || subject.reach == Reach::Each && !subject.inherited)
        && role != Role::Any
        && (role != Role::Total || clause.positions(Tag::Amount).count() == 1);
    let beyond_subject =
        subject.reach == Reach::Some && role == Role::Total && affirmed(Status::is_taking);
    let groups: &[&Vec<usize>] = match () {
        () if named => &[&subject.payments],
        () if beyond_subject => &[&judge.scope.payments, &all],
        () => &[&subject.payments, &judge.scope.payments, &all],
    };
    let mut sums = Vec::new();
    for group in groups {
        for measure in measures {
            let start = sums.len();
            for payment in group.iter().map(|&index| &judge.ledger.payments[index]) {
                match sums[start..]
                    .iter_mut()
                    .find(|sum: &&mut Money| sum.currency == payment.currency)
                {
                    Some(sum) => sum.amount = sum.amount.saturating_add(measure(payment)),
                    None => sums.push(Money::new(measure(payment), payment.currency)),
                }
            }
        }
    }
    sums
}
