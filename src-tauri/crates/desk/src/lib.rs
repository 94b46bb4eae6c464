//! The use cases. A [`Desk`] is an open workspace on this machine; a [`Session`] is a person
//! signed in at it. Each use case asks the domain what to do, commits that, and only then acts.

mod admin;
mod batches;
mod bulk;
mod cache;
mod cases;
mod files;
mod home;
mod job;
mod journal;
mod logging;
mod prefetch;
mod providers;
mod review;
mod runner;
mod sweep;
mod team;
mod writes;

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use admin::sign_in;
use counterfoil_domain::journal::{Head, Stream};
use counterfoil_domain::workspace::{
    Actor, Person, Role, Workspace, WorkspaceEvent, WorkspaceKind,
};
use counterfoil_facts::{Code, DeskId, Result};
use counterfoil_store::{Credential, Postgres, Sqlite, Store};
use secrecy::SecretString;
use tokio::sync::watch;
use url::Url;

pub use admin::{Backup, Check, Erasure, Health};
pub use bulk::{FiledReply, FilingView, ReplyFile, ShownReply, WaitingWrite};
pub use cases::CaseImport;
pub use counterfoil_store::{CaseFilter, CaseQuery, Counts};
pub use home::{Homes, LEDGER_FILE, exists};
pub use job::{Job, Progress, Refusal};
pub use logging::init_logging;
pub use providers::{KeySource, KeyStatus, Mode, ModelChoice};
pub use review::{ExportOrder, Exported};
pub use sweep::{LookAlikes, Pile};
pub use team::{TeamAddress, TeamView};
pub use writes::{Reconciled, WriteFilter};

#[derive(Clone)]
pub struct Desk(Arc<Shared>);

struct Shared {
    home: PathBuf,
    id: DeskId,
    kind: WorkspaceKind,
    store: Box<dyn Store>,
    /// The same store, if it is a team's.
    team: Option<Postgres>,
    cache: cache::Cache,
    tables: bulk::Tables,
    clients: providers::Clients,
    ledger: OnceLock<PracticeLedger>,
}

/// What stands in for Stripe in a practice workspace.
pub struct PracticeLedger {
    pub url: Url,
    pub key: SecretString,
    /// Kept for as long as the desk is open.
    pub server: Box<dyn Any + Send + Sync>,
}

/// Every call checks the person's role afresh, so a change of role holds at once. A disabling
/// ends the session for good.
#[derive(Clone)]
pub struct Session {
    desk: Desk,
    actor: Actor,
    /// How many events the workspace had at the sign-in.
    began: u64,
}

impl Desk {
    /// Makes a live workspace with its first admin.
    pub async fn create_live(home: &Path, admin: &str, passphrase: SecretString) -> Result<Self> {
        let hash = sign_in::hash(passphrase).await?;
        Self::create(home, WorkspaceKind::Live, &[(admin, Role::Admin)], Some(hash)).await
    }

    /// Makes a practice workspace. The first of `people` founds it.
    pub async fn create_practice(home: &Path, people: &[(&str, Role)]) -> Result<Self> {
        Self::create(home, WorkspaceKind::Practice, people, None).await
    }

    async fn create(
        home: &Path,
        mode: WorkspaceKind,
        people: &[(&str, Role)],
        founder_hash: Option<Credential>,
    ) -> Result<Self> {
        let id = random_hex(32);
        let blank = Workspace::new(id.clone(), mode);
        let mut events = vec![WorkspaceEvent::Created { id, mode }];
        for (name, role) in people {
            events.push(blank.add_person(name, *role)?);
        }
        let Some(WorkspaceEvent::PersonAdded { person: founder, .. }) = events.get(1).cloned()
        else {
            return Err(Code::InvalidInput.because("A workspace needs at least one person."));
        };
        if home.join(home::TEAM_FILE).exists() {
            return Err(home::occupied(home));
        }
        home::prepare(home)?;
        let store = Sqlite::open(&home::database(home))?;
        let (actor, credential) =
            (Actor::Person(founder.clone()), founder_hash.map(|it| (founder, it)));
        let start = (Stream::Workspace, &mut Head::default());
        match journal::append(&store, start, &actor, events, credential).await {
            Err(error) if error.code == Code::Conflict => Err(home::occupied(home)),
            founded => founded,
        }?;
        Self::on(home, Box::new(store)).await
    }

    /// A practice workspace also needs [`Desk::attach_ledger`]. A team's desk can only sign people in.
    pub async fn open(home: &Path) -> Result<Self> {
        // What cannot be removed now is tried again, and an erasure reports it.
        let _ = home::sweep(home);
        if let Some(desk) = Self::open_team(home)? {
            return Ok(desk);
        }
        if !exists(home) {
            return Err(home::no_workspace(home));
        }
        Self::on(home, Box::new(Sqlite::open(&home::database(home))?)).await
    }

    async fn on(home: &Path, store: Box<dyn Store>) -> Result<Self> {
        let cache = cache::Cache::default();
        let workspace = cache.workspace(&*store).await?;
        let kind = workspace.ok_or_else(|| home::no_workspace(home))?.state.kind;
        Self::assemble(home, kind, store, cache, None)
    }

    fn assemble(
        home: &Path,
        kind: WorkspaceKind,
        store: Box<dyn Store>,
        cache: cache::Cache,
        team: Option<Postgres>,
    ) -> Result<Self> {
        Ok(Self(Arc::new(Shared {
            home: home.to_owned(),
            id: home::Local::load_or_create(home)?.id,
            kind,
            store,
            team,
            cache,
            tables: bulk::Tables::default(),
            clients: providers::Clients::default(),
            ledger: OnceLock::new(),
        })))
    }

    pub fn attach_ledger(&self, ledger: PracticeLedger) -> Result<()> {
        if self.kind() == WorkspaceKind::Practice && self.0.ledger.set(ledger).is_ok() {
            return Ok(());
        }
        Err(Code::WrongState.because("Only a practice workspace takes a ledger, and only one."))
    }

    pub fn home(&self) -> &Path {
        &self.0.home
    }

    pub fn kind(&self) -> WorkspaceKind {
        self.0.kind
    }

    pub async fn people(&self) -> Result<Vec<Person>> {
        Ok(self.workspace().await?.state.people().to_vec())
    }

    /// Signals after any change to the workspace, by this process or another.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.0.store.changes()
    }
}

impl Session {
    pub fn desk(&self) -> &Desk {
        &self.desk
    }
}

/// Up to 32 random hex digits, from the system's generator.
fn random_hex(digits: usize) -> String {
    // A version 4 UUID fixes a few of its middle bits; its last twelve digits are all random.
    uuid::Uuid::new_v4().simple().to_string().split_off(32 - digits)
}
