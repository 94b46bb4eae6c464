//! Thinking blocks that are good only after the prefix that they were issued for.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use super::{blocks, items, text};

pub(super) const OTHER_CONVERSATION: &str =
    "Invalid `signature` in `thinking` block. The block is bound to a different conversation.";
const MODIFIED: &str = "`thinking` or `redacted_thinking` blocks in the latest assistant message \
                        cannot be modified.";

const THOUGHT: &str = "Weighing the evidence…";
/// Blocks that a test wrote itself lack this mark, and are not checked.
const MARK: &str = "loopback:";

/// All that stands before a block, but for key order, cache markers and other thinking.
struct Prefix(DefaultHasher);

impl Prefix {
    fn of(body: &Value) -> Self {
        let mut prefix = Self(DefaultHasher::new());
        prefix.hash(&body["tools"]);
        prefix.hash(&body["system"]);
        prefix
    }

    fn add(&mut self, role: &str, block: &Value) {
        if !text(&block["type"]).ends_with("thinking") {
            self.hash(&json!([role, block]));
        }
    }

    fn hash(&mut self, value: &Value) {
        std::mem::discriminant(value).hash(&mut self.0);
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.hash(item)),
            Value::Object(fields) => {
                let mut names: Vec<_> = fields.keys().filter(|it| *it != "cache_control").collect();
                names.sort();
                for name in names {
                    name.hash(&mut self.0);
                    self.hash(&fields[name]);
                }
            }
            scalar => scalar.to_string().hash(&mut self.0),
        }
    }

    fn signature(&self) -> String {
        format!("{MARK}{:016x}", self.0.finish())
    }
}

/// A thinking block for the response to `body`, to follow the blocks `before`.
pub(super) fn thinking(body: &Value, before: &[Value]) -> Value {
    let mut prefix = Prefix::of(body);
    for message in items(&body["messages"]) {
        blocks(message).iter().for_each(|block| prefix.add(text(&message["role"]), block));
    }
    before.iter().for_each(|block| prefix.add("assistant", block));
    json!({ "type": "thinking", "thinking": THOUGHT, "signature": prefix.signature() })
}

pub(super) fn check(body: &Value) -> Result<(), String> {
    let mut prefix = Prefix::of(body);
    for (m, message) in items(&body["messages"]).iter().enumerate() {
        for (b, block) in blocks(message).iter().enumerate() {
            if text(&block["signature"]).starts_with(MARK) {
                if block["thinking"] != THOUGHT {
                    return Err(format!("messages.{m}.content.{b}: {MODIFIED}"));
                }
                if block["signature"] != prefix.signature() {
                    return Err(format!("messages.{m}.content.{b}: {OTHER_CONVERSATION}"));
                }
            }
            prefix.add(text(&message["role"]), block);
        }
    }
    Ok(())
}
