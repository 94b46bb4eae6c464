//! What happens to anyone's words before they are stored or sent.

mod cards;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::{Code, Result};

pub use cards::mask_cards;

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

/// Somebody's words, with no card number left in them. Only such words go into a command.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Words(String);

impl Words {
    /// See [`accept`].
    pub fn typed(what: &str, typed: &str) -> Result<Self> {
        accept(what, typed).map(Self)
    }

    /// For words that may be empty, and that a rule of their own bounds.
    pub fn masked(text: &str) -> Self {
        Self(mask_cards(text))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&Words> for String {
    fn from(words: &Words) -> Self {
        words.0.clone()
    }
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

pub fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(no_json)
}

/// For a value of our own that could not be serialised.
pub fn no_json(fault: serde_json::Error) -> Error {
    Code::Storage.because(format!("Counterfoil could not write something down as JSON: {fault}."))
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
