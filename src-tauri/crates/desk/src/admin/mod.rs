//! Looking after a workspace. This file changes its people, settings and keys, and journals each
//! change with who made it.

mod backup;
mod doctor;
mod erasure;
pub(crate) mod sign_in;
mod unfinished;

use counterfoil_domain::workspace::{
    Duty, Provider, Role, Term, Workspace, WorkspaceEvent, WorkspaceKind,
};
use counterfoil_facts::{Code, Result};
use counterfoil_store::Credential;
use secrecy::SecretString;
use serde_json::{Map, Value};

use crate::home::Local;
use crate::providers::keys;
use crate::{Desk, Session};

pub use backup::Backup;
pub use doctor::{Check, Health};
pub use erasure::Erasure;

impl Desk {
    /// Every setting, the workspace's and this desk's, by its dotted name.
    pub async fn settings(&self) -> Result<Map<String, Value>> {
        let mut settings = self.workspace().await?.state.settings.entries();
        settings.extend(Local::load_or_create(self.home())?.entries());
        settings.sort_keys();
        Ok(settings)
    }
}

impl Session {
    async fn administer(
        &self,
        hash: Option<&Credential>,
        decide: impl Fn(&Workspace) -> Result<WorkspaceEvent>,
    ) -> Result<()> {
        let as_admin = |workspace: &Workspace, now| {
            self.require_in(workspace, Duty::Administer, now)?;
            decide(workspace)
        };
        self.desk.change_workspace(&self.actor, hash, as_admin).await
    }

    /// Only a practice workspace takes a person without a passphrase.
    pub async fn add_person(
        &self,
        name: &str,
        role: Role,
        passphrase: Option<SecretString>,
    ) -> Result<()> {
        self.require(Duty::Administer).await?;
        let hash = match self.desk.kind() {
            WorkspaceKind::Practice => None,
            WorkspaceKind::Live => Some(sign_in::hash(passphrase.unwrap_or_default()).await?),
        };
        self.administer(hash.as_ref(), |workspace| workspace.add_person(name, role)).await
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

    pub async fn set_setting(&self, key: &str, value: &str) -> Result<()> {
        let (key, value) = (key.trim().to_lowercase(), value.trim().to_owned());
        if keys::looks_like_a_key(&value) {
            return Err(Code::InvalidInput.because(
                "That looks like a key. Keys go in the keyring: use Keys in Settings, or \
                 `counterfoil secret set`.",
            ));
        }
        if Local::owns(&key) {
            return self.set_desk_setting(key, value).await;
        }
        self.administer(None, |workspace| {
            workspace.settings.clone().set(&key, &value)?;
            Ok(WorkspaceEvent::SettingChanged { key: key.clone(), value: value.clone() })
        })
        .await
    }

    /// In a team each person has a desk of their own to look after.
    async fn require_desk_keeper(&self) -> Result<()> {
        let duty = if self.desk.is_team() { Duty::Read } else { Duty::Administer };
        self.require(duty).await.map(drop)
    }

    /// A team's database learns nothing of a desk's keys and addresses.
    async fn note_at_desk(&self, event: WorkspaceEvent) -> Result<()> {
        if self.desk.is_team() {
            Ok(())
        } else {
            self.administer(None, |_| Ok(event.clone())).await
        }
    }

    async fn set_desk_setting(&self, key: String, value: String) -> Result<()> {
        self.require_desk_keeper().await?;
        if key == "stripe.base_url" && self.desk.kind() == WorkspaceKind::Practice {
            return Err(practice_has_no_stripe());
        }
        let mut local = Local::load_or_create(self.desk.home())?;
        local.set(&key, &value)?;
        local.save(self.desk.home())?;
        self.note_at_desk(WorkspaceEvent::DeskSettingChanged { key, value }).await
    }

    pub async fn set_key(&self, provider: Provider, key: SecretString) -> Result<()> {
        self.require_desk_keeper().await?;
        if provider == Provider::Stripe && self.desk.kind() == WorkspaceKind::Practice {
            return Err(practice_has_no_stripe());
        }
        let key = keys::trimmed(&key);
        self.desk.check_key_shape(provider, key.clone())?;
        self.desk.keep_key(provider, Some(key)).await?;
        self.note_at_desk(WorkspaceEvent::KeyStored { provider }).await
    }

    pub async fn remove_key(&self, provider: Provider) -> Result<()> {
        self.require_desk_keeper().await?;
        self.desk.keep_key(provider, None).await?;
        self.note_at_desk(WorkspaceEvent::KeyRemoved { provider }).await
    }
}

fn practice_has_no_stripe() -> counterfoil_facts::Error {
    Code::WrongState.because(
        "A practice workspace always uses the practice ledger. For Stripe, make a live workspace.",
    )
}
