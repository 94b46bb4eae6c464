//! Backlogs through the real binary: many cases at once, and Message Batches.

mod approving;
mod creating;
mod elsewhere;
mod halting;
mod releasing;
mod results;

use counterfoil_facts::money::Currency;
use counterfoil_tests::crowd::{address, charged_twice};
use counterfoil_tests::json;
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::office::{Office, THANKS};
use serde_json::Value;

/// Opens a case for each of `count` customers who were charged $49.00 twice.
fn open_cases(office: &Office, count: usize) -> Vec<String> {
    (0..count).map(|customer| open_case(office, customer, 4900, Currency::USD)).collect()
}

fn open_case(office: &Office, customer: usize, cents: i64, currency: Currency) -> String {
    office.ledger.add(&charged_twice(customer, cents, currency)).unwrap();
    office.open_case_for(&address(customer), "Twice?")
}

/// Claude drives, answers from `script`, and then always with [`THANKS`].
fn with_claude(count: usize, script: impl IntoIterator<Item = Response>) -> (Office, Vec<String>) {
    let api = MessagesApi::scripted(script).then_always(Response::answer("resolved", THANKS));
    let office = Office::with_api(&[], api);
    let cases = open_cases(&office, count);
    (office, cases)
}

/// One field of each item, as text that can be sorted and compared.
#[track_caller]
fn each(items: &Value, field: &str) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    json::items(&json::each(items, field)).iter().map(word).collect()
}

/// A refund of the customer's second payment.
fn refund() -> Response {
    Response::with(|request| Response::refund(&request.payments()[1].id, 4900))
}
