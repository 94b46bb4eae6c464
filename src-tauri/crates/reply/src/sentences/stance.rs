//! How each word of a clause is meant: stated, denied, promised or only supposed.

use super::clause::{Clause, Mode, Stance};
use super::continues_a_list;
use crate::words::{Tag, Token};

impl<'a> Clause<'a> {
    /// `supposed` is for a question, or the continuation of a condition.
    pub fn new(tokens: &'a [Token], supposed: bool) -> Self {
        let mut clause = Self { tokens, stances: Vec::new(), conditional: supposed, hedged: false };
        let mut modal = None;
        let mut negation = None;
        let mut spent = false;
        for (at, token) in tokens.iter().enumerate() {
            let before = clause.before(at);
            let next = clause.after(at);
            let governed = matches!(
                clause.tags_before(at).find(|tag| *tag != Tag::Only),
                Some(Tag::Can | Tag::May | Tag::Will | Tag::To | Tag::Usually | Tag::Not)
            );
            match token.tag {
                Tag::Condition => clause.conditional = true,
                Tag::When | Tag::Once if clause.opens_a_condition(at) => clause.conditional = true,
                Tag::Reported => clause.hedged = true,
                Tag::Will if next == Some(Tag::Have) => {
                    (clause.hedged, modal) = (true, modal.or(Some(Tag::Will)))
                }
                Tag::May if next == Some(Tag::Have) => clause.hedged = true,
                Tag::Can | Tag::May | Tag::Usually => modal = Some(token.tag),
                Tag::Will => modal = modal.filter(|modal| *modal != Tag::Can).or(Some(Tag::Will)),
                Tag::To
                    if next.is_some_and(|next| {
                        next.is_status()
                            || matches!(
                                next,
                                Tag::Refund | Tag::Unknown | Tag::Idiom | Tag::Payment | Tag::Have
                            )
                    }) =>
                {
                    modal = modal.filter(|modal| *modal != Tag::Can).or(Some(Tag::May));
                }
                // In "the attempt to pay $5 failed", the infinitive has ended before the verb.
                Tag::Failed | Tag::Settled | Tag::Expired
                    if token.past
                        && modal == Some(Tag::May)
                        && !clause.has(&[Tag::May])
                        && matches!(
                            before,
                            Some(Tag::Amount | Tag::Date | Tag::Digits | Tag::Id)
                        ) =>
                {
                    modal = None;
                    clause.hedged = true;
                }
                // "I can see", "I can confirm": what follows is stated.
                Tag::Find if modal == Some(Tag::Can) => modal = None,
                // "If you check you will see", "after a review we have refunded": the condition is over.
                Tag::We | Tag::You
                    if !supposed
                        && clause.conditional
                        && (at > 3 || (at == 3 && clause.tag(0) == Some(Tag::When)))
                        && before != Some(Tag::Relative)
                        && (matches!(next, Some(Tag::Will | Tag::Have))
                            || clause.has_past_after(at)) =>
                {
                    clause.conditional = false;
                    modal = None;
                    negation = None;
                }
                // "Did you see the refund we sent?" says that we sent one.
                Tag::We
                    if clause.conditional
                        && clause.has_past_after(at)
                        && matches!(
                            clause.tags_before(at).find(|tag| *tag != Tag::Relative),
                            Some(Tag::Refund | Tag::Money | Tag::Amount)
                        ) =>
                {
                    clause.conditional = false;
                    clause.hedged = true;
                    modal = None;
                    negation = None;
                }
                Tag::We if clause.has_past_after(at) => modal = None,
                // "We cannot refund a payment that is disputed" is still about any payment.
                Tag::Be
                    if modal.is_some()
                        && clause.tags_before(at).take(3).eq([
                            Tag::Relative,
                            Tag::Payment,
                            Tag::A,
                        ]) => {}
                tag if tag.is_finite_verb() && !governed => {
                    modal = None;
                    negation = negation.filter(|negation| *negation != Tag::Not || !spent);
                }
                Tag::Not => (negation, spent) = (Some(Tag::Not), false),
                // What is "awaiting capture" has not been captured.
                Tag::Waiting | Tag::Pending
                    if matches!(next, Some(Tag::Settled | Tag::Done)) && !tokens[at + 1].past =>
                {
                    (negation, spent) = (Some(Tag::Not), false)
                }
                Tag::No | Tag::Neither => negation = Some(token.tag),
                Tag::Comma if continues_a_list(tokens, at) => {}
                // "After the void, your total is $49" depends on nothing.
                Tag::Comma
                    if !supposed
                        && clause.tag(0) == Some(Tag::When)
                        && !clause.has(&[Tag::Will, Tag::May, Tag::Can, Tag::Usually]) =>
                {
                    (clause.conditional, negation) = (false, None)
                }
                Tag::Comma | Tag::Colon | Tag::Cell | Tag::And
                    if negation != Some(Tag::Neither) =>
                {
                    negation = None
                }
                _ => {}
            }
            let mode = match modal {
                _ if clause.conditional => Mode::Supposed,
                Some(Tag::Will) => Mode::Promised,
                Some(_) => Mode::Supposed,
                None => Mode::Stated,
            };
            clause.stances.push(Stance { mode, negated: negation.is_some() });
            spent |= token.tag.is_status()
                || matches!(token.tag, Tag::Plain | Tag::Unknown | Tag::Idiom | Tag::Owed);
            if token.tag == Tag::Asked && negation.is_none() {
                modal = Some(Tag::May);
            }
        }
        clause.suppose_general_subject();
        clause.apply_trailing_no();
        clause
    }

    /// "Once it settles" does; "charged once" and "when we refunded it" do not.
    fn opens_a_condition(&self, at: usize) -> bool {
        let rest = &self.tokens[at + 1..];
        let present = rest.iter().any(|token| matches!(token.tag, Tag::Be | Tag::Have));
        let told = rest
            .iter()
            .skip(1)
            .any(|token| token.tag == Tag::Auxiliary || (token.past && !present));
        let gerund = matches!(self.after(at), Some(Tag::Plain | Tag::Unknown | Tag::Refunding));
        !told && !gerund && (self.tag(at) == Some(Tag::When) || !self.is_adverb_once(at))
    }

    fn has_past_after(&self, at: usize) -> bool {
        self.tokens[at + 1..]
            .iter()
            .find(|token| token.tag != Tag::Filler)
            .is_some_and(|token| token.past)
    }

    /// "Pending charges usually vanish" and "a refund can take days" speak of no payment here.
    fn suppose_general_subject(&mut self) {
        use Tag::*;
        // "Refunds are sent to the card that paid."
        if self.positions(Refunds).any(|at| {
            at < 2 && self.after(at).is_some_and(|next| matches!(next, Be | Unknown | Take))
        }) && !self.has(&[Id, Amount, Date, No, Count, Pending, OnItsWay, Find])
            && self.tag(0) != Some(The)
        {
            return self.stances.iter_mut().for_each(|stance| stance.mode = Mode::Supposed);
        }
        let verb =
            self.tokens.iter().position(|token| matches!(token.tag, Can | May | Will | Usually));
        let subject = &self.tokens[..verb.unwrap_or(0)];
        let particular = |token: &Token| {
            token.tag.is_finite_verb()
                || matches!(token.tag, The | This | Id | Amount | Count | Both | It | We)
        };
        let head =
            subject.iter().position(|token| token.tag == Preposition).unwrap_or(subject.len());
        let offered = verb.is_some_and(|verb| self.tokens[verb].tag == May)
            && subject.windows(2).take(2).any(|words| words[0].tag == A && words[1].tag == Refund);
        if (offered || !subject[..head].iter().any(particular))
            && !subject
                .iter()
                .any(|token| matches!(token.tag, Id | Amount) || token.tag.is_finite_verb())
        {
            self.stances[..subject.len()]
                .iter_mut()
                .for_each(|stance| stance.mode = Mode::Supposed);
        }
    }

    /// "Refunded: no", "Refunds: none".
    fn apply_trailing_no(&mut self) {
        for at in 2..self.tokens.len() {
            let alone = self.tag(at + 1).is_none_or(|next| {
                matches!(next, Tag::Cell | Tag::Comma | Tag::Filler | Tag::Plain)
            });
            if matches!(self.tokens[at].tag, Tag::No | Tag::Not)
                && alone
                && self.tokens[at - 1].tag == Tag::Colon
            {
                self.stances[at.saturating_sub(3)..at]
                    .iter_mut()
                    .for_each(|stance| stance.negated = true);
            }
        }
    }
}
