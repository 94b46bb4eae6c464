//! Backlogs through the real binary: many cases at once, and Message Batches.

mod approving;
mod creating;
mod elsewhere;
mod releasing;
mod results;
mod rules;

use counterfoil_domain::money::Currency;
use counterfoil_tests::crowd::{address, charged_twice};
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::office::{Office, Ran, id};
use serde_json::Value;

/// A reply that states no fact, and so passes whatever the payments are.
const THANKS: &str = "Thank you for writing to us.";

/// Opens a case for each of `count` customers who were charged $49.00 twice.
fn open_cases(office: &Office, count: usize) -> Vec<String> {
    (0..count).map(|customer| open_case(office, customer, 4900, Currency::USD)).collect()
}

fn open_case(office: &Office, customer: usize, cents: i64, currency: Currency) -> String {
    office.ledger.add(&charged_twice(customer, cents, currency)).unwrap();
    id(&office.agent(&["case", "open", "--email", &address(customer), "--message", "Twice?"]))
}

/// Claude drives, answers from `script`, and then always with [`THANKS`].
fn with_claude(count: usize, script: impl IntoIterator<Item = Response>) -> (Office, Vec<String>) {
    let api = MessagesApi::scripted(script).then_always(Response::answer("resolved", THANKS));
    let office = Office::with_api(&[], api);
    let cases = open_cases(&office, count);
    (office, cases)
}

/// One field of each item.
fn each(items: &Value, field: &str) -> Vec<String> {
    let items = items.as_array().unwrap_or_else(|| panic!("not an array: {items:#}"));
    items.iter().map(|item| item[field].as_str().unwrap_or("null").to_owned()).collect()
}

/// The JSON of a command that failed with `code`, and has a report all the same.
#[track_caller]
fn partly(ran: &Ran, code: &str) -> Value {
    ran.refused(code);
    serde_json::from_str(&ran.stdout).unwrap()
}

fn interrupt(child: &std::process::Child) {
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("bash").args(["-c", &kill]).status().unwrap().success());
}
