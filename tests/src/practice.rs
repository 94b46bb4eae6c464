//! A practice workspace in a temporary folder, worked through the real binary with no name, no
//! passphrase and no key.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::process::{Ran, counterfoil, feed};
use crate::snapshot::{Snapshot, fixture};

pub struct Practice(TempDir);

impl Practice {
    /// Its home does not exist yet.
    pub fn unmade() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_samples() -> Self {
        let practice = Self::unmade();
        practice.run(&["init", "--practice"]);
        practice
    }

    /// With no sample cases and no payments.
    pub fn empty() -> Self {
        let (practice, runtime) = (Self::unmade(), tokio::runtime::Runtime::new().unwrap());
        runtime.block_on(counterfoil_app::practice::create_empty(&practice.home())).unwrap();
        practice
    }

    /// As the first release left it.
    pub fn of_format_one() -> Self {
        let practice = Self::unmade();
        Snapshot::of(&fixture("format-1")).copy_to(&practice.home());
        practice
    }

    pub fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    /// Names a file outside the workspace, as an argument.
    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Writes a file, and returns its [`Self::path`].
    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = counterfoil(self.0.path());
        command.args(args).arg("--json").env("COUNTERFOIL_HOME", self.home());
        command
    }

    pub fn try_to(&self, args: &[&str]) -> Ran {
        feed(&mut self.command(args), "")
    }

    /// The JSON of a command that has to succeed.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Value {
        self.try_to(args).ok()
    }

    /// The bundle of every case.
    #[track_caller]
    pub fn export(&self, flags: &[&str]) -> String {
        let out = self.path("all.jsonl");
        self.run(&[&["review", "export", "--all", "--out", &out], flags].concat());
        std::fs::read_to_string(out).unwrap()
    }
}
