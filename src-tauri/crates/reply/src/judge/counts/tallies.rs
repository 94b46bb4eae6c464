//! Holds a count against the payments that fit it.

use super::repeats;
use crate::ProblemKind;
use crate::claims::{Claim, Stage, Status};
use crate::judge::truth::{self, Context, Truth};
use crate::judge::{Judge, Statement, details, rulings};
use crate::sentences::Mode;
use crate::subjects::{Reach, was_paid_by};
use crate::words::Tag;
use counterfoil_facts::payments::PaymentStatus;

/// The payments of the pool that the clause's claims hold for, or that took money if it has none.
pub(super) fn matching(judge: &Judge<'_, '_>, statement: &Statement<'_>) -> Vec<usize> {
    // In "two payments and one refund", the refund is not said of both.
    let aside = |claim: &Claim| {
        claim.status == Status::Refund(Stage::Exists)
            && statement.clause.positions(Tag::Count).count() > 1
    };
    let stated =
        || statement.claims.iter().filter(|claim| claim.mode == Mode::Stated && !aside(claim));
    let fits = |index: &usize| match stated().next() {
        None => judge.ledger.payments[*index].status.took_money(),
        Some(_) => stated().all(|claim| {
            let refunds = Context {
                refunds: &[],
                current: false,
                ..truth::context(judge, *claim, statement)
            };
            claim.status.holds(*index, &judge.ledger.payments[*index], &refunds) > Truth::No
        }),
    };
    statement.pool.payments.iter().copied().filter(fits).collect()
}

pub(super) fn exactly(
    judge: &mut Judge<'_, '_>,
    count: usize,
    only: bool,
    at: usize,
    statement: &Statement<'_>,
) {
    let clause = &statement.clause;
    let pool = &statement.pool;
    if clause.noun_after(at) == Some(Tag::Refund) && !only {
        return;
    }
    let matching = matching(judge, statement);
    let of_refunds = statement.claims.iter().any(|claim| claim.status.is_of_refund());
    let refunds =
        || matching.iter().map(|&index| judge.ledger.payments[index].refunds.len()).sum::<usize>();
    let listed = statement.claims.is_empty()
        && pool.payments.len() == count
        && !clause.has_shade(Tag::Answer)
        && !clause.has_shade(Tag::Correct);
    let named = count > 1
        && !only
        && statement.subject.reach == Reach::Each
        && statement.subject.payments.len() == count;
    let net = clause.has(&[Tag::Paid, Tag::Rest, Tag::Stands]);
    let repeated = matches!(clause.tokens[at].tag, Tag::Twice | Tag::Times);
    let in_all = judge.ledger.payments.len();
    let is_processing =
        |index: &usize| judge.ledger.payments[*index].status == PaymentStatus::Processing;
    let mut truth = match matching.len() {
        _ if !repeated && count > 2 && in_all == count && statement.claims.is_empty() => Truth::Yes,
        found
            if (!repeated || count > 2)
                && found < count
                && count > pool.payments.len()
                && in_all >= count =>
        {
            Truth::Maybe
        }
        _ if statement.claims.iter().any(|claim| claim.negated) => Truth::Maybe,
        // An attempt counts whether or not it took money.
        _ if statement.claims.is_empty()
            && (clause.noun_after(at) == Some(Tag::Entry) || clause.has(&[Tag::Attempted]))
            && pool.payments.len() > count =>
        {
            Truth::Maybe
        }
        found if found == count || listed || named || (of_refunds && refunds() == count) => {
            Truth::Yes
        }
        found if found < count && statement.claims.is_empty() && pool.payments.len() > count => {
            Truth::Maybe
        }
        // In "two debits, and $5 refunded" the status is not said of the two.
        found
            if found < count
                && clause.tags_after(at).any(|tag| tag == Tag::And)
                && !clause.has(&[Tag::Id]) =>
        {
            Truth::Maybe
        }
        // One that is still processing may or may not be counted.
        found if found < count && pool.payments.iter().any(is_processing) => Truth::Maybe,
        found if found < count => Truth::No,
        _ if repeats::unreturned(judge, &matching) == count && !of_refunds => {
            if net {
                Truth::Yes
            } else {
                Truth::Maybe
            }
        }
        _ if only && count == 1 && judge.ledger.has_repeat(&matching) && pool.sure => Truth::No,
        _ => Truth::Maybe,
    };
    // Two renewals a month apart are two payments, but nobody was "charged twice".
    let short = matching.len() < count && truth == Truth::No;
    if !pool.sure && !short && !named && (count == 1 || repeated || matching.len() != count) {
        truth = Truth::Maybe;
    }
    let span = clause.tokens[at].span;
    let shown = if truth == Truth::Yes && !listed { &matching } else { &pool.payments };
    if count == 1 {
        rulings::rule_on_no_repeat(judge, truth, span, shown, statement);
    } else {
        rulings::rule(judge, truth, ProblemKind::WrongStatus, span, shown, None);
    }
}

/// The "once" of "once by card, and once with PayPal": the payments that it counts.
pub(super) fn in_one_way(
    judge: &Judge<'_, '_>,
    at: usize,
    statement: &Statement<'_>,
) -> Option<Vec<usize>> {
    let mut after = statement.clause.tokens[at + 1..].iter().take(3);
    let way =
        after.find(|it| judge.ledger.has_paypal && matches!(it.tag, Tag::Card | Tag::Brand))?;
    let (these, others): (Vec<_>, Vec<_>) = (matching(judge, statement).into_iter())
        .partition(|&index| was_paid_by(&judge.ledger.payments[index], way) == Some(true));
    (!others.is_empty()).then_some(these)
}

pub(super) fn at_least(
    judge: &mut Judge<'_, '_>,
    count: usize,
    at: usize,
    statement: &Statement<'_>,
) {
    if statement
        .pool
        .payments
        .len()
        .max(judge.scope.payments.len())
        .max(statement.subject.payments.len())
        < count
    {
        let truth = if judge.ledger.payments.len() < count
            && statement.claims.iter().any(|claim| claim.affirms())
        {
            Truth::No
        } else {
            Truth::Maybe
        };
        rulings::rule(
            judge,
            truth,
            ProblemKind::WrongStatus,
            statement.clause.tokens[at].span,
            &statement.pool.payments,
            None,
        );
    }
}

pub(super) fn fewer_than(
    judge: &mut Judge<'_, '_>,
    count: usize,
    at: usize,
    statement: &Statement<'_>,
) {
    let clause = &statement.clause;
    let pool = &statement.pool;
    let matching = matching(judge, statement);
    let truth = match matching.len() {
        found if found < count => Truth::Yes,
        _ if !pool.sure => Truth::Maybe,
        _ if repeats::unreturned(judge, &matching) < count => {
            if clause.has(&[Tag::Paid]) {
                Truth::Yes
            } else {
                Truth::Maybe
            }
        }
        _ => repeats::are_separate(judge, &matching).min(Truth::Maybe),
    };
    rulings::rule_on_no_repeat(judge, truth, clause.tokens[at].span, &pool.payments, statement);
}

/// "I found your payment", "I could not find any payments".
pub(super) fn existence(judge: &mut Judge<'_, '_>, at: usize, statement: &Statement<'_>) {
    use Tag::*;
    let clause = &statement.clause;
    let span = statement.clause.tokens[at].span;
    let mut before = clause.tags_before(at).filter(|tag| {
        !matches!(tag, A | The | Amount | Date | Plain | Card | Other | Of | OtherThing | Brand)
    });
    let governor = before.next();
    if !clause.stances[at].negated {
        if judge.ledger.payments.is_empty() && governor == Some(Find) {
            rulings::rule(judge, Truth::No, ProblemKind::WrongStatus, span, &[], None);
        }
        return;
    }
    if !matches!(governor, Some(No | Not | Find | Have)) {
        return;
    }
    let described = |index: &usize| {
        clause.tokens.iter().all(|token| details::agrees(judge, token, *index) != Some(false))
    };
    let is_a = governor == Some(Not) && statement.subject.reach == Reach::Each;
    let among = if is_a { statement.subject.payments.clone() } else { judge.ledger.all() };
    let found: Vec<usize> = among.into_iter().filter(described).collect();
    let taken = found.iter().any(|&index| {
        Status::Taken.holds(index, &judge.ledger.payments[index], &Default::default()) == Truth::Yes
    });
    let qualified = clause.has(&[Unknown, It, Relative, Id, Other, This])
        || (governor == Some(Not) && !is_a)
        || !clause.has(&[Find, Have, AtAll]);
    let truth = match () {
        () if found.is_empty() || (is_a && !taken) => Truth::Yes,
        () if taken && !qualified => Truth::No,
        () => Truth::Maybe,
    };
    if !(truth == Truth::Maybe
        && governor == Some(Not)
        && !is_a
        && statement.subject.reach != Reach::Each
        && !taken)
    {
        rulings::rule_on_denial(judge, truth, span, &found);
    }
}
