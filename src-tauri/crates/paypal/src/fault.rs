//! Why a request failed. Only PayPal's codes are quoted, since its sentences can repeat a secret.

use counterfoil_facts::payments::{ReadFailure, ReadFailureKind};
use counterfoil_http::{Answer, Broken};
use serde_json::Value;

use crate::wire;

const CAUSES: [(&str, &str); 12] = [
    ("CAPTURE_FULLY_REFUNDED", "the payment has already been refunded in full"),
    ("REFUND_AMOUNT_EXCEEDED", "that is more than is left of the payment"),
    ("REFUND_TIME_LIMIT_EXCEEDED", "the payment is too old to refund"),
    ("REFUND_FAILED_INSUFFICIENT_FUNDS", "the PayPal balance does not cover the refund"),
    ("PENDING_CAPTURE", "the payment is still processing"),
    ("TRANSACTION_DISPUTED", "the payment is disputed"),
    ("REFUND_NOT_PERMITTED_DUE_TO_CHARGEBACK", "the payment has a chargeback"),
    ("PREVIOUSLY_VOIDED", "the hold has already been released"),
    ("PREVIOUSLY_CAPTURED", "the hold has already been captured"),
    ("SUBSCRIPTION_STATUS_INVALID", "the subscription is not active"),
    ("PREVIOUS_REQUEST_IN_PROGRESS", "PayPal is still working on an earlier try"),
    ("RESULTSET_TOO_LARGE", "PayPal has too many rows for that time"),
];

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub kind: ReadFailureKind,
    /// A clause, with no full stop.
    pub cause: String,
    pub request_id: Option<String>,
    /// Set only where the error is PayPal's own, and not a gateway's.
    pub status: Option<u16>,
    issues: Vec<String>,
    /// The search has published nothing since the time asked for.
    pub not_yet: bool,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            kind: ReadFailureKind::Unavailable,
            cause: cause.into(),
            request_id: None,
            status: None,
            issues: Vec::new(),
            not_yet: false,
        }
    }

    pub fn lacking(cause: impl Into<String>) -> Self {
        Self { kind: ReadFailureKind::PermissionMissing, ..Self::new(cause) }
    }

    pub fn unreadable() -> Self {
        Self::new("PayPal's reply could not be read")
    }

    pub fn refusal(answer: &Answer) -> Self {
        let body: Value = serde_json::from_slice(&answer.body).unwrap_or_default();
        let details = body["details"].as_array().into_iter().flatten();
        let codes = details.map(|detail| &detail["issue"]).chain([&body["name"]]);
        let issues: Vec<String> =
            codes.filter_map(|code| wire::code(code.as_str()?)).map(Into::into).collect();
        let status = answer.status;
        let (kind, cause) = match status {
            401 => (ReadFailureKind::KeyRefused, "PayPal refused the app's client id or secret"),
            403 => (ReadFailureKind::PermissionMissing, "the PayPal app lacks a permission"),
            429 => (ReadFailureKind::Unavailable, "PayPal is limiting requests"),
            300..400 => (ReadFailureKind::Unavailable, "PayPal answered with a redirect"),
            400..500 => (ReadFailureKind::Unavailable, "PayPal did not accept the request"),
            _ => (ReadFailureKind::Unavailable, "PayPal answered with an error"),
        };
        let known = CAUSES.iter().find(|(code, _)| issues.iter().any(|issue| issue == code));
        let cause = match (known, issues.first()) {
            (Some((code, cause)), _) => format!("{cause} (PayPal's {code})"),
            (None, Some(code)) => format!("{cause} (HTTP {status}, {code})"),
            (None, None) => format!("{cause} (HTTP {status})"),
        };
        // A bad token or secret has a shape of its own.
        let is_paypals = body["name"].is_string() || (status == 401 && body["error"].is_string());
        let message = body["message"].as_str().unwrap_or_default();
        Self {
            kind,
            cause,
            request_id: request_id(answer).or_else(|| debug_id(body["debug_id"].as_str()?)),
            status: is_paypals.then_some(status),
            issues,
            not_yet: matches!(status, 400 | 404) && message.contains("start date is not available"),
        }
    }

    pub fn has(&self, issue: &str) -> bool {
        self.issues.iter().any(|it| it == issue)
    }

    /// PayPal knows no such object for this app.
    pub fn is_missing(&self) -> bool {
        self.status == Some(404)
    }

    pub fn is_forbidden(&self) -> bool {
        self.status == Some(403)
    }

    pub fn message(&self) -> String {
        let mut letters = self.cause.chars();
        let first: String = letters.next().iter().map(char::to_ascii_uppercase).collect();
        format!("{first}{}.", letters.as_str())
    }
}

/// What PayPal's support can trace a request by.
pub(crate) fn request_id(answer: &Answer) -> Option<String> {
    debug_id(answer.text("paypal-debug-id")?)
}

fn debug_id(text: &str) -> Option<String> {
    let is_hex = text.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_hex && (1..=32).contains(&text.len())).then(|| text.into())
}

impl From<Broken> for Fault {
    fn from(broken: Broken) -> Self {
        let sentence = broken.sentence("PayPal");
        let clause = sentence.trim_end_matches('.').replacen("No ", "no ", 1);
        let fault = Self::new(clause.replacen("The ", "the ", 1));
        match broken {
            Broken::TimedOut => Self { kind: ReadFailureKind::TimedOut, ..fault },
            _ => fault,
        }
    }
}

impl From<Fault> for ReadFailure {
    fn from(fault: Fault) -> Self {
        Self { kind: fault.kind, message: fault.message(), request_id: fault.request_id }
    }
}
