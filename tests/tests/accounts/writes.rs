//! Refunds, voids and cancellations at PayPal.

use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Caution, Interval, IntervalUnit, Payment, PaymentStatus, Subscription, SubscriptionItem,
};
use counterfoil_facts::time::HOUR;
use counterfoil_facts::{Email, Time};
use counterfoil_practice::ledger::Fault;
use counterfoil_practice::paypal;
use counterfoil_tests::json::{each, text};
use counterfoil_tests::office::{
    ADMIN, AGENT, CUSTOMER, FIRST, SECOND, SUPERVISOR, feed, id, payment,
};
use serde_json::json;

use crate::shop::{Shop, by_card, with_paypal};

#[test]
fn the_paypal_copy_is_refunded_once_and_the_reply_names_it() {
    let shop = Shop::paid_twice();
    let case = shop.investigated();
    let write = &case["writes"][0];
    assert_eq!(shop.approve(AGENT, write).ok()["state"], "confirmed");
    shop.approve(AGENT, write).refused("write_not_open");
    let refunds = shop.paypal_refunds();
    assert_eq!((refunds.len(), refunds[0].amount, shop.office.refunds().len()), (1, 4900, 0));

    let case = shop.agent(&["case", "run", &id(&case)]);
    let reply = text(&case["reply"]["text"]);
    assert!(reply.contains("your PayPal payment"), "{reply}");
    let invented = format!("We have refunded payment {}.", paypal::id("invented"));
    let mut check = shop.command(AGENT, &["reply", "check", &id(&case), "--file", "-"]);
    assert_eq!(feed(&mut check, &invented).json()["verdict"], "block");
    shop.agent(&["reply", "release", &id(&case)]);
    shop.assert_replays();

    shop.paypal.set_lag(3 * HOUR).unwrap();
    let (today, file) =
        (shop.paypal.now().unwrap().date().to_string(), shop.office.path("books.csv"));
    shop.by(ADMIN, &["write", "export", "--since", &today, "--until", &today, "--out", &file]).ok();
    let books = std::fs::read_to_string(file).unwrap();
    assert!(
        books.lines().any(|row| row.contains(&id(write)) && row.contains(",paypal,")),
        "{books}"
    );
}

#[test]
fn the_finance_file_of_a_running_period_says_how_far_paypal_has_listed() {
    let (shop, lag) = (Shop::paid_twice(), 3 * HOUR);
    shop.paypal.set_lag(lag).unwrap();
    let (file, began) = (shop.office.path("books.csv"), shop.paypal.now().unwrap());
    let export = |dates: &[&str]| {
        let report = shop.by(ADMIN, &[&["write", "export", "--out", &file], dates].concat()).ok();
        (report["lagging"].clone(), std::fs::read_to_string(&file).unwrap())
    };
    let since = began.minus(200 * HOUR).date().to_string();
    let (lagging, books) = export(&["--since", &since]);
    assert_eq!(each(&lagging, "account"), json!(["paypal"]));
    let until: Time = serde_json::from_value(lagging[0]["listed_until"].clone()).unwrap();
    // The ledger rounds up to a whole second.
    let published = began.minus(lag)..=shop.paypal.now().unwrap().minus(lag).plus(HOUR / 3600);
    assert!(published.contains(&until), "{until}");
    let row = books.lines().find(|row| row.contains(",paypal,listed_until,")).unwrap();
    assert!(row.starts_with(&until.date().to_string()), "{row}");

    let over = began.minus(100 * HOUR).date().to_string();
    let (lagging, books) = export(&["--since", &since, "--until", &over]);
    assert_eq!((lagging, books.lines().count()), (json!([]), 1));
}

#[test]
fn the_card_copy_can_go_instead() {
    let shop = Shop::paid_twice();
    let first = &shop.investigated()["writes"][0];
    let swapped = shop.agent(&["write", "edit", &id(first), "--keep", &paypal::id("again")]);
    assert_eq!(shop.approve(AGENT, &swapped).ok()["account"], "stripe");
    assert_eq!((shop.office.refunds().len(), shop.paypal_refunds().len()), (1, 0));
}

#[test]
fn the_copy_that_stays_is_read_again_in_its_own_account() {
    let shop = Shop::paid_twice();
    let write = &shop.investigated()["writes"][0];
    shop.office.ledger.refund_in_dashboard(&FIRST.into(), 4900).unwrap();
    assert_eq!(shop.approve(AGENT, write).ok()["state"], "withdrawn");
    assert_eq!(shop.paypal_refunds().len(), 0);
}

#[test]
fn nothing_leaves_for_paypal_while_stripe_cannot_be_read() {
    let shop = Shop::paid_twice();
    let write = &shop.investigated()["writes"][0];
    shop.office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    shop.approve(AGENT, write);
    assert_eq!(shop.agent(&["write", "show", &id(write)])["state"], "prepared");
    assert_eq!(shop.paypal_refunds().len(), 0);
    shop.office.ledger.heal().unwrap();
    shop.agent(&["write", "reconcile"]);
    assert_eq!(shop.paypal_refunds().len(), 1);
}

#[test]
fn a_desk_without_the_secret_cannot_approve() {
    let shop = Shop::paid_twice();
    let write = id(&shop.investigated()["writes"][0]);
    let refusal = shop.office.approve(AGENT, &write).json()["error"].clone();
    assert!(text(&refusal["message"]).contains("COUNTERFOIL_SECRET_PAYPAL"), "{refusal}");
    assert_eq!(shop.agent(&["write", "show", &write])["state"], "proposed");
}

#[test]
fn every_fault_of_a_send_ends_in_one_refund() {
    use Fault::{
        DropBeforeCommit, Html502AfterCommit, Html502BeforeCommit, LoseReply, RateLimited,
    };
    for fault in [LoseReply, DropBeforeCommit, Html502BeforeCommit, Html502AfterCommit, RateLimited]
    {
        let shop = Shop::paid_twice();
        let case = shop.investigated();
        shop.paypal.inject(fault, 1).unwrap();
        shop.approve(AGENT, &case["writes"][0]);
        counterfoil_tests::office::wait_until("the refund is confirmed", || {
            shop.by(AGENT, &["write", "reconcile"]);
            shop.show(&case)["writes"][0]["state"] == "confirmed"
        });
        assert_eq!(shop.paypal_refunds().len(), 1, "{fault}");
        shop.assert_replays();
    }
}

#[test]
fn a_lost_refund_that_no_order_lists_is_not_sent_again_and_is_found_later() {
    let orderless = Payment { intent: None, ..with_paypal("again", 4900, 240) };
    let shop = Shop::new(&[by_card(4900)], &[orderless]);
    let case = shop.investigated();
    shop.paypal.set_lag(3 * HOUR).unwrap();
    shop.paypal.inject(Fault::LoseReply, 1).unwrap();
    assert_eq!(shop.approve(AGENT, &case["writes"][0]).ok()["state"], "unresolved");
    shop.paypal.forget_keys().unwrap();
    shop.by(AGENT, &["write", "reconcile"]);
    assert_eq!(shop.show(&case)["writes"][0]["state"], "unresolved");
    shop.paypal.shift_clock(4 * HOUR).unwrap();
    shop.agent(&["write", "reconcile"]);
    assert_eq!(shop.show(&case)["writes"][0]["state"], "confirmed");
    assert_eq!(shop.paypal.requests().iter().filter(|it| it.path.ends_with("/refund")).count(), 1);
}

#[test]
fn a_confirmed_refund_stays_known_until_paypal_lists_it() {
    let orderless = Payment { intent: None, ..with_paypal("again", 4900, 240) };
    let shop = Shop::new(&[by_card(4900)], &[orderless]);
    let case = shop.investigated();
    shop.paypal.set_lag(3 * HOUR).unwrap();
    shop.approve(AGENT, &case["writes"][0]).ok();
    shop.agent(&["case", "refresh", &id(&case)]);
    assert_eq!(each(&shop.show(&case)["payments"], "status"), json!(["settled", "refunded"]));
}

#[test]
fn an_agents_limit_spans_accounts() {
    let cards = [by_card(6000), payment(SECOND, PaymentStatus::Settled, 6000, 42)];
    let shop = Shop::unconnected(&cards, &[with_paypal("third", 6000, 240)]);
    shop.office.set("policy.agent_limit.usd", "100");
    shop.add_paypal(&[]).ok();
    let case = shop.investigated();
    assert_eq!(each(&case["writes"], "account"), json!(["stripe", "paypal"]));
    shop.by(AGENT, &["write", "approve", "--case", &id(&case), "--yes"]);
    assert_eq!(shop.paypal_refunds().len(), 0);
    shop.by(SUPERVISOR, &["write", "approve", "--case", &id(&case), "--yes"]).ok();
    assert_eq!((shop.office.refunds().len(), shop.paypal_refunds().len()), (1, 1));
}

#[test]
fn forints_are_compared_and_refunded_in_whole_ones() {
    let currency: Currency = "huf".parse().unwrap();
    let in_forints = |payment| Payment { currency, ..payment };
    let shop = Shop::new(
        &[in_forints(by_card(499_000))],
        &[in_forints(with_paypal("again", 499_000, 240))],
    );
    let case = shop.investigated();
    let write = &case["writes"][0];
    shop.by(AGENT, &["write", "edit", &id(write), "--amount", "100.50"]).refused("invalid_amount");
    shop.approve(AGENT, write).ok();
    shop.approve(SUPERVISOR, write).ok();
    assert_eq!(shop.paypal_refunds()[0].amount, 499_000);
    shop.assert_replays();
}

#[test]
fn a_payment_that_paypal_only_lists_takes_no_write() {
    let legacy = Payment { cautions: vec![Caution::ListedOnly], ..with_paypal("again", 4900, 240) };
    let shop = Shop::new(&[by_card(4900)], std::slice::from_ref(&legacy));
    let case = shop.investigated();
    assert_eq!((&case["writes"], &case["state"]), (&json!([]), &json!("escalated")));
    let by_hand = ["write", "propose", &id(&case), legacy.id.as_str(), "--why", "Twice"];
    shop.by(AGENT, &by_hand).refused("payment_state_unknown");
}

#[test]
fn a_leftover_paypal_hold_is_released() {
    let hold = Payment {
        status: PaymentStatus::Authorized,
        captured: 0,
        ..with_paypal("held", 4900, 240)
    };
    let shop = Shop::new(&[by_card(4900)], std::slice::from_ref(&hold));
    let case = shop.investigated();
    shop.paypal.inject(Fault::LoseReply, 1).unwrap();
    assert_eq!(shop.approve(AGENT, &case["writes"][0]).ok()["state"], "unresolved");
    shop.agent(&["write", "reconcile"]);
    assert_eq!(shop.show(&case)["writes"][0]["state"], "confirmed");
    assert_eq!(shop.paypal.voids().unwrap(), [hold.id]);
    shop.assert_replays();
}

#[test]
fn a_shop_with_paypal_alone_cancels_a_second_subscription() {
    let shop = Shop::paypal_alone(&[]);
    for (id, seconds) in [("I-KEPT00000001", 0), ("I-SECOND000002", 300)] {
        let first = with_paypal(id, 1200, seconds);
        let item = SubscriptionItem {
            id: "P-MONTHLY".into(),
            plan: Some("Monthly".into()),
            quantity: 1,
            price: Some(Money::new(1200, Currency::USD)),
            interval: Some(Interval { kind: IntervalUnit::Month, count: 1 }),
        };
        let (status, created, items) = ("active".into(), first.created, vec![item]);
        let subscription =
            Subscription { id: id.into(), status, created, items, ..Subscription::default() };
        shop.paypal.put_subscription(&Email::parse(CUSTOMER).unwrap(), &subscription).unwrap();
        shop.paypal
            .add(&[Payment { subscription: Some(id.into()), intent: None, order: None, ..first }])
            .unwrap();
    }
    let case = shop.investigated();
    assert_eq!(case["lookup"]["completeness"], "complete");
    assert_eq!(each(&case["writes"], "kind"), json!(["cancel_subscription", "refund"]));
    shop.paypal.inject(Fault::LoseReply, 1).unwrap();
    for person in [AGENT, SUPERVISOR] {
        shop.by(person, &["write", "approve", "--case", &id(&case), "--yes"]);
    }
    shop.agent(&["write", "reconcile"]);
    assert_eq!(each(&shop.show(&case)["writes"], "state"), json!(["confirmed", "confirmed"]));
    assert_eq!(
        shop.paypal.cancellations().unwrap(),
        ["I-SECOND000002".into()] as [counterfoil_facts::Subject; 1]
    );
    assert_eq!(shop.paypal_refunds().len(), 1);
    shop.assert_replays();
}
