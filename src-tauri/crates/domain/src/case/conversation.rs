//! The history that a driver is shown. It only ever grows.

use std::collections::BTreeSet;
use std::sync::Arc;

use counterfoil_facts::{CallId, Digest};

use crate::events::{Block, ToolResult, Turn};
use crate::workspace::Driver;

#[derive(Clone, Debug)]
pub struct Conversation {
    pub driver: Driver,
    /// The digest of its [`Setup`].
    pub setup: Digest,
    pub history: Vec<Message>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// A [`super::brief::Brief`], as JSON. It may follow `Results` or another `Host`.
    Host(String),
    Turn(Arc<Turn>),
    /// One for each call of the turn before, in call order.
    Results(Vec<ToolResult>),
}

fn blocks(history: &[Message]) -> impl Iterator<Item = &Block> {
    history.iter().flat_map(|message| match message {
        Message::Turn(turn) => turn.blocks.as_slice(),
        Message::Host(_) | Message::Results(_) => &[],
    })
}

/// The provider's own calls that have no result yet, in any response so far or in `next`.
pub(crate) fn open_server_calls<'a>(
    history: &'a [Message],
    next: &'a [Block],
) -> BTreeSet<&'a CallId> {
    let mut open = BTreeSet::new();
    for block in blocks(history).chain(next) {
        match block {
            Block::ServerCall { id, .. } => open.insert(id),
            Block::ServerResult { call } => open.remove(call),
            _ => false,
        };
    }
    open
}

/// An id of `turn` that it, or the history, has used before.
pub(crate) fn repeated_id<'a>(history: &'a [Message], turn: &'a Turn) -> Option<&'a CallId> {
    let mut seen = BTreeSet::new();
    let mut ids = blocks(history).chain(&turn.blocks).filter_map(|block| match block {
        Block::Call(call) => Some(&call.id),
        Block::ServerCall { id, .. } => Some(id),
        _ => None,
    });
    ids.find(|id| !seen.insert(*id))
}

/// Whether every call has exactly one result, in the very next message.
pub(crate) fn is_paired(history: &[Message]) -> bool {
    let mut waiting: Vec<&CallId> = Vec::new();
    for message in history {
        match message {
            Message::Results(results) => {
                if !results.iter().map(|result| &result.call).eq(waiting.drain(..)) {
                    return false;
                }
            }
            _ if !waiting.is_empty() => return false,
            Message::Turn(turn) => waiting.extend(turn.calls().map(|call| &call.id)),
            Message::Host(_) => {}
        }
    }
    waiting.is_empty()
}
