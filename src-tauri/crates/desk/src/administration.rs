//! Changes to a workspace's people and settings, each on record with who made it.

use counterfoil_domain::workspace::{Duty, Role, Setting, Term, Workspace, WorkspaceEvent};
use counterfoil_facts::{Code, Result};
use counterfoil_ports::Credential;

use crate::journal::Journal;
use crate::seat::Seat;

#[derive(Clone)]
pub struct Administration {
    pub(crate) journal: Journal,
    pub(crate) seat: Seat,
}

impl Administration {
    /// Only a workspace that asks for no passphrase takes a person without one.
    pub async fn add_person(
        &self,
        name: &str,
        role: Role,
        credential: Option<&Credential>,
    ) -> Result<()> {
        self.administer(credential, |workspace| workspace.add_person(name, role)).await
    }

    pub async fn change_role(&self, name: &str, role: Role) -> Result<()> {
        self.administer(None, |workspace| workspace.change_role(name, role)).await
    }

    pub async fn set_disabled(&self, name: &str, disabled: bool) -> Result<()> {
        self.administer(None, |workspace| workspace.set_disabled(name, disabled)).await
    }

    /// `None` ends the arrangement.
    pub async fn name_deputy(&self, name: &str, term: Option<Term>) -> Result<()> {
        self.administer(None, |workspace| workspace.name_deputy(name, term)).await
    }

    pub async fn set(&self, setting: Setting) -> Result<()> {
        self.record(WorkspaceEvent::SettingSet { setting }).await
    }

    /// For an event that rests on nothing but the admin's word.
    pub async fn record(&self, event: WorkspaceEvent) -> Result<()> {
        self.administer(None, |_| Ok(event.clone())).await
    }

    /// Somebody else's.
    pub async fn set_passphrase(&self, name: &str, credential: &Credential) -> Result<()> {
        let decide = |workspace: &Workspace, now| {
            let person = workspace.person(name)?.name.clone();
            if self.seat.actor.name() == Some(&person) {
                return Err(Code::SignInRequired
                    .because("To change your own passphrase, give the present one too."));
            }
            self.seat.require_in(workspace, Duty::Administer, now)?;
            Ok(WorkspaceEvent::PassphraseSet { person })
        };
        self.journal.change_workspace(&self.seat.actor, Some(credential), decide).await
    }

    /// The caller has checked the present one.
    pub async fn set_own_passphrase(&self, credential: &Credential) -> Result<()> {
        self.seat.set_own_passphrase(credential).await
    }

    async fn administer(
        &self,
        hash: Option<&Credential>,
        decide: impl Fn(&Workspace) -> Result<WorkspaceEvent>,
    ) -> Result<()> {
        let as_admin = |workspace: &Workspace, now| {
            self.seat.require_in(workspace, Duty::Administer, now)?;
            decide(workspace)
        };
        self.journal.change_workspace(&self.seat.actor, hash, as_admin).await
    }
}
