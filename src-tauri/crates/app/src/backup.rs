//! Backing a workspace up while it is in use, and putting a backup in its place.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use counterfoil_domain::workspace::{Duty, WorkspaceKind};
use counterfoil_facts::{Code, Result, Time};
use counterfoil_store::{Sqlite, Swap};
use tempfile::TempPath;

use crate::backup_lists::{self, List};
use crate::desk::{Desk, Session};
use crate::disk::{self, io_error};
use crate::scratch::{self, Scratch};
use crate::{chains, files, home, register, workspaces};

/// A checked copy of a backup, as a workspace of its own, at which an admin can sign in.
pub struct Backup {
    copy: Desk,
    folder: Scratch,
    list: Option<List>,
}

impl Backup {
    /// Copies `file` to below `beside`, and verifies every chain in it. `file` is only read.
    pub async fn open(file: &Path, beside: &Path) -> Result<Self> {
        std::fs::metadata(file).map_err(|fault| io_error("read", file, &fault))?;
        disk::prepare(beside)?;
        scratch::sweep(beside)?;
        let folder = Scratch::beside(&home::database(beside), beside)?;
        let checked = async {
            let copy = home::database(folder.path());
            Sqlite::copy(file, &copy).await?;
            // It may be of a workspace that had moved to a team.
            Sqlite::open(&copy)?.unseal().await?;
            let desk = workspaces::open(folder.path()).await?;
            chains::verify(&desk, None).await.map(|_| desk)
        };
        let desk = checked.await.map_err(|error| match error.code {
            Code::Damaged | Code::NoWorkspace => Code::Damaged.because(format!(
                "{} is not a whole Counterfoil backup, so nothing was restored. {error}",
                file.display()
            )),
            _ => error,
        })?;
        let behind_links = file.canonicalize().map_err(|it| io_error("read", file, &it))?;
        let list = List::read(&List::path_beside(&desk, &behind_links).await?)?;
        Ok(Self { copy: desk, folder, list })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn kind(&self) -> WorkspaceKind {
        self.copy.kind()
    }

    /// Up to when the list beside it has the workspace's erasures, if there is one.
    pub fn erasures_listed_until(&self) -> Option<Time> {
        self.list.as_ref()?.until
    }

    /// Whether nothing here says who has been erased since it was made.
    pub fn may_undo_erasures(&self, home: &Path) -> Result<bool> {
        Ok(self.erasures_listed_until().is_none() && register::read(home)?.is_empty())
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
        admin.desk.services.restores.note(&admin.seat).await?;
        disk::prepare(home)?;
        let ready = self.folder().join("restored.db");
        let database = home::database(home);
        let swap = Swap::begin(&database)?;
        // The folder may have changed while the passphrase was typed.
        self.may_go_into(home, replace)?;
        register::add(home, swap.erased())?;
        if let Some(list) = &self.list {
            register::add(home, list.cases.iter().cloned())?;
            backup_lists::keep_up(home, &list.path)?;
        }
        register::add(home, backup_lists::erased(home)?)?;
        admin.desk.services.erasures.erase_settled(&admin.seat, &register::read(home)?).await?;
        self.copy.journal().store.back_up(&ready).await?;
        let now = self.copy.journal().now().await?;
        let kept = database.exists().then(|| home::name_for_replaced(home, now));
        if let Some(kept) = &kept {
            swap.keep(kept, &self.folder().join("kept"))?;
            disk::sync_name(kept);
        }
        swap.replace_with(&ready)?;
        disk::sync_name(&database);
        Ok(kept)
    }
}

/// For a workspace that was put back by other means, and whose register may be as old as it is.
pub async fn restore_in_place(admin: &Session) -> Result<()> {
    admin.seat.require(Duty::Administer).await?;
    let home = admin.desk.home();
    register::add(home, backup_lists::erased(home)?)?;
    admin.desk.services.restores.note(&admin.seat).await
}

/// Writes the whole workspace, but no key, to a file that does not exist yet.
pub async fn back_up(session: &Session, to: &Path) -> Result<()> {
    session.seat.require(Duty::Administer).await?;
    let name = to.display();
    let taken = || Code::AlreadyExists.because(format!("{name} exists. Choose another name."));
    if to.exists() {
        return Err(taken());
    }
    let scratch = Scratch::beside(to, session.desk.home())?;
    backup_lists::begin(&session.desk, to).await?;
    let whole = scratch.path().join("backup");
    session.desk.journal().store.back_up(&whole).await?;
    let whole = TempPath::try_from_path(whole).map_err(|it| io_error("write", to, &it))?;
    whole.persist_noclobber(to).map_err(|it| match it.error.kind() {
        ErrorKind::AlreadyExists => taken(),
        _ => io_error("write", to, &it.error),
    })?;
    disk::sync_name(to);
    Ok(())
}

/// Takes the place of any file at `to`, but never of a workspace's own.
pub async fn back_up_over(session: &Session, to: &Path) -> Result<()> {
    session.seat.require(Duty::Administer).await?;
    let home = session.desk.home();
    let is_ours = |file: PathBuf| {
        let is_a_workspace = file.parent().is_some_and(|folder| file == home::database(folder));
        is_a_workspace || home.canonicalize().is_ok_and(|home| file.starts_with(home))
    };
    if to.canonicalize().is_ok_and(is_ours) {
        let name = to.display();
        return Err(Code::AlreadyExists
            .because(format!("{name} is part of a workspace. Choose another name.")));
    }
    let scratch = Scratch::beside(to, home)?;
    backup_lists::begin(&session.desk, to).await?;
    let whole = scratch.path().join("backup");
    session.desk.journal().store.back_up(&whole).await?;
    files::rename(&whole, to)
}
