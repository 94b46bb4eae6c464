//! The ways in which a ledger can be told to fail.

use std::fmt;
use std::str::FromStr;

use counterfoil_facts::{Code, Error, text};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The last two match reads; the others match writes. In JSON a fault is its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The write commits, and the connection breaks.
    LoseReply,
    DropBeforeCommit,
    Html502BeforeCommit,
    Html502AfterCommit,
    /// The 500 is stored under the key, and replayed from then on.
    Stored500BeforeCommit,
    Stored500AfterCommit,
    RateLimited,
    KeyRefused,
    /// The key is in flight meanwhile, and the write commits even if its sender has gone.
    StallBeforeCommit {
        ms: u32,
    },
    StallAfterCommit {
        ms: u32,
    },
    RefundPending,
    ApprovalRequired,
    ReadsDown,
    SearchUnavailable,
}

impl Fault {
    fn named(ms: u32) -> [(&'static str, Self); 14] {
        [
            ("lose_reply", Self::LoseReply),
            ("drop_before_commit", Self::DropBeforeCommit),
            ("html_502_before_commit", Self::Html502BeforeCommit),
            ("html_502_after_commit", Self::Html502AfterCommit),
            ("stored_500_before_commit", Self::Stored500BeforeCommit),
            ("stored_500_after_commit", Self::Stored500AfterCommit),
            ("rate_limited", Self::RateLimited),
            ("key_refused", Self::KeyRefused),
            ("stall_before_commit", Self::StallBeforeCommit { ms }),
            ("stall_after_commit", Self::StallAfterCommit { ms }),
            ("refund_pending", Self::RefundPending),
            ("approval_required", Self::ApprovalRequired),
            ("reads_down", Self::ReadsDown),
            ("search_unavailable", Self::SearchUnavailable),
        ]
    }

    /// Every fault as it is typed, for help and errors.
    pub fn choices() -> String {
        Self::named(1000).map(|(_, fault)| fault.to_string()).join(", ")
    }

    fn stall(self) -> Option<u32> {
        match self {
            Self::StallBeforeCommit { ms } | Self::StallAfterCommit { ms } => Some(ms),
            _ => None,
        }
    }
}

/// `lose_reply`, or with its milliseconds, `stall_after_commit:500`.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = Self::named(self.stall().unwrap_or(0));
        f.write_str(named.iter().find(|(_, fault)| fault == self).map_or("", |(name, _)| name))?;
        self.stall().map_or(Ok(()), |ms| write!(f, ":{ms}"))
    }
}

impl FromStr for Fault {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let ms = typed.split_once(':').and_then(|(_, ms)| ms.parse().ok());
        let faults = Self::named(ms.unwrap_or(1000)).map(|(_, fault)| fault);
        let name = typed.replace('-', "_");
        faults.into_iter().find(|fault| fault.to_string() == name).ok_or_else(|| {
            let typed = text::shorten(typed, 40);
            let known = Self::choices();
            Code::InvalidInput.because(format!("{typed:?} is not a fault. Choose from {known}."))
        })
    }
}

impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Fault {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
