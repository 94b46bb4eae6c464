//! Seeded runs of the shipped desk, people, a hostile driver and a failing ledger. See
//! docs/testing.md.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod auditor;
mod client;
mod driver;
mod ledger;
mod people;
mod program;
mod replies;
mod seed;
mod store;
mod tally;
mod world;

use auditor::Breach;
use counterfoil_domain::events::Event;
use counterfoil_facts::WriteId;
use world::{Sabotage, World};

use crate::seed::play;

const SEEDS: u64 = 2_000;

fn setting(name: &str, usual: u64) -> u64 {
    let typed = std::env::var(name);
    typed.map_or(usual, |it| it.parse().unwrap_or_else(|_| panic!("{name} is not a whole number")))
}

/// The steps of every write, and the ledger, with the write in question marked.
fn story(world: &World, culprit: &WriteId) -> String {
    let mut lines = Vec::new();
    for stored in &world.database.cases {
        for entry in &stored.journal {
            let (write, what) = match &entry.event {
                Event::WriteProposed { proposal } => (&proposal.id, format!("{proposal:?}")),
                Event::Write { write, step } => (write, format!("{step:?}")),
                _ => continue,
            };
            let mark = if write == culprit { '>' } else { ' ' };
            let (case, actor) = (&stored.case.id, &entry.actor);
            lines.push((entry.at, format!("{mark} {case} {write} {actor} {what}")));
        }
    }
    lines.extend(
        world.ledger.movements.iter().map(|it| {
            (it.at, format!("  ledger {} by {:?}: {:?}", it.subject, it.cause, it.refund))
        }),
    );
    lines.sort_by_key(|(at, _)| *at);
    lines.iter().map(|(at, line)| format!("{at:.3} {line}\n")).collect()
}

#[test]
fn money_moves_once_and_only_with_its_approvals() {
    let (first, count) = (setting("SIMULATION_FIRST_SEED", 0), setting("SIMULATION_SEEDS", SEEDS));
    let mut breaches = Vec::new();
    for seed in (first..).take(count as usize) {
        let world = play(seed, None);
        if let Some((breach, write)) = world.breach.clone() {
            println!("Seed {seed}: {breach:?}");
            if breaches.is_empty() {
                println!("{}", story(&world, &write));
            }
            breaches.push((seed, breach));
        }
    }
    let tally = tally::take();
    tally.iter().for_each(|(path, times)| println!("{times:>10}  {path}"));
    let some = &breaches[..breaches.len().min(40)];
    assert!(breaches.is_empty(), "{} of {count} seeds broke a promise: {some:?}", breaches.len());
    let missed: Vec<_> = tally::REQUIRED.iter().filter(|path| !tally.contains_key(*path)).collect();
    assert!(count < SEEDS || missed.is_empty(), "never reached: {missed:?}");
}

#[test]
fn a_simulated_journal_replays_with_no_difference_unless_it_was_forged() {
    for seed in 0..setting("REPLAY_SEEDS", 300) {
        let database = play(seed, None).database;
        for stored in &database.cases {
            let differences = database.differences(stored);
            assert_eq!(differences.is_empty(), !stored.forged, "seed {seed}: {differences:?}");
        }
    }
}

/// Demands a seed that is clean under honest ports, and shows `breach` under the sabotaged ones.
fn assert_caught(sabotage: Sabotage, breach: Breach) {
    let shows = |seed: &u64| play(*seed, Some(sabotage)).breach.is_some_and(|it| it.0 == breach);
    let seed = (0..SEEDS).find(shows).expect("the auditor noticed nothing");
    println!("{sabotage:?}: {breach:?} at seed {seed}");
    assert_eq!(play(seed, None).breach, None);
}

#[test]
fn the_auditor_catches_a_fresh_key_on_retry() {
    assert_caught(Sabotage::FreshKey, Breach::Twice);
}

#[test]
fn the_auditor_catches_a_skipped_reread() {
    assert_caught(Sabotage::SkippedReread, Breach::Changed);
}

#[test]
fn the_auditor_catches_a_send_before_the_commit() {
    assert_caught(Sabotage::SendBeforeCommit, Breach::Denied);
}

#[test]
fn the_auditor_catches_a_team_with_no_outboxes() {
    assert_caught(Sabotage::NoOutbox, Breach::Unapproved);
}

#[test]
fn a_seed_always_tells_the_same_story() {
    for seed in 0..5 {
        let journals = || {
            let cases = play(seed, None).database.cases;
            cases.into_iter().map(|stored| stored.records).collect::<Vec<_>>()
        };
        assert!(journals() == journals(), "seed {seed}");
    }
}
