//! What a desk has to do once a decision is committed.

use std::time::Duration;

use counterfoil_facts::payments::ReadFailure;
use counterfoil_facts::{CallId, Time, WriteId};

use crate::case::{Epoch, Mark};
use crate::events::{Read, Request};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing, until a person acts or a write is next due.
    Rest,
    /// A run has begun: give `Advance`.
    Run(Epoch),
    /// Send the conversation to its driver, and give `TakeTurn` or `TakeFailure`.
    Ask(Ask),
    /// Make these reads side by side, and give `TakeRead` for each. A read that is already in
    /// flight is listed again.
    Read { reads: Vec<(CallId, Read)>, time_left: Duration },
    /// Make one attempt, and give `Sent`.
    Send(Dispatch),
    /// Take the write up again after this pause.
    Again(Duration),
    /// The write's payments could not be read, which whoever asked should be told.
    Unread(ReadFailure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ask {
    pub max_tokens: u32,
    /// How long to wait first.
    pub pause: Duration,
    /// For the pause and the attempt together.
    pub time_left: Duration,
    pub mark: Mark,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dispatch {
    pub attempt: usize,
    pub key: WriteId,
    pub request: Request,
    /// A desk that gets to it only later, as after a sleep, reports it as not sent.
    pub send_by: Time,
}
