//! The stored form of an event: two parts, each with a salted digest, chained by SHA-256.

mod actor;
mod parts;

use counterfoil_facts::text::{json, no_json};
use counterfoil_facts::{BatchId, CaseId, Code, Digest, Error, Result, Time, digest};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use actor::Actor;

/// The version of the event format that this build writes, and the newest that it reads.
pub const FORMAT: u32 = 5;
/// The field of a decision's first record that holds its inputs.
const INPUTS: &str = "inputs";
const NO_WORDS: &str = "{}";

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
    /// The erasable part of half of all events. It has nothing to guess, and so no salt.
    pub fn wordless() -> Self {
        Self { json: NO_WORDS.into(), salt: String::new() }
    }

    pub fn digest(&self) -> String {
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
    pub fn of(value: &impl Serialize) -> Result<Self> {
        json(value).map(Self::from_json)
    }

    pub fn of_text(text: &str) -> Self {
        Self::from_json(Value::from(text).to_string())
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
        salt: impl FnMut() -> String,
    ) -> Result<Record> {
        self.seal_with(stream, entry, None::<&()>, salt)
    }

    /// The same, with the inputs of the decision that the event begins.
    pub(crate) fn seal_with<E: Serialize>(
        &mut self,
        stream: &Stream,
        entry: &Entry<E>,
        inputs: Option<&impl Serialize>,
        mut salt: impl FnMut() -> String,
    ) -> Result<Record> {
        let (event, words) = split(&entry.event, inputs).map_err(no_json)?;
        let kinds = [&event["kind"], &event["step"]["kind"]];
        let erasable = match words.to_string() {
            json if json == NO_WORDS => Part::wordless(),
            json => Part { json, salt: salt() },
        };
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
        let actor = Actor::from_record(&record.actor);
        let actor =
            actor.ok_or_else(|| damaged(&"was recorded by nobody that this version knows"))?;
        *self = Self { seq: record.seq, hash: record.hash.clone() };
        Ok(Entry { actor, at: record.at, event })
    }

    /// The hash that `record` has if it comes next.
    pub fn link(&self, stream: &Stream, record: &Record) -> String {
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
        if let Some(part) = self.erasable.as_ref().filter(|part| part.json != NO_WORDS) {
            parts::put_words(&mut event, serde_json::from_str(&part.json)?);
        }
        Ok(event)
    }

    /// The inputs of the decision that it begins, if it begins one.
    pub(crate) fn inputs(&self) -> Option<Value> {
        let Value::Object(mut event) = self.event().ok()? else { return None };
        let mut inputs = event.remove(INPUTS)?;
        if let Some(command) = inputs.get_mut("command").and_then(Value::as_object_mut) {
            for (name, shared) in event {
                command.entry(name).or_insert(shared);
            }
        }
        Some(inputs)
    }
}

/// The permanent part and the erasable one. A field that the command shares with its event, such
/// as a driver's turn, is stored in the event alone.
pub(crate) fn split(
    event: &impl Serialize,
    inputs: Option<&impl Serialize>,
) -> serde_json::Result<(Value, Value)> {
    let mut places = parts::erasable_places(event, "")?;
    let mut whole = serde_json::to_value(event)?;
    if let (Some(inputs), Value::Object(fields)) = (inputs, &mut whole) {
        places.extend(parts::erasable_places(inputs, &format!("/{INPUTS}"))?);
        let mut inputs = serde_json::to_value(inputs)?;
        if let Some(command) = inputs.get_mut("command").and_then(Value::as_object_mut) {
            command.retain(|name, value| name == "kind" || fields.get(name) != Some(value));
        }
        fields.insert(INPUTS.into(), inputs);
    }
    let words = parts::take_words(&mut whole, places);
    Ok((whole, words))
}
