//! Whether one payment repeats another: "a duplicate", "separate orders", "two subscriptions".

use crate::judge::compared;
use std::collections::BTreeSet;

use counterfoil_facts::findings::Strength;
use counterfoil_facts::payments::{Payment, PaymentStatus};

use crate::ProblemKind;
use crate::judge::truth::Truth;
use crate::judge::{Judge, Statement, rulings};
use crate::subjects::Reach;
use crate::words::Tag;

pub(super) fn no_duplicate(judge: &mut Judge<'_, '_>, at: usize, statement: &Statement<'_>) {
    let clause = &statement.clause;
    let pool = &statement.pool;
    let pool = if pool.payments.len() < 2 { &judge.scope } else { pool };
    let taken: Vec<usize> = pool
        .payments
        .iter()
        .copied()
        .filter(|&index| judge.ledger.payments[index].status.took_money())
        .collect();
    let tag = clause.tokens[at].tag;
    let truth = match tag {
        // "No other charges" speaks of all that the reply has not mentioned.
        Tag::Other | Tag::New if judge.ledger.payments.len() > judge.scope.payments.len() => {
            Truth::Maybe
        }
        // An attempt counts whether or not it took money.
        Tag::Second if clause.noun_after(at) == Some(Tag::Entry) && pool.payments.len() > 1 => {
            Truth::Maybe
        }
        _ if taken.len() < 2 => Truth::Yes,
        Tag::Duplicate if !may_repeat(judge, &taken) => Truth::Yes,
        Tag::Duplicate if pool.sure && unreturned(judge, &taken) > 1 => are_separate(judge, &taken),
        Tag::Second if pool.sure && judge.ledger.are_repeats(&taken) => Truth::No,
        _ => Truth::Maybe,
    };
    let shown = pool.payments.clone();
    rulings::rule_on_no_repeat(judge, truth, clause.tokens[at].span, &shown, statement);
}

/// "It was a duplicate", "there is a second charge".
pub(super) fn duplicate(judge: &mut Judge<'_, '_>, at: usize, statement: &Statement<'_>) {
    let payments = compared(judge, statement);
    let apart = statement.clause.tokens[at].tag == Tag::Duplicate
        && payments.len() > 1
        && are_separate(judge, &payments) != Truth::No;
    if (payments.len() < 2 || apart) && !(statement.clause.hedged && apart) {
        rulings::rule(
            judge,
            Truth::Maybe,
            ProblemKind::WrongStatus,
            statement.clause.tokens[at].span,
            &payments,
            None,
        );
    }
}

/// "We owe you $75", "no refund is due": money is owed while a repeat has not gone back.
pub(super) fn owed(judge: &mut Judge<'_, '_>, at: usize, statement: &Statement<'_>) {
    let is_kept = |index: &usize| {
        let status = judge.ledger.payments[*index].status;
        status.took_money() && status != PaymentStatus::Refunded
    };
    let kept: Vec<usize> = judge.scope.payments.iter().copied().filter(is_kept).collect();
    let agrees = judge.ledger.has_repeat(&kept) != statement.clause.stances[at].negated;
    let truth = Truth::of(agrees).max(Truth::Maybe);
    let span = statement.clause.tokens[at].span;
    rulings::rule(judge, truth, ProblemKind::WrongStatus, span, &kept, None);
}

/// "You were billed correctly" denies a repeat. True if the clause owns up to one instead.
pub(super) fn correctness(judge: &mut Judge<'_, '_>, at: usize, statement: &Statement<'_>) -> bool {
    use Tag::*;
    let clause = &statement.clause;
    let subject = &statement.subject;
    let took_money = |index: &usize| judge.ledger.payments[*index].status.took_money();
    let taken: Vec<usize> = judge.scope.payments.iter().copied().filter(took_money).collect();
    // "You are correct", "that is correct", "your details are correct".
    let of_something_else = statement.claims.is_empty()
        && (clause.has(&[You, It, This, Relative, Card, OtherThing])
            || !clause.tokens.iter().any(|token| token.tag.is_finite_verb()));
    // "One was charged correctly", "the first was charged correctly".
    let picked = subject.payments.len() == 1
        && (!subject.inherited || clause.has(&[It]))
        && (subject.named || !judge.grounds.awaits_payments());
    let of_the_original = (subject.reach == Reach::Some && clause.has(&[Count]))
        || (picked && subject.payments.first() == taken.first());
    let repeated = judge.grounds.awaits_payments()
        || (may_repeat(judge, &taken) && are_separate(judge, &taken) != Truth::Yes);
    if of_something_else || of_the_original || !repeated {
        return false;
    }
    let owns_up = clause.stances[at].negated;
    let truth = Truth::of(owns_up).max(Truth::Maybe);
    rulings::rule(judge, truth, ProblemKind::FalseDenial, clause.tokens[at].span, &taken, None);
    owns_up
}

fn may_repeat(judge: &Judge<'_, '_>, indices: &[usize]) -> bool {
    judge.ledger.has_repeat(indices) || judge.ledger.tie(indices).is_some()
}

/// Whether the payments are for different things. It never contradicts the diagnosis.
pub(super) fn are_separate(judge: &Judge<'_, '_>, indices: &[usize]) -> Truth {
    match judge.ledger.tie(indices) {
        Some(Strength::Strong) => Truth::No,
        Some(Strength::Weak) => look_separate(judge, indices).min(Truth::Maybe),
        None => look_separate(judge, indices).max(Truth::Maybe),
    }
}

fn look_separate(judge: &Judge<'_, '_>, indices: &[usize]) -> Truth {
    if indices.len() < 2 || indices.len() > 24 {
        return Truth::Maybe;
    }
    let differ = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
    let for_different_things = |a: &Payment, b: &Payment| {
        differ(&a.order, &b.order)
            || differ(&a.subscription, &b.subscription)
            || (a.order.is_none() && differ(&a.invoice, &b.invoice))
    };
    let pairs =
        indices.iter().enumerate().flat_map(|(at, a)| indices[..at].iter().map(move |b| [*b, *a]));
    let truths = pairs.map(|pair| {
        let [a, b] = pair.map(|index| &judge.ledger.payments[index]);
        let same_order = a.order.is_some() && a.order == b.order;
        match () {
            () if for_different_things(a, b)
                || (!same_order && !judge.ledger.are_repeats(&pair)) =>
            {
                Truth::Yes
            }
            () if differ(&a.description, &b.description) && !same_order => Truth::Maybe,
            () => Truth::No,
        }
    });
    truths.min().unwrap_or(Truth::Maybe)
}

pub(super) fn subscriptions(
    judge: &mut Judge<'_, '_>,
    count: usize,
    at: usize,
    statement: &Statement<'_>,
) {
    if statement.clause.stances[at].negated || count == 1 && !statement.clause.has(&[Tag::Only]) {
        return;
    }
    let distinct = |payments: &[usize]| {
        let ids = payments
            .iter()
            .filter_map(|&index| judge.ledger.payments[index].subscription.as_deref());
        ids.collect::<BTreeSet<_>>().len()
    };
    let truth = Truth::of(
        distinct(&judge.scope.payments) == count || distinct(&judge.ledger.all()) == count,
    );
    rulings::rule(
        judge,
        truth.max(Truth::Maybe),
        ProblemKind::WrongStatus,
        statement.clause.tokens[at].span,
        &statement.pool.payments,
        None,
    );
}

/// How many of `payments` the customer is still out of pocket for.
pub(super) fn unreturned(judge: &Judge<'_, '_>, payments: &[usize]) -> usize {
    payments
        .iter()
        .filter(|&&index| judge.ledger.payments[index].status != PaymentStatus::Refunded)
        .count()
}
