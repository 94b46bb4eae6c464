//! What the server is to answer. Start from a constructor and chain the rest.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use counterfoil_domain::workspace::Usage;
use serde_json::{Value, json};

use super::{Request, signature, text};

#[derive(Clone)]
struct Model(Arc<dyn Fn(&Request) -> Response + Send + Sync>);

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A message opens with a signed thinking block, as the current models' do, so that any later
/// request with a changed prefix is refused.
#[derive(Clone, PartialEq)]
pub struct Response {
    pub(super) parts: Vec<Part>,
    pub(super) stop_reason: Value,
    pub(super) stop_details: Value,
    pub(super) usage: Usage,
    pub(super) ending: Ending,
    pub(super) delay: Duration,
    pub(super) pace: Duration,
    pub(super) headers: Vec<(String, String)>,
    /// A status and a body, in place of a message.
    pub(super) verbatim: Option<(u16, String)>,
    thinks: bool,
    model: Option<Model>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Part {
    pub(super) block: Value,
    /// A call's input as it is streamed, where that is not the block's own.
    pub(super) input: Option<String>,
    pub(super) closes: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Ending {
    Stop,
    Hang,
    Cut,
    Reset,
    Stall,
    Restart,
    Error(String),
}

/// Messages.
impl Response {
    /// An `end_turn` with no content at all.
    pub fn empty() -> Self {
        Self::message().without_thinking()
    }

    /// An `end_turn` with nothing but thinking, to add blocks to.
    pub fn message() -> Self {
        Self {
            parts: Vec::new(),
            stop_reason: "end_turn".into(),
            stop_details: Value::Null,
            usage: Usage { input_tokens: 100, output_tokens: 20, ..Usage::default() },
            ending: Ending::Stop,
            delay: Duration::ZERO,
            pace: Duration::ZERO,
            headers: Vec::new(),
            verbatim: None,
            thinks: true,
            model: None,
        }
    }

    /// Decides on the response when its request has arrived. Chain inside the closure.
    pub fn with(model: impl Fn(&Request) -> Self + Send + Sync + 'static) -> Self {
        Self { model: Some(Model(Arc::new(model))), ..Self::message() }
    }

    pub fn text(text: &str) -> Self {
        Self::message().and_text(text)
    }

    /// A final answer with no claims, and an open question if `outcome` needs one.
    pub fn answer(outcome: &str, reply: &str) -> Self {
        Self::answer_claiming(outcome, reply, &[])
    }

    /// `claims` are pairs of id and status.
    pub fn answer_claiming(outcome: &str, reply: &str, claims: &[(&str, &str)]) -> Self {
        let claims = claims.iter().map(|(id, status)| json!({ "id": id, "status": status }));
        let asks = matches!(outcome, "unresolved" | "needs_info");
        Self::json(json!({
            "outcome": outcome,
            "summary": "Looked into a reported double charge.",
            "claims": Vec::from_iter(claims),
            "open_questions": Vec::from_iter(asks.then_some("Which payment is meant?")),
            "reply": reply,
        }))
    }

    /// Any JSON as the final text.
    pub fn json(answer: Value) -> Self {
        Self::text(&answer.to_string())
    }

    pub fn call(tool: &str, input: Value) -> Self {
        Self::message().and_call(tool, input)
    }

    pub fn calls<'a>(calls: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let none = Self::message().stop("tool_use");
        calls.into_iter().fold(none, |response, (tool, input)| response.and_call(tool, input))
    }

    pub fn lookup() -> Self {
        Self::call("lookup_payments", json!({ "since": null, "until": null }))
    }

    pub fn status_of(payment: impl Display) -> Self {
        Self::call("get_payment_status", json!({ "payment_id": payment.to_string() }))
    }

    pub fn refund(payment: impl Display, amount: i64) -> Self {
        let input = json!({
            "payment_id": payment.to_string(),
            "amount": amount,
            "reason": "duplicate",
            "explanation": "It repeats an earlier payment.",
        });
        Self::call("propose_refund", input)
    }

    pub fn void(payment: impl Display) -> Self {
        let input = json!({ "payment_id": payment.to_string(), "explanation": "It is left over." });
        Self::call("propose_void", input)
    }

    /// A `max_tokens` turn whose call breaks off after `input` and never closes.
    pub fn cut_off_call(tool: &str, input: &str) -> Self {
        Self::message().and_raw_call(tool, input).unclosed().stop("max_tokens")
    }

    pub fn refusal(explanation: &str) -> Self {
        let details = json!({ "type": "refusal", "category": null, "explanation": explanation });
        Self { stop_details: details, ..Self::empty().stop("refusal") }
    }
}

/// Blocks, in the order added. Adding a call sets the stop reason to `tool_use`.
impl Response {
    pub fn and_block(mut self, block: Value) -> Self {
        self.parts.push(Part { block, input: None, closes: true });
        self
    }

    pub fn and_text(self, text: &str) -> Self {
        self.and_block(json!({ "type": "text", "text": text }))
    }

    /// Its id is new each time that it is sent.
    pub fn and_call(self, tool: &str, input: Value) -> Self {
        let caller = json!({ "type": "direct" });
        let call = json!({ "type": "tool_use", "name": tool, "input": input, "caller": caller });
        self.and_block(call).stop("tool_use")
    }

    /// A call whose input is streamed as given, JSON or not.
    pub fn and_raw_call(self, tool: &str, input: &str) -> Self {
        self.and_call(tool, json!({})).edit_last(|part| part.input = Some(input.to_owned()))
    }

    /// The blocks and stop reason of `other`, as in `lookup().and(refund(id, 100))`.
    pub fn and(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self.stop(other.stop_reason)
    }

    /// A web search, which stays open until some response has its result.
    pub fn and_server_call(self, id: &str) -> Self {
        let input = json!({ "query": "refund policy" });
        self.and_block(
            json!({ "type": "server_tool_use", "id": id, "name": "web_search", "input": input }),
        )
    }

    pub fn and_server_result(self, id: &str) -> Self {
        let page = json!({
            "type": "web_search_result",
            "url": "https://help.example.com/refunds",
            "title": "Refunds",
            "encrypted_content": "c2VhbGVk",
            "page_age": null,
        });
        self.and_block(
            json!({ "type": "web_search_tool_result", "tool_use_id": id, "content": [page] }),
        )
    }

    /// Fixes the id of the last block.
    pub fn id(self, id: &str) -> Self {
        self.edit_last(|part| part.block["id"] = id.into())
    }

    /// The last block gets no `content_block_stop`.
    pub fn unclosed(self) -> Self {
        self.edit_last(|part| part.closes = false)
    }

    pub fn without_thinking(self) -> Self {
        Self { thinks: false, ..self }
    }

    /// Any stop reason, or `Value::Null`.
    pub fn stop(self, reason: impl Into<Value>) -> Self {
        Self { stop_reason: reason.into(), ..self }
    }

    /// The default is 100 tokens in and 20 out.
    pub fn usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }

    pub fn tokens(self, input_tokens: u64, output_tokens: u64) -> Self {
        self.usage(Usage { input_tokens, output_tokens, ..Usage::default() })
    }

    fn edit_last(mut self, edit: impl FnOnce(&mut Part)) -> Self {
        edit(self.parts.last_mut().expect("a block to change"));
        self
    }
}

/// Faults of the stream. Each comes after all the blocks, when the turn looks most complete.
impl Response {
    /// An `error` event of this type, such as `overloaded_error`.
    pub fn then_error(self, kind: &str) -> Self {
        Self { ending: Ending::Error(kind.to_owned()), ..self }
    }

    /// The body ends cleanly after the stop reason, without `message_stop`.
    pub fn then_cut(self) -> Self {
        Self { ending: Ending::Cut, ..self }
    }

    /// The connection drops.
    pub fn then_reset(self) -> Self {
        Self { ending: Ending::Reset, ..self }
    }

    /// Nothing more comes, ever.
    pub fn then_stall(self) -> Self {
        Self { ending: Ending::Stall, ..self }
    }

    /// The message starts again and this time ends properly.
    pub fn then_restart(self) -> Self {
        Self { ending: Ending::Restart, ..self }
    }

    /// The message is whole, but the body stays open after `message_stop`.
    pub fn then_hang(self) -> Self {
        Self { ending: Ending::Hang, ..self }
    }

    /// Waits this long before the headers.
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Waits this long before each event.
    pub fn paced(self, pace: Duration) -> Self {
        Self { pace, ..self }
    }
}

impl Response {
    /// Fills in what depends on the request: a closure's choice, call ids and the thinking.
    pub(super) fn resolve(mut self, request: &Request) -> Self {
        static CALLS: AtomicUsize = AtomicUsize::new(1);
        if let Some(model) = self.model.take() {
            assert!(self == Self::message(), "chain inside the closure of `Response::with`");
            return model.0(request).resolve(request);
        }
        for Part { block, .. } in &mut self.parts {
            if block["type"] == "tool_use" && block.get("id").is_none() {
                block["id"] = format!("toolu_{:04}", CALLS.fetch_add(1, Ordering::Relaxed)).into();
            }
        }
        if self.thinks {
            // The result of a server call that was held back opens the response.
            let mut before = self.content();
            let is_result = |block: &&Value| text(&block["type"]).ends_with("_tool_result");
            before.truncate(before.iter().take_while(is_result).count());
            let block = signature::thinking(&request.body, &before);
            self.parts.insert(before.len(), Part { block, input: None, closes: true });
        }
        self
    }

    /// The blocks that can be sent back.
    pub(super) fn content(&self) -> Vec<Value> {
        let blocks = self.parts.iter().map(|part| part.block.clone());
        blocks.filter(|block| block["type"] != "text" || block["text"] != "").collect()
    }
}
