//! The store of a single machine: one SQLite file that several processes can have open.

mod commit;
mod custody;
mod failure;
mod lease;
mod packing;
mod queue;
mod seal;
mod select;
mod swap;
mod transfer;
mod watch;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::Duration;

use async_trait::async_trait;
use counterfoil_domain::events::WriteRow;
use counterfoil_domain::journal::{Record, Stream};
use counterfoil_domain::view::CaseRow;
use counterfoil_facts::{BatchId, CaseId, Code, Digest, Name, Result, Time};
use counterfoil_ports::{
    CaseQuery, Commit, Counts, Lease, Store, Summarised, SummaryQuery, Viewer, WriteQuery,
};
use failure::Failure;
use parking_lot::Mutex;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};
use tokio::sync::watch::{Receiver, Sender};

pub use packing::unpack;
pub use seal::Sealing;
pub use swap::Swap;
pub(crate) use transfer::{ROWS_AT_ONCE, TABLES};

const MIGRATIONS: [M<'static>; 6] = [
    M::up(include_str!("migrations/1.sql")),
    M::up(include_str!("migrations/2.sql")),
    M::up(include_str!("migrations/3.sql")),
    M::up(include_str!("migrations/4.sql")),
    M::up(include_str!("migrations/5.sql")),
    M::up(include_str!("migrations/6.sql")),
];
const WAIT_FOR_OTHER_WRITERS: Duration = Duration::from_secs(15);

type Shared = Arc<Mutex<Connection>>;

pub struct Sqlite {
    path: PathBuf,
    writer: Shared,
    /// Apart from the writer, so that no read waits for a commit to reach the disk.
    reader: Shared,
    queue: queue::Queue,
    /// Each lease that is held has a clone.
    leases: Arc<()>,
    changes: Sender<()>,
    watching: Once,
    /// Keeps a restore out. It is last, so that it outlives the connections.
    _shared: File,
}

impl Sqlite {
    /// Opens the file, creating it for its owner alone if need be, and migrates it.
    pub fn open(path: &Path) -> Result<Self> {
        let opened = || -> Result<_, Failure> {
            let shared = swap::share(path)?;
            if !path.exists() {
                // SQLite gives its write-ahead log the same permissions.
                private_file(path)?;
            }
            let mut writer = connect(path)?;
            let version: i64 = writer.pragma_query_value(None, "user_version", |row| row.get(0))?;
            if version > MIGRATIONS.len() as i64 {
                let newer =
                    "This workspace was written by a newer Counterfoil. Upgrade to open it.";
                return Err(Code::NewerFormat.because(newer).into());
            }
            // A copy of the file has lost this mode.
            writer.pragma_update(None, "journal_mode", "wal")?;
            if version < MIGRATIONS.len() as i64 {
                let mut migrate = || Migrations::from_slice(&MIGRATIONS).to_latest(&mut writer);
                // If another process got there first, the second try finds nothing left to do.
                migrate().or_else(|_| migrate())?;
            }
            Ok((writer, connect(path)?, shared))
        };
        let (writer, reader, shared) = opened().map_err(|failure| failure.explain(path))?;
        Ok(Self {
            path: path.to_owned(),
            writer: Arc::new(Mutex::new(writer)),
            reader: Arc::new(Mutex::new(reader)),
            queue: Arc::default(),
            leases: Arc::default(),
            changes: Sender::new(()),
            watching: Once::new(),
            _shared: shared,
        })
    }

    async fn with<T: Send + 'static>(
        &self,
        connection: &Shared,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T> {
        blocking(connection.clone(), work).await.map_err(|failure| failure.explain(&self.path))
    }

    /// A read of a few rows by key, which takes less time than handing it to another thread.
    async fn glance<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T> {
        // The writer's cache outlasts its commits, and each of them empties the reader's.
        if let Some(mut db) = self.writer.try_lock().or_else(|| self.reader.try_lock()) {
            return work(&mut db).map_err(|failure| failure.explain(&self.path));
        }
        self.with(&self.reader, work).await
    }
}

fn private_file(path: &Path) -> std::io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).truncate(false).read(true).write(true).open(path)
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(WAIT_FOR_OTHER_WRITERS)?;
    connection.set_prepared_statement_cache_capacity(64);
    // Otherwise SQLite compiles a cached statement again for each new value bound to it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    // A write leaves on the strength of a commit, so a commit has to survive a power cut.
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;")?;
    Ok(connection)
}

async fn blocking<T: Send + 'static>(
    connection: Shared,
    work: impl FnOnce(&mut Connection) -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let locked = move || work(&mut connection.lock());
    tokio::task::spawn_blocking(locked).await.map_err(std::io::Error::other)?
}

#[async_trait]
impl Store for Sqlite {
    async fn now(&self) -> Result<Time> {
        Ok(jiff::Timestamp::now().into())
    }

    async fn read(&self, stream: &Stream, after: u64) -> Result<Vec<Record>> {
        let stream = stream.clone();
        self.glance(move |db| select::records(db, &stream, after)).await
    }

    async fn commit(&self, commit: Commit) -> Result<()> {
        self.commit_in_turn(commit).await
    }

    async fn document(&self, digest: &Digest) -> Result<Option<String>> {
        let sql = "SELECT json FROM documents WHERE digest = ?";
        let key = digest.to_string();
        self.glance(move |db| select::text(db, sql, &key)).await
    }

    async fn credential(&self, person: &Name) -> Result<Option<String>> {
        let sql = "SELECT hash FROM credentials WHERE person = ?";
        let key = person.to_string();
        self.with(&self.reader, move |db| select::text(db, sql, &key)).await
    }

    async fn cases(&self, query: &CaseQuery, viewer: &Viewer) -> Result<Vec<CaseRow>> {
        let query = query.clone();
        let viewer = viewer.clone();
        self.with(&self.reader, move |db| select::cases(db, &query, &viewer)).await
    }

    async fn counts(&self, viewer: &Viewer) -> Result<Counts> {
        let viewer = viewer.clone();
        self.with(&self.reader, move |db| select::counts(db, &viewer)).await
    }

    async fn cases_to_resume(&self) -> Result<Vec<CaseId>> {
        self.with(&self.reader, |db| select::cases_to_resume(db)).await
    }

    async fn cases_for_the_worker(&self) -> Result<Vec<CaseRow>> {
        self.with(&self.reader, |db| select::cases_for_the_worker(db)).await
    }

    async fn marks(&self, prefix: &str) -> Result<BTreeMap<String, String>> {
        let prefix = prefix.to_owned();
        self.glance(move |db| select::marks(db, &prefix)).await
    }

    async fn set_mark(&self, key: &str, json: &str) -> Result<()> {
        let values = [key.to_owned(), json.to_owned()];
        let sql = "INSERT OR REPLACE INTO marks VALUES (?, ?)";
        self.with(&self.writer, move |db| Ok(db.prepare_cached(sql)?.execute(values).map(drop)?))
            .await
    }

    async fn sources(&self, keys: &BTreeSet<String>) -> Result<BTreeMap<String, CaseId>> {
        let keys = keys.clone();
        self.with(&self.reader, move |db| select::sources(db, &keys)).await
    }

    async fn summaries(&self, query: &SummaryQuery) -> Result<Vec<Summarised>> {
        let query = query.clone();
        self.with(&self.reader, move |db| select::summaries(db, &query)).await
    }

    async fn batches(&self) -> Result<Vec<BatchId>> {
        self.with(&self.reader, |db| select::batches(db)).await
    }

    async fn writes(&self, query: WriteQuery) -> Result<Vec<WriteRow>> {
        let by_key = matches!(query, WriteQuery::One(_) | WriteQuery::Customer { .. });
        let work = move |db: &mut Connection| select::writes(db, &query);
        if by_key { self.glance(work).await } else { self.with(&self.reader, work).await }
    }

    async fn lease(&self, name: &str) -> Result<Option<Lease>> {
        let folder = self.path.with_file_name("leases");
        let lease =
            lease::take(&folder, name).map_err(|fault| Failure::from(fault).explain(&folder))?;
        Ok(lease.map(|lease| Box::new((lease, self.leases.clone())) as Lease))
    }

    fn changes(&self) -> Receiver<()> {
        self.watching.call_once(|| {
            let writer = Arc::downgrade(&self.writer);
            let leases = Arc::downgrade(&self.leases);
            tokio::spawn(watch::watch(writer, leases, self.changes.clone()));
        });
        self.changes.subscribe()
    }

    async fn check(&self) -> Result<()> {
        let path = self.path.clone();
        // On a connection that has read the search index before, FTS5 checks the file against
        // what it remembers, and finds damage that is not there.
        self.with(&self.reader, move |_| {
            let verdict: String =
                connect(&path)?.pragma_query_value(None, "quick_check", |row| row.get(0))?;
            if verdict == "ok" { Ok(()) } else { Err(Failure::Damaged(verdict)) }
        })
        .await
    }

    async fn cases_holding(&self, ascii: &str) -> Result<Vec<CaseId>> {
        let ascii = ascii.to_ascii_lowercase();
        self.with(&self.reader, move |db| custody::cases_holding(db, &ascii)).await
    }

    async fn erased(&self) -> Result<Vec<CaseId>> {
        self.with(&self.reader, |db| custody::erased(db)).await
    }

    async fn unscrubbed(&self) -> Result<Vec<CaseId>> {
        self.with(&self.reader, |db| custody::unscrubbed(db)).await
    }

    async fn scrub(&self) -> Result<()> {
        self.with(&self.writer, |db| custody::scrub(db)).await
    }

    async fn back_up(&self, to: &Path) -> Result<()> {
        Self::copy(&self.path, to).await
    }
}
