//! How many: "charged twice", "only one payment", "no payments".

use super::ProblemKind;
use super::claims::Claim;
use super::clause::Mode;
use super::judge::{Judge, Statement};
use super::status::{Context, Stage, Status, Truth};
use super::subject::{self, Reach};
use super::tokens::Value;
use super::vocabulary::Tag;
use crate::evidence::PaymentStatus;

impl Judge<'_, '_> {
    /// True if a count took up the clause's negation: "not charged twice" denies no charge.
    pub(super) fn counts(&mut self, statement: &Statement<'_>) -> bool {
        use Tag::*;
        let clause = &statement.clause;
        let mut negation_spent = false;
        let only_taking = statement.claims.iter().all(|claim| claim.status.is_taking());
        for (at, token) in clause.tokens.iter().enumerate() {
            let stance = clause.stances[at];
            if stance.mode != Mode::Stated {
                continue;
            }
            let noun = clause.noun_after(at);
            let of_payments = noun.is_some_and(|noun| {
                noun.is_payment_noun() || matches!(noun, Hold | Refund | Refunds)
            });
            let only = clause.tags_before(at).take(4).any(|tag| tag == Only)
                || clause.after(at) == Some(Only);
            let times = match (token.tag, token.value) {
                (Twice, _) if clause.after(at) == Some(Plain) && statement.claims.is_empty() => {
                    None
                }
                (Twice, _) => Some(2),
                (Times, Value::Count(count)) => Some(count),
                (Times, _) if stance.negated => Some(2),
                (Times, _) => Some(self.matching(statement).len().max(2)),
                (OneTime, _) if !of_payments => Some(1),
                (Once, _) if clause.is_adverb_once(at) => Some(1),
                _ => None,
            };
            let indefinite = !matches!(clause.before(at), Some(The | This | Of));
            match (token.tag, token.value, times) {
                (_, _, Some(_))
                    if statement.claims.is_empty()
                        && clause.has(&[Unknown, OtherThing, UnknownPast]) => {}
                // "Instead of once" says how often only by what follows.
                (_, _, Some(1))
                    if stance.negated
                        && !statement.claims.is_empty()
                        && clause.tag(0) == Some(Not) =>
                {
                    negation_spent = true
                }
                (_, _, Some(count)) if stance.negated => {
                    negation_spent |= statement.claims.iter().any(|claim| claim.negated);
                    self.fewer_than(count, at, statement);
                }
                (_, _, Some(count)) => self.exactly(count, true, at, statement),
                (Count, Value::Count(count), _)
                    if clause.tags_after(at).take(3).any(|tag| tag == Subscription)
                        && !of_payments =>
                {
                    self.subscriptions(count, at, statement)
                }
                (Count, Value::Count(1), _)
                    if only && !stance.negated && (of_payments || !statement.claims.is_empty()) =>
                {
                    self.exactly(1, true, at, statement)
                }
                // "One order, one payment."
                (Count, Value::Count(1), _)
                    if noun == Some(Payment)
                        && statement.claims.is_empty()
                        && !stance.negated
                        && !clause.has(&[New, Other])
                        && self.ledger.has_repeat(&self.matching(statement)) =>
                {
                    self.rule(
                        Truth::Maybe,
                        ProblemKind::FalseDenial,
                        token.span,
                        &statement.pool.payments,
                        None,
                    );
                }
                (Count, Value::Count(count @ 2..), _)
                    if of_payments && stance.negated && indefinite =>
                {
                    negation_spent = true;
                    self.fewer_than(count, at, statement);
                }
                (Count, Value::Count(count @ 2..), _) if !indefinite && of_payments => {
                    self.at_least(count, at, statement)
                }
                (Count, Value::Count(count @ 2..), _)
                    if indefinite
                        && (of_payments
                            || noun == Some(Of)
                            || clause
                                .after(at)
                                .is_some_and(|next| next.is_status() || next.is_finite_verb())) =>
                {
                    self.exactly(count, only, at, statement)
                }
                (Both, ..) if of_payments || !statement.claims.is_empty() => {
                    self.at_least(2, at, statement)
                }
                (Only, ..) if !stance.negated && self.singles_out(at, statement) => {
                    let count = if statement.subject.reach == Reach::Each {
                        statement.subject.payments.len()
                    } else {
                        1
                    };
                    self.exactly(count.max(1), true, at, statement);
                }
                (Second | Duplicate | Other | New, ..)
                    if stance.negated
                        && indefinite
                        && only_taking
                        && (token.tag == Duplicate
                            || of_payments
                            || noun == Some(Count)
                            || !statement.claims.is_empty())
                        && !matches!(noun, Some(Refund | Refunds)) =>
                {
                    negation_spent = true;
                    self.no_duplicate(at, statement);
                }
                (Second | Duplicate, ..)
                    if clause.before(at) == Some(A)
                        && !stance.negated
                        && (of_payments || token.tag == Duplicate)
                        && noun != Some(Refund) =>
                {
                    self.duplicate(at, statement)
                }
                // "There is nothing left to refund."
                (No, ..)
                    if clause
                        .tags_after(at)
                        .filter(|tag| !matches!(tag, Rest | Money))
                        .take(2)
                        .eq([To, Refund]) =>
                {
                    self.owed(at, statement)
                }
                (Owed, ..) if clause.has(&[Refund, Refunds, Money, Amount]) => {
                    self.owed(at, statement)
                }
                (Separate, ..)
                    if !stance.negated
                        && (of_payments || clause.has(&[OtherThing]) || noun.is_none())
                        && !clause.has(&[Refund, Card, Subscription]) =>
                {
                    let truth = self.are_separate(&self.compared(statement));
                    self.rule(
                        truth.max(Truth::Maybe),
                        ProblemKind::WrongStatus,
                        token.span,
                        &statement.pool.payments,
                        None,
                    );
                }
                (Payment | Payments | Entry | Entries, ..)
                    if statement.claims.is_empty() && !negation_spent =>
                {
                    self.existence(at, statement)
                }
                _ => {}
            }
        }
        negation_spent
    }

    /// "Only ch_1 settled" and "the only payment", but not "it is only a hold".
    fn singles_out(&self, at: usize, statement: &Statement<'_>) -> bool {
        let clause = &statement.clause;
        let picked = clause.after(at) == Some(Tag::Id)
            || (clause.after(at) == Some(Tag::The)
                && subject::selectors(clause).any(|word| word == at + 2));
        let sole = clause.noun_after(at) == Some(Tag::Payment)
            && !clause.before(at).is_some_and(Tag::is_finite_verb);
        sole || (picked && statement.claims.iter().any(|claim| claim.affirms()))
    }

    /// The payments of the pool that the clause's claims hold for, or that took money if it has none.
    fn matching(&self, statement: &Statement<'_>) -> Vec<usize> {
        // In "two payments and one refund", the refund is not said of both.
        let aside = |claim: &Claim| {
            claim.status == Status::Refund(Stage::Exists)
                && statement.clause.positions(Tag::Count).count() > 1
        };
        let stated =
            || statement.claims.iter().filter(|claim| claim.mode == Mode::Stated && !aside(claim));
        let fits = |index: &usize| match stated().next() {
            None => self.ledger.payments[*index].status.took_money(),
            Some(_) => stated().all(|claim| {
                let refunds =
                    Context { refunds: &[], current: false, ..self.context(*claim, statement) };
                claim.status.holds(*index, &self.ledger.payments[*index], &refunds) > Truth::No
            }),
        };
        statement.pool.payments.iter().copied().filter(fits).collect()
    }

    /// How many of `payments` the customer is still out of pocket for.
    pub(super) fn unreturned(&self, payments: &[usize]) -> usize {
        payments
            .iter()
            .filter(|&&index| self.ledger.payments[index].status != PaymentStatus::Refunded)
            .count()
    }

    fn exactly(&mut self, count: usize, only: bool, at: usize, statement: &Statement<'_>) {
        let (clause, pool) = (&statement.clause, &statement.pool);
        if clause.noun_after(at) == Some(Tag::Refund) && !only {
            return;
        }
        let matching = self.matching(statement);
        let of_refunds = statement.claims.iter().any(|claim| claim.status.is_of_refund());
        let refunds = || {
            matching.iter().map(|&index| self.ledger.payments[index].refunds.len()).sum::<usize>()
        };
        let listed = statement.claims.is_empty() && pool.payments.len() == count;
        let named = count > 1
            && !only
            && statement.subject.reach == Reach::Each
            && statement.subject.payments.len() == count;
        let net = clause.has(&[Tag::Paid, Tag::Rest, Tag::Stands]);
        let repeated = matches!(clause.tokens[at].tag, Tag::Twice | Tag::Times);
        let in_all = self.ledger.payments.len();
        let mut truth = match matching.len() {
            _ if !repeated && count > 2 && in_all == count && statement.claims.is_empty() => {
                Truth::Yes
            }
            found
                if !repeated && found < count && count > pool.payments.len() && in_all >= count =>
            {
                Truth::Maybe
            }
            _ if statement.claims.iter().any(|claim| claim.negated) => Truth::Maybe,
            // An attempt counts whether or not it took money.
            _ if statement.claims.is_empty()
                && clause.noun_after(at) == Some(Tag::Entry)
                && pool.payments.len() > count =>
            {
                Truth::Maybe
            }
            found if found == count || listed || named || (of_refunds && refunds() == count) => {
                Truth::Yes
            }
            found
                if found < count && statement.claims.is_empty() && pool.payments.len() > count =>
            {
                Truth::Maybe
            }
            // Every card payment begins as an authorisation.
            _ if clause.has(&[Tag::Hold]) && clause.has(&[Tag::Auxiliary]) && count > 1 => {
                Truth::Maybe
            }
            // In "two debits, and $5 refunded" the status is not said of the two.
            _ if !statement.claims.is_empty()
                && clause
                    .tags_after(at)
                    .take_while(|tag| !tag.is_status())
                    .any(|tag| tag == Tag::And)
                && !clause.has(&[Tag::Id])
                && !clause.tags_before(at).any(Tag::is_status) =>
            {
                Truth::Maybe
            }
            found if found < count => Truth::No,
            _ if self.unreturned(&matching) == count && !of_refunds => {
                if net {
                    Truth::Yes
                } else {
                    Truth::Maybe
                }
            }
            _ if only && count == 1 && self.ledger.has_repeat(&matching) && pool.sure => Truth::No,
            _ => Truth::Maybe,
        };
        // Two renewals a month apart are two payments, but nobody was "charged twice".
        let short = matching.len() < count && truth == Truth::No && !clause.hedged;
        if (!pool.sure && !short && !named && (count == 1 || repeated || matching.len() != count))
            || (truth == Truth::No && clause.hedged)
        {
            truth = Truth::Maybe;
        }
        let (span, shown) = (
            clause.tokens[at].span,
            if truth == Truth::Yes && !listed { &matching } else { &pool.payments },
        );
        if count == 1 {
            self.rule_on_denial(truth, span, shown);
        } else {
            self.rule(truth, ProblemKind::WrongStatus, span, shown, None);
        }
    }

    fn at_least(&mut self, count: usize, at: usize, statement: &Statement<'_>) {
        if statement
            .pool
            .payments
            .len()
            .max(self.scope.payments.len())
            .max(statement.subject.payments.len())
            < count
        {
            let truth = if self.ledger.payments.len() < count
                && statement.claims.iter().any(|claim| claim.affirms())
            {
                Truth::No
            } else {
                Truth::Maybe
            };
            self.rule(
                truth,
                ProblemKind::WrongStatus,
                statement.clause.tokens[at].span,
                &statement.pool.payments,
                None,
            );
        }
    }

    fn fewer_than(&mut self, count: usize, at: usize, statement: &Statement<'_>) {
        let (clause, pool) = (&statement.clause, &statement.pool);
        let matching = self.matching(statement);
        let truth = match matching.len() {
            found if found < count => Truth::Yes,
            _ if !pool.sure || clause.hedged => Truth::Maybe,
            _ if self.unreturned(&matching) < count => {
                if clause.has(&[Tag::Paid]) {
                    Truth::Yes
                } else {
                    Truth::Maybe
                }
            }
            _ => self.are_separate(&matching).min(Truth::Maybe),
        };
        self.rule_on_denial(truth, clause.tokens[at].span, &pool.payments);
    }

    /// "I found your payment", "I could not find any payments".
    fn existence(&mut self, at: usize, statement: &Statement<'_>) {
        use Tag::*;
        let (clause, span) = (&statement.clause, statement.clause.tokens[at].span);
        let mut before = clause.tags_before(at).filter(|tag| {
            !matches!(tag, A | The | Amount | Date | Plain | Card | Other | Of | OtherThing | Brand)
        });
        let governor = before.next();
        if !clause.stances[at].negated {
            if self.ledger.payments.is_empty() && governor == Some(Find) {
                self.rule(Truth::No, ProblemKind::WrongStatus, span, &[], None);
            }
            return;
        }
        if !matches!(governor, Some(No | Not | Find | Have)) {
            return;
        }
        let described = |index: &usize| {
            clause.tokens.iter().all(|token| self.agrees(token, *index) != Some(false))
        };
        let is_a = governor == Some(Not) && statement.subject.reach == Reach::Each;
        let among = if is_a { statement.subject.payments.clone() } else { self.ledger.all() };
        let found: Vec<usize> = among.into_iter().filter(described).collect();
        let taken = found.iter().any(|&index| {
            Status::Taken.holds(index, &self.ledger.payments[index], &Default::default())
                == Truth::Yes
        });
        let qualified = clause.hedged
            || clause.has(&[Unknown, It, Relative, Id, Other, This])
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
            self.rule_on_denial(truth, span, &found);
        }
    }
}
