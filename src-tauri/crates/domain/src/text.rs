//! What happens to anyone's words before they are stored or sent.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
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

#[expect(clippy::expect_used, reason = "a constant pattern, compiled by every test")]
static DIGIT_GROUPS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+").expect("a valid pattern"));

/// Replaces each Luhn-valid run of 13 to 19 digits, however grouped, by its last four.
pub fn mask_cards(text: &str) -> String {
    let groups: Vec<_> = DIGIT_GROUPS.find_iter(text).collect();
    let mut masked = String::with_capacity(text.len());
    let (mut copied, mut first) = (0, 0);
    while first < groups.len() {
        let start = groups[first].start();
        match longest_card(text, &groups[first..]).filter(|_| !inside_an_id(&text[..start])) {
            Some((count, digits)) => {
                masked.push_str(&text[copied..start]);
                masked.push_str("•••• ");
                masked.push_str(&digits[digits.len() - 4..]);
                first += count;
                copied = groups[first - 1].end();
            }
            None => first += 1,
        }
    }
    masked + &text[copied..]
}

/// The most leading groups that spell a card number, since an expiry date may follow one.
fn longest_card(text: &str, groups: &[regex::Match<'_>]) -> Option<(usize, String)> {
    let mut digits = String::new();
    let mut found = None;
    for (index, group) in groups.iter().enumerate() {
        let joined = index == 0 || is_separator(&text[groups[index - 1].end()..group.start()]);
        if !joined || digits.len() + group.len() > 19 {
            break;
        }
        digits.push_str(group.as_str());
        // Cards are written in fours and sixes, or digit by digit; dates and times are not.
        let card_like = groups[..index].iter().all(|earlier| earlier.len() >= 4)
            || groups[..=index].iter().all(|each| each.len() == group.len());
        if digits.len() >= 13 && card_like && luhn(&digits) {
            found = Some((index + 1, digits.clone()));
        }
    }
    found
}

fn is_separator(gap: &str) -> bool {
    gap.chars().nth(3).is_none() && gap.chars().all(|c| c.is_whitespace() || "-–.".contains(c))
}

/// Digits in the body of an id such as `ch_…` are not a card.
fn inside_an_id(before: &str) -> bool {
    let mut word = before.chars().rev().take(64).skip_while(char::is_ascii_alphanumeric);
    word.next() == Some('_') && word.take_while(char::is_ascii_lowercase).count() <= 3
}

fn luhn(digits: &str) -> bool {
    let weighted = digits.bytes().rev().enumerate().map(|(place, byte)| {
        let value = u32::from(byte - b'0') << (place % 2);
        value / 10 + value % 10
    });
    weighted.sum::<u32>() % 10 == 0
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
    fn card_numbers_are_masked_however_they_are_grouped() {
        for (typed, masked) in [
            ("card 4242424242424242.", "card •••• 4242."),
            ("card4242424242424242", "card•••• 4242"),
            ("4242 4242 4242 4242 12/29", "•••• 4242 12/29"),
            ("order 77 5555-5555-5555-4444", "order 77 •••• 4444"),
            ("3782 822463 10005 and 4000.0566.5566.5556", "•••• 0005 and •••• 5556"),
            ("4242\u{a0}4242\u{a0}4242\u{a0}4242", "•••• 4242"),
            ("42 42 42 42 42 42 42 42", "•••• 4242"),
        ] {
            assert_eq!(mask_cards(typed), masked);
        }
    }

    #[test]
    fn other_numbers_are_left_alone() {
        for typed in [
            "4242424242424241",
            "ch_4242424242424242",
            "2026-12-01 2026-12-03",
            "74242424242424242424242",
        ] {
            assert_eq!(mask_cards(typed), typed);
        }
    }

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
