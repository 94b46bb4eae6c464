//! Verifies a store and its cases' chains.

use counterfoil_facts::Result;
use counterfoil_ports::{CaseQuery, Viewer};

use crate::desk::Desk;

/// Verifies the chains of the latest `limit` cases, and returns how many there were.
pub(crate) async fn verify(desk: &Desk, limit: Option<u32>) -> Result<usize> {
    desk.journal().store.check().await?;
    let latest = CaseQuery { limit, ..CaseQuery::default() };
    let anyone = Viewer { name: "".into(), works: false, supervises: false };
    let rows = desk.journal().store.cases(&latest, &anyone).await?;
    for row in &rows {
        desk.journal().load(&row.id).await?;
    }
    Ok(rows.len())
}
