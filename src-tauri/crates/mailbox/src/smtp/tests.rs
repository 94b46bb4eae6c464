//! Only root can listen on port 465, so its server stands on another.

use std::process::Command;
use std::sync::Arc;

use counterfoil_facts::{Code, Email, Result, Time};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, crypto};

use super::Smtp;
use crate::{MailboxSettings, Server, tls};

/// A key and its certificate, in PEM.
fn identity() -> String {
    let line = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=mail \
                -keyout - -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
    let made = Command::new("openssl").args(line.split_whitespace()).output().unwrap();
    assert!(made.status.success(), "{made:?}");
    String::from_utf8(made.stdout).unwrap()
}

/// Speaks only TLS, to one desk, and gives what it heard.
async fn serve(listener: TcpListener, identity: &str) -> Vec<String> {
    let chain = vec![CertificateDer::from_pem_slice(identity.as_bytes()).unwrap()];
    let key = PrivateKeyDer::from_pem_slice(identity.as_bytes()).unwrap();
    let config = ServerConfig::builder_with_provider(crypto::aws_lc_rs::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let tls = TlsAcceptor::from(Arc::new(config.with_single_cert(chain, key).unwrap()));
    let (desk, _) = listener.accept().await.unwrap();
    let Ok(desk) = tls.accept(desk).await else { return Vec::new() };
    let (mut lines, mut heard) = (BufReader::new(desk).lines(), Vec::new());
    for answer in ["220 Hello\r\n", "250-Hello\r\n250 AUTH PLAIN\r\n", "235 Welcome\r\n"] {
        lines.get_mut().write_all(answer.as_bytes()).await.unwrap();
        lines.get_mut().flush().await.unwrap();
        heard.extend(lines.next_line().await.unwrap_or_default());
    }
    heard
}

async fn sign_in(identity: &str, ca: String) -> (Result<()>, Vec<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = ("127.0.0.1", listener.local_addr().unwrap().port());
    let server: Server = "127.0.0.1:465".parse().unwrap();
    let settings = MailboxSettings {
        address: Email::default(),
        imap: server.clone(),
        smtp: server.clone(),
        user: "kim".into(),
        folder: "INBOX".into(),
        since: Time::default(),
        ca: Some(ca),
    };
    let desk = async {
        let mut smtp = Smtp::connect(&server, address, &tls::for_smtp(&settings)?).await?;
        smtp.sign_in(&settings.user, false, &"secret".into()).await
    };
    tokio::join!(desk, serve(listener, identity))
}

#[tokio::test]
async fn port_465_is_tls_from_the_start_and_its_certificate_is_verified() {
    let own = identity();
    let (signed_in, heard) = sign_in(&own, own.clone()).await;
    assert_eq!(signed_in, Ok(()));
    assert_eq!(heard, ["EHLO [127.0.0.1]", "AUTH PLAIN AGtpbQBzZWNyZXQ="]);

    let (refused, heard) = sign_in(&own, identity()).await;
    assert_eq!((refused.unwrap_err().code, heard), (Code::InsecureConnection, vec![]));
}
