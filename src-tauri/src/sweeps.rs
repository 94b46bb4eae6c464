//! The latest sweep. It goes on while the page is elsewhere or locked.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use counterfoil_desk::{Job, Progress, Session};
use counterfoil_facts::sweep::Sweep;
use counterfoil_facts::{Code, Error, PaymentId, Result, Time};
use jiff::civil::Date;
use serde::Serialize;
use ts_rs::TS;

use crate::background::Signal;
use crate::shell::Shell;

/// Reading commits nothing, so nothing else tells the page of its progress.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(200);
const FORGOTTEN: &str = "A customer has been erased since the last sweep, so it is forgotten.";

#[derive(Default, Serialize, TS)]
pub struct SweepView {
    /// While it reads, or opens cases.
    progress: Option<Progress>,
    sweep: Option<Sweep>,
    read_at: Option<Time>,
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
}

impl Shell {
    pub async fn sweep(&self, me: &Session) -> Result<SweepView> {
        self.forget_sweep_after_erasure(me).await?;
        Ok(self.kept(|latest: &mut Latest| match latest.workspace == me.desk().home() {
            true => SweepView {
                progress: latest.job.as_ref().map(Job::progress),
                sweep: latest.reading.as_ref().map(|it| it.sweep.clone()),
                read_at: latest.reading.as_ref().map(|it| it.at),
                error: latest.error.clone(),
            },
            false => SweepView::default(),
        }))
    }

    /// An erased case no longer says whose it was, so the whole reading goes.
    async fn forget_sweep_after_erasure(&self, me: &Session) -> Result<()> {
        let held = |it: &mut Latest| it.reading.is_some() && it.workspace == me.desk().home();
        // Counting is slow, and a job, which signals at every step, hides the sweep meanwhile.
        if self.has_a_job() || !self.kept(held) {
            return Ok(());
        }
        let erasures = me.erasures().await?;
        self.kept(|latest: &mut Latest| {
            if latest.reading.take_if(|it| it.erasures != erasures).is_some() {
                latest.error = Some(Code::WrongState.because(FORGOTTEN));
            }
        });
        Ok(())
    }

    pub fn cancel_sweep(&self, me: &Session) {
        self.kept(|latest: &mut Latest| {
            latest
                .job
                .iter()
                .filter(|_| latest.workspace == me.desk().home())
                .for_each(Job::cancel);
        });
    }

    pub fn start_sweep(&self, me: Session, since: Date, until: Option<Date>) -> Result<()> {
        Sweep::new(since, until)?;
        self.dismiss_job(&me);
        self.step(me, move |me, job, earlier| async move {
            let read = async {
                let (at, erasures) = (me.desk().now().await?, me.erasures().await?);
                Ok(Reading { sweep: me.sweep(since, until, &job).await?, at, erasures })
            };
            match read.await {
                Ok(reading) => (None, Some(reading)),
                Err(error) => (Some(error), earlier),
            }
        })
    }

    pub fn open_swept(&self, me: Session, chosen: Vec<PaymentId>, investigate: bool) -> Result<()> {
        let (shell, chosen) = (self.clone(), BTreeSet::from_iter(chosen));
        self.step(me, move |me, job, reading| async move {
            let Some(mut reading) = reading else {
                return (Some(Code::WrongState.because("Sweep first.")), None);
            };
            let outcome = match me.open_swept(&mut reading.sweep, &chosen, &job).await {
                Ok(opened) if investigate && !opened.is_empty() => shell.run_many(me, opened),
                outcome => outcome.map(drop),
            };
            (outcome.err(), Some(reading))
        })
    }

    /// `work` is given the sweep so far, and gives back what is to be shown.
    fn step<F: Future<Output = (Option<Error>, Option<Reading>)> + Send + 'static>(
        &self,
        me: Session,
        work: impl FnOnce(Session, Job, Option<Reading>) -> F,
    ) -> Result<()> {
        let (job, workspace) = (Job::default(), me.desk().home().to_owned());
        let so_far = self.kept(|latest: &mut Latest| {
            if latest.job.is_some() {
                return Err(Code::CaseBusy.because("A sweep is under way. Wait, or cancel it."));
            }
            let so_far = latest.reading.take().filter(|_| latest.workspace == workspace);
            *latest = Latest { workspace, job: Some(job.clone()), ..Latest::default() };
            Ok(so_far)
        })?;
        let (shell, work) = (self.clone(), work(me, job, so_far));
        tauri::async_runtime::spawn(async move {
            let (mut work, mut ticks) = (Box::pin(work), tokio::time::interval(BETWEEN_SIGNALS));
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
}
