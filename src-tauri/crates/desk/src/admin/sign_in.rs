//! Sessions, and the passphrases that begin them, hashed with Argon2id.

use argon2::password_hash::SaltString;
use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use counterfoil_domain::workspace::{
    Actor, Duty, Person, Workspace, WorkspaceEvent, WorkspaceKind,
};
use counterfoil_facts::{Code, Error, Name, Result, Time};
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
        self.begin_session(person).await
    }

    pub(crate) async fn begin_session(&self, person: Name) -> Result<Session> {
        let began = self.workspace().await?.state.seq;
        let session = Session { desk: self.clone(), actor: Actor::Person(person), began };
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

    /// An admin sets someone else's.
    pub async fn set_passphrase(&self, name: &str, passphrase: SecretString) -> Result<()> {
        let hash = hash(passphrase).await?;
        let decide = |workspace: &Workspace, now| {
            let person = workspace.person(name)?.name.clone();
            if self.actor.name() == Some(&person) {
                return Err(Code::SignInRequired
                    .because("To change your own passphrase, give the present one too."));
            }
            self.require_in(workspace, Duty::Administer, now)?;
            Ok(WorkspaceEvent::PassphraseSet { person })
        };
        self.desk.change_workspace(&self.actor, Some(&hash), decide).await
    }

    /// One's own. An open window is no proof of who sits at it, so a wrong `old` counts as a guess.
    pub async fn change_passphrase(&self, old: SecretString, new: SecretString) -> Result<()> {
        let (person, hash) = (self.person().await?.name, hash(new).await?);
        self.desk.sign_in(person.as_str(), Some(old)).await?;
        let decide = |workspace: &Workspace, now| {
            self.require_in(workspace, Duty::Read, now)?;
            Ok(WorkspaceEvent::PassphraseSet { person: person.clone() })
        };
        self.desk.change_workspace(&self.actor, Some(&hash), decide).await
    }

    pub(crate) fn require_in<'a>(
        &self,
        workspace: &'a Workspace,
        duty: Duty,
        now: Time,
    ) -> Result<&'a Person> {
        self.require_unbroken(workspace)?;
        workspace.require(&self.actor, duty, now)
    }

    /// Enabling a person again does not bring back the sessions that they had.
    pub(crate) fn require_unbroken(&self, workspace: &Workspace) -> Result<()> {
        let person = self.actor.name().and_then(|name| workspace.person(name.as_str()).ok());
        match person.filter(|it| !it.disabled && it.was_disabled_since(self.began)) {
            None => Ok(()),
            Some(Person { name, .. }) => Err(Code::SignInRequired
                .because(format!("{name} was disabled for a time, and has to sign in again."))),
        }
    }
}
