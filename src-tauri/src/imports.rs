//! Files that a person has chosen or dropped on the window. The page never names a path.

use std::path::PathBuf;

use counterfoil_app::Session;
use counterfoil_desk::{CaseImport, Job, Progress};
use counterfoil_domain::workspace::{Duty, WorkspaceKind};
use counterfoil_facts::{Code, Result};
use counterfoil_intake::{FileContents, Files, ImportChoices, contents, files_in};
use counterfoil_practice::ledger::LedgerImport;
use serde::Serialize;
use ts_rs::TS;

use crate::desktop::{self, paths_to_open};
use crate::shell::{Shell, Signal, blocking};

#[derive(Default)]
struct Tray {
    /// Rises with each drop, so that the page can tell a new one.
    number: u32,
    workspace: PathBuf,
    paths: Vec<PathBuf>,
    job: Option<Job>,
}

#[derive(Serialize, TS)]
pub struct OfferedFile {
    name: String,
    contents: FileContents,
}

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Imported {
    Cases(CaseImport),
    Payments(LedgerImport),
}

impl Tray {
    fn is_for(&self, me: &Session) -> bool {
        self.workspace == me.desk.home()
    }
}

/// Nothing is read until somebody who is signed in agrees to it.
pub fn offer_files(shell: &Shell, paths: Vec<PathBuf>) {
    if let Some(me) = shell.session().ok().filter(|_| !paths.is_empty()) {
        let workspace = me.desk.home().to_owned();
        shell.kept(|tray: &mut Tray| {
            // One import at a time: its sheet shows what came of it.
            if tray.job.is_none() {
                *tray = Tray { number: tray.number + 1, workspace, paths, job: None };
            }
        });
        shell.signal(Signal::Changed);
    }
}

pub async fn choose_files(shell: &Shell, me: &Session) -> Result<()> {
    me.seat.require(Duty::Work).await?;
    let dialog = desktop::file_dialog(shell).set_title("Import");
    let dialog = dialog.add_filter("Mail and CSV", &["eml", "mbox", "csv", "tsv", "txt"]);
    offer_files(shell, paths_to_open(dialog.add_filter("All files", &["*"])).await);
    Ok(())
}

/// The number of the offer that waits, if one does.
pub fn offer(shell: &Shell, me: &Session) -> Option<u32> {
    shell.kept(|tray: &mut Tray| (tray.is_for(me) && !tray.paths.is_empty()).then_some(tray.number))
}

/// Also stops an import of cases that is under way.
pub fn withdraw_offer(shell: &Shell, number: u32) {
    shell.kept(|tray: &mut Tray| {
        if tray.number == number {
            tray.paths.clear();
            tray.job.take().inspect(Job::cancel);
        }
    });
}

pub fn import_progress(shell: &Shell, me: &Session) -> Option<Progress> {
    shell.kept(|tray: &mut Tray| tray.job.as_ref().filter(|_| tray.is_for(me)).map(Job::progress))
}

pub async fn offered_files(shell: &Shell, me: &Session) -> Result<Vec<OfferedFile>> {
    me.seat.require(Duty::Work).await?;
    let paths = shell.kept(|tray: &mut Tray| tray.paths.clone());
    let files = blocking(move || {
        let look = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            Ok(OfferedFile { name, contents: contents(path, &ImportChoices::default())? })
        };
        files_in(&paths)?.iter().map(look).collect::<Result<Vec<_>>>()
    })
    .await?;
    match (files.iter().any(|file| file.contents == FileContents::Payments), me.desk.kind()) {
        (true, WorkspaceKind::Live) => Err(Code::WrongState.because(
            "A payments export goes into the practice workspace. This one reads Stripe itself.",
        )),
        (true, _) if files.len() > 1 => {
            Err(Code::InvalidInput.because("Import a payments export by itself, one at a time."))
        }
        _ => Ok(files),
    }
}

pub async fn import_files(shell: &Shell, me: &Session, choices: ImportChoices) -> Result<Imported> {
    let paths = shell.kept(|tray: &mut Tray| tray.paths.clone());
    let job = Job::default();
    let files = offered_files(shell, me).await?;
    if files.iter().all(|file| file.contents != FileContents::Payments) {
        shell.kept(|tray: &mut Tray| tray.job = Some(job.clone()));
        let report = me.inbox.take_in(&Files { paths, choices }, &job).await;
        shell.kept(|tray: &mut Tray| tray.job = None);
        return report.map(Imported::Cases);
    }
    let home = me.desk.home().to_owned();
    blocking(move || {
        let export = files_in(&paths)?.pop().unwrap_or_default();
        counterfoil_app::practice::ledger_in(&home)?
            .import(&export, &choices)
            .map(Imported::Payments)
    })
    .await
}
