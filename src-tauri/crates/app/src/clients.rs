//! The clients for Claude and the payment accounts, built from this desk's addresses and keys.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use counterfoil_claude::{Claude, Route, models};
use counterfoil_desk::Journal;
use counterfoil_domain::events::DriverFailureKind;
use counterfoil_domain::workspace::Service;
use counterfoil_facts::{Code, Result};
use counterfoil_ports::{AccountClient, Clients, Model};
use counterfoil_slack::Slack;
use parking_lot::Mutex;
use secrecy::SecretString;
use serde::Serialize;
use ts_rs::TS;
use url::Url;

use crate::keys::Keys;
use crate::local::Local;
use crate::providers::setup::Setup;
use crate::providers::{Providers, StandIns, refuse_other_mode};

/// What moves when a key or an address changes: the workspace's stream, or in a team the desk's file.
type Basis = (u64, Option<Local>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ModelChoice {
    pub id: String,
    pub name: String,
}

/// Each client is kept, with its connections, until its basis moves.
pub struct Adapters {
    home: PathBuf,
    journal: Journal,
    keys: Arc<Keys>,
    in_team: bool,
    pub(crate) providers: Providers,
    claude: Mutex<Option<(Basis, Arc<Claude>)>>,
    /// Another desk's client, for a drill.
    lent_claude: OnceLock<Arc<Claude>>,
}

#[async_trait]
impl Clients for Adapters {
    async fn accounts(&self) -> Result<Vec<AccountClient>> {
        self.providers.accounts().await
    }

    async fn model(&self) -> Result<Arc<dyn Model>> {
        Ok(self.claude().await?)
    }
}

impl Adapters {
    pub(crate) fn new(
        home: &Path,
        journal: Journal,
        keys: Arc<Keys>,
        in_team: bool,
        stand_ins: Option<StandIns>,
    ) -> Self {
        Self {
            providers: Providers::new(home, journal.clone(), keys.clone(), in_team, stand_ins),
            home: home.to_owned(),
            journal,
            keys,
            in_team,
            claude: Mutex::default(),
            lent_claude: OnceLock::new(),
        }
    }

    pub(crate) async fn claude(&self) -> Result<Arc<Claude>> {
        let basis = self.basis().await?;
        let lent = self.lent_claude.get().cloned();
        if let Some(claude) = lent.or_else(|| kept(&self.claude, &basis)) {
            return Ok(claude);
        }
        let claude = Arc::new(self.new_claude(self.keys.key(Service::Anthropic).await?)?);
        *self.claude.lock() = Some((basis, claude.clone()));
        Ok(claude)
    }

    /// The key stays inside the client.
    pub(crate) async fn borrow_claude(&self, lender: &Self) -> Result<()> {
        let claude = lender.claude().await?;
        self.lent_claude.get_or_init(|| claude);
        Ok(())
    }

    /// Refuses what cannot be a key of that provider, or of this workspace, without asking it.
    pub(crate) async fn check_key(&self, provider: Service, key: SecretString) -> Result<()> {
        match provider {
            Service::Anthropic => self.new_claude(key).map(drop),
            Service::Stripe => {
                let workspace = &self.journal.workspace().await?.state;
                let setup = Setup::Stripe { base_url: None };
                let stripe = self.providers.reach(&setup, key, None, workspace)?.client;
                refuse_other_mode(workspace.accounts.are_live(), stripe.is_live())
            }
            Service::Slack => Slack::new(key, None).map(drop),
        }
    }

    /// How many requests this desk has made of its practice ledger.
    pub fn practice_requests(&self) -> usize {
        self.providers.practice_requests()
    }

    /// The models that this key may use and that can give a structured answer.
    pub async fn models(&self) -> Result<Vec<ModelChoice>> {
        let models =
            models::models(&*self.claude().await?).await.map_err(|failure| match failure.kind {
                DriverFailureKind::Permanent => Code::KeyRefused.because(failure.message),
                _ => Code::Provider.because(failure.message),
            })?;
        let able = models.into_iter().filter(|model| model.structured_outputs != Some(false));
        Ok(able.map(|model| ModelChoice { id: model.id, name: model.name }).collect())
    }

    async fn basis(&self) -> Result<Basis> {
        let local = self.in_team.then(|| Local::load_or_create(&self.home)).transpose()?;
        Ok((self.journal.workspace().await?.head.seq, local))
    }

    fn new_claude(&self, key: SecretString) -> Result<Claude> {
        let local = Local::load_or_create(&self.home)?;
        let workspace_id = local.model_workspace_id.as_deref();
        let proxy = local.proxy()?;
        let route = Route { workspace_id, proxy: proxy.as_ref().map(Url::as_str) };
        Claude::routed(local.model_url()?.as_str(), key, route)
    }
}

fn kept<T: Clone>(slot: &Mutex<Option<(Basis, T)>>, basis: &Basis) -> Option<T> {
    slot.lock().as_ref().filter(|(built_on, _)| built_on == basis).map(|(_, client)| client.clone())
}
