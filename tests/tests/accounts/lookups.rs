//! What a case finds in two accounts.

use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_practice::paypal;
use counterfoil_tests::json::{each, items};
use counterfoil_tests::office::{AGENT, CUSTOMER, FIRST, SECOND, id, payment};
use serde_json::json;

use crate::shop::{Shop, billed_to, by_card, finding, stripe_holding, with_paypal};

const PARTNER: &str = "robin@example.net";

#[test]
fn one_order_paid_by_card_and_with_paypal_is_a_duplicate() {
    let case = Shop::paid_twice().investigated();
    assert_eq!(finding(&case), ("settled_twice", "strong"));
    assert_eq!(each(&case["payments"], "account"), json!(["stripe", "paypal"]));
    assert_eq!(each(&case["lookup"]["accounts"], "was_read"), json!([true, true]));
    assert_eq!(case["lookup"]["completeness"], "complete");
    let write = &case["writes"][0];
    assert_eq!(
        (&write["account"], &write["payment"]),
        (&json!("paypal"), &json!(paypal::id("again")))
    );
}

#[test]
fn the_prefix_need_not_be_known_where_the_addresses_agree() {
    let shop = Shop::unconnected(&[by_card(4900)], &[with_paypal("again", 4900, 240)]);
    shop.add_paypal(&[]).ok();
    assert_eq!(finding(&shop.investigated()), ("settled_twice", "strong"));
}

#[test]
fn address_amount_and_time_alone_are_weak_and_propose_nothing() {
    for order in [None, Some("1002")] {
        let again = Payment { order: order.map(Into::into), ..with_paypal("again", 4900, 240) };
        let case = Shop::new(&[by_card(4900)], &[again]).investigated();
        assert_eq!(finding(&case), ("settled_twice", "weak"), "{order:?}");
        assert_eq!(case["writes"], json!([]));
    }
}

#[test]
fn nobody_elses_paypal_payment_is_kept() {
    let strangers = billed_to(PARTNER, with_paypal("stranger", 4900, 60));
    let strangers = Payment { order: Some("1002".into()), ..strangers };
    let shop = Shop::new(&[by_card(4900)], &[]);
    shop.paypal.add(&[strangers]).unwrap();
    let case = shop.investigated();
    assert_eq!(each(&case["payments"], "id"), json!([FIRST]));
    for secret in [PARTNER, &paypal::id("stranger"), paypal::SECRET] {
        assert_eq!(shop.office.files_holding(secret), Vec::<std::path::PathBuf>::new(), "{secret}");
    }
}

#[test]
fn an_order_is_followed_to_another_address_from_either_side() {
    let again = with_paypal("again", 4900, 240);
    let shop = Shop::new(&[by_card(4900)], &[billed_to(PARTNER, again.clone())]);
    assert_eq!(finding(&shop.investigated()), ("settled_twice", "strong"));

    let shop = Shop::new(&[billed_to(PARTNER, by_card(4900))], &[again]);
    let case = shop.investigated();
    assert_eq!(finding(&case), ("settled_twice", "strong"));
    assert_eq!(each(&case["payments"], "account"), json!(["stripe", "paypal"]));
}

#[test]
fn without_the_prefix_another_address_is_only_suggested_and_a_person_links_it() {
    let again = billed_to(PARTNER, with_paypal("again", 4900, 240));
    let shop = Shop::unconnected(&[by_card(4900)], std::slice::from_ref(&again));
    shop.add_paypal(&[]).ok();
    let case = shop.investigated();
    assert_eq!(each(&case["payments"], "id"), json!([FIRST]));
    assert_eq!(each(&case["suggestions"], "payment"), json!([again.id]));
    assert_ne!(case["outcome"], "resolved");

    let typed = again.id.as_str().to_lowercase();
    shop.agent(&["case", "link", &id(&case), &typed, "--verified", "She named the order"]);
    assert_eq!(finding(&shop.show(&case)), ("settled_twice", "weak"));
    let buyers_id = paypal::id("as the buyer sees it");
    let refusal = shop.by(AGENT, &["case", "link", &id(&case), &buyers_id]).refused("not_found");
    assert!(refusal.contains("another id"), "{refusal}");
}

#[test]
fn what_stripe_took_through_paypal_is_one_payment() {
    let mirror = with_paypal("through Stripe", 4900, 2);
    let also_known_as = Some(mirror.id.clone());
    let charge =
        Payment { also_known_as, card: None, method: Some("paypal".into()), ..by_card(4900) };
    let case =
        Shop::new(std::slice::from_ref(&charge), std::slice::from_ref(&mirror)).investigated();
    assert_eq!(each(&case["payments"], "id"), json!([FIRST]));
    assert_eq!(finding(&case).0, "single_payment");

    let unsure = Payment { also_known_as: None, ..charge };
    let case = Shop::new(&[unsure], &[mirror]).investigated();
    assert_eq!(finding(&case), ("settled_twice", "weak"));
}

#[test]
fn a_hold_that_is_captured_meanwhile_is_no_leftover() {
    let hold =
        Payment { status: PaymentStatus::Authorized, captured: 0, ..with_paypal("held", 4900, 0) };
    let shop = Shop::new(&[], std::slice::from_ref(&hold));
    let case = shop.investigated();
    let capture = shop.paypal.capture(&hold.id).unwrap();
    shop.agent(&["case", "refresh", &id(&case)]);
    assert_eq!(each(&shop.show(&case)["payments"], "id"), json!([capture]));
    let on_the_hold = ["write", "propose", &id(&case), hold.id.as_str(), "--why", "Asked"];
    shop.by(AGENT, &on_the_hold).refused("not_refundable");
}

#[test]
fn two_stripe_accounts_are_read_side_by_side() {
    let again = payment(SECOND, PaymentStatus::Settled, 4900, 42);
    let eu = stripe_holding(&[Payment { customer: Some("cus_KimEu".into()), ..again }]);
    let shop = Shop::unconnected(&[by_card(4900)], &[]);
    shop.add_stripe_eu(&eu.url).ok();
    let case = shop.investigated();
    assert_eq!(finding(&case), ("settled_twice", "strong"));

    shop.agent(&["case", "link", &id(&case), "cus_KimEu"]);
    assert_eq!(shop.show(&case)["lookup"]["completeness"], "complete");
    assert_eq!(shop.approve(AGENT, &case["writes"][0]).ok()["account"], "eu");
    assert_eq!((eu.refunds().unwrap().len(), shop.office.refunds().len()), (1, 0));
    assert!(items(&case["payments"]).iter().all(|it| it["email"] == CUSTOMER));
}
