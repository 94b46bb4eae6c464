//! Provider keys: in the OS keyring, or in one named variable each. Never in a file.

use counterfoil_domain::text::name_of;
use counterfoil_domain::workspace::{Provider, WorkspaceKind};
use counterfoil_domain::{Code, Error, Result};
use keyring::Entry;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use ts_rs::TS;

use crate::Desk;

const SERVICE: &str = "counterfoil";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct KeyStatus {
    pub provider: Provider,
    pub source: KeySource,
    /// The remedy, when the keyring cannot be used.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KeySource {
    Keyring,
    Environment,
    Missing,
    KeyringUnavailable,
    /// A practice workspace never reads a Stripe key.
    NotUsed,
}

fn variable(provider: Provider) -> &'static str {
    match provider {
        Provider::Anthropic => "COUNTERFOIL_ANTHROPIC_KEY",
        Provider::Stripe => "COUNTERFOIL_STRIPE_KEY",
    }
}

pub(crate) fn trimmed(key: &SecretString) -> SecretString {
    key.expose_secret().trim().into()
}

pub(crate) fn looks_like_a_key(text: &str) -> bool {
    ["sk-ant-", "sk_live_", "sk_test_", "rk_live_", "rk_test_"].iter().any(|it| text.contains(it))
}

async fn find(workspace: &str, provider: Provider) -> Result<Option<(SecretString, KeySource)>> {
    let given = std::env::var(variable(provider)).ok().map(|key| trimmed(&key.into()));
    if let Some(key) = given.filter(|key| !key.expose_secret().is_empty()) {
        return Ok(Some((key, KeySource::Environment)));
    }
    let stored = with_entry(workspace, provider, |entry| entry.get_password()).await?;
    Ok(stored.map(|key| (key.into(), KeySource::Keyring)))
}

pub(crate) async fn store(workspace: &str, provider: Provider, key: SecretString) -> Result<()> {
    with_entry(workspace, provider, move |entry| entry.set_password(key.expose_secret())).await?;
    Ok(())
}

pub(crate) async fn remove(workspace: &str, provider: Provider) -> Result<()> {
    with_entry(workspace, provider, |entry| entry.delete_credential()).await.map(drop)
}

/// `None` if there is no such entry. Each workspace has entries of its own.
async fn with_entry<T: Send + 'static>(
    workspace: &str,
    provider: Provider,
    act: impl FnOnce(Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<Option<T>> {
    let account = format!("{}@{workspace}", name_of(&provider));
    in_keyring(account, act).await.map_err(|state| unavailable(provider, state))
}

/// The error goes on from "The system keyring".
pub(crate) async fn in_keyring<T: Send + 'static>(
    account: String,
    act: impl FnOnce(Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<Option<T>, &'static str> {
    match tokio::task::spawn_blocking(move || Entry::new(SERVICE, &account).and_then(act)).await {
        Ok(Ok(value)) => Ok(Some(value)),
        Ok(Err(keyring::Error::NoEntry)) => Ok(None),
        Ok(Err(keyring::Error::NoStorageAccess(_))) => Err("is locked. Unlock it, and try again"),
        // The cause is left out, since some of these errors carry the stored bytes.
        _ => Err("is missing or locked. Start and unlock one (on Linux, gnome-keyring or KWallet \
                  in a desktop session), then start Counterfoil again"),
    }
}

fn unavailable(provider: Provider, state: &str) -> Error {
    Code::KeyringUnavailable.because(format!(
        "The system keyring {state}. On a machine without one, set {}. Keys are never kept in a file.",
        variable(provider)
    ))
}

impl Desk {
    pub(super) async fn key(&self, provider: Provider) -> Result<SecretString> {
        let found = find(&self.workspace().await?.state.id, provider).await?;
        found.map(|(key, _)| key).ok_or_else(|| {
            let name = name_of(&provider);
            let who =
                if self.is_team() { "Each desk has its own: add" } else { "An admin can add" };
            Code::KeyMissing.because(format!(
                "No {name} key is stored. {who} one in Settings, or with `counterfoil secret set \
                 {name}`."
            ))
        })
    }

    /// Where each key would come from. The keys themselves never leave this crate.
    pub async fn key_status(&self) -> Result<Vec<KeyStatus>> {
        let (workspace, mut statuses) = (self.workspace().await?, Vec::new());
        for provider in [Provider::Anthropic, Provider::Stripe] {
            let unused = provider == Provider::Stripe && self.kind() == WorkspaceKind::Practice;
            let (source, problem) = match unused {
                true => (KeySource::NotUsed, None),
                false => match find(&workspace.state.id, provider).await {
                    Ok(found) => (found.map_or(KeySource::Missing, |(_, source)| source), None),
                    Err(error) => (KeySource::KeyringUnavailable, Some(error.message)),
                },
            };
            statuses.push(KeyStatus { provider, source, problem });
        }
        Ok(statuses)
    }
}
