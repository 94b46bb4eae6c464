//! Erasure that leaves nothing in the file, and a copy of the file while it is in use.

use std::path::Path;

use counterfoil_domain::journal::Stream;
use rusqlite::Connection;

use super::Failure;

/// Drops the erasable part of every event so far.
pub(super) fn erase(db: &Connection, stream: &Stream) -> Result<(), Failure> {
    let sql = "UPDATE events SET erasable = NULL, erasable_salt = NULL WHERE stream = ?";
    db.execute(sql, [stream.name()])?;
    Ok(())
}

/// Erased words linger in the search index's older segments, and in the write-ahead log.
pub(super) fn scrub(db: &Connection) -> Result<(), Failure> {
    db.execute("INSERT INTO case_search (case_search) VALUES ('optimize')", [])?;
    db.execute_batch("VACUUM")?;
    let busy: bool = db.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    if busy { Err(Failure::conflict()) } else { Ok(()) }
}

/// One consistent snapshot, which holds up no writer.
pub(super) fn copy(db: &Connection, to: &Path) -> Result<(), Failure> {
    let file = super::private_file(to)?;
    db.execute("VACUUM INTO ?", [to.to_string_lossy()])?;
    Ok(file.sync_all()?)
}
