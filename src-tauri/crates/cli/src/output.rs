//! What a command prints, and how it exits.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use counterfoil_facts::text::no_json;
use counterfoil_facts::{Error, Result};
use serde::Serialize;
use serde_json::{Value, json};

pub struct Output {
    /// As text, which for a thousand cases takes a tenth of the memory of a tree.
    json: String,
    text: String,
    /// The command has a report to show, and failed all the same.
    failure: Option<Error>,
}

impl Output {
    pub fn new(value: &impl Serialize, text: impl Into<String>) -> Self {
        match serde_json::to_string_pretty(value) {
            Ok(json) => Self { json, text: text.into(), failure: None },
            Err(fault) => {
                Self { json: "{}".into(), text: text.into(), failure: Some(no_json(fault)) }
            }
        }
    }

    /// For a command with nothing to report but that it is done.
    pub fn done(text: impl Into<String>) -> Self {
        let text = text.into();
        Self::new(&json!({ "ok": true, "message": text }), text)
    }

    pub fn failing(self, failure: Option<Error>) -> Self {
        Self { failure: failure.or(self.failure), ..self }
    }
}

pub fn finish(outcome: Result<Output>, as_json: bool) -> ExitCode {
    let Output { mut json, text, failure } =
        outcome.unwrap_or_else(|error| Output::new(&json!({}), "").failing(Some(error)));
    if let Some(error) = &failure
        && let Ok(Value::Object(mut object)) = serde_json::from_str(&json)
    {
        object.insert("error".into(), json!(error));
        json = format!("{:#}", Value::Object(object));
    }
    let printed = if as_json { json } else { inert(text.trim_end()) };
    let written = (!printed.is_empty()).then(|| writeln!(std::io::stdout(), "{printed}"));
    // A reader that has closed the pipe has all that it wanted.
    let lost = written.and_then(Result::err).filter(|fault| fault.kind() != ErrorKind::BrokenPipe);
    if let Some(error) = failure.as_ref().filter(|_| !as_json) {
        tell(&format!("error: {error}"));
    }
    if let Some(fault) = &lost {
        tell(&format!("error: The command has run, but its output was lost: {fault}."));
    }
    if failure.is_none() && lost.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// A line for the person at the terminal, on standard error.
pub fn tell(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", inert(text));
}

/// Anyone's words may hold escape sequences or direction overrides, which could redraw what an
/// approver is looking at.
fn inert(text: &str) -> String {
    let acts = |c: char| {
        c.is_control() && !"\n\t".contains(c)
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace("\r\n", "\n").replace(acts, "\u{fffd}")
}
