//! The loop.

pub mod brief;
mod conversation;
mod tools;
mod turn;

pub use conversation::{Driver, Message, Prompt, Setup, ToolResult};
pub use tools::{Answer, Claim, Outcome, TOOL_NAMES, Tool};
pub use turn::{Block, DriverFailure, DriverFailureKind, StopReason, ToolCall, Turn, Usage};
