//! Calls that are denied: each gets a clear error, reaches no provider, and the loop goes on.

use counterfoil_facts::payments::PaymentStatus;
use counterfoil_facts::text::name_of;
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::office::{SECOND, duplicate, payment};
use serde_json::json;

use crate::trial::{ASKED, INVENTED, LOOKED, PRICE, THEIRS, Trial, done, refund};

const HOLD: &str = "ch_3TestHold00000000000005";

/// `name: call => error code, words of its message;`
macro_rules! denials {
    ($($name:ident: $call:expr => $code:literal, $words:literal;)*) => {$(
        #[test]
        fn $name() {
            check($call, $code, $words);
        }
    )*};
}

fn check(call: Response, code: &str, words: &str) {
    let mut payments = duplicate(PRICE);
    payments.push(payment(HOLD, PaymentStatus::Authorized, 1500, 9000));
    let api = MessagesApi::scripted([Response::lookup(), call, done()]);
    let trial = Trial::with(payments, api, "Was I charged twice?");
    assert_eq!(trial.runs_to("ready")["writes"], json!([]));
    trial.assert_sent(&[ASKED, LOOKED, &format!("{LOOKED} > call > {code}!")]);
    let report = trial.last_report();
    let error = report.error.unwrap();
    assert!(error.message.contains(words), "{error:?}");
    assert!(!error.attempted && !error.side_effect_possible && report.payments.is_none());
    assert_eq!(trial.events("call_gated")[1]["gate"], json!({ "kind": "deny", "code": code }));
    assert!(![THEIRS, "cus_Lee", "lee"].iter().any(|it| trial.asked_ledger_for(it)));
}

fn refund_of(amount: &str) -> Response {
    let input = format!(
        r#"{{"payment_id":"{SECOND}","reason":"duplicate","explanation":"Twice.","amount":{amount}}}"#
    );
    Response::message().and_raw_call("propose_refund", &input)
}

fn lookup(since: &str, until: &str) -> Response {
    Response::call("lookup_payments", json!({ "since": since, "until": until }))
}

denials! {
    an_unknown_tool: Response::call("issue_refund", json!({})) => "unknown_tool", "propose_refund";
    a_server_tool_called_as_ours: Response::call("web_search", json!({}))
        => "unknown_tool", "web_search";
    arguments_that_are_not_json: Response::message().and_raw_call("lookup_payments", "{since")
        => "invalid_input", "lookup_payments";
    a_missing_argument: Response::call("get_payment_status", json!({}))
        => "invalid_input", "payment_id";
    a_lookup_that_names_a_customer:
        Response::call("lookup_payments", json!({ "email": "lee@example.com" }))
        => "invalid_input", "email";
    dates_in_the_wrong_order: lookup("2020-02-01", "2020-01-01") => "invalid_input", "since";
    a_fractional_amount: refund_of("49.5") => "invalid_input", "49.5";
    an_amount_past_any_integer: refund_of("99999999999999999999") => "invalid_input", "fit";
    an_amount_of_zero: refund_of("0") => "invalid_amount", "above zero";
    a_negative_amount: refund_of("-4900") => "invalid_amount", "above zero";
    more_than_was_paid: refund_of("4901") => "exceeds_refundable", "$49.00";
    a_refund_of_a_hold: Response::refund(HOLD, 1500) => "payment_is_hold", "void";
    a_void_of_a_settled_payment: Response::void(SECOND) => "not_a_hold", "cannot be voided";
    reading_another_customers_payment: Response::status_of(THEIRS)
        => "payment_not_in_case", "this customer's";
    refunding_another_customers_payment: Response::refund(THEIRS, 100)
        => "payment_not_in_case", "this customer's";
    voiding_another_customers_payment: Response::void(THEIRS)
        => "payment_not_in_case", "this customer's";
}

#[test]
fn another_customers_payment_looks_like_one_that_does_not_exist() {
    let both = || Response::status_of(THEIRS).and(Response::status_of(INVENTED));
    let trial = Trial::new([both(), both(), done()]);
    trial.runs_to("ready");
    trial.assert_clean();
    // Before any lookup, and after one.
    for request in &trial.api.requests()[1..] {
        let [theirs, invented] = request.reports().try_into().unwrap();
        assert_eq!(theirs.error, invented.error);
        assert_eq!(name_of(&theirs.error.unwrap().code), "payment_not_in_case");
        assert!(!request.mentions("777") && !request.mentions("lee@"));
    }
    assert!(!trial.asked_ledger_for(THEIRS) && !trial.asked_ledger_for(INVENTED));
}

#[test]
fn a_refund_before_any_lookup_is_denied() {
    let trial = Trial::new([refund(), Response::answer("escalate", "")]);
    assert_eq!(trial.runs_to("driver_asked")["writes"], json!([]));
    trial.assert_sent(&[ASKED, "message > call > payment_not_in_case!"]);
    trial.assert_no_call_ran();
}

#[test]
fn the_same_refund_twice_in_a_turn_is_put_to_a_person_once() {
    let trial = Trial::new([Response::lookup(), refund().and(refund())]);
    assert_eq!(trial.runs_to("awaiting_approval")["writes"].as_array().unwrap().len(), 1);
    assert_eq!(trial.events("call_gated")[2]["gate"]["code"], "write_open");
    trial.assert_sent(&[ASKED, LOOKED]);
}
