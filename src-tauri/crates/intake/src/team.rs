//! Which addresses are the team's.

use std::collections::{BTreeMap, BTreeSet};

use counterfoil_domain::workspace::team_address;
use counterfoil_facts::{Email, Result};

use crate::mail::Mail;

/// Anyone can have an address at these, so sharing one makes no colleague. By their first label.
#[rustfmt::skip]
const PUBLIC: &[&str] = &[
    "126", "163", "aol", "att", "bigpond", "bluewin", "bol", "btinternet", "comcast", "cox", "daum",
    "docomo", "duck", "email", "fastmail", "free", "freenet", "gmail", "gmx", "googlegroups",
    "googlemail", "groups", "hey", "hotmail", "icloud", "interia", "laposte", "libero", "live", "mac",
    "mail", "mailbox", "me", "msn", "naver", "o2", "onet", "orange", "outlook", "pm", "posteo",
    "proton", "protonmail", "qq", "rediffmail", "sbcglobal", "seznam", "sfr", "sky", "t-online",
    "terra", "tuta", "tutanota", "uol", "verizon", "virgilio", "wanadoo", "web", "wp", "yahoo",
    "yandex", "ymail", "ziggo", "zoho",
];

/// Addresses and domains, in lower case.
#[derive(Default)]
pub(crate) struct Team {
    named: BTreeSet<String>,
    /// Whose mailbox the import is.
    mailbox: BTreeSet<String>,
    /// Those of both, where they are a company's own.
    domains: BTreeSet<String>,
}

impl Team {
    pub fn named(typed: &[String]) -> Result<Self> {
        let each =
            typed.iter().flat_map(|it| it.split([',', ';'])).filter(|it| !it.trim().is_empty());
        let named: BTreeSet<_> = each.map(team_address).collect::<Result<_>>()?;
        let domains = named.iter().filter_map(|it| own_domain(it)).collect();
        Ok(Self { named, domains, mailbox: BTreeSet::new() })
    }

    /// The mailbox is the address to which the most people, and at least two, began a thread. It
    /// is never one that the named team hears from, and their own mail has no say.
    pub fn learn_mailbox<'a>(&mut self, mails: impl Iterator<Item = &'a Mail>) {
        let mut writers = BTreeMap::<_, BTreeSet<_>>::new();
        let mut customers = BTreeSet::new();
        for mail in mails.filter(|mail| mail.never_a_message.is_none()) {
            let Some(sender) = mail.reply_to.first().or(mail.from.as_ref()) else { continue };
            if self.is_written_to(mail) {
                customers.insert(sender.normalised());
            }
            if mail.envelope.references.is_empty() && !self.has(sender) && !mail.sent_from_here {
                for to in mail.to.iter().filter(|to| !to.same_as(sender)) {
                    writers.entry(to.normalised()).or_default().insert(sender.normalised());
                }
            }
        }
        let most = writers.values().map(BTreeSet::len).max().unwrap_or(0).max(2);
        writers.retain(|to, from| from.len() == most && !customers.contains(to));
        self.mailbox = writers.into_keys().collect();
        self.domains.extend(self.mailbox.iter().filter_map(|it| own_domain(it)));
    }

    pub fn is_named(&self) -> bool {
        !self.named.is_empty()
    }

    /// Whether this address's own words are no customer's.
    pub fn has(&self, address: &Email) -> bool {
        self.names(address) || self.mailbox.contains(&address.normalised())
    }

    /// Whether this address is the team's, or of the same company.
    pub fn is_near(&self, address: &Email) -> bool {
        self.has(address) || self.domains.iter().any(|domain| is_within(address, domain))
    }

    /// Whether the mail is addressed to the team as it was named.
    pub fn is_written_to(&self, mail: &Mail) -> bool {
        mail.recipients().chain(&mail.delivered_to).any(|to| self.names(to))
    }

    fn names(&self, address: &Email) -> bool {
        let address = address.normalised();
        self.named.contains(&address) || self.named.contains(domain(&address))
    }
}

/// The company's domain, if the mail went to that one alone.
pub(crate) fn sole_domain(mail: &Mail) -> Option<String> {
    let domain = own_domain(&mail.recipients().next()?.normalised())?;
    mail.recipients().chain(&mail.delivered_to).all(|to| is_within(to, &domain)).then_some(domain)
}

pub(crate) fn is_within(address: &Email, company: &str) -> bool {
    let address = address.normalised();
    domain(&address).strip_suffix(company).is_some_and(|it| it.is_empty() || it.ends_with('.'))
}

fn domain(address: &str) -> &str {
    address.rsplit('@').next().unwrap_or(address)
}

fn own_domain(address: &str) -> Option<String> {
    let (first, rest) = domain(address).split_once('.')?;
    // "mail.shop.example" is a company's, and "yahoo.co.uk" is not.
    let public = PUBLIC.contains(&first) && rest.split('.').all(|label| label.len() <= 3);
    (!public).then(|| domain(address).to_owned())
}
