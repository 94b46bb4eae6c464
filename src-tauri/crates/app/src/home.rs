//! Where workspaces live on this machine.

use std::path::{Path, PathBuf};

use counterfoil_facts::{Code, Error, Result, Time};

/// The folder that was asked for, or the platform's. It holds a workspace itself, or a practice
/// workspace in `practice/`, or both.
#[derive(Clone, Debug)]
pub struct Homes {
    root: PathBuf,
    explicit: bool,
}

impl Homes {
    pub fn locate(explicit: Option<PathBuf>) -> Result<Self> {
        let from_env = || std::env::var_os("COUNTERFOIL_HOME").filter(|it| !it.is_empty());
        if let Some(root) = explicit.or_else(|| from_env().map(PathBuf::from)) {
            return Ok(Self { root, explicit: true });
        }
        let data = dirs::data_local_dir().ok_or_else(|| {
            Code::NoWorkspace.because("This system names no data folder. Set COUNTERFOIL_HOME.")
        })?;
        Ok(Self { root: data.join("counterfoil"), explicit: false })
    }

    /// The workspace to open: the folder's own, or else one below it.
    pub fn current(&self) -> Option<PathBuf> {
        [self.root.clone(), self.root.join("practice")].into_iter().find(|home| exists(home))
    }

    pub fn require_current(&self) -> Result<PathBuf> {
        self.current().ok_or_else(|| no_workspace(&self.root))
    }

    /// Where the practice workspace is, or would be made.
    pub fn practice(&self) -> PathBuf {
        if is_practice(&self.root) { self.root.clone() } else { self.root.join("practice") }
    }

    /// Where the live workspace is, or would be made.
    pub fn live(&self) -> PathBuf {
        if is_practice(&self.root) { self.root.join("live") } else { self.root.clone() }
    }

    /// Where `init` makes a workspace: exactly where it was told to, if it was told. The
    /// platform's folder itself is kept for the live one.
    pub fn for_init(&self, practice: bool) -> PathBuf {
        if practice && !self.explicit { self.practice() } else { self.root.clone() }
    }
}

/// The practice ledger's file, which only a practice workspace has.
pub const LEDGER_FILE: &str = "ledger.db";
/// Where a team's database is. It outranks a workspace file beside it, which has moved there.
pub(crate) const TEAM_FILE: &str = "team.toml";
const OWN_ENDINGS: [&str; 5] = ["db", "db-wal", "db-shm", "lock", "toml"];

pub fn exists(home: &Path) -> bool {
    database(home).exists() || home.join(TEAM_FILE).exists()
}

pub(crate) fn is_practice(home: &Path) -> bool {
    home.join(LEDGER_FILE).exists()
}

pub(crate) fn database(home: &Path) -> PathBuf {
    home.join("workspace.db")
}

/// A free name for the workspace that a restore replaces.
pub(crate) fn name_for_replaced(home: &Path, now: Time) -> PathBuf {
    let mut seconds = now.seconds();
    loop {
        let name = home.join(format!("replaced-{seconds}.db"));
        if !name.exists() && !name.with_extension("db-wal").exists() {
            return name;
        }
        seconds += 1;
    }
}

/// Files that once were this folder's workspace: those that restores replaced, and one that moved.
pub(crate) fn retired(home: &Path) -> Vec<PathBuf> {
    let was_replaced = |name: &str| {
        let time = name.strip_prefix("replaced-").and_then(|rest| rest.strip_suffix(".db"));
        time.is_some_and(|time| time.parse::<i64>().is_ok())
    };
    let entries = std::fs::read_dir(home).into_iter().flatten().flatten();
    let replaced = entries.filter(|entry| was_replaced(&entry.file_name().to_string_lossy()));
    let moved = Some(database(home)).filter(|file| file.exists() && home.join(TEAM_FILE).exists());
    replaced.map(|entry| entry.path()).chain(moved).collect()
}

/// Refuses a name that a person chose for a file, if it is the workspace's own or not a file's.
pub(crate) fn may_replace(home: &Path, to: &Path) -> Result<()> {
    if !to.exists() {
        return Ok(());
    }
    let existing = to.canonicalize().unwrap_or_else(|_| to.to_owned());
    let ours = home.canonicalize().is_ok_and(|home| existing.parent() == Some(&home))
        && existing.extension().is_some_and(|it| OWN_ENDINGS.iter().any(|ending| it == *ending));
    if existing.is_file() && !ours {
        return Ok(());
    }
    let what = if ours { "is part of the workspace" } else { "is not a plain file" };
    Err(Code::InvalidInput.because(format!("{} {what}. Choose another name.", to.display())))
}

pub(crate) fn occupied(home: &Path) -> Error {
    Code::AlreadyExists.because(format!(
        "{} already holds a workspace. Choose another folder with --home.",
        home.display()
    ))
}

pub(crate) fn no_workspace(home: &Path) -> Error {
    Code::NoWorkspace.because(format!(
        "There is no workspace in {}. Make one with `counterfoil init --practice` or \
         `counterfoil init --admin NAME`, or join one with `counterfoil team join --url URL`.",
        home.display()
    ))
}
