//! A backup that is older than an erasure holds the words, so a restore erases them again.

use std::collections::BTreeSet;
use std::time::Duration;

use counterfoil_domain::journal::Stream;
use counterfoil_domain::workspace::{Actor, Duty};
use counterfoil_facts::{CaseId, Code, Result};

use super::register;
use crate::{Desk, Session};

const WAIT_FOR_A_WRITE: Duration = Duration::from_secs(2);

impl Session {
    /// In a backup's copy, before it becomes the workspace. A case whose writes Stripe has to be
    /// asked about waits for [`Desk::erase_again`], since an erased case records nothing more.
    pub(in crate::admin) async fn erase_settled(&self, erased: &[CaseId]) -> Result<()> {
        let (desk, workspace) = (&self.desk, self.desk.workspace().await?);
        let waits = |id| workspace.state.restore.as_ref().is_some_and(|it| it.cases.contains(id));
        for id in &desk.unerased(erased).await? {
            if !waits(id) && desk.load(id).await?.state.may_be_erased().is_ok() {
                self.erase_journal(id).await?;
            }
        }
        if !desk.0.store.unscrubbed().await?.is_empty() {
            desk.0.store.scrub().await?;
        }
        Ok(())
    }
}

impl Desk {
    /// The cases that were erased, and that a restore has brought back.
    pub async fn brought_back(&self) -> Result<Vec<CaseId>> {
        self.unerased(&register::read(self.home())?).await
    }

    async fn unerased(&self, cases: &[CaseId]) -> Result<Vec<CaseId>> {
        let (erased, mut found) = (BTreeSet::from_iter(self.0.store.erased().await?), Vec::new());
        for id in BTreeSet::from_iter(cases).into_iter().filter(|id| !erased.contains(id)) {
            match self.load(id).await {
                Err(error) if error.code == Code::NotFound => {}
                loaded => found.push(loaded?.state.id.clone()),
            }
        }
        Ok(found)
    }

    /// In the name of the admin who restored. A write that is still unsettled keeps its case.
    pub(in crate::admin) async fn erase_again(&self) -> Result<()> {
        let Some(admin) = self.restorer().await? else { return Ok(()) };
        for id in self.brought_back().await? {
            let case = self.load(&id).await?;
            for write in case.state.writes.iter().filter(|write| write.due().is_some()) {
                self.pursue(&id, write.id(), WAIT_FOR_A_WRITE, |_| true).await?;
            }
            match admin.erase_journal(&id).await {
                Err(error) if error.code == Code::WriteOpen => {}
                erased => erased?,
            }
        }
        if !self.0.store.unscrubbed().await?.is_empty() {
            self.0.store.scrub().await?;
        }
        Ok(())
    }

    /// In a team, a desk acts only as the person who is signed in at it.
    async fn restorer(&self) -> Result<Option<Session>> {
        let records = self.0.store.read(&Stream::Workspace, 0).await?;
        let restored = records.iter().rfind(|record| record.kind == "restored");
        let actor = self.member().or(restored.map(|record| Actor::from_record(&record.actor)));
        let Some(actor) = actor else { return Ok(None) };
        let began = self.workspace().await?.state.seq;
        let session = Session { desk: self.clone(), actor, began };
        match session.require(Duty::Administer).await {
            Err(error) if error.code == Code::Forbidden => Ok(None),
            allowed => allowed.map(|_| Some(session)),
        }
    }
}
