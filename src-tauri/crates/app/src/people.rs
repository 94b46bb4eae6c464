//! Signing in, and whatever else about people takes a passphrase.

use counterfoil_domain::workspace::{Duty, Role, WorkspaceKind};
use counterfoil_facts::{Code, Name, Result};
use secrecy::SecretString;

use crate::desk::{Desk, Session};
use crate::home::TEAM_FILE;
use crate::membership::Membership;
use crate::{files, guessing, passphrase, team};

/// A practice workspace asks for no passphrase. In a team, the session has a desk of its own.
pub async fn sign_in(desk: &Desk, name: &str, passphrase: Option<SecretString>) -> Result<Session> {
    let missing = || Code::SignInRequired.because(format!("{name} needs a passphrase."));
    if desk.is_team() {
        return team::sign_in_as_member(desk, name, passphrase.ok_or_else(missing)?).await;
    }
    let person = desk.journal().workspace().await?.state.person(name)?.name.clone();
    if desk.kind() == WorkspaceKind::Live {
        guessing::check_passphrase(desk, &person, passphrase.ok_or_else(missing)?).await?;
    }
    desk.begin_session(person).await
}

/// Who could sign in. At a team's desk, as far as the last sign-in here showed.
pub async fn names(desk: &Desk) -> Result<Vec<Name>> {
    if !desk.is_team() {
        return Ok(desk.people().await?.into_iter().map(|person| person.name).collect());
    }
    let membership: Option<Membership> = files::read_toml(desk.home(), TEAM_FILE)?;
    Ok(membership.into_iter().flat_map(|it| it.logins.into_keys()).collect())
}

/// Only a practice workspace takes a person without a passphrase.
pub async fn add(
    admin: &Session,
    name: &str,
    role: Role,
    passphrase: Option<SecretString>,
) -> Result<()> {
    admin.seat.require(Duty::Administer).await?;
    let hash = match admin.desk.kind() {
        WorkspaceKind::Practice => None,
        WorkspaceKind::Live => Some(passphrase::hash(passphrase.unwrap_or_default()).await?),
    };
    admin.administration.add_person(name, role, hash.as_ref()).await
}

/// An admin sets someone else's.
pub async fn set_passphrase(admin: &Session, name: &str, passphrase: SecretString) -> Result<()> {
    admin.administration.set_passphrase(name, &passphrase::hash(passphrase).await?).await
}

/// One's own. An open window is no proof of who sits at it, so a wrong `old` counts as a guess.
pub async fn change_passphrase(
    session: &Session,
    old: SecretString,
    new: SecretString,
) -> Result<()> {
    let person = session.seat.person().await?.name;
    let hash = passphrase::hash(new).await?;
    sign_in(&session.desk, person.as_str(), Some(old)).await?;
    session.administration.set_own_passphrase(&hash).await
}
