//! Reads of the journal and its indexes.

use std::collections::{BTreeMap, BTreeSet};

use counterfoil_domain::events::{Target, WriteRow};
use counterfoil_domain::journal::{Part, Record, Stream};
use counterfoil_domain::view::CaseRow;
use counterfoil_facts::text::{json, name_of};
use counterfoil_facts::{BatchId, CaseId, Email, Time};
use counterfoil_ports::{CaseQuery, Counts, Summarised, SummaryQuery, Viewer, WriteQuery};
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, Params, params, params_from_iter};
use serde::de::DeserializeOwned;

use super::failure::Failure;
use super::packing::{Digits, Json};
use crate::filters;

/// A word in this many cases is common.
const COMMON_FROM: i64 = 2_000;

pub(super) fn records(
    db: &Connection,
    stream: &Stream,
    after: u64,
) -> Result<Vec<Record>, Failure> {
    // One statement, so that the index and the journal are compared at the same moment.
    let (length, indexed): (i64, Option<i64>) = db
        .prepare_cached(
            "SELECT (SELECT coalesce(max(seq), 0) FROM events WHERE stream = ?1),
                    (SELECT seq FROM cases WHERE id = ?1)",
        )?
        .query_one([stream.name()], |row| row.try_into())?;
    if let Some(seq) = indexed.filter(|seq| *seq != length) {
        return Err(Failure::Damaged(format!("{} should hold {seq} events", stream.name())));
    }
    if length.cast_unsigned() <= after {
        return Ok(Vec::new());
    }
    Ok(db
        .prepare_cached(
            "SELECT seq, kind, actor, at, format, permanent, permanent_salt, erasable,
                    erasable_salt, erasable_digest, hash
             FROM events WHERE stream = ? AND seq > ? ORDER BY seq",
        )?
        .query_map(params![stream.name(), after.cast_signed()], |row| {
            let part = |(Json(json), Digits(salt))| Part { json, salt };
            Ok(Record {
                seq: row.get::<_, i64>(0)?.cast_unsigned(),
                kind: row.get(1)?,
                actor: row.get(2)?,
                at: Time::from_millis(row.get(3)?),
                format: row.get(4)?,
                permanent: part((row.get(5)?, row.get(6)?)),
                erasable: row.get::<_, Option<Json>>(7)?.zip(row.get(8)?).map(part),
                erasable_digest: row.get::<_, Digits>(9)?.0,
                hash: row.get::<_, Digits>(10)?.0,
            })
        })?
        .collect::<Result<_, _>>()?)
}

/// The writes of the other cases that have one of `keys`, by case and then oldest first.
pub(super) fn writes_elsewhere(
    db: &Connection,
    keys: &BTreeSet<String>,
    except: &CaseId,
) -> Result<Vec<WriteRow>, Failure> {
    // Repeats and order are seen to here: for either, SQLite would set up a temporary table.
    let mut statement = db.prepare_cached(
        "SELECT case_id, writes.rowid, writes.json
         FROM json_each(?) AS wanted
         CROSS JOIN customer_keys ON customer_keys.key = wanted.value AND case_id != ?
         CROSS JOIN writes USING (case_id)",
    )?;
    let found: BTreeMap<(String, i64), String> = statement
        .query_map([&json(keys)?, except.as_str()], |row| {
            Ok(((row.get(0)?, row.get(1)?), row.get(2)?))
        })?
        .collect::<Result<_, _>>()?;
    found.values().map(|text| Ok(serde_json::from_str(text)?)).collect()
}

pub(super) fn text(db: &Connection, sql: &str, key: &str) -> Result<Option<String>, Failure> {
    Ok(db.prepare_cached(sql)?.query_one([key], |row| row.get(0)).optional()?)
}

/// Each row's single column, read as JSON.
pub(super) fn rows<T: DeserializeOwned>(
    db: &Connection,
    sql: &str,
    params: impl Params,
) -> Result<Vec<T>, Failure> {
    let mut statement = db.prepare_cached(sql)?;
    let texts = statement.query_map(params, |row| row.get::<_, String>(0))?;
    texts.map(|text| Ok(serde_json::from_str(&text?)?)).collect()
}

pub(super) fn cases(
    db: &Connection,
    query: &CaseQuery,
    viewer: &Viewer,
) -> Result<Vec<CaseRow>, Failure> {
    let mut sql =
        format!("SELECT json FROM cases WHERE {}", filters::condition(query.filter, viewer, "?1"));
    let mut values = vec![Value::Text(viewer.name.to_string())];
    let mut narrow = |clause: &str, value: String| {
        values.push(Value::Text(value));
        sql.push_str(&format!(" AND {}", clause.replace('?', &format!("?{}", values.len()))));
    };
    if let Some(state) = query.state {
        narrow("state = ?", name_of(&state));
    }
    if let Some(email) = &query.email {
        let key = Target::Address { email: Email::parse(email).unwrap_or_default() }.key();
        narrow("id IN (SELECT case_id FROM customer_keys WHERE key = ?)", key);
    }
    for word in query.search.iter().flat_map(|search| search.split_whitespace()) {
        match few_cases_with(db, word)? {
            Some(numbers) => narrow("number IN (SELECT value FROM json_each(?))", json(&numbers)?),
            None => {
                let text = "SELECT lower(text) FROM case_search WHERE rowid = number";
                narrow(&format!("instr(({text}), lower(?))"), word.into());
            }
        }
    }
    let bound = values.len();
    sql.push_str(&format!(
        " ORDER BY heard DESC, number DESC LIMIT ?{} OFFSET ?{}",
        bound + 1,
        bound + 2
    ));
    values.extend([query.limit.map_or(-1, i64::from), query.offset.into()].map(Value::Integer));
    rows(db, &sql, params_from_iter(values))
}

/// `None` where looking case by case, newest first, is the better way: a common word soon fills a
/// page so, and the index holds no run of fewer than three characters.
fn few_cases_with(db: &Connection, word: &str) -> Result<Option<Vec<i64>>, Failure> {
    if word.chars().count() < 3 {
        return Ok(None);
    }
    // Outside the index, SQLite folds the case of ASCII letters only.
    let limit = if word.is_ascii() { COMMON_FROM } else { i64::MAX };
    let phrase = format!("\"{}\"", word.replace('"', "\"\""));
    let numbers: Vec<i64> = db
        .prepare_cached("SELECT rowid FROM case_search WHERE case_search MATCH ? LIMIT ?")?
        .query_map(params![phrase, limit], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    Ok(((numbers.len() as i64) < limit).then_some(numbers))
}

pub(super) fn counts(db: &Connection, viewer: &Viewer) -> Result<Counts, Failure> {
    let mut statement = db.prepare_cached(&filters::counting(viewer, "?1", ""))?;
    Ok(statement
        .query_one([viewer.name.as_str()], |row| filters::read_counts(|column| row.get(column)))?)
}

pub(super) fn cases_to_resume(db: &Connection) -> Result<Vec<CaseId>, Failure> {
    rows(db, "SELECT json_quote(id) FROM cases WHERE resume", [])
}

pub(super) fn cases_for_the_worker(db: &Connection) -> Result<Vec<CaseRow>, Failure> {
    rows(db, "SELECT json FROM cases WHERE for_worker ORDER BY number", [])
}

pub(super) fn marks(db: &Connection, prefix: &str) -> Result<BTreeMap<String, String>, Failure> {
    Ok((db.prepare_cached("SELECT key, json FROM marks WHERE instr(key, ?) = 1")?)
        .query_map([prefix], |row| row.try_into())?
        .collect::<Result<_, _>>()?)
}

pub(super) fn sources(
    db: &Connection,
    keys: &BTreeSet<String>,
) -> Result<BTreeMap<String, CaseId>, Failure> {
    let sql = "SELECT key, case_id FROM sources WHERE key IN (SELECT value FROM json_each(?))";
    Ok((db.prepare_cached(sql)?)
        .query_map([json(keys)?], |row| Ok((row.get(0)?, row.get::<_, String>(1)?.into())))?
        .collect::<Result<_, _>>()?)
}

pub(super) fn summaries(db: &Connection, query: &SummaryQuery) -> Result<Vec<Summarised>, Failure> {
    let sql = "SELECT id, opened, summary FROM cases
               WHERE (opened, id) > (?, ?) AND opened < ? ORDER BY opened, id LIMIT ?";
    let (opened, id) = &query.after;
    let bounds = params![opened.millis(), id.as_str(), query.until.millis(), query.limit];
    Ok((db.prepare_cached(sql)?)
        .query_map(bounds, |row| {
            let id = row.get::<_, String>(0)?.into();
            let opened = Time::from_millis(row.get(1)?);
            let summary = row.get::<_, Option<Json>>(2)?.map(|it| it.0);
            Ok(Summarised { id, opened, summary })
        })?
        .collect::<Result<_, _>>()?)
}

pub(super) fn batches(db: &Connection) -> Result<Vec<BatchId>, Failure> {
    let sql = format!(
        "SELECT json_quote(stream) FROM events WHERE stream GLOB '{}*' AND seq = 1 ORDER BY at",
        Stream::BATCH_PREFIX
    );
    rows(db, &sql, [])
}

pub(super) fn writes(db: &Connection, query: &WriteQuery) -> Result<Vec<WriteRow>, Failure> {
    let select = |rest: &str| format!("SELECT json FROM writes {rest}");
    match query {
        WriteQuery::One(id) => rows(db, &select("WHERE id = ?"), [id.as_str()]),
        WriteQuery::Customer { keys, except } => writes_elsewhere(db, keys, except),
        WriteQuery::Proposed => {
            rows(db, &select("WHERE urgency = 1 AND state = 'proposed' ORDER BY proposed_at"), [])
        }
        WriteQuery::Log { limit } => {
            rows(db, &select("ORDER BY urgency DESC, proposed_at DESC LIMIT ?"), [limit])
        }
        WriteQuery::Watched { limit } => {
            rows(db, &select("WHERE due IS NOT NULL ORDER BY due LIMIT ?"), [limit])
        }
    }
}

#[cfg(test)]
mod tests {
    use counterfoil_domain::case::Case;

    use super::*;

    #[test]
    fn a_common_word_finds_what_a_rare_one_would() {
        let mut db = Connection::open_in_memory().unwrap();
        let migrations = super::super::MIGRATIONS;
        rusqlite_migration::Migrations::from_slice(&migrations).to_latest(&mut db).unwrap();
        for number in 1..=2 * COMMON_FROM + 2 {
            let id = format!("case_{number}");
            let common = if number % 2 == 0 { "Charged ÉTÉ" } else { "" };
            let row = json(&CaseRow::of(&Case::new(id.as_str().into()))).unwrap();
            let sql = "INSERT INTO cases VALUES (?1, ?2, 1, 'open', 'agent', NULL, ?1, 0, ?3, 0, NULL, 0)";
            db.execute(sql, params![number, id, row]).unwrap();
            let sql = "INSERT INTO case_search (rowid, text) VALUES (?, ?)";
            db.execute(sql, params![number, format!("{common} #{number}.")]).unwrap();
        }
        let viewer = Viewer { name: "gil".into(), works: true, supervises: false };
        let found = |words: &str| {
            let query = CaseQuery { search: Some(words.into()), ..CaseQuery::default() };
            let rows = cases(&db, &query, &viewer).unwrap();
            (rows.len() as i64, rows.first().map(|row| row.id.to_string()))
        };
        let every_other = (COMMON_FROM + 1, Some(format!("case_{}", 2 * COMMON_FROM + 2)));
        assert_eq!([found("cHARGED"), found("été")], [every_other.clone(), every_other]);
        assert_eq!(found("charged #2."), (1, Some("case_2".into())));
        assert_eq!(found("charged #3."), (0, None));
    }
}
