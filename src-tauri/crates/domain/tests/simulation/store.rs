//! The journal as a host keeps it: optimistic commits, and one open write for each payment.

use std::collections::{BTreeMap, BTreeSet};

use counterfoil_domain::case::{Case, Change, Context, Event, Terms};
use counterfoil_domain::journal::{Document, Entry};
use counterfoil_domain::replay::{Difference, History, Recorded, replay};
use counterfoil_domain::workspace::{Actor, Workspace, WorkspaceEvent, WorkspaceKind};
use counterfoil_domain::writes::WriteRow;
use counterfoil_facts::{DeskId, Digest, Result, Time};

pub struct Store {
    pub workspace: Workspace,
    pub cases: Vec<Stored>,
    history: History,
    terms: Digest,
    documents: BTreeMap<Digest, Terms>,
}

pub struct Stored {
    pub case: Case,
    pub rows: Vec<WriteRow>,
    pub journal: Vec<Entry<Event>>,
    keys: BTreeSet<String>,
    /// The other cases that share a key.
    peers: Vec<usize>,
}

/// Who runs a command, on which case, and when.
pub struct Caller<'a> {
    pub case: usize,
    pub actor: &'a Actor,
    pub desk: &'a DeskId,
    pub now: Time,
    pub entropy: u128,
}

/// A change that has been decided and not yet committed.
pub struct Decision {
    pub now: Time,
    index: usize,
    case: Case,
    entries: Vec<Entry<Event>>,
    seen: (usize, u64, u64),
}

impl Store {
    pub fn new(cases: usize) -> Self {
        let stored = |n| {
            let (rows, journal, keys, peers) = Default::default();
            Stored { case: Case::new(format!("case_{n}").into()), rows, journal, keys, peers }
        };
        let (id, mode) = ("ws".to_owned(), WorkspaceKind::Live);
        let mut store = Self {
            workspace: Workspace::new(id.clone(), mode),
            cases: (0..cases).map(stored).collect(),
            history: History::default(),
            terms: "".into(),
            documents: BTreeMap::new(),
        };
        store.remember(Time::default(), WorkspaceEvent::Created { id, mode });
        store
    }

    pub fn administer(&mut self, at: Time, event: &WorkspaceEvent) {
        self.workspace.apply(at, event).unwrap();
        self.remember(at, event.clone());
    }

    fn remember(&mut self, at: Time, event: WorkspaceEvent) {
        self.history.push(Entry { actor: Actor::Host, at, event }).unwrap();
        let terms = Terms::of(&self.workspace.settings);
        if self.documents.get(&self.terms) != Some(&terms) {
            self.terms = Document::of(&terms).digest;
            self.documents.insert(self.terms.clone(), terms);
        }
    }

    /// What a reviewer's replay of every case would report.
    pub fn differences(&mut self) -> Vec<Difference> {
        let replayed = self.cases.iter().flat_map(|Stored { case, journal, .. }| {
            let recorded = Recorded { id: &case.id, entries: journal, erased: false, older: 0 };
            replay(recorded, &mut self.history, &self.documents).flatten().collect::<Vec<_>>()
        });
        replayed.collect()
    }

    fn elsewhere(&self, case: usize) -> impl Iterator<Item = &WriteRow> {
        self.cases[case].peers.iter().flat_map(|&peer| &self.cases[peer].rows)
    }

    fn version(&self, case: usize) -> (usize, u64, u64) {
        let revisions = self.elsewhere(case).map(|row| row.revision).sum();
        (self.cases[case].journal.len(), self.workspace.seq, revisions)
    }

    /// A decision that is committed `at_once` borrows the loaded case, which saves a copy.
    pub fn decide<T>(
        &mut self,
        caller: &Caller<'_>,
        at_once: bool,
        command: impl FnOnce(&mut Change<'_>) -> Result<T>,
    ) -> Result<(Decision, T)> {
        let &Caller { case: index, actor, desk, now, entropy } = caller;
        let elsewhere: Vec<_> = self.elsewhere(index).cloned().collect();
        let loaded = &mut self.cases[index].case;
        let case = match at_once {
            true => std::mem::replace(loaded, Case::new(loaded.id.clone())),
            false => loaded.clone(),
        };
        let (workspace, terms) = (&self.workspace, &self.terms);
        let cx = Context { now, actor, desk, workspace, terms, elsewhere: &elsewhere, entropy };
        let mut change = Change::new(case, cx);
        let result = command(&mut change);
        let (case, entries) = change.finish();
        match result {
            Ok(next) => {
                Ok((Decision { now, index, case, entries, seen: self.version(index) }, next))
            }
            Err(refusal) => {
                if entries.is_empty() {
                    self.cases[index].case = case;
                } else {
                    self.reload(index);
                }
                Err(refusal)
            }
        }
    }

    /// Returns where the new entries start in the journal, or `None` after a conflict.
    pub fn commit(&mut self, decision: Decision) -> Option<usize> {
        let Decision { index, case, mut entries, seen, .. } = decision;
        if seen != self.version(index) {
            return None;
        }
        let written = |it: &Entry<Event>| matches!(it.event, Event::Write { .. });
        let rekeys = entries.iter().any(|entry| match &entry.event {
            Event::Opened { .. } | Event::WriteProposed { .. } => true,
            Event::Read { changed, .. } => !changed.is_empty(),
            _ => false,
        });
        if rekeys || entries.iter().any(written) {
            let rows: Vec<_> = case.writes.iter().map(|write| write.row(&case.id)).collect();
            let others = self.cases.iter().flat_map(|it| &it.rows).filter(|it| it.case != case.id);
            let mut open = others.chain(&rows).filter(|row| row.state.is_open());
            let mut taken = BTreeSet::new();
            if !open.all(|row| taken.insert(&row.payment)) {
                self.reload(index);
                return None;
            }
            self.cases[index].rows = rows;
        }
        let stored = &mut self.cases[index];
        stored.journal.append(&mut entries);
        stored.case = case;
        if rekeys {
            self.rekey(index);
        }
        Some(seen.0)
    }

    fn rekey(&mut self, index: usize) {
        let keys = self.cases[index].case.customer_keys();
        if keys == self.cases[index].keys {
            return;
        }
        self.cases[index].keys = keys;
        for one in 0..self.cases.len() {
            let shares = |&other: &usize| {
                other != one && !self.cases[one].keys.is_disjoint(&self.cases[other].keys)
            };
            self.cases[one].peers = (0..self.cases.len()).filter(shares).collect();
        }
    }

    /// Loads a case from its entries, as a new process does.
    pub fn reload(&mut self, index: usize) {
        let Stored { case, journal, .. } = &mut self.cases[index];
        *case = Case::new(case.id.clone());
        journal.iter().for_each(|entry| case.apply(entry));
    }
}
