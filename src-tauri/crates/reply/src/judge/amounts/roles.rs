//! What an amount is said to be, going by the words around it.

use crate::claims::{Claim, Status};
use crate::judge::Statement;
use crate::sentences::{Clause, Mode};
use crate::subjects::Reach;
use crate::words::Tag;

/// What an amount is said to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Payment,
    Refund,
    Total,
    Rest,
    /// One payment, or several together: "you were charged $98".
    Taken,
    /// Anything that the evidence holds or adds up to.
    Any,
}

/// "I could refund $49", "the other $49 would follow": any figure of the evidence may be offered.
pub(super) fn is_supposed(at: usize, statement: &Statement<'_>) -> bool {
    let clause = &statement.clause;
    let offered = clause.has(&[Tag::May])
        && statement.claims.iter().all(|claim| claim.mode == Mode::Supposed);
    (offered || clause.stances[at].mode == Mode::Supposed) && !clause.has(&[Tag::Id])
}

/// "After the refund you have paid $49."
pub(super) fn is_net(clause: &Clause<'_>) -> bool {
    [Tag::Paid, Tag::When, Tag::Refund].iter().all(|tag| clause.has(&[*tag]))
        && clause.positions(Tag::Amount).count() == 1
}

pub(super) fn role(at: usize, statement: &Statement<'_>, topic_is_refund: bool) -> Role {
    use Tag::*;
    let clause = &statement.clause;
    let subject = &statement.subject;
    let nearest = |cue: Tag| {
        clause.positions(cue).any(|word| {
            clause.positions(Amount).min_by_key(|other| (other.abs_diff(word), *other < word))
                == Some(at)
        })
    };
    // In "less the $5 refund you paid $95", each figure belongs to the claim beside it.
    let span = clause.tokens[at].span;
    let distance = |claim: &&Claim| {
        claim.span.start.abs_diff(span.end).min(span.start.abs_diff(claim.span.end))
    };
    let beside = statement.claims.iter().filter(|claim| claim.affirms()).min_by_key(distance);
    let paid = clause.positions(Amount).count() > 1
        && beside.is_some_and(|claim| claim.status.is_taking());
    let left_out = clause.tag(0) == Some(And) && clause.after(0).is_some_and(Tag::is_finite_verb);
    let of_refund = !paid
        && statement.claims.iter().any(|claim| claim.status.is_of_refund() && claim.affirms())
        || (statement.claims.is_empty()
            && (!subject.refunds.is_empty()
                || ((subject.inherited || left_out) && topic_is_refund)));
    let mut before = clause.tags_before(at);
    let previous = before.next();
    let earlier = before.next();
    let names_payment =
        clause.noun_after(at).is_some_and(|noun| noun.is_payment_noun() || noun == Hold)
            || (previous == Some(Of)
                && earlier.is_some_and(|noun| noun.is_payment_noun() || noun == Hold)
                && !nearest(Total)
                && !nearest(Rest));
    let share_of =
        previous == Some(The) && earlier == Some(Of) && clause.positions(Amount).count() > 1;
    // In "$5 less $2 leaves $3 unrefunded", only the last figure is said to be anything.
    let is_cue = |tag: Tag| tag.is_status() || matches!(tag, Rest | Total | Refund | Of);
    let is_a_term = clause.positions(Amount).count() > 2
        && !clause.has(&[Id, Cell])
        && !previous.is_some_and(is_cue)
        && !clause.after(at).is_some_and(|next| next.is_status() || next == Refund);
    let each = clause.after(at) == Some(Both)
        || clause.has(&[Twice, Times])
        || clause.tags_before(at).any(|tag| tag == Both);
    match () {
        () if names_payment => Role::Payment,
        () if clause.has_shade(Excess) && nearest(Rest) => Role::Rest,
        () if share_of
            || is_a_term
            || (matches!(previous, Some(First | Second | Last))
                && clause.positions(Amount).count() > 1)
            || (previous == Some(Of) && earlier == Some(Amount)) =>
        {
            Role::Any
        }
        () if clause.stances[at].mode != Mode::Stated
            && !(of_refund && clause.stances[at].mode == Mode::Promised) =>
        {
            Role::Any
        }
        () if nearest(Total) || is_net(clause) => Role::Total,
        // "You have paid $49 net" is said of all the payments together.
        () if clause.after(at) == Some(Rest)
            && clause.has(&[Paid, Charged])
            && subject.reach != Reach::Each =>
        {
            Role::Total
        }
        () if clause.after(at) == Some(Rest)
            || (statement.claims.iter().all(|claim| claim.mode != Mode::Stated)
                && nearest(Rest)) =>
        {
            Role::Rest
        }
        () if of_refund && clause.prices_payment(at) => Role::Any,
        () if of_refund => Role::Refund,
        () if statement.claims.iter().any(|claim| claim.status.is_of_refund() && claim.negated)
            && clause.has(&[Unrefunded]) =>
        {
            Role::Rest
        }
        () if statement
            .claims
            .iter()
            .any(|claim| claim.status.is_of_refund() || claim.status == Status::Reversed) =>
        {
            Role::Any
        }
        () if nearest(Rest) => Role::Rest,
        () if each || (subject.is_one() && !subject.inherited) => Role::Payment,
        () if statement.claims.is_empty() && !subject.inherited => Role::Any,
        () => Role::Taken,
    }
}
