//! Where workspaces live on this machine.

use std::fs::DirBuilder;
use std::path::{Path, PathBuf};

use counterfoil_domain::{Code, Error, Result};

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

pub fn exists(home: &Path) -> bool {
    database(home).exists()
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

pub(crate) fn io_error(verb: &str, path: &Path, fault: &dyn std::fmt::Display) -> Error {
    Code::Io.because(format!("Counterfoil cannot {verb} {}: {fault}.", path.display()))
}

pub(crate) fn no_workspace(home: &Path) -> Error {
    Code::NoWorkspace.because(format!(
        "There is no workspace in {}. Make one with `counterfoil init --practice` or \
         `counterfoil init --admin NAME`.",
        home.display()
    ))
}
