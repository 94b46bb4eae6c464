//! The bytes of each write, and what each answer proves.

use counterfoil_domain::actions::{Action, VoidInvoiceAction};
use counterfoil_domain::events::{Method, Request, SendOutcome};
use counterfoil_facts::Subject;

use crate::rig::*;

#[tokio::test]
async fn each_write_is_these_bytes_under_its_own_id() {
    let [payment, hold] = [paid("one", DAY), made("hold", Authorized, DAY)];
    let rig = Rig::holding(&[payment.clone(), hold.clone()]).await;
    rig.subscribe("I-SECOND", DAY);
    for (request, path, body, outcome) in [
        (
            rig.refund(&payment, 4900),
            format!("/v2/payments/captures/{}/refund", payment.id),
            format!(
                r#"{{"amount":{{"currency_code":"USD","value":"49.00"}},"custom_id":"{WRITE}"}}"#
            ),
            "refunded",
        ),
        (
            rig.void(&hold),
            format!("/v2/payments/authorizations/{}/void", hold.id),
            String::new(),
            "voided",
        ),
        (
            rig.cancel("I-SECOND", false),
            "/v1/billing/subscriptions/I-SECOND/cancel".into(),
            format!(r#"{{"reason":"Duplicate subscription ({WRITE})"}}"#),
            "cancelled",
        ),
    ] {
        assert_eq!((&request.path, &request.body), (&path, &body));
        // The second is a resend.
        for _ in 0..2 {
            let sent = rig.paypal.send(&request, &WRITE.into()).await;
            assert_eq!((verdict(&sent.outcome), sent.request_id.is_some()), (outcome, true));
            let [arrived] = &rig.tap.take_of(&path)[..] else { panic!("{path}") };
            assert_eq!(arrived.body, body);
            assert_eq!(arrived.headers["paypal-request-id"], WRITE);
            assert_eq!(arrived.headers["content-length"], body.len().to_string());
        }
    }
    assert_eq!(rig.ledger.refunds().unwrap().len(), 1);
    assert_eq!(rig.ledger.voids().unwrap(), [hold.id]);
    assert_eq!(rig.ledger.cancellations().unwrap(), [Subject::from("I-SECOND")]);
}

#[tokio::test]
async fn currencies_without_decimals_are_sent_whole() {
    for (amount, currency, value) in
        [(490_000, "huf", "4900"), (30_000, "twd", "300"), (500, "jpy", "500")]
    {
        let payment = of(money(amount, currency), paid("one", DAY));
        let rig = Rig::holding(std::slice::from_ref(&payment)).await;
        let request = rig.refund(&payment, amount);
        assert!(request.body.contains(&format!(r#""value":"{value}""#)), "{}", request.body);
        assert_eq!(verdict(&rig.send(&request).await), "refunded");
        let read = rig.lookup(KIM).await.payments.remove(0);
        assert_eq!((read.money(), read.refunded()), (payment.money(), amount));
    }
}

#[tokio::test]
async fn any_other_request_is_refused_unsent() {
    let payment = paid("one", DAY);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    let refund = rig.refund(&payment, 900);
    let with_body = |body: &str| Request { body: body.into(), ..refund.clone() };
    let (invoice, subscription, keeps) = ("in_1".into(), "I-A".into(), "I-B".into());
    let void_invoice = Action::VoidInvoice(VoidInvoiceAction { invoice, subscription, keeps });
    for request in [
        rig.refund(&of(money(490_000, "huf"), payment.clone()), 49_050),
        rig.refund(&payment, 0),
        rig.refund(&payment, -900),
        rig.refund(&Payment { id: "ch_1".into(), ..payment.clone() }, 900),
        rig.cancel("I-SECOND", true),
        rig.cancel("sub_1", false),
        rig.prepare(void_invoice, payment.money()),
        with_body(""),
        with_body("{}"),
        with_body(&refund.body.replace(WRITE, "wr_other")),
        with_body(&refund.body.replace(r#""custom_id""#, r#""note_to_payer":"x","custom_id""#)),
        Request { method: Method::Delete, ..refund.clone() },
        Request { path: refund.path.replace("refund", "capture"), ..refund.clone() },
        Request { path: format!("/v1/..{}", refund.path), ..refund.clone() },
    ] {
        assert_eq!(verdict(&rig.send(&request).await), "refused", "{request:?}");
    }
    assert!(rig.tap.take().is_empty());
}

#[tokio::test]
async fn only_paypals_own_refusal_says_that_an_attempt_did_nothing() {
    let payment = paid("one", DAY);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    let unprocessable = |issue| error("UNPROCESSABLE_ENTITY", issue);
    let made = |fields: Value| {
        let mut refund = json!({"id": "1JU08902781691411", "status": "COMPLETED"});
        refund.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        refund
    };
    let up = json!([{"rel": "up", "href": "/v2/payments/captures/2GG279541U471931P"}]);
    for (status, answer, expected) in [
        (400, error("INVALID_REQUEST", "INVALID_PARAMETER_SYNTAX"), "refused"),
        (401, json!({"error": "invalid_token"}), "refused for now"),
        (403, error("NOT_AUTHORIZED", "PERMISSION_DENIED"), "forbidden"),
        (404, error("RESOURCE_NOT_FOUND", "INVALID_RESOURCE_ID"), "refused"),
        (409, error("RESOURCE_CONFLICT", "PREVIOUS_REQUEST_IN_PROGRESS"), "unknown"),
        (422, unprocessable("PREVIOUS_REQUEST_IN_PROGRESS"), "unknown"),
        (422, unprocessable("CAPTURE_FULLY_REFUNDED"), "refused"),
        (422, unprocessable("REFUND_FAILED_INSUFFICIENT_FUNDS"), "refused"),
        (429, json!({"name": "RATE_LIMIT_REACHED"}), "refused for now"),
        (500, json!({"name": "INTERNAL_SERVER_ERROR"}), "unknown"),
        (403, json!("<h1>Blocked</h1>"), "unknown"),
        (429, json!({}), "unknown"),
        (307, Value::Null, "unknown"),
        (201, json!("<h1>Welcome</h1>"), "unknown"),
        (202, made(json!({})), "unknown"),
        (201, made(json!({})), "refunded"),
        (200, made(json!({"status": "PENDING"})), "refunded"),
        (201, made(json!({"amount": {"currency_code": "USD", "value": "8.00"}})), "unknown"),
        (201, made(json!({"amount": {"currency_code": "EUR", "value": "9.00"}})), "unknown"),
        (201, made(json!({"custom_id": "wr_other"})), "unknown"),
        (201, made(json!({"links": up})), "unknown"),
    ] {
        rig.tap.stop_editing();
        rig.tap.answer("/refund", status, answer.clone());
        let outcome = rig.send(&rig.refund(&payment, 900)).await;
        assert_eq!(verdict(&outcome), expected, "{status} {answer}");
        assert_eq!(rig.tap.take_of("/refund").len(), 1);
    }
}

#[tokio::test]
async fn whatever_the_fault_a_resend_leaves_one_refund() {
    for (fault, first, made) in [
        (Fault::LoseReply, "unknown", 1),
        (Fault::DropBeforeCommit, "unknown", 0),
        (Fault::Html502BeforeCommit, "unknown", 0),
        (Fault::Html502AfterCommit, "unknown", 1),
        (Fault::Stored500BeforeCommit, "unknown", 0),
        (Fault::Stored500AfterCommit, "unknown", 1),
        (Fault::RateLimited, "refused for now", 0),
        (Fault::KeyRefused, "refused for now", 0),
        (Fault::RefundPending, "refunded", 1),
        (Fault::StallBeforeCommit { ms: 1 }, "refunded", 1),
    ] {
        let payment = paid("one", DAY);
        let mut rig = Rig::holding(std::slice::from_ref(&payment)).await;
        rig.paypal = client(rig.server.url());
        rig.ledger.inject(fault, 1).unwrap();
        let request = rig.refund(&payment, 900);
        let outcome = rig.send(&request).await;
        assert_eq!(
            (verdict(&outcome), rig.ledger.refunds().unwrap().len()),
            (first, made),
            "{fault}"
        );
        let SendOutcome::Refunded { refund } = rig.send(&request).await else { panic!("{fault}") };
        assert_eq!(refund.status == RefundStatus::Pending, fault == Fault::RefundPending);
        assert_eq!(rig.read(&payment).await.refunds, [refund]);
    }
}

#[tokio::test]
async fn a_refusal_that_our_first_try_caused_never_speaks_for_that_try() {
    let [payment, hold] = [paid("one", DAY), made("hold", Authorized, DAY)];
    let rig = Rig::holding(&[payment.clone(), hold.clone()]).await;
    rig.subscribe("I-SECOND", DAY);
    let cancel = rig.cancel("I-SECOND", false);
    // As if PayPal kept neither keys nor the reason.
    rig.tap.edit("I-SECOND", |it| {
        it.answer.as_object_mut().map(|fields| fields.remove("status_change_note"));
    });
    for request in [&rig.refund(&payment, 4900), &rig.void(&hold), &cancel] {
        assert!(rig.send(request).await.receipt().is_some());
        rig.ledger.forget_keys().unwrap();
        assert_eq!(verdict(&rig.send(request).await), "refused", "{request:?}");
    }
    rig.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    assert_eq!(verdict(&rig.send(&cancel).await), "unknown");
}

#[tokio::test]
async fn a_pause_that_paypal_asks_for_is_passed_on() {
    let payment = paid("one", DAY);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    rig.ledger.inject(Fault::RateLimited, 1).unwrap();
    rig.tap.edit("/refund", |it| drop(it.answer_headers.insert("retry-after", 7.into())));
    let outcome = rig.send(&rig.refund(&payment, 900)).await;
    assert!(matches!(outcome, SendOutcome::Refused { retry_after: Some(7), .. }), "{outcome:?}");
}
