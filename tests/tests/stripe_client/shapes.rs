//! Reading from servers that expand nothing, filter nothing, or refuse.

use counterfoil_facts::payments::{
    Caution, GapKind, Payment, PaymentStatus as Status, Period, ReadFailureKind,
};
use counterfoil_facts::time::MINUTE;
use counterfoil_ports::Provider;
use counterfoil_stripe::Stripe;
use serde_json::{Value, json};

use crate::rig::{KIM, NOON, always, at, email, gaps, ids, scope};
use crate::stub::{Stub, charge, error, list, merged, ok, raw, refund};

/// Kim's account, which ignores every parameter.
fn account(path: &str, charge: &Value, intent: &Value, refunds: &[Value]) -> String {
    let kim = json!({"id": "cus_kim", "email": KIM});
    match path {
        "/v1/customers" => list(&[kim]),
        "/v1/customers/cus_kim" => ok(&kim),
        "/v1/charges" => list(std::slice::from_ref(charge)),
        "/v1/charges/ch_1" => ok(charge),
        "/v1/payment_intents/pi_1" => ok(&merged(json!({"id": "pi_1"}), intent.clone())),
        "/v1/refunds" => list(refunds),
        _ => list(&[]),
    }
}

fn plain(path: &str) -> String {
    account(path, &charge(json!({})), &json!({}), &[])
}

/// The payment, on which a lookup and a read must agree.
async fn seen(fields: Value, intent: Value, refunds: Vec<Value>) -> Payment {
    let charge = charge(fields);
    let stub = Stub::new(move |path, _| account(path, &charge, &intent, &refunds)).await;
    let mut reading = stub.stripe.lookup(&scope(KIM), always()).await.unwrap();
    assert_eq!(gaps(&reading), []);
    assert_eq!(reading.payments, stub.stripe.read(&["ch_1".into()]).await.unwrap().payments);
    reading.payments.remove(0)
}

#[tokio::test]
async fn a_hold_is_told_by_its_intent_or_by_the_old_shape() {
    let canceled = |reason| json!({"status": "canceled", "cancellation_reason": reason});
    for (refunded, intent, release, expected) in [
        (false, json!({"status": "requires_capture"}), None, Status::Authorized),
        (false, canceled("duplicate"), None, Status::Voided),
        (false, canceled("expired"), None, Status::Expired),
        (false, json!({"status": "something_new"}), None, Status::Unknown),
        (true, canceled("automatic"), Some(None), Status::Expired),
        (true, json!({}), Some(None), Status::Voided),
        (true, json!({}), Some(Some("expired_uncaptured_charge")), Status::Expired),
    ] {
        let fields = json!({
            "captured": false, "amount_captured": null,
            "refunded": refunded, "amount_refunded": if refunded { 4900 } else { 0 },
        });
        let release = release.map(|reason| refund(json!({"amount": 4900, "reason": reason})));
        let hold = seen(fields, intent, release.into_iter().collect()).await;
        assert_eq!((hold.status, hold.captured), (expected, 0));
        assert_eq!((hold.refunds, hold.cautions), (vec![], vec![]));
    }
}

#[tokio::test]
async fn only_a_succeeded_and_captured_charge_took_money() {
    for (fields, expected) in [
        (json!({"payment_intent": null, "refunds": null, "metadata": []}), (Status::Settled, 4900)),
        (json!({"status": "failed"}), (Status::Failed, 0)),
        (json!({"status": "pending", "amount_captured": 4900}), (Status::Processing, 0)),
        (json!({"status": "something_new"}), (Status::Unknown, 4900)),
        (json!({"captured": null}), (Status::Unknown, 0)),
        (json!({"captured": false, "payment_intent": null}), (Status::Unknown, 0)),
    ] {
        let payment = seen(fields, json!({}), vec![]).await;
        assert_eq!((payment.status, payment.captured), expected);
    }
}

#[tokio::test]
async fn the_refund_list_decides_and_a_conflict_is_shown() {
    for (flagged, listed, expected, refundable, conflict) in [
        (4900, None, Status::Settled, 4900, true),
        (0, Some("succeeded"), Status::Refunded, 0, true),
        (4900, Some("failed"), Status::Settled, 4900, true),
        (0, Some("pending"), Status::Settled, 0, false),
        (4900, Some("pending"), Status::Settled, 0, false),
        (0, Some("something_new"), Status::Settled, 0, false),
    ] {
        let listed = listed.map(|status| refund(json!({"amount": 4900, "status": status})));
        let stray = refund(json!({"id": "re_2", "charge": "ch_2"}));
        let flags = json!({"refunded": flagged > 0, "amount_refunded": flagged});
        let payment = seen(flags, json!({}), listed.into_iter().chain([stray]).collect()).await;
        assert_eq!((payment.status, payment.refundable()), (expected, refundable));
        assert_eq!(payment.cautions.contains(&Caution::FlagsDisagree), conflict);
    }
}

#[tokio::test]
async fn the_order_comes_from_the_usual_keys_and_free_text_holds_no_secret() {
    let fields = json!({
        "metadata": {"colour": "red", "order": "second best", "OrderID": "A-17"},
        "description": "Paid with pi_1_secret_abc, twice.",
    });
    let payment = seen(fields, json!({}), vec![]).await;
    assert_eq!(payment.order.unwrap(), "A-17");
    assert_eq!(payment.description.unwrap(), "Paid with [removed], twice.");
}

#[tokio::test]
async fn a_partial_capture_is_what_was_taken_and_what_was_released() {
    let ours = json!({"counterfoil_write": "wr_1"});
    for (captured, refunds, status, refundable, unclear) in [
        (1000, vec![], Status::Settled, 1000, false),
        (1000, vec![json!({"amount": 3900})], Status::Settled, 1000, false),
        (1000, vec![json!({"amount": 3900}), json!({"id": "re_2"})], Status::Refunded, 0, false),
        (4000, vec![json!({"amount": 500})], Status::PartlyRefunded, 3500, false),
        (4000, vec![json!({"amount": 900, "metadata": ours})], Status::PartlyRefunded, 3100, false),
        (4000, vec![json!({"amount": 900})], Status::PartlyRefunded, 3100, true),
    ] {
        let refunds: Vec<_> = refunds.into_iter().map(refund).collect();
        let flagged: i64 = refunds.iter().map(|it| it["amount"].as_i64().unwrap()).sum();
        let fields = json!({"amount_captured": captured, "amount_refunded": flagged});
        let payment = seen(fields, json!({}), refunds).await;
        assert_eq!((payment.status, payment.refundable()), (status, refundable));
        assert_eq!(payment.released(), 4900 - captured);
        assert_eq!(payment.cautions, Vec::from_iter(unclear.then_some(Caution::PartialCapture)));
    }
}

#[tokio::test]
async fn every_method_has_an_identity() {
    let card = json!({"brand": "visa", "last4": "4242", "fingerprint": "fp"});
    for (kind, details, words, fingerprint) in [
        ("card_present", card.clone(), "Visa ending 4242", Some("fp")),
        ("link", json!({"funding_sources": [{"card": card}]}), "Visa ending 4242", Some("fp")),
        ("link", json!({"country": "US"}), "Link", None),
        ("amazon_pay", json!({"funding": {"card": card}}), "Visa ending 4242", Some("fp")),
        (
            "us_bank_account",
            json!({"last4": "6789", "fingerprint": "b"}),
            "bank account ending 6789",
            Some("b"),
        ),
        ("ideal", json!({"iban_last4": "5264"}), "bank account ending 5264", None),
        ("paypal", json!({"payer_id": "P1"}), "PayPal", Some("P1")),
    ] {
        let fields = json!({"payment_method_details": {"type": kind, kind: details}});
        let payment = seen(fields, json!({}), vec![]).await;
        assert_eq!(
            (payment.paid_with().as_deref(), payment.fingerprint()),
            (Some(words), fingerprint)
        );
    }
}

#[tokio::test]
async fn only_a_transfer_raises_the_question_of_who_pays() {
    for (fields, connect, fee) in [
        (json!({"transfer_group": "g", "on_behalf_of": "acct_1", "transfer": null}), false, false),
        (json!({"application_fee_amount": 30}), false, true),
        (json!({"transfer": "tr_1", "application_fee": null}), true, false),
    ] {
        let payment = seen(fields, json!({}), vec![]).await;
        assert_eq!((payment.connect, payment.platform_fee), (connect, fee));
    }
}

#[tokio::test]
async fn a_refused_expansion_is_replaced_by_direct_reads() {
    let stub = Stub::new(|path, query| {
        if query.contains("expand") {
            return error(403, "", json!({}));
        }
        account(path, &charge(json!({"captured": false})), &json!({"status": "canceled"}), &[])
    })
    .await;
    let reading = stub.stripe.lookup(&scope(KIM), always()).await.unwrap();
    assert_eq!((reading.payments[0].status, gaps(&reading)), (Status::Voided, vec![]));
    assert_eq!(stub.stripe.read(&["ch_1".into()]).await.unwrap().payments, reading.payments);
}

#[tokio::test]
async fn each_missing_permission_is_a_gap_or_a_failure() {
    let (hold, disputed) = (json!({"captured": false}), json!({"disputed": true}));
    for (refused, fields, looked_up, readable) in [
        ("/v1/customers", json!({}), None, true),
        ("/v1/charges", json!({}), None, false),
        ("/v1/customers/", json!({}), Some((Status::Settled, GapKind::OtherSpellings)), true),
        ("/v1/checkout", json!({}), Some((Status::Settled, GapKind::Guests)), true),
        ("/v1/subscriptions", json!({}), Some((Status::Settled, GapKind::Subscriptions)), true),
        ("/v1/refunds", json!({}), Some((Status::Unknown, GapKind::Unread)), false),
        ("/v1/payment_intents", hold, Some((Status::Unknown, GapKind::Unread)), false),
        ("/v1/disputes", disputed, Some((Status::Disputed, GapKind::Unread)), false),
    ] {
        let stub = Stub::new(move |path, _| match path.starts_with(refused) {
            true => error(403, "", json!({"message": format!("Not for {KIM}")})),
            false => account(path, &charge(fields.clone()), &json!({}), &[]),
        })
        .await;
        match (stub.stripe.lookup(&scope(KIM), always()).await, looked_up) {
            (Ok(reading), Some((status, gap))) => {
                assert_eq!((reading.payments[0].status, gaps(&reading)), (status, vec![gap]));
                assert!(!reading.coverage.unwrap().gaps[0].detail.contains(KIM));
            }
            (Err(failure), None) => assert_eq!(failure.kind, ReadFailureKind::PermissionMissing),
            unexpected => panic!("{refused}: {unexpected:?}"),
        }
        assert_eq!(stub.stripe.read(&["ch_1".into()]).await.is_ok(), readable, "{refused}");
    }
}

#[tokio::test]
async fn whatever_the_server_returns_only_the_customers_own_payments_are_kept() {
    let session = |intent: &str, address: &str, customer: Option<&str>| {
        json!({
            "id": format!("cs_{intent}"), "payment_intent": intent, "customer": customer,
            "customer_details": {"email": address}, "client_reference_id": "cart-9",
        })
    };
    let other = |id: &str, intent: &str, customer: Option<&str>| {
        charge(json!({"id": id, "payment_intent": intent, "customer": customer}))
    };
    let stub = Stub::new(move |path, _| match path {
        "/v1/customers/search" => list(&[json!({"id": "cus_lee", "email": format!("{KIM}.au")})]),
        "/v1/checkout/sessions" => list(&[
            session("pi_guest", KIM, None),
            session("pi_record", KIM, Some("cus_lee")),
            session("pi_claimed", KIM, None),
            session("pi_lee", "lee@example.com", None),
        ]),
        "/v1/charges" => list(&[
            charge(json!({})),
            charge(json!({"id": "ch_old", "created": NOON - 1})),
            other("ch_guest", "pi_guest", None),
            other("ch_record", "pi_record", Some("cus_lee")),
            other("ch_claimed", "pi_claimed", Some("cus_lee")),
            other("ch_lee", "pi_lee", None),
        ]),
        _ => plain(path),
    })
    .await;
    let period = Period { since: at(0), until: None };
    let payments = stub.stripe.lookup(&scope(KIM), period).await.unwrap().payments;
    assert_eq!(ids(&payments), ["ch_1", "ch_guest"]);
    assert_eq!((&payments[1].email, &payments[1].order), (&email(KIM), &None));
    assert_eq!(payments[1].reference.as_deref(), Some("cart-9"));
}

#[tokio::test]
async fn a_charge_that_does_not_name_its_customer_belongs_to_the_record_that_listed_it() {
    let mut silent = charge(json!({}));
    silent.as_object_mut().unwrap().remove("customer");
    let stub = Stub::new(move |path, _| account(path, &silent, &json!({}), &[])).await;
    let payments = stub.stripe.lookup(&scope(KIM), always()).await.unwrap().payments;
    assert_eq!(payments[0].customer, Some("cus_kim".into()));
}

#[tokio::test]
async fn a_list_that_never_advances_is_a_gap() {
    let stub = Stub::new(|path, _| match path {
        "/v1/charges" => ok(&json!({"data": [charge(json!({}))], "has_more": true})),
        _ => plain(path),
    })
    .await;
    let reading = stub.stripe.lookup(&scope(KIM), always()).await.unwrap();
    assert_eq!(
        (ids(&reading.payments), gaps(&reading)),
        (vec!["ch_1"], vec![GapKind::Unread, GapKind::Guests])
    );
}

#[tokio::test]
async fn reads_are_retried_only_where_that_can_help() {
    for (reply, tries) in [
        (error(500, "", json!({})), 3),
        (error(429, "", json!({})), 3),
        (error(500, "stripe-should-retry: false\r\n", json!({})), 1),
        (error(400, "stripe-should-retry: true\r\n", json!({})), 3),
        (error(401, "", json!({})), 1),
        (raw(404, "", "no such route"), 1),
        (raw(302, "location: /v1/elsewhere\r\n", ""), 1),
        (raw(200, "", "<html>"), 1),
        (ok(&json!({"id": "cus_other"})), 1),
        (ok(&json!({"id": "cus_kim", "padding": "x".repeat(17 << 20)})), 1),
    ] {
        let stub = Stub::new(move |_, _| reply.clone()).await;
        assert!(stub.stripe.customer(&"cus_kim".into()).await.is_err());
        // On a slow machine the time for retries can run out before their number does.
        assert!((tries.min(2)..=tries).contains(&stub.heads().len()));
        assert!(stub.heads()[0].contains("stripe-version: 2026-12-16.endive\r\n"));
    }
}

#[tokio::test]
async fn an_outage_is_not_met_with_a_request_for_every_payment() {
    let stub = Stub::new(|path, _| match path {
        "/v1/charges" => {
            list(&(0..100).map(|n| charge(json!({"id": format!("ch_{n}")}))).collect::<Vec<_>>())
        }
        "/v1/refunds" => error(503, "stripe-should-retry: false\r\n", json!({})),
        _ => plain(path),
    })
    .await;
    let reading = stub.stripe.lookup(&scope(KIM), always()).await.unwrap();
    // It has given up by the time that it comes to the invoices, which also pass their limit.
    assert_eq!(gaps(&reading), [GapKind::Unread, GapKind::Invoices, GapKind::Invoices]);
    assert_eq!(reading.payments.len(), 100);
    assert!(reading.payments.iter().all(|payment| payment.status == Status::Unknown));
    assert!(stub.heads().len() < 40);
}

#[test]
fn unfit_keys_and_addresses_are_refused_without_being_repeated() {
    let new = |url: &str, key: &str| Stripe::new(&url.parse().unwrap(), key.into(), MINUTE);
    for key in
        ["pk_test_Zq9", "Zq9", "sk_prod_Zq9", "sk_test_", "sk_test_Zq9\r\nx: y", "sk-ant-Zq9"]
    {
        assert!(!new("http://127.0.0.1", key).unwrap_err().message.contains("Zq9"));
    }
    for url in ["http://example.com", "https://kim:Zq9@example.com", "ftp://127.0.0.1"] {
        assert!(!new(url, "sk_test_a").unwrap_err().message.contains("Zq9"));
    }
    for (key, live) in [("rk_live_Zq9", true), (" sk_test_Zq9\n", false)] {
        let stripe = new("http://127.0.0.1", key).unwrap();
        assert_eq!(stripe.is_live(), live);
        assert!(!format!("{stripe:?}").contains("Zq9"));
    }
}
