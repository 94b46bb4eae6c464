//! The reply check: deterministic, offline, and the same whoever typed the reply.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::evidence::{Completeness, Payment};
use crate::{PaymentId, Time};

/// The longest reply, in characters.
pub const MAX_CHARS: usize = 20_000;

/// What a reply is checked against.
#[derive(Clone, Copy, Debug)]
pub struct Grounds<'a> {
    /// Ordered by time, then id.
    pub payments: &'a [Payment],
    pub completeness: Completeness,
    /// The provider could not be read just now, so the payments may have changed.
    pub stale: bool,
    /// Payments with a write whose outcome is unknown: neither "refunded" nor "not refunded" holds.
    pub in_doubt: &'a [PaymentId],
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

pub fn check(text: &str, _grounds: &Grounds<'_>) -> Reply {
    Reply { text: text.to_owned(), verdict: Verdict::Review, problems: vec![], facts: vec![] }
}
