//! Money moves once, and only with its approvals. Each test works the real binary and then asks
//! the ledger what happened. Amounts are partial, since a full refund would hide a second one.

mod approval;
mod denials;
mod following;
mod kills;
mod outages;
mod recovery;
mod serving;
mod storage;
mod watching;

use counterfoil_tests::office::{AGENT, Office, Ran, SECOND, duplicate, id};
use serde_json::Value;

/// A case with its payments read and nothing proposed.
fn looked_up(office: &Office) -> String {
    let case = office.open_case();
    office.agent(&["case", "refresh", &case]);
    case
}

fn propose(office: &Office, case: &str, payment: &str, amount: &str) -> Ran {
    office.by(AGENT, &["write", "propose", case, payment, "--amount", amount, "--why", "asked"])
}

/// A duplicate of $80.00, its case, and a proposed refund of $20.00 of it.
fn partial_refund() -> (Office, String, String) {
    let office = Office::new(&duplicate(8000));
    let case = looked_up(&office);
    let write = id(&propose(&office, &case, SECOND, "20.00").ok());
    (office, case, write)
}

fn write(office: &Office, write: &str) -> Value {
    office.agent(&["write", "show", write])
}

/// Reconciles, and returns the write as it then stands.
fn reconciled(office: &Office, id: &str) -> Value {
    office.agent(&["write", "reconcile"]);
    write(office, id)
}

fn amounts(office: &Office) -> Vec<i64> {
    office.refunds().iter().map(|refund| refund.amount).collect()
}
