//! `serve` does what an open window does by itself.

use counterfoil_practice::ledger::Fault;
use counterfoil_tests::office::*;
use counterfoil_tests::process::crash;

use crate::amounts;

/// The playbook's refund, whose reply was lost.
fn in_doubt() -> (Office, String) {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    let write = id(&office.run(&case)["writes"][0]);
    office.ledger.inject(Fault::LoseReply, 1).unwrap();
    assert_eq!(office.approve(AGENT, &write).ok()["state"], "unresolved");
    (office, case)
}

#[test]
fn it_settles_a_write_and_resumes_its_case() {
    let (office, case) = in_doubt();
    wait_until("the case is resolved", || {
        office.agent(&["serve", "--once"]);
        office.show(&case)["outcome"] == "resolved"
    });
    assert_eq!(office.show(&case)["writes"][0]["state"], "confirmed");
    assert_eq!((office.posts().len(), amounts(&office)), (1, vec![4900]));
}

#[test]
fn it_outlasts_an_outage_and_a_restart() {
    let (office, case) = in_doubt();
    office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    let asked = office.ledger.requests().len();
    let first = office.spawn(AGENT, &["serve"]);
    wait_until("it has tried to read", || office.ledger.requests().len() > asked);
    crash(first);
    office.ledger.heal().unwrap();
    let second = office.spawn(AGENT, &["serve"]);
    wait_until("the write is settled", || office.show(&case)["writes"][0]["state"] == "confirmed");
    crash(second);
    assert_eq!((office.posts().len(), amounts(&office)), (1, vec![4900]));
}

#[test]
fn it_approves_nothing_and_is_not_for_a_reviewer() {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    office.run(&case);
    office.agent(&["serve", "--once"]);
    assert_eq!(office.show(&case)["state"], "awaiting_approval");
    assert_eq!(office.posts(), []);
    office.add_person(REVIEWER, "reviewer");
    office.by(REVIEWER, &["serve", "--once"]).refused("forbidden");
}
