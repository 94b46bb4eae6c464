//! The writes that were approved or taken over at this desk, kept outside the team's database.
//! Nothing leaves a team's desk without its entry here, whatever the database's rows say.

use std::path::PathBuf;

use counterfoil_domain::case::Case;
use counterfoil_domain::journal::Document;
use counterfoil_domain::writes::{Write, WriteRow};
use counterfoil_facts::{CaseId, Code, Digest, Result, Time, WriteId};
use counterfoil_store::WriteQuery;
use serde::{Deserialize, Serialize};

use crate::files::{self, io_error};
use crate::{Desk, home};

pub(super) struct Outbox(PathBuf);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    case: CaseId,
    write: WriteId,
    /// Of the proposal, and of how many approvals it had: one that is approved anew needs a new entry.
    proposal: Digest,
    /// When this desk last asked the provider about it.
    tried: Time,
}

/// A write's id comes from the database, so it never becomes a path as it is.
fn file(write: &WriteId) -> String {
    format!("{}.toml", Document::of(write).digest)
}

fn digest(write: &Write) -> Digest {
    let proposal = &write.proposal;
    Document::of(&(&proposal.action, proposal.money, &proposal.basis, write.approvals.len())).digest
}

impl Outbox {
    /// On disk when it returns.
    fn put(&self, case: &CaseId, write: &Write) -> Result<()> {
        let (case, proposal, tried) = (case.clone(), digest(write), Time::default());
        self.save(&Entry { case, write: write.id().clone(), proposal, tried })
    }

    fn save(&self, entry: &Entry) -> Result<()> {
        home::prepare(&self.0)?;
        files::write_toml(&self.0, &file(&entry.write), entry)
    }

    /// Whether exactly this write, in this case, was decided on here.
    fn holds(&self, case: &CaseId, write: &Write) -> Result<bool> {
        let entry = self.entry(write.id())?;
        Ok(entry.is_some_and(|entry| entry.case == *case && entry.proposal == digest(write)))
    }

    fn entry(&self, write: &WriteId) -> Result<Option<Entry>> {
        files::read_toml(&self.0, &file(write))
    }

    pub fn remove(&self, write: &WriteId) -> Result<()> {
        let path = self.0.join(file(write));
        match std::fs::remove_file(&path) {
            Err(fault) if path.exists() => Err(io_error("remove", &path, &fault)),
            _ => Ok(()),
        }
    }

    /// One that cannot be read is left out here, and is an error when its write is pursued.
    fn entries(&self) -> Vec<Entry> {
        let names = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        let names = names.filter_map(|file| file.file_name().into_string().ok());
        let names = names.filter(|name| name.ends_with(".toml"));
        names.filter_map(|name| files::read_toml(&self.0, &name).ok()?).collect()
    }
}

impl Desk {
    pub(super) fn outbox(&self) -> Outbox {
        Outbox(self.home().join("outbox"))
    }

    /// Called inside the decision, and so before its commit: a crash between the two must not leave
    /// an approved write that no desk may send.
    pub(super) fn undertake(&self, case: &Case, id: &WriteId) -> Result<()> {
        let write = case.write(id)?;
        match self.is_team() && write.sender() == Some(&self.0.id) {
            true => self.outbox().put(&case.id, write),
            false => Ok(()),
        }
    }

    /// The open writes that this desk is to send, each with whether another desk has asked the
    /// provider about it since this one did.
    pub(super) async fn undertaken(&self) -> Result<Vec<(WriteRow, bool)>> {
        let mut open = Vec::new();
        for Entry { case, write: id, tried, .. } in self.outbox().entries() {
            let loaded = match self.load(&case).await {
                // After a restore, or for a damaged case, the other entries still count.
                Err(error) if matches!(error.code, Code::NotFound | Code::Damaged) => continue,
                loaded => loaded?,
            };
            match loaded.state.write(&id) {
                Ok(write) if write.sender() == Some(&self.0.id) => {
                    open.push((write.row(&case), write.checked_at.is_some_and(|at| at > tried)));
                }
                // One that is `proposed` may have its last approval on the way.
                Ok(write) if write.state.is_open() => {}
                _ => self.outbox().remove(&id)?,
            }
        }
        Ok(open)
    }

    pub(super) async fn note_pursuit(&self, case: &CaseId, id: &WriteId) -> Result<()> {
        let Some(entry) = self.outbox().entry(id)? else { return Ok(()) };
        match self.load(case).await?.state.write(id)?.state.is_open() {
            true => self.outbox().save(&Entry { tried: self.now().await?, ..entry }),
            false => self.outbox().remove(id),
        }
    }

    /// What this desk was to send before a move to a team, it still may afterwards.
    pub(crate) async fn keep_own_writes(&self) -> Result<()> {
        for row in self.0.store.writes(WriteQuery::Log { limit: u32::MAX }).await? {
            if row.state.is_open() {
                let loaded = self.load(&row.case).await?;
                let write = loaded.state.write(&row.id)?;
                if write.sender() == Some(&self.0.id) {
                    self.outbox().put(&row.case, write)?;
                }
            }
        }
        Ok(())
    }

    /// A workspace on one machine is as private as an outbox would be, and needs none.
    pub(super) fn has_undertaken(&self, case: &CaseId, write: &Write) -> Result<bool> {
        Ok(!self.is_team() || self.outbox().holds(case, write)?)
    }
}
