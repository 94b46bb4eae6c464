//! Erasing a customer's personal data. The chains and the money record stay.

mod finding;
pub(super) mod register;
mod restored;
mod retired;

use std::sync::Arc;

use counterfoil_domain::journal::{Record, Stream};
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_store::Store;

use crate::cache::{Loaded, blank};
use crate::{Desk, Session, home};

pub use finding::Erasure;

impl Session {
    /// Erasing a case again is harmless, and finishes an erasure that was interrupted.
    pub async fn erase(&self, cases: &[CaseId]) -> Result<()> {
        self.require(Duty::Administer).await?;
        for id in cases {
            match self.desk.load(id).await {
                // It was opened after the backup that has since been restored.
                Err(error) if error.code == Code::NotFound => {
                    self.desk.retired_row(id).await.ok_or(error)?;
                    register::add(self.desk.home(), [id.clone()])?;
                }
                _ => self.erase_journal(id).await?,
            }
        }
        self.desk.clear_traces().await.map_err(|error| {
            let first = cases.first().map(CaseId::as_str).unwrap_or_default();
            error.code.because(format!(
                "The cases are erased, but this computer may still hold their words. {error} Then \
                 erase {first} again to clear them."
            ))
        })
    }

    /// How many cases have been erased, at any desk.
    pub async fn erasures(&self) -> Result<usize> {
        self.require(Duty::Read).await?;
        Ok(self.desk.0.store.erased().await?.len())
    }

    async fn erase_journal(&self, id: &CaseId) -> Result<()> {
        // The indexes are made from the state, so the state has to be wordless already.
        let case = || wordless(&*self.desk.0.store, id);
        self.desk.decide(case, &self.actor, |change, _| change.erase()).await
    }
}

impl Desk {
    /// Everywhere but in the journal. The scrub is last, since until it ends the erasure is known
    /// to be unfinished.
    async fn clear_traces(&self) -> Result<()> {
        let elsewhere = self.spread_erasures().await;
        self.0.store.scrub().await?;
        elsewhere.and(home::sweep(self.home()))
    }

    /// Takes the store's erasures to this folder's register and its earlier workspace files.
    pub(crate) async fn spread_erasures(&self) -> Result<()> {
        register::add(self.home(), self.0.store.erased().await?)?;
        retired::forget(self.home(), &register::read(self.home())?).await
    }
}

async fn wordless(store: &dyn Store, id: &CaseId) -> Result<Arc<Loaded>> {
    let records = store.read(&Stream::Case(id.clone()), 0).await?.into_iter();
    let bare: Vec<_> = records.map(|record| Record { erasable: None, ..record }).collect();
    blank(id).extended(&bare)
}
