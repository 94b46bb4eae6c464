//! Which workspace is open and who is signed in. The page holds neither, and cannot forge them.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use counterfoil_app::{Desk, Homes, Session};
use counterfoil_facts::{Code, Error, Name, Result};
use parking_lot::Mutex;
use serde::Serialize;
use tauri::{AppHandle, Emitter, Manager};
use tokio::task::JoinSet;
use ts_rs::TS;

use crate::workspace_status::WorkspaceStatus;

#[derive(Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Signal {
    Changed,
    /// The person wants to close the window, and a draft is unsaved.
    Closing,
    /// Work in the background ended in an error.
    Failed {
        error: Error,
    },
}

#[derive(Clone)]
pub struct Shell {
    pub app: AppHandle,
    pub homes: Homes,
    /// The error says why there is no workspace.
    open: Arc<Mutex<Result<Open>>>,
}

struct Open {
    desk: Desk,
    seat: Option<Seat>,
    /// Zero never locks.
    lock_after: Duration,
    /// What the window goes on showing while a team's database is out of reach.
    last_status: Option<WorkspaceStatus>,
    /// Dropping it ends the background work.
    _tasks: JoinSet<()>,
}

#[derive(Clone)]
pub struct Seat {
    pub session: Session,
    pub name: Name,
    pub locked: bool,
    /// By the wall clock, so that time asleep counts.
    active: SystemTime,
}

impl Shell {
    pub fn new(app: AppHandle, homes: Homes) -> Self {
        let none = Err(Code::NoWorkspace.because("No workspace is open."));
        Self { app, homes, open: Arc::new(Mutex::new(none)) }
    }

    /// Makes `desk` the open workspace, with nobody signed in. `begin` starts its background work.
    pub fn show(&self, desk: Desk, begin: impl FnOnce(&mut JoinSet<()>)) {
        let mut tasks = JoinSet::new();
        // Held so that the tasks find this workspace and not the last.
        let mut state = self.open.lock();
        begin(&mut tasks);
        *state = Ok(Open {
            desk,
            seat: None,
            lock_after: Duration::ZERO,
            last_status: None,
            _tasks: tasks,
        });
    }

    pub fn show_fault(&self, why: Error) {
        *self.open.lock() = Err(why);
    }

    /// Does nothing if another workspace has been opened meanwhile.
    pub fn seat_at_its_desk(&self, session: Session, name: Name) -> Result<()> {
        self.with(|open| {
            if open.desk.home() == session.desk.home() {
                open.seat = Some(Seat { session, name, locked: false, active: SystemTime::now() });
            }
        })
    }

    pub fn lock(&self) -> Result<()> {
        self.with(|open| open.seat.iter_mut().for_each(|seat| seat.locked = true))
    }

    pub fn lock_after(&self, idle: Duration) {
        let _ = self.with(|open| open.lock_after = idle);
    }

    /// The soonest that the lock could fall due, also for someone who signs in meanwhile.
    pub fn until_lock(&self) -> Option<Duration> {
        let (seat, lock_after) = self.with(|open| (open.seat.clone(), open.lock_after)).ok()?;
        let active = seat.filter(|seat| !seat.locked).map(|seat| seat.active);
        let idle = active.and_then(|active| active.elapsed().ok()).unwrap_or_default();
        (!lock_after.is_zero()).then(|| lock_after.saturating_sub(idle))
    }

    /// Only a person's own input counts as activity, and it never undoes a lock.
    pub fn touch(&self) {
        let now = SystemTime::now();
        let _ = self.with(|open| open.seat.iter_mut().for_each(|seat| seat.active = now));
    }

    pub fn desk(&self) -> Result<Desk> {
        self.with(|open| open.desk.clone())
    }

    /// Keeps `fresh` if there is one, and returns the latest.
    pub fn last_status(&self, fresh: Option<WorkspaceStatus>) -> Result<Option<WorkspaceStatus>> {
        self.with(|open| {
            open.last_status = fresh.or(open.last_status.take());
            open.last_status.clone()
        })
    }

    pub fn seat(&self) -> Result<Option<Seat>> {
        self.with(|open| open.seat.clone())
    }

    /// Who is signed in, unless the window is locked.
    pub fn seated(&self) -> Option<Name> {
        self.seat().ok()?.filter(|seat| !seat.locked).map(|seat| seat.name)
    }

    /// Someone who has been disabled signs in afresh, even after being enabled again.
    pub async fn lock_if_revoked(&self) -> Result<()> {
        let Some(Seat { session, name, .. }) = self.seat()? else { return Ok(()) };
        let refusal = session.seat.person().await.err().map(|error| error.code);
        let revoked = matches!(refusal, Some(Code::Forbidden | Code::SignInRequired));
        if revoked && self.seated() == Some(name) { self.lock() } else { Ok(()) }
    }

    pub fn session(&self) -> Result<Session> {
        let seat = self.seat()?.filter(|seat| !seat.locked);
        seat.map(|seat| seat.session).ok_or_else(|| Code::SignInRequired.because("Sign in first."))
    }

    /// A failure can name a customer, so it is told only to whoever was signed in at the start.
    pub fn spawn(&self, work: impl Future<Output = Result<()>> + Send + 'static) {
        let shell = self.clone();
        let asker = self.seated();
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

    /// Every look at the state first applies the idle lock, so no timer has to be on time.
    fn with<T>(&self, read: impl FnOnce(&mut Open) -> T) -> Result<T> {
        let mut state = self.open.lock();
        let open = state.as_mut().map_err(|error| error.clone())?;
        if let Some(seat) = open.seat.as_mut().filter(|seat| !seat.locked) {
            let idle = seat.active.elapsed().unwrap_or_default();
            seat.locked = !open.lock_after.is_zero() && idle >= open.lock_after;
            if seat.locked {
                self.signal(Signal::Changed);
            }
        }
        Ok(read(open))
    }
}

/// Reading a large file takes seconds, which no other command should wait for.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let outcome = tauri::async_runtime::spawn_blocking(work).await;
    outcome.map_err(|_| Code::Io.because("The file could not be read."))?
}
