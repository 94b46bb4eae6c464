//! Statements from which no claim was read, known by their shape and not by their words.

use super::Claim;
use crate::sentences::{Clause, Mode};
use crate::words::Tag::{self, *};

/// The verb of "we have seen to it": something that we did, other than look, ask or write.
pub fn unread_deed(clause: &Clause<'_>, claims: &[Claim]) -> Option<usize> {
    (0..clause.tokens.len()).find(|&at| {
        let token = clause.tokens[at];
        let mut before = clause.tags_before(at).filter(|tag| !tag.is_finite_verb() && *tag != Only);
        let by_us =
            before.next() == Some(We) && !matches!(before.next(), Some(Condition | Once | When));
        let object = clause.tags_after(at).find(|tag| names_money(*tag) || *tag == OtherThing);
        let is_deed = match token.tag {
            Asked | Attempted | Requested => false,
            Unknown => !token.is(Harmless) && clause.before(at) != Some(Be) && !clause.conditional,
            tag => token.past && (tag.is_status() || tag == UnknownPast),
        };
        by_us
            && is_deed
            && object != Some(OtherThing)
            && !clause.has(&[May])
            && !claims.iter().any(|claim| claim.mode == Mode::Stated && !claim.mention)
    })
}

/// The verb of "the duplicate is history": a payment is said to be something that is not checked.
pub fn unread_predicate(clause: &Clause<'_>, claims: &[Claim]) -> Option<usize> {
    let verb = clause.tokens.iter().position(|token| token.tag.is_finite_verb())?;
    let mut subject =
        clause.tokens[..verb].iter().map(|token| token.tag).take_while(|tag| *tag != Preposition);
    let of_money = subject.clone().any(|tag| names_money(tag) || matches!(tag, Both | Neither))
        && !subject.any(|tag| matches!(tag, We | You | OtherThing | Subscription | Find));
    let checked = (verb..clause.tokens.len()).any(|at| match clause.tokens[at].tag {
        Date | Digits | Brand | Gap | Count | Twice | Same | SameDay | Separate | Compare => true,
        Owed | Rest | Total | Asked | May | Colon | OtherThing => true,
        Find | Arrived => {
            clause.after(at).is_some()
                || clause.stances[at].negated
                || clause.has(&[Amount, Entry, Entries])
        }
        Open => clause.has(&[Disputed]),
        Last => clause.before(at) == Some(The),
        tag => names_money(tag),
    });
    let read = claims.iter().any(|claim| claim.mode == Mode::Stated && !claim.mention);
    (of_money && !checked && !read && clause.stances[verb].mode == Mode::Stated).then_some(verb)
}

/// The first word of "yes", "no, it wasn't" or "that is not what happened".
pub fn answer(clause: &Clause<'_>, claims: &[Claim]) -> Option<usize> {
    let last = clause.tokens.iter().rposition(|token| token.tag != Filler)?;
    if !claims.is_empty()
        || clause.has(&[Payment, Payments, Twice, Once, Count, Duplicate])
        || clause.has(&[Can, May, Will])
    {
        return None;
    }
    (0..clause.tokens.len()).find(|&at| {
        let token = clause.tokens[at];
        let elided = at == last && token.tag.is_finite_verb();
        clause.stances[at].mode == Mode::Stated
            && (elided
                || token.is(Answer)
                || token.is(Correct)
                || matches!(token.tag, Not | No | Neither))
    })
}

fn names_money(tag: Tag) -> bool {
    tag.is_payment_noun()
        || tag.is_selector()
        || matches!(tag, Id | Amount | Money | Refund | Hold | Disputed)
}
