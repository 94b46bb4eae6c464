//! The clients for Claude and Stripe, built from this desk's addresses and keys.

pub(crate) mod keys;
mod mode;

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use counterfoil_claude::{Claude, Route};
use counterfoil_domain::run::{Driver, DriverFailureKind};
use counterfoil_domain::workspace::{Duty, Provider, WorkspaceKind};
use counterfoil_facts::{Code, Result};
use counterfoil_stripe::Stripe;
use parking_lot::Mutex;
use secrecy::SecretString;
use serde::Serialize;
use ts_rs::TS;
use url::Url;

use crate::home::Local;
use crate::{Desk, Session};

pub use keys::{KeySource, KeyStatus};
pub use mode::Mode;

/// What moves when a key or an address changes: the workspace's stream, or in a team the desk's file.
type Basis = (u64, Option<Local>);

/// Each client is kept, with its connections, until its basis moves.
#[derive(Default)]
pub(crate) struct Clients {
    stripe: Mutex<Option<(Basis, Stripe)>>,
    claude: Mutex<Option<(Basis, Claude)>>,
    /// When the keyring last could not be read, and its state then.
    keyring_refusal: tokio::sync::Mutex<Option<(Instant, &'static str)>>,
    /// Another desk's client, for a drill.
    lent_claude: OnceLock<Claude>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ModelChoice {
    pub id: String,
    pub name: String,
}

fn kept<T: Clone>(slot: &Mutex<Option<(Basis, T)>>, basis: &Basis) -> Option<T> {
    slot.lock().as_ref().filter(|(built_on, _)| built_on == basis).map(|(_, client)| client.clone())
}

impl Desk {
    async fn basis(&self) -> Result<Basis> {
        let local = self.is_team().then(|| Local::load_or_create(self.home())).transpose()?;
        Ok((self.workspace().await?.head.seq, local))
    }

    pub(crate) async fn stripe(&self) -> Result<Stripe> {
        let (basis, slot) = (self.basis().await?, &self.0.clients.stripe);
        if let Some(stripe) = kept(slot, &basis) {
            return Ok(stripe);
        }
        let (stripe, key) = self.unchecked_stripe().await?;
        self.check_account(&stripe, &key).await?;
        *slot.lock() = Some((basis, stripe.clone()));
        Ok(stripe)
    }

    /// A new client with its key, which may be of another account than the team's.
    pub(crate) async fn unchecked_stripe(&self) -> Result<(Stripe, SecretString)> {
        let key = match (self.kind(), self.0.ledger.get()) {
            (WorkspaceKind::Live, _) => self.key(Provider::Stripe).await?,
            (WorkspaceKind::Practice, Some(ledger)) => ledger.key.clone(),
            (WorkspaceKind::Practice, None) => {
                return Err(Code::Provider.because("The practice ledger is not running."));
            }
        };
        let shop = self.workspace().await?.state.settings.shop.clone();
        Ok((self.new_stripe(key.clone())?.with_keys(shop), key))
    }

    pub(crate) async fn claude(&self) -> Result<Claude> {
        let (basis, slot) = (self.basis().await?, &self.0.clients.claude);
        let lent = self.0.clients.lent_claude.get().cloned();
        if let Some(claude) = lent.or_else(|| kept(slot, &basis)) {
            return Ok(claude);
        }
        let key = self.key(Provider::Anthropic).await?;
        let claude = self.new_claude(key)?;
        *slot.lock() = Some((basis, claude.clone()));
        Ok(claude)
    }

    fn new_stripe(&self, key: SecretString) -> Result<Stripe> {
        let local = Local::load_or_create(self.home())?;
        let url =
            self.0.ledger.get().map_or_else(|| local.stripe_url(), |it| Ok(it.url.clone()))?;
        let timeout = Duration::from_secs(local.stripe_timeout_s());
        let stripe = Stripe::through(local.proxy()?.as_ref(), &url, key, timeout)?;
        Ok(if self.kind() == WorkspaceKind::Live { stripe.paced() } else { stripe })
    }

    fn new_claude(&self, key: SecretString) -> Result<Claude> {
        let local = Local::load_or_create(self.home())?;
        let (workspace_id, proxy) = (local.model_workspace_id.as_deref(), local.proxy()?);
        let route = Route { workspace_id, proxy: proxy.as_ref().map(Url::as_str) };
        Claude::routed(local.model_url()?.as_str(), key, route)
    }

    /// Refuses what cannot be a key of that provider, without asking it.
    pub(crate) fn check_key_shape(&self, provider: Provider, key: SecretString) -> Result<()> {
        match provider {
            Provider::Anthropic => self.new_claude(key).map(drop),
            Provider::Stripe => self.new_stripe(key).map(drop),
        }
    }

    /// The models that this key may use and that can give a structured answer.
    pub async fn models(&self) -> Result<Vec<ModelChoice>> {
        let models = self.claude().await?.models().await.map_err(|failure| match failure.kind {
            DriverFailureKind::Permanent => Code::KeyRefused.because(failure.message),
            _ => Code::Provider.because(failure.message),
        })?;
        let able = models.into_iter().filter(|model| model.structured_outputs != Some(false));
        Ok(able.map(|model| ModelChoice { id: model.id, name: model.name }).collect())
    }
}

impl Session {
    /// Sets up the practice workspace of `admin` with this one's driver, budget and wording.
    /// The key stays inside the client that is lent.
    pub async fn lend_driver(&self, admin: &Session) -> Result<()> {
        self.require(Duty::Work).await?;
        let (ours, theirs) = (self.desk.workspace().await?, admin.desk.settings().await?);
        for (key, value) in ours.state.settings.entries() {
            let of_driver = ["model.", "budget.", "reply."].iter().any(|it| key.starts_with(it));
            if of_driver && theirs.get(&key) != Some(&value) {
                let typed = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                admin.set_setting(&key, &typed).await?;
            }
        }
        if ours.state.settings.driver == Driver::Claude {
            let claude = self.desk.claude().await?;
            admin.desk.0.clients.lent_claude.get_or_init(|| claude);
        }
        Ok(())
    }
}
