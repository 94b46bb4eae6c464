//! Making and opening the workspace in a folder.

use std::path::Path;
use std::sync::Arc;

use counterfoil_domain::journal::{Actor, Head, Stream};
use counterfoil_domain::workspace::{Role, Workspace, WorkspaceEvent, WorkspaceKind};
use counterfoil_facts::{Code, Result};
use counterfoil_ports::{Credential, Random};
use counterfoil_store::{Postgres, Sqlite};
use secrecy::SecretString;

use crate::desk::{Desk, journal_of};
use crate::home::{self, TEAM_FILE};
use crate::membership::Membership;
use crate::random::SystemRandom;
use crate::{disk, files, passphrase, scratch};

/// Makes a live workspace with its first admin.
pub async fn create_live(home: &Path, admin: &str, passphrase: SecretString) -> Result<Desk> {
    let hash = passphrase::hash(passphrase).await?;
    create(home, WorkspaceKind::Live, &[(admin, Role::Admin)], Some(hash)).await
}

pub(crate) async fn create(
    home: &Path,
    mode: WorkspaceKind,
    people: &[(&str, Role)],
    founder_hash: Option<Credential>,
) -> Result<Desk> {
    let id = SystemRandom.hex(32);
    let blank = Workspace::new(id.clone(), mode);
    let mut events = vec![WorkspaceEvent::Created { id, mode }];
    for (name, role) in people {
        events.push(blank.add_person(name, *role)?);
    }
    let Some(WorkspaceEvent::PersonAdded { person: founder, .. }) = events.get(1).cloned() else {
        return Err(Code::InvalidInput.because("A workspace needs at least one person."));
    };
    if home.join(home::TEAM_FILE).exists() {
        return Err(home::occupied(home));
    }
    disk::prepare(home)?;
    let journal = journal_of(home, Arc::new(Sqlite::open(&home::database(home))?), None)?;
    let actor = Actor::Person(founder.clone());
    let credential = founder_hash.map(|hash| (founder, hash));
    match journal.append(Stream::Workspace, &mut Head::default(), &actor, events, credential).await
    {
        Err(error) if error.code == Code::Conflict => Err(home::occupied(home)),
        founded => founded,
    }?;
    drop(journal);
    Desk::local(home).await
}

/// A team's desk can only sign people in.
pub async fn open(home: &Path) -> Result<Desk> {
    // What cannot be removed now is tried again, and an erasure reports it.
    let _ = scratch::sweep(home);
    if let Some(Membership { server, .. }) = files::read_toml(home, TEAM_FILE)? {
        return Desk::of_team(home, Postgres::signed_out(server));
    }
    if !home::exists(home) {
        return Err(home::no_workspace(home));
    }
    Desk::local(home).await
}
