//! The `counterfoil` command, as people and scripts use it.

mod guidance;
mod keyring;
mod links;
mod people;
mod practice;
mod replies;
mod workspace;

use counterfoil_tests::office::{AGENT, Office, Ran, feed};

/// Runs `reply VERB CASE` with `text` as its file.
fn with_text(office: &Office, verb: &str, case: &str, text: &str) -> Ran {
    feed(&mut office.command(AGENT, &["reply", verb, case, "--file", "-"]), text)
}
