//! Where a team's database is, as it is typed and as a desk keeps it.

use std::collections::BTreeMap;
use std::path::Path;

use counterfoil_facts::{Code, Name, Result};
use counterfoil_store::{Login, Postgres, Server, Upgraded};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

/// All that a desk keeps of its team. It holds no password.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Membership {
    pub server: Server,
    /// As of the last sign-in here. It spares guessing, which the server would log as failures.
    #[serde(default)]
    pub logins: BTreeMap<Name, String>,
}

/// A team's database, and the user in its address.
pub struct TeamAddress {
    pub(crate) server: Server,
    pub(crate) login: Option<Login>,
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

    pub(crate) fn owner(&self) -> Result<&Login> {
        self.login.as_ref().ok_or_else(|| {
            Code::InvalidInput
                .because("Name the database's owner in the address: postgres://USER@HOST/DATABASE.")
        })
    }

    /// All that is kept of this address, some of which only the server can say.
    pub(crate) async fn membership(&self) -> Result<Membership> {
        let mut server = self.server.clone();
        server.find_project(self.user().unwrap_or_default()).await?;
        Ok(Membership { server, logins: BTreeMap::new() })
    }
}
