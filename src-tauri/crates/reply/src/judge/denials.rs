//! Holds a denial against every payment that it may be about.

use super::truth::{self, Truth};
use super::{Judge, Statement, details, rulings};
use crate::ProblemKind;
use crate::claims::{Claim, Stage, Status};
use crate::subjects::Reach;
use crate::words::Tag;

pub(super) fn denial(judge: &mut Judge<'_, '_>, claim: Claim, statement: &Statement<'_>) {
    let clause = &statement.clause;
    let subject = &statement.subject;
    let truth_of = |index: &usize| truth::truth(judge, claim, statement, *index).opposite();
    let of_all = |payments: &[usize]| payments.iter().map(truth_of).min().unwrap_or(Truth::Yes);
    let mut meant = subject.payments.clone();
    // "Nothing was taken from the card ending 9995" denies it of that card alone.
    let on_card = |index: &usize| {
        clause
            .positions(Tag::Digits)
            .any(|at| details::agrees(judge, &clause.tokens[at], *index) == Some(true))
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
        let topic = judge.topic.as_ref().filter(|topic| {
            !topic.subject.payments.is_empty() && of_all(&topic.subject.payments) == Truth::Yes
        });
        let singular = (0..clause.tokens.len()).any(|at| {
            matches!(clause.tokens[at].tag, Tag::The | Tag::This | Tag::Relative)
                && matches!(clause.noun_after(at), Some(Tag::Payment | Tag::Entry | Tag::Money))
        });
        if let Some(topic) = topic.filter(|_| judge.topic_is_fresh || !clause.has(&[Tag::Find])) {
            let plainly = clause.has(&[Tag::It])
                || (!claim.status.is_of_refund() && judge.topic_is_fresh)
                || (claim.status.is_taking() && !clause.has(&[Tag::You]));
            truth = if plainly { Truth::Yes } else { Truth::Maybe };
            meant = topic.subject.payments.clone();
        } else if (singular || clause.tokens.iter().take(2).any(|token| token.tag == Tag::Amount))
            && claim.status.is_taking()
            && meant.iter().any(|index| truth_of(index) == Truth::Yes)
        {
            truth = Truth::Maybe;
        }
    }
    // A denial that points at no payment may be meant of them all.
    let is_unbounded = subject.reach == Reach::Unstated && !clause.has(&[Tag::Amount, Tag::Date]);
    if is_unbounded && claim.status.is_of_refund() && meant == subject.payments {
        truth = truth.min(of_all(&judge.ledger.all()).max(Truth::Maybe));
    }
    // "The first refund did not go through", where a second did.
    let one_of_several = clause.has(&[Tag::Refund])
        && !universal
        && subject.refunds.is_empty()
        && meant.iter().any(|&index| judge.ledger.payments[index].refunds.len() > 1);
    // "Your refund is not complete yet" is said of the one that is pending.
    let pending = Claim { status: Status::Refund(Stage::Pending), negated: false, ..claim };
    let is_pending = |index: &usize| truth::truth(judge, pending, statement, *index) == Truth::Yes;
    if claim.status == Status::Refund(Stage::Done)
        && clause.has(&[Tag::Refund])
        && clause.has(&[Tag::Done, Tag::Settled])
        && !universal
        && meant.iter().any(is_pending)
    {
        meant.retain(is_pending);
        truth = Truth::Yes;
    }
    // In "it has not gone through", "it" is certain only if it stands for one payment that was named.
    let pronoun = clause.has(&[Tag::It, Tag::They, Tag::Count])
        && !clause.has(&[Tag::Payment, Tag::Payments, Tag::Refund]);
    let of_refund = judge.topic_is_refund();
    let vague = if subject.inherited {
        !subject.named || of_refund && subject.refunds.is_empty()
    } else {
        pronoun && !subject.named
    };
    // "Nothing is pending" covers refunds too.
    if claim.status == Status::Pending
        && clause.has(&[Tag::No])
        && !clause.has(&[Tag::Payment, Tag::Payments])
        && meant.iter().any(is_pending)
    {
        truth = truth.min(Truth::Maybe);
    }
    if (truth == Truth::No && (claim.unsure || one_of_several || vague || !subject.sure))
        || (!subject.sure && subject.is_one())
    {
        truth = Truth::Maybe;
    }
    if truth == Truth::No {
        meant.retain(|index| truth_of(index) == Truth::No);
    }
    let doubted = truth::any_in_doubt(judge, &meant);
    if truth == Truth::Yes
        && doubted
        && (claim.status.is_completion() || claim.status.is_of_refund())
    {
        let why =
            "The outcome of a write on this payment is not known yet. It may have gone through.";
        return judge.report.review(ProblemKind::FalseDenial, claim.span, why);
    }
    rulings::rule_on_denial(judge, truth, claim.span, &meant);
}
