//! What stops work on many items early, and what does not.

use counterfoil_practice::ledger::{Fault, READ_ONLY_KEY};
use counterfoil_tests::office::*;

use crate::approving::{APPROVE_ALL, proposed};
use crate::{each, open_cases};

/// The ledger answers 401 to any key but a test one.
const REFUSED: &str = "sk_live_revoked";

fn with_key(office: &Office, key: &str, args: &[&str]) -> Ran {
    feed(office.command(AGENT, args).env("COUNTERFOIL_STRIPE_KEY", key), "")
}

fn count(states: &[String], wanted: &str) -> usize {
    states.iter().filter(|state| *state == wanted).count()
}

#[test]
fn a_key_that_is_refused_or_may_not_write_spares_the_writes_that_were_not_begun() {
    // Four are under way when the first is refused.
    for (key, spoiled) in [(REFUSED, 0..=0), (READ_ONLY_KEY, 1..=4)] {
        let office = Office::new(&[]);
        open_cases(&office, 7);
        proposed(&office);
        let report = with_key(&office, key, &APPROVE_ALL).partly("key_refused");
        let states = each(&report["done"], "state");
        let failed = count(&states, "failed");
        assert!(
            spoiled.contains(&failed) && count(&states, "proposed") == 7 - failed,
            "{states:?}"
        );
        assert_eq!(office.refunds().len(), 0);
        office.agent(&APPROVE_ALL);
        assert_eq!(office.refunds().len(), 7 - failed);
    }
}

#[test]
fn a_backlog_is_left_open_once_lookups_keep_failing() {
    let office = Office::new(&[]);
    open_cases(&office, 13);
    let ran = with_key(&office, REFUSED, &["case", "run", "--all"]);
    assert!(
        ran.refused("provider").starts_with("The payments could not be read for 8 cases in a row")
    );
    let left = count(&each(&office.agent(&["case", "list"]), "state"), "open");
    assert!((2..=5).contains(&left), "{left}");
}

#[test]
fn one_mistyped_id_does_not_hide_the_cases_that_were_run() {
    let office = Office::new(&[]);
    let cases = open_cases(&office, 2);
    let ran = office.by(AGENT, &["case", "run", &cases[0], "case_nothing", &cases[1]]);
    let report = ran.partly("not_found");
    assert_eq!(each(&report["done"], "id"), cases);
    assert_eq!(each(&report["refused"], "id"), ["case_nothing"]);
}

#[test]
fn an_approved_write_is_sent_at_the_next_start_however_many_newer_ones_wait() {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    let write = id(&office.run(&case)["writes"][0]);
    open_cases(&office, 51);
    proposed(&office);
    office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    assert_eq!(office.approve(AGENT, &write).partly("provider")["state"], "prepared");
    office.ledger.heal().unwrap();
    wait_until("the write is due again", || office.run(&case)["state"] == "ready");
    assert_eq!(office.refunds().len(), 1);
}

#[test]
fn a_reconciliation_that_could_not_read_stripe_fails() {
    let office = Office::new(&duplicate(4900));
    office.approve(AGENT, &id(&office.run(&office.open_case())["writes"][0])).ok();
    let strict = ["write", "reconcile", "--strict"];
    assert_eq!(each(&office.agent(&strict), "state"), ["confirmed"]);
    with_key(&office, REFUSED, &strict[..2]).refused("key_refused");
    with_key(&office, REFUSED, &strict).refused("key_refused");
}
