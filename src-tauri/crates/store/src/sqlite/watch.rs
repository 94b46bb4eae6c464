//! Noticing other processes' commits. SQLite cannot signal them, so a counter is read instead.

use std::sync::Weak;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::sync::watch::Sender;

/// Work under a lease has to hear of its cancelling soon.
const WHILE_WORKING: Duration = Duration::from_millis(200);
/// Waking up is most of what an idle window would cost.
const WHILE_IDLE: Duration = Duration::from_secs(1);

/// Signals `changes` after each commit that is not `writer`'s own, until the store is closed.
pub(super) async fn watch(writer: Weak<Mutex<Connection>>, leases: Weak<()>, changes: Sender<()>) {
    let mut seen = None;
    while let Some(version) = writer.upgrade().map(|writer| data_version(&writer)) {
        if version.is_some() && std::mem::replace(&mut seen, version) != version {
            changes.send_replace(());
        }
        let working = leases.strong_count() > 1;
        tokio::time::sleep(if working { WHILE_WORKING } else { WHILE_IDLE }).await;
    }
}

/// `None` while the connection is in use.
fn data_version(connection: &Mutex<Connection>) -> Option<i64> {
    let db = connection.try_lock()?;
    db.prepare_cached("PRAGMA data_version").ok()?.query_one([], |row| row.get(0)).ok()
}
