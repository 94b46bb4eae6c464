//! The latest sweep. It goes on while the page is elsewhere or locked.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use counterfoil_app::{Session, erasure};
use counterfoil_desk::{Job, Progress};
use counterfoil_facts::sweep::Sweep;
use counterfoil_facts::{Code, Error, PaymentId, Result, Time};
use jiff::civil::Date;
use serde::Serialize;
use ts_rs::TS;

use crate::jobs;
use crate::shell::{Shell, Signal};

/// Reading commits nothing, so nothing else tells the page of its progress.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(200);
const FORGOTTEN: &str = "A customer has been erased since the last sweep, so it is forgotten.";

#[derive(Default, Serialize, TS)]
pub struct SweepView {
    /// While it reads, or opens cases.
    progress: Option<Progress>,
    sweep: Option<Sweep>,
    read_at: Option<Time>,
    /// Its findings have joined the incident, whose totals are newer than its own.
    joined: bool,
    /// Why the last step did not finish.
    error: Option<Error>,
}

#[derive(Default)]
struct Latest {
    workspace: PathBuf,
    job: Option<Job>,
    reading: Option<Reading>,
    error: Option<Error>,
}

struct Reading {
    sweep: Sweep,
    at: Time,
    /// How many cases had been erased by then.
    erasures: usize,
    joined: bool,
}

pub async fn sweep(shell: &Shell, me: &Session) -> Result<SweepView> {
    forget_sweep_after_erasure(shell, me).await?;
    Ok(shell.kept(|latest: &mut Latest| match latest.workspace == me.desk.home() {
        true => SweepView {
            progress: latest.job.as_ref().map(Job::progress),
            sweep: latest.reading.as_ref().map(|it| it.sweep.clone()),
            read_at: latest.reading.as_ref().map(|it| it.at),
            joined: latest.reading.as_ref().is_some_and(|it| it.joined),
            error: latest.error.clone(),
        },
        false => SweepView::default(),
    }))
}

/// An erased case no longer says whose it was, so the whole reading goes.
async fn forget_sweep_after_erasure(shell: &Shell, me: &Session) -> Result<()> {
    let held = |it: &mut Latest| it.reading.is_some() && it.workspace == me.desk.home();
    // Counting is slow, and a job, which signals at every step, hides the sweep meanwhile.
    if jobs::has_a_job(shell) || !shell.kept(held) {
        return Ok(());
    }
    let erasures = erasure::count(me).await?;
    shell.kept(|latest: &mut Latest| {
        if latest.reading.take_if(|it| it.erasures != erasures).is_some() {
            latest.error = Some(Code::WrongState.because(FORGOTTEN));
        }
    });
    Ok(())
}

pub fn cancel_sweep(shell: &Shell, me: &Session) {
    shell.kept(|latest: &mut Latest| {
        latest.job.iter().filter(|_| latest.workspace == me.desk.home()).for_each(Job::cancel);
    });
}

pub fn start_sweep(shell: &Shell, me: Session, since: Date, until: Option<Date>) -> Result<()> {
    Sweep::new(since, until)?;
    jobs::dismiss_job(shell, &me);
    step(shell, me, move |me, job, earlier| async move {
        let read = async {
            let at = me.desk.journal().now().await?;
            let erasures = erasure::count(&me).await?;
            Ok(Reading {
                sweep: me.sweeps.sweep(since, until, me.desk.home(), &job).await?,
                at,
                erasures,
                joined: false,
            })
        };
        match read.await {
            Ok(reading) => (None, Some(reading)),
            Err(error) => (Some(error), earlier),
        }
    })
}

pub fn open_swept(
    shell: &Shell,
    me: Session,
    chosen: Vec<PaymentId>,
    investigate: bool,
) -> Result<()> {
    let later = shell.clone();
    let chosen = BTreeSet::from_iter(chosen);
    step(shell, me, move |me, job, reading| async move {
        let Some(mut reading) = reading else {
            return (Some(Code::WrongState.because("Sweep first.")), None);
        };
        let opened = me.incidents.open(&mut reading.sweep, &chosen, &job).await;
        reading.joined |= opened.is_ok();
        let outcome = match opened {
            Ok(opened) if investigate && !opened.is_empty() => jobs::run_many(&later, me, opened),
            outcome => outcome.map(drop),
        };
        (outcome.err(), Some(reading))
    })
}

pub async fn end_incident(shell: &Shell, me: &Session) -> Result<()> {
    me.incidents.end().await?;
    jobs::dismiss_job(shell, me);
    shell.kept(|latest: &mut Latest| {
        latest.reading.take_if(|it| it.joined && latest.workspace == me.desk.home());
    });
    Ok(())
}

/// `work` is given the sweep so far, and gives back what is to be shown.
fn step<F: Future<Output = (Option<Error>, Option<Reading>)> + Send + 'static>(
    shell: &Shell,
    me: Session,
    work: impl FnOnce(Session, Job, Option<Reading>) -> F,
) -> Result<()> {
    let job = Job::default();
    let workspace = me.desk.home().to_owned();
    let so_far = shell.kept(|latest: &mut Latest| {
        if latest.job.is_some() {
            return Err(Code::CaseBusy.because("A sweep is under way. Wait, or cancel it."));
        }
        let so_far = latest.reading.take().filter(|_| latest.workspace == workspace);
        *latest = Latest { workspace, job: Some(job.clone()), ..Latest::default() };
        Ok(so_far)
    })?;
    let shell = shell.clone();
    let work = work(me, job, so_far);
    tauri::async_runtime::spawn(async move {
        let mut work = Box::pin(work);
        let mut ticks = tokio::time::interval(BETWEEN_SIGNALS);
        let (error, reading) = loop {
            tokio::select! {
                ended = &mut work => break ended,
                _ = ticks.tick() => shell.signal(Signal::Changed),
            }
        };
        shell.kept(|it: &mut Latest| (it.job, it.error, it.reading) = (None, error, reading));
        shell.signal(Signal::Changed);
    });
    Ok(())
}
