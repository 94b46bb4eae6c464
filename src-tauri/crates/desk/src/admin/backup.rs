//! Backing a workspace up while it is in use, and going back to a backup without paying twice.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use counterfoil_domain::workspace::{Actor, Duty, WorkspaceEvent, WorkspaceKind};
use counterfoil_facts::{Code, PaymentId, Result};
use counterfoil_store::{Sqlite, Swap, WriteQuery};
use tempfile::TempPath;

use super::erasure::register;
use crate::files::{self, io_error};
use crate::home::{self, Scratch};
use crate::{Desk, Session};

/// A checked copy of a backup, as a workspace of its own, at which an admin can sign in.
pub struct Backup {
    desk: Desk,
    folder: Scratch,
}

impl Backup {
    /// Copies `file` to below `beside`, and verifies every chain in it. `file` is only read.
    pub async fn open(file: &Path, beside: &Path) -> Result<Self> {
        std::fs::metadata(file).map_err(|fault| io_error("read", file, &fault))?;
        home::prepare(beside)?;
        home::sweep(beside)?;
        let folder = Scratch::beside(&home::database(beside), beside)?;
        let checked = async {
            let copy = home::database(folder.path());
            Sqlite::copy(file, &copy).await?;
            // It may be of a workspace that had moved to a team.
            Sqlite::open(&copy)?.unseal().await?;
            let desk = Desk::open(folder.path()).await?;
            desk.check_store(None).await.map(|_| desk)
        };
        let desk = checked.await.map_err(|error| match error.code {
            Code::Damaged | Code::NoWorkspace => Code::Damaged.because(format!(
                "{} is not a whole Counterfoil backup, so nothing was restored. {error}",
                file.display()
            )),
            _ => error,
        })?;
        Ok(Self { desk, folder })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn kind(&self) -> WorkspaceKind {
        self.desk.kind()
    }

    /// Refuses a folder that this backup may not go into.
    pub fn may_go_into(&self, home: &Path, replace: bool) -> Result<()> {
        if home::exists(home) && !replace {
            return Err(Code::AlreadyExists.because(format!(
                "{} already holds a workspace. Add --replace, or choose another folder with --home.",
                home.display()
            )));
        }
        if home.join(home::TEAM_FILE).exists() {
            return Err(Code::WrongState.because(
                "That folder is a team's desk. Restore into another with --home, and `team move` it.",
            ));
        }
        if home::exists(home) && home::is_practice(home) != (self.kind() == WorkspaceKind::Practice)
        {
            return Err(Code::WrongState.because(
                "A practice workspace and a live one never replace each other. Restore into \
                 another folder with --home.",
            ));
        }
        Ok(())
    }

    /// Makes it the workspace in `home`. `admin` has signed in at [`Self::folder`]. Returns where
    /// the workspace that it replaces was put, if there was one.
    pub async fn restore(
        self,
        admin: Session,
        home: &Path,
        replace: bool,
    ) -> Result<Option<PathBuf>> {
        admin.note_restore().await?;
        home::prepare(home)?;
        let (ready, database) = (self.folder().join("restored.db"), home::database(home));
        let swap = Swap::begin(&database)?;
        // The folder may have changed while the passphrase was typed.
        self.may_go_into(home, replace)?;
        register::add(home, swap.erased())?;
        admin.erase_settled(&register::read(home)?).await?;
        self.desk.0.store.back_up(&ready).await?;
        let now = self.desk.now().await?;
        let kept = database.exists().then(|| home::name_for_replaced(home, now));
        if let Some(kept) = &kept {
            swap.keep(kept, &self.folder().join("kept"))?;
            files::sync_name(kept);
        }
        swap.replace_with(&ready)?;
        files::sync_name(&database);
        Ok(kept)
    }
}

impl Session {
    /// Writes the whole workspace, but no key, to a file that does not exist yet.
    pub async fn back_up(&self, to: &Path) -> Result<()> {
        self.require(Duty::Administer).await?;
        let name = to.display();
        let taken = || Code::AlreadyExists.because(format!("{name} exists. Choose another name."));
        if to.exists() {
            return Err(taken());
        }
        let scratch = Scratch::beside(to, self.desk.home())?;
        let whole = scratch.path().join("backup");
        self.desk.0.store.back_up(&whole).await?;
        let whole = TempPath::try_from_path(whole).map_err(|it| io_error("write", to, &it))?;
        whole.persist_noclobber(to).map_err(|it| match it.error.kind() {
            ErrorKind::AlreadyExists => taken(),
            _ => io_error("write", to, &it.error),
        })?;
        files::sync_name(to);
        Ok(())
    }

    /// Records that the workspace has gone back in time, which withdraws every unsent write and
    /// suspends all new ones until [`Desk::finish_restore`].
    pub async fn note_restore(&self) -> Result<()> {
        let rows = self.desk.0.store.writes(WriteQuery::Log { limit: u32::MAX }).await?;
        let open = rows.into_iter().filter(|row| row.state.is_open());
        let open: BTreeSet<_> = open.map(|row| row.case).collect();
        (self.desk)
            .change_workspace(&self.actor, None, |workspace, now| {
                workspace.require(&self.actor, Duty::Administer, now)?;
                let earlier = workspace.restore.iter().flat_map(|restore| &restore.cases);
                Ok(WorkspaceEvent::Restored {
                    cases: open.iter().chain(earlier).cloned().collect(),
                })
            })
            .await?;
        self.desk.withdraw_restored_writes().await
    }
}

impl Desk {
    async fn withdraw_restored_writes(&self) -> Result<()> {
        let workspace = self.workspace().await?;
        let Some(restore) = &workspace.state.restore else { return Ok(()) };
        for id in &restore.cases {
            self.change(id, &Actor::Host, |change, _| {
                change.withdraw_from_before(restore.at);
                Ok(())
            })
            .await?;
        }
        Ok(())
    }

    /// After a restore, asks the provider what became of each write that was open in the backup,
    /// erases again what had been erased, and then lets writes go on. At any other time it does nothing.
    pub async fn finish_restore(&self) -> Result<()> {
        let workspace = self.workspace().await?;
        let Some(restore) = &workspace.state.restore else { return Ok(()) };
        self.withdraw_restored_writes().await?;
        for id in &restore.cases {
            let loaded = self.load(id).await?;
            let bound = loaded.state.writes.iter().flat_map(|write| write.bound_payments());
            let payments = Vec::from_iter(bound.collect::<BTreeSet<_>>());
            let (stripe, began) =
                (self.stripe().await?, loaded.state.begin_read(self.now().await?));
            let reading = stripe.read(&payments).await?;
            // No key will find a made-up payment again, and no real money rests on one.
            let made_up = |id: &PaymentId| {
                let in_test_mode = loaded.state.evidence.payment(id).is_some_and(|it| !it.live);
                self.kind() == WorkspaceKind::Practice || stripe.live() && in_test_mode
            };
            if let Some(missing) = reading.missing.iter().find(|id| !made_up(id)) {
                return Err(Code::KeyRefused.because(format!(
                    "Stripe does not know {missing}. Is this the key of another account or mode?"
                )));
            }
            self.change(id, &Actor::Host, |change, _| {
                change.looked_up(began, Ok(reading.clone()));
                Ok(())
            })
            .await?;
        }
        self.erase_again().await?;
        self.change_workspace(&Actor::Host, None, |now, _| match &now.restore {
            Some(later) if later != restore => {
                Err(Code::WrongState.because("It was restored again meanwhile. Reconcile again."))
            }
            _ => Ok(WorkspaceEvent::RestoreReconciled),
        })
        .await
    }
}
