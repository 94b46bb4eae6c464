//! What either helpdesk holds.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::Value;

/// Both take it, with no sign-in.
pub const TOKEN: &str = "helpdesk-token";
/// A new ticket has it.
pub const TAG: &str = "billing";
/// The Intercom workspace's.
pub const APP_ID: &str = "abc123";

/// The agent whose token it is.
pub(super) const ME: u64 = 1;
pub(super) const COLLEAGUE: u64 = 2;
pub(super) const BOT: u64 = 3;

/// Intercom has only `Open` and `Solved`, which it calls closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Open,
    Pending,
    Solved,
    Closed,
}

#[derive(Default)]
pub(super) struct Tickets {
    pub all: BTreeMap<u64, Ticket>,
    /// Customers' addresses, by their ids.
    pub customers: BTreeMap<u64, Option<String>>,
    /// How far the helpdesk's clock is ahead.
    pub ahead_s: i64,
    /// How far each change moves that clock, so that nobody waits for a stamp to settle.
    pub tick_s: i64,
    /// What the next entry gives as its time.
    pub backdated: Option<i64>,
    /// Requests that begin so are forbidden.
    pub forbidden: Vec<String>,
    pub light_agent: bool,
    /// Intercom's identity verification.
    pub verifies_users: bool,
    last_id: u64,
}

#[derive(Default)]
pub(super) struct Ticket {
    pub requester: u64,
    pub copied: Vec<u64>,
    pub tags: Vec<String>,
    pub status: Status,
    pub chat: bool,
    /// The chat's page said who its user is.
    pub signed_in: bool,
    pub merged: bool,
    /// The search does not show it yet.
    pub unindexed: bool,
    pub updated: i64,
    pub entries: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct Entry {
    pub id: u64,
    pub at: i64,
    pub author: u64,
    /// As a reader sees it.
    pub text: Option<String>,
    pub private: bool,
    /// Before and after.
    pub status: Option<(Status, Status)>,
    pub by_api: bool,
    pub metadata: Value,
}

impl Tickets {
    pub fn now(&self) -> i64 {
        Timestamp::now().as_second() + self.ahead_s
    }

    pub fn customer(&mut self, address: Option<&str>) -> u64 {
        let known = self.customers.iter().find(|(_, it)| it.is_some() && it.as_deref() == address);
        let id = known.map_or(9_000_000_000 + self.customers.len() as u64, |(id, _)| *id);
        self.customers.insert(id, address.map(Into::into));
        id
    }

    pub fn change(&mut self, number: u64) -> &mut Ticket {
        let now = self.now();
        self.ahead_s += self.tick_s;
        let ticket = self.all.get_mut(&number).unwrap();
        ticket.updated = now;
        ticket
    }

    pub fn add(&mut self, number: u64, mut entry: Entry, status: Option<Status>) {
        self.last_id += 1;
        entry.id = 7_000_000_000 + self.last_id;
        entry.at = self.backdated.take().unwrap_or_else(|| Timestamp::now().as_second());
        let ticket = self.change(number);
        entry.status = status.filter(|it| *it != ticket.status).map(|it| (ticket.status, it));
        ticket.status = status.unwrap_or(ticket.status);
        ticket.entries.push(entry);
    }

    pub fn search(&self, after: i64, tag: Option<&str>) -> Vec<(u64, &Ticket)> {
        let tagged = |it: &Ticket| tag.is_none_or(|tag| it.tags.iter().any(|has| has == tag));
        let all = self.all.iter().map(|(number, ticket)| (*number, ticket));
        all.filter(|(_, it)| it.updated > after && tagged(it) && !it.unindexed).collect()
    }
}

/// What a browser shows of this: tags go, spaces run together, and entities are decoded.
pub(super) fn shown(html: &str) -> String {
    let words = html.split_ascii_whitespace().collect::<Vec<_>>().join(" ").replace("<br>", "\n");
    let mut pieces = words.split('<');
    let first = pieces.next().unwrap_or_default();
    let rest: String = pieces.map(|it| it.split_once('>').map_or("", |(_, text)| text)).collect();
    let entities = [("&nbsp;", " "), ("&lt;", "<"), ("&gt;", ">"), ("&#123;", "{"), ("&amp;", "&")];
    entities.iter().fold(format!("{first}{rest}"), |text, (from, to)| text.replace(from, to))
}
