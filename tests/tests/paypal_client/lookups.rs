//! Whose payments a lookup gives, and which rows are none.

use counterfoil_facts::payments::{Hints, ProviderKind, SuggestionReason};
use counterfoil_practice::paypal;

use crate::rig::*;

/// Kim's, put on the first page of the newest window.
fn add_row(rig: &Rig, code: &str, value: &str, refers_to: &str) {
    let row = json!({
        "transaction_info": {
            "transaction_id": paypal::id(code), "transaction_event_code": code,
            "transaction_status": "S", "transaction_initiation_date": ago(HOUR),
            "transaction_amount": {"currency_code": "USD", "value": value},
            "paypal_reference_id": refers_to,
        },
        "payer_info": {"email_address": KIM},
    });
    rig.tap.edit(SEARCH, move |it| {
        it.answer["transaction_details"].as_array_mut().unwrap().push(row.clone());
    });
}

#[tokio::test]
async fn only_the_customers_own_rows_come_out_or_are_read() {
    let all = [
        paid("too old", 130 * DAY),
        by("KIM@Example.COM", paid("own", 5 * DAY)),
        by(LEE, paid("linked", 4 * DAY)),
        by(LEE, paid("stranger", 3 * DAY)),
        by("kim@work.example", paid("hinted", 2 * DAY)),
        by("kim@work.example", made("hinted failure", Failed, 2 * DAY)),
        Payment { email: None, ..paid("nameless", DAY) },
    ];
    let rig = Rig::holding(&all).await;
    let hints = Hints { addresses: vec![email("Kim@work.example")], ..Hints::default() };
    let payments = vec![all[2].id.clone(), "ch_1".into()];
    let scope = Scope { payments, hints, ..scope(KIM) };
    let reading = rig.paypal.lookup(&scope, recent()).await.unwrap();
    assert_eq!(reading.payments, all[1..3]);
    assert_eq!(reading.missing, [PaymentId::from("ch_1")]);
    let [suggestion] = &reading.suggestions[..] else { panic!("{reading:?}") };
    assert_eq!(
        (&suggestion.payment, suggestion.reason),
        (&all[4].id, SuggestionReason::NamedAddress)
    );
    assert_eq!(rig.tap.take_of("/captures/").len(), 2);
    let told = format!("{reading:?} {:?}", rig.paypal);
    assert!(!told.contains(all[3].id.as_str()) && !told.contains(all[6].id.as_str()));
}

#[tokio::test]
async fn fees_conversions_and_the_merchants_own_spending_are_no_payments() {
    let payment = of(money(4900, "eur"), paid("in euros", DAY));
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    for (code, value) in [
        ("T0006", "-20.00"),
        ("T1300", "-20.00"),
        ("T1107", "20.00"),
        ("T0106", "-15.00"),
        ("T1501", "-49.00"),
        ("T2102", "49.00"),
        ("T1111", "49.00"),
        ("T1301", "49.00"),
    ] {
        add_row(&rig, code, value, payment.id.as_str());
    }
    let reading = rig.lookup(KIM).await;
    // The dollars that the merchant got are on no statement of the customer's.
    assert_eq!((gaps(&reading), reading.payments), (vec![], vec![payment]));
}

#[tokio::test]
async fn a_reversal_that_nothing_explains_leaves_the_state_unknown() {
    let payment = paid("reversed", DAY);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    add_row(&rig, "T1106", "-49.00", payment.id.as_str());
    let read = rig.lookup(KIM).await.payments.remove(0);
    assert_eq!((read.status, read.cautions), (Unknown, vec![Caution::RefundsUnlisted]));
}

#[tokio::test]
async fn a_garbled_row_is_a_gap_for_its_own_customer_alone() {
    let rig = Rig::holding(&[by(LEE, paid("lee's", DAY))]).await;
    add_row(&rig, "T0006", "forty-nine", "");
    assert_eq!(gaps(&rig.lookup(KIM).await), [GapKind::Unread]);
    let reading = rig.lookup(LEE).await;
    assert_eq!((gaps(&reading), reading.payments.len()), (vec![], 1));
}

#[tokio::test]
async fn a_payment_that_cannot_be_read_is_a_gap_and_hides_no_other() {
    let all = [paid("first", 2 * DAY), paid("second", DAY)];
    for part in [all[0].id.as_str(), all[0].intent.as_deref().unwrap()] {
        // The last is a gateway's, and so does not say that there is no such thing.
        for (status, answer) in [(500, json!({})), (200, json!({})), (404, json!("<h1>No</h1>"))] {
            let rig = Rig::holding(&all).await;
            rig.tap.answer(part, status, answer);
            let reading = rig.lookup(KIM).await;
            assert_eq!((&reading.payments[..], gaps(&reading)), (&all[1..], vec![GapKind::Unread]));
        }
    }
}

#[tokio::test]
async fn twins_are_anyones_payments_for_the_same_order_and_cost_nothing_otherwise() {
    let for_order = |order: &str, payment| Payment {
        order: Some(order.into()),
        order_is_shared: true,
        ..by(LEE, payment)
    };
    let all = [
        for_order("1042", paid("twin", DAY)),
        for_order("1043", paid("another order", DAY)),
        for_order("1042", of(money(4800, "usd"), paid("another amount", DAY))),
        for_order("1042", paid("another month", 30 * DAY)),
    ];
    let rig = Rig::holding(&all).await;
    let at_stripe = |order: &str| Payment {
        id: "ch_1".into(),
        provider: ProviderKind::Stripe,
        order: Some(order.into()),
        ..paid("by card", DAY + 4 * MINUTE)
    };
    assert_eq!(rig.lookup(KIM).await.payments, []);
    rig.tap.take();
    assert_eq!(rig.paypal.twins(&[at_stripe("2000")]).await.unwrap(), []);
    assert!(rig.tap.take().is_empty());
    assert_eq!(rig.paypal.twins(&[at_stripe("1042")]).await.unwrap(), all[..1]);
    rig.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    assert!(rig.paypal.twins(&[at_stripe("1042")]).await.is_err());
}

#[tokio::test]
async fn subscriptions_come_from_their_payments() {
    let rig = Rig::holding(&[]).await;
    let (first, second) = (rig.subscribe("I-FIRST", 9 * DAY), rig.subscribe("I-SECOND", 8 * DAY));
    let reading = rig.lookup(KIM).await;
    assert_eq!(reading.payments, [first.1, second.1.clone()]);
    assert_eq!(reading.coverage.unwrap().subscriptions, [first.0, second.0]);
    assert_eq!(rig.read(&second.1).await, second.1);
    for (word, status, is_billing) in [
        ("ACTIVE", "active", true),
        ("SUSPENDED", "paused", false),
        ("CANCELLED", "canceled", false),
        ("EXPIRED", "canceled", false),
        ("APPROVED", "incomplete", false),
        ("NEW", "unknown", false),
    ] {
        rig.tap.edit("I-SECOND", move |it| it.answer["status"] = word.into());
        let read = rig.lookup(KIM).await.coverage.unwrap().subscriptions.remove(1);
        assert_eq!((read.status.as_str(), read.is_billing()), (status, is_billing));
    }
    rig.ledger.withhold("subscriptions").unwrap();
    let reading = rig.lookup(KIM).await;
    assert_eq!((reading.payments.len(), gaps(&reading)), (2, vec![GapKind::Subscriptions]));
}
