//! What a customer wrote themselves, and in which language.

use std::sync::LazyLock;

use whichlang::Lang;

use crate::catalogue::WordList;
use crate::language::Language;
use crate::words;

/// Fewer words than this tell too little.
const FEWEST_WORDS: usize = 3;
const MOST_CHARS: usize = 1_000;

static WROTE: LazyLock<WordList> = LazyLock::new(|| WordList::named("wrote"));

/// The customer's own lines: those above any quoted or forwarded mail, without a phone's footer.
pub fn own_lines(message: &str) -> Vec<&str> {
    let begins_another_mail = |line: &&str| {
        let is_header = line.split_once(':').is_some_and(|(name, rest)| {
            !name.contains(' ') && rest.contains('<') && rest.contains('@')
        });
        let is_rule = line.starts_with("---") && line.contains(char::is_alphabetic);
        let introduces = line.ends_with([':', '：']) && WROTE.occurs_in(line);
        line.starts_with('>') || is_header || is_rule || introduces
    };
    let is_footer = |line: &&str| {
        line.len() < 50
            && ["iPhone", "iPad", "Android", "Outlook"].iter().any(|it| line.contains(it))
    };
    let lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.take_while(|line| !begins_another_mail(line)).filter(|line| !is_footer(line)).collect()
}

/// `None` for another language, or where the words are too few to tell.
pub fn language_of(message: &str) -> Option<Language> {
    let words = words_of(&own_lines(message).join(" "));
    if words.split(' ').count() < FEWEST_WORDS {
        return words.contains(|c| matches!(c, 'ぁ'..='ヿ')).then_some(Language::Ja);
    }
    let is_english =
        |word: &str| words::is_english(word.trim_matches(|c: char| !c.is_alphabetic()));
    match whichlang::detect_language(&words) {
        Lang::Eng => Some(Language::En),
        // By its letters alone, "Double charge on Visa" is French.
        _ if words.split(' ').all(is_english) => Some(Language::En),
        Lang::Deu => Some(Language::De),
        Lang::Fra => Some(Language::Fr),
        Lang::Spa => Some(Language::Es),
        Lang::Por => Some(Language::Pt),
        Lang::Jpn => Some(Language::Ja),
        _ => None,
    }
}

/// However short it is.
pub fn looks_english(text: &str) -> bool {
    whichlang::detect_language(&words_of(text)) == Lang::Eng
}

/// Ids, addresses and figures are in no language.
fn words_of(text: &str) -> String {
    let start: String = text.chars().take(MOST_CHARS).collect();
    let is_code = |word: &&str| {
        word.is_ascii() && word.contains(|c: char| c.is_ascii_digit() || "@_/".contains(c))
    };
    let words = start.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    words.filter(|word| !is_code(word)).collect::<Vec<_>>().join(" ")
}
