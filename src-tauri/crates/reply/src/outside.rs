//! Names, products and order numbers. Anyone may have written them, so a reply takes one only if it
//! could not be read as a claim, a figure, an id or a link.

use std::sync::LazyLock;

use counterfoil_facts::Email;
use unicode_normalization::UnicodeNormalization;
use unicode_security::MixedScript;

use crate::catalogue::WordList;

const LONGEST: usize = 40;
/// A signature is among the last lines, above any footer.
const LAST_LINES: usize = 12;

static CLAIM_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::named("claim-words"));
pub static NUMBER_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::named("number-words"));
static NOT_NAMES: LazyLock<WordList> = LazyLock::new(|| WordList::named("not-names"));
static SIGN_OFFS: LazyLock<WordList> = LazyLock::new(|| WordList::named("sign-offs"));
static INTRODUCTIONS: LazyLock<WordList> = LazyLock::new(|| WordList::named("introductions"));
static TITLES: LazyLock<WordList> = LazyLock::new(|| WordList::named("titles"));

/// Letters, digits and `marks` only, as a reader sees them, and no word about money.
fn is_harmless(text: &str, marks: &str) -> bool {
    (1..=LONGEST).contains(&text.chars().count())
        && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
        && text.nfkc().eq(text.chars())
        && !text.contains(crate::words::is_invisible)
        && text.split(' ').all(|word| word.is_single_script() || word.contains(is_japanese))
        && !CLAIM_WORDS.occurs_in(text)
}

fn is_japanese(c: char) -> bool {
    matches!(c, '々' | 'ぁ'..='ヿ' | '一'..='鿿')
}

fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ')
}

pub fn is_product(text: &str) -> bool {
    let is_short_number = |word: &str| word.matches(char::is_numeric).count() <= 3;
    is_harmless(text, " -&'’+,・")
        && text.split(' ').count() <= 5
        && text.split(' ').all(is_short_number)
        && !NUMBER_WORDS.occurs_in(text)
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

/// All of it, where the first word is a title, an initial or a surname in capitals.
pub fn first_name(name: &str) -> &str {
    let first = name.split(' ').next().unwrap_or(name);
    let is_given = first.contains(char::is_lowercase) && !TITLES.occurs_in(first);
    if is_given { first } else { name }
}

/// The name that a customer signed, or gave in so many words.
pub fn signed_name(message: &str, sender: &Email) -> Option<String> {
    let mut lines: Vec<&str> =
        message.lines().rev().map(str::trim).filter(|it| !it.is_empty()).take(LAST_LINES).collect();
    lines.reverse();
    let mailbox = sender.normalised();
    let mailbox = mailbox.split('@').next().unwrap_or_default();
    let is_the_senders = |name: &str| {
        let plain: String = name.nfkd().filter(char::is_ascii).collect();
        plain.to_lowercase().split(' ').any(|word| word.len() > 2 && mailbox.contains(word))
    };
    let signed = lines.iter().enumerate().rev().find_map(|(at, line)| {
        let above = at.checked_sub(1).map(|above| lines[above]);
        // The first line is a greeting, which names somebody else.
        let closes = |above: &str| at > 1 && above.ends_with(',') && above.split(' ').count() <= 5;
        let after_a_sign_off = above.is_some_and(|it| ends_with_a_sign_off(it) || closes(it));
        let is_last_in_japanese = |name: &str| {
            at + 1 == lines.len() && name.contains(is_japanese) && !name.contains(is_hiragana)
        };
        let alone = tidy(line).filter(|name| {
            after_a_sign_off
                || (above.is_some() && (is_the_senders(name) || is_last_in_japanese(name)))
        });
        let (body, tail) =
            line.trim_end_matches(['.', '!']).rsplit_once(['.', '!', '?']).unwrap_or(("", line));
        // After an initial or a title, it would be a surname alone.
        let ends_a_sentence =
            body.rsplit(' ').next().is_some_and(|word| word.len() > 2 && !TITLES.occurs_in(word));
        let trailing = || tidy(tail).filter(|name| ends_a_sentence && is_the_senders(name));
        alone.or_else(|| beside_a_sign_off(tail)).or_else(trailing)
    });
    signed.or_else(|| introduced(message))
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
