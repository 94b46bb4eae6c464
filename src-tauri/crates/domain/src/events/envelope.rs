//! What came with a customer's words.

use counterfoil_facts::{CaseId, ChannelName, Email, Time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) const OWN_DOMAIN: &str = "@counterfoil.invalid";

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
    /// The name of the channel that it came by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub channel: Option<ChannelName>,
    /// What the receiving server made of the `From` address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub sender_check: Option<SenderCheck>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SenderCheck {
    Passed,
    // Also for an address that was given in a chat, and that the helpdesk has not verified.
    Failed,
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

impl Envelope {
    /// The case whose reply has this message id.
    pub fn case_of(message_id: &str) -> Option<CaseId> {
        message_id.strip_suffix(OWN_DOMAIN)?.split('.').next().map(Into::into)
    }

    /// The channel and the ticket, if it came by a helpdesk.
    pub fn at_helpdesk(&self) -> Option<(&ChannelName, &str)> {
        self.channel.as_ref().zip(self.ticket.as_deref())
    }

    /// One line for a person, or `None` if there is nothing to tell.
    pub fn plain_words(&self) -> Option<String> {
        let files: Vec<_> = self.attachments.iter().map(|file| file.name.as_str()).collect();
        let doubt = match self.ticket {
            Some(_) => "the address was given in a chat, unverified, and may be somebody else's",
            None => "the sender's address failed its check, and may be forged",
        };
        let parts = [
            self.ticket.as_ref().map(|ticket| format!("ticket {ticket}")),
            self.subject.as_ref().map(|subject| format!("subject {subject:?}")),
            self.via.as_ref().map(Via::plain_words),
            self.author.as_ref().map(|author| format!("sent from {author}")),
            (self.sender_check == Some(SenderCheck::Failed)).then(|| doubt.into()),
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

/// The digest of something that belongs to one case for good. It is erasable, since an address
/// could be guessed from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceKey {
    pub digest: String,
}
