//! What Slack is told. Each test has the whole text, so none holds more than ids and counts.

use counterfoil_facts::money::Currency;
use counterfoil_facts::payments::{Dispute, PaymentStatus, RefundStatus};
use counterfoil_facts::time::{DAY, HOUR};
use counterfoil_practice::ledger::Fault;
use counterfoil_tests::bus::Bus;
use counterfoil_tests::crowd;
use counterfoil_tests::json::id;
use counterfoil_tests::process::{feed, wait_until};

use crate::shop::*;
use crate::webhook::Webhook;

const NOTHING: [&str; 0] = [];

/// Three workers at once, and then one more.
fn alerts(shop: &Shop) -> Vec<String> {
    let slack = Webhook::start();
    together([(); 3].map(|()| slack.given_to(shop.bot(ONCE))));
    feed(&mut slack.given_to(shop.bot(ONCE)), "").ok();
    slack.news()
}

fn about(shop: &Shop, customer: usize, title: &str) -> [String; 1] {
    [format!("Counterfoil: {title}: {}.", id(&shop.case_of(customer)))]
}

fn approve(shop: &Shop, customer: usize) {
    shop.run(&["write", "approve", &id(&shop.case_of(customer)["writes"][0]), "--yes"]);
}

/// The agent has approved a refund that is over her limit.
fn needing_a_supervisor() -> (Shop, [String; 1]) {
    let shop = Shop::with(0);
    shop.charge_twice(0, 48_000);
    shop.complain(0);
    assert_eq!(alerts(&shop), NOTHING);
    approve(&shop, 0);
    let alert = about(&shop, 0, "A supervisor is needed");
    (shop, alert)
}

#[test]
fn a_supervisor_is_needed() {
    let (shop, alert) = needing_a_supervisor();
    assert_eq!(alerts(&shop), alert);
}

#[test]
fn a_case_is_overdue_unless_it_is_answered() {
    let shop = Shop::with(0);
    (0..3).for_each(|customer| drop(shop.complain(customer)));
    shop.serve_once().ok();
    shop.run(&["reply", "send", &id(&shop.case_of(2))]);
    for (customer, hours) in [(0, 25), (1, 23), (2, 25)] {
        shop.age(customer, HOUR * hours);
    }
    assert_eq!(alerts(&shop), about(&shop, 0, "A case is overdue"));
    shop.set("alerts.overdue_hours", "8");
    assert_eq!(alerts(&shop), about(&shop, 1, "A case is overdue"));
}

#[test]
fn an_outcome_is_unknown() {
    let shop = Shop::with(1);
    shop.complain(0);
    shop.serve_once().ok();
    shop.ledger.inject(Fault::Stored500BeforeCommit, 1).unwrap();
    approve(&shop, 0);
    assert_eq!(alerts(&shop), about(&shop, 0, "The outcome of a refund or a reply is unknown"));
}

#[test]
fn a_refund_failed_after_its_case_was_closed_and_the_customer_has_written_since() {
    let shop = Shop::with(1);
    let mail = shop.complain(0);
    shop.serve_once().ok();
    approve(&shop, 0);
    shop.serve_once().ok();
    shop.run(&["reply", "send", &id(&shop.case_of(0))]);
    assert_eq!(alerts(&shop), NOTHING);

    let refund = shop.ledger.refunds().unwrap().remove(0);
    shop.ledger.set_refund_status(&refund.id, RefundStatus::Failed).unwrap();
    shop.run(&["write", "reconcile"]);
    shop.mailbox.deliver(&address(0), "Re: Hello", "Where is my refund?", Some(&mail)).unwrap();
    assert_eq!(alerts(&shop), about(&shop, 0, "A refund failed"));
}

#[test]
fn a_dispute_is_due_within_three_days() {
    let shop = Shop::with(0);
    for (customer, days) in [(0, 2), (1, 9)] {
        let [mut payment, _] = crowd::charged_twice(customer, 4900, Currency::USD);
        let dispute = Dispute::new(format!("dp_{customer}"), "needs_response".into(), 4900);
        payment.disputes = vec![Dispute { due_by: Some(now().plus(DAY * days)), ..dispute }];
        payment.status = PaymentStatus::Disputed;
        shop.ledger.add(&[payment]).unwrap();
        shop.complain(customer);
    }
    assert_eq!(alerts(&shop), about(&shop, 0, "A dispute is due"));
}

#[test]
fn duplicates_spike() {
    let shop = Shop::with(4);
    shop.set("alerts.spike", "3");
    // The last of these was never charged.
    for customer in [0, 1, 9] {
        shop.complain(customer);
    }
    assert_eq!(alerts(&shop), NOTHING);
    shop.complain(2);
    assert_eq!(alerts(&shop), ["Counterfoil: Duplicates are spiking: 3 cases in an hour."]);
    shop.complain(3);
    assert_eq!(alerts(&shop), NOTHING);
}

#[test]
fn a_spike_is_told_even_if_it_is_over_when_slack_is_back() {
    let (shop, slack) = (Shop::with(2), Webhook::start());
    shop.set("alerts.spike", "2");
    shop.complain(0);
    shop.complain(1);
    slack.fail_with(Some(503));
    feed(&mut slack.given_to(shop.bot(ONCE)), "").refused("provider");
    shop.set("alerts.spike", "10");
    assert_eq!(alerts(&shop), ["Counterfoil: Duplicates are spiking: 2 cases in an hour."]);
}

#[test]
fn none_is_lost_to_an_outage_of_slack() {
    let (shop, alert) = needing_a_supervisor();
    let slack = Webhook::start();
    for status in [500, 502, 503, 429, 404] {
        slack.fail_with(Some(status));
        let said = feed(&mut slack.given_to(shop.bot(ONCE)), "").refused("provider");
        assert!(said.contains(&status.to_string()) && !said.contains("hush"), "{said}");
    }
    assert_eq!(alerts(&shop), alert);
}

#[test]
fn no_worker_asks_slack_again_before_it_has_said_that_they_may() {
    let (shop, alert) = needing_a_supervisor();
    let slack = Webhook::start();
    slack.ask_to_wait(1800);
    feed(&mut slack.given_to(shop.bot(ONCE)), "").refused("provider");
    assert_eq!(alerts(&shop), NOTHING);
    shop.backdate("slack_quiet", "$.until", now());
    assert_eq!(alerts(&shop), alert);
}

#[test]
fn a_worker_that_is_stopped_while_slack_answers_does_not_tell_it_twice() {
    let (shop, alert) = needing_a_supervisor();
    let slack = Webhook::start();
    let answers = slack.hold_answers();
    let mut serving = Serving::start(&mut slack.given_to(shop.bot(&["serve"])));
    wait_until("Slack has it", || slack.news() == alert);
    serving.ask_to_stop();
    assert_eq!(shop.cases().len(), 1);
    assert!(!serving.has_ended());
    drop(answers);
    serving.end().ok();
    assert_eq!(alerts(&shop), NOTHING);
}

#[test]
fn the_webhook_can_be_kept_in_the_keyring() {
    let (shop, alert) = needing_a_supervisor();
    let (mut bus, slack) = (Bus::start(), Webhook::start());
    bus.start_keyring();
    let on_the_bus = |args: &[&str], input: &str| {
        feed(shop.practice.command(args).env("DBUS_SESSION_BUS_ADDRESS", &bus.address), input)
    };
    on_the_bus(&["secret", "set", "slack"], "http://hooks.example/hush").refused("invalid_input");
    on_the_bus(&["secret", "set", "slack"], &slack.url).ok();
    on_the_bus(ONCE, "").ok();
    assert_eq!(slack.news(), alert);
}
