//! Puts a message together from the events of its stream.
//!
//! The SDK's accumulator is too forgiving for calls that move money: it accepts the input of a
//! block that never closed, and starts afresh on a second `message_start`.

use counterfoil_domain::events::{Block, StopReason, ToolCall, Turn};
use counterfoil_domain::workspace::Usage;
use counterfoil_facts::text::{json, mask_cards};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::fault::{Fault, MAX_TURN_BYTES};
use crate::masking::mask_fields;

type Object = Map<String, Value>;

#[derive(Default)]
pub(crate) struct Arriving {
    /// The message's fields other than its content, once it has started.
    head: Option<Object>,
    parts: Vec<Part>,
    usage: Object,
}

pub(crate) enum Progress {
    Partial,
    Whole,
}

/// One content block.
struct Part {
    fields: Object,
    /// A call's input, as far as it has come.
    input: String,
    closed: bool,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    MessageStart {
        message: Object,
    },
    ContentBlockStart {
        index: usize,
        content_block: Object,
    },
    ContentBlockDelta {
        index: usize,
        delta: Delta,
    },
    ContentBlockStop {
        index: usize,
    },
    MessageDelta {
        delta: Object,
        usage: Option<Object>,
    },
    MessageStop,
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Delta {
    #[serde(rename = "text_delta")]
    Text { text: String },
    #[serde(rename = "input_json_delta")]
    Input { partial_json: String },
    #[serde(rename = "thinking_delta")]
    Thinking { thinking: String },
    #[serde(rename = "signature_delta")]
    Signature { signature: String },
    #[serde(rename = "citations_delta")]
    Citation { citation: Value },
    #[serde(other)]
    Unknown,
}

const OUT_OF_ORDER: Fault = Fault::Broken("its events came out of order");

impl Arriving {
    /// A message that came in one piece, as a batch's results do.
    pub(crate) fn whole(message: Value) -> Option<Self> {
        let Value::Object(mut head) = message else { return None };
        let blocks: Vec<Object> = serde_json::from_value(head.remove("content")?).ok()?;
        let usage = head.remove("usage").and_then(|usage| serde_json::from_value(usage).ok());
        let part = |fields| Part { fields, input: String::new(), closed: true };
        let parts = blocks.into_iter().map(part).collect();
        Some(Self { head: Some(head), parts, usage: usage.unwrap_or_default() })
    }

    pub(crate) fn take(&mut self, name: &str, data: &str) -> Result<Progress, Fault> {
        if name == "error" {
            return Err(Fault::ErrorEvent(data.to_owned()));
        }
        // Pings, comments and kinds of event that are yet to be invented.
        if !name.starts_with("message_") && !name.starts_with("content_block_") {
            return Ok(Progress::Partial);
        }
        let event =
            serde_json::from_str(data).map_err(|_| Fault::Broken("an event was unreadable"))?;
        match (event, &mut self.head) {
            (Event::Unknown, _) => {}
            (Event::MessageStart { mut message }, None) => {
                if let Some(Value::Object(usage)) = message.remove("usage") {
                    self.usage = usage;
                }
                self.head = Some(message);
            }
            (Event::MessageStart { .. }, Some(_)) => return Err(Fault::Broken("it started twice")),
            (_, None) => return Err(OUT_OF_ORDER),
            (Event::ContentBlockStart { index, content_block: fields }, _) => {
                if index != self.parts.len() {
                    return Err(OUT_OF_ORDER);
                }
                self.parts.push(Part { fields, input: String::new(), closed: false });
            }
            (Event::ContentBlockDelta { index, delta }, _) => self.open_part(index)?.add(delta),
            (Event::ContentBlockStop { index }, _) => self.open_part(index)?.closed = true,
            (Event::MessageDelta { delta, usage }, Some(head)) => {
                overwrite(head, delta);
                // Counts are running totals, so they replace the earlier ones.
                overwrite(&mut self.usage, usage.unwrap_or_default());
            }
            (Event::MessageStop, _) => return Ok(Progress::Whole),
        }
        Ok(Progress::Partial)
    }

    fn open_part(&mut self, index: usize) -> Result<&mut Part, Fault> {
        self.parts.get_mut(index).filter(|part| !part.closed).ok_or(OUT_OF_ORDER)
    }

    pub(crate) fn usage(&self) -> Usage {
        let count = |name| self.usage.get(name).and_then(Value::as_u64).unwrap_or(0);
        let server = self.usage.get("server_tool_use");
        Usage {
            input_tokens: count("input_tokens"),
            output_tokens: count("output_tokens"),
            cache_write_tokens: count("cache_creation_input_tokens"),
            cache_read_tokens: count("cache_read_input_tokens"),
            web_searches: server.and_then(|uses| uses["web_search_requests"].as_u64()).unwrap_or(0),
        }
    }

    pub(crate) fn finish(mut self, request_id: Option<String>) -> Result<Turn, Fault> {
        let usage = self.usage();
        // Spares masking what is too large already.
        let arrived =
            self.parts.iter().map(|part| Ok(size_of_json(&part.fields)? + part.input.len()));
        within_limit(arrived.sum::<Result<usize, Fault>>()?)?;
        self.head.iter_mut().for_each(mask_fields);
        let blocks = (self.parts.iter_mut().map(Part::finish).collect::<Option<_>>())
            .ok_or(Fault::Broken("a block lacked its type, id or name"))?;
        let mut message = Value::Object(self.head.unwrap_or_default());
        message["content"] =
            self.parts.into_iter().map(|part| Value::Object(part.fields)).collect();
        message["usage"] = self.usage.into();
        let reason = &message["stop_reason"];
        let stop_reason = (reason.as_str().and_then(|_| StopReason::deserialize(reason).ok()))
            .unwrap_or_else(|| StopReason::Other(reason.to_string()));
        let turn = Turn {
            request_id,
            model: message["model"].as_str().unwrap_or_default().to_owned(),
            stop_reason,
            explanation: message["stop_details"]["explanation"].as_str().map(str::to_owned),
            blocks,
            usage,
            raw: message.to_string(),
        };
        within_limit(size_of_json(&turn)?).map(|()| turn)
    }
}

fn size_of_json(value: &impl Serialize) -> Result<usize, Fault> {
    json(value).map(|json| json.len()).map_err(|_| Fault::Broken("it could not be stored"))
}

fn within_limit(bytes: usize) -> Result<(), Fault> {
    if bytes > MAX_TURN_BYTES { Err(Fault::TurnTooLarge) } else { Ok(()) }
}

impl Part {
    fn add(&mut self, delta: Delta) {
        match delta {
            Delta::Text { text } => self.append("text", text),
            Delta::Thinking { thinking } => self.append("thinking", thinking),
            Delta::Input { partial_json } => self.input.push_str(&partial_json),
            Delta::Signature { signature } => {
                self.fields.insert("signature".into(), signature.into());
            }
            Delta::Citation { citation } => {
                match self.fields.entry("citations").or_insert(Value::Null) {
                    Value::Array(citations) => citations.push(citation),
                    none => *none = json!([citation]),
                }
            }
            Delta::Unknown => {}
        }
    }

    fn append(&mut self, field: &str, more: String) {
        match self.fields.entry(field).or_insert(Value::Null) {
            Value::String(text) => text.push_str(&more),
            none => *none = more.into(),
        }
    }

    /// Completes the block's fields and gives the loop's view of it.
    fn finish(&mut self) -> Option<Block> {
        let input = mask_cards(&self.finish_input());
        mask_fields(&mut self.fields);
        let field = |name| self.fields.get(name).and_then(Value::as_str).map(str::to_owned);
        Some(match field("type")?.as_str() {
            "text" => Block::Text { text: field("text")? },
            "thinking" | "redacted_thinking" => Block::Thinking,
            "tool_use" => {
                Block::Call(ToolCall { id: field("id")?.into(), tool: field("name")?, input })
            }
            "server_tool_use" => {
                Block::ServerCall { id: field("id")?.into(), tool: field("name")? }
            }
            label => match field("tool_use_id") {
                Some(call) => Block::ServerResult { call: call.into() },
                None => Block::Other { label: label.to_owned() },
            },
        })
    }

    /// The input as the model wrote it. One that never closed may look whole and not be, so it is
    /// quoted, and no tool takes a string.
    fn finish_input(&mut self) -> String {
        let written = std::mem::take(&mut self.input);
        if written.is_empty() && (self.closed || !self.fields.contains_key("input")) {
            return self.fields.get("input").map(Value::to_string).unwrap_or_default();
        }
        let parsed = serde_json::from_str(&written).ok().filter(|_| self.closed);
        // The API takes only an object back, so anything else is wrapped as the SDK wraps it.
        let stored = parsed.map_or_else(|| json!({ "INVALID_JSON": written }), Value::Object);
        self.fields.insert("input".into(), stored);
        if self.closed { written } else { Value::String(written).to_string() }
    }
}

/// A null says nothing new.
fn overwrite(fields: &mut Object, news: Object) {
    fields.extend(news.into_iter().filter(|(_, value)| !value.is_null()));
}
