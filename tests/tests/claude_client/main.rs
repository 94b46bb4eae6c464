//! The Claude client against the loopback Messages API, and that server's own refusals.

mod connection;
mod failures;
mod prompt;
mod refusals;
mod requests;
mod streams;

use std::sync::Arc;

use counterfoil_claude::Claude;
use counterfoil_domain::case::Message;
use counterfoil_domain::events::{DriverFailure, Prompt, ToolResult, Turn};

use counterfoil_ports::{Model, TurnRequest};
use counterfoil_tests::messages_api::{MessagesApi, Response};

const MODEL: &str = "claude-sonnet-5-6";

fn usual_prompt() -> Prompt {
    counterfoil_claude::prompt("", &["help.example.com".into()]).unwrap()
}

fn host(text: &str) -> Message {
    Message::Host(text.into())
}

fn said(turn: &Turn) -> Message {
    Message::Turn(Arc::new(turn.clone()))
}

fn results_for(turn: &Turn) -> Message {
    let result = |id| ToolResult { call: id, is_error: false, content: "{}".into() };
    Message::Results(turn.calls().map(|call| result(call.id.clone())).collect())
}

async fn ask(claude: &Claude, history: &[Message]) -> Result<Turn, DriverFailure> {
    claude
        .turn(TurnRequest { model: MODEL, prompt: &usual_prompt(), history, max_tokens: 4096 })
        .await
}

/// What the client makes of one response, having asked exactly once.
async fn outcome_of(response: Response) -> Result<Turn, DriverFailure> {
    let api = MessagesApi::scripted([response]);
    let outcome = ask(&api.claude(), &[host("Charged twice?")]).await;
    api.assert_played_out();
    outcome
}
