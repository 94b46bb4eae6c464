//! The client of each payment account, built from this desk's addresses and secrets.

pub(crate) mod binding;
pub(crate) mod secret;
pub(crate) mod setup;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use counterfoil_desk::Journal;
use counterfoil_domain::workspace::{KnownAccount, Service, Workspace};
use counterfoil_facts::payments::ProviderKind;
use counterfoil_facts::{AccountName, Code, Error, Result};
use counterfoil_paypal::PayPal;
use counterfoil_ports::{AccountClient, Provider};
use counterfoil_practice::{ledger, paypal};
use counterfoil_stripe::Stripe;
use parking_lot::Mutex;
use secrecy::SecretString;
use url::Url;

use self::secret::Secret;
use self::setup::{Setup, Setups};
use crate::home::LEDGER_FILE;
use crate::keys::Keys;
use crate::local::Local;
use crate::mode::Mode;

/// The PayPal account of the practice ledger.
pub const PRACTICE_PAYPAL: &str = "paypal";

/// What stands in for the providers in practice. They serve for as long as this is kept.
pub(crate) struct StandIns {
    stripe: ledger::Server,
    paypal: Option<ledger::Server>,
}

impl StandIns {
    pub async fn serve(home: &Path) -> Result<Self> {
        let stripe = ledger::Ledger::open(&home.join(LEDGER_FILE))?.serve(0).await?;
        let paypal = match paypal_in(home)? {
            Some(ledger) => Some(ledger.serve(0).await?),
            None => None,
        };
        Ok(Self { stripe, paypal })
    }
}

/// The practice ledger's PayPal side. A drill's workspace has none.
pub fn paypal_in(home: &Path) -> Result<Option<paypal::Ledger>> {
    let path = home.join(paypal::FILE);
    path.exists().then(|| paypal::Ledger::open(&path)).transpose()
}

/// A new client, which may be of another account than the team's.
pub(crate) struct Reached {
    pub client: Arc<dyn Provider>,
    pub url: Url,
    secret: SecretString,
}

/// Each client is kept, with its connections, until a key or an address may have changed.
pub(crate) struct Providers {
    home: PathBuf,
    journal: Journal,
    keys: Arc<Keys>,
    in_team: bool,
    stand_ins: Option<StandIns>,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    /// The workspace's stream and, in a team, whose stream knows nothing of a desk, the desk's file.
    basis: Option<(u64, Option<Local>)>,
    setups: Setups,
    clients: BTreeMap<AccountName, Arc<dyn Provider>>,
}

/// Where an account's client comes from.
enum Source<'a> {
    Key,
    Practice(&'a ledger::Server),
    Added(&'a KnownAccount),
}

impl Providers {
    pub fn new(
        home: &Path,
        journal: Journal,
        keys: Arc<Keys>,
        in_team: bool,
        stand_ins: Option<StandIns>,
    ) -> Self {
        Self { home: home.to_owned(), journal, keys, in_team, stand_ins, kept: Mutex::default() }
    }

    pub fn practice_requests(&self) -> usize {
        self.stand_ins.as_ref().map_or(0, |it| it.stripe.requests())
    }

    pub async fn accounts(&self) -> Result<Vec<AccountClient>> {
        let current = self.journal.workspace().await?;
        let workspace = &current.state;
        let known = &workspace.accounts;
        let setups = self.catch_up(current.head.seq)?;
        let mut accounts = Vec::from_iter(self.of_the_key(workspace, &setups).await);
        if let Some(server) = self.stand_ins.as_ref().and_then(|it| it.paypal.as_ref()) {
            let source = Source::Practice(server);
            accounts.push(self.account(PRACTICE_PAYPAL.into(), source, workspace, &setups).await);
        }
        for added in &known.added {
            let source = Source::Added(added);
            accounts.push(self.account(added.name.clone(), source, workspace, &setups).await);
        }
        // Leaving it out would make a lookup seem whole.
        let is_lost = |name| known.named(name).is_none() && !known.was_removed(name);
        for (name, setup) in setups.accounts.iter().filter(|(name, _)| is_lost(name)) {
            let lost = Code::KeyMissing.because(format!(
                "The workspace does not know {name}, as after a restore. Add it again, or remove it."
            ));
            let provider = setup.provider();
            accounts.push(AccountClient { name: name.clone(), provider, client: Err(lost) });
        }
        accounts.sort_by_key(|account| account.provider);
        Ok(accounts)
    }

    /// A shop that has added other accounts need not have this one.
    async fn of_the_key(&self, workspace: &Workspace, setups: &Setups) -> Option<AccountClient> {
        let name = AccountName::default();
        let known = &workspace.accounts;
        let is_expected =
            known.added.is_empty() || known.has_used_the_key() || self.stand_ins.is_some();
        if !is_expected && (known.was_removed(&name) || self.keys.mode() == Mode::NoKey) {
            return None;
        }
        let account = self.account(name, Source::Key, workspace, setups).await;
        let has_no_key = |error: &Error| error.code == Code::KeyMissing;
        (is_expected || !account.client.as_ref().is_err_and(has_no_key)).then_some(account)
    }

    /// Drops the clients if anything that they were built from has moved.
    fn catch_up(&self, seq: u64) -> Result<Setups> {
        let local = self.in_team.then(|| Local::load_or_create(&self.home)).transpose()?;
        let basis = Some((seq, local));
        let mut kept = self.kept.lock();
        if self.in_team || kept.basis != basis {
            let setups = Setups::load(&self.home)?;
            if kept.basis != basis || kept.setups != setups {
                *kept = Kept { basis, setups, clients: BTreeMap::new() };
            }
        }
        Ok(kept.setups.clone())
    }

    async fn account(
        &self,
        name: AccountName,
        source: Source<'_>,
        workspace: &Workspace,
        setups: &Setups,
    ) -> AccountClient {
        let provider = match source {
            Source::Key => ProviderKind::Stripe,
            Source::Practice(_) => ProviderKind::Paypal,
            Source::Added(added) => added.provider,
        };
        let (basis, kept) = {
            let kept = self.kept.lock();
            (kept.basis.clone(), kept.clients.get(&name).cloned())
        };
        if let Some(client) = kept {
            return AccountClient { name, provider, client: Ok(client) };
        }
        let mut client = match source {
            Source::Key => self.checked_key(workspace).await,
            Source::Practice(server) => self.practice_paypal(server, workspace),
            Source::Added(added) => self.checked(added, workspace, setups).await,
        };
        let mut kept = self.kept.lock();
        if kept.basis == basis && kept.setups == *setups {
            // Those built side by side become one, which shares its token and its pace.
            client = client.map(|new| kept.clients.entry(name.clone()).or_insert(new).clone());
        }
        AccountClient { name, provider, client }
    }

    async fn checked_key(&self, workspace: &Workspace) -> Result<Arc<dyn Provider>> {
        let reached = self.reach_by_key().await?;
        refuse_other_mode(workspace.accounts.are_live(), reached.client.is_live())?;
        binding::bind_if_unbound(&self.journal, &*reached.client).await?;
        if let Some(bound) = &self.journal.workspace().await?.state.accounts.bound {
            let account = (&AccountName::default(), bound);
            binding::check(&self.journal, &self.home, account, &reached).await?;
        }
        Ok(reached.client)
    }

    async fn checked(
        &self,
        added: &KnownAccount,
        workspace: &Workspace,
        setups: &Setups,
    ) -> Result<Arc<dyn Provider>> {
        let KnownAccount { name, identity, .. } = added;
        let setup = setups.accounts.get(name).filter(|it| it.provider() == added.provider);
        let setup = setup.ok_or_else(|| {
            Code::KeyMissing.because(format!(
                "This desk is not connected to {name}. Add it here too, in Settings or with \
                 `counterfoil account add`."
            ))
        })?;
        let secret = Secret::of(&self.journal, name).await?.read(&self.keys).await?;
        let reached = self.reach(setup, secret, added.invoice_prefix.clone(), workspace)?;
        if reached.client.is_live() != identity.live {
            return Err(binding::wrong_account(name, identity));
        }
        binding::check(&self.journal, &self.home, (name, identity), &reached).await?;
        Ok(reached.client)
    }

    fn practice_paypal(
        &self,
        server: &ledger::Server,
        workspace: &Workspace,
    ) -> Result<Arc<dyn Provider>> {
        let base_url = Some(server.url().to_string());
        let setup = Setup::Paypal { base_url, client_id: paypal::CLIENT_ID.into(), live: false };
        let prefix = Some(paypal::INVOICE_PREFIX.into());
        Ok(self.reach(&setup, paypal::SECRET.into(), prefix, workspace)?.client)
    }

    /// The account of the Stripe key.
    pub async fn reach_by_key(&self) -> Result<Reached> {
        let (url, key) = match &self.stand_ins {
            Some(stand_ins) => (stand_ins.stripe.url().clone(), ledger::KEY.into()),
            None => {
                let key = self.keys.key(Service::Stripe).await?;
                (Local::load_or_create(&self.home)?.stripe_url()?, key)
            }
        };
        let setup = Setup::Stripe { base_url: Some(url.into()) };
        self.reach(&setup, key, None, &self.journal.workspace().await?.state)
    }

    /// It asks the provider nothing, but refuses what cannot be a key of its kind.
    pub fn reach(
        &self,
        setup: &Setup,
        secret: SecretString,
        invoice_prefix: Option<String>,
        workspace: &Workspace,
    ) -> Result<Reached> {
        let local = Local::load_or_create(&self.home)?;
        let proxy = local.proxy()?;
        let timeout = Duration::from_secs(local.stripe_timeout_s());
        let url = setup.url()?;
        let client: Arc<dyn Provider> = match setup.clone() {
            Setup::Stripe { .. } => {
                let stripe = Stripe::through(proxy.as_ref(), &url, secret.clone(), timeout)?
                    .with_keys(workspace.settings.shop.clone());
                Arc::new(if self.stand_ins.is_some() { stripe } else { stripe.paced() })
            }
            Setup::Paypal { client_id, live, .. } => {
                let url = url.clone();
                let settings = counterfoil_paypal::Settings {
                    url,
                    live,
                    client_id,
                    invoice_prefix,
                    proxy,
                    timeout,
                };
                Arc::new(PayPal::new(settings, secret.clone())?)
            }
        };
        Ok(Reached { client, url, secret })
    }
}

/// `others` is whether the workspace's other accounts are live, if it has any.
pub(crate) fn refuse_other_mode(others: Option<bool>, is_live: bool) -> Result<()> {
    if others.is_none_or(|others| others == is_live) {
        return Ok(());
    }
    let (own, theirs) = if is_live { ("live", "test") } else { ("test", "live") };
    Err(Code::WrongMode.because(format!(
        "This is a {own} key, and the workspace's other accounts are {theirs} ones. Live and test \
         never mix: remove those first, or use a {theirs} key."
    )))
}
