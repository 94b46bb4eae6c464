//! Work that outlasts a command, and the signals by which the page hears of it.

use std::path::PathBuf;
use std::time::Duration;

use counterfoil_desk::{Desk, Session};
use counterfoil_domain::view::WriteView;
use counterfoil_domain::workspace::WorkspaceKind;
use counterfoil_facts::text::name_of;
use counterfoil_facts::{CaseId, Code, Error, Result};
use parking_lot::Mutex;
use serde::Serialize;
use tauri::{Emitter, Manager};
use ts_rs::TS;

use crate::notify::Announcer;
use crate::shell::Shell;

/// A run commits in bursts, and the page need not read after each commit.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(40);
const BETWEEN_RETRIES: Duration = Duration::from_secs(60);

#[derive(Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Signal {
    Changed,
    /// Work in the background ended in an error.
    Failed {
        error: Error,
    },
}

impl Shell {
    /// Passes each change on to the page, and wakes when the idle lock is due.
    pub async fn follow(self, desk: Desk) {
        let (mut changes, mut announcer) = (desk.changes(), Announcer::default());
        let mut was_offline = false;
        loop {
            self.signal(Signal::Changed);
            let offline = desk.is_offline();
            if !offline {
                self.adopt_lock_setting(&desk).await;
            }
            if !offline && let Ok(Some(seat)) = self.seat() {
                let _ = announcer.look(&self.app, &seat.session).await;
                if was_offline {
                    self.spawn(async move { seat.session.resume_interrupted().await });
                }
            }
            was_offline = offline;
            tokio::time::sleep(BETWEEN_SIGNALS).await;
            let due = self.until_lock().unwrap_or(Duration::MAX);
            if let Ok(Err(_closed)) = tokio::time::timeout(due, changes.changed()).await {
                return;
            }
        }
    }

    async fn adopt_lock_setting(&self, desk: &Desk) {
        if desk.kind() == WorkspaceKind::Live
            && let Ok(settings) = desk.settings().await
            && let Some(minutes) = settings["window.lock_minutes"].as_u64()
        {
            self.lock_after(Duration::from_secs(60 * minutes));
        }
    }

    /// Runs a case in the background, where several may run at once.
    pub fn run(&self, id: CaseId) -> Result<()> {
        let session = self.session()?;
        self.spawn(async move {
            match session.run(&id).await {
                Err(error) if error.code != Code::CaseBusy => Err(error),
                _ => Ok(()),
            }
        });
        Ok(())
    }

    /// Lets a case go on after a decision about one of its writes.
    pub fn resume(&self, session: Session, write: WriteView) -> WriteView {
        self.resume_after(&session, &write.case.clone(), write)
    }

    /// Lets the draft follow whatever a command has learnt, even if the command was then refused.
    pub fn resume_after<T>(&self, session: &Session, id: &CaseId, outcome: T) -> T {
        let (session, id) = (session.clone(), id.clone());
        self.spawn(async move { session.resume_if_wanted(&id).await });
        outcome
    }

    /// Takes up what an outage left undone. Nobody asked just now, so nobody is told of a failure.
    pub async fn keep_retrying(self) {
        loop {
            tokio::time::sleep(BETWEEN_RETRIES).await;
            let Some(seat) = self.seat().ok().flatten().filter(|_| !self.has_a_job()) else {
                continue;
            };
            if let Err(error) = Desk::unattended(seat.session.retry_stranded()).await {
                tracing::info!(code = name_of(&error.code), "stranded cases still wait");
            }
        }
    }

    /// A failure can name a customer, so it is told only to whoever was signed in at the start.
    pub fn spawn(&self, work: impl Future<Output = Result<()>> + Send + 'static) {
        let (shell, asker) = (self.clone(), self.seated());
        tauri::async_runtime::spawn(async move {
            // The window says for itself that it is offline, and takes the work up again.
            let failure = work.await.err().filter(|error| error.code != Code::Offline);
            if let Some(error) = failure.filter(|_| asker.is_some() && shell.seated() == asker) {
                shell.signal(Signal::Failed { error });
            }
        });
    }

    pub fn signal(&self, signal: Signal) {
        if let Err(fault) = self.app.emit("signal", signal) {
            tracing::warn!(%fault, "the window missed a signal");
        }
    }

    /// The window's one value of type `S`, for work that outlasts a command.
    pub fn kept<S: Default + Send + 'static, T>(&self, with: impl FnOnce(&mut S) -> T) -> T {
        // Only the first of these is kept.
        self.app.manage(Mutex::<S>::default());
        with(&mut self.app.state::<Mutex<S>>().lock())
    }
}

/// Reconciles a workspace's writes and collects its batches, for as long as it is polled.
pub async fn tend(desk: Desk) {
    Desk::unattended(async { tokio::join!(desk.keep_reconciling(), desk.keep_collecting()) }).await;
}

/// Real refunds still need watching while the window shows practice.
pub async fn tend_unseen(home: PathBuf) {
    if let Some(desk) = Desk::open(&home).await.ok().filter(|desk| !desk.awaits_sign_in()) {
        tend(desk).await;
    }
}

/// Reading a large file takes seconds, which no other command should wait for.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let outcome = tauri::async_runtime::spawn_blocking(work).await;
    outcome.map_err(|_| Code::Io.because("The file could not be read."))?
}
