//! The reply check: deterministic, offline, and the same whoever typed the reply.
//!
//! A reply passes through five stages, each of which knows only those before it:
//! [`words`], [`sentences`], [`claims`], [`subjects`] and [`judge`].

mod claims;
mod judge;
mod report;
mod sentences;
mod span;
mod subjects;
mod words;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::Finding;
use counterfoil_facts::payments::Payment;
use counterfoil_facts::{PaymentId, Time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::judge::Judge;
use self::report::Report;
use crate::judge::unread;
use crate::span::Span;

/// The longest reply, in characters.
pub const MAX_CHARS: usize = 20_000;

/// What a reply is checked against.
#[derive(Clone, Copy, Debug)]
pub struct Grounds<'a> {
    /// Ordered by time, then id.
    pub payments: &'a [Payment],
    pub findings: &'a [Finding],
    pub completeness: Completeness,
    /// The provider could not be read just now, so the payments may have changed.
    pub stale: bool,
    /// Payments with a write whose outcome is unknown: neither "refunded" nor "not refunded" holds.
    pub in_doubt: &'a [PaymentId],
    /// Payments with a write that awaits approval or is in doubt: "I have asked for a refund" holds.
    pub requested: &'a [PaymentId],
    pub now: Time,
}

/// Offsets count Unicode scalar values from the start of `text`; `end` is exclusive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Reply {
    pub text: String,
    pub verdict: Verdict,
    pub problems: Vec<Problem>,
    pub facts: Vec<VerifiedFact>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Review,
    Block,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Problem {
    pub kind: ProblemKind,
    /// `Review` or `Block`.
    pub verdict: Verdict,
    pub start: usize,
    pub end: usize,
    pub message: String,
    /// The right value, ready to replace the span.
    pub fix: Option<String>,
    /// The whole sentence, which is what an agent confirms.
    pub sentence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    UnverifiedId,
    WrongStatus,
    FalseCompletion,
    FalseDenial,
    WrongAmount,
    WrongCard,
    WrongDate,
    Unsettled,
    OtherLanguage,
    Stale,
    TooLong,
}

/// A span that the evidence bears out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct VerifiedFact {
    pub start: usize,
    pub end: usize,
    pub payments: Vec<PaymentId>,
}

pub fn check(text: &str, grounds: &Grounds<'_>) -> Reply {
    let chars: Vec<char> = text.chars().take(MAX_CHARS + 1).collect();
    let mut report = Report::new(grounds);
    if chars.len() > MAX_CHARS {
        let why = format!("The reply is longer than the limit of {MAX_CHARS} characters.");
        report.block(ProblemKind::TooLong, Span { start: MAX_CHARS, end: chars.len() }, why, None);
        return report.finish(text, &chars, &[]);
    }
    if chars.iter().all(|&c| c.is_whitespace() || words::is_invisible(c)) {
        let whole = Span { start: 0, end: chars.len() };
        report.block(ProblemKind::Unsettled, whole, "The reply is empty.", None);
    }
    if let Some(start) = chars.iter().position(|c| matches!(c, '\u{202d}' | '\u{202e}')) {
        let why = "A hidden character here changes the order in which the text is shown.";
        report.block(
            ProblemKind::Unsettled,
            Span { start, end: start + 1 },
            why,
            Some(String::new()),
        );
    }
    let tokens = words::tokens(&chars, grounds, &mut report);
    let sentences = sentences::sentences(&tokens, &chars);
    let mut judge = Judge::new(grounds, &tokens, &sentences, &mut report);
    for sentence in &sentences {
        if sentence.is_foreign(&chars) {
            unread::foreign(&mut judge, sentence);
        } else {
            judge.sentence(sentence);
        }
    }
    unread::finish(judge);
    let spans: Vec<Span> = sentences.iter().map(|sentence| sentence.span).collect();
    report.finish(text, &chars, &spans)
}
