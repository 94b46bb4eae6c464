//! The commands. Their names, flags and JSON are a public interface.

mod account;
mod batch;
mod bulk;
mod case;
mod channel;
mod custody;
mod import;
mod incident;
mod people;
mod period;
mod practice;
mod remedy;
mod reply;
mod review;
mod send;
mod serve;
mod setup;
mod sweep;
mod team;
mod vouch;
mod work;
mod write;

use std::path::PathBuf;

use clap::{CommandFactory, Subcommand};
use counterfoil_facts::Result;

use crate::invocation::Invocation;
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Make a workspace
    Init(setup::Init),
    /// Open, run and handle cases
    #[command(subcommand)]
    Case(case::Case),
    /// Approve, reject and reconcile refunds, voids and cancellations
    #[command(subcommand)]
    Write(write::Write),
    /// Check, edit and send a reply
    #[command(subcommand)]
    Reply(reply::Reply),
    /// Have Claude draft a backlog at half price
    #[command(subcommand)]
    Batch(batch::Batch),
    /// Find duplicates that nobody has reported, and open cases for them
    Sweep(sweep::Sweep),
    /// Count who a sweep found affected, who is refunded and told, and who is left
    Incident(incident::Incident),
    /// Go through the cases that need you, one by one
    Work {
        /// In the practice workspace, which is made if there is none
        #[arg(long)]
        practice: bool,
    },
    /// Read more Stripe accounts, and PayPal
    #[command(subcommand)]
    Account(account::Account),
    /// Connect mailboxes and helpdesks
    #[command(subcommand)]
    Channel(channel::Channel),
    /// Take in messages, investigate, reconcile and alert, as an open window does
    Serve(serve::Serve),
    /// Read transcripts, score cases, report, and export, verify and replay bundles
    #[command(subcommand)]
    Review(review::Review),
    /// Add and manage people
    #[command(subcommand)]
    People(people::People),
    /// Share a workspace between desks, through PostgreSQL
    #[command(subcommand)]
    Team(team::Team),
    /// Keep provider keys in the system keyring
    #[command(subcommand)]
    Secret(setup::Secret),
    /// Show and change settings
    #[command(subcommand)]
    Config(setup::Config),
    /// Check the keyring, keys, permissions, model and store
    Doctor,
    /// Write the whole workspace to one file, while work goes on
    Backup {
        /// A file that does not exist yet
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Go back to a backup, withdraw its unsent writes and reconcile the rest
    Restore(custody::Restore),
    /// Erase a customer's personal data. The money record stays
    Erase(custody::Erase),
    /// Grade the configured driver on practice scenarios
    Drill(practice::Drill),
    /// Load or look into a practice workspace's ledger, or make it fail
    #[command(subcommand)]
    Ledger(practice::Ledger),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub async fn run(self, invocation: &Invocation) -> Result<Output> {
        match self {
            Self::Init(command) => command.run(invocation).await,
            Self::Case(command) => command.run(invocation).await,
            Self::Write(command) => command.run(invocation).await,
            Self::Reply(command) => command.run(invocation).await,
            Self::Batch(command) => command.run(invocation).await,
            Self::Sweep(command) => command.run(invocation).await,
            Self::Incident(command) => command.run(invocation).await,
            Self::Work { practice } => work::run(invocation, practice).await,
            Self::Account(command) => command.run(invocation).await,
            Self::Channel(command) => command.run(invocation).await,
            Self::Serve(command) => command.run(invocation).await,
            Self::Review(command) => command.run(invocation).await,
            Self::People(command) => command.run(invocation).await,
            Self::Team(command) => command.run(invocation).await,
            Self::Secret(command) => command.run(invocation).await,
            Self::Config(command) => command.run(invocation).await,
            Self::Doctor => setup::doctor(invocation).await,
            Self::Backup { out } => custody::back_up(invocation, &out).await,
            Self::Restore(command) => command.run(invocation).await,
            Self::Erase(command) => command.run(invocation).await,
            Self::Drill(command) => command.run(invocation).await,
            Self::Ledger(command) => command.run(invocation).await,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut crate::Arguments::command(),
                    "counterfoil",
                    &mut script,
                );
                let script = String::from_utf8_lossy(&script);
                Ok(Output::new(&script, script.clone()))
            }
        }
    }
}
