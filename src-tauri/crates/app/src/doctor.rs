//! Checks that this desk can do its job, and names the remedy for whatever it cannot.

use counterfoil_claude::models;
use counterfoil_domain::events::DriverFailure;
use counterfoil_domain::workspace::PRACTICE_CHANNEL;
use counterfoil_domain::workspace::{Driver, Duty, Workspace, WorkspaceKind};
use counterfoil_facts::payments::{ProviderKind, ReadFailureKind};
use counterfoil_facts::{CaseId, Code, Result, Time};
use counterfoil_ports::{AccountClient, Clients, Connections};
use counterfoil_store::Sqlite;
use futures_util::future::join_all;
use serde::Serialize;
use ts_rs::TS;

use crate::clients::ModelChoice;
use crate::desk::Desk;
use crate::keys::KeySource;
use crate::{chains, home};

const CHAINS_CHECKED: u32 = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Check {
    pub name: String,
    pub health: Health,
    /// What was found and, unless all is well, what to do.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    Warning,
    Failed,
}

fn check(name: &str, health: Health, detail: impl Into<String>) -> Check {
    Check { name: name.into(), health, detail: detail.into() }
}

pub async fn doctor(desk: &Desk) -> Result<Vec<Check>> {
    let workspace = desk.journal().workspace().await?;
    let now = desk.journal().now().await?;
    let store = match chains::verify(desk, Some(CHAINS_CHECKED)).await {
        Ok(cases) => {
            check("Store", Health::Ok, format!("Intact. Case journals verified: {cases}."))
        }
        Err(error) => check("Store", Health::Failed, error.message),
    };
    let mut checks = vec![store, check_keyring(desk, &workspace.state).await?];
    // A store that cannot be read has failed its own check.
    checks.extend(check_unfinished(desk).await.unwrap_or_default());
    checks.extend(check_team(desk).await?);
    let (accounts, claude) =
        tokio::join!(check_accounts(desk), check_claude(desk, &workspace.state));
    checks.extend(accounts?.into_iter().chain(claude));
    checks.extend(check_channels(desk, &workspace.state).await?);
    checks.push(check_approvers(&workspace.state, now));
    Ok(checks)
}

async fn check_channels(desk: &Desk, workspace: &Workspace) -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for known in workspace.channels.iter().filter(|it| it.name.as_str() != PRACTICE_CHANNEL) {
        let name = format!("Channel {}", known.name);
        if desk.connections.setup(known)?.is_none() {
            let detail = "This desk is not connected, so another has to read it and send.";
            checks.push(check(&name, Health::Warning, detail));
            continue;
        }
        checks.push(match async { desk.connections.channel(known).await?.check().await }.await {
            Ok(()) => check(&name, Health::Ok, format!("{} answers.", known.place)),
            Err(error) => check(&name, Health::Failed, error.message),
        });
    }
    Ok(checks)
}

async fn check_team(desk: &Desk) -> Result<Option<Check>> {
    let Some(team) = &desk.team else { return Ok(None) };
    let way = if team.server().uses_tls() { "over verified TLS" } else { "on this machine" };
    let fit = team.require_password().await.and(team.require_notifications().await);
    Ok(Some(match fit {
        Ok(()) => check("Team", Health::Ok, format!("{}, {way}.", team.server())),
        Err(error) => check("Team", Health::Failed, error.message),
    }))
}

async fn check_keyring(desk: &Desk, workspace: &Workspace) -> Result<Check> {
    let statuses = desk.keys.status().await?;
    let any = |source| statuses.iter().any(|status| status.source == source);
    let needs_a_key =
        workspace.kind == WorkspaceKind::Live || workspace.settings.driver == Driver::Claude;
    Ok(match statuses.iter().find_map(|status| status.problem.as_ref()) {
        Some(_) if !needs_a_key => {
            check("Keyring", Health::Ok, "There is none, and practice needs none.")
        }
        // A key that is needed and missing fails its own check.
        Some(problem) => check("Keyring", Health::Warning, problem),
        None if any(KeySource::Keyring) || any(KeySource::Missing) => {
            check("Keyring", Health::Ok, "Available.")
        }
        None => check("Keyring", Health::Ok, "Not used: the keys come from the environment."),
    })
}

async fn check_accounts(desk: &Desk) -> Result<Vec<Check>> {
    let accounts = desk.clients.accounts().await?;
    Ok(join_all(accounts.iter().map(|account| check_account(desk, account))).await.concat())
}

async fn check_account(desk: &Desk, account: &AccountClient) -> Vec<Check> {
    let title = account.provider.with_account(&account.name);
    let key = format!("{title} key");
    let client = match &account.client {
        Ok(client) => client,
        Err(error) => return vec![check(&key, Health::Failed, &error.message)],
    };
    let permissions = client.probe().await;
    let failures: Vec<_> = permissions.iter().filter_map(|it| it.result.as_ref().err()).collect();
    if let Some(failure) = failures.first()
        && failures.len() == permissions.len()
        && failure.kind != ReadFailureKind::PermissionMissing
    {
        return vec![check(&key, Health::Failed, &failure.message)];
    }
    let mode = if client.is_live() { "live" } else { "test" };
    let mut checks = vec![match (desk.kind(), account.provider) {
        (WorkspaceKind::Practice, _) => {
            check("Practice ledger", Health::Ok, format!("It stands in for {title}."))
        }
        (_, ProviderKind::Paypal) => check(&key, Health::Ok, format!("Accepted, in {mode} mode.")),
        (_, ProviderKind::Stripe) => {
            let unknown = "Whether it may refund shows only at the first refund.";
            check(&key, Health::Ok, format!("Accepted, in {mode} mode. {unknown}"))
        }
    }];
    checks.extend(permissions.iter().map(|permission| {
        let name = format!("{title}: {}", permission.name);
        match &permission.result {
            Ok(()) => check(&name, Health::Ok, format!("Granted, for {}.", permission.needed_for)),
            Err(failure) if permission.required => check(
                &name,
                Health::Failed,
                format!("Needed for {}. {failure}", permission.needed_for),
            ),
            Err(failure) => check(
                &name,
                Health::Warning,
                format!("Optional, for {}. {failure}", permission.needed_for),
            ),
        }
    }));
    if account.provider == ProviderKind::Stripe {
        checks.extend(counterfoil_stripe::OPTIONAL_WRITES.map(|(name, adds)| {
            let detail =
                format!("Optional, for {adds}. Not tried, since that would change something.");
            check(&format!("{title}: {name}"), Health::Ok, detail)
        }));
    }
    checks
}

async fn check_claude(desk: &Desk, workspace: &Workspace) -> Vec<Check> {
    let settings = &workspace.settings;
    let model = &workspace.settings.model;
    if settings.driver == Driver::Playbook {
        return vec![check("Driver", Health::Ok, "The built-in rules, which need no key.")];
    }
    let models = match desk.clients.models().await {
        Ok(models) => models,
        Err(error) => return vec![check("Anthropic key", Health::Failed, error.message)],
    };
    let chosen = match try_model(desk, workspace, &models).await {
        Err(error) => check("Model", Health::Failed, error.message),
        Ok(()) if settings.price().is_none() => {
            let remedy = format!(
                "The limit on tokens bounds it until it is given one (model.price.{model})."
            );
            check("Model", Health::Warning, format!("{model} has no price: {remedy}"))
        }
        Ok(()) => {
            let found = format!("{model} took the tools and the answer's schema, and is priced.");
            check("Model", Health::Ok, found)
        }
    };
    vec![check("Anthropic key", Health::Ok, "Accepted."), chosen]
}

async fn try_model(desk: &Desk, workspace: &Workspace, listed: &[ModelChoice]) -> Result<()> {
    let claude = desk.clients.claude().await?;
    let settings = &workspace.settings;
    let model = &settings.model;
    let failed = |failure: DriverFailure| Code::Provider.because(failure.message);
    if !listed.iter().any(|listed| listed.id == *model) {
        let fault = match models::model(&claude, model).await.map_err(failed)? {
            None => Some("is not open to this key"),
            Some(found) if found.structured_outputs == Some(false) => {
                Some("cannot give a structured answer")
            }
            Some(_) => None,
        };
        if let Some(fault) = fault {
            let some: Vec<_> = listed.iter().take(5).map(|it| it.id.as_str()).collect();
            let remedy = format!("Choose another model (model.name), such as {}.", some.join(", "));
            return Err(Code::Provider.because(format!("{model} {fault}. {remedy}")));
        }
    }
    let prompt = counterfoil_claude::prompt(&settings.wording.tone, &settings.help_domains)?;
    models::try_out(&claude, model, &prompt).await.map_err(failed)
}

async fn check_unfinished(desk: &Desk) -> Result<Vec<Check>> {
    let failed = |name: &str, detail| Check { name: name.into(), health: Health::Failed, detail };
    let mut checks = Vec::new();
    if !desk.is_team() && Sqlite::open(&home::database(desk.home()))?.is_sealed().await? {
        let detail = "This workspace was sealed for a move to a team, and takes no work. Move \
                      it again to finish, in Settings or with `counterfoil team move`.";
        checks.push(failed("Move", detail.into()));
    }
    let mut owed = desk.journal().store.unscrubbed().await?;
    owed.extend(desk.services.erasures.brought_back().await?);
    if !owed.is_empty() {
        let cases = owed.iter().map(CaseId::as_str).collect::<Vec<_>>().join(", ");
        let detail = format!(
            "An erasure was interrupted, or a restore undid it. Have an admin erase {cases} again."
        );
        checks.push(failed("Erasure", detail));
    }
    Ok(checks)
}

fn check_approvers(workspace: &Workspace, now: Time) -> Check {
    let approvers = workspace.people().iter().filter(|person| person.may(Duty::Work, now)).count();
    match (approvers, workspace.settings.policy.solo) {
        (_, true) => {
            check("Approvers", Health::Ok, "A typed reason stands in for the second approver.")
        }
        (2.., false) => check("Approvers", Health::Ok, format!("{approvers} people can approve.")),
        _ => check(
            "Approvers",
            Health::Warning,
            "Only one person can approve, so a refund that needs two would wait for ever. Add \
             an agent or a supervisor, or let one person approve alone (policy.solo).",
        ),
    }
}
