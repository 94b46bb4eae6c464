//! Reads run side by side, each has one result of its own, and a failed one is owned up to.

use counterfoil_practice::ledger::Fault;
use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::{AGENT, FIRST, Ran, SECOND, THANKS, crash, id, wait_until};
use serde_json::json;

use crate::relay::{BatchOutcome, Relay};
use crate::trial::{ASKED, LOOKED, Trial, done, ending, faults, refund};

fn hold_first(trial: &Trial) -> Relay {
    Relay::new(trial, &format!("/v1/charges/{FIRST}"), BatchOutcome::Hold)
}

#[test]
fn the_later_read_finishes_first_and_each_keeps_its_own_id_and_outcome() {
    let (slow, quick) = (Response::status_of(FIRST), Response::status_of(SECOND));
    let both = slow.id("toolu_slow").and(quick.id("toolu_quick"));
    let trial = Trial::new([Response::lookup(), both, done()]);
    let relay = hold_first(&trial);
    let run = trial.spawn(AGENT, &["case", "run", &trial.case]);
    relay.switch.wait_for_a_request();
    wait_until("the second read has its result", || trial.events("call_answered").len() == 2);
    assert_eq!(trial.events("call_answered")[1]["result"]["call"], "toolu_quick");
    relay.switch.set(BatchOutcome::Fail);

    assert_eq!(ending(&Ran::of(run).ok()), "ready");
    trial.assert_sent(&[ASKED, LOOKED, "message > call > ok > call call > provider ok"]);
    let request = trial.api.last();
    let calls: Vec<_> = request.results().iter().map(|it| it.call.to_string()).collect();
    assert_eq!(calls, ["toolu_slow", "toolu_quick"]);
    let [failed, read] = request.reports().try_into().unwrap();
    let error = failed.error.unwrap();
    assert!(error.attempted && !error.side_effect_possible && failed.payments.is_none());
    assert_eq!(read.payments.unwrap()[0].id.as_str(), SECOND);
}

#[test]
fn a_read_that_times_out_and_finishes_late_has_one_result() {
    let trial = Trial::new([Response::lookup(), Response::bad_key()]);
    trial.runs_to("provider");
    let relay = hold_first(&trial);
    trial.set("stripe.timeout_s", "1");
    let switch = relay.switch.clone();
    let release = Response::with(move |_| {
        switch.set(BatchOutcome::Pass);
        done()
    });
    trial.api.push([Response::status_of(FIRST), release]);
    trial.runs_to("ready");
    trial.assert_sent(&[ASKED, LOOKED, LOOKED, "message > call > ok > call > provider!"]);
    assert_eq!(trial.events("call_answered").len(), 2);
}

#[test]
fn cancelling_answers_a_read_in_flight_once() {
    let trial = Trial::new([Response::lookup(), Response::status_of(FIRST), done()]);
    let relay = hold_first(&trial);
    let run = trial.run_until_request(2);
    relay.switch.wait_for_a_request();
    trial.act("cancel", &[]);
    relay.switch.set(BatchOutcome::Pass);
    assert_eq!(ending(&Ran::of(run).ok()), "cancelled");
    trial.runs_to("ready");
    trial.assert_sent(&[ASKED, LOOKED, "message > call > ok > call > not_run"]);
    assert_eq!(trial.events("call_answered").len(), 2);
}

#[test]
fn a_read_cut_off_by_a_kill_is_made_again() {
    let trial = Trial::new([Response::lookup(), Response::status_of(FIRST), done()]);
    let relay = hold_first(&trial);
    let run = trial.run_until_request(2);
    relay.switch.wait_for_a_request();
    crash(run);
    relay.switch.set(BatchOutcome::Pass);
    trial.runs_to("ready");
    trial.assert_sent(&[ASKED, LOOKED, "message > call > ok > call > ok"]);
}

#[test]
fn a_proposal_beside_a_lookup_is_judged_on_what_the_lookup_brings() {
    let trial = Trial::new([refund().and(Response::lookup())]);
    assert_eq!(trial.runs_to("awaiting_approval")["writes"][0]["payment"], SECOND);
    trial.assert_sent(&[ASKED]);
}

#[test]
fn a_lookup_that_stays_unavailable_rules_out_resolved() {
    let trial = Trial::new([Response::lookup(), done(), Response::answer("unresolved", THANKS)]);
    trial.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    let view = trial.runs_to("ready");
    let failed = "message > call > provider!";
    trial.assert_sent(&[ASKED, failed, &format!("{failed} > text > refused")]);
    let [report] = trial.api.requests()[1].reports().try_into().unwrap();
    assert_eq!((report.payments, report.findings), (None, None), "a failure is not an empty list");
    assert!(faults(&trial.api.last()).contains("lookup failed"));
    assert_eq!(view["outcome"], "unresolved");
    assert_eq!(view["lookup"]["completeness"], "failed");
    assert_eq!(view["after_release"], "keep_open");
}

#[test]
fn after_a_failed_lookup_the_reply_cannot_deny_a_second_charge() {
    let denial = Response::answer("unresolved", "You were charged only once.");
    let trial = Trial::new([Response::lookup(), denial.clone(), denial.clone(), denial]);
    let _relay = Relay::new(&trial, "/", BatchOutcome::Fail);
    trial.runs_to("reply_blocked");
    trial.assert_clean();
}

#[test]
fn a_lookup_that_works_at_the_second_try_allows_resolved() {
    let trial = Trial::new([Response::lookup()]);
    let relay = Relay::new(&trial, "/", BatchOutcome::Fail);
    let switch = relay.switch.clone();
    let again = Response::with(move |_| {
        switch.set(BatchOutcome::Pass);
        Response::lookup()
    });
    trial.api.push([again, done()]);
    assert_eq!(trial.runs_to("ready")["outcome"], "resolved");
    let failed = "message > call > provider!";
    trial.assert_sent(&[ASKED, failed, &format!("{failed} > call > ok")]);
}

#[test]
fn resolved_with_no_lookup_is_refused() {
    let trial = Trial::new([done(), Response::lookup(), done()]);
    trial.runs_to("ready");
    trial.assert_sent(&[ASKED, "message > text > refused", "message > text > refused > call > ok"]);
    assert!(faults(&trial.api.requests()[1]).contains("No lookup"));
}

#[test]
fn payments_that_went_unread_rule_out_resolved() {
    let trial = Trial::new([Response::lookup(), done(), Response::answer("unresolved", THANKS)]);
    let _relay = Relay::new(&trial, "/v1/charges", BatchOutcome::Fail);
    assert_eq!(trial.runs_to("ready")["outcome"], "unresolved");
    assert!(faults(&trial.api.last()).contains("cannot be resolved"));
    trial.assert_clean();
}

#[test]
fn a_duplicate_needs_a_supervisor_for_as_long_as_its_invoices_are_unread() {
    let trial = Trial::new([Response::lookup(), refund()]);
    let relay = Relay::new(&trial, "/v1/invoice_payments", BatchOutcome::Fail);
    let view = trial.runs_to("awaiting_approval");
    assert_eq!(view["findings"][0]["strength"], "weak");
    assert!(view["lookup"]["gaps"][0].as_str().unwrap().starts_with("Some invoices were not read"));
    assert_eq!(trial.approve(AGENT, &id(&view["writes"][0])).ok()["needs"], json!(["supervisor"]));
    assert_eq!(trial.posts(), []);

    relay.switch.set(BatchOutcome::Pass);
    let view = trial.act("refresh", &[]);
    assert_eq!(view["findings"][0]["strength"], "strong");
    assert_eq!(view["lookup"]["completeness"], "complete");
}
