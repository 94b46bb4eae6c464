//! Two handles on one store, which stand for two processes, and commits to give them.

use std::collections::BTreeSet;

use counterfoil_app::{TeamAddress, workspaces};
use counterfoil_domain::actions::{Action, RefundAction, RefundReason};
use counterfoil_domain::case::Case;
use counterfoil_domain::events::{Event, Proposal, Rule, WriteStep};
use counterfoil_domain::journal::{Actor, Document, Entry, Head, Record, Stream};
use counterfoil_domain::view::CaseRow;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_ports::{CaseCommit, Commit, Guard, Store};
use counterfoil_store::{Postgres, Server, Sqlite};
use counterfoil_tests::office::{ADMIN, passphrase_of};
use counterfoil_tests::team::Cluster;
use serde::Serialize;
use tempfile::TempDir;

pub struct Rig {
    pub one: Box<dyn Store>,
    pub other: Box<dyn Store>,
    pub folder: TempDir,
    _cluster: Option<Cluster>,
}

pub fn keys(keys: &[&str]) -> BTreeSet<String> {
    keys.iter().map(|key| key.to_string()).collect()
}

/// JSON escapes a NUL, which PostgreSQL's text cannot hold.
pub fn note() -> Event {
    Event::Noted { text: "é\0\\u0000'".into() }
}

pub fn proposed(write: &str, payment: &str) -> Event {
    let (payment, reason) = (payment.into(), RefundReason::Duplicate);
    let action = Action::Refund(RefundAction { payment, amount: 100, reason, payer: None });
    let plain = Proposal::new(write.into(), action, Money::new(100, Currency::USD));
    let proposal = Proposal { duplicate: true, explanation: "why".into(), ..plain };
    Event::WriteProposed { proposal: Box::new(proposal) }
}

pub fn step(write: &str, step: WriteStep) -> Event {
    Event::Write { write: write.into(), step }
}

impl Rig {
    pub async fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        workspaces::create_live(folder.path(), ADMIN, passphrase_of(ADMIN).into()).await.unwrap();
        let open = || Box::new(Sqlite::open(&folder.path().join("workspace.db")).unwrap());
        Self { one: open(), other: open(), folder, _cluster: None }
    }

    pub async fn postgres() -> Self {
        let (folder, cluster) = (TempDir::new().unwrap(), Cluster::start());
        let address = TeamAddress::parse(&cluster.owners_url(), None).unwrap();
        let (server, passphrase) = (Server::parse(&cluster.url()).unwrap().0, passphrase_of(ADMIN));
        counterfoil_app::team::create(folder.path(), &address, ADMIN, passphrase.clone().into())
            .await
            .unwrap();
        let open = async || {
            let passphrase = passphrase.clone().into();
            Box::new(Postgres::sign_in(&server, ADMIN, None, &passphrase).await.unwrap().0)
        };
        Self { one: open().await, other: open().await, folder, _cluster: Some(cluster) }
    }

    async fn workspace_seq(&self) -> u64 {
        self.one.read(&Stream::Workspace, 0).await.unwrap().len() as u64
    }

    pub async fn approved(&self, write: &str) -> Vec<Event> {
        let (terms, workspace_seq) =
            (Document::of(&write).unwrap().digest, Some(self.workspace_seq().await));
        let approval = WriteStep::Approved {
            desk: "desk".into(),
            rule: Rule::NotDuplicate,
            solo_reason: None,
        };
        vec![
            Event::TermsApplied { terms, workspace_seq, elsewhere: Vec::new() },
            step(write, approval),
            step(write, WriteStep::Prepared),
        ]
    }

    /// What would come next in a stream, as the admin's.
    pub async fn appending<E: Serialize + Clone>(&self, stream: Stream, events: &[E]) -> Commit {
        let last = self.one.read(&stream, 0).await.unwrap().pop();
        let head = last.map(|Record { seq, hash, .. }| Head { seq, hash });
        let (mut head, at) = (head.unwrap_or_default(), self.one.now().await.unwrap());
        let seal = |event: &E| {
            let entry = Entry { actor: Actor::Person(ADMIN.into()), at, event: event.clone() };
            head.seal(&stream, &entry, || "salt".into()).unwrap()
        };
        let records = events.iter().map(seal).collect();
        Commit { stream, records, documents: Vec::new(), case: None, credential: None }
    }

    /// The next events of `case_NAME`, whose customer is `kim`, decided in ignorance of any other
    /// case.
    pub async fn commit(
        &self,
        name: &str,
        events: &[Event],
        adjust: impl FnOnce(&mut CaseCommit),
    ) -> Commit {
        let mut case = Case::new(format!("case_{name}").into());
        let commit = self.appending(Stream::Case(case.id.clone()), events).await;
        let (earlier, mut head) =
            (self.one.read(&commit.stream, 0).await.unwrap(), Head::default());
        for record in earlier.iter().chain(&commit.records) {
            case.apply(&head.open(&commit.stream, record).unwrap()).unwrap();
        }
        let workspace_seq = self.workspace_seq().await;
        let mut index = CaseCommit {
            guard: Guard { workspace_seq, customer_keys: keys(&["kim"]), revisions: 0 },
            row: CaseRow::of(&case),
            wants_resuming: false,
            writes: case.writes.iter().map(|write| write.row(&case.id)).collect(),
            keys: Some(keys(&["kim"])),
            search_text: None,
            sources: BTreeSet::new(),
            summary: None,
            erases: false,
        };
        adjust(&mut index);
        Commit { documents: vec![Document::of(&name).unwrap()], case: Some(index), ..commit }
    }

    pub async fn put(&self, name: &str, events: &[Event], adjust: impl FnOnce(&mut CaseCommit)) {
        self.one.commit(self.commit(name, events, adjust).await).await.unwrap();
    }
}
