//! One response of a driver, in terms that owe nothing to any provider's wire format.

use counterfoil_facts::CallId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub request_id: Option<String>,
    pub model: String,
    pub stop_reason: StopReason,
    /// The provider's words on a refusal.
    pub explanation: Option<String>,
    pub blocks: Vec<Block>,
    pub usage: Usage,
    /// The message as it arrived, in JSON, which is what goes back. Empty for the playbook.
    pub raw: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    EndTurn,
    ToolUse,
    MaxTokens,
    StopSequence,
    PauseTurn,
    Refusal,
    ModelContextWindowExceeded,
    SchemaEnforcementFailed,
    /// Anything else, a missing reason included.
    #[serde(untagged)]
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Block {
    Text {
        text: String,
    },
    /// The only block that the host runs and answers.
    Call(ToolCall),
    /// The provider runs this itself.
    ServerCall {
        id: CallId,
        tool: String,
    },
    ServerResult {
        call: CallId,
    },
    Thinking,
    /// Kept and sent back, never acted on.
    Other {
        label: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: CallId,
    pub tool: String,
    /// JSON text, unchecked and never repaired.
    pub input: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cache_write_tokens: u64,
    pub cache_read_tokens: u64,
    pub web_searches: u64,
}

/// An attempt that brought no whole turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct DriverFailure {
    pub kind: DriverFailureKind,
    /// Plain words with the remedy. Holds no key.
    pub message: String,
    pub request_id: Option<String>,
    pub retry_after_ms: Option<u64>,
    /// What a stream had used when it broke.
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DriverFailureKind {
    /// Overload, a rate limit, a lost connection, a broken or stalled stream.
    Transient,
    /// The input does not fit the context window or the request size limit.
    TooLong,
    /// The API will not take the stored history; a new conversation may work.
    HistoryRefused,
    /// A bad key, a spend cap, an unknown model: waiting does not help.
    Permanent,
}

impl Turn {
    pub fn calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Call(call) => Some(call),
            _ => None,
        })
    }

    /// The last text block that is not blank, which is where the answer stands.
    pub fn last_text(&self) -> Option<&str> {
        self.blocks.iter().rev().find_map(|block| match block {
            Block::Text { text } if !text.trim().is_empty() => Some(text.as_str()),
            _ => None,
        })
    }
}

impl Usage {
    pub fn tokens(self) -> u64 {
        [self.input_tokens, self.output_tokens, self.cache_write_tokens, self.cache_read_tokens]
            .into_iter()
            .fold(0, u64::saturating_add)
    }
}

impl DriverFailure {
    pub fn new(kind: DriverFailureKind, message: impl Into<String>) -> Self {
        let (message, usage) = (message.into(), Usage::default());
        Self { kind, message, request_id: None, retry_after_ms: None, usage }
    }
}
