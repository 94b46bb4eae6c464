//! The Stripe client. Stripe's wire types stay in here; the domain's types come out.

mod account;
mod balance;
mod fault;
mod gaps;
mod invoices;
mod lookup;
mod method;
mod pace;
mod pages;
mod payment;
mod probe;
mod provider;
mod read;
mod reader;
mod request;
mod subscriptions;
mod sweep;
mod unpaid;
mod watch;
mod wire;
mod write;

use std::sync::Arc;
use std::time::Duration;

use counterfoil_facts::payments::ShopKeys;
use counterfoil_facts::{Code, Result, Time};
use counterfoil_ports::{is_loopback, provider_url};
use reqwest::header::{AUTHORIZATION, DATE, HeaderMap, HeaderValue};
use reqwest::{RequestBuilder, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::fault::{Broken, scrub};

pub use crate::probe::OPTIONAL_WRITES;

pub const DEFAULT_URL: &str = "https://api.stripe.com";

const VERSION: &str = "2026-12-16.endive";

/// A full page of expanded charges is about 1 MiB.
const MAX_BODY: usize = 16 << 20;

/// Clones share their connections.
#[derive(Clone, Debug)]
pub struct Stripe {
    http: reqwest::Client,
    /// Without a final slash.
    base: Arc<str>,
    live: bool,
    pace: Option<Arc<pace::Pace>>,
    ahead: bool,
    /// After a write was answered with `Retry-After`, no other leaves until then.
    asked_to_wait: Arc<pace::Pause>,
    keys: Arc<ShopKeys>,
    walks: Arc<lookup::Walks>,
}

/// A reply that arrived whole.
struct Reply {
    status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Stripe {
    /// `timeout` bounds each request, from connecting to the last byte.
    pub fn new(base_url: &Url, key: SecretString, timeout: Duration) -> Result<Self> {
        Self::through(None, base_url, key, timeout)
    }

    /// `proxy` takes the place of the system's.
    pub fn through(
        proxy: Option<&Url>,
        base_url: &Url,
        key: SecretString,
        timeout: Duration,
    ) -> Result<Self> {
        let unable = |error: reqwest::Error| {
            Code::Provider.because(format!("The Stripe client could not start: {error}."))
        };
        provider_url("stripe.base_url", base_url.as_str())?;
        let (authorization, live) = credentials(key.expose_secret().trim())?;
        let mut headers = HeaderMap::new();
        headers.insert(AUTHORIZATION, authorization);
        headers.insert("stripe-version", HeaderValue::from_static(VERSION));
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("Counterfoil/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            // The shorter limit tells "never connected" from "no answer".
            .connect_timeout(timeout / 2)
            .timeout(timeout);
        if is_loopback(base_url) {
            builder = builder.no_proxy();
        } else if let Some(proxy) = proxy {
            builder = builder.proxy(reqwest::Proxy::all(proxy.clone()).map_err(unable)?);
        }
        if base_url.scheme() == "http" {
            // Spares loading the system's certificates.
            builder = builder.tls_certs_only([]);
        }
        let http = builder.build().map_err(unable)?;
        Ok(Self {
            http,
            base: base_url.as_str().trim_end_matches('/').into(),
            live,
            pace: None,
            ahead: false,
            asked_to_wait: Arc::default(),
            keys: Arc::default(),
            walks: Arc::default(),
        })
    }

    /// Keeps this client and its clones, together, well inside Stripe's rate limits.
    pub fn paced(self) -> Self {
        Self { pace: Some(Arc::new(pace::Pace::new())), ..self }
    }

    /// Where this shop's metadata has its order numbers and its guests' addresses.
    pub fn with_keys(self, keys: ShopKeys) -> Self {
        Self { keys: Arc::new(keys), walks: Arc::default(), ..self }
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base)
    }
}

fn credentials(key: &str) -> Result<(HeaderValue, bool)> {
    if key.starts_with("pk_") {
        return Err(Code::KeyRefused.because(
            "That is a publishable Stripe key. Use a restricted (rk_) or secret (sk_) key.",
        ));
    }
    let malformed = || {
        Code::KeyRefused.because(
            "That is not a Stripe key. One begins rk_live_, rk_test_, sk_live_ or sk_test_, \
             followed by letters and digits.",
        )
    };
    let rest = key.strip_prefix("sk_").or_else(|| key.strip_prefix("rk_"));
    let (mode, secret) = rest.and_then(|rest| rest.split_once('_')).ok_or_else(malformed)?;
    if !matches!(mode, "live" | "test") || !is_token(secret) {
        return Err(malformed());
    }
    let mut header = HeaderValue::try_from(format!("Bearer {key}")).map_err(|_| malformed())?;
    header.set_sensitive(true);
    Ok((header, mode == "live"))
}

fn is_token(text: &str) -> bool {
    (1..=255).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// An id as one segment of a path.
fn escape(id: &str) -> String {
    url::form_urlencoded::byte_serialize(id.as_bytes()).collect::<String>().replace('+', "%20")
}

/// Whether an escaped id names an object, and not the list, its parent or its search.
fn is_segment(escaped: &str) -> bool {
    !matches!(escaped, "" | "." | ".." | "search")
        && escaped.len() <= 255
        && escaped.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.*%".contains(&byte))
        && !escaped.to_ascii_lowercase().contains("%2e")
}

impl Reply {
    async fn to(request: RequestBuilder) -> Result<Self, Broken> {
        let mut response = request.send().await?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            if body.len() + chunk.len() > MAX_BODY {
                return Err(Broken::TooLarge);
            }
            body.extend_from_slice(&chunk);
        }
        let headers = std::mem::take(response.headers_mut());
        Ok(Self { status: response.status(), headers, body })
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    fn flag(&self, name: &str) -> Option<bool> {
        self.header(name)?.parse().ok()
    }

    /// Only a 429 asks for a wait. More than an hour is taken for a mistake.
    fn retry_after(&self) -> Option<Duration> {
        let seconds: u64 = self.header("retry-after")?.trim().parse().ok()?;
        (self.status == StatusCode::TOO_MANY_REQUESTS)
            .then(|| Duration::from_secs(seconds.min(3600)))
    }

    fn request_id(&self) -> Option<String> {
        self.header("request-id").filter(|id| is_token(id)).map(scrub)
    }

    fn date(&self) -> Option<Time> {
        let parser = jiff::fmt::rfc2822::DateTimeParser::new();
        parser.parse_timestamp(self.header(DATE.as_str())?).ok().map(Time::from)
    }

    /// A parser's complaint can quote the body, so it is dropped.
    fn json<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.body).ok()
    }

    /// Stripe's own error, as opposed to a gateway's.
    fn error(&self) -> Option<wire::ApiError> {
        let error = self.json::<wire::ErrorBody>()?.error;
        (error.kind.is_some() || error.code.is_some()).then_some(error)
    }
}
