//! What the two ledgers keep alike: a file that any number of processes serve, the faults that
//! wait in it, and this process's log of requests.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_facts::{Code, Result, text};
use parking_lot::{Mutex, MutexGuard};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, TransactionBehavior};
use rusqlite_migration::{M, Migrations};
use serde::Serialize;

use crate::fault::Fault;

const LOG_LENGTH: usize = 4096;

/// A request, as it arrived.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Served {
    pub method: String,
    pub path: String,
    /// The body of a POST, or else the query.
    pub params: String,
    pub idempotency_key: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct LedgerFile {
    db: Arc<Mutex<Connection>>,
    log: Arc<Mutex<VecDeque<Served>>>,
}

impl LedgerFile {
    /// Creates the file if there is none, and takes it through `steps`.
    pub fn open(path: &Path, steps: &[&'static str]) -> Result<Self> {
        let db = connect(path, steps).map_err(|cause| {
            let path = path.display();
            Code::Storage.because(format!("The practice ledger {path} did not open: {cause}."))
        })?;
        Ok(Self { db: Arc::new(Mutex::new(db)), log: Arc::default() })
    }

    pub fn lock(&self) -> MutexGuard<'_, Connection> {
        self.db.lock()
    }

    pub fn try_lock(&self) -> Option<MutexGuard<'_, Connection>> {
        self.db.try_lock()
    }

    pub fn look<T, E: From<rusqlite::Error>>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    pub fn change<T, E: From<rusqlite::Error>>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    pub fn execute(&self, sql: &str, params: impl rusqlite::Params) -> Result<()> {
        self.change(|db| db.execute(sql, params).map(drop)).map_err(|cause| {
            Code::Storage.because(format!("The practice ledger's file failed: {cause}."))
        })
    }

    /// With no `times`, it lasts until it is healed.
    pub fn inject(&self, fault: Fault, times: Option<u32>) -> Result<()> {
        let insert = "INSERT INTO faults (fault, remaining) SELECT ?1, ?2 WHERE ?2 IS NOT 0";
        self.execute(insert, (fault.to_string(), times))
    }

    pub fn heal(&self) -> Result<()> {
        self.execute("DELETE FROM faults", [])
    }

    /// Uses up one turn of the first fault that matches.
    pub fn take_fault(&self, matches: impl Fn(&Fault) -> bool) -> rusqlite::Result<Option<Fault>> {
        // Most requests meet no fault, and need not wait for the write lock.
        if self.look(|db| first_fault(db, &matches))?.is_none() {
            return Ok(None);
        }
        self.change(|db| {
            let Some((place, fault)) = first_fault(db, &matches)? else { return Ok(None) };
            db.execute("UPDATE faults SET remaining = remaining - 1 WHERE place = ?", [place])?;
            db.execute("DELETE FROM faults WHERE remaining = 0", [])?;
            Ok(Some(fault))
        })
    }

    pub fn note(&self, request: &Served) {
        let mut log = self.log.lock();
        if log.len() == LOG_LENGTH {
            log.pop_front();
        }
        log.push_back(Served { params: text::shorten(&request.params, 2000), ..request.clone() });
    }

    pub fn requests(&self) -> Vec<Served> {
        self.log.lock().iter().cloned().collect()
    }

    fn transact<T, E: From<rusqlite::Error>>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut db = self.db.lock();
        let transaction = db.transaction_with_behavior(behavior)?;
        let done = work(&transaction)?;
        transaction.commit()?;
        Ok(done)
    }
}

/// With its place in the table.
pub(crate) fn first_fault(
    db: &Connection,
    matches: impl Fn(&Fault) -> bool,
) -> rusqlite::Result<Option<(i64, Fault)>> {
    let mut faults = db.prepare_cached("SELECT place, fault FROM faults ORDER BY place")?;
    for row in faults.query_map([], |row| <(i64, String)>::try_from(row))? {
        let (place, name) = row?;
        if let Some(fault) = name.parse().ok().filter(&matches) {
            return Ok(Some((place, fault)));
        }
    }
    Ok(None)
}

/// Several processes may be opening it at once.
fn connect(path: &Path, steps: &[&'static str]) -> Result<Connection, Box<dyn std::error::Error>> {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true);
    // SQLite cannot wait its turn for the switch to WAL, so first openers queue on a lock file.
    let turn = options.open(path.with_added_extension("lock"))?;
    turn.lock()?;
    // Closing any handle to an open database would drop this process's SQLite locks on it.
    if !path.exists() {
        options.open(path)?;
    }
    let mut db = Connection::open(path)?;
    db.busy_timeout(Duration::from_secs(30))?;
    db.set_prepared_statement_cache_capacity(64);
    // Otherwise SQLite compiles a cached statement again for each new value bound to it.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
    Migrations::new(steps.iter().copied().map(M::up).collect()).to_latest(&mut db)?;
    Ok(db)
}
