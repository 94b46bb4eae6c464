//! What `case log --json` and `case show` keep of each iteration.

use std::time::Duration;

use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::FIRST;
use serde_json::{Value, json};

use crate::trial::{Trial, done, refund};

#[test]
fn each_iteration_is_on_the_record() {
    let calls = (Response::lookup().id("toolu_a"))
        .and(Response::call("wire_money", json!({})).id("toolu_b"))
        .tokens(1_000, 50);
    let trial = Trial::new([calls, refund().id("toolu_c")]);
    let view = trial.runs_to("awaiting_approval");

    let turns = trial.events("turn_received").into_iter().map(|event| {
        let (turn, usage) = (&event["turn"], &event["turn"]["usage"]);
        let cost = [&usage["input_tokens"], &usage["output_tokens"], &event["micro_usd"]];
        json!([turn["request_id"], turn["stop_reason"], cost, event["outstanding"]])
    });
    let wanted = json!([
        ["req_1", "tool_use", [1_000, 50, 2_500], ["toolu_a", "toolu_b"]],
        ["req_2", "tool_use", [100, 20, 400], ["toolu_c"]],
    ]);
    assert_eq!(Value::from_iter(turns), wanted);

    let gates = trial.events("call_gated");
    let decided = Value::from_iter(gates.iter().map(|it| json!([it["call"], it["gate"]["kind"]])));
    assert_eq!(decided, json!([["toolu_a", "allow"], ["toolu_b", "deny"], ["toolu_c", "ask"]]));
    assert_eq!(gates[2]["gate"]["write"], view["writes"][0]["id"]);

    let stored = trial.events("call_answered").into_iter().map(|it| it["result"].clone());
    let as_finished = trial.api.last().results().into_iter().rev().map(|it| json!(it));
    assert_eq!(Value::from_iter(stored), Value::from_iter(as_finished));
}

#[test]
fn a_rejected_turn_is_kept_raw_and_none_of_it_runs() {
    let twins = Response::lookup().id("toolu_a").and(Response::status_of(FIRST).id("toolu_a"));
    let trial = Trial::new([twins]);
    trial.runs_to("protocol");
    let [event] = trial.events("turn_received").try_into().unwrap();
    assert_eq!(event["discarded"], "protocol");
    let raw: Value = serde_json::from_str(event["turn"]["raw"].as_str().unwrap()).unwrap();
    assert_eq!(raw["content"][2]["input"]["payment_id"], FIRST);
    assert!(trial.events("call_gated").is_empty());
    trial.assert_no_call_ran();
}

#[test]
fn protocol_faults_failed_attempts_and_incomplete_answers_are_counted_apart() {
    let limited = || Response::rate_limited(Duration::from_millis(20));
    let trial = Trial::new([
        limited(),
        limited(),
        limited(),
        Response::lookup().stop("schema_enforcement_failed"),
        Response::lookup(),
        Response::text("Done."),
        Response::empty(),
        done(),
    ]);
    let usage = &trial.runs_to("ready")["usage"];
    let counts = ["protocol_faults", "incomplete_answers", "failed_attempts", "turns"];
    assert_eq!(counts.map(|count| usage[count].as_u64().unwrap()), [1, 2, 3, 5]);
    let failure = &trial.events("attempt_failed")[0]["failure"];
    assert_eq!(json!([failure["request_id"], failure["retry_after_ms"]]), json!(["req_1", 20]));
}
