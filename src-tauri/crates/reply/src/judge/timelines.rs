//! How long a refund is said to take. Anything sooner than the team's timeline goes to a person.

use super::Judge;
use crate::ProblemKind;
use crate::claims::Claim;
use crate::language::Language;
use crate::sentences::{Clause, Mode};
use crate::wording::Phrase;
use crate::words::{Tag, longest_wait};

pub(super) fn refund_timeline(judge: &mut Judge<'_, '_>, clause: &Clause<'_>, claims: &[Claim]) {
    use Tag::*;
    let is_of_a_refund = clause.has(&[Refund, Refunds])
        || claims.iter().any(|claim| claim.status.is_of_refund())
        || (judge.topic_is_refund() && clause.has(&[It, Money, Amount]));
    let is_to_come = clause.stances.iter().any(|stance| stance.mode != Mode::Stated)
        || !clause.tokens.iter().any(|token| token.past);
    let is_of_our_work = clause.has(&[Approved, Unapproved, Asked, OtherThing]);
    let (Some(first), Some(last)) = (clause.tokens.first(), clause.tokens.last()) else { return };
    if !is_of_a_refund || !is_to_come || is_of_our_work || clause.conditional {
        return;
    }
    let span = first.span.to(last.span);
    let Some(said) = longest_wait(&judge.chars[span.start..span.end]) else { return };
    let Some(usual) = judge.grounds.wording.timeline(Phrase::RefundTimeline, Language::En) else {
        return;
    };
    if longest_wait(&Vec::from_iter(usual.chars())).is_some_and(|usual| said < usual) {
        let why = format!("This is sooner than your team's timeline for a refund: {usual}.");
        judge.report.review(ProblemKind::WrongDate, span, why);
    }
}
