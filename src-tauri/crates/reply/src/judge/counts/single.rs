//! "There was one payment" says "charged once", which only a whole lookup can bear out.

use counterfoil_facts::evidence::Completeness;

use crate::judge::{Judge, Statement, rulings, truth::Truth};
use crate::sentences::{Clause, Mode};
use crate::words::Tag::*;
use crate::words::Value;

pub(super) fn while_incomplete(judge: &mut Judge<'_, '_>, statement: &Statement<'_>) {
    let Statement { clause, claims, pool, .. } = statement;
    let took_money = |index: &&usize| judge.ledger.payments[**index].status.took_money();
    // Beside another, "one payment" picks one out and does not count them.
    if judge.grounds.completeness == Completeness::Complete
        || judge.scope.payments.iter().filter(took_money).count() > 1
        || claims.iter().any(|claim| !claim.status.is_taking())
    {
        return;
    }
    let is_taken = claims.iter().any(|claim| claim.mode == Mode::Stated);
    let says_one = |at: &usize| {
        is_said(clause, *at)
            && (counts_one(clause, *at, is_taken) || rules_out_more(judge, clause, *at, is_taken))
    };
    if let Some(at) = (0..clause.tokens.len()).find(says_one) {
        let span = clause.tokens[at].span;
        rulings::rule_on_no_repeat(judge, Truth::Maybe, span, &pool.payments, statement);
    }
}

/// Also in "I cannot find another", which is no offer or condition.
fn is_said(clause: &Clause<'_>, at: usize) -> bool {
    clause.stances[at].mode == Mode::Stated
        || (!clause.conditional && clause.has(&[Find]) && !clause.has(&[May, Will, Usually]))
}

/// "One payment", "a single charge", "payments: 1".
fn counts_one(clause: &Clause<'_>, at: usize, is_taken: bool) -> bool {
    let is_one = clause.tokens[at].value == Value::Count(1) && clause.tag(at) == Some(Count);
    let is_single = clause.tag(at) == Some(Only) && matches!(clause.before(at), Some(A | The));
    let is_of_a_payment = match clause.noun_after(at) {
        Some(Payment | Entry) => true,
        None if clause.before(at) == Some(Colon) => clause.has(&[Payments, Entries]),
        None => is_taken,
        Some(noun) => noun.is_finite_verb() && is_taken,
    };
    // "At least one", "the first one", "one more".
    let is_open = clause.before(at).is_some_and(|tag| tag == Unknown || tag.is_selector())
        || clause.after(at).is_some_and(|tag| tag == New || tag.is_selector());
    (is_one || is_single) && is_of_a_payment && !is_open && !clause.stances[at].negated
}

/// "No more than one", "nothing else was charged", "we did not charge you again".
fn rules_out_more(judge: &Judge<'_, '_>, clause: &Clause<'_>, at: usize, is_taken: bool) -> bool {
    let token = clause.tokens[at];
    let word = judge.chars[token.span.start..token.span.end].iter().map(char::to_ascii_lowercase);
    let is_nothing_else = token.tag == Plain && word.take(8).eq("nothing ".chars());
    let is_of_a_payment = is_taken || clause.tokens.iter().any(|it| it.tag.is_payment_noun());
    let is_another = matches!(token.tag, New | Duplicate) && clause.stances[at].negated;
    (is_nothing_else && is_taken && clause.after(at).is_some_and(|tag| tag.is_finite_verb()))
        || (is_another && is_of_a_payment && !clause.has(&[OtherThing, Owed, Unknown]))
}
