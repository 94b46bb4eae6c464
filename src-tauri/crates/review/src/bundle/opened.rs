//! A bundle that has been verified and replayed, and from which any case can be read again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Seek, SeekFrom};
use std::path::Path;

use counterfoil_domain::replay::History;
use counterfoil_domain::view::Summary;
use counterfoil_facts::{CaseId, Code, Result};
use serde::Serialize;
use ts_rs::TS;

use super::lines::{Lines, Place};
use super::read::open_file;
use super::{Content, Reader, ReplayReport, Verified};
use crate::{CaseAtStep, CaseJournal, QueueRow, Report, Tally, Transcript};

#[derive(Clone, Debug, Serialize, TS)]
pub struct BundleView {
    pub name: String,
    pub verified: Verified,
    pub replay: ReplayReport,
    pub cases: Vec<BundleRow>,
    pub report: Report,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct BundleRow {
    #[serde(flatten)]
    pub row: QueueRow,
    pub mismatches: u64,
}

/// It keeps the file open and only an index in memory.
pub struct Opened {
    file: File,
    history: History,
    /// Where each case begins, how many lines it has, and its last event's hash.
    index: BTreeMap<CaseId, (Place, usize, Option<String>)>,
}

fn last_hash(journal: &CaseJournal) -> Option<String> {
    journal.records.last().map(|record| record.hash.clone())
}

impl Opened {
    pub fn open(path: &Path) -> Result<(Self, BundleView)> {
        let file = open_file(path)?;
        let mut reader = Reader::new(BufReader::new(&file))?;
        let mut replay = ReplayReport::default();
        let mut tally = Tally::default();
        let mut index = BTreeMap::new();
        let mut cases = Vec::new();
        while let Some(journal) = reader.next_case()? {
            let case = journal.case()?;
            let mismatches = replay.add(&journal, &mut reader)?;
            let summary = Summary::of(&case);
            tally.add(&summary);
            cases.push(BundleRow { row: QueueRow::new(summary, case.email, false), mismatches });
            let found = (reader.case_began.clone(), journal.records.len(), last_hash(&journal));
            index.insert(journal.id, found);
        }
        let verified = reader.finish(None)?;
        let history = reader.history;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let view = BundleView { name, verified, replay, cases, report: tally.report() };
        Ok((Self { file, history, index }, view))
    }

    pub fn transcript(&mut self, id: &CaseId) -> Result<Transcript> {
        let wording = self.history.latest().map(|it| it.settings.wording.clone());
        Transcript::of(&self.journal(id)?, &wording.unwrap_or_default())
    }

    pub fn case_at_step(&mut self, id: &CaseId, seq: u64) -> Result<CaseAtStep> {
        self.journal(id)?.case_at_step(seq, &mut self.history)
    }

    fn journal(&mut self, id: &CaseId) -> Result<CaseJournal> {
        let found = self.index.get(id);
        let (place, count, hash) = found
            .ok_or_else(|| Code::NotFound.because(format!("The audit file has no case {id}.")))?;
        let changed = || Code::Damaged.because("The file has changed since it was opened.");
        self.file.seek(SeekFrom::Start(place.offset)).map_err(|_| changed())?;
        let mut lines = Lines::new(BufReader::new(&self.file), place.clone());
        let records = (0..*count).map(|_| match lines.next() {
            Ok(Content::Event(event)) => Ok(event.into_record()),
            _ => Err(changed()),
        });
        let journal = CaseJournal::open(id.clone(), records.collect::<Result<_>>()?).ok();
        journal.filter(|journal| last_hash(journal) == *hash).ok_or_else(changed)
    }
}
