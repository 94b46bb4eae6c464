//! Keeps every desk of a team on the same accounts, in the same mode.

use std::collections::BTreeMap;
use std::path::Path;

use counterfoil_desk::Journal;
use counterfoil_domain::journal::Document;
use counterfoil_domain::workspace::Account;
use counterfoil_facts::{AccountName, Code, Digest, Error, Result};
use counterfoil_ports::Provider;
use secrecy::ExposeSecret;

use super::Reached;
use crate::files;

/// Holds, for each account, a digest of its identity and of the address and key that were last
/// found to agree with that.
const CHECKED_FILE: &str = "account.toml";

type Checked = BTreeMap<AccountName, Digest>;

pub(crate) fn wrong_account(name: &AccountName, account: &Account) -> Error {
    let account = account.plain_words();
    Code::WrongAccount.because(match *name == AccountName::default() {
        true => format!(
            "This desk's Stripe key belongs to another account or mode. The team works on \
             {account}. Use a key of that one, or have an admin change the team's account, in \
             Settings or with `counterfoil team bind`."
        ),
        false => format!(
            "This key belongs to another account or mode than {name}, which is {account}. Use a \
             key of that one, or have an admin remove {name} first."
        ),
    })
}

/// The first Stripe key that a team uses says which account is its own.
pub(super) async fn bind_if_unbound(journal: &Journal, stripe: &dyn Provider) -> Result<()> {
    let Some(member) = journal.login() else { return Ok(()) };
    if journal.workspace().await?.state.accounts.bound.is_some() {
        return Ok(());
    }
    // If Stripe is down, the read that follows says so, and a later one binds.
    let Ok(account) = stripe.account().await else { return Ok(()) };
    let bound =
        journal.change_workspace(&member, None, |workspace, now| match workspace.accounts.bound {
            None => workspace.bind(&account, &member, now),
            Some(_) => Err(Code::AlreadyExists.because("Another desk was first.")),
        });
    match bound.await {
        Err(error) if matches!(error.code, Code::AlreadyExists | Code::Forbidden) => Ok(()),
        outcome => outcome,
    }
}

/// Refuses a key of another account than the team's.
pub(super) async fn check(
    journal: &Journal,
    home: &Path,
    (name, account): (&AccountName, &Account),
    reached: &Reached,
) -> Result<()> {
    if journal.login().is_none() {
        return Ok(());
    }
    let facts = (&journal.desk, account, reached.url.as_str(), reached.secret.expose_secret());
    let digest = Document::of(&facts)?.digest;
    let checked = || files::read_toml::<Checked>(home, CHECKED_FILE).ok().flatten();
    if checked().is_some_and(|checked| checked.get(name) == Some(&digest)) {
        return Ok(());
    }
    if !reached.client.belongs_to(account).await? {
        return Err(wrong_account(name, account));
    }
    let mut checked = checked().unwrap_or_default();
    checked.insert(name.clone(), digest);
    files::write_toml(home, CHECKED_FILE, &checked)
}
