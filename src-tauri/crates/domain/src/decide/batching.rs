//! A case's side of a batch: joining one, and what becomes of its result.

use counterfoil_facts::{BatchId, Code, Result};

use super::change::Change;
use super::effect::Effect;
use super::{advance, turns};
use crate::batch::Returned;
use crate::case::{BatchStatus, Case, Phase};
use crate::events::{BatchOutcome, Event};
use crate::rules::Context;
use crate::workspace::{Driver, Usage};

/// Whether the case's next step is a turn of Claude's, and why not.
pub fn may_join_batch(case: &Case, cx: &Context<'_>) -> Result<()> {
    let runnable = advance::may_run(case, cx)?;
    let refuse = |why: &str| Err(Code::WrongState.because(why));
    if let Some(id) = case.batch() {
        return refuse(&format!("It is already in {id}."));
    }
    if case.run.driver(&cx.workspace.settings) != Driver::Claude {
        return refuse("The built-in rules draft it, and only Claude's cases go into a batch.");
    }
    if !runnable {
        return refuse("It waits for a person, not for a draft.");
    }
    Ok(())
}

/// Takes the loop as far as its next turn, and leaves that to the batch. The host has just
/// looked the payments up, and the request carries them.
pub(super) fn join_batch(change: &mut Change<'_>, id: &BatchId) -> Result<Effect> {
    may_join_batch(&change.case, &change.cx)?;
    let epoch = advance::begin_run(change);
    let model = change.cx.workspace.settings.model.clone();
    change.emit(Event::BatchJoined { id: id.clone(), model });
    match (advance::advance(change, epoch), &change.case.phase) {
        (Effect::Ask(ask), _) => {
            change.emit(Event::RunPaused);
            Ok(Effect::Ask(ask))
        }
        (_, Phase::Escalated(stop)) => Err(Code::WrongState.because(&stop.detail)),
        _ => Err(Code::WrongState.because("It is in the middle of a step. Investigate it first.")),
    }
}

/// Why a result that came now would be discarded. Only a fresh lookup can show changed payments.
pub fn expiry_gate(case: &Case, cx: &Context<'_>, id: &BatchId) -> Option<BatchOutcome> {
    let membership = case.batches.joined.get(id)?;
    let too_old = cx.now.since(membership.since) > cx.workspace.settings.batch_max_age;
    match membership.status {
        BatchStatus::Overtaken(fate) | BatchStatus::Settled(fate) => Some(fate),
        BatchStatus::Awaited => too_old.then_some(BatchOutcome::TooOld),
    }
}

/// Settles the case's request, once. A result that passes the gate ends a turn like any other,
/// and the run that is returned gates its calls and then pauses.
pub(super) fn batch_ended(change: &mut Change<'_>, id: &BatchId, returned: &Returned) -> Effect {
    let awaited =
        change.case.batches.joined.get(id).filter(|_| change.case.outcome_in(id).is_none());
    let Some(model) = awaited.map(|membership| membership.model.clone()) else {
        return Effect::Rest;
    };
    let (reason, detail, usage) = match (returned, expiry_gate(&change.case, &change.cx, id)) {
        (Returned::Turn(turn), None) => {
            let epoch = advance::begin_run(change);
            change.emit(Event::BatchReturned { id: id.clone() });
            turns::take_turn(change, change.case.run.mark(), turn, 0);
            return Effect::Run(epoch);
        }
        (Returned::Turn(turn), Some(fate)) => (fate, String::new(), turn.usage),
        (Returned::Nothing(fate, detail), _) => (*fate, detail.clone(), Usage::default()),
    };
    let micro_usd = turns::batch_cost(change, &model, usage);
    change.emit(Event::BatchLeft { id: id.clone(), reason, detail, usage, micro_usd });
    Effect::Rest
}
