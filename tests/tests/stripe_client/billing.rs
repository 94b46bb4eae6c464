//! Invoices and subscriptions.

use counterfoil_facts::payments::{Billing, GapKind, Payment, Reading, ShopKeys};
use counterfoil_ports::Provider;
use serde_json::{Value, json};

use crate::rig::*;
use crate::stub::{Stub, charge, error, list, merged, ok};

/// Kim paid twice. `answer` overrides any path.
async fn shop(answer: impl Fn(&str) -> Option<String> + Send + 'static) -> Stub {
    let twin = |id| charge(json!({"id": id, "metadata": {"cart": "771", "order_id": "1"}}));
    Stub::new(move |path, _| {
        answer(path).unwrap_or_else(|| match path {
            "/v1/customers" => list(&[json!({"id": "cus_kim", "email": KIM})]),
            "/v1/customers/cus_kim" => ok(&json!({"id": "cus_kim", "email": KIM})),
            "/v1/charges" => list(&[twin("ch_1"), twin("ch_2")]),
            "/v1/charges/ch_1" => ok(&twin("ch_1")),
            _ => list(&[]),
        })
    })
    .await
}

async fn looked_up(stub: &Stub) -> Reading {
    stub.stripe.lookup(&scope(KIM), always()).await.unwrap()
}

async fn with_invoice(fields: Value) -> Payment {
    let invoice = merged(json!({"id": "in_1"}), fields);
    let stub = shop(move |path| match path {
        "/v1/invoice_payments" => Some(list(&[json!({"id": "inpay_1", "invoice": "in_1"})])),
        "/v1/invoices/in_1" => Some(ok(&invoice)),
        _ => None,
    });
    looked_up(&stub.await).await.payments.remove(0)
}

#[tokio::test]
async fn an_invoice_that_could_not_be_read_is_not_absent() {
    assert_eq!(looked_up(&shop(|_| None).await).await.payments[0].billing, Billing::NoInvoice);
    for (status, waits) in [(403, false), (404, false), (503, true)] {
        let refusal = error(status, "stripe-should-retry: false\r\n", json!({}));
        let stub =
            shop(move |path| (path == "/v1/invoice_payments").then(|| refusal.clone())).await;
        let reading = looked_up(&stub).await;
        assert_eq!(gaps(&reading), [GapKind::Invoices]);
        assert!(reading.payments.iter().all(|payment| payment.billing == Billing::Unread));
        assert_eq!(stub.stripe.read_to_send(&["ch_1".into()]).await.is_err(), waits);
    }
}

#[tokio::test]
async fn whatever_may_have_repaid_the_customer_marks_the_invoice() {
    let lines = |line| json!({"lines": {"data": [line]}});
    for (fields, adjusted) in [
        (json!({"starting_balance": 0, "amount_overpaid": 0}), false),
        (lines(json!({"parent": {"subscription_item_details": {"proration": false}}})), false),
        (lines(json!({"parent": {"invoice_item_details": {"proration": true}}})), true),
        (lines(json!({"proration": true})), true),
        (json!({"amount_overpaid": 4900}), true),
        (json!({"post_payment_credit_notes_amount": 100}), true),
        (json!({"starting_balance": -100}), true),
    ] {
        assert_eq!(
            with_invoice(fields.clone()).await.billing.bill().unwrap().adjusted,
            adjusted,
            "{fields}"
        );
    }
}

#[tokio::test]
async fn a_subscription_that_is_ending_is_told_from_one_that_renews() {
    let price = json!({"id": "price_1", "unit_amount": 500, "currency": "usd", "recurring": {"interval": "month"}});
    let stub = shop(move |path| {
        (path == "/v1/subscriptions").then(|| {
            list(&[
                json!({"id": "sub_a", "status": "active", "items": {"data": [{"price": price, "quantity": 3}]}}),
                json!({"id": "sub_b", "status": "active", "cancel_at": NOON, "canceled_at": NOON}),
                json!({"id": "sub_c", "status": "canceled", "cancel_at_period_end": true}),
                json!({"id": "sub_d", "status": "active", "customer": "cus_lee"}),
            ])
        })
    });
    let read = looked_up(&stub.await).await.coverage.unwrap().subscriptions;
    let states: Vec<_> = read.iter().map(|it| (it.will_renew(), it.ending)).collect();
    assert_eq!(states, [(true, false), (false, true), (false, false)]);
    assert_eq!(read[0].price().unwrap().to_string(), "$15.00");
}

#[tokio::test]
async fn a_lone_payment_costs_no_request_for_its_invoice() {
    let rig = Rig::with(&[settled(1), Payment { amount: 700, captured: 700, ..settled(2) }]).await;
    rig.lookup(KIM).await;
    // Records, their search, sessions and the latest charges; then their charges and subscriptions.
    assert_eq!(rig.ledger.requests().len(), 6);
    rig.ledger.add(&[settled(3)]).unwrap();
    rig.lookup(KIM).await;
    assert_eq!(rig.ledger.requests().len(), 6 + 8);
}

#[tokio::test]
async fn a_shops_own_order_key_comes_before_the_usual_ones() {
    let mut stub = shop(|_| None).await;
    assert_eq!(looked_up(&stub).await.payments[0].order.as_deref(), Some("1"));
    stub.stripe = stub.stripe.with_keys(ShopKeys { order: vec!["Cart".into()], email: vec![] });
    assert_eq!(looked_up(&stub).await.payments[0].order.as_deref(), Some("771"));
}
