//! The steps of a write that many decisions take.

use counterfoil_facts::findings::Strength;
use counterfoil_facts::{Result, WriteId};

use super::change::Change;
use crate::case::Write;
use crate::events::{Event, Snapshot, Withdrawal, WriteState, WriteStep};
use crate::rules::{policy, repeats};

pub(super) fn step(change: &mut Change<'_>, write: &WriteId, step: WriteStep) {
    change.emit(Event::Write { write: write.clone(), step });
    if change.case.write(write).is_ok_and(|write| write.state.has_outcome()) {
        outdate_answer(change);
    }
}

/// Puts a prepared write back before people if policy now asks for more. Returns whether it did.
pub(super) fn return_if_unapproved(change: &mut Change<'_>, id: &WriteId) -> Result<bool> {
    let write = change.case.write(id)?;
    let lacking = write.state == WriteState::Prepared
        && !policy::needs(&change.case, write, &change.cx).is_empty();
    if lacking {
        step(change, id, WriteStep::Returned);
    }
    Ok(lacking)
}

pub(super) fn withdraw_unsent(change: &mut Change<'_>, withdrawal: Withdrawal) {
    let unsent = change.case.writes.iter().filter(|write| write.state.is_unsent());
    for id in unsent.map(|write| write.id().clone()).collect::<Vec<_>>() {
        step(change, &id, WriteStep::Withdrawn { withdrawal });
    }
}

/// Returns whether it withdrew any.
pub(super) fn withdraw_unfounded(change: &mut Change<'_>) -> bool {
    let unsent = change.case.writes.iter().filter(|write| write.state.is_unsent());
    let unfounded = unsent.filter_map(|it| Some((it.id().clone(), unfounded(change, it)?)));
    let unfounded: Vec<_> = unfounded.collect();
    for (id, withdrawal) in &unfounded {
        step(change, id, WriteStep::Withdrawn { withdrawal: *withdrawal });
    }
    !unfounded.is_empty()
}

/// Why the evidence no longer supports a write whose payments still stand as they did.
pub(super) fn unfounded(change: &Change<'_>, write: &Write) -> Option<Withdrawal> {
    let proposal = &write.proposal;
    let stands = |basis: &Snapshot| {
        change.case.evidence.payment(&basis.payment).is_some_and(|it| Snapshot::of(it) == *basis)
    };
    let payment = change.case.evidence.payment(write.payment())?;
    if !proposal.basis.iter().all(stands) {
        return None;
    }
    let fits = write.rules().still_fits(payment, !write.approvals.is_empty());
    let found = proposal.keeps.as_ref().is_none_or(|kept| {
        let mut findings = repeats::repeats_with(&change.case.evidence, payment)
            .filter(|it| it.payments.contains(kept));
        findings.any(|finding| finding.strength == Strength::Strong || !proposal.duplicate)
    });
    // Findings rest on words, so without those a replay cannot derive them as they were.
    match (found || change.case.trail.wordless, fits) {
        (false, _) => Some(Withdrawal::FindingChanged),
        (_, false) => Some(Withdrawal::PaymentChanged),
        _ => None,
    }
}

/// Called after whatever can change the facts.
pub(super) fn outdate_answer(change: &mut Change<'_>) {
    let case = &change.case;
    let standing = case.has_standing_answer() || case.has_drivers_draft();
    if standing && case.facts_have_changed() {
        change.emit(Event::AnswerOutdated);
    }
}
