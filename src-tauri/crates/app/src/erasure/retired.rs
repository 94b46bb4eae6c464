//! Erasure in the files that once were this folder's workspace.

use std::path::Path;

use counterfoil_desk::Loaded;
use counterfoil_domain::journal::Stream;
use counterfoil_domain::view::CaseRow;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_ports::Store;
use counterfoil_store::Sqlite;

use crate::home;

/// Tries every file, and then gives the first failure.
pub(super) async fn forget(home: &Path, erased: &[CaseId]) -> Result<()> {
    let mut outcome = Ok(());
    for file in home::retired(home).into_iter().filter(|_| !erased.is_empty()) {
        let forgotten = forget_in(&file, erased).await.map_err(|error| match error.code {
            Code::Damaged => error.code.because(format!(
                "{} is an earlier workspace that is too damaged to erase in. Delete it.",
                file.display()
            )),
            _ => error,
        });
        outcome = outcome.and(forgotten);
    }
    outcome
}

async fn forget_in(file: &Path, erased: &[CaseId]) -> Result<()> {
    let file = Sqlite::open(file)?;
    for id in file.worded(erased).await? {
        file.forget(CaseRow::of(&Loaded::wordless(&file, &id).await?.state)).await?;
    }
    if !file.unscrubbed().await?.is_empty() {
        file.scrub().await?;
    }
    Ok(())
}

/// Those that can be opened. Erasing reports the others.
pub(super) fn files(home: &Path) -> impl Iterator<Item = Sqlite> + use<> {
    home::retired(home).into_iter().flat_map(|file| Sqlite::open(&file))
}

pub(super) async fn row(home: &Path, id: &CaseId) -> Option<CaseRow> {
    if !id.as_str().starts_with(Stream::CASE_PREFIX) {
        return None;
    }
    for file in files(home) {
        let records = file.read(&Stream::Case(id.clone()), 0).await.unwrap_or_default();
        if let Some(case) = Loaded::blank(id).extended(&records).ok().filter(|it| it.head.seq > 0) {
            return Some(CaseRow::of(&case.state));
        }
    }
    None
}
