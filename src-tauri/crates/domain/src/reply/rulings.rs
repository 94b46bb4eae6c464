//! Holds a claim against the payments it is about: as affirmed, denied or promised.

use super::ProblemKind;
use super::atoms::Span;
use super::claims::Claim;
use super::clause::Mode;
use super::judge::{Judge, Statement};
use super::status::{self, Context, Stage, Status, Truth};
use super::subject::Reach;
use super::vocabulary::Tag;
use crate::evidence::Completeness;

impl Judge<'_, '_> {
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
    pub(super) fn affirmation(&mut self, claim: Claim, statement: &mut Statement<'_>) -> bool {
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
        let request = claim.status.is_request();
        let awaited =
            request && !self.is_approval(claim, statement) && self.is_requested(claim, statement);
        let offered =
            claim.status == Status::Refund(Stage::Exists) && self.offered && truth == Truth::No;
        if awaited || offered || (request && truth == Truth::No) {
            if !awaited && !offered {
                let why = "No write on this payment bears this out. Propose it first, or confirm that it was asked for elsewhere.";
                self.report.review(ProblemKind::Unsettled, claim.span, why);
            }
            // It is the write that was asked for, which no evidence can hold yet.
            let same = statement.claims.iter_mut().filter(|each| each.span == claim.span);
            same.for_each(|each| each.mode = Mode::Supposed);
            return true;
        }
        // In "it was declined and then charged again" the subject is left out, and may have changed.
        let left_out = subject.inherited
            && !statement.clause.has(&[Tag::It, Tag::They, Tag::This, Tag::Relative]);
        let elsewhere = || {
            (left_out
                || (subject.reach != Reach::Each
                    && !statement.clause.has(&[Tag::Amount, Tag::Date])))
                && (0..self.ledger.payments.len())
                    .any(|index| self.truth(claim, statement, index) == Truth::Yes)
        };
        let loosely_named = best == Truth::Yes
            && statement.clause.has(&[Tag::Id])
            && !statement.clause.has(&[Tag::And, Tag::Comma, Tag::Both]);
        let of_its_refund = self.differs_for_its_refund(claim, statement, &meant, truth);
        // "It went through", with nothing for "it" to stand for.
        let dangling = claim.status == Status::Settled
            && subject.reach == Reach::Unstated
            && statement.clause.has(&[Tag::It])
            && self.topic.is_none()
            && truths.len() > 1
            && !statement.clause.has(&[Tag::Amount, Tag::Payment, Tag::Once]);
        // "Your payment failed", where another went through.
        let sweeping = claim.status == Status::Failed
            && subject.reach == Reach::Unstated
            && truths.contains(&Truth::No)
            && best == Truth::Yes
            && statement.clause.has(&[Tag::Payment])
            && statement.clause.tokens.iter().map(|token| token.tag).all(|tag| {
                matches!(tag, Tag::The | Tag::Payment | Tag::Failed) || tag.is_finite_verb()
            });
        let guessed = dangling
            || sweeping
            || of_its_refund
            || !subject.sure
                && (subject.reach == Reach::Each && best > Truth::No
                    || subject.is_one()
                    || (claim.status.is_completion() && best == Truth::Yes));
        if guessed || (truth == Truth::No && (claim.unsure || loosely_named || elsewhere())) {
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

    /// "It failed" and "the second one went through" may be said of a refund as well as of a payment.
    fn differs_for_its_refund(
        &self,
        claim: Claim,
        statement: &Statement<'_>,
        meant: &[usize],
        truth: Truth,
    ) -> bool {
        let clause = &statement.clause;
        let Some(status) = claim.status.of_a_refund() else { return false };
        let unpicked =
            truth == Truth::No && statement.subject.reach == Reach::Unstated && self.topic_is_fresh;
        if clause.has(&[Tag::Payments, Tag::Id, Tag::Hold, Tag::Duplicate])
            || (clause.has(&[Tag::Payment]) && !unpicked)
        {
            return false;
        }
        let holds =
            |index: &usize| self.truth(Claim { status, ..claim }, statement, *index) == Truth::Yes;
        let after_refund = self.topic.as_ref().is_some_and(|topic| topic.of_refund);
        match truth {
            Truth::No if clause.has(&[Tag::Entry]) => self.scope.payments.iter().any(holds),
            Truth::No => {
                (statement.subject.inherited || after_refund || clause.has(&[Tag::It]))
                    && meant.iter().any(holds)
            }
            _ => {
                after_refund
                    && clause.has(&[Tag::Second, Tag::Last, Tag::Other, Tag::New])
                    && !meant.iter().any(holds)
            }
        }
    }

    pub(super) fn denial(&mut self, claim: Claim, statement: &Statement<'_>) {
        let (clause, subject) = (&statement.clause, &statement.subject);
        let truth_of = |index: &usize| self.truth(claim, statement, *index).opposite();
        let of_all = |payments: &[usize]| payments.iter().map(truth_of).min().unwrap_or(Truth::Yes);
        let mut meant = subject.payments.clone();
        // "Nothing was taken from the card ending 9995" denies it of that card alone.
        let on_card = |index: &usize| {
            clause
                .positions(Tag::Digits)
                .any(|at| self.agrees(&clause.tokens[at], *index) == Some(true))
        };
        if subject.reach != Reach::Each && meant.iter().any(on_card) {
            meant.retain(on_card);
        }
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
            let singular = clause.positions(Tag::The).any(|at| {
                matches!(clause.noun_after(at), Some(Tag::Payment | Tag::Entry | Tag::Money))
            });
            if let Some(topic) = topic.filter(|_| self.topic_is_fresh || !clause.has(&[Tag::Find]))
            {
                let plainly = clause.has(&[Tag::It])
                    || (!claim.status.is_of_refund() && self.topic_is_fresh)
                    || (claim.status.is_taking() && !clause.has(&[Tag::You]));
                (truth, meant) = (
                    if plainly { Truth::Yes } else { Truth::Maybe },
                    topic.subject.payments.clone(),
                );
            } else if (singular
                || clause.tokens.iter().take(2).any(|token| token.tag == Tag::Amount))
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
        // "Your refund is not complete yet" is said of the one that is pending.
        let pending = Claim { status: Status::Refund(Stage::Pending), negated: false, ..claim };
        let is_pending = |index: &usize| self.truth(pending, statement, *index) == Truth::Yes;
        if claim.status == Status::Refund(Stage::Done)
            && clause.has(&[Tag::Refund])
            && clause.has(&[Tag::Done, Tag::Settled])
            && !universal
            && meant.iter().any(is_pending)
        {
            meant.retain(is_pending);
            truth = Truth::Yes;
        }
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
        if truth == Truth::No && !self.obscure {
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
}
