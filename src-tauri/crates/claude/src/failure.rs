//! Why an attempt brought no turn: whether trying again can help, and what to tell the agent.

use anthropic::{ApiError, Error};
use counterfoil_domain::events::DriverFailure;
use counterfoil_domain::events::DriverFailureKind::{
    self, HistoryRefused, Permanent, TooLong, Transient,
};
use counterfoil_facts::text::{mask_cards, shorten};
use counterfoil_ports::why_no_connection;
use serde_json::Value;

use crate::client::Claude;
use crate::fault::{Fault, MAX_RESPONSE_BYTES, MAX_TURN_BYTES};

/// The API has no codes for these, only words. Compared in lower case, without backticks.
const ABOUT_HISTORY: [&str; 12] = [
    "tool_use ids",
    "unexpected tool_use_id",
    "must have a single result",
    "found without a corresponding",
    "tool was provided",
    "must have non-empty content",
    "text content blocks must",
    "cannot be modified",
    "bound to a different",
    "invalid signature",
    "thinking block",
    "prefill",
];
const ABOUT_SPENDING: [&str; 3] = ["usage limit", "spend limit", "credit balance"];

pub(crate) fn failure(
    claude: &Claude,
    fault: Fault,
    mut request_id: Option<String>,
) -> DriverFailure {
    let mut retry_after_ms = None;
    // The server's or the network's own words, which are never logged.
    let mut detail = None;
    let (kind, words) = match fault {
        Fault::Sdk(Error::Api(error)) => {
            request_id = error.request_id().map(str::to_owned);
            let millis = |wait: std::time::Duration| wait.as_millis().try_into();
            retry_after_ms = error.retry_after().map(|wait| millis(wait).unwrap_or(u64::MAX));
            detail = error.message().map(str::to_owned);
            let (kind, words) = classify(&error);
            (kind, format!("{words} (HTTP {})", error.status().as_u16()))
        }
        Fault::Sdk(Error::Event(event)) => {
            return failure(claude, Fault::ErrorEvent(event.raw_body().to_owned()), request_id);
        }
        Fault::ErrorEvent(data) => {
            let body: Value = serde_json::from_str(&data).unwrap_or_default();
            request_id = request_id.or(body["request_id"].as_str().map(str::to_owned));
            detail = body["error"]["message"].as_str().map(str::to_owned);
            (Transient, "Claude broke off its response. Try again shortly.".into())
        }
        Fault::Sdk(Error::Decode(error)) if error.is_too_large() => {
            return failure(claude, Fault::TooLarge, request_id);
        }
        Fault::TooLarge => {
            let limit = MAX_RESPONSE_BYTES >> 20;
            (Permanent, format!("The response is over {limit} MiB. Check Claude's address (model.base_url)."))
        }
        Fault::TurnTooLarge => {
            let limit = MAX_TURN_BYTES >> 20;
            (Permanent, format!("Claude's answer is over the limit of {limit} MiB, and was dropped."))
        }
        Fault::Sdk(Error::Decode(_)) => (
            Transient,
            "The response was not the Claude API's. Check the network, and Claude's address (model.base_url).".into(),
        ),
        Fault::Sdk(error) if error.is_timeout() && !error.is_connect() => {
            return failure(claude, Fault::Stalled, request_id);
        }
        Fault::Stalled => {
            let seconds = claude.idle_timeout.as_secs_f32();
            (Transient, format!("Claude sent nothing for {seconds} s. Try again shortly."))
        }
        Fault::Sdk(error) if error.is_connect() => {
            (Transient, format!("The connection to Claude failed: {}.", why_no_connection(&error)))
        }
        Fault::Sdk(error @ (Error::Connection(_) | Error::Timeout(_))) => {
            detail = Some(error.to_string());
            let words = "The connection to Claude failed. Check the network and try again.";
            (Transient, words.into())
        }
        Fault::Sdk(error) => {
            detail = Some(error.to_string());
            (Permanent, "The request to Claude could not be made. Check the settings.".into())
        }
        Fault::Broken(why) => {
            (Transient, format!("Claude's response was discarded because {why}. Try again."))
        }
    };
    let request_id = request_id.map(|id| quote(claude, &id));
    tracing::warn!(request_id, ?kind, retry_after_ms, "{words}");
    let message = match detail {
        Some(detail) => format!("{words} Details: {}", quote(claude, &detail)),
        None => words,
    };
    DriverFailure { request_id, retry_after_ms, ..DriverFailure::new(kind, message) }
}

/// Outside text as one short line. A server may echo the key, whole or abridged.
pub(crate) fn quote(claude: &Claude, text: &str) -> String {
    let key = claude.sdk.api_key().unwrap_or_default();
    let text = mask_cards(text);
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<&str> = words
        .filter(|word| !word.is_empty())
        .map(|word| if word.contains(key) || word.contains("sk-ant-") { "[key]" } else { word })
        .collect();
    shorten(&words.join(" "), 300)
}

fn classify(error: &ApiError) -> (DriverFailureKind, &'static str) {
    let body: Value = serde_json::from_str(error.raw_body()).unwrap_or_default();
    let code = body["error"]["details"]["error_code"].as_str().unwrap_or_default();
    let said = error.message().unwrap_or_default().to_lowercase().replace('`', "");
    let status = error.status().as_u16();
    let says = |fragments: &[&str]| status == 400 && fragments.iter().any(|it| said.contains(it));

    if code.ends_with("spend_limit_reached") || status == 402 || says(&ABOUT_SPENDING) {
        let words = "The Anthropic account has reached a spend limit or has a billing problem. \
                     Settle it in the Claude Console, or use the built-in rules.";
        return (Permanent, words);
    }
    if status == 401 {
        let words = "Anthropic refused the key. Store a valid one in Settings, \
                     or with `counterfoil secret set anthropic`.";
        return (Permanent, words);
    }
    if says(&["anthropic-workspace-id"]) {
        let words = "Anthropic asks which of your workspaces this key is to use. Copy its id \
                     (wrkspc_…) from the Claude Console into model.workspace_id, in Settings or \
                     with `counterfoil config set model.workspace_id ID`.";
        return (Permanent, words);
    }
    let too_many_values = code == "request_json_values_limit_exceeded";
    if status == 413 || too_many_values || says(&["prompt is too long"]) {
        return (TooLong, "The conversation is too long for Claude. A shorter one may work.");
    }
    if says(&ABOUT_HISTORY) {
        return (
            HistoryRefused,
            "Claude will not take this conversation back. A new one may work.",
        );
    }
    // This follows `x-should-retry` where it is sent, and otherwise the status.
    let kind = if error.is_retryable() { Transient } else { Permanent };
    let words = match (status, kind) {
        (429, Transient) => "The Anthropic account is at its rate limit. Try again shortly.",
        (_, Transient) => "Claude is overloaded or unavailable. Try again shortly.",
        (300..400, _) => {
            "The server redirects, and the key does not follow. Check Claude's address (model.base_url)."
        }
        (403, _) => "The Anthropic key may not do this. Check its access in the Claude Console.",
        (404, _) => {
            "The model or address is unknown. Check both in Settings (model.name, model.base_url)."
        }
        _ => {
            "Anthropic refused the request. Run the checks in Settings or `counterfoil doctor`, \
             or use the built-in rules."
        }
    };
    (kind, words)
}
