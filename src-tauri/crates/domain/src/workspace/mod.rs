//! The workspace.

use serde::{Deserialize, Serialize};

/// How replies are worded, whichever driver writes them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wording {
    /// The closing lines of a reply.
    pub signature: String,
    /// Notes on tone, for Claude.
    pub tone: String,
    /// How long a refund takes to show, such as "5-10 business days".
    pub refund_timeline: String,
    /// How long a released hold takes to leave a statement.
    pub hold_timeline: String,
}

impl Default for Wording {
    fn default() -> Self {
        Self {
            signature: "Kind regards,\nCustomer support".into(),
            tone: String::new(),
            refund_timeline: "5-10 business days".into(),
            hold_timeline: "7 days".into(),
        }
    }
}
