//! The main job, with Claude driving.

use counterfoil_facts::payments::PaymentStatus;
use counterfoil_practice::ledger::Ledger;
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::office::{AGENT, FIRST, SECOND, id, payment, wait_until};

use crate::trial::{ASKED, INVENTED, LOOKED, PRICE, Trial, done, faults, refund};

#[test]
fn a_duplicate_is_refunded_in_three_requests() {
    let answer = Response::with(|request| {
        let payments = request.reports().remove(0).payments.unwrap();
        let made = payments.iter().find_map(|payment| payment.refunds.first()).unwrap();
        let reply = format!("We have refunded {} of {SECOND}.", made.shown);
        Response::answer_claiming("resolved", &reply, &[(made.id.as_str(), "succeeded")])
    });
    let trial = Trial::new([Response::lookup(), refund(), answer]);
    let write = id(&trial.runs_to("awaiting_approval")["writes"][0]);
    trial.runs_to("awaiting_approval");
    assert_eq!((trial.posts().len(), trial.api.requests().len()), (0, 2));

    trial.approve(AGENT, &write).ok();
    assert_eq!(trial.runs_to("ready")["reply"]["verdict"], "pass");
    trial.agent(&["reply", "release", &trial.case]);
    trial.runs_to("closed");
    assert_eq!(trial.sent(), [ASKED, LOOKED, "message > call > ok > call > ok"]);
    trial.api.assert_played_out();
    let [made] = trial.refunds().try_into().unwrap();
    assert_eq!((made.payment.as_str(), made.amount, trial.posts().len()), (SECOND, PRICE, 1));
}

#[test]
fn a_released_hold_is_explained_in_two_requests() {
    let payments = vec![
        payment(FIRST, PaymentStatus::Voided, PRICE, 0),
        payment(SECOND, PaymentStatus::Settled, PRICE, 42),
    ];
    let reply = format!("You were charged only once. The hold {FIRST} was released.");
    let answer = Response::answer_claiming("resolved", &reply, &[(FIRST, "voided")]);
    let api = MessagesApi::scripted([Response::lookup(), answer]);
    let trial = Trial::with(payments, api, "I see two charges.");
    let view = trial.runs_to("ready");
    assert_eq!(view["findings"][0]["kind"], "voided_and_settled");
    assert_eq!(view["reply"]["text"], reply);
    trial.assert_sent(&[ASKED, LOOKED]);
}

#[test]
fn the_reason_for_a_rejection_reaches_the_model() {
    let trial = Trial::new([Response::lookup(), refund(), done()]);
    let write = id(&trial.runs_to("awaiting_approval")["writes"][0]);
    trial.agent(&["write", "reject", &write, "--why", "Both lamps were delivered."]);
    trial.runs_to("ready");
    trial.assert_sent(&[ASKED, LOOKED, "message > call > ok > call > write_rejected"]);
    let error = trial.last_report().error.unwrap();
    assert!(error.message.contains("Both lamps were delivered."));
    assert!(!error.attempted && !error.side_effect_possible);
}

#[test]
fn an_invented_id_is_blocked_and_cannot_be_released() {
    let wrong = Response::answer("resolved", &format!("Your payment is {INVENTED}."));
    let trial = Trial::new([Response::lookup(), wrong.clone(), wrong.clone(), wrong]);
    assert_eq!(trial.runs_to("reply_blocked")["reply"]["verdict"], "block");
    assert!(faults(&trial.api.last()).contains(INVENTED));
    trial.by(AGENT, &["reply", "release", &trial.case, "--confirm"]).refused("reply_blocked");
    trial.assert_clean();
}

#[test]
fn a_refunds_result_is_sent_again_when_the_request_that_carried_it_fails() {
    let trial = Trial::new([Response::lookup(), refund(), Response::bad_key(), done()]);
    let write = id(&trial.runs_to("awaiting_approval")["writes"][0]);
    trial.approve(AGENT, &write).ok();
    assert!(trial.runs_to("provider")["stop"]["money"].as_str().unwrap().contains("$49.00"));
    trial.runs_to("ready");
    let requests = trial.api.requests();
    assert_eq!(requests[2].body, requests[3].body);
    assert_eq!(trial.posts().len(), 1);
}

#[test]
fn the_lookup_begins_while_the_first_turn_is_in_flight_and_is_not_made_twice() {
    let trial = Trial::new([]);
    let listings = |ledger: &Ledger| {
        ledger
            .requests()
            .iter()
            .filter(|it| it.path == "/v1/charges" && it.params.contains("customer="))
            .count()
    };
    let ledger = trial.ledger.clone();
    let once_stripe_is_asked = Response::with(move |_| {
        wait_until("the payments are listed", || listings(&ledger) > 0);
        Response::lookup()
    });
    trial.api.push([once_stripe_is_asked, refund()]);
    trial.runs_to("awaiting_approval");
    assert_eq!(listings(&trial.ledger), 1);
}

#[test]
fn a_lookup_of_other_dates_is_not_answered_from_the_early_one() {
    let dates = serde_json::json!({ "since": "2020-01-01", "until": "2020-02-01" });
    let trial = Trial::new([Response::call("lookup_payments", dates), Response::refusal("No.")]);
    assert_eq!(trial.runs_to("refusal")["payments"], serde_json::json!([]));
}
