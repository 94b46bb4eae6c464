//! Journals as JSON Lines, each line chained to the one before. docs/bundles.md has the format.

mod lines;
mod opened;
mod read;
mod replaying;
mod signature;
mod verified;
mod write;

use counterfoil_domain::journal::{Part, Record};
use counterfoil_domain::workspace::WorkspaceKind;
use counterfoil_facts::{Digest, Error, Name, Time};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest as _, Sha256};
use ts_rs::TS;

pub use opened::{BundleRow, BundleView, Opened};
pub use read::Reader;
pub use replaying::{Method, ReplayReport, replay};
pub use signature::{Fingerprint, Signer};
pub use verified::Verified;
pub use write::Writer;

/// The version of the format that this build writes, and the newest that it reads.
pub const VERSION: u32 = 5;

const MIB: u64 = 1 << 20;
const LONGEST_HEADER: u64 = 65_536;
const LONGEST_LINE: u64 = 16 * MIB;
/// Of one case, or of the workspace's own stream.
const LARGEST_STREAM: u64 = 128 * MIB;
const MOST_EVENTS: u64 = 100_000;
const MOST_CASES: usize = 1_000_000;
const MOST_DOCUMENTS: usize = 100_000;
const MOST_PEOPLE: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "BundleHeader")]
pub struct Header {
    pub workspace: String,
    pub mode: WorkspaceKind,
    pub exported_at: Time,
    pub exported_by: Name,
    /// Every event's erasable part is left out.
    pub pseudonymised: bool,
    /// In hex. `None` in an unsigned bundle.
    pub public_key: Option<String>,
}

/// Why a file is not taken as a bundle, and at which of its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// `None` if the file cannot be opened.
    pub line: Option<u64>,
    pub error: Error,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        refusal.error
    }
}

/// What a line holds besides its number and its link in the chain.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Content {
    Header(Header),
    Document { digest: Digest, content: Box<RawValue> },
    Event(EventLine),
    End { cases: u64, events: u64, signature: Option<String> },
}

/// A record, with both parts as the very text that was hashed.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EventLine {
    stream: String,
    seq: u64,
    kind: String,
    actor: String,
    at: Time,
    format: u32,
    permanent: Box<RawValue>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    erasable: Option<Box<RawValue>>,
    permanent_salt: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    erasable_salt: Option<String>,
    erasable_digest: String,
    hash: String,
}

impl EventLine {
    fn of(stream: &str, record: &Record) -> serde_json::Result<Self> {
        let Record { seq, kind, actor, at, format, permanent, erasable, erasable_digest, hash } =
            record.clone();
        let (words, erasable_salt) = erasable.map(|part| (part.json, part.salt)).unzip();
        Ok(Self {
            stream: stream.to_owned(),
            seq,
            kind,
            actor,
            at,
            format,
            permanent: RawValue::from_string(permanent.json)?,
            erasable: words.map(RawValue::from_string).transpose()?,
            permanent_salt: permanent.salt,
            erasable_salt,
            erasable_digest,
            hash,
        })
    }

    fn into_record(self) -> Record {
        let Self { seq, kind, actor, at, format, erasable_digest, hash, .. } = self;
        let part = |json: Box<RawValue>, salt| Part { json: json.get().to_owned(), salt };
        let permanent = part(self.permanent, self.permanent_salt);
        let erasable = self.erasable.map(|json| part(json, self.erasable_salt.unwrap_or_default()));
        Record { seq, kind, actor, at, format, permanent, erasable, erasable_digest, hash }
    }
}

/// How a line begins: its number, and before that the format's name and version on the first.
fn opening(number: u64, version: u32) -> String {
    match number {
        1 => format!(r#"{{"counterfoil":"bundle","version":{version},"line":1,"#),
        _ => format!(r#"{{"line":{number},"#),
    }
}

/// How a line ends.
fn closing(chain: &str) -> String {
    format!(r#","chain":"{chain}"}}"#)
}

/// `body` is a line up to its [`closing`].
fn link(previous: &str, body: &[u8]) -> String {
    hex::encode(Sha256::new().chain_update(previous).chain_update(body).finalize())
}
