//! How the customer is addressed: by which name, and in which language.

use counterfoil_facts::Email;
use counterfoil_reply::language_of;
use counterfoil_reply::{Language, Wording, signed_name};

use crate::events::Event;

#[derive(Clone, Debug, Default)]
pub struct Addressee {
    pub name: Option<String>,
    /// Of their latest message that shows one.
    written: Option<Language>,
    /// By an agent. It stands whatever the customer writes next.
    chosen: Option<Language>,
}

impl Addressee {
    pub fn language(&self, wording: &Wording) -> Language {
        self.chosen.or(self.written).unwrap_or(wording.language)
    }

    pub(super) fn apply(&mut self, event: &Event, address: &Email) {
        match event {
            Event::Opened { text, email } => self.hear(text, email),
            Event::CustomerWrote { text } => self.hear(text, address),
            Event::LanguageChosen { language } => self.chosen = Some(*language),
            // Whoever signed was not the customer.
            Event::Readdressed { .. } => self.name = None,
            _ => {}
        }
    }

    fn hear(&mut self, text: &str, sender: &Email) {
        self.written = language_of(text).or(self.written);
        self.name = signed_name(text, sender).or(self.name.take());
    }
}
