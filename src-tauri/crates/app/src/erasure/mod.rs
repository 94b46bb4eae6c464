//! Erasing a customer's personal data wherever this desk has it. The chains and the money record stay.

mod finding;
mod retired;

use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Code, Result};

use crate::desk::{Desk, Session};
use crate::{backup_lists, register, scratch};

pub use finding::{Erasure, erasure_of, may_erase};

/// Erasing a case again is harmless, and finishes an erasure that was interrupted.
pub async fn erase(session: &Session, cases: &[CaseId]) -> Result<()> {
    session.seat.require(Duty::Administer).await?;
    for id in cases {
        match session.desk.journal().load(id).await {
            // It was opened after the backup that has since been restored.
            Err(error) if error.code == Code::NotFound => {
                retired::row(session.desk.home(), id).await.ok_or(error)?;
                register::add(session.desk.home(), [id.clone()])?;
            }
            _ => session.desk.services.erasures.erase(&session.seat, id).await?,
        }
    }
    clear_traces(&session.desk).await.map_err(|error| {
        let first = cases.first().map(CaseId::as_str).unwrap_or_default();
        error.code.because(format!(
            "The cases are erased, but this computer may still hold their words. {error} Then \
             erase {first} again to clear them."
        ))
    })
}

/// How many cases have been erased, at any desk.
pub async fn count(session: &Session) -> Result<usize> {
    session.seat.require(Duty::Read).await?;
    Ok(session.desk.journal().store.erased().await?.len())
}

/// Everywhere but in the journal. The scrub is last, since until it ends the erasure is known
/// to be unfinished.
async fn clear_traces(desk: &Desk) -> Result<()> {
    let elsewhere = spread(desk).await;
    desk.journal().store.scrub().await?;
    elsewhere.and(scratch::sweep(desk.home()))
}

/// Takes the store's erasures to this folder's register, the lists beside its backups, and its
/// earlier workspace files.
pub(crate) async fn spread(desk: &Desk) -> Result<()> {
    register::add(desk.home(), desk.journal().store.erased().await?)?;
    backup_lists::spread(desk).await?;
    retired::forget(desk.home(), &register::read(desk.home())?).await
}
