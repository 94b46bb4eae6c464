//! Whether a claim is made outright, or inside some other thought.

use super::referent;
use crate::sentences::Clause;
use crate::words::Tag::*;
use crate::words::{Tag, Token, Value};

/// Whether nothing but a subject and its verb lead up to the status word at `at`.
pub(super) fn is_direct(clause: &Clause<'_>, at: usize) -> bool {
    let tag = clause.tokens[at].tag;
    let negated = clause.stances[at].negated;
    let lead = lead(clause, at);
    let has = |tags: &[Tag]| lead.iter().any(|token| tags.contains(&token.tag));
    // "I was hoping it had been voided", "that does not mean you were charged".
    let embedded = has(&[Can, May, Will, Usually, Owed, Waiting, UnknownPast, Idiom])
        || (negated && has(&[Price, Unsettled]))
        || lead.iter().any(|token| token.tag == Unknown && token.value != Value::Name)
        || (!negated && has(&[Not]));
    // "It has not finished clearing": a negation is certain only of the first thing that it meets.
    let far = negated
        && tag != Back
        && clause
            .tags_before(at)
            .take_while(|tag| !matches!(tag, Not | No | Neither | Or | Comma))
            .any(|tag| matches!(tag, Relative | Done | Settled | Failed | Attempted | Fixed));
    let has_verb = lead.iter().any(|token| token.tag.is_finite_verb());
    let loose = match tag {
        // It takes its meaning from a verb, and "back to us" is the wrong way.
        Back => {
            !(has_verb || has(&[Issued, Arrived, Paid]))
                || clause.tags_after(at).take(2).eq([To, Plain])
        }
        // The evidence does not show a statement, and people go to their bank.
        Gone => negated || clause.after(at) == Some(To),
        // Whatever has ended was pending once.
        Pending => {
            clause.before(at) == Some(Auxiliary)
                || (!has_verb && !negated && has(&[Preposition]) && !has(&[Id]))
        }
        Payment | Payments => referent::calls_it_paid(clause, at),
        // Offices and balances are open too.
        Open => !clause.has(&[Hold, Id, Refund, Payment]),
        // "It did get sent."
        Arrived => clause.after(at).is_some_and(Tag::is_status),
        // "I checked for a void."
        Voided | Reversed => clause.before(at) == Some(A) && !has_verb && !clause.has(&[Find]),
        // Every card payment was authorised once.
        Hold => (clause.tokens[at].past || clause.has(&[Count])) && clause.has(&[Auxiliary, We]),
        Original => true,
        // "No outstanding refund" denies only one kind.
        Refund | Refunds => {
            negated
                && clause.before(at).is_some_and(|tag| {
                    !matches!(tag, No | Not | A | The | Of | Or | Neither | Amount)
                        && !tag.is_status()
                        && !tag.is_finite_verb()
                })
        }
        _ => false,
    };
    // "A hold is released after a week" may be about any hold.
    let general = clause.tags_before(at).last().is_some_and(|first| matches!(first, A | Hold))
        && !clause.has(&[Auxiliary, Have, Id, Amount])
        && (clause.tokens[at].past || matches!(tag, Expired | Gone));
    // "You were not charged $98" denies the figure, and not the charge.
    let of_a_figure = negated
        && clause.tags_after(at).find(|tag| !matches!(tag, You | InFull | The)) == Some(Amount)
        && !clause.has(&[Payment]);
    !(embedded || far || loose || general || of_a_figure)
}

/// "I had to refund it", "we were happy to refund it": in the past tense, an offer is a deed.
pub(super) fn was_carried_out(clause: &Clause<'_>, at: usize) -> bool {
    !clause.conditional
        && !clause.stances[at].negated
        && matches!(clause.before(at), Some(To | May))
        && lead(clause, at).iter().any(|token| matches!(token.tag, Auxiliary | Charged))
        && !clause.has(&[Asked, Requested, Attempted, Failed])
}

/// The words before `at`, back to a mark or to the "see" or "confirm" that vouches for them.
fn lead<'a>(clause: &'a Clause<'_>, at: usize) -> &'a [Token] {
    let opens = |index: &usize| match clause.tokens[*index].tag {
        Comma | Colon | Cell => true,
        Find => clause.before(*index) != Some(To),
        _ => false,
    };
    &clause.tokens[(0..at).rfind(opens).map_or(0, |index| index + 1)..at]
}
