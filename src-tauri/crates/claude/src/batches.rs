//! Message Batches. Each call is one attempt, and the results are read from the API's own
//! address, so the key never follows a `results_url`.

use anthropic::Error as SdkError;
use anthropic::call::encode_path_segment;
use anthropic::streaming::JsonlStream;
use async_trait::async_trait;
use counterfoil_domain::batch::{Remote, Returned};
use counterfoil_domain::events::{BatchOutcome, DriverFailureKind};
use counterfoil_facts::{Code, Error, Result, Time};
use counterfoil_ports::{BatchRequest, BatchResults, NotCreated, TurnRequest};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::Claude;
use crate::fault::Fault;
use crate::message::Arriving;
use crate::request::Body;
use crate::{failure, pages};

const PATH: &str = "/v1/messages/batches";

pub(crate) struct Results<'a> {
    claude: &'a Claude,
    lines: JsonlStream<Value>,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    processing_status: String,
    created_at: Time,
    request_counts: serde_json::Map<String, Value>,
}

/// The body of a live turn, except that a batch does not stream.
pub(crate) fn request(custom_id: String, turn: TurnRequest<'_>) -> Result<BatchRequest> {
    let params = Body::new(turn)
        .and_then(serde_json::to_value)
        .map_err(|_| Code::Damaged.because("One of Claude's earlier answers cannot be read."))?;
    Ok(BatchRequest { custom_id, params })
}

impl From<Listed> for Remote {
    fn from(listed: Listed) -> Self {
        let counts = listed.request_counts.values().filter_map(Value::as_u64);
        Self {
            requests: counts.fold(0, u64::saturating_add).try_into().unwrap_or(usize::MAX),
            ended: listed.processing_status == "ended",
            cancelling: listed.processing_status == "canceling",
            created: listed.created_at,
            id: listed.id,
        }
    }
}

pub(crate) async fn create_batch(
    claude: &Claude,
    requests: &[BatchRequest],
) -> Result<Remote, NotCreated> {
    let call = claude.sdk.post::<Listed>(PATH).json_body(&json!({ "requests": requests }));
    call.timeout(claude.idle_timeout).await.map(Remote::from).map_err(|error| {
        let error = SdkError::from(error);
        let certain = match &error {
            SdkError::Api(api) => {
                api.status().is_client_error() && !matches!(api.status().as_u16(), 408 | 409)
            }
            error => error.is_connect(),
        };
        let error = batch_error(claude, error);
        if certain { NotCreated::Refused(error) } else { NotCreated::Unknown(error) }
    })
}

pub(crate) async fn batch(claude: &Claude, id: &str) -> Result<Remote> {
    let call = claude.sdk.get::<Listed>(&path(id, "")?).timeout(claude.idle_timeout);
    call.await.map(Remote::from).map_err(|error| batch_error(claude, error))
}

pub(crate) async fn cancel_batch(claude: &Claude, id: &str) -> Result<Remote> {
    let call = claude.sdk.post::<Listed>(&path(id, "/cancel")?).timeout(claude.idle_timeout);
    call.await.map(Remote::from).map_err(|error| batch_error(claude, error))
}

pub(crate) async fn batches_since(claude: &Claude, since: Time) -> Result<Vec<Remote>> {
    // The list is newest first.
    let listed = pages::list::<Listed>(
        claude,
        PATH,
        |batch| &batch.id,
        |page| {
            page.has_more == Some(false) || page.data.last().is_some_and(|it| it.created_at < since)
        },
    );
    let endless = || Code::Provider.because("Anthropic's list of batches did not end.");
    let listed = listed.await.map_err(|error| batch_error(claude, error))?.ok_or_else(endless)?;
    Ok(listed.into_iter().filter(|it| it.created_at >= since).map(Remote::from).collect())
}

pub(crate) async fn batch_results<'a>(claude: &'a Claude, id: &str) -> Result<Results<'a>> {
    let call = claude.sdk.get::<JsonlStream<Value>>(&path(id, "/results")?);
    let lines = call.timeout(claude.idle_timeout).read_timeout(claude.idle_timeout).await;
    Ok(Results { claude, lines: lines.map_err(|error| batch_error(claude, error))? })
}

fn batch_error(claude: &Claude, error: impl Into<SdkError>) -> Error {
    let error = error.into();
    let status = if let SdkError::Api(api) = &error { api.status().as_u16() } else { 0 };
    let failure = failure::failure(claude, Fault::Sdk(error), None);
    match (status, failure.kind) {
        (404, _) => Code::NotFound.because(
            "Anthropic knows no such batch. It may have been deleted, or made with the key \
             of another Anthropic workspace.",
        ),
        (401 | 403, _) => Code::KeyRefused.because(failure.message),
        (_, DriverFailureKind::TooLong) => {
            Code::TooLarge.because("The batch is too large for Anthropic. Send fewer cases.")
        }
        _ => Code::Provider.because(failure.message),
    }
}

fn returned(claude: &Claude, mut result: Value) -> Returned {
    let errored =
        |words: &str| Returned::Nothing(BatchOutcome::Errored, failure::quote(claude, words));
    let message = result.get_mut("message").map(Value::take);
    match result["type"].as_str().unwrap_or_default() {
        "succeeded" => match message.and_then(Arriving::whole).map(|it| it.finish(None)) {
            Some(Ok(turn)) => Returned::Turn(Box::new(turn)),
            _ => errored("Its message could not be read."),
        },
        "errored" => errored(result["error"]["error"]["message"].as_str().unwrap_or_default()),
        "canceled" => Returned::Nothing(BatchOutcome::Cancelled, String::new()),
        "expired" => Returned::Nothing(BatchOutcome::Expired, String::new()),
        _ => errored("Its result is of an unknown kind."),
    }
}

#[async_trait]
impl BatchResults for Results<'_> {
    /// An unreadable line names no request, and is passed over.
    async fn next(&mut self) -> Result<Option<(String, Returned)>> {
        loop {
            let mut line = match self.lines.try_next().await.map_err(SdkError::from) {
                Ok(None) => return Ok(None),
                Ok(Some(line)) => line,
                Err(SdkError::Decode(fault)) if !fault.is_too_large() => continue,
                Err(error) => return Err(batch_error(self.claude, error)),
            };
            let result = line.get_mut("result").map(Value::take).unwrap_or_default();
            if let Some(custom_id) = line["custom_id"].as_str() {
                return Ok(Some((custom_id.to_owned(), returned(self.claude, result))));
            }
        }
    }
}

fn path(id: &str, rest: &str) -> Result<String> {
    let id = encode_path_segment(id)
        .map_err(|_| Code::Provider.because("Anthropic gave a batch an impossible id."))?;
    Ok(format!("{PATH}/{id}{rest}"))
}
