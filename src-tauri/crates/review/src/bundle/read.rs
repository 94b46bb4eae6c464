//! Reads a bundle a case at a time, checking every line and every journal on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use counterfoil_domain::events::{Event, Terms};
use counterfoil_domain::journal::{Document, Entry, Head, Record, Stream};
use counterfoil_domain::replay::History;
use counterfoil_facts::text::shorten;
use counterfoil_facts::{CaseId, Code, Digest};
use serde::de::{DeserializeOwned, IgnoredAny};

use super::lines::{Lines, Place};
use super::{
    Content, EventLine, Fingerprint, Header, LARGEST_STREAM, MIB, MOST_CASES, MOST_DOCUMENTS,
    MOST_EVENTS, MOST_PEOPLE, Refusal, Verified, signature,
};
use crate::CaseJournal;

type Result<T> = std::result::Result<T, Refusal>;

/// Nothing that it yields is vouched for until [`Reader::finish`] has returned.
pub struct Reader<R> {
    lines: Lines<R>,
    header: Header,
    /// A line that was read to find the end of a case, and where it began.
    ahead: Option<(Place, Content)>,
    /// Where the case that was returned last began.
    pub(super) case_began: Place,
    pub history: History,
    pub(super) terms: BTreeMap<Digest, Terms>,
    documents: BTreeSet<Digest>,
    /// The workspace's stream so far, and its size.
    workspace: (Head, u64),
    cases: BTreeSet<CaseId>,
    erased_cases: u64,
    events: u64,
    /// Set by the closing line.
    signer: Option<Option<Fingerprint>>,
}

pub(super) fn open_file(path: &Path) -> Result<File> {
    File::open(path).map_err(|fault| {
        let error = Code::Io.because(format!("{} cannot be read: {fault}.", path.display()));
        Refusal { line: None, error }
    })
}

impl Reader<BufReader<File>> {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(BufReader::new(open_file(path)?))
    }
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Result<Self> {
        let mut lines = Lines::new(input, Place::default());
        let header = match lines.next()? {
            // The name is printed beside the verdict, and must not be able to pass for one.
            Content::Header(header)
                if !header.exported_by.as_str().contains(char::is_control)
                    && header.exported_by.as_str().chars().count() <= 60 =>
            {
                header
            }
            _ => return Err(lines.refuse(Code::Damaged, "is not a proper header.")),
        };
        Ok(Self {
            lines,
            header,
            ahead: None,
            case_began: Place::default(),
            history: History::default(),
            terms: BTreeMap::new(),
            documents: BTreeSet::new(),
            workspace: Default::default(),
            cases: BTreeSet::new(),
            erased_cases: 0,
            events: 0,
            signer: None,
        })
    }

    /// `None` after the closing line.
    pub fn next_case(&mut self) -> Result<Option<CaseJournal>> {
        while self.signer.is_none() {
            match self.line()? {
                (_, Content::Header(_)) => return Err(self.damaged("is a second header.")),
                (_, Content::Document { digest, content }) => {
                    self.document(digest, content.get())?
                }
                (place, Content::Event(event)) if event.stream == Stream::Workspace.name() => {
                    self.workspace_event(&place, event)?;
                }
                (place, Content::Event(event)) => return self.case(place, event).map(Some),
                (place, Content::End { cases, events, signature }) => {
                    self.end(&place, (cases, events), signature)?;
                }
            }
        }
        Ok(None)
    }

    /// Reads whatever is left. With `required`, the bundle has to be signed by that desk.
    pub fn finish(&mut self, required: Option<&Fingerprint>) -> Result<Verified> {
        while self.next_case()?.is_some() {}
        let signer = self.signer.clone().flatten();
        if let Some(required) = required.filter(|required| signer.as_ref() != Some(required)) {
            let what = match &signer {
                Some(signer) => format!("is signed by {signer}, and not by {required}."),
                None => format!("has no signature, and that of {required} is required."),
            };
            return Err(self.lines.refuse(Code::WrongSigner, what));
        }
        Ok(Verified {
            header: self.header.clone(),
            signed: signer.is_some(),
            signer,
            cases: self.cases.len() as u64,
            erased_cases: self.erased_cases,
            events: self.events,
            lines: self.lines.place.lines,
            notes: self.lines.notes(),
        })
    }

    fn line(&mut self) -> Result<(Place, Content)> {
        match self.ahead.take() {
            Some(line) => Ok(line),
            None => Ok((self.lines.place.clone(), self.lines.next()?)),
        }
    }

    fn damaged(&self, what: impl std::fmt::Display) -> Refusal {
        self.lines.refuse(Code::Damaged, what)
    }

    fn at_most(&self, count: usize, limit: usize, what: &str) -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        Err(self.lines.refuse(Code::TooLarge, format!("passes the limit of {limit} {what}.")))
    }

    fn document(&mut self, digest: Digest, json: &str) -> Result<()> {
        if Document::from_json(json.to_owned()).digest != digest {
            return Err(self.damaged("holds a document that does not match its digest."));
        }
        // The others are prompts, which decide nothing.
        if let Ok(terms) = serde_json::from_str(json) {
            self.terms.insert(digest.clone(), terms);
        }
        self.documents.insert(digest);
        self.at_most(self.documents.len(), MOST_DOCUMENTS, "documents")
    }

    fn workspace_event(&mut self, place: &Place, event: EventLine) -> Result<()> {
        let (mut head, mut size) = std::mem::take(&mut self.workspace);
        size += self.lines.place.offset - place.offset;
        let entry = self.open_record(&Stream::Workspace, &mut head, &event.into_record(), size)?;
        self.workspace = (head, size);
        self.history.push(entry).map_err(|error| match error.code {
            Code::UnknownSetting => self.newer("a setting"),
            _ => self.damaged(format!("does not fit the workspace: {error}")),
        })?;
        let people = self.history.latest().map_or(0, |workspace| workspace.people().len());
        self.at_most(people, MOST_PEOPLE, "people")
    }

    fn case(&mut self, began: Place, first: EventLine) -> Result<CaseJournal> {
        let id = self.case_id(&first.stream)?;
        let stream = Stream::Case(id.clone());
        let mut head = Head::default();
        let mut journal = CaseJournal { id, records: Vec::new(), entries: Vec::new() };
        // The first line whose words are gone with no erasure to account for it.
        let mut event = first;
        let mut wordless = None;
        loop {
            let record = event.into_record();
            let size = self.lines.place.offset - began.offset;
            let entry: Entry<Event> = self.open_record(&stream, &mut head, &record, size)?;
            if entry.event.document().is_some_and(|digest| !self.documents.contains(digest)) {
                return Err(self.damaged("refers to a document that the file lacks."));
            }
            if record.erasable.is_none() && !self.header.pseudonymised && wordless.is_none() {
                wordless = Some(self.damaged(format!(
                    "has lost its erasable part, though {} records no erasure and the file is \
                     not pseudonymised.",
                    journal.id
                )));
            }
            if entry.event == Event::Erased {
                wordless = None;
            }
            journal.records.push(record);
            journal.entries.push(entry);
            match self.line()? {
                (_, Content::Event(next)) if next.stream == stream.name() => event = next,
                other => break self.ahead = Some(other),
            }
        }
        self.case_began = began;
        self.erased_cases += u64::from(journal.is_erased());
        wordless.map_or(Ok(journal), Err)
    }

    fn case_id(&mut self, stream: &str) -> Result<CaseId> {
        let plain = stream.len() <= 64
            && stream.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !plain || !stream.starts_with(Stream::CASE_PREFIX) {
            return Err(self.damaged(format!("is of no case, but of {:?}.", shorten(stream, 64))));
        }
        self.require_workspace()?;
        if !self.cases.insert(stream.into()) {
            return Err(self.damaged(format!("begins {stream} a second time.")));
        }
        self.at_most(self.cases.len(), MOST_CASES, "cases")?;
        Ok(stream.into())
    }

    fn require_workspace(&self) -> Result<()> {
        match self.history.latest() {
            Some(it) if (&it.id, it.kind) == (&self.header.workspace, self.header.mode) => Ok(()),
            _ => Err(self.damaged("does not follow the events of the header's workspace.")),
        }
    }

    fn open_record<E: DeserializeOwned>(
        &mut self,
        stream: &Stream,
        head: &mut Head,
        record: &Record,
        size: u64,
    ) -> Result<Entry<E>> {
        self.events += 1;
        let seq = head.seq + 1;
        let name = stream.name();
        self.at_most(seq as usize, MOST_EVENTS as usize, "events in one journal")?;
        let mebibytes = size.div_ceil(MIB) as usize;
        self.at_most(mebibytes, (LARGEST_STREAM / MIB) as usize, "MiB in one journal")?;
        head.open(stream, record).map_err(|error| {
            let chained = head.clone().open::<IgnoredAny>(stream, record).is_ok();
            match error.code {
                Code::NewerFormat => self.newer("an event"),
                // It is as it was recorded, so another version recorded it.
                _ if chained => self.newer("an event"),
                _ if record.seq != seq => self.damaged(format!("should be event {seq} of {name}.")),
                _ => self.damaged(format!(
                    "holds event {seq} of {name}, which has been changed since it was recorded."
                )),
            }
        })
    }

    fn newer(&self, what: &str) -> Refusal {
        let what = format!("holds {what} of a newer Counterfoil. Upgrade to open this file.");
        self.lines.refuse(Code::NewerFormat, what)
    }

    fn end(&mut self, place: &Place, counts: (u64, u64), signature: Option<String>) -> Result<()> {
        self.require_workspace()?;
        if counts != (self.cases.len() as u64, self.events) {
            return Err(self.damaged("counts other cases or events than the file holds."));
        }
        let signer = match (&self.header.public_key, signature) {
            (None, None) => None,
            (Some(_), None) => return Err(self.damaged("has been stripped of its signature.")),
            (None, Some(_)) => return Err(self.damaged("has a signature, and the header no key.")),
            (Some(key), Some(signature)) => {
                Some(signature::check(key, &signature, &place.chain).ok_or_else(|| {
                    self.damaged("has a signature that does not fit: the file was rewritten.")
                })?)
            }
        };
        self.lines.finish()?;
        self.signer = Some(signer);
        Ok(())
    }
}
