//! Releasing many replies into one file.

mod file;
mod notes;

use counterfoil_facts::text::Words;
use std::collections::BTreeMap;
use std::time::Duration;

use counterfoil_desk::{Job, distinct};
use counterfoil_domain::case::Released;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{CaseId, Code, Result};
use counterfoil_ports::Lease;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::file::Format;
use self::notes::{Filing, Noted};
use crate::desk::Session;
use crate::{eml, files};

pub use file::{FiledReply, ReplyFile};

/// A draft as the agent saw it. No other text is released for that case.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct ShownReply {
    pub case: CaseId,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct FilingView {
    /// Replies that were released together and have not reached a file.
    pub unsaved: usize,
    pub saved_before: bool,
}

/// Releases each reply that still passes on a fresh lookup. The file also gets the replies of
/// an earlier run that never reached theirs. With nothing to put in it, none is written. The agent
/// has vouched for a `shared` paragraph, which goes into each.
pub async fn release_many(
    session: &Session,
    shown: Vec<ShownReply>,
    shared: Option<&str>,
    file: &ReplyFile,
    job: &Job,
) -> Result<Vec<FiledReply>> {
    let shared = shared.map(|text| Words::typed("shared paragraph", text)).transpose()?;
    let shared = shared.as_ref();
    let (filing, _lease) = hold_filing(session).await?;
    let ids = distinct(shown.iter().map(|it| it.case.clone()).collect());
    let texts: BTreeMap<_, _> = shown.into_iter().map(|it| (it.case, it.text)).collect();
    let texts = &texts;
    let noting = &filing;
    job.each("Checking the replies", ids, |id| async move {
        let released = session
            .replies
            .release_as_shown(&id, texts.get(&id).map_or("", |it| it), shared, |at| {
                noting.note(&id, at)
            })
            .await;
        session.tables.forget_reply(&id);
        released
    })
    .await;
    let unsaved = still_true(session, filing.unsaved()?).await?;
    save_unsaved(session, unsaved, &filing, file).await
}

pub async fn status(session: &Session) -> Result<FilingView> {
    session.seat.require(Duty::Read).await?;
    let filing = Filing::of(session.desk.home());
    let unsaved = still_true(session, filing.unsaved()?).await?.len();
    Ok(FilingView { unsaved, saved_before: !filing.last_saved()?.is_empty() })
}

/// Writes each case's last released reply. With no case named, it makes the file of this
/// desk's last run again, whether or not that run got as far as writing it.
pub async fn export_replies(
    session: &Session,
    ids: Vec<CaseId>,
    file: &ReplyFile,
) -> Result<Vec<FiledReply>> {
    let (filing, _lease) = hold_filing(session).await?;
    let mut noted = Vec::new();
    for id in distinct(ids) {
        let last = session.desk.journal().load(&id).await?.state.releases().last().map(|it| it.at);
        let none = || Code::NoDraft.because(format!("No reply is final in {id}."));
        noted.push((id.clone(), last.ok_or_else(none)?));
    }
    if noted.is_empty() {
        let unsaved = still_true(session, filing.unsaved()?).await?;
        if !unsaved.is_empty() {
            return save_unsaved(session, unsaved, &filing, file).await;
        }
        noted = filing.last_saved()?;
        if noted.is_empty() {
            return Err(Code::NoDraft.because(
                "No file of replies has been made at this desk. Name the cases to save.",
            ));
        }
    }
    let replies = still_true(session, noted).await?;
    if replies.is_empty() {
        return Err(Code::NoDraft.because(
            "There is no final reply to save. One that a later reply or a failed refund \
             has overtaken is left out.",
        ));
    }
    save(session, &replies, file).await.map(|()| replies)
}

async fn hold_filing(session: &Session) -> Result<(Filing, Lease)> {
    session.seat.require(Duty::Work).await?;
    let name = format!("filing_{}", session.desk.journal().desk);
    let busy = || Code::CaseBusy.because("Replies are already being saved at this desk.");
    let lease = session.desk.journal().lease(&name, Duration::ZERO).await?.ok_or_else(busy)?;
    Ok((Filing::of(session.desk.home()), lease))
}

/// The noted releases that happened, and that nothing has overtaken or erased since.
async fn still_true(session: &Session, noted: Noted) -> Result<Vec<FiledReply>> {
    let mut replies = Vec::new();
    for (case, at) in distinct(noted) {
        let loaded = match session.desk.journal().load(&case).await {
            // As after restoring a backup.
            Err(error) if error.code == Code::NotFound => continue,
            loaded => loaded?,
        };
        let stands = |it: &&Released| it.at == at && !it.outdated && !it.release.text.is_empty();
        if let Some(Released { release, .. }) = loaded.state.releases().last().filter(stands) {
            let to = release.to.clone();
            let text = release.text.clone();
            let ticket = loaded.state.origin.ticket().map(Into::into);
            replies.push(FiledReply { case, to, released_at: at, text, ticket });
        }
    }
    Ok(replies)
}

async fn save_unsaved(
    session: &Session,
    replies: Vec<FiledReply>,
    filing: &Filing,
    file: &ReplyFile,
) -> Result<Vec<FiledReply>> {
    if !replies.is_empty() {
        save(session, &replies, file).await.map_err(|error| {
            error
                .code
                .because(format!("{error} The replies are on record: save them to another file."))
        })?;
        filing.mark_saved()?;
    }
    Ok(replies)
}

async fn save(session: &Session, replies: &[FiledReply], file: &ReplyFile) -> Result<()> {
    let partial = files::Partial::noted_in(session.desk.home(), file.path())?;
    if file.format() == Format::Csv {
        return partial.finish_with(&file::csv(replies)?);
    }
    let mut mbox = Vec::new();
    for reply in replies {
        let message = eml::released(session, &reply.case).await?;
        mbox.extend(file::mbox_entry(reply.released_at, &message));
    }
    partial.finish_with(&mbox)
}
