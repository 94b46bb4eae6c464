//! Reading JSON that has to have a certain shape. Any other is a failure, and never an empty answer.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[track_caller]
pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap_or_else(|| panic!("{array:#} is no array"))
}

#[track_caller]
pub fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_else(|| panic!("{string:#} is no string"))
}

/// The `id` of a case, a write or a payment.
#[track_caller]
pub fn id(of: &Value) -> String {
    of["id"].as_str().unwrap_or_else(|| panic!("no id in {of:#}")).to_owned()
}

/// One field of each item.
#[track_caller]
pub fn each(array: &Value, field: &str) -> Value {
    let of =
        |item: &Value| item.get(field).unwrap_or_else(|| panic!("no {field} in {item:#}")).clone();
    items(array).iter().map(of).collect()
}

/// The names of a plain enum's variants.
pub fn variants<T: DeserializeOwned>() -> Vec<String> {
    listed_in_refusing::<T>(json!("?"))
}

/// The names of the variants of an enum that is tagged by `kind`.
pub fn kinds<T: DeserializeOwned>() -> Vec<String> {
    listed_in_refusing::<T>(json!({ "kind": "?" }))
}

/// Serde lists every variant when it refuses another.
fn listed_in_refusing<T: DeserializeOwned>(unknown: Value) -> Vec<String> {
    let refusal = serde_json::from_value::<T>(unknown).err().unwrap().to_string();
    let names: Vec<String> = refusal.split('`').skip(3).step_by(2).map(Into::into).collect();
    assert!(names.len() > 1, "{refusal}");
    names
}
