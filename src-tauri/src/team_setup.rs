//! Making, joining and moving to a team, from the window.

use std::path::Path;

use counterfoil_app::{TeamAddress, people};
use counterfoil_facts::Result;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use ts_rs::TS;

use crate::opening;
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

pub async fn create_team(
    shell: &Shell,
    at: Database,
    admin: &str,
    key: SecretString,
) -> Result<()> {
    opening::take_seat(
        shell,
        counterfoil_app::team::create(&shell.homes.live(), &at.address()?, admin, key).await?,
    )
    .await
}

pub async fn join_team(shell: &Shell, at: Database, name: &str, key: SecretString) -> Result<()> {
    let home = shell.homes.live();
    let person = Some((name, key.clone()));
    let desk = counterfoil_app::team::join(&home, &at.address()?, person).await?;
    opening::take_seat(shell, people::sign_in(&desk, name, Some(key)).await?).await
}

pub async fn move_to_team(shell: &Shell, at: Database, key: SecretString) -> Result<()> {
    opening::take_seat(
        shell,
        counterfoil_app::team::move_to_team(&shell.session()?, &at.address()?, key).await?,
    )
    .await
}
