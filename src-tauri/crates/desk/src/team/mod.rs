//! Joining a team, and signing in to it. A team's desk reads nothing until someone has signed in,
//! and each person then has a desk of their own, connected as themselves.

mod account;
mod founding;
mod guesses;

use std::collections::BTreeMap;
use std::path::Path;

use counterfoil_domain::journal::Stream;
use counterfoil_domain::workspace::{Account, Actor, Duty, WorkspaceKind};
use counterfoil_facts::text::name_of;
use counterfoil_facts::{CaseId, Code, Error, Name, Result};
use counterfoil_store::{Login, Postgres, Server, Sqlite, Store, Upgraded};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::guesses::Guesses;
use crate::admin::sign_in;
use crate::cache::Cache;
use crate::home::{self, TEAM_FILE};
use crate::{Desk, Session, files};

/// All that a desk keeps of its team. It holds no password.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Membership {
    server: Server,
    /// As of the last sign-in here. It spares guessing, which the server would log as failures.
    #[serde(default)]
    logins: BTreeMap<Name, String>,
}

/// A team's database, and the user in its address.
pub struct TeamAddress {
    server: Server,
    login: Option<Login>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TeamView {
    pub url: String,
    pub tls: bool,
    /// The Stripe account and mode, once a key has been used.
    pub account: Option<String>,
    /// Each person's PostgreSQL login.
    pub logins: BTreeMap<Name, String>,
    /// Who is running which case at this moment.
    pub running: BTreeMap<CaseId, Name>,
}

impl TeamAddress {
    /// `ca` is a PEM file with a private certificate authority.
    pub fn parse(url: &str, ca: Option<&Path>) -> Result<Self> {
        let (mut server, login) = Server::parse(url)?;
        ca.map(|file| server.trust(file)).transpose()?;
        Ok(Self { server, login })
    }

    pub fn user(&self) -> Option<&str> {
        self.login.as_ref().map(|login| login.user.as_str())
    }

    /// For a user whose password is not in the address.
    pub fn offer_password(&mut self, password: SecretString) {
        if let Some(login) = &mut self.login {
            login.password.get_or_insert(password);
        }
    }

    /// Brings the team's database up to this version, as the address's user.
    pub async fn upgrade(&self) -> Result<Upgraded> {
        Postgres::upgrade(&self.server, self.owner()?).await
    }

    /// With no user and no password.
    pub fn url(&self) -> String {
        self.server.to_string()
    }

    fn owner(&self) -> Result<&Login> {
        self.login.as_ref().ok_or_else(|| {
            Code::InvalidInput
                .because("Name the database's owner in the address: postgres://USER@HOST/DATABASE.")
        })
    }

    /// All that is kept of this address, some of which only the server can say.
    async fn membership(&self) -> Result<Membership> {
        let mut server = self.server.clone();
        server.find_project(self.user().unwrap_or_default()).await?;
        Ok(Membership { server, logins: BTreeMap::new() })
    }
}

impl Desk {
    /// Makes `home` a desk of a team. A `person` is signed in first, which proves the address.
    pub async fn join_team(
        home: &Path,
        address: &TeamAddress,
        person: Option<(&str, SecretString)>,
    ) -> Result<Self> {
        // A desk may follow its team to a new address, and a moved workspace its own team.
        let local = home::database(home);
        if local.exists() && !Sqlite::open(&local)?.is_sealed().await? {
            return Err(occupied(home));
        }
        home::prepare(home)?;
        let membership = address.membership().await?;
        let Some((name, passphrase)) = person else {
            Postgres::knock(&membership.server, address.login.clone()).await?;
            files::write_toml(home, TEAM_FILE, &membership)?;
            return Self::open(home).await;
        };
        Ok(Self::sign_in_to_team(home, membership, name, passphrase).await?.desk)
    }

    pub(crate) fn open_team(home: &Path) -> Result<Option<Self>> {
        let signed_out = |it: Membership| Self::of_team(home, Postgres::signed_out(it.server));
        files::read_toml(home, TEAM_FILE)?.map(signed_out).transpose()
    }

    fn of_team(home: &Path, team: Postgres) -> Result<Self> {
        Self::assemble(
            home,
            WorkspaceKind::Live,
            Box::new(team.clone()),
            Cache::default(),
            Some(team),
        )
    }

    pub(crate) async fn sign_in_as_member(
        &self,
        name: &str,
        passphrase: SecretString,
    ) -> Result<Session> {
        let membership = files::read_toml(self.home(), TEAM_FILE)?;
        let membership = membership.ok_or_else(|| home::no_workspace(self.home()))?;
        Self::sign_in_to_team(self.home(), membership, name, passphrase).await
    }

    async fn sign_in_to_team(
        home: &Path,
        Membership { server, logins }: Membership,
        name: &str,
        passphrase: SecretString,
    ) -> Result<Session> {
        let wanted = name.trim().to_lowercase();
        let known = logins.iter().find(|(name, _)| name.as_str().to_lowercase() == wanted);
        let known = known.map(|(_, login)| login.as_str());
        let guesses = Guesses::at(home, name);
        guesses.may_try()?;
        let (team, person) = guesses.count(connect(&server, name, known, passphrase).await)?;
        // The first sign-in at this address.
        if logins.is_empty() {
            team.require_notifications().await?;
        }
        let present = team.logins().await?;
        if present != logins {
            files::write_toml(home, TEAM_FILE, &Membership { server, logins: present })?;
        }
        let session = Self::of_team(home, team)?.begin_session(person).await?;
        // Another desk's erasure cannot reach this one's files. An erasure here reports a failure.
        if let Err(error) = session.desk.spread_erasures().await {
            tracing::warn!(code = name_of(&error.code), "erasures did not reach this desk's files");
        }
        Ok(session)
    }

    /// Who could sign in. At a team's desk, as far as the last sign-in here showed.
    pub async fn names(&self) -> Result<Vec<Name>> {
        if !self.is_team() {
            return Ok(self.people().await?.into_iter().map(|person| person.name).collect());
        }
        let membership: Option<Membership> = files::read_toml(self.home(), TEAM_FILE)?;
        Ok(membership.into_iter().flat_map(|it| it.logins.into_keys()).collect())
    }

    pub fn is_team(&self) -> bool {
        self.0.team.is_some()
    }

    /// Whether this is a team's desk at which nobody has signed in, and which so can read nothing.
    pub fn awaits_sign_in(&self) -> bool {
        self.is_team() && self.member().is_none()
    }

    /// The team's address, which holds no user and no password.
    pub fn team_url(&self) -> Option<String> {
        self.0.team.as_ref().map(|team| team.server().to_string())
    }

    /// Whether the team's database was out of reach at the latest try. It is tried until it is back.
    pub fn is_offline(&self) -> bool {
        self.0.team.as_ref().is_some_and(Postgres::is_offline)
    }

    /// Who is signed in at a team's desk.
    pub(crate) fn member(&self) -> Option<Actor> {
        self.0.team.as_ref()?.person().cloned().map(Actor::Person)
    }
}

impl Session {
    /// `None` outside a team.
    pub async fn team(&self) -> Result<Option<TeamView>> {
        self.require(Duty::Read).await?;
        let Some(team) = &self.desk.0.team else { return Ok(None) };
        let mut holders = team.holders().await?;
        holders.retain(|name, _| name.starts_with(Stream::CASE_PREFIX));
        Ok(Some(TeamView {
            url: team.server().to_string(),
            tls: team.server().uses_tls(),
            account: self.desk.workspace().await?.state.account.as_ref().map(Account::plain_words),
            logins: team.logins().await?,
            running: holders.into_iter().map(|(case, name)| (case.into(), name)).collect(),
        }))
    }
}

async fn connect(
    server: &Server,
    name: &str,
    login: Option<&str>,
    passphrase: SecretString,
) -> Result<(Postgres, Name)> {
    let (team, person) = Postgres::sign_in(server, name, login, &passphrase).await?;
    // A server that trusts its clients takes any password, so the desk checks it as well.
    match sign_in::verify(passphrase, team.credential(&person).await?).await {
        true => Ok((team, person)),
        false => Err(sign_in::wrong_passphrase(&person)),
    }
}

fn occupied(home: &Path) -> Error {
    let Error { code, message } = home::occupied(home);
    code.because(format!(
        "{message} Or move a live one into a new team, in Settings or with `counterfoil team move`."
    ))
}
