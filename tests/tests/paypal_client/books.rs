//! A period's refunds, for the finance file.

use counterfoil_facts::payments::Booking;

use crate::rig::*;

#[tokio::test]
async fn each_refund_comes_with_its_write_and_what_left_the_balance() {
    let done = RefundStatus::Succeeded;
    let all = [
        refunded(paid("before the period", 50 * DAY), 4900, done),
        refunded(of(money(5000, "eur"), paid("converted", 35 * DAY)), 5000, done),
        refunded(by(LEE, paid("failed", 3 * DAY)), 1000, RefundStatus::Failed),
        paid("ours", DAY),
    ];
    let rig = Rig::holding(&all).await;
    rig.send(&rig.refund(&all[3], 4900)).await;
    let booked = rig.paypal.refunds(since(40 * DAY)).await.unwrap();
    let [converted, failed, ours] = &booked[..] else { panic!("{booked:?}") };
    assert_eq!((&converted.refund, converted.currency), (&all[1].refunds[0], Currency::EUR));
    let at = converted.refund.created;
    assert_eq!(converted.paid_out, Some(Booking { at, money: money(5390, "usd"), fee: 0 }));
    assert_eq!(failed.refund, all[2].refunds[0]);
    assert_eq!(ours.refund.write, Some(WRITE.into()));
    let at = ours.refund.created;
    assert_eq!(ours.paid_out, Some(Booking { at, money: money(4900, "usd"), fee: -98 }));
}

#[tokio::test]
async fn a_period_that_is_over_is_whole_or_fails() {
    let rig = Rig::holding(&[refunded(paid("one", 2 * DAY), 900, RefundStatus::Succeeded)]).await;
    let count = async |since, until| {
        let booked = rig.paypal.refunds(Period { since, until }).await;
        booked.map(|all| all.len()).map_err(|failure| failure.message)
    };
    let start = ago(9 * DAY);
    rig.ledger.set_lag(3 * HOUR).unwrap();
    assert_eq!(count(start, Some(ago(4 * HOUR))).await, Ok(1));
    assert!(count(start, Some(ago(HOUR))).await.unwrap_err().contains("could be short"));
    assert_eq!(count(start, None).await, Ok(1));
    assert_eq!(count(start, Some(start.plus(10 * DAY))).await, Ok(1));
    assert_eq!(count(Time::default(), None).await, Ok(1));
    assert!(count(ago(1200 * DAY), None).await.unwrap_err().contains("three years"));
    rig.ledger.set_lag(5 * HOUR).unwrap();
    assert!(count(start, None).await.unwrap_err().contains("could be short"));
    rig.ledger.set_lag(HOUR).unwrap();
    rig.tap.answer("/refunds/", 503, json!({}));
    assert!(count(start, None).await.is_err());
}
