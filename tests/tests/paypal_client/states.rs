//! What one payment is read as.

use counterfoil_facts::payments::Card;
use counterfoil_paypal::{PayPal, Settings};
use counterfoil_practice::paypal::{self, SECRET};

use crate::rig::*;

#[tokio::test]
async fn a_lookup_and_a_read_give_back_each_payment_as_it_is() {
    let card = Card { brand: "visa".into(), last4: "4242".into(), fingerprint: None, wallet: None };
    let all = [
        made("expired", Expired, 40 * DAY),
        made("hold", Authorized, 12 * DAY),
        made("voided", Voided, 11 * DAY),
        made("processing", Processing, 10 * DAY),
        made("failed", Failed, 9 * DAY),
        made("new to us", Unknown, 8 * DAY),
        refunded(paid("partly", 7 * DAY), 900, RefundStatus::Succeeded),
        refunded(paid("wholly", 6 * DAY), 4900, RefundStatus::Succeeded),
        refunded(paid("refund failed", 5 * DAY), 4900, RefundStatus::Failed),
        Payment { card: Some(card), method: Some("card".into()), ..paid("guest", 4 * DAY) },
        Payment {
            order: Some("1042".into()),
            order_is_shared: true,
            reference: Some("77".into()),
            description: Some("Desk lamp".into()),
            statement: Some("PAYPAL *SHOP".into()),
            ..paid("described", 3 * DAY)
        },
    ];
    let rig = Rig::holding(&all).await;
    let reading = rig.lookup(KIM).await;
    assert_eq!((&reading.payments[..], gaps(&reading)), (&all[..], vec![]));
    for payment in &all {
        assert_eq!(rig.read(payment).await, *payment);
    }
}

#[tokio::test]
async fn each_of_paypals_words_has_its_state() {
    let [capture, hold] = [paid("capture", DAY), made("hold", Authorized, DAY)];
    let rig = Rig::holding(&[capture.clone(), hold.clone()]).await;
    for (payment, status, reason, state, captured) in [
        (&capture, "PENDING", "PENDING_REVIEW", Processing, 0),
        (&capture, "PENDING", "CHARGEBACK", Disputed, 4900),
        (&capture, "PENDING", "BUYER_COMPLAINT", Disputed, 4900),
        (&capture, "FAILED", "OTHER", Failed, 0),
        (&capture, "REFUNDED", "OTHER", Unknown, 4900),
        (&capture, "PARTIALLY_REFUNDED", "OTHER", Unknown, 4900),
        (&hold, "EXPIRED", "OTHER", Expired, 0),
        (&hold, "PENDING", "PENDING_REVIEW", Processing, 0),
        (&hold, "DENIED", "OTHER", Failed, 0),
        (&hold, "PARTIALLY_CAPTURED", "OTHER", Unknown, 0),
        // With no capture to be found.
        (&hold, "CAPTURED", "OTHER", Unknown, 0),
    ] {
        rig.tap.stop_editing();
        rig.tap.edit(payment.id.as_str(), move |it| {
            it.answer["status"] = status.into();
            it.answer["status_details"] = json!({"reason": reason});
        });
        let read = rig.read(payment).await;
        assert_eq!((read.status, read.captured), (state, captured), "{status} {reason}");
        assert_eq!(read.cautions == [Caution::RefundsUnlisted], status.contains("REFUNDED"));
    }
}

#[tokio::test]
async fn a_dispute_decides_the_state_until_the_merchant_has_won() {
    let payment = paid("disputed", DAY);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    for (status, state, has_taken_the_money) in [
        ("warning_needs_response", Disputed, false),
        ("warning_under_review", Disputed, false),
        ("warning_closed", Settled, false),
        ("needs_response", Disputed, true),
        ("under_review", Disputed, true),
        ("won", Settled, false),
        ("lost", Disputed, true),
    ] {
        rig.ledger
            .put_dispute(&payment.id, &Dispute::new("PP-D-1".into(), status.into(), 4900))
            .unwrap();
        for read in [rig.read(&payment).await, rig.lookup(KIM).await.payments.remove(0)] {
            let [dispute] = &read.disputes[..] else { panic!("{read:?}") };
            assert_eq!((read.status, dispute.status.as_str()), (state, status));
            assert_eq!(dispute.has_taken_the_money(), has_taken_the_money, "{status}");
            assert!(!read.is_only_queried() && read.cautions.is_empty(), "{read:?}");
        }
    }
    rig.tap.edit("disputes/PP-D-1", |it| {
        it.answer["dispute_outcome"]["outcome_code"] = "NONE".into();
        it.answer["reason"] = "PAYMENT_BY_OTHER_MEANS".into();
    });
    let dispute = rig.read(&payment).await.disputes.remove(0);
    assert_eq!((dispute.open, dispute.reason.as_deref()), (true, Some("duplicate")));
}

#[tokio::test]
async fn unread_disputes_are_a_gap_in_a_lookup_and_fail_a_read() {
    let payment = paid("one", DAY);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    rig.ledger.withhold("disputes/read-seller").unwrap();
    let reading = rig.lookup(KIM).await;
    assert_eq!(
        (ids(&reading.payments), gaps(&reading)),
        (vec![&payment.id], vec![GapKind::Unread])
    );
    let failure = rig.paypal.read_to_send(&[payment.id]).await.unwrap_err();
    assert_eq!(failure.kind, ReadFailureKind::PermissionMissing);
}

#[tokio::test]
async fn a_captured_hold_is_one_payment_unless_it_is_asked_for() {
    let hold = made("hold", Authorized, DAY);
    let rig = Rig::holding(std::slice::from_ref(&hold)).await;
    assert_eq!(rig.lookup(KIM).await.payments, std::slice::from_ref(&hold));
    let capture = rig.ledger.capture(&hold.id).unwrap();
    let told = |reading: Reading| {
        let mut told: Vec<_> =
            reading.payments.into_iter().map(|it| (it.also_known_as, it.id, it.status)).collect();
        told.sort_by_key(|it| it.0.clone());
        told
    };
    let both = [(None, hold.id.clone(), Settled), (Some(hold.id.clone()), capture, Settled)];
    // The first has only the hold's row, and the second has the capture's too.
    for client in [rig.paypal.clone(), rig.new_client()] {
        assert_eq!(told(client.lookup(&scope(KIM), recent()).await.unwrap()), both[1..]);
        let seen = Scope { seen: vec![hold.id.clone()], ..scope(KIM) };
        assert_eq!(told(client.lookup(&seen, recent()).await.unwrap()), both);
    }
    assert_eq!(told(rig.new_client().read(std::slice::from_ref(&hold.id)).await.unwrap()), both);
}

#[tokio::test]
async fn refunds_that_no_order_lists_come_from_the_search_once_it_has_them() {
    let no_order = Payment { intent: None, ..paid("no order", DAY) };
    let silent_order = Payment { cautions: vec![Caution::RefundsUnlisted], ..paid("silent", DAY) };
    for (payment, amount, state) in [
        (&no_order, 4900, Refunded),
        (&no_order, 900, PartlyRefunded),
        (&silent_order, 4900, Refunded),
    ] {
        let rig = Rig::holding(std::slice::from_ref(payment)).await;
        rig.ledger.set_lag(3 * HOUR).unwrap();
        assert_eq!(verdict(&rig.send(&rig.refund(payment, amount)).await), "refunded");
        let elsewhere = rig.read(payment).await;
        assert_eq!(
            (elsewhere.status, elsewhere.cautions),
            (Unknown, vec![Caution::RefundsUnlisted])
        );
        // The client that made it knows its id.
        assert_eq!(rig.lookup(KIM).await.payments[0].status, state);
        rig.ledger.shift_clock(3 * HOUR).unwrap();
        let later = rig.read(payment).await;
        assert_eq!((later.status, &later.email), (state, &payment.email));
        assert_eq!(later.refunds[0].write, Some(WRITE.into()));
    }
}

#[tokio::test]
async fn a_list_that_lacks_an_earlier_refund_leaves_the_state_unknown() {
    let once = refunded(paid("twice", 2 * HOUR), 900, RefundStatus::Succeeded);
    let payment = refunded(once, 500, RefundStatus::Succeeded);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    rig.ledger.set_lag(3 * HOUR).unwrap();
    assert_eq!(rig.read(&payment).await, payment);
    rig.tap.edit("/orders/", |it| {
        it.answer["purchase_units"][0]["payments"]["refunds"].as_array_mut().unwrap().remove(0);
    });
    assert_eq!(rig.read(&payment).await.status, Unknown);
}

#[tokio::test]
async fn two_captures_of_one_order_keep_their_own_refunds() {
    let first = Payment { reference: Some("1042".into()), ..paid("first", 2 * DAY) };
    let second = Payment { intent: first.intent.clone(), ..paid("second", DAY) };
    let first = refunded(first, 4900, RefundStatus::Succeeded);
    let rig = Rig::holding(&[first.clone(), second.clone()]).await;
    // The refund inherits the order's `custom_id`, which is no write's id.
    assert_eq!(rig.read(&first).await.refunds, first.refunds);
    assert_eq!(rig.read(&second).await.refunds, []);
}

#[tokio::test]
async fn a_row_that_payments_does_not_know_is_shown_as_listed_only() {
    let old = Payment { intent: None, cautions: vec![Caution::ListedOnly], ..paid("old", 2 * DAY) };
    let old = refunded(old, 900, RefundStatus::Succeeded);
    let rig = Rig::holding(std::slice::from_ref(&old)).await;
    assert_eq!(rig.lookup(KIM).await.payments, std::slice::from_ref(&old));
    assert_eq!(rig.read(&old).await, old);
}

#[tokio::test]
async fn an_id_of_another_shape_is_missing_without_a_request() {
    let rig = Rig::holding(&[]).await;
    let odd = ["ch_3abc", "", "..", "5ty05013rg002845m", "5TY05013RG002845/", "I-BW452GLLEP1G"];
    let odd = odd.map(PaymentId::from);
    assert_eq!(rig.paypal.read(&odd).await.unwrap().missing, odd);
    let none = rig.paypal.read_subscriptions(&["sub_1".into(), "I-../x".into()]).await.unwrap();
    assert!(none.subscriptions.is_empty() && rig.tap.take().is_empty());
    let absent = [PaymentId::from(paypal::id("absent"))];
    assert_eq!(rig.paypal.read(&absent).await.unwrap().missing, absent);
}

#[tokio::test]
async fn decimals_become_stripes_units_or_are_refused() {
    let payment = paid("one", DAY);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    for (value, currency, units) in [
        ("10.99", "USD", Some(1099)),
        ("10.0", "USD", Some(1000)),
        (".29", "EUR", Some(29)),
        ("1.250", "USD", Some(125)),
        ("9007199254740.93", "USD", Some(900_719_925_474_093)),
        ("500", "JPY", Some(500)),
        ("500.00", "JPY", Some(500)),
        ("4900", "HUF", Some(490_000)),
        ("300", "TWD", Some(30_000)),
        ("1.005", "USD", None),
        ("500.5", "JPY", None),
        ("1,250.00", "USD", None),
        ("1e3", "USD", None),
        ("-5.00", "USD", None),
        (".", "USD", None),
        ("99999999999999999999", "USD", None),
        ("5.00", "DOLLARS", None),
    ] {
        rig.tap.stop_editing();
        let amount = json!({"currency_code": currency, "value": value});
        rig.tap.edit("/captures/", move |it| it.answer["amount"] = amount.clone());
        let read = rig.paypal.read(std::slice::from_ref(&payment.id)).await.ok();
        let expected = units.map(|units| money(units, currency));
        assert_eq!(read.map(|it| it.payments[0].money()), expected, "{value} {currency}");
    }
}

#[tokio::test]
async fn an_order_number_is_shared_only_behind_the_configured_prefix() {
    for (prefix, invoice_id, order, is_shared) in [
        (Some("SHOP-"), "shop-1042", "1042", true),
        (Some("SHOP-"), "WC-1042", "WC-1042", false),
        (Some("SHOP-"), "SHOP-", "SHOP-", false),
        (Some("SHOP-"), "SHOPé1", "SHOPé1", false),
        (Some(" "), "1042", "1042", false),
        (None, "SHOP-1042", "SHOP-1042", false),
    ] {
        let reference = Some("pcp_customer_9".into());
        let payment = Payment { order: Some(invoice_id.into()), reference, ..paid("one", DAY) };
        let rig = Rig::holding(std::slice::from_ref(&payment)).await;
        let invoice_prefix = prefix.map(Into::into);
        let settings = Settings { invoice_prefix, live: true, ..settings(&rig.tap.url) };
        let client = PayPal::new(settings, SECRET.into()).unwrap();
        let read = client.read(&[payment.id]).await.unwrap().payments.remove(0);
        assert_eq!((read.order.as_deref(), read.order_is_shared), (Some(order), is_shared));
        assert_eq!((read.reference, read.live), (None, true));
    }
}
