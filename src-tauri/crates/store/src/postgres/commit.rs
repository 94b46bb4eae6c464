//! A commit, as the one call to `counterfoil.append`.

use std::collections::{BTreeMap, BTreeSet};

use counterfoil_domain::journal::Record;
use counterfoil_facts::{Code, Error, Result};
use counterfoil_ports::{CaseCommit, Commit};
use serde_json::{Value, json};

use super::{Postgres, schema, without_nul};

pub(super) async fn commit(store: &Postgres, commit: Commit) -> Result<()> {
    let line = &store.line;
    let mut change = append_argument(&commit)?;
    let connection = line.connection().await?;
    let mut leases = line.leases.lock().clone();
    leases.retain(|_, token| !token.is_empty());
    change["leases"] = json!(leases);
    if let Some((person, credential)) = &commit.credential {
        change["logins"] = json!(line.server.logins_for(person.as_str()));
        change["password"] =
            json!(line.server.password(&connection, &credential.passphrase).await?);
        change["passphrase_hash"] = json!(credential.hash);
    }
    let change = change.to_string();
    let appended = connection.query("SELECT counterfoil.append($1::text::jsonb)", &[&change]).await;
    // Never tried again, and never taken for done: nothing may follow from a commit in doubt.
    line.noting(appended).map_err(|Error { code, message }| match code {
        Code::Offline => code.because(format!(
            "{message} This change may or may not have been saved: look before you repeat it."
        )),
        _ => Error { code, message },
    })?;
    let Some((person, credential)) = commit.credential else { return Ok(()) };
    if store.person.as_ref() == Some(&person)
        && let Some(login) = &mut *line.login.lock()
    {
        login.password = Some(credential.passphrase);
    }
    // PostgreSQL asks for a password only as a connection begins.
    let ended = line.query("SELECT counterfoil.end_connections($1)", &[&person.as_str()]).await;
    ended.map(drop).map_err(|error| {
        Code::Storage.because(format!(
            "The passphrase is set, but connections that {person} had open may still work. {error} \
             Set it again, or disable {person}."
        ))
    })
}

/// The argument of `counterfoil.append`.
pub fn append_argument(commit: &Commit) -> Result<Value> {
    Ok(json!({ "version": schema::VERSION,
        "stream": commit.stream.name(),
        "records": commit.records.iter().map(record).collect::<Value>(),
        "documents": commit.documents.iter().map(|it| it.json.as_str()).collect::<Value>(),
        "case": commit.case.as_ref().map(case).transpose()?, }))
}

fn record(record: &Record) -> Value {
    json!({
        "seq": record.seq,
        "kind": record.kind,
        "actor": record.actor,
        "at": record.at.millis(),
        "format": record.format,
        "permanent": record.permanent.json,
        "permanent_salt": record.permanent.salt,
        "erasable": record.erasable.as_ref().map(|part| &part.json),
        "erasable_salt": record.erasable.as_ref().map(|part| &part.salt),
        "erasable_digest": record.erasable_digest,
        "hash": record.hash,
    })
}

fn case(case: &CaseCommit) -> Result<Value> {
    let writes = case.writes.iter().map(|write| {
        let due = write.due.map(|due| due.millis());
        (write.id.as_str(), json!({ "due": due, "counted_at": write.counted_at }))
    });
    Ok(json!({
    "workspace_seq": case.guard.workspace_seq,
            "customer_keys": storable(&case.guard.customer_keys),
            "revisions": case.guard.revisions,
            "row": counterfoil_facts::text::json(&case.row)?,
            "heard": case.row.rank(),
            "opened": case.row.opened.millis(),
            "resume": case.wants_resuming,
            "for_worker": case.row.is_for_the_worker(),
            "writes": writes.collect::<BTreeMap<_, _>>(),
            "keys": case.keys.as_ref().map(storable),
            "search_text": case.search_text.as_deref().map(searchable),
            "sources": storable(&case.sources),
            "summary": case.summary,
            "erases": case.erases,
    }))
}

pub(super) fn storable(keys: &BTreeSet<String>) -> Vec<String> {
    keys.iter().map(|key| without_nul(key)).collect()
}

/// Letter by letter, so that a part of a word folds as it does within the whole.
pub(super) fn searchable(text: &str) -> String {
    without_nul(text).chars().flat_map(char::to_lowercase).collect::<String>().replace('ς', "σ")
}
