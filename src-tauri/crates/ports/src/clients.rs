//! The clients that a desk's present keys and addresses give.

use std::sync::Arc;

use async_trait::async_trait;
use counterfoil_domain::events::Prompt;

use counterfoil_facts::payments::ProviderKind;
use counterfoil_facts::{AccountName, Result};

use crate::model::Model;
use crate::provider::Provider;

#[derive(Clone)]
pub struct AccountClient {
    pub name: AccountName,
    pub provider: ProviderKind,
    /// Or why this desk cannot use the account.
    pub client: Result<Arc<dyn Provider>>,
}

/// Asked at each use, since a key or an address can change at any time.
#[async_trait]
pub trait Clients: Send + Sync {
    /// Every account of the workspace, Stripe's first.
    async fn accounts(&self) -> Result<Vec<AccountClient>>;

    async fn model(&self) -> Result<Arc<dyn Model>>;
}

/// What stands before the messages of a new conversation with the model, from the notes on tone and the
/// help domains.
pub type PromptMaker = fn(&str, &[String]) -> Result<Prompt>;
