//! The clients for Claude and Stripe, built from this desk's addresses and keys.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use counterfoil_claude::Claude;
use counterfoil_domain::run::{Driver, DriverFailureKind};
use counterfoil_domain::workspace::{Duty, Provider, WorkspaceKind};
use counterfoil_domain::{Code, Result};
use counterfoil_stripe::Stripe;
use secrecy::SecretString;
use serde::Serialize;
use ts_rs::TS;

use crate::cache::lock;
use crate::local::Local;
use crate::{Desk, Session, keys};

/// Each client is kept, with its connections, until the workspace's stream moves on: a changed
/// key or address is an event there.
#[derive(Default)]
pub(crate) struct Clients {
    stripe: Mutex<Option<(u64, Stripe)>>,
    claude: Mutex<Option<(u64, Claude)>>,
    /// Another desk's client, for a drill.
    lent_claude: OnceLock<Claude>,
}

/// Whose money this desk would move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Practice,
    Test,
    Live,
    NoKey,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ModelChoice {
    pub id: String,
    pub name: String,
}

fn kept<T: Clone>(slot: &Mutex<Option<(u64, T)>>, seq: u64) -> Option<T> {
    lock(slot).clone().filter(|(built_at, _)| *built_at == seq).map(|(_, client)| client)
}

impl Desk {
    pub(crate) async fn stripe(&self) -> Result<Stripe> {
        let (workspace, slot) = (self.workspace().await?, &self.0.clients.stripe);
        if let Some(stripe) = kept(slot, workspace.head.seq) {
            return Ok(stripe);
        }
        let key = match (self.kind(), self.0.ledger.get()) {
            (WorkspaceKind::Live, _) => {
                keys::require(&workspace.state.id, Provider::Stripe).await?
            }
            (WorkspaceKind::Practice, Some(ledger)) => ledger.key.clone(),
            (WorkspaceKind::Practice, None) => {
                return Err(Code::Provider.because("The practice ledger is not running."));
            }
        };
        let stripe = self.new_stripe(key)?;
        *lock(slot) = Some((workspace.head.seq, stripe.clone()));
        Ok(stripe)
    }

    pub(crate) async fn claude(&self) -> Result<Claude> {
        let (workspace, slot) = (self.workspace().await?, &self.0.clients.claude);
        let lent = self.0.clients.lent_claude.get().cloned();
        if let Some(claude) = lent.or_else(|| kept(slot, workspace.head.seq)) {
            return Ok(claude);
        }
        let claude =
            self.new_claude(keys::require(&workspace.state.id, Provider::Anthropic).await?)?;
        *lock(slot) = Some((workspace.head.seq, claude.clone()));
        Ok(claude)
    }

    fn new_stripe(&self, key: SecretString) -> Result<Stripe> {
        let local = Local::load_or_create(self.home())?;
        let url =
            self.0.ledger.get().map_or_else(|| local.stripe_url(), |it| Ok(it.url.clone()))?;
        let stripe = Stripe::new(&url, key, Duration::from_secs(local.stripe_timeout_s()))?;
        Ok(if self.kind() == WorkspaceKind::Live { stripe.paced() } else { stripe })
    }

    fn new_claude(&self, key: SecretString) -> Result<Claude> {
        Claude::new(Local::load_or_create(self.home())?.model_url()?.as_str(), key)
    }

    /// Refuses what cannot be a key of that provider, without asking it.
    pub(crate) fn check_key_shape(&self, provider: Provider, key: SecretString) -> Result<()> {
        match provider {
            Provider::Anthropic => self.new_claude(key).map(drop),
            Provider::Stripe => self.new_stripe(key).map(drop),
        }
    }

    pub async fn mode(&self) -> Mode {
        match self.kind() {
            WorkspaceKind::Practice => Mode::Practice,
            WorkspaceKind::Live => match self.stripe().await {
                Ok(stripe) if stripe.live() => Mode::Live,
                Ok(_) => Mode::Test,
                Err(_) => Mode::NoKey,
            },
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
