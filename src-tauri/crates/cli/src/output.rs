//! What a command prints, and how it exits.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use counterfoil_facts::text::no_json;
use counterfoil_facts::{Error, Result};
use serde::Serialize;
use serde_json::{Value, json};

/// Writes one JSON value.
type Json = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()>>;

pub struct Output {
    json: Json,
    text: String,
    /// The command has a report to show, and failed all the same.
    failure: Option<Error>,
}

impl Output {
    pub fn new(value: &impl Serialize, text: impl Into<String>) -> Self {
        let (json, failure) = match serde_json::to_vec_pretty(value) {
            Ok(json) => (json, None),
            Err(fault) => (b"{}".to_vec(), Some(no_json(fault))),
        };
        Self { json: Box::new(move |out| out.write_all(&json)), text: text.into(), failure }
    }

    /// A thousand cases are ten megabytes of JSON, so it is made only as it is printed.
    pub fn list(items: Vec<impl Serialize + 'static>, text: String) -> Self {
        let json: Json = Box::new(move |out| Ok(serde_json::to_writer_pretty(out, &items)?));
        Self { json, text, failure: None }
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
    let Output { json, text, failure } =
        outcome.unwrap_or_else(|error| Output::new(&json!({}), "").failing(Some(error)));
    let mut out = BufWriter::new(io::stdout().lock());
    let written = match text.trim_end() {
        _ if as_json => write_json(&mut out, json, failure.as_ref()),
        "" => Ok(()),
        text => writeln!(out, "{}", inert(text)),
    };
    let written = written.and_then(|()| out.flush());
    // A reader that has closed the pipe has all that it wanted.
    let lost = written.err().filter(|fault| fault.kind() != ErrorKind::BrokenPipe);
    if let Some(error) = failure.as_ref().filter(|_| !as_json) {
        tell(&format!("error: {error}"));
    }
    if let Some(fault) = &lost {
        tell(&format!("error: The command has run, but its output was lost: {fault}."));
    }
    if failure.is_none() && lost.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn write_json(out: &mut impl Write, json: Json, failure: Option<&Error>) -> io::Result<()> {
    let Some(error) = failure else { return json(out).and_then(|()| writeln!(out)) };
    let mut bytes = Vec::new();
    json(&mut bytes)?;
    let mut value: Value = serde_json::from_slice(&bytes)?;
    if let Value::Object(object) = &mut value {
        object.insert("error".into(), json!(error));
    }
    writeln!(out, "{value:#}")
}

/// A line for the person at the terminal, on standard error.
pub fn tell(text: &str) {
    let _ = writeln!(io::stderr(), "{}", inert(text));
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
