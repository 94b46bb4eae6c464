//! Keeps every desk of a team on one Stripe account and mode.

use counterfoil_domain::journal::Document;
use counterfoil_domain::workspace::{Account, Duty, Workspace};
use counterfoil_facts::{Code, Result};
use counterfoil_stripe::Stripe;
use secrecy::{ExposeSecret, SecretString};

use crate::home::Local;
use crate::{Desk, Session, files};

/// Holds a digest of the account, address and key that were last found to agree.
const CHECKED_FILE: &str = "account.toml";

#[derive(PartialEq, serde::Serialize, serde::Deserialize)]
struct Checked {
    digest: counterfoil_facts::Digest,
}

impl Desk {
    /// Refuses a key of another account or mode than the team's, and binds a team that has none.
    pub(crate) async fn check_account(&self, stripe: &Stripe, key: &SecretString) -> Result<()> {
        let Some(member) = self.member() else { return Ok(()) };
        if self.workspace().await?.state.account.is_none() {
            // If Stripe is down, the read that follows says so, and a later one binds.
            let Ok(account) = stripe.account().await else { return Ok(()) };
            let bound =
                self.change_workspace(&member, None, |workspace, now| match workspace.account {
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
        let workspace = self.workspace().await?;
        let Some(account) = &workspace.state.account else { return Ok(()) };
        let url = Local::load_or_create(self.home())?.stripe_url()?;
        let facts = (&self.0.id, account, url.as_str(), key.expose_secret());
        let checked = Checked { digest: Document::of(&facts).digest };
        if files::read_toml(self.home(), CHECKED_FILE).is_ok_and(|it| it.as_ref() == Some(&checked))
        {
            return Ok(());
        }
        if !stripe.belongs_to(account).await? {
            return Err(wrong_account(account));
        }
        files::write_toml(self.home(), CHECKED_FILE, &checked)
    }
}

fn wrong_account(account: &Account) -> counterfoil_facts::Error {
    Code::WrongAccount.because(format!(
        "This desk's Stripe key belongs to another account or mode. The team works on {}. Use a key \
         of that one, or have an admin change the team's account, in Settings or with \
         `counterfoil team bind`.",
        account.plain_words()
    ))
}

impl Session {
    /// Binds the team to the account of this desk's key, as when it goes from a sandbox to live.
    pub async fn bind_account(&self) -> Result<String> {
        self.require(Duty::Administer).await?;
        if !self.desk.is_team() {
            return Err(Code::WrongState.because("Only a team is bound to a Stripe account."));
        }
        let account = self.desk.unchecked_stripe().await?.0.account().await?;
        let bind = |workspace: &_, now| Workspace::bind(workspace, &account, &self.actor, now);
        self.desk.change_workspace(&self.actor, None, bind).await?;
        Ok(account.plain_words())
    }
}
