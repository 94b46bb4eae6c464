//! The seal on a workspace that has moved to a team. It is a trigger, so that it also binds older
//! versions and processes that have the file open.

use std::path::PathBuf;
use std::sync::Arc;

use counterfoil_facts::Result;
use parking_lot::Mutex;

use super::failure::{Failure, SEALED};
use super::{Shared, Sqlite, blocking, connect};

/// A seal that is not committed. Other writers wait for it, and if it is dropped, or its process
/// dies, they go on as if it had never been.
pub struct Sealing {
    db: Shared,
    path: PathBuf,
}

impl Sqlite {
    pub async fn begin_sealing(&self) -> Result<Sealing> {
        let path = self.path.clone();
        let db = connect(&path).map_err(|fault| Failure::from(fault).explain(&path))?;
        let db = Arc::new(Mutex::new(db));
        let sql = format!(
            "BEGIN IMMEDIATE;
             CREATE TRIGGER IF NOT EXISTS sealed BEFORE INSERT ON events
             BEGIN SELECT RAISE(ABORT, '{SEALED}'); END"
        );
        self.with(&db, move |db| Ok(db.execute_batch(&sql)?)).await?;
        Ok(Sealing { db, path })
    }

    pub async fn unseal(&self) -> Result<()> {
        self.with(&self.writer, |db| Ok(db.execute_batch("DROP TRIGGER IF EXISTS sealed")?)).await
    }

    pub async fn is_sealed(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND name = 'sealed'";
        self.with(&self.reader, |db| Ok(db.prepare(sql)?.exists([])?)).await
    }
}

impl Sealing {
    pub async fn commit(self) -> Result<()> {
        let committed = blocking(self.db, |db| Ok(db.execute_batch("COMMIT")?)).await;
        committed.map_err(|failure| failure.explain(&self.path))
    }
}
