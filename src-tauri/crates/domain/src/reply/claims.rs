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
        if !token.tag.is_status() && !matches!(token.tag, Tag::Refund | Tag::Refunds | Tag::Payment)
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
        let current = !describes && (labelled || matches!(linked, Some(Tag::Be | Tag::Still)));
        let mere_mention = status == Status::Refund(Stage::Exists)
            && !stance.negated
            && !clause.has(&[Tag::Find, Tag::Attempted, Tag::Have]);
        let unsure = clause.hedged
            || token.value == Value::Guessed
            || mere_mention
            || matches!(token.tag, Tag::Waiting | Tag::Attempted)
                && status != Status::Refund(Stage::Exists)
            || status == Status::Mended;
        // In "I can't see the refund on the disputed charge", neither noun is denied.
        let given = (describes || matches!(token.tag, Tag::Hold | Tag::Disputed | Tag::Refund))
            && clause.before(at) == Some(Tag::The);
        let negated =
            (stance.negated && !given) != matches!(token.tag, Tag::Unrefunded | Tag::Undisputed);
        let base_form = token.tag == Tag::Refund && clause.before(at) == Some(Tag::We);
        let mode = match stance.mode {
            _ if base_form => Mode::Supposed,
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
        Some(Claim { status, span: token.span, mode, negated, unsure, current })
    }

    fn status(&self, at: usize) -> Option<Status> {
        use Tag::*;
        let clause = self.clause;
        let (tag, before) = (clause.tokens[at].tag, clause.before(at));
        let refund = |stage| Some(Status::Refund(stage));
        let verb = matches!(before, Some(Auxiliary | Have | Will))
            || (before == Some(Not) && clause.tags_before(at).nth(1) != Some(Be));
        let names_refund =
            clause.has(&[Refund, Refunds]) || self.names_refund_id(0..clause.tokens.len());
        // "We tried to send it back" says only that there was an attempt.
        let tried = clause
            .tags_before(at)
            .take_while(|tag| !tag.is_finite_verb())
            .any(|tag| tag == Attempted);
        match tag {
            _ if tried && tag != Failed => return None,
            Refund | Refunds
                if clause.has(&[Requested, Asked, Approved]) && !clause.stances[at].negated =>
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
            Payment => return (verb && clause.after(at) != Some(Id)).then_some(Status::Taken),
            Take => {
                return (verb && clause.has(&[We]) && !clause.has(&[Number]))
                    .then_some(Status::Taken);
            }
            Paid if self.is_of_refund(at)
                && !clause.tags_before(at).any(|tag| tag == You)
                && (names_refund || clause.has(&[It])) =>
            {
                return refund(Stage::Done);
            }
            Charged | Paid => return (!clause.has(&[Back])).then_some(Status::Taken),
            Disputed | Undisputed => return Some(Status::Disputed),
            Hold => return Some(Status::Hold),
            _ if self.is_of_another_thing(at) => return None,
            _ => {}
        }
        let of_refund = self.is_of_refund(at);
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
            Pending if of_refund || clause.has(&[Back]) => refund(Stage::Pending),
            Pending => Some(Status::Pending),
            Held | Open if clause.has(&[Disputed]) => None,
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
                if (names_refund && !self.describes_payment(at))
                    || of_refund
                    || clause.has(&[Back]) =>
            {
                refund(again)
            }
            Issued if to_the_customer && !self.describes_payment(at) => refund(again),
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

    fn names_refund_id(&self, among: std::ops::Range<usize>) -> bool {
        self.clause.tokens[among]
            .iter()
            .any(|token| matches!(token.value, Value::Named(named) if named.refund.is_some()))
    }

    /// "The payment made on Monday".
    fn describes_payment(&self, at: usize) -> bool {
        self.clause.before(at).is_some_and(Tag::is_payment_noun)
            && self.clause.after(at) == Some(Tag::Preposition)
            && self.clause.tags_before(at).any(|tag| matches!(tag, Tag::Of | Tag::Preposition))
    }

    /// Whether the word at `at` is said of a receipt, a ticket or the like.
    fn is_of_another_thing(&self, at: usize) -> bool {
        use Tag::*;
        let clause = self.clause;
        let is_noun = |tag: &Tag| {
            tag.is_payment_noun()
                || matches!(
                    tag,
                    OtherThing | Subscription | Refund | Refunds | Money | Amount | Id | Hold | It
                )
        };
        let object = clause
            .tags_after(at)
            .take_while(|tag| !matches!(tag, Preposition | To | Comma | Relative | Of))
            .take(4)
            .filter(is_noun)
            .last();
        // The subject is the first noun since the last verb of finding that follows no preposition.
        let start = clause.tokens[..at]
            .iter()
            .rposition(|token| matches!(token.tag, Find | Relative | Reported))
            .filter(|start| clause.tokens[*start..at].iter().any(|token| is_noun(&token.tag)))
            .unwrap_or(0);
        let free = |index: &usize| {
            !matches!(
                clause.tags_before(*index).find(|tag| !matches!(tag, The | This | A)),
                Some(Preposition | To)
            )
        };
        let head = (start..at).filter(free).find(|index| is_noun(&clause.tokens[*index].tag));
        let subject = head
            .map(|index| clause.after(index).filter(is_noun).unwrap_or(clause.tokens[index].tag));
        let labelled = clause.tokens[..at].iter().any(|token| matches!(token.tag, Id | Cell));
        matches!(object.or(subject), Some(OtherThing | Subscription))
            && !(object.is_none() && labelled)
    }

    /// Whether a word such as "pending" or "failed" is said of a refund rather than a payment.
    fn is_of_refund(&self, at: usize) -> bool {
        use Tag::*;
        let clause = self.clause;
        // In "ch_1 settled (refund pending)" the refund has a status of its own.
        let mut next = clause.tags_after(at);
        let has_its_own = next.next() == Some(Refund)
            && next.take(3).any(Tag::is_status)
            && clause.before(at).is_some_and(|tag| {
                tag.is_finite_verb() || matches!(tag, Id | Colon | Cell | Comma | Payment | Amount)
            });
        match clause.noun_after(at) {
            Some(Refund) if has_its_own => return false,
            Some(Refund | Refunds) => return true,
            Some(tag) if tag.is_payment_noun() && clause.after(at) != Some(The) => return false,
            _ => {}
        }
        let object = clause
            .tags_after(at)
            .find(|tag| !matches!(tag, The | This | A | Amount | InFull | InPart | New | You));
        let named = clause.tokens[..at].iter().any(|token| matches!(token.tag, Refund | Refunds))
            || self.names_refund_id(0..at);
        let after = self.names_refund_id(at..clause.tokens.len().min(at + 4));
        let another = clause.tokens.iter().enumerate().any(|(index, token)| {
            let prepositional =
                clause.tags_before(index).take(4).any(|tag| matches!(tag, Preposition | Of));
            let of_payment =
                matches!(token.tag, Payment | Payments | Id | Hold | Count | Both | Neither)
                    || token.tag.is_selector();
            of_payment && !(prepositional && index > at)
        });
        named || after || matches!(object, Some(Refund | Refunds)) || (self.of_refund && !another)
    }
}
