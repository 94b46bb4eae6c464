//! Keeps card numbers out of what Claude sends, since it is stored and exported as it came.

use counterfoil_facts::text::mask_cards;
use serde_json::{Map, Value};

/// The API wants these back unchanged, and they hold nobody's words.
const OPAQUE: [&str; 6] =
    ["id", "tool_use_id", "signature", "data", "encrypted_content", "encrypted_index"];

/// Changed thinking fails its signature, and the loop then starts a new conversation.
pub(crate) fn mask_fields(fields: &mut Map<String, Value>) {
    for (name, value) in fields {
        match name.as_str() {
            "input" => mask_input(value),
            name if OPAQUE.contains(&name) => {}
            _ => mask(value, mask_fields),
        }
    }
}

/// A model can give an argument any name.
fn mask_input(value: &mut Value) {
    mask(value, |fields| fields.values_mut().for_each(mask_input));
}

fn mask(value: &mut Value, within: fn(&mut Map<String, Value>)) {
    match value {
        Value::String(text) => *text = mask_cards(text),
        Value::Number(number) if number.is_u64() => {
            let masked = mask_cards(&number.to_string());
            if masked != number.to_string() {
                *value = masked.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mask(item, within)),
        Value::Object(fields) => within(fields),
        _ => {}
    }
}
