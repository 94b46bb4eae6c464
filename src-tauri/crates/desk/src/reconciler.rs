//! Which writes this desk asks the provider about, and when.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::case::{LONGEST_PAUSE, Write};
use counterfoil_domain::events::{WriteRow, WriteState};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{Result, Time};
use counterfoil_ports::{Lease, WriteQuery};
use futures_util::stream::{self, StreamExt};
use parking_lot::Mutex;

use crate::courier::Courier;
use crate::journal::Journal;
use crate::pass::{DUE_PER_PASS, GATHERED_FOR, Pass};
use crate::restores::Restores;
use crate::undertakings::Undertakings;
use crate::watchlist::{Watchlist, is_listable};

/// Well inside Stripe's rate limits, which the merchant's checkout shares.
const RECONCILED_AT_ONCE: usize = 3;
pub(crate) const BETWEEN_PASSES: Duration = Duration::from_secs(1);
/// A sleeping machine stops timers, so the clock is looked at this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(300);
/// How long the other desks leave an open write to the one desk that may send it.
const SENDERS_TURN: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Reconciler {
    pub(crate) journal: Journal,
    pub(crate) courier: Courier,
    pub(crate) restores: Restores,
    pub(crate) watchlist: Watchlist,
    /// When a pass last read the lists. What was due then, and still is, needs a read of its own.
    pub(crate) listed_at: Arc<Mutex<Option<Time>>>,
}

impl Reconciler {
    /// Asks about each of these, due or not, and returns the first failure after trying them all.
    pub(crate) async fn reconcile(&self, rows: Vec<WriteRow>, patience: Duration) -> Result<()> {
        let (refunds, others): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_listable);
        let delivered = self.deliver_all(&others, patience, |_| true).await;
        let unlisted = self.watchlist.check_off(refunds, |_| true).await?;
        delivered.and(self.deliver_all(&unlisted, patience, |_| true).await)
    }

    /// Delivers each write, and returns the first failure after trying them all.
    async fn deliver_all(
        &self,
        rows: &[WriteRow],
        patience: Duration,
        wanted: impl Fn(&Write) -> bool + Clone + Send + Sync + 'static,
    ) -> Result<()> {
        let deliveries = stream::iter(by_case(rows)).map(move |rows| {
            let wanted = wanted.clone();
            async move {
                let mut outcome = Ok(());
                for WriteRow { case, id, .. } in rows {
                    let delivered = self.courier.deliver(&case, &id, patience, wanted.clone());
                    outcome = outcome.and(delivered.await);
                }
                outcome
            }
        });
        deliveries.buffered(RECONCILED_AT_ONCE).collect::<Vec<_>>().await.into_iter().collect()
    }

    /// Delivers those that are due at this desk, and returns how long it is until the next one is.
    /// Whichever desk gets a write's lease first puts it off for all the others.
    /// `refunds` are checked against the lists, after the others.
    async fn deliver_due(
        &self,
        mut rows: Vec<WriteRow>,
        refunds: Vec<WriteRow>,
    ) -> Result<Duration> {
        let workspace = self.journal.workspace().await?;
        let now = self.journal.now().await?;
        if self
            .journal
            .login()
            .is_some_and(|it| workspace.state.require(&it, Duty::Investigate, now).is_err())
        {
            return Ok(LONGEST_SLEEP);
        }
        let mut own = BTreeSet::new();
        let mut owed = BTreeSet::new();
        for (row, overtaken) in Undertakings::of(&self.journal).open().await? {
            own.insert(row.id.clone());
            // Another desk's look puts the write off, but must not cost the sender its turn.
            if overtaken {
                owed.insert(row.id.clone());
                rows.retain(|other| other.id != row.id);
                rows.push(row);
            }
        }
        let shared = self.journal.sharing.is_some();
        let due_here = move |id: &_, state: WriteState, due: Option<Time>| match due {
            _ if owed.contains(id) => Some(now),
            // It was planned by a clock that was ahead.
            Some(due) if due.since(now) > LONGEST_PAUSE => Some(now),
            Some(due) if shared && state.is_open() && !own.contains(id) => {
                Some(due.plus(SENDERS_TURN))
            }
            due => due,
        };
        let due = |row: &WriteRow| due_here(&row.id, row.state, row.due);
        let unsent = rows.iter().any(|row| row.state == WriteState::Prepared);
        if unsent && keep_out(&self.journal, Duration::ZERO).await?.is_none() {
            return Ok(BETWEEN_PASSES);
        }
        let next = rows.iter().filter_map(due).min();
        rows.retain(|row| due(row).is_some_and(|due| due <= now));
        let wanted = move |write: &Write| {
            due_here(write.id(), write.state, write.due()).is_some_and(|due| due <= now)
        };
        let delivered = self.deliver_all(&rows, Duration::ZERO, wanted.clone()).await;
        if !refunds.is_empty() {
            let mut unlisted = self.watchlist.check_off(refunds, &wanted).await?;
            *self.listed_at.lock() = Some(now);
            unlisted.truncate(DUE_PER_PASS as usize);
            let unlisted = self.deliver_all(&unlisted, Duration::ZERO, wanted).await;
            return delivered.and(unlisted).map(|()| Duration::ZERO);
        }
        delivered?;
        Ok(next.map_or(LONGEST_SLEEP, |due| due.since(now).min(LONGEST_SLEEP)))
    }

    /// Checks the open writes whose time has come. This is what a command does at start-up.
    pub async fn reconcile_open(&self) -> Result<()> {
        let mut rows = self.journal.store.writes(WriteQuery::Watched { limit: u32::MAX }).await?;
        rows.retain(|row| row.state.is_open());
        rows.truncate(DUE_PER_PASS as usize);
        self.deliver_due(rows, Vec::new()).await.map(drop)
    }

    /// Returns how long it is until more is due.
    pub(crate) async fn reconcile_due(&self) -> Result<Duration> {
        self.restores.finish().await?;
        let now = self.journal.now().await?;
        let rows = self.soonest_due(now.plus(GATHERED_FOR)).await?;
        let listed_at = self.listed_at.lock().filter(|at| *at <= now);
        let Pass { singly, by_list, gathered_at } = Pass::plan(rows, listed_at, now);
        let until_next = self.deliver_due(singly, by_list).await?;
        Ok(gathered_at.map_or(until_next, |at| at.since(now).min(until_next)))
    }

    /// Enough for a pass, and every refund up to `horizon` where those crowd the others out.
    async fn soonest_due(&self, horizon: Time) -> Result<Vec<WriteRow>> {
        let mut limit = DUE_PER_PASS;
        loop {
            let rows = self.journal.store.writes(WriteQuery::Watched { limit }).await?;
            let goes_on = rows.get(limit as usize - 1).is_some_and(|it| it.due <= Some(horizon));
            if !goes_on || !rows.iter().any(is_listable) {
                return Ok(rows);
            }
            limit = limit.saturating_mul(8);
        }
    }
}

/// Each case's writes in their remedy's order, after any in doubt, which would hold the others up.
fn by_case(rows: &[WriteRow]) -> Vec<Vec<WriteRow>> {
    let mut places = BTreeMap::new();
    let mut cases: Vec<Vec<WriteRow>> = Vec::new();
    for row in rows {
        let next = cases.len();
        match cases.get_mut(*places.entry(&row.case).or_insert(next)) {
            Some(own) => own.push(row.clone()),
            None => cases.push(vec![row.clone()]),
        }
    }
    for own in &mut cases {
        own.sort_by_key(|row| (!row.state.is_in_doubt(), row.kind.about().turn));
    }
    cases
}

/// Held while many are approved. This desk's reconcilers then keep out, since they would go on
/// sending after a cancel.
pub(crate) async fn keep_out(journal: &Journal, patience: Duration) -> Result<Option<Lease>> {
    journal.lease(&format!("approving_{}", journal.desk), patience).await
}
