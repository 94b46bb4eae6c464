//! Going back to a backup without paying twice.

use std::collections::BTreeSet;
use std::sync::Arc;

use counterfoil_domain::decide::{Command, Fetched};
use counterfoil_domain::journal::Actor;
use counterfoil_domain::workspace::{Duty, WorkspaceEvent};
use counterfoil_facts::payments::ProviderKind;
use counterfoil_facts::{Code, PaymentId, Result};
use counterfoil_ports::{Clients, WriteQuery};

use crate::accounts::{Accounts, Depth};
use crate::erasures::Erasures;
use crate::journal::Journal;
use crate::seat::Seat;

#[derive(Clone)]
pub struct Restores {
    pub(crate) journal: Journal,
    pub(crate) clients: Arc<dyn Clients>,
    pub(crate) erasures: Erasures,
}

impl Restores {
    /// Records that the workspace has gone back in time, which withdraws every unsent write and
    /// suspends all new ones until [`Self::finish`].
    pub async fn note(&self, admin: &Seat) -> Result<()> {
        let rows = self.journal.store.writes(WriteQuery::Log { limit: u32::MAX }).await?;
        let open = rows.into_iter().filter(|row| row.state.is_open());
        let mut open: BTreeSet<_> = open.map(|row| row.case).collect();
        let errands = self.journal.store.cases_for_the_worker().await?.into_iter();
        let sending =
            errands.filter(|row| row.delivery.as_ref().is_some_and(|it| it.state.is_open()));
        open.extend(sending.map(|row| row.id));
        self.journal
            .change_workspace(&admin.actor, None, |workspace, now| {
                workspace.require(&admin.actor, Duty::Administer, now)?;
                let earlier = workspace.restore.iter().flat_map(|restore| &restore.cases);
                Ok(WorkspaceEvent::Restored {
                    cases: open.iter().chain(earlier).cloned().collect(),
                })
            })
            .await?;
        self.withdraw_restored_writes().await
    }

    async fn withdraw_restored_writes(&self) -> Result<()> {
        let workspace = self.journal.workspace().await?;
        let Some(restore) = &workspace.state.restore else { return Ok(()) };
        for id in &restore.cases {
            self.journal.give(id, Command::WithdrawRestored { restored: restore.at }).await?;
        }
        Ok(())
    }

    /// After a restore, asks the provider what became of each write that was open in the backup,
    /// erases again what had been erased, and then lets writes go on. At any other time it does nothing.
    pub async fn finish(&self) -> Result<()> {
        let workspace = self.journal.workspace().await?;
        let Some(restore) = &workspace.state.restore else { return Ok(()) };
        self.withdraw_restored_writes().await?;
        for id in &restore.cases {
            let loaded = self.journal.load(id).await?;
            if loaded.state.writes.is_empty() {
                continue;
            }
            let bound = loaded.state.writes.iter().flat_map(|write| write.bound_payments());
            let payments = Vec::from_iter(bound.collect::<BTreeSet<_>>());
            let accounts = Accounts::of(&*self.clients).await?;
            let began = loaded.state.begin_read(self.journal.now().await?);
            let known = &loaded.state.evidence;
            let mut reading = accounts.read(known, &payments, Depth::State).await?;
            let bound = loaded.state.writes.iter().flat_map(|write| write.subscriptions_to_read());
            let subscriptions = Vec::from_iter(bound.collect::<BTreeSet<_>>());
            if !subscriptions.is_empty() {
                reading.subscriptions =
                    accounts.read_subscriptions(known, &subscriptions).await?.subscriptions;
            }
            // No key will find a made-up payment again, and no real money rests on one.
            let made_up = |id: &PaymentId| {
                let in_test_mode = known.payment(id).is_some_and(|it| !it.live);
                !workspace.state.kind.has_real_payments() || accounts.are_live() && in_test_mode
            };
            let is_given_up = |id: &PaymentId| {
                known
                    .payment(id)
                    .is_some_and(|it| workspace.state.accounts.was_removed(&it.account))
            };
            if let Some(missing) =
                reading.missing.iter().find(|id| !made_up(id) && !is_given_up(id))
            {
                return Err(Code::KeyRefused.because(format!(
                    "{} does not know {missing}. Is this the key of another account or mode?",
                    ProviderKind::that_spells(missing.as_str())
                )));
            }
            self.journal
                .give(id, Command::TakeLookup { read: Fetched::new(began, Ok(reading)) })
                .await?;
        }
        self.erasures.erase_again().await?;
        self.journal
            .change_workspace(&Actor::Host, None, |now, _| match &now.restore {
                Some(later) if later != restore => {
                    Err(Code::WrongState
                        .because("It was restored again meanwhile. Check once more."))
                }
                _ => Ok(WorkspaceEvent::RestoreReconciled),
            })
            .await
    }
}
