//! The stored form of an event: two parts, each with a salted digest, chained by SHA-256.

mod parts;

use counterfoil_facts::digest;
use counterfoil_facts::{BatchId, CaseId, Code, Digest, Error, Result, Time};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::workspace::Actor;

pub(crate) use parts::take_words;

/// The version of the event format that this build writes, and the newest that it reads.
pub const FORMAT: u32 = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stream {
    Workspace,
    Case(CaseId),
    Batch(BatchId),
}

impl Stream {
    pub const CASE_PREFIX: &str = "case_";
    pub const BATCH_PREFIX: &str = "batch_";

    pub fn name(&self) -> &str {
        match self {
            Self::Workspace => "workspace",
            Self::Case(id) => id.as_str(),
            Self::Batch(id) => id.as_str(),
        }
    }
}

/// The end of a stream: how many events it holds, and the last one's hash.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    pub seq: u64,
    pub hash: String,
}

/// An event, with who recorded it and when.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<E> {
    pub actor: Actor,
    pub at: Time,
    pub event: E,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub seq: u64,
    pub kind: String,
    pub actor: String,
    pub at: Time,
    pub format: u32,
    /// Ids, amounts, states and decisions.
    pub permanent: Part,
    /// Names, addresses and anyone's words. `None` once erased.
    pub erasable: Option<Part>,
    pub erasable_digest: String,
    pub hash: String,
}

/// JSON exactly as stored. The salt stops anyone from guessing erased words by their digest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub json: String,
    pub salt: String,
}

impl Part {
    fn digest(&self) -> String {
        digest(&[&self.salt, &self.json])
    }
}

/// JSON that many events refer to, stored once under its digest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub digest: Digest,
    pub json: String,
}

impl Document {
    pub fn of(value: &impl Serialize) -> Self {
        Self::from_json(counterfoil_facts::text::json(value))
    }

    pub fn from_json(json: String) -> Self {
        Self { digest: digest(&[&json]).into(), json }
    }
}

impl Head {
    /// Makes the next record of the stream, and moves on to it.
    pub fn seal<E: Serialize>(
        &mut self,
        stream: &Stream,
        entry: &Entry<E>,
        mut salt: impl FnMut() -> String,
    ) -> Result<Record> {
        let mut event = serde_json::to_value(&entry.event)
            .map_err(|fault| Code::Storage.because(format!("An event has no JSON: {fault}.")))?;
        let words = take_words(&mut event);
        let kinds = [&event["kind"], &event["step"]["kind"]];
        let erasable = Part { json: words.to_string(), salt: salt() };
        let mut record = Record {
            seq: self.seq + 1,
            kind: kinds.iter().filter_map(|kind| kind.as_str()).collect::<Vec<_>>().join("."),
            actor: entry.actor.to_string(),
            at: entry.at,
            format: FORMAT,
            permanent: Part { json: event.to_string(), salt: salt() },
            erasable_digest: erasable.digest(),
            erasable: Some(erasable),
            hash: String::new(),
        };
        record.hash = self.link(stream, &record);
        *self = Self { seq: record.seq, hash: record.hash.clone() };
        Ok(record)
    }

    /// Checks that `record` comes next and is intact, reads it, and moves on to it.
    pub fn open<E: DeserializeOwned>(
        &mut self,
        stream: &Stream,
        record: &Record,
    ) -> Result<Entry<E>> {
        if record.format > FORMAT {
            return Err(Code::NewerFormat.because(format!(
                "Event {} of {} was written by a newer Counterfoil. Upgrade to open it.",
                self.seq + 1,
                stream.name()
            )));
        }
        let damaged = |why: &dyn std::fmt::Display| -> Error {
            Code::Damaged.because(format!(
                "Event {} of {} {why}. Restore the workspace from a backup.",
                self.seq + 1,
                stream.name()
            ))
        };
        if record.seq != self.seq + 1 {
            return Err(damaged(&"is missing"));
        }
        let words_intact =
            record.erasable.as_ref().is_none_or(|part| part.digest() == record.erasable_digest);
        if !words_intact || record.hash != self.link(stream, record) {
            return Err(damaged(&"has been changed since it was recorded"));
        }
        let event = record.event().and_then(serde_json::from_value);
        let event = event.map_err(|fault| damaged(&format!("cannot be read ({fault})")))?;
        *self = Self { seq: record.seq, hash: record.hash.clone() };
        Ok(Entry { actor: Actor::from_record(&record.actor), at: record.at, event })
    }

    fn link(&self, stream: &Stream, record: &Record) -> String {
        digest(&[
            &self.hash,
            stream.name(),
            &record.seq.to_string(),
            &record.kind,
            &record.actor,
            &record.at.millis().to_string(),
            &record.format.to_string(),
            &record.permanent.digest(),
            &record.erasable_digest,
        ])
    }
}

impl Record {
    /// The whole event. Erased words read as empty strings.
    pub fn event(&self) -> serde_json::Result<Value> {
        let mut event = serde_json::from_str(&self.permanent.json)?;
        if let Some(part) = &self.erasable {
            parts::put_words(&mut event, serde_json::from_str(&part.json)?);
        }
        Ok(event)
    }
}
