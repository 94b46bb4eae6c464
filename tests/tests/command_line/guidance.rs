//! What a person at the terminal is shown, asked and told to do next.

use std::process::Command;

use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_practice::ledger::Fault;
use counterfoil_tests::office::*;
use counterfoil_tests::process::in_place_of;
use serde_json::json;

/// `program`, in the environment that the agent's commands get.
fn as_agent(office: &Office, program: &std::path::Path) -> Command {
    let mut command = in_place_of(&office.command(AGENT, &[]), program);
    command.env("COUNTERFOIL_USER", AGENT);
    command
}

fn printed(office: &Office, args: &[&str]) -> String {
    feed(as_agent(office, &binary("counterfoil")).args(args), "").stdout
}

#[test]
fn work_shows_every_message_whole_and_asks_again_after_an_answer_it_does_not_know() {
    let office = Office::new(&duplicate(4900));
    let long = format!("{} The end.", "I was charged twice. ".repeat(20));
    let case = office.open_case_for(CUSTOMER, &long);
    office.agent(&["case", "say", &case, "--message", "Any news?"]);
    // util-linux's `script` gives the command a terminal.
    let mut terminal = as_agent(&office, "/usr/bin/script".as_ref());
    terminal.env("PROGRAM", binary("counterfoil"));
    let screen = feed(terminal.args(["-qc", "\"$PROGRAM\" work", "/dev/null"]), "y\na\nn\n").stdout;
    for words in ["The end.", "Any news?", "Nothing was done.", "Release this reply?"] {
        assert!(screen.contains(words), "{words} is not in {screen}");
    }
    assert!(!screen.contains("Next:"), "{screen}");
    assert_eq!((office.refunds().len(), &office.show(&case)["state"]), (1, &json!("ready")));
}

#[test]
fn a_case_that_the_driver_handed_over_is_not_sent_back_to_it() {
    let office = Office::new(&[payment(FIRST, PaymentStatus::Disputed, 4900, 0)]);
    let case = office.open_case();
    let shown = printed(&office, &["case", "run", &case]);
    assert!(shown.contains(&format!("Next: counterfoil case instruct {case}")), "{shown}");
}

#[test]
fn the_next_command_for_a_waiting_write_is_one_that_would_be_accepted() {
    for (approver, other) in [(AGENT, "SUPERVISOR"), (SUPERVISOR, "AGENT")] {
        let office = Office::new(&duplicate(25_000));
        let case = office.open_case();
        let write = id(&office.run(&case)["writes"][0]);
        office.approve(approver, &write).ok();
        let shown = printed(&office, &["case", "show", &case]);
        assert!(shown.contains(&format!("write approve {write} --as {other}")), "{shown}");
    }
    let connect: Vec<_> =
        duplicate(4900).into_iter().map(|it| Payment { connect: true, ..it }).collect();
    let office = Office::new(&connect);
    let shown = printed(&office, &["case", "run", &office.open_case()]);
    assert!(shown.contains("Next: counterfoil write edit"), "{shown}");
}

#[test]
fn a_summary_keeps_stripes_words_apart_from_the_next_sentence() {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    let write = id(&office.run(&case)["writes"][0]);
    office.ledger.inject_until_healed(Fault::KeyRefused).unwrap();
    assert_eq!(office.approve(AGENT, &write).ok()["state"], "failed");
    let stopped = office.run(&case);
    let summary = stopped["summary"].as_str().unwrap();
    assert!(summary.contains(". Charged twice:") && summary.ends_with(" failed."), "{summary}");
}

#[test]
fn an_id_of_the_wrong_kind_is_told_what_the_right_kind_looks_like() {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    let write = id(&office.run(&case)["writes"][0]);
    assert!(office.approve(AGENT, &case).refused("not_found").contains("begins wr_"));
    let refusal = office.by(AGENT, &["case", "run", &write]).refused("not_found");
    assert!(refusal.contains("begins case_"));
}

#[test]
fn what_the_customer_has_paid_counts_every_copy() {
    let office = Office::new(&duplicate(4900));
    office.ledger.add(&[payment("ch_3TestThird", PaymentStatus::Settled, 4900, 90)]).unwrap();
    let write = &office.run(&office.open_case())["writes"][0];
    assert_eq!([&write["paid_before"], &write["paid_after"]], [14700, 9800]);
}

#[test]
fn a_new_run_drops_the_outcome_of_the_one_before() {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    assert_eq!(office.run(&case)["outcome"], "unresolved");
    office.agent(&["reply", "release", &case]);
    office.ledger.heal().unwrap();
    let again = office.run(&case);
    assert_eq!(
        json!([again["state"], again["outcome"], again["summary"]]),
        json!(["awaiting_approval", null, null])
    );
}
