//! One person, signed in at a desk.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use counterfoil_domain::case::Case;
use counterfoil_domain::decide::Command;
use counterfoil_domain::journal::Actor;
use counterfoil_domain::rules::Context;
use counterfoil_domain::workspace::{Duty, Person, Workspace, WorkspaceEvent};
use counterfoil_facts::{CaseId, Code, Name, Result, Time};
use counterfoil_ports::Credential;

use crate::journal::{About, Committed, Journal};

/// Every call checks the person's role afresh, so a change of role holds at once. A disabling ends
/// the sign-in for good, and so does a passphrase that was set anywhere else.
#[derive(Clone)]
pub struct Seat {
    journal: Journal,
    pub actor: Actor,
    /// How many events the workspace had at the sign-in.
    began: u64,
    /// The same, when they last showed their passphrase or chose it here.
    proved: Arc<AtomicU64>,
}

impl Seat {
    /// The caller has made sure that it is them.
    pub(crate) async fn take(journal: Journal, person: Name) -> Result<Self> {
        let began = journal.workspace().await?.state.seq;
        let proved = Arc::new(AtomicU64::new(began));
        let seat = Self { journal, actor: Actor::Person(person), began, proved };
        seat.require(Duty::Read).await?;
        Ok(seat)
    }

    pub async fn person(&self) -> Result<Person> {
        self.require(Duty::Read).await
    }

    /// The person, if they have the duty.
    pub async fn require(&self, duty: Duty) -> Result<Person> {
        let workspace = self.journal.workspace().await?;
        self.require_in(&workspace.state, duty, self.journal.now().await?).cloned()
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
    fn require_unbroken(&self, workspace: &Workspace) -> Result<()> {
        let person = self.actor.name().and_then(|name| workspace.person(name.as_str()).ok());
        let Some(person) = person.filter(|it| !it.disabled) else { return Ok(()) };
        let why = if person.was_disabled_since(self.began) {
            "was disabled for a time"
        } else if person.has_new_passphrase_since(self.proved.load(Ordering::SeqCst)) {
            "has a new passphrase"
        } else {
            return Ok(());
        };
        Err(Code::SignInRequired
            .because(format!("{} {why}, and has to sign in again.", person.name)))
    }

    /// This sign-in goes on, and the person's others end.
    pub(crate) async fn set_own_passphrase(&self, credential: &Credential) -> Result<()> {
        let before = self.proved.load(Ordering::SeqCst);
        let prove = |seq| self.proved.store(seq, Ordering::SeqCst);
        let decide = |workspace: &Workspace, now| {
            prove(before);
            let person = self.require_in(workspace, Duty::Read, now)?.name.clone();
            // Ahead of the commit, since other calls on this seat may see that first.
            prove(workspace.seq + 1);
            Ok(WorkspaceEvent::PassphraseSet { person })
        };
        let set = self.journal.change_workspace(&self.actor, Some(credential), decide).await;
        set.inspect_err(|_| prove(before))
    }

    pub(crate) async fn inspect<T>(
        &self,
        id: &CaseId,
        look: impl FnOnce(&Case, &Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let as_reader = |case: &Case, cx: &Context<'_>| {
            self.require_in(cx.workspace, Duty::Read, cx.now)?;
            look(case, cx)
        };
        self.journal.inspect(id, &self.actor, as_reader).await
    }

    pub(crate) async fn give(&self, id: &CaseId, command: Command) -> Result<Committed> {
        self.give_noting(id, command, |_| Ok(())).await
    }

    /// `note` sees the case as the command leaves it, just before that is committed.
    pub(crate) async fn give_noting(
        &self,
        id: &CaseId,
        command: Command,
        note: impl Fn(&Case) -> Result<()>,
    ) -> Result<Committed> {
        self.commit(About::Case(id), |_| Ok(vec![command.clone()]), note).await
    }

    /// See [`Journal::commit`].
    pub(crate) async fn commit(
        &self,
        about: About<'_>,
        commands: impl Fn(&Case) -> Result<Vec<Command>>,
        before_commit: impl Fn(&Case) -> Result<()>,
    ) -> Result<Committed> {
        let while_signed_in = |case: &Case, cx: &Context<'_>| {
            self.require_unbroken(cx.workspace)?;
            commands(case)
        };
        self.journal.commit(about, &self.actor, while_signed_in, before_commit).await
    }

    /// Commits the first commands of a new case.
    pub(crate) async fn open(&self, commands: Vec<Command>) -> Result<CaseId> {
        let opened = self.commit(About::NewCase, |_| Ok(commands.clone()), |_| Ok(())).await?;
        Ok(opened.case.state.id.clone())
    }
}
