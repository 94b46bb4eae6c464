//! Putting another file in a workspace's place. SQLite's locks belong to a file and its log to a
//! name, so a swap under a running process would play one file's log into the other.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use counterfoil_facts::{CaseId, Code, Result};
use rusqlite::ErrorCode;

use super::failure::Failure;
use super::{connect, custody, private_file};

const IN_USE: &str = "The workspace is in use. Close its window and let its commands end.";
const BEING_RESTORED: &str = "The workspace is being restored. Try again in a moment.";

/// Every open store holds this until it is closed.
pub(super) fn share(database: &Path) -> Result<File, Failure> {
    lock(database, File::try_lock_shared, BEING_RESTORED)
}

fn lock(
    database: &Path,
    take: fn(&File) -> Result<(), TryLockError>,
    refusal: &str,
) -> Result<File, Failure> {
    let file = private_file(&database.with_file_name("workspace.lock"))?;
    match take(&file) {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Code::WrongState.because(refusal).into()),
        Err(TryLockError::Error(fault)) => Err(fault.into()),
    }
}

/// The sole right to a workspace's file: no process has it open, and none can open it.
pub struct Swap {
    database: PathBuf,
    _lock: File,
}

impl Swap {
    /// The file may be damaged, or missing.
    pub fn begin(database: &Path) -> Result<Self> {
        let begun = || -> Result<_, Failure> {
            let lock = lock(database, File::try_lock, IN_USE)?;
            if database.exists() {
                empty_the_log(database)?;
            }
            Ok(Self { database: database.to_owned(), _lock: lock })
        };
        begun().map_err(|failure| failure.explain(database))
    }

    /// The file's erased cases, unless it is too damaged to tell.
    pub fn erased(&self) -> Vec<CaseId> {
        let db = connect(&self.database).ok();
        db.and_then(|db| custody::erased(&db).ok()).unwrap_or_default()
    }

    /// Copies the file to `to`, which must be a free name, by way of `scratch`. It is not moved,
    /// so that there is no moment without a workspace.
    pub fn keep(&self, to: &Path, scratch: &Path) -> Result<()> {
        let kept = || -> io::Result<()> {
            // Only a damaged file still has a log.
            for ending in ["db-wal", "db"] {
                let file = self.database.with_extension(ending);
                if file.exists() {
                    let mut copy = private_file(scratch)?;
                    io::copy(&mut File::open(file)?, &mut copy)?;
                    copy.sync_all()?;
                    fs::rename(scratch, to.with_extension(ending))?;
                }
            }
            Ok(())
        };
        kept().map_err(|fault| Failure::from(fault).explain(to))
    }

    /// One rename, so a crash leaves the old workspace or the new.
    pub fn replace_with(&self, new: &Path) -> Result<()> {
        let replaced = || -> io::Result<()> {
            for ending in ["db-wal", "db-shm"] {
                match fs::remove_file(self.database.with_extension(ending)) {
                    Err(fault) if fault.kind() == ErrorKind::NotFound => {}
                    removed => removed?,
                }
            }
            fs::rename(new, &self.database)
        };
        replaced().map_err(|fault| Failure::from(fault).explain(&self.database))
    }
}

/// Also finds other programs that have the file open, which know nothing of our lock.
fn empty_the_log(database: &Path) -> Result<(), Failure> {
    let emptied = connect(database).and_then(|db| {
        db.busy_timeout(Duration::ZERO)?;
        db.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")?;
        db.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
    });
    let Err(fault) = emptied else { return Ok(()) };
    match fault.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy) => Err(Code::WrongState.because(IN_USE).into()),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Ok(()),
        _ => Err(fault.into()),
    }
}
