//! What a well-behaved case costs: few requests, each of which can reuse the cache of the last.

use std::collections::BTreeMap;

use counterfoil_tests::messages_api::{Request, Response};
use counterfoil_tests::office::{AGENT, id};
use serde_json::value::RawValue;

use crate::trial::{Trial, done, refund};

/// A field of the body, in the very bytes that were sent.
fn sent<'a>(request: &'a Request, field: &str) -> &'a str {
    let fields: BTreeMap<&str, &RawValue> = serde_json::from_slice(&request.bytes).unwrap();
    fields[field].get()
}

#[test]
fn a_case_takes_two_requests_to_explain_and_three_to_refund_on_one_cached_prefix() {
    let trial = Trial::new([Response::lookup(), refund(), done(), Response::lookup(), done()]);
    let write = id(&trial.runs_to("awaiting_approval")["writes"][0]);
    trial.approve(AGENT, &write).ok();
    trial.runs_to("ready");
    assert_eq!((trial.api.requests().len(), trial.refunds().len()), (3, 1));
    let other = trial.open_case_for("lee@example.com", "I see two lines on my statement.");
    assert_eq!(trial.run(&other)["state"], "ready");

    let requests = trial.api.requests();
    let (refunding, explaining) = requests.split_at(3);
    assert_eq!(explaining.len(), 2);
    for request in &requests {
        for field in ["model", "tools", "system", "output_config"] {
            assert_eq!(sent(request, field), sent(&requests[0], field), "{field}");
        }
        // One breakpoint ends what all cases share, and one follows the history as it grows.
        let system = request.body["system"].as_array().unwrap();
        for marked in [system.last().unwrap(), &request.body] {
            assert_eq!(marked["cache_control"]["type"], "ephemeral");
        }
    }
    for pair in refunding.windows(2).chain(explaining.windows(2)) {
        let (earlier, later) = (sent(&pair[0], "messages"), sent(&pair[1], "messages"));
        assert!(later.starts_with(earlier.strip_suffix(']').unwrap()), "{earlier}\n{later}");
    }
}
