//! Passphrases, hashed with Argon2id.

use argon2::password_hash::SaltString;
use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use counterfoil_domain::workspace::{Actor, Duty, Person, WorkspaceEvent, WorkspaceKind};
use counterfoil_domain::{Code, Error, Name, Result};
use counterfoil_store::Credential;
use secrecy::{ExposeSecret, SecretString};

use crate::{Desk, Session};

const LENGTH: std::ops::RangeInclusive<usize> = 8..=1024;

pub(crate) async fn hash(passphrase: SecretString) -> Result<Credential> {
    if !LENGTH.contains(&passphrase.expose_secret().chars().count()) {
        let (least, most) = LENGTH.into_inner();
        return Err(
            Code::InvalidInput.because(format!("A passphrase has {least} to {most} characters."))
        );
    }
    let hashed = tokio::task::spawn_blocking(move || {
        let salt = SaltString::encode_b64(uuid::Uuid::new_v4().as_bytes()).ok()?;
        let hash = Argon2::default().hash_password(passphrase.expose_secret().as_bytes(), &salt);
        let hash = hash.ok()?.to_string();
        Some(Credential { hash, passphrase })
    });
    hashed
        .await
        .ok()
        .flatten()
        .ok_or_else(|| Code::Io.because("The passphrase could not be hashed."))
}

pub(crate) fn wrong_passphrase(name: &Name) -> Error {
    Code::WrongPassphrase.because(format!("That is not {name}'s passphrase."))
}

pub(crate) async fn verify(passphrase: SecretString, hash: Option<String>) -> bool {
    let Some(hash) = hash else { return false };
    let verified = tokio::task::spawn_blocking(move || {
        let typed = passphrase.expose_secret().as_bytes();
        PasswordHash::new(&hash).and_then(|hash| Argon2::default().verify_password(typed, &hash))
    });
    matches!(verified.await, Ok(Ok(())))
}

impl Desk {
    /// A practice workspace asks for no passphrase. In a team, the session has a desk of its own.
    pub async fn sign_in(&self, name: &str, passphrase: Option<SecretString>) -> Result<Session> {
        let missing = || Code::SignInRequired.because(format!("{name} needs a passphrase."));
        if self.is_team() {
            return self.sign_in_as_member(name, passphrase.ok_or_else(missing)?).await;
        }
        let person = self.workspace().await?.state.person(name)?.name.clone();
        if self.kind() == WorkspaceKind::Live {
            self.check_passphrase(&person, passphrase.ok_or_else(missing)?).await?;
        }
        let session = Session { desk: self.clone(), actor: Actor::Person(person) };
        session.require(Duty::Read).await?;
        Ok(session)
    }

    async fn check_passphrase(&self, name: &Name, passphrase: SecretString) -> Result<()> {
        let may_try = async || {
            let (workspace, now) = (self.workspace().await?, self.now().await?);
            let person = workspace.state.person(name.as_str())?;
            person.may_try_passphrase(now).map(|()| person.wrong_passphrases)
        };
        may_try().await?;
        let right = verify(passphrase, self.0.store.credential(name).await?).await;
        // Asked again before any answer is given, so that guessing side by side gains nothing.
        let wrong_before = may_try().await?;
        let person = name.clone();
        if right {
            if wrong_before > 0 {
                let (actor, event) =
                    (Actor::Person(name.clone()), WorkspaceEvent::SignedIn { person });
                self.change_workspace(&actor, None, |_, _| Ok(event.clone())).await?;
            }
            return Ok(());
        }
        tracing::warn!("wrong passphrase");
        let event = WorkspaceEvent::WrongPassphrase { person };
        self.change_workspace(&Actor::Host, None, |_, _| Ok(event.clone())).await?;
        Err(wrong_passphrase(name))
    }
}

impl Session {
    pub async fn person(&self) -> Result<Person> {
        self.require(Duty::Read).await
    }
}
