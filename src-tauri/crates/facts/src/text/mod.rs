//! What happens to anyone's words before they are stored or sent.

mod cards;

use std::borrow::Cow;

pub use cards::mask_cards;
use serde::Serialize;

use crate::{Code, Result};

/// The longest message, note or reason, in characters.
pub const MAX_CHARS: usize = 100_000;

/// Trims, bounds and masks words that a person typed. `what` names them in the error.
pub fn accept(what: &str, typed: &str) -> Result<String> {
    let typed = typed.trim();
    if typed.is_empty() {
        return Err(Code::InvalidInput.because(format!("The {what} is empty.")));
    }
    if typed.chars().nth(MAX_CHARS).is_some() {
        return Err(Code::TooLarge
            .because(format!("The {what} is longer than the limit of {MAX_CHARS} characters.")));
    }
    Ok(mask_cards(typed))
}

/// At most `limit` characters, with an ellipsis where some were cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// A CSV cell that no spreadsheet takes for a formula.
pub fn inert_cell(text: &str) -> Cow<'_, str> {
    let sign = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if sign || text.starts_with(['\t', '\r']) { format!("'{text}").into() } else { text.into() }
}

/// The name that a plain enum value has in JSON.
pub fn name_of(value: &impl Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}

/// JSON for a type of our own, none of which can fail to serialise.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_and_oversized_words_are_refused() {
        assert_eq!(accept("note", " \n").unwrap_err().code, Code::InvalidInput);
        assert_eq!(accept("note", &"x".repeat(MAX_CHARS + 1)).unwrap_err().code, Code::TooLarge);
        assert_eq!(accept("note", &"é".repeat(MAX_CHARS)).unwrap().chars().count(), MAX_CHARS);
    }

    #[test]
    fn no_cell_can_begin_a_formula() {
        for cell in ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", " \n=1", "＝1"] {
            assert_eq!(inert_cell(cell), format!("'{cell}"));
        }
        assert_eq!(inert_cell("a=b"), "a=b");
    }
}
