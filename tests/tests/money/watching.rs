//! Many refunds are watched through Stripe's lists, and nothing is missed by that.

use std::collections::BTreeSet;

use axum::http::StatusCode;
use axum::response::IntoResponse;
use counterfoil_facts::money::Currency;
use counterfoil_facts::payments::RefundStatus;
use counterfoil_facts::time::DAY;
use counterfoil_tests::crowd;
use counterfoil_tests::json::items;
use counterfoil_tests::office::{AGENT, Office};
use counterfoil_tests::relay::ReadRelay;

use crate::{id, propose};

/// Each of four customers has had $20.00 of a duplicate refunded. Returns their cases.
fn refunded() -> (Office, Vec<String>) {
    let payments = (0..4).flat_map(|it| crowd::charged_twice(it, 8000, Currency::USD));
    let office = Office::new(&payments.collect::<Vec<_>>());
    let refund = |customer| {
        let case = office.open_case_for(&crowd::address(customer), "Was I charged twice?");
        office.agent(&["case", "refresh", &case]);
        let write = propose(&office, &case, &crowd::second(customer), "20.00").ok();
        office.approve(AGENT, &id(&write)).ok();
        case
    };
    let cases = (0..4).map(refund).collect();
    (office, cases)
}

/// Reconciles. Returns how many requests that took, and whose payments were read singly.
fn reconcile(office: &Office) -> (usize, Vec<usize>) {
    let before = office.ledger.requests().len();
    office.agent(&["write", "reconcile"]);
    let requests = office.ledger.requests().split_off(before);
    let paths: BTreeSet<_> = requests.iter().map(|request| &request.path).collect();
    let was_read = |it: &usize| paths.contains(&format!("/v1/charges/{}", crowd::second(*it)));
    (requests.len(), (0..4).filter(was_read).collect())
}

#[test]
fn refunds_that_have_not_changed_cost_two_requests_in_all() {
    let (office, cases) = refunded();
    assert_eq!(reconcile(&office), (2, vec![]));
    for case in &cases {
        assert_eq!(office.journal(case).last().unwrap()["kind"], "write.listed");
    }
    office.assert_replays();
}

#[test]
fn a_failure_another_refund_and_a_dispute_each_get_a_read_of_their_own() {
    let (office, cases) = refunded();
    let first = office.refunds().into_iter().find(|it| it.payment.as_str() == crowd::second(0));
    office.ledger.set_refund_status(&first.unwrap().id, RefundStatus::Failed).unwrap();
    office.ledger.refund_in_dashboard(&crowd::second(1).into(), 500).unwrap();
    office.ledger.open_dispute(&crowd::second(2).into()).unwrap();
    assert_eq!(reconcile(&office).1, [0, 1, 2]);
    assert_eq!(office.show(&cases[0])["stop"]["reason"], "refund_failed");
    assert_eq!(reconcile(&office).1, [2], "a disputed payment is always read");
    office.assert_replays();
}

#[test]
fn a_watch_ends_on_a_list_that_was_read_and_on_no_other() {
    let (office, _) = refunded();
    let watched = || items(&office.agent(&["write", "reconcile"])).len();
    office.ledger.shift_clock(29 * DAY).unwrap();
    assert_eq!([watched(), watched()], [4, 4]);

    office.ledger.shift_clock(2 * DAY).unwrap();
    let relay = ReadRelay::new(&office, |path| async move {
        (path == "/v1/refunds").then(|| StatusCode::BAD_REQUEST.into_response())
    });
    office.by(AGENT, &["write", "reconcile"]).refused("provider");
    drop(relay);
    office.set("stripe.base_url", office.ledger_url());
    assert_eq!([watched(), watched()], [4, 0]);
}

#[test]
fn without_the_list_of_disputes_every_payment_is_read() {
    let (office, _) = refunded();
    let _relay = ReadRelay::new(&office, |path| async move {
        (path == "/v1/disputes").then(|| StatusCode::FORBIDDEN.into_response())
    });
    assert_eq!(reconcile(&office).1, [0, 1, 2, 3]);
}
