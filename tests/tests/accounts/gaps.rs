//! An account that fails, or lists payments late, is never taken for an empty one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::http::StatusCode;
use axum::response::IntoResponse;
use counterfoil_facts::payments::Payment;
use counterfoil_facts::time::{HOUR, MINUTE};
use counterfoil_practice::ledger::{Fault, Listing};
use counterfoil_tests::json::{each, text};
use counterfoil_tests::office::{AGENT, duplicate, feed, id};
use counterfoil_tests::relay::ReadRelay;
use serde_json::{Value, json};

use crate::shop::{Shop, by_card, finding, with_paypal};

#[track_caller]
fn assert_waits(shop: &Shop, case: &Value) {
    assert_eq!(finding(case), ("single_payment", "weak"));
    assert_eq!((&case["outcome"], &case["stranded"]), (&json!("unresolved"), &json!(true)));
    let mut check = shop.command(AGENT, &["reply", "check", &id(case), "--file", "-"]);
    assert_eq!(feed(&mut check, "You were only charged once.").json()["verdict"], "block");
    // The case holds no PayPal payment, but the shop has PayPal.
    let mut check = shop.command(AGENT, &["reply", "check", &id(case), "--file", "-"]);
    assert_eq!(feed(&mut check, "See 9XY12345AB678901C.").json()["verdict"], "block");
}

fn events(shop: &Shop, case: &Value) -> usize {
    shop.agent(&["case", "log", &id(case)]).as_array().unwrap().len()
}

#[test]
fn an_account_that_is_down_is_a_gap_and_is_read_again_unasked() {
    let shop = Shop::paid_twice();
    shop.paypal.inject_until_healed(Fault::ReadsDown).unwrap();
    let case = shop.investigated();
    assert_waits(&shop, &case);
    assert_eq!(each(&case["lookup"]["accounts"], "was_read"), json!([true, false]));
    assert!(text(&case["lookup"]["gaps"][0]).starts_with("PayPal was not searched."));

    let before = events(&shop, &case);
    shop.agent(&["serve", "--once"]);
    assert_eq!(events(&shop, &case), before);

    shop.paypal.heal().unwrap();
    shop.agent(&["serve", "--once"]);
    let case = shop.show(&case);
    assert_eq!(
        (finding(&case), &case["state"]),
        (("settled_twice", "strong"), &json!("awaiting_approval"))
    );
    shop.assert_replays();
}

#[test]
fn a_read_that_keeps_failing_while_its_account_answers_is_not_run_again_until_it_works() {
    let shop = Shop::new(&[], &[]);
    let of_a_guest = Payment { customer: None, ..by_card(4900) };
    shop.office.ledger.add_as(Listing::OnTheCharge, &[of_a_guest]).unwrap();
    let is_down = Arc::new(AtomicBool::new(true));
    let still_down = is_down.clone();
    let _relay = ReadRelay::new(&shop.office, move |path| {
        let fails = still_down.load(Relaxed) && path.starts_with("/v1/charges/ch_");
        std::future::ready(fails.then(|| StatusCode::SERVICE_UNAVAILABLE.into_response()))
    });
    let case = shop.investigated();
    assert_eq!((&case["stranded"], &case["payments"]), (&json!(true), &json!([])));

    let before = events(&shop, &case);
    shop.agent(&["serve", "--once"]);
    assert_eq!(events(&shop, &case), before);

    is_down.store(false, Relaxed);
    shop.agent(&["serve", "--once"]);
    let case = shop.show(&case);
    assert_eq!((finding(&case).0, &case["stranded"]), ("single_payment", &json!(false)));
}

#[test]
fn a_payment_that_paypal_lists_late_is_found_after_the_holding_reply() {
    let shop = Shop::new(&[], &[]);
    let just_now = shop.paypal.now().unwrap().minus(Duration::from_secs(300));
    let recent = |payment: Payment| Payment { created: just_now, ..payment };
    let later = |payment: Payment| Payment { created: just_now.plus(MINUTE), ..payment };
    shop.office.ledger.add(&[recent(by_card(4900))]).unwrap();
    shop.paypal.add(&[later(with_paypal("again", 4900, 0))]).unwrap();
    shop.paypal.set_lag(3 * HOUR).unwrap();
    let case = shop.investigated();
    assert_waits(&shop, &case);
    shop.agent(&["reply", "release", &id(&case), "--confirm"]);

    let before = events(&shop, &case);
    shop.agent(&["serve", "--once"]);
    assert_eq!(events(&shop, &case), before);

    shop.paypal.set_lag(Duration::ZERO).unwrap();
    shop.agent(&["serve", "--once"]);
    assert_eq!(shop.show(&case)["writes"][0]["account"], "paypal");
}

#[test]
fn one_payment_is_the_answer_once_the_list_has_passed_the_message() {
    let shop = Shop::new(&[by_card(4900)], &[]);
    shop.paypal.set_lag(HOUR).unwrap();
    let case = shop.investigated();
    assert_waits(&shop, &case);
    shop.paypal.shift_clock(HOUR + Duration::from_secs(600)).unwrap();
    shop.agent(&["serve", "--once"]);
    let case = shop.show(&case);
    assert_eq!((finding(&case), &case["stranded"]), (("single_payment", "strong"), &json!(false)));
    assert_eq!(case["lookup"]["completeness"], "complete");
}

#[test]
fn an_old_message_is_not_held_up_by_the_late_list() {
    let shop = Shop::new(&[by_card(4900)], &[]);
    shop.paypal.set_lag(3 * HOUR).unwrap();
    let sent = shop.paypal.now().unwrap().minus(5 * HOUR).timestamp();
    let mail = format!(
        "From: kim@example.com\r\nDate: {}\r\nSubject: Twice?\r\n\r\nWas I charged twice?\r\n",
        sent.strftime("%a, %d %b %Y %H:%M:%S +0000")
    );
    shop.agent(&["case", "import", &shop.office.file("kim.eml", mail)]);
    let case = shop.agent(&["case", "run", &id(&shop.agent(&["case", "list"])[0])]);
    assert_eq!(case["lookup"]["completeness"], "complete");
}

#[test]
fn a_duplicate_that_was_read_is_refunded_and_answered_whatever_else_is_down() {
    let shop = Shop::new(&duplicate(4900), &[]);
    shop.paypal.inject_until_healed(Fault::ReadsDown).unwrap();
    let case = shop.investigated();
    assert_eq!(finding(&case), ("settled_twice", "strong"));
    assert_eq!(shop.approve(AGENT, &case["writes"][0]).ok()["state"], "confirmed");
    let case = shop.agent(&["case", "run", &id(&case)]);
    assert_eq!((&case["outcome"], &case["stranded"]), (&json!("resolved"), &json!(false)));
}

#[test]
fn with_every_account_down_the_lookup_fails() {
    let shop = Shop::paid_twice();
    shop.paypal.inject_until_healed(Fault::ReadsDown).unwrap();
    shop.office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    let case = shop.investigated();
    assert_eq!(
        (&case["lookup"]["completeness"], &case["findings"]),
        (&json!("failed"), &json!([]))
    );
}

#[test]
fn a_start_without_the_stripe_key_shows_a_gap() {
    let shop = Shop { has_stripe: false, ..Shop::paid_twice() };
    let case = shop.investigated();
    assert_waits(&shop, &case);
    assert!(text(&case["lookup"]["gaps"][0]).starts_with("Stripe was not searched."));
}
