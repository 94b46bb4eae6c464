//! What each mail in a live mailbox is to the desk. Nobody watches it being read, so it is
//! stricter about automatic mail than an import is, and leaves for a person what it turns away.

use counterfoil_domain::events::Envelope;
use counterfoil_domain::events::ViaKind;
use counterfoil_domain::letter::Letter;
use counterfoil_facts::{ChannelName, Email, Result, digest};
use counterfoil_ports::{Arrival, ColleagueReply, OwnMark};

use crate::attribution::{Attribution, attribute};
use crate::letter;
use crate::mail::Mail;
use crate::sender_check::{self, Checker};
use crate::team::Team;

const BY_A_GROUP: &str = "It came through a group or list that is not named as the team's. If that \
                          is yours, add it to mail.team, and move the mail out and back in.";
const BY_A_FORM: &str = "It is automatic mail on behalf of somebody else. If it is from your contact \
                         form, add that to mail.team, and move the mail out and back in.";
const AUTOMATIC: &str =
    "It is marked as automatic or bulk mail. If a customer wrote it, open a case for them.";

pub struct Mailroom {
    channel: ChannelName,
    team: Team,
    checker: Checker,
}

impl Mailroom {
    /// The mailbox's own `address` is the team's too.
    pub fn new(
        channel: &ChannelName,
        address: &Email,
        team: &[String],
        checker: Checker,
    ) -> Result<Self> {
        let team = Team::named(&[team, &[address.normalised()]].concat())?;
        Ok(Self { channel: channel.clone(), team, checker })
    }

    /// A mail that came in at `place`. A forward can hold several customers' mail.
    pub fn incoming(&self, raw: &[u8], place: &str) -> Vec<Arrival> {
        let unreadable = |why| vec![Arrival::Unreadable { place: place.into(), why }];
        let mail = match Mail::parse(raw) {
            Ok(mail) => mail,
            Err(why) => return unreadable(why.to_string()),
        };
        if let Some(bounce) = mail.bounce {
            return vec![Arrival::Bounce(bounce)];
        }
        let Attribution { letters, doubt, .. } = attribute(&mail, &self.team);
        let letters = letters.unwrap_or_default();
        if mail.never_a_message.is_some() {
            // Some forms write as the postmaster, as a bounce does.
            return match is_on_behalf(&mail) {
                true => unreadable(AUTOMATIC.into()),
                false => vec![Arrival::Ignored],
            };
        }
        if self.is_automatic(&mail, &letters) {
            return unreadable(why_automatic(&mail).into());
        }
        match doubt {
            Some(why) => unreadable(why),
            None if letters.is_empty() => vec![Arrival::Ignored],
            None => letters.into_iter().map(|letter| self.stamped(letter, &mail)).collect(),
        }
    }

    /// A mail in Sent.
    pub fn outgoing(&self, raw: &[u8]) -> Arrival {
        let Ok(mail) = Mail::parse(raw) else { return Arrival::Ignored };
        let own = mail.envelope.message_id.clone().filter(|id| Envelope::case_of(id).is_some());
        let is_a_persons = mail.never_a_message.is_none() && !mail.auto_submitted;
        match (self.reply(&mail), own) {
            (Some(reply), Some(id)) => Arrival::Own { mark: OwnMark::MessageId(id), reply },
            (Some(reply), None) if is_a_persons => Arrival::Colleague(reply),
            _ => Arrival::Ignored,
        }
    }

    /// Contact forms and the team's own groups mark what customers wrote as automatic too.
    fn is_automatic(&self, mail: &Mail, letters: &[Letter]) -> bool {
        let is_ours = |address: &Email| self.team.is_near(address);
        let mut passers = letters.iter().filter_map(|letter| letter.envelope.via.as_ref());
        let by_form = passers.any(|via| via.kind == ViaKind::Form)
            || !mail.rewritten && mail.from.as_ref().is_some_and(is_ours);
        let by_group = mail.group.iter().any(is_ours);
        let in_bulk = (mail.listed || mail.automatic) && !by_group;
        mail.no_return_path || (mail.auto_submitted || in_bulk) && !by_form
    }

    fn stamped(&self, mut letter: Letter, mail: &Mail) -> Arrival {
        letter.envelope.channel = Some(self.channel.clone());
        letter.envelope.sender_check = sender_check::of(&letter, mail, self.checker);
        Arrival::Customer(Box::new(Letter { received: true, ..letter }))
    }

    fn reply(&self, mail: &Mail) -> Option<ColleagueReply> {
        let to: Vec<_> = mail.recipients().filter(|to| !self.team.has(to)).cloned().collect();
        let letter = letter::of_words(to.first()?.clone(), &mail.words, mail.envelope.clone());
        let letter = letter.ok()?;
        Some(ColleagueReply {
            id: digest(&["sent", &letter.key()]),
            to,
            text: letter.news().to_owned(),
            references: letter.envelope.references,
            ticket: None,
            sent: letter.envelope.sent,
        })
    }
}

/// No header tells a newsletter from a customer's words that an unknown form or group passed on.
fn why_automatic(mail: &Mail) -> &'static str {
    let is_to_a_group = mail.group.iter().any(|it| mail.recipients().any(|to| to.same_as(it)));
    if is_to_a_group || mail.rewritten {
        BY_A_GROUP
    } else if is_on_behalf(mail) && !mail.no_return_path {
        BY_A_FORM
    } else {
        AUTOMATIC
    }
}

/// Whether it asks for answers to go to another than its sender.
fn is_on_behalf(mail: &Mail) -> bool {
    mail.reply_to.iter().any(|to| !mail.from.iter().any(|from| from.same_as(to)))
}
