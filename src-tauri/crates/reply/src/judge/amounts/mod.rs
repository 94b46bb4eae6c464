//! Whether each amount is the right one for what is said of it: a payment, a refund, a sum or a rest.

mod proposed;
mod roles;
mod sums;

use counterfoil_facts::money::{Figure, Money};
use counterfoil_facts::payments::{Payment, Refund};

use self::roles::{Role, is_supposed, role};
use super::{rulings, truth};
use crate::ProblemKind;
use crate::claims::{Claim, Status};
use crate::judge::truth::{Context, Truth};
use crate::judge::{Judge, Statement};
use crate::sentences::Mode;
use crate::subjects::Reach;
use crate::words::{Tag, Value};

const MOST_IN_A_CLAUSE: usize = 12;

pub(super) fn amounts(judge: &mut Judge<'_, '_>, statement: &mut Statement<'_>) {
    let places: Vec<usize> = statement.clause.positions(Tag::Amount).collect();
    if let Some(&at) = places.get(MOST_IN_A_CLAUSE) {
        let why = "There are too many amounts here to tie each to its payment. Give each a line.";
        return judge.report.review(ProblemKind::Unsettled, statement.clause.tokens[at].span, why);
    }
    for (order, &at) in places.iter().enumerate() {
        let clause = &statement.clause;
        let subject = &statement.subject;
        let token = clause.tokens[at];
        let stance = clause.stances[at];
        let Value::Figure(figure) = token.value else { continue };
        let role = role(at, statement, judge.topic_is_refund());
        if role != Role::Payment && proposed::bears_out(judge, at, figure, statement) {
            continue;
        }
        let in_turn = places.len() > 1
            && places.len() == subject.payments.len()
            && clause.positions(Tag::Id).count() == places.len();
        let among = if in_turn { &subject.payments[order..=order] } else { &subject.payments[..] };
        let fits = |index: &usize| {
            figures(judge, role, *index, statement).into_iter().any(|money| figure.is(money))
        };
        let mut fitting: Vec<usize> = among.iter().copied().filter(fits).collect();
        let of_each = subject.reach == Reach::Each && places.len() == 1 && role == Role::Payment;
        if of_each && fitting.len() < among.len() {
            fitting.clear();
        }
        let sums = if fitting.is_empty() { sums::sums(judge, role, statement) } else { Vec::new() };
        let about_money = !statement.claims.is_empty()
            || (clause.has(&[Tag::Owed]) && clause.tag(0) == Some(Tag::We))
            || clause.tokens.iter().any(|token| {
                token.tag.is_payment_noun()
                    || matches!(
                        token.tag,
                        Tag::Id
                            | Tag::Money
                            | Tag::Total
                            | Tag::Rest
                            | Tag::Both
                            | Tag::Twice
                            | Tag::Refund
                    )
                    || token.tag.is_selector()
            });
        let priced = clause.has(&[Tag::Price, Tag::Unsettled])
            || (clause.has(&[Tag::Subscription]) && !about_money);
        if priced && !about_money {
            judge.report.review(
                ProblemKind::Unsettled,
                token.span,
                "This amount is not said of a payment, so the evidence cannot confirm it.",
            );
        } else if clause.is_aside(at) {
            if !fitting.is_empty() && role != Role::Any {
                rulings::rule(
                    judge,
                    Truth::Maybe,
                    ProblemKind::WrongAmount,
                    token.span,
                    &fitting,
                    None,
                );
            }
        } else if figure.is_zero() && statement.claims.iter().any(|claim| claim.negated) {
            // The denial that it makes has been judged.
        } else if !fitting.is_empty() {
            judge.report.verified(token.span, &fitting);
            if subject.reach != Reach::Each && places.len() == 1 {
                statement.subject.payments = fitting;
            }
        } else if sums.iter().any(|money| figure.is(*money))
            || (is_supposed(at, statement) && is_in_evidence(judge, figure, statement))
        {
            judge.report.verified(token.span, among);
        } else if !(stance.negated
            && statement.claims.is_empty()
            && clause.has(&[Tag::Find, Tag::No]))
        {
            let right = if matches!(role, Role::Total) {
                sums.first().copied()
            } else {
                sole_figure(judge, role, among, statement)
            };
            let definite = clause.before(at) == Some(Tag::The)
                || clause.noun_after(at).is_some_and(Tag::is_payment_noun);
            let said = about_money || (subject.inherited && clause.has(&[Tag::It, Tag::They]));
            let said = said
                && !priced
                && !clause.hedged
                && !figure.is_zero()
                && !stance.negated
                && (stance.mode != Mode::Supposed || (definite && !among.is_empty()))
                && (figure.has_currency() || !statement.claims.is_empty());
            // A figure that the evidence holds is wrong only if it is plainly said of something else.
            let moved = |claim: &Claim| {
                claim.affirms()
                    && (claim.status.is_completion()
                        || claim.status.is_taking() && !clause.has(&[Tag::Rest]))
            };
            let pinned = judge.plain
                && places.len() == 1
                && subject.sure
                && !subject.inherited
                && (statement.claims.iter().any(moved)
                    || (clause.has(&[Tag::Id]) && role == Role::Payment));
            // A total may be of other payments than those that the reply seems to be about.
            let is_open_total =
                role == Role::Total && judge.scope.payments.len() < judge.ledger.payments.len();
            let certain =
                said && !is_open_total && (pinned || !is_in_evidence(judge, figure, statement));
            let why = match right {
                Some(right) => {
                    format!("The evidence does not show this amount here. It shows {right}.")
                }
                None => "The evidence does not show this amount here.".to_owned(),
            };
            let fix = right.map(|right| right.to_string());
            rulings::contradict(judge, certain, ProblemKind::WrongAmount, token.span, why, fix);
        }
    }
}

/// "We did not take $98" is true, and denies no payment, if that is not what was taken.
pub(super) fn denies_a_figure(
    judge: &mut Judge<'_, '_>,
    claim: Claim,
    statement: &Statement<'_>,
) -> bool {
    let clause = &statement.clause;
    let object =
        clause.tokens.windows(2).find(|words| words[0].span == claim.span).map(|words| words[1]);
    let Some(Value::Figure(figure)) = object.map(|token| token.value) else { return false };
    let payments = || judge.scope.payments.iter().map(|&index| &judge.ledger.payments[index]);
    let taken = payments().fold(0_i64, |sum, payment| sum.saturating_add(payment.captured));
    let was_taken = |payment: &Payment| {
        figure.is(payment.money()) || figure.is(Money::new(taken, payment.currency))
    };
    let denies = claim.status.is_taking() && judge.scope.sure && !payments().any(was_taken);
    if denies {
        rulings::rule_on_denial(judge, Truth::Yes, claim.span, &statement.pool.payments);
    }
    denies
}

/// Whether `figure` is any amount that the evidence holds or adds up to.
fn is_in_evidence(judge: &Judge<'_, '_>, figure: Figure, statement: &Statement<'_>) -> bool {
    let of_payment = |payment: &Payment| {
        let refunds = payment.refunds.iter().map(|refund| refund.amount);
        let own = [payment.amount, payment.captured, payment.refundable()];
        own.into_iter().chain(refunds).any(|amount| figure.is(Money::new(amount, payment.currency)))
    };
    judge.ledger.payments.iter().any(of_payment)
        || sums::sums(judge, Role::Any, statement).into_iter().any(|sum| figure.is(sum))
}

fn sole_figure(
    judge: &Judge<'_, '_>,
    role: Role,
    among: &[usize],
    statement: &Statement<'_>,
) -> Option<Money> {
    let mut figures =
        among.iter().filter_map(|&index| figures(judge, role, index, statement).first().copied());
    let first = figures.next()?;
    figures.all(|other| other == first).then_some(first)
}

/// The figures of one payment that an amount in this role may be, the likeliest first.
fn figures(
    judge: &Judge<'_, '_>,
    role: Role,
    index: usize,
    statement: &Statement<'_>,
) -> Vec<Money> {
    let payment = &judge.ledger.payments[index];
    let money = |amount| Money::new(amount, payment.currency);
    let taking = statement.claims.iter().any(|claim| claim.status.is_taking() && claim.affirms());
    let mut figures = Vec::new();
    if matches!(role, Role::Payment | Role::Taken | Role::Any) {
        figures.extend((payment.captured > 0).then_some(money(payment.captured)));
        figures.extend((!taking || payment.captured == 0).then_some(payment.money()));
        figures.extend(payment.presented);
        figures.extend(payment.disputes.iter().map(|dispute| money(dispute.amount)));
    }
    if matches!(role, Role::Refund | Role::Any) {
        let refunds: Vec<i64> =
            refunds_meant(judge, index, statement).map(|refund| refund.amount).collect();
        let sum = refunds.iter().fold(0_i64, |sum, amount| sum.saturating_add(*amount));
        figures
            .extend(refunds.iter().chain((sum > 0).then_some(&sum)).map(|amount| money(*amount)));
        figures.extend(payment.presented.filter(|_| refunds.contains(&payment.amount)));
    }
    let kept = statement.claims.iter().any(|claim| claim.status == Status::Stands);
    if kept || matches!(role, Role::Rest | Role::Any) {
        let unreturned = payment.captured.saturating_sub(payment.refunded());
        let rests =
            [unreturned, payment.refundable(), payment.amount.saturating_sub(payment.captured)];
        figures.extend(rests.into_iter().filter(|rest| *rest > 0).map(money));
    }
    figures
}

/// The refunds of a payment that all of the clause's claims hold for.
pub(super) fn refunds_meant<'s>(
    judge: &'s Judge<'_, '_>,
    index: usize,
    statement: &'s Statement<'_>,
) -> impl Iterator<Item = &'s Refund> {
    let payment = &judge.ledger.payments[index];
    let named = Context { refunds: &statement.subject.refunds, ..Default::default() };
    let refunds: Vec<_> = named.refunds_of(index, payment).collect();
    refunds.into_iter().filter(move |refund| {
        statement.claims.iter().filter(|claim| claim.affirms()).all(|claim| match claim.status {
            Status::Refund(stage) => {
                stage.fits(refund, payment, &truth::context(judge, *claim, statement)) > Truth::No
            }
            _ => true,
        })
    })
}
