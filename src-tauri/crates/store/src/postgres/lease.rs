//! Leases as rows, which the line renews. `schema/leases.sql` says when one ends.

use std::collections::btree_map::Entry;
use std::sync::Arc;

use counterfoil_facts::Result;

use super::line::Line;
use super::{column, without_nul};

pub(super) struct RowLease {
    line: Arc<Line>,
    name: String,
    token: String,
    taken: bool,
}

pub(super) async fn take(line: &Arc<Line>, name: &str) -> Result<Option<RowLease>> {
    let name = without_nul(name);
    let token = uuid::Uuid::new_v4().to_string();
    match line.leases.lock().entry(name.clone()) {
        Entry::Occupied(_) => return Ok(None),
        // Empty until it is granted, so that a commit meanwhile is not fenced by it.
        Entry::Vacant(place) => place.insert(String::new()),
    };
    // It may be granted though the answer is lost, or the caller goes away.
    let mut lease = RowLease { line: line.clone(), name, token, taken: true };
    let sql = "SELECT counterfoil.take_lease($1, $2)";
    lease.taken = column::<bool>(&line.query(sql, &[&lease.name, &lease.token]).await?)? == [true];
    if !lease.taken {
        return Ok(None);
    }
    line.leases.lock().insert(lease.name.clone(), lease.token.clone());
    Ok(Some(lease))
}

impl Drop for RowLease {
    fn drop(&mut self) {
        self.line.leases.lock().remove(&self.name);
        // If this never runs, the lease ends with the connection or for want of renewal.
        if let (true, Ok(runtime)) = (self.taken, tokio::runtime::Handle::try_current()) {
            let line = self.line.clone();
            let name = self.name.clone();
            let token = self.token.clone();
            runtime.spawn(async move {
                line.query("SELECT counterfoil.end_lease($1, $2)", &[&name, &token]).await.map(drop)
            });
        }
    }
}
