//! Which workspace a command works on, and as whom.

use std::path::{Path, PathBuf};

use counterfoil_app::{Desk, Homes, Session, people, practice, workspaces};
use counterfoil_domain::workspace::WorkspaceKind;
use counterfoil_facts::{Code, Result};
use secrecy::SecretString;

use crate::input;
use crate::output::tell;

pub struct Invocation {
    pub homes: Homes,
    person: Option<String>,
}

impl Invocation {
    pub fn new(home: Option<PathBuf>, person: Option<String>) -> Result<Self> {
        Ok(Self { homes: Homes::locate(home)?, person: person.filter(|name| !name.is_empty()) })
    }

    /// The same, in the practice workspace, which is made if there is none.
    pub async fn in_practice(&self) -> Result<Self> {
        let home = self.homes.practice();
        if !counterfoil_app::exists(&home) {
            practice::create(&home).await?;
        }
        Self::new(Some(home), None)
    }

    /// The same person, at another workspace.
    pub fn at(&self, home: &Path) -> Result<Self> {
        Self::new(Some(home.to_owned()), self.person.clone())
    }

    pub fn person(&self) -> Option<&str> {
        self.person.as_deref()
    }

    /// For a command that only reads. A team's database shows nothing to nobody, so there it signs in.
    pub async fn desk(&self) -> Result<Desk> {
        match self.open().await? {
            desk if desk.is_team() => Ok(self.sign_in_live(&desk).await?.0.desk.clone()),
            desk => Ok(desk),
        }
    }

    async fn open(&self) -> Result<Desk> {
        let home = self.homes.require_current()?;
        let live = self.homes.live();
        if live != home && counterfoil_app::exists(&live) {
            tell(&format!("This is practice. The live workspace needs --home {}", live.display()));
        }
        counterfoil_app::init_logging(&home);
        workspaces::open(&home).await
    }

    /// Signs in. Where nobody is named, a practice workspace takes its agent.
    pub async fn agent(&self) -> Result<Session> {
        self.sign_in(practice::AGENT).await
    }

    pub async fn supervisor(&self) -> Result<Session> {
        self.sign_in(practice::SUPERVISOR).await
    }

    pub async fn reviewer(&self) -> Result<Session> {
        self.sign_in(practice::REVIEWER).await
    }

    pub async fn admin(&self) -> Result<Session> {
        self.sign_in(practice::ADMIN).await
    }

    /// Signs in to a live workspace, for a command that needs the passphrase once more.
    pub async fn with_passphrase(&self) -> Result<(Session, SecretString)> {
        self.sign_in_live(&self.open().await?).await
    }

    /// The passphrase is empty in practice.
    pub async fn admin_with_passphrase(&self) -> Result<(Session, SecretString)> {
        self.sign_in_keeping_passphrase(practice::ADMIN).await
    }

    async fn sign_in(&self, in_practice: &str) -> Result<Session> {
        Ok(self.sign_in_keeping_passphrase(in_practice).await?.0)
    }

    async fn sign_in_keeping_passphrase(
        &self,
        in_practice: &str,
    ) -> Result<(Session, SecretString)> {
        let desk = self.open().await?;
        if desk.kind() == WorkspaceKind::Practice {
            let session =
                people::sign_in(&desk, self.person().unwrap_or(in_practice), None).await?;
            return Ok((session, SecretString::default()));
        }
        self.sign_in_live(&desk).await
    }

    async fn sign_in_live(&self, desk: &Desk) -> Result<(Session, SecretString)> {
        let people = if self.person.is_none() { people::names(desk).await? } else { Vec::new() };
        let name = match (self.person(), people.as_slice()) {
            (Some(name), _) => name,
            (None, [only]) => only.as_str(),
            (None, _) => {
                return Err(Code::SignInRequired
                    .because("Say who acts, with --as NAME or COUNTERFOIL_USER."));
            }
        };
        let passphrase = input::passphrase(name)?;
        Ok((people::sign_in(desk, name, Some(passphrase.clone())).await?, passphrase))
    }
}
