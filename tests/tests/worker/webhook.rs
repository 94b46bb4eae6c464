//! Slack's webhook, on loopback.

use std::process::Command;
use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::sync::{Mutex as Gate, OwnedMutexGuard};

pub struct Webhook {
    pub url: String,
    shared: Arc<Shared>,
    _runtime: Runtime,
}

#[derive(Default)]
struct Shared {
    failure: Mutex<Option<(StatusCode, Option<u32>)>>,
    taken: Mutex<Vec<String>>,
    answering: Arc<Gate<()>>,
}

impl Webhook {
    pub fn start() -> Self {
        let (runtime, shared) = (Runtime::new().unwrap(), Arc::<Shared>::default());
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}/services/T1/B1/hush", listener.local_addr().unwrap());
        let routes = axum::Router::new().fallback(take).with_state(shared.clone());
        runtime.spawn(axum::serve(listener, routes).into_future());
        Self { url, shared, _runtime: runtime }
    }

    pub fn given_to(&self, mut command: Command) -> Command {
        command.env("COUNTERFOIL_SECRET_SLACK", &self.url);
        command
    }

    pub fn fail_with(&self, status: Option<u16>) {
        *self.shared.failure.lock() = status.map(|it| (StatusCode::from_u16(it).unwrap(), None));
    }

    pub fn ask_to_wait(&self, seconds: u32) {
        *self.shared.failure.lock() = Some((StatusCode::TOO_MANY_REQUESTS, Some(seconds)));
    }

    /// While this is kept, alerts are taken and not answered.
    pub fn hold_answers(&self) -> OwnedMutexGuard<()> {
        self.shared.answering.clone().try_lock_owned().unwrap()
    }

    /// The alerts since the last call.
    pub fn news(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.taken.lock())
    }
}

async fn take(State(shared): State<Arc<Shared>>, body: String) -> Response {
    if let Some((status, wait)) = *shared.failure.lock() {
        return (status, wait.map(|it| [("retry-after", it.to_string())]), ()).into_response();
    }
    let body: Value = serde_json::from_str(&body).unwrap();
    shared.taken.lock().push(body["text"].as_str().unwrap().into());
    drop(shared.answering.lock().await);
    StatusCode::OK.into_response()
}
