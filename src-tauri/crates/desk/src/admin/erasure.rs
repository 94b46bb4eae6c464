//! Erasing a customer's personal data. The chains and the money record stay.

use counterfoil_domain::journal::Record;
use counterfoil_domain::view::CaseRow;
use counterfoil_domain::workspace::Duty;
use counterfoil_domain::{CaseId, Code, Email, Result};
use counterfoil_store::CaseQuery;

use crate::Session;
use crate::cache::blank;

impl Session {
    /// Every case that holds this address, or else the case with this id. Fails unless all of
    /// them may be erased.
    pub async fn cases_to_erase(&self, whose: &str) -> Result<Vec<CaseRow>> {
        self.require(Duty::Administer).await?;
        let rows = match whose.contains('@') {
            true => {
                let email = Some(Email::parse(whose)?.to_string());
                self.cases(&CaseQuery { email, ..CaseQuery::default() }).await?
            }
            false => vec![self.desk.load(&whose.trim().into()).await?.state.row()],
        };
        if rows.is_empty() {
            return Err(Code::NotFound.because("No case holds that address."));
        }
        for row in &rows {
            self.desk.load(&row.id).await?.state.may_be_erased()?;
        }
        Ok(rows)
    }

    /// Erasing a case again is harmless, and finishes an erasure that was interrupted.
    pub async fn erase(&self, cases: &[CaseId]) -> Result<()> {
        self.require(Duty::Administer).await?;
        for id in cases {
            // The indexes are made from the state, so the state has to be wordless already.
            let wordless = || async {
                let records = self.desk.records(id).await?.into_iter();
                let bare: Vec<_> = records.map(|it| Record { erasable: None, ..it }).collect();
                blank(id).extended(&bare)
            };
            self.desk.decide(wordless, &self.actor, |change, _| change.erase()).await?;
        }
        self.desk.0.store.scrub().await.map_err(|error| {
            let first = cases.first().map(CaseId::as_str).unwrap_or_default();
            error.code.because(format!(
                "The cases are erased, but the store's free space may still hold their words. \
                 Erase {first} again to clear it. {error}"
            ))
        })
    }
}
