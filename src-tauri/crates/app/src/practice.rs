//! Practice workspaces. Everything between their ledger and the driver is the production code.

use std::path::Path;

use counterfoil_domain::actions::WriteKind;
use counterfoil_domain::workspace::{Role, WorkspaceKind};
use counterfoil_facts::money::Currency;
use counterfoil_facts::{Code, Email, Result};
use counterfoil_ports::CaseQuery;
use counterfoil_practice::ledger::{Fault, Ledger, LedgerRefund};
use counterfoil_practice::paypal;
use counterfoil_practice::scenarios::{self, ExpectedWrite};

use crate::desk::{Desk, Session};
use crate::home::LEDGER_FILE;
use crate::{pasted, people, workspaces};

pub use crate::connections::mailbox_in;
pub use crate::providers::paypal_in;

pub const AGENT: &str = "agent";
pub const SUPERVISOR: &str = "supervisor";
pub const REVIEWER: &str = "reviewer";
pub const ADMIN: &str = "admin";

const PAID_TWICE_WRITES: &str = "Hello, my card payment seemed to hang when I ordered the wool \
    blanket, so I paid with PayPal instead. Now I see $64.00 on my card as well. Have I paid twice?\n\nMarta";

/// One person for each role, named after it.
const PEOPLE: [(&str, Role); 4] = [
    (ADMIN, Role::Admin),
    (AGENT, Role::Agent),
    (SUPERVISOR, Role::Supervisor),
    (REVIEWER, Role::Reviewer),
];

/// Makes a practice workspace with some open cases. The ledger holds the payments of every
/// scenario, so a case can be opened for any of their customers.
pub async fn create(home: &Path) -> Result<Desk> {
    let (_, ledger) = create_empty(home).await?;
    paypal::Ledger::open_seeded(&home.join(paypal::FILE), &ledger)?;
    let desk = Desk::local(home).await?;
    let scenarios = scenarios::all()?;
    scenarios.iter().try_for_each(|scenario| scenario.add_to(&ledger))?;
    let agent = people::sign_in(&desk, AGENT, None).await?;
    // The inbox shows the newest first.
    pasted::open_case(&agent, paypal::PAID_TWICE, PAID_TWICE_WRITES).await?;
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

/// A customer writes to the practice mailbox: that of the scenario named, or else the next who has
/// no case. Returns who.
pub async fn have_a_customer_write(session: &Session, scenario: Option<&str>) -> Result<Email> {
    let mailbox = mailbox_in(session.desk.home())?;
    let mut scenarios = scenarios::all()?;
    scenarios.retain(|it| scenario.map_or(it.fault.is_none(), |name| it.name == name));
    // A newcomer's first mail is a plain duplicate, which she can refund alone.
    let policy = &session.desk.journal().workspace().await?.state.settings.policy;
    let is_plain = |write: &ExpectedWrite| {
        write.kind == WriteKind::Refund && write.amount <= policy.agent_limit(Currency::USD)
    };
    scenarios.sort_by_key(|it| !matches!(&it.expect.writes[..], [only] if is_plain(only)));
    for it in scenarios {
        let query = CaseQuery { email: Some(it.email.to_string()), ..CaseQuery::default() };
        if scenario.is_some() || session.cases.list(&query).await?.is_empty() {
            mailbox.deliver(&it.email, "A question about my payment", &it.message, None)?;
            return Ok(it.email);
        }
    }
    Err(Code::NotFound.because(match scenario {
        Some(name) => format!("There is no practice scenario named {name:?}."),
        None => "Every practice customer has a case already.".into(),
    }))
}

/// Those that the ledger holds, on both its sides.
pub fn refunds(home: &Path) -> Result<Vec<LedgerRefund>> {
    let mut refunds = ledger_in(home)?.refunds()?;
    if let Some(paypal) = paypal_in(home)? {
        refunds.extend(paypal.refunds()?);
    }
    Ok(refunds)
}

/// Makes the next write at Stripe meet a fault. A fault of reading lasts until it is healed.
pub fn inject(home: &Path, fault: Fault) -> Result<()> {
    let ledger = ledger_in(home)?;
    if let (Fault::ReadsDown, Some(paypal)) = (fault, paypal_in(home)?) {
        paypal.inject_until_healed(fault)?;
    }
    match fault {
        Fault::ReadsDown | Fault::SearchUnavailable => ledger.inject_until_healed(fault),
        _ => ledger.inject(fault, 1),
    }
}

pub fn heal(home: &Path) -> Result<()> {
    ledger_in(home)?.heal()?;
    paypal_in(home)?.map_or(Ok(()), |paypal| paypal.heal())
}
