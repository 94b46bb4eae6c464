//! From `prepared` to an outcome. Holding the write's lease, a desk goes round three commands, and
//! commits each before the effect that follows it:
//!
//! 1. `TakeUp`, then read the write's payments;
//! 2. `Check`, then send what it returns, if anything;
//! 3. `Sent`.

use std::time::Duration;

use counterfoil_facts::payments::{ProviderKind, ReadFailure, ReadFailureKind, ReadStart, Source};
use counterfoil_facts::time::MINUTE;
use counterfoil_facts::{Result, Time, WriteId};

use super::change::Change;
use super::effect::{Dispatch, Effect};
use super::fetched::{FetchResult, Fetched, Found};
use super::{basis, reads, recovery, writes};
use crate::case::{Attempt, Write};
use crate::events::{
    Doubt, Event, Method, Outgoing, SendOutcome, Sent, Withdrawal, WriteState, WriteStep,
};
use crate::rules::{approvers, policy};

/// An approval given in Stripe's last second takes a moment to show as a refund.
const LAPSE_CERTAIN_AFTER: Duration = MINUTE;

/// Nothing leaves on an older read, as when a laptop slept between reading and deciding.
const READ_FRESH_FOR: Duration = MINUTE.saturating_mul(10);

/// Attempts in quick succession when each was certainly refused, and attempts in all.
const TRIES_WHEN_REFUSED: usize = 3;

const MOST_ATTEMPTS: usize = 12;

const PAUSE: Duration = Duration::from_millis(400);

/// An attempt with no outcome was a dead holder's.
pub(super) fn take_up(change: &mut Change<'_>, id: &WriteId) -> Result<()> {
    let write = change.case.write(id)?;
    if write.state == WriteState::Submitted && write.may_have_happened() {
        writes::step(change, id, unresolved(write, Doubt::Interrupted));
    }
    Ok(())
}

/// Decides on a fresh read whether the write leaves. It is committed under the customer's lock.
pub(super) fn check(
    change: &mut Change<'_>,
    id: &WriteId,
    outgoing: Option<&Outgoing>,
    read: &Fetched,
) -> Result<Effect> {
    let found = match usable(change, id, read)? {
        Ok(found) => found,
        Err(failure) => {
            let source = Source::Host;
            change.emit(Event::ReadFailed { source, lookup: false, failure: failure.clone() });
            writes::step(change, id, WriteStep::Checked);
            give_up_if_refused(change, id)?;
            return Ok(Effect::Unread(failure));
        }
    };
    let changed = take_in(change, id, read.start, found)?;
    let write = change.case.write(id)?;
    if write.state.is_open() && change.cx.now.apart_from(read.start.at) > READ_FRESH_FOR {
        return Ok(Effect::Again(PAUSE));
    }
    let provider_time = found.provider_time;
    match (write.state, changed) {
        (WriteState::Proposed | WriteState::Prepared, Some(withdrawal)) => {
            writes::step(change, id, WriteStep::Withdrawn { withdrawal });
        }
        (WriteState::Prepared, None) => return first_attempt(change, id, outgoing, provider_time),
        (WriteState::Submitted | WriteState::Unresolved, _) => {
            let ours = outgoing.filter(|_| write.sender() == Some(change.cx.desk));
            let read_at = provider_time.unwrap_or(read.start.at);
            return follow_up(change, id, ours, changed, read_at, provider_time);
        }
        (WriteState::Withdrawn, _) => {}
        _ => writes::step(change, id, WriteStep::Checked),
    }
    Ok(Effect::Rest)
}

/// One desk's wrong key must not withdraw what was approved at the others.
fn usable<'a>(
    change: &Change<'_>,
    id: &WriteId,
    read: &'a Fetched,
) -> Result<Result<&'a Found, ReadFailure>> {
    let write = change.case.write(id)?;
    let others_rely_on_it = change.cx.shared && write.state.is_open();
    Ok(match &read.result {
        FetchResult::Failed { failure } => Err(failure.clone()),
        FetchResult::Found(found) => match basis::missing(write, found) {
            Some(subject) if others_rely_on_it => Err(ReadFailure {
                kind: ReadFailureKind::KeyRefused,
                message: format!(
                    "This desk's {} key finds no {subject}. Is it another account's?",
                    ProviderKind::that_spells(subject.as_str())
                ),
                request_id: None,
            }),
            _ => Ok(found),
        },
    })
}

/// Records the read. Returns how things differ from what was approved, if they do.
fn take_in(
    change: &mut Change<'_>,
    id: &WriteId,
    start: ReadStart,
    found: &Found,
) -> Result<Option<Withdrawal>> {
    let fresh = found.alone(&change.case.evidence);
    reads::observe(change, Source::Host, start, found);
    Ok(basis::what_changed(change, change.case.write(id)?, &fresh))
}

fn first_attempt(
    change: &mut Change<'_>,
    id: &WriteId,
    outgoing: Option<&Outgoing>,
    provider_time: Option<Time>,
) -> Result<Effect> {
    if writes::return_if_unapproved(change, id)? {
        return Ok(Effect::Rest);
    }
    let others = policy::customer_writes(&change.case, &change.cx);
    if others.iter().any(|other| other.state == WriteState::Submitted) {
        writes::step(change, id, WriteStep::Checked);
        return Ok(Effect::Again(PAUSE));
    }
    let write = change.case.write(id)?;
    let waited = change.cx.now.apart_from(write.since);
    let leaves = policy::suspension(&change.case, &change.cx).is_none()
        && writes::is_clear(&change.case, write)
        && approvers::may_leave_here(write, &change.cx)
        && write.postponed_for().is_none_or(|wait| waited >= wait);
    if let Some(outgoing) = outgoing.filter(|_| leaves) {
        return submit(change, id, outgoing.clone(), provider_time).map(Effect::Send);
    }
    writes::step(change, id, WriteStep::Checked);
    Ok(Effect::Rest)
}

/// For a write that was sent, and that the fresh read did not find. `ours` is what this desk would
/// send, if it is the one to.
fn follow_up(
    change: &mut Change<'_>,
    id: &WriteId,
    ours: Option<&Outgoing>,
    changed: Option<Withdrawal>,
    read_at: Time,
    provider_time: Option<Time>,
) -> Result<Effect> {
    let write = change.case.write(id)?;
    let ours = ours.filter(|_| change.cx.workspace.restore.is_none());
    let doubt = match (write.provider_approval(), write.attempts.first(), ours) {
        (Some(_), ..) if changed == Some(Withdrawal::PaymentChanged) => {
            Some(Doubt::PaymentsChanged)
        }
        (Some(Some(expires)), ..)
            if read_at > expires.plus(LAPSE_CERTAIN_AFTER)
                && changed != Some(Withdrawal::OtherAccount)
                && is_one_request(write) =>
        {
            let why = "Nobody approved it in the Stripe Dashboard in time.";
            let why = format!("{why} {}", nothing_happened(write));
            writes::step(change, id, WriteStep::Failed { why });
            return Ok(Effect::Rest);
        }
        (Some(_), ..) | (None, None, _) => Some(Doubt::AwaitingProvider),
        (None, Some(_), None) => None,
        (None, Some(first), Some(ours)) => {
            match why_no_resend(change, write, first, changed, provider_time) {
                None => return resend(change, id, first.clone(), ours, provider_time),
                doubt => doubt,
            }
        }
    };
    if let Some(doubt) = doubt
        && write.may_have_happened()
        && write.doubt != Some(doubt)
    {
        writes::step(change, id, unresolved(write, doubt));
    }
    writes::step(change, id, WriteStep::Checked);
    give_up_if_refused(change, id)
}

/// A DELETE takes no key, so each attempt that arrived may wait for an approval of its own.
fn is_one_request(write: &Write) -> bool {
    let unkeyed = write.attempts.iter().filter(|it| it.request.method == Method::Delete);
    unkeyed.filter(|attempt| !attempt.certainly_did_nothing()).count() < 2
}

fn why_no_resend(
    change: &Change<'_>,
    write: &Write,
    first: &Attempt,
    changed: Option<Withdrawal>,
    provider_time: Option<Time>,
) -> Option<Doubt> {
    // Both clocks must agree that a resend is still safe, since either may be wrong.
    let by_provider = provider_time.zip(first.provider_time).map(|(now, then)| now.since(then));
    let age = change.cx.now.since(first.at).max(by_provider.unwrap_or_default());
    let useless = |attempt: &Attempt| {
        matches!(attempt.outcome(), Some(SendOutcome::Unknown { resend_useless: true, .. }))
    };
    let keeps_failing = write.attempts.len() >= MOST_ATTEMPTS || write.attempts.iter().any(useless);
    let is_another_in_doubt = policy::customer_writes(&change.case, &change.cx)
        .iter()
        .any(|other| other.id != *write.id() && other.state.is_in_doubt());
    match (changed, first.guarantees.resend_safe_for_s) {
        (Some(Withdrawal::OtherAccount), _) => Some(Doubt::OtherAccount),
        (Some(_), _) => Some(Doubt::PaymentsChanged),
        (None, None) => Some(Doubt::NeverResent),
        (None, Some(seconds)) if age.as_secs() >= seconds => Some(Doubt::TooOld),
        _ if !policy::needs(&change.case, write, &change.cx).is_empty() => Some(Doubt::Unapproved),
        _ if is_another_in_doubt => Some(Doubt::Suspended),
        _ => keeps_failing.then_some(Doubt::KeepsFailing),
    }
}

/// A resend repeats the first attempt, as the journal has it.
fn resend(
    change: &mut Change<'_>,
    id: &WriteId,
    first: Attempt,
    ours: &Outgoing,
    provider_time: Option<Time>,
) -> Result<Effect> {
    let recorded = Outgoing { request: first.request, guarantees: first.guarantees };
    // Where a journal is shared, any desk could have written that attempt.
    let is_trusted = !change.cx.shared || recorded == *ours;
    writes::step(change, id, WriteStep::Checked);
    let dispatch = submit(change, id, recorded, provider_time)?;
    if is_trusted {
        return Ok(Effect::Send(dispatch));
    }
    let unsent = Sent::kept_back("The recorded request is not the one that was approved.");
    sent(change, id, dispatch.attempt, unsent)
}

fn submit(
    change: &mut Change<'_>,
    id: &WriteId,
    Outgoing { request, guarantees }: Outgoing,
    provider_time: Option<Time>,
) -> Result<Dispatch> {
    let dispatch = Dispatch {
        attempt: change.case.write(id)?.attempts.len(),
        key: id.clone(),
        request: request.clone(),
        send_by: change.cx.now.plus(MINUTE),
    };
    let desk = change.cx.desk.clone();
    writes::step(change, id, WriteStep::Submitted { desk, request, provider_time, guarantees });
    Ok(dispatch)
}

/// Records how an attempt ended.
pub(super) fn sent(
    change: &mut Change<'_>,
    id: &WriteId,
    attempt: usize,
    sent: Sent,
) -> Result<Effect> {
    let outcome = sent.outcome.clone();
    writes::step(change, id, WriteStep::AttemptEnded { attempt, sent });
    let write = change.case.write(id)?;
    let step = match (outcome.receipt(), outcome) {
        (Some(receipt), _)
            if write.state != WriteState::Confirmed || write.is_matched_instead_of(&receipt) =>
        {
            WriteStep::Confirmed { receipt }
        }
        _ if !write.state.is_in_doubt() => return Ok(Effect::Rest),
        // Another desk's key may be allowed to write.
        (_, SendOutcome::Refused { forbidden: true, .. })
            if change.cx.shared && !write.may_have_happened() =>
        {
            WriteStep::PassedOn
        }
        (_, SendOutcome::AwaitingProvider { .. }) => unresolved(write, Doubt::AwaitingProvider),
        (_, SendOutcome::Unknown { message, .. }) => WriteStep::Unresolved {
            why: format!(
                "{} {message}",
                Doubt::NoAnswer.plain_words(write.kind(), write.provider())
            ),
            doubt: Some(Doubt::NoAnswer),
        },
        (_, SendOutcome::Refused { message, replayed: true, transient: false, .. })
            if write.provider_approval().is_none() =>
        {
            WriteStep::Failed { why: format!("{} {message}", nothing_happened(write)) }
        }
        (
            _,
            SendOutcome::NotSent { .. }
            | SendOutcome::Refused { transient: true, retry_after: None, .. },
        ) if !write.may_have_happened() && write.attempts.len() < TRIES_WHEN_REFUSED => {
            return Ok(Effect::Again(PAUSE * write.attempts.len() as u32));
        }
        // One attempt's refusal says nothing about another's fate.
        _ => return give_up_if_refused(change, id),
    };
    writes::step(change, id, step);
    recovery::settle_writes(change);
    Ok(Effect::Rest)
}

fn nothing_happened(write: &Write) -> &'static str {
    if write.payment().is_some() { "No money moved." } else { "Nothing was changed." }
}

fn unresolved(write: &Write, doubt: Doubt) -> WriteStep {
    WriteStep::Unresolved {
        why: doubt.plain_words(write.kind(), write.provider()),
        doubt: Some(doubt),
    }
}

/// A sent write ends, or is put off, only when every attempt certainly did nothing.
fn give_up_if_refused(change: &mut Change<'_>, id: &WriteId) -> Result<Effect> {
    let write = change.case.write(id)?;
    if write.state.is_in_doubt()
        && !write.may_have_happened()
        && let Some(
            last @ (SendOutcome::NotSent { message } | SendOutcome::Refused { message, .. }),
        ) = write.attempts.last().and_then(Attempt::outcome)
    {
        let why = format!("{} {message}", nothing_happened(write));
        let step = match last.wait_after_outage() {
            Some(_) => {
                WriteStep::Postponed { why: why + " It stays approved, and is tried again." }
            }
            None => WriteStep::Failed { why },
        };
        writes::step(change, id, step);
    }
    Ok(Effect::Rest)
}
