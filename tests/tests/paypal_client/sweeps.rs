//! A sweep lists from rows alone, and reads only look-alikes.

use counterfoil_facts::sweep::{Listed, Owner};
use counterfoil_ports::Sweeper;
use counterfoil_practice::paypal;

use crate::rig::*;

async fn all_of(sweeper: &mut dyn Sweeper) -> Vec<Listed> {
    let mut listed = Vec::new();
    while let Some(page) = sweeper.next_page().await.unwrap() {
        listed.extend(page);
    }
    listed
}

#[tokio::test]
async fn rows_fold_into_payments_across_windows_with_no_other_request() {
    let mut returned = refunded(paid("returned", 50 * DAY), 4900, RefundStatus::Succeeded);
    returned.refunds[0].created = ago(2 * DAY);
    let all = [
        made("hold", Authorized, 2 * DAY),
        made("voided", Voided, 3 * DAY),
        Payment { also_known_as: Some(paypal::id("its hold").into()), ..paid("captured", 4 * DAY) },
        of(money(4900, "eur"), paid("converted", 5 * DAY)),
        made("declined", Failed, 6 * DAY),
        paid("on the edge of two windows", 32 * DAY),
        made("expired", Expired, 40 * DAY),
        returned,
    ];
    let rig = Rig::holding(&all).await;
    let period = Period { since: ago(60 * DAY), until: Some(ago(DAY)) };
    let mut sweeper = rig.paypal.sweep(period).await;
    let listed: Vec<_> = all_of(&mut *sweeper).await.into_iter().map(|it| it.payment).collect();
    assert_eq!(listed, all.map(|it| Payment { intent: None, ..it }));
    assert_eq!(sweeper.gaps(), Vec::<String>::new());
    assert!(rig.tap.take_of("/v2/").is_empty());
}

#[tokio::test]
async fn look_alikes_are_read_in_full_with_their_subscriptions() {
    let [disputed, hold] = [paid("disputed", 3 * DAY), made("hold", Authorized, 2 * DAY)];
    let rig = Rig::holding(&[disputed.clone(), hold.clone()]).await;
    let both = [rig.subscribe("I-FIRST", 9 * DAY), rig.subscribe("I-SECOND", 8 * DAY)];
    rig.ledger.set_lag(3 * HOUR).unwrap();
    let mut sweeper = rig.paypal.sweep(since(10 * DAY)).await;
    let mut listed = all_of(&mut *sweeper).await;
    assert_eq!(sweeper.subscribers(), [&Owner::Address(KIM.into())]);
    let dispute = Dispute::new("PP-D-1".into(), "needs_response".into(), 4900);
    rig.ledger.put_dispute(&disputed.id, &dispute).unwrap();
    let capture = rig.ledger.capture(&hold.id).unwrap();
    listed.reverse();
    let subscriptions = sweeper.complete(&mut listed, 4).await.unwrap();
    assert_eq!(subscriptions, both.clone().map(|it| it.0));
    assert_eq!(listed[1].payment, both[1].1);
    assert_eq!((listed[2].payment.status, &listed[3].payment.id), (Disputed, &capture));
    let [lag] = &sweeper.gaps()[..] else { panic!() };
    assert!(lag.contains("listed payments only up to"), "{lag}");
}
