//! The PayPal client. PayPal's wire types stay in here; the domain's types come out.

mod account;
mod amounts;
mod books;
mod clock;
mod disputes;
mod fault;
mod fold;
mod ids;
mod index;
mod lookup;
mod payment;
mod probe;
mod provider;
mod read;
mod reader;
mod request;
mod row;
mod search;
mod subscriptions;
mod sweep;
mod token;
mod wire;
mod write;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_facts::{Code, Result};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::Semaphore;
use url::Url;

pub const LIVE_URL: &str = "https://api-m.paypal.com";
pub const SANDBOX_URL: &str = "https://api-m.sandbox.paypal.com";

/// PayPal publishes no rate limit, and the shop's checkout shares it.
const READS_AT_ONCE: usize = 12;

#[derive(Clone, Debug)]
pub struct Settings {
    pub url: Url,
    /// PayPal's objects do not say whether they are real.
    pub live: bool,
    pub client_id: String,
    /// What the shop puts before its order number in `invoice_id`.
    pub invoice_prefix: Option<String>,
    /// Takes the place of the system's.
    pub proxy: Option<Url>,
    /// Bounds each request, from connecting to the last byte.
    pub timeout: Duration,
}

/// Clones share their connections, their token and what they know of the search.
#[derive(Clone)]
pub struct PayPal {
    http: reqwest::Client,
    /// Without a final slash.
    base: Arc<str>,
    live: bool,
    invoice_prefix: Option<Arc<str>>,
    tokens: Arc<token::Tokens>,
    clock: Arc<clock::Clock>,
    index: Arc<index::Index>,
    queue: Arc<Semaphore>,
    /// For someone who is waiting.
    short_queue: Arc<Semaphore>,
}

impl PayPal {
    pub fn new(settings: Settings, secret: SecretString) -> Result<Self> {
        let Settings { url, live, client_id, invoice_prefix, proxy, timeout } = settings;
        let http = counterfoil_http::client("PayPal's address", &url, proxy.as_ref(), timeout)?;
        let client_id = credential("client id", &client_id)?.to_owned();
        let secret = credential("secret", secret.expose_secret())?.into();
        let invoice_prefix = invoice_prefix.as_deref().map(str::trim).filter(|it| !it.is_empty());
        Ok(Self {
            http,
            base: url.as_str().trim_end_matches('/').into(),
            live,
            invoice_prefix: invoice_prefix.map(Into::into),
            tokens: Arc::new(token::Tokens::new(client_id, secret)),
            clock: Arc::default(),
            index: Arc::default(),
            queue: Arc::new(Semaphore::new(READS_AT_ONCE)),
            short_queue: Arc::new(Semaphore::new(READS_AT_ONCE)),
        })
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base)
    }
}

/// Leaves out the token, and the customers in the index.
impl fmt::Debug for PayPal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct("PayPal");
        shown.field("base", &self.base).field("live", &self.live).finish_non_exhaustive()
    }
}

fn credential<'a>(what: &str, typed: &'a str) -> Result<&'a str> {
    let typed = typed.trim();
    let is_plain = typed.bytes().all(|byte| byte.is_ascii_graphic() && byte != b':');
    if is_plain && (1..=255).contains(&typed.len()) {
        return Ok(typed);
    }
    Err(Code::KeyRefused.because(format!(
        "That is not a PayPal app's {what}. Copy it from Apps & Credentials in PayPal's developer \
         dashboard."
    )))
}
