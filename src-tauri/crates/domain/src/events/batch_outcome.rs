//! What became of one case's request in a batch.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BatchOutcome {
    /// The result went through the loop as a turn, which may yet have refused it.
    Taken,
    TooOld,
    CaseChanged,
    PaymentsChanged,
    Errored,
    Cancelled,
    Expired,
    Missing,
    NotSent,
}

impl BatchOutcome {
    pub fn plain_words(self) -> &'static str {
        match self {
            Self::Taken => "Its result was taken.",
            Self::TooOld => "Its result was too old to use.",
            Self::CaseChanged => "The case changed meanwhile, so its result was discarded.",
            Self::PaymentsChanged => "The payments changed meanwhile, so its result was discarded.",
            Self::Errored => "Its request ended in an error.",
            Self::Cancelled => "The batch was cancelled.",
            Self::Expired => "The batch expired before Claude got to it.",
            Self::Missing => "The batch held no result for it.",
            Self::NotSent => "The batch was never made.",
        }
    }
}
