//! The clients that a desk's present keys and addresses give.

use std::sync::Arc;

use async_trait::async_trait;
use counterfoil_domain::events::Prompt;

use counterfoil_facts::Result;

use crate::model::Model;
use crate::provider::Provider;

/// Asked at each use, since a key or an address can change at any time.
#[async_trait]
pub trait Clients: Send + Sync {
    async fn provider(&self) -> Result<Arc<dyn Provider>>;

    async fn model(&self) -> Result<Arc<dyn Model>>;
}

/// What stands before the messages of a new conversation with the model, from the notes on tone and the
/// help domains.
pub type PromptMaker = fn(&str, &[String]) -> Result<Prompt>;
