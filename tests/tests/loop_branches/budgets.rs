//! Budgets and progress. Each command is a new process, so whatever holds here survives a restart.

use counterfoil_domain::workspace::Usage;
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::office::{AGENT, FIRST, SECOND, SUPERVISOR, duplicate, id};
use serde_json::{Value, json};

use crate::relay::{BatchOutcome, Relay};
use crate::trial::{ASKED, LOOKED, PRICE, THEIRS, Trial, done, refund};

#[track_caller]
fn assert_detail(view: &Value, words: &str) {
    assert!(view["stop"]["detail"].as_str().unwrap().contains(words), "{:#}", view["stop"]);
}

fn extend(trial: &Trial) {
    trial.by(SUPERVISOR, &["case", "extend", &trial.case]).ok();
}

/// A case that has used its one turn on a lookup.
fn out_of_turns() -> Trial {
    let trial = Trial::new([Response::lookup()]);
    trial.set("budget.turns", "1");
    assert_detail(&trial.runs_to("budget"), "turn");
    trial
}

#[test]
fn neither_a_restart_a_retry_nor_an_instruction_brings_more_turns() {
    let trial = out_of_turns();
    trial.runs_to("budget");
    trial.runs_with(&["--retry"], "budget");
    trial.act("instruct", &["--message", "Carry on."]);
    trial.runs_to("budget");
    trial.assert_sent(&[ASKED]);
}

#[test]
fn a_customer_message_starts_the_budget_afresh() {
    let trial = out_of_turns();
    trial.api.push([done()]);
    trial.act("say", &["--message", "Any news?"]);
    let view = trial.runs_to("ready");
    assert_eq!((&view["budget"]["used"]["turns"], &view["usage"]["turns"]), (&json!(1), &json!(2)));
    trial.assert_sent(&[ASKED, "message > call > ok message"]);
}

#[test]
fn only_a_supervisor_extends_a_budget() {
    let trial = out_of_turns();
    trial.by(AGENT, &["case", "extend", &trial.case]).refused("forbidden");
    trial.runs_to("budget");
    extend(&trial);
    trial.api.push([done()]);
    assert_eq!(trial.runs_to("ready")["budget"]["allowed"]["turns"], 2);
    trial.assert_sent(&[ASKED, LOOKED]);
}

#[test]
fn the_playbook_has_a_budget_of_its_own() {
    let trial = Trial::new([Response::lookup().tokens(300_000, 0)]);
    trial.runs_to("budget");
    trial.runs_with(&["--driver", "playbook"], "awaiting_approval");
    trial.assert_sent(&[ASKED]);
}

#[test]
fn calls_past_the_budget_are_answered_as_not_run_and_the_case_can_go_on() {
    let three = Response::status_of(FIRST).and(Response::status_of(SECOND)).and(refund());
    let trial = Trial::new([Response::lookup(), three, done()]);
    trial.set("budget.tool_calls", "2");
    let view = trial.runs_to("budget");
    assert_detail(&view, "tool calls (2)");
    assert_eq!(view["writes"], json!([]));
    assert!(!trial.asked_ledger_for(&format!("charges/{SECOND}")));
    extend(&trial);
    trial.runs_to("ready");
    trial.assert_sent(&[ASKED, LOOKED, &format!("{LOOKED} > call call call > ok not_run not_run")]);
    assert!(!trial.api.last().reports()[2].error.as_ref().unwrap().attempted);
}

#[test]
fn the_last_tool_call_leaves_a_turn_to_answer_in() {
    let trial = Trial::new([Response::lookup(), done()]);
    trial.set("budget.tool_calls", "1");
    trial.runs_to("ready");
}

#[test]
fn spend_is_priced_with_cache_rates_and_stops_the_next_call() {
    let usage = Usage {
        input_tokens: 100_000,
        output_tokens: 10_000,
        cache_write_tokens: 40_000,
        cache_read_tokens: 1_000_000,
        web_searches: 2,
    };
    let trial = Trial::new([Response::lookup().usage(usage)]);
    let view = trial.runs_to("budget");
    // $0.20 + $0.10 + $0.10 + $0.10, and a cent a search.
    assert_eq!(view["usage"]["usd"], 0.52);
    assert_detail(&view, "$0.52 has been spent of $0.50");
    trial.assert_no_call_ran();

    trial.api.push([Response::lookup(), done()]);
    trial.set("budget.usd", "1");
    trial.runs_to("ready");
    let unrun = "message > call > not_run";
    trial.assert_sent(&[ASKED, unrun, &format!("{unrun} > call > ok")]);
}

#[test]
fn discarded_turns_and_broken_streams_are_paid_for() {
    let cut_off = done().stop("max_tokens").tokens(150_000, 0);
    let trial = Trial::new([cut_off, done().then_cut().tokens(150_000, 0)]);
    assert_eq!(trial.runs_to("budget")["usage"]["usd"], 0.6);
    trial.assert_sent(&[ASKED, "message @16384"]);
}

#[test]
fn an_unpriced_model_is_bounded_by_tokens() {
    let trial = Trial::new([Response::lookup().tokens(200_000, 1)]);
    trial.set("model.name", "claude-next");
    let view = trial.runs_to("budget");
    assert_detail(&view, "no price");
    assert_eq!(view["usage"]["usd"], Value::Null);
    assert_eq!(trial.api.last().body["model"], "claude-next");
}

#[test]
fn a_price_can_be_set() {
    let trial = Trial::new([Response::lookup().tokens(200_000, 0), done().tokens(0, 10_000)]);
    trial.set("model.name", "claude-next");
    trial.set("model.price.claude-next", "1, 5, 1.25, 0.10");
    assert_eq!(trial.runs_to("ready")["usage"]["usd"], 0.25);
}

#[test]
fn a_stalled_stream_is_discarded_when_time_runs_out() {
    let trial = Trial::new([Response::lookup().then_stall()]);
    trial.set("budget.seconds", "1");
    assert_detail(&trial.runs_to("budget"), "time (1 s)");
    trial.runs_with(&["--retry"], "budget");
    assert_eq!(trial.events("attempt_failed").len(), 1);
    trial.assert_no_call_ran();
}

#[test]
fn a_stalled_read_gets_its_result_when_time_runs_out() {
    let trial = Trial::new([Response::lookup()]);
    let _relay = Relay::new(&trial, "/", BatchOutcome::Hold);
    trial.set("budget.seconds", "3");
    trial.runs_to("budget");
    trial.set("budget.seconds", "180");
    trial.api.push([Response::answer("escalate", "")]);
    trial.runs_to("driver_asked");
    trial.assert_sent(&[ASKED, "message > call > provider!"]);
}

#[test]
fn waiting_for_a_person_is_not_charged() {
    let trial = Trial::new([Response::lookup(), refund(), done()]);
    let write = id(&trial.runs_to("awaiting_approval")["writes"][0]);
    trial.approve(AGENT, &write).ok();
    trial.runs_to("ready");
    assert_eq!(trial.events("call_answered")[1]["ms"], 0);
}

#[test]
fn endless_pauses_end_with_the_turns() {
    let api = MessagesApi::driven(|_| Response::text("Searching.").stop("pause_turn"));
    let trial = Trial::with(duplicate(PRICE), api, "Was I charged twice?");
    assert_detail(&trial.runs_to("budget"), "turns (12)");
    assert_eq!(trial.api.requests().len(), 12);
    trial.assert_clean();
}

/// The first `useful` turns bring something. The three after them do not.
fn goes_in_circles(useful: usize, model: fn(usize) -> Response) {
    let api = MessagesApi::driven(move |request| model(request.number));
    let trial = Trial::with(duplicate(PRICE), api, "Was I charged twice?");
    trial.set("budget.turns", "500");
    trial.runs_to("no_progress");
    trial.assert_clean();
    let warnings = trial.api.requests().into_iter().skip(1).map(|request| {
        request.reports().pop().unwrap().no_progress.map(|it| (it.rounds_in_a_row, it.stops_at))
    });
    let wanted = [vec![None; useful], vec![Some((1, 3)), Some((2, 3))]].concat();
    assert_eq!(warnings.collect::<Vec<_>>(), wanted);
}

#[test]
fn the_same_lookup_for_ever() {
    goes_in_circles(1, |_| Response::lookup());
}

#[test]
fn alternating_calls() {
    goes_in_circles(2, |turn| match turn % 2 {
        1 => Response::lookup(),
        _ => Response::status_of(FIRST),
    });
}

#[test]
fn reworded_lookups() {
    goes_in_circles(1, |turn| {
        let since = format!("2020-01-{turn:02}");
        Response::call("lookup_payments", json!({ "since": since, "until": null }))
    });
}

#[test]
fn reworded_denials() {
    goes_in_circles(1, |turn| match turn {
        1 => Response::lookup(),
        _ => Response::refund(THEIRS, turn.try_into().unwrap()),
    });
}

#[test]
fn something_new_starts_the_count_again() {
    let (lookup, status) = (Response::lookup, Response::status_of(FIRST));
    let trial = Trial::new([lookup(), lookup(), lookup(), status, lookup(), lookup(), done()]);
    trial.runs_to("ready");
    assert_eq!(trial.last_report().no_progress.unwrap().rounds_in_a_row, 2);
}
