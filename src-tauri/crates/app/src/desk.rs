//! An open workspace on this machine, and a person who is signed in at it.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use counterfoil_desk::{Journal, Services, Sharing, Workbench};
use counterfoil_domain::workspace::{Duty, Person, WorkspaceKind};
use counterfoil_facts::{Code, Name, Result};
use counterfoil_ports::Store;
use counterfoil_store::{Postgres, Sqlite};
use tokio::sync::watch;

use crate::clients::Adapters;
use crate::connections::Connected;
use crate::home;
use crate::keys::Keys;
use crate::local::Local;
use crate::outbox::FileOutbox;
use crate::providers::StandIns;
use crate::random::SystemRandom;
use crate::register::Register;

#[derive(Clone)]
pub struct Desk(Arc<Parts>);

pub struct Parts {
    pub services: Services,
    pub keys: Arc<Keys>,
    pub clients: Arc<Adapters>,
    pub(crate) connections: Arc<Connected>,
    /// The journal's store, if it is a team's.
    pub(crate) team: Option<Postgres>,
    home: PathBuf,
    kind: WorkspaceKind,
}

#[derive(Clone)]
pub struct Session {
    pub desk: Desk,
    workbench: Arc<Workbench>,
}

impl Deref for Desk {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Deref for Session {
    type Target = Workbench;

    fn deref(&self) -> &Workbench {
        &self.workbench
    }
}

impl Session {
    /// For an account or a channel. In a team each person connects their own desk.
    pub(crate) async fn require_right_to_connect(&self) -> Result<()> {
        let duty = if self.desk.is_team() { Duty::Investigate } else { Duty::Administer };
        self.seat.require(duty).await.map(drop)
    }
}

impl Desk {
    /// The workspace in `home`'s own file. A practice one has its ledger served.
    pub(crate) async fn local(home: &Path) -> Result<Self> {
        let journal = journal_of(home, Arc::new(Sqlite::open(&home::database(home))?), None)?;
        let kind = match journal.workspace().await {
            Err(error) if error.code == Code::NoWorkspace => return Err(home::no_workspace(home)),
            workspace => workspace?.state.kind,
        };
        let stand_ins = match kind {
            WorkspaceKind::Practice => Some(StandIns::serve(home).await?),
            WorkspaceKind::Live => None,
        };
        Ok(Self::assemble(home, kind, journal, None, stand_ins))
    }

    pub(crate) fn of_team(home: &Path, team: Postgres) -> Result<Self> {
        let sharing =
            Sharing { outbox: Arc::new(FileOutbox::of(home)), login: team.person().cloned() };
        let journal = journal_of(home, Arc::new(team.clone()), Some(sharing))?;
        Ok(Self::assemble(home, WorkspaceKind::Live, journal, Some(team), None))
    }

    fn assemble(
        home: &Path,
        kind: WorkspaceKind,
        journal: Journal,
        team: Option<Postgres>,
        stand_ins: Option<StandIns>,
    ) -> Self {
        let in_team = team.is_some();
        let keys = Arc::new(Keys::new(home, journal.clone(), kind, in_team));
        let clients =
            Arc::new(Adapters::new(home, journal.clone(), keys.clone(), in_team, stand_ins));
        let connections = Arc::new(Connected::new(home, journal.clone(), keys.clone()));
        let register = Arc::new(Register(home.to_owned()));
        let services =
            Services::new(journal, clients.clone(), connections.clone(), register, home.to_owned());
        Self(Arc::new(Parts {
            services,
            keys,
            clients,
            connections,
            team,
            home: home.to_owned(),
            kind,
        }))
    }

    /// The caller has made sure that it is them.
    pub(crate) async fn begin_session(&self, person: Name) -> Result<Session> {
        Ok(Session {
            desk: self.clone(),
            workbench: Arc::new(self.services.workbench(person).await?),
        })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn kind(&self) -> WorkspaceKind {
        self.kind
    }

    pub fn journal(&self) -> &Journal {
        &self.services.journal
    }

    pub async fn people(&self) -> Result<Vec<Person>> {
        Ok(self.journal().workspace().await?.state.people().to_vec())
    }

    /// Signals after any change to the workspace, by this process or another.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.journal().store.changes()
    }

    pub fn is_team(&self) -> bool {
        self.team.is_some()
    }

    /// Whether this is a team's desk at which nobody has signed in, and which so can read nothing.
    pub fn awaits_sign_in(&self) -> bool {
        self.is_team() && self.journal().login().is_none()
    }

    /// The team's address, which holds no user and no password.
    pub fn team_url(&self) -> Option<String> {
        self.team.as_ref().map(|team| team.server().to_string())
    }

    /// Whether the team's database was out of reach at the latest try. It is tried until it is back.
    pub fn is_offline(&self) -> bool {
        self.team.as_ref().is_some_and(Postgres::is_offline)
    }
}

pub(crate) fn journal_of(
    home: &Path,
    store: Arc<dyn Store>,
    sharing: Option<Sharing>,
) -> Result<Journal> {
    let desk = Local::load_or_create(home)?.id;
    Ok(Journal::new(store, desk, sharing, Arc::new(SystemRandom), counterfoil_claude::prompt))
}
