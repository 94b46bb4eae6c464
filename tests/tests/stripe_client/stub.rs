//! A server that answers each request with the bytes that a closure gives it.

use std::sync::{Arc, Mutex};

use counterfoil_stripe::Stripe;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::rig::{NOON, client};

pub struct Stub {
    pub stripe: Stripe,
    heads: Arc<Mutex<Vec<String>>>,
}

impl Stub {
    /// `answer` is given the path and the query.
    pub async fn new(answer: impl Fn(&str, &str) -> String + Send + 'static) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let stripe = client(&format!("http://{}", listener.local_addr().unwrap()));
        let heads = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&heads);
        tokio::spawn(async move {
            loop {
                let mut socket = BufReader::new(listener.accept().await.unwrap().0);
                let mut head = String::new();
                while socket.read_line(&mut head).await.unwrap() > 2 {}
                let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
                let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
                socket.read_exact(&mut body).await.unwrap();
                let Some(target) = head.split(' ').nth(1) else { continue };
                let (path, query) = target.split_once('?').unwrap_or((target, ""));
                let reply = answer(path, query);
                seen.lock().unwrap().push(head);
                // The client hangs up on a reply that is too large.
                socket.write_all(reply.as_bytes()).await.ok();
            }
        });
        Self { stripe, heads }
    }

    /// Each request's line and headers.
    pub fn heads(&self) -> Vec<String> {
        self.heads.lock().unwrap().clone()
    }
}

/// `headers` are whole lines.
pub fn raw(status: u16, headers: &str, body: impl ToString) -> String {
    let body = body.to_string();
    let length = body.len();
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
    )
}

pub fn ok(body: &Value) -> String {
    raw(200, "", body)
}

pub fn list(data: &[Value]) -> String {
    ok(&json!({"object": "list", "data": data, "has_more": false}))
}

pub fn error(status: u16, headers: &str, fields: Value) -> String {
    let error = merged(json!({"type": "invalid_request_error", "message": "No."}), fields);
    raw(status, headers, json!({"error": error}))
}

pub fn merged(mut object: Value, fields: Value) -> Value {
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}

/// Kim's settled `ch_1`, with as few fields as will do.
pub fn charge(fields: Value) -> Value {
    let least = json!({
        "id": "ch_1", "amount": 4900, "currency": "usd", "created": NOON, "status": "succeeded",
        "captured": true, "customer": "cus_kim", "payment_intent": "pi_1", "new_field": [{}],
    });
    merged(least, fields)
}

pub fn refund(fields: Value) -> Value {
    let least = json!({
        "id": "re_1", "amount": 1000, "created": NOON, "status": "succeeded", "charge": "ch_1",
    });
    merged(least, fields)
}
