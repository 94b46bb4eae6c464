//! How this desk reaches each account that was added, in `accounts.toml`. It is never shared through
//! a database, since whoever sets an address receives the secret.

use std::collections::BTreeMap;
use std::path::Path;

use counterfoil_facts::payments::ProviderKind;
use counterfoil_facts::{AccountName, Result};
use counterfoil_ports::provider_url;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::files::{read_toml, write_toml};

const FILE: &str = "accounts.toml";

/// This is a stored format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setups {
    /// Rises with every change, by which other processes notice a new secret.
    revision: u64,
    #[serde(default)]
    pub accounts: BTreeMap<AccountName, Setup>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "provider", rename_all = "snake_case")]
pub(crate) enum Setup {
    Stripe { base_url: Option<String> },
    Paypal { base_url: Option<String>, client_id: String, live: bool },
}

impl Setups {
    pub fn load(home: &Path) -> Result<Self> {
        Ok(read_toml(home, FILE)?.unwrap_or_default())
    }

    /// `None` removes it.
    pub fn keep(home: &Path, name: &AccountName, setup: Option<Setup>) -> Result<()> {
        let mut all = Self::load(home)?;
        all.revision += 1;
        match setup {
            Some(setup) => all.accounts.insert(name.clone(), setup),
            None => all.accounts.remove(name),
        };
        write_toml(home, FILE, &all)
    }
}

impl Setup {
    pub fn provider(&self) -> ProviderKind {
        match self {
            Self::Stripe { .. } => ProviderKind::Stripe,
            Self::Paypal { .. } => ProviderKind::Paypal,
        }
    }

    pub fn url(&self) -> Result<Url> {
        let (own, usual) = match self {
            Self::Stripe { base_url } => (base_url, counterfoil_stripe::DEFAULT_URL),
            Self::Paypal { base_url, live: true, .. } => (base_url, counterfoil_paypal::LIVE_URL),
            Self::Paypal { base_url, .. } => (base_url, counterfoil_paypal::SANDBOX_URL),
        };
        provider_url("The account's address", own.as_deref().unwrap_or(usual))
    }
}
