//! One account's secret at one desk: in the keyring, or in one named variable.

use counterfoil_desk::Journal;
use counterfoil_facts::{AccountName, Code, Result};
use secrecy::{ExposeSecret, SecretString};

use crate::keys::{self, Keys};
use crate::vault::in_keyring;

pub(crate) struct Secret {
    name: AccountName,
    entry: String,
}

/// It takes precedence, and is never stored.
pub(crate) fn given(name: &AccountName) -> Option<SecretString> {
    keys::from_environment(&keys::variable_of(name.as_str()))
}

impl Secret {
    pub async fn of(journal: &Journal, name: &AccountName) -> Result<Self> {
        let workspace = &journal.workspace().await?.state.id;
        let entry = format!("account.{name}@{workspace}/{}", journal.desk);
        Ok(Self { name: name.clone(), entry })
    }

    pub async fn read(&self, keys: &Keys) -> Result<SecretString> {
        if let Some(given) = given(&self.name) {
            return Ok(given);
        }
        let variable = self.variable();
        keys.first_of(vec![self.entry.clone()], &variable).await?.ok_or_else(|| {
            Code::KeyMissing.because(format!(
                "This desk has no secret for {}. Add the account again, or set {variable}.",
                self.name
            ))
        })
    }

    pub async fn keep(&self, secret: SecretString) -> Result<()> {
        let kept =
            in_keyring(self.entry.clone(), move |it| it.set_password(secret.expose_secret()));
        kept.await.map(drop).map_err(|state| keys::unavailable(&self.variable(), state))
    }

    /// A machine with no keyring has nothing in one.
    pub async fn forget(&self) {
        if in_keyring(self.entry.clone(), |entry| entry.delete_credential()).await.is_err() {
            tracing::warn!("an account's secret may still be in the keyring");
        }
    }

    fn variable(&self) -> String {
        keys::variable_of(self.name.as_str())
    }
}
