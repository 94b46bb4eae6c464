//! What a commit checks and changes, inside its transaction.

use counterfoil_domain::journal::Stream;
use counterfoil_facts::Code;
use counterfoil_facts::text::{json, name_of};
use counterfoil_ports::{CaseCommit, Commit, Credential};
use rusqlite::{Connection, ErrorCode, Transaction, params};

use super::failure::Failure;
use super::packing;

pub(super) fn apply(tx: &Transaction<'_>, commit: &Commit) -> Result<(), Failure> {
    let mut seq = length(tx, &commit.stream)?;
    if commit.case.as_ref().is_some_and(|case| case.erases) {
        super::custody::erase(tx, &commit.stream)?;
    }
    for record in &commit.records {
        seq += 1;
        if record.seq != seq {
            return Err(Failure::conflict());
        }
        let erasable = record.erasable.as_ref();
        tx.prepare_cached("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(params![
                commit.stream.name(),
                record.seq.cast_signed(),
                record.kind,
                record.actor,
                record.at.millis(),
                record.format,
                packing::json(&record.permanent.json),
                packing::digits(&record.permanent.salt),
                erasable.map(|part| packing::json(&part.json)),
                erasable.map(|part| packing::digits(&part.salt)),
                packing::digits(&record.erasable_digest),
                packing::digits(&record.hash),
            ])?;
    }
    for document in &commit.documents {
        tx.prepare_cached("INSERT OR IGNORE INTO documents VALUES (?, ?)")?
            .execute([document.digest.as_str(), &document.json])?;
    }
    if let Some((person, Credential { hash, .. })) = &commit.credential {
        tx.execute("INSERT OR REPLACE INTO credentials VALUES (?, ?)", [person.as_str(), hash])?;
    }
    if let Some(case) = &commit.case {
        check_guard(tx, case)?;
        index_case(tx, case, seq)?;
        index_writes(tx, case)?;
        index_sources(tx, case)?;
    }
    Ok(())
}

fn length(db: &Connection, stream: &Stream) -> Result<u64, Failure> {
    let mut last =
        db.prepare_cached("SELECT coalesce(max(seq), 0) FROM events WHERE stream = ?")?;
    Ok(last.query_one([stream.name()], |row| row.get::<_, i64>(0))?.cast_unsigned())
}

fn check_guard(db: &Connection, CaseCommit { guard, row, .. }: &CaseCommit) -> Result<(), Failure> {
    let elsewhere = super::select::writes_elsewhere(db, &guard.customer_keys, &row.id)?;
    let unmoved = elsewhere.iter().map(|write| write.revision).sum::<u64>() == guard.revisions
        && length(db, &Stream::Workspace)? == guard.workspace_seq;
    if unmoved { Ok(()) } else { Err(Failure::conflict()) }
}

fn index_case(db: &Connection, case: &CaseCommit, seq: u64) -> Result<(), Failure> {
    let row = &case.row;
    let id = case.row.id.as_str();
    let state = name_of(&row.state);
    let attention = name_of(&row.attention);
    let assignee = row.assignee.as_ref().map(|name| name.as_str());
    let heard = row.rank();
    let seq = seq.cast_signed();
    let text = json(row)?;
    let resume = case.wants_resuming;
    let worker = row.is_for_the_worker();
    let summary = case.summary.as_deref().map(packing::json);
    let opened = row.opened.millis();
    // Setting an indexed column rewrites its indexes, and most commits change none of them.
    let unindexed = db
        .prepare_cached(
            "UPDATE cases SET (seq, json, summary) = (?, ?, ?)
             WHERE id = ?
               AND (state, attention, assignee, heard, resume, for_worker) IS (?, ?, ?, ?, ?, ?)",
        )?
        .execute(params![
            seq, text, summary, id, state, attention, assignee, heard, resume, worker
        ])?;
    if unindexed == 0 {
        db.prepare_cached(
            "INSERT INTO cases
                 (id, seq, state, attention, assignee, heard, resume, json, summary, for_worker, opened)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
             ON CONFLICT (id) DO UPDATE
             SET (seq, state, attention, assignee, heard, resume, json, summary, for_worker) =
                 (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
        )?
        .execute(params![id, seq, state, attention, assignee, heard, resume, text, summary, worker, opened])?;
    }
    if let Some(words) = &case.search_text {
        db.prepare_cached(
            "INSERT OR REPLACE INTO case_search (rowid, text)
             VALUES ((SELECT number FROM cases WHERE id = ?), ?)",
        )?
        .execute([id, words])?;
    }
    if let Some(keys) = &case.keys {
        db.prepare_cached("DELETE FROM customer_keys WHERE case_id = ?")?.execute([id])?;
        db.prepare_cached("INSERT INTO customer_keys SELECT value, ? FROM json_each(?)")?
            .execute([id, &json(keys)?])?;
    }
    Ok(())
}

fn index_sources(db: &Connection, case: &CaseCommit) -> Result<(), Failure> {
    for key in &case.sources {
        let mut insert = db.prepare_cached("INSERT OR IGNORE INTO sources VALUES (?, ?)")?;
        if insert.execute([key, case.row.id.as_str()])? == 0 {
            return Err(Code::AlreadyExists.because("A case already holds this.").into());
        }
    }
    Ok(())
}

fn index_writes(db: &Connection, case: &CaseCommit) -> Result<(), Failure> {
    let mut upsert = db.prepare_cached(
        "INSERT INTO writes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
         ON CONFLICT (id) DO UPDATE SET (state, urgency, due, revision, json) = (?4, ?5, ?7, ?8, ?9)
         WHERE case_id = ?2",
    )?;
    for write in &case.writes {
        let stored = upsert.execute(params![
            write.id.as_str(),
            write.case.as_str(),
            write.subject.as_str(),
            name_of(&write.state),
            i64::from(write.state.is_open()) + i64::from(write.state.is_in_doubt()),
            write.proposed_at.millis(),
            write.due.map(|due| due.millis()),
            write.revision.cast_signed(),
            json(write)?,
        ]);
        // Another case holds this id, or an open write on this payment.
        match stored {
            Ok(0) => return Err(Failure::conflict()),
            Err(fault) if fault.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => {
                return Err(Failure::conflict());
            }
            stored => stored?,
        };
    }
    Ok(())
}
