//! What stands before the messages: the briefing, the tools and the shape of the answer.

use counterfoil_domain::events::Prompt;

use counterfoil_facts::Result;

use serde_json::{Value, json};

const SEARCHES_PER_TURN: u32 = 3;

/// A conversation keeps its prompt for good, so nothing here depends on the date or the case.
pub fn prompt(tone: &str, help_domains: &[String]) -> Result<Prompt> {
    let mut tools: Vec<Value> = embedded(include_str!("tools.json"));
    if !help_domains.is_empty() {
        tools.push(json!({
            "type": "web_search_20260318",
            "name": "web_search",
            "allowed_domains": help_domains,
            // Otherwise the search runs inside code execution.
            "allowed_callers": ["direct"],
            "max_uses": SEARCHES_PER_TURN,
        }));
    }
    let text = format!("{}\n{}", include_str!("prompt.md"), json!({ "tone": tone }));
    let schema: Value = embedded(include_str!("answer.json"));
    Ok(Prompt {
        // All the cases of a workspace share the cache up to this marker.
        system: json!([{ "type": "text", "text": text, "cache_control": { "type": "ephemeral" } }]),
        tools: tools.into(),
        format: json!({ "type": "json_schema", "schema": schema }),
    })
}

#[expect(clippy::expect_used, reason = "the files are compiled in, and tests read both")]
fn embedded<T: serde::de::DeserializeOwned>(file: &str) -> T {
    serde_json::from_str(file).expect("a schema file is valid JSON")
}
