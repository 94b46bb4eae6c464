//! Widening, narrowing and correcting whom a case is about.

use counterfoil_facts::text::Words;
use counterfoil_facts::{Code, Email, PaymentId, Result};

use super::change::Change;
use super::{calls, deliveries, writes};
use crate::events::Recall;
use crate::events::{Event, Link, Target, Withdrawal, WriteState};
use crate::rules::sending;
use crate::workspace::Duty;

/// Only a person links. Linking the same thing again replaces the record of its verification.
pub(super) fn link(change: &mut Change<'_>, link: Link) -> Result<()> {
    change.require(Duty::Work)?;
    change.emit(Event::Linked { link });
    writes::outdate_answer(change);
    Ok(())
}

/// An agent has made sure that a suggested payment is someone else's.
pub(super) fn rule_out(change: &mut Change<'_>, payment: &PaymentId) -> Result<()> {
    change.require(Duty::Work)?;
    if !change.case.suggestions().any(|suggestion| suggestion.payment == *payment) {
        let payment = counterfoil_facts::text::shorten(payment.as_str(), 64);
        return Err(Code::NotFound.because(format!("{payment} is not suggested for this case.")));
    }
    change.emit(Event::RuledOut { payment: payment.clone() });
    writes::outdate_answer(change);
    Ok(())
}

/// Forgets all evidence, and the conversation that saw it, since some is not this customer's.
pub(super) fn unlink(change: &mut Change<'_>, target: Target) -> Result<()> {
    change.require(Duty::Work)?;
    if !change.case.links.iter().any(|link| link.target.same_as(&target)) {
        return Err(Code::NotFound.because(format!("The {target} is not linked to this case.")));
    }
    if change.case.writes.iter().any(|write| write.state.is_open() || write.due().is_some()) {
        return Err(Code::WriteOpen.because(
            "A link cannot be removed while a refund or cancellation is open or being watched.",
        ));
    }
    calls::skip_open_calls(change, "The agent removed a link before this call finished.");
    change.emit(Event::Unlinked { target });
    Ok(())
}

/// Drops all that was found or drafted under the wrong address. The customer's words stay.
pub(super) fn readdress(change: &mut Change<'_>, email: &Email, verified: &Words) -> Result<()> {
    change.require(Duty::Work)?;
    if *email == change.case.email {
        return Err(Code::InvalidInput.because("The case already has that address."));
    }
    let sent = |state: WriteState| {
        state.is_in_doubt() || matches!(state, WriteState::Confirmed | WriteState::Abandoned)
    };
    let mut writes = change.case.writes.iter();
    if let Some(write) =
        writes.find(|it| sent(it.state) || (it.due().is_some() && !it.state.is_unsent()))
    {
        return Err(Code::WrongState.because(format!(
            "The {} has been sent for this customer, so the case has to stay theirs. Open a \
             new case for the other address.",
            write.description()
        )));
    }
    sending::has_no_doubt(&change.case)?;
    deliveries::withdraw_queued(change, Recall::RecipientChanged);
    writes::withdraw_unsent(change, Withdrawal::Readdressed);
    calls::skip_open_calls(change, "The agent corrected the address before this call finished.");
    change.emit(Event::Readdressed { email: email.clone(), verified: verified.into() });
    Ok(())
}
