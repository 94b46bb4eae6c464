//! Reconciling when a person asks for it.

use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::events::WriteState;
use counterfoil_domain::view::WriteView;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{Code, Error, Result};
use counterfoil_ports::{Clients, WriteQuery};
use serde::Serialize;
use ts_rs::TS;

use crate::accounts::Accounts;
use crate::courier::is_provider_trouble;
use crate::journal::Journal;
use crate::reconciler::Reconciler;
use crate::seat::Seat;
use crate::writes::Writes;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Reconciled {
    pub writes: Vec<WriteView>,
    /// Why at least one of them could not be checked, or sent.
    pub trouble: Option<Error>,
}

#[derive(Clone)]
pub struct Reconciliation {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
    pub(crate) clients: Arc<dyn Clients>,
    pub(crate) writes: Writes,
    pub(crate) reconciler: Reconciler,
}

impl Reconciliation {
    /// Reads the provider now for every open or watched write.
    pub async fn now(&self) -> Result<Reconciled> {
        self.seat.require(Duty::Work).await?;
        self.reconciler.restores.finish().await?;
        let store = &self.journal.store;
        let mut rows = store.writes(WriteQuery::Watched { limit: u32::MAX }).await?;
        rows.extend(store.writes(WriteQuery::Proposed).await?);
        if !rows.is_empty() {
            Accounts::of(&*self.clients).await?;
        }
        let trouble = match self.reconciler.reconcile(rows.clone(), Duration::from_secs(2)).await {
            Err(error) if !is_provider_trouble(&error) => return Err(error),
            outcome => outcome.err(),
        };
        let writes = self.writes.views(rows).await?;
        let unsent_here = |it: &&WriteView| it.state == WriteState::Prepared && !it.elsewhere;
        let why_unsent = writes.iter().filter(unsent_here).find_map(|it| it.why.clone());
        let put_off = why_unsent.map(|why| Code::Provider.because(why));
        Ok(Reconciled { writes, trouble: trouble.or(put_off) })
    }
}
