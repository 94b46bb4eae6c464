//! The settings of this desk alone, in `desk.toml`. They are never shared through a database,
//! since whoever sets an address receives the key.

use std::path::Path;

use counterfoil_domain::workspace::{provider_url, whole_number};
use counterfoil_domain::{DeskId, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use crate::files::{read_toml, write_toml};

const FILE: &str = "desk.toml";
const MODEL_URL: &str = "model.base_url";
const STRIPE_URL: &str = "stripe.base_url";
const STRIPE_TIMEOUT: &str = "stripe.timeout_s";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Local {
    pub id: DeskId,
    /// A count, by which other processes notice that the keyring has changed.
    #[serde(default)]
    pub keys_changed: u64,
    model_base_url: Option<String>,
    stripe_base_url: Option<String>,
    stripe_timeout_s: Option<u64>,
}

impl Local {
    pub fn load_or_create(home: &Path) -> Result<Self> {
        if let Some(local) = read_toml(home, FILE)? {
            return Ok(local);
        }
        let local = Self {
            id: format!("desk_{}", crate::random_hex(12)).into(),
            keys_changed: 0,
            model_base_url: None,
            stripe_base_url: None,
            stripe_timeout_s: None,
        };
        local.save(home).map(|()| local)
    }

    pub fn save(&self, home: &Path) -> Result<()> {
        write_toml(home, FILE, self)
    }

    pub fn owns(key: &str) -> bool {
        [MODEL_URL, STRIPE_URL, STRIPE_TIMEOUT].contains(&key)
    }

    /// An empty value restores the default.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let value = Some(value.trim()).filter(|value| !value.is_empty());
        let address = || value.map(|it| provider_url(key, it).map(|_| it.to_owned())).transpose();
        match key {
            MODEL_URL => self.model_base_url = address()?,
            STRIPE_URL => self.stripe_base_url = address()?,
            _ => self.stripe_timeout_s = value.map(|it| whole_number(it, 1..=300)).transpose()?,
        }
        Ok(())
    }

    pub fn entries(&self) -> [(String, Value); 3] {
        [
            (MODEL_URL.into(), json!(self.model_address())),
            (STRIPE_URL.into(), json!(self.stripe_address())),
            (STRIPE_TIMEOUT.into(), json!(self.stripe_timeout_s())),
        ]
    }

    pub fn model_url(&self) -> Result<Url> {
        provider_url(MODEL_URL, self.model_address())
    }

    pub fn stripe_url(&self) -> Result<Url> {
        provider_url(STRIPE_URL, self.stripe_address())
    }

    pub fn stripe_timeout_s(&self) -> u64 {
        self.stripe_timeout_s.unwrap_or(30)
    }

    fn model_address(&self) -> &str {
        self.model_base_url.as_deref().unwrap_or(counterfoil_claude::DEFAULT_URL)
    }

    fn stripe_address(&self) -> &str {
        self.stripe_base_url.as_deref().unwrap_or(counterfoil_stripe::DEFAULT_URL)
    }
}
