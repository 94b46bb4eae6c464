//! The connection, and one streamed turn over it.

use std::time::Duration;

use anthropic::streaming::{EventStream, ServerSentEvents};
use counterfoil_domain::run::{DriverFailure, DriverFailureKind, Message, Prompt, Turn};
use counterfoil_domain::workspace::{is_loopback, provider_url};
use counterfoil_facts::{Code, Result};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tokio::time::timeout;

use crate::failure::Fault;
use crate::message::{Arriving, Progress};
use crate::request::Body;

pub const DEFAULT_URL: &str = "https://api.anthropic.com";

/// The API pings a quiet stream about every 30 seconds.
const IDLE_TIMEOUT: Duration = Duration::from_secs(90);

/// About twice the stream of the longest output that any model gives.
pub(crate) const MAX_RESPONSE_BYTES: usize = 32 << 20;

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

    /// One streaming attempt. Dropping the future closes the request and leaves nothing behind.
    pub async fn turn(
        &self,
        model: &str,
        prompt: &Prompt,
        history: &[Message],
        max_tokens: u32,
    ) -> Result<Turn, DriverFailure> {
        let body = Body::new(model, prompt, history, max_tokens).map_err(|_| {
            let words = "A stored turn cannot be read, so this conversation cannot go on.";
            DriverFailure::new(DriverFailureKind::HistoryRefused, words)
        })?;
        // The SDK's typed messages are bypassed so that blocks it does not know stay as they are.
        let call = self.sdk.post::<EventStream<Value>>("/v1/messages").json_body(&body.streamed());
        let response = (call.timeout(self.idle_timeout).read_timeout(None).raw().await)
            .map_err(|error| self.failure(Fault::Sdk(error.into()), None))?;
        let request_id = response.request_id().map(str::to_owned);

        let mut message = Arriving::default();
        let read = self.read(response.into_events(), &mut message).await;
        let usage = message.usage();
        match read.and_then(|()| message.finish(request_id.clone())) {
            Ok(turn) => {
                tracing::info!(request_id, stop_reason = ?turn.stop_reason, ?usage, "Claude answered");
                Ok(turn)
            }
            Err(fault) => Err(DriverFailure { usage, ..self.failure(fault, request_id) }),
        }
    }

    async fn read(
        &self,
        mut events: ServerSentEvents,
        message: &mut Arriving,
    ) -> Result<(), Fault> {
        let mut bytes = 0;
        loop {
            let event = (timeout(self.idle_timeout, events.try_next()).await)
                .map_err(|_| Fault::Stalled)?
                .map_err(|error| Fault::Sdk(error.into()))?
                .ok_or(Fault::Broken("it ended early"))?;
            bytes += event.as_bytes().len();
            if bytes > MAX_RESPONSE_BYTES {
                return Err(Fault::TooLarge);
            }
            if let Progress::Whole = message.take(event.event(), event.data())? {
                // A connection is reused only once its response has been read to the end.
                tokio::spawn(timeout(Duration::from_secs(1), async move {
                    drop(events.try_next().await);
                }));
                return Ok(());
            }
        }
    }
}
