//! A live workspace in a temporary folder, worked through the real `counterfoil` binary, with a
//! ledger and a Messages API on loopback in place of the providers.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::Duration;

use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{Card, Payment, PaymentStatus};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{Email, Time};
use counterfoil_practice::ledger::{self, Ledger, LedgerRefund, Served, Server};
use rusqlite::Connection;
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::json::items;
use crate::messages_api::{self, MessagesApi, Response};
use crate::packed;
use crate::passphrase::quicken;
use crate::process::counterfoil;
use crate::snapshot::Snapshot;

pub use crate::json::id;
pub use crate::passphrase::passphrase_of;
pub use crate::process::{Ran, binary, crash, feed, signal, wait_until};
pub use crate::snapshot::files_below;

// So that one import serves most tests.

pub const ADMIN: &str = "ada";
pub const AGENT: &str = "gil";
pub const SUPERVISOR: &str = "sue";
/// Only where a test adds them.
pub const REVIEWER: &str = "rex";
pub const CUSTOMER: &str = "kim@example.com";
/// The two payments of [`duplicate`].
pub const FIRST: &str = "ch_3TestFirst0000000000001";
pub const SECOND: &str = "ch_3TestSecond000000000002";
/// A reply that states no fact, and so passes whatever the evidence.
pub const THANKS: &str = "Thank you for writing to us.";

/// A card payment of [`CUSTOMER`]'s for order 1001, `seconds` after the start of two days ago.
pub fn payment(id: &str, status: PaymentStatus, cents: i64, seconds: u64) -> Payment {
    let day = Time::start_of(Time::from(jiff::Timestamp::now()).minus(2 * DAY).date());
    let (money, created) =
        (Money::new(cents, Currency::USD), day.plus(Duration::from_secs(seconds)));
    let fingerprint = Some("fingerprint1".into());
    Payment {
        card: Some(Card { brand: "visa".into(), last4: "4242".into(), fingerprint, wallet: None }),
        intent: Some(id.replacen("ch_", "pi_", 1)),
        customer: Some("cus_Kim".into()),
        email: Email::parse(CUSTOMER).ok(),
        order: Some("1001".into()),
        ..Payment::new(id.into(), status, money, created)
    }
}

/// A true duplicate: [`FIRST`] and, 42 seconds later, [`SECOND`].
pub fn duplicate(cents: i64) -> Vec<Payment> {
    [(FIRST, 0), (SECOND, 42)].map(|(id, at)| payment(id, PaymentStatus::Settled, cents, at)).into()
}

pub struct Office {
    pub ledger: Ledger,
    pub api: MessagesApi,
    folder: TempDir,
    server: Server,
    _runtime: Runtime,
}

/// A new workspace with [`ADMIN`], [`AGENT`] and [`SUPERVISOR`], which no desk has opened.
static STAFFED: LazyLock<Snapshot> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    let admin =
        |args: &[&str], input: &str| feed(&mut command_in(folder.path(), ADMIN, args), input).ok();
    admin(&["init", "--admin", ADMIN], "");
    for (name, role) in [(AGENT, "agent"), (SUPERVISOR, "supervisor")] {
        admin(&["people", "add", name, "--role", role], &passphrase_of(name));
    }
    let home = folder.path().join("home");
    let quicker = quicken("credentials", &[ADMIN, AGENT, SUPERVISOR]);
    Connection::open(home.join("workspace.db")).unwrap().execute_batch(&quicker).unwrap();
    std::fs::remove_file(home.join("desk.toml")).unwrap();
    Snapshot::of(&home)
});

fn command_in(folder: &Path, person: &str, args: &[&str]) -> Command {
    let mut command = counterfoil(folder);
    command
        .args(args)
        .args(["--json", "--as", person])
        .env("COUNTERFOIL_HOME", folder.join("home"))
        .env("COUNTERFOIL_PASSPHRASE", passphrase_of(person))
        .env("COUNTERFOIL_STRIPE_KEY", ledger::KEY)
        .env("COUNTERFOIL_ANTHROPIC_KEY", messages_api::KEY);
    command
}

impl Office {
    /// The playbook drives.
    pub fn new(payments: &[Payment]) -> Self {
        let office = Self::with_claude(payments, []);
        office.set("model.driver", "playbook");
        office
    }

    /// Claude drives, and answers with `script`.
    pub fn with_claude(payments: &[Payment], script: impl IntoIterator<Item = Response>) -> Self {
        Self::with_api(payments, MessagesApi::scripted(script))
    }

    pub fn with_api(payments: &[Payment], api: MessagesApi) -> Self {
        let (folder, runtime) = (tempfile::tempdir().unwrap(), Runtime::new().unwrap());
        let ledger = Ledger::open(&folder.path().join("ledger.db")).unwrap();
        ledger.add(payments).unwrap();
        let server = runtime.block_on(ledger.serve(0)).unwrap();
        let office = Self { ledger, api, folder, server, _runtime: runtime };
        STAFFED.copy_to(&office.home());
        office.set("stripe.base_url", office.ledger_url());
        office.set("model.base_url", office.api.url());
        office
    }

    pub fn ledger_url(&self) -> &str {
        self.server.url().as_str()
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// A place for a test's own files, outside the workspace.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// [`Self::scratch`], as an argument.
    pub fn path(&self, name: &str) -> String {
        self.scratch(name).display().to_string()
    }

    /// Writes a file, and returns its [`Self::path`].
    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.scratch(name), contents).unwrap();
        self.path(name)
    }

    /// The workspace's database, behind the product's back.
    pub fn database(&self) -> Connection {
        Connection::open(self.home().join("workspace.db")).unwrap()
    }

    /// A command with `--json`, both keys and the person's passphrase.
    pub fn command(&self, person: &str, args: &[&str]) -> Command {
        command_in(self.folder.path(), person, args)
    }

    pub fn spawn(&self, person: &str, args: &[&str]) -> Child {
        self.command(person, args).spawn().unwrap()
    }

    pub fn by(&self, person: &str, args: &[&str]) -> Ran {
        Ran::of(self.spawn(person, args))
    }

    /// The JSON of a command that the agent runs, and that has to succeed.
    #[track_caller]
    pub fn agent(&self, args: &[&str]) -> Value {
        self.by(AGENT, args).ok()
    }

    #[track_caller]
    pub fn set(&self, key: &str, value: &str) {
        self.by(ADMIN, &["config", "set", key, value]).ok();
    }

    #[track_caller]
    pub fn add_person(&self, name: &str, role: &str) {
        feed(
            &mut self.command(ADMIN, &["people", "add", name, "--role", role]),
            &passphrase_of(name),
        )
        .ok();
    }

    /// Opens a case for [`CUSTOMER`], and returns its id.
    #[track_caller]
    pub fn open_case(&self) -> String {
        self.open_case_for(CUSTOMER, "Was I charged twice?")
    }

    #[track_caller]
    pub fn open_case_for(&self, email: &str, message: &str) -> String {
        id(&self.agent(&["case", "open", "--email", email, "--message", message]))
    }

    #[track_caller]
    pub fn run(&self, case: &str) -> Value {
        self.agent(&["case", "run", case])
    }

    #[track_caller]
    pub fn show(&self, case: &str) -> Value {
        self.agent(&["case", "show", case])
    }

    pub fn approve(&self, person: &str, write: &str) -> Ran {
        self.by(person, &["write", "approve", write, "--yes"])
    }

    /// Runs `reply VERB CASE` with `text` as its file.
    pub fn reply(&self, verb: &str, case: &str, text: &str) -> Ran {
        feed(&mut self.command(AGENT, &["reply", verb, case, "--file", "-"]), text)
    }

    /// A case's journal: each record has `kind`, `actor` and `event`.
    #[track_caller]
    pub fn journal(&self, case: &str) -> Vec<Value> {
        items(&self.agent(&["case", "log", case])).to_vec()
    }

    /// The refunds that Counterfoil has made, by the ledger's own account.
    pub fn refunds(&self) -> Vec<LedgerRefund> {
        self.ledger.refunds().unwrap().into_iter().filter(|refund| refund.write.is_some()).collect()
    }

    /// Every write request that has reached the ledger.
    pub fn posts(&self) -> Vec<Served> {
        self.ledger.requests().into_iter().filter(|request| request.method == "POST").collect()
    }

    /// The workspace's files that hold `words`.
    pub fn files_holding(&self, words: &str) -> Vec<PathBuf> {
        files_below(&self.home()).into_iter().filter(|path| packed::holds(path, words)).collect()
    }
}
