//! The history that a driver is shown. It only ever grows.

use std::collections::BTreeSet;
use std::sync::Arc;

use counterfoil_facts::{CallId, Digest};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::turn::{Block, Turn};
use crate::workspace::Wording;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Driver {
    Claude,
    Playbook,
}

/// What is fixed when a conversation starts, so that no upgrade or edit changes its prefix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "driver", rename_all = "snake_case")]
pub enum Setup {
    Claude(Prompt),
    Playbook(Wording),
}

/// The parts of a request that stand before the messages, as they are sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    pub system: serde_json::Value,
    pub tools: serde_json::Value,
    pub format: serde_json::Value,
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub driver: Driver,
    /// The digest of its [`Setup`].
    pub setup: Digest,
    pub history: Vec<Message>,
}

/// Why a conversation was started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    First,
    Compaction,
    HandOver,
    HistoryRefused,
    /// There was news for the driver while the provider still owed a server tool's result.
    ServerCallOpen,
    /// The one before ended badly, or saw payments that have been unlinked.
    FreshStart,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// A [`super::brief::Brief`], as JSON. It may follow `Results` or another `Host`.
    Host(String),
    Turn(Arc<Turn>),
    /// One for each call of the turn before, in call order.
    Results(Vec<ToolResult>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolResult {
    pub call: CallId,
    pub is_error: bool,
    /// A [`super::brief::ToolReport`], as JSON.
    pub content: String,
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
