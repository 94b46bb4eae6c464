//! What people do to a case that runs, waits or has stopped, and what other processes do.

use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::{AGENT, Ran, THANKS, crash, id, wait_until};
use serde_json::json;

use crate::trial::{ASKED, COMPACT, LOOKED, Trial, done, ending, refund};

/// Its second turn holds a whole refund call, and never ends.
fn stalling() -> Trial {
    Trial::new([Response::lookup(), refund().then_stall(), done()])
}

#[test]
fn another_process_cancels_a_stalled_stream() {
    let trial = stalling();
    let run = trial.run_until_request(2);
    trial.act("cancel", &[]);
    let view = Ran::of(run).ok();
    assert_eq!((ending(&view), &view["writes"]), ("cancelled", &json!([])));
    assert_eq!(view["stop"]["detail"], "gil stopped the investigation.");
    assert_eq!(view["usage"]["failed_attempts"], 0, "the stream was dropped, not waited out");
    wait_until("the stream is closed", || trial.api.open_streams() == 0);
    trial.runs_to("ready");
    trial.assert_sent(&[ASKED, LOOKED, LOOKED]);
}

#[test]
fn cancelling_withdraws_a_write_that_waits() {
    let trial = Trial::new([Response::lookup(), refund(), done()]);
    let write = id(&trial.runs_to("awaiting_approval")["writes"][0]);
    assert_eq!(trial.act("cancel", &[])["writes"][0]["state"], "withdrawn");
    trial.approve(AGENT, &write).refused("write_not_open");
    trial.runs_to("ready");
    trial.assert_sent(&[ASKED, LOOKED, "message > call > ok > call > write_withdrawn"]);
}

fn supersedes_the_turn_in_flight(verb: &str, told: &str) {
    let trial = stalling();
    let run = trial.run_until_request(2);
    trial.act(verb, &["--message", "Do not refund anything."]);
    let view = Ran::of(run).ok();
    assert_eq!((ending(&view), &view["writes"]), ("ready", &json!([])));
    trial.assert_sent(&[ASKED, LOOKED, &format!("{LOOKED} {told}")]);
    assert!(trial.api.last().mentions("Do not refund anything."));
}

#[test]
fn a_follow_up_supersedes_the_turn_in_flight() {
    supersedes_the_turn_in_flight("say", "message");
}

#[test]
fn an_instruction_supersedes_the_turn_in_flight() {
    supersedes_the_turn_in_flight("instruct", "instruction");
}

#[test]
fn a_follow_up_withdraws_an_unsent_write() {
    let trial = Trial::new([Response::lookup(), refund(), done()]);
    let write = id(&trial.runs_to("awaiting_approval")["writes"][0]);
    trial.act("say", &["--message", "Don't, I want both."]);
    trial.approve(AGENT, &write).refused("write_not_open");
    trial.runs_to("ready");
    trial.assert_sent(&[ASKED, LOOKED, "message > call > ok > call > write_withdrawn message"]);
}

#[test]
fn an_instruction_leaves_a_write_waiting_and_follows_its_result() {
    let trial = Trial::new([Response::lookup(), refund(), done()]);
    let write = id(&trial.runs_to("awaiting_approval")["writes"][0]);
    trial.act("instruct", &["--message", "Apologise."]);
    trial.runs_to("awaiting_approval");
    trial.approve(AGENT, &write).ok();
    trial.runs_to("ready");
    assert_eq!(trial.sent(), [ASKED, LOOKED, "message > call > ok > call > ok instruction"]);
}

#[test]
fn a_follow_up_reopens_a_closed_case() {
    let trial = Trial::new([Response::lookup(), done(), done()]);
    trial.runs_to("ready");
    trial.agent(&["reply", "release", &trial.case]);
    trial.runs_to("closed");
    assert_eq!(trial.act("say", &["--message", "One more thing."])["state"], "open");
    trial.runs_to("ready");
    trial.assert_sent(&[ASKED, LOOKED, "message > call > ok > text > sent message"]);
}

#[test]
fn an_instruction_brings_a_new_draft_and_a_note_is_never_sent() {
    let trial = Trial::new([Response::lookup(), done(), Response::answer("resolved", "Thanks.")]);
    trial.runs_to("ready");
    trial.act("note", &["--message", "A regular complainer."]);
    trial.runs_to("ready");
    assert_eq!(trial.act("instruct", &["--message", "Shorter."])["has_draft"], false);
    assert_eq!(trial.runs_to("ready")["reply"]["text"], "Thanks.");
    trial.assert_sent(&[ASKED, LOOKED, "message > call > ok > text > instruction"]);
    assert!(!trial.api.last().mentions("complainer"));
}

#[test]
fn a_second_process_cannot_run_the_case_until_the_first_is_killed() {
    let trial = stalling();
    let run = trial.run_until_request(2);
    trial.by(AGENT, &["case", "run", &trial.case]).refused("case_busy");
    assert_eq!((trial.api.requests().len(), trial.api.open_streams()), (2, 1));
    crash(run);
    assert_eq!(trial.runs_to("ready")["budget"]["used"]["turns"], 2);
    trial.assert_sent(&[ASKED, LOOKED, LOOKED]);
}

#[test]
fn a_retry_takes_the_case_from_a_stalled_process() {
    let trial = stalling();
    let run = trial.run_until_request(2);
    assert_eq!(trial.runs_with(&["--retry"], "ready")["usage"]["turns"], 2);
    assert_eq!(Ran::of(run).ok()["writes"], json!([]));
    trial.assert_sent(&[ASKED, LOOKED, LOOKED]);
}

#[test]
fn processes_that_start_together_ask_once() {
    let trial = Trial::new([Response::lookup(), done()]);
    let runs: Vec<_> = (0..4).map(|_| trial.spawn(AGENT, &["case", "run", &trial.case])).collect();
    for ran in runs.into_iter().map(Ran::of).filter(|ran| ran.status != Some(0)) {
        ran.refused("case_busy");
    }
    assert_eq!(trial.act("show", &[])["state"], "ready");
    trial.assert_sent(&[ASKED, LOOKED]);
}

/// `reason: responses after a lookup => the request that a retry sends;`
macro_rules! stops {
    ($($reason:ident: $script:expr => $retried:expr;)*) => {$(
        mod $reason {
            use super::*;

            #[test]
            fn waits_for_a_retry() {
                retry(&stopped($script.into(), stringify!($reason)), stringify!($reason), $retried);
            }

            #[test]
            fn is_finished_by_the_playbook() {
                hand_over(&stopped($script.into(), stringify!($reason)));
            }
        }
    )*};
}

stops! {
    refusal: [Response::refusal("No.")] => COMPACT;
    protocol: [done().stop("stop_sequence")] => COMPACT;
    context: vec![Response::too_long(); 2] => COMPACT;
    no_progress: vec![Response::lookup(); 3] => COMPACT;
    truncated: vec![done().stop("max_tokens"); 3] => LOOKED;
    incomplete: vec![Response::empty(); 3] => "message > call > ok refused refused refused";
    reply_blocked: vec![Response::answer("resolved", "We have refunded $49.00."); 3]
        => "message > call > ok > text > refused > text > refused > text > refused";
    driver_asked: [Response::answer("escalate", "")] => "message > call > ok > text > notice";
}

fn stopped(script: Vec<Response>, reason: &str) -> Trial {
    let trial = Trial::new([Response::lookup()].into_iter().chain(script));
    trial.runs_to(reason);
    trial
}

fn retry(trial: &Trial, reason: &str, retried: &str) {
    trial.runs_to(reason);
    trial.api.push([done()]);
    trial.runs_with(&["--retry"], "ready");
    assert_eq!(trial.sent().pop().unwrap(), retried);
    trial.assert_clean();
}

fn hand_over(trial: &Trial) {
    let view = trial.runs_with(&["--driver", "playbook"], "awaiting_approval");
    trial.assert_clean();
    trial.approve(AGENT, &id(&view["writes"][0])).ok();
    assert_eq!(trial.runs_to("ready")["outcome"], "resolved");
    assert_eq!((trial.refunds().len(), trial.api.refusals().len()), (1, 0));
}

#[test]
fn a_stopped_case_is_finished_by_hand() {
    let trial = stopped(vec![Response::refusal("No.")], "refusal");
    let view = trial.act("show", &[]);
    assert_eq!(view["stop"]["title"], "Claude declined this case");
    let second = id(&view["payments"][1]);
    let write = trial.agent(&["write", "propose", &trial.case, &second, "--why", "A duplicate."]);
    trial.approve(AGENT, &id(&write)).ok();
    let reply = format!("{THANKS} We have refunded $49.00.");
    trial.reply("edit", &trial.case, &reply).ok();
    trial.agent(&["reply", "release", &trial.case, "--then", "close"]);
    trial.runs_to("closed");
    assert_eq!((trial.refunds().len(), trial.api.requests().len()), (1, 2));
}
