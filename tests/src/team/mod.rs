//! A team on a server of its own, in which each person has a desk, worked through the real binary.

mod cable;
mod cluster;
mod poolers;
mod stall;

use std::path::PathBuf;
use std::process::Command;

use counterfoil_facts::payments::Payment;
use serde_json::Value;

use crate::office::{ADMIN, AGENT, CUSTOMER, Office, Ran, SUPERVISOR, feed, id, passphrase_of};
use crate::passphrase::quicken;

pub use cable::Cable;
pub use cluster::{Cluster, DATABASE, OWNER, OWNERS_PASSWORD};
pub use poolers::{PgBouncer, shared_pooler};
pub use stall::Stall;

pub struct Team {
    pub cluster: Cluster,
    /// It serves the ledger. Its own workspace is no part of the team.
    pub office: Office,
    pub stripe_url: String,
}

impl Team {
    /// The playbook drives. The admin, the agent and the supervisor have desks.
    pub fn new(payments: &[Payment]) -> Self {
        Self::on(Cluster::start(), payments)
    }

    pub fn on(cluster: Cluster, payments: &[Payment]) -> Self {
        let team = Self::unmade(cluster, payments);
        let url = team.cluster.owners_url();
        team.by(ADMIN, &["team", "create", "--url", &url, "--admin", ADMIN]).ok();
        team.quicken(ADMIN);
        team.by(ADMIN, &["config", "set", "stripe.base_url", &team.stripe_url]).ok();
        team.by(ADMIN, &["config", "set", "model.driver", "playbook"]).ok();
        for (name, role) in [(AGENT, "agent"), (SUPERVISOR, "supervisor")] {
            team.add_person(name, role).ok();
            team.quicken(name);
            team.join(name);
        }
        team
    }

    fn quicken(&self, person: &str) {
        self.cluster.sql(&quicken("counterfoil.credentials", &[person]));
    }

    /// The servers, with an empty database.
    pub fn unmade(cluster: Cluster, payments: &[Payment]) -> Self {
        let office = Office::new(payments);
        Self { cluster, stripe_url: office.ledger_url().into(), office }
    }

    pub fn desk(&self, person: &str) -> PathBuf {
        self.office.scratch(&format!("desk of {}", person.to_lowercase()))
    }

    /// A person's command, at their own desk.
    pub fn command(&self, person: &str, args: &[&str]) -> Command {
        let mut command = self.office.command(person, args);
        command.env("COUNTERFOIL_HOME", self.desk(person));
        command
    }

    pub fn by(&self, person: &str, args: &[&str]) -> Ran {
        feed(&mut self.command(person, args), "")
    }

    pub fn add_person(&self, name: &str, role: &str) -> Ran {
        feed(
            &mut self.command(ADMIN, &["people", "add", name, "--role", role]),
            &passphrase_of(name),
        )
    }

    #[track_caller]
    pub fn join(&self, person: &str) {
        self.by(person, &["team", "join", "--url", &self.cluster.url()]).ok();
        self.by(person, &["config", "set", "stripe.base_url", &self.stripe_url]).ok();
    }

    pub fn approve(&self, person: &str, write: &str) -> Ran {
        self.by(person, &["write", "approve", write, "--yes"])
    }

    #[track_caller]
    pub fn open_case(&self) -> String {
        let open = ["case", "open", "--email", CUSTOMER, "--message", "Was I charged twice?"];
        id(&self.by(AGENT, &open).ok())
    }

    /// The agent runs a new case up to its proposal. Returns the case and the write.
    #[track_caller]
    pub fn proposal(&self) -> (String, String) {
        let case = self.open_case();
        let write = id(&self.by(AGENT, &["case", "run", &case]).ok()["writes"][0]);
        (case, write)
    }

    #[track_caller]
    pub fn write(&self, person: &str, write: &str) -> Value {
        self.by(person, &["write", "show", write]).ok()
    }

    /// SQL under a person's own login.
    pub fn psql(&self, person: &str, sql: &str) -> Result<String, String> {
        self.cluster.psql(person, &passphrase_of(person), DATABASE, sql)
    }
}
