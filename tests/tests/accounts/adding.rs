//! `account add`, `list` and `remove`.

use counterfoil_practice::ledger::Fault;
use counterfoil_practice::paypal;
use counterfoil_tests::json::{each, items, text};
use counterfoil_tests::office::{ADMIN, AGENT, feed, id};
use serde_json::{Value, json};

use crate::shop::{Shop, adding_paypal, by_card, finding, stripe_holding, with_paypal};

fn names(shop: &Shop) -> Value {
    each(&shop.agent(&["account", "list"]), "name")
}

#[test]
fn the_list_has_every_account_with_its_mode_and_its_trouble() {
    let shop = Shop::paid_twice();
    let eu = stripe_holding(&[]);
    shop.add_stripe_eu(&eu.url).ok();
    eu.inject_until_healed(Fault::ReadsDown).unwrap();
    let listed = shop.agent(&["account", "list"]);
    assert_eq!(each(&listed, "name"), json!(["stripe", "eu", "paypal"]));
    assert_eq!(each(&listed, "provider"), json!(["stripe", "stripe", "paypal"]));
    assert_eq!(each(&listed, "mode"), json!(["test", "test", "test"]));
    let troubled: Vec<_> = items(&listed).iter().map(|it| it["problem"].is_string()).collect();
    assert_eq!(troubled, [false, true, false]);
    let checks = shop.by(AGENT, &["doctor"]).partly("checks_failed");
    assert!(text(&checks["error"]["message"]).starts_with("Stripe (eu) key"), "{checks}");
}

#[test]
fn nothing_is_kept_of_an_account_that_cannot_be_used() {
    let shop = Shop::unconnected(&[by_card(4900)], &[]);
    let add = adding_paypal(&shop.paypal.url);
    feed(shop.command(ADMIN, &add).env("COUNTERFOIL_SECRET_PAYPAL", "wrong"), "")
        .refused("key_refused");
    shop.by(AGENT, &add).refused("forbidden");
    shop.by(ADMIN, &adding_paypal("http://paypal.example")).refused("invalid_input");
    shop.add_paypal(&["--invoice-prefix", "a b"]).refused("invalid_input");
    shop.paypal.withhold("reporting/search/read").unwrap();
    assert!(shop.add_paypal(&[]).refused("key_refused").contains("Transaction Search"));
    assert_eq!(names(&shop), json!(["stripe"]));
    assert!(!shop.office.home().join("accounts.toml").exists());
}

#[test]
fn live_and_test_never_mix() {
    let shop = Shop::unconnected(&[by_card(4900)], &[with_paypal("again", 4900, 240)]);
    let mut live = adding_paypal(&shop.paypal.url);
    live.retain(|word| *word != "--sandbox");
    shop.by(ADMIN, &live).refused("wrong_mode");

    shop.add_paypal(&[]).ok();
    let live_key = ["sk", "live", "madeUpForThisTest"].join("_");
    feed(&mut shop.command(ADMIN, &["secret", "set", "stripe"]), &live_key).refused("wrong_mode");
    let before = shop.office.ledger.requests().len();
    let listed =
        feed(shop.command(AGENT, &["account", "list"]).env("COUNTERFOIL_STRIPE_KEY", live_key), "");
    assert!(text(&listed.ok()[0]["problem"]).contains("never mix"));
    assert_eq!(shop.office.ledger.requests().len(), before);
}

#[test]
fn one_account_cannot_have_two_names() {
    let shop = Shop::paid_twice();
    let refusal = shop.add_stripe_eu(shop.office.ledger_url()).refused("already_exists");
    assert!(refusal.ends_with("as stripe."), "{refusal}");
    let mut again = adding_paypal(&shop.paypal.url);
    again[3] = "other";
    feed(shop.command(ADMIN, &again).env("COUNTERFOIL_SECRET_OTHER", paypal::SECRET), "")
        .refused("already_exists");
    shop.add_paypal(&[]).ok();
    assert_eq!(shop.agent(&["account", "list"])[1]["invoice_prefix"], paypal::INVOICE_PREFIX);
}

#[test]
fn a_shop_with_paypal_alone_needs_no_stripe_key() {
    let shop = Shop::paypal_alone(&[with_paypal("one", 4900, 0), with_paypal("two", 4900, 40)]);
    assert_eq!(names(&shop), json!(["paypal"]));
    shop.agent(&["doctor"]);
    let case = shop.investigated();
    assert_eq!(
        (finding(&case), &case["lookup"]["gaps"]),
        (("settled_twice", "strong"), &json!([]))
    );
    assert_eq!(shop.approve(AGENT, &case["writes"][0]).ok()["state"], "confirmed");
    assert_eq!(shop.office.ledger.requests().len(), 0);
}

#[test]
fn an_account_is_removed_only_once_its_writes_are_over_and_its_cases_stay() {
    let shop = Shop::paid_twice();
    let case = shop.investigated();
    shop.by(ADMIN, &["account", "remove", "paypal"]).refused("write_open");
    shop.approve(AGENT, &case["writes"][0]).ok();
    shop.by(ADMIN, &["account", "remove", "PayPal"]).ok();
    shop.by(ADMIN, &["account", "remove", "paypal"]).refused("not_found");
    assert_eq!(names(&shop), json!(["stripe"]));
    shop.agent(&["write", "reconcile"]);
    assert_eq!(shop.show(&case)["writes"][0]["state"], "confirmed");
    shop.assert_replays();

    shop.add_paypal(&[]).ok();
    shop.by(ADMIN, &["account", "remove", "stripe"]).ok();
    assert_eq!(names(&shop), json!(["paypal"]));
}

#[test]
fn a_restore_from_before_an_account_shows_it_as_a_gap() {
    let shop = Shop::unconnected(&[by_card(4900)], &[with_paypal("again", 4900, 240)]);
    let backup = shop.office.path("backup.db");
    shop.by(ADMIN, &["backup", "--out", &backup]).ok();
    shop.add_paypal(&[]).ok();
    shop.by(ADMIN, &["restore", &backup, "--replace"]).ok();
    let case = shop.investigated();
    assert_eq!(finding(&case), ("single_payment", "weak"));
    shop.add_paypal(&[]).ok();
    shop.agent(&["serve", "--once"]);
    assert_eq!(finding(&shop.agent(&["case", "show", &id(&case)])), ("settled_twice", "strong"));
}

#[test]
fn a_restore_finds_a_paypal_refund_made_since() {
    let shop = Shop::paid_twice();
    let case = shop.investigated();
    let backup = shop.office.path("backup.db");
    shop.by(ADMIN, &["backup", "--out", &backup]).ok();
    shop.approve(AGENT, &case["writes"][0]).ok();
    shop.by(ADMIN, &["restore", &backup, "--replace"]).ok();
    assert_eq!(shop.show(&case)["writes"][0]["state"], "confirmed");
    assert_eq!(shop.paypal_refunds().len(), 1);
}
