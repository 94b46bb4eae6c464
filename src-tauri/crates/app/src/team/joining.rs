//! Joining a team, and signing in to it.

use std::path::Path;

use counterfoil_facts::text::name_of;
use counterfoil_facts::{Error, Name, Result};
use counterfoil_ports::Store;
use counterfoil_store::{Postgres, Server, Sqlite};
use secrecy::SecretString;

use super::guesses::Guesses;
use crate::desk::{Desk, Session};
use crate::home::{self, TEAM_FILE};
use crate::membership::{Membership, TeamAddress};
use crate::{disk, erasure, files, passphrase, workspaces};

/// Makes `home` a desk of a team. A `person` is signed in first, which proves the address.
pub async fn join(
    home: &Path,
    address: &TeamAddress,
    person: Option<(&str, SecretString)>,
) -> Result<Desk> {
    // A desk may follow its team to a new address, and a moved workspace its own team.
    let local = home::database(home);
    if local.exists() && !Sqlite::open(&local)?.is_sealed().await? {
        return Err(occupied(home));
    }
    disk::prepare(home)?;
    let membership = address.membership().await?;
    let Some((name, passphrase)) = person else {
        Postgres::knock(&membership.server, address.login.clone()).await?;
        files::write_toml(home, TEAM_FILE, &membership)?;
        return workspaces::open(home).await;
    };
    Ok(sign_in_to_team(home, membership, name, passphrase).await?.desk)
}

pub(crate) async fn sign_in_as_member(
    desk: &Desk,
    name: &str,
    passphrase: SecretString,
) -> Result<Session> {
    let membership = files::read_toml(desk.home(), TEAM_FILE)?;
    let membership = membership.ok_or_else(|| home::no_workspace(desk.home()))?;
    sign_in_to_team(desk.home(), membership, name, passphrase).await
}

pub(super) async fn sign_in_to_team(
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
    let session = Desk::of_team(home, team)?.begin_session(person).await?;
    // Another desk's erasure cannot reach this one's files. An erasure here reports a failure.
    if let Err(error) = erasure::spread(&session.desk).await {
        tracing::warn!(code = name_of(&error.code), "erasures did not reach this desk's files");
    }
    Ok(session)
}

async fn connect(
    server: &Server,
    name: &str,
    login: Option<&str>,
    passphrase: SecretString,
) -> Result<(Postgres, Name)> {
    let (team, person) = Postgres::sign_in(server, name, login, &passphrase).await?;
    // A server that trusts its clients takes any password, so the desk checks it as well.
    match passphrase::verify(passphrase, team.credential(&person).await?).await {
        true => Ok((team, person)),
        false => Err(passphrase::wrong_passphrase(&person)),
    }
}

pub(super) fn occupied(home: &Path) -> Error {
    let Error { code, message } = home::occupied(home);
    code.because(format!(
        "{message} Or move a live one into a new team, in Settings or with `counterfoil team move`."
    ))
}
