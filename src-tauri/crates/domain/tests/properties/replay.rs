//! An honest journal replays as it was recorded, and one that lacks a decision does not.

use std::collections::BTreeMap;

use counterfoil_domain::events::{Event, Terms, WriteStep};
use counterfoil_domain::journal::{Actor, Entry, Head, Record, Stream};
use counterfoil_domain::replay::{
    Difference, DifferenceCause, History, Recorded, Replay, Replayed,
};
use counterfoil_facts::Time;

use crate::host::Host;
use crate::life::live;

const SEEDS: u64 = 150;

fn differences(host: &Host, records: &[Record], entries: &[Entry<Event>]) -> Vec<Difference> {
    let mut history = History::default();
    let mut terms = BTreeMap::new();
    for event in host.history.clone() {
        history.push(Entry { actor: Actor::Host, at: Time::default(), event }).unwrap();
        let workspace = history.latest().unwrap();
        terms.insert(format!("terms {}", workspace.seq).into(), Terms::of(&workspace.settings));
    }
    let replay =
        Replay::new(Recorded { id: &host.case.id, records, entries }, &mut history, &terms);
    let differing = replay.filter_map(|replayed| match replayed.unwrap() {
        Replayed::Same => None,
        Replayed::Audited => panic!("nothing here is under earlier rules"),
        Replayed::Differs(difference) => Some(difference),
    });
    differing.collect()
}

#[test]
fn a_whole_life_replays_and_without_its_words_shows_no_mismatch() {
    for seed in 0..SEEDS {
        let host = live(seed, |_, _| {});
        let mut records = host.records();
        assert_eq!(differences(&host, &records, &host.journal), [], "seed {seed}");

        let (stream, mut head) = (Stream::Case(host.case.id.clone()), Head::default());
        records.iter_mut().for_each(|record| record.erasable = None);
        let wordless: Vec<_> =
            records.iter().map(|record| head.open(&stream, record).unwrap()).collect();
        let mut found = differences(&host, &records, &wordless);
        found.retain(|difference| difference.cause != DifferenceCause::Erased);
        assert_eq!(found, [], "seed {seed}");
    }
}

#[test]
fn a_decision_that_is_left_out_is_missed_at_its_place() {
    let mut tried = 0;
    for seed in 0..SEEDS {
        let host = live(seed, |_, _| {});
        let decisions = host.journal.iter().enumerate().filter(|(_, entry)| match &entry.event {
            Event::Write { step, .. } => *step == WriteStep::Prepared,
            event => matches!(event, Event::AnswerRefused { .. } | Event::Answered { .. }),
        });
        let Some((index, _)) = fastrand::Rng::with_seed(seed).choice(Vec::from_iter(decisions))
        else {
            continue;
        };
        let mut entries = host.journal.clone();
        let mut records = host.records();
        entries.remove(index);
        records.remove(index);
        let first = differences(&host, &records, &entries).into_iter().next();
        let place = first.map(|difference| (difference.cause, difference.seq));
        assert_eq!(place, Some((DifferenceCause::Mismatch, index as u64 + 1)), "seed {seed}");
        tried += 1;
    }
    assert!(tried > SEEDS / 2, "{tried}");
}
