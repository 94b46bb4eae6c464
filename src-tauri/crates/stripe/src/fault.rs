//! Why a request failed, in words that hold no secret.

use counterfoil_facts::payments::{ReadFailure, ReadFailureKind};
use counterfoil_facts::text::{mask_cards, shorten};
use counterfoil_ports::why_no_connection;

use crate::{MAX_BODY, Reply};

/// No whole reply arrived. reqwest's own error is dropped: its URL can hold an email address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Broken {
    /// With the cause.
    NoConnection(&'static str),
    TimedOut,
    CutOff,
    TooLarge,
}

impl From<reqwest::Error> for Broken {
    fn from(error: reqwest::Error) -> Self {
        if error.is_connect() {
            Self::NoConnection(why_no_connection(&error))
        } else if error.is_timeout() {
            Self::TimedOut
        } else {
            Self::CutOff
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    kind: ReadFailureKind,
    /// In our own words, so free of personal data.
    pub cause: String,
    /// Stripe's words.
    said: Option<String>,
    request_id: Option<String>,
    pub status: Option<u16>,
    /// Stripe knows no such object under this key.
    pub missing: bool,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        let kind = ReadFailureKind::Unavailable;
        let cause = cause.into();
        Self { kind, cause, said: None, request_id: None, status: None, missing: false }
    }

    pub fn impossible_id() -> Self {
        Self { missing: true, ..Self::new("Stripe has no id of that form") }
    }

    pub fn unreadable(reply: &Reply) -> Self {
        Self { request_id: reply.request_id(), ..Self::new("Stripe's reply could not be read") }
    }

    pub fn refusal(reply: &Reply) -> Self {
        let status = reply.status.as_u16();
        let (kind, cause) = match status {
            401 => (ReadFailureKind::KeyRefused, "Stripe refused the key"),
            403 => (ReadFailureKind::PermissionMissing, "the Stripe key lacks a permission"),
            429 => (ReadFailureKind::Unavailable, "Stripe is limiting requests"),
            300..400 => (ReadFailureKind::Unavailable, "Stripe answered with a redirect"),
            400..500 => (ReadFailureKind::Unavailable, "Stripe did not accept the request"),
            _ => (ReadFailureKind::Unavailable, "Stripe answered with an error"),
        };
        let error = reply.error().unwrap_or_default();
        Self {
            kind,
            cause: format!("{cause} (HTTP {status})"),
            missing: matches!(status, 400 | 404)
                && error.code.as_deref() == Some("resource_missing"),
            said: error.message.or(error.code).map(|said| shorten(&mask_cards(&scrub(&said)), 500)),
            request_id: reply.request_id(),
            status: Some(status),
        }
    }

    /// Asking again with this key would get the same answer.
    pub fn lasting(&self) -> bool {
        matches!(self.status, Some(400 | 403 | 404))
    }

    pub fn message(&self) -> String {
        let mut letters = self.cause.chars();
        let cause: String = letters.next().iter().map(char::to_ascii_uppercase).collect();
        match &self.said {
            // Other sentences follow this one in summaries.
            Some(said) => {
                let stop = if said.ends_with(['.', '?', '!', '…']) { "" } else { "." };
                format!("{cause}{}: {said}{stop}", letters.as_str())
            }
            None => format!("{cause}{}.", letters.as_str()),
        }
    }
}

impl From<Broken> for Fault {
    fn from(broken: Broken) -> Self {
        match broken {
            Broken::NoConnection(why) => {
                Self::new(format!("no connection to Stripe could be made: {why}"))
            }
            Broken::TimedOut => Self {
                kind: ReadFailureKind::TimedOut,
                ..Self::new("Stripe did not answer in time")
            },
            Broken::CutOff => Self::new("the connection to Stripe broke before its reply ended"),
            Broken::TooLarge => {
                Self::new(format!("Stripe's reply passed the limit of {} MiB", MAX_BODY >> 20))
            }
        }
    }
}

impl From<Fault> for ReadFailure {
    fn from(fault: Fault) -> Self {
        Self { kind: fault.kind, message: fault.message(), request_id: fault.request_id }
    }
}

/// Removes keys, masked or not, and client secrets.
pub(crate) fn scrub(text: &str) -> String {
    const MARKS: [&str; 5] = ["sk_live_", "sk_test_", "rk_live_", "rk_test_", "_secret_"];
    let outside = |c: char| !c.is_ascii_alphanumeric() && !"_-*.•…".contains(c);
    let mut clean = String::with_capacity(text.len());
    for piece in text.split_inclusive(outside) {
        let word = piece.trim_end_matches(outside).trim_end_matches('.');
        clean += if MARKS.iter().any(|mark| word.contains(mark)) { "[removed]" } else { word };
        clean += &piece[word.len()..];
    }
    clean
}
