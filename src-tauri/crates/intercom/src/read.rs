//! A whole conversation, with who wrote what.

use async_trait::async_trait;
use counterfoil_domain::events::Attachment;
use counterfoil_facts::{Email, Time};
use counterfoil_helpdesk::{Author, Changes, Comment, Outcome, Ticket, Tickets, address};
use counterfoil_ports::OwnMark;

use crate::wire::{Contact, Conversation, Id, Message, Source, Writer};
use crate::workspace::Workspace;

#[async_trait]
impl Tickets for Workspace {
    async fn changed(&self, from: Time, page: Option<&str>) -> Outcome<Changes> {
        self.search(from, page).await
    }

    async fn ticket(&self, number: &str) -> Outcome<Ticket> {
        let me = &self.me().await?.admin_id;
        let conversation = self.conversation(number).await?.body;
        let source = conversation.source.as_ref();

        let ids: Vec<_> = conversation.contacts.items.iter().map(|it| &it.id).collect();
        let opener = source.and_then(|source| source.message.author.id.as_ref());
        let id = opener.filter(|id| ids.contains(id)).or(ids.first().copied());
        let mut contact = Contact::default();
        let mut copied = source.map(copied_in_mail).unwrap_or_default();
        for other in ids {
            match self.contact(other).await? {
                found if Some(other) == id => contact = found,
                found => copied.push(address(found.email.as_deref())),
            }
        }
        let requester = Requester { id, address: address(contact.email.as_deref()) };
        let by_mail = source.is_some_and(|source| source.kind.as_deref() == Some("email"));
        let began_as_lead = source.is_some_and(|source| source.message.author.is_lead());
        let is_user = contact.role.as_deref() == Some("user") && !began_as_lead;
        // Without verification, anyone can open the Messenger as any user.
        let is_vouched_for = by_mail || (is_user && self.verifies_users().await?);

        let first = source.map(|source| ("first", conversation.created_at, &source.message, false));
        let parts = conversation.parts().iter().filter(|part| part.is_public_message());
        let later = parts
            .map(|it| (it.id.0.as_str(), it.created_at, &it.message, it.is_through_app_of(me)));
        let comments = first.into_iter().chain(later).filter_map(|(id, at, message, is_ours)| {
            let author = match is_ours {
                true => Author::Counterfoil(OwnMark::OnlyItsWords),
                false if message.author.is_automatic() => return None,
                false => requester.author(&message.author),
            };
            Some(comment(id, at, message, author))
        });
        let comments = comments.collect();

        let subject = source.and_then(|source| source.subject.clone()).filter(|it| !it.is_empty());
        Ok(Ticket {
            number: number.to_owned(),
            subject: subject.or_else(|| conversation.title.clone()),
            requester: requester.address,
            typed: !is_vouched_for,
            copied,
            comments,
            solved: solved(&conversation, me),
            shut: shut(&conversation).map(|how| format!("Conversation {number} {how}.")),
            stamp: None,
        })
    }
}

struct Requester<'a> {
    id: Option<&'a Id>,
    address: Email,
}

impl Requester<'_> {
    /// A lead who was merged into a user wrote under another id.
    fn author(&self, writer: &Writer) -> Author {
        let written = address(writer.email.as_deref());
        let same_id = writer.id.is_some() && writer.id.as_ref() == self.id;
        let same_address = written != Email::default() && written.same_as(&self.address);
        match writer.is_contact() {
            true if same_id || same_address => Author::Requester,
            true => Author::Outsider(written),
            false => Author::Colleague,
        }
    }
}

/// The mail's `To` is the team's own address.
fn copied_in_mail(source: &Source) -> Vec<Email> {
    let copies = source.recipients.iter().flatten().filter(|it| it.kind.as_deref() != Some("to"));
    copies.chain(source.reply_to.iter().flatten()).map(|it| address(it.email.as_deref())).collect()
}

fn comment(id: &str, at: i64, message: &Message, author: Author) -> Comment {
    let files = message.attachments.iter().flatten().map(|file| Attachment {
        name: file.name.clone().unwrap_or_default(),
        bytes: file.filesize.unwrap_or(0),
    });
    Comment {
        id: id.to_owned(),
        author,
        at: Time::from_seconds(at),
        text: message.text().to_owned(),
        attachments: files.collect(),
    }
}

fn solved(conversation: &Conversation, me: &str) -> Option<Time> {
    let closing = conversation.parts().iter().rfind(|part| part.part_type == "close");
    let by_us = closing.is_some_and(|part| part.is_through_app_of(me));
    let at = Time::from_seconds(closing.map_or(conversation.updated_at, |part| part.created_at));
    (conversation.is_closed() && !conversation.is_merged() && !by_us).then_some(at)
}

fn shut(conversation: &Conversation) -> Option<&'static str> {
    if conversation.is_merged() {
        Some("has been merged into another in Intercom")
    } else if conversation.is_closed() {
        Some("has been closed in Intercom")
    } else if conversation.is_cut_short() {
        Some("is too long for Intercom to give all of it")
    } else {
        None
    }
}
