//! Keeps every desk of a team on one Stripe account and mode.

use std::path::Path;

use counterfoil_desk::Journal;
use counterfoil_domain::journal::Document;
use counterfoil_domain::workspace::Account;
use counterfoil_facts::{Code, Result};
use counterfoil_ports::Provider;
use secrecy::{ExposeSecret, SecretString};

use crate::files;
use crate::local::Local;

/// Holds a digest of the account, address and key that were last found to agree.
const CHECKED_FILE: &str = "account.toml";

#[derive(PartialEq, serde::Serialize, serde::Deserialize)]
struct Checked {
    digest: counterfoil_facts::Digest,
}

fn wrong_account(account: &Account) -> counterfoil_facts::Error {
    Code::WrongAccount.because(format!(
        "This desk's Stripe key belongs to another account or mode. The team works on {}. Use a key \
         of that one, or have an admin change the team's account, in Settings or with \
         `counterfoil team bind`.",
        account.plain_words()
    ))
}

/// Refuses a key of another account or mode than the team's, and binds a team that has none.
pub(crate) async fn check(
    journal: &Journal,
    home: &Path,
    stripe: &dyn Provider,
    key: &SecretString,
) -> Result<()> {
    let Some(member) = journal.login() else { return Ok(()) };
    if journal.workspace().await?.state.account.is_none() {
        // If Stripe is down, the read that follows says so, and a later one binds.
        let Ok(account) = stripe.account().await else { return Ok(()) };
        let bound =
            journal.change_workspace(&member, None, |workspace, now| match workspace.account {
                None => workspace.bind(&account, &member, now),
                Some(_) => Err(Code::AlreadyExists.because("Another desk was first.")),
            });
        match bound.await {
            Err(error) if !matches!(error.code, Code::AlreadyExists | Code::Forbidden) => {
                return Err(error);
            }
            _ => {}
        }
    }
    let workspace = journal.workspace().await?;
    let Some(account) = &workspace.state.account else { return Ok(()) };
    let url = Local::load_or_create(home)?.stripe_url()?;
    let facts = (&journal.desk, account, url.as_str(), key.expose_secret());
    let checked = Checked { digest: Document::of(&facts)?.digest };
    if files::read_toml(home, CHECKED_FILE).is_ok_and(|it| it.as_ref() == Some(&checked)) {
        return Ok(());
    }
    if !stripe.belongs_to(account).await? {
        return Err(wrong_account(account));
    }
    files::write_toml(home, CHECKED_FILE, &checked)
}
