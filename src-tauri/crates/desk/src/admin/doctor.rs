//! Checks that this desk can do its job, and names the remedy for whatever it cannot.

use counterfoil_domain::run::{Driver, DriverFailure};
use counterfoil_domain::workspace::{Duty, Workspace, WorkspaceKind};
use counterfoil_facts::payments::ReadFailureKind;
use counterfoil_facts::{Code, Result, Time};
use counterfoil_store::{CaseQuery, Viewer};
use serde::Serialize;
use ts_rs::TS;

use crate::{Desk, KeySource, ModelChoice};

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

impl Desk {
    pub async fn doctor(&self) -> Result<Vec<Check>> {
        let (workspace, now) = (self.workspace().await?, self.now().await?);
        let store = match self.check_store(Some(CHAINS_CHECKED)).await {
            Ok(cases) => {
                check("Store", Health::Ok, format!("Intact. Case journals verified: {cases}."))
            }
            Err(error) => check("Store", Health::Failed, error.message),
        };
        let mut checks = vec![store, self.check_keyring(&workspace.state).await?];
        // A store that cannot be read has failed its own check.
        checks.extend(self.check_unfinished().await.unwrap_or_default());
        checks.extend(self.check_team().await?);
        let (stripe, claude) =
            tokio::join!(self.check_stripe(), self.check_claude(&workspace.state));
        checks.extend(stripe.into_iter().chain(claude));
        checks.push(check_approvers(&workspace.state, now));
        Ok(checks)
    }

    /// Verifies the chains of the latest `limit` cases, and returns how many there were.
    pub(crate) async fn check_store(&self, limit: Option<u32>) -> Result<usize> {
        self.0.store.check().await?;
        let latest = CaseQuery { limit, ..CaseQuery::default() };
        let anyone = Viewer { name: "".into(), works: false, supervises: false };
        let rows = self.0.store.cases(&latest, &anyone).await?;
        for row in &rows {
            self.load(&row.id).await?;
        }
        Ok(rows.len())
    }

    async fn check_team(&self) -> Result<Option<Check>> {
        let Some(team) = &self.0.team else { return Ok(None) };
        let way = if team.server().uses_tls() { "over verified TLS" } else { "on this machine" };
        let fit = team.require_password().await.and(team.require_notifications().await);
        Ok(Some(match fit {
            Ok(()) => check("Team", Health::Ok, format!("{}, {way}.", team.server())),
            Err(error) => check("Team", Health::Failed, error.message),
        }))
    }

    async fn check_keyring(&self, workspace: &Workspace) -> Result<Check> {
        let statuses = self.key_status().await?;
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

    async fn check_stripe(&self) -> Vec<Check> {
        let stripe = match self.stripe().await {
            Ok(stripe) => stripe,
            Err(error) => return vec![check("Stripe key", Health::Failed, error.message)],
        };
        let permissions = stripe.probe().await;
        let failures: Vec<_> =
            permissions.iter().filter_map(|it| it.result.as_ref().err()).collect();
        if let Some(failure) = failures.first()
            && failures.len() == permissions.len()
            && failure.kind != ReadFailureKind::PermissionMissing
        {
            return vec![check("Stripe key", Health::Failed, &failure.message)];
        }
        let mut checks = vec![match (self.kind(), stripe.live()) {
            (WorkspaceKind::Practice, _) => {
                check("Practice ledger", Health::Ok, "It stands in for Stripe.")
            }
            (WorkspaceKind::Live, live) => check(
                "Stripe key",
                Health::Ok,
                format!(
                    "Accepted, in {} mode. Its permission to write shows only at the first refund or void.",
                    if live { "live" } else { "test" }
                ),
            ),
        }];
        checks.extend(permissions.iter().map(|permission| {
            let name = format!("Stripe: {}", permission.name);
            match &permission.result {
                Ok(()) => {
                    check(&name, Health::Ok, format!("Granted, for {}.", permission.needed_for))
                }
                Err(failure) => {
                    let health = if permission.required { Health::Failed } else { Health::Warning };
                    check(&name, health, format!("Needed for {}. {failure}", permission.needed_for))
                }
            }
        }));
        checks
    }

    async fn check_claude(&self, workspace: &Workspace) -> Vec<Check> {
        let (settings, model) = (&workspace.settings, &workspace.settings.model);
        if settings.driver == Driver::Playbook {
            return vec![check("Driver", Health::Ok, "The playbook, which needs no key.")];
        }
        let models = match self.models().await {
            Ok(models) => models,
            Err(error) => return vec![check("Anthropic key", Health::Failed, error.message)],
        };
        let chosen = match self.try_model(workspace, &models).await {
            Err(error) => check("Model", Health::Failed, error.message),
            Ok(()) if settings.price().is_none() => {
                let remedy = format!("budget.tokens bounds it until model.price.{model} is set.");
                check("Model", Health::Warning, format!("{model} has no price: {remedy}"))
            }
            Ok(()) => {
                let found =
                    format!("{model} took the tools and the answer's schema, and is priced.");
                check("Model", Health::Ok, found)
            }
        };
        vec![check("Anthropic key", Health::Ok, "Accepted."), chosen]
    }

    async fn try_model(&self, workspace: &Workspace, listed: &[ModelChoice]) -> Result<()> {
        let (claude, settings) = (self.claude().await?, &workspace.settings);
        let model = &settings.model;
        let failed = |failure: DriverFailure| Code::Provider.because(failure.message);
        if !listed.iter().any(|listed| listed.id == *model) {
            let fault = match claude.model(model).await.map_err(failed)? {
                None => Some("is not open to this key"),
                Some(found) if found.structured_outputs == Some(false) => {
                    Some("cannot give a structured answer")
                }
                Some(_) => None,
            };
            if let Some(fault) = fault {
                let some: Vec<_> = listed.iter().take(5).map(|it| it.id.as_str()).collect();
                let remedy = format!("Set model.name to another, such as {}.", some.join(", "));
                return Err(Code::Provider.because(format!("{model} {fault}. {remedy}")));
            }
        }
        let prompt = counterfoil_claude::prompt(&settings.wording, &settings.help_domains);
        claude.try_out(model, &prompt).await.map_err(failed)
    }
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
            "Only one person can approve, so a write that needs two would wait for ever. Add an \
             agent or a supervisor, or set policy.solo.",
        ),
    }
}
