//! Mail out, a step at a time, since only the last step can leave its outcome unknown.

use std::time::Duration;

use async_trait::async_trait;
use counterfoil_domain::events::Handed;
use counterfoil_facts::{Code, Email, Error, Result};
use counterfoil_ports::Handover;
use lettre::Address;
use lettre::transport::smtp::Error as Fault;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, Extension, MailParameter};
use secrecy::{ExposeSecret, SecretString};

use crate::login::Login;
use crate::settings::{MailboxSettings, Server};
use crate::trouble::{self, PATIENCE, within};

const TLS_FROM_THE_START: u16 = 465;
/// RFC 5321 gives a server this long to answer the dot.
const PATIENCE_AFTER_THE_DOT: Duration = Duration::from_secs(10 * 60);
/// Trying a wrong password often would lock the account.
const PAUSE_AFTER_A_REFUSED_SIGN_IN_S: u32 = 15 * 60;

pub(crate) struct Smtp {
    connection: AsyncSmtpConnection,
    server: Server,
}

/// Why a mail has certainly not gone.
pub(crate) enum Unsent {
    ForNow(Error),
    ForGood(Error),
}

/// The server is waiting for the mail.
pub(crate) struct Ready {
    smtp: Smtp,
    mail: Vec<u8>,
}

impl Smtp {
    pub async fn open(
        settings: &MailboxSettings,
        login: &Login,
        tls: &TlsParameters,
    ) -> Result<Self> {
        let server = &settings.smtp;
        let attempt = |secret| async move {
            let signing_in = async {
                let mut smtp = Self::connect(server, (&server.host, server.port), tls).await?;
                smtp.sign_in(&settings.user, login.is_oauth(), &secret).await.map(|()| smtp)
            };
            within(PATIENCE, server, signing_in).await?
        };
        login.sign_in(attempt).await
    }

    /// `address` is where the server is reached.
    async fn connect(server: &Server, address: (&str, u16), tls: &TlsParameters) -> Result<Self> {
        let failed = |fault: Fault| match fault.status() {
            Some(_) => declined(server, "the connection", &fault),
            None => trouble::no_connection(server, &fault),
        };
        let hello = ClientId::default();
        let at_once = (server.port == TLS_FROM_THE_START).then(|| tls.clone());
        let connecting = AsyncSmtpConnection::connect_tokio1(address, None, &hello, at_once, None);
        let mut connection = connecting.await.map_err(failed)?;
        if !connection.is_encrypted() {
            if !connection.can_starttls() {
                return Err(Code::InsecureConnection
                    .because(format!("{server} is not used, since it offers no STARTTLS.")));
            }
            connection.starttls(tls.clone(), &hello).await.map_err(failed)?;
        }
        Ok(Self { connection, server: server.clone() })
    }

    async fn sign_in(&mut self, user: &str, by_oauth: bool, secret: &SecretString) -> Result<()> {
        let Self { connection, server } = self;
        let (ways, name): (&[_], _) = match by_oauth {
            true => (&[Mechanism::Xoauth2], "OAuth"),
            false => (&[Mechanism::Plain, Mechanism::Login], "password"),
        };
        if connection.server_info().get_auth_mechanism(ways).is_none() {
            return Err(Code::InvalidInput.because(format!("{server} takes no sign-in by {name}.")));
        }
        let credentials = Credentials::new(user.into(), secret.expose_secret().into());
        match connection.auth(ways, &credentials).await {
            Ok(_) => Ok(()),
            // A token can be refused by a challenge, which the library takes for its own fault.
            Err(fault) if fault.is_permanent() || fault.is_client() => {
                Err(trouble::sign_in_refused(server, by_oauth))
            }
            Err(fault) if fault.is_transient() => {
                Err(Code::Provider.because(format!("{server} takes no sign-in at the moment.")))
            }
            Err(_) => Err(trouble::broken(server)),
        }
    }

    pub async fn address(&mut self, from: &Email, to: &Email) -> Result<(), Unsent> {
        let invalid = |why: String| Unsent::ForGood(Code::InvalidInput.because(why));
        let address = |email: &Email, whose: &str| {
            let read = email.as_str().parse::<Address>();
            read.map_err(|_| invalid(format!("{whose} address is not one that mail can go by.")))
        };
        let mut options = Vec::new();
        if !from.as_str().is_ascii() || !to.as_str().is_ascii() {
            if !self.connection.server_info().supports_feature(Extension::SmtpUtfEight) {
                let server = &self.server;
                return Err(invalid(format!("{server} takes only addresses in plain ASCII.")));
            }
            options.push(MailParameter::SmtpUtfEight);
        }
        let (from, to) = (address(from, "The mailbox's")?, address(to, "The customer's")?);
        self.step(Mail::new(Some(from), options).to_string(), "mail from this mailbox", 2).await?;
        self.step(Rcpt::new(to, Vec::new()).to_string(), "the recipient", 2).await
    }

    pub async fn ready(mut self, mail: Vec<u8>) -> Result<Ready, Unsent> {
        self.step(Data.to_string(), "the reply", 3).await?;
        Ok(Ready { smtp: self, mail })
    }

    /// `class` is the first digit of the answer that lets us go on.
    async fn step(&mut self, command: String, what: &str, class: u16) -> Result<(), Unsent> {
        let Self { connection, server } = self;
        match within(PATIENCE, server, connection.command(command)).await? {
            Ok(answer) if u16::from(answer.code()) / 100 == class => Ok(()),
            Err(fault) if fault.is_permanent() => {
                Err(Unsent::ForGood(declined(server, what, &fault)))
            }
            Err(fault) if fault.is_transient() => Err(declined(server, what, &fault).into()),
            _ => Err(trouble::broken(server).into()),
        }
    }

    /// Nothing depends on the goodbye, so nobody waits for it.
    pub fn quit(mut self) {
        tokio::spawn(async move { tokio::time::timeout(PATIENCE, self.connection.quit()).await });
    }
}

#[async_trait]
impl Handover for Ready {
    async fn complete(self: Box<Self>) -> Handed {
        let Self { mut smtp, mail } = *self;
        let Smtp { connection, server } = &mut smtp;
        let unknown = |error: Error| Handed::Unknown { why: error.message };
        let handed = match within(PATIENCE_AFTER_THE_DOT, server, connection.message(&mail)).await {
            Ok(Ok(answer)) if u16::from(answer.code()) / 100 == 2 => Handed::Sent,
            Ok(Err(fault)) if fault.is_permanent() => {
                Unsent::ForGood(declined(server, "the reply", &fault)).into()
            }
            Ok(Err(fault)) if fault.is_transient() && !lost_its_own_connection(&fault) => {
                Unsent::ForNow(declined(server, "the reply", &fault)).into()
            }
            Ok(_) => return unknown(trouble::broken(server)),
            Err(late) => return unknown(late),
        };
        smtp.quit();
        handed
    }
}

/// A server that is closing, or that relays and heard no answer itself, may have passed it on.
fn lost_its_own_connection(fault: &Fault) -> bool {
    fault.status().map(u16::from) == Some(421) || said(fault).starts_with("4.4.")
}

fn said(fault: &Fault) -> String {
    std::error::Error::source(fault).map(|it| trouble::words(&it.to_string())).unwrap_or_default()
}

fn declined(server: &Server, what: &str, fault: &Fault) -> Error {
    let status = fault.status().map(u16::from).unwrap_or_default();
    Code::Provider.because(format!("{server} did not accept {what}: {status} {}.", said(fault)))
}

impl From<Error> for Unsent {
    fn from(error: Error) -> Self {
        Self::ForNow(error)
    }
}

impl From<Unsent> for Error {
    fn from((Unsent::ForNow(error) | Unsent::ForGood(error)): Unsent) -> Self {
        error
    }
}

impl From<Unsent> for Handed {
    fn from(unsent: Unsent) -> Self {
        match unsent {
            Unsent::ForGood(error) => Self::Refused { why: error.message },
            Unsent::ForNow(Error { code, message }) => Self::NotSent {
                why: message,
                retry_after_s: (code == Code::KeyRefused)
                    .then_some(PAUSE_AFTER_A_REFUSED_SIGN_IN_S),
            },
        }
    }
}

#[cfg(test)]
mod tests;
