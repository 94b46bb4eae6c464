//! What a batch brings back goes through the loop's own branches, behind the expiry gate.

use std::time::Duration;

use counterfoil_facts::money::Currency;
use counterfoil_tests::crowd::charged_twice;
use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::*;
use serde_json::{Value, json};

use crate::{each, refund, with_claude};

/// Returns the batch's id.
fn send(office: &Office) -> String {
    id(&office.agent(&["batch", "send", "--all"])[0])
}

/// The outcome of each case of the one open batch, sorted.
fn collect(office: &Office) -> Vec<String> {
    let mut outcomes = each(&office.agent(&["batch", "collect"])[0]["cases"], "outcome");
    outcomes.sort();
    outcomes
}

/// Sends the one open case, and returns it after its result.
fn round(office: &Office, case: &str) -> Value {
    send(office);
    office.api.end_batches();
    assert_eq!(collect(office), ["taken"]);
    office.show(case)
}

#[test]
fn a_proposal_waits_for_approval_and_a_second_batch_drafts_the_reply() {
    let (office, cases) = with_claude(1, [refund()]);
    let batch = send(&office);
    let (waiting, row) = (office.show(&cases[0]), office.agent(&["case", "list"])[0].clone());
    assert_eq!((&waiting["state"], &waiting["batch"]), (&json!("open"), &json!(batch)));
    assert_eq!(row["attention"], "machine");
    assert_eq!(office.agent(&["case", "run", "--all"]), json!([]));
    assert_eq!(collect(&office), ["null"]);

    office.api.end_batches();
    assert_eq!(collect(&office), ["taken"]);
    let case = office.show(&cases[0]);
    assert_eq!((&case["state"], office.posts().len()), (&json!("awaiting_approval"), 0));
    // 100 tokens in at $2 a million and 20 out at $10, halved.
    assert_eq!(case["usage"]["usd"], 0.0002);
    let kinds = each(&office.journal(&cases[0]).into(), "kind");
    assert!(kinds.windows(2).any(|pair| pair == ["batch_returned", "turn_received"]), "{kinds:?}");

    office.approve(AGENT, &id(&case["writes"][0])).ok();
    let case = round(&office, &cases[0]);
    assert_eq!((&case["state"], &case["reply"]["text"]), (&json!("ready"), &json!(THANKS)));
    let request = &office.api.batches()[1][0];
    assert!(request.reports()[0].write.is_some());
    assert_eq!(request.briefs()[0].known_so_far.as_ref().unwrap().payments[1].refunds.len(), 1);
    assert_eq!((office.refunds().len(), office.api.requests().len()), (1, 0));
    office.api.assert_played_out();
    office.assert_replays();
}

#[test]
fn every_stop_reason_takes_its_own_branch_and_no_live_turn_follows() {
    let stopped = |reason: &'static str| {
        Response::with(move |it| Response::refund(&it.payments()[1].id, 4900).stop(reason))
    };
    for (response, state, stop) in [
        (stopped("max_tokens"), "open", Value::Null),
        (stopped("refusal"), "escalated", json!("refusal")),
        (stopped("schema_enforcement_failed"), "open", Value::Null),
        (stopped("model_context_window_exceeded"), "open", Value::Null),
        (stopped("a_new_reason"), "escalated", json!("protocol")),
        (Response::answer("resolved", THANKS).stop("max_tokens"), "open", Value::Null),
        (Response::answer("resolved", "We have refunded $49.00."), "open", Value::Null),
        (Response::refund("ch_SomeoneElses", 4900), "open", Value::Null),
        (Response::empty(), "open", Value::Null),
    ] {
        let (office, cases) = with_claude(1, [response]);
        let case = round(&office, &cases[0]);
        assert_eq!((&case["state"], &case["stop"]["reason"]), (&json!(state), &stop), "{case:#}");
        assert_eq!((&case["writes"], &case["reply"]), (&json!([]), &Value::Null));
        assert_eq!(office.api.requests().len(), 0);
    }
}

#[test]
fn an_unfinished_turn_goes_on_in_the_next_batch_or_live_at_full_price() {
    let cut = Response::text("{").stop("max_tokens");
    let paused = Response::text("Searching.").stop("pause_turn");
    let (office, cases) = with_claude(1, [cut, paused, Response::lookup()]);
    for _ in 0..3 {
        assert_eq!(round(&office, &cases[0])["state"], "open");
    }
    let batches = office.api.batches();
    assert_eq!(batches[1][0].max_tokens(), 2 * batches[0][0].max_tokens());
    assert_eq!(batches[2][0].outline().last().unwrap(), "assistant: thinking text");
    let case = office.run(&cases[0]);
    assert_eq!((&case["state"], &case["usage"]["usd"]), (&json!("ready"), &json!(0.001)));
    assert!(office.api.last().reports()[0].lookup.is_some());
    office.api.assert_played_out();
    office.assert_replays();
}

#[test]
fn results_may_be_errored_cancelled_expired_missing_or_repeated() {
    let (office, cases) = with_claude(7, [Response::overloaded()]);
    send(&office);
    office.api.end_batches_with(|_, lines| {
        lines[1]["result"] = json!({ "type": "canceled" });
        lines[2]["result"] = json!({ "type": "expired" });
        lines[3]["custom_id"] = "someone-elses".into();
        lines[4]["result"]["message"] = "not a message".into();
        let expired =
            json!({ "custom_id": lines[6]["custom_id"], "result": { "type": "expired" } });
        lines.extend([lines[5].clone(), expired, json!(7)]);
    });
    let outcomes = ["cancelled", "errored", "errored", "expired", "missing", "taken", "taken"];
    assert_eq!(collect(&office), outcomes);
    let turns = cases.iter().map(|case| office.show(case)["usage"]["turns"].as_u64().unwrap());
    assert_eq!(turns.sum::<u64>(), 2);
    assert_eq!(office.agent(&["batch", "collect"]), json!([]));
    assert_eq!(each(&office.agent(&["case", "run", "--all"]), "state"), ["ready"; 5]);
    office.assert_replays();
}

#[test]
fn a_cut_download_calls_nothing_missing() {
    let (office, cases) = with_claude(3, []);
    send(&office);
    office.api.end_batches();
    (0..2).for_each(|_| office.api.cut_next_download(1, true));
    let report = office.by(AGENT, &["batch", "collect"]).partly("provider");
    assert_eq!(report["done"][0]["state"], "in_progress");
    assert_eq!(each(&office.agent(&["case", "list", "--state", "ready"]), "id").len(), 1);
    office.api.cut_next_download(2, false);
    assert_eq!(collect(&office), ["taken"; 3]);
    assert!(cases.iter().all(|case| office.show(case)["usage"]["turns"] == 1));
}

#[test]
fn a_result_is_discarded_if_the_case_or_its_payments_changed_and_is_still_paid_for() {
    let (office, cases) = with_claude(5, []);
    let batch = send(&office);
    office.agent(&["case", "say", &cases[0], "--message", "Please do not refund it."]);
    assert_eq!(office.run(&cases[1])["state"], "ready");
    let [_, mut third] = charged_twice(2, 4900, Currency::USD);
    (third.id, third.intent) = ("ch_3CrowdThird".into(), Some("pi_3CrowdThird".into()));
    office.ledger.add(&[third]).unwrap();
    office.agent(&["case", "note", &cases[3], "--message", "A note changes nothing."]);
    office.agent(&["case", "close", &cases[4]]);
    office.api.push((0..5).map(|_| refund()));
    office.api.end_batches();
    collect(&office);

    let ended = office.agent(&["batch", "show", &batch]);
    let fates = each(&ended["cases"], "id").into_iter().zip(each(&ended["cases"], "outcome"));
    let fates: std::collections::BTreeMap<_, _> = fates.collect();
    let seen = cases.iter().map(|id| {
        let case = office.show(id);
        json!([fates[id], case["state"], case["usage"]["usd"]])
    });
    let wanted = json!([
        ["case_changed", "open", 0.0002],
        ["case_changed", "ready", 0.0006],
        ["payments_changed", "open", 0.0002],
        ["taken", "awaiting_approval", 0.0002],
        ["case_changed", "closed", 0.0002],
    ]);
    assert_eq!(Value::from_iter(seen), wanted);
    office.assert_replays();
}

#[test]
fn a_result_waits_while_stripe_cannot_be_read_and_is_discarded_once_too_old() {
    let (office, cases) = with_claude(1, []);
    send(&office);
    office.api.end_batches();
    let mut unreadable = office.command(AGENT, &["batch", "collect"]);
    unreadable.env("COUNTERFOIL_STRIPE_KEY", "not a key");
    let report = Ran::of(unreadable.spawn().unwrap()).partly("key_refused");
    assert_eq!(report["done"][0]["state"], "in_progress");
    office.set("batch.max_age_s", "1");
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(collect(&office), ["too_old"]);
    assert_eq!(office.show(&cases[0])["reply"], Value::Null);
    office.assert_replays();
}

#[test]
fn a_cancelled_batch_still_gives_what_was_finished() {
    let (office, _) = with_claude(2, []);
    let batch = send(&office);
    assert_eq!(office.agent(&["batch", "cancel", &batch])["state"], "cancelling");
    assert_eq!(collect(&office), ["null"; 2]);
    let answer = json!({
        "outcome": "resolved", "summary": "Done.", "claims": [], "open_questions": [], "reply": THANKS,
    });
    let content = json!([{ "type": "text", "text": answer.to_string() }]);
    let message = json!({ "content": content, "stop_reason": "end_turn" });
    office.api.end_batches_with(|_, lines| {
        lines[0]["result"] = json!({ "type": "succeeded", "message": message });
    });
    assert_eq!(collect(&office), ["cancelled", "taken"]);
    assert_eq!(office.api.batch_calls().iter().filter(|call| call.ends_with("cancel")).count(), 1);
}

#[test]
fn a_kill_while_collecting_takes_no_result_twice() {
    let (office, cases) = with_claude(9, (0..9).map(|_| refund()));
    send(&office);
    office.api.end_batches();
    let before = office.ledger.requests().len();
    let child = office.spawn(AGENT, &["batch", "collect"]);
    wait_until("some are taken", || office.ledger.requests().len() >= before + 22);
    crash(child);
    assert_eq!(collect(&office), ["taken"; 9]);
    office.agent(&["case", "run", "--all"]);
    assert!(cases.iter().all(|case| office.show(case)["usage"]["turns"] == 1));
    assert_eq!(each(&office.agent(&["write", "list"]), "state"), ["proposed"; 9]);
    office.assert_replays();
}
