//! Finds the case for each thing that a channel brings.

use std::collections::BTreeSet;

use counterfoil_domain::case::Case;
use counterfoil_domain::decide::Command;
use counterfoil_domain::events::{Envelope, SourceKey};
use counterfoil_domain::letter::{thread_key, ticket_key};
use counterfoil_domain::rules::{customer, mail, sending};
use counterfoil_facts::text::Words;
use counterfoil_facts::{CaseId, ChannelName, Code, Result, digest};
use counterfoil_ports::{Arrival, Bounce, ColleagueReply, OwnMark, Thread};

use crate::inbox::Inbox;
use crate::journal::Journal;
use crate::seat::Seat;

#[derive(Clone)]
pub(crate) struct Sorting {
    pub journal: Journal,
    pub seat: Seat,
    pub inbox: Inbox,
}

impl Sorting {
    /// Taking the same thing again changes nothing.
    pub async fn take(&self, channel: &ChannelName, arrival: &Arrival) -> Result<()> {
        match arrival {
            Arrival::Customer(letter) => self.inbox.receive(letter).await,
            Arrival::Colleague(reply) => {
                self.take_reply(channel, reply, &OwnMark::OnlyItsWords).await
            }
            Arrival::Own { mark: OwnMark::MessageId(id), .. } if self.is_on_record(id).await? => {
                Ok(())
            }
            Arrival::Own { mark, reply } => self.take_reply(channel, reply, mark).await,
            Arrival::Bounce(bounce) => self.take_bounce(bounce).await,
            Arrival::Solved { ticket, at } => match self.case_of(channel, ticket).await? {
                Some(id) => {
                    self.seat.give(&id, Command::TicketSolved { solved: *at }).await.map(drop)
                }
                None => Ok(()),
            },
            Arrival::Ignored | Arrival::Unreadable { .. } => Ok(()),
        }
    }

    /// A mailbox also gives what the customer wrote before this case, which is left alone.
    pub async fn take_thread(
        &self,
        case: &Case,
        name: &ChannelName,
        thread: &Thread,
    ) -> Result<()> {
        for arrival in &thread.arrivals {
            let sent = match arrival {
                Arrival::Customer(letter) if letter.envelope.ticket.is_none() => {
                    letter.envelope.sent
                }
                _ => None,
            };
            if !sending::is_from_before(case, sent) {
                self.take(name, arrival).await?;
            }
        }
        Ok(())
    }

    async fn is_on_record(&self, message_id: &str) -> Result<bool> {
        let Some(id) = Envelope::case_of(message_id) else { return Ok(false) };
        match self.journal.load(&id).await {
            Err(error) if error.code == Code::NotFound => Ok(false),
            loaded => Ok(mail::release_with(&loaded?.state, message_id).is_some()),
        }
    }

    async fn take_bounce(&self, Bounce { message_id, status }: &Bounce) -> Result<()> {
        let Some(id) = Envelope::case_of(message_id) else { return Ok(()) };
        let command = Command::Bounced { message_id: message_id.clone(), status: status.clone() };
        match self.journal.give(&id, command).await {
            Err(error) if error.code != Code::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    async fn take_reply(
        &self,
        channel: &ChannelName,
        reply: &ColleagueReply,
        mark: &OwnMark,
    ) -> Result<()> {
        let source = SourceKey { digest: digest(&["colleague", &reply.id]) };
        if !self.journal.store.sources(&BTreeSet::from([source.digest.clone()])).await?.is_empty() {
            return Ok(());
        }
        let case = match &reply.ticket {
            Some(ticket) => self.case_of(channel, ticket).await?,
            None => self.case_answered_by(reply).await?,
        };
        let Some(id) = case else { return Ok(()) };
        let case = &self.journal.load(&id).await?.state;
        let is_known = match mark {
            OwnMark::MessageId(_) => false,
            OwnMark::Delivery(delivery) => case.delivery(delivery).is_ok(),
            OwnMark::OnlyItsWords => sending::may_be_ours(case, &reply.text),
        };
        // A ticket is read whole, and may be older than its case.
        if is_known || (reply.ticket.is_some() && sending::is_from_before(case, reply.sent)) {
            return Ok(());
        }
        let command = Command::ColleagueReplied { text: Words::masked(&reply.text), source };
        match self.seat.give(&id, command).await {
            Err(error) if error.code != Code::AlreadyExists => Err(error),
            _ => Ok(()),
        }
    }

    async fn case_of(&self, channel: &ChannelName, ticket: &str) -> Result<Option<CaseId>> {
        let key = BTreeSet::from([ticket_key(channel, ticket)]);
        let Some((_, id)) = self.journal.store.sources(&key).await?.pop_first() else {
            return Ok(None);
        };
        match self.journal.load(&id).await?.state.is_erased() {
            true => self.inbox.case_with_ticket(channel, ticket).await,
            false => Ok(Some(id)),
        }
    }

    /// By its thread, or else the addressee's open case, if that began before it.
    async fn case_answered_by(&self, reply: &ColleagueReply) -> Result<Option<CaseId>> {
        let keys = reply.references.iter().map(|id| thread_key(id)).collect();
        let mut cases: Vec<_> = self.journal.store.sources(&keys).await?.into_values().collect();
        cases.extend(reply.references.iter().filter_map(|id| Envelope::case_of(id)));
        let in_thread = cases.len();
        for to in &reply.to {
            cases.extend(self.inbox.open_case_of(to).await?);
        }
        for (place, id) in cases.into_iter().enumerate() {
            let case = match self.journal.load(&id).await {
                Err(error) if error.code == Code::NotFound => continue,
                loaded => loaded?,
            };
            let is_later = !sending::is_from_before(&case.state, reply.sent);
            let is_to_them = reply.to.iter().any(|to| customer::is_bound_to(&case.state, to));
            if is_to_them && (place < in_thread || is_later) {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }
}
