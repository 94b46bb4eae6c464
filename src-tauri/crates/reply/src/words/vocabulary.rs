//! The words of `vocabulary.toml`, ready to look up.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use counterfoil_facts::money::Currency;
use serde::Deserialize;

use super::atoms::Atom;
use super::tag::{AnswerWord, BillingWord, Tag};

#[derive(Deserialize)]
struct Source {
    id_prefixes: String,
    currency_codes: String,
    irregular_pasts: String,
    months: String,
    ordinals: String,
    weekdays: String,
    words: HashMap<Tag, String>,
    billing: BTreeMap<BillingWord, String>,
    answers: BTreeMap<AnswerWord, String>,
    numbers: HashMap<String, u32>,
    durations: HashMap<String, u32>,
    brands: HashMap<String, String>,
    currencies: HashMap<String, String>,
}

pub(super) struct Vocabulary {
    pub id_prefixes: Vec<String>,
    pub irregular_pasts: Vec<String>,
    pub months: Vec<String>,
    pub ordinals: Vec<String>,
    pub weekdays: Vec<String>,
    pub words: Phrases<Tag>,
    pub billing: HashMap<String, BillingWord>,
    pub answers: HashMap<String, AnswerWord>,
    pub numbers: HashMap<String, u32>,
    pub durations: HashMap<String, u32>,
    pub brands: Phrases<String>,
    pub currencies: Phrases<Vec<Currency>>,
    /// Each long word about money, whole and with each letter left out in turn.
    near_misses: HashMap<String, Tag>,
}

#[expect(clippy::expect_used, reason = "a constant file, read by every test")]
pub(super) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::new(toml::from_str(include_str!("vocabulary.toml")).expect("a valid vocabulary"))
});

/// Shorter words are one slip away from too many others.
const SHORTEST_MISSPELT: usize = 6;

impl Vocabulary {
    fn new(source: Source) -> Self {
        let list = |text: &str| text.split(' ').map(str::to_owned).collect::<Vec<_>>();
        let codes = |text: &str| text.split(' ').filter_map(|code| code.parse().ok()).collect();
        let mut words = Phrases::new();
        let mut brands = Phrases::new();
        let mut currencies = Phrases::new();
        let mut near_misses = HashMap::new();
        let mut tagged: Vec<_> = source.words.iter().collect();
        tagged.sort_by_key(|(tag, _)| **tag as u8);
        for (&tag, phrases) in tagged {
            for phrase in phrases.split(',').map(str::trim) {
                words.insert(phrase, &tag);
                let matters = tag.is_status() || matches!(tag, Tag::Refund | Tag::Duplicate);
                if matters && phrase.len() >= SHORTEST_MISSPELT && !phrase.contains(' ') {
                    for spelling in slips(phrase) {
                        near_misses.entry(spelling).or_insert(tag);
                    }
                }
            }
        }
        source.brands.iter().for_each(|(phrase, brand)| brands.insert(phrase, brand));
        source.currencies.iter().for_each(|(name, all)| currencies.insert(name, &codes(all)));
        source.currency_codes.split(' ').for_each(|code| currencies.insert(code, &codes(code)));
        Self {
            billing: by_entry(&source.billing),
            answers: by_entry(&source.answers),
            id_prefixes: list(&source.id_prefixes),
            irregular_pasts: list(&source.irregular_pasts),
            months: list(&source.months),
            ordinals: list(&source.ordinals),
            weekdays: list(&source.weekdays),
            numbers: source.numbers,
            durations: source.durations,
            words,
            brands,
            currencies,
            near_misses,
        }
    }

    /// What an unknown word would be but for one slip of the keys.
    pub(super) fn misspelt(&self, word: &str) -> Option<Tag> {
        if !word.is_ascii() || !(SHORTEST_MISSPELT..16).contains(&word.len()) {
            return None;
        }
        slips(word).find_map(|spelling| self.near_misses.get(&spelling).copied())
    }
}

fn by_entry<T: Copy>(lists: &BTreeMap<T, String>) -> HashMap<String, T> {
    let entries = lists.iter().flat_map(|(part, list)| list.split(',').map(move |it| (it, *part)));
    entries.map(|(entry, part)| (entry.trim().to_owned(), part)).collect()
}

/// The word, then the word without each letter but its first.
fn slips(word: &str) -> impl Iterator<Item = String> {
    let shorter = (1..word.len()).map(|gap| [&word[..gap], &word[gap + 1..]].concat());
    std::iter::once(word.to_owned()).chain(shorter)
}

/// A tree of phrases, a word to each level.
pub(super) struct Phrases<T> {
    meaning: Option<T>,
    next: HashMap<String, Self>,
}

impl<T: Clone> Phrases<T> {
    fn new() -> Self {
        Self { meaning: None, next: HashMap::new() }
    }

    fn insert(&mut self, phrase: &str, meaning: &T) {
        let (choices, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
        for word in choices.split('|') {
            let node = self.next.entry(word.to_owned()).or_insert_with(Self::new);
            if rest.is_empty() {
                node.meaning.get_or_insert_with(|| meaning.clone());
            } else {
                node.insert(rest, meaning);
            }
        }
    }

    /// The longest phrase that `atoms` begin with, and how many of them it takes.
    pub(super) fn longest(&self, atoms: &[Atom]) -> Option<(&T, usize)> {
        let mut node = self;
        let mut found = None;
        for (index, atom) in atoms.iter().enumerate() {
            let Some(next) = node.next.get(&atom.text) else { break };
            node = next;
            found = node.meaning.as_ref().map(|meaning| (meaning, index + 1)).or(found);
        }
        found
    }
}
