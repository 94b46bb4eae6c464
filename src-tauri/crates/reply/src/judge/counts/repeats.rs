//! Whether one payment repeats another: "a duplicate", "separate orders", "two subscriptions".

use std::collections::BTreeSet;

use counterfoil_facts::findings::Strength;
use counterfoil_facts::payments::{Payment, PaymentStatus};

use crate::ProblemKind;
use crate::judge::truth::Truth;
use crate::judge::{Judge, Statement};
use crate::subjects::Reach;
use crate::words::Tag;

impl Judge<'_, '_> {
    pub(super) fn no_duplicate(&mut self, at: usize, statement: &Statement<'_>) {
        let (clause, pool) = (&statement.clause, &statement.pool);
        let pool = if pool.payments.len() < 2 { &self.scope } else { pool };
        let taken: Vec<usize> = pool
            .payments
            .iter()
            .copied()
            .filter(|&index| self.ledger.payments[index].status.took_money())
            .collect();
        let tag = clause.tokens[at].tag;
        let truth = match tag {
            // "No other charges" speaks of all that the reply has not mentioned.
            Tag::Other | Tag::New if self.ledger.payments.len() > self.scope.payments.len() => {
                Truth::Maybe
            }
            // An attempt counts whether or not it took money.
            Tag::Second if clause.noun_after(at) == Some(Tag::Entry) && pool.payments.len() > 1 => {
                Truth::Maybe
            }
            _ if taken.len() < 2 => Truth::Yes,
            Tag::Duplicate if !self.may_repeat(&taken) => Truth::Yes,
            Tag::Duplicate if pool.sure && self.unreturned(&taken) > 1 => self.are_separate(&taken),
            Tag::Second if pool.sure && self.ledger.are_repeats(&taken) => Truth::No,
            _ => Truth::Maybe,
        };
        let shown = pool.payments.clone();
        self.rule_on_denial(truth, clause.tokens[at].span, &shown);
    }

    /// "It was a duplicate", "there is a second charge".
    pub(super) fn duplicate(&mut self, at: usize, statement: &Statement<'_>) {
        let payments = self.compared(statement);
        let apart = statement.clause.tokens[at].tag == Tag::Duplicate
            && payments.len() > 1
            && self.are_separate(&payments) != Truth::No;
        if (payments.len() < 2 || apart) && !(statement.clause.hedged && apart) {
            self.rule(
                Truth::Maybe,
                ProblemKind::WrongStatus,
                statement.clause.tokens[at].span,
                &payments,
                None,
            );
        }
    }

    /// "We owe you $75", "no refund is due": money is owed while a repeat has not gone back.
    pub(super) fn owed(&mut self, at: usize, statement: &Statement<'_>) {
        let is_kept = |index: &usize| {
            let status = self.ledger.payments[*index].status;
            status.took_money() && status != PaymentStatus::Refunded
        };
        let kept: Vec<usize> = self.scope.payments.iter().copied().filter(is_kept).collect();
        let agrees = self.ledger.has_repeat(&kept) != statement.clause.stances[at].negated;
        let (truth, span) = (Truth::of(agrees).max(Truth::Maybe), statement.clause.tokens[at].span);
        self.rule(truth, ProblemKind::WrongStatus, span, &kept, None);
    }

    /// "You were billed correctly" denies a repeat. True if the clause owns up to one instead.
    pub(super) fn correctness(&mut self, at: usize, statement: &Statement<'_>) -> bool {
        use Tag::*;
        let (clause, subject) = (&statement.clause, &statement.subject);
        let took_money = |index: &usize| self.ledger.payments[*index].status.took_money();
        let taken: Vec<usize> = self.scope.payments.iter().copied().filter(took_money).collect();
        // "You are correct", "that is correct", "your details are correct".
        let of_something_else = statement.claims.is_empty()
            && (clause.has(&[You, It, This, Relative, Card, OtherThing])
                || !clause.tokens.iter().any(|token| token.tag.is_finite_verb()));
        // "One was charged correctly", "the first was charged correctly".
        let picked = subject.payments.len() == 1 && (!subject.inherited || clause.has(&[It]));
        let of_the_original = (subject.reach == Reach::Some && clause.has(&[Count]))
            || (picked && subject.payments.first() == taken.first());
        let repeated = self.may_repeat(&taken) && self.are_separate(&taken) != Truth::Yes;
        if of_something_else || of_the_original || !repeated {
            return false;
        }
        let owns_up = clause.stances[at].negated;
        let truth = Truth::of(owns_up).max(Truth::Maybe);
        self.rule(truth, ProblemKind::FalseDenial, clause.tokens[at].span, &taken, None);
        owns_up
    }

    pub(in crate::judge) fn compared(&self, statement: &Statement<'_>) -> Vec<usize> {
        let named = Some(&statement.subject)
            .filter(|subject| subject.reach == Reach::Each && subject.payments.len() > 1);
        named.map_or(&self.scope.payments, |subject| &subject.payments).clone()
    }

    fn may_repeat(&self, indices: &[usize]) -> bool {
        self.ledger.has_repeat(indices) || self.ledger.tie(indices).is_some()
    }

    /// Whether the payments are for different things. It never contradicts the diagnosis.
    pub(super) fn are_separate(&self, indices: &[usize]) -> Truth {
        match self.ledger.tie(indices) {
            Some(Strength::Strong) => Truth::No,
            Some(Strength::Weak) => self.look_separate(indices).min(Truth::Maybe),
            None => self.look_separate(indices).max(Truth::Maybe),
        }
    }

    fn look_separate(&self, indices: &[usize]) -> Truth {
        if indices.len() < 2 || indices.len() > 24 {
            return Truth::Maybe;
        }
        let differ = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
        let for_different_things = |a: &Payment, b: &Payment| {
            differ(&a.order, &b.order)
                || differ(&a.subscription, &b.subscription)
                || (a.order.is_none() && differ(&a.invoice, &b.invoice))
        };
        let pairs = indices
            .iter()
            .enumerate()
            .flat_map(|(at, a)| indices[..at].iter().map(move |b| [*b, *a]));
        let truths = pairs.map(|pair| {
            let [a, b] = pair.map(|index| &self.ledger.payments[index]);
            let same_order = a.order.is_some() && a.order == b.order;
            match () {
                () if for_different_things(a, b)
                    || (!same_order && !self.ledger.are_repeats(&pair)) =>
                {
                    Truth::Yes
                }
                () if differ(&a.description, &b.description) && !same_order => Truth::Maybe,
                () => Truth::No,
            }
        });
        truths.min().unwrap_or(Truth::Maybe)
    }

    pub(super) fn subscriptions(&mut self, count: usize, at: usize, statement: &Statement<'_>) {
        if statement.clause.stances[at].negated || count == 1 && !statement.clause.has(&[Tag::Only])
        {
            return;
        }
        let distinct = |payments: &[usize]| {
            let ids = payments
                .iter()
                .filter_map(|&index| self.ledger.payments[index].subscription.as_deref());
            ids.collect::<BTreeSet<_>>().len()
        };
        let truth = Truth::of(
            distinct(&self.scope.payments) == count || distinct(&self.ledger.all()) == count,
        );
        self.rule(
            truth.max(Truth::Maybe),
            ProblemKind::WrongStatus,
            statement.clause.tokens[at].span,
            &statement.pool.payments,
            None,
        );
    }
}
