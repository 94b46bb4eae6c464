//! Whatever comes back, the loop ends within budget, keeps a valid history and sends nothing itself.

use std::collections::BTreeSet;

use counterfoil_domain::case::{CaseState, Message};
use counterfoil_domain::events::{Block, Event, Gate, StopReason};
use counterfoil_domain::workspace::Driver;
use counterfoil_facts::text::name_of;

use crate::host::Host;
use crate::life::{Moment, live};

const SEEDS: u64 = 400;

/// What the Messages API demands of a history that it is sent.
fn fault_in(history: &[Message]) -> Option<&'static str> {
    let (mut used, mut owed, mut server_owes) = (BTreeSet::new(), Vec::new(), BTreeSet::new());
    for message in history {
        let answered = match message {
            Message::Results(results) if results.is_empty() => return Some("no results"),
            Message::Results(results) => results.iter().map(|it| it.call.as_str()).collect(),
            _ => Vec::new(),
        };
        if answered != std::mem::take(&mut owed) {
            return Some("calls and results do not pair");
        }
        let turn = match message {
            Message::Host(_) if !server_owes.is_empty() => return Some("a server call is cut off"),
            Message::Turn(turn) => turn,
            _ => continue,
        };
        let mut says_something = false;
        for block in &turn.blocks {
            match block {
                Block::Call(call) if !used.insert(&call.id) => return Some("an id is used twice"),
                Block::Call(call) => owed.push(call.id.as_str()),
                Block::ServerCall { id, .. } => drop(server_owes.insert(id)),
                Block::ServerResult { call } => drop(server_owes.remove(call)),
                Block::Text { text } if text.trim().is_empty() => continue,
                Block::Thinking => continue,
                Block::Text { .. } | Block::Other { .. } => {}
            }
            says_something = true;
        }
        let whole = match turn.stop_reason {
            StopReason::ToolUse => !owed.is_empty(),
            StopReason::EndTurn | StopReason::PauseTurn => owed.is_empty(),
            _ => false,
        };
        if !says_something || !whole {
            return Some("an empty or partial turn is kept");
        }
    }
    match (history.first(), history.last()) {
        (_, Some(Message::Turn(last))) if last.stop_reason != StopReason::PauseTurn => {
            Some("it ends on the driver's own turn")
        }
        (Some(Message::Host(_)), _) => None,
        _ => Some("it does not start with the host"),
    }
}

#[test]
fn the_driver_is_only_ever_shown_a_valid_history_that_only_grows() {
    for seed in 0..SEEDS {
        let (mut conversations, mut before) = (0, Vec::new());
        live(seed, |host, moment| {
            let history = host.case.run.history();
            let starts = |event: &&Event| matches!(event, Event::ConversationStarted { .. });
            let started = host.journal.iter().map(|it| &it.event).filter(starts).count();
            assert!(started > conversations || history.starts_with(&before), "seed {seed}");
            (conversations, before) = (started, history.to_vec());
            if let Moment::Asking(_) = moment {
                assert_eq!(fault_in(history), None, "seed {seed}: {history:#?}");
            }
        });
    }
}

/// What one driver has used since the customer last wrote, added up from the events.
#[derive(Clone, Copy, Default)]
struct Used {
    turns: u64,
    calls: u64,
    ms: u128,
    micro_usd: u128,
    unpriced_tokens: u128,
}

/// The present driver's use, and how many budgets it has been granted.
fn used(host: &Host) -> (Used, u64) {
    let (mut all, mut present, mut budgets) = ([Used::default(); 2], Driver::Claude, 1);
    for entry in &host.journal {
        let used = &mut all[present as usize];
        let mut charge = |tokens: u64, cost: Option<u64>, ms: u64| {
            used.ms += u128::from(ms);
            used.micro_usd += u128::from(cost.unwrap_or(0));
            used.unpriced_tokens += u128::from(cost.map_or(tokens, |_| 0));
        };
        match &entry.event {
            Event::CustomerWrote { .. } => (all, budgets) = (Default::default(), 1),
            Event::BudgetExtended => budgets += 1,
            Event::LanguageChosen { .. } => all[Driver::Playbook as usize] = Used::default(),
            Event::ConversationStarted { driver, .. } => present = *driver,
            Event::TurnReceived { turn, micro_usd, ms, .. } => {
                charge(turn.usage.tokens(), *micro_usd, *ms);
                used.turns += 1;
            }
            Event::AttemptFailed { failure, micro_usd, ms } => {
                charge(failure.usage.tokens(), *micro_usd, *ms);
            }
            Event::CallAnswered { ms, .. } => charge(0, None, *ms),
            Event::CallGated { gate: Gate::NotRun { .. }, .. } => {}
            Event::CallGated { .. } => used.calls += 1,
            _ => {}
        }
    }
    (all[present as usize], budgets)
}

#[test]
fn every_run_ends_and_no_turn_is_asked_for_past_a_budget() {
    let mut stops = BTreeSet::new();
    for seed in 0..SEEDS {
        let host = live(seed, |host, moment| {
            let ((used, budgets), budget) = (used(host), host.workspace.settings.budget);
            let allowed = |one: u64| u128::from(one * budgets);
            assert!(used.calls <= budget.tool_calls * budgets, "seed {seed}");
            if let Moment::Asking(ask) = moment {
                assert_eq!(host.case.state(), CaseState::Running, "seed {seed}");
                assert!(used.turns < budget.turns * budgets, "seed {seed}");
                assert!(used.micro_usd < allowed(budget.micro_usd), "seed {seed}");
                assert!(used.unpriced_tokens < allowed(budget.tokens), "seed {seed}");
                let deadline = allowed(budget.seconds) * 1_000;
                assert_eq!(used.ms + ask.time_left.as_millis(), deadline, "seed {seed}");
                assert!(ask.pause < ask.time_left, "seed {seed}: {ask:?}");
            }
        });
        stops.extend(host.journal.iter().filter_map(|entry| match &entry.event {
            Event::Stopped { stop } => Some(name_of(&stop.reason)),
            _ => None,
        }));
    }
    let reached = "budget cancelled context driver_asked incomplete no_progress protocol provider \
        refund_failed refusal truncated";
    assert!(reached.split(' ').all(|stop| stops.contains(stop)), "{stops:?}");
}

#[test]
fn a_write_is_proposed_only_by_a_whole_turn_and_leaves_only_when_approved() {
    let mut sent = 0;
    for seed in 0..SEEDS {
        let mut approved = BTreeSet::new();
        let host = live(seed, |_, moment| match moment {
            Moment::Approving(write) => drop(approved.insert(write.clone())),
            Moment::Sending(write) => assert!(approved.contains(write), "seed {seed}"),
            Moment::Asking(_) | Moment::Resting => {}
        });
        for write in host.case.writes.iter().filter(|write| !write.attempts.is_empty()) {
            assert!(approved.contains(write.id()), "seed {seed}");
            sent += 1;
        }
        let mut runnable = Vec::new();
        for entry in &host.journal {
            match &entry.event {
                Event::TurnReceived { turn, discarded: None, .. } => {
                    let whole = turn.stop_reason == StopReason::ToolUse;
                    runnable = turn.calls().filter(|_| whole).map(|call| &call.id).collect();
                }
                Event::WriteProposed { proposal } if proposal.replaces.is_none() => {
                    let call = runnable.iter().position(|id| Some(*id) == proposal.call.as_ref());
                    runnable.remove(call.unwrap_or_else(|| panic!("seed {seed}: {proposal:?}")));
                }
                _ => {}
            }
        }
    }
    assert!(sent > 50, "only {sent} writes were sent");
}
