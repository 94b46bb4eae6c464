//! How PayPal writes ids, amounts and times.

use counterfoil_facts::money::{Money, format_decimal};
use counterfoil_facts::{Time, digest};
use serde_json::{Value, json};

/// The shop's checkout puts this before its order numbers.
pub const INVOICE_PREFIX: &str = "SHOP-";

/// Those of an account's id, which has no 0, 1, I or O.
const LETTERS: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

/// An id of PayPal's shape, which is the same for the same `name`.
pub fn id(name: &str) -> String {
    let hash = digest(&["paypal", name]).to_uppercase();
    let digits = |count: usize| hash.bytes().rev().take(count).map(|it| char::from(b'0' + it % 10));
    format!(
        "{}{}{}{}",
        String::from_iter(digits(1)),
        letters(name, 2),
        &hash[..13],
        letters(&hash, 1)
    )
}

pub(super) fn new_id() -> String {
    id(&fastrand::u128(..).to_string())
}

pub(super) fn account_id(name: &str) -> String {
    letters(name, 13)
}

fn letters(name: &str, count: usize) -> String {
    let hash = digest(&["letters", name]);
    let pairs = hash.as_bytes().chunks_exact(2).take(count);
    let places = pairs.map(|pair| usize::from(pair[0]) * 7 + usize::from(pair[1]));
    places.map(|place| char::from(LETTERS[place % LETTERS.len()])).collect()
}

/// PayPal moves whole forints and Taiwan dollars, which are stored in hundredths.
pub(super) fn smallest(money: Money) -> i64 {
    if matches!(money.currency.as_str(), "huf" | "twd") { 100 } else { 1 }
}

pub(super) fn amount(money: Money) -> Value {
    let value = match smallest(money) {
        1 => money.plain(),
        step => format_decimal(money.amount / step, 0),
    };
    json!({"currency_code": money.currency.as_str().to_uppercase(), "value": value})
}

pub(super) fn utc(time: Time) -> String {
    Time::from_seconds(time.seconds()).to_string()
}

/// The search's form, which is not RFC 3339.
pub(super) fn listed_time(time: Time) -> String {
    utc(time).replace('Z', "+0000")
}

/// Refunds come in California's time.
pub(super) fn pacific(time: Time) -> String {
    utc(Time::from_seconds(time.seconds() - 7 * 3600)).replace('Z', "-07:00")
}

pub(super) fn link(rel: &str, path: &str) -> Value {
    json!({"href": format!("https://api.sandbox.paypal.com{path}"), "rel": rel, "method": "GET"})
}

/// PayPal leaves out a field that has no value.
pub(super) fn without_nulls(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(|field| *field = without_nulls(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|it| *it = without_nulls(it.take())),
        _ => {}
    }
    value
}
