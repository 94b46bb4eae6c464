//! The mailboxes and helpdesks that a workspace knows. How to reach one is each desk's own affair.

use counterfoil_facts::{ChannelName, Time, permanent};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The mailbox that every practice workspace has.
pub const PRACTICE_CHANNEL: &str = "practice";
pub const PRACTICE_ADDRESS: &str = "support@shop.example";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChannelKind {
    Mailbox,
    Zendesk,
    Intercom,
}

/// This is a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnownChannel {
    pub name: ChannelName,
    pub kind: ChannelKind,
    /// A mailbox's address, or the link to a helpdesk's ticket up to its number.
    #[serde(serialize_with = "permanent::mark")]
    pub place: String,
    /// The folder or the tag that cases come from. Without one, it is the inbox or every ticket.
    #[serde(serialize_with = "permanent::mark")]
    pub only: Option<String>,
    /// In Unix seconds. Earlier messages are left alone, unless a desk asks for them.
    pub since_s: i64,
    /// A ticket's status follows its case.
    pub sets_status: bool,
    /// Each write leaves a private note on its case's ticket.
    pub leaves_notes: bool,
}

impl KnownChannel {
    pub(super) fn of_practice() -> Self {
        Self {
            name: PRACTICE_CHANNEL.into(),
            kind: ChannelKind::Mailbox,
            place: PRACTICE_ADDRESS.into(),
            only: None,
            since_s: 0,
            sets_status: false,
            leaves_notes: false,
        }
    }

    pub fn since(&self) -> Time {
        Time::from_seconds(self.since_s)
    }

    pub fn is_mailbox(&self) -> bool {
        self.kind == ChannelKind::Mailbox
    }

    pub fn is_at(&self, kind: ChannelKind, place: &str) -> bool {
        self.kind == kind && self.place.eq_ignore_ascii_case(place)
    }
}
