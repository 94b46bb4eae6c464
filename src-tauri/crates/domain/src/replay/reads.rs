//! What a recorded read of the provider may have been made for.

use std::time::Duration;

use counterfoil_facts::Result;
use counterfoil_facts::payments::{Began, ReadFailure, Reading, Source};

use super::inputs::{Input, input, report};
use crate::case::{Case, Event};
use crate::journal::Entry;
use crate::writes::{Request, Write, WriteStep};

/// How far after a read the write that it was made for is looked for.
const STEPS_AFTER_A_READ: usize = 32;

pub(super) fn reads<'a>(
    source: &'a Source,
    began: Began,
    result: Result<Reading, ReadFailure>,
    case: &Case,
    recorded: &'a [Entry<Event>],
) -> Vec<Input<'a>> {
    let mut events = recorded.iter().map(|entry| &entry.event);
    if let Source::Call { call } = source {
        let ms = events.find_map(|event| match event {
            Event::CallAnswered { result, ms, .. } if result.call == *call => Some(*ms),
            _ => None,
        });
        let elapsed = Duration::from_millis(ms.unwrap_or_default());
        return vec![report(move |change| change.read_ended(call, began, result.clone(), elapsed))];
    }
    let stepped = |write: &&Write| {
        let mut events = events.clone().take(STEPS_AFTER_A_READ);
        events.any(|event| matches!(event, Event::Write { write: id, .. } if id == write.id()))
    };
    let checks = case.writes.iter().filter(stepped);
    let mut inputs: Vec<_> =
        checks.flat_map(|write| checks_of(write, began, &result, case, recorded)).collect();
    inputs.push(report(move |change| change.looked_up(began, result.clone())));
    inputs
}

/// The desk is on the record only if the write then left.
fn checks_of<'a>(
    write: &Write,
    began: Began,
    result: &Result<Reading, ReadFailure>,
    case: &Case,
    recorded: &[Entry<Event>],
) -> Vec<Input<'a>> {
    let submitted = recorded.iter().find_map(|entry| match &entry.event {
        Event::Write { write: id, step: WriteStep::Submitted { desk, request, .. } } => {
            (id == write.id()).then_some((desk, request))
        }
        _ => None,
    });
    let blank = Request { path: String::new(), body: String::new() };
    let request = submitted.map_or(&blank, |(_, request)| request);
    let known = submitted.map(|(desk, _)| desk).into_iter().chain(write.sender());
    let desks: Vec<_> = known.cloned().chain(["another desk".into()]).collect();
    let mut inputs = Vec::new();
    for result in as_read(write, began, result, case) {
        for desk in desks.iter().cloned() {
            let (id, result, request) = (write.id().clone(), result.clone(), request.clone());
            let check = input(move |change| {
                change.checked(&id, began, result.clone(), request.clone()).map(drop)
            });
            inputs.push(Input { desk, ..check });
        }
    }
    inputs
}

/// A payment that a newer read had overtaken is left off the record. It was as known, or it was
/// not, and then the first of the write's payments to differ decides.
fn as_read(
    write: &Write,
    began: Began,
    result: &Result<Reading, ReadFailure>,
    case: &Case,
) -> Vec<Result<Reading, ReadFailure>> {
    let Ok(reading) = result else { return vec![result.clone()] };
    let overtaken = write.bound_payments().filter(|id| !case.evidence.accepts(id, began));
    let overtaken = overtaken.filter(|id| !reading.missing.contains(id));
    let mut as_known = reading.clone();
    as_known.payments.extend(overtaken.filter_map(|id| case.evidence.payment(&id).cloned()));
    let otherwise = (reading.payments.len()..as_known.payments.len()).map(|index| {
        let mut other = as_known.clone();
        other.payments[index].captured ^= 1;
        other
    });
    [as_known.clone()].into_iter().chain(otherwise).map(Ok).collect()
}
