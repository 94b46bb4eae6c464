//! `drill` and `ledger`.

use std::collections::BTreeSet;

use clap::{Args, Subcommand};
use counterfoil_app::drill::{Graded, drill};
use counterfoil_facts::{Code, Result};
use counterfoil_practice::ledger::{self, Fault};

use crate::invocation::Invocation;
use crate::output::{Output, tell};
use crate::render::{table, time, words};

#[derive(Args)]
pub struct Drill {
    /// How often to run each scenario. One passes only if every trial does
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    trials: u32,
    /// Only this scenario; may be repeated
    #[arg(long, value_name = "NAME")]
    scenario: Vec<String>,
}

#[derive(Subcommand)]
pub enum Ledger {
    /// Load a Stripe payments export
    Import(super::import::Payments),
    /// List the refunds that the ledger holds
    Refunds,
    /// Make the next write fail in a given way, such as lose_reply; or reads, with reads_down
    Fault {
        #[arg(help = format!("One of {}", Fault::choices()))]
        fault: Fault,
    },
    /// Have a made-up customer write to the practice mailbox
    Mail {
        /// [default: the next whose customer has no case]
        scenario: Option<String>,
    },
    /// List the replies that were sent through the practice mailbox
    Sent,
    /// Remove every fault
    Heal,
    /// Serve the ledger on this machine until interrupted, as a stand-in for stripe.base_url
    Serve {
        /// [default: any free one]
        #[arg(long, default_value_t = 0, hide_default_value = true)]
        port: u16,
    },
}

impl Drill {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let lender = match invocation.homes.current() {
            Some(_) => Some(invocation.agent().await?),
            None => None,
        };
        let progress = |graded: &Graded| {
            let faults = graded.trials.iter().flat_map(|trial| &trial.faults);
            let faults = faults.map(|fault| format!("\n        {fault}"));
            let faults: String = faults.collect::<BTreeSet<_>>().into_iter().collect();
            tell(&format!(
                "{}  {}{faults}",
                if graded.passed { "pass" } else { "FAIL" },
                graded.name
            ));
        };
        let report = drill(lender.as_ref(), self.trials, &self.scenario, progress).await?;
        let runs = (report.scenarios.len() as f64) * f64::from(report.trials);
        let text = format!(
            "\n{}: {} of {} scenarios passed every trial (pass^{} = {:.2}).\n\
             {:.1} turns and {} a case; {} replies would need review.",
            report.driver,
            report.passed,
            report.scenarios.len(),
            report.trials,
            report.pass_k,
            report.turns as f64 / runs,
            report.usd.map_or("an unknown cost".into(), |usd| format!("${:.3}", usd / runs)),
            report.replies_for_review,
        );
        Ok(Output::new(&report, text))
    }
}

impl Ledger {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        let home = invocation.homes.require_current()?;
        match self {
            Self::Import(command) => command.run(&counterfoil_app::practice::ledger_in(&home)?),
            Self::Refunds => {
                let refunds = counterfoil_app::practice::refunds(&home)?;
                let rows = refunds.iter().map(|it| {
                    let write = it.write.as_ref().map(ToString::to_string).unwrap_or_default();
                    [
                        it.id.to_string(),
                        it.payment.to_string(),
                        it.amount.to_string(),
                        words(&it.status),
                        write,
                    ]
                });
                Ok(Output::new(&refunds, table(rows, "No refunds.")))
            }
            Self::Fault { fault } => {
                counterfoil_app::practice::inject(&home, fault)?;
                Ok(Output::done(format!("The ledger will fail with {fault}.")))
            }
            Self::Mail { scenario } => {
                let agent = invocation.agent().await?;
                let customer =
                    counterfoil_app::practice::have_a_customer_write(&agent, scenario.as_deref())
                        .await?;
                Ok(Output::done(format!("{customer} has written.\nNext: counterfoil serve --once")))
            }
            Self::Sent => {
                let sent = counterfoil_app::practice::mailbox_in(&home)?.sent()?;
                let rows = sent.iter().map(|it| [time(it.at), it.to.clone(), it.subject.clone()]);
                Ok(Output::new(&sent, table(rows, "No replies.")))
            }
            Self::Heal => {
                counterfoil_app::practice::heal(&home).map(|()| Output::done("The ledger is well."))
            }
            Self::Serve { port } => {
                let server = counterfoil_app::practice::ledger_in(&home)?.serve(port).await?;
                tell(&format!("Serving at {} with the key {}", server.url(), ledger::KEY));
                let stopped = tokio::signal::ctrl_c().await;
                stopped.map_err(|fault| {
                    Code::Io.because(format!("Cannot wait for an interrupt: {fault}."))
                })?;
                Ok(Output::done("Stopped."))
            }
        }
    }
}
