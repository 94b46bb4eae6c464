//! Erasure in the journal. A backup that is older than an erasure holds the words, so a restore
//! erases them again.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_domain::decide::Command;
use counterfoil_domain::journal::{Actor, Stream};
use counterfoil_domain::rules::erasure;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_ports::ErasureRegister;

use crate::courier::Courier;
use crate::journal::{About, Journal};
use crate::seat::Seat;

const WAIT_FOR_A_WRITE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Erasures {
    pub(crate) journal: Journal,
    pub(crate) courier: Courier,
    pub(crate) register: Arc<dyn ErasureRegister>,
}

impl Erasures {
    pub async fn erase(&self, admin: &Seat, id: &CaseId) -> Result<()> {
        admin.commit(About::Wordless(id), |_| Ok(vec![Command::Erase]), |_| Ok(())).await.map(drop)
    }

    /// In a backup's copy, before it becomes the workspace. A case whose writes the provider has to
    /// be asked about waits for the restore to be finished, since an erased case records nothing more.
    pub async fn erase_settled(&self, admin: &Seat, erased: &[CaseId]) -> Result<()> {
        let workspace = self.journal.workspace().await?;
        let waits = |id| workspace.state.restore.as_ref().is_some_and(|it| it.cases.contains(id));
        for id in &self.unerased(erased).await? {
            if !waits(id) && erasure::may_be_erased(&self.journal.load(id).await?.state).is_ok() {
                self.erase(admin, id).await?;
            }
        }
        self.scrub_if_owed().await
    }

    /// The cases that were erased, and that a restore has brought back.
    pub async fn brought_back(&self) -> Result<Vec<CaseId>> {
        self.unerased(&self.register.erased()?).await
    }

    async fn unerased(&self, cases: &[CaseId]) -> Result<Vec<CaseId>> {
        let erased = BTreeSet::from_iter(self.journal.store.erased().await?);
        let mut found = Vec::new();
        for id in BTreeSet::from_iter(cases).into_iter().filter(|id| !erased.contains(id)) {
            match self.journal.load(id).await {
                Err(error) if error.code == Code::NotFound => {}
                loaded => found.push(loaded?.state.id.clone()),
            }
        }
        Ok(found)
    }

    /// In the name of the admin who restored. A write that is still unsettled keeps its case.
    pub(crate) async fn erase_again(&self) -> Result<()> {
        let Some(admin) = self.restorer().await? else { return Ok(()) };
        for id in self.brought_back().await? {
            let case = self.journal.load(&id).await?;
            for write in case.state.writes.iter().filter(|write| write.due().is_some()) {
                self.courier.deliver(&id, write.id(), WAIT_FOR_A_WRITE, |_| true).await?;
            }
            match self.erase(&admin, &id).await {
                Err(error) if error.code == Code::WriteOpen => {}
                erased => erased?,
            }
        }
        self.scrub_if_owed().await
    }

    async fn scrub_if_owed(&self) -> Result<()> {
        if self.journal.store.unscrubbed().await?.is_empty() {
            return Ok(());
        }
        self.journal.store.scrub().await
    }

    /// A desk with a login acts only as that person.
    async fn restorer(&self) -> Result<Option<Seat>> {
        let records = self.journal.store.read(&Stream::Workspace, 0).await?;
        let restored = records.iter().rfind(|record| record.kind == "restored");
        let actor = self.journal.login().or_else(|| Actor::from_record(&restored?.actor));
        let Some(Actor::Person(name)) = actor else { return Ok(None) };
        let as_admin = async {
            let seat = Seat::take(self.journal.clone(), name).await?;
            seat.require(Duty::Administer).await.map(|_| seat)
        };
        match as_admin.await {
            Err(error) if error.code == Code::Forbidden => Ok(None),
            seat => seat.map(Some),
        }
    }
}
