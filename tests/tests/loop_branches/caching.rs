//! What a well-behaved case costs: few requests, each of which can reuse the cache of the last.

use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::{AGENT, id};

use crate::trial::{Trial, done, refund};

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
        assert!(request.opens_like(&requests[0]), "{}\n{}", requests[0].body, request.body);
        // One breakpoint ends what all cases share, and one follows the history as it grows.
        let system = request.body["system"].as_array().unwrap();
        for marked in [system.last().unwrap(), &request.body] {
            assert_eq!(marked["cache_control"]["type"], "ephemeral");
        }
    }
    for pair in refunding.windows(2).chain(explaining.windows(2)) {
        assert!(pair[1].extends(&pair[0]), "{}\n{}", pair[0].body, pair[1].body);
    }
    assert!(!explaining[0].extends(&refunding[0]));
}
