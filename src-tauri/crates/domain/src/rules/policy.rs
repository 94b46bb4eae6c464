//! Who must approve a write, and when a customer's writes are suspended.

use std::collections::BTreeSet;

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, Refund};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{Code, Error, WriteId};

use super::approvers::{self, Place};
use super::context::Context;
use crate::actions::{Approvers, WriteKind};
use crate::case::{Case, Write};
use crate::events::{Rule, WriteRow, WriteState};
use crate::workspace::{Duty, Person};

/// Every write of this case's customer, here and in other cases.
pub(crate) fn customer_writes(case: &Case, cx: &Context<'_>) -> Vec<WriteRow> {
    let own = case.writes.iter().map(|write| write.row(&case.id));
    own.chain(cx.elsewhere.iter().cloned()).collect()
}

pub fn rule(case: &Case, write: &Write, cx: &Context<'_>) -> Rule {
    let proposal = &write.proposal;
    let Money { amount, currency } = proposal.money;
    match write.kind().about().approvers {
        _ if write.kind() == WriteKind::CancelSubscription => Rule::Cancellation,
        Approvers::AgentAndSupervisor => Rule::WithCancellation,
        _ if !proposal.duplicate => Rule::NotDuplicate,
        _ if proposal.after.is_some() => Rule::WithCancellation,
        _ if proposal.meets_an_inquiry() => Rule::Inquiry,
        Approvers::AgentAlone => Rule::LeftoverHold,
        Approvers::AgentUpToTheLimit => {
            let limit = cx.workspace.settings.policy.agent_limit(currency);
            // The whole remedy counts, or its first refund would pass where the sum may not.
            let waits_beside = |other: &WriteRow| {
                let both_wait = [write.state, other.state] == [WriteState::Proposed; 2];
                both_wait && other.case == case.id && other.kind == write.kind()
            };
            let is_recent = |it: &WriteRow| it.counted_at.is_some_and(|at| cx.now.since(at) < DAY);
            let earlier = (customer_writes(case, cx).iter())
                .filter(|other| other.id != *write.id() && other.money.currency == currency)
                .filter(|other| is_recent(other) || waits_beside(other))
                .fold(0, |sum: i64, other| sum.saturating_add(other.money.amount));
            if earlier.saturating_add(amount) > limit {
                Rule::OverLimit { limit, earlier }
            } else {
                Rule::WithinLimit { limit, earlier }
            }
        }
    }
}

/// The places that are still to be filled. Two places take two different people.
pub fn needs(case: &Case, write: &Write, cx: &Context<'_>) -> Vec<Place> {
    let standing: Vec<_> = write.approvals.iter().filter(|it| approvers::stands(it, cx)).collect();
    let people = standing.iter().map(|it| &it.by).collect::<BTreeSet<_>>().len();
    let senior = standing.iter().any(|it| approvers::is_a_supervisors(it, cx));
    let solo = cx.workspace.settings.policy.solo
        && standing.iter().any(|it| it.solo_reason.is_some())
        && (senior || !write.kind().always_needs_a_supervisor());
    match (rule(case, write, cx).needs_supervisor() && !solo, people, senior) {
        (false, 0, _) | (true, 1, true) => vec![Place::Agent],
        (true, 0, _) => vec![Place::Agent, Place::Supervisor],
        (true, _, false) => vec![Place::Supervisor],
        _ if approvers::awaits_a_supervisors_desk(write, cx) => vec![Place::Supervisor],
        (false, _, _) | (true, _, true) => Vec::new(),
    }
}

/// Whether this person's typed reason would stand in for a second approver.
pub(crate) fn may_approve_alone(write: &Write, person: &Person, cx: &Context<'_>) -> bool {
    cx.workspace.settings.policy.solo
        && (!write.kind().always_needs_a_supervisor() || person.may(Duty::Supervise, cx.now))
}

/// Why no new write may be proposed, approved or sent for this customer, if none may.
pub(crate) fn suspension(case: &Case, cx: &Context<'_>) -> Option<Error> {
    if cx.workspace.restore.is_some() {
        let with = case.providers().joined("and").map(|names| format!(" with {names}"));
        return Some(Code::WritesSuspended.because(format!(
            "All writes are suspended: the workspace was restored from a backup. They resume \
             once it is reconciled{}.",
            with.unwrap_or_default()
        )));
    }
    let writes = customer_writes(case, cx);
    let why = if let Some(open) = writes.iter().find(|it| it.state == WriteState::Unresolved) {
        format!(
            "it is not known whether an earlier change of {} on {} went through. They \
             resume once that is known",
            open.money, open.subject
        )
    } else {
        let (payment, refund) = stray_refunds(case, cx).into_iter().next()?;
        format!(
            "refund {} on {} was made by Counterfoil but is not in this workspace's record, \
             as after restoring a backup. They resume once a supervisor adopts it",
            refund.id, payment.id
        )
    };
    Some(
        Code::WritesSuspended
            .because(format!("Refunds and cancellations for this customer are suspended: {why}.")),
    )
}

/// Refunds that carry a write id which this workspace does not know.
pub(crate) fn stray_refunds<'a>(
    case: &'a Case,
    cx: &Context<'_>,
) -> Vec<(&'a Payment, &'a Refund)> {
    let known = |id: &WriteId| {
        case.writes.iter().any(|it| it.id() == id) || cx.elsewhere.iter().any(|it| it.id == *id)
    };
    (case.evidence.payments().iter())
        .flat_map(|payment| payment.refunds.iter().map(move |refund| (payment, refund)))
        .filter(|(_, refund)| refund.write.as_ref().is_some_and(|id| !known(id)))
        .collect()
}

/// The refunds that a supervisor could match a write to: new since it was proposed, for its
/// amount, and nobody else's.
pub(crate) fn refunds_matching<'a>(
    case: &'a Case,
    write: &Write,
    cx: &Context<'_>,
) -> Vec<&'a Refund> {
    let writes = customer_writes(case, cx);
    let refunds = case.payment_of(write).into_iter().flat_map(|it| &it.refunds);
    refunds
        .filter(|it| it.write.is_none() && it.amount == write.proposal.money.amount)
        .filter(|it| !write.proposal.basis.iter().any(|basis| basis.has_refund(&it.id)))
        .filter(|it| !writes.iter().any(|other| other.refund.as_ref() == Some(&it.id)))
        .collect()
}

/// Whether nobody has said who bears a write that needs it said.
pub(crate) fn needs_payer(case: &Case, write: &Write) -> bool {
    write.rules().lacks_payer(&case.evidence)
}
