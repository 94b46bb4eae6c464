//! A language model that drives cases. One call is one attempt: retries are the loop's business.

use async_trait::async_trait;
use counterfoil_domain::batch::{Remote, Returned};
use counterfoil_domain::case::Message;
use counterfoil_domain::events::{DriverFailure, Prompt, Turn};
use counterfoil_facts::{Error, Result, Time};
use serde::Serialize;
use serde_json::Value;

/// All that one turn is asked with.
#[derive(Clone, Copy, Debug)]
pub struct TurnRequest<'a> {
    pub model: &'a str,
    pub prompt: &'a Prompt,
    pub history: &'a [Message],
    pub max_tokens: u32,
}

#[async_trait]
pub trait Model: Send + Sync {
    /// Dropping the future closes the request and leaves nothing behind.
    async fn turn(&self, request: TurnRequest<'_>) -> Result<Turn, DriverFailure>;

    fn batch_request(&self, custom_id: String, request: TurnRequest<'_>) -> Result<BatchRequest>;

    /// It has no idempotency key, so it must not be repeated.
    async fn create_batch(&self, requests: &[BatchRequest]) -> Result<Remote, NotCreated>;

    async fn batch(&self, id: &str) -> Result<Remote>;

    /// Requests already under way may still succeed, and are then billed.
    async fn cancel_batch(&self, id: &str) -> Result<Remote>;

    /// Every batch that this key can see from `since` on, or a failure, never some of them.
    async fn batches_since(&self, since: Time) -> Result<Vec<Remote>>;

    async fn batch_results<'a>(&'a self, id: &str) -> Result<Box<dyn BatchResults + 'a>>;
}

/// A batch's results as they are downloaded, in no particular order.
#[async_trait]
pub trait BatchResults: Send {
    /// The next `custom_id` and its result.
    async fn next(&mut self) -> Result<Option<(String, Returned)>>;
}

/// One turn's request, as a batch takes it.
#[derive(Clone, Debug, Serialize)]
pub struct BatchRequest {
    pub custom_id: String,
    pub params: Value,
}

/// Why a create gave no batch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotCreated {
    /// There certainly is none.
    Refused(Error),
    /// There may be one all the same.
    Unknown(Error),
}
