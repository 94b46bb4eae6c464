//! Sends a response as server-sent events, split where a careless reader would trip.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::response::{Ending, Part, Response};
use super::{Request, items, text};

pub(super) fn send(
    mut response: Response,
    request: &Request,
    open: Arc<()>,
) -> axum::response::Response {
    let mut head = axum::http::Response::builder();
    if !response.headers.iter().any(|(name, _)| name == "request-id") {
        head = head.header("request-id", format!("req_{}", request.number));
    }
    for (name, value) in &response.headers {
        head = head.header(name, value);
    }
    if let Some((status, body)) = response.verbatim.take() {
        return head.status(status).body(body.into()).unwrap();
    }
    let pace = response.pace;
    let frames = stream::iter(events(&response, request)).then(move |event| async move {
        if !pace.is_zero() {
            tokio::time::sleep(pace).await;
        }
        stream::iter(halves(&event).map(Ok))
    });
    let end = stream::once(async move {
        let _open = open;
        match response.ending {
            Ending::Hang | Ending::Stall => std::future::pending().await,
            Ending::Reset => {
                // Lets what came before leave first.
                tokio::time::sleep(Duration::from_millis(20)).await;
                Err(io::Error::from(io::ErrorKind::ConnectionReset))
            }
            _ => Ok(Vec::new()),
        }
    });
    let body = Body::from_stream(frames.flatten().chain(end));
    head.header("content-type", "text/event-stream; charset=utf-8").body(body).unwrap()
}

/// An event's frame in two chunks, parted inside a character where there is a wide one.
fn halves(event: &Value) -> [Vec<u8>; 2] {
    let mut first = format!("event: {}\ndata: {event}  \n\n", text(&event["type"])).into_bytes();
    let wide = first.iter().position(|byte| !byte.is_ascii());
    let second = first.split_off(wide.map_or(first.len() / 2, |start| start + 1));
    [first, second]
}

fn events(response: &Response, request: &Request) -> Vec<Value> {
    let usage = response.usage;
    let mut events = vec![json!({ "type": "message_start", "message": {
        "id": format!("msg_{}", request.number),
        "type": "message",
        "role": "assistant",
        "model": request.body["model"],
        "content": [],
        "stop_reason": null,
        "stop_sequence": null,
        "usage": {
            "input_tokens": usage.input_tokens,
            "cache_creation_input_tokens": usage.cache_write_tokens,
            "cache_read_input_tokens": usage.cache_read_tokens,
            "output_tokens": 1,
        },
    }})];
    for (index, part) in response.parts.iter().enumerate() {
        let (start, deltas) = take_apart(part);
        events
            .push(json!({ "type": "content_block_start", "index": index, "content_block": start }));
        events.push(json!({ "type": "ping" }));
        for delta in deltas {
            events.push(json!({ "type": "content_block_delta", "index": index, "delta": delta }));
        }
        events.extend(part.closes.then(|| json!({ "type": "content_block_stop", "index": index })));
    }
    let reason = json!({
        "type": "message_delta",
        "delta": {
            "stop_reason": response.stop_reason,
            "stop_sequence": null,
            "stop_details": response.stop_details,
        },
        "usage": {
            "input_tokens": null,
            "output_tokens": usage.output_tokens,
            "server_tool_use": { "web_search_requests": usage.web_searches },
        },
    });
    let stop = json!({ "type": "message_stop" });
    match &response.ending {
        Ending::Stop | Ending::Hang => events.extend([reason, stop]),
        Ending::Restart => events = [events.clone(), events, vec![reason, stop]].concat(),
        Ending::Cut => events.push(reason),
        Ending::Reset | Ending::Stall => {}
        Ending::Error(kind) => {
            let error = json!({ "type": kind, "message": "Interrupted", "details": null });
            events.push(json!({ "type": "error", "error": error }));
        }
    }
    events
}

/// A block as it starts, and the deltas that complete it.
fn take_apart(Part { block, input, .. }: &Part) -> (Value, Vec<Value>) {
    let mut start = block.clone();
    let mut deltas = Vec::new();
    match text(&block["type"]) {
        "text" => {
            start["text"] = "".into();
            for citation in items(&block["citations"]) {
                start["citations"] = Value::Null;
                deltas.push(json!({ "type": "citations_delta", "citation": citation }));
            }
            deltas.extend(pieces("text_delta", "text", text(&block["text"])));
        }
        "thinking" => {
            (start["thinking"], start["signature"]) = ("".into(), "".into());
            deltas = pieces("thinking_delta", "thinking", text(&block["thinking"]));
            deltas.push(json!({ "type": "signature_delta", "signature": block["signature"] }));
        }
        "tool_use" | "server_tool_use" => {
            start["input"] = json!({});
            // A call with no arguments gets this empty delta alone.
            deltas.push(json!({ "type": "input_json_delta", "partial_json": "" }));
            let own = (block["input"] != json!({})).then(|| block["input"].to_string());
            let input = input.clone().or(own).unwrap_or_default();
            deltas.extend(pieces("input_json_delta", "partial_json", &input));
        }
        _ => {}
    }
    (start, deltas)
}

/// Deltas of uneven and growing length, which pay no heed to tokens, numbers or escapes.
fn pieces(kind: &str, field: &str, whole: &str) -> Vec<Value> {
    let mut rest = whole.chars();
    let lengths = (0..).map(|nth| [1, 7, 2, 13][nth % 4] * (1 + nth / 4));
    (lengths.map(|length| rest.by_ref().take(length).collect::<String>()))
        .take_while(|piece| !piece.is_empty())
        .map(|piece| json!({ "type": kind, field: piece }))
        .collect()
}
