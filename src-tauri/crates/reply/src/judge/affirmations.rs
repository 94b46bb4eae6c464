//! Holds what a clause says did happen against the payments that it is about.

use super::rulings::{self, word_for};
use super::truth::{self, Truth};
use super::{Judge, Statement, prospects};
use crate::ProblemKind;
use crate::claims::{Claim, Stage, Status};
use crate::sentences::Mode;
use crate::subjects::Reach;
use crate::words::Tag;

/// Narrows the subject to the payments that bear the claim out. False if none can.
pub(super) fn affirmation(
    judge: &mut Judge<'_, '_>,
    claim: Claim,
    statement: &mut Statement<'_>,
) -> bool {
    let subject = &statement.subject;
    let truths: Vec<Truth> = subject
        .payments
        .iter()
        .map(|&index| truth::truth(judge, claim, statement, index))
        .collect();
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
    let awaited = request
        && !prospects::is_approval(claim, statement)
        && prospects::is_requested(judge, claim, statement);
    let offered =
        claim.status == Status::Refund(Stage::Exists) && judge.offered && truth == Truth::No;
    if awaited || offered || (request && truth == Truth::No) {
        if !awaited && !offered {
            let why = "No write on this payment bears this out. Propose it first, or confirm that it was asked for elsewhere.";
            judge.report.review(ProblemKind::Unsettled, claim.span, why);
        }
        // It is the write that was asked for, which no evidence can hold yet.
        let same = statement.claims.iter_mut().filter(|each| each.span == claim.span);
        same.for_each(|each| each.mode = Mode::Supposed);
        return true;
    }
    // In "it was declined and then charged again" the subject is left out, and may have changed.
    let left_out =
        subject.inherited && !statement.clause.has(&[Tag::It, Tag::They, Tag::This, Tag::Relative]);
    let pinned = (subject.named && !left_out)
        || (subject.reach != Reach::Each && statement.clause.has(&[Tag::Amount, Tag::Date]));
    let elsewhere = || {
        !pinned
            && (0..judge.ledger.payments.len())
                .any(|index| truth::truth(judge, claim, statement, index) > Truth::No)
    };
    let of_its_refund = differs_for_its_refund(judge, claim, statement, &meant, truth);
    // "It went through", with nothing for "it" to stand for.
    let dangling = claim.status == Status::Settled
        && subject.reach == Reach::Unstated
        && statement.clause.has(&[Tag::It])
        && judge.topic.is_none()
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
    if guessed || (truth == Truth::No && (claim.unsure || elsewhere())) {
        truth = Truth::Maybe;
    }
    let completion = claim.status.is_completion();
    let doubted = truth::any_in_doubt(judge, &meant);
    if completion && doubted && claim.status != Status::Mended {
        let why =
            "The outcome of a write on this payment is not known yet, so it cannot be called done.";
        judge.report.block(ProblemKind::FalseCompletion, claim.span, why, None);
    } else if completion && judge.grounds.stale && truth > Truth::No {
        let why = "The provider could not be read just now, so nothing can be called done.";
        judge.report.block(ProblemKind::Stale, claim.span, why, None);
    } else {
        let kind = if completion { ProblemKind::FalseCompletion } else { ProblemKind::WrongStatus };
        let one_word = subject.is_one()
            && (!claim.status.is_of_refund() || !statement.clause.has(&[Tag::We, Tag::Refund]))
            && subject.refunds.is_empty();
        let fix = meant
            .first()
            .filter(|_| one_word)
            .and_then(|&index| word_for(judge.ledger.payments[index].status));
        rulings::rule(judge, truth, kind, claim.span, &meant, fix.map(str::to_owned));
    }
    if statement.subject.reach != Reach::Each && best > Truth::No {
        statement.subject.payments = meant;
        statement.subject.reach = Reach::Some;
    }
    truth > Truth::No
}

/// A bare "it failed" or "still pending" is said of a refund, if no payment fits and a refund does.
pub(super) fn reread_as_refund(judge: &Judge<'_, '_>, statement: &mut Statement<'_>) {
    let [claim] = statement.claims[..] else { return };
    let Some(status) = claim.status.of_a_refund() else { return };
    let has_noun = statement.clause.tokens.iter().any(|token| {
        token.tag.is_payment_noun() || matches!(token.tag, Tag::Amount | Tag::Count | Tag::Hold)
    });
    let any = |claim: Claim| {
        judge
            .scope
            .payments
            .iter()
            .any(|&index| truth::truth(judge, claim, statement, index) == Truth::Yes)
    };
    if claim.affirms()
        && !has_noun
        && !statement.subject.named
        && !any(claim)
        && any(Claim { status, ..claim })
    {
        statement.claims[0].status = status;
    }
}

/// "It failed" and "the second one went through" may be said of a refund as well as of a payment.
fn differs_for_its_refund(
    judge: &Judge<'_, '_>,
    claim: Claim,
    statement: &Statement<'_>,
    meant: &[usize],
    truth: Truth,
) -> bool {
    let clause = &statement.clause;
    let Some(status) = claim.status.of_a_refund() else { return false };
    let holds = |index: &usize| {
        truth::truth(judge, Claim { status, ..claim }, statement, *index) == Truth::Yes
    };
    let after_refund = judge.topic_is_refund();
    match truth {
        _ if clause.has(&[Tag::Payments, Tag::Id, Tag::Hold, Tag::Duplicate]) => false,
        Truth::No => {
            !(statement.subject.named && clause.has(&[Tag::Payment]))
                && judge.scope.payments.iter().any(holds)
        }
        _ => {
            after_refund
                && !clause.has(&[Tag::Payment])
                && clause.has(&[Tag::Second, Tag::Last, Tag::Other, Tag::New])
                && !meant.iter().any(holds)
        }
    }
}
