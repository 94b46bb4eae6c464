//! What people do to a case, apart from its writes, links and replies.

use counterfoil_facts::text::Words;
use counterfoil_facts::{Code, Name, Result};
use counterfoil_reply::Language;

use super::change::Change;
use super::{calls, deliveries, writes};
use crate::case::Phase;
use crate::events::{Event, Recall, StopCause, Withdrawal};
use crate::rules::sending;
use crate::workspace::{Driver, Duty};

/// For an event that any agent may add, at any time.
pub(super) fn add(change: &mut Change<'_>, event: Event) -> Result<()> {
    change.require(Duty::Work)?;
    change.emit(event);
    Ok(())
}

/// For one that the worker may add too.
pub(super) fn take_in(change: &mut Change<'_>, event: Event) -> Result<()> {
    change.require(Duty::Investigate)?;
    change.emit(event);
    Ok(())
}

/// A follow-up may say "don't", so nothing that was asked for before it may still leave.
pub(super) fn customer_wrote(change: &mut Change<'_>, text: &Words) -> Result<()> {
    change.require(Duty::Investigate)?;
    deliveries::withdraw_queued(change, Recall::CustomerWrote);
    writes::withdraw_unsent(change, Withdrawal::CustomerWrote);
    calls::skip_ungated_calls(change, "The customer wrote again before this call ran.");
    change.emit(Event::CustomerWrote { text: text.into() });
    Ok(())
}

pub(super) fn instruct(change: &mut Change<'_>, text: &Words) -> Result<()> {
    change.require(Duty::Work)?;
    calls::skip_ungated_calls(change, "The agent gave an instruction before this call ran.");
    change.emit(Event::Instructed { text: text.into() });
    Ok(())
}

pub(super) fn assign(change: &mut Change<'_>, to: Option<&Name>) -> Result<()> {
    change.require(Duty::Work)?;
    let person = to.map(|name| change.cx.workspace.person(name.as_str())).transpose()?;
    if let Some(person) = person.filter(|person| !person.may(Duty::Work, change.cx.now)) {
        return Err(Code::Forbidden.because(format!("{} does not work cases.", person.name)));
    }
    change.emit(Event::Assigned { person: person.map(|person| person.name.clone()) });
    Ok(())
}

pub(super) fn close(change: &mut Change<'_>) -> Result<()> {
    change.require(Duty::Work)?;
    if let Some(write) = change.case.writes.iter().find(|write| write.state.is_in_doubt()) {
        return Err(Code::WriteOpen.because(format!(
            "The outcome of {} is not known yet. Check what became of it first.",
            write.id()
        )));
    }
    sending::has_no_doubt(&change.case)?;
    // A write can be proposed by hand in a case that was closed before.
    writes::withdraw_unsent(change, Withdrawal::CaseClosed);
    if change.case.phase != Phase::Closed {
        calls::skip_open_calls(change, "The case was closed before this call finished.");
        change.emit(Event::Closed);
    }
    Ok(())
}

pub(super) fn reopen(change: &mut Change<'_>) -> Result<()> {
    change.require(Duty::Work)?;
    if !matches!(change.case.phase, Phase::Closed | Phase::AwaitingCustomer) {
        return Err(Code::WrongState.because("This case is not closed."));
    }
    change.emit(Event::Reopened);
    Ok(())
}

/// Stops the loop and withdraws what has not left. A write already sent runs its course.
pub(super) fn cancel(change: &mut Change<'_>) -> Result<()> {
    let name = change.require(Duty::Work)?;
    if change.case.phase != Phase::Running && !change.case.is_waiting() {
        return Err(Code::WrongState.because("Nothing is under way in this case."));
    }
    writes::withdraw_unsent(change, Withdrawal::Cancelled);
    calls::stop(change, StopCause::Cancelled, format!("{name} stopped the investigation."));
    Ok(())
}

/// Makes the case ready for another run, with `driver` from now on if one is given.
pub(super) fn retry(change: &mut Change<'_>, driver: Option<Driver>) -> Result<()> {
    change.require(Duty::Work)?;
    match change.case.phase {
        Phase::Closed => return Err(Code::WrongState.because("Reopen the case first.")),
        Phase::Running => calls::skip_open_calls(change, "The investigation was begun again."),
        _ => {}
    }
    change.emit(Event::Retried { driver });
    Ok(())
}

/// An answer that has not been released is given again.
pub(super) fn choose_language(change: &mut Change<'_>, language: Language) -> Result<()> {
    change.require(Duty::Work)?;
    let has_answered = match &change.case.phase {
        Phase::Closed => return Err(Code::WrongState.because("Reopen the case first.")),
        Phase::Ready => true,
        Phase::Escalated(stop) => stop.reason == StopCause::DriverAsked,
        Phase::Open | Phase::Running | Phase::AwaitingCustomer => false,
    };
    change.emit(Event::LanguageChosen { language });
    if has_answered {
        change.emit(Event::Retried { driver: None });
    }
    Ok(())
}

/// Adds one more whole budget for the customer's present message.
pub(super) fn extend_budget(change: &mut Change<'_>) -> Result<()> {
    change.require(Duty::Supervise)?;
    change.emit(Event::BudgetExtended);
    if change.case.stop().is_some_and(|stop| stop.reason == StopCause::Budget) {
        change.emit(Event::Retried { driver: None });
    }
    Ok(())
}
