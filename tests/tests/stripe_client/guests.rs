//! Payments that no list by address leads to.

use counterfoil_facts::payments::{
    Card, GapKind, Hints, Payment, Reading, Scope, SuggestionReason,
};
use counterfoil_ports::Provider;
use counterfoil_practice::ledger::Listing;

use crate::rig::*;

fn guest(number: i64, address: Option<&str>, last4: &str) -> Payment {
    let (brand, fingerprint) = ("visa".into(), Some(format!("fp{last4}")));
    let card = Some(Card { brand, last4: last4.into(), fingerprint, wallet: None });
    Payment { customer: None, email: address.and_then(email), card, ..settled(number) }
}

async fn shop(payments: &[Payment]) -> Rig {
    let rig = Rig::with(&[]).await;
    rig.ledger.add_as(Listing::OnTheCharge, payments).unwrap();
    rig
}

fn suggested(reading: &Reading) -> Vec<(&str, SuggestionReason)> {
    reading.suggestions.iter().map(|it| (it.payment.as_str(), it.reason)).collect()
}

#[tokio::test]
async fn a_guest_is_found_by_the_charges_address_unless_it_is_on_anothers_record() {
    let nameless_record = Payment { customer: Some("cus_x".into()), ..guest(2, Some(KIM), "4242") };
    let rig = shop(&[guest(1, Some("KIM+shop@example.com"), "4242"), nameless_record]).await;
    let lees = |number, address| Payment {
        customer: Some("cus_lee".into()),
        ..guest(number, address, "1881")
    };
    rig.ledger.add(&[lees(3, Some("lee@example.com")), lees(4, Some(KIM))]).unwrap();
    let reading = rig.lookup(KIM).await;
    assert_eq!((ids(&reading.payments), gaps(&reading)), (vec!["ch_1", "ch_2"], vec![]));
}

#[tokio::test]
async fn in_a_busy_shop_the_search_is_bounded_and_says_so() {
    let mut payments = vec![guest(1, Some(KIM), "4242")];
    payments.extend((2..1100).map(|n| Payment { amount: 700, ..guest(n, None, "1881") }));
    let rig = shop(&payments).await;
    let reading = rig.lookup(KIM).await;
    assert_eq!((ids(&reading.payments), gaps(&reading)), (vec![], vec![GapKind::OlderGuests]));
    assert!(rig.ledger.requests().len() <= 15);

    let hints = Hints { amounts: vec![payments[0].money()], ..Hints::default() };
    for scope in [Scope { hints, ..scope(KIM) }, Scope { seen: vec!["ch_1".into()], ..scope(KIM) }]
    {
        assert_eq!(ids(&rig.stripe.lookup(&scope, always()).await.unwrap().payments), ["ch_1"]);
    }
}

#[tokio::test]
async fn lookups_share_the_shops_older_charges_and_still_see_the_newest() {
    for (charges, expected_gaps) in [(450, vec![]), (1200, vec![GapKind::OlderGuests])] {
        let (lee, old) = ("lee@example.com", charges - 400);
        let rig = shop(
            &(1..=charges).map(|n| guest(n, (n == old).then_some(lee), "1881")).collect::<Vec<_>>(),
        )
        .await;
        rig.lookup(KIM).await;
        let pages = || {
            rig.ledger.requests().iter().filter(|it| it.params.contains("starting_after")).count()
        };
        let before = pages();
        assert!(before >= 4);
        rig.ledger.add_as(Listing::OnTheCharge, &[guest(charges + 1, Some(lee), "4242")]).unwrap();
        let reading = rig.lookup(lee).await;
        assert_eq!(ids(&reading.payments), [old, charges + 1].map(|n| format!("ch_{n}")));
        assert_eq!((gaps(&reading), pages()), (expected_gaps, before));
    }
}

#[tokio::test]
async fn what_the_customer_gave_is_suggested_and_is_no_evidence() {
    let work = "kim@work.example";
    let rig =
        shop(&[guest(1, Some(work), "1881"), guest(2, None, "4242"), guest(3, None, "5556")]).await;
    let hints = Hints {
        addresses: vec![email(work).unwrap()],
        last4: vec!["4242".into()],
        amounts: vec![],
    };
    let reading = rig.stripe.lookup(&Scope { hints, ..scope(KIM) }, always()).await.unwrap();
    assert_eq!(reading.payments, []);
    let expected =
        [("ch_1", SuggestionReason::NamedAddress), ("ch_2", SuggestionReason::NamedDigits)];
    assert_eq!(suggested(&reading), expected);
}

#[tokio::test]
async fn a_linked_payment_brings_its_look_alikes() {
    let lee = Some("lee@example.com");
    let rig = shop(&[guest(1, lee, "4242"), guest(2, lee, "4242"), guest(3, None, "1881")]).await;
    let linked = Scope { payments: vec!["ch_1".into()], ..scope(KIM) };
    let reading = rig.stripe.lookup(&linked, always()).await.unwrap();
    assert_eq!(ids(&reading.payments), ["ch_1"]);
    assert_eq!(suggested(&reading), [("ch_2", SuggestionReason::LookAlike)]);
}
