//! Erasure that leaves nothing in the file, and copying the file safely.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use counterfoil_domain::journal::Stream;
use counterfoil_domain::view::CaseRow;
use counterfoil_facts::text::json;
use counterfoil_facts::{CaseId, Result};
use parking_lot::Mutex;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::failure::Failure;
use super::packing::Json;
use super::select::rows;
use super::{Sqlite, blocking, private_file};

/// Drops the erasable part of every event so far.
pub(super) fn erase(db: &Connection, stream: &Stream) -> Result<(), Failure> {
    let sql = "UPDATE events SET erasable = NULL, erasable_salt = NULL WHERE stream = ?";
    db.execute(sql, [stream.name()])?;
    db.execute("INSERT OR IGNORE INTO unscrubbed VALUES (?)", [stream.name()])?;
    Ok(())
}

pub(super) fn cases_holding(db: &Connection, lower_case: &str) -> Result<Vec<CaseId>, Failure> {
    let mut holding = BTreeSet::<String>::new();
    let mut parts = db.prepare("SELECT stream, erasable FROM events WHERE erasable != '{}'")?;
    for part in parts.query_map([], |row| row.try_into())? {
        let (stream, Json(mut words)) = part?;
        words.make_ascii_lowercase();
        holding.extend(words.contains(lower_case).then_some(stream));
    }
    let sql = "SELECT json_quote(id) FROM cases WHERE id IN (SELECT value FROM json_each(?))
               ORDER BY heard DESC, number DESC";
    rows(db, sql, [json(&holding)?])
}

pub(super) fn erased(db: &Connection) -> Result<Vec<CaseId>, Failure> {
    rows(db, "SELECT DISTINCT json_quote(stream) FROM events WHERE kind = 'erased'", [])
}

pub(super) fn unscrubbed(db: &Connection) -> Result<Vec<CaseId>, Failure> {
    rows(db, "SELECT json_quote(case_id) FROM unscrubbed", [])
}

/// Erased words linger in the search index's older segments, and in the write-ahead log.
pub(super) fn scrub(db: &Connection) -> Result<(), Failure> {
    // Another process may erase more meanwhile, and that stays owed.
    let owed = unscrubbed(db)?;
    db.execute("INSERT INTO case_search (case_search) VALUES ('optimize')", [])?;
    db.execute_batch("VACUUM")?;
    if db.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
        return Err(Failure::conflict());
    }
    let sql = "DELETE FROM unscrubbed WHERE case_id IN (SELECT value FROM json_each(?))";
    db.execute(sql, [json(&owed)?])?;
    Ok(())
}

impl Sqlite {
    /// Those of `cases` that are in the file with their words.
    pub async fn worded(&self, cases: &[CaseId]) -> Result<Vec<CaseId>> {
        let sql = "SELECT json_quote(stream) FROM events
                   WHERE stream IN (SELECT value FROM json_each(?)) AND seq = 1
                     AND erasable IS NOT NULL";
        let cases = json(&cases)?;
        self.with(&self.reader, move |db| rows(db, sql, [cases])).await
    }

    /// Drops a case's words from a file that is no longer worked in, and so takes no event.
    pub async fn forget(&self, wordless: CaseRow) -> Result<()> {
        self.with(&self.writer, move |db| {
            let tx = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let id = wordless.id.as_str();
            erase(&tx, &Stream::Case(wordless.id.clone()))?;
            tx.execute("UPDATE cases SET json = ? WHERE id = ?", [&json(&wordless)?, id])?;
            let sql =
                "DELETE FROM case_search WHERE rowid = (SELECT number FROM cases WHERE id = ?)";
            tx.execute(sql, [id])?;
            tx.execute(
                "DELETE FROM customer_keys WHERE case_id = ? AND key GLOB 'address:*'",
                [id],
            )?;
            Ok(tx.commit()?)
        })
        .await
    }

    /// One consistent snapshot of a file, which is only read, and whose writers are not held up.
    pub async fn copy(from: &Path, to: &Path) -> Result<()> {
        let source = Connection::open_with_flags(from, OpenFlags::SQLITE_OPEN_READ_ONLY);
        let source = source.map_err(|fault| Failure::from(fault).explain(from))?;
        let target = private_file(to).map_err(|fault| Failure::from(fault).explain(to))?;
        let name = to.to_string_lossy().into_owned();
        let copied = blocking(Arc::new(Mutex::new(source)), move |db| {
            db.execute("VACUUM INTO ?", [name])?;
            Ok(target.sync_all()?)
        });
        copied.await.map_err(|failure| failure.explain(from))
    }
}
