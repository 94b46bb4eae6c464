//! The addresses, amounts and card digits that a message gives.

use crate::Email;
use crate::money::{Currency, Figure, Money};
use crate::payments::Hints;

/// Of each kind, the latest are kept. Each can cost a lookup some requests.
const MOST_KEPT: usize = 4;

const CURRENCIES: [(&str, &[&str]); 9] = [
    ("usd", &["$", "us$", "dollars"]),
    ("eur", &["€", "euro", "euros"]),
    ("gbp", &["£", "pounds", "quid"]),
    ("jpy", &["¥", "yen"]),
    ("cad", &["c$", "ca$"]),
    ("aud", &["a$", "au$"]),
    ("brl", &["r$"]),
    ("inr", &["₹"]),
    ("chf", &[]),
];
const BEFORE_DIGITS: [&str; 8] =
    ["ending", "ends", "digits", "last4", "endet", "endziffern", "terminada", "finissant"];
const CARD_WORDS: [&str; 5] = ["card", "visa", "mastercard", "amex", "karte"];

pub(super) fn gather(message: &str, hints: &mut Hints) {
    let around = |c: char| "()[]<>\"'“”,;:.!?".contains(c);
    let words: Vec<&str> = message.split_whitespace().map(|it| it.trim_matches(around)).collect();
    for (at, word) in words.iter().enumerate() {
        if word.contains('@') {
            keep(&mut hints.addresses, Email::parse(word).ok());
        } else if word.contains(|c: char| c.is_ascii_digit()) {
            let before = &words[at.saturating_sub(5)..at];
            match amount(word, before.last().copied(), words.get(at + 1).copied()) {
                Some(money) => keep(&mut hints.amounts, Some(money)),
                None => keep(&mut hints.last4, digits(word, before)),
            }
        }
    }
}

fn keep<T: PartialEq>(kept: &mut Vec<T>, new: Option<T>) {
    kept.extend(new.filter(|new| !kept.contains(new)));
    kept.drain(..kept.len().saturating_sub(MOST_KEPT));
}

/// "$49.00", "49,00 €" or "USD 49".
fn amount(word: &str, before: Option<&str>, after: Option<&str>) -> Option<Money> {
    let start = word.find(|c: char| c.is_ascii_digit())?;
    let end = word.rfind(|c: char| c.is_ascii_digit())? + 1;
    let attached = [&word[..start], &word[end..]].map(Some);
    let currency = attached.into_iter().chain([after, before]).flatten().find_map(currency)?;
    Figure::bare(&word[start..end])?.in_currency(currency).filter(|money| money.amount > 0)
}

fn currency(word: &str) -> Option<Currency> {
    let word = word.to_lowercase();
    let known = CURRENCIES.iter().find(|(code, names)| *code == word || names.contains(&&*word));
    known?.0.parse().ok()
}

/// "Ending in 4242", "my Visa 4242" or "•••• 4242".
fn digits(word: &str, before: &[&str]) -> Option<String> {
    let is_mask = |c: char| "•*xX…".contains(c);
    let digits = word.trim_start_matches(is_mask);
    let is_one_of = |list: &[&str], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    let last = before.last().copied().unwrap_or_default();
    let masked = digits.len() < word.len() || (last.len() > 1 && last.chars().all(is_mask));
    let named = is_one_of(&CARD_WORDS, last)
        || (before.iter().any(|it| is_one_of(&BEFORE_DIGITS, it)) && !is_one_of(&["order"], last));
    let four = digits.len() == 4 && digits.bytes().all(|byte| byte.is_ascii_digit());
    (four && (masked || named)).then(|| digits.to_owned())
}
