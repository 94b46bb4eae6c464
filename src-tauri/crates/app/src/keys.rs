//! Provider keys: in the OS keyring, or in one named variable each. Never in a file.

use std::path::{Path, PathBuf};
use std::time::Instant;

use counterfoil_desk::Journal;
use counterfoil_domain::workspace::{Service, WorkspaceKind};
use counterfoil_facts::text::name_of;
use counterfoil_facts::time::HOUR;
use counterfoil_facts::{Code, Error, Result};
use keyring::Entry;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use ts_rs::TS;

use crate::local::Local;
use crate::mode::{self, Mode};
use crate::vault::in_keyring;

tokio::task_local! {
    static UNATTENDED: ();
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct KeyStatus {
    pub provider: Service,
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

fn variable(provider: Service) -> &'static str {
    match provider {
        Service::Anthropic => "COUNTERFOIL_ANTHROPIC_KEY",
        Service::Stripe => "COUNTERFOIL_STRIPE_KEY",
        Service::Slack => "COUNTERFOIL_SECRET_SLACK",
    }
}

/// That of a channel's or an account's secret.
pub(crate) fn variable_of(name: &str) -> String {
    format!("COUNTERFOIL_SECRET_{}", name.to_uppercase().replace('-', "_"))
}

pub(crate) fn trimmed(key: &SecretString) -> SecretString {
    key.expose_secret().trim().into()
}

pub(crate) fn looks_like_a_key(text: &str) -> bool {
    ["sk-ant-", "sk_live_", "sk_test_", "rk_live_", "rk_test_"].iter().any(|it| text.contains(it))
}

pub(crate) fn from_environment(variable: &str) -> Option<SecretString> {
    let given = std::env::var(variable).ok().map(|key| trimmed(&key.into()));
    given.filter(|key| !key.expose_secret().is_empty())
}

/// `None` if there is no such entry.
async fn with_entry<T: Send + 'static>(
    account: String,
    provider: Service,
    act: impl FnOnce(Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<Option<T>> {
    in_keyring(account, act).await.map_err(|state| unavailable(variable(provider), state))
}

pub(crate) fn unavailable(variable: &str, state: &str) -> Error {
    Code::KeyringUnavailable.because(format!(
        "The system keyring {state}. On a machine without one, set {variable}. Keys are never kept in a file."
    ))
}

/// One desk's.
pub struct Keys {
    home: PathBuf,
    journal: Journal,
    kind: WorkspaceKind,
    in_team: bool,
    /// When the keyring last could not be read, and its state then.
    refusal: tokio::sync::Mutex<Option<(Instant, &'static str)>>,
}

impl Keys {
    pub(crate) fn new(home: &Path, journal: Journal, kind: WorkspaceKind, in_team: bool) -> Self {
        Self {
            home: home.to_owned(),
            journal,
            kind,
            in_team,
            refusal: tokio::sync::Mutex::default(),
        }
    }

    /// It asks neither a provider nor the keyring, so the window can ask after every change.
    pub fn mode(&self) -> Mode {
        if self.kind == WorkspaceKind::Practice {
            return Mode::Practice;
        }
        match from_environment(variable(Service::Stripe)) {
            Some(key) => Mode::of(Some(&key)),
            None => mode::last_known(&self.home),
        }
    }

    /// The keyring's entries for a key, the one that is written first. Several desks of a team
    /// may share a computer's account, so each has its own. It also reads the workspace's entry if
    /// it has itself stored keys there, before it moved to a team or was upgraded.
    async fn entries(&self, provider: Service) -> Result<Vec<String>> {
        let of_workspace =
            format!("{}@{}", name_of(&provider), self.journal.workspace().await?.state.id);
        if !self.in_team {
            return Ok(vec![of_workspace]);
        }
        let own = format!("{of_workspace}/{}", self.journal.desk);
        let inherited = Local::load_or_create(&self.home)?.keys_changed > 0;
        Ok([own].into_iter().chain(inherited.then_some(of_workspace)).collect())
    }

    async fn find_key(&self, provider: Service) -> Result<Option<(SecretString, KeySource)>> {
        if let Some(key) = from_environment(variable(provider)) {
            return Ok(Some((key, KeySource::Environment)));
        }
        let key = self.first_of(self.entries(provider).await?, variable(provider)).await?;
        mode::note(&self.home, provider, key.as_ref());
        Ok(key.map(|key| (key, KeySource::Keyring)))
    }

    /// `variable` is what an error offers in the keyring's place.
    pub(crate) async fn first_of(
        &self,
        entries: Vec<String>,
        variable: &str,
    ) -> Result<Option<SecretString>> {
        // Held throughout, so that one prompt is up at a time.
        let mut refusal = self.refusal.lock().await;
        let recent = refusal.as_ref().filter(|(at, _)| at.elapsed() < HOUR);
        if let (Some((_, state)), Ok(())) = (recent, UNATTENDED.try_with(|()| ())) {
            return Err(unavailable(variable, state));
        }
        let mut found = Ok(None);
        for entry in entries {
            if matches!(found, Ok(None)) {
                found = in_keyring(entry, |entry| entry.get_password()).await;
            }
        }
        *refusal = found.as_ref().err().map(|state| (Instant::now(), *state));
        Ok(found.map_err(|state| unavailable(variable, state))?.map(SecretString::from))
    }

    /// It does not ask the keyring.
    pub fn has_slack(&self) -> Result<bool> {
        let is_given = from_environment(variable(Service::Slack)).is_some();
        Ok(is_given || Local::load_or_create(&self.home)?.has_slack)
    }

    /// `None` removes it.
    pub(crate) async fn keep(&self, provider: Service, key: Option<SecretString>) -> Result<()> {
        let entries = self.entries(provider).await?;
        if let (Some(key), Some(entry)) = (key.clone(), entries.first().cloned()) {
            with_entry(entry, provider, move |it| it.set_password(key.expose_secret())).await?;
        } else {
            for entry in entries {
                with_entry(entry, provider, |entry| entry.delete_credential()).await?;
            }
        }
        *self.refusal.lock().await = None;
        mode::note(&self.home, provider, key.as_ref());
        let mut local = Local::load_or_create(&self.home)?;
        if provider == Service::Slack {
            local.has_slack = key.is_some();
        }
        match self.in_team {
            true => local.own_keys_changed += 1,
            false => local.keys_changed += 1,
        }
        local.save(&self.home)
    }

    pub(crate) async fn key(&self, provider: Service) -> Result<SecretString> {
        let found = self.find_key(provider).await?;
        found.map(|(key, _)| key).ok_or_else(|| {
            let name = name_of(&provider);
            let who = if self.in_team { "Each desk has its own: add" } else { "An admin can add" };
            Code::KeyMissing.because(format!(
                "No {name} key is stored. {who} one in Settings, or with `counterfoil secret set \
                 {name}`."
            ))
        })
    }

    /// Where each key would come from. The keys themselves never leave this crate.
    pub async fn status(&self) -> Result<Vec<KeyStatus>> {
        let mut statuses: Vec<KeyStatus> = Vec::new();
        let slack = self.has_slack()?.then_some(Service::Slack);
        for provider in [Service::Anthropic, Service::Stripe].into_iter().chain(slack) {
            let unused = provider == Service::Stripe && self.kind == WorkspaceKind::Practice;
            // One prompt that is cancelled answers for both keys.
            let refused = statuses.iter().any(|status| status.problem.is_some());
            let found = async {
                match refused {
                    true => unattended(self.find_key(provider)).await,
                    false => self.find_key(provider).await,
                }
            };
            let (source, problem) = match unused {
                true => (KeySource::NotUsed, None),
                false => match found.await {
                    Ok(found) => (found.map_or(KeySource::Missing, |(_, source)| source), None),
                    Err(error) => (KeySource::KeyringUnavailable, Some(error.message)),
                },
            };
            statuses.push(KeyStatus { provider, source, problem });
        }
        Ok(statuses)
    }
}

/// Runs background work. Once the keyring's prompt has been cancelled, such work does not
/// bring it up again for an hour; whatever a person asks for still does.
pub async fn unattended<T>(work: impl Future<Output = T>) -> T {
    UNATTENDED.scope((), work).await
}
