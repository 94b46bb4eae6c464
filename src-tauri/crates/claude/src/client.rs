//! The connection.

use std::time::Duration;

use counterfoil_facts::{Code, Result};
use counterfoil_ports::{is_loopback, provider_url};
use secrecy::{ExposeSecret, SecretString};

use crate::fault::MAX_RESPONSE_BYTES;

pub const DEFAULT_URL: &str = "https://api.anthropic.com";

/// The API pings a quiet stream about every 30 seconds.
const IDLE_TIMEOUT: Duration = Duration::from_secs(90);

/// Clones share their connections.
#[derive(Clone, Debug)]
pub struct Claude {
    pub(crate) sdk: anthropic::Client,
    pub(crate) idle_timeout: Duration,
}

/// What some desks need in order to get through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route<'a> {
    /// For a key that spans several of Anthropic's workspaces.
    pub workspace_id: Option<&'a str>,
    /// In place of the system's.
    pub proxy: Option<&'a str>,
}

impl Claude {
    pub fn new(base_url: &str, key: SecretString) -> Result<Self> {
        Self::routed(base_url, key, Route::default())
    }

    /// `base_url` is HTTPS or loopback, since the key goes wherever it points.
    pub fn routed(base_url: &str, key: SecretString, route: Route<'_>) -> Result<Self> {
        let key = key.expose_secret().trim();
        if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Code::InvalidInput.because(
                "The Anthropic key is empty or has characters that no key has. \
                 Store it again, in Settings or with `counterfoil secret set anthropic`.",
            ));
        }
        let url = provider_url("model.base_url", base_url)?;
        let loopback = is_loopback(&url);
        // `builder`, unlike `from_env`, takes no key, address or header from the environment.
        let mut builder = anthropic::Client::builder()
            .base_url(url)
            .api_key(key)
            .max_retries(0)
            .max_redirects(0)
            .max_event_bytes(MAX_RESPONSE_BYTES)
            .max_response_bytes(MAX_RESPONSE_BYTES);
        if let Some(id) = route.workspace_id {
            builder = builder.default_header("anthropic-workspace-id", id);
        }
        if loopback {
            builder = builder.no_proxy();
        } else if let Some(proxy) = route.proxy {
            builder = builder.proxy(proxy);
        }
        let sdk = builder.build().map_err(|fault| {
            Code::Provider.because(format!("The client for Claude could not be set up: {fault}."))
        })?;
        Ok(Self { sdk, idle_timeout: IDLE_TIMEOUT })
    }

    /// The longest wait for a response to begin, and then for each event.
    pub fn with_idle_timeout(self, idle_timeout: Duration) -> Self {
        Self { idle_timeout, ..self }
    }
}
