//! What verifying a bundle finds.

use serde::Serialize;
use ts_rs::TS;

use super::Header;
use super::signature::Fingerprint;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Verified {
    #[serde(flatten)]
    pub header: Header,
    pub signed: bool,
    pub signer: Option<Fingerprint>,
    pub cases: u64,
    /// Those of the cases that lack their words.
    pub erased_cases: u64,
    pub events: u64,
    pub lines: u64,
    /// What was done to the file in transit, and did no harm.
    pub notes: Vec<String>,
}
