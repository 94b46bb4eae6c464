//! From open cases to a batch at the provider. Each step is on record before the next is taken.

use std::time::Duration;

use counterfoil_claude::{BatchRequest, Claude, NotCreated};
use counterfoil_domain::batch::{Batch, BatchEvent, BatchView, Fate, MOST_CASES, Planned};
use counterfoil_domain::case::Change;
use counterfoil_domain::journal::{Head, Stream};
use counterfoil_domain::run::{Offer, Setup};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{BatchId, CaseId, Code, Result};

use super::Held;
use crate::job::distinct;
use crate::{Job, Session, journal, random_hex};

impl Session {
    /// Sends each case's next turn, in as few batches as the size limit allows.
    pub async fn send_batches(&self, ids: Vec<CaseId>, job: &Job) -> Result<Vec<BatchView>> {
        self.require(Duty::Work).await?;
        let claude = self.desk.claude().await.map_err(|error| {
            error.code.because(format!("A batch goes to Claude, whatever the driver. {error}"))
        })?;
        self.desk.stripe().await?;
        let able = job.each("Choosing cases", distinct(ids), |id| async move {
            self.inspect(&id, |case, cx| Change::new(case.clone(), *cx).may_join_batch()).await?;
            Ok(id)
        });
        let (able, mut batches) = (able.await, Vec::new());
        for cases in able.chunks(MOST_CASES) {
            if !job.is_halted() {
                batches.push(self.send_batch(cases, &claude, job).await?);
            }
        }
        Ok(batches)
    }

    async fn send_batch(&self, cases: &[CaseId], claude: &Claude, job: &Job) -> Result<BatchView> {
        let (desk, mut held) = (&self.desk, self.plan(cases).await?);
        let batch = &held.batch;
        let requests = job.each("Reading payments", cases.to_vec(), |id| async move {
            self.join(batch, &id).await
        });
        let requests = requests.await;
        if requests.is_empty() || job.is_halted() {
            desk.give_up(&mut held, Fate::NotSent).await?;
            return Ok(held.batch.view());
        }
        let submitted = BatchEvent::BatchSubmitted { requests: requests.len() };
        desk.record(&mut held, &self.actor, submitted).await?;
        match claude.create_batch(&requests).await {
            Ok(remote) => {
                tracing::info!(batch = %held.batch.id, requests = requests.len(), "created");
                let created = BatchEvent::BatchCreated { id: remote.id };
                desk.record(&mut held, &self.actor, created).await?;
            }
            Err(NotCreated::Refused(error)) => {
                desk.give_up(&mut held, Fate::NotSent).await?;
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
        let desk = &self.desk;
        let random = [random_hex(8), random_hex(8)].concat();
        let id = BatchId::from(format!("{}{random}", Stream::BATCH_PREFIX));
        let lease = desk.lease(id.as_str(), Duration::ZERO).await?;
        let lease = lease.ok_or_else(|| Code::Conflict.because("A new batch's id is in use."))?;
        let cases = cases.iter().map(|id| Planned { id: id.clone() }).collect();
        let planned = BatchEvent::BatchPlanned { desk: desk.0.id.clone(), cases };
        let start = (Stream::Batch(id.clone()), &mut Head::default());
        journal::append(&*desk.0.store, start, &self.actor, vec![planned], None).await?;
        let (batch, head) = desk.load_batch(&id).await?;
        Ok(Held { batch, head, _lease: lease })
    }

    async fn join(&self, batch: &Batch, id: &CaseId) -> Result<BatchRequest> {
        let desk = &self.desk;
        let Some(_lease) = desk.lease(id.as_str(), Duration::ZERO).await? else {
            return Err(Code::CaseBusy.because("It is being run."));
        };
        self.refresh(id).await?;
        let joined = desk.change(id, &self.actor, |change, current| {
            let offer =
                Offer { claude: &current.claude.digest, playbook: &current.playbook.digest };
            let max_tokens = change.join_batch(&batch.id, offer)?;
            let model = current.state.settings.model.clone();
            Ok((change.case().run.conversation.clone(), model, max_tokens))
        });
        let (conversation, model, max_tokens) = joined.await?;
        let not_claude = || Code::Damaged.because("Its conversation is not Claude's.");
        let conversation = conversation.ok_or_else(not_claude)?;
        let Setup::Claude(prompt) = &*desk.setup(&conversation.setup).await? else {
            return Err(not_claude());
        };
        BatchRequest::new(batch.custom_id(id), &model, prompt, &conversation.history, max_tokens)
    }
}
