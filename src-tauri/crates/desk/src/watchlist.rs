//! Checks many watched refunds against a list, so that few need a read of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use counterfoil_domain::case::{Case, Write};
use counterfoil_domain::decide::{Command, Listed};
use counterfoil_domain::events::{WriteRow, WriteState};
use counterfoil_domain::journal::Actor;
use counterfoil_domain::rules::Context;
use counterfoil_facts::payments::{ProviderKind, RefundList};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{AccountName, Result, Time, WriteId};
use counterfoil_ports::Clients;
use futures_util::stream::{self, StreamExt};

use crate::accounts::Accounts;
use crate::journal::{About, Journal};

/// Their commits share a sync.
const RECORDED_AT_ONCE: usize = 16;

#[derive(Clone)]
pub(crate) struct Watchlist {
    pub journal: Journal,
    pub clients: Arc<dyn Clients>,
}

/// Whether a list may be enough for it.
pub(crate) fn is_listable(row: &WriteRow) -> bool {
    row.state == WriteState::Confirmed
        && row.refund.is_some()
        && row.provider == ProviderKind::Stripe
}

impl Watchlist {
    /// Returns those that still need a read of their own, which then also reports whatever kept
    /// the list from being read.
    pub async fn check_off(
        &self,
        mut rows: Vec<WriteRow>,
        wanted: impl Fn(&Write) -> bool,
    ) -> Result<Vec<WriteRow>> {
        let listable: Vec<_> = rows.iter().filter(|row| is_listable(row)).cloned().collect();
        // Each costs two requests alone, so lists that prove useless add at most half.
        let most_pages = listable.len() / 2;
        let oldest = listable.iter().map(|row| row.proposed_at).min().filter(|_| most_pages > 0);
        let Some(oldest) = oldest else { return Ok(rows) };
        let Ok(accounts) = Accounts::of(&*self.clients).await else { return Ok(rows) };
        let began = self.journal.now().await?;
        let names = listable.iter().map(|row| row.account.clone()).collect();
        // The day allows for this desk's clock being ahead of the provider's.
        let lists = accounts.list_refunds(&names, oldest.minus(DAY), most_pages).await;

        let checks = stream::iter(listable).map(|row| self.check(row, &lists, began, &wanted));
        let done = checks.buffer_unordered(RECORDED_AT_ONCE).collect::<Vec<_>>().await;
        let done: BTreeSet<_> = done.into_iter().flatten().collect();
        rows.retain(|row| !done.contains(&row.id));
        Ok(rows)
    }

    /// Returns its id if the list was enough.
    async fn check(
        &self,
        row: WriteRow,
        lists: &BTreeMap<AccountName, RefundList>,
        began: Time,
        wanted: &impl Fn(&Write) -> bool,
    ) -> Option<WriteId> {
        let commands = |case: &Case, _: &Context<'_>| {
            let write = case.write(&row.id)?;
            let list = lists.get(&write.proposal.account).filter(|_| wanted(write));
            let listed = write.payment().zip(list).map(|(id, list)| Listed::of(id, list, began));
            let command = |listed| Command::CheckListed { write: row.id.clone(), listed };
            Ok(Vec::from_iter(listed.map(command)))
        };
        let about = About::Case(&row.case);
        let committed = self.journal.commit(about, &Actor::Host, commands, |_| Ok(())).await;
        committed.ok()?.is_new.then_some(row.id)
    }
}
