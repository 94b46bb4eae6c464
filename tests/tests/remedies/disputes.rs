//! A dispute shows its deadline and what to do. Nothing is ever written to one.

use counterfoil_facts::money::Currency;
use counterfoil_facts::payments::{Dispute, Payment};
use counterfoil_facts::time::DAY;
use counterfoil_tests::crowd::{address, charged_twice, second};
use counterfoil_tests::json::{each, text};
use counterfoil_tests::office::*;
use serde_json::{Value, json};

use crate::shop::{approve_all, refunded, sent};

const INQUIRY: &str = "warning_needs_response";
const CHARGEBACK: &str = "needs_response";

/// A customer whose second payment is disputed, and their case once it has been run.
fn disputed(
    office: &Office,
    customer: usize,
    status: &str,
    days: u32,
    order: Option<&str>,
) -> Value {
    let [first, second] = charged_twice(customer, 4900, Currency::USD);
    let dispute = Dispute {
        reason: Some("duplicate".into()),
        due_by: Some(second.created.plus((2 + days) * DAY)),
        refundable: status == INQUIRY,
        ..Dispute::new(format!("du_{customer}"), status.into(), 4900)
    };
    let order = order.map(Into::into).or(second.order.clone());
    let mut second = Payment { disputes: vec![dispute], order, ..second };
    second.restate();
    office.ledger.add(&[first, second]).unwrap();
    office.run(&office.open_case_for(&address(customer), "I was charged twice."))
}

#[test]
fn an_inquiry_into_a_true_duplicate_is_met_by_a_full_refund_that_a_supervisor_approves() {
    let office = Office::new(&[]);
    let shown = disputed(&office, 0, INQUIRY, 5, None);
    let (case, dispute) = (id(&shown), &shown["disputes"][0]);
    assert!(text(&dispute["reason"]).contains("charged twice"));
    assert!(text(&dispute["advice"]).contains("Refund the disputed copy"));
    assert!(dispute["due_by"].is_string() && dispute["evidence"].is_null());
    assert_eq!(shown["payments"][1]["disputes"][0]["due_by"], dispute["due_by"]);

    let write = id(&shown["writes"][0]);
    office.by(AGENT, &["write", "edit", &write, "--amount", "10.00"]).refused("payment_disputed");
    assert_eq!(office.approve(AGENT, &write).ok()["needs"], json!(["supervisor"]));
    approve_all(&office, SUPERVISOR, &case, &[]).ok();
    assert_eq!(refunded(&office), [(second(0), 4900)]);
    assert_eq!(sent(&office), ["POST /v1/refunds"]);
    let answered = office.run(&case);
    assert_eq!(answered["outcome"], "resolved");
    assert!(answered["disputes"][0]["due_by"].is_null());
    let reply = text(&answered["reply"]["text"]);
    assert!(reply.contains("We refunded $49.00") && !reply.contains("dispute"), "{reply}");
    office.assert_replays();
}

#[test]
fn any_other_dispute_gets_drafted_evidence_and_no_write() {
    let office = Office::new(&[]);
    let other_order = Some("order-77");
    for (customer, (status, order, advice)) in [
        (CHARGEBACK, None, "Refund neither copy"),
        (CHARGEBACK, other_order, "submit them in the Stripe Dashboard"),
        (INQUIRY, other_order, "submit them in the Stripe Dashboard"),
    ]
    .into_iter()
    .enumerate()
    {
        let shown = disputed(&office, customer, status, 5, order);
        let (dispute, payment) = (&shown["disputes"][0], second(customer));
        assert_eq!((&shown["state"], &shown["writes"]), (&json!("escalated"), &json!([])));
        assert!(text(&dispute["advice"]).contains(advice), "{dispute:#}");
        assert!(text(&shown["reply"]["text"]).contains("is disputed"), "{shown:#}");
        let facts = text(&dispute["evidence"]["text"]);
        assert!(facts.contains(&payment), "{facts}");
        assert_eq!(facts.contains("different order numbers"), order.is_some());
        let propose = ["write", "propose", &id(&shown), &payment, "--why", "Asked."];
        office.by(AGENT, &propose).refused("payment_disputed");
    }
    assert!(sent(&office).is_empty());
}

#[test]
fn a_payment_whose_dispute_has_closed_is_not_said_to_be_disputed() {
    let office = Office::new(&[]);
    let shown = disputed(&office, 0, "lost", 5, None);
    let reply = text(&shown["reply"]["text"]);
    assert!(reply.contains("$49.00") && !reply.contains("dispute"), "{reply}");
}

#[test]
fn the_soonest_deadline_leads_the_inbox_until_its_case_is_closed() {
    let office = Office::new(&[]);
    let [soon, late] =
        [(0, 2), (1, 9)].map(|(n, days)| id(&disputed(&office, n, CHARGEBACK, days, None)));
    let newest = office.open_case();
    let inbox = || each(&office.agent(&["case", "list"]), "id");
    assert_eq!(inbox(), json!([soon, late, newest]));
    office.agent(&["case", "close", &soon]);
    assert_eq!(inbox(), json!([late, newest, soon]));
}
