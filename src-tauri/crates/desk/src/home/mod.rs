//! Where workspaces live on this machine.

mod local;

use std::fs::DirBuilder;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use counterfoil_domain::{Code, Error, Result};
pub(crate) use local::Local;
use serde::Serialize;
use serde::de::DeserializeOwned;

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
        if self.root_is_practice() { self.root.clone() } else { self.root.join("practice") }
    }

    /// Where the live workspace is, or would be made.
    pub fn live(&self) -> PathBuf {
        if self.root_is_practice() { self.root.join("live") } else { self.root.clone() }
    }

    /// Where `init` makes a workspace: exactly where it was told to, if it was told. The
    /// platform's folder itself is kept for the live one.
    pub fn for_init(&self, practice: bool) -> PathBuf {
        if practice && !self.explicit { self.practice() } else { self.root.clone() }
    }

    fn root_is_practice(&self) -> bool {
        self.root.join(LEDGER_FILE).exists()
    }
}

/// The practice ledger's file, which only a practice workspace has.
pub const LEDGER_FILE: &str = "ledger.db";
/// Where a team's database is. It outranks a workspace file beside it, which has moved there.
pub(crate) const TEAM_FILE: &str = "team.toml";

pub fn exists(home: &Path) -> bool {
    database(home).exists() || home.join(TEAM_FILE).exists()
}

pub(crate) fn database(home: &Path) -> PathBuf {
    home.join("workspace.db")
}

/// Makes a folder that only its owner can enter.
pub(crate) fn prepare(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(|fault| io_error("make", folder, &fault))
}

/// `None` if there is no such file.
pub(crate) fn read_toml<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Option<T>> {
    let path = folder.join(name);
    match std::fs::read_to_string(&path) {
        Ok(text) => toml::from_str(&text)
            .map(Some)
            .map_err(|fault| io_error("read", &path, &fault.message())),
        Err(fault) if fault.kind() == ErrorKind::NotFound => Ok(None),
        Err(fault) => Err(io_error("read", &path, &fault)),
    }
}

/// Replaces the file whole, or not at all.
pub(crate) fn write_toml(folder: &Path, name: &str, value: &impl Serialize) -> Result<()> {
    let path = folder.join(name);
    let replace = || -> std::io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(toml::to_string(value).map_err(std::io::Error::other)?.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    replace().map_err(|fault| io_error("write", &path, &fault))
}

pub(crate) fn io_error(verb: &str, path: &Path, fault: &dyn std::fmt::Display) -> Error {
    Code::Io.because(format!("Counterfoil cannot {verb} {}: {fault}.", path.display()))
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
