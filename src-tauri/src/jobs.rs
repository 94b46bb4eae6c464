//! Work on many cases, one job at a time. It goes on while the page is elsewhere or locked.

use std::path::PathBuf;

use counterfoil_desk::{Job, Progress, ReplyFile, Session, ShownReply};
use counterfoil_domain::batch::BatchState;
use counterfoil_domain::case::CaseState;
use counterfoil_domain::writes::WriteState;
use counterfoil_facts::{CaseId, Code, Error, Name, Result, WriteId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::background::Signal;
use crate::desktop::path_to_save;
use crate::shell::Shell;

#[derive(Clone, Serialize, TS)]
pub struct JobView {
    progress: Progress,
    /// `None` while it runs.
    end: Option<JobEnd>,
}

#[derive(Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum JobEnd {
    Cases { states: Vec<CaseState> },
    Writes { states: Vec<WriteState> },
    Replies { count: usize, file: String },
    Batches { cases: usize },
    Failed { error: Error },
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReplyFormat {
    Mbox,
    Csv,
}

struct Latest {
    workspace: PathBuf,
    /// Only who began it is told how it ended.
    by: Option<Name>,
    job: Job,
    end: Option<JobEnd>,
}

impl Latest {
    fn is_of(&self, me: &Session) -> bool {
        self.workspace == me.desk().home()
    }
}

impl Shell {
    pub fn job(&self, me: &Session) -> Option<JobView> {
        let reader = self.seated();
        self.latest(|latest| {
            let latest = latest.as_ref().filter(|it| it.is_of(me))?;
            if latest.end.is_some() && latest.by != reader {
                return None;
            }
            Some(JobView { progress: latest.job.progress(), end: latest.end.clone() })
        })
    }

    pub fn has_a_job(&self) -> bool {
        self.latest(|latest| latest.as_ref().is_some_and(|it| it.end.is_none()))
    }

    pub fn cancel_job(&self, me: &Session) {
        self.latest(|latest| {
            latest.iter().filter(|it| it.is_of(me)).for_each(|it| it.job.cancel())
        });
    }

    pub fn dismiss_job(&self, me: &Session) {
        self.latest(|latest| drop(latest.take_if(|it| it.is_of(me) && it.end.is_some())));
    }

    pub fn run_many(&self, me: Session, ids: Vec<CaseId>) -> Result<()> {
        self.begin(me, |me, job| async move {
            let cases = me.run_many(ids, &job).await?;
            Ok(JobEnd::Cases { states: cases.iter().map(|case| case.state).collect() })
        })
    }

    /// Each case then goes on to its reply, as it does after a single approval.
    pub fn approve_many(&self, me: Session, ids: Vec<WriteId>) -> Result<()> {
        self.begin(me, |me, job| async move {
            let writes = me.approve_many(ids, Vec::new(), &job).await?;
            let mut to_draft = Vec::new();
            for write in writes.iter().filter(|write| write.state == WriteState::Confirmed) {
                if me.case(&write.case).await?.wants_resuming {
                    to_draft.push(write.case.clone());
                }
            }
            me.run_many(to_draft, &job).await?;
            Ok(JobEnd::Writes { states: writes.iter().map(|write| write.state).collect() })
        })
    }

    pub fn send_batch(&self, me: Session, ids: Vec<CaseId>) -> Result<()> {
        self.begin(me, |me, job| async move {
            let batches = me.send_batches(ids, &job).await?;
            let made = batches.iter().filter(|it| it.state == BatchState::InProgress);
            let (planned, refused) = (made.flat_map(|it| &it.cases), job.progress().refused);
            let sent = planned.filter(|case| refused.iter().all(|it| it.id != case.id.as_str()));
            Ok(JobEnd::Batches { cases: sent.count() })
        })
    }

    /// The file is chosen first, so that closing its dialog releases nothing. With no replies
    /// given, it makes the last run's file again.
    pub async fn release_many(
        &self,
        me: Session,
        replies: Vec<ShownReply>,
        format: ReplyFormat,
    ) -> Result<()> {
        let (name, ending) = match format {
            ReplyFormat::Mbox => ("Mailbox", "mbox"),
            ReplyFormat::Csv => ("CSV", "csv"),
        };
        let now = me.desk().now().await?.timestamp().strftime("%F-%H%M").to_string();
        let suggested = format!("replies-{now}.{ending}");
        let dialog = self.file_dialog().add_filter(name, &[ending]).set_file_name(suggested);
        let Some(path) = path_to_save(dialog).await else { return Ok(()) };
        let file = ReplyFile::at(with_ending(path, ending)?)?;
        // Asked for again, since the window may have locked meanwhile.
        let shell = self.clone();
        self.begin(self.session()?, |me, job| async move {
            let saved = match replies.is_empty() {
                true => me.export_replies(Vec::new(), &file).await?,
                false => me.release_many(replies, &file, &job).await?,
            };
            // A reply that its own read overtook is drafted anew.
            shell.spawn(async move { me.resume_interrupted().await });
            Ok(JobEnd::Replies { count: saved.len(), file: file.path().display().to_string() })
        })
    }

    fn begin<F: Future<Output = Result<JobEnd>> + Send + 'static>(
        &self,
        me: Session,
        work: impl FnOnce(Session, Job) -> F,
    ) -> Result<()> {
        let (job, workspace) = (Job::default(), me.desk().home().to_owned());
        let by = self.seated();
        self.latest(|latest| {
            if latest.as_ref().is_some_and(|it| it.end.is_none()) {
                return Err(Code::CaseBusy
                    .because("Other work on many cases is under way. Wait for it, or cancel it."));
            }
            *latest = Some(Latest { workspace, by, job: job.clone(), end: None });
            Ok(())
        })?;
        let (shell, work) = (self.clone(), work(me, job));
        tauri::async_runtime::spawn(async move {
            let end = work.await.unwrap_or_else(|error| JobEnd::Failed { error });
            shell.latest(|latest| latest.as_mut().map(|it| it.end = Some(end)));
            shell.signal(Signal::Changed);
        });
        Ok(())
    }

    fn latest<T>(&self, with: impl FnOnce(&mut Option<Latest>) -> T) -> T {
        self.kept(with)
    }
}

/// Adds the chosen format's ending to a name that has neither format's.
fn with_ending(path: PathBuf, ending: &str) -> Result<PathBuf> {
    let typed = path.extension().unwrap_or_default();
    if typed.eq_ignore_ascii_case("mbox") || typed.eq_ignore_ascii_case("csv") {
        return Ok(path);
    }
    let mut whole = path.into_os_string();
    whole.push(format!(".{ending}"));
    let whole = PathBuf::from(whole);
    // The system's dialog has not asked about replacing this one.
    if whole.exists() {
        let name = whole.display();
        return Err(Code::AlreadyExists.because(format!("{name} exists. Choose another name.")));
    }
    Ok(whole)
}
