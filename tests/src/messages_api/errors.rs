//! Responses that are no message: HTTP errors, and bodies sent as they are.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Response, signature};

impl Response {
    pub fn error(status: u16, kind: &str, message: &str) -> Self {
        Self::failing(status, json!({ "type": kind, "message": message }))
    }

    /// An error with a `details.error_code`.
    pub fn coded_error(status: u16, kind: &str, code: &str) -> Self {
        let details = json!({ "error_code": code });
        Self::failing(status, json!({ "type": kind, "message": "Refused.", "details": details }))
    }

    pub fn bad_request(message: &str) -> Self {
        Self::error(400, "invalid_request_error", message)
    }

    pub fn too_long() -> Self {
        Self::bad_request("prompt is too long: 1000412 tokens > 1000000 maximum")
    }

    pub fn history_refused() -> Self {
        Self::bad_request(&format!("messages.1.content.0: {}", signature::OTHER_CONVERSATION))
    }

    pub fn overloaded() -> Self {
        Self::error(529, "overloaded_error", "Overloaded")
    }

    pub fn rate_limited(retry_after: Duration) -> Self {
        Self::error(429, "rate_limit_error", "This request would exceed your rate limit.")
            .header("retry-after", &retry_after.as_secs_f64().to_string())
    }

    pub fn spend_cap() -> Self {
        Self::coded_error(429, "rate_limit_error", "enforced_spend_limit_reached")
    }

    pub fn bad_key() -> Self {
        Self::error(401, "authentication_error", "API key is invalid.")
    }

    /// Events, framed by the caller.
    pub fn sse(body: impl Into<String>) -> Self {
        Self::http(200, "text/event-stream", body)
    }

    pub fn http(status: u16, content_type: &str, body: impl Into<String>) -> Self {
        let mut response = Self::empty().header("content-type", content_type);
        response.verbatim = Some((status, body.into()));
        response
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    fn failing(status: u16, error: Value) -> Self {
        let body = json!({ "type": "error", "error": error, "request_id": null });
        Self::http(status, "application/json", body.to_string())
    }
}
