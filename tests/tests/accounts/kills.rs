//! The binary is killed around a refund at PayPal, which goes on without it.

use std::time::Duration;

use counterfoil_facts::payments::Payment;
use counterfoil_practice::ledger::Fault;
use counterfoil_tests::office::{AGENT, crash, id, wait_until};
use serde_json::Value;

use crate::shop::{Shop, billed_to, by_card, with_paypal};

fn sends(shop: &Shop) -> usize {
    shop.paypal.requests().iter().filter(|request| request.path.ends_with("/refund")).count()
}

fn finish(shop: &Shop, write: &Value) {
    wait_until("the refund is confirmed", || {
        shop.approve(AGENT, write);
        shop.by(AGENT, &["write", "reconcile"]);
        shop.agent(&["write", "show", &id(write)])["state"] == "confirmed"
    });
}

#[test]
fn killed_with_the_request_at_paypal_before_it_acts_and_after() {
    for stall in [Fault::StallBeforeCommit { ms: 1500 }, Fault::StallAfterCommit { ms: 1500 }] {
        let shop = Shop::paid_twice();
        let case = shop.investigated();
        let write = &case["writes"][0];
        shop.paypal.inject(stall, 1).unwrap();
        let approving =
            shop.command(AGENT, &["write", "approve", &id(write), "--yes"]).spawn().unwrap();
        wait_until("the request has arrived", || sends(&shop) == 1);
        crash(approving);
        finish(&shop, write);
        assert_eq!(shop.paypal_refunds().len(), 1, "{stall}");
        shop.assert_replays();
    }
}

#[test]
fn killed_after_each_request_of_an_approval() {
    let shop = Shop::new(&[], &[]);
    let mut random = fastrand::Rng::with_seed(22);
    for requests in 1..=5 {
        let (address, order) =
            (format!("kim{requests}@example.com"), Some(format!("200{requests}")));
        let card = Payment {
            id: format!("ch_3Killed{requests}").into(),
            intent: Some(format!("pi_3Killed{requests}")),
            customer: Some(format!("cus_Kim{requests}").into()),
            order: order.clone(),
            ..billed_to(&address, by_card(4900))
        };
        shop.office.ledger.add(&[card]).unwrap();
        shop.paypal
            .add(&[Payment { order, ..billed_to(&address, with_paypal(&address, 4900, 240)) }])
            .unwrap();
        let case =
            shop.agent(&["case", "open", "--email", &address, "--message", "Charged twice?"]);
        let write = &shop.agent(&["case", "run", &id(&case)])["writes"][0];

        let before = shop.paypal.requests().len();
        let mut approving =
            shop.command(AGENT, &["write", "approve", &id(write), "--yes"]).spawn().unwrap();
        while shop.paypal.requests().len() < before + requests
            && approving.try_wait().unwrap().is_none()
        {
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(Duration::from_micros(random.u64(..3000)));
        approving.kill().unwrap();
        approving.wait().unwrap();
        finish(&shop, write);
        assert_eq!(shop.paypal_refunds().len(), requests);
    }
    assert_eq!(shop.office.refunds().len(), 0);
}
