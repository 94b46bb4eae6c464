//! How PayPal's ids are spelt. They have no prefix to know them by, and may look like a number or a word.

use counterfoil_facts::payments::ProviderKind;

/// Of a subscription's id, after `I-`.
const SUBSCRIPTION: usize = 12;
/// Enough characters to show where any id ends.
const ROOM: usize = 40;
/// A word as long as a payment's id has at least this many.
const VOWELS_IN_A_WORD: usize = 5;

/// How many characters the id takes that `text` begins with, if it begins with one.
pub(super) fn length(text: impl Iterator<Item = char>) -> Option<usize> {
    let is_part = |c: &char| c.is_ascii_alphanumeric() || "-_@".contains(*c);
    let mut text = text.take(ROOM).take_while(is_part).peekable();
    text.peek().filter(|first| !first.is_ascii_lowercase())?;
    let run: String = text.collect();
    let run = run.trim_end_matches(['-', '_']);
    let parts = if run.starts_with("I-") { 2 } else { 1 };
    let start = run.split('-').take(parts).map(str::len).sum::<usize>() + parts - 1;
    [run, run.get(..start)?].into_iter().find(|it| is_id(it)).map(str::len)
}

/// A payment's, a refund's, a subscription's or a dispute's.
pub(super) fn is_id(code: &str) -> bool {
    let has_digit = code.contains(|c: char| c.is_ascii_digit());
    if let Some(rest) = code.strip_prefix("PP-D-").or(code.strip_prefix("PP-R-")) {
        return has_digit && !rest.contains(|c: char| c.is_ascii_lowercase() || "_@".contains(c));
    }
    // "I-95" and "I-UNDERSTAND" are none.
    let is_long = |rest: &str| rest.len() == SUBSCRIPTION || (has_digit && rest.len() > 5);
    ProviderKind::that_spells(code) == ProviderKind::Paypal
        && code.strip_prefix("I-").is_none_or(is_long)
}

pub(super) fn may_be_a_word(code: &str) -> bool {
    code.bytes().all(|it| it.is_ascii_alphabetic())
        && code.matches(['A', 'E', 'I', 'O', 'U']).count() >= VOWELS_IN_A_WORD
}
