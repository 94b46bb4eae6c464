//! A whole ticket, with who wrote what.

use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;
use counterfoil_domain::events::Attachment;
use counterfoil_facts::Time;
use counterfoil_helpdesk::{Author, Changes, Comment, Outcome, Ticket, Tickets, address};
use counterfoil_ports::OwnMark;

use crate::account::Account;
use crate::wire::{self, Audit, Head, REPLY, STATUS, User, is_done};

#[async_trait]
impl Tickets for Account {
    async fn changed(&self, from: Time, page: Option<&str>) -> Outcome<Changes> {
        self.search(from, page).await
    }

    async fn ticket(&self, number: &str) -> Outcome<Ticket> {
        self.whole(self.head(number).await?.body.it).await
    }
}

impl Account {
    pub async fn whole(&self, head: Head) -> Outcome<Ticket> {
        let number = head.id.to_string();
        let mut comments = self.comments(&number).await?;
        // The first comment is never ours. Audits are read second, so they cover every comment.
        let needs_audits = comments.len() > 1 || is_done(&head.status);
        let audits = if needs_audits { self.audits(&number).await? } else { Vec::new() };
        let ours: BTreeMap<_, _> =
            audits.iter().filter_map(|it| Some((it.id, it.mark(REPLY)?))).collect();
        let delivery = |comment: &wire::Comment| ours.get(&comment.audit_id?).copied();
        comments.retain(|it| it.public);

        let authors = comments.iter().filter(|it| delivery(it).is_none()).map(|it| it.author_id);
        let ids: BTreeSet<_> = authors.chain(head.copied()).chain([head.requester_id]).collect();
        let mut users = BTreeMap::<i64, User>::new();
        // Zendesk itself writes as -1.
        for id in ids.into_iter().filter(|id| *id > 0) {
            users.extend(self.user(id).await?.map(|user| (id, user)));
        }
        let email = |id| address(users.get(&id).and_then(|user| user.email.as_deref()));
        let author = |comment: &wire::Comment| {
            let id = comment.author_id;
            match (delivery(comment), users.get(&id)) {
                (Some(delivery), _) => Author::Counterfoil(OwnMark::Delivery(delivery.into())),
                _ if id == head.requester_id => Author::Requester,
                (_, Some(user)) if !user.is_staff() => Author::Outsider(email(id)),
                _ => Author::Colleague,
            }
        };
        Ok(Ticket {
            number,
            subject: head.subject.clone(),
            requester: email(head.requester_id),
            typed: head.is_chat(),
            copied: head.copied().map(&email).collect(),
            comments: comments.iter().map(|it| comment(it, author(it))).collect(),
            solved: solved(&head, &audits),
            shut: head.shut(),
            stamp: Some(head.updated_at.to_string()),
        })
    }
}

fn comment(comment: &wire::Comment, author: Author) -> Comment {
    let files = comment.attachments.iter().map(|file| Attachment {
        name: file.file_name.clone().unwrap_or_default(),
        bytes: file.size.unwrap_or(0),
    });
    Comment {
        id: comment.id.to_string(),
        author,
        at: comment.created_at,
        text: comment.text(),
        attachments: files.collect(),
    }
}

fn solved(head: &Head, audits: &[Audit]) -> Option<Time> {
    let solving = audits.iter().rfind(|audit| audit.solves());
    let by_us = solving.is_some_and(|audit| audit.mark(STATUS).is_some());
    let at = solving.and_then(|audit| audit.created_at).unwrap_or(head.updated_at);
    (is_done(&head.status) && !head.is_merged() && !by_us).then_some(at)
}
