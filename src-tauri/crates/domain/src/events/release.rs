//! A reply as it was released.

use counterfoil_facts::Email;
use counterfoil_reply::Verdict;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AfterRelease {
    Close,
    AwaitCustomer,
    KeepOpen,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Release {
    pub text: String,
    pub to: Email,
    pub verdict: Verdict,
    pub confirmed: Vec<String>,
    /// The payments could not be read again, so the reply rests on older facts.
    pub stale: bool,
    pub then: AfterRelease,
}
