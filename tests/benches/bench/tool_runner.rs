//! The baseline for a turn: the tool runner of the official Python SDK, in each of its modes.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use axum::serve::ListenerExt;
use axum::{Json, Router};
use counterfoil_tests::office::Office;
use serde_json::{Value, json};

use crate::measure::used;

pub struct Run {
    pub mode: &'static str,
    /// Without its start-up.
    pub cpu: Duration,
    pub peak_kib: u64,
}

/// Has the office's last conversation `cases` times over, in each mode.
pub fn run(office: &Office, cases: usize) -> [Run; 2] {
    let requests = office.api.requests();
    let last = &requests.iter().rfind(|request| request.messages().len() == 5).unwrap().body;
    let sample = office.file("request.json", last.to_string());
    let run = |mode: &'static str, url: &str| {
        let python = std::env::var("BENCH_PYTHON").expect("BENCH_PYTHON, with `anthropic`");
        let mut runner = Command::new(python);
        runner.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/bench/tool_runner.py"));
        let used = used(runner.args([mode, url, &sample, &cases.to_string()]));
        let cpu = Duration::from_secs_f64(used.stdout.trim().parse().unwrap());
        Run { mode, cpu, peak_kib: used.peak_kib }
    };
    let streaming = run("streaming", office.api.url());
    assert_eq!(office.api.requests().len(), requests.len() + 3 * cases);

    let (runtime, turns) = (tokio::runtime::Runtime::new().unwrap(), Arc::default());
    let url = runtime.block_on(serve_whole_answers(last, Arc::clone(&turns)));
    let default = run("default", &url);
    assert_eq!(turns.load(Relaxed), 3 * cases);
    [default, streaming]
}

/// The office's server only streams, and keeps no threads. This one gives the same calls in turn.
async fn serve_whole_answers(last: &Value, turns: Arc<AtomicUsize>) -> String {
    let said = |turn: usize| last["messages"][turn]["content"].clone();
    let answer = json!([{ "type": "text", "text": "One of the lines was a hold." }]);
    let script = [(said(1), "tool_use"), (said(3), "tool_use"), (answer, "end_turn")];
    let routes = Router::new().fallback(move |Json(request): Json<Value>| async move {
        let turn = turns.fetch_add(1, Relaxed);
        let (content, stop_reason) = &script[turn % script.len()];
        Json(json!({
            "id": format!("msg_{turn}"), "type": "message", "role": "assistant",
            "model": request["model"], "content": content, "stop_reason": stop_reason,
            "stop_sequence": null, "usage": { "input_tokens": 1000, "output_tokens": 100 },
        }))
    });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let listener = listener.tap_io(|socket| socket.set_nodelay(true).unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());
    url
}
