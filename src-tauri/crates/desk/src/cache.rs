//! Loads streams, verifying each chain, and keeps the latest few states.

use std::collections::VecDeque;
use std::sync::Arc;

use counterfoil_domain::case::Case;
use counterfoil_domain::events::{Setup, Terms};
use counterfoil_domain::journal::{Document, Entry, Head, Record, Stream};
use counterfoil_domain::workspace::{Workspace, WorkspaceEvent};
use counterfoil_facts::text::shorten;
use counterfoil_facts::{CaseId, Code, Digest, Result};
use counterfoil_ports::{PromptMaker, Store};
use parking_lot::Mutex;

const CASES_CACHED: usize = 32;

/// A case as of its head.
#[derive(Clone)]
pub struct Loaded {
    pub state: Case,
    pub head: Head,
}

impl Loaded {
    pub fn blank(id: &CaseId) -> Arc<Self> {
        Arc::new(Self { state: Case::new(id.clone()), head: Head::default() })
    }

    /// The case as it would be with every word erased.
    pub async fn wordless(store: &dyn Store, id: &CaseId) -> Result<Arc<Self>> {
        let records = store.read(&Stream::Case(id.clone()), 0).await?.into_iter();
        let bare: Vec<_> = records.map(|record| Record { erasable: None, ..record }).collect();
        Self::blank(id).extended(&bare)
    }

    /// Verifies and applies the records that come next.
    pub fn extended(mut self: Arc<Self>, records: &[Record]) -> Result<Arc<Self>> {
        let stream = Stream::Case(self.state.id.clone());
        for record in records {
            let Self { state, head } = Arc::make_mut(&mut self);
            state.apply(&head.open(&stream, record)?)?;
        }
        Ok(self)
    }
}

/// The workspace, with the documents that follow from its settings.
pub struct Current {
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
    pub async fn workspace(
        &self,
        store: &dyn Store,
        prompt: PromptMaker,
    ) -> Result<Option<Arc<Current>>> {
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
        let Some(state) = state else { return Ok(None) };
        let settings = &state.settings;
        let prompt = prompt(&settings.wording.tone, &settings.help_domains)?;
        let current = Some(Arc::new(Current {
            terms: Document::of(&Terms::of(settings))?,
            claude: Document::of(&Setup::Claude(Box::new(prompt)))?,
            playbook: Document::of(&Setup::Playbook {})?,
            state,
            head,
        }));
        self.workspace.lock().clone_from(&current);
        Ok(current)
    }

    /// A case's state, with its chain verified.
    pub async fn case(&self, store: &dyn Store, id: &CaseId) -> Result<Arc<Loaded>> {
        let known = self.cases.lock().iter().find(|it| it.state.id == *id).cloned();
        let stream = Stream::Case(id.clone());
        let known = known.unwrap_or_else(|| Loaded::blank(id));
        let records = match id.as_str().starts_with(Stream::CASE_PREFIX) {
            true => store.read(&stream, known.head.seq).await?,
            false => Vec::new(),
        };
        // What was read before an erasure still holds the words.
        let loaded = match records.iter().any(|record| record.kind == "erased") {
            true => Loaded::blank(id).extended(&store.read(&stream, 0).await?)?,
            false => known.extended(&records)?,
        };
        if loaded.head.seq == 0 {
            let id = shorten(id.as_str(), 64);
            return Err(Code::NotFound.because(format!(
                "There is no case {id:?}. A case's id begins case_, and the inbox and `case list` show them."
            )));
        }
        self.remember(loaded.clone());
        Ok(loaded)
    }

    /// What a conversation began with.
    pub async fn setup(&self, store: &dyn Store, digest: &Digest) -> Result<Arc<Setup>> {
        if let Some((_, setup)) = self.setup.lock().as_ref().filter(|it| it.0 == *digest) {
            return Ok(setup.clone());
        }
        let intact = document(store, digest).await?;
        let setup: Arc<Setup> = intact
            .and_then(|document| serde_json::from_str(&document.json).ok())
            .ok_or_else(|| {
                Code::Damaged
                    .because("The prompt that this conversation began with is missing or changed.")
            })?;
        *self.setup.lock() = Some((digest.clone(), setup.clone()));
        Ok(setup)
    }

    pub fn remember(&self, case: Arc<Loaded>) {
        let mut cases = self.cases.lock();
        cases.retain(|other| other.state.id != case.state.id);
        cases.truncate(CASES_CACHED - 1);
        cases.push_front(case);
    }
}

/// `None` if it is missing, or no longer has its digest.
pub(crate) async fn document(store: &dyn Store, digest: &Digest) -> Result<Option<Document>> {
    let stored = store.document(digest).await?.map(Document::from_json);
    Ok(stored.filter(|document| document.digest == *digest))
}
