//! Making, joining and moving to a team, from the window.

use std::path::Path;

use counterfoil_desk::{Desk, TeamAddress};
use counterfoil_facts::Result;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use ts_rs::TS;

use crate::shell::Shell;

/// As it was typed. An empty field was left out.
#[derive(Deserialize, TS)]
pub struct Database {
    /// It may hold a password too.
    #[ts(type = "string")]
    url: SecretString,
    #[ts(type = "string")]
    password: SecretString,
    /// The path of a private certificate authority's file.
    ca: String,
}

impl Database {
    fn address(self) -> Result<TeamAddress> {
        let ca = Some(self.ca.trim()).filter(|path| !path.is_empty()).map(Path::new);
        let mut address = TeamAddress::parse(self.url.expose_secret(), ca)?;
        if !self.password.expose_secret().is_empty() {
            address.offer_password(self.password);
        }
        Ok(address)
    }
}

impl Shell {
    pub async fn create_team(&self, at: Database, admin: &str, key: SecretString) -> Result<()> {
        self.take_seat(Desk::create_team(&self.homes.live(), &at.address()?, admin, key).await?)
            .await
    }

    pub async fn join_team(&self, at: Database, name: &str, key: SecretString) -> Result<()> {
        let (home, person) = (self.homes.live(), Some((name, key.clone())));
        let desk = Desk::join_team(&home, &at.address()?, person).await?;
        self.take_seat(desk.sign_in(name, Some(key)).await?).await
    }

    pub async fn move_to_team(&self, at: Database, key: SecretString) -> Result<()> {
        self.take_seat(self.session()?.move_to_team(&at.address()?, key).await?).await
    }
}
