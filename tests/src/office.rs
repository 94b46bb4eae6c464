//! A live workspace in a temporary folder, worked through the real `counterfoil` binary, with a
//! ledger and a Messages API on loopback in place of the providers.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use counterfoil_domain::evidence::{Card, Payment, PaymentStatus};
use counterfoil_domain::money::{Currency, Money};
use counterfoil_domain::time::DAY;
use counterfoil_domain::{Email, Time};
use counterfoil_practice::ledger::{self, Ledger, LedgerRefund, Served, Server};
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::messages_api::{self, MessagesApi, Response};

pub const ADMIN: &str = "ada";
pub const AGENT: &str = "gil";
pub const SUPERVISOR: &str = "sue";
pub const CUSTOMER: &str = "kim@example.com";
/// The two payments of [`duplicate`].
pub const FIRST: &str = "ch_3TestFirst0000000000001";
pub const SECOND: &str = "ch_3TestSecond000000000002";

pub fn passphrase_of(person: &str) -> String {
    format!("the passphrase of {person}")
}

/// A program that `cargo build` has put beside the tests.
pub fn binary(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let path = test.parent().and_then(Path::parent).unwrap().join(name);
    assert!(path.exists(), "{} is missing: run `cargo build` first", path.display());
    path
}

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

/// Waits for something that another process does.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub struct Office {
    pub ledger: Ledger,
    pub api: MessagesApi,
    folder: TempDir,
    _server: (Server, Runtime),
}

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The JSON of a command that succeeded.
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, Some(0), "{self:#?}");
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Asserts that it was refused with `code`, and returns the message.
    #[track_caller]
    pub fn refused(&self, code: &str) -> String {
        assert_eq!(self.status, Some(1), "{self:#?}");
        let error = &serde_json::from_str::<Value>(&self.stdout).unwrap()["error"];
        assert_eq!(error["code"], code, "{error:#}");
        error["message"].as_str().unwrap().to_owned()
    }
}

/// Runs a command to its end, with `input` on its standard input.
pub fn feed(command: &mut Command, input: &str) -> Ran {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // A command that reads no input may have ended already.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    Ran::of(child)
}

/// The `id` of a case, a write or a payment.
#[track_caller]
pub fn id(of: &Value) -> String {
    of["id"].as_str().unwrap_or_else(|| panic!("no id in {of:#}")).to_owned()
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
        let url = server.url().to_string();
        let office = Self { ledger, api, folder, _server: (server, runtime) };
        office.by(ADMIN, &["init", "--admin", ADMIN]).ok();
        office.set("stripe.base_url", &url);
        office.set("model.base_url", office.api.url());
        office.add_person(AGENT, "agent");
        office.add_person(SUPERVISOR, "supervisor");
        office
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// A place for a test's own files, outside the workspace.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A command with `--json`, in an environment that holds nothing but what it is given here.
    pub fn command(&self, person: &str, args: &[&str]) -> Command {
        let mut command = Command::new(binary("counterfoil"));
        command
            .args(args)
            .args(["--json", "--as", person])
            .env_clear()
            .env("COUNTERFOIL_HOME", self.home())
            .env("COUNTERFOIL_PASSPHRASE", passphrase_of(person))
            .env("COUNTERFOIL_STRIPE_KEY", ledger::KEY)
            .env("COUNTERFOIL_ANTHROPIC_KEY", messages_api::KEY)
            // Nothing listens here, so no test can reach the keyring of whoever runs it.
            .env(
                "DBUS_SESSION_BUS_ADDRESS",
                format!("unix:path={}", self.scratch("no-bus").display()),
            )
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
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
        id(&self.agent(&["case", "open", "--email", CUSTOMER, "--message", "Was I charged twice?"]))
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

    /// A case's journal: each record has `kind`, `actor` and `event`.
    #[track_caller]
    pub fn journal(&self, case: &str) -> Vec<Value> {
        self.agent(&["case", "log", case]).as_array().unwrap().clone()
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
        let holds = |path: &PathBuf| {
            std::fs::read(path).unwrap().windows(words.len()).any(|it| it == words.as_bytes())
        };
        files_below(&self.home()).into_iter().filter(holds).collect()
    }
}

pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}
