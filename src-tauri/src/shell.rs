//! Which workspace is open and who is signed in. The page holds neither, and cannot forge them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use counterfoil_desk::{Desk, Homes, Session, exists, init_logging};
use counterfoil_domain::view::WriteView;
use counterfoil_domain::workspace::WorkspaceKind;
use counterfoil_domain::{CaseId, Code, Error, Name, Result};
use counterfoil_practice as practice;
use secrecy::SecretString;
use serde::Serialize;
use tauri::{AppHandle, Emitter, Manager};
use tokio::task::JoinSet;
use ts_rs::TS;

use crate::notify::Announcer;
use crate::status::WorkspaceStatus;

/// A run commits in bursts, and the page need not read after each commit.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(40);

#[derive(Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Signal {
    Changed,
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

    /// A workspace that cannot be opened is explained in the window.
    pub async fn start(&self, or_practice: bool) {
        let opened = match self.homes.current() {
            Some(home) => async { self.enter(practice::open(&home).await?).await }.await,
            None if or_practice => self.switch_to(WorkspaceKind::Practice).await,
            None => Ok(()),
        };
        if let Err(error) = opened {
            *self.state() = Err(error);
        }
    }

    pub async fn switch_to(&self, kind: WorkspaceKind) -> Result<()> {
        let rehearsal = self.homes.practice();
        let desk = match kind {
            WorkspaceKind::Live => practice::open(&self.homes.live()).await?,
            WorkspaceKind::Practice if exists(&rehearsal) => practice::open(&rehearsal).await?,
            WorkspaceKind::Practice => practice::create(&rehearsal).await?,
        };
        self.enter(desk).await
    }

    pub async fn create_live(&self, admin: &str, passphrase: SecretString) -> Result<()> {
        self.enter(Desk::create_live(&self.homes.live(), admin, passphrase.clone()).await?).await?;
        self.sign_in(admin, Some(passphrase)).await
    }

    fn open(&self, desk: Desk) {
        init_logging(desk.home());
        let (mut tasks, reconciler, collector) = (JoinSet::new(), desk.clone(), desk.clone());
        // Held so that the tasks find this workspace and not the last.
        let mut state = self.state();
        if !desk.awaits_sign_in() {
            tasks.spawn(async move { reconciler.keep_reconciling().await });
            tasks.spawn(async move { collector.keep_collecting().await });
            tasks.spawn(self.clone().follow(desk.clone()));
        }
        let lock_after = Duration::ZERO;
        *state = Ok(Open { desk, seat: None, lock_after, last_status: None, _tasks: tasks });
    }

    async fn enter(&self, desk: Desk) -> Result<()> {
        self.open(desk.clone());
        // If that person has been disabled, the window asks who is there.
        if desk.kind() == WorkspaceKind::Practice {
            let _ = self.sign_in(practice::AGENT, None).await;
        }
        Ok(())
    }

    /// Passes each change on to the page, and wakes when the idle lock is due.
    async fn follow(self, desk: Desk) {
        let (mut changes, mut announcer) = (desk.changes(), Announcer::default());
        let mut was_offline = false;
        loop {
            self.signal(Signal::Changed);
            let offline = desk.is_offline();
            if std::mem::replace(&mut was_offline, offline)
                && !offline
                && let Ok(Some(seat)) = self.seat()
            {
                self.spawn(async move { seat.session.resume_interrupted().await });
            }
            if desk.kind() == WorkspaceKind::Live
                && !offline
                && let Ok(settings) = desk.settings().await
                && let Some(minutes) = settings["window.lock_minutes"].as_u64()
            {
                let _ = self.with(|open| open.lock_after = Duration::from_secs(60 * minutes));
            }
            if !offline && let Ok(Some(seat)) = self.seat() {
                let _ = announcer.look(&self.app, &seat.session).await;
            }
            tokio::time::sleep(BETWEEN_SIGNALS).await;
            let due = self.with(Open::until_lock).ok().flatten().unwrap_or(Duration::MAX);
            if let Ok(Err(_closed)) = tokio::time::timeout(due, changes.changed()).await {
                return;
            }
        }
    }

    pub async fn sign_in(&self, name: &str, passphrase: Option<SecretString>) -> Result<()> {
        self.take_seat(self.desk()?.sign_in(name, passphrase).await?).await
    }

    /// In a team a session brings a desk of its own, which then does the background work.
    pub async fn take_seat(&self, session: Session) -> Result<()> {
        let (name, active) = (session.person().await?.name, SystemTime::now());
        if session.desk().is_team() {
            self.open(session.desk().clone());
        }
        self.with(|open| {
            if open.desk.home() == session.desk().home() {
                open.seat = Some(Seat { session: session.clone(), name, locked: false, active });
            }
        })?;
        self.spawn(async move { session.resume_interrupted().await });
        Ok(())
    }

    pub fn lock(&self) -> Result<()> {
        self.with(|open| open.seat.iter_mut().for_each(|seat| seat.locked = true))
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

    pub fn session(&self) -> Result<Session> {
        let seat = self.seat()?.filter(|seat| !seat.locked);
        seat.map(|seat| seat.session).ok_or_else(|| Code::SignInRequired.because("Sign in first."))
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
        let id = write.case.clone();
        self.spawn(async move { session.resume_if_wanted(&id).await });
        write
    }

    pub fn spawn(&self, work: impl Future<Output = Result<()>> + Send + 'static) {
        let shell = self.clone();
        tauri::async_runtime::spawn(async move {
            // The window says for itself that it is offline, and takes the work up again.
            if let Some(error) = work.await.err().filter(|error| error.code != Code::Offline) {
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
        let slot = self.app.state::<Mutex<S>>().inner();
        with(&mut slot.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Every look at the state first applies the idle lock, so no timer has to be on time.
    fn with<T>(&self, read: impl FnOnce(&mut Open) -> T) -> Result<T> {
        let mut state = self.state();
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

    fn state(&self) -> MutexGuard<'_, Result<Open>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Open {
    /// The soonest that the lock could fall due, also for someone who signs in meanwhile.
    fn until_lock(&mut self) -> Option<Duration> {
        let seat = self.seat.as_ref().filter(|seat| !seat.locked);
        let idle = seat.and_then(|seat| seat.active.elapsed().ok()).unwrap_or_default();
        (!self.lock_after.is_zero()).then(|| self.lock_after.saturating_sub(idle))
    }
}
