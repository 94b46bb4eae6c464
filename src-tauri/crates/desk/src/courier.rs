//! Sends a write of any kind, or finds what became of it. This is the only place from which money
//! moves.

use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::case::Write;
use counterfoil_domain::decide::{Command, Dispatch, Effect, Fetched};
use counterfoil_domain::events::{Sent, WriteState};
use counterfoil_domain::journal::Actor;
use counterfoil_facts::text::name_of;
use counterfoil_facts::{CaseId, Code, Error, Result, WriteId};
use counterfoil_ports::{Clients, Provider};
use tokio::time::sleep;
use tracing::Instrument;

use crate::accounts::{Accounts, Depth};
use crate::journal::{About, Journal};
use crate::undertakings::Undertakings;

/// Rounds in one go, after which the write waits until it is next due.
const MOST_ROUNDS: usize = 8;

#[derive(Clone)]
pub struct Courier {
    pub(crate) journal: Journal,
    pub(crate) clients: Arc<dyn Clients>,
}

impl Courier {
    /// Takes a write as far as it can go now, if `wanted` still holds once its lease is ours, and
    /// then the approved ones that were waiting for it.
    pub(crate) async fn deliver(
        &self,
        case: &CaseId,
        write: &WriteId,
        patience: Duration,
        wanted: impl Fn(&Write) -> bool + Send + Sync + 'static,
    ) -> Result<()> {
        self.deliver_one(case, write, patience, wanted).await?;
        let loaded = self.journal.load(case).await?;
        let follows = |it: &&Write| it.proposal.after.as_ref() == Some(write);
        let is_next = |it: &Write| it.state == WriteState::Prepared && it.due().is_some();
        for follower in loaded.state.remedy().into_iter().filter(follows).filter(|it| is_next(it)) {
            self.deliver_one(case, follower.id(), patience, is_next).await?;
        }
        Ok(())
    }

    /// It runs as a task of its own, so that no caller's going away cuts a send short.
    async fn deliver_one(
        &self,
        case: &CaseId,
        write: &WriteId,
        patience: Duration,
        wanted: impl Fn(&Write) -> bool + Send + Sync + 'static,
    ) -> Result<()> {
        let span = tracing::info_span!("write", %case, write = write.as_str());
        let courier = self.clone();
        let case = case.clone();
        let write = write.clone();
        let task = async move {
            let Some(_lease) = courier.journal.lease(write.as_str(), patience).await? else {
                return Ok(());
            };
            if wanted(courier.journal.load(&case).await?.state.write(&write)?) {
                let outcome = courier.rounds(&case, &write).await;
                // If this fails, the entry is looked at again in the next pass.
                let _ = Undertakings::of(&courier.journal).note_tried(&case, &write).await;
                outcome?;
            }
            Ok(())
        };
        let interrupted = |_| Code::Io.because("Sending was interrupted. Check what became of it.");
        tokio::spawn(task.instrument(span)).await.map_err(interrupted)?
    }

    async fn rounds(&self, case: &CaseId, id: &WriteId) -> Result<()> {
        for _ in 0..MOST_ROUNDS {
            match self.round(case, id).await? {
                Effect::Again(pause) => sleep(pause).await,
                Effect::Unread(failure) => return Err(failure.into()),
                _ => break,
            }
        }
        Ok(())
    }

    /// Read, commit, send, commit.
    async fn round(&self, case: &CaseId, id: &WriteId) -> Result<Effect> {
        let accounts = Accounts::of(&*self.clients).await?;
        let taken_up = self.journal.give(case, Command::TakeUp { write: id.clone() }).await?.case;
        let write = taken_up.state.write(id)?;
        let may_send =
            write.state.is_open() && Undertakings::of(&self.journal).holds(case, write)?;
        let account = accounts.named(&write.proposal.account);
        let sender = account.and_then(|it| it.client.as_deref().ok()).filter(|_| may_send);
        let outgoing = sender.map(|provider| provider.prepare(&write.proposal, case));

        let start = taken_up.state.begin_read(self.journal.now().await?);
        let payments = write.payments_to_read();
        let subscriptions = write.subscriptions_to_read();
        let known = &taken_up.state.evidence;
        let reading = if subscriptions.is_empty() {
            let depth = if write.state.is_unsent() { Depth::ToSend } else { Depth::State };
            accounts.read(known, &payments, depth).await
        } else {
            accounts.read_subscriptions(known, &subscriptions).await
        };
        let check =
            Command::Check { write: id.clone(), outgoing, read: Fetched::new(start, reading) };
        match (self.journal.give(case, check).await?.effect, sender) {
            (Effect::Send(dispatch), Some(provider)) => self.send(provider, case, dispatch).await,
            (effect, _) => Ok(effect),
        }
    }

    async fn send(
        &self,
        provider: &dyn Provider,
        case: &CaseId,
        dispatch: Dispatch,
    ) -> Result<Effect> {
        let Dispatch { attempt, key: id, request, send_by } = dispatch;
        tracing::info!(attempt, "sending");
        let sent = if self.journal.now().await? > send_by {
            Sent::kept_back("This machine was held up between deciding and sending.")
        } else {
            provider.send(&request, &id).await
        };
        let request_id = sent.request_id.clone();
        let command = Command::Sent { write: id.clone(), attempt, sent };
        let recorded = self.journal.commit(
            About::Case(case),
            &Actor::Host,
            |_, _| Ok(vec![command.clone()]),
            |case| Undertakings::of(&self.journal).drop_if_passed_on(case.write(&id)?),
        );
        let recorded = recorded.await.map_err(|Error { code, message }| {
            code.because(format!(
                "It was sent, but its outcome could not be recorded. Do not ask for it again: \
                 the next check will find it. {message}"
            ))
        })?;
        let state = name_of(&recorded.case.state.write(&id)?.state);
        tracing::info!(request = request_id, state, "sent");
        Ok(recorded.effect)
    }
}

/// A delivery that fails this way leaves its write for reconciling to take up again.
pub(crate) fn is_provider_trouble(error: &Error) -> bool {
    matches!(error.code, Code::Provider | Code::KeyRefused)
}
