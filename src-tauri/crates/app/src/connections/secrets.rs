//! One channel's secrets at one desk: in the keyring, or in one named variable.

use counterfoil_desk::Journal;
use counterfoil_facts::{ChannelName, Code, Result};
use counterfoil_oauth::{Grant, GrantStore};
use secrecy::{ExposeSecret, SecretString};

use crate::keys::{self, Keys};
use crate::vault::{in_keyring, with_entry};

pub(crate) struct Secrets {
    name: ChannelName,
    entry: String,
}

#[derive(Clone, Copy)]
pub(crate) enum Which {
    /// A password, a token, or what a sign-in in the browser gave.
    Own,
    /// That of the OAuth client.
    Clients,
}

pub(crate) fn variable(name: &ChannelName) -> String {
    keys::variable_of(name.as_str())
}

/// It takes precedence, and is never stored. Where there would be a sign-in, it is an access token.
pub(crate) fn given(name: &ChannelName) -> Option<SecretString> {
    keys::from_environment(&variable(name))
}

impl Secrets {
    pub async fn of(journal: &Journal, name: &ChannelName) -> Result<Self> {
        let workspace = &journal.workspace().await?.state.id;
        Ok(Self { name: name.clone(), entry: format!("{name}@{workspace}/{}", journal.desk) })
    }

    pub async fn read(&self, keys: &Keys, which: Which) -> Result<SecretString> {
        let found = keys.first_of(vec![self.entry(which)], &variable(&self.name)).await?;
        found.ok_or_else(|| {
            Code::KeyMissing.because(format!(
                "This desk has no secret for {}. Add the channel again, or set {}.",
                self.name,
                variable(&self.name)
            ))
        })
    }

    pub async fn keep(&self, which: Which, secret: SecretString) -> Result<()> {
        let kept = in_keyring(self.entry(which), move |it| it.set_password(secret.expose_secret()));
        kept.await.map(drop).map_err(|state| self.unavailable(state))
    }

    pub async fn forget(&self) -> Result<()> {
        for which in [Which::Own, Which::Clients] {
            let removed = in_keyring(self.entry(which), |entry| entry.delete_credential()).await;
            removed.map_err(|state| self.unavailable(state))?;
        }
        Ok(())
    }

    fn entry(&self, which: Which) -> String {
        match which {
            Which::Own => format!("channel.{}", self.entry),
            Which::Clients => format!("client.{}", self.entry),
        }
    }

    fn unavailable(&self, state: &str) -> counterfoil_facts::Error {
        keys::unavailable(&variable(&self.name), state)
    }
}

impl GrantStore for Secrets {
    fn load(&self) -> Result<Option<Grant>> {
        let stored = with_entry(&self.entry(Which::Own), |entry| entry.get_password());
        let stored = stored.map_err(|state| self.unavailable(state))?;
        stored.map(|secret| Grant::from_secret(&secret.into())).transpose()
    }

    fn save(&self, grant: &Grant) -> Result<()> {
        let secret = grant.to_secret();
        let saved =
            with_entry(&self.entry(Which::Own), |it| it.set_password(secret.expose_secret()));
        saved.map(drop).map_err(|state| self.unavailable(state))
    }
}
