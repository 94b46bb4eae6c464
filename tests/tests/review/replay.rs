//! Honest journals replay as they were recorded, and forged decisions do not, however well hashed.
//! The loop's branches, the kills and the simulation replay their own journals too.

use counterfoil_app::practice::{self, AGENT as PRACTICE_AGENT};
use counterfoil_app::{Session, pasted, people};
use counterfoil_domain::events::WriteState;
use counterfoil_domain::rules::approvers::Place;
use counterfoil_domain::rules::release::ReleaseOrder;
use counterfoil_practice::scenarios::{self, Approver, Scenario};
use counterfoil_tests::json::items;
use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::*;
use counterfoil_tests::practice::Practice;
use serde_json::{Value, json};

use crate::forger::Forger;
use crate::{EVENTFUL, PRICE, export, offline, replay, verify};

/// The first difference, which has to be a mismatch at the `nth` event of `kind`.
#[track_caller]
fn mismatch(forger: Forger, kind: &str, nth: usize) -> String {
    let forged = forger.seal();
    let event = Forger::of(&forged).event(kind, nth).clone();
    verify(&forged).ok();
    let message = replay(&forged).refused("replay_mismatch");
    let place = format!("Event {} of {}: ", event["seq"], event["stream"].as_str().unwrap());
    assert!(message.starts_with(&place), "not at {place}{message}");
    message
}

fn eventful() -> Forger {
    Forger::of(&EVENTFUL.1)
}

#[test]
fn a_forged_gate_decision_or_tool_result_is_a_mismatch() {
    let mut forger = eventful();
    let gate = &mut forger.event("call_gated", 1)["permanent"]["gate"];
    assert_eq!(gate["code"], "exceeds_refundable");
    *gate = json!({ "kind": "ask", "write": "wr_1" });
    let message = mismatch(forger, "call_gated", 1);
    assert!(message.contains(r#"gate.kind is recorded as "ask", and the rules give "deny""#));

    let mut forger = eventful();
    let content = &mut forger.event("call_answered", 0)["erasable"]["/result/content"];
    *content = content.as_str().unwrap().replace("$49.00", "$94.00").into();
    assert!(mismatch(forger, "call_answered", 0).contains("$94.00"));
}

#[test]
fn a_forged_proposal_rule_approver_or_send_is_a_mismatch() {
    let mut forger = eventful();
    forger.event("write_proposed", 0)["permanent"]["proposal"]["action"]["amount"] = 1.into();
    assert!(mismatch(forger, "write_proposed", 0).contains("proposal.action.amount"));

    let mut forger = eventful();
    forger.event("write.approved", 0)["permanent"]["step"]["rule"]["limit"] = 1_000_000.into();
    assert!(mismatch(forger, "write.approved", 0).contains("step.rule.limit"));

    let mut forger = eventful();
    forger.event("write.approved", 0)["actor"] = "person:mallory".into();
    assert!(mismatch(forger, "write.approved", 0).contains("Nobody here is named"));

    let mut forger = eventful();
    let approval = forger.find("write.approved", 0);
    forger.lines.drain(approval..approval + 2);
    mismatch(forger, "write.submitted", 0);
}

#[test]
fn a_discarded_turn_passed_off_as_kept_is_a_mismatch() {
    let mut forger = eventful();
    forger.event("turn_received", 0)["permanent"]["discarded"] = Value::Null;
    assert!(mismatch(forger, "turn_received", 0).contains("truncated"));
}

#[test]
fn a_false_reply_passed_off_as_checked_is_a_mismatch() {
    let mut forger = eventful();
    forger.event("reply_released", 0)["erasable"]["/release/text"] =
        "We have refunded $99.00.".into();
    assert!(mismatch(forger, "reply_released", 0).contains("release.text"));

    let mut forger = eventful();
    for place in ["/release/text", "/inputs/command/text"] {
        forger.event("reply_released", 0)["erasable"][place] = "We have refunded $99.00.".into();
    }
    let message = mismatch(forger, "reply_released", 0);
    assert!(message.contains("do not bear out"), "{message}");

    let mut forger = eventful();
    forger.event("answered", 0)["erasable"]["/answer/reply"] = "Thank you.".into();
    assert!(mismatch(forger, "answered", 0).contains("answer.reply"));
}

#[test]
fn a_stop_that_is_changed_or_left_out_is_a_mismatch() {
    let office =
        Office::with_claude(&duplicate(PRICE), [Response::lookup(), Response::refusal("No.")]);
    let case = office.open_case();
    office.set("budget.turns", "1");
    assert_eq!(office.run(&case)["stop"]["reason"], "budget");
    office.set("budget.turns", "5");
    assert_eq!(office.run(&case)["stop"]["reason"], "refusal");
    let bundle = export(&office, "b", &[&case]);
    assert!(items(&replay(&bundle).ok()["differences"]).is_empty());

    let mut forger = Forger::of(&bundle);
    forger.event("stopped", 1)["permanent"]["stop"]["reason"] = "provider".into();
    assert!(mismatch(forger, "stopped", 1).contains("stop.reason"));

    // The second turn now follows with the budget used up.
    let mut forger = Forger::of(&bundle);
    let (stop, turn) = (forger.find("stopped", 0), forger.find("turn_received", 1));
    forger.lines.drain(stop..turn);
    let asked = forger.event("turn_received", 0)["permanent"]["inputs"]["command"]["asked"].clone();
    forger.event("turn_received", 1)["permanent"]["inputs"]["command"]["asked"] = asked;
    assert!(mismatch(forger, "turn_received", 1).contains("had not asked for a turn"));
}

#[test]
fn a_limit_that_spans_two_cases_replays_from_either_alone() {
    let office = Office::new(&duplicate(8000));
    let refund = |amount| {
        let case = office.open_case();
        office.agent(&["case", "refresh", &case]);
        let args = ["write", "propose", &case, SECOND, "--amount", amount, "--why", "asked"];
        let write = id(&office.agent(&args));
        (case, office.approve(AGENT, &write).ok())
    };
    office.set("policy.agent_limit.usd", "50.00");
    assert_eq!(refund("30.00").1["state"], "confirmed");
    let (second, write) = refund("30.00");
    assert_eq!(
        (&write["rule"]["earlier"], &write["needs"]),
        (&json!(3000), &json!(["supervisor"]))
    );
    office.by(ADMIN, &["people", "disable", AGENT]).ok();
    let out = office.scratch("second");
    office.by(ADMIN, &["review", "export", &second, "--out", out.to_str().unwrap()]).ok();
    let bundle = std::fs::read_to_string(out).unwrap();
    assert!(items(&replay(&bundle).ok()["differences"]).is_empty());

    let mut forger = Forger::of(&bundle);
    let mut prepared = forger.lines[forger.find("write.approved", 0)].clone();
    prepared["event"]["kind"] = "write.prepared".into();
    prepared["event"]["permanent"]["step"] = json!({ "kind": "prepared" });
    forger.lines.insert(forger.lines.len() - 1, prepared);
    mismatch(forger, "write.prepared", 0);
}

#[test]
fn decisions_under_other_rules_are_counted_and_not_made_again() {
    let mut forger = eventful();
    forger.event("answered", 0)["erasable"]["/answer/reply"] = "Thank you.".into();
    forger.date_the_rules(3);
    let bundle = forger.seal();
    let replayed = replay(&bundle).ok();
    assert_eq!((&replayed["decisions"], &replayed["differences"]), (&json!(0), &json!([])));
    assert!(replayed["rules_changed"].as_u64() > Some(15), "{replayed:#}");
    assert_eq!(replayed["method"], "audited");
    let printed = offline(&bundle, &["replay", "FILE"]).stdout;
    assert!(printed.contains("Audited 1 case, and replayed nothing"), "{printed}");
    assert!(printed.contains("Not decided again"));

    assert_eq!(replay(&EVENTFUL.1).ok()["method"], "replayed");
    assert!(offline(&EVENTFUL.1, &["replay", "FILE"]).stdout.contains("Replayed "));
}

#[test]
fn rules_of_an_unknown_version_fail() {
    for version in [0, 1000] {
        let mut forger = eventful();
        forger.date_the_rules(version);
        let message = mismatch(forger, "opened", 0);
        assert!(message.contains(&format!("version {version} of the rules")), "{message}");
    }
}

#[test]
fn an_audit_misses_no_second_approval() {
    let office = Office::new(&duplicate(48_000));
    let case = office.open_case();
    let write = id(&office.run(&case)["writes"][0]);
    office.approve(AGENT, &write).ok();
    office.approve(SUPERVISOR, &write).ok();
    let bundle = export(&office, "b", &[&case]);
    let older = || {
        let mut forger = Forger::of(&bundle);
        forger.date_the_rules(3);
        forger
    };
    assert_eq!(replay(older().seal()).ok()["mismatches"], 0);
    for approval in 0..2 {
        let mut forger = older();
        forger.lines.remove(forger.find("write.approved", approval));
        assert!(mismatch(forger, "write.prepared", 0).contains("second approval"));
    }
}

#[test]
fn other_rules_excuse_no_money_that_moved_unapproved_twice_or_otherwise_than_shown() {
    let older = || {
        let mut forger = eventful();
        forger.date_the_rules(3);
        forger
    };
    let without = |kinds: &[&str]| {
        let mut forger = older();
        forger.lines.retain(|line| !kinds.iter().any(|kind| line["event"]["kind"] == *kind));
        forger
    };
    assert!(mismatch(without(&["write.approved"]), "write.prepared", 0).contains("no approval"));
    let unapproved = without(&["write.approved", "write.prepared"]);
    assert!(mismatch(unapproved, "write.submitted", 0).contains("before it was approved"));

    let mut forger = older();
    forger.event("write.approved", 0)["actor"] = "person:mallory".into();
    assert!(mismatch(forger, "write.approved", 0).contains("could not approve"));

    let mut forger = older();
    forger.event("write_proposed", 0)["permanent"]["proposal"]["money"]["amount"] = 1.into();
    assert!(mismatch(forger, "write.submitted", 0).contains("as it was shown"));

    let mut forger = older();
    let again = forger.lines[forger.find("write.submitted", 0)].clone();
    forger.lines.insert(forger.lines.len() - 1, again);
    assert!(mismatch(forger, "write.submitted", 1).contains("after it had ended"));
}

#[test]
fn missing_words_are_told_apart_and_excuse_no_forged_approval() {
    let (office, case) = crate::eventful_office();
    let bundle = export(&office, "b", &[&case, "--pseudonymise"]);
    let replayed = replay(&bundle).ok();
    assert!(replayed["erased"].as_u64() > Some(0) && replayed["mismatches"] == 0, "{replayed:#}");

    let mut forger = Forger::of(&bundle);
    forger.event("write.approved", 0)["permanent"]["step"]["rule"]["limit"] = 1_000_000.into();
    mismatch(forger, "write.approved", 0);
}

async fn work(scenario: &Scenario, agent: &Session, supervisor: &Session) {
    let id = pasted::open_case(agent, scenario.email.as_str(), &scenario.message).await.unwrap().id;
    let mut case = agent.runs.run(&id).await.unwrap();
    while let Some(write) = case.writes.iter().find(|it| it.state == WriteState::Proposed) {
        let approver = if write.needs == [Place::Supervisor] { supervisor } else { agent };
        let approved = match &scenario.approver {
            Approver::Approve => approver.approvals.approve(&write.id, None).await.is_ok(),
            Approver::Reject(_) => false,
        };
        if !approved {
            approver.approvals.reject(&write.id, "Not this one.").await.unwrap();
        }
        case = agent.runs.run(&id).await.unwrap();
    }
    if let Some(reply) = case.reply {
        let confirmed = reply.problems.into_iter().map(|problem| problem.sentence).collect();
        // One whose payments cannot be read again may be refused.
        let _ =
            agent.replies.release(&id, ReleaseOrder { confirmed, ..ReleaseOrder::default() }).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_practice_scenario_replays_whole_and_pseudonymised() {
    let (workspace, all) = (Practice::unmade(), scenarios::all().unwrap());
    let (desk, ledger) = practice::create_empty(&workspace.home()).await.unwrap();
    let agent = people::sign_in(&desk, PRACTICE_AGENT, None).await.unwrap();
    let supervisor = people::sign_in(&desk, practice::SUPERVISOR, None).await.unwrap();
    for scenario in &all {
        scenario.add_to(&ledger).unwrap();
        if let Some(fault) = &scenario.fault {
            ledger.inject_until_healed(fault.parse().unwrap()).unwrap();
        }
        work(scenario, &agent, &supervisor).await;
        ledger.heal().unwrap();
    }
    agent.reconciliation.now().await.unwrap();
    for flags in [&[][..], &["--pseudonymise"]] {
        let replayed = replay(workspace.export(flags)).ok();
        assert_eq!(replayed["cases"], all.len());
        assert_eq!(items(&replayed["differences"]).is_empty(), flags.is_empty(), "{replayed:#}");
    }
}

#[test]
fn the_cases_of_a_format_one_workspace_export_report_and_replay() {
    let old = Practice::of_format_one();
    let bundle = old.export(&[]);
    let audit = replay(&bundle).ok();
    assert_eq!((&audit["mismatches"], &audit["method"]), (&json!(0), &json!("audited")));
    // That version stored no summaries.
    let report = old.run(&["review", "report"]);
    assert_eq!(report["refunded"][0]["amount"], 4900);
    assert_eq!(report, offline(&bundle, &["report", "--json", "--bundle", "FILE"]).ok());
}
