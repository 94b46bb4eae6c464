//! The Stripe account that a team works on.

use counterfoil_facts::{PaymentId, Result, Time};
use serde::{Deserialize, Serialize};

use super::{Actor, Duty, Workspace, WorkspaceEvent};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    /// `None` if the provider would not say.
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

impl Workspace {
    /// The first key that is used binds the account. Only an admin changes it.
    pub fn bind(&self, account: &Account, actor: &Actor, now: Time) -> Result<WorkspaceEvent> {
        let duty = if self.account.is_none() { Duty::Work } else { Duty::Administer };
        self.require(actor, duty, now)?;
        Ok(WorkspaceEvent::AccountBound { account: account.clone() })
    }
}
