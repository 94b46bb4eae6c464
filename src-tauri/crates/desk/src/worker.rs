//! Does what needs no person. The window and `counterfoil serve` run this same loop.

use std::collections::BTreeMap;
use std::time::Duration;

use counterfoil_facts::text::name_of;
use counterfoil_facts::{Code, Result};
use tokio::time::{sleep, timeout};

use crate::collector::Collector;
use crate::journal::Journal;
use crate::reconciler::{BETWEEN_PASSES, Reconciler};
use crate::runs::Runs;

const AFTER_A_FAILED_PASS: Duration = Duration::from_secs(60);
const BETWEEN_RETRIES: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Worker {
    pub(crate) journal: Journal,
    pub(crate) reconciler: Reconciler,
    pub(crate) collector: Collector,
}

impl Worker {
    /// Works for as long as it is polled. `runs` gives those of whoever is signed in, if cases may
    /// be run in their name just now.
    pub async fn run(&self, runs: impl Fn() -> Option<Runs>) {
        tokio::join!(self.keep_reconciling(), self.keep_collecting(), keep_running(runs));
    }

    /// Does all that is due now. Returns the first failure, after trying every part.
    pub async fn run_once(&self, runs: &Runs) -> Result<()> {
        let reconciled = self.reconciler.reconcile_due().await;
        let collected = self.collector.collect_due(&mut BTreeMap::new()).await;
        let ran = run_what_is_owed(runs).await;
        reconciled.and(collected).and(ran)
    }

    /// Checks open and watched writes as they fall due.
    async fn keep_reconciling(&self) {
        let mut changes = self.journal.store.changes();
        loop {
            changes.mark_unchanged();
            match self.reconciler.reconcile_due().await {
                Ok(until_next) => drop(timeout(until_next, changes.changed()).await),
                // The store signals when it is back.
                Err(error) if error.code == Code::Offline => {
                    drop(timeout(AFTER_A_FAILED_PASS, changes.changed()).await);
                }
                Err(error) => {
                    tracing::warn!(code = name_of(&error.code), "reconciliation failed");
                    // A failed read backs its own write off. Anything else would fail again at once.
                    let restoring =
                        self.journal.workspace().await.is_ok_and(|it| it.state.restore.is_some());
                    if error.code != Code::Provider || restoring {
                        sleep(AFTER_A_FAILED_PASS).await;
                    }
                }
            }
            sleep(BETWEEN_PASSES).await;
        }
    }

    /// Collects this desk's batches. With none open it asks nothing.
    async fn keep_collecting(&self) {
        let mut changes = self.journal.store.changes();
        let mut due = BTreeMap::new();
        loop {
            changes.mark_unchanged();
            match self.collector.collect_due(&mut due).await {
                Ok(until_next) => drop(timeout(until_next, changes.changed()).await),
                Err(error) => {
                    tracing::warn!(code = name_of(&error.code), "batches were not read");
                    sleep(AFTER_A_FAILED_PASS).await;
                }
            }
            sleep(BETWEEN_PASSES).await;
        }
    }
}

/// Nobody asked just now, so nobody is told of a failure.
async fn keep_running(runs: impl Fn() -> Option<Runs>) {
    loop {
        sleep(BETWEEN_RETRIES).await;
        let Some(runs) = runs() else { continue };
        if let Err(error) = run_what_is_owed(&runs).await {
            tracing::info!(code = name_of(&error.code), "cases still wait");
        }
    }
}

/// The cases whose write has been settled, and those that an outage left undone.
async fn run_what_is_owed(runs: &Runs) -> Result<()> {
    let resumed = runs.resume_interrupted().await;
    resumed.and(runs.retry_stranded().await)
}
