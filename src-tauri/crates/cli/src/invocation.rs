//! Which workspace a command works on, and as whom.

use std::path::{Path, PathBuf};

use counterfoil_desk::{Desk, Homes, Session};
use counterfoil_domain::workspace::WorkspaceKind;
use counterfoil_domain::{Code, Result};
use counterfoil_practice as practice;

use crate::input;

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
        if !counterfoil_desk::exists(&home) {
            practice::create(&home).await?;
        }
        Self::new(Some(home), None)
    }

    /// The same person, at another workspace.
    pub fn at(&self, home: &Path) -> Result<Self> {
        Self::new(Some(home.to_owned()), self.person.clone())
    }

    pub async fn desk(&self) -> Result<Desk> {
        let home = self.homes.require_current()?;
        counterfoil_desk::init_logging(&home);
        practice::open(&home).await
    }

    /// Signs in. Where nobody is named, a practice workspace takes its agent.
    pub async fn agent(&self) -> Result<Session> {
        self.sign_in(practice::AGENT).await
    }

    pub async fn supervisor(&self) -> Result<Session> {
        self.sign_in(practice::SUPERVISOR).await
    }

    pub async fn admin(&self) -> Result<Session> {
        self.sign_in(practice::ADMIN).await
    }

    async fn sign_in(&self, in_practice: &str) -> Result<Session> {
        let desk = self.desk().await?;
        if desk.kind() == WorkspaceKind::Practice {
            return desk.sign_in(self.person.as_deref().unwrap_or(in_practice), None).await;
        }
        let name = match (&self.person, desk.people().await?.as_slice()) {
            (Some(name), _) => name.clone(),
            (None, [only]) => only.name.to_string(),
            (None, _) => {
                return Err(Code::SignInRequired
                    .because("Say who acts, with --as NAME or COUNTERFOIL_USER."));
            }
        };
        let passphrase = match input::passphrase_from_environment() {
            Some(passphrase) => passphrase,
            None if input::interactive() => input::secret(&format!("Passphrase for {name}"))?,
            None => {
                return Err(Code::SignInRequired.because(format!(
                    "There is no terminal to ask for {name}'s passphrase. Set COUNTERFOIL_PASSPHRASE."
                )));
            }
        };
        desk.sign_in(&name, Some(passphrase)).await
    }
}
