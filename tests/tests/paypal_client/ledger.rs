//! The practice ledger's PayPal side: its seed, and its file.

use counterfoil_facts::findings::{FindingKind, Strength, diagnose};
use counterfoil_practice::ledger::{self, KEY};
use counterfoil_practice::paypal::{self, Ledger, PAID_TWICE};
use counterfoil_stripe::Stripe;
use tempfile::TempDir;

use crate::rig::*;

#[tokio::test]
async fn a_home_with_no_paypal_file_gets_one_order_paid_in_two_places() {
    let home = TempDir::new().unwrap();
    let at_stripe = ledger::Ledger::open(&home.path().join("ledger.db")).unwrap();
    let open = || Ledger::open_seeded(&home.path().join(paypal::FILE), &at_stripe).unwrap();
    open().shift_clock(DAY).unwrap();
    let servers = (at_stripe.serve(0).await.unwrap(), open().serve(0).await.unwrap());
    let stripe = Stripe::new(servers.0.url(), KEY.into(), MINUTE).unwrap();
    let hers = scope(PAID_TWICE);
    let mut payments = stripe.lookup(&hers, recent()).await.unwrap().payments;
    let at_paypal = client(servers.1.url()).lookup(&hers, recent()).await.unwrap().payments;
    payments.extend(at_paypal.into_iter().map(|it| Payment { account: "paypal".into(), ..it }));
    assert_eq!(ids(&payments), ids(&paypal::paid_twice(ago(DAY)).unwrap()));
    let finding = diagnose(&payments, &[]).remove(0);
    assert_eq!((finding.kind, finding.strength), (FindingKind::SettledTwice, Strength::Strong));

    let empty = home.path().join("empty.db");
    Ledger::open(&empty).unwrap();
    assert_eq!(Ledger::open_seeded(&empty, &at_stripe).unwrap().refunds().unwrap(), []);
}

#[tokio::test]
async fn two_servers_on_one_file_share_payments_keys_and_faults() {
    let payment = paid("one", DAY);
    let rig = Rig::holding(std::slice::from_ref(&payment)).await;
    let other = Ledger::open(&rig.folder.path().join(paypal::FILE)).unwrap();
    let server = other.serve(0).await.unwrap();
    let request = rig.refund(&payment, 900);
    rig.ledger.inject(Fault::LoseReply, 1).unwrap();
    let lost = client(server.url()).send(&request, &WRITE.into()).await;
    assert_eq!(
        (verdict(&lost.outcome), verdict(&rig.send(&request).await)),
        ("unknown", "refunded")
    );
    assert_eq!(other.refunds().unwrap().len(), 1);
}
