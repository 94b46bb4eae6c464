//! What a reply may say: the sentences that the host writes from evidence, and the check of any
//! text. Both are deterministic and offline.

mod catalogue;
mod check;
mod claims;
mod foreign;
mod host;
mod judge;
mod language;
mod locale;
mod message;
mod name;
mod outside;
mod report;
mod sentences;
mod span;
mod subjects;
mod wording;
mod words;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::Finding;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Gap, GapKind, Payment, ProviderKind, Subscription};
use counterfoil_facts::{PaymentId, Time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use check::check;
pub use host::{Outline, Say, Sentence, draft, sentences};
pub use language::Language;
pub use message::language_of;
pub use name::signed_name;
pub use wording::{Phrase, Wording, Zone};

/// The longest reply, in characters.
pub const MAX_CHARS: usize = 20_000;

/// What a reply is written from, and checked against.
#[derive(Clone, Copy, Debug)]
pub struct Grounds<'a> {
    /// Ordered by time, then id.
    pub payments: &'a [Payment],
    pub findings: &'a [Finding],
    pub completeness: Completeness,
    /// What the lookup did not cover.
    pub gaps: &'a [Gap],
    /// The shop has a PayPal account, whether or not this customer paid through it.
    pub has_paypal: bool,
    /// The provider could not be read just now, so the payments may have changed.
    pub stale: bool,
    /// Payments with a write whose outcome is unknown: neither "refunded" nor "not refunded" holds.
    pub in_doubt: &'a [PaymentId],
    /// Payments with a write that awaits approval or is in doubt: "I have asked for a refund" holds.
    pub requested: &'a [PaymentId],
    /// What each of the refunds among those writes would give back.
    pub proposed: &'a [(PaymentId, Money)],
    /// The customer's, in any state. Ordered by time, then id.
    pub subscriptions: &'a [Subscription],
    /// The ids of subscriptions and invoices with a write whose outcome is unknown.
    pub billing_in_doubt: &'a [String],
    pub now: Time,
    pub wording: &'a Wording,
    /// That of a draft. The check reads the host's sentences in every language.
    pub language: Language,
    /// As the customer signed it.
    pub name: Option<&'a str>,
}

impl Grounds<'_> {
    /// Whether a subscription may have been ended without our knowing.
    fn doubts_a_subscription(&self) -> bool {
        self.subscriptions.iter().any(|it| self.billing_in_doubt.contains(&it.id))
    }

    fn has_gap(&self, is_meant: impl Fn(GapKind) -> bool) -> bool {
        self.gaps.iter().any(|gap| is_meant(gap.kind))
    }

    /// Whether a later lookup may yet find a payment that this one could not.
    fn awaits_payments(&self) -> bool {
        self.has_gap(|kind| kind.hides_an_account() || kind == GapKind::Unread)
    }
}

/// As the customer knows it, so also where Stripe took it through PayPal.
fn is_paypals(payment: &Payment) -> bool {
    payment.provider == ProviderKind::Paypal || payment.method.as_deref() == Some("paypal")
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

impl Problem {
    /// Its sentence on one line and in quotation marks, for a message.
    pub fn quoted(&self) -> String {
        format!("{:?}", self.sentence.replace(['\u{a0}', '\u{202f}'], " "))
    }
}

/// A span that the evidence bears out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct VerifiedFact {
    pub start: usize,
    pub end: usize,
    pub payments: Vec<PaymentId>,
}
