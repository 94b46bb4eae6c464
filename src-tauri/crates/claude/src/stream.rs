//! One streamed turn.

use std::time::Duration;

use anthropic::streaming::{EventStream, ServerSentEvents};
use counterfoil_domain::events::{DriverFailure, DriverFailureKind, Turn};
use counterfoil_facts::Result;
use counterfoil_ports::TurnRequest;
use serde_json::Value;
use tokio::time::timeout;

use crate::client::Claude;
use crate::failure;
use crate::fault::{Fault, MAX_RESPONSE_BYTES};
use crate::message::{Arriving, Progress};
use crate::request::Body;

pub(crate) async fn turn(claude: &Claude, request: TurnRequest<'_>) -> Result<Turn, DriverFailure> {
    let body = Body::new(request).map_err(|_| {
        let words =
            "One of Claude's earlier answers cannot be read, so this conversation cannot go on.";
        DriverFailure::new(DriverFailureKind::HistoryRefused, words)
    })?;
    // The SDK's typed messages are bypassed so that blocks it does not know stay as they are.
    let call = claude.sdk.post::<EventStream<Value>>("/v1/messages").json_body(&body.streamed());
    let response = (call.timeout(claude.idle_timeout).read_timeout(None).raw().await)
        .map_err(|error| failure::failure(claude, Fault::Sdk(error.into()), None))?;
    let request_id = response.request_id().map(str::to_owned);

    let mut message = Arriving::default();
    let read = read(claude, response.into_events(), &mut message).await;
    let usage = message.usage();
    match read.and_then(|()| message.finish(request_id.clone())) {
        Ok(turn) => {
            tracing::info!(request_id, stop_reason = ?turn.stop_reason, ?usage, "Claude answered");
            Ok(turn)
        }
        Err(fault) => Err(DriverFailure { usage, ..failure::failure(claude, fault, request_id) }),
    }
}

async fn read(
    claude: &Claude,
    mut events: ServerSentEvents,
    message: &mut Arriving,
) -> Result<(), Fault> {
    let mut bytes = 0;
    loop {
        let event = (timeout(claude.idle_timeout, events.try_next()).await)
            .map_err(|_| Fault::Stalled)?
            .map_err(|error| Fault::Sdk(error.into()))?
            .ok_or(Fault::Broken("it ended early"))?;
        bytes += event.as_bytes().len();
        if bytes > MAX_RESPONSE_BYTES {
            return Err(Fault::TooLarge);
        }
        if let Progress::Whole = message.take(event.event(), event.data())? {
            // A connection is reused only once its response has been read to the end.
            tokio::spawn(timeout(Duration::from_secs(1), async move {
                drop(events.try_next().await);
            }));
            return Ok(());
        }
    }
}
