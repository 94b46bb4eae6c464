//! A sweep over two accounts.

use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_practice::ledger::Fault;
use counterfoil_practice::paypal;
use counterfoil_tests::json::{each, items, text};
use counterfoil_tests::office::{SECOND, duplicate, id, payment};
use serde_json::{Value, json};

use crate::shop::{Shop, billed_to, by_card, finding, with_paypal};

fn sweep(shop: &Shop, more: &[&str]) -> Value {
    let since = by_card(1).created.date().to_string();
    shop.agent(&[&["sweep", "--since", &since], more].concat())
}

#[test]
fn an_order_paid_in_both_is_found_under_one_address_or_two() {
    for address in ["KIM@example.com", "robin@example.net"] {
        let again = billed_to(address, with_paypal("again", 4900, 240));
        let bystander = billed_to("lee@example.com", with_paypal("lee", 4900, 250));
        let bystander = Payment { order: Some("1002".into()), ..bystander };
        let shop = Shop::new(&[by_card(4900)], &[again, bystander]);
        let swept = sweep(&shop, &["--open"]);
        assert_eq!(each(&swept["findings"], "id"), json!([paypal::id("again")]), "{address}");
        assert_eq!((&swept["payments"], &swept["possible"]), (&json!(3), &json!([])));
        let case = shop.agent(&["case", "run", &id(&shop.agent(&["case", "list"])[0])]);
        assert_eq!(finding(&case), ("settled_twice", "strong"));
    }
}

#[test]
fn what_shows_in_both_accounts_is_counted_once() {
    let mirrors = [with_paypal("one", 4900, 1), with_paypal("two", 4900, 43)];
    let through = |(charge, mirror): (Payment, &Payment)| Payment {
        also_known_as: Some(mirror.id.clone()),
        card: None,
        method: Some("paypal".into()),
        ..charge
    };
    let charges = [by_card(4900), payment(SECOND, PaymentStatus::Settled, 4900, 42)];
    let charges: Vec<_> = charges.into_iter().zip(&mirrors).map(through).collect();
    let swept =
        sweep(&Shop::new(&charges, &mirrors.map(|it| billed_to("robin@example.net", it))), &[]);
    assert_eq!((&swept["payments"], each(&swept["findings"], "id")), (&json!(2), json!([SECOND])));
    assert_eq!(swept["totals"][0]["amount"], 4900);
}

#[test]
fn an_account_that_is_down_is_a_gap() {
    let shop = Shop::new(&duplicate(4900), &[]);
    shop.paypal.inject_until_healed(Fault::ReadsDown).unwrap();
    let swept = sweep(&shop, &[]);
    assert_eq!(each(&swept["findings"], "id"), json!([SECOND]));
    assert!(items(&swept["gaps"]).iter().any(|gap| text(gap).starts_with("PayPal was not swept.")));
}
