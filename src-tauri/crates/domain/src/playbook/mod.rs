//! The rule-based driver. Like Claude, it sees only the conversation.

use crate::run::{Message, StopReason, Turn, Usage};
use crate::workspace::Wording;

pub fn turn(_history: &[Message], _wording: &Wording) -> Turn {
    let (stop_reason, usage) = (StopReason::Refusal, Usage::default());
    Turn {
        request_id: None,
        model: "playbook".into(),
        stop_reason,
        explanation: None,
        blocks: vec![],
        usage,
        raw: String::new(),
    }
}
