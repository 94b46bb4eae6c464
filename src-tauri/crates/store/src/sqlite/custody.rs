//! Erasure that leaves nothing in the file, and copying or moving the file safely.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::journal::Stream;
use counterfoil_domain::{Code, Result};
use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::{Failure, Sqlite, blocking, connect, private_file};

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

impl Sqlite {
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

    /// Renames a file that no process has open, whether or not it is damaged.
    pub fn set_aside(path: &Path, to: &Path) -> Result<()> {
        let alone = connect(path).and_then(|db| {
            db.busy_timeout(Duration::ZERO)?;
            db.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
        });
        if alone.is_err_and(|fault| fault.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)) {
            return Err(Code::WrongState
                .because("The workspace is in use. Close its window and let its commands end."));
        }
        // A log that was left behind would be played into the next file of this name.
        for ending in ["db-wal", "db-shm", "db"] {
            let file = path.with_extension(ending);
            if file.exists() {
                let moved = std::fs::rename(&file, to.with_extension(ending));
                moved.map_err(|fault| Failure::from(fault).explain(&file))?;
            }
        }
        Ok(())
    }
}
