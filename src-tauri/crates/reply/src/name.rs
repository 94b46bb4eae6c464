//! The name by which a customer is greeted.

use crate::message::own_lines;
use std::sync::LazyLock;

use counterfoil_facts::Email;
use unicode_normalization::UnicodeNormalization;

use crate::catalogue::WordList;
use crate::outside::{is_harmless, is_japanese};
use crate::words;

/// A signature is among the last lines, above any footer.
const LAST_LINES: usize = 12;

static NOT_NAMES: LazyLock<WordList> = LazyLock::new(|| WordList::named("not-names"));
static SIGN_OFFS: LazyLock<WordList> = LazyLock::new(|| WordList::named("sign-offs"));
static INTRODUCTIONS: LazyLock<WordList> = LazyLock::new(|| WordList::named("introductions"));
static TITLES: LazyLock<WordList> = LazyLock::new(|| WordList::named("titles"));

/// The name that a customer signed, or gave in so many words. A wrong one is worse than none.
pub fn signed_name(message: &str, sender: &Email) -> Option<String> {
    let lines = own_lines(message);
    let mailbox = sender.normalised();
    let mailbox = mailbox.split('@').next().unwrap_or_default();
    let is_the_senders = |name: &String| {
        let plain: String = name.nfkd().filter(char::is_ascii).collect();
        plain.to_lowercase().split(' ').any(|word| word.len() > 2 && mailbox.contains(word))
    };
    let last_lines = || (lines.len().saturating_sub(LAST_LINES)..lines.len()).rev();
    let mut possible = last_lines().flat_map(|at| {
        let alone = tidy(lines[at]).filter(|_| at > 0);
        [alone, signature_at(&lines, at), after_the_last_sentence(lines[at])]
    });
    let is_no_word = |name: &String| !words::is_english(first_name(name));
    let mut signed = last_lines().filter_map(|at| signature_at(&lines, at));
    let corroborated = possible.find_map(|name| name.filter(is_the_senders));
    corroborated.or_else(|| signed.find(is_no_word)).or_else(|| introduced(&lines.join("\n")))
}

/// A name that stands where a signature does.
fn signature_at(lines: &[&str], at: usize) -> Option<String> {
    let line = lines[at];
    let after_a_sign_off = at > 0 && ends_with_a_sign_off(lines[at - 1]);
    let is_last_in_japanese = at > 0
        && at + 1 == lines.len()
        && line.contains(is_japanese)
        && !line.contains(is_hiragana);
    // "Thanks Sarah," at the top is said to somebody else.
    let may_close = !line.ends_with(',') && (at > 0 || lines.len() == 1);
    let alone = tidy(line).filter(|_| after_a_sign_off || is_last_in_japanese);
    alone.or_else(|| beside_a_sign_off(line).filter(|_| may_close))
}

/// "Please refund one. Dave", but not the surname of "W. Nowak".
fn after_the_last_sentence(line: &str) -> Option<String> {
    let (body, tail) = line.trim_end_matches(['.', '!']).rsplit_once(['.', '!', '?'])?;
    let last_word = body.rsplit(' ').next()?;
    tidy(tail).filter(|_| last_word.len() > 2 && !TITLES.occurs_in(last_word))
}

/// All of it, where the first word is a title, an initial or a surname in capitals.
pub fn first_name(name: &str) -> &str {
    let first = name.split(' ').next().unwrap_or(name);
    let is_given = first.contains(char::is_lowercase) && !TITLES.occurs_in(first);
    if is_given { first } else { name }
}

fn is_name(text: &str) -> bool {
    let words: Vec<&str> = text.split(' ').collect();
    let is_capitalised = |word: &&str| !word.starts_with(char::is_lowercase);
    let is_abbreviation = |word: &str| word.chars().count() <= 2 || TITLES.occurs_in(word);
    let has_stray_stop = |word: &&str| match word.split_once('.') {
        Some((_, rest)) => !rest.is_empty() || !is_abbreviation(word),
        None => false,
    };
    is_harmless(text, " -'’.")
        && words.len() <= if text.contains(is_japanese) { 2 } else { 4 }
        && text.matches(is_japanese).count() <= 8
        && text.chars().count() > 1
        && !text.contains(char::is_numeric)
        && [words.first(), words.last()].into_iter().flatten().all(is_capitalised)
        && !words.iter().any(has_stray_stop)
        && !NOT_NAMES.occurs_in(text)
        && !is_sign_off(text)
}

fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ')
}

fn tidy(text: &str) -> Option<String> {
    let bare = text.trim_matches(|c: char| !c.is_alphabetic());
    let name = bare.split_whitespace().collect::<Vec<_>>().join(" ");
    (is_name(&name) && !text.contains(char::is_numeric)).then_some(name)
}

fn is_sign_off(text: &str) -> bool {
    let bare = text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    SIGN_OFFS.entries().any(|entry| entry == bare)
}

fn ends_with_a_sign_off(line: &str) -> bool {
    let bare = line.trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let is_own_word = |before: &str| !before.ends_with(|c: char| c.is_ascii_alphabetic());
    SIGN_OFFS.entries().any(|entry| bare.strip_suffix(entry).is_some_and(is_own_word))
}

/// "Thanks, Kim".
fn beside_a_sign_off(sentence: &str) -> Option<String> {
    let mut gaps = sentence.rmatch_indices(' ').take(3);
    gaps.find_map(|(at, _)| tidy(&sentence[at..]).filter(|_| ends_with_a_sign_off(&sentence[..at])))
}

/// "My name is Kim Lee", and the Japanese form, in which the name comes first.
fn introduced(message: &str) -> Option<String> {
    let mut clauses = message.split(['.', ',', '!', '\n', '。', '、']).take(LAST_LINES);
    clauses.find_map(|clause| {
        let clause = clause.trim();
        let lower = clause.to_lowercase();
        INTRODUCTIONS.entries().find_map(|words| {
            if let Some(name) = clause.strip_suffix(words) {
                return tidy(name).filter(|name| !name.contains(is_hiragana));
            }
            let rest = clause.get(words.len()..).filter(|_| lower.starts_with(words))?;
            let name = rest.split_whitespace().take_while(|it| it.starts_with(char::is_uppercase));
            tidy(&name.collect::<Vec<_>>().join(" "))
        })
    })
}
