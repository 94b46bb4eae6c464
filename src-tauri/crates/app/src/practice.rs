//! Practice workspaces. Everything between their ledger and the driver is the production code.

use std::path::Path;

use counterfoil_domain::workspace::{Role, WorkspaceKind};
use counterfoil_facts::{Code, Result};
use counterfoil_practice::ledger::{Fault, Ledger};
use counterfoil_practice::scenarios;

use crate::desk::Desk;
use crate::home::LEDGER_FILE;
use crate::{pasted, people, workspaces};

pub const AGENT: &str = "agent";
pub const SUPERVISOR: &str = "supervisor";
pub const REVIEWER: &str = "reviewer";
pub const ADMIN: &str = "admin";

/// One person for each role, named after it.
const PEOPLE: [(&str, Role); 4] = [
    (ADMIN, Role::Admin),
    (AGENT, Role::Agent),
    (SUPERVISOR, Role::Supervisor),
    (REVIEWER, Role::Reviewer),
];

/// Makes a practice workspace with a dozen open cases. The ledger holds the payments of every
/// scenario, so a case can be opened for any of their customers.
pub async fn create(home: &Path) -> Result<Desk> {
    let (desk, ledger) = create_empty(home).await?;
    let scenarios = scenarios::all()?;
    scenarios.iter().try_for_each(|scenario| scenario.add_to(&ledger))?;
    let agent = people::sign_in(&desk, AGENT, None).await?;
    // The inbox shows the newest first.
    for scenario in scenarios.iter().rev().filter(|scenario| scenario.in_inbox) {
        pasted::open_case(&agent, scenario.email.as_str(), &scenario.message).await?;
    }
    Ok(desk)
}

/// Makes a practice workspace with no cases and no payments.
pub async fn create_empty(home: &Path) -> Result<(Desk, Ledger)> {
    let desk = workspaces::create(home, WorkspaceKind::Practice, &PEOPLE, None).await?;
    Ok((desk, ledger_in(home)?))
}

/// The ledger of the practice workspace in `home`.
pub fn ledger_in(home: &Path) -> Result<Ledger> {
    let path = home.join(LEDGER_FILE);
    if !path.exists() {
        return Err(Code::WrongState.because("Only a practice workspace has a ledger of its own."));
    }
    Ledger::open(&path)
}

/// Makes the next write meet a fault. A fault of reading lasts until it is healed.
pub fn inject(home: &Path, fault: Fault) -> Result<()> {
    let ledger = ledger_in(home)?;
    match fault {
        Fault::ReadsDown | Fault::SearchUnavailable => ledger.inject_until_healed(fault),
        _ => ledger.inject(fault, 1),
    }
}

pub fn heal(home: &Path) -> Result<()> {
    ledger_in(home)?.heal()
}
