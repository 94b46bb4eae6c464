//! The Stripe account that a team works on.

use counterfoil_facts::{PaymentId, permanent};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    /// `None` if the provider would not say.
    #[serde(serialize_with = "permanent::mark")]
    pub id: Option<String>,
    pub live: bool,
    /// One of its payments, by which it is known where an id is lacking.
    pub payment: Option<PaymentId>,
}

impl Account {
    /// Such as "acct_123 in test mode".
    pub fn plain_words(&self) -> String {
        let mode = if self.live { "live" } else { "test" };
        format!("{} in {mode} mode", self.id.as_deref().unwrap_or("a Stripe account"))
    }
}
