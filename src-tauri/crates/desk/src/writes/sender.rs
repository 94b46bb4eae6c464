//! Sends a write, or finds what became of it. This is the only place from which money moves.

use std::time::Duration;

use counterfoil_domain::workspace::Actor;
use counterfoil_domain::writes::{Pursuit, SendOutcome, Sent, Write};
use counterfoil_facts::payments::{ReadFailure, ReadFailureKind};
use counterfoil_facts::text::name_of;
use counterfoil_facts::{CaseId, Code, Error, Result, WriteId};
use tokio::time::sleep;
use tracing::Instrument;

use crate::Desk;

/// Rounds in one go, after which the write waits until it is next due.
const MOST_ROUNDS: usize = 8;

impl Desk {
    /// Takes a write as far as it can go now, if `wanted` still holds once its lease is ours.
    /// It runs as a task of its own, so that no caller's going away cuts a send short.
    pub(crate) async fn pursue(
        &self,
        case: &CaseId,
        write: &WriteId,
        patience: Duration,
        wanted: impl Fn(&Write) -> bool + Send + Sync + 'static,
    ) -> Result<()> {
        let span = tracing::info_span!("write", %case, write = write.as_str());
        let (desk, case, write) = (self.clone(), case.clone(), write.clone());
        let task = async move {
            let Some(_lease) = desk.lease(write.as_str(), patience).await? else { return Ok(()) };
            if wanted(desk.load(&case).await?.state.write(&write)?) {
                let outcome = desk.rounds(&case, &write).await;
                // If this fails, the entry is looked at again in the next pass.
                let _ = desk.note_pursuit(&case, &write).await;
                outcome?;
            }
            Ok(())
        };
        let interrupted = |_| Code::Io.because("The write was interrupted. Reconcile it.");
        tokio::spawn(task.instrument(span)).await.map_err(interrupted)?
    }

    async fn rounds(&self, case: &CaseId, id: &WriteId) -> Result<()> {
        for _ in 0..MOST_ROUNDS {
            let Pursuit::Again(pause) = self.round(case, id).await? else { break };
            sleep(pause).await;
        }
        Ok(())
    }

    /// Read, commit, send, commit. A read that failed is recorded, and then is the error.
    async fn round(&self, case: &CaseId, id: &WriteId) -> Result<Pursuit> {
        let (stripe, host) = (self.stripe().await?, &Actor::Host);
        let (payments, request, state) = self
            .change(case, host, |change, _| {
                let write = change.case().write(id)?;
                let request = counterfoil_stripe::request(&write.proposal.action, id, case);
                let request = self.has_undertaken(case, write)?.then_some(request);
                let state = write.state;
                Ok((change.take_up(id)?, request, state))
            })
            .await?;
        let began = self.load(case).await?.state.begin_read(self.now().await?);
        let reading = match state.is_unsent() {
            true => stripe.read_to_send(&payments).await,
            false => stripe.read(&payments).await,
        };
        let reading = reading.and_then(|it| match it.missing.first() {
            // One desk's wrong key must not withdraw what the rest of the team approved.
            Some(payment) if state.is_open() && self.is_team() => Err(ReadFailure {
                kind: ReadFailureKind::KeyRefused,
                message: format!(
                    "This desk's Stripe key finds no {payment}. Is it another account's?"
                ),
                request_id: None,
            }),
            _ => Ok(it),
        });
        let next = self
            .change(case, host, |change, _| {
                change.checked(id, began, reading.clone(), request.clone())
            })
            .await?;
        let Pursuit::Send(dispatch) = next else { return Ok(reading.map(|_| next)?) };

        tracing::info!(attempt = dispatch.attempt, "sending");
        let kept_back = |message: &str| Sent {
            outcome: SendOutcome::NotSent { message: message.into() },
            request_id: None,
        };
        // A resend repeats the journal's bytes, which in a team any desk could have written.
        let sent = if self.is_team() && request.as_ref() != Some(&dispatch.request) {
            kept_back("The recorded request is not the one that was approved.")
        } else if self.now().await? > dispatch.send_by {
            kept_back("This machine was held up between deciding and sending.")
        } else {
            stripe.send(&dispatch.request, &dispatch.key).await
        };
        let recorded = self.change(case, host, |change, _| {
            let next = match self.is_team() && change.pass_on(id, dispatch.attempt, &sent)? {
                true => self.outbox().remove(id).map(|()| Pursuit::Rest)?,
                false => change.sent(id, dispatch.attempt, sent.clone())?,
            };
            Ok((next, change.case().write(id)?.state))
        });
        let (next, state) = recorded.await.map_err(|Error { code, message }| {
            code.because(format!(
                "The write was sent, but its outcome could not be recorded. Do not ask for it \
                 again: reconciling will find it. {message}"
            ))
        })?;
        tracing::info!(request = sent.request_id, state = name_of(&state), "sent");
        Ok(next)
    }
}
