//! Message Batches. Each call is one attempt, and the results are read from the API's own
//! address, so the key never follows a `results_url`.

use anthropic::Error as SdkError;
use anthropic::call::encode_path_segment;
use anthropic::streaming::JsonlStream;
use counterfoil_domain::batch::{Fate, Remote, Returned};
use counterfoil_domain::run::{DriverFailureKind, Message, Prompt};
use counterfoil_facts::{Code, Error, Result, Time};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::client::Claude;
use crate::failure::Fault;
use crate::message::Arriving;
use crate::request::Body;

const PATH: &str = "/v1/messages/batches";

/// One turn's request, as a batch takes it.
#[derive(Clone, Debug, Serialize)]
pub struct BatchRequest {
    custom_id: String,
    params: Value,
}

/// Why a create gave no batch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotCreated {
    /// There certainly is none.
    Refused(Error),
    /// There may be one all the same.
    Unknown(Error),
}

/// A batch's results as they are downloaded, in no particular order.
pub struct Results<'a> {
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

impl BatchRequest {
    /// The body of a live turn, except that a batch does not stream.
    pub fn new(
        custom_id: String,
        model: &str,
        prompt: &Prompt,
        history: &[Message],
        max_tokens: u32,
    ) -> Result<Self> {
        let params = Body::new(model, prompt, history, max_tokens)
            .and_then(serde_json::to_value)
            .map_err(|_| Code::Damaged.because("A stored turn cannot be read."))?;
        Ok(Self { custom_id, params })
    }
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

impl Claude {
    /// The API has no idempotency key for this, so it must not be repeated.
    pub async fn create_batch(&self, requests: &[BatchRequest]) -> Result<Remote, NotCreated> {
        let call = self.sdk.post::<Listed>(PATH).json_body(&json!({ "requests": requests }));
        call.timeout(self.idle_timeout).await.map(Remote::from).map_err(|error| {
            let error = SdkError::from(error);
            let certain = match &error {
                SdkError::Api(api) => {
                    api.status().is_client_error() && !matches!(api.status().as_u16(), 408 | 409)
                }
                error => error.is_connect(),
            };
            let error = self.batch_error(error);
            if certain { NotCreated::Refused(error) } else { NotCreated::Unknown(error) }
        })
    }

    pub async fn batch(&self, id: &str) -> Result<Remote> {
        let call = self.sdk.get::<Listed>(&path(id, "")?).timeout(self.idle_timeout);
        call.await.map(Remote::from).map_err(|error| self.batch_error(error))
    }

    /// Requests already under way may still succeed, and are then billed.
    pub async fn cancel_batch(&self, id: &str) -> Result<Remote> {
        let call = self.sdk.post::<Listed>(&path(id, "/cancel")?).timeout(self.idle_timeout);
        call.await.map(Remote::from).map_err(|error| self.batch_error(error))
    }

    /// Every batch of this key's workspace from `since` on, or a failure, never some of them.
    pub async fn batches_since(&self, since: Time) -> Result<Vec<Remote>> {
        // The list is newest first.
        let listed = self.list::<Listed>(
            PATH,
            |batch| &batch.id,
            |page| {
                page.has_more == Some(false)
                    || page.data.last().is_some_and(|it| it.created_at < since)
            },
        );
        let endless = || Code::Provider.because("Anthropic's list of batches did not end.");
        let listed = listed.await.map_err(|error| self.batch_error(error))?.ok_or_else(endless)?;
        Ok(listed.into_iter().filter(|it| it.created_at >= since).map(Remote::from).collect())
    }

    pub async fn batch_results(&self, id: &str) -> Result<Results<'_>> {
        let call = self.sdk.get::<JsonlStream<Value>>(&path(id, "/results")?);
        let lines = call.timeout(self.idle_timeout).read_timeout(self.idle_timeout).await;
        Ok(Results { claude: self, lines: lines.map_err(|error| self.batch_error(error))? })
    }

    fn batch_error(&self, error: impl Into<SdkError>) -> Error {
        let error = error.into();
        let status = if let SdkError::Api(api) = &error { api.status().as_u16() } else { 0 };
        let failure = self.failure(Fault::Sdk(error), None);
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

    fn returned(&self, mut result: Value) -> Returned {
        let errored = |words: &str| Returned::Nothing(Fate::Errored, self.quote(words));
        let message = result.get_mut("message").map(Value::take);
        match result["type"].as_str().unwrap_or_default() {
            "succeeded" => match message.and_then(Arriving::whole).map(|it| it.finish(None)) {
                Some(Ok(turn)) => Returned::Turn(Box::new(turn)),
                _ => errored("Its message could not be read."),
            },
            "errored" => errored(result["error"]["error"]["message"].as_str().unwrap_or_default()),
            "canceled" => Returned::Nothing(Fate::Cancelled, String::new()),
            "expired" => Returned::Nothing(Fate::Expired, String::new()),
            _ => errored("Its result is of an unknown kind."),
        }
    }
}

impl Results<'_> {
    /// The next `custom_id` and its result. An unreadable line names no request, and is passed over.
    pub async fn next(&mut self) -> Result<Option<(String, Returned)>> {
        loop {
            let mut line = match self.lines.try_next().await.map_err(SdkError::from) {
                Ok(None) => return Ok(None),
                Ok(Some(line)) => line,
                Err(SdkError::Decode(fault)) if !fault.is_too_large() => continue,
                Err(error) => return Err(self.claude.batch_error(error)),
            };
            let result = line.get_mut("result").map(Value::take).unwrap_or_default();
            if let Some(custom_id) = line["custom_id"].as_str() {
                return Ok(Some((custom_id.to_owned(), self.claude.returned(result))));
            }
        }
    }
}

fn path(id: &str, rest: &str) -> Result<String> {
    let id = encode_path_segment(id)
        .map_err(|_| Code::Provider.because("Anthropic gave a batch an impossible id."))?;
    Ok(format!("{PATH}/{id}{rest}"))
}
