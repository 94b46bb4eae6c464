//! Flags, the sample, reviews and the report.

use counterfoil_facts::Email;
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_practice::ledger::Fault;
use counterfoil_tests::json::items;
use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::*;
use counterfoil_tests::replay::assert_replays;
use counterfoil_tests::team::Team;
use serde_json::{Value, json};

use crate::{PRICE, eventful_office, work_through};

fn waiting(office: &Office) -> Vec<(String, Value)> {
    let queue = office.agent(&["review", "queue"]);
    items(&queue["cases"]).iter().map(|row| (id(row), row["flags"].clone())).collect()
}

/// Counts by key.
fn counts(bars: &Value) -> Value {
    items(bars).iter().map(|bar| (bar["key"].as_str().unwrap(), bar["count"].clone())).collect()
}

#[test]
fn each_flag_brings_its_case_in_the_most_pressing_first_and_a_clean_case_only_by_the_sample() {
    let office = Office::new(&duplicate(PRICE));
    office.set("review.sample_percent", "0");
    let clean = office.open_case();
    work_through(&office, &clean);
    let released = |text: &str| {
        let case = office.open_case();
        office.run(&case);
        office.reply("edit", &case, text).ok();
        office.agent(&["reply", "release", &case, "--confirm"]);
        case
    };
    let edited = released(THANKS);
    let vouched = released("Wir haben Ihnen das Geld zurückerstattet und danken für Ihre Geduld.");
    let by_hand = |fault: Option<Fault>| {
        let case = office.open_case();
        office.agent(&["case", "refresh", &case]);
        let write =
            office.agent(&["write", "propose", &case, FIRST, "--amount", "1", "--why", "goodwill"]);
        office.approve(AGENT, &id(&write)).ok();
        fault.into_iter().for_each(|fault| office.ledger.inject(fault, 1).unwrap());
        office.approve(SUPERVISOR, &id(&write)).ok();
        case
    };
    let (goodwill, lost) = (by_hand(None), by_hand(Some(Fault::Html502AfterCommit)));
    let flagged = [
        (lost, json!(["unresolved_write", "refund_without_duplicate"])),
        (goodwill, json!(["refund_without_duplicate"])),
        (vouched, json!(["confirmed_sentences", "heavy_edit"])),
        (edited, json!(["heavy_edit"])),
    ];
    assert_eq!(waiting(&office), flagged);

    let unanswered = office.open_case();
    office.set("review.sample_percent", "100%");
    assert_eq!(waiting(&office)[4..], [(clean, json!([]))]);
    let all = office.agent(&["review", "queue", "--filter", "all", "--limit", "1"]);
    assert_eq!(
        (&all["total"], items(&all["cases"]).len(), id(&all["cases"][0])),
        (&json!(6), 1, unanswered)
    );
}

#[test]
fn a_review_takes_a_case_off_the_queue_changes_nothing_else_and_lapses_when_the_case_does() {
    let (office, case) = eventful_office();
    office.add_person(REVIEWER, "reviewer");
    assert_eq!(waiting(&office), [(case.clone(), json!(["blocked_draft"]))]);
    let (before, events) = (office.show(&case), office.journal(&case).len());
    let review = |args: &[&str]| office.by(REVIEWER, &[&["review"], args].concat());

    office.by(AGENT, &["review", "score", &case, "5"]).refused("forbidden");
    office.by(AGENT, &["review", "comment", &case, "1", "--message", "Mine."]).refused("forbidden");
    review(&["score", &case, "6"]).refused("invalid_input");
    review(&["score", &case, "0"]).refused("invalid_input");
    review(&["comment", &case, "999", "--message", "Where?"]).refused("not_found");
    review(&["comment", &case, "1", "--message", "Card 4242 4242 4242 4242 again."]).ok();
    assert_eq!(waiting(&office).len(), 1);
    review(&["score", &case, "2", "--comment", "The first draft was wrong."]).ok();

    assert_eq!((waiting(&office), office.show(&case)), (Vec::new(), before));
    let added: Vec<_> =
        office.journal(&case)[events..].iter().map(|it| it["kind"].clone()).collect();
    assert_eq!(added, ["step_commented", "reviewed"]);
    let transcript = review(&["show", &case]).ok();
    assert_eq!(transcript["steps"][0]["comments"][0]["value"], "Card •••• 4242 again.");
    assert_eq!(
        (&transcript["review"]["by"], &transcript["review"]["score"]),
        (&json!(REVIEWER), &json!(2))
    );
    assert_eq!(review(&["queue", "--filter", "reviewed"]).ok()["total"], 1);

    office.agent(&["case", "say", &case, "--message", "One more thing."]);
    assert_eq!(waiting(&office).len(), 1);
    office.assert_replays();
}

#[test]
fn the_report_adds_up_by_currency_and_keeps_protocol_faults_apart_from_incomplete_outcomes() {
    let yen = |id: &str, seconds| Payment {
        currency: "jpy".parse().unwrap(),
        customer: Some("cus_Ito".into()),
        email: Email::parse("ito@example.com").ok(),
        ..payment(id, PaymentStatus::Settled, 500, seconds)
    };
    let payments = [duplicate(PRICE), vec![yen("ch_3YenA", 0), yen("ch_3YenB", 9)]].concat();
    let thanks = || Response::answer("resolved", THANKS);
    let script = [
        vec![Response::lookup(), Response::refund(SECOND, PRICE), thanks()],
        vec![Response::lookup(), Response::refund("ch_3YenB", 500), thanks()],
        vec![thanks().stop("telepathy")],
        vec![Response::text("No."), Response::text("Still no."), Response::text("Never.")],
    ];
    let office = Office::with_claude(&payments, script.into_iter().flatten());
    office.set("policy.agent_limit.jpy", "1000");
    work_through(&office, &office.open_case());
    work_through(&office, &office.open_case_for("ito@example.com", "Twice?"));
    for reason in ["protocol", "incomplete"] {
        assert_eq!(office.run(&office.open_case())["stop"]["reason"], reason);
    }
    office.open_case();

    let report = office.agent(&["review", "report"]);
    assert_eq!(report["cases"], 5);
    assert_eq!(
        counts(&report["outcomes"]),
        json!({ "resolved": 2, "escalated": 2, "in_progress": 1 })
    );
    assert_eq!(counts(&report["findings"]), json!({ "settled_twice": 2 }));
    let refunded: Vec<_> = items(&report["refunded"])
        .iter()
        .map(|it| json!([it["currency"], it["amount"], it["shown"]]))
        .collect();
    assert_eq!(refunded, [json!(["jpy", 500, "¥500"]), json!(["usd", 4900, "$49.00"])]);
    assert_eq!(report["seconds_to_approval"]["count"], 2);
    let (protocol, incomplete) = (&report["protocol_faults"], &report["incomplete_outcomes"]);
    assert_eq!((&protocol["cases"], &incomplete["cases"]), (&json!(1), &json!(1)));
    assert_eq!(counts(&protocol["kinds"]), json!({ "malformed_turns": 1, "stop_protocol": 1 }));
    assert_eq!(counts(&incomplete["kinds"]), json!({ "refused_answers": 3, "stop_incomplete": 1 }));
    assert_eq!(counts(&report["flags"]), json!({ "stopped": 2 }));

    let cases = office.agent(&["case", "list"]);
    let usd: f64 =
        items(&cases).iter().map(|it| office.show(&id(it))["usage"]["usd"].as_f64().unwrap()).sum();
    let cost = &report["micro_usd_per_case"];
    assert_eq!((&cost["count"], &cost["total"]), (&json!(4), &json!((usd * 1e6).round() as u64)));
    assert_eq!(office.agent(&["review", "report", "--until", "2001-01-01"])["cases"], 0);
}

#[test]
fn in_a_team_a_reviewers_own_login_scores_reports_and_exports() {
    let team = Team::new(&duplicate(PRICE));
    let (case, write) = team.proposal();
    team.approve(AGENT, &write).ok();
    team.add_person(REVIEWER, "reviewer").ok();
    team.join(REVIEWER);
    let review = |args: &[&str]| team.by(REVIEWER, &[&["review"], args].concat()).ok();
    review(&["comment", &case, "1", "--message", "Clear enough."]);
    review(&["score", &case, "4"]);
    assert_eq!(id(&review(&["queue", "--filter", "reviewed"])["cases"][0]), case);
    let report = review(&["report"]);
    assert_eq!(
        (&report["mean_score"], &report["refunded"][0]["amount"]),
        (&json!(4.0), &json!(PRICE))
    );
    assert_replays(|args| team.command(REVIEWER, args));
}
