//! A channel as a person describes it.

use counterfoil_facts::{Code, Email, Result, Time};
use counterfoil_intercom::Region;
use counterfoil_mailbox::MailboxSettings;
use counterfoil_ports::is_loopback;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use crate::connections::setup::{MailHost, MailSignIn, Setup};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct NewChannel {
    pub name: String,
    /// `None` is when the team first added it.
    #[ts(type = "string | null")]
    pub since: Option<Date>,
    pub source: ChannelSource,
    /// `None` leaves each as the team has it, which at first is off.
    pub sets_status: Option<bool>,
    pub leaves_notes: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ChannelSource {
    Mailbox {
        address: String,
        imap: String,
        smtp: String,
        user: Option<String>,
        folder: Option<String>,
        /// Authorities to trust beside the system's, in PEM.
        ca: Option<String>,
        oauth: Option<MailSignIn>,
    },
    Zendesk {
        url: String,
        client_id: Option<String>,
        tag: Option<String>,
    },
    Intercom {
        /// The API's address, or a region: us, eu or au.
        url: Option<String>,
        tag: Option<String>,
    },
}

impl ChannelSource {
    pub(super) fn of(setup: Setup) -> Self {
        match setup {
            Setup::Mailbox { settings, oauth } => Self::Mailbox {
                address: settings.address.to_string(),
                imap: settings.imap.to_string(),
                smtp: settings.smtp.to_string(),
                user: Some(settings.user).filter(|user| user != settings.address.as_str()),
                folder: Some(settings.folder),
                ca: settings.ca,
                oauth,
            },
            Setup::Zendesk { settings, client_id } => {
                Self::Zendesk { url: settings.url, client_id, tag: settings.tag }
            }
            Setup::Intercom { settings } => {
                Self::Intercom { url: Some(settings.url), tag: settings.tag }
            }
        }
    }

    /// What a person is asked for, if anything.
    pub(super) fn secret(&self) -> Option<&'static str> {
        match self {
            Self::Mailbox { oauth: None, .. } => Some("The mailbox's password"),
            Self::Mailbox { oauth: Some(MailSignIn { host: MailHost::Google, .. }), .. } => {
                Some("The OAuth client's secret")
            }
            Self::Zendesk { client_id: None, .. } => Some("A Zendesk access token"),
            Self::Intercom { .. } => Some("The Intercom app's token"),
            Self::Mailbox { .. } | Self::Zendesk { .. } => None,
        }
    }

    /// The folder or the tag, if one is given.
    pub(super) fn only(&self) -> Option<String> {
        match self {
            Self::Mailbox { folder: only, .. }
            | Self::Zendesk { tag: only, .. }
            | Self::Intercom { tag: only, .. } => filled(only.clone()),
        }
    }

    pub(super) fn into_setup(self, since: Time, only: Option<String>) -> Result<Setup> {
        Ok(match self {
            Self::Mailbox { address, imap, smtp, user, ca, oauth, .. } => {
                let address = Email::parse(&address)?;
                let settings = MailboxSettings {
                    imap: imap.parse()?,
                    smtp: smtp.parse()?,
                    user: filled(user).unwrap_or_else(|| address.to_string()),
                    folder: only.unwrap_or_else(|| "INBOX".into()),
                    address,
                    since,
                    ca,
                };
                Setup::Mailbox { settings, oauth }
            }
            Self::Zendesk { url, client_id, .. } => {
                let settings = counterfoil_zendesk::Settings { url, tag: only, since };
                Setup::Zendesk { settings, client_id }
            }
            Self::Intercom { url, .. } => {
                let url = match filled(url) {
                    Some(url) if url.contains('/') => url,
                    Some(region) => region.parse::<Region>()?.url().into(),
                    None => Region::Us.url().into(),
                };
                let settings =
                    counterfoil_intercom::Settings { url, tag: only, since, app_id: None };
                Setup::Intercom { settings }
            }
        })
    }
}

fn filled(typed: Option<String>) -> Option<String> {
    typed.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Made-up payments must never be described to real customers.
pub(super) fn is_fit_for_practice(setup: &Setup) -> Result<()> {
    let addresses = match setup {
        Setup::Mailbox { settings, .. } => {
            vec![format!("https://{}", settings.imap), format!("https://{}", settings.smtp)]
        }
        Setup::Zendesk { settings, .. } => vec![settings.url.clone()],
        Setup::Intercom { settings } => vec![settings.url.clone()],
    };
    if addresses.iter().all(|it| Url::parse(it.trim()).is_ok_and(|url| is_loopback(&url))) {
        return Ok(());
    }
    Err(Code::WrongState.because(
        "A practice workspace's payments are made up, so it takes only servers on this computer. \
         For a real mailbox or helpdesk, make a live workspace.",
    ))
}
