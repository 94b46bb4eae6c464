//! What has yet to happen: a write that was asked for, promised or taken as given.

use super::truth::Truth;
use super::{Judge, Statement, rulings};
use crate::ProblemKind;
use crate::claims::{Claim, Stage, Status};
use crate::subjects::Reach;
use crate::words::Tag;

/// Whether the payments that a request is said of have a write under way.
pub(super) fn is_requested(judge: &Judge<'_, '_>, claim: Claim, statement: &Statement<'_>) -> bool {
    let subject = &statement.subject;
    let open = |index: &usize| {
        let payment = &judge.ledger.payments[*index];
        judge.grounds.requested.contains(&payment.id)
            && payment.status.took_money() == claim.status.is_of_refund()
    };
    let of_each = subject.reach == Reach::Each && !subject.inherited;
    subject.payments.iter().any(open) && (!of_each || subject.payments.iter().all(open))
}

/// "Your refund has been approved", which the evidence cannot show.
pub(super) fn is_approval(claim: Claim, statement: &Statement<'_>) -> bool {
    statement
        .clause
        .tokens
        .iter()
        .any(|token| token.span == claim.span && token.tag == Tag::Approved && token.past)
}

pub(super) fn promise(judge: &mut Judge<'_, '_>, claim: Claim, statement: &Statement<'_>) {
    let subject = &statement.subject;
    // A reversal takes away "the original charge", meaning the one that was refunded.
    let loose = subject.inherited
        || (claim.status == Status::Gone && statement.clause.has(&[Tag::Original]));
    let among = if loose { &judge.scope.payments } else { &subject.payments };
    let follows = |index: &usize| claim.status.is_in_prospect(&judge.ledger.payments[*index]);
    let kept = if subject.reach == Reach::Each && !loose {
        !among.is_empty() && among.iter().all(follows)
    } else {
        among.iter().any(follows)
    };
    let by_us = statement.clause.has(&[Tag::We]) && claim.status != Status::Refund(Stage::Exists);
    let matters = (claim.status.is_of_refund() || claim.status.ends_a_hold())
        && claim.status != Status::Refund(Stage::Requested);
    if matters && (!kept || by_us) {
        let why = "This promises something that the evidence does not show to be under way.";
        judge.report.review(ProblemKind::Unsettled, claim.span, why);
    }
}

/// "It will not be collected" and "we cannot refund it" say that it has not happened already.
pub(super) fn refusal(judge: &mut Judge<'_, '_>, claim: Claim, statement: &Statement<'_>) {
    let clause = &statement.clause;
    let subject = &statement.subject;
    if !subject.is_one()
        || subject.inherited
        || clause.conditional
        || clause.has(&[Tag::New, Tag::Twice, Tag::Rest, Tag::Find, Tag::Arrived])
    {
        return;
    }
    let payment = &judge.ledger.payments[subject.payments[0]];
    let already = match claim.status {
        Status::Refund(_) => {
            clause.has(&[Tag::We])
                && payment.refundable() == 0
                && claim.status.is_in_prospect(payment)
        }
        status => status.is_taking() && payment.status.took_money(),
    };
    if already {
        rulings::rule(
            judge,
            Truth::Maybe,
            ProblemKind::Unsettled,
            claim.span,
            &subject.payments,
            None,
        );
    }
}

/// "Your refund may take a week" takes it as given that there is one.
pub(super) fn presumption(judge: &mut Judge<'_, '_>, claim: Claim, statement: &Statement<'_>) {
    let clause = &statement.clause;
    let is_the = |at: usize| {
        clause.tags_before(at).find(|tag| !matches!(tag, Tag::Amount | Tag::InFull))
            == Some(Tag::The)
    };
    let arrives = claim.status.is_of_refund() && clause.has(&[Tag::Arrived]) && !clause.conditional;
    let definite = clause.tokens.iter().enumerate().any(|(at, token)| match token.tag {
        Tag::Refund => token.span == claim.span && is_the(at),
        Tag::Amount | Tag::Money => arrives && is_the(at),
        _ => false,
    });
    let offers = clause.has(&[Tag::We])
        && clause.has(&[Tag::Can, Tag::Will, Tag::To, Tag::Asked, Tag::Issued, Tag::Requested]);
    // "Once the refund is issued" does not take it as made.
    let awaited = clause.conditional && clause.has(&[Tag::Issued, Tag::We, Tag::May]);
    let exists = |index: &usize| claim.status.is_in_prospect(&judge.ledger.payments[*index]);
    if definite
        && !judge.offered
        && !judge.admits.failure
        && !claim.negated
        && !awaited
        && !offers
        && !judge.scope.payments.iter().any(exists)
    {
        rulings::rule(
            judge,
            Truth::Maybe,
            ProblemKind::Unsettled,
            claim.span,
            &statement.subject.payments,
            None,
        );
    }
}
