//! The body of a Messages request.

use counterfoil_domain::case::Message;
use counterfoil_ports::TurnRequest;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// It borrows the prompt, which is most of every request.
#[derive(Serialize)]
pub(crate) struct Body<'a> {
    model: &'a str,
    max_tokens: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stream: bool,
    tools: &'a Value,
    system: &'a Value,
    output_config: OutputConfig<'a>,
    /// Marks the end of the history, wherever that is, so that no message has to change.
    cache_control: Value,
    messages: Vec<Value>,
}

#[derive(Serialize)]
struct OutputConfig<'a> {
    format: &'a Value,
}

impl<'a> Body<'a> {
    /// Fails if a stored turn is not a message.
    pub fn new(request: TurnRequest<'a>) -> serde_json::Result<Self> {
        let TurnRequest { model, prompt, history, max_tokens } = request;
        Ok(Self {
            model,
            max_tokens,
            stream: false,
            tools: &prompt.tools,
            system: &prompt.system,
            output_config: OutputConfig { format: &prompt.format },
            cache_control: json!({ "type": "ephemeral" }),
            messages: messages(history)?,
        })
    }

    pub fn streamed(self) -> Self {
        Self { stream: true, ..self }
    }
}

fn messages(history: &[Message]) -> serde_json::Result<Vec<Value>> {
    let mut messages = Vec::new();
    let mut user = UserMessage::default();
    for message in history {
        match message {
            Message::Host(text) => user.texts.push(json!({ "type": "text", "text": text })),
            Message::Results(results) => user.results.extend(results.iter().map(|result| {
                json!({
                    "type": "tool_result",
                    "tool_use_id": result.call,
                    "is_error": result.is_error,
                    "content": result.content,
                })
            })),
            Message::Turn(turn) => {
                let Stored { mut content } = serde_json::from_str(&turn.raw)?;
                // The API gives blank text blocks and empty messages, but takes neither back.
                let is_blank = |text: &Value| text.as_str().is_some_and(|it| it.trim().is_empty());
                content.retain(|block| block["type"] != "text" || !is_blank(&block["text"]));
                if !content.is_empty() {
                    messages.extend(user.take());
                    messages.push(json!({ "role": "assistant", "content": content }));
                }
            }
        }
    }
    messages.extend(user.take());
    Ok(messages)
}

#[derive(Deserialize)]
struct Stored {
    content: Vec<Value>,
}

/// All that the host says between two turns.
#[derive(Default)]
struct UserMessage {
    results: Vec<Value>,
    texts: Vec<Value>,
}

impl UserMessage {
    fn take(&mut self) -> Option<Value> {
        let content: Vec<Value> = self.results.drain(..).chain(self.texts.drain(..)).collect();
        (!content.is_empty()).then(|| json!({ "role": "user", "content": content }))
    }
}
