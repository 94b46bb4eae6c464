//! Which cases an export holds, and all that a bundle needs beside them.

use std::io::Write;

use counterfoil_domain::journal::Stream;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_review::bundle::Writer;
use counterfoil_review::{CaseJournal, Dates};

use crate::cache;
use crate::job::distinct;
use crate::journal::Journal;
use crate::reviews::Reviews;

#[derive(Clone)]
pub struct Exports {
    pub(crate) journal: Journal,
    pub(crate) reviews: Reviews,
}

impl Exports {
    /// The cases named, or else all that were opened on `dates`.
    pub async fn chosen(&self, named: &[CaseId], dates: Dates) -> Result<Vec<CaseId>> {
        let mut ids = distinct(named.to_vec());
        if ids.is_empty() {
            self.reviews.each_summary(dates, |summary| ids.push(summary.id)).await?;
        }
        if ids.is_empty() {
            return Err(Code::NotFound.because("No case was opened in that period."));
        }
        Ok(ids)
    }

    pub async fn case(&self, id: &CaseId, pseudonymise: bool) -> Result<CaseJournal> {
        let journal = self.reviews.journal(id).await?;
        if pseudonymise { journal.pseudonymised() } else { Ok(journal) }
    }

    pub async fn add_to_bundle(
        &self,
        bundle: &mut Writer<impl Write>,
        case: &CaseJournal,
    ) -> Result<()> {
        // Read after the case, so that it reaches as far as the case's last decision.
        let news = self.journal.store.read(&Stream::Workspace, bundle.workspace_seq()).await?;
        bundle.workspace(&news)?;
        for digest in case.documents() {
            if !bundle.holds(digest) {
                bundle.document(
                    cache::document(&*self.journal.store, digest).await?.ok_or_else(|| {
                        let id = &case.id;
                        Code::Damaged.because(format!("A document of {id} is missing or changed."))
                    })?,
                )?;
            }
        }
        bundle.case(case)
    }
}
