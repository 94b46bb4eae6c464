//! Reads a reply clause by clause, and holds each claim against the payments it is about.

use super::atoms::Span;
use super::claims::{self, Claim};
use super::clause::{Clause, Mode};
use super::report::Report;
use super::scope::{Ledger, Scope};
use super::sentences::{Form, Sentence, opening};
use super::status::{self, Admissions, Context, Extent, Stage, Status, Truth};
use super::subject::{self, Reach, Subject, Topic};
use super::tokens::{Token, Value};
use super::vocabulary::Tag;
use super::{Grounds, ProblemKind};
use crate::evidence::Completeness;

pub(super) struct Judge<'a, 'r> {
    pub grounds: &'a Grounds<'a>,
    pub ledger: Ledger<'a>,
    pub scope: Scope,
    pub report: &'r mut Report<'a>,
    pub topic: Option<Topic>,
    admits: Admissions,
    /// The reply says somewhere that a person has yet to decide.
    awaits_approval: bool,
    /// A refund has been offered or asked for, so "the refund" may be that one.
    offered: bool,
    /// What the last clause claimed, for one that leaves it out: "the second has been".
    last_claim: Option<Claim>,
    /// What a heading claims of each item below it.
    heading: Option<Claim>,
    /// The topic was set in this sentence.
    topic_is_fresh: bool,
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
        let undone = tokens.windows(3).any(|words| {
            words[0].tag == Tag::Not && words[1..].iter().any(|word| word.tag == Tag::Done)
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
            awaits_approval: says(&[Tag::Asked, Tag::Approved, Tag::Once, Tag::When])
                || tokens
                    .windows(2)
                    .any(|words| words[0].tag == Tag::We && words[1].tag == Tag::Will),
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
                && (index + 1 == clauses.len()
                    || clauses[..=index].iter().any(|tokens| is_inverted(tokens)));
            let mut clause = Clause::new(tokens, asks || (continues && marks == [Tag::And]));
            hedged = clause.hedged || (hedged && !marks.contains(&Tag::Break));
            clause.hedged = hedged;
            continues = clause.conditional
                || (clause.stances.last().is_some_and(|stance| stance.mode == Mode::Supposed)
                    && clauses.get(index + 1).is_some_and(|next| {
                        next.get(1).is_some_and(|verb| {
                            !verb.past && (verb.tag.is_status() || verb.tag == Tag::Refund)
                        })
                    }));
            conditioned |= clause.conditional;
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
        if !speaks_of_payments {
            return self.unread_words(&clause, &claims);
        }
        self.last_claim = claims.last().copied().or(self.last_claim);
        let pool = self.ledger.narrow(&self.scope, clause.tokens);
        let subject = subject::read(&clause, &self.ledger, &pool, self.topic.as_ref());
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
                _ => {}
            }
            self.offered |= claim.status.is_of_refund()
                && claim.mode == Mode::Supposed
                && statement.clause.has(&[Tag::We, Tag::Asked, Tag::You]);
        }
        self.offered |= statement.clause.has(&[Tag::Asked, Tag::Requested]);
        if sound {
            self.amounts(&mut statement);
            self.details(&mut statement);
        }
        self.unread_words(&statement.clause, &statement.claims);
        self.remember(statement);
    }

    /// The claim of a clause that leaves it to the one before, or to a heading.
    fn implied(&self, clause: &Clause<'_>, heading: Option<Claim>) -> Option<Claim> {
        let at = clause.tokens.iter().rposition(|token| token.tag != Tag::Filler)?;
        let (last, stance) = (clause.tokens[at], clause.stances[at]);
        let verb = if last.tag == Tag::Not { clause.before(at)? } else { last.tag };
        let inverted = clause.tag(0) == Some(Tag::Break)
            && clause.after(0).is_some_and(Tag::is_finite_verb)
            && !clause.has(&[Tag::Preposition, Tag::Unknown, Tag::Plain]);
        let subject = clause.tokens.iter().any(|token| token.tag.is_of_payments());
        if (verb.is_finite_verb() || inverted)
            && subject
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
                let rest = crate::money::Money::new(payment.refundable(), payment.currency);
                matches!(clause.tokens[at].value, Value::Figure(figure) if figure.is(rest))
                    && rest.amount < payment.captured
            };
            subject.payments.iter().any(rests)
        };
        let denied = claims.iter().any(|claim| claim.negated);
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
            || clause.has(&[Tag::No, Tag::AtAll])
        {
            Extent::Figure
        } else {
            Extent::Unstated
        }
    }

    pub(super) fn context<'s>(&self, claim: Claim, statement: &'s Statement<'_>) -> Context<'s> {
        let (current, negated) = (claim.current, claim.negated);
        Context {
            refunds: &statement.subject.refunds,
            extent: statement.extent,
            current,
            negated,
            admits: self.admits,
        }
    }

    pub(super) fn truth(&self, claim: Claim, statement: &Statement<'_>, index: usize) -> Truth {
        claim.status.holds(index, &self.ledger.payments[index], &self.context(claim, statement))
    }

    /// Narrows the subject to the payments that bear the claim out. False if none can.
    fn affirmation(&mut self, claim: Claim, statement: &mut Statement<'_>) -> bool {
        let subject = &statement.subject;
        let truths: Vec<Truth> =
            subject.payments.iter().map(|&index| self.truth(claim, statement, index)).collect();
        let best = truths.iter().copied().max().unwrap_or(Truth::No);
        let mut truth = if subject.reach == Reach::Each {
            truths.iter().copied().min().unwrap_or(Truth::No)
        } else {
            best
        };
        let with = |wanted: Truth| -> Vec<usize> {
            subject
                .payments
                .iter()
                .zip(&truths)
                .filter(|(_, truth)| **truth == wanted)
                .map(|(index, _)| *index)
                .collect()
        };
        let meant = with(truth);
        let exists = claim.status == Status::Refund(Stage::Exists);
        let requested = claim.status == Status::Refund(Stage::Requested);
        if truth == Truth::No
            && ((exists && self.offered)
                || (requested && self.awaits_approval && !self.is_approval(claim, statement)))
        {
            return true;
        }
        let elsewhere = || {
            subject.reach != Reach::Each
                && !statement.clause.has(&[Tag::Amount, Tag::Date])
                && (0..self.ledger.payments.len())
                    .any(|index| self.truth(claim, statement, index) == Truth::Yes)
        };
        let loosely_named = best == Truth::Yes
            && statement.clause.has(&[Tag::Id])
            && !statement.clause.has(&[Tag::And, Tag::Comma, Tag::Both]);
        // "It failed" may be said of a refund that an earlier clause only hinted at.
        let of_its_refund = subject.inherited
            && claim.status == Status::Failed
            && meant.iter().any(|&index| {
                self.truth(
                    Claim { status: Status::Refund(Stage::Failed), ..claim },
                    statement,
                    index,
                ) == Truth::Yes
            });
        let guessed = of_its_refund
            || !subject.sure
                && (subject.reach == Reach::Each && best > Truth::No
                    || subject.is_one()
                    || (claim.status.is_completion() && best == Truth::Yes));
        if guessed
            || (truth == Truth::No && (claim.unsure || requested || loosely_named || elsewhere()))
        {
            truth = Truth::Maybe;
        }
        let completion = claim.status.is_completion();
        let doubted = meant
            .iter()
            .any(|&index| self.grounds.in_doubt.contains(&self.ledger.payments[index].id));
        if completion && doubted && claim.status != Status::Mended {
            let why = "The outcome of a write on this payment is not known yet, so it cannot be called done.";
            self.report.block(ProblemKind::FalseCompletion, claim.span, why, None);
        } else if completion && self.grounds.stale && truth > Truth::No {
            let why = "The provider could not be read just now, so nothing can be called done.";
            self.report.block(ProblemKind::Stale, claim.span, why, None);
        } else {
            let kind =
                if completion { ProblemKind::FalseCompletion } else { ProblemKind::WrongStatus };
            let one_word = subject.is_one()
                && (!claim.status.is_of_refund() || !statement.clause.has(&[Tag::We, Tag::Refund]))
                && subject.refunds.is_empty();
            let fix = meant
                .first()
                .filter(|_| one_word)
                .and_then(|&index| status::word_for(self.ledger.payments[index].status));
            self.rule(truth, kind, claim.span, &meant, fix.map(str::to_owned));
        }
        if statement.subject.reach != Reach::Each && best > Truth::No {
            statement.subject.payments = meant;
            statement.subject.reach = Reach::Some;
        }
        truth > Truth::No
    }

    /// "Your refund has been approved", which the evidence cannot show.
    fn is_approval(&self, claim: Claim, statement: &Statement<'_>) -> bool {
        statement
            .clause
            .tokens
            .iter()
            .any(|token| token.span == claim.span && token.tag == Tag::Approved && token.past)
    }

    fn denial(&mut self, claim: Claim, statement: &Statement<'_>) {
        let (clause, subject) = (&statement.clause, &statement.subject);
        let truth_of = |index: &usize| self.truth(claim, statement, *index).opposite();
        let of_all = |payments: &[usize]| payments.iter().map(truth_of).min().unwrap_or(Truth::Yes);
        let mut meant = subject.payments.clone();
        let universal = clause.has(&[Tag::No, Tag::Neither, Tag::AtAll]);
        let mut truth = match subject.reach {
            Reach::Some if !universal || subject.inherited => {
                let best = meant.iter().map(truth_of).max().unwrap_or(Truth::Yes);
                meant.retain(|index| truth_of(index) == best);
                best
            }
            _ => of_all(&meant),
        };
        if truth != Truth::Yes && subject.reach == Reach::Unstated && !clause.has(&[Tag::AtAll]) {
            // "The first was voided, so no money was taken" denies it of the first alone.
            let topic = self.topic.as_ref().filter(|topic| {
                !topic.subject.payments.is_empty() && of_all(&topic.subject.payments) == Truth::Yes
            });
            let singular = clause
                .positions(Tag::The)
                .any(|at| matches!(clause.noun_after(at), Some(Tag::Payment | Tag::Entry)));
            if let Some(topic) = topic {
                let plainly = clause.has(&[Tag::It])
                    || (!claim.status.is_of_refund() && self.topic_is_fresh)
                    || (claim.status.is_taking() && !clause.has(&[Tag::You]));
                (truth, meant) = (
                    if plainly { Truth::Yes } else { Truth::Maybe },
                    topic.subject.payments.clone(),
                );
            } else if singular
                && claim.status.is_taking()
                && meant.iter().any(|index| truth_of(index) == Truth::Yes)
            {
                truth = Truth::Maybe;
            }
        }
        // "The first refund did not go through", where a second did.
        let one_of_several = clause.has(&[Tag::Refund])
            && !universal
            && subject.refunds.is_empty()
            && meant.iter().any(|&index| self.ledger.payments[index].refunds.len() > 1);
        if (truth == Truth::No && (claim.unsure || one_of_several || !subject.sure))
            || (!subject.sure && subject.is_one())
        {
            truth = Truth::Maybe;
        }
        if truth == Truth::No {
            meant.retain(|index| truth_of(index) == Truth::No);
        }
        let doubted = meant
            .iter()
            .any(|&index| self.grounds.in_doubt.contains(&self.ledger.payments[index].id));
        if truth == Truth::Yes
            && doubted
            && (claim.status.is_completion() || claim.status.is_of_refund())
        {
            let why = "The outcome of a write on this payment is not known yet. It may have gone through.";
            return self.report.review(ProblemKind::FalseDenial, claim.span, why);
        }
        self.rule_on_denial(truth, claim.span, &meant);
    }

    fn promise(&mut self, claim: Claim, statement: &Statement<'_>) {
        let subject = &statement.subject;
        let among = if subject.inherited { &self.scope.payments } else { &subject.payments };
        let follows = |index: &usize| claim.status.is_in_prospect(&self.ledger.payments[*index]);
        let kept = if subject.reach == Reach::Each && !subject.inherited {
            !among.is_empty() && among.iter().all(follows)
        } else {
            among.iter().any(follows)
        };
        let by_us =
            statement.clause.has(&[Tag::We]) && claim.status != Status::Refund(Stage::Exists);
        let matters = (claim.status.is_of_refund() || claim.status.ends_a_hold())
            && claim.status != Status::Refund(Stage::Requested);
        if matters && (!kept || by_us) {
            let why = "This promises something that the evidence does not show to be under way.";
            self.report.review(ProblemKind::Unsettled, claim.span, why);
        }
    }

    pub(super) fn rule_on_denial(&mut self, truth: Truth, span: Span, payments: &[usize]) {
        if truth == Truth::Yes && self.grounds.completeness != Completeness::Complete {
            let why = "The lookup did not cover everything, so it cannot rule this out.";
            return self.report.review(ProblemKind::FalseDenial, span, why);
        }
        self.rule(truth, ProblemKind::FalseDenial, span, payments, None);
    }

    pub(super) fn rule(
        &mut self,
        truth: Truth,
        kind: ProblemKind,
        span: Span,
        payments: &[usize],
        fix: Option<String>,
    ) {
        if truth == Truth::Yes {
            return self.report.verified(span, payments);
        }
        let shown: Vec<String> = payments
            .iter()
            .take(3)
            .map(|&index| status::describe(&self.ledger.payments[index]))
            .collect();
        let evidence = match shown.as_slice() {
            [] => "It holds no such payment.".to_owned(),
            _ => format!("It shows {}.", shown.join("; ")),
        };
        if truth == Truth::No {
            self.report.block(
                kind,
                span,
                format!("The evidence does not bear this out. {evidence}"),
                fix,
            );
        } else {
            self.report.review(
                ProblemKind::Unsettled,
                span,
                format!("The evidence does not settle this. {evidence}"),
            );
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
