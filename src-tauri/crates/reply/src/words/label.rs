//! What a code is presented as, going by the words beside it in any language.

use std::sync::LazyLock;

use crate::catalogue::{NUMBER_WORDS, PAYMENT_WORDS, WordList};
use crate::span::Span;

static GOODS_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::named("goods-words"));
static REFERENCE_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::named("reference-words"));

/// A label stands within this many words of its code.
const NEAR: usize = 12;

/// The nearest label before it decides: "your payment for order X" names an order.
pub(super) fn is_a_payments(code: Span, chars: &[char]) -> bool {
    let (before, after) = code.in_its_sentence(chars);
    let is_anothers = |text: &str| NUMBER_WORDS.occurs_in(text) || GOODS_WORDS.occurs_in(text);
    // Japanese has no spaces, so a word may begin anywhere in it.
    let starts = before.rmatch_indices(|c: char| c.is_whitespace() || c > '\u{2fff}').take(NEAR);
    let nearest = starts.map(|(at, _)| &before[at..]).chain([&*before]).find_map(|words| {
        is_anothers(words).then_some(false).or(PAYMENT_WORDS.occurs_in(words).then_some(true))
    });
    nearest.unwrap_or_else(|| {
        !is_anothers(&after)
            && (REFERENCE_WORDS.occurs_in(&before) || PAYMENT_WORDS.occurs_in(&after))
    })
}
