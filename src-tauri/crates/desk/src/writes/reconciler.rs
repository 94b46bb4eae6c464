//! Which writes this desk asks the provider about, and when.

use std::collections::BTreeSet;
use std::time::Duration;

use counterfoil_domain::view::WriteView;
use counterfoil_domain::workspace::Duty;
use counterfoil_domain::writes::{LONGEST_PAUSE, Write, WriteRow, WriteState};
use counterfoil_facts::text::name_of;
use counterfoil_facts::{Code, Error, Result, Time};
use counterfoil_store::WriteQuery;
use futures_util::stream::{self, StreamExt};
use serde::Serialize;
use tokio::time::{sleep, timeout};
use ts_rs::TS;

use crate::{Desk, Session};

/// Well inside Stripe's rate limits, which the merchant's checkout shares.
const RECONCILED_AT_ONCE: usize = 3;
const DUE_PER_PASS: u32 = 50;
const BETWEEN_PASSES: Duration = Duration::from_secs(1);
const AFTER_A_FAILED_PASS: Duration = Duration::from_secs(60);
/// A sleeping machine stops timers, so the clock is looked at this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(300);
/// How long a team's other desks leave an open write to the one desk that may send it.
const SENDERS_TURN: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, Serialize, TS)]
pub struct Reconciled {
    pub writes: Vec<WriteView>,
    /// Why at least one of them could not be checked, or sent.
    pub trouble: Option<Error>,
}

impl Desk {
    /// Pursues each write, and returns the first failure after trying them all.
    async fn pursue_all(
        &self,
        rows: &[WriteRow],
        patience: Duration,
        wanted: impl Fn(&Write) -> bool + Clone + Send + Sync + 'static,
    ) -> Result<()> {
        let pursuits = stream::iter(rows.to_vec()).map(move |row| {
            let wanted = wanted.clone();
            async move { self.pursue(&row.case, &row.id, patience, wanted).await }
        });
        pursuits.buffered(RECONCILED_AT_ONCE).collect::<Vec<_>>().await.into_iter().collect()
    }

    /// Pursues those that are due at this desk, and returns how long it is until the next one is.
    /// Whichever desk gets a write's lease first puts it off for all the others.
    async fn pursue_due(&self, mut rows: Vec<WriteRow>) -> Result<Duration> {
        let (workspace, now) = (self.workspace().await?, self.now().await?);
        if self.member().is_some_and(|it| workspace.state.require(&it, Duty::Work, now).is_err()) {
            return Ok(LONGEST_SLEEP);
        }
        let (mut own, mut owed) = (BTreeSet::new(), BTreeSet::new());
        for (row, overtaken) in self.undertaken().await? {
            own.insert(row.id.clone());
            // Another desk's look puts the write off, but must not cost the sender its turn.
            if overtaken {
                owed.insert(row.id.clone());
                rows.retain(|other| other.id != row.id);
                rows.push(row);
            }
        }
        let team = self.is_team();
        let due_here = move |id: &_, state: WriteState, due: Option<Time>| match due {
            _ if owed.contains(id) => Some(now),
            // It was planned by a clock that was ahead.
            Some(due) if due.since(now) > LONGEST_PAUSE => Some(now),
            Some(due) if team && state.is_open() && !own.contains(id) => {
                Some(due.plus(SENDERS_TURN))
            }
            due => due,
        };
        let due = |row: &WriteRow| due_here(&row.id, row.state, row.due);
        let unsent = rows.iter().any(|row| row.state == WriteState::Prepared);
        if unsent && self.bulk_lease(Duration::ZERO).await?.is_none() {
            return Ok(BETWEEN_PASSES);
        }
        let next = rows.iter().filter_map(due).min();
        rows.retain(|row| due(row).is_some_and(|due| due <= now));
        let wanted = move |write: &Write| {
            due_here(write.id(), write.state, write.due()).is_some_and(|due| due <= now)
        };
        self.pursue_all(&rows, Duration::ZERO, wanted).await?;
        Ok(next.map_or(LONGEST_SLEEP, |due| due.since(now).min(LONGEST_SLEEP)))
    }

    /// Checks the open writes whose time has come. This is what a command does at start-up.
    pub async fn reconcile_open(&self) -> Result<()> {
        let mut rows = self.0.store.writes(WriteQuery::Watched { limit: u32::MAX }).await?;
        rows.retain(|row| row.state.is_open());
        rows.truncate(DUE_PER_PASS as usize);
        self.pursue_due(rows).await.map(drop)
    }

    /// Checks open and watched writes as they fall due, for as long as it is polled.
    pub async fn keep_reconciling(&self) {
        let mut changes = self.changes();
        loop {
            changes.mark_unchanged();
            match self.reconcile_due().await {
                Ok(until_next) => drop(timeout(until_next, changes.changed()).await),
                // The store signals when it is back.
                Err(error) if error.code == Code::Offline => {
                    drop(timeout(AFTER_A_FAILED_PASS, changes.changed()).await);
                }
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
        let rows = self.0.store.writes(WriteQuery::Watched { limit: DUE_PER_PASS }).await?;
        self.pursue_due(rows).await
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
        let trouble = match self.desk.pursue_all(&rows, Duration::from_secs(2), |_| true).await {
            Err(error) if !matches!(error.code, Code::Provider | Code::KeyRefused) => {
                return Err(error);
            }
            outcome => outcome.err(),
        };
        let writes = self.write_views(rows).await?;
        let unsent_here = |it: &&WriteView| it.state == WriteState::Prepared && !it.elsewhere;
        let why_unsent = writes.iter().filter(unsent_here).find_map(|it| it.why.clone());
        let put_off = why_unsent.map(|why| Code::Provider.because(why));
        Ok(Reconciled { writes, trouble: trouble.or(put_off) })
    }
}
