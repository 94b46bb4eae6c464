//! Each language's messages, in a Fluent file of its own.

use std::sync::{LazyLock, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use crate::language::Language;

pub type Arguments<'a> = [(&'static str, FluentValue<'a>)];

pub fn source(language: Language) -> &'static str {
    match language {
        Language::En => include_str!("en.ftl"),
        Language::De => include_str!("de.ftl"),
        Language::Fr => include_str!("fr.ftl"),
        Language::Es => include_str!("es.ftl"),
        Language::Pt => include_str!("pt.ftl"),
        Language::Ja => include_str!("ja.ftl"),
    }
}

fn bundle(language: Language) -> &'static FluentBundle<FluentResource> {
    static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; Language::ALL.len()] =
        [const { OnceLock::new() }; _];
    BUNDLES[language as usize].get_or_init(|| {
        let locale = language.tag().parse().unwrap_or_default();
        let mut bundle = FluentBundle::new_concurrent(vec![locale]);
        // A reply is plain text, in which isolation marks would be hidden characters.
        bundle.set_use_isolating(false);
        let resource = FluentResource::try_new(source(language).into());
        bundle.add_resource_overriding(resource.unwrap_or_else(|(readable, _)| readable));
        bundle
    })
}

/// The test below shows that no catalogue lacks a message or an argument.
pub fn text(language: Language, id: &str, arguments: &Arguments<'_>) -> String {
    let bundle = bundle(language);
    let Some(pattern) = bundle.get_message(id).and_then(|message| message.value()) else {
        return id.to_owned();
    };
    let arguments: FluentArgs<'_> = arguments.iter().cloned().collect();
    bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned()
}

/// One of the lists of words, from every language together.
pub struct WordList(Vec<String>);

pub static PAYMENT_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::named("payment-words"));
pub static NUMBER_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::named("number-words"));

impl WordList {
    pub fn named(id: &str) -> Self {
        let lists = Language::ALL.map(|language| text(language, id, &[]));
        Self(lists.iter().flat_map(|list| list.split(", ")).map(String::from).collect())
    }

    pub fn entries(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        let lower = text.to_lowercase();
        let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).collect();
        self.entries().any(|entry| match entry.strip_suffix('*') {
            Some(part) => lower.contains(part),
            None => words.contains(&entry),
        })
    }
}

#[test]
fn every_catalogue_has_each_message_with_the_same_arguments() {
    use std::collections::{BTreeMap, BTreeSet};

    let messages = |language| {
        let source = source(language);
        assert!(FluentResource::try_new(source.into()).is_ok(), "{language:?}");
        let mut messages = BTreeMap::<&str, BTreeSet<&str>>::new();
        let mut id = "";
        for line in source.lines().filter(|line| !line.starts_with('#')) {
            id = line.split_once(" =").map_or(id, |(id, _)| id);
            let named = line.split("{ $").skip(1).filter_map(|rest| rest.split(' ').next());
            // A language chooses its form of the name, and may have no plurals.
            let named = named.filter(|name| !["name", "first_name", "last"].contains(name));
            messages.entry(id).or_default().extend(named);
        }
        messages.remove("");
        messages
    };
    let english = messages(Language::En);
    for language in Language::ALL {
        assert_eq!(messages(language), english, "{language:?}");
    }
}
