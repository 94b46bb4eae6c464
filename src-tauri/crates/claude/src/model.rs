//! Claude as a desk's model.

use async_trait::async_trait;
use counterfoil_domain::batch::Remote;
use counterfoil_domain::events::{DriverFailure, Turn};
use counterfoil_facts::{Result, Time};
use counterfoil_ports::{BatchRequest, BatchResults, Model, NotCreated, TurnRequest};

use crate::client::Claude;
use crate::{batches, stream};

#[async_trait]
impl Model for Claude {
    async fn turn(&self, request: TurnRequest<'_>) -> Result<Turn, DriverFailure> {
        stream::turn(self, request).await
    }

    fn batch_request(&self, custom_id: String, request: TurnRequest<'_>) -> Result<BatchRequest> {
        batches::request(custom_id, request)
    }

    async fn create_batch(&self, requests: &[BatchRequest]) -> Result<Remote, NotCreated> {
        batches::create_batch(self, requests).await
    }

    async fn batch(&self, id: &str) -> Result<Remote> {
        batches::batch(self, id).await
    }

    async fn cancel_batch(&self, id: &str) -> Result<Remote> {
        batches::cancel_batch(self, id).await
    }

    async fn batches_since(&self, since: Time) -> Result<Vec<Remote>> {
        batches::batches_since(self, since).await
    }

    async fn batch_results<'a>(&'a self, id: &str) -> Result<Box<dyn BatchResults + 'a>> {
        Ok(Box::new(batches::batch_results(self, id).await?))
    }
}
