//! A CSV of writes, for finance.

use counterfoil_domain::case::{Case, Write};
use counterfoil_domain::events::Event;
use counterfoil_domain::journal::Entry;
use counterfoil_facts::Result;
use counterfoil_facts::text::{inert_cell, name_of};

use crate::rows::{approvers, encode};
use crate::{CaseJournal, utc};

#[rustfmt::skip]
const COLUMNS: [&str; 23] = [
    "write", "case", "kind", "state", "amount", "currency", "amount_minor", "payment",
    "kept_payment", "refund", "refund_status", "reason", "duplicate", "proposed_utc",
    "proposed_by", "approved_utc", "approved_by", "sent_utc", "email", "explanation", "why",
    "subject", "ticket",
];

pub(crate) fn headings() -> Result<Vec<u8>> {
    encode([COLUMNS.map(str::to_owned)])
}

pub(crate) fn rows(journal: &CaseJournal) -> Result<Vec<u8>> {
    let case = journal.case()?;
    let proposals =
        journal.entries.iter().filter(|it| matches!(it.event, Event::WriteProposed { .. }));
    encode(case.writes.iter().zip(proposals).map(|(write, proposed)| row(&case, write, proposed)))
}

fn row(case: &Case, write: &Write, proposed: &Entry<Event>) -> [String; COLUMNS.len()] {
    fn text(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let proposal = &write.proposal;
    let money = write.proposal.money;
    let refund = write.refund.as_ref().and_then(|id| case.payment_of(write)?.refund(id));
    let reason = proposal.action.as_refund().map(|refund| name_of(&refund.reason));
    [
        write.id().to_string(),
        case.id.to_string(),
        name_of(&write.kind()),
        name_of(&write.state),
        money.plain(),
        money.currency.to_string(),
        money.amount.to_string(),
        text(write.payment()),
        text(proposal.keeps.as_ref()),
        text(write.refund.as_ref()),
        text(refund.map(|refund| name_of(&refund.status))),
        text(reason),
        proposal.duplicate.to_string(),
        utc(proposed.at),
        proposed.actor.name().map_or("driver", |name| name.as_str()).to_owned(),
        text(write.approvals.last().map(|approval| utc(approval.at))),
        approvers(write),
        text(write.attempts.first().map(|attempt| utc(attempt.at))),
        case.email.to_string(),
        proposal.explanation.clone(),
        text(write.why.as_ref()),
        write.subject().to_string(),
        text(case.origin.ticket()),
    ]
    .map(|cell| inert_cell(&cell).into_owned())
}
