//! What a charge was paid with. Each of Stripe's methods has a shape of its own.

use counterfoil_facts::Time;
use counterfoil_facts::payments::{Card, PayingAccount, Payment};
use serde_json::Value;

/// Where a wallet names the card behind it.
const FUNDED_BY: [&str; 3] = ["/card", "/funding/card", "/funding_sources/0/card"];
const CARD_METHODS: [&str; 3] = ["card", "card_present", "interac_present"];

/// `details` is the charge's `payment_method_details`.
pub(crate) fn describe(payment: &mut Payment, details: &Value) {
    let method = details["type"].as_str();
    let kind = method.filter(|_| !details["card"].is_object()).unwrap_or("card");
    let own = &details[kind];
    payment.method = method.map(Into::into);
    payment.also_known_as = text(&details["paypal"], &["transaction_id"]).map(Into::into);
    payment.hold_expires = own["capture_before"].as_i64().map(Time::from_seconds);
    if CARD_METHODS.contains(&kind) {
        payment.card = card(own, text(&own["wallet"], &["type"]));
    } else {
        payment.card =
            FUNDED_BY.iter().find_map(|at| card(own.pointer(at)?, method.map(Into::into)));
    }
    if payment.card.is_none() {
        let last4 = text(own, &["last4", "iban_last4"]);
        let fingerprint = text(own, &["fingerprint", "payer_id", "buyer_id"]);
        let known = last4.is_some() || fingerprint.is_some();
        payment.paying_account = known.then_some(PayingAccount { last4, fingerprint });
    }
}

fn card(card: &Value, wallet: Option<String>) -> Option<Card> {
    Some(Card {
        brand: text(card, &["brand"]).unwrap_or_else(|| "unknown".into()),
        last4: text(card, &["last4"])?,
        fingerprint: text(card, &["fingerprint"]),
        wallet,
    })
}

/// The first of these fields that is set.
fn text(object: &Value, names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| object[name].as_str()).map(Into::into)
}
