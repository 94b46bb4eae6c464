//! The lookup that Claude is about to ask for, begun while its first turn is in flight.

use std::time::{Duration, Instant};

use counterfoil_domain::case::Case;
use counterfoil_domain::events::Read;
use counterfoil_domain::rules::customer;
use counterfoil_domain::workspace::Driver;
use counterfoil_facts::Result;
use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::payments::{Period, ReadFailure, ReadStart, Reading, Scope};
use tokio::task::JoinSet;
use tracing::Instrument;

use crate::accounts::Accounts;
use crate::journal::Journal;

const FRESH_FOR: Duration = Duration::from_secs(30);

/// It records nothing. Only a call that passes the gate and asks the same question can use it.
pub(crate) struct Prefetch {
    scope: Scope,
    period: Period,
    pub began: ReadStart,
    started: Instant,
    /// Dropping it ends the lookup.
    task: JoinSet<Result<Reading, ReadFailure>>,
}

impl Prefetch {
    /// `None` where there is nothing to gain: the playbook answers at once.
    pub async fn begin(
        journal: &Journal,
        accounts: &Accounts,
        case: &Case,
    ) -> Result<Option<Self>> {
        let slow = case.run.conversation.as_ref().is_some_and(|it| it.driver == Driver::Claude);
        if !slow || case.evidence.completeness() != Completeness::NotLookedUp {
            return Ok(None);
        }
        let accounts = accounts.clone();
        let began = case.begin_read(journal.now().await?);
        let scope = customer::scope(case);
        let period = Period::recent(began.at);
        let mut task = JoinSet::new();
        let asked = scope.clone();
        task.spawn(async move { accounts.lookup(&asked, period).await }.in_current_span());
        Ok(Some(Self { scope, period, began, started: Instant::now(), task }))
    }

    pub fn answers(&self, read: &Read, scope: &Scope) -> bool {
        *read == Read::Lookup { period: self.period }
            && *scope == self.scope
            && self.started.elapsed() < FRESH_FOR
    }

    pub async fn result(mut self) -> Option<Result<Reading, ReadFailure>> {
        self.task.join_next().await?.ok()
    }
}
