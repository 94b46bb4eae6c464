//! One case's verified journal, from a workspace or from a bundle.

use counterfoil_domain::case::Case;
use counterfoil_domain::events::Event;
use counterfoil_domain::journal::{Entry, Head, Record, Stream};
use counterfoil_domain::replay::{History, view_at};
use counterfoil_domain::view::CaseView;
use counterfoil_facts::text::no_json;
use counterfoil_facts::{CaseId, Code, Digest, Result};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Debug)]
pub struct CaseJournal {
    pub id: CaseId,
    pub(crate) records: Vec<Record>,
    /// One for each record.
    pub(crate) entries: Vec<Entry<Event>>,
}

/// A case just after one of its events.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CaseAtStep {
    pub seq: u64,
    pub case: CaseView,
    #[ts(type = "unknown")]
    pub event: Value,
}

impl CaseJournal {
    /// Checks the chain.
    pub fn open(id: CaseId, records: Vec<Record>) -> Result<Self> {
        let stream = Stream::Case(id.clone());
        let mut head = Head::default();
        let entries = records.iter().map(|record| head.open(&stream, record));
        Ok(Self { id, entries: entries.collect::<Result<_>>()?, records })
    }

    /// The same, with nobody's words or addresses.
    pub fn pseudonymised(mut self) -> Result<Self> {
        self.records.iter_mut().for_each(|record| record.erasable = None);
        Self::open(self.id, self.records)
    }

    pub fn is_erased(&self) -> bool {
        self.records.iter().any(|record| record.erasable.is_none())
    }

    pub fn case(&self) -> Result<Case> {
        Case::after(self.id.clone(), &self.entries)
    }

    pub fn case_at_step(&self, seq: u64, history: &mut History) -> Result<CaseAtStep> {
        let position = self.records.iter().position(|record| record.seq == seq);
        let index = position
            .ok_or_else(|| Code::NotFound.because(format!("{} has no step {seq}.", self.id)))?;
        let case = Case::after(self.id.clone(), &self.entries[..=index])?;
        let view = view_at(&case, &self.entries[index], history);
        let case = view.ok_or_else(|| {
            Code::Damaged.because(format!("Step {seq} rests on workspace events that are missing."))
        })?;
        Ok(CaseAtStep { seq, case, event: self.records[index].event().map_err(no_json)? })
    }

    /// The terms and prompts that its events name.
    pub fn documents(&self) -> impl Iterator<Item = &Digest> {
        self.entries.iter().filter_map(|entry| entry.event.document())
    }
}
