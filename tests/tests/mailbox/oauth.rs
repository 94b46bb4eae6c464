//! Signing in to a mailbox through the browser. The desk's proxy is on loopback, and answers in the
//! place of Google and Microsoft, so nothing leaves this computer.
#![cfg(target_os = "linux")]

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use counterfoil_tests::bus::Bus;
use counterfoil_tests::helpdesks::browse;
use counterfoil_tests::mail::{Mail, PASSWORD};
use counterfoil_tests::office::*;
use reqwest::Url;
use serde_json::json;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, ServerConnection, StreamOwned, crypto};

use crate::rig::{QUESTION, Shop};

const REFRESH_TOKEN: &str = "lasting-token";
const CLIENT_SECRET: &str = "secret-of-the-client";
const GOOGLE: &str = "oauth2.googleapis.com";
const MICROSOFT: &str = "login.microsoftonline.com";

type Fields = HashMap<String, String>;

/// Gives the mailbox's password as every access token.
struct Proxy {
    url: String,
    certificate: String,
    /// The host and the form of each request for a token.
    asked: Receiver<(String, Fields)>,
}

impl Proxy {
    fn start(office: &Office) -> Self {
        let (certificate, key) = (office.path("proxy.crt"), office.path("proxy.key"));
        let line = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=proxy \
             -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:{GOOGLE},DNS:{MICROSOFT}"
        );
        let mut openssl = Command::new("openssl");
        openssl.args(line.split_whitespace()).args(["-keyout", &key, "-out", &certificate]);
        assert!(openssl.output().unwrap().status.success());
        let chain = vec![CertificateDer::from_pem_file(&certificate).unwrap()];
        let tls = ServerConfig::builder_with_provider(crypto::aws_lc_rs::default_provider().into());
        let tls = tls.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let tls = Arc::new(
            tls.with_single_cert(chain, PrivateKeyDer::from_pem_file(key).unwrap()).unwrap(),
        );

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (note, asked) = channel();
        std::thread::spawn(move || {
            listener.incoming().try_for_each(|desk| note.send(answer(desk.unwrap(), &tls)))
        });
        Self { url, certificate, asked }
    }
}

fn answer(mut desk: TcpStream, tls: &Arc<ServerConfig>) -> (String, Fields) {
    let host = head(&mut BufReader::new(&desk))[0].split([' ', ':']).nth(1).unwrap().to_owned();
    desk.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    let tunnel = StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), desk);
    let mut desk = BufReader::new(tunnel);
    let head = head(&mut desk);
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
    let mut form = String::new();
    desk.by_ref().take(length.unwrap().parse().unwrap()).read_to_string(&mut form).unwrap();
    // It runs out at once, so the next program has to renew it.
    let body = json!({"access_token": PASSWORD, "refresh_token": REFRESH_TOKEN, "expires_in": 0});
    let (body, desk) = (body.to_string(), desk.get_mut());
    write!(desk, "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
    desk.flush().unwrap();
    (host, fields(&format!("form:?{form}")))
}

fn head(request: &mut impl BufRead) -> Vec<String> {
    request.lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect()
}

fn fields(url: &str) -> Fields {
    Url::parse(url).unwrap().query_pairs().into_owned().collect()
}

#[test]
fn a_mailbox_is_added_through_the_browser_and_its_sign_in_is_kept_and_renewed() {
    for (oauth, host, secret) in
        [("google", GOOGLE, Some(CLIENT_SECRET)), ("microsoft", MICROSOFT, None)]
    {
        let (shop, mut bus) = (Shop::unconnected(), Bus::start());
        let Shop { office, post } = &shop;
        bus.start_keyring();
        let proxy = Proxy::start(office);
        office.set("network.proxy", &proxy.url);
        let command = |person, args: &[&str]| {
            let mut command = office.command(person, args);
            command.env("DBUS_SESSION_BUS_ADDRESS", &bus.address);
            command.env("SSL_CERT_FILE", &proxy.certificate);
            command
        };

        let mut add = command(ADMIN, &["channel", "add", "mailbox", "support", "--oauth", oauth]);
        add.args(["--client-id", "ours"]).args(post.arguments());
        let mut adding = add.stdin(Stdio::piped()).spawn().unwrap();
        adding.stdin.take().unwrap().write_all(secret.unwrap_or_default().as_bytes()).unwrap();
        let mut told = BufReader::new(adding.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let page = fields(&told.find(|line| line.starts_with("https")).unwrap());
        browse(&format!("{}?code=granted&state={}", page["redirect_uri"], page["state"]));
        Ran::of(adding).ok();
        let (asked_of, redeemed) = proxy.asked.recv().unwrap();
        assert_eq!((asked_of.as_str(), redeemed["code"].as_str()), (host, "granted"));
        assert_eq!(redeemed["redirect_uri"], page["redirect_uri"]);

        post.deliver(&Mail::from("lee@example.com", QUESTION));
        feed(&mut command(AGENT, &["serve", "--once"]), "").ok();
        let (_, renewed) = proxy.asked.try_recv().unwrap();
        assert_eq!(renewed["refresh_token"], REFRESH_TOKEN);
        for form in [redeemed, renewed] {
            assert_eq!(form.get("client_secret").map(String::as_str), secret);
        }
        let send = ["reply", "send", &shop.case_of("lee@example.com")];
        assert_eq!(feed(&mut command(AGENT, &send), "").ok()["state"], "sent");
        assert_eq!(post.received().len(), 1);
        for secret in [PASSWORD, REFRESH_TOKEN, CLIENT_SECRET] {
            assert!(office.files_holding(secret).is_empty());
        }
    }
}
