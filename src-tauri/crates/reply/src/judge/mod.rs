//! Stage 5: holds each clause against the evidence, keeping track of what "it" and "the other"
//! stand for. Each module here gives the [`Judge`] its rules for one kind of statement.

mod affirmations;
mod amounts;
pub mod answers;
mod billing;
mod certainty;
mod counts;
mod denials;
mod details;
mod ellipsis;
mod extent;
mod prospects;
mod rulings;
mod timelines;
mod truth;
mod unread;

use self::answers::Answers;
use self::billing::{Setting, Thread};
use self::extent::Extent;
use crate::Grounds;
use crate::claims::{self, Admissions, Claim, Status};
use crate::report::Report;
use crate::sentences::{Clause, Form, Mode, Sentence, opening};
use crate::span::Span;
use crate::subjects::{Ledger, Reach, Scope, Subject, Topic, subject};
use crate::words::{Tag, Token, Value};

pub struct Judge<'a, 'r> {
    grounds: &'a Grounds<'a>,
    chars: &'a [char],
    ledger: Ledger<'a>,
    scope: Scope,
    report: &'r mut Report<'a>,
    topic: Option<Topic>,
    admits: Admissions,
    /// The clause has one reading, so a contradiction in it can block.
    plain: bool,
    /// Answers such as "No, it wasn't", which lean on the rest of the reply.
    answers: Vec<Span>,
    /// Those of this sentence, which has yet to bear them out.
    answered: Answers,
    /// The reply says somewhere what became of a payment.
    explains: bool,
    /// A refund has been offered or asked for, so "the refund" may be that one.
    offered: bool,
    /// What the last clause claimed, for one that leaves it out: "the second has been".
    last_claim: Option<Claim>,
    /// What a heading claims of each item below it.
    heading: Option<Claim>,
    /// The topic was set in this sentence.
    topic_is_fresh: bool,
    thread: Thread,
}

/// One clause, read.
struct Statement<'a> {
    clause: Clause<'a>,
    claims: Vec<Claim>,
    /// What the clause's amounts and dates leave of the reply's scope.
    pool: Scope,
    subject: Subject,
    extent: Extent,
}

impl<'a, 'r> Judge<'a, 'r> {
    pub fn new(
        grounds: &'a Grounds<'a>,
        chars: &'a [char],
        tokens: &[Token],
        sentences: &[Sentence<'_>],
        report: &'r mut Report<'a>,
    ) -> Self {
        let ledger = Ledger::new(grounds.payments, grounds.findings);
        Self {
            grounds,
            chars,
            scope: ledger.scope(tokens),
            ledger,
            report,
            topic: None,
            admits: Admissions::of(sentences),
            plain: false,
            answers: Vec::new(),
            answered: Answers::default(),
            explains: false,
            offered: false,
            last_claim: None,
            heading: None,
            topic_is_fresh: false,
            thread: Thread::default(),
        }
    }

    pub fn sentence(&mut self, sentence: &Sentence<'_>) {
        if sentence.form == Form::TableHead {
            return unread::table_head(self, sentence);
        }
        self.topic_is_fresh = false;
        let mut continues = false;
        let mut conditioned = false;
        let mut hedged = false;
        let awaited = sentence.tokens.windows(2).any(|words| {
            matches!(words[0].tag, Tag::Once | Tag::When | Tag::Condition)
                && !matches!(words[1].tag, Tag::You | Tag::Comma)
        }) && sentence.has(Tag::Approved);
        let qualified = [Tag::Condition, Tag::When, Tag::Once].iter().any(|tag| sentence.has(*tag));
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
            let setting = Setting { conditioned: conditioned || awaited, qualified };
            if billing::billing(self, &clause, setting) {
                self.pass_over(clause);
            } else {
                self.clause(clause, heading, setting.conditioned);
            }
        }
        answers::settle(self, sentence);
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
        // Where there is a refund, a reply that opens with "it is still pending" is about the refund.
        let opens_on_refund = || {
            let has_refund = |&index: &usize| !self.ledger.payments[index].refunds.is_empty();
            clause.has(&[Tag::It]) && self.scope.payments.iter().any(has_refund)
        };
        let of_refund = self.topic.as_ref().map_or_else(opens_on_refund, |topic| topic.of_refund);
        let mut claims = claims::claims(&clause, of_refund);
        // After talk of a dispute, "while it is open" is said of the dispute.
        let of_dispute = self.last_claim.is_some_and(|claim| claim.status == Status::Disputed);
        if of_dispute && clause.has(&[Tag::It]) && clause.has(&[Tag::Open]) {
            let open = claims.iter_mut().filter(|claim| claim.status.is_open());
            open.for_each(|claim| claim.status = Status::Disputed);
        }
        let elided = claims.is_empty();
        if elided {
            claims.extend(ellipsis::implied(self, &clause, heading));
        }
        let speaks_of_payments =
            !claims.is_empty() || clause.tokens.iter().any(|token| token.tag.is_of_payments());
        answers::note(self, &clause, &claims);
        timelines::refund_timeline(self, &clause, &claims);
        let unread = unread::unread(self, &clause, &claims);
        self.plain = !unread && certainty::is_plain(self, &clause, &claims);
        self.explains |= claims.iter().any(|claim| claim.mode == Mode::Stated);
        if !speaks_of_payments
            && !clause.has(&[Tag::Owed, Tag::Card])
            && !clause.has_shade(Tag::Correct)
        {
            return;
        }
        self.last_claim = claims.last().copied().or(self.last_claim);
        let pool = self.ledger.narrow(&self.scope, clause.tokens);
        let subject = subject(&clause, &self.ledger, &self.scope, &pool, self.topic.as_ref());
        // In "and so has your order", the new subject is nothing that the evidence holds.
        if elided && subject.inherited && !clause.has(&[Tag::It, Tag::They]) {
            claims.iter_mut().for_each(|claim| claim.status = Status::Unknowable);
        }
        let extent = extent::extent(self, &clause, &claims, &subject);
        let mut statement = Statement { clause, claims, pool, subject, extent };
        affirmations::reread_as_refund(self, &mut statement);
        let rulings = self.report.len();
        let counted = counts::counts(self, &statement);
        self.explains |= statement.clause.has(&[Tag::Payment, Tag::Payments])
            && statement.clause.has(&[Tag::Count, Tag::Find]);
        let mut claims = statement.claims.clone();
        claims.sort_by_key(|claim| !claim.affirms());
        let mut sound = true;
        for claim in claims {
            match claim.mode {
                Mode::Stated
                    if claim.negated
                        && (counted || amounts::denies_a_figure(self, claim, &statement)) => {}
                Mode::Stated if claim.negated => denials::denial(self, claim, &statement),
                Mode::Stated => sound &= affirmations::affirmation(self, claim, &mut statement),
                Mode::Promised if !claim.negated && !conditioned => {
                    prospects::promise(self, claim, &statement)
                }
                _ if claim.negated && !conditioned => prospects::refusal(self, claim, &statement),
                Mode::Supposed if !conditioned || statement.clause.conditional => {
                    prospects::presumption(self, claim, &statement)
                }
                _ => {}
            }
            self.offered |= claim.status.is_of_refund()
                && claim.mode == Mode::Supposed
                && statement.clause.has(&[Tag::We, Tag::Asked, Tag::You]);
        }
        if self.report.len() == rulings {
            unread::unread_denial(self, &statement.clause);
        }
        self.offered |= statement.clause.has(&[Tag::Asked, Tag::Requested, Tag::Unapproved]);
        if sound {
            amounts::amounts(self, &mut statement);
            details::details(self, &mut statement);
        }
        self.remember(statement);
    }

    /// It claims nothing of a payment, but "it" in the next clause may still point into it.
    fn pass_over(&mut self, clause: Clause<'_>) {
        let pool = self.ledger.narrow(&self.scope, clause.tokens);
        let subject = subject(&clause, &self.ledger, &self.scope, &pool, self.topic.as_ref());
        let extent = extent::extent(self, &clause, &[], &subject);
        self.remember(Statement { clause, claims: Vec::new(), pool, subject, extent });
    }

    /// Whether "it" would stand for a refund.
    fn topic_is_refund(&self) -> bool {
        self.topic.as_ref().is_some_and(|topic| topic.of_refund)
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
        // In "ch_1 was replaced by ch_2, which settled", the next clause may mean either.
        subject.named &= !clause.has(&[Tag::Compare]);
        let of_refund = names_refund || (subject.inherited && self.topic_is_refund());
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

/// The payments that a clause compares: those it names, or else all that the reply is about.
fn compared(judge: &Judge<'_, '_>, statement: &Statement<'_>) -> Vec<usize> {
    let named = Some(&statement.subject)
        .filter(|subject| subject.reach == Reach::Each && subject.payments.len() > 1);
    named.map_or(&judge.scope.payments, |subject| &subject.payments).clone()
}
