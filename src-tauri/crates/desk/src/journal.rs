//! Between the rules and the store: decide, commit, and decide again on a conflict.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::case::Case;
use counterfoil_domain::decide::{Command, Effect};
use counterfoil_domain::events::Setup;
use counterfoil_domain::journal::{Actor, Entry, Head, Record, Stream};
use counterfoil_domain::rules::{Context, customer};
use counterfoil_domain::workspace::{Workspace, WorkspaceEvent};
use counterfoil_facts::{CaseId, Code, DeskId, Digest, Name, Result, Time};
use counterfoil_ports::{
    Commit, Credential, Lease, Outbox, PromptMaker, Random, Store, WriteQuery,
};
use serde::Serialize;
use tokio::time::{Instant, sleep};

use crate::cache::{Cache, Current, Loaded};
use crate::situation::Situation;

const TRIES_ON_CONFLICT: u64 = 30;

/// Clones share what they have read.
#[derive(Clone)]
pub struct Journal {
    pub store: Arc<dyn Store>,
    pub desk: DeskId,
    pub(crate) sharing: Option<Sharing>,
    pub(crate) random: Arc<dyn Random>,
    prompt: PromptMaker,
    cache: Arc<Cache>,
}

/// What a desk has when others write to the same store.
#[derive(Clone)]
pub struct Sharing {
    /// Nothing leaves without its entry here, whatever the store says.
    pub outbox: Arc<dyn Outbox>,
    /// The only person in whose name the store takes anything from this desk.
    pub login: Option<Name>,
}

/// Which case a decision is about.
#[derive(Clone, Copy)]
pub(crate) enum About<'a> {
    Case(&'a CaseId),
    /// The indexes are made from the state, so for an erasure that has to be wordless already.
    Wordless(&'a CaseId),
    NewCase,
}

pub(crate) struct Committed {
    pub case: Arc<Loaded>,
    /// Of the last command.
    pub effect: Effect,
    /// Whether any event came of them.
    pub is_new: bool,
}

impl Journal {
    pub fn new(
        store: Arc<dyn Store>,
        desk: DeskId,
        sharing: Option<Sharing>,
        random: Arc<dyn Random>,
        prompt: PromptMaker,
    ) -> Self {
        Self { store, desk, sharing, random, prompt, cache: Arc::default() }
    }

    pub async fn now(&self) -> Result<Time> {
        self.store.now().await
    }

    pub async fn workspace(&self) -> Result<Arc<Current>> {
        let current = self.cache.workspace(&*self.store, self.prompt).await?;
        current.ok_or_else(|| Code::NoWorkspace.because("The store holds no workspace."))
    }

    /// A case's state, with its chain verified.
    pub async fn load(&self, id: &CaseId) -> Result<Arc<Loaded>> {
        self.cache.case(&*self.store, id).await
    }

    /// A case's whole journal.
    pub(crate) async fn records(&self, id: &CaseId) -> Result<Vec<Record>> {
        self.load(id).await?;
        self.store.read(&Stream::Case(id.clone()), 0).await
    }

    /// What a conversation began with.
    pub(crate) async fn setup(&self, digest: &Digest) -> Result<Arc<Setup>> {
        self.cache.setup(&*self.store, digest).await
    }

    pub fn login(&self) -> Option<Actor> {
        self.sharing.as_ref()?.login.clone().map(Actor::Person)
    }

    /// `None` if someone else still holds it after `patience`.
    pub async fn lease(&self, name: &str, patience: Duration) -> Result<Option<Lease>> {
        let deadline = Instant::now() + patience;
        loop {
            match self.store.lease(name).await? {
                None if Instant::now() < deadline => sleep(Duration::from_millis(25)).await,
                lease => return Ok(lease),
            }
        }
    }

    /// Looks at a case without changing it.
    pub(crate) async fn inspect<T>(
        &self,
        id: &CaseId,
        actor: &Actor,
        look: impl FnOnce(&Case, &Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let situation = self.situation(self.load(id).await?, BTreeSet::new()).await?;
        look(&situation.case.state, &situation.context(actor))
    }

    /// Commits a command of the desk's own.
    pub(crate) async fn give(&self, id: &CaseId, command: Command) -> Result<Committed> {
        self.commit(About::Case(id), &Actor::Host, |_, _| Ok(vec![command.clone()]), |_| Ok(()))
            .await
    }

    /// Commits all that comes of some commands, or nothing. They are chosen and decided again
    /// whenever what they rested on has moved. `before_commit` is shown the case as it is about to be
    /// stored, for what has to be on this desk's own record first.
    pub(crate) async fn commit(
        &self,
        about: About<'_>,
        actor: &Actor,
        commands: impl Fn(&Case, &Context<'_>) -> Result<Vec<Command>>,
        before_commit: impl Fn(&Case) -> Result<()>,
    ) -> Result<Committed> {
        let mut keys = BTreeSet::new();
        let mut tries = 0;
        loop {
            let case = match about {
                About::Case(id) => self.load(id).await?,
                About::Wordless(id) => Loaded::wordless(&*self.store, id).await?,
                About::NewCase => {
                    Loaded::blank(&format!("{}{}", Stream::CASE_PREFIX, self.random.hex(10)).into())
                }
            };
            let situation = self.situation(case, keys).await?;
            let commands = commands(&situation.case.state, &situation.context(actor))?;
            let pending = situation.decide(actor, commands, &*self.random)?;
            let is_new = pending.commit.is_some();
            let committed =
                Committed { case: Arc::new(pending.case), effect: pending.effect, is_new };
            let Some(commit) = pending.commit else { return Ok(committed) };
            keys = pending.keys;
            before_commit(&committed.case.state)?;
            match self.store.commit(commit).await {
                Err(error) if error.code == Code::Conflict && back_off(&mut tries).await => {}
                outcome => {
                    outcome?;
                    self.cache.remember(committed.case.clone());
                    return Ok(committed);
                }
            }
        }
    }

    /// `keys` are those that an earlier try brought to light.
    async fn situation(
        &self,
        case: Arc<Loaded>,
        mut keys: BTreeSet<String>,
    ) -> Result<Situation<'_>> {
        let own_keys = customer::customer_keys(&case.state);
        keys.extend(own_keys.iter().cloned());
        let query = WriteQuery::Customer { keys: keys.clone(), except: case.state.id.clone() };
        Ok(Situation {
            elsewhere: self.store.writes(query).await?,
            workspace: self.workspace().await?,
            now: self.now().await?,
            desk: &self.desk,
            shared: self.sharing.is_some(),
            case,
            own_keys,
            keys,
        })
    }

    /// Commits one event to the workspace's own stream, with a passphrase if it sets one.
    pub async fn change_workspace(
        &self,
        actor: &Actor,
        credential: Option<&Credential>,
        decide: impl Fn(&Workspace, Time) -> Result<WorkspaceEvent>,
    ) -> Result<()> {
        let mut tries = 0;
        loop {
            let current = self.workspace().await?;
            let now = self.now().await?;
            let event = decide(&current.state, now)?;
            let credential = match &event {
                WorkspaceEvent::PersonAdded { person, .. }
                | WorkspaceEvent::PassphraseSet { person } => {
                    credential.map(|it| (person.clone(), it.clone()))
                }
                _ => None,
            };
            let mut head = current.head.clone();
            match self.append(Stream::Workspace, &mut head, actor, vec![event], credential).await {
                Err(error) if error.code == Code::Conflict && back_off(&mut tries).await => {}
                outcome => return outcome.map(drop),
            }
        }
    }

    /// Adds events to a stream that is no case's, and moves `head` past them once they are stored.
    pub async fn append<E: Serialize>(
        &self,
        stream: Stream,
        head: &mut Head,
        actor: &Actor,
        events: Vec<E>,
        credential: Option<(Name, Credential)>,
    ) -> Result<Vec<Entry<E>>> {
        let at = self.now().await?;
        let entries: Vec<_> =
            events.into_iter().map(|event| Entry { actor: actor.clone(), at, event }).collect();
        let mut next = head.clone();
        let records = entries.iter().map(|entry| next.seal(&stream, entry, || self.random.hex(32)));
        let records = records.collect::<Result<_>>()?;
        self.store
            .commit(Commit { stream, records, documents: Vec::new(), case: None, credential })
            .await?;
        *head = next;
        Ok(entries)
    }
}

/// Waits a little longer each time. Returns whether to try again.
async fn back_off(tries: &mut u64) -> bool {
    if *tries > 0 {
        tokio::time::sleep(Duration::from_millis(fastrand::u64(..=*tries * 2))).await;
    }
    *tries += 1;
    *tries < TRIES_ON_CONFLICT
}
