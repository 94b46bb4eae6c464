//! How each payment account stands at this desk.

use counterfoil_domain::workspace::Accounts;
use counterfoil_facts::payments::ProviderKind;
use counterfoil_facts::{AccountName, Code, Result};
use counterfoil_ports::{AccountClient, Clients};
use futures_util::future::join_all;
use serde::Serialize;
use ts_rs::TS;

use crate::desk::Desk;
use crate::mode::Mode;
use crate::providers::setup::{Setup, Setups};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct AccountStatus {
    pub name: AccountName,
    pub provider: ProviderKind,
    pub mode: Mode,
    /// Why this desk cannot read it just now.
    pub problem: Option<String>,
    /// It was added by name, and so is neither the Stripe key's nor the practice ledger's.
    pub added: bool,
    pub client_id: Option<String>,
    pub invoice_prefix: Option<String>,
}

/// Asks each provider.
pub async fn list(desk: &Desk) -> Result<Vec<AccountStatus>> {
    let known = &desk.journal().workspace().await?.state.accounts;
    let setups = &Setups::load(desk.home())?;
    let mut accounts = desk.clients.accounts().await?;
    let is_yet_to_come = |account: &AccountClient| {
        let has_no_key = |code| matches!(code, Code::KeyMissing | Code::KeyringUnavailable);
        account.name == AccountName::default()
            && !known.has_used_the_key()
            && account.client.as_ref().is_err_and(|error| has_no_key(error.code))
    };
    accounts.retain(|account| !is_yet_to_come(account));
    Ok(join_all(accounts.into_iter().map(|account| status(account, known, setups))).await)
}

async fn status(account: AccountClient, known: &Accounts, setups: &Setups) -> AccountStatus {
    let AccountClient { name, provider, client } = account;
    let added = known.named(&name);
    let live = client.as_ref().ok().map(|client| client.is_live()).or(known.were_found_live());
    let problem = match client {
        Err(error) => Some(error.message),
        Ok(client) => client.try_out().await.err().map(|failure| failure.message),
    };
    let setup = setups.accounts.get(&name);
    AccountStatus {
        provider,
        mode: live.map_or(Mode::NoKey, Mode::of_accounts),
        problem,
        added: added.is_some() || setup.is_some(),
        client_id: match setup {
            Some(Setup::Paypal { client_id, .. }) => Some(client_id.clone()),
            _ => None,
        },
        invoice_prefix: added.and_then(|known| known.invoice_prefix.clone()),
        name,
    }
}
