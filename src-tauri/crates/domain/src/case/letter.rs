//! A mail or a ticket: how it is known again, joins a case, and gets its reply into its thread.

use std::collections::BTreeSet;

use counterfoil_facts::text::mask_cards;
use counterfoil_facts::{CaseId, Code, Email, Result, Time, digest};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::origin::keyed;
use super::{Case, Change, Event};

const OWN_DOMAIN: &str = "@counterfoil.invalid";

/// What came with a customer's words. No driver sees any of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Envelope {
    pub subject: Option<String>,
    pub message_id: Option<String>,
    /// The ids of the earlier mail in its thread, oldest first.
    pub references: Vec<String>,
    pub ticket: Option<String>,
    /// The `From` address, where `Reply-To` names another.
    pub author: Option<Email>,
    pub sent: Option<Time>,
    pub attachments: Vec<Attachment>,
    #[serde(default)]
    pub via: Option<Via>,
}

/// Who passed the customer's words on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Via {
    pub kind: ViaKind,
    pub address: Email,
    /// What a colleague wrote above the forward.
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ViaKind {
    Colleague,
    Group,
    Form,
}

/// Its contents are not kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Attachment {
    pub name: String,
    pub bytes: u64,
}

/// A mail or a ticket, as it was read from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Letter {
    /// Whom a reply would go to. It proves nothing, so it is also all that the letter may see.
    pub sender: Email,
    pub text: String,
    /// The text without the mail that it quotes, where it quotes any.
    pub unquoted: Option<String>,
    pub envelope: Envelope,
    pub to: Vec<Email>,
    /// A header shows that it came into the mailbox, and did not go out of it.
    pub received: bool,
}

/// The headers that put a reply into the customer's thread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Threading {
    pub subject: String,
    pub message_id: String,
    pub in_reply_to: Option<String>,
    pub references: Vec<String>,
}

impl Envelope {
    /// The case whose reply has this message id.
    pub fn case_of(message_id: &str) -> Option<CaseId> {
        message_id.strip_suffix(OWN_DOMAIN)?.split('.').next().map(Into::into)
    }

    /// One line for a person, or `None` if there is nothing to tell.
    pub fn plain_words(&self) -> Option<String> {
        let files: Vec<_> = self.attachments.iter().map(|file| file.name.as_str()).collect();
        let parts = [
            self.ticket.as_ref().map(|ticket| format!("ticket {ticket}")),
            self.subject.as_ref().map(|subject| format!("subject {subject:?}")),
            self.via.as_ref().map(Via::plain_words),
            self.author.as_ref().map(|author| format!("sent from {author}")),
            (!files.is_empty()).then(|| format!("attached, not read: {}", files.join(", "))),
        ];
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join("; ")).filter(|it| !it.is_empty())
    }
}

impl Via {
    fn plain_words(&self) -> String {
        let how = match self.kind {
            ViaKind::Colleague => "forwarded by",
            ViaKind::Group => "sent through the group",
            ViaKind::Form => "sent by the contact form at",
        };
        let note = self.note.as_ref().map(|note| format!(", who wrote {note:?}"));
        format!("{how} {}{}", self.address, note.unwrap_or_default())
    }
}

impl Letter {
    /// What it adds to a case that already holds what it quotes.
    pub fn news(&self) -> &str {
        self.unquoted.as_ref().unwrap_or(&self.text)
    }

    /// Its own key and its thread's.
    pub fn keys(&self) -> BTreeSet<String> {
        self.thread_keys().into_iter().chain([self.key()]).collect()
    }

    /// The same for the same letter, in whatever file and however it was saved.
    pub fn key(&self) -> String {
        let Envelope { message_id, ticket, subject, sent, .. } = &self.envelope;
        let sender = self.sender.normalised();
        if let Some(id) = message_id {
            return digest(&["mail", &sender, id]);
        }
        let words = mask_cards(&self.text.split_whitespace().collect::<Vec<_>>().join(" "));
        let place =
            ticket.as_ref().or(subject.as_ref()).map_or("", |it| it.trim_start_matches('0'));
        let sent = sent.map(|time| time.to_string()).unwrap_or_default();
        digest(&["words", &sender, place, &sent, &words])
    }

    /// The keys of its thread, the nearest first. Its own id is among them, so that it finds a
    /// case that a later mail has opened. The sender's own keys come before anyone's, so that a
    /// stranger who names a thread cannot take it over.
    pub fn thread_keys(&self) -> Vec<String> {
        let Envelope { message_id, references, ticket, .. } = &self.envelope;
        let sender = self.sender.normalised();
        let mail = || references.iter().rev().chain(message_id);
        let own = mail().map(|id| digest(&["thread", &sender, id]));
        let ticket = ticket.iter().map(|id| digest(&["ticket", &sender, id]));
        own.chain(ticket).chain(mail().map(|id| digest(&["thread", id]))).collect()
    }

    /// The cases whose replies it answers.
    pub fn answered_cases(&self) -> impl Iterator<Item = CaseId> {
        self.envelope.references.iter().rev().filter_map(|id| Envelope::case_of(id))
    }
}

impl Case {
    /// For the reply that was released at `at`.
    pub fn threading(&self, at: Time) -> Threading {
        let envelopes = &self.origin.envelopes;
        let mail = envelopes.iter().filter(|mail| mail.message_id.is_some());
        let latest = mail.max_by_key(|mail| mail.sent);
        let subject = latest.into_iter().chain(envelopes).find_map(|it| it.subject.as_deref());
        let subject = match subject {
            Some(subject) if subject.to_lowercase().starts_with("re:") => subject.to_owned(),
            Some(subject) => format!("Re: {subject}"),
            None if self.origin.swept.is_empty() => "Re: your payment".into(),
            None => "About your payment".into(),
        };
        let references = match latest {
            Some(mail) => mail.references.iter().chain(&mail.message_id).cloned().collect(),
            // A mail program may give the reply an id of its own, but it keeps the references.
            None => vec![format!("{}{OWN_DOMAIN}", self.id)],
        };
        Threading {
            subject,
            message_id: format!("{}.{}{OWN_DOMAIN}", self.id, at.millis()),
            in_reply_to: latest.and_then(|mail| mail.message_id.clone()),
            references,
        }
    }
}

impl Change<'_> {
    /// The first change of a new case. `sources` are those of the letter's keys that are free.
    pub fn open_with(&mut self, letter: &Letter, sources: &BTreeSet<String>) -> Result<()> {
        self.open(letter.sender.as_str(), &letter.text)?;
        self.note_envelope(letter, sources)
    }

    pub fn join(&mut self, letter: &Letter, sources: &BTreeSet<String>) -> Result<()> {
        if !self.case.is_bound_to(&letter.sender) {
            return Err(Code::Forbidden.because("The case is not bound to the sender's address."));
        }
        if self.case.origin.sources.contains(&letter.key()) {
            return Err(Code::AlreadyExists.because("The case already holds this message."));
        }
        self.customer_wrote(letter.news())?;
        self.note_envelope(letter, sources)
    }

    fn note_envelope(&mut self, letter: &Letter, sources: &BTreeSet<String>) -> Result<()> {
        let mut envelope = Box::new(letter.envelope.clone());
        let names = envelope.attachments.iter_mut().map(|file| &mut file.name);
        let note = envelope.via.iter_mut().flat_map(|via| &mut via.note);
        for words in names.chain(&mut envelope.subject).chain(&mut envelope.ticket).chain(note) {
            *words = mask_cards(words);
        }
        self.note_origin(Event::Imported { envelope, sources: keyed(sources) })
    }
}
