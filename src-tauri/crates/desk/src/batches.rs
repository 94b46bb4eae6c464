//! Message Batches, as people send, collect and cancel them. Each step is on record before the next
//! is taken.

use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::batch::{Batch, BatchEvent, BatchView, MOST_CASES, Planned};
use counterfoil_domain::decide::{Command, Effect, may_join_batch};
use counterfoil_domain::events::{BatchOutcome, Setup};
use counterfoil_domain::journal::{Head, Stream};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{BatchId, CaseId, Code, Result};
use counterfoil_ports::{BatchRequest, Clients, Model, NotCreated, TurnRequest};

use crate::accounts::Accounts;
use crate::batch_log::{BatchLog, Held};
use crate::collector::Collector;
use crate::job::{Job, distinct};
use crate::journal::Journal;
use crate::lookups::Lookups;
use crate::seat::Seat;

const WAIT_FOR_BATCH: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Batches {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) clients: Arc<dyn Clients>,
    pub(crate) log: BatchLog,
    pub(crate) collector: Collector,
    pub(crate) lookups: Lookups,
}

impl Batches {
    pub async fn view(&self, id: &BatchId) -> Result<BatchView> {
        self.seat.require(Duty::Read).await?;
        Ok(self.log.load_batch(id).await?.0.view())
    }

    /// Newest first. It asks no provider.
    pub async fn list(&self) -> Result<Vec<BatchView>> {
        self.seat.require(Duty::Read).await?;
        Ok(self.log.all_batches().await?.iter().rev().map(Batch::view).collect())
    }

    /// Sends each case's next turn, in as few batches as the size limit allows.
    pub async fn send(&self, ids: Vec<CaseId>, job: &Job) -> Result<Vec<BatchView>> {
        self.seat.require(Duty::Work).await?;
        let claude = self.clients.model().await.map_err(|error| {
            error.code.because(format!("A batch goes to Claude, whoever drafts otherwise. {error}"))
        })?;
        Accounts::of(&*self.clients).await?;
        let able = job.each("Choosing cases", distinct(ids), |id| async move {
            self.seat.inspect(&id, may_join_batch).await?;
            Ok(id)
        });
        let able = able.await;
        let mut batches = Vec::new();
        for cases in able.chunks(MOST_CASES) {
            if !job.is_halted() {
                batches.push(self.send_batch(cases, &*claude, job).await?);
            }
        }
        Ok(batches)
    }

    /// With no ids, every open batch. One that fails does not hold up the others.
    pub async fn collect(&self, ids: Vec<BatchId>, job: &Job) -> Result<Vec<BatchView>> {
        self.seat.require(Duty::Work).await?;
        let mut views = Vec::new();
        let ids = match ids.is_empty() {
            true => self.log.open_batches().await?.into_iter().map(|batch| batch.id).collect(),
            false => distinct(ids),
        };
        for id in ids {
            self.log.load_batch(&id).await?;
            if let Err(error) = self.collector.collect(&id, WAIT_FOR_BATCH, job).await {
                job.refuse(&id, error);
            }
            views.push(self.log.load_batch(&id).await?.0.view());
        }
        Ok(views)
    }

    /// What Claude has finished by then is paid for, and is still collected.
    pub async fn cancel(&self, id: &BatchId, job: &Job) -> Result<BatchView> {
        self.seat.require(Duty::Work).await?;
        let mut held = self.log.hold_batch(id, WAIT_FOR_BATCH).await?;
        if !held.batch.is_open() {
            return Err(Code::WrongState.because(format!("{id} has already ended.")));
        }
        if !held.batch.cancel_asked {
            self.log.record(&mut held, &self.seat.actor, BatchEvent::BatchCancelAsked).await?;
        }
        self.collector.advance_batch(&mut held, job).await?;
        Ok(held.batch.view())
    }

    async fn send_batch(
        &self,
        cases: &[CaseId],
        claude: &dyn Model,
        job: &Job,
    ) -> Result<BatchView> {
        let mut held = self.plan(cases).await?;
        let batch = &held.batch;
        let requests = job.each("Reading payments", cases.to_vec(), |id| async move {
            self.join(batch, &id, claude).await
        });
        let requests = requests.await;
        if requests.is_empty() || job.is_halted() {
            self.log.give_up(&mut held, BatchOutcome::NotSent).await?;
            return Ok(held.batch.view());
        }
        let submitted = BatchEvent::BatchSubmitted { requests: requests.len() };
        self.log.record(&mut held, &self.seat.actor, submitted).await?;
        match claude.create_batch(&requests).await {
            Ok(remote) => {
                tracing::info!(batch = %held.batch.id, requests = requests.len(), "created");
                let created = BatchEvent::BatchCreated { id: remote.id };
                self.log.record(&mut held, &self.seat.actor, created).await?;
            }
            Err(NotCreated::Refused(error)) => {
                self.log.give_up(&mut held, BatchOutcome::NotSent).await?;
                job.halt(error.code.because(format!("No batch was made. {error}")));
            }
            Err(NotCreated::Unknown(error)) => job.halt(error.code.because(format!(
                "It is not known whether Anthropic has {}, so it will not be sent again: \
                 collecting finds it if it is there. {error}",
                held.batch.id
            ))),
        }
        Ok(held.batch.view())
    }

    /// The lease comes first, so that no collector takes the plan for a dead sender's.
    async fn plan(&self, cases: &[CaseId]) -> Result<Held> {
        let random = [self.journal.random.hex(8), self.journal.random.hex(8)].concat();
        let id = BatchId::from(format!("{}{random}", Stream::BATCH_PREFIX));
        let lease = self.journal.lease(id.as_str(), Duration::ZERO).await?;
        let lease = lease.ok_or_else(|| Code::Conflict.because("A new batch's id is in use."))?;
        let cases = cases.iter().map(|id| Planned { id: id.clone() }).collect();
        let planned = BatchEvent::BatchPlanned { desk: self.journal.desk.clone(), cases };
        let stream = Stream::Batch(id.clone());
        self.journal
            .append(stream, &mut Head::default(), &self.seat.actor, vec![planned], None)
            .await?;
        let (batch, head) = self.log.load_batch(&id).await?;
        Ok(Held { batch, head, _lease: lease })
    }

    async fn join(&self, batch: &Batch, id: &CaseId, claude: &dyn Model) -> Result<BatchRequest> {
        let Some(_lease) = self.journal.lease(id.as_str(), Duration::ZERO).await? else {
            return Err(Code::CaseBusy.because("It is being investigated."));
        };
        self.lookups.refresh(id).await?;
        let joined = self.seat.give(id, Command::JoinBatch { batch: batch.id.clone() }).await?;
        let not_claude = || Code::Damaged.because("Its conversation is not Claude's.");
        let (Effect::Ask(ask), Some(conversation)) =
            (joined.effect, &joined.case.state.run.conversation)
        else {
            return Err(not_claude());
        };
        let Setup::Claude(prompt) = &*self.journal.setup(&conversation.setup).await? else {
            return Err(not_claude());
        };
        let model = joined.case.state.model_in(&batch.id).ok_or_else(not_claude)?;
        let history = &conversation.history;
        claude.batch_request(
            batch.custom_id(id),
            TurnRequest { model, prompt, history, max_tokens: ask.max_tokens },
        )
    }
}
