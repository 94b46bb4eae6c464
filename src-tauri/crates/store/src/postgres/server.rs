//! Where a team's database is, and how a connection to it is protected.

use std::net::IpAddr;
use std::path::Path;

use counterfoil_domain::journal::Document;
use counterfoil_facts::{Code, Error, Result};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::tls::{self, Trust};

const LONGEST_LOGIN: usize = 63;

/// It holds no user and no password, so it can be kept in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Server {
    host: String,
    port: u16,
    database: String,
    /// Whether TLS is wanted on this machine too. Elsewhere it is used whatever this says.
    tls: bool,
    /// The certificates, in PEM, that are trusted in place of the system's.
    ca: Option<String>,
    /// Whether `ca`'s signature is enough, whatever name the certificate is for.
    #[serde(default)]
    any_name: bool,
    /// What a shared pooler, such as Supabase's, wants after a dot at the end of each login.
    pub(super) project: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Login {
    pub user: String,
    pub password: Option<SecretString>,
}

/// The address is never quoted, since it may hold a password.
fn refuse(why: &str) -> Error {
    Code::InvalidInput.because(format!("The database's address {why}."))
}

impl Server {
    /// Reads `postgres://user:password@host:port/database`, and returns the login apart.
    pub fn parse(url: &str) -> Result<(Self, Option<Login>)> {
        let (base, query) = url.trim().split_once('?').unwrap_or((url.trim(), ""));
        let malformed = || refuse("has to look like postgres://db.example.com:5432/counterfoil");
        if !base.starts_with("postgres://") && !base.starts_with("postgresql://") {
            return Err(malformed());
        }
        let mut mode = None;
        let mut ca_file = None;
        let mut rest = Vec::new();
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            match url::form_urlencoded::parse(pair.as_bytes()).next() {
                Some((name, value)) if name == "sslmode" => mode = Some(value),
                Some((name, value)) if name == "sslrootcert" => ca_file = Some(value),
                _ => rest.push(pair),
            }
        }
        let config: Config =
            format!("{base}?{}", rest.join("&")).parse().map_err(|_| malformed())?;
        let host = match (config.get_hosts(), config.get_hostaddrs()) {
            ([Host::Tcp(name)], []) => name.clone(),
            #[cfg(unix)]
            ([Host::Unix(folder)], []) => folder.to_string_lossy().into_owned(),
            _ => return Err(refuse("has to name exactly one host")),
        };
        let tls = match mode.as_deref() {
            None | Some("disable" | "allow" | "prefer") => false,
            Some("require" | "verify-ca" | "verify-full") => true,
            Some(_) => return Err(refuse("has an unknown sslmode")),
        };
        let database = config.get_dbname().or(config.get_user());
        let mut server = Self {
            host,
            port: config.get_ports().last().copied().unwrap_or(5432),
            database: database.ok_or_else(|| refuse("has to end in /DATABASE"))?.into(),
            tls,
            ca: None,
            any_name: mode.as_deref() == Some("verify-ca"),
            project: None,
        };
        if mode.as_deref() == Some("disable") && !server.is_on_this_machine() {
            return Err(refuse("turns TLS off, which is allowed only on this machine"));
        }
        if let Some(file) = ca_file.filter(|file| file != "system") {
            server.trust(Path::new(&*file))?;
        }
        let password = config.get_password().map(|it| (*String::from_utf8_lossy(it)).into());
        let user = config.get_user().filter(|user| !user.is_empty());
        Ok((server, user.map(|user| Login { user: user.into(), password })))
    }

    /// Trusts the authorities in a PEM file, and no others. Only their certificates are kept.
    pub fn trust(&mut self, file: &Path) -> Result<()> {
        let text = std::fs::read_to_string(file).map_err(|fault| {
            Code::Io.because(format!("{} cannot be read as PEM: {fault}.", file.display()))
        })?;
        const END: &str = "-----END CERTIFICATE-----";
        let blocks = text.split_inclusive(END).filter(|block| block.ends_with(END));
        let certificates =
            blocks.filter_map(|block| block.get(block.rfind("-----BEGIN CERTIFICATE-----")?..));
        self.ca = Some(certificates.collect::<Vec<_>>().join("\n"));
        self.connector().map(drop)
    }

    fn is_on_this_machine(&self) -> bool {
        self.host == "localhost"
            || self.host.starts_with('/')
            || self.host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }

    pub fn uses_tls(&self) -> bool {
        self.tls || self.ca.is_some() || !self.is_on_this_machine()
    }

    /// The logins that a person may have, in the order in which they are given out.
    pub(super) fn logins_for(&self, name: &str) -> Vec<String> {
        let usable = |login: &String| {
            login.len() <= LONGEST_LOGIN
                && !login.starts_with("pg_")
                && !["public", "none"].contains(&login.as_str())
        };
        let mut ours = format!("{}@{}", name.to_lowercase(), self.database);
        if !usable(&ours) {
            ours = format!("counterfoil_{:.24}", Document::of_text(&ours).digest);
        }
        [name.to_owned(), ours].into_iter().filter(usable).collect()
    }

    pub(super) fn config(&self, login: &Login) -> Config {
        let mut config = Config::new();
        config
            .host(&self.host)
            .port(self.port)
            .dbname(&self.database)
            .user(&login.user)
            .application_name("counterfoil")
            .ssl_mode(if self.uses_tls() { SslMode::Require } else { SslMode::Disable });
        if let Some(password) = &login.password {
            config.password(password.expose_secret());
        }
        config
    }

    /// A login as it is given when connecting.
    pub(super) fn user(&self, login: &str) -> String {
        match &self.project {
            Some(project) => format!("{login}.{project}"),
            None => login.to_owned(),
        }
    }

    pub(super) fn connector(&self) -> Result<MakeRustlsConnect> {
        tls::connector(match self.ca.as_deref() {
            Some(pem) if self.any_name => Trust::AuthorityAlone(pem),
            Some(pem) => Trust::Authority(pem),
            None if self.uses_tls() => Trust::System,
            None => Trust::Nobody,
        })
    }

    pub(super) fn address(&self, login: Option<&str>) -> String {
        let Self { host, port, database, .. } = self;
        let user = login.map(|login| self.user(login) + "@").unwrap_or_default();
        let host = if host.contains(':') { format!("[{host}]") } else { host.replace('/', "%2F") };
        let mode = if self.any_name { "?sslmode=verify-ca" } else { "" };
        format!("postgres://{user}{host}:{port}/{database}{mode}")
    }
}

/// An address that another desk can join by.
impl std::fmt::Display for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.address(self.project.as_ref().map(|_| "USER")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn server(url: &str) -> Server {
        Server::parse(url).unwrap().0
    }

    #[test]
    fn only_this_machine_is_reached_without_tls() {
        for host in ["127.0.0.1", "[::1]:5433", "localhost", "%2Frun%2Fpostgresql"] {
            let plain = server(&format!("postgres://{host}/team"));
            assert!(!plain.uses_tls() && server(&plain.to_string()) == plain, "{host}");
        }
        for url in [
            "postgres://db.example.com/team",
            "postgres://db.example.com/team?sslmode=prefer",
            "postgres://127.0.0.1.example.com/team",
            "postgres://localhost@db.example.com/team",
            "postgres://localhost/team?sslmode=verify-full",
        ] {
            assert!(server(url).uses_tls(), "{url}");
        }
    }

    #[test]
    fn a_password_is_kept_apart_and_never_quoted() {
        let (server, login) = Server::parse("postgresql://dba:p%40ss@localhost:1/team").unwrap();
        assert_eq!(login.unwrap().password.unwrap().expose_secret(), "p@ss");
        assert_eq!(server.to_string(), "postgres://localhost:1/team");
        for url in [
            "mysql://dba:hunter2@localhost/team",
            "postgres://dba:hunter2@db.example.com/team?sslmode=disable",
            "postgres://dba:hunter2@localhost,db.example.com/team",
            "postgres://dba:hunter2@localhost/team?hostaddr=192.0.2.1",
            "postgres://dba:hunter2@localhost:port/team",
        ] {
            let error = Server::parse(url).unwrap_err();
            assert!(
                error.code == Code::InvalidInput && !error.message.contains("hunter2"),
                "{url}"
            );
        }
    }

    #[test]
    fn a_name_that_cannot_be_a_login_gets_one_that_can() {
        let server = server("postgres://localhost/team");
        assert_eq!(server.logins_for("Ann O'Neil"), ["Ann O'Neil", "ann o'neil@team"]);
        assert_eq!(server.logins_for("public"), ["public@team"]);
        for name in ["pg_gil", &"é".repeat(60)] {
            let logins = server.logins_for(name);
            assert!(logins.len() == 1 && logins[0].len() == 36, "{logins:?}");
        }
    }
}
