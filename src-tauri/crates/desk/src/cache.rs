//! Loads streams, verifying each chain, and keeps the latest few states.

use std::collections::VecDeque;
use std::sync::Arc;

use counterfoil_domain::case::{Case, Terms};
use counterfoil_domain::journal::{Document, Entry, Head, Record, Stream};
use counterfoil_domain::run::Setup;
use counterfoil_domain::workspace::{Workspace, WorkspaceEvent};
use counterfoil_facts::text::shorten;
use counterfoil_facts::{CaseId, Code, Digest, Result, Time};
use counterfoil_store::Store;
use parking_lot::Mutex;

use crate::Desk;

const CASES_CACHED: usize = 32;

/// A case as of its head.
#[derive(Clone)]
pub(crate) struct Loaded {
    pub state: Case,
    pub head: Head,
}

impl Loaded {
    /// Verifies and applies the records that come next.
    pub fn extended(mut self: Arc<Self>, records: &[Record]) -> Result<Arc<Self>> {
        let stream = Stream::Case(self.state.id.clone());
        for record in records {
            let Self { state, head } = Arc::make_mut(&mut self);
            state.apply(&head.open(&stream, record)?);
        }
        Ok(self)
    }
}

/// The workspace, with the documents that follow from its settings.
pub(crate) struct Current {
    pub state: Workspace,
    pub head: Head,
    pub terms: Document,
    pub claude: Document,
    pub playbook: Document,
}

/// What has been read before. Every use first catches up with the store, so it is never stale.
#[derive(Default)]
pub(crate) struct Cache {
    workspace: Mutex<Option<Arc<Current>>>,
    cases: Mutex<VecDeque<Arc<Loaded>>>,
    setup: Mutex<Option<(Digest, Arc<Setup>)>>,
}

impl Cache {
    pub async fn workspace(&self, store: &dyn Store) -> Result<Option<Arc<Current>>> {
        let known = self.workspace.lock().clone();
        let mut head = known.as_ref().map(|known| known.head.clone()).unwrap_or_default();
        let records = store.read(&Stream::Workspace, head.seq).await?;
        if records.is_empty() {
            return Ok(known);
        }
        let mut state = known.map(|known| known.state.clone());
        for record in &records {
            let Entry { at, event, .. } = head.open(&Stream::Workspace, record)?;
            match (&mut state, event) {
                (Some(state), event) => state.apply(at, &event)?,
                (None, WorkspaceEvent::Created { id, mode }) => {
                    state = Some(Workspace::new(id, mode))
                }
                (None, _) => return Err(Code::Damaged.because("The workspace has no first event.")),
            }
        }
        let current = state.map(|state| {
            let settings = &state.settings;
            let prompt = counterfoil_claude::prompt(&settings.wording, &settings.help_domains);
            Arc::new(Current {
                terms: Document::of(&Terms::of(settings)),
                claude: Document::of(&Setup::Claude(prompt)),
                playbook: Document::of(&Setup::Playbook(settings.wording.clone())),
                state,
                head,
            })
        });
        self.workspace.lock().clone_from(&current);
        Ok(current)
    }

    pub fn remember(&self, case: Arc<Loaded>) {
        let mut cases = self.cases.lock();
        cases.retain(|other| other.state.id != case.state.id);
        cases.truncate(CASES_CACHED - 1);
        cases.push_front(case);
    }
}

impl Desk {
    pub async fn now(&self) -> Result<Time> {
        self.0.store.now().await
    }

    pub(crate) async fn workspace(&self) -> Result<Arc<Current>> {
        let current = self.0.cache.workspace(&*self.0.store).await?;
        current.ok_or_else(|| crate::home::no_workspace(self.home()))
    }

    /// A case's state, with its chain verified.
    pub(crate) async fn load(&self, id: &CaseId) -> Result<Arc<Loaded>> {
        let known = self.0.cache.cases.lock().iter().find(|it| it.state.id == *id).cloned();
        let stream = Stream::Case(id.clone());
        let known = known.unwrap_or_else(|| blank(id));
        let records = match id.as_str().starts_with(Stream::CASE_PREFIX) {
            true => self.0.store.read(&stream, known.head.seq).await?,
            false => Vec::new(),
        };
        // What was read before an erasure still holds the words.
        let loaded = match records.iter().any(|record| record.kind == "erased") {
            true => blank(id).extended(&self.0.store.read(&stream, 0).await?)?,
            false => known.extended(&records)?,
        };
        if loaded.head.seq == 0 {
            let id = shorten(id.as_str(), 64);
            return Err(Code::NotFound.because(format!(
                "There is no case {id:?}. A case's id begins case_, and the inbox and `case list` show them."
            )));
        }
        self.0.cache.remember(loaded.clone());
        Ok(loaded)
    }

    /// `None` if it is missing, or no longer has its digest.
    pub(crate) async fn document(&self, digest: &Digest) -> Result<Option<Document>> {
        let stored = self.0.store.document(digest).await?.map(Document::from_json);
        Ok(stored.filter(|document| document.digest == *digest))
    }

    /// What a conversation began with.
    pub(crate) async fn setup(&self, digest: &Digest) -> Result<Arc<Setup>> {
        if let Some((_, setup)) = self.0.cache.setup.lock().as_ref().filter(|it| it.0 == *digest) {
            return Ok(setup.clone());
        }
        let intact = self.document(digest).await?;
        let setup: Arc<Setup> = intact
            .and_then(|document| serde_json::from_str(&document.json).ok())
            .ok_or_else(|| {
                Code::Damaged
                    .because("The prompt that this conversation began with is missing or changed.")
            })?;
        *self.0.cache.setup.lock() = Some((digest.clone(), setup.clone()));
        Ok(setup)
    }

    /// A case's whole journal.
    pub(crate) async fn records(&self, id: &CaseId) -> Result<Vec<Record>> {
        self.load(id).await?;
        self.0.store.read(&Stream::Case(id.clone()), 0).await
    }
}

pub(crate) fn blank(id: &CaseId) -> Arc<Loaded> {
    Arc::new(Loaded { state: Case::new(id.clone()), head: Head::default() })
}
