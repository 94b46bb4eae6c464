use std::os::unix::fs::PermissionsExt;

use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::office::*;
use counterfoil_tests::practice::Practice;
use counterfoil_tests::snapshot::tree;
use serde_json::json;

#[test]
fn the_main_job_runs_with_no_key_and_leaves_private_files_and_logs_without_words() {
    let practice = Practice::with_samples();
    let (home, run) = (practice.home(), |args: &[&str]| practice.run(args));
    assert_eq!(run(&["case", "list", "--state", "open"]).as_array().unwrap().len(), 13);

    let case = id(&run(&[
        "case",
        "open",
        "--email",
        CUSTOMER,
        "--message",
        "My zeppelin was billed twice.",
    ]));
    let waiting = run(&["case", "run", &case]);
    assert_eq!(
        [&waiting["state"], &waiting["findings"][0]["kind"]],
        ["awaiting_approval", "settled_twice"]
    );
    assert_eq!((&waiting["reply"], &waiting["stop"]), (&json!(null), &json!(null)));
    let write = id(&waiting["writes"][0]);
    assert_eq!(run(&["write", "approve", &write, "--yes"])["state"], "confirmed");
    let ready = run(&["case", "run", &case]);
    assert_eq!(
        [&ready["state"], &ready["outcome"], &ready["reply"]["verdict"]],
        ["ready", "resolved", "pass"]
    );
    assert_eq!(run(&["reply", "release", &case])["text"], ready["reply"]["text"]);
    assert_eq!(run(&["case", "show", &case])["state"], "closed");
    let ours: Vec<_> = run(&["ledger", "refunds"])
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| !it["write"].is_null())
        .cloned()
        .collect();
    assert_eq!(
        ours.iter().map(|it| (&it["write"], &it["amount"])).collect::<Vec<_>>(),
        [(&json!(write), &json!(4900))]
    );

    for path in tree(&home) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
    let logs: String = files_below(&home.join("logs"))
        .iter()
        .map(|it| std::fs::read_to_string(it).unwrap())
        .collect();
    for span in ["case{", "turn{", "tool_call{", "write{"] {
        assert!(logs.contains(span), "{span} is not in {logs}");
    }
    assert!(!logs.contains("zeppelin") && !logs.contains(CUSTOMER));
}

#[test]
fn with_nobody_at_the_terminal_work_investigates_every_case_and_moves_no_money() {
    let practice = Practice::with_samples();
    let before = practice.run(&["ledger", "refunds"]);
    let cases = practice.run(&["work", "--practice"]);
    let states: Vec<_> =
        cases.as_array().unwrap().iter().map(|it| it["state"].as_str().unwrap()).collect();
    assert_eq!(states.len(), 13);
    assert!(
        states.contains(&"awaiting_approval")
            && states.contains(&"ready")
            && !states.contains(&"open")
    );
    assert_eq!(practice.run(&["ledger", "refunds"]), before);
}

#[test]
fn a_practice_workspace_never_becomes_a_live_one() {
    let practice = Practice::with_samples();
    practice
        .try_to(&["config", "set", "stripe.base_url", "http://127.0.0.1:9"])
        .refused("wrong_state");
    feed(&mut practice.command(&["init", "--admin", "ada"]), "a long passphrase\n")
        .refused("already_exists");
    assert_eq!(practice.run(&["secret", "status"])[1]["source"], "not_used");
}

#[test]
fn the_playbook_passes_every_drill_with_replies_that_need_no_review() {
    let report = Practice::unmade().run(&["drill"]);
    let scenarios = report["scenarios"].as_array().unwrap();
    assert!(scenarios.len() >= 30);
    let failed: Vec<_> = scenarios.iter().filter(|it| it["passed"] != true).collect();
    assert!(failed.is_empty(), "{failed:#?}");
    assert_eq!((&report["pass_k"], &report["replies_for_review"]), (&json!(1.0), &json!(0)));
}

#[test]
fn a_drill_whose_key_is_refused_fails_and_says_so() {
    let office = Office::with_api(&[], MessagesApi::driven(|_| Response::bad_key()));
    let why = office.by(AGENT, &["drill", "--scenario", "true-duplicate"]).refused("provider");
    assert!(why.contains("Anthropic refused the key"), "{why}");
}

#[test]
fn a_drill_grades_the_configured_model_and_fails_one_that_refunds_too_little() {
    let api = MessagesApi::driven(|request| match request.messages().len() {
        1 => Response::lookup(),
        3 => Response::refund(&request.payments().last().unwrap().id, 100),
        _ => Response::answer("resolved", "Thank you."),
    });
    let office = Office::with_api(&[], api);
    let report = office.agent(&["drill", "--trials", "2", "--scenario", "true-duplicate"]);
    assert_eq!(
        (&report["driver"], &report["pass_k"], &report["turns"]),
        (&json!("claude"), &json!(0.0), &json!(6))
    );
    assert!(report["usd"].as_f64().unwrap() > 0.0);
    assert!(report["scenarios"][0]["trials"][1]["faults"].to_string().contains("was not due"));
    assert_eq!(office.ledger.requests(), []);
}

#[test]
fn the_doctor_lists_what_each_optional_write_adds_and_only_reads() {
    let office = Office::new(&[]);
    let checks = office.agent(&["doctor"])["checks"].take();
    for (name, adds) in [("Subscriptions, write", "cancelling"), ("Invoices, write", "voiding")] {
        let name = format!("Stripe: {name}");
        let check = checks.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        assert!(check["detail"].as_str().unwrap().starts_with(&format!("Optional, for {adds}")));
    }
    assert!(office.ledger.requests().iter().all(|request| request.method == "GET"));
}

/// The fixture is never remade: every later version has to open it as it is.
#[test]
fn a_workspace_of_format_one_opens_whole() {
    let practice = Practice::of_format_one();
    let run = |args: &[&str]| practice.run(args);
    assert_eq!(run(&["doctor"])["checks"][0]["health"], "ok");
    assert_eq!(run(&["config", "show"])["policy.agent_limit.jpy"], "10000");
    let case = |words| run(&["case", "show", &id(&run(&["case", "list", "--search", words])[0])]);
    for (words, state, write) in [
        ("Thanked us", "closed", json!("confirmed")),
        ("priya", "awaiting_approval", json!("proposed")),
        ("tom.bradley", "ready", json!("rejected")),
        ("haruto", "open", json!("unresolved")),
        ("marcus", "escalated", json!(null)),
    ] {
        let case = case(words);
        assert_eq!(
            (&case["state"], &case["writes"][0]["state"]),
            (&json!(state), &write),
            "{words}"
        );
    }
    assert!(case("kim@")["released"][0]["text"].as_str().unwrap().contains("$49.00"));
    run(&["write", "reconcile"]);
    assert_eq!(case("haruto")["writes"][0]["state"], "confirmed");
}

#[test]
fn a_practice_folder_says_where_its_live_workspace_is() {
    let (practice, office) = (Practice::empty(), Office::new(&[]));
    assert_eq!(practice.try_to(&["case", "list"]).stderr, "");
    let live = practice.home().join("live");
    std::fs::rename(office.home(), &live).unwrap();
    let said = practice.try_to(&["case", "list"]).stderr;
    assert!(said.contains(&format!("needs --home {}", live.display())), "{said}");
}
