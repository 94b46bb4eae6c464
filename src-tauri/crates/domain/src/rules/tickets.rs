//! What a case and its ticket owe each other.

use counterfoil_facts::findings::{Finding, FindingKind, Strength};
use counterfoil_facts::{Code, Result};

use crate::case::{Case, Phase, Write};
use crate::events::{AfterRelease, DeliveryState, TicketNews, TicketStatus, WriteState};
use crate::workspace::Workspace;

/// The case's own, at a helpdesk or from a file.
pub fn link(case: &Case, workspace: &Workspace) -> Option<String> {
    let ticket = case.origin.ticket()?.trim_start_matches('#');
    let is_plain = ticket.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let mut helpdesks = workspace.channels.iter().filter(|channel| !channel.is_mailbox());
    let start = match case.origin.route().filter(|route| route.ticket.is_some()) {
        Some(route) => &helpdesks.find(|channel| channel.name == route.channel)?.place,
        None => {
            let only = helpdesks.next().filter(|_| helpdesks.next().is_none());
            workspace.settings.ticket_link.as_ref().or(only.map(|channel| &channel.place))?
        }
    };
    (is_plain && !ticket.is_empty()).then(|| format!("{start}{ticket}"))
}

/// A lookup for nobody would end in telling the customer that they have no payments.
pub(crate) fn has_an_address(case: &Case) -> Result<()> {
    if case.origin.route().is_none() || !case.email.as_str().is_empty() || !case.links.is_empty() {
        return Ok(());
    }
    Err(Code::RecipientUnverified.because(
        "The ticket does not say whose it is. Find out the customer's address, and give it in \
         the case's menu or with `case readdress`.",
    ))
}

/// What its ticket has not been told, in the order of telling.
pub fn untold(case: &Case) -> Vec<TicketNews> {
    if case.is_erased() || case.origin.route().is_none_or(|route| route.ticket.is_none()) {
        return Vec::new();
    }
    let correspondence = &case.correspondence;
    let done = case.writes().filter(|write| write.state == WriteState::Confirmed);
    let unnoted = done.map(|write| write.id()).filter(|id| !correspondence.noted.contains(id));
    let status = status(case).filter(|status| !correspondence.ticket_has(*status));
    unnoted.cloned().map(TicketNews::Note).chain(status.map(TicketNews::Status)).collect()
}

/// The private note of a write that is confirmed.
pub fn note(case: &Case, write: &Write) -> String {
    let approvers: Vec<_> = write.approvals.iter().map(|it| it.by.as_str()).collect();
    let refund = write.refund.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
    let approved = match approvers.is_empty() {
        true => String::new(),
        false => format!(" Approved by {}.", approvers.join(" and ")),
    };
    format!("Counterfoil made the {}{refund}.{approved} Case {}.", write.description(), case.id)
}

/// `None` leaves it to the helpdesk. Only a reply that went there solves a ticket: a case that is
/// dismissed is still somebody's to answer.
fn status(case: &Case) -> Option<TicketStatus> {
    let correspondence = &case.correspondence;
    let answer = correspondence.deliveries.last().filter(|delivery| {
        delivery.state == DeliveryState::Sent
            && delivery.route.ticket.is_some()
            && delivery.messages == correspondence.messages
    });
    let then = answer.and_then(|it| case.releases().get(it.release)).map(|it| it.release.then);
    match (&case.phase, then) {
        _ if correspondence.is_solved => None,
        (Phase::Closed, Some(_)) => Some(TicketStatus::Solved),
        (Phase::AwaitingCustomer, Some(AfterRelease::AwaitCustomer)) => {
            Some(TicketStatus::AwaitingCustomer)
        }
        (Phase::Closed | Phase::AwaitingCustomer, _) => None,
        _ => Some(TicketStatus::Open),
    }
}

/// Whether it is to leave the inbox, since its ticket is solved and no money is owed.
pub fn is_done_with(case: &Case) -> bool {
    let correspondence = &case.correspondence;
    // With no address there is nothing to look up, and nobody to pay.
    let is_known = case.email.as_str().is_empty()
        || (case.evidence.coverage().is_some() && !correspondence.left_to_worker);
    correspondence.is_solved
        && is_known
        && case.phase != Phase::Closed
        && !(case.is_unfinished() || case.is_waiting() || case.is_stranded())
        && correspondence.open_delivery().is_none()
        && !owes_money(case)
}

pub(crate) fn owes_money(case: &Case) -> bool {
    let is_owed = |finding: &Finding| match finding.kind {
        FindingKind::SettledTwice | FindingKind::HoldAndSettled => {
            finding.strength == Strength::Strong
        }
        FindingKind::RefundFailed | FindingKind::Disputed | FindingKind::TwoSubscriptions => true,
        _ => false,
    };
    case.writes.iter().any(|it| it.state.is_open()) || case.evidence.findings().iter().any(is_owed)
}
