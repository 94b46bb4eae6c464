//! The batch endpoints. A batch stays in progress until the test ends it.

use std::collections::{BTreeSet, VecDeque};

use axum::Json;
use axum::extract::State;
use axum::http::{Method, Uri};
use axum::response::IntoResponse;
use serde_json::{Value, json};

use super::{MessagesApi, Request, Response, Shared, items, parameter, stream, text};

pub(super) const PATH: &str = "/v1/messages/batches";
/// Fewer than any client asks for, so that every list has pages.
const PAGE: usize = 2;

/// What goes wrong with the next create.
pub enum CreateFault {
    /// No batch is made, and this is the answer.
    Before(Response),
    /// The batch is made, and this is the answer all the same.
    After(Response),
    /// The batch is made, and no answer ever comes.
    Silence,
}

#[derive(Default)]
pub(super) struct Batches {
    all: Vec<Batch>,
    calls: Vec<String>,
    create_faults: VecDeque<CreateFault>,
    /// How many lines each of the next downloads gets, and whether it then breaks inside one.
    cuts: VecDeque<(usize, bool)>,
}

struct Batch {
    id: String,
    created: jiff::Timestamp,
    requests: Vec<(String, Request)>,
    cancelled: bool,
    results: Option<Vec<Value>>,
}

impl MessagesApi {
    /// Every call of a batch endpoint so far, such as `POST` or `GET /msgbatch_1/results`.
    pub fn batch_calls(&self) -> Vec<String> {
        self.shared.lock().batches.calls.clone()
    }

    /// Each batch's requests, oldest batch first.
    pub fn batches(&self) -> Vec<Vec<Request>> {
        let requests = |batch: &Batch| batch.requests.iter().map(|it| it.1.clone()).collect();
        self.shared.lock().batches.all.iter().map(requests).collect()
    }

    pub fn fail_next_create(&self, fault: CreateFault) {
        self.shared.lock().batches.create_faults.push_back(fault);
    }

    pub fn cut_next_download(&self, lines: usize, inside_a_line: bool) {
        self.shared.lock().batches.cuts.push_back((lines, inside_a_line));
    }

    /// Someone else's batch in the same Anthropic workspace. Returns its id.
    pub fn add_strangers_batch(&self, requests: usize) -> String {
        let request = |nth| (format!("theirs-{nth}"), Request::new(Default::default(), json!({})));
        self.shared.lock().batches.add((0..requests).map(request).collect())
    }

    /// Ends every batch in progress, answering from the script. A cancelled one's requests are all
    /// cancelled.
    pub fn end_batches(&self) {
        self.end_batches_with(|_, _| {});
    }

    /// `tamper` gets each batch's id and its result lines, in the order of the requests. They are
    /// served in reverse.
    pub fn end_batches_with(&self, tamper: impl Fn(&str, &mut Vec<Value>)) {
        let count = self.shared.lock().batches.all.len();
        for place in 0..count {
            let (id, requests, cancelled) = match &self.shared.lock().batches.all[place] {
                Batch { results: Some(_), .. } => continue,
                batch => (batch.id.clone(), batch.requests.clone(), batch.cancelled),
            };
            let line = |(custom_id, request): &(String, Request)| {
                let result = match cancelled || request.key().is_none() {
                    true => json!({ "type": "canceled" }),
                    false => self.shared.result_of(request),
                };
                json!({ "custom_id": custom_id, "result": result })
            };
            let mut lines = requests.iter().map(line).collect();
            tamper(&id, &mut lines);
            lines.reverse();
            self.shared.lock().batches.all[place].results = Some(lines);
        }
    }
}

impl Shared {
    fn result_of(&self, request: &Request) -> Value {
        let response = self.next_response(request);
        if let Some((_, body)) = &response.verbatim {
            return json!({ "type": "errored", "error": serde_json::from_str::<Value>(body).unwrap() });
        }
        let usage = response.usage;
        json!({ "type": "succeeded", "message": {
            "id": "msg_batched",
            "type": "message",
            "role": "assistant",
            "model": request.body["model"],
            "content": Vec::from_iter(response.parts.iter().map(|part| &part.block)),
            "stop_reason": response.stop_reason,
            "stop_details": response.stop_details,
            "usage": {
                "input_tokens": usage.input_tokens,
                "output_tokens": usage.output_tokens,
                "cache_creation_input_tokens": usage.cache_write_tokens,
                "cache_read_input_tokens": usage.cache_read_tokens,
                "server_tool_use": { "web_search_requests": usage.web_searches },
                "service_tier": "batch",
            },
        }})
    }
}

impl Batches {
    fn add(&mut self, requests: Vec<(String, Request)>) -> String {
        let (id, created) = (format!("msgbatch_{}", self.all.len() + 1), jiff::Timestamp::now());
        self.all.push(Batch { id: id.clone(), created, requests, cancelled: false, results: None });
        id
    }

    fn list(&self, after: Option<&str>) -> Value {
        let end = self.all.iter().position(|it| Some(it.id.as_str()) == after);
        let older = &self.all[..end.unwrap_or(self.all.len())];
        let page: Vec<_> = older.iter().rev().take(PAGE).map(Batch::object).collect();
        json!({ "has_more": page.len() < older.len(), "data": page })
    }
}

impl Batch {
    fn object(&self) -> Value {
        let (ended, total) = (self.results.is_some(), self.requests.len());
        let status = match (ended, self.cancelled) {
            (true, _) => "ended",
            (false, true) => "canceling",
            (false, false) => "in_progress",
        };
        let (processing, succeeded) = if ended { (0, total) } else { (total, 0) };
        json!({
            "id": self.id,
            "type": "message_batch",
            "processing_status": status,
            "request_counts": {
                "processing": processing, "succeeded": succeeded,
                "errored": 0, "canceled": 0, "expired": 0,
            },
            "created_at": self.created,
            // A client that follows this gets a 404 from this same server.
            "results_url": ended.then_some("/not-the-results"),
        })
    }
}

/// The parameters are checked only when the batch ends, as the API does it.
fn requests_in(create: &Request) -> Result<Vec<(String, Request)>, String> {
    let (mut requests, mut seen) = (Vec::new(), BTreeSet::new());
    for item in items(&create.body["requests"]) {
        let id = text(&item["custom_id"]);
        let plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        if !plain || !(1..=64).contains(&id.len()) || !seen.insert(id) {
            return Err(format!("custom_id {id:?} is malformed or repeated"));
        }
        if item["params"]["stream"] == true {
            return Err("stream: streaming is not supported in a batch".into());
        }
        requests.push((id.into(), Request::new(create.headers.clone(), item["params"].clone())));
    }
    if requests.is_empty() {
        Err("requests: at least one is required".into())
    } else {
        Ok(requests)
    }
}

pub(super) async fn serve(
    State(shared): State<Shared>,
    method: Method,
    uri: Uri,
    mut request: Request,
) -> axum::response::Response {
    let (method, rest) = (method.as_str(), &uri.path()[PATH.len()..]);
    shared.lock().batches.calls.push(format!("{method} {rest}").trim().to_owned());
    let open = request.hold_open();
    let answer = |response| stream::send(response, &request, open);
    if let Err(refusal) = shared.admit(&request) {
        return answer(*refusal);
    }
    if (method, rest) == ("POST", "") {
        let requests = match requests_in(&request) {
            Ok(requests) => requests,
            Err(why) => return answer(shared.refuse(400, "invalid_request_error", why)),
        };
        let fault = shared.lock().batches.create_faults.pop_front();
        if !matches!(fault, Some(CreateFault::Before(_))) {
            shared.lock().batches.add(requests);
        }
        return match fault {
            Some(CreateFault::Before(response) | CreateFault::After(response)) => answer(response),
            Some(CreateFault::Silence) => std::future::pending().await,
            None => Json(shared.lock().batches.all.last().map(Batch::object)).into_response(),
        };
    }
    let batches = &mut shared.lock().batches;
    let Some(rest) = rest.strip_prefix('/') else {
        return Json(batches.list(parameter(&uri, "after_id"))).into_response();
    };
    let (id, action) = rest.split_once('/').unwrap_or((rest, ""));
    match (batches.all.iter_mut().find(|it| it.id == id), method, action) {
        (Some(batch), "GET", "") => Json(batch.object()).into_response(),
        (Some(batch), "POST", "cancel") => {
            batch.cancelled = true;
            Json(batch.object()).into_response()
        }
        (Some(Batch { results: Some(lines), .. }), "GET", "results") => {
            let (kept, torn) = batches.cuts.pop_front().unwrap_or((usize::MAX, false));
            let whole: String = lines.iter().take(kept).map(|line| format!("{line}\n")).collect();
            let end = if torn { r#"{"custom_id":"bat"# } else { "" };
            answer(Response::http(200, "application/x-jsonl", whole + end))
        }
        _ => answer(Response::error(404, "not_found_error", "No such batch.")),
    }
}
