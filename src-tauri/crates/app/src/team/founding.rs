//! Making a team: a workspace on this machine, new or in use, moves into an empty database.

use std::path::Path;

use counterfoil_desk::keep_own_writes;
use counterfoil_domain::workspace::{Duty, WorkspaceKind};
use counterfoil_facts::{Code, Name, Result};
use counterfoil_ports::Store;
use counterfoil_store::{Founding, Login, Postgres, Server, Sqlite};
use secrecy::SecretString;

use super::joining::{occupied, sign_in_to_team};
use crate::desk::{Desk, Session};
use crate::home::{self, TEAM_FILE};
use crate::membership::{Membership, TeamAddress};
use crate::outbox::FileOutbox;
use crate::scratch::Scratch;
use crate::{chains, disk, files, guessing, workspaces};

/// Makes a team in an empty database, as the address's user, and signs its first admin in.
pub async fn create(
    home: &Path,
    address: &TeamAddress,
    admin: &str,
    passphrase: SecretString,
) -> Result<Session> {
    if home::exists(home) {
        return Err(occupied(home));
    }
    let owner = address.owner()?;
    let membership = address.membership().await?;
    // A new team is a new local workspace that moves in at once.
    disk::prepare(home)?;
    let seed = Scratch::beside(&home::database(home), home)?;
    let local = workspaces::create_live(seed.path(), admin, passphrase.clone()).await?;
    let file = Sqlite::open(&home::database(seed.path()))?;
    let admin = admin.trim().into();
    found(&local, &membership.server, owner, &file, &admin, &passphrase).await?.commit().await?;
    enter_team(home, membership, &admin, passphrase).await
}

async fn found(
    desk: &Desk,
    server: &Server,
    owner: &Login,
    file: &Sqlite,
    founder: &Name,
    passphrase: &SecretString,
) -> Result<Founding> {
    let people = desk.people().await?;
    Founding::begin(server, owner, file, &people, (founder, passphrase)).await
}

/// The team exists by now, so the folder is its desk even if signing in fails.
async fn enter_team(
    home: &Path,
    membership: Membership,
    name: &Name,
    passphrase: SecretString,
) -> Result<Session> {
    files::write_toml(home, TEAM_FILE, &membership)?;
    let session = sign_in_to_team(home, membership, name.as_str(), passphrase).await;
    session.map_err(|error| {
        error.code.because(format!("The team was made, but {name} cannot sign in. {error}"))
    })
}

/// Moves this workspace into an empty database, seals its file, and signs the admin in there.
pub async fn move_to_team(
    session: &Session,
    address: &TeamAddress,
    passphrase: SecretString,
) -> Result<Session> {
    let admin = session.seat.require(Duty::Administer).await?.name;
    let desk = &session.desk;
    if desk.is_team() || desk.kind() == WorkspaceKind::Practice {
        return Err(
            Code::WrongState.because("Only a live workspace on this machine can move to a team.")
        );
    }
    guessing::check_passphrase(desk, &admin, passphrase.clone()).await?;
    let file = Sqlite::open(&home::database(desk.home()))?;
    let Some(_alone) = file.lease("team move").await? else {
        return Err(Code::WrongState.because("This workspace is being moved already."));
    };
    if desk.home().join(TEAM_FILE).exists() {
        return Err(Code::Sealed.because("This workspace has moved to a team already."));
    }
    let owner = address.owner()?;
    let membership = address.membership().await?;
    let was_sealed = file.is_sealed().await?;
    // An earlier move may have been cut short after the team was made.
    if !(was_sealed && Postgres::holds(&membership.server, owner, &file).await?) {
        // Begun first, so that nothing is recorded behind the copy's back.
        let sealing = file.begin_sealing().await?;
        chains::verify(desk, None).await?;
        keep_own_writes(desk.journal(), &FileOutbox::of(desk.home())).await?;
        let founding = found(desk, &membership.server, owner, &file, &admin, &passphrase).await?;
        sealing.commit().await?;
        match founding.commit().await {
            Err(error) if error.code == Code::Offline => {
                return Err(error.code.because(format!(
                    "{error} The workspace stays sealed, since the team may exist. Move it \
                     again to finish."
                )));
            }
            Err(error) if !was_sealed => return file.unseal().await.and(Err(error)),
            committed => committed?,
        }
    }
    enter_team(desk.home(), membership, &admin, passphrase).await
}
