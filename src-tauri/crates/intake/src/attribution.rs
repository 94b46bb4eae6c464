//! Whose words a mail holds: its sender's, or a customer's that a colleague, a group or a form
//! passed on.
//!
//! Every header can be forged. The address chosen here is both whose payments are read and where
//! the reply goes, and nothing in a mail's text is believed while its sender is an outsider.

use counterfoil_domain::events::{Envelope, Via, ViaKind};
use counterfoil_domain::letter::Letter;
use counterfoil_facts::Email;
use counterfoil_facts::text::shorten;

use crate::mail::Mail;
use crate::table::key;
use crate::team::{Team, is_within, sole_domain};
use crate::{body, form, forward, letter};

/// How many colleagues in a row may have forwarded a mail.
const DEEPEST: usize = 5;
const LONGEST_NOTE: usize = 2_000;
/// The names under which programs write, without punctuation.
#[rustfmt::skip]
const PROGRAMS: &[&str] = &[
    "donotreply", "notification", "notifications", "notify", "mailer", "submission",
    "submissions", "formsubmission", "wordpress", "wwwdata", "website", "webform", "contactform", "form",
    "forms", "receipt", "receipts", "invoice",
];

pub(crate) struct Attribution {
    /// Or why the mail is no customer's.
    pub letters: Result<Vec<Letter>, String>,
    /// What a person should check.
    pub note: Option<String>,
    /// Why it gave no letter though it may be a customer's, naming nobody.
    pub doubt: Option<String>,
}

pub(crate) fn own(address: &Email) -> String {
    format!("It is from {address}, the team's own address.")
}

pub(crate) fn attribute(mail: &Mail, team: &Team) -> Attribution {
    let company = sole_domain(mail).filter(|_| !team.is_named());
    Reader { team, outer: mail, company }.attribute()
}

struct Reader<'a> {
    team: &'a Team,
    outer: &'a Mail,
    /// Stands for the team while nobody has named it.
    company: Option<String>,
}

impl Reader<'_> {
    fn attribute(&self) -> Attribution {
        let mail = self.outer;
        let plain = |letters| Attribution { letters, note: None, doubt: None };
        if let Some(why) = mail.never_a_message {
            return plain(Err(why.into()));
        }
        let Some(sender) = self.sender(mail) else {
            let why = "It has no sender's address.";
            return Attribution { doubt: Some(why.into()), ..plain(Err(why.into())) };
        };
        let passed_on =
            if self.is_inbound() { self.passed_on(mail, sender, 0) } else { Vec::new() };
        if let Some(letter) = passed_on.first() {
            let presumed = self.is_ours(sender) && !self.team.is_near(sender);
            let note = presumed.then(|| {
                format!(
                    "It was taken as {}'s, since {sender} passed it on within one domain. Name the \
                     team's addresses to settle who is a colleague.",
                    letter.sender
                )
            });
            return Attribution { letters: Ok(passed_on), note, doubt: None };
        }
        let hint = self.someone_else(sender);
        if self.team.has(sender) || self.is_sent_from_here(sender) || self.is_group(sender) {
            let hint = hint.filter(|_| self.is_inbound()).unwrap_or_default();
            let passes_on = !hint.is_empty() && (self.is_forward() || mail.rewritten);
            let is_a_form = self.is_inbound() && form::read(&mail.words).has_message;
            let doubt = match passes_on {
                true => Some("It passes on a mail, but whose is not clear.".into()),
                false => (is_a_form || !hint.is_empty()).then(|| {
                    "It is from the team's own address, but may hold a customer's message.".into()
                }),
            };
            return Attribution { doubt, ..plain(Err(own(sender) + &hint)) };
        }
        // Some groups call all their mail bulk.
        if mail.automatic && mail.reply_to.is_empty() && !self.came_through_group() {
            let why = "It is automatic mail, with no customer to reply to.";
            return Attribution { doubt: Some(why.into()), ..plain(Err(why.into())) };
        }
        let note = hint.map(|hint| format!("The case is {sender}'s.{hint}"));
        let note = note.filter(|_| self.is_ours(sender) || self.forwards_a_person(sender));
        let letters = self.letter(mail, sender).map(|letter| vec![letter]);
        Attribution { doubt: letters.as_ref().err().cloned(), letters, note }
    }

    /// Whom a reply should go to: the first outsider that the headers name, or else the team.
    fn sender<'m>(&self, mail: &'m Mail) -> Option<&'m Email> {
        let direct = || mail.reply_to.iter().chain(&mail.from);
        // Mailman moves the author to Cc, when replies go to the list.
        let copied = mail.cc.last().filter(|_| mail.rewritten && !mail.group.is_empty());
        let relayed = mail.from.as_ref().is_some_and(|it| self.is_ours(it) || self.is_group(it));
        let behind = mail.original.iter().chain(copied).filter(|_| relayed);
        let all = || direct().chain(behind.clone()).filter(|it| !self.is_group(it));
        let outsider = all().find(|it| !self.is_ours(it));
        // A group writes in its own name, so a colleague who posted to it stands behind it.
        let colleague = || behind.clone().next().filter(|_| mail.rewritten);
        outsider.or_else(colleague).or_else(|| all().next()).or_else(|| direct().next())
    }

    /// The customers' letters in a mail of the team's or of a form service's.
    fn passed_on(&self, mail: &Mail, sender: &Email, depth: usize) -> Vec<Letter> {
        let ours = self.is_ours(sender);
        if ours && depth < DEEPEST {
            let attached = mail.attached.iter().flat_map(|inner| self.forwarded(inner, depth));
            let attached: Vec<_> =
                attached.map(|it| via_colleague(it, sender, &mail.words)).collect();
            if !attached.is_empty() {
                return attached;
            }
            if let Some(forward::Forward { note, mail: inner }) = forward::find(&mail.words) {
                let letters = self.forwarded(&inline(inner, mail), depth).into_iter();
                return letters.map(|letter| via_colleague(letter, sender, &note)).collect();
            }
        }
        let form = form::read(&mail.words);
        let by_program = is_program(sender) || mail.automatic;
        let is_form = match ours {
            true => by_program || form.has_message || form.has_name,
            false => is_program(sender) && form.has_message,
        };
        let outsiders: Vec<_> = form.addresses.iter().filter(|it| !self.is_ours(it)).collect();
        match outsiders[..] {
            [customer] if is_form && !is_program(customer) => {
                let letter = self.letter(mail, customer).ok();
                letter.map(|letter| via(letter, ViaKind::Form, sender, "")).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    fn forwarded(&self, inner: &Mail, depth: usize) -> Vec<Letter> {
        let sender = self.sender(inner).filter(|_| inner.never_a_message.is_none());
        // Colleagues who discuss a forward quote it each time.
        let discussed =
            self.outer.envelope.subject.as_deref().is_some_and(forward::is_reply_subject);
        match sender {
            Some(sender) if !self.is_ours(sender) && !is_program(sender) => {
                self.letter(inner, sender).into_iter().collect()
            }
            Some(sender) if !discussed => self.passed_on(inner, sender, depth + 1),
            _ => Vec::new(),
        }
    }

    fn letter(&self, mail: &Mail, sender: &Email) -> Result<Letter, String> {
        let author = mail.from.clone().filter(|from| !from.same_as(sender));
        let envelope = Envelope { author, ..mail.envelope.clone() };
        let letter = Letter {
            to: mail.to.clone(),
            received: !mail.delivered_to.is_empty() || self.is_to_the_team_from(sender),
            ..letter::of_words(sender.clone(), &mail.words, envelope)?
        };
        let rewritten = mail.rewritten || !mail.group.is_empty() || !mail.original.is_empty();
        Ok(match letter.envelope.author.clone().filter(|_| rewritten) {
            Some(group) => via(letter, ViaKind::Group, &group, ""),
            None => letter,
        })
    }

    /// What to tell a person about a mail that may hold a customer's words after all.
    fn someone_else(&self, sender: &Email) -> Option<String> {
        let mail = self.outer;
        let ask = "If that is a customer's message, open a case for them.";
        let inner = mail.attached.iter().filter_map(|inner| inner.from.clone());
        let mut named = inner.chain(body::addresses_in(&mail.words));
        match named.find(|it| !it.same_as(sender) && !self.is_ours(it) && !is_program(it)) {
            Some(other) => Some(format!(" It names {other}. {ask}")),
            None if self.is_forward() || mail.rewritten => {
                Some(format!(" It passes on a mail, but shows no customer's address. {ask}"))
            }
            None => None,
        }
    }

    /// Whether an outsider forwards what another person wrote, as an unknown colleague would.
    fn forwards_a_person(&self, sender: &Email) -> bool {
        let inline = forward::find(&self.outer.words).filter(|_| self.is_forward());
        let mut inner = self.outer.attached.iter().chain(inline.as_ref().map(|it| &it.mail));
        inner.any(|mail| {
            let other = |it: &Email| !it.same_as(sender) && !self.is_ours(it) && !is_program(it);
            mail.from.as_ref().is_some_and(other)
        })
    }

    fn is_forward(&self) -> bool {
        self.outer.envelope.subject.as_deref().is_some_and(forward::is_forward_subject)
            || forward::begins_before(&self.outer.words, None)
    }

    /// The team's mail to a customer quotes them too, and passes nothing on.
    fn is_inbound(&self) -> bool {
        let mail = self.outer;
        let ours = |to: &Email| self.is_ours(to) || self.is_group(to);
        let from_outside = !mail.from.iter().any(|from| self.is_ours(from));
        let handed_over = self.is_forward() && mail.recipients().any(ours);
        from_outside || handed_over || mail.to.iter().all(ours)
    }

    fn is_ours(&self, address: &Email) -> bool {
        self.team.is_near(address)
            || self.company.as_ref().is_some_and(|company| is_within(address, company))
            || self
                .outer
                .from
                .as_ref()
                .is_some_and(|it| it.same_as(address) && self.is_sent_from_here(it))
    }

    /// The label says nothing against an outsider who writes to the team as it was named.
    fn is_sent_from_here(&self, sender: &Email) -> bool {
        let is_author = self.outer.from.as_ref().is_some_and(|from| from.same_as(sender));
        self.outer.sent_from_here && is_author && !self.is_to_the_team_from(sender)
    }

    fn is_to_the_team_from(&self, sender: &Email) -> bool {
        self.team.is_written_to(self.outer) && !self.team.is_near(sender)
    }

    fn is_group(&self, address: &Email) -> bool {
        let mail = self.outer;
        mail.group.iter().any(|group| group.same_as(address))
            && (self.is_ours(address) || mail.recipients().any(|to| to.same_as(address)))
    }

    fn came_through_group(&self) -> bool {
        self.outer.group.iter().any(|group| self.is_group(group))
    }
}

/// A forward's text shows no ids and no usable date, and its files come with the outer mail.
fn inline(mut inner: Mail, outer: &Mail) -> Mail {
    let outer_subject = outer.envelope.subject.as_deref().map(forward::original_subject);
    let subject = inner.envelope.subject.take().or(outer_subject.map(str::to_owned));
    // The customer never saw the forward, so a reply must not answer its id.
    inner.envelope = Envelope { subject, message_id: None, ..outer.envelope.clone() };
    inner
}

fn via_colleague(letter: Letter, sender: &Email, note: &str) -> Letter {
    let kind = if is_program(sender) { ViaKind::Form } else { ViaKind::Colleague };
    via(letter, kind, sender, note)
}

fn via(mut letter: Letter, kind: ViaKind, address: &Email, note: &str) -> Letter {
    let note = Some(shorten(note, LONGEST_NOTE)).filter(|note| !note.is_empty());
    letter.envelope.author.take_if(|author| author.same_as(address));
    letter.envelope.via = Some(Via { kind, address: address.clone(), note });
    Letter { received: true, ..letter }
}

fn is_program(address: &Email) -> bool {
    let name = key(address.as_str().split(['@', '+']).next().unwrap_or_default());
    PROGRAMS.contains(&name.as_str()) || name.contains("noreply")
}
