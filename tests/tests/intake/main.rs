//! Mail, tickets and payments exports in, and sweeps for duplicates.

mod exports;
mod incident;
mod mail;
mod provider;
mod resaved;
mod sweeps;
mod tickets;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use counterfoil_tests::office::{Ran, binary, feed};
use serde_json::Value;
use tempfile::TempDir;

/// A practice workspace, with room for a test's files.
struct Practice(TempDir);

impl Practice {
    /// With no sample cases and no payments.
    fn empty() -> Self {
        let practice = Self(tempfile::tempdir().unwrap());
        let (runtime, home) = (tokio::runtime::Runtime::new().unwrap(), practice.home());
        runtime.block_on(counterfoil_practice::create_empty(&home)).unwrap();
        practice
    }

    fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        std::fs::write(&path, contents).unwrap();
        path.display().to_string()
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(binary("counterfoil"));
        command.args(args).arg("--json").env_clear().env("COUNTERFOIL_HOME", self.home());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn try_to(&self, args: &[&str]) -> Ran {
        feed(&mut self.command(args), "")
    }

    #[track_caller]
    fn run(&self, args: &[&str]) -> Value {
        self.try_to(args).ok()
    }

    /// Imports these rows of a payments export, under [`HEADER`].
    #[track_caller]
    fn load(&self, rows: &str) -> Value {
        self.run(&["ledger", "import", &self.file("payments.csv", format!("{HEADER}\n{rows}"))])
    }

    /// What the customer wrote, message by message.
    fn said(&self, case: &str) -> Vec<String> {
        let log = self.run(&["case", "log", case]);
        let wrote = |it: &&Value| it["kind"] == "opened" || it["kind"] == "customer_wrote";
        all(&log).iter().filter(wrote).map(|it| text(&it["event"]["text"]).to_owned()).collect()
    }
}

const HEADER: &str = "id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Status,\
                      Customer ID,Customer Email,Card ID,Invoice ID";

#[track_caller]
fn all(array: &Value) -> &[Value] {
    array.as_array().unwrap_or_else(|| panic!("{array:#} is no array"))
}

#[track_caller]
fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_else(|| panic!("{string:#} is no string"))
}

/// One field of each item.
#[track_caller]
fn each(array: &Value, field: &str) -> Value {
    all(array).iter().map(|item| item[field].clone()).collect()
}
