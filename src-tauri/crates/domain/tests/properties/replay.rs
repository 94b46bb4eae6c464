//! An honest journal replays as it was recorded, and one that lacks a decision does not.

use counterfoil_domain::case::{Event, Terms};
use counterfoil_domain::journal::{Entry, Head, Record, Stream};
use counterfoil_domain::replay::{Difference, DifferenceCause, History, Recorded, replay};
use counterfoil_domain::workspace::{Actor, WorkspaceEvent};
use counterfoil_domain::writes::WriteStep;
use counterfoil_facts::Time;

use crate::host::Host;
use crate::life::live;

const SEEDS: u64 = 150;

/// A life's workspace never changes, and has no events, so they are made up from its state.
fn differences(host: &Host, mut entries: Vec<Entry<Event>>, erased: bool) -> Vec<Difference> {
    let workspace = &host.workspace;
    let mut events =
        vec![WorkspaceEvent::Created { id: workspace.id.clone(), mode: workspace.kind }];
    events.extend(workspace.people().iter().map(|person| WorkspaceEvent::PersonAdded {
        person: person.name.clone(),
        role: person.role,
    }));
    events.extend(workspace.settings.entries().into_iter().map(|(key, value)| {
        let value = value.as_str().map_or(value.to_string(), str::to_owned);
        WorkspaceEvent::SettingChanged { key, value }
    }));
    for entry in &mut entries {
        if let Event::TermsApplied { workspace_seq, .. } = &mut entry.event {
            *workspace_seq = Some(events.len() as u64);
        }
    }
    let mut history = History::default();
    for event in events {
        history.push(Entry { actor: Actor::Host, at: Time::default(), event }).unwrap();
    }
    let terms = [("terms".into(), Terms::of(&workspace.settings))].into();
    replay(
        Recorded { id: &host.case.id, entries: &entries, erased, older: 0 },
        &mut history,
        &terms,
    )
    .flatten()
    .collect()
}

#[test]
fn a_whole_life_replays_and_without_its_words_shows_no_mismatch() {
    for seed in 0..SEEDS {
        let host = live(seed, |_, _| {});
        assert_eq!(differences(&host, host.journal.clone(), false), [], "seed {seed}");

        let (stream, mut head) = (Stream::Case(host.case.id.clone()), Head::default());
        let wordless = host.journal.iter().map(|entry| {
            let mut before = head.clone();
            let record = head.seal(&stream, entry, String::new).unwrap();
            before.open(&stream, &Record { erasable: None, ..record }).unwrap()
        });
        let mut found = differences(&host, wordless.collect(), true);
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
        entries.remove(index);
        let first = differences(&host, entries, false).into_iter().next();
        let place = first.map(|difference| (difference.cause, difference.seq));
        assert_eq!(place, Some((DifferenceCause::Mismatch, index as u64 + 1)), "seed {seed}");
        tried += 1;
    }
    assert!(tried > SEEDS / 2, "{tried}");
}
