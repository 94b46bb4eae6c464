//! Sends writes and reconciles them. This is the only place from which money moves.

use std::time::Duration;

use counterfoil_domain::text::name_of;
use counterfoil_domain::view::WriteView;
use counterfoil_domain::workspace::{Actor, Duty};
use counterfoil_domain::writes::{Pursuit, SendOutcome, Sent, Write, WriteRow};
use counterfoil_domain::{CaseId, Code, Error, Result, WriteId};
use counterfoil_store::WriteQuery;
use futures_util::stream::{self, StreamExt};
use serde::Serialize;
use tokio::time::{sleep, timeout};
use tracing::Instrument;
use ts_rs::TS;

use crate::{Desk, Session};

/// Rounds in one go, after which the write waits until it is next due.
const MOST_ROUNDS: usize = 8;
/// Well inside Stripe's rate limits, which the merchant's checkout shares.
const RECONCILED_AT_ONCE: usize = 3;
const DUE_PER_PASS: u32 = 50;
const BETWEEN_PASSES: Duration = Duration::from_secs(1);
const AFTER_A_FAILED_PASS: Duration = Duration::from_secs(60);
/// A sleeping machine stops timers, so the clock is looked at this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(300);

#[derive(Clone, Debug, Serialize, TS)]
pub struct Reconciled {
    pub writes: Vec<WriteView>,
    /// Why at least one of them could not be checked.
    pub trouble: Option<Error>,
}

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
                for _ in 0..MOST_ROUNDS {
                    let Pursuit::Again(pause) = desk.round(&case, &write).await? else { break };
                    sleep(pause).await;
                }
            }
            Ok(())
        };
        let interrupted = |_| Code::Io.because("The write was interrupted. Reconcile it.");
        tokio::spawn(task.instrument(span)).await.map_err(interrupted)?
    }

    /// Read, commit, send, commit. A read that failed is recorded, and then is the error.
    async fn round(&self, case: &CaseId, id: &WriteId) -> Result<Pursuit> {
        let (stripe, host) = (self.stripe().await?, &Actor::Host);
        let (payments, request) = self
            .change(case, host, |change, _| {
                let action = &change.case().write(id)?.proposal.action;
                let request = counterfoil_stripe::request(action, id, case);
                Ok((change.take_up(id)?, request))
            })
            .await?;
        let began = self.now().await?;
        let reading = stripe.read(&payments).await;
        let next = self
            .change(case, host, |change, _| {
                change.checked(id, began, reading.clone(), request.clone())
            })
            .await?;
        let Pursuit::Send(dispatch) = next else { return Ok(reading.map(|_| next)?) };

        tracing::info!(attempt = dispatch.attempt, "sending");
        let sent = if self.now().await? <= dispatch.send_by {
            stripe.send(&dispatch.request, &dispatch.key).await
        } else {
            let message = "This machine was held up between deciding and sending.".into();
            Sent { outcome: SendOutcome::NotSent { message }, request_id: None }
        };
        let recorded = self.change(case, host, |change, _| {
            let next = change.sent(id, dispatch.attempt, sent.clone())?;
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

    /// Pursues each write, and returns the first failure after trying them all.
    async fn pursue_all(
        &self,
        rows: &[WriteRow],
        patience: Duration,
        only_if_due: bool,
    ) -> Result<()> {
        let now = self.now().await?;
        let wanted = move |write: &Write| !only_if_due || write.due().is_some_and(|due| due <= now);
        let pursuits = stream::iter(rows.to_vec())
            .map(|row| async move { self.pursue(&row.case, &row.id, patience, wanted).await });
        pursuits.buffered(RECONCILED_AT_ONCE).collect::<Vec<_>>().await.into_iter().collect()
    }

    /// Checks the open writes whose time has come. This is what a command does at start-up.
    pub async fn reconcile_open(&self) -> Result<()> {
        let now = self.now().await?;
        let mut rows = self.0.store.writes(WriteQuery::Log { limit: DUE_PER_PASS }).await?;
        rows.retain(|row| row.state.is_open() && row.due.is_some_and(|due| due <= now));
        self.pursue_all(&rows, Duration::ZERO, true).await
    }

    /// Checks open and watched writes as they fall due, for as long as it is polled.
    pub async fn keep_reconciling(&self) {
        let mut changes = self.changes();
        loop {
            changes.mark_unchanged();
            match self.reconcile_due().await {
                Ok(until_next) => drop(timeout(until_next, changes.changed()).await),
                Err(error) => {
                    tracing::warn!(code = name_of(&error.code), "reconciliation failed");
                    // A failed read backs its own write off. Anything else would fail again at once.
                    let restoring =
                        self.workspace().await.is_ok_and(|it| it.state.restore.is_some());
                    if error.code != Code::Provider || restoring {
                        sleep(AFTER_A_FAILED_PASS).await;
                    }
                }
            }
            sleep(BETWEEN_PASSES).await;
        }
    }

    /// Returns how long it is until more is due.
    async fn reconcile_due(&self) -> Result<Duration> {
        self.finish_restore().await?;
        let now = self.now().await?;
        let mut rows = self.0.store.writes(WriteQuery::Watched { limit: DUE_PER_PASS }).await?;
        let next = rows.first().and_then(|row| row.due);
        rows.retain(|row| row.due.is_some_and(|due| due <= now));
        self.pursue_all(&rows, Duration::ZERO, true).await?;
        Ok(next.map_or(LONGEST_SLEEP, |due| due.since(now).min(LONGEST_SLEEP)))
    }
}

impl Session {
    /// Reads the provider now for every open or watched write.
    pub async fn reconcile(&self) -> Result<Reconciled> {
        self.require(Duty::Work).await?;
        self.desk.finish_restore().await?;
        let store = &self.desk.0.store;
        let mut rows = store.writes(WriteQuery::Watched { limit: u32::MAX }).await?;
        rows.extend(store.writes(WriteQuery::Proposed).await?);
        if !rows.is_empty() {
            self.desk.stripe().await?;
        }
        let trouble = match self.desk.pursue_all(&rows, Duration::from_secs(2), false).await {
            Err(error) if !matches!(error.code, Code::Provider | Code::KeyRefused) => {
                return Err(error);
            }
            outcome => outcome.err(),
        };
        Ok(Reconciled { writes: self.write_views(rows).await?, trouble })
    }
}
