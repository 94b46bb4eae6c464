//! `serve`: the window's worker, with no window.

use clap::Args;
use counterfoil_app::unattended;
use counterfoil_domain::workspace::Duty;
use counterfoil_facts::{Code, Result};

use crate::invocation::Invocation;
use crate::output::{Output, tell};

#[derive(Args)]
pub struct Serve {
    /// Do all that is due now, and exit
    #[arg(long)]
    once: bool,
}

impl Serve {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let session = invocation.agent().await?;
        session.seat.require(Duty::Work).await?;
        let worker = &session.desk.services.worker;
        if self.once {
            worker.run_once(&session.runs).await?;
            return Ok(Output::done("Nothing more is due."));
        }
        tell("Working until interrupted.");
        let work = async {
            if let Err(error) = worker.run_once(&session.runs).await {
                tell(&format!("warning: {error}"));
            }
            worker.run(|| Some(session.runs.clone())).await;
        };
        tokio::select! {
            () = unattended(work) => {}
            stopped = tokio::signal::ctrl_c() => stopped.map_err(|fault| {
                Code::Io.because(format!("Cannot wait for an interrupt: {fault}."))
            })?,
        }
        Ok(Output::done("Stopped."))
    }
}
