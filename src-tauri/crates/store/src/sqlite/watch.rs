//! Noticing other processes' commits. SQLite cannot signal them, so a counter is read instead.

use std::sync::Weak;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::sync::watch::Sender;

const LOOK_EVERY: Duration = Duration::from_millis(200);

/// Signals `changes` after each commit that is not `writer`'s own, until the store is closed.
pub(super) async fn watch(writer: Weak<Mutex<Connection>>, changes: Sender<()>) {
    let mut seen = None;
    while let Some(version) = writer.upgrade().map(|writer| data_version(&writer)) {
        if version.is_some() && std::mem::replace(&mut seen, version) != version {
            changes.send_replace(());
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

/// `None` while the connection is in use.
fn data_version(connection: &Mutex<Connection>) -> Option<i64> {
    let db = connection.try_lock()?;
    db.prepare_cached("PRAGMA data_version").ok()?.query_one([], |row| row.get(0)).ok()
}
