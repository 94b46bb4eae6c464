//! Adding, listing and removing payment accounts.

mod list;
mod typed;

use counterfoil_domain::workspace::{
    Account, Duty, KnownAccount, Service, Workspace, WorkspaceEvent, account_name, new_account_name,
};
use counterfoil_facts::{AccountName, Code, Result};
use counterfoil_ports::{Clients, WriteQuery};
use secrecy::{ExposeSecret, SecretString};

use crate::desk::{Desk, Session};
use crate::keys::{self, KeySource};
use crate::providers::secret::{self, Secret};
use crate::providers::setup::Setups;
use crate::providers::{PRACTICE_PAYPAL, Reached, binding, refuse_other_mode};

pub use list::{AccountStatus, list};
pub use typed::{AccountSource, NewAccount};

/// What a person has to be asked for before [`add`], if anything.
pub fn secret_wanted(new: &NewAccount) -> Result<Option<&'static str>> {
    let is_given = secret::given(&name_of(new)?).is_some();
    Ok((!is_given).then(|| new.source.secret()))
}

fn name_of(new: &NewAccount) -> Result<AccountName> {
    if account_name(&new.name)? == AccountName::default() {
        return Err(Code::AlreadyExists.because(
            "stripe is the name of the Stripe key's own account. Store that key in Settings or with \
             `counterfoil secret set stripe`, or choose another name.",
        ));
    }
    new_account_name(&new.name)
}

/// Keeps nothing unless the provider answers. Adding an account again replaces this desk's way in,
/// and keeps an invoice prefix that is not given.
pub async fn add(
    session: &Session,
    new: NewAccount,
    typed: Option<SecretString>,
) -> Result<AccountName> {
    let desk = &session.desk;
    session.require_right_to_connect().await?;
    let name = name_of(&new)?;
    let given = secret::given(&name);
    let typed = typed.as_ref().map(keys::trimmed).filter(|it| !it.expose_secret().is_empty());
    let secret = given.clone().or(typed).ok_or_else(|| {
        Code::InvalidInput.because(format!("{} is missing.", new.source.secret()))
    })?;
    let workspace = &desk.journal().workspace().await?.state;
    refuse_taken_name(workspace, &name)?;
    let earlier = workspace.accounts.named(&name);
    let invoice_prefix = new.source.invoice_prefix(earlier)?;
    let setup = new.source.into_setup(workspace.kind)?;
    let providers = &desk.clients.providers;
    let reached = providers.reach(&setup, secret.clone(), invoice_prefix.clone(), workspace)?;
    refuse_other_mode(are_the_others_live(desk, &name).await?, reached.client.is_live())?;
    reached.client.try_out().await?;

    let identity = match earlier {
        None => new_identity(desk, &reached).await?,
        Some(known)
            if known.provider == setup.provider() && is_its_key(known, &reached).await? =>
        {
            known.identity.clone()
        }
        Some(known) => return Err(binding::wrong_account(&name, &known.identity)),
    };
    let known =
        KnownAccount { name: name.clone(), provider: setup.provider(), identity, invoice_prefix };
    let is_news = earlier != Some(&known);
    // Whoever adds an account first binds the team to it, and only an admin changes that.
    let was_known = earlier.is_some() || workspace.accounts.was_removed(&name);
    let duty = if was_known && is_news { Duty::Administer } else { Duty::Investigate };
    session.seat.require(duty).await?;
    note_the_keys_account(session).await?;
    if given.is_none() {
        Secret::of(desk.journal(), &name).await?.keep(secret).await?;
    }
    Setups::keep(desk.home(), &name, Some(setup))?;
    // A desk that is alone has its other processes learn of a new secret from the workspace.
    if is_news || !desk.is_team() {
        let decide = |now: &Workspace, at| {
            now.require(&session.seat.actor, duty, at)?;
            if now.accounts.named(&name).is_some_and(|it| Some(it) != earlier && *it != known) {
                return Err(Code::Conflict.because("Another desk has just added it. Try again."));
            }
            refuse_other_mode(now.accounts.are_live(), known.identity.live)?;
            Ok(WorkspaceEvent::AccountAdded { account: known.clone() })
        };
        desk.journal().change_workspace(&session.seat.actor, None, decide).await?;
    }
    Ok(name)
}

fn refuse_taken_name(workspace: &Workspace, name: &AccountName) -> Result<()> {
    let is_practices = !workspace.kind.has_real_payments() && name.as_str() == PRACTICE_PAYPAL;
    if is_practices || workspace.channel(&name.as_str().into()).is_ok() {
        return Err(Code::AlreadyExists.because(format!("The name {name} is taken. Use another.")));
    }
    Ok(())
}

/// `None` if there is no other whose mode is known.
async fn are_the_others_live(desk: &Desk, name: &AccountName) -> Result<Option<bool>> {
    let known = &desk.journal().workspace().await?.state.accounts;
    let accounts = desk.clients.accounts().await?;
    let others = accounts.iter().filter(|account| account.name != *name);
    let of_clients = others.flat_map(|account| &account.client).map(|it| it.is_live()).next();
    Ok(of_clients.or(known.were_found_live()))
}

async fn is_its_key(known: &KnownAccount, reached: &Reached) -> Result<bool> {
    Ok(reached.client.belongs_to(&known.identity).await?)
}

/// Refuses an account that the workspace has under another name.
async fn new_identity(desk: &Desk, new: &Reached) -> Result<Account> {
    let identity = new.client.account().await?;
    if !identity.is_recognisable() {
        return Ok(identity);
    }
    let setups = Setups::load(desk.home())?;
    let url_of_the_key = desk.clients.providers.reach_by_key().await.ok().map(|it| it.url);
    for other in desk.clients.accounts().await? {
        let url = match setups.accounts.get(&other.name) {
            Some(setup) => Some(setup.url()?),
            None => url_of_the_key.clone(),
        };
        if let (Ok(client), true) = (&other.client, url.as_ref() == Some(&new.url))
            && client.belongs_to(&identity).await.unwrap_or(false)
        {
            let name = other.name;
            return Err(
                Code::AlreadyExists.because(format!("This account is already added, as {name}."))
            );
        }
    }
    Ok(identity)
}

/// A key in a variable leaves no record. With one, a later start without the key shows a gap.
async fn note_the_keys_account(session: &Session) -> Result<()> {
    let desk = &session.desk;
    let known = &desk.journal().workspace().await?.state.accounts;
    let is_news = !known.has_used_the_key() && !known.was_removed(&AccountName::default());
    if !is_news || desk.is_team() || !desk.kind().has_real_payments() {
        return Ok(());
    }
    let Ok(Reached { client, .. }) = desk.clients.providers.reach_by_key().await else {
        return Ok(());
    };
    let unnamed = Account { id: None, live: client.is_live(), payment: None };
    let account = client.account().await.unwrap_or(unnamed);
    session.administration.record(WorkspaceEvent::AccountBound { account }).await
}

/// An admin removes it for everyone, and anyone else from their own desk. Returns whether it is
/// gone for everyone.
pub async fn remove(session: &Session, name: &str) -> Result<bool> {
    let desk = &session.desk;
    session.require_right_to_connect().await?;
    let name = account_name(name)?;
    let is_the_keys = name == AccountName::default();
    if !desk.kind().has_real_payments() && (is_the_keys || name.as_str() == PRACTICE_PAYPAL) {
        return Err(Code::WrongState.because("The practice ledger's accounts cannot be removed."));
    }
    if !desk.clients.accounts().await?.iter().any(|account| account.name == name) {
        return Err(Code::NotFound.because(format!("There is no account named {name}.")));
    }
    let is_here = is_the_keys || Setups::load(desk.home())?.accounts.contains_key(&name);
    let for_all = !is_here || session.seat.require(Duty::Administer).await.is_ok();
    if for_all {
        refuse_open_writes(desk, &name).await?;
        let removed = WorkspaceEvent::AccountRemoved { name: name.clone() };
        session.administration.record(removed).await?;
    }
    if is_the_keys {
        let statuses = desk.keys.status().await?;
        if statuses
            .iter()
            .any(|it| it.provider == Service::Stripe && it.source == KeySource::Keyring)
        {
            desk.keys.keep(Service::Stripe, None).await?;
        }
    } else if is_here {
        Setups::keep(desk.home(), &name, None)?;
        Secret::of(desk.journal(), &name).await?.forget().await;
    }
    Ok(for_all)
}

/// Without the account, nobody could learn what became of them.
async fn refuse_open_writes(desk: &Desk, name: &AccountName) -> Result<()> {
    let rows = desk.journal().store.writes(WriteQuery::Log { limit: u32::MAX }).await?;
    match rows.iter().find(|row| row.state.is_open() && row.account == *name) {
        None => Ok(()),
        Some(row) => Err(Code::WriteOpen.because(format!(
            "The {} in {} is not finished, and needs {name}. Finish or reject it first.",
            row.kind.about().words.noun,
            row.case
        ))),
    }
}
