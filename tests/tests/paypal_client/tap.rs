//! Stands between the client and the ledger.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use parking_lot::Mutex;
use reqwest::Url;
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Exchange {
    pub method: Method,
    pub path: String,
    pub query: BTreeMap<String, String>,
    pub headers: HeaderMap,
    pub body: String,
    pub status: u16,
    /// Null for none. A string is sent bare.
    pub answer: Value,
    pub answer_headers: HeaderMap,
}

type Edit = Box<dyn FnMut(&mut Exchange) + Send>;

#[derive(Clone)]
pub struct Tap {
    pub url: Url,
    ledger: Url,
    http: reqwest::Client,
    edits: Arc<Mutex<Vec<Edit>>>,
    seen: Arc<Mutex<Vec<Exchange>>>,
}

impl Tap {
    pub async fn before(ledger: &Url) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let tap = Self {
            url: format!("http://{}", listener.local_addr().unwrap()).parse().unwrap(),
            ledger: ledger.clone(),
            http: reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap(),
            edits: Arc::default(),
            seen: Arc::default(),
        };
        let app = axum::Router::new().fallback(pass_on).with_state(tap.clone());
        let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
        tokio::spawn(axum::serve(listener, app).into_future());
        tap
    }

    /// Changes the answers to requests whose path holds `part`, after the ledger has acted.
    pub fn edit(&self, part: &str, mut edit: impl FnMut(&mut Exchange) + Send + 'static) {
        let part = part.to_owned();
        self.edits.lock().push(Box::new(move |exchange| {
            if exchange.path.contains(&part) {
                edit(exchange);
            }
        }));
    }

    pub fn answer(&self, part: &str, status: u16, answer: Value) {
        self.edit(part, move |it| (it.status, it.answer) = (status, answer.clone()));
    }

    pub fn stop_editing(&self) {
        self.edits.lock().clear();
    }

    /// Those since the last call.
    pub fn take(&self) -> Vec<Exchange> {
        std::mem::take(&mut self.seen.lock())
    }

    pub fn take_of(&self, part: &str) -> Vec<Exchange> {
        self.take().into_iter().filter(|exchange| exchange.path.contains(part)).collect()
    }
}

async fn pass_on(
    State(tap): State<Tap>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let url = tap.ledger.join(&uri.to_string()).unwrap();
    let request = tap.http.request(method.clone(), url.clone()).headers(headers.clone());
    let Ok(answer) = request.body(body.clone()).send().await else {
        return StatusCode::BAD_GATEWAY.into_response();
    };
    let mut exchange = Exchange {
        method,
        path: uri.path().into(),
        query: url.query_pairs().into_owned().collect(),
        headers,
        body: String::from_utf8(body.into()).unwrap(),
        status: answer.status().as_u16(),
        answer_headers: answer.headers().clone(),
        answer: answer.json().await.unwrap_or_default(),
    };
    exchange.answer_headers.remove("content-length");
    tap.edits.lock().iter_mut().for_each(|edit| edit(&mut exchange));
    tap.seen.lock().push(exchange.clone());
    let body = match exchange.answer {
        Value::Null => String::new(),
        Value::String(bare) => bare,
        json => json.to_string(),
    };
    (StatusCode::from_u16(exchange.status).unwrap(), exchange.answer_headers, body).into_response()
}
