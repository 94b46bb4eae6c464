//! Names, products, plans and order numbers. Anyone may have written them, so a reply takes one only if it
//! could not be read as a claim, a figure, an id or a link.

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_security::MixedScript;

use crate::catalogue::{NUMBER_WORDS, WordList};

const LONGEST: usize = 40;

static CLAIM_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::named("claim-words"));
static PLAN_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::named("plan-words"));

/// Letters, digits and `marks` only, as a reader sees them, and no word about money.
pub fn is_harmless(text: &str, marks: &str) -> bool {
    (1..=LONGEST).contains(&text.chars().count())
        && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
        && text.nfkc().eq(text.chars())
        && !text.contains(crate::words::is_invisible)
        && text.split(' ').all(|word| word.is_single_script() || word.contains(is_japanese))
        && !CLAIM_WORDS.occurs_in(text)
}

pub fn is_japanese(c: char) -> bool {
    matches!(c, '々' | 'ぁ'..='ヿ' | '一'..='鿿')
}

pub fn is_product(text: &str) -> bool {
    let is_short_number = |word: &str| word.matches(char::is_numeric).count() <= 3;
    is_harmless(text, " -&'’+,・")
        && text.split(' ').count() <= 5
        && text.split(' ').all(is_short_number)
        && !NUMBER_WORDS.occurs_in(text)
}

/// It stands beside a price, so any number in it could be taken for one.
pub fn is_plan(text: &str) -> bool {
    is_product(text) && !text.contains(char::is_numeric) && !PLAN_WORDS.occurs_in(text)
}

pub fn is_order(text: &str) -> bool {
    let is_mixed_case = text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    is_harmless(text, "#-")
        && text.is_ascii()
        && text.len() <= 20
        && (1..=14).contains(&text.matches(char::is_numeric).count())
        && !is_mixed_case
}

pub fn is_timeline(text: &str) -> bool {
    is_harmless(&text.replace('～', "-"), " -–〜")
}
