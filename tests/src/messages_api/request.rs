//! A request as it arrived, and what the host said in it.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::{Arc, Weak};

use axum::body::Bytes;
use axum::extract::FromRequest;
use axum::http::HeaderMap;
use counterfoil_domain::briefs::{Brief, PaymentBrief, ToolReport};
use counterfoil_domain::events::ToolResult;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{blocks, items, text};

#[derive(Clone, Debug)]
pub struct Request {
    /// Counted from 1. The response's request id is `req_` and this.
    pub number: usize,
    pub headers: HeaderMap,
    /// Null if it is not JSON.
    pub body: Value,
    /// The body as it was sent.
    pub bytes: Bytes,
    response: Weak<()>,
}

impl<S: Sync> FromRequest<S> for Request {
    type Rejection = Infallible;

    async fn from_request(request: axum::extract::Request, _: &S) -> Result<Self, Infallible> {
        let (head, body) = request.into_parts();
        let bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
        let body = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Self { bytes, ..Self::new(head.headers, body) })
    }
}

impl Request {
    pub(super) fn new(headers: HeaderMap, body: Value) -> Self {
        Self { number: 0, headers, body, bytes: Bytes::new(), response: Weak::new() }
    }

    /// The response counts as open for as long as it keeps this.
    pub(super) fn hold_open(&mut self) -> Arc<()> {
        let open = Arc::new(());
        self.response = Arc::downgrade(&open);
        open
    }

    pub(super) fn is_open(&self) -> bool {
        self.response.strong_count() > 0
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn key(&self) -> Option<&str> {
        let bearer = self.header("authorization").and_then(|value| value.strip_prefix("Bearer "));
        bearer.or(self.header("x-api-key")).filter(|key| !key.trim().is_empty())
    }

    pub fn max_tokens(&self) -> u64 {
        self.body["max_tokens"].as_u64().unwrap_or_default()
    }

    pub fn messages(&self) -> &[Value] {
        items(&self.body["messages"])
    }

    /// Whether it can reuse the cache of `earlier`, which takes the very same bytes.
    pub fn extends(&self, earlier: &Self) -> bool {
        let history = earlier.sent("messages").trim_end_matches(']');
        self.opens_like(earlier) && self.sent("messages").starts_with(history)
    }

    /// Whether all that comes before the messages is the same, byte for byte.
    pub fn opens_like(&self, other: &Self) -> bool {
        let opening = ["model", "tools", "system", "output_config"];
        opening.iter().all(|field| self.sent(field) == other.sent(field))
    }

    fn sent(&self, field: &str) -> &str {
        let fields: BTreeMap<&str, &RawValue> = serde_json::from_slice(&self.bytes).unwrap();
        fields[field].get()
    }

    /// The messages in outline, such as `["user: text", "assistant: thinking tool_use"]`.
    pub fn outline(&self) -> Vec<String> {
        let line = |message: &Value| {
            let blocks = blocks(message);
            let types: Vec<&str> = blocks.iter().map(|block| text(&block["type"])).collect();
            format!("{}: {}", text(&message["role"]), types.join(" "))
        };
        self.messages().iter().map(line).collect()
    }

    /// Whether `words` are anywhere in the messages.
    pub fn mentions(&self, words: &str) -> bool {
        self.body["messages"].to_string().contains(words)
    }

    /// The tool results in the last message, in order.
    pub fn results(&self) -> Vec<ToolResult> {
        self.messages().last().map(results_in).unwrap_or_default()
    }

    /// What [`Self::results`] say.
    pub fn reports(&self) -> Vec<ToolReport> {
        self.results().iter().map(report_in).collect()
    }

    /// What the host says in the last message, besides results.
    pub fn briefs(&self) -> Vec<Brief> {
        self.messages().last().map(briefs_in).unwrap_or_default()
    }

    /// The payments of the latest lookup, or else those that the conversation began with.
    pub fn payments(&self) -> Vec<PaymentBrief> {
        let results = self.messages().iter().flat_map(results_in);
        let lookups = results.map(|result| report_in(&result)).filter(|it| it.lookup.is_some());
        let known = || {
            let mut briefs = self.messages().iter().flat_map(briefs_in);
            briefs.find_map(|brief| Some(brief.known_so_far?.payments))
        };
        lookups.filter_map(|report| report.payments).next_back().or_else(known).unwrap_or_default()
    }
}

fn results_in(message: &Value) -> Vec<ToolResult> {
    let results = blocks(message).into_iter().filter(|block| block["type"] == "tool_result");
    results
        .map(|block| ToolResult {
            call: text(&block["tool_use_id"]).into(),
            is_error: block["is_error"] == true,
            content: text(&block["content"]).to_owned(),
        })
        .collect()
}

fn report_in(result: &ToolResult) -> ToolReport {
    serde_json::from_str(&result.content).expect("a tool result holds a ToolReport")
}

fn briefs_in(message: &Value) -> Vec<Brief> {
    let said = |block: &Value| message["role"] == "user" && block["type"] == "text";
    (blocks(message).into_iter().filter(said))
        .map(|block| {
            serde_json::from_str(text(&block["text"])).expect("the host's text is a Brief")
        })
        .collect()
}
