//! Events that someone appends with psql, with no desk to check them.

use counterfoil_domain::case::Case;
use counterfoil_domain::journal::{Actor, Entry, Head, Stream};
use counterfoil_domain::view::CaseRow;
use counterfoil_facts::{Time, permanent};
use counterfoil_tests::team::Team;
use serde_json::{Value, json};

/// An event with no erasable part.
#[derive(serde::Serialize)]
#[serde(transparent)]
struct Whole<'a>(#[serde(serialize_with = "permanent::mark")] &'a Value);

/// The argument of `append` for one more event in `stream`, which is taken as it is.
pub fn change(team: &Team, stream: &str, actor: &str, event: &Value) -> Value {
    typed_change(team, stream, actor, Whole(event))
}

/// For an event whose type says which of its words are erasable.
pub fn typed_change(team: &Team, stream: &str, actor: &str, event: impl serde::Serialize) -> Value {
    let facts = team.cluster.sql(&format!(
        "SELECT json_build_array(
            (SELECT json_build_array(seq, hash) FROM counterfoil.events WHERE stream = '{stream}'
             ORDER BY seq DESC LIMIT 1),
            (SELECT max(seq) FROM counterfoil.events WHERE stream = 'workspace'),
            (SELECT json FROM counterfoil.cases WHERE id = '{stream}'),
            (SELECT coalesce(sum(revision), 0) FROM counterfoil.writes WHERE case_id <> '{stream}'))"
    ));
    let facts: Value = serde_json::from_str(&facts).unwrap();
    let (seq, hash) = serde_json::from_value(facts[0].clone()).unwrap_or_default();
    let at = Time::from(jiff::Timestamp::now());
    let entry = Entry { actor: Actor::from_record(actor).unwrap(), at, event };
    let record =
        Head { seq, hash }.seal(&Stream::Case(stream.into()), &entry, || "s".into()).unwrap();
    let blank = json!(json!(CaseRow::of(&Case::new(stream.into()))).to_string());
    let row = if facts[2].is_null() { &blank } else { &facts[2] };
    let case = json!({
        "workspace_seq": facts[1], "revisions": facts[3], "row": row,
        "heard": 0, "opened": 0, "resume": false, "for_worker": false,
    });
    let words = record.erasable.unwrap();
    json!({
        "version": 5,
        "stream": stream,
        "case": (stream != "workspace").then_some(case),
        "records": [{
            "seq": record.seq, "kind": record.kind, "actor": actor, "at": at.millis(), "format": record.format,
            "permanent": record.permanent.json, "permanent_salt": record.permanent.salt,
            "erasable": words.json, "erasable_salt": words.salt,
            "erasable_digest": record.erasable_digest, "hash": record.hash,
        }],
    })
}

pub fn append(team: &Team, person: &str, change: &Value) -> Result<String, String> {
    team.psql(person, &format!("SELECT counterfoil.append($json${change}$json$)"))
}

/// Changes a field of the record, and makes its hashes right again.
pub fn altered(team: &Team, mut change: Value, field: &str, value: Value) -> Value {
    change["records"][0][field] = value;
    let (record, stream) = (&change["records"][0], change["stream"].as_str().unwrap());
    let hashes = team.cluster.sql(&format!(
        "SELECT words, counterfoil.digest(
            (SELECT hash FROM counterfoil.events WHERE stream = '{stream}' AND seq = r.seq - 1),
            '{stream}', seq::text, kind, actor, at::text, format::text,
            counterfoil.digest(permanent_salt, permanent), words)
         FROM jsonb_populate_record(NULL::counterfoil.events, $json${record}$json$) r,
              counterfoil.digest(erasable_salt, erasable) words"
    ));
    let (words, hash) = hashes.split_once('|').unwrap();
    change["records"][0]["erasable_digest"] = words.into();
    change["records"][0]["hash"] = hash.into();
    change
}

pub fn step(write: &str, step: Value) -> Value {
    json!({ "kind": "write", "write": write, "step": step })
}

pub fn approval(write: &str, desk: &str) -> Value {
    step(write, json!({ "kind": "approved", "desk": desk, "rule": { "kind": "not_duplicate" } }))
}
