//! Making a team: a workspace on this machine, new or in use, moves into an empty database.

use std::path::Path;

use counterfoil_domain::workspace::{Duty, WorkspaceKind};
use counterfoil_facts::{Code, Name, Result};
use counterfoil_store::{Founding, Login, Postgres, Server, Sqlite, Store};
use secrecy::SecretString;

use super::{Membership, TeamAddress, occupied};
use crate::home::{self, Scratch, TEAM_FILE};
use crate::{Desk, Session, files};

impl Desk {
    /// Makes a team in an empty database, as the address's user, and signs its first admin in.
    pub async fn create_team(
        home: &Path,
        address: &TeamAddress,
        admin: &str,
        passphrase: SecretString,
    ) -> Result<Session> {
        if home::exists(home) {
            return Err(occupied(home));
        }
        let (owner, membership) = (address.owner()?, address.membership().await?);
        // A new team is a new local workspace that moves in at once.
        home::prepare(home)?;
        let seed = Scratch::beside(&home::database(home), home)?;
        let local = Self::create_live(seed.path(), admin, passphrase.clone()).await?;
        let (file, admin) = (Sqlite::open(&home::database(seed.path()))?, admin.trim().into());
        local.found(&membership.server, owner, &file, &admin, &passphrase).await?.commit().await?;
        Self::enter_team(home, membership, &admin, passphrase).await
    }

    async fn found(
        &self,
        server: &Server,
        owner: &Login,
        file: &Sqlite,
        founder: &Name,
        passphrase: &SecretString,
    ) -> Result<Founding> {
        let people = self.people().await?;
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
        let session = Self::sign_in_to_team(home, membership, name.as_str(), passphrase).await;
        session.map_err(|error| {
            error.code.because(format!("The team was made, but {name} cannot sign in. {error}"))
        })
    }
}

impl Session {
    /// Moves this workspace into an empty database, seals its file, and signs the admin in there.
    pub async fn move_to_team(
        &self,
        address: &TeamAddress,
        passphrase: SecretString,
    ) -> Result<Session> {
        let (admin, desk) = (self.require(Duty::Administer).await?.name, &self.desk);
        if desk.is_team() || desk.kind() == WorkspaceKind::Practice {
            return Err(Code::WrongState
                .because("Only a live workspace on this machine can move to a team."));
        }
        desk.sign_in(admin.as_str(), Some(passphrase.clone())).await?;
        let file = Sqlite::open(&home::database(desk.home()))?;
        let Some(_alone) = file.lease("team move").await? else {
            return Err(Code::WrongState.because("This workspace is being moved already."));
        };
        if desk.home().join(TEAM_FILE).exists() {
            return Err(Code::Sealed.because("This workspace has moved to a team already."));
        }
        let (owner, membership) = (address.owner()?, address.membership().await?);
        let was_sealed = file.is_sealed().await?;
        // An earlier move may have been cut short after the team was made.
        if !(was_sealed && Postgres::holds(&membership.server, owner, &file).await?) {
            // Begun first, so that nothing is recorded behind the copy's back.
            let sealing = file.begin_sealing().await?;
            desk.check_store(None).await?;
            desk.keep_own_writes().await?;
            let founding =
                desk.found(&membership.server, owner, &file, &admin, &passphrase).await?;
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
        Desk::enter_team(desk.home(), membership, &admin, passphrase).await
    }
}
