//! Reads a reply clause by clause, keeping track of what "it" and "the other" stand for.

use super::Grounds;
use super::claims::{self, Claim};
use super::clause::{Clause, Mode};
use super::report::Report;
use super::scope::{Ledger, Scope};
use super::sentences::{Form, Sentence, opening};
use super::status::{Admissions, Extent};
use super::subject::{self, Reach, Subject, Topic};
use super::tokens::{Token, Value};
use super::vocabulary::Tag;
use crate::money::Money;

pub(super) struct Judge<'a, 'r> {
    pub grounds: &'a Grounds<'a>,
    pub ledger: Ledger<'a>,
    pub scope: Scope,
    pub report: &'r mut Report<'a>,
    pub topic: Option<Topic>,
    pub admits: Admissions,
    /// The clause has words that no rule reads or an indirect claim, so it may mean something else.
    pub obscure: bool,
    /// A refund has been offered or asked for, so "the refund" may be that one.
    pub offered: bool,
    /// What the last clause claimed, for one that leaves it out: "the second has been".
    last_claim: Option<Claim>,
    /// What a heading claims of each item below it.
    heading: Option<Claim>,
    /// The topic was set in this sentence.
    pub topic_is_fresh: bool,
}

/// One clause, read.
pub(super) struct Statement<'a> {
    pub clause: Clause<'a>,
    pub claims: Vec<Claim>,
    /// What the clause's amounts and dates leave of the reply's scope.
    pub pool: Scope,
    pub subject: Subject,
    pub extent: Extent,
}

impl<'a, 'r> Judge<'a, 'r> {
    pub(super) fn new(
        grounds: &'a Grounds<'a>,
        tokens: &[Token],
        report: &'r mut Report<'a>,
    ) -> Self {
        let says = |tags: &[Tag]| tokens.iter().any(|token| tags.contains(&token.tag));
        let words: Vec<&Token> = tokens.iter().filter(|token| token.tag != Tag::Filler).collect();
        let undone = words.windows(3).any(|words| {
            words[0].tag == Tag::Not
                && words[1..].iter().any(|word| matches!(word.tag, Tag::Done | Tag::Settled))
        });
        let ledger = Ledger::new(grounds.payments);
        Self {
            grounds,
            scope: ledger.scope(tokens),
            ledger,
            report,
            topic: None,
            admits: Admissions {
                failure: says(&[Tag::Failed, Tag::Voided]) || undone,
                pending: says(&[Tag::Pending, Tag::OnItsWay]) || undone,
                ended_hold: says(&[Tag::Voided, Tag::Expired, Tag::Gone, Tag::Reversed]),
            },
            obscure: false,
            offered: false,
            last_claim: None,
            heading: None,
            topic_is_fresh: false,
        }
    }

    pub(super) fn sentence(&mut self, sentence: &Sentence<'_>) {
        if sentence.form == Form::TableHead {
            return self.table_head(sentence);
        }
        self.topic_is_fresh = false;
        let (mut continues, mut conditioned, mut hedged) = (false, false, false);
        let awaited = sentence.tokens.windows(2).any(|words| {
            matches!(words[0].tag, Tag::Once | Tag::When | Tag::Condition)
                && !matches!(words[1].tag, Tag::You | Tag::Comma)
        }) && sentence.has(Tag::Approved);
        let clauses = sentence.clauses();
        let heading = self.heading.filter(|_| sentence.has(Tag::Id));
        self.heading = heading;
        for (index, tokens) in clauses.iter().enumerate() {
            let marks = opening(tokens);
            let asks = sentence.form == Form::Question
                && (!marks.contains(&Tag::Break)
                    || is_inverted(tokens)
                    || !tokens.iter().any(|token| token.past))
                && (index + 1 == clauses.len()
                    || clauses[..=index].iter().any(|tokens| is_inverted(tokens)));
            // "Had both settled, you would have paid twice."
            let unreal = (index == 0 || (index == 1 && !marks.contains(&Tag::Break)))
                && sentence.tokens[0].tag == Tag::Auxiliary
                && clauses.len() > 1
                && sentence.has(Tag::May);
            let mut clause =
                Clause::new(tokens, asks || unreal || (continues && marks == [Tag::And]));
            hedged = clause.hedged || (hedged && !marks.contains(&Tag::Break));
            // "It has not, as yet, been completed": what governs the verb is in the clause before.
            let cut_short = index > 0
                && is_unfinished(clauses[index - 1])
                && !tokens
                    .iter()
                    .any(|token| token.tag.is_of_payments() || token.tag.is_finite_verb());
            // "It will be refunded, making $98 in all" still hangs on the condition.
            let verbless = !tokens.iter().any(|token| {
                token.tag.is_finite_verb() || matches!(token.tag, Tag::We | Tag::You | Tag::Will)
            });
            clause.hedged = hedged || (conditioned && verbless) || cut_short;
            continues = clause.conditional
                || (clause.stances.last().is_some_and(|stance| stance.mode == Mode::Supposed)
                    && clauses.get(index + 1).is_some_and(|next| {
                        next.get(1).is_some_and(|verb| {
                            !verb.past && (verb.tag.is_status() || verb.tag == Tag::Refund)
                        })
                    }));
            // "If you look, you will see the refund" makes the refund depend on nothing.
            conditioned |= clause.conditional
                && tokens.iter().any(|token| {
                    token.tag.is_status() || matches!(token.tag, Tag::May | Tag::Find)
                });
            self.clause(clause, heading, conditioned || awaited);
        }
        if sentence.form == Form::Heading {
            let lists = !sentence.has(Tag::Count) && !sentence.has(Tag::Id);
            self.heading =
                self.last_claim.filter(|claim| lists && claim.span.start >= sentence.span.start);
        }
    }

    fn clause(&mut self, clause: Clause<'_>, heading: Option<Claim>, conditioned: bool) {
        // An id that is not in the evidence is reported already, and nothing can be said of it.
        if clause.positions(Tag::Id).any(|at| clause.tokens[at].value == Value::None) {
            self.topic = None;
            return;
        }
        let mut claims =
            claims::read(&clause, self.topic.as_ref().is_some_and(|topic| topic.of_refund));
        if claims.is_empty() {
            claims.extend(self.implied(&clause, heading));
        }
        let speaks_of_payments =
            !claims.is_empty() || clause.tokens.iter().any(|token| token.tag.is_of_payments());
        self.obscure = self.unread_words(&clause, &claims)
            || claims.iter().any(|claim| claim.mode == Mode::Stated && !claim.direct);
        if !speaks_of_payments && !clause.has(&[Tag::Owed, Tag::Card]) {
            return;
        }
        self.last_claim = claims.last().copied().or(self.last_claim);
        let pool = self.ledger.narrow(&self.scope, clause.tokens);
        let subject = subject::read(&clause, &self.ledger, &self.scope, &pool, self.topic.as_ref());
        let extent = self.extent(&clause, &claims, &subject);
        let mut statement = Statement { clause, claims, pool, subject, extent };
        let counted = self.counts(&statement);
        let mut claims = statement.claims.clone();
        claims.sort_by_key(|claim| !claim.affirms());
        let mut sound = true;
        for claim in claims {
            match claim.mode {
                Mode::Stated if counted && claim.negated => {}
                Mode::Stated if claim.negated => self.denial(claim, &statement),
                Mode::Stated => sound &= self.affirmation(claim, &mut statement),
                Mode::Promised if !claim.negated && !conditioned => self.promise(claim, &statement),
                _ if claim.negated && !conditioned => self.refusal(claim, &statement),
                Mode::Supposed if !conditioned => self.presumption(claim, &statement),
                _ => {}
            }
            self.offered |= claim.status.is_of_refund()
                && claim.mode == Mode::Supposed
                && statement.clause.has(&[Tag::We, Tag::Asked, Tag::You]);
        }
        self.offered |= statement.clause.has(&[Tag::Asked, Tag::Requested, Tag::Unapproved]);
        if sound {
            self.amounts(&mut statement);
            self.details(&mut statement);
        }
        self.remember(statement);
    }

    /// The claim of a clause that leaves it to the one before, or to a heading.
    fn implied(&self, clause: &Clause<'_>, heading: Option<Claim>) -> Option<Claim> {
        let at = clause.tokens.iter().rposition(|token| token.tag != Tag::Filler)?;
        let (last, stance) = (clause.tokens[at], clause.stances[at]);
        let verb = if last.tag == Tag::Not { clause.before(at)? } else { last.tag };
        // "And so did the second", "as was the second".
        let word =
            clause.tokens.iter().position(|token| !matches!(token.tag, Tag::And | Tag::Comma))?;
        let inverted = matches!(clause.tokens[word].tag, Tag::Break | Tag::Preposition)
            && clause.after(word).is_some_and(Tag::is_finite_verb)
            && !clause.tags_after(word).any(|tag| tag == Tag::Preposition);
        let subject = clause.tokens.iter().any(|token| token.tag.is_of_payments());
        let verbs = clause.tokens.iter().filter(|token| token.tag.is_finite_verb()).count();
        if (verb.is_finite_verb() || inverted)
            && subject
            && verbs == 1
            && !clause.has(&[Tag::Plain, Tag::Unknown])
            && !clause.has(&[Tag::We, Tag::You, Tag::Find])
        {
            return self.last_claim.map(|claim| Claim {
                span: last.span,
                mode: stance.mode,
                negated: stance.negated,
                ..claim
            });
        }
        let id = clause.positions(Tag::Id).next()?;
        heading.map(|claim| Claim { span: clause.tokens[id].span, ..claim })
    }

    /// How much of the payment a refund is said to cover.
    fn extent(&self, clause: &Clause<'_>, claims: &[Claim], subject: &Subject) -> Extent {
        let figures = || {
            clause.positions(Tag::Amount).filter(|&at| {
                !clause.noun_after(at).is_some_and(Tag::is_payment_noun)
                    && !clause.prices_payment(at)
            })
        };
        let is_the_rest = |at: usize| {
            let rests = |index: &usize| {
                let payment = &self.ledger.payments[*index];
                let rest = Money::new(payment.refundable(), payment.currency);
                matches!(clause.tokens[at].value, Value::Figure(figure) if figure.is(rest))
                    && rest.amount < payment.captured
            };
            subject.payments.iter().any(rests)
        };
        let denied = claims.iter().any(|claim| claim.negated);
        // "Partly refunded, not fully".
        if !denied && clause.positions(Tag::InFull).any(|at| clause.stances[at].negated) {
            return Extent::Part;
        }
        if clause.has(&[Tag::InFull, Tag::Rest]) && figures().next().is_none()
            || (denied && figures().any(is_the_rest))
            || (clause.has(&[Tag::InFull])
                && clause.positions(Tag::InFull).any(|at| clause.after(at) != Some(Tag::Amount)))
        {
            Extent::Full
        } else if clause.has(&[Tag::InPart]) {
            Extent::Part
        } else if figures().next().is_some()
            || clause.has(&[Tag::Refund, Tag::Refunds])
            || clause.has(&[Tag::No, Tag::Neither, Tag::AtAll])
        {
            Extent::Figure
        } else {
            Extent::Unstated
        }
    }

    fn remember(&mut self, statement: Statement<'_>) {
        let Statement { clause, claims, mut subject, pool, .. } = statement;
        let names_refund = !subject.refunds.is_empty()
            || claims.iter().any(|claim| {
                claim.status.is_of_refund()
                    && (!claim.negated || (clause.has(&[Tag::Refund]) && !clause.has(&[Tag::No])))
            });
        if subject.reach == Reach::Unstated {
            let plural = clause.has(&[Tag::Payments, Tag::Entries, Tag::Twice]);
            if !names_refund && !plural && !clause.has(&[Tag::Payment, Tag::Entry, Tag::Amount]) {
                return;
            }
            subject.reach = if plural && pool.sure { Reach::Each } else { Reach::Some };
        }
        let several = clause.tokens.iter().any(|token| matches!(token.value, Value::Count(count) if count > 1 && count == subject.payments.len()));
        if several || subject.payments.len() == 1 {
            subject.reach = Reach::Each;
        }
        let of_refund = names_refund
            || (subject.inherited && self.topic.as_ref().is_some_and(|topic| topic.of_refund));
        self.topic = Some(Topic { subject, of_refund });
        self.topic_is_fresh = true;
    }
}

/// Whether a clause opens as a question does: "would you like", "was it".
fn is_inverted(tokens: &[Token]) -> bool {
    let first = tokens.get(opening(tokens).len());
    first.is_some_and(|token| {
        token.tag.is_finite_verb() || matches!(token.tag, Tag::Can | Tag::May | Tag::Will)
    })
}

/// Whether a clause ends on a negation or a modal that has no verb yet.
fn is_unfinished(tokens: &[Token]) -> bool {
    let mut words = tokens.iter().rev().map(|token| token.tag);
    let last = words.find(|tag| {
        !matches!(
            tag,
            Tag::Filler
                | Tag::Comma
                | Tag::Preposition
                | Tag::Plain
                | Tag::Unknown
                | Tag::The
                | Tag::Date
        )
    });
    matches!(last, Some(Tag::Not | Tag::Will | Tag::Can | Tag::May))
}
