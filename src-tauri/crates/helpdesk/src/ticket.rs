//! A ticket of any helpdesk, and what it brings.

use counterfoil_domain::events::{Attachment, Envelope, SenderCheck};
use counterfoil_domain::letter::Letter;
use counterfoil_facts::text::{MAX_CHARS, shorten};
use counterfoil_facts::{ChannelName, Email, Time};
use counterfoil_ports::{Arrival, ColleagueReply, OwnMark, Thread};

use crate::failure::{Kind, Outcome};

const LONGEST_LINE: usize = 300;

pub struct Ticket {
    pub number: String,
    pub subject: Option<String>,
    pub requester: Email,
    /// The requester's address was claimed in a chat, unverified, so a reply goes to whoever did that.
    pub typed: bool,
    /// Whom else a reply would reach.
    pub copied: Vec<Email>,
    /// The public ones, oldest first.
    pub comments: Vec<Comment>,
    /// When somebody other than Counterfoil solved it, if it still is. A merge solves nothing.
    pub solved: Option<Time>,
    pub shut: Option<String>,
    pub stamp: Option<String>,
}

pub struct Comment {
    pub id: String,
    pub author: Author,
    pub at: Time,
    pub text: String,
    pub attachments: Vec<Attachment>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Author {
    Requester,
    Colleague,
    Counterfoil(OwnMark),
    /// Such as a CC, or an earlier requester.
    Outsider(Email),
}

/// Empty where there is none that can be used.
pub fn address(written: Option<&str>) -> Email {
    written.and_then(|it| Email::parse(it).ok()).unwrap_or_default()
}

/// Only digits go into a path, where a word such as `last` would mean another ticket.
pub fn number(ticket: Option<&str>) -> Outcome<&str> {
    let digits = |it: &&str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit());
    ticket.filter(digits).ok_or_else(|| Kind::Refused.because("The case has no ticket's number."))
}

pub fn gone() -> Thread {
    let shut = Some("The ticket has been deleted, or can no longer be seen.".into());
    Thread { shut, ..Thread::default() }
}

impl Ticket {
    pub fn thread(self, channel: &ChannelName, team: &[String]) -> Thread {
        let arrivals = self.messages(channel, team).into_iter().map(|(_, it)| it).collect();
        let audience = Some(self.audience());
        Thread { arrivals, audience, shut: self.shut, stamp: self.stamp }
    }

    /// With the times by which they are ordered among other tickets'.
    pub(crate) fn arrivals(&self, channel: &ChannelName, team: &[String]) -> Vec<(Time, Arrival)> {
        let mut arrivals = self.messages(channel, team);
        let last = arrivals.last().map(|(at, _)| *at).unwrap_or_default();
        if let Some(at) = self.solved {
            arrivals.push((at.max(last), Arrival::Solved { ticket: self.number.clone(), at }));
        } else if !self.comments.iter().any(|it| it.author == Author::Requester) {
            let why = "Its requester has written nothing public in it.".into();
            arrivals.push((last, unreadable(&self.number, why)));
        }
        arrivals
    }

    fn messages(&self, channel: &ChannelName, team: &[String]) -> Vec<(Time, Arrival)> {
        let mut messages = Vec::new();
        let mut latest = Time::default();
        for comment in &self.comments {
            let id = format!("{}.{}@{channel}.invalid", comment.id, self.number);
            let reply = |id| ColleagueReply {
                id,
                to: self.customer(team).into_iter().collect(),
                references: Vec::new(),
                ticket: Some(self.number.clone()),
                sent: Some(comment.at),
                text: tidy(&comment.text),
            };
            let arrival = match &comment.author {
                Author::Requester => {
                    Arrival::Customer(Box::new(self.letter(id, comment, channel, team)))
                }
                // What came before the customer's first words answers nothing.
                _ if messages.is_empty() => continue,
                Author::Colleague => Arrival::Colleague(reply(id)),
                Author::Counterfoil(mark) => Arrival::Own { mark: mark.clone(), reply: reply(id) },
                Author::Outsider(_) => continue,
            };
            latest = latest.max(comment.at);
            messages.push((latest, arrival));
        }
        messages
    }

    fn letter(
        &self,
        id: String,
        comment: &Comment,
        channel: &ChannelName,
        team: &[String],
    ) -> Letter {
        let subject = self.subject.as_deref().map(one_line).filter(|it| !it.is_empty());
        let text = match tidy(&comment.text) {
            text if !text.is_empty() => text,
            _ if !comment.attachments.is_empty() => "(No text, only attachments.)".into(),
            _ => subject.clone().unwrap_or_else(|| "(No text.)".into()),
        };
        let named =
            |file: &Attachment| Attachment { name: one_line(&file.name), bytes: file.bytes };
        let sender = self.customer(team);
        let envelope = Envelope {
            subject,
            // Its key then outlasts an edit, as when a card number is redacted.
            message_id: Some(id),
            ticket: Some(self.number.clone()),
            sent: Some(comment.at),
            attachments: comment.attachments.iter().map(named).collect(),
            channel: Some(channel.clone()),
            sender_check: (self.typed && sender.is_some()).then_some(SenderCheck::Failed),
            ..Envelope::default()
        };
        let sender = sender.unwrap_or_default();
        Letter { sender, text, unquoted: None, envelope, to: Vec::new(), received: true }
    }

    /// A ticket from the team's own address, such as a contact form's, does not say whose it is.
    fn customer(&self, team: &[String]) -> Option<Email> {
        let address = self.requester.normalised();
        let (_, domain) = address.rsplit_once('@')?;
        let is_teams = team.iter().any(|it| *it == address || it == domain);
        (!is_teams).then(|| self.requester.clone())
    }

    /// An outsider who has written since the requester is in the conversation, copied or not.
    fn audience(&self) -> Vec<Email> {
        let mut audience = vec![if self.typed { Email::default() } else { self.requester.clone() }];
        let last = self.comments.iter().rposition(|it| it.author == Author::Requester);
        let since = self.comments.iter().skip(last.unwrap_or(self.comments.len()));
        let outsiders = since.filter_map(|comment| match &comment.author {
            Author::Outsider(address) => Some(address),
            _ => None,
        });
        for other in self.copied.iter().chain(outsiders) {
            if !audience.iter().any(|it| it.same_as(other)) {
                audience.push(other.clone());
            }
        }
        audience
    }
}

pub(crate) fn unreadable(number: &str, why: String) -> Arrival {
    Arrival::Unreadable { place: format!("ticket {number}"), why }
}

fn tidy(text: &str) -> String {
    shorten(text.replace(['\0', '\r'], "").replace("&nbsp;", " ").trim(), MAX_CHARS - 1)
}

fn one_line(text: &str) -> String {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control());
    shorten(&words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" "), LONGEST_LINE)
}
