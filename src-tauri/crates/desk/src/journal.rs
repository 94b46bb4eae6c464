//! Between the pure domain and the store: decide, commit, and decide again on a conflict.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::case::{Case, Change, Context, Event};
use counterfoil_domain::journal::{Document, Entry, Head, Record, Stream};
use counterfoil_domain::workspace::{Actor, Duty, Person, Workspace, WorkspaceEvent};
use counterfoil_domain::writes::WriteRow;
use counterfoil_facts::text::json;
use counterfoil_facts::{CaseId, Code, Name, Result, Time};
use counterfoil_store::{CaseCommit, Commit, Credential, Guard, Store, WriteQuery};
use serde::Serialize;

use crate::cache::{Current, Loaded, blank};
use crate::{Desk, Session, random_hex};

const TRIES_ON_CONFLICT: u64 = 30;

/// All that one decision about a case may depend on.
struct Situation {
    workspace: Arc<Current>,
    case: Arc<Loaded>,
    own_keys: BTreeSet<String>,
    /// Those too that an earlier try brought to light.
    keys: BTreeSet<String>,
    elsewhere: Vec<WriteRow>,
    now: Time,
}

impl Situation {
    fn context<'a>(&'a self, desk: &'a Desk, actor: &'a Actor) -> Context<'a> {
        Context {
            now: self.now,
            actor,
            desk: &desk.0.id,
            workspace: &self.workspace.state,
            terms: &self.workspace.terms.digest,
            elsewhere: &self.elsewhere,
            entropy: uuid::Uuid::new_v4().as_u128(),
        }
    }
}

impl Desk {
    async fn situation(&self, case: Arc<Loaded>, mut keys: BTreeSet<String>) -> Result<Situation> {
        let own_keys = case.state.customer_keys();
        keys.extend(own_keys.iter().cloned());
        let query = WriteQuery::Customer { keys: keys.clone(), except: case.state.id.clone() };
        let elsewhere = self.0.store.writes(query).await?;
        let (workspace, now) = (self.workspace().await?, self.now().await?);
        Ok(Situation { workspace, case, own_keys, keys, elsewhere, now })
    }

    /// Looks at a case without changing it.
    pub(crate) async fn inspect<T>(
        &self,
        id: &CaseId,
        actor: &Actor,
        look: impl FnOnce(&Case, &Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let situation = self.situation(self.load(id).await?, BTreeSet::new()).await?;
        look(&situation.case.state, &situation.context(self, actor))
    }

    /// Commits one decision. `decide` runs again whenever what it rested on has moved.
    pub(crate) async fn change<T>(
        &self,
        id: &CaseId,
        actor: &Actor,
        decide: impl Fn(&mut Change<'_>, &Current) -> Result<T>,
    ) -> Result<T> {
        self.decide(|| self.load(id), actor, decide).await
    }

    /// Commits the first decision of a new case.
    pub(crate) async fn create_case(
        &self,
        actor: &Actor,
        decide: impl Fn(&mut Change<'_>, &Current) -> Result<()>,
    ) -> Result<CaseId> {
        let fresh =
            || async { Ok(blank(&format!("{}{}", Stream::CASE_PREFIX, random_hex(10)).into())) };
        self.decide(fresh, actor, |change, current| {
            decide(change, current).map(|()| change.case().id.clone())
        })
        .await
    }

    /// Decides and commits, about the case that `case` gives afresh for each try.
    pub(crate) async fn decide<T, F: Future<Output = Result<Arc<Loaded>>>>(
        &self,
        case: impl Fn() -> F,
        actor: &Actor,
        decide: impl Fn(&mut Change<'_>, &Current) -> Result<T>,
    ) -> Result<T> {
        let (mut keys, mut tries) = (BTreeSet::new(), 0);
        loop {
            let situation = self.situation(case().await?, keys.clone()).await?;
            match self.try_change(&situation, actor, &decide, &mut keys).await {
                Err(error) if error.code == Code::Conflict && back_off(&mut tries).await => {}
                outcome => return outcome,
            }
        }
    }

    async fn try_change<T>(
        &self,
        situation: &Situation,
        actor: &Actor,
        decide: impl Fn(&mut Change<'_>, &Current) -> Result<T>,
        known_keys: &mut BTreeSet<String>,
    ) -> Result<T> {
        let (before, workspace) = (&situation.case.state, &*situation.workspace);
        let mut change = Change::new(before.clone(), situation.context(self, actor));
        let value = decide(&mut change, workspace)?;
        let (after, entries) = change.finish();
        if entries.is_empty() {
            return Ok(value);
        }
        // The decision may itself have shown whose case this is. If that brings in other writes,
        // the guard fails, and the next try knows of them from the start.
        let (keys, search_text) = (after.customer_keys(), after.search_text());
        known_keys.extend(situation.keys.union(&keys).cloned());
        let guard = Guard {
            workspace_seq: workspace.head.seq,
            customer_keys: known_keys.clone(),
            revisions: situation.elsewhere.iter().map(|write| write.revision).sum(),
        };
        let rows = |case: &Case| case.writes.iter().map(|it| it.row(&case.id)).collect::<Vec<_>>();
        let (old_writes, mut writes) = (rows(before), rows(&after));
        writes.retain(|row| !old_writes.contains(row));
        let referred = |document: &&Document| {
            entries.iter().any(|entry| entry.event.document() == Some(&document.digest))
        };
        let erases = entries.iter().any(|entry| entry.event == Event::Erased);
        let documents = [&workspace.terms, &workspace.claude, &workspace.playbook];
        let (stream, mut head) = (Stream::Case(after.id.clone()), situation.case.head.clone());
        let commit = Commit {
            records: seal(&mut head, &stream, &entries)?,
            stream,
            documents: documents.into_iter().filter(referred).cloned().collect(),
            credential: None,
            case: Some(CaseCommit {
                guard,
                row: after.row(),
                wants_resuming: after.wants_resuming(),
                writes,
                keys: (erases || keys != situation.own_keys).then_some(keys),
                search_text: (erases || search_text != before.search_text()).then_some(search_text),
                sources: &after.origin.sources - &before.origin.sources,
                summary: Some(json(&after.summary())),
                erases,
            }),
        };
        self.0.store.commit(commit).await?;
        self.0.cache.remember(Arc::new(Loaded { state: after, head }));
        Ok(value)
    }

    /// Commits one event to the workspace's own stream, with a passphrase if it sets one.
    pub(crate) async fn change_workspace(
        &self,
        actor: &Actor,
        credential: Option<&Credential>,
        decide: impl Fn(&Workspace, Time) -> Result<WorkspaceEvent>,
    ) -> Result<()> {
        let mut tries = 0;
        loop {
            let (current, now) = (self.workspace().await?, self.now().await?);
            let event = decide(&current.state, now)?;
            let credential = match &event {
                WorkspaceEvent::PersonAdded { person, .. }
                | WorkspaceEvent::PassphraseSet { person } => {
                    credential.map(|it| (person.clone(), it.clone()))
                }
                _ => None,
            };
            let end = (Stream::Workspace, &mut current.head.clone());
            match append(&*self.0.store, end, actor, vec![event], credential).await {
                Err(error) if error.code == Code::Conflict && back_off(&mut tries).await => {}
                outcome => return outcome.map(drop),
            }
        }
    }
}

impl Session {
    /// The signed-in person, if they have the duty.
    pub async fn require(&self, duty: Duty) -> Result<Person> {
        let (workspace, now) = (self.desk.workspace().await?, self.desk.now().await?);
        self.require_in(&workspace.state, duty, now).cloned()
    }

    pub(crate) async fn change<T>(
        &self,
        id: &CaseId,
        decide: impl Fn(&mut Change<'_>) -> Result<T>,
    ) -> Result<T> {
        self.desk
            .change(id, &self.actor, |change, current| {
                self.require_unbroken(&current.state).and_then(|()| decide(change))
            })
            .await
    }

    pub(crate) async fn inspect<T>(
        &self,
        id: &CaseId,
        look: impl FnOnce(&Case, &Context<'_>) -> Result<T>,
    ) -> Result<T> {
        self.desk
            .inspect(id, &self.actor, |case, cx| {
                self.require_in(cx.workspace, Duty::Read, cx.now)?;
                look(case, cx)
            })
            .await
    }
}

/// Adds events to a stream that is no case's, and moves `head` past them once they are stored.
pub(crate) async fn append<E: Serialize>(
    store: &dyn Store,
    (stream, head): (Stream, &mut Head),
    actor: &Actor,
    events: Vec<E>,
    credential: Option<(Name, Credential)>,
) -> Result<Vec<Entry<E>>> {
    let (at, mut next) = (store.now().await?, head.clone());
    let entries: Vec<_> =
        events.into_iter().map(|event| Entry { actor: actor.clone(), at, event }).collect();
    let records = seal(&mut next, &stream, &entries)?;
    store.commit(Commit { stream, records, documents: Vec::new(), case: None, credential }).await?;
    *head = next;
    Ok(entries)
}

fn seal<E: Serialize>(
    head: &mut Head,
    stream: &Stream,
    entries: &[Entry<E>],
) -> Result<Vec<Record>> {
    entries.iter().map(|entry| head.seal(stream, entry, || random_hex(32))).collect()
}

/// Waits a little longer each time. Returns whether to try again.
async fn back_off(tries: &mut u64) -> bool {
    if *tries > 0 {
        tokio::time::sleep(Duration::from_millis(fastrand::u64(..=*tries * 2))).await;
    }
    *tries += 1;
    *tries < TRIES_ON_CONFLICT
}
