//! How a team stands, and which account it works on.

use std::collections::BTreeMap;

use counterfoil_domain::journal::Stream;
use counterfoil_domain::workspace::{Account, Duty, Workspace};
use counterfoil_facts::{CaseId, Code, Name, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::desk::Session;
use crate::providers::refuse_other_mode;

#[derive(Clone, Debug, Serialize, TS)]
pub struct TeamView {
    pub url: String,
    pub tls: bool,
    /// The Stripe account and mode, once a key has been used.
    pub account: Option<String>,
    /// Each person's PostgreSQL login.
    pub logins: BTreeMap<Name, String>,
    /// Who is running which case at this moment.
    pub running: BTreeMap<CaseId, Name>,
}

/// `None` outside a team.
pub async fn status(session: &Session) -> Result<Option<TeamView>> {
    session.seat.require(Duty::Read).await?;
    let Some(team) = &session.desk.team else { return Ok(None) };
    let mut holders = team.holders().await?;
    holders.retain(|name, _| name.starts_with(Stream::CASE_PREFIX));
    Ok(Some(TeamView {
        url: team.server().to_string(),
        tls: team.server().uses_tls(),
        account: session
            .desk
            .journal()
            .workspace()
            .await?
            .state
            .accounts
            .bound
            .as_ref()
            .map(Account::plain_words),
        logins: team.logins().await?,
        running: holders.into_iter().map(|(case, name)| (case.into(), name)).collect(),
    }))
}

/// Binds the team to the account of this desk's key, as when it goes from a sandbox to live.
pub async fn bind_account(session: &Session) -> Result<String> {
    session.seat.require(Duty::Administer).await?;
    if !session.desk.is_team() {
        return Err(Code::WrongState.because("Only a team is bound to a Stripe account."));
    }
    let account = session.desk.clients.providers.reach_by_key().await?.client.account().await?;
    let bind = |workspace: &Workspace, now| {
        refuse_other_mode(workspace.accounts.are_live(), account.live)?;
        workspace.bind(&account, &session.seat.actor, now)
    };
    session.desk.journal().change_workspace(&session.seat.actor, None, bind).await?;
    Ok(account.plain_words())
}
