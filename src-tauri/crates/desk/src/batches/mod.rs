//! Message Batches: sending a backlog, and taking in what comes back.

mod collect;
mod send;

use std::time::Duration;

use counterfoil_domain::batch::{Batch, BatchEvent, BatchView};
use counterfoil_domain::journal::{Head, Stream};
use counterfoil_domain::workspace::{Actor, Duty};
use counterfoil_facts::text::shorten;
use counterfoil_facts::{BatchId, Code, Result};
use counterfoil_store::Lease;

use crate::{Desk, Session, journal};

/// A batch as of its head. Only the holder of its lease adds to it.
struct Held {
    batch: Batch,
    head: Head,
    _lease: Lease,
}

impl Desk {
    async fn load_batch(&self, id: &BatchId) -> Result<(Batch, Head)> {
        let (stream, mut head) = (Stream::Batch(id.clone()), Head::default());
        let records = match id.as_str().starts_with(Stream::BATCH_PREFIX) {
            true => self.0.store.read(&stream, 0).await?,
            false => Vec::new(),
        };
        let entries = records.iter().map(|record| head.open(&stream, record));
        let batch = Batch::from_entries(id.clone(), &entries.collect::<Result<Vec<_>>>()?);
        let batch = batch.ok_or_else(|| {
            let id = shorten(id.as_str(), 64);
            Code::NotFound.because(format!(
                "There is no batch {id:?}. A batch's id begins batch_, and `batch list` shows them."
            ))
        })?;
        Ok((batch, head))
    }

    /// Oldest first. One that has ended never changes, so it is read once.
    async fn all_batches(&self) -> Result<Vec<Batch>> {
        let mut batches = Vec::new();
        for id in self.0.store.batches().await? {
            let ended = self.0.tables.ended_batches.lock().get(&id).cloned();
            let batch = match ended {
                Some(batch) => batch,
                None => self.load_batch(&id).await?.0,
            };
            if !batch.is_open() {
                self.0.tables.ended_batches.lock().entry(id).or_insert_with(|| batch.clone());
            }
            batches.push(batch);
        }
        Ok(batches)
    }

    async fn hold_batch(&self, id: &BatchId, patience: Duration) -> Result<Held> {
        let busy = || Code::CaseBusy.because(format!("{id} is being sent or collected elsewhere."));
        let lease = self.lease(id.as_str(), patience).await?.ok_or_else(busy)?;
        let (batch, head) = self.load_batch(id).await?;
        Ok(Held { batch, head, _lease: lease })
    }

    async fn record(&self, held: &mut Held, actor: &Actor, event: BatchEvent) -> Result<()> {
        let end = (Stream::Batch(held.batch.id.clone()), &mut held.head);
        for entry in journal::append(&*self.0.store, end, actor, vec![event], None).await? {
            held.batch.apply(&entry);
        }
        Ok(())
    }
}

impl Session {
    pub async fn batch(&self, id: &BatchId) -> Result<BatchView> {
        self.require(Duty::Read).await?;
        Ok(self.desk.load_batch(id).await?.0.view())
    }

    /// Newest first. It asks no provider.
    pub async fn batches(&self) -> Result<Vec<BatchView>> {
        self.require(Duty::Read).await?;
        Ok(self.desk.all_batches().await?.iter().rev().map(Batch::view).collect())
    }
}
