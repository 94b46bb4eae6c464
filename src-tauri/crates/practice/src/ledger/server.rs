//! HTTP: keys, faults on the wire, and headers.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri};
use axum::middleware::map_request;
use axum::response::{Html, IntoResponse, Response};
use axum::serve::ListenerExt;
use counterfoil_facts::{Code, Result};
use jiff::fmt::rfc2822::DateTimePrinter;
use tokio::sync::oneshot;
use url::{Url, form_urlencoded};

use super::answer::{Answer, Outcome, Params};
use super::book::{Book, new_id};
use super::keys::Attempt;
use super::writes::{REFUNDS, Write};
use super::{Fault, Ledger, PAYMENTS_ONLY_KEY, READ_ONLY_KEY, Served, reads, timers};
use crate::ledger_file::first_fault;

const MAX_BODY: usize = 64 << 10;

/// Serves until it is dropped.
#[derive(Debug)]
pub struct Server {
    url: Url,
    requests: Arc<AtomicUsize>,
    _running: oneshot::Sender<()>,
}

impl Server {
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// How many have arrived.
    pub fn requests(&self) -> usize {
        self.requests.load(Relaxed)
    }

    pub(crate) async fn start(app: axum::Router, port: u16) -> Result<Self> {
        let failed = |cause: &dyn std::error::Error| {
            Code::Io.because(format!("The practice ledger cannot listen on port {port}: {cause}."))
        };
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener.map_err(|error| failed(&error))?;
        let address = listener.local_addr().map_err(|error| failed(&error))?;
        let url = Url::parse(&format!("http://{address}")).map_err(|error| failed(&error))?;
        let (running, dropped) = oneshot::channel();
        let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
        let requests = Arc::<AtomicUsize>::default();
        let counted = requests.clone();
        let app = app.layer(map_request(move |request: Request| {
            counted.fetch_add(1, Relaxed);
            std::future::ready(request)
        }));
        let serving = axum::serve(listener, app.layer(DefaultBodyLimit::max(MAX_BODY)))
            .with_graceful_shutdown(async { dropped.await.unwrap_or(()) });
        tokio::spawn(serving.into_future());
        Ok(Self { url, requests, _running: running })
    }
}

impl Ledger {
    /// Listens on 127.0.0.1. Port 0 takes any free one.
    pub async fn serve(&self, port: u16) -> Result<Server> {
        Server::start(axum::Router::new().fallback(handle).with_state(self.clone()), port).await
    }

    async fn respond(&self, request: Served) -> Outcome<Response> {
        let Served { method, path, params, idempotency_key: key } = request;
        let write = match method.as_str() {
            "GET" => false,
            "POST" | "DELETE" => true,
            _ => return Err(Answer::no_route()),
        };
        let params = parse(&params);
        let as_json = |json: String| ([(CONTENT_TYPE, "application/json")], json).into_response();
        if !write && let Some(json) = self.read_at_once(&path, &params)? {
            return Ok(as_json(json));
        }
        let (route, asked) = (path.clone(), params.clone());
        let arrive = move |ledger: &Self| {
            ledger.catch_up()?;
            let fault = ledger.file.take_fault(|fault| matches(*fault, write, &route))?;
            let read = || ledger.look(|book| reads::answer(book, &route, asked));
            Ok((fault, (!write && fault.is_none()).then(read).transpose()?))
        };
        let (fault, read) = self.blocking(arrive).await?;
        if let Some(json) = read {
            return Ok(as_json(json));
        }
        let bad_gateway = || (StatusCode::BAD_GATEWAY, Html("<h1>502 Bad Gateway</h1>"));
        match fault {
            Some(Fault::DropBeforeCommit) => return Ok(hang_up()),
            Some(Fault::Html502BeforeCommit) => return Ok(bad_gateway().into_response()),
            Some(Fault::KeyRefused) => return Err(key_refused()),
            Some(Fault::RateLimited) => {
                return Err(Answer::error(429, "Too many requests.").with("code", "rate_limit"));
            }
            Some(Fault::ReadsDown) => return Err(Answer::error(503, "Reads are down.")),
            Some(Fault::SearchUnavailable) => {
                return Err(Answer::error(400, "Search is not available to this account."));
            }
            _ => {}
        }
        let delete = method == "DELETE";
        // As at Stripe, a key has no effect on a DELETE.
        let key = key.filter(|_| !delete);
        let answer =
            self.attempt(Attempt { write: Write { delete, path, params }, key }, fault).await;
        match fault {
            Some(Fault::LoseReply) => return Ok(hang_up()),
            Some(Fault::Html502AfterCommit) => return Ok(bad_gateway().into_response()),
            Some(Fault::StallAfterCommit { ms }) => {
                tokio::time::sleep(Duration::from_millis(ms.into())).await;
            }
            _ => {}
        }
        answer.map(IntoResponse::into_response)
    }

    async fn attempt(&self, attempt: Attempt, fault: Option<Fault>) -> Outcome<Answer> {
        let Some(Fault::StallBeforeCommit { ms }) = fault else {
            let at_once = move |ledger: &Self| {
                ledger.change(|book| {
                    attempt.claim(book, Duration::ZERO).and_then(|()| attempt.run(book, fault))
                })
            };
            return self.blocking(at_once).await;
        };
        let stall = Duration::from_millis(ms.into());
        let claim = attempt.clone();
        self.blocking(move |ledger| ledger.change(|book| claim.claim(book, stall))).await?;
        tokio::time::sleep(stall).await;
        self.blocking(move |ledger| ledger.change(|book| attempt.run(book, None))).await
    }

    /// Most reads meet no fault and nothing that is due, and take less time than a trip to another
    /// thread. `None` for any other.
    fn read_at_once(&self, path: &str, params: &Params) -> Outcome<Option<String>> {
        let Some(mut db) = self.file.try_lock() else { return Ok(None) };
        let transaction = db.transaction()?;
        let book = Book { db: &transaction };
        let fault = first_fault(book.db, |fault| matches(*fault, false, path))?;
        let is_plain = fault.is_none() && timers::due(book)?.is_empty();
        is_plain.then(|| reads::answer(book, path, params.clone())).transpose()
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
        Fault::SearchUnavailable => !is_write && path.ends_with("/search"),
        Fault::RefundPending => is_write && path == REFUNDS,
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
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let params = match method {
        Method::POST => String::from_utf8_lossy(&body).into_owned(),
        _ => uri.query().unwrap_or_default().to_owned(),
    };
    let request = Served {
        method: method.to_string(),
        path: uri.path().to_owned(),
        params,
        idempotency_key: header("idempotency-key").map(Into::into),
    };
    ledger.file.note(&request);
    let key = header("authorization").and_then(|value| value.strip_prefix("Bearer "));
    let answer = if method != Method::GET && !may_write(key, uri.path()) {
        Err(Answer::error(403, "This key lacks the permission to write."))
    } else if key.is_some_and(|key| key.starts_with("sk_test_") || key.starts_with("rk_test_")) {
        // In a task of its own, a request runs to its end though the client hangs up.
        let ledger = ledger.clone();
        let task = tokio::spawn(async move { ledger.respond(request).await });
        task.await.unwrap_or_else(|_| Err(stopping()))
    } else {
        Err(key_refused())
    };
    let mut response = answer.into_response();
    let at_once = ledger.file.try_lock().map(|db| Book { db: &db }.now());
    let now = match at_once {
        Some(now) => now.ok(),
        None => ledger.blocking(|ledger| ledger.look(|book| book.now())).await.ok(),
    };
    let date = now
        .and_then(|now| DateTimePrinter::new().timestamp_to_rfc9110_string(&now.timestamp()).ok());
    for (name, value) in [("date", date), ("request-id", Some(new_id("req")))] {
        if let Some(value) = value.and_then(|value| HeaderValue::try_from(value).ok()) {
            response.headers_mut().insert(name, value);
        }
    }
    response
}

fn may_write(key: Option<&str>, path: &str) -> bool {
    match key {
        Some(READ_ONLY_KEY) => false,
        Some(PAYMENTS_ONLY_KEY) => {
            !path.starts_with("/v1/subscriptions") && !path.starts_with("/v1/invoices")
        }
        _ => true,
    }
}

/// `expand[]` may repeat, so each is given its place.
fn parse(form: &str) -> Params {
    let pairs = form_urlencoded::parse(form.as_bytes()).into_owned().enumerate();
    pairs.map(|(place, (name, value))| (name.replace("[]", &format!("[{place}]")), value)).collect()
}

pub(crate) fn hang_up() -> Response {
    let broken = async { Err::<Bytes, _>(io::Error::from(io::ErrorKind::ConnectionReset)) };
    Body::from_stream(futures_util::stream::once(broken)).into_response()
}

fn key_refused() -> Answer {
    Answer::error(401, "Invalid API key. The practice ledger takes test keys only.")
}

fn stopping() -> Answer {
    Answer::error(500, "The practice ledger is stopping.")
}

impl IntoResponse for Answer {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let replayed = self.replayed.then_some([("idempotent-replayed", "true")]);
        (status, replayed, Json(self.body)).into_response()
    }
}
