//! The settings of this desk alone, in `desk.toml`. They are never shared through a database,
//! since whoever sets an address receives the key.

use std::path::Path;

use counterfoil_domain::workspace::whole_number;
use counterfoil_domain::{Code, DeskId, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::{Host, Url};

use crate::home::{read_toml, write_toml};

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

/// Checked when set and again when used, since the file can be edited.
fn provider_url(key: &str, address: &str) -> Result<Url> {
    let refuse = |why: &str| Code::InvalidInput.because(format!("{key} {why}."));
    let url =
        Url::parse(address).map_err(|fault| refuse(&format!("is not an address ({fault})")))?;
    let loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        None => false,
    };
    if !(url.scheme() == "https" || url.scheme() == "http" && loopback) {
        return Err(refuse(
            "has to be HTTPS, or HTTP on this machine, because the key is sent to it",
        ));
    }
    let extras = [url.password(), url.query(), url.fragment()];
    if !url.username().is_empty() || extras.iter().any(Option::is_some) {
        return Err(refuse("may not hold a user, a password or a query"));
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::provider_url;

    #[test]
    fn a_key_goes_only_over_https_or_loopback() {
        for good in [
            "https://api.example.com",
            "http://127.0.0.1:9",
            "http://[::1]:9/",
            "http://localhost:9",
        ] {
            assert!(provider_url("k", good).is_ok(), "{good}");
        }
        for bad in [
            "http://api.example.com",
            "http://127.0.0.1.example.com",
            "http://localhost@example.com",
            "https://user:pw@example.com",
            "ftp://127.0.0.1",
            "example.com",
        ] {
            assert!(provider_url("k", bad).is_err(), "{bad}");
        }
    }
}
