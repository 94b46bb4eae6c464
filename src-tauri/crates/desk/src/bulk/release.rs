//! Releasing many replies into one file.

use std::collections::BTreeMap;
use std::time::Duration;

use counterfoil_domain::case::Released;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Code, Email, Result, Time};
use counterfoil_store::Lease;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ReplyFile;
use super::filing::{self, Filing, Format, Noted};
use crate::job::distinct;
use crate::{Job, Session, files};

/// A draft as the agent saw it. No other text is released for that case.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct ShownReply {
    pub case: CaseId,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FiledReply {
    pub case: CaseId,
    pub to: Email,
    pub released_at: Time,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct FilingView {
    /// Replies that were released together and have not reached a file.
    pub unsaved: usize,
    pub saved_before: bool,
}

impl Session {
    /// Releases each reply that still passes on a fresh lookup. The file also gets the replies of
    /// an earlier run that never reached theirs. With nothing to put in it, none is written.
    pub async fn release_many(
        &self,
        shown: Vec<ShownReply>,
        file: &ReplyFile,
        job: &Job,
    ) -> Result<Vec<FiledReply>> {
        let (filing, _lease) = self.hold_filing().await?;
        let ids = distinct(shown.iter().map(|it| it.case.clone()).collect());
        let texts: BTreeMap<_, _> = shown.into_iter().map(|it| (it.case, it.text)).collect();
        let (texts, noting) = (&texts, &filing);
        job.each("Releasing", ids, |id| async move {
            let released =
                self.release_noted(&id, texts.get(&id).map_or("", |it| it), noting).await;
            self.desk.0.tables.forget_reply(&id);
            released
        })
        .await;
        let unsaved = self.still_true(filing.unsaved()?).await?;
        self.save_unsaved(unsaved, &filing, file).await
    }

    async fn release_noted(&self, id: &CaseId, shown: &str, filing: &Filing) -> Result<()> {
        self.desk.load(id).await?.state.ready_draft()?;
        let (began, failure) = self.look_up(id).await?;
        if let Some(failure) = failure {
            return Err(failure.into());
        }
        self.change(id, |change| {
            change.release_as_shown(shown, began)?;
            change.case().releases().last().map_or(Ok(()), |it| filing.note(id, it.at))
        })
        .await
    }

    pub async fn filing(&self) -> Result<FilingView> {
        self.require(Duty::Read).await?;
        let filing = Filing::of(self.desk.home());
        let unsaved = self.still_true(filing.unsaved()?).await?.len();
        Ok(FilingView { unsaved, saved_before: !filing.last_saved()?.is_empty() })
    }

    /// Writes each case's last released reply. With no case named, it makes the file of this
    /// desk's last run again, whether or not that run got as far as writing it.
    pub async fn export_replies(
        &self,
        ids: Vec<CaseId>,
        file: &ReplyFile,
    ) -> Result<Vec<FiledReply>> {
        let (filing, _lease) = self.hold_filing().await?;
        let mut noted = Vec::new();
        for id in distinct(ids) {
            let last = self.desk.load(&id).await?.state.releases().last().map(|it| it.at);
            let none = || Code::NoDraft.because(format!("No reply has been released for {id}."));
            noted.push((id.clone(), last.ok_or_else(none)?));
        }
        if noted.is_empty() {
            let unsaved = self.still_true(filing.unsaved()?).await?;
            if !unsaved.is_empty() {
                return self.save_unsaved(unsaved, &filing, file).await;
            }
            noted = filing.last_saved()?;
            if noted.is_empty() {
                return Err(Code::NoDraft.because(
                    "No file of replies has been made at this desk. Name the cases to save.",
                ));
            }
        }
        let replies = self.still_true(noted).await?;
        if replies.is_empty() {
            return Err(Code::NoDraft.because(
                "There is no released reply to save. One that a later reply or a failed refund \
                 has overtaken is left out.",
            ));
        }
        self.save(&replies, file).await.map(|()| replies)
    }

    async fn hold_filing(&self) -> Result<(Filing, Lease)> {
        self.require(Duty::Work).await?;
        let name = format!("filing_{}", self.desk.0.id);
        let busy = || Code::CaseBusy.because("Replies are already being released at this desk.");
        let lease = self.desk.lease(&name, Duration::ZERO).await?.ok_or_else(busy)?;
        Ok((Filing::of(self.desk.home()), lease))
    }

    /// The noted releases that happened, and that nothing has overtaken or erased since.
    async fn still_true(&self, noted: Noted) -> Result<Vec<FiledReply>> {
        let mut replies = Vec::new();
        for (case, at) in distinct(noted) {
            let loaded = match self.desk.load(&case).await {
                // As after restoring a backup.
                Err(error) if error.code == Code::NotFound => continue,
                loaded => loaded?,
            };
            let stands =
                |it: &&Released| it.at == at && !it.outdated && !it.release.text.is_empty();
            if let Some(Released { release, .. }) = loaded.state.releases().last().filter(stands) {
                let (to, text) = (release.to.clone(), release.text.clone());
                replies.push(FiledReply { case, to, released_at: at, text });
            }
        }
        Ok(replies)
    }

    async fn save_unsaved(
        &self,
        replies: Vec<FiledReply>,
        filing: &Filing,
        file: &ReplyFile,
    ) -> Result<Vec<FiledReply>> {
        if !replies.is_empty() {
            self.save(&replies, file).await.map_err(|error| {
                error.code.because(format!(
                    "{error} The replies are released and on record: save them to another file."
                ))
            })?;
            filing.mark_saved()?;
        }
        Ok(replies)
    }

    async fn save(&self, replies: &[FiledReply], file: &ReplyFile) -> Result<()> {
        let partial = files::Partial::noted_in(self.desk.home(), file.path())?;
        if file.format() == Format::Csv {
            return partial.finish_with(&filing::csv(replies)?);
        }
        let mut mbox = Vec::new();
        for reply in replies {
            let message = self.released_eml(&reply.case).await?;
            mbox.extend(filing::mbox_entry(reply.released_at, &message));
        }
        partial.finish_with(&mbox)
    }
}
