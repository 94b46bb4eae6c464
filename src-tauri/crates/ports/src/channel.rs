//! Where customers' messages come from and replies go: a mailbox or a helpdesk.

use async_trait::async_trait;
use counterfoil_domain::events::{Handed, TicketStatus};
use counterfoil_domain::letter::Letter;
use counterfoil_domain::rules::mail::Threading;
use counterfoil_facts::{DeliveryId, Email, Result, Time};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

#[async_trait]
pub trait Channel: Send + Sync {
    /// Tries every server and every right that it needs, and changes nothing.
    async fn check(&self) -> Result<()>;

    /// A bounded page of what came `after` an earlier one. Nothing is ever missed, and what comes
    /// again has the same keys. What the `team`'s own addresses pass on is the customer's.
    async fn receive(&self, after: Option<&Cursor>, team: &[String]) -> Result<Page>;

    /// The conversation as it stands now, whole, or a failure.
    async fn thread(&self, conversation: &Conversation, team: &[String]) -> Result<Thread>;

    /// Goes as far as it can without the reply leaving, so its error is never `Sent` or `Unknown`.
    /// `thread` was read just before.
    async fn open(&self, reply: &Outbound, thread: &Thread) -> Result<Box<dyn Handover>, Handed>;

    /// Whether the reply certainly went. False proves nothing, unless a resend is safe.
    async fn find(&self, reply: &Outbound) -> Result<bool>;

    /// Whether a reply that `find` did not find can be sent again, and still arrive only once.
    fn resend_is_safe(&self) -> bool;

    /// Leaves a copy of a sent reply where colleagues look, unless there is one. It never sends.
    async fn file(&self, _reply: &Outbound) -> Result<()> {
        Ok(())
    }

    /// Leaves a private note on a ticket, unless one with this `mark` is there.
    async fn note(&self, _ticket: &str, _mark: &str, _text: &str) -> Result<()> {
        Ok(())
    }

    async fn set_status(&self, _ticket: &str, _status: TicketStatus) -> Result<()> {
        Ok(())
    }
}

/// A reply that is one step from leaving. Dropping it sends nothing.
#[async_trait]
pub trait Handover: Send {
    /// Makes one attempt, and never retries.
    async fn complete(self: Box<Self>) -> Handed;
}

/// A sign-in that keeps itself fresh.
#[async_trait]
pub trait Bearer: Send + Sync {
    /// Another than `refused`, which a server has just turned down.
    async fn token(&self, refused: Option<&SecretString>) -> Result<SecretString>;
}

/// How far a channel has been read. Only that channel understands it. It is stored, and holds
/// nobody's address or words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor(pub String);

#[derive(Clone, Debug)]
pub struct Page {
    /// Oldest first.
    pub arrivals: Vec<Arrival>,
    /// To be kept once every arrival has been taken in.
    pub next: Cursor,
    pub has_more: bool,
}

#[derive(Clone, Debug)]
pub enum Arrival {
    /// Its sender is empty for a ticket with no address.
    Customer(Box<Letter>),
    Colleague(ColleagueReply),
    /// A reply that some Counterfoil sent. After a restore, or from another workspace, it is news.
    Own {
        mark: OwnMark,
        reply: ColleagueReply,
    },
    Bounce(Bounce),
    /// Somebody solved or closed this ticket in the helpdesk.
    Solved {
        ticket: String,
        at: Time,
    },
    /// What cannot be a customer's, such as an out-of-office reply.
    Ignored,
    /// It may be a customer's. `place` finds it in the channel, and names nobody.
    Unreadable {
        place: String,
        why: String,
    },
}

/// What tells which of our replies it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OwnMark {
    /// Its `Threading::message_id`.
    MessageId(String),
    Delivery(DeliveryId),
    /// The channel keeps no mark.
    OnlyItsWords,
}

/// What a colleague wrote to a customer outside Counterfoil. Our own replies are none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColleagueReply {
    /// The same whenever it comes again.
    pub id: String,
    pub to: Vec<Email>,
    /// The ids of the earlier mail in its thread.
    pub references: Vec<String>,
    pub ticket: Option<String>,
    pub sent: Option<Time>,
    pub text: String,
}

/// A report that one of our replies could not be delivered, for good. Anyone can forge one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounce {
    /// The reply's `Threading::message_id`.
    pub message_id: String,
    /// Such as "5.1.1".
    pub status: Option<String>,
}

/// Which of a channel's conversations is a case's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conversation {
    pub customer: Email,
    pub ticket: Option<String>,
    /// In a mailbox, mail from or to the customer is looked for from this day on.
    pub since: Time,
}

#[derive(Clone, Debug, Default)]
pub struct Thread {
    /// Its `Customer`, `Colleague` and `Own` arrivals, exactly as `receive` gives them.
    pub arrivals: Vec<Arrival>,
    /// Everyone whom a reply would reach, where the channel decides that. An address that nobody
    /// vouches for, as one typed into a chat, is an empty one.
    pub audience: Option<Vec<Email>>,
    /// Why it takes no reply, as when it is closed or merged.
    pub shut: Option<String>,
    /// The channel's own mark of this state, for `open`.
    pub stamp: Option<String>,
}

/// A released reply. The same one always gives the same message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outbound {
    pub id: DeliveryId,
    pub to: Email,
    pub ticket: Option<String>,
    pub threading: Threading,
    pub released: Time,
    /// Plain text, to be shown exactly so.
    pub text: String,
}
