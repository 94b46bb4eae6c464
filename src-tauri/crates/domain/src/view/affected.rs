//! One customer of an incident: what they have had, and what is left to do.

use std::collections::BTreeSet;

use counterfoil_facts::findings::FindingKind;
use counterfoil_facts::money::Money;
use counterfoil_facts::{CaseId, Email, PaymentId};
use serde::Serialize;
use ts_rs::TS;

use super::row::{Attention, CaseRow};
use crate::actions::WriteKind;
use crate::case::{Case, CaseState, Write};
use crate::events::{DeliveryState, WriteState};
use crate::rules::{customer, explained};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Affected {
    pub case: CaseId,
    pub email: Email,
    pub headline: Option<String>,
    /// The provider has a refund, a hold's release or a cancellation for them.
    pub refunded: bool,
    /// A reply was sent or saved after that, and still holds.
    pub told: bool,
    /// `None` once nothing is owed and they have been told.
    pub left: Option<Left>,
    pub left_words: Option<&'static str>,
    #[serde(skip)]
    #[ts(skip)]
    pub(super) returned: Vec<Money>,
    #[serde(skip)]
    #[ts(skip)]
    pub(super) owed: Vec<Money>,
}

/// What a customer is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Left {
    Investigation,
    Approval,
    SecondApproval,
    Provider,
    Reply,
    Delivery,
    Customer,
    /// Nothing that is done for many cases at once will move it on.
    Person,
    ClosedOwing,
    ClosedUntold,
}

impl Left {
    fn plain_words(self, case: &Case) -> &'static str {
        match self {
            Self::Investigation => "To investigate",
            Self::Approval => "Needs approval",
            Self::SecondApproval => "Needs a second approval",
            Self::Provider => "Waiting for the payment provider",
            Self::Reply => "Reply ready",
            Self::Delivery => "Reply waiting to be sent",
            Self::Customer => "With the customer",
            Self::Person if is_in_doubt(case) => "An outcome is unknown",
            Self::Person if customer::recipient(case).is_err() => "Needs a verified address",
            Self::Person => explained::why_open(case).first().copied().unwrap_or("Needs a person"),
            Self::ClosedOwing => "Closed, and not refunded",
            Self::ClosedUntold => "Closed, and not told",
        }
    }
}

impl Affected {
    /// `payments` are those of the sweep's findings, and `extra` is what it found taken too much.
    pub fn of(case: &Case, payments: &BTreeSet<PaymentId>, extra: &[Money]) -> Self {
        let is_about_them = |write: &&Write| write.payment().is_none_or(|id| payments.contains(id));
        let stands = |write: &&Write| {
            write.state == WriteState::Confirmed && !write.refund_failed && !write.undone
        };
        let done: Vec<&Write> = case.writes.iter().filter(is_about_them).filter(stands).collect();
        let refunds = done.iter().filter(|write| write.kind() == WriteKind::Refund);
        let is_read = payments.iter().any(|id| case.evidence.payment(id).is_some());
        let owed = if is_read { owed(case, payments) } else { extra.to_vec() };
        let owes = owed.iter().any(|money| money.amount > 0) || holds_money(case, payments);
        let told = is_told(case, &done);
        let row = CaseRow::of(case);
        let left = left(case, &row, owes, told);
        Self {
            case: case.id.clone(),
            email: case.email.clone(),
            headline: row.headline,
            refunded: !done.is_empty(),
            told,
            left,
            left_words: left.map(|left| left.plain_words(case)),
            returned: refunds.map(|write| write.proposal.money).collect(),
            owed,
        }
    }
}

/// By the case's latest reading, so a refund that was made elsewhere counts.
fn owed(case: &Case, payments: &BTreeSet<PaymentId>) -> Vec<Money> {
    use FindingKind::{RefundFailed, SettledTwice};
    let findings = case.evidence.findings().iter();
    let duplicates = findings
        .filter(|it| matches!(it.kind, SettledTwice | RefundFailed) && it.keep.is_some())
        .filter(|it| it.payments.iter().any(|id| payments.contains(id)));
    let extras: BTreeSet<_> = duplicates.flat_map(|finding| finding.extras()).collect();
    let extras = extras.into_iter().filter_map(|id| case.evidence.payment(id));
    extras.map(|payment| Money::new(payment.refundable(), payment.currency)).collect()
}

fn holds_money(case: &Case, payments: &BTreeSet<PaymentId>) -> bool {
    let findings = case.evidence.findings().iter();
    let mut holds = findings.filter(|it| it.kind == FindingKind::HoldAndSettled);
    holds.any(|it| it.payments.iter().any(|id| payments.contains(id)))
}

/// A reply that asked them to wait does not count.
fn is_told(case: &Case, done: &[&Write]) -> bool {
    let Some(reply) = case.released.last() else { return false };
    let deliveries = &case.correspondence.deliveries;
    let delivery = deliveries.last().filter(|it| it.release + 1 == case.released.len());
    delivery.is_none_or(|it| it.state == DeliveryState::Sent)
        && !reply.outdated
        && !case.is_unfinished()
        && done.iter().all(|write| write.since <= reply.at)
}

fn is_in_doubt(case: &Case) -> bool {
    case.correspondence.is_in(DeliveryState::Unknown)
        || case.writes.iter().any(|write| write.state == WriteState::Unresolved)
}

fn left(case: &Case, row: &CaseRow, owes: bool, told: bool) -> Option<Left> {
    let correspondence = &case.correspondence;
    let is_leaving =
        correspondence.is_in(DeliveryState::Queued) || correspondence.is_in(DeliveryState::Sending);
    let goes_with_others = customer::recipient(case).is_ok() && !explained::needs_naming(case);
    Some(match row.state {
        _ if is_in_doubt(case) => Left::Person,
        _ if is_leaving => Left::Delivery,
        CaseState::AwaitingCustomer => Left::Customer,
        _ if told && !owes => return None,
        CaseState::Closed if owes => Left::ClosedOwing,
        CaseState::Closed => Left::ClosedUntold,
        CaseState::AwaitingApproval => match row.attention {
            Attention::Agent => Left::Approval,
            Attention::SecondApprover => Left::SecondApproval,
            _ => Left::Provider,
        },
        _ if row.stranded => Left::Investigation,
        _ if case.has_write_underway() => Left::Provider,
        CaseState::Ready if goes_with_others => Left::Reply,
        CaseState::Running => Left::Investigation,
        CaseState::Open if !row.is_left_open() && row.batch.is_none() => Left::Investigation,
        CaseState::Open | CaseState::Ready | CaseState::Escalated => Left::Person,
    })
}
