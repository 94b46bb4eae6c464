//! Where a case came from: imported mail and tickets, or a sweep.

use std::collections::BTreeSet;

use counterfoil_facts::Time;
use counterfoil_facts::text::mask_cards;

use crate::events::{Envelope, Event, Route, SenderCheck, Target};

#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub sources: BTreeSet<String>,
    /// In the order of import.
    pub envelopes: Vec<Envelope>,
    /// What a sweep bound the case to.
    pub swept: Vec<Target>,
    /// How an agent made sure of the address, if one has corrected it.
    pub address_verified: Option<String>,
    /// Nobody has typed a message in, or corrected the address, since the last import.
    import_is_latest: bool,
    /// The customer's latest words, until their envelope follows.
    unenveloped: Option<String>,
    comments: Vec<Comment>,
}

/// What the customer wrote in a ticket.
#[derive(Clone, Debug)]
struct Comment {
    /// Its place among the envelopes.
    envelope: usize,
    letters: String,
    taken_in: Time,
}

impl Origin {
    /// That of the customer's latest message, if it came in one.
    pub(crate) fn latest_envelope(&self) -> Option<&Envelope> {
        self.envelopes.last().filter(|_| self.import_is_latest)
    }

    /// Of the latest message that came with one.
    pub fn ticket(&self) -> Option<&str> {
        let latest = self.envelopes.iter().rev().find_map(|envelope| envelope.ticket.as_deref());
        latest.filter(|number| !number.is_empty())
    }

    /// The way by which the customer last wrote, if that was through a channel.
    pub fn route(&self) -> Option<Route> {
        self.envelopes.iter().rev().find_map(|envelope| {
            Some(Route { channel: envelope.channel.clone()?, ticket: envelope.ticket.clone() })
        })
    }

    /// Whether the latest message's address failed the mail server's check, or is a chat's claim.
    pub fn sender_failed(&self) -> bool {
        self.envelopes.last().is_some_and(|it| it.sender_check == Some(SenderCheck::Failed))
    }

    /// Whether this comment has come before by the other way: a file, or the helpdesk itself.
    pub fn has_come_another_way(&self, envelope: &Envelope, text: &str) -> bool {
        let words = letters(text);
        self.comments.iter().any(|comment| {
            let earlier = &self.envelopes[comment.envelope];
            // A file cannot have held what was written after its import.
            let is_newer = envelope.channel.is_some() && envelope.sent > Some(comment.taken_in);
            earlier.ticket == envelope.ticket
                && earlier.channel.is_some() != envelope.channel.is_some()
                && comment.letters == words
                && !is_newer
        })
    }

    pub(crate) fn apply(&mut self, event: &Event, at: Time) {
        let sources = match event {
            Event::Opened { text, .. } => return self.unenveloped = Some(text.clone()),
            Event::Imported { envelope, sources } => {
                if let Some(text) = self.unenveloped.take().filter(|_| envelope.ticket.is_some()) {
                    let (envelope, letters) = (self.envelopes.len(), letters(&text));
                    self.comments.push(Comment { envelope, letters, taken_in: at });
                }
                self.envelopes.push(envelope.as_ref().clone());
                self.import_is_latest = true;
                sources.as_slice()
            }
            Event::Swept { found, sources, .. } => {
                self.swept.clone_from(found);
                sources
            }
            Event::ColleagueReplied { source, .. } => std::slice::from_ref(source),
            Event::Readdressed { verified, .. } => {
                self.address_verified = Some(verified.clone());
                self.import_is_latest = false;
                return;
            }
            Event::CustomerWrote { text } => {
                self.unenveloped = Some(text.clone());
                self.import_is_latest = false;
                return;
            }
            _ => return,
        };
        self.sources.extend(sources.iter().map(|source| source.digest.clone()));
    }
}

/// A text without what an export may change.
fn letters(text: &str) -> String {
    mask_cards(text).split_whitespace().collect()
}
