//! Writes a bundle, a case at a time.

use std::collections::BTreeSet;
use std::io::Write;

use counterfoil_domain::journal::{Document, Record, Stream};
use counterfoil_facts::{Code, Digest, Result};
use serde_json::value::RawValue;

use super::{
    Content, EventLine, Header, LARGEST_STREAM, LONGEST_LINE, MOST_EVENTS, Signer, VERSION,
    closing, link, opening,
};
use crate::{CaseJournal, unwritable};

/// The workspace's events and the documents go before the first case that rests on them.
pub struct Writer<W> {
    out: W,
    signer: Option<Signer>,
    pseudonymised: bool,
    lines: u64,
    chain: String,
    cases: u64,
    events: u64,
    workspace_seq: u64,
    documents: BTreeSet<Digest>,
}

impl<W: Write> Writer<W> {
    /// The header's public key is taken from `signer`.
    pub fn new(out: W, header: Header, signer: Option<Signer>) -> Result<Self> {
        let header = Header { public_key: signer.as_ref().map(Signer::public_key), ..header };
        let pseudonymised = header.pseudonymised;
        let chain = String::new();
        let documents = BTreeSet::new();
        let mut writer = Self {
            out,
            signer,
            pseudonymised,
            lines: 0,
            chain,
            cases: 0,
            events: 0,
            workspace_seq: 0,
            documents,
        };
        writer.line(&Content::Header(header))?;
        Ok(writer)
    }

    /// How many of the workspace's events it holds.
    pub fn workspace_seq(&self) -> u64 {
        self.workspace_seq
    }

    /// The workspace's next events.
    pub fn workspace(&mut self, records: &[Record]) -> Result<()> {
        self.workspace_seq += records.len() as u64;
        self.events(Stream::Workspace.name(), records)
    }

    pub fn holds(&self, document: &Digest) -> bool {
        self.documents.contains(document)
    }

    pub fn document(&mut self, Document { digest, json }: Document) -> Result<()> {
        let content = RawValue::from_string(json).map_err(unwritable)?;
        self.documents.insert(digest.clone());
        self.line(&Content::Document { digest, content }).map(drop)
    }

    pub fn case(&mut self, journal: &CaseJournal) -> Result<()> {
        self.cases += 1;
        self.events(journal.id.as_str(), &journal.records)
    }

    pub fn finish(mut self) -> Result<W> {
        let signature = self.signer.as_ref().map(|signer| signer.sign(&self.chain));
        self.line(&Content::End { cases: self.cases, events: self.events, signature })?;
        Ok(self.out)
    }

    fn events(&mut self, stream: &str, records: &[Record]) -> Result<()> {
        let mut size = 0;
        for record in records {
            let mut event = EventLine::of(stream, record).map_err(unwritable)?;
            if self.pseudonymised {
                event.erasable = None;
                event.erasable_salt = None;
            }
            let length = self.line(&Content::Event(event))?;
            size += length;
            self.events += 1;
            // Better no bundle than one that no reader takes.
            if length > LONGEST_LINE || size > LARGEST_STREAM || record.seq > MOST_EVENTS {
                return Err(Code::TooLarge.because(format!(
                    "{stream} is too large for an audit file, from its event {} on.",
                    record.seq
                )));
            }
        }
        Ok(())
    }

    /// Returns its length.
    fn line(&mut self, content: &Content) -> Result<u64> {
        self.lines += 1;
        let object = serde_json::to_string(content).map_err(unwritable)?;
        let body = opening(self.lines, VERSION) + &object[1..object.len() - 1];
        self.chain = link(&self.chain, body.as_bytes());
        let line = body + &closing(&self.chain) + "\n";
        self.out.write_all(line.as_bytes()).map_err(unwritable)?;
        Ok(line.len() as u64)
    }
}
