//! How a conversation with a driver begins, and what the host adds to it.

use counterfoil_facts::payments::Period;
use counterfoil_facts::{CallId, Code, PaymentId, WriteId};
use serde::{Deserialize, Serialize};

/// What is fixed when a conversation starts, so that no upgrade or edit changes its prefix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "driver", rename_all = "snake_case")]
pub enum Setup {
    Claude(Box<Prompt>),
    Playbook {},
}

/// The parts of a request that stand before the messages, as they are sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    pub system: serde_json::Value,
    pub tools: serde_json::Value,
    pub format: serde_json::Value,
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolResult {
    pub call: CallId,
    pub is_error: bool,
    /// A [`super::brief::ToolReport`], as JSON.
    pub content: String,
}

/// The gate's decision on one call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Gate {
    Allow {
        read: Read,
    },
    /// People decide, and the call stays open until the write has an outcome.
    Ask {
        write: WriteId,
    },
    Deny {
        code: Code,
    },
    NotRun {
        over_budget: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Read {
    Lookup { period: Period },
    Payment { payment: PaymentId },
}
