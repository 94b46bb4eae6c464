//! When a contradiction may block. Nobody can override a block, so the reading has to be certain.

use super::Judge;
use crate::claims::{Claim, Stage, Status};
use crate::sentences::{Clause, Mode};
use crate::words::Tag::*;
use crate::words::{Token, Value};

/// Whether the clause has one reading: every word is understood, and it says one thing outright.
pub(super) fn is_plain(judge: &Judge<'_, '_>, clause: &Clause<'_>, claims: &[Claim]) -> bool {
    let stated = || claims.iter().filter(|claim| claim.mode == Mode::Stated);
    let is_claimed = |token: &Token| claims.iter().any(|claim| claim.span == token.span);
    let qualifies = |token: &Token| match token.tag {
        Unknown => token.value == Value::None,
        UnknownPast | Idiom | Compare | Condition | Owed | Asked | Price | Share => true,
        When => !clause.has(&[Auxiliary, Have]),
        Refunding => !is_claimed(token),
        // "The total billed is zero."
        Total => !clause.has(&[Amount]),
        // It stands for something in the customer's message, which the check does not see.
        It | They => judge.topic.is_none() && !clause.has(&[We, Id]),
        // "You ordered once."
        Plain => token.past && claims.is_empty(),
        // Tickets and emails are sent, pending and cancelled too.
        OtherThing => !clause.has(&[Id, Refund, Refunded, Charged, Paid, Back]),
        // So are disputes.
        Disputed => {
            stated().any(|claim| claim.status != Status::Disputed && !claim.status.is_completion())
        }
        // Money is also "back" when a hold ends.
        Back => judge.admits.ended_hold && is_claimed(token),
        _ => false,
    };
    let mut said = stated().filter(|claim| !claim.mention);
    let one_thing = said.next().is_none_or(|first| said.all(|claim| claim.is_like(first)));
    // "We refunded it, and the refund is pending" takes its own word back.
    let corrected = judge.admits.says_pending
        && stated().any(|claim| claim.affirms() && claim.status == Status::Refund(Stage::Done));
    // Nothing that follows "we have refunded" can take it back.
    let deed = (0..clause.tokens.len()).find(|&at| {
        clause.tokens[at].tag == Refunded
            && clause.states(at)
            && clause.tags_before(at).find(|tag| !tag.is_finite_verb() && *tag != Only) == Some(We)
    });
    // "Without success" and "nothing was sent" may be said of anything.
    let of_money =
        clause.tokens.iter().any(|token| token.tag.is_of_payments() || token.tag.is_financial())
            || (judge.topic.is_some() && claims.iter().all(|claim| !claim.negated));
    !clause.hedged
        && of_money
        && has_one_subject(clause)
        && one_thing
        && !corrected
        && stated().all(|claim| claim.direct || claim.mention)
        && !clause.tokens[..deed.unwrap_or(clause.tokens.len())].iter().any(qualifies)
}

/// False of "ch_1 hold, ch_2 charge" and "two attempts, one success", which pair things off.
fn has_one_subject(clause: &Clause<'_>) -> bool {
    let is_payment = |at: &usize| matches!(clause.tokens[*at].value, Value::Named(named) if named.refund.is_none());
    let apart = |at: usize| !matches!(clause.before(at), Some(And | Or | Neither));
    let mut ids = clause.positions(Id).filter(is_payment).skip(1);
    let counts = clause.positions(Count).filter(|&at| clause.before(at) == Some(Comma)).count();
    counts == 0 && !ids.any(apart)
}
