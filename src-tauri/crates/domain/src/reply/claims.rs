//! What a clause says happened.

use super::atoms::Span;
use super::clause::{Clause, Mode};
use super::status::{Stage, Status};
use super::tokens::Value;
use super::vocabulary::Tag;

#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub status: Status,
    pub span: Span,
    pub mode: Mode,
    pub negated: bool,
    /// The reading is a guess, so a contradiction goes to a person.
    pub unsure: bool,
    /// Said of how things stand now, and not of what once happened.
    pub current: bool,
    /// It only names the thing: "the refund", "your dispute".
    pub mention: bool,
    /// It is made outright, and not inside some other thought.
    pub direct: bool,
}

impl Claim {
    pub(super) fn affirms(&self) -> bool {
        self.mode == Mode::Stated && !self.negated
    }
}

/// `of_refund` says that a pronoun would stand for a refund.
pub(super) fn read(clause: &Clause<'_>, of_refund: bool) -> Vec<Claim> {
    let reader = Reader { clause, of_refund };
    let mut claims: Vec<Claim> =
        (0..clause.tokens.len()).filter_map(|at| reader.claim(at)).collect();
    // "No refund was issued" denies the issuing; "the refund failed" needs no second claim.
    let exists = Status::Refund(Stage::Exists);
    if claims.iter().any(|claim| {
        claim.status.is_of_refund() && claim.status != exists && claim.mode == Mode::Stated
    }) {
        let attempted = clause.has(&[Tag::Attempted, Tag::Requested]);
        claims.retain(|claim| claim.status != exists || (attempted && claim.negated));
    }
    // "The hold was released" is no claim that it is still held.
    if claims
        .iter()
        .any(|claim| !claim.negated && claim.mode == Mode::Stated && claim.status.ends_a_hold())
    {
        for claim in
            claims.iter_mut().filter(|claim| matches!(claim.status, Status::Pending | Status::Hold))
        {
            (claim.status, claim.current) = (Status::Hold, false);
        }
    }
    claims
}

struct Reader<'a> {
    clause: &'a Clause<'a>,
    of_refund: bool,
}

impl Reader<'_> {
    fn claim(&self, at: usize) -> Option<Claim> {
        let clause = self.clause;
        let (token, stance) = (clause.tokens[at], clause.stances[at]);
        if !token.tag.is_status()
            && !matches!(token.tag, Tag::Refund | Tag::Refunds | Tag::Payment | Tag::Payments)
        {
            return None;
        }
        let status = self.status(at)?;
        let linked = clause.tags_before(at).find(|tag| {
            !matches!(tag, Tag::A | Tag::Only | Tag::Plain | Tag::Preposition | Tag::Find)
        });
        let describes = clause.noun_after(at).is_some_and(Tag::is_payment_noun);
        let labelled = matches!(linked, Some(Tag::Colon | Tag::Cell))
            && clause.after(at) != Some(Tag::Preposition);
        let current = !describes && (labelled || matches!(linked, Some(Tag::Be | Tag::Still)))
            || (status == Status::Hold && !stance.negated && !clause.has(&[Tag::Auxiliary]))
            || (status.is_request() && clause.has(&[Tag::Have]));
        let mere_mention = status == Status::Refund(Stage::Exists)
            && !stance.negated
            && !clause.has(&[Tag::Find, Tag::Attempted, Tag::Have]);
        let direct = clause.is_direct(at) && stance.mode == Mode::Stated;
        let unsure = clause.hedged
            || token.value == Value::Guessed
            || mere_mention
            || !direct
            || matches!(token.tag, Tag::Waiting | Tag::Attempted)
                && status != Status::Refund(Stage::Exists)
            || status == Status::Mended;
        // In "I can't see the refund on the disputed charge", neither noun is denied.
        let describes = describes || clause.after(at) == Some(Tag::Money);
        let given = (describes || matches!(token.tag, Tag::Hold | Tag::Disputed | Tag::Refund))
            && clause.before(at) == Some(Tag::The);
        // "It is not part of the dispute" does deny it.
        let given = given
            && (describes
                || token.tag == Tag::Refund
                || !clause.tags_before(at).any(|tag| tag == Tag::Be));
        let unsure = unsure || (given && stance.negated);
        let negated =
            (stance.negated && !given) != matches!(token.tag, Tag::Unrefunded | Tag::Undisputed);
        let base_form = token.tag == Tag::Refund && clause.before(at) == Some(Tag::We);
        let mode = match stance.mode {
            _ if base_form => Mode::Supposed,
            Mode::Supposed if status.is_of_refund() && clause.was_carried_out(at) => Mode::Stated,
            // "No separate credit appears" is about the statement, not the refund.
            Mode::Stated
                if negated
                    && clause
                        .tokens
                        .get(at + 1)
                        .is_some_and(|next| next.value == Value::Habitual) =>
            {
                Mode::Supposed
            }
            Mode::Stated if token.value == Value::Habitual => Mode::Promised,
            mode => mode,
        };
        // "It cost you nothing", "it took no money".
        let negated = negated
            || (token.tag.is_status()
                && clause.after(at) == Some(Tag::No)
                && clause.tags_after(at).nth(1).is_none_or(|object| {
                    matches!(object, Tag::Money | Tag::Payment | Tag::Preposition | Tag::AtAll)
                }));
        // "Refunded: $0.00".
        let is_zero = |at: usize| matches!(clause.tokens[at].value, Value::Figure(figure) if figure.is_zero());
        let negated = negated
            || clause.positions(Tag::Amount).last().is_some_and(is_zero)
                && clause.positions(Tag::Amount).count() == 1;
        // What the customer cannot see may be there all the same.
        let unsure = unsure
            || (negated
                && clause.tags_before(at).any(|tag| tag == Tag::You)
                && clause.has(&[Tag::Find]));
        let noun =
            matches!(status, Status::Refund(Stage::Exists) | Status::Hold | Status::Disputed);
        let mention = (noun || describes) && clause.before(at) == Some(Tag::The);
        Some(Claim { status, span: token.span, mode, negated, unsure, current, mention, direct })
    }

    fn status(&self, at: usize) -> Option<Status> {
        use Tag::*;
        let clause = self.clause;
        let (tag, before) = (clause.tokens[at].tag, clause.before(at));
        let refund = |stage| Some(Status::Refund(stage));
        let verb = matches!(before, Some(Auxiliary | Have | Will))
            || (before == Some(Not) && clause.tags_before(at).nth(1) != Some(Be));
        let names_refund =
            clause.has(&[Refund, Refunds]) || clause.names_refund_id(0..clause.tokens.len());
        // "We tried to send it back" says only that there was an attempt.
        let tried = clause
            .tags_before(at)
            .take_while(|tag| !tag.is_finite_verb())
            .any(|tag| tag == Attempted);
        match tag {
            _ if tried && tag != Failed => return None,
            Asked | Requested | Unapproved | Waiting
                if clause.request(at, self.of_refund).is_some() =>
            {
                return clause.request(at, self.of_refund);
            }
            // "No refund is due" is about what is owed, and "a reversal" may be a refund of either stage.
            Refund | Refunds if clause.has(&[Owed]) && clause.stances[at].negated => return None,
            Reversed if before == Some(A) && self.of_refund && !clause.stances[at].negated => {
                return refund(Stage::Issued);
            }
            Refund | Refunds
                if matches!(before, Some(New | Second | Other)) && clause.stances[at].negated =>
            {
                return refund(Stage::Reissued);
            }
            Refunding => {
                return matches!(before, Some(Be | When | Not | Issued))
                    .then_some(Status::Refund(Stage::Issued));
            }
            Refund | Refunds
                if clause.has(&[Requested, Asked, Approved, Unapproved])
                    && !clause.stances[at].negated =>
            {
                return None;
            }
            // "A refund is not possible" says nothing of one that exists.
            Refund
                if before == Some(A)
                    && clause.has(&[Not])
                    && !clause.stances[at].negated
                    && !clause.has(&[Amount]) =>
            {
                return None;
            }
            // A bank that "returned it as failed" did not return it to the customer.
            Refunded
                if clause.has(&[It])
                    && self.of_refund
                    && clause.tags_after(at).any(|tag| tag == Failed) =>
            {
                return None;
            }
            Issued if clause.has(&[Unsettled]) && !names_refund => return None,
            Attempted if clause.has(&[We]) && clause.after(at) == Some(New) => {
                return refund(Stage::Reissued);
            }
            Refund if verb => return refund(Stage::Done),
            Refund | Refunds => return refund(Stage::Exists),
            Refunded | Unrefunded => return refund(Stage::Done),
            Payment | Payments if clause.calls_it_paid(at) => return Some(Status::Taken),
            Payments => return None,
            Payment => return (verb && clause.after(at) != Some(Id)).then_some(Status::Taken),
            Take => {
                return (verb && clause.has(&[We]) && !clause.has(&[Number]))
                    .then_some(Status::Taken);
            }
            Paid if clause.is_of_refund(at, self.of_refund)
                && !clause.tags_before(at).any(|tag| tag == You)
                && (names_refund || clause.has(&[It])) =>
            {
                return refund(Stage::Done);
            }
            Charged
                if clause.tags_before(at).take(3).any(|tag| tag == Disputed)
                    && !clause.has(&[Payment, Amount]) =>
            {
                return Some(Status::Unknowable);
            }
            Charged | Paid => return (!clause.has(&[Back])).then_some(Status::Taken),
            Disputed | Undisputed => return Some(Status::Disputed),
            Hold => return Some(Status::Hold),
            _ if clause.is_of_another_thing(at) => return None,
            _ => {}
        }
        let of_refund = clause.is_of_refund(at, self.of_refund);
        let moves_money = clause.has(&[Amount, Money])
            && !clause
                .tokens
                .iter()
                .any(|token| token.tag.is_payment_noun() || matches!(token.tag, Hold | Held));
        let pronoun = clause.has(&[It, They]);
        let to_the_customer = moves_money
            && (clause.has(&[We]) || clause.has(&[To]))
            && !clause.has(&[Charged, Paid]);
        let again = if clause.has(&[New]) { Stage::Reissued } else { Stage::Issued };
        match tag {
            Settled | Done | Fixed
                if clause.has(&[Disputed])
                    && !clause.stances[at].negated
                    && !clause.has(&[Payment, Payments, Id, Amount, Count])
                    && !clause.tokens.iter().any(|token| token.tag.is_selector()) =>
            {
                Some(Status::Unknowable)
            }
            Settled | Done if of_refund => refund(Stage::Done),
            Processed if of_refund => refund(Stage::Processed),
            Settled | Done | Processed => Some(Status::Settled),
            Stands if clause.has(&[Hold]) && !clause.has(&[Payment]) => Some(Status::Held),
            Waiting if names_refund && clause.has(&[We]) && !clause.has(&[Asked, Approved]) => {
                refund(Stage::Pending)
            }
            Stands if clause.has(&[You]) && clause.stances[at].negated => Some(Status::Stands),
            Stands
                if !of_refund
                    && (clause
                        .tokens
                        .iter()
                        .any(|token| token.tag.is_payment_noun() || token.tag.is_selector())
                        || clause.has(&[Id, Amount])) =>
            {
                Some(Status::Stands)
            }
            Pending if clause.tags_before(at).take(3).any(|tag| tag == Disputed) => {
                Some(Status::Disputed)
            }
            Pending if of_refund || clause.has(&[Back]) => refund(Stage::Pending),
            Pending => Some(Status::Pending),
            Held | Open if clause.has(&[Disputed]) => None,
            Held if of_refund && names_refund => Some(Status::Unknowable),
            Held | Open if of_refund => refund(Stage::Pending),
            Open if !clause.has(&[Hold, Id, It])
                && !clause.tokens.iter().any(|token| token.tag.is_payment_noun()) =>
            {
                None
            }
            Held | Open => Some(Status::Held),
            Voided | Reversed | Failed | Expired
                if clause.has(&[Disputed]) && !clause.stances[at].negated =>
            {
                Some(Status::Unknowable)
            }
            Voided | Reversed
                if of_refund
                    && names_refund
                    && before != Some(A)
                    && !clause.has(&[Or, Neither]) =>
            {
                refund(Stage::Canceled)
            }
            Voided => Some(Status::Voided),
            Expired => Some(Status::Expired),
            Gone => Some(Status::Gone),
            Reversed => Some(Status::Reversed),
            Failed if of_refund => refund(Stage::Failed),
            Failed => Some(Status::Failed),
            Back if clause.has(&[OnItsWay, Issued, Reissued, Pending, Attempted, Voided]) => None,
            Back if clause.has(&[Amount, Money, Card, Brand, Id, Payment])
                || pronoun
                || of_refund =>
            {
                refund(Stage::Done)
            }
            Issued
                if (names_refund && !clause.describes_payment(at))
                    || of_refund
                    || clause.has(&[Back]) =>
            {
                refund(again)
            }
            Issued if to_the_customer && !clause.describes_payment(at) => refund(again),
            Issued if self.of_refund && clause.has(&[New]) => refund(again),
            Issued
                if clause.has(&[We])
                    && clause.after(at).is_some_and(|next| matches!(next, It | New | Count)) =>
            {
                Some(Status::Unknowable)
            }
            Reissued if names_refund || of_refund || moves_money || pronoun => {
                refund(Stage::Reissued)
            }
            Requested | Approved if clause.stances[at].negated => {
                (names_refund && tag == Requested).then_some(Status::Refund(Stage::Exists))
            }
            Requested | Approved
                if names_refund
                    || of_refund
                    || tag == Requested && before != Some(You) && clause.has(&[Amount]) =>
            {
                refund(Stage::Requested)
            }
            Attempted
                if names_refund
                    || clause.has(&[Back])
                    || (moves_money && matches!(clause.after(at), Some(Issued | Unknown))) =>
            {
                refund(Stage::Exists)
            }
            OnItsWay if before == Some(Still) => refund(Stage::Pending),
            OnItsWay => refund(Stage::OnItsWay),
            Arrived
                if before != Some(You)
                    && !names_refund
                    && clause.tags_before(at).take(3).any(|tag| tag == We)
                    && (moves_money || clause.has(&[Payment, Payments])) =>
            {
                Some(Status::Taken)
            }
            Arrived if clause.stances[at].negated => None,
            Arrived if clause.has(&[Reversed, Back]) => None,
            Arrived if of_refund || names_refund && clause.has(&[You]) => refund(Stage::Done),

            Arrived if moves_money && !clause.has(&[Twice, Once]) => refund(Stage::Done),
            Outcome if clause.has(&[Disputed]) => Some(Status::Unknowable),
            Fixed if of_refund => refund(Stage::Done),
            Fixed => Some(Status::Mended),
            _ => None,
        }
    }
}
