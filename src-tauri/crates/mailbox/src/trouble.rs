//! What went wrong with a server, in our own words. The libraries' errors can hold a password or
//! a mail.

use std::io::ErrorKind;
use std::time::Duration;

use counterfoil_facts::text::shorten;
use counterfoil_facts::{Code, Error, Result};
use tokio_rustls::rustls::{self, CertificateError};

use crate::settings::Server;

/// For a connection, a sign-in, or one answer.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) async fn within<T>(
    limit: Duration,
    server: &Server,
    work: impl Future<Output = T>,
) -> Result<T> {
    let late = |_| Code::Provider.because(format!("{server} did not answer in time."));
    tokio::time::timeout(limit, work).await.map_err(late)
}

pub(crate) fn broken(server: &Server) -> Error {
    Code::Provider
        .because(format!("The connection to {server} broke, or its answer made no sense."))
}

pub(crate) fn sign_in_refused(server: &Server, by_oauth: bool) -> Error {
    let remedy = match by_oauth {
        true => "Check that this account may use the mailbox, and that IMAP and SMTP are on for it",
        false => {
            "Check the user and the password. Google needs an app password or OAuth, and \
                  Microsoft needs OAuth"
        }
    };
    Code::KeyRefused.because(format!("{server} refused the sign-in. {remedy}."))
}

/// A server's own words, on one short line.
pub(crate) fn words(said: &str) -> String {
    shorten(said.replace(char::is_control, " ").trim().trim_end_matches('.'), 300)
}

pub(crate) fn no_connection(server: &Server, fault: &(dyn std::error::Error + 'static)) -> Error {
    let causes = || std::iter::successors(Some(fault), |cause| cause.source());
    let io = causes().find_map(|cause| cause.downcast_ref::<std::io::Error>());
    let tls = io.and_then(|io| io.get_ref()?.downcast_ref::<rustls::Error>());
    let why = match (tls, io) {
        (Some(rustls::Error::InvalidCertificate(certificate)), _) => untrusted(certificate),
        (Some(_), _) => "it does not speak TLS 1.2 or later on that port",
        (None, Some(io)) if !is_a_hang_up(io.kind()) => {
            let cause = words(&io.to_string());
            return Code::Provider.because(format!("{server} cannot be reached: {cause}."));
        }
        (None, _) => return broken(server),
    };
    Code::InsecureConnection.because(format!("{server} is not used, since {why}."))
}

/// Which of these a server's hanging up shows as is chance, and a case records each new reason.
fn is_a_hang_up(kind: ErrorKind) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, NotConnected, UnexpectedEof};
    matches!(kind, BrokenPipe | ConnectionAborted | ConnectionReset | NotConnected | UnexpectedEof)
}

fn untrusted(certificate: &CertificateError) -> &'static str {
    use CertificateError::*;
    match certificate {
        NotValidForName | NotValidForNameContext { .. } => "its certificate is for another name",
        Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => {
            "its certificate is out of date, by this computer's clock"
        }
        _ => "its certificate is not trusted. If your company issued it, give the authority's file",
    }
}

#[test]
fn a_server_that_hangs_up_is_told_of_in_the_same_words_however_that_shows() {
    let server = "mail.example.com:993".parse().unwrap();
    let told = |kind| no_connection(&server, &std::io::Error::from(kind));
    for kind in [ErrorKind::ConnectionReset, ErrorKind::UnexpectedEof, ErrorKind::BrokenPipe] {
        assert_eq!(told(kind), broken(&server));
    }
    assert!(told(ErrorKind::ConnectionRefused).message.ends_with("connection refused."));
}
