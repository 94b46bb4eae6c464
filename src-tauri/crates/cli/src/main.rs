//! The `counterfoil` command: a face of `desk` and `practice`, with no rules of its own.

mod commands;
mod input;
mod invocation;
mod many;
mod output;
mod render;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use commands::Command;
use invocation::Invocation;

/// A desk for support teams who answer "was I charged twice?"
#[derive(Parser)]
#[command(name = "counterfoil", version)]
struct Arguments {
    /// The workspace folder [env: COUNTERFOIL_HOME] [default: the platform's data folder]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Everywhere")]
    home: Option<PathBuf>,
    /// Who acts. The passphrase is asked for, or read from COUNTERFOIL_PASSPHRASE
    #[arg(
        long = "as",
        global = true,
        value_name = "NAME",
        env = "COUNTERFOIL_USER",
        help_heading = "Everywhere"
    )]
    person: Option<String>,
    /// Print one JSON value on standard output
    #[arg(long, global = true, help_heading = "Everywhere")]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let Arguments { home, person, json, command } = Arguments::parse();
    let outcome = match Invocation::new(home, person) {
        Ok(invocation) => command.run(&invocation).await,
        Err(error) => Err(error),
    };
    output::finish(outcome, json)
}
