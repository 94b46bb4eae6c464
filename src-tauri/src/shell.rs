//! Which workspace is open and who is signed in. The page holds neither, and cannot forge them.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use counterfoil_desk::{Desk, Homes, Session, exists, init_logging};
use counterfoil_domain::workspace::WorkspaceKind;
use counterfoil_facts::{Code, Name, Result};
use counterfoil_practice as practice;
use parking_lot::Mutex;
use secrecy::SecretString;
use tauri::AppHandle;
use tokio::task::JoinSet;

use crate::background::{Signal, tend, tend_unseen};
use crate::status::WorkspaceStatus;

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
            *self.open.lock() = Err(error);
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
        let mut tasks = JoinSet::new();
        // Held so that the tasks find this workspace and not the last.
        let mut state = self.open.lock();
        if !desk.awaits_sign_in() {
            tasks.spawn(tend(desk.clone()));
            tasks.spawn(self.clone().follow(desk.clone()));
            tasks.spawn(self.clone().keep_retrying());
        }
        if desk.kind() == WorkspaceKind::Practice {
            tasks.spawn(tend_unseen(self.homes.live()));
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
        let refusal = session.person().await.err().map(|error| error.code);
        let revoked = matches!(refusal, Some(Code::Forbidden | Code::SignInRequired));
        if revoked && self.seated() == Some(name) { self.lock() } else { Ok(()) }
    }

    pub fn session(&self) -> Result<Session> {
        let seat = self.seat()?.filter(|seat| !seat.locked);
        seat.map(|seat| seat.session).ok_or_else(|| Code::SignInRequired.because("Sign in first."))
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
