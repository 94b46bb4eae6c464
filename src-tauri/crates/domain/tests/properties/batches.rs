//! A batch's rules that turn on more time than a test can wait.

use std::time::Duration;

use counterfoil_domain::batch::{Batch, BatchEvent, Planned, Remote};
use counterfoil_domain::journal::{Actor, Entry};
use counterfoil_facts::Time;
use counterfoil_facts::time::{DAY, HOUR, MINUTE};

fn submitted(at: Time) -> Batch {
    let cases = vec![Planned { id: "case_1".into() }];
    let events = [
        BatchEvent::BatchPlanned { desk: "desk".into(), cases },
        BatchEvent::BatchSubmitted { requests: 1 },
    ];
    let entries = events.map(|event| Entry { actor: Actor::Host, at, event });
    Batch::from_entries("batch_a".into(), &entries).unwrap()
}

#[test]
fn an_ambiguous_create_is_judged_by_size_time_and_our_own_ids() {
    let at = Time::from_seconds(1_790_000_000);
    let batch = submitted(at);
    let resembles = |created, requests| {
        let id = "msgbatch".into();
        batch.resembles(&Remote { id, created, requests, ended: false, cancelling: false })
    };
    assert!(resembles(at.minus(30 * MINUTE), 1) && resembles(at.plus(HOUR), 1));
    assert!(!resembles(at, 2) && !resembles(at.minus(2 * HOUR), 1) && !resembles(at.plus(DAY), 1));
    assert!(batch.owns("batch_a-case_1") && !batch.owns("batch_b-case_1"));
    assert!(!batch.absence_is_proof(at.plus(14 * MINUTE)));
    assert!(batch.absence_is_proof(at.plus(16 * MINUTE)));
}

#[test]
fn the_provider_is_asked_less_and_less_often() {
    let at = Time::from_seconds(1_790_000_000);
    let pauses = [Duration::ZERO, 4 * MINUTE, DAY].map(|age| submitted(at).pause(at.plus(age)));
    assert_eq!(pauses, [Duration::from_secs(5), MINUTE, 5 * MINUTE]);
}
