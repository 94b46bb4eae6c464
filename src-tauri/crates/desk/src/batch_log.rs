//! Batches' own streams.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::batch::{Batch, BatchEvent, Returned, Settled};
use counterfoil_domain::decide::Command;
use counterfoil_domain::events::BatchOutcome;
use counterfoil_domain::journal::{Actor, Head, Stream};
use counterfoil_facts::text::shorten;
use counterfoil_facts::{BatchId, Code, Result};
use counterfoil_ports::Lease;
use parking_lot::Mutex;

use crate::journal::Journal;

/// A batch as of its head. Only the holder of its lease adds to it.
pub(crate) struct Held {
    pub batch: Batch,
    pub head: Head,
    pub _lease: Lease,
}

#[derive(Clone)]
pub struct BatchLog {
    pub(crate) journal: Journal,
    pub(crate) ended: Arc<Mutex<HashMap<BatchId, Batch>>>,
}

impl BatchLog {
    pub(crate) async fn load_batch(&self, id: &BatchId) -> Result<(Batch, Head)> {
        let stream = Stream::Batch(id.clone());
        let mut head = Head::default();
        let records = match id.as_str().starts_with(Stream::BATCH_PREFIX) {
            true => self.journal.store.read(&stream, 0).await?,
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
    pub(crate) async fn all_batches(&self) -> Result<Vec<Batch>> {
        let mut batches = Vec::new();
        for id in self.journal.store.batches().await? {
            let ended = self.ended.lock().get(&id).cloned();
            let batch = match ended {
                Some(batch) => batch,
                None => self.load_batch(&id).await?.0,
            };
            if !batch.is_open() {
                self.ended.lock().entry(id).or_insert_with(|| batch.clone());
            }
            batches.push(batch);
        }
        Ok(batches)
    }

    pub(crate) async fn hold_batch(&self, id: &BatchId, patience: Duration) -> Result<Held> {
        let busy = || Code::CaseBusy.because(format!("{id} is being sent or collected elsewhere."));
        let lease = self.journal.lease(id.as_str(), patience).await?.ok_or_else(busy)?;
        let (batch, head) = self.load_batch(id).await?;
        Ok(Held { batch, head, _lease: lease })
    }

    pub(crate) async fn record(
        &self,
        held: &mut Held,
        actor: &Actor,
        event: BatchEvent,
    ) -> Result<()> {
        let stream = Stream::Batch(held.batch.id.clone());
        for entry in self.journal.append(stream, &mut held.head, actor, vec![event], None).await? {
            held.batch.apply(&entry);
        }
        Ok(())
    }

    pub(crate) async fn open_batches(&self) -> Result<Vec<Batch>> {
        Ok(self.all_batches().await?.into_iter().filter(Batch::is_open).collect())
    }

    /// Returns every case that still waits to the ordinary queue, and ends the batch.
    pub(crate) async fn give_up(&self, held: &mut Held, fate: BatchOutcome) -> Result<()> {
        for case in &held.batch.cases {
            let returned = Returned::Nothing(fate, String::new());
            let batch = held.batch.id.clone();
            self.journal.give(case, Command::TakeBatchResult { batch, returned }).await?;
        }
        self.end_if_settled(held).await
    }

    pub(crate) async fn end_if_settled(&self, held: &mut Held) -> Result<()> {
        let mut fates = Vec::new();
        for case in &held.batch.cases {
            match self.journal.load(case).await?.state.outcome_in(&held.batch.id) {
                Some(outcome) if held.batch.is_open() => fates.push(Settled { outcome }),
                _ => return Ok(()),
            }
        }
        self.record(held, &Actor::Host, BatchEvent::BatchEnded { fates }).await
    }
}
