//! "Yes" and "No". The check does not see the question, so an answer stands only where its own
//! sentence spells it out.

use counterfoil_facts::evidence::Completeness;

use super::Judge;
use crate::ProblemKind;
use crate::claims::{Claim, Status};
use crate::sentences::{Clause, Form, Mode, Sentence};
use crate::span::Span;
use crate::words::{AnswerWord, Tag, Token, answer_word};

const UNKNOWN_QUESTION: &str = "The check cannot tell what this answers. Confirm it, or say what happened in the same sentence.";

/// What a sentence has stated so far, and the answers in it.
#[derive(Default)]
pub(super) struct Answers {
    given: Vec<(Span, AnswerWord)>,
    claims: Vec<Claim>,
    /// "Twice", "both", "a duplicate".
    counts_several: bool,
    /// "Not", "only", "once".
    limits: bool,
    is_of_payments: bool,
}

/// Takes note of a clause, for `settle`.
pub(super) fn note(judge: &mut Judge<'_, '_>, clause: &Clause<'_>, claims: &[Claim]) {
    use Tag::*;
    judge.answered.claims.extend(claims.iter().filter(|claim| claim.mode == Mode::Stated));
    for (at, token) in clause.tokens.iter().enumerate() {
        // In 'reply "yes"', the answer is the customer's.
        let is_quoted =
            judge.chars[..token.span.start].last().is_some_and(|c| "\"“‘'".contains(*c));
        if clause.stances[at].mode != Mode::Stated || is_quoted && word_of(judge, token).is_some() {
            continue;
        }
        if let Some(word) = word_of(judge, token).filter(|word| is_an_answer(*word, clause, at)) {
            judge.answered.given.push((token.span, word));
            continue;
        }
        judge.answered.is_of_payments |= token.tag.is_payment_noun() || token.tag.is_status();
        let is_several = matches!(token.tag, Twice | Times | Both | Duplicate | Second | Payments);
        judge.answered.counts_several |= is_several && !clause.stances[at].negated;
        judge.answered.limits |= matches!(token.tag, Not | No | Neither | Only | Once | OneTime);
    }
}

fn word_of(judge: &Judge<'_, '_>, token: &Token) -> Option<AnswerWord> {
    answer_word(&String::from_iter(&judge.chars[token.span.start..token.span.end]))
}

/// False of "no refund", "Refunded: no" and "the right person".
fn is_an_answer(word: AnswerWord, clause: &Clause<'_>, at: usize) -> bool {
    use Tag::*;
    let ends = clause.after(at).is_none_or(|next| matches!(next, Comma | Colon | And | Break));
    let mut before = clause.tags_before(at);
    let fills_a_field = matches!(before.next(), Some(Colon | Cell))
        && before.any(|tag| tag.is_status() || tag.is_financial() || tag.is_of_payments());
    match word {
        _ if fills_a_field => false,
        AnswerWord::Yes => true,
        AnswerWord::No => ends,
        AnswerWord::Agreed => {
            let is_of_the_customer =
                |tag| matches!(tag, You | This | Relative | Be | Unknown | Comma | And | Break);
            (ends || clause.after(at) == Some(Relative))
                && clause.tags_before(at).all(is_of_the_customer)
        }
        AnswerWord::Alone => false,
    }
}

/// At the end of a sentence.
pub(super) fn settle(judge: &mut Judge<'_, '_>, sentence: &Sentence<'_>) {
    let said = std::mem::take(&mut judge.answered);
    let agrees = matches!(said.given[..], [(_, AnswerWord::Agreed)]);
    if !agrees && is_nothing_but_an_answer(judge, sentence) {
        return judge.report.review(ProblemKind::Unsettled, sentence.span, UNKNOWN_QUESTION);
    }
    if said.given.is_empty() {
        return;
    }
    // Unless it speaks of money going back, it will be read as an answer to "was I charged twice?".
    let going_back = |negated: bool| {
        let goes_back = |it: Status| it.is_of_refund() || it.is_completion();
        said.claims.iter().any(|claim| goes_back(claim.status) && claim.negated == negated)
    };
    let is_of_a_refund = going_back(false) || going_back(true);
    let twice = was_charged_twice(judge);
    let is_whole = judge.grounds.completeness == Completeness::Complete;
    for &(span, word) in &said.given {
        let stands = match word {
            AnswerWord::Yes => going_back(false) || (twice && said.counts_several),
            AnswerWord::No => {
                said.limits && (is_of_a_refund || (said.is_of_payments && is_whole && !twice))
            }
            // Agreeing with the complaint is true where the evidence shows the duplicate.
            AnswerWord::Agreed | AnswerWord::Alone => is_of_a_refund || twice,
        };
        match stands {
            true => judge.answers.push(span),
            false => judge.report.review(ProblemKind::Unsettled, span, UNKNOWN_QUESTION),
        }
    }
}

/// "You were.", "Not at all.", "I'm afraid so."
fn is_nothing_but_an_answer(judge: &Judge<'_, '_>, sentence: &Sentence<'_>) -> bool {
    use Tag::*;
    let answers = |token: &Token| {
        token.tag.is_finite_verb()
            || matches!(token.tag, Not | Will)
            || word_of(judge, token).is_some()
    };
    let frames = |token: &Token| match token.tag {
        // Not the "so sorry" of an apology.
        Filler => !judge.chars[token.span.start..token.span.end].contains(&' '),
        tag => matches!(tag, We | You | It | They | This | Relative | AtAll | Comma | Break),
    };
    sentence.form == Form::Statement
        && sentence.tokens.iter().all(|token| answers(token) || frames(token))
        && sentence.tokens.iter().any(answers)
}

fn was_charged_twice(judge: &Judge<'_, '_>) -> bool {
    let took_money = |index: &usize| judge.ledger.payments[*index].status.took_money();
    let taken: Vec<usize> = judge.scope.payments.iter().copied().filter(took_money).collect();
    judge.ledger.tie(&taken).is_some()
}

/// Whatever only leans on the rest of the reply needs a statement there that was read.
pub fn finish(judge: Judge<'_, '_>) {
    for span in judge.answers.into_iter().filter(|_| !judge.explains) {
        judge.report.review(ProblemKind::Unsettled, span, UNKNOWN_QUESTION);
    }
}
