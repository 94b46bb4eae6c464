//! The loop. It asks the driver, reads the stop reason, passes each call through one gate, and
//! ends only on a validated answer or a named stop.

mod advance;
mod answer;
mod branches;
pub mod brief;
mod budget;
mod conversation;
mod report;
mod round;
mod state;
mod tools;
mod turn;

pub use advance::{Ask, Effect, Epoch, Offer};
pub use branches::Discard;
pub use budget::Spent;
pub use conversation::{Cause, Conversation, Driver, Message, Prompt, Setup, ToolResult};
pub use round::{Gate, Read};
pub use state::{Faults, Run};
pub use tools::{Answer, Claim, Outcome, TOOL_NAMES, Tool};
pub use turn::{Block, DriverFailure, DriverFailureKind, StopReason, ToolCall, Turn, Usage};
