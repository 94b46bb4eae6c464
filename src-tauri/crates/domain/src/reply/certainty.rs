//! When a contradiction may block. Nobody can override a block, so the reading has to be certain.

use super::atoms::Span;
use super::claims::Claim;
use super::clause::{Clause, Mode};
use super::judge::Judge;
use super::status::{Stage, Status};
use super::tokens::{Token, Value};
use super::vocabulary::Tag::{self, *};
use super::{ProblemKind, Verdict};

impl Judge<'_, '_> {
    /// Whether the clause has one reading: every word is understood, and it says one thing outright.
    pub(super) fn is_plain(&self, clause: &Clause<'_>, claims: &[Claim]) -> bool {
        let stated = || claims.iter().filter(|claim| claim.mode == Mode::Stated);
        let is_claimed = |token: &Token| claims.iter().any(|claim| claim.span == token.span);
        let qualifies = |token: &Token| match token.tag {
            Unknown => token.value == Value::None,
            UnknownPast | Idiom | Compare | Condition | Owed | Asked | Price | Share => true,
            When => !clause.has(&[Auxiliary, Have]),
            Refunding => !is_claimed(token),
            // It stands for something in the customer's message, which the check does not see.
            It | They => self.topic.is_none() && !clause.has(&[We, Id]),
            // "You ordered once."
            Plain => token.past && claims.is_empty(),
            // Tickets and emails are sent, pending and cancelled too.
            OtherThing => !clause.has(&[Id, Refund, Refunded, Charged, Paid, Back]),
            // So are disputes.
            Disputed => stated()
                .any(|claim| claim.status != Status::Disputed && !claim.status.is_completion()),
            // Money is also "back" when a hold ends.
            Back => self.admits.ended_hold && is_claimed(token),
            _ => false,
        };
        let mut said = stated().filter(|claim| !claim.mention);
        let one_thing = said.next().is_none_or(|first| said.all(|claim| claim.is_like(first)));
        // "We refunded it, and the refund is pending" takes its own word back.
        let corrected = self.admits.says_pending
            && stated().any(|claim| claim.affirms() && claim.status == Status::Refund(Stage::Done));
        // Nothing that follows "we have refunded" can take it back.
        let deed = (0..clause.tokens.len()).find(|&at| {
            clause.tokens[at].tag == Refunded
                && clause.states(at)
                && clause.tags_before(at).find(|tag| !tag.is_finite_verb() && *tag != Only)
                    == Some(We)
        });
        // "Without success" and "nothing was sent" may be said of anything.
        let of_money = clause
            .tokens
            .iter()
            .any(|token| token.tag.is_of_payments() || token.tag.is_financial())
            || (self.topic.is_some() && claims.iter().all(|claim| !claim.negated));
        !clause.hedged
            && of_money
            && clause.has_one_subject()
            && one_thing
            && !corrected
            && stated().all(|claim| claim.direct || claim.mention)
            && !clause.tokens[..deed.unwrap_or(clause.tokens.len())].iter().any(qualifies)
    }

    /// Reports what the evidence contradicts. Unless the reading is `certain`, a person decides.
    pub(super) fn contradict(
        &mut self,
        certain: bool,
        kind: ProblemKind,
        span: Span,
        why: String,
        fix: Option<String>,
    ) {
        let verdict = if certain { Verdict::Block } else { Verdict::Review };
        self.report.add(verdict, kind, span, why, fix.filter(|_| certain));
    }
}

impl Clause<'_> {
    /// False of "ch_1 hold, ch_2 charge" and "two attempts, one success", which pair things off.
    fn has_one_subject(&self) -> bool {
        let is_payment = |at: &usize| matches!(self.tokens[*at].value, Value::Named(named) if named.refund.is_none());
        let apart = |at: usize| !matches!(self.before(at), Some(And | Or | Neither));
        let mut ids = self.positions(Id).filter(is_payment).skip(1);
        let counts = self.positions(Count).filter(|&at| self.before(at) == Some(Comma)).count();
        counts == 0 && !ids.any(apart)
    }

    /// Whether nothing but a subject and its verb lead up to the status word at `at`.
    pub(super) fn is_direct(&self, at: usize) -> bool {
        let (tag, negated) = (self.tokens[at].tag, self.stances[at].negated);
        let lead = self.lead(at);
        let has = |tags: &[Tag]| lead.iter().any(|token| tags.contains(&token.tag));
        // "I was hoping it had been voided", "that does not mean you were charged".
        let embedded = has(&[Can, May, Will, Usually, Owed, Waiting, UnknownPast, Idiom])
            || (negated && has(&[Price, Unsettled]))
            || lead.iter().any(|token| token.tag == Unknown && token.value != Value::Name)
            || (!negated && has(&[Not]));
        // "It has not finished clearing": a negation is certain only of the first thing that it meets.
        let far = negated
            && tag != Back
            && self
                .tags_before(at)
                .take_while(|tag| !matches!(tag, Not | No | Neither | Or | Comma))
                .any(|tag| matches!(tag, Relative | Done | Settled | Failed | Attempted | Fixed));
        let has_verb = lead.iter().any(|token| token.tag.is_finite_verb());
        let loose = match tag {
            // It takes its meaning from a verb, and "back to us" is the wrong way.
            Back => {
                !(has_verb || has(&[Issued, Arrived, Paid]))
                    || self.tags_after(at).take(2).eq([To, Plain])
            }
            // The evidence does not show a statement, and people go to their bank.
            Gone => negated || self.after(at) == Some(To),
            // Whatever has ended was pending once.
            Pending => {
                self.before(at) == Some(Auxiliary)
                    || (!has_verb && !negated && has(&[Preposition]) && !has(&[Id]))
            }
            Payment | Payments => self.calls_it_paid(at),
            // Offices and balances are open too.
            Open => !self.has(&[Hold, Id, Refund, Payment]),
            // "It did get sent."
            Arrived => self.after(at).is_some_and(Tag::is_status),
            // "I checked for a void."
            Voided | Reversed => self.before(at) == Some(A) && !has_verb && !self.has(&[Find]),
            // Every card payment was authorised once.
            Hold => (self.tokens[at].past || self.has(&[Count])) && self.has(&[Auxiliary, We]),
            Original => true,
            // "No outstanding refund" denies only one kind.
            Refund | Refunds => {
                negated
                    && self.before(at).is_some_and(|tag| {
                        !matches!(tag, No | Not | A | The | Of | Or | Neither | Amount)
                            && !tag.is_status()
                            && !tag.is_finite_verb()
                    })
            }
            _ => false,
        };
        // "A hold is released after a week" may be about any hold.
        let general = self.tags_before(at).last().is_some_and(|first| matches!(first, A | Hold))
            && !self.has(&[Auxiliary, Have, Id, Amount])
            && (self.tokens[at].past || matches!(tag, Expired | Gone));
        // "You were not charged $98" denies the figure, and not the charge.
        let of_a_figure = negated
            && self.tags_after(at).find(|tag| !matches!(tag, You | InFull | The)) == Some(Amount)
            && !self.has(&[Payment]);
        !(embedded || far || loose || general || of_a_figure)
    }

    /// "I had to refund it", "we were happy to refund it": in the past tense, an offer is a deed.
    pub(super) fn was_carried_out(&self, at: usize) -> bool {
        !self.conditional
            && !self.stances[at].negated
            && matches!(self.before(at), Some(To | May))
            && self.lead(at).iter().any(|token| matches!(token.tag, Auxiliary | Charged))
            && !self.has(&[Asked, Requested, Attempted, Failed])
    }

    /// The words before `at`, back to a mark or to the "see" or "confirm" that vouches for them.
    fn lead(&self, at: usize) -> &[Token] {
        let opens = |index: &usize| match self.tokens[*index].tag {
            Comma | Colon | Cell => true,
            Find => self.before(*index) != Some(To),
            _ => false,
        };
        &self.tokens[(0..at).rfind(opens).map_or(0, |index| index + 1)..at]
    }
}
