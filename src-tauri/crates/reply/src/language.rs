//! The languages that replies are written in.

use std::str::FromStr;

use counterfoil_facts::text::shorten;
use counterfoil_facts::{Code, Error};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whichlang::Lang;

/// Fewer words than this tell too little.
const FEWEST_WORDS: usize = 3;
const MOST_CHARS: usize = 1_000;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    #[default]
    En,
    De,
    Fr,
    Es,
    Pt,
    Ja,
}

impl Language {
    pub const ALL: [Self; 6] = [Self::En, Self::De, Self::Fr, Self::Es, Self::Pt, Self::Ja];

    pub fn tag(self) -> &'static str {
        ["en", "de", "fr", "es", "pt", "ja"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["English", "German", "French", "Spanish", "Portuguese", "Japanese"][self as usize]
    }

    /// `None` for another language, or where the words are too few to tell.
    pub fn of(text: &str) -> Option<Self> {
        let words = words_of(text);
        let has_kana = words.contains(|c| matches!(c, 'ぁ'..='ヿ'));
        // Only Japanese has kana, and a short message of mostly kanji would pass for Chinese.
        if words.split(' ').count() < FEWEST_WORDS {
            return has_kana.then_some(Self::Ja);
        }
        match whichlang::detect_language(&words) {
            Lang::Eng => Some(Self::En),
            Lang::Deu => Some(Self::De),
            Lang::Fra => Some(Self::Fr),
            Lang::Spa => Some(Self::Es),
            Lang::Por => Some(Self::Pt),
            Lang::Jpn => Some(Self::Ja),
            _ => None,
        }
    }

    /// What stands between two sentences of a paragraph.
    pub(crate) fn gap(self) -> &'static str {
        if self == Self::Ja { "" } else { " " }
    }
}

/// However short it is.
pub(crate) fn looks_english(text: &str) -> bool {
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

impl FromStr for Language {
    type Err = Error;

    /// Also takes `pt-BR` and `German`.
    fn from_str(typed: &str) -> Result<Self, Error> {
        let first = typed.trim().split(['-', '_']).next().unwrap_or_default();
        let is_meant =
            |it: &Self| [it.tag(), it.name()].iter().any(|it| it.eq_ignore_ascii_case(first));
        Self::ALL.into_iter().find(is_meant).ok_or_else(|| {
            let typed = shorten(typed, 40);
            Code::InvalidInput.because(format!("{typed:?} is not en, de, fr, es, pt or ja."))
        })
    }
}
