//! Replies, notes, closing and reopening.

use async_trait::async_trait;
use counterfoil_domain::events::Handed;
use counterfoil_domain::events::TicketStatus;
use counterfoil_domain::rules::sending::letters;
use counterfoil_helpdesk::{Api, Call, Dated, Kind, Outcome, as_html, number};
use counterfoil_ports::{Handover, Outbound, Thread};
use serde_json::json;

use crate::wire::{Part, Reference};
use crate::workspace::Workspace;

const WRITE: &str = "the permission \"Write conversations\"";
/// What two clocks that count whole seconds may differ by, once they have been compared.
const SLACK_S: i64 = 2;

pub struct Attempt {
    api: Api,
    call: Call,
}

#[async_trait]
impl Handover for Attempt {
    async fn complete(self: Box<Self>) -> Handed {
        match self.api.once::<Reference>(&self.call).await {
            Ok(_) => Handed::Sent,
            Err(failure) => failure.of_reply(),
        }
    }
}

impl Workspace {
    pub async fn prepare(&self, reply: &Outbound, thread: &Thread) -> Outcome<Attempt> {
        let number = number(reply.ticket.as_deref())?;
        if let Some(why) = &thread.shut {
            return Err(Kind::Refused.because(why));
        }
        Ok(Attempt {
            api: self.api.clone(),
            call: self.message(number, "comment", &reply.text).await?,
        })
    }

    /// The same words from before the release, or before what it answers, are another reply.
    pub async fn find(&self, reply: &Outbound) -> Outcome<bool> {
        let me = &self.me().await?.admin_id;
        let Dated { body, at, here } = self.conversation(number(reply.ticket.as_deref())?).await?;
        let released = reply.released.seconds() + at.seconds() - here.seconds();
        let is_earlier = |part: &Part| match part.message.author.is_contact() {
            true => part.created_at <= released,
            false => part.created_at < released - SLACK_S,
        };
        let mut since = body.parts().iter().rev().take_while(|part| !is_earlier(part));
        let words = letters(&reply.text);
        Ok(since.any(|it| it.is_by(me) && !it.is_note() && letters(it.message.text()) == words))
    }

    /// A note has no place for a mark but its words.
    pub async fn note(&self, number: &str, mark: &str, text: &str) -> Outcome<()> {
        let conversation = self.conversation(number).await?.body;
        let mark = format!("[{mark}]");
        let mut notes = conversation.parts().iter().filter(|part| part.is_note());
        if notes.any(|note| letters(note.message.text()).ends_with(&letters(&mark))) {
            return Ok(());
        }
        let call = self.message(number, "note", &format!("{text}\n{mark}")).await?;
        self.api.once::<Reference>(&call).await.map(drop)
    }

    /// Intercom has no state for awaiting a customer, so that is open, or snoozed as it was.
    pub async fn set_status(&self, number: &str, status: TicketStatus) -> Outcome<()> {
        let admin = &self.me().await?.admin_id;
        let conversation = self.conversation(number).await?.body;
        let change = match (status, conversation.state.as_str()) {
            (TicketStatus::Solved, "closed")
            | (TicketStatus::Open, "open")
            | (TicketStatus::AwaitingCustomer, "open" | "snoozed") => return Ok(()),
            _ if conversation.is_merged() => {
                return Err(
                    Kind::Refused.because(format!("Conversation {number} has been merged."))
                );
            }
            (TicketStatus::Solved, _) => {
                json!({"message_type": "close", "type": "admin", "admin_id": admin})
            }
            _ => json!({"message_type": "open", "admin_id": admin}),
        };
        let call = Call::post(&["conversations", number, "parts"], change, WRITE);
        self.api.once::<Reference>(&call).await.map(drop)
    }

    async fn message(&self, number: &str, kind: &str, text: &str) -> Outcome<Call> {
        let admin = &self.me().await?.admin_id;
        let body = json!({"type": "admin", "admin_id": admin, "message_type": kind, "body": as_html(text)});
        Ok(Call::post(&["conversations", number, "reply"], body, WRITE))
    }
}
