//! What decisions are made under.

use serde::{Deserialize, Serialize};

use crate::workspace::{Budget, Policy, Settings};

/// Raised whenever the loop, the policy, the findings or the reply check would decide differently.
pub(crate) const RULES_VERSION: u32 = 7;

/// It is stored once, as a document, for review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub rules: u32,
    pub policy: Policy,
    pub budget: Budget,
}

impl Terms {
    pub fn of(settings: &Settings) -> Self {
        Self { rules: RULES_VERSION, policy: settings.policy.clone(), budget: settings.budget }
    }
}
