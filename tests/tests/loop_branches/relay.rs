//! Stands in front of a trial's ledger, to hold up or fail chosen reads.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use counterfoil_practice::ledger::Server;
use counterfoil_tests::office::wait_until;
use tokio::runtime::Runtime;

use crate::trial::Trial;

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Pass,
    Hold,
    Fail,
}

#[derive(Clone)]
pub struct Switch(Arc<Mutex<(Fate, usize)>>);

pub struct Relay {
    pub switch: Switch,
    _server: (Server, Runtime),
}

impl Switch {
    /// For the requests that are held, too.
    pub fn set(&self, fate: Fate) {
        self.0.lock().unwrap().0 = fate;
    }

    pub fn wait_for_a_request(&self) {
        wait_until("the read has begun", || self.0.lock().unwrap().1 > 0);
    }

    async fn fate(&self) -> Fate {
        self.0.lock().unwrap().1 += 1;
        loop {
            let fate = self.0.lock().unwrap().0;
            if fate != Fate::Hold {
                return fate;
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}

impl Relay {
    /// Requests whose path starts with `path` meet `fate`. The rest pass.
    pub fn new(trial: &Trial, path: &str, fate: Fate) -> Self {
        let runtime = Runtime::new().unwrap();
        let server = runtime.block_on(trial.ledger.serve(0)).unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        trial.set("stripe.base_url", &format!("http://{}", listener.local_addr().unwrap()));
        let switch = Switch(Arc::new(Mutex::new((fate, 0))));
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let (ledger, path, shared) = (server.url().clone(), path.to_owned(), switch.clone());
        let routes = axum::Router::new().fallback(async move |request: Request| {
            let (head, _) = request.into_parts();
            if head.uri.path().starts_with(&path) && shared.fate().await == Fate::Fail {
                return (StatusCode::BAD_GATEWAY, [("stripe-should-retry", "false")])
                    .into_response();
            }
            let url = ledger.join(&head.uri.to_string()).unwrap();
            forward(client.request(head.method, url).headers(head.headers)).await
        });
        runtime.spawn(axum::serve(listener, routes).into_future());
        Self { switch, _server: (server, runtime) }
    }
}

async fn forward(request: reqwest::RequestBuilder) -> Response {
    let Ok(answer) = request.send().await else { return StatusCode::BAD_GATEWAY.into_response() };
    let (status, headers) = (answer.status(), answer.headers().clone());
    (status, headers, answer.bytes().await.unwrap_or_default()).into_response()
}
