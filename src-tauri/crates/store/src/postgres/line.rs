//! A person's line to the database: one connection, made again whenever it is lost, which also
//! hears of changes and keeps the leases alive.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use counterfoil_facts::{Code, Error, Result};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};
use tokio_postgres::Row;

use super::connection::{Connection, Heard, Params};
use super::{Login, Server, schema};

/// A lease lasts 20 seconds, so it survives two missed beats.
const HEARTBEAT: Duration = Duration::from_secs(5);
const BETWEEN_RECONNECTIONS: Duration = Duration::from_millis(500);
/// A refused login would otherwise fill the server's log.
const AFTER_A_REFUSAL: Duration = Duration::from_secs(30);

/// The connection, or why and when a try at one failed.
type Try = Result<Arc<Connection>, (Error, Instant)>;

pub(super) struct Line {
    pub server: Server,
    /// `None` until someone signs in.
    pub login: Mutex<Option<Login>>,
    /// The tokens of the leases that this line holds, by name.
    pub leases: Mutex<BTreeMap<String, String>>,
    pub changes: watch::Sender<()>,
    last: tokio::sync::Mutex<Option<Try>>,
    offline: AtomicBool,
    /// Whether the server has taken this login before.
    was_admitted: AtomicBool,
    lost: Arc<Notify>,
}

impl Line {
    pub fn new(server: Server, login: Option<Login>) -> Arc<Self> {
        Arc::new(Self {
            server,
            login: Mutex::new(login),
            leases: Mutex::default(),
            changes: watch::Sender::new(()),
            last: tokio::sync::Mutex::default(),
            offline: AtomicBool::new(false),
            was_admitted: AtomicBool::new(false),
            lost: Arc::default(),
        })
    }

    pub fn is_offline(&self) -> bool {
        self.offline.load(Ordering::Relaxed)
    }

    pub fn login(&self) -> Result<Login> {
        self.login.lock().clone().ok_or_else(|| Code::SignInRequired.because("Sign in first."))
    }

    pub async fn query(&self, sql: &str, params: Params<'_>) -> Result<Vec<Row>> {
        let connection = self.connection().await?;
        self.noting(connection.query(sql, params).await)
    }

    pub async fn connection(&self) -> Result<Arc<Connection>> {
        let asked = Instant::now();
        let mut last = self.last.lock().await;
        match &*last {
            Some(Ok(connection)) if !connection.is_closed() => return Ok(connection.clone()),
            // Whoever waited for that try shares its outcome.
            Some(Err((error, failed))) if *failed > asked => return Err(error.clone()),
            _ => {}
        }
        let made = self.noting(self.connect().await.map(Arc::new));
        *last = Some(made.clone().map_err(|error| (error, Instant::now())));
        if made.is_ok() {
            // Whatever was committed meanwhile went unheard.
            self.changes.send_replace(());
        }
        made
    }

    async fn connect(&self) -> Result<Connection> {
        let changes = self.changes.clone();
        let lost = self.lost.clone();
        let hear = move |heard| match heard {
            Heard::Notification(_) => changes.send_replace(()),
            Heard::Closed => lost.notify_one(),
        };
        let opened = Connection::open(&self.server, &self.login()?, hear).await;
        let connection = opened.map_err(|error| match error.code {
            Code::WrongPassphrase if self.was_admitted.load(Ordering::Relaxed) => {
                Code::SignInRequired.because("Your passphrase has been changed. Sign in again.")
            }
            _ => error,
        })?;
        self.was_admitted.store(true, Ordering::Relaxed);
        self.prepare(&connection).await.map(|()| connection)
    }

    async fn prepare(&self, connection: &Connection) -> Result<()> {
        connection
            .script(
                "SET statement_timeout = '10s';
                 SET default_transaction_isolation = 'read committed';
                 SET jit = off;
                 LISTEN counterfoil",
            )
            .await?;
        schema::require_current(connection, &self.server).await
    }

    /// Tells subscribers when the database goes away, and when it is back.
    pub fn noting<T>(&self, outcome: Result<T>) -> Result<T> {
        let offline = outcome.as_ref().is_err_and(|error| error.code == Code::Offline);
        if self.offline.swap(offline, Ordering::Relaxed) != offline {
            tracing::warn!(offline, "the team's database");
            self.changes.send_replace(());
            self.lost.notify_one();
        }
        outcome
    }

    /// Beats for as long as anyone has the line.
    pub fn keep(self: &Arc<Self>) {
        let weak = Arc::downgrade(self);
        let lost = self.lost.clone();
        tokio::spawn(async move {
            let _ = timeout(HEARTBEAT, lost.notified()).await;
            while let Some(beat) = Self::beat(&weak).await {
                match beat {
                    Ok(()) => drop(timeout(HEARTBEAT, lost.notified()).await),
                    Err(Code::Offline | Code::Storage) => sleep(BETWEEN_RECONNECTIONS).await,
                    Err(_) => sleep(AFTER_A_REFUSAL).await,
                }
            }
        });
    }

    async fn beat(line: &Weak<Self>) -> Option<Result<(), Code>> {
        let line = line.upgrade()?;
        let tokens: Vec<_> = line.leases.lock().values().cloned().collect();
        let renewed = line.query("SELECT counterfoil.renew_leases($1)", &[&tokens]).await;
        Some(renewed.map(drop).map_err(|error| error.code))
    }
}
