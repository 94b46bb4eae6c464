//! What describes a payment: its card, its date, and its place among the others.

mod dates;

use crate::judge::compared;
use counterfoil_facts::money::Money;
use counterfoil_facts::time::DAY;

use crate::judge::truth::Truth;
use crate::judge::{Judge, Statement};
use crate::sentences::Mode;
use crate::subjects::{Reach, select, selectors, was_paid_by};
use crate::words::{PAYPAL, Tag, Token, Value};
use crate::{ProblemKind, is_paypals};

use super::rulings;

pub(super) fn details(judge: &mut Judge<'_, '_>, statement: &mut Statement<'_>) {
    for at in 0..statement.clause.tokens.len() {
        match statement.clause.tokens[at].value {
            Value::Last4(_) | Value::Brand(_) => card(judge, at, statement),
            _ if is_card_of_paypal(judge, at, statement) => {
                let why = "This payment was made with PayPal, and the evidence shows no card.";
                judge.report.review(ProblemKind::WrongCard, statement.clause.tokens[at].span, why);
            }
            Value::Order(index) => order_number(judge, index, at, statement),
            Value::Day(_) => dates::date(judge, at, statement),
            Value::Clock(_) => dates::time_of_day(judge, at, statement),
            Value::Gap(count, unit) => dates::gap(judge, count, unit, at, statement),
            _ => sameness(judge, at, statement),
        }
    }
    order(judge, statement);
}

/// "We refunded it to your card" may be so, but only PayPal knows.
fn is_card_of_paypal(judge: &Judge<'_, '_>, at: usize, statement: &Statement<'_>) -> bool {
    let Statement { clause, subject, .. } = statement;
    let word = &clause.tokens[at];
    let has_none = |index: &usize| was_paid_by(&judge.ledger.payments[*index], word) == Some(false);
    word.tag == Tag::Card
        && !clause.stances[at].negated
        && !clause.is_aside(at)
        && !statement.claims.is_empty()
        && !subject.payments.is_empty()
        && subject.payments.iter().all(has_none)
}

/// Whether a payment has the amount, date or card in `token`. None for any other token.
pub(super) fn agrees(judge: &Judge<'_, '_>, token: &Token, index: usize) -> Option<bool> {
    let payment = &judge.ledger.payments[index];
    let card = payment.card.as_ref();
    Some(match token.value {
        Value::Figure(figure) if token.tag == Tag::Amount => {
            figure.is(payment.money())
                || (payment.released() > 0
                    && figure.is(Money::new(payment.captured, payment.currency)))
                || payment.presented.is_some_and(|money| figure.is(money))
        }
        Value::Day(day) if day.is_of_calendar() => day.covers(payment.created),
        Value::Last4(digits) => payment.last4().is_some_and(|it| it.parse() == Ok(digits)),
        PAYPAL => is_paypals(payment),
        Value::Brand(brand) => card.is_some_and(|card| {
            card.brand.to_lowercase().replace("american express", "amex").starts_with(brand)
        }),
        _ => return None,
    })
}

/// Narrows the subject to those that `fits`. False if none does, or not all where all are meant.
fn bears_out(
    judge: &mut Judge<'_, '_>,
    at: usize,
    statement: &mut Statement<'_>,
    fitting: Vec<usize>,
) -> bool {
    let token = statement.clause.tokens[at];
    let subject = &mut statement.subject;
    let alone = statement.clause.positions(token.tag).count() == 1
        && !(token.value == PAYPAL && statement.clause.has(&[Tag::Card]));
    let is_of_both = statement.clause.has(&[Tag::Both]);
    let of_each =
        subject.reach == Reach::Each && !subject.inherited && (subject.sure || is_of_both);
    if fitting.is_empty() || (alone && of_each && fitting.len() < subject.payments.len()) {
        return false;
    }
    judge.report.verified(token.span, &fitting);
    if alone && !of_each {
        subject.payments = fitting;
    }
    true
}

fn card(judge: &mut Judge<'_, '_>, at: usize, statement: &mut Statement<'_>) {
    let token = statement.clause.tokens[at];
    let stance = statement.clause.stances[at];
    let agreeing = |among: &[usize]| {
        among
            .iter()
            .copied()
            .filter(|&index| agrees(judge, &token, index) == Some(true))
            .collect::<Vec<_>>()
    };
    let fitting = agreeing(&statement.subject.payments);
    let known = !fitting.is_empty() || !agreeing(&judge.ledger.all()).is_empty();
    if statement.clause.is_aside(at) || bears_out(judge, at, statement, fitting) {
        return;
    }
    let subject = &statement.subject;
    let mut cards =
        subject.payments.iter().filter_map(|&index| judge.ledger.payments[index].card.as_ref());
    let right = cards.next().filter(|first| {
        cards.all(|other| (&other.last4, &other.brand) == (&first.last4, &first.brand))
    });
    let why = match right {
        Some(card) => {
            format!("The evidence shows another card here: {} •••• {}.", card.brand, card.last4)
        }
        None if token.value == PAYPAL => "The evidence shows no PayPal payment here.".to_owned(),
        None => "The evidence does not show this card here.".to_owned(),
    };
    let fix = right.map(|card| {
        if token.tag == Tag::Digits { card.last4.clone() } else { capitalised(&card.brand) }
    });
    let loose = stance.mode == Mode::Supposed || stance.negated || statement.clause.hedged;
    let wallet = right.is_some_and(|card| card.wallet.is_some());
    let pinned = judge.plain && subject.sure && !(subject.inherited && statement.claims.is_empty());
    let certain = !loose && !wallet && (pinned || !known);
    rulings::contradict(judge, certain, ProblemKind::WrongCard, token.span, why, fix);
}

/// An order that is the only one in its clause has to be that of each payment there.
fn order_number(judge: &mut Judge<'_, '_>, index: usize, at: usize, statement: &Statement<'_>) {
    let Statement { clause, subject, .. } = statement;
    let payments = judge.ledger.payments;
    let is_alone = clause.positions(Tag::Number).count() == 1 && !clause.stances[at].negated;
    let is_for_another = |other: &usize| payments[*other].order != payments[index].order;
    if is_alone
        && subject.reach == Reach::Each
        && !subject.inherited
        && subject.payments.iter().any(is_for_another)
    {
        let why = "The evidence does not show this order for each payment here.";
        judge.report.review(ProblemKind::Unsettled, clause.tokens[at].span, why);
    }
}

/// "The same card", "different cards", "the same day".
fn sameness(judge: &mut Judge<'_, '_>, at: usize, statement: &Statement<'_>) {
    let clause = &statement.clause;
    let token = statement.clause.tokens[at];
    let of_card = matches!(token.tag, Tag::Same | Tag::Separate)
        && matches!(clause.after(at), Some(Tag::Card | Tag::Brand));
    if !(of_card || token.tag == Tag::SameDay) || clause.stances[at].mode != Mode::Stated {
        return;
    }
    let compared = compared(judge, statement);
    let payments = || compared.iter().map(|&index| &judge.ledger.payments[index]);
    let of_refund = statement.claims.iter().any(|claim| claim.status.is_of_refund());
    let Some(first) = payments().next() else { return };
    let same = match (of_card, of_refund) {
        // A refund always goes to the card that paid.
        (true, true) => return,
        (true, false) => payments().all(|each| {
            each.card.as_ref().map(|card| &card.last4)
                == first.card.as_ref().map(|card| &card.last4)
        }),
        (false, true) => payments()
            .any(|each| each.refunds.iter().any(|refund| refund.created.since(each.created) < DAY)),
        (false, false) => payments().all(|each| each.created.since(first.created) < DAY),
    };
    let said = (token.tag != Tag::Separate) != clause.stances[at].negated;
    let certain = of_card && judge.scope.sure && compared.len() > 1 && !clause.stances[at].negated;
    let truth = if same == said {
        Truth::Yes
    } else if certain {
        Truth::No
    } else {
        Truth::Maybe
    };
    let kind = if of_card { ProblemKind::WrongCard } else { ProblemKind::WrongDate };
    rulings::rule(judge, truth, kind, token.span, &compared, None);
}

/// "The second charge, ch_1", where ch_1 was the first.
fn order(judge: &mut Judge<'_, '_>, statement: &Statement<'_>) {
    let clause = &statement.clause;
    let mut words = selectors(clause);
    let (Some(at), None) = (words.next(), words.next()) else { return };
    let word = clause.tokens[at];
    let of_refund =
        !statement.subject.refunds.is_empty() && clause.noun_after(at) == Some(Tag::Entry);
    let named = !of_refund
        && clause.has(&[Tag::Id])
        && statement.subject.is_one()
        && judge.ledger.are_repeats(&judge.scope.payments)
        && judge.scope.sure;
    if named
        && matches!(word.tag, Tag::First | Tag::Second | Tag::Last)
        && judge.scope.payments.contains(&statement.subject.payments[0])
    {
        let picked = select(word.tag, &judge.ledger, &judge.scope, None);
        if picked.payments != statement.subject.payments {
            rulings::rule(
                judge,
                Truth::Maybe,
                ProblemKind::WrongStatus,
                word.span,
                &picked.payments,
                None,
            );
        }
    }
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
