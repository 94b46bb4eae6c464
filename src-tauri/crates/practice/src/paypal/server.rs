//! HTTP: tokens, faults on the wire, and headers.

use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use counterfoil_facts::Result;
use counterfoil_facts::payments::RefundStatus;
use jiff::fmt::rfc2822::DateTimePrinter;

use super::answer::{Answer, Outcome, debug_id};
use super::book::Book;
use super::spelling::without_nulls;
use super::writes::Write;
use super::{Ledger, reads, tokens};
use crate::ledger::{Fault, Served, Server, hang_up};

impl Ledger {
    /// Listens on 127.0.0.1. Port 0 takes any free one.
    pub async fn serve(&self, port: u16) -> Result<Server> {
        Server::start(axum::Router::new().fallback(handle).with_state(self.clone()), port).await
    }

    async fn respond(&self, request: Served, headers: HeaderMap) -> Outcome<Response> {
        let Served { method, path, params, idempotency_key: key } = request;
        let authorization = header(&headers, "authorization").unwrap_or_default().to_owned();
        let is_write = match method.as_str() {
            "POST" if path == tokens::PATH => {
                let issue = move |book: Book<'_>| tokens::issue(book, &authorization, &params);
                return Ok(self.blocking(|ledger| ledger.look(issue)).await?.into_response());
            }
            "POST" => true,
            "GET" => false,
            _ => return Err(Answer::missing()),
        };
        let route = path.clone();
        let arrive = move |ledger: &Self| {
            ledger.look(|book| tokens::admit(book, &authorization, &route))?;
            Ok(ledger.file.take_fault(|fault| matches(*fault, is_write, &route))?)
        };
        let fault = self.blocking(arrive).await?;
        let bad_gateway = || (StatusCode::BAD_GATEWAY, Html("<h1>502 Bad Gateway</h1>"));
        let broken = || Answer::broken("An internal server error has occurred.");
        match fault {
            Some(Fault::DropBeforeCommit) => return Ok(hang_up()),
            Some(Fault::Html502BeforeCommit) => return Ok(bad_gateway().into_response()),
            Some(Fault::Stored500BeforeCommit) => return Err(broken()),
            Some(Fault::KeyRefused) => return Err(Answer::unauthorized("invalid_token")),
            Some(Fault::RateLimited) => {
                return Err(Answer::error(429, "RATE_LIMIT_REACHED", "Too many requests."));
            }
            Some(Fault::ReadsDown) => {
                return Err(Answer::error(503, "SERVICE_UNAVAILABLE", "Reads are down."));
            }
            Some(Fault::SearchUnavailable) => return Err(Answer::forbidden()),
            _ => {}
        }
        if !is_write {
            let get = move |ledger: &Self| ledger.look(|book| reads::get(book, &path, &params));
            return Ok(Answer::new(200, self.blocking(get).await?).into_response());
        }
        let wants_all = header(&headers, "prefer") == Some("return=representation");
        let answer = self.attempt(Write { path, body: params, key, wants_all }, fault).await;
        match fault {
            Some(Fault::LoseReply) => return Ok(hang_up()),
            Some(Fault::Html502AfterCommit) => return Ok(bad_gateway().into_response()),
            Some(Fault::Stored500AfterCommit) => return Err(broken()),
            Some(Fault::StallAfterCommit { ms }) => {
                tokio::time::sleep(Duration::from_millis(ms.into())).await;
            }
            _ => {}
        }
        answer.map(IntoResponse::into_response)
    }

    async fn attempt(&self, write: Write, fault: Option<Fault>) -> Outcome<Answer> {
        let is_pending = fault == Some(Fault::RefundPending);
        let status = if is_pending { RefundStatus::Pending } else { RefundStatus::Succeeded };
        let Some(Fault::StallBeforeCommit { ms }) = fault else {
            let at_once = move |book: Book<'_>| {
                write.claim(book, Duration::ZERO).and_then(|()| write.run(book, status))
            };
            return self.blocking(|ledger| ledger.change(at_once)).await;
        };
        let stall = Duration::from_millis(ms.into());
        let claim = write.clone();
        self.blocking(move |ledger| ledger.change(|book| claim.claim(book, stall))).await?;
        tokio::time::sleep(stall).await;
        self.blocking(move |ledger| ledger.change(|book| write.run(book, status))).await
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let ledger = self.clone();
        tokio::task::spawn_blocking(move || work(&ledger)).await.map_err(|_| stopping())?
    }
}

fn matches(fault: Fault, is_write: bool, path: &str) -> bool {
    match fault {
        Fault::ReadsDown => !is_write,
        Fault::SearchUnavailable => path == reads::SEARCH,
        Fault::RefundPending => is_write && path.ends_with("/refund"),
        // PayPal has no approvals of its own.
        Fault::ApprovalRequired => false,
        _ => is_write,
    }
}

async fn handle(
    State(ledger): State<Ledger>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let params = match method {
        Method::POST => String::from_utf8_lossy(&body).into_owned(),
        _ => uri.query().unwrap_or_default().to_owned(),
    };
    let request = Served {
        method: method.to_string(),
        path: uri.path().to_owned(),
        params,
        idempotency_key: header(&headers, "paypal-request-id").map(Into::into),
    };
    ledger.file.note(&request);
    // In a task of its own, a request runs to its end though the client hangs up.
    let own = ledger.clone();
    let task = tokio::spawn(async move { own.respond(request, headers).await });
    let mut response = task.await.unwrap_or_else(|_| Err(stopping())).into_response();
    let now = ledger.blocking(|ledger| ledger.look(|book| book.now())).await.ok();
    let date = now
        .and_then(|now| DateTimePrinter::new().timestamp_to_rfc9110_string(&now.timestamp()).ok());
    if let Some(date) = date.and_then(|date| HeaderValue::try_from(date).ok()) {
        response.headers_mut().insert("date", date);
    }
    response
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn stopping() -> Answer {
    Answer::broken("The practice ledger is stopping.")
}

impl IntoResponse for Answer {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let id = self.body["debug_id"].as_str().map_or_else(debug_id, Into::into);
        let headers = [("paypal-debug-id", id)];
        match self.body.is_null() {
            true => (status, headers).into_response(),
            false => (status, headers, Json(without_nulls(self.body))).into_response(),
        }
    }
}
