//! The status that a word stands for, which depends on what it is said of.

use super::status::{Stage, Status};
use super::{Reader, referent, requests};
use crate::words::{Tag, Value};

impl Reader<'_> {
    pub(super) fn status(&self, at: usize) -> Option<Status> {
        use Tag::*;
        let clause = self.clause;
        let tag = clause.tokens[at].tag;
        let before = clause.before(at);
        let refund = |stage| Some(Status::Refund(stage));
        let verb = matches!(before, Some(Auxiliary | Have | Will))
            || (before == Some(Not) && clause.tags_before(at).nth(1) != Some(Be));
        let names_refund = clause.has(&[Refund, Refunds])
            || referent::names_refund_id(clause, 0..clause.tokens.len());
        // "We tried to send it back" says only that there was an attempt.
        let tried = clause
            .tags_before(at)
            .take_while(|tag| !tag.is_finite_verb())
            .any(|tag| tag == Attempted);
        match tag {
            _ if tried && tag != Failed => return None,
            Asked | Requested | Unapproved | Waiting
                if requests::request(clause, at, self.of_refund).is_some() =>
            {
                return requests::request(clause, at, self.of_refund);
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
                    && (clause.has(&[Not]) || clause.tags_before(at).nth(1) == Some(Of))
                    && !clause.stances[at].negated
                    && !clause.has(&[Amount]) =>
            {
                return None;
            }
            // A bank that "returned it as failed" did not return it to the customer.
            Refunded
                if (self.of_refund || names_refund)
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
            Payment | Payments if referent::calls_it_paid(clause, at) => {
                return Some(Status::Taken);
            }
            Payments => return None,
            // "Both are real."
            Original => {
                let alone = clause.after(at).is_none_or(|next| next == Comma);
                return (before == Some(Be) && alone).then_some(Status::Taken);
            }
            Payment => return (verb && clause.after(at) != Some(Id)).then_some(Status::Taken),
            Take => {
                return (verb && clause.has(&[We]) && !clause.has(&[Number]))
                    .then_some(Status::Taken);
            }
            Paid if referent::is_of_refund(clause, at, self.of_refund)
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
            _ if referent::is_of_another_thing(clause, at) => return None,
            _ => {}
        }
        let of_refund = referent::is_of_refund(clause, at, self.of_refund);
        let moves_money = clause.has(&[Amount, Money, Rest])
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
            // "I have processed that for you" does not say what.
            Processed
                if clause.has(&[We]) && !clause.has(&[Payment, Payments, Id, Amount, Both]) =>
            {
                Some(Status::Unknowable)
            }
            Settled | Done | Processed => Some(Status::Settled),
            Stands if clause.has(&[Hold]) && !clause.has(&[Payment]) => Some(Status::Held),
            Waiting if names_refund && clause.has(&[We]) && !clause.has(&[Asked, Approved]) => {
                refund(Stage::Pending)
            }

            Stands
                if (!of_refund || !names_refund && clause.has(&[Amount, Money]))
                    && (clause
                        .tokens
                        .iter()
                        .any(|token| token.tag.is_payment_noun() || token.tag.is_selector())
                        || clause.has(&[Id, Amount, Money, Both, Rest])) =>
            {
                Some(Status::Stands)
            }
            Pending if clause.tags_before(at).take(3).any(|tag| tag == Disputed) => {
                Some(Status::Disputed)
            }
            Pending if of_refund && before == Some(Auxiliary) => Some(Status::Unknowable),
            Pending if of_refund || clause.has(&[Back]) || clause.tokens[at].is(Returning) => {
                refund(Stage::Pending)
            }
            Pending => Some(Status::Pending),
            Held | Open if clause.has(&[Disputed]) || clause.after(at) == Some(Number) => None,
            Held if of_refund && names_refund => Some(Status::Unknowable),
            Held | Open if of_refund => refund(Stage::Pending),
            Open if !clause.has(&[Hold, Id, It])
                && !clause.tokens.iter().any(|token| token.tag.is_payment_noun()) =>
            {
                None
            }
            Held | Open => Some(Status::Held),
            Voided | Reversed | Failed | Expired | Outcome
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
                if (names_refund && !referent::describes_payment(clause, at))
                    || of_refund
                    || clause.has(&[Back]) =>
            {
                refund(again)
            }
            Issued if to_the_customer && !referent::describes_payment(clause, at) => refund(again),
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
            // "The second attempt was approved."
            Approved
                if clause.tokens[at].past
                    && !names_refund
                    && !of_refund
                    && !clause.has(&[Duplicate, Have, Asked])
                    && clause.has(&[Payment, Entry, Id, Second, Last, Count]) =>
            {
                Some(Status::Settled)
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
            // "We received $49", "both payments were received".
            Arrived
                if !names_refund
                    && (clause.tags_before(at).take(3).any(|tag| tag == We)
                        && (moves_money || clause.has(&[Payment, Payments, Both]))
                        || clause.tokens[at].past
                            && clause.has(&[Payment, Payments])
                            && !clause.has(&[You, Card, Back, OtherThing])) =>
            {
                Some(Status::Taken)
            }
            Arrived if clause.stances[at].negated => None,
            // "$98 appears on your statement."
            Arrived
                if clause.tokens[at].value == Value::Habitual
                    && before == Some(Amount)
                    && !of_refund =>
            {
                None
            }
            Arrived if clause.has(&[Reversed, Back]) => None,
            Arrived if of_refund || names_refund && clause.has(&[You]) => refund(Stage::Done),

            Arrived if moves_money && !clause.has(&[Twice, Once]) => refund(Stage::Done),

            Fixed if of_refund => refund(Stage::Done),
            Fixed => Some(Status::Mended),
            _ => None,
        }
    }
}
