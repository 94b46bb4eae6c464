//! Finding out what kind of server an address leads to.

use std::time::Duration;

use counterfoil_facts::{Code, Error, Result};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::connection::{Connection, Heard, TO_CONNECT};
use super::failure::{explain, no_team, offline, pooled, wants_project};
use super::{Login, Postgres, Server, column};

const TO_HEAR: Duration = Duration::from_secs(8);
/// A login for questions that need no real one.
const ANYONE: &str = "counterfoil";

/// What a server does with a user who gives no password.
#[derive(PartialEq, Eq)]
enum Greeting {
    LetsIn,
    WantsProject,
    Refuses,
}

impl Server {
    /// Keeps the end of `user` for every login, if the server needs it to find the project.
    pub async fn find_project(&mut self, user: &str) -> Result<()> {
        if let Some((_, project)) = user.rsplit_once('.')
            && self.greeting(ANYONE).await? == Greeting::WantsProject
        {
            self.project = Some(project.to_owned());
        }
        Ok(())
    }

    async fn greeting(&self, user: &str) -> Result<Greeting> {
        let config = self.config(&Login { user: user.into(), password: None });
        let connected = timeout(TO_CONNECT, config.connect(self.connector()?)).await;
        let Err(fault) = connected.map_err(|_| offline("it did not answer"))? else {
            return Ok(Greeting::LetsIn);
        };
        match fault.as_db_error() {
            // It looks for the role only once it has let the user past.
            Some(it) if it.routine() == Some("InitializeSessionUserId") => Ok(Greeting::LetsIn),
            Some(it) if wants_project(it) => Ok(Greeting::WantsProject),
            Some(_) => Ok(Greeting::Refuses),
            None => match explain(fault) {
                Error { code: Code::SignInRequired, .. } => Ok(Greeting::Refuses),
                error => Err(error),
            },
        }
    }

    /// `user` need not exist yet.
    pub(super) async fn require_password_of(&self, user: &str) -> Result<()> {
        if self.greeting(user).await? != Greeting::LetsIn {
            return Ok(());
        }
        Err(Code::InsecureConnection.because(
            "The server asks for no password, so anyone with psql can act as anyone. Put \
             scram-sha-256 in place of trust in its pg_hba.conf, and reload it.",
        ))
    }

    /// It takes two connections, since a pooler lends one to its next user with its ears still open.
    pub(super) async fn require_notifications(&self, login: &Login) -> Result<()> {
        let channel = format!("counterfoil_{}", uuid::Uuid::new_v4().simple());
        let (tell, mut told) = mpsc::unbounded_channel();
        let hearing_means = |outcome: Result<()>| {
            let tell = tell.clone();
            let channel = channel.clone();
            move |heard| match heard {
                Heard::Notification(on) if on == channel => drop(tell.send(outcome.clone())),
                Heard::Notification(_) => {}
                Heard::Closed => drop(tell.send(Err(offline("it closed the connection")))),
            }
        };
        let listener = Connection::open(self, login, hearing_means(Ok(()))).await?;
        listener.script(&format!("LISTEN {channel}")).await?;
        let sender = Connection::open(self, login, hearing_means(Err(pooled()))).await?;
        sender.script(&format!("NOTIFY {channel}")).await?;
        timeout(TO_HEAR, told.recv()).await.ok().flatten().ok_or_else(pooled)?
    }

    /// What `ALTER ROLE` is given: a verifier, so that no log there sees the passphrase. Neon takes
    /// only the text, which it passes on to its own sign-in service.
    pub(super) async fn password(&self, db: &Connection, secret: &SecretString) -> Result<String> {
        let sql = "SELECT coalesce(current_setting('neon.forward_ddl', true) = 'on', false)";
        let passphrase = secret.expose_secret();
        if column::<bool>(&db.query(sql, &[]).await?)? != [true] {
            return Ok(postgres_protocol::password::scram_sha_256(passphrase.as_bytes()));
        }
        if !self.uses_tls() {
            return Err(Code::InsecureConnection.because(
                "This server takes a passphrase only as text, which is sent only over verified \
                 TLS. Add ?sslmode=require to the address.",
            ));
        }
        Ok(passphrase.to_owned())
    }
}

impl Postgres {
    /// Checks an address as far as `login` allows. With no password, a refusal shows that it answers.
    pub async fn knock(server: &Server, login: Option<Login>) -> Result<()> {
        let login = login.unwrap_or(Login { user: ANYONE.into(), password: None });
        let connection = match Connection::open(server, &login, drop).await {
            Err(Error { code: Code::SignInRequired | Code::Forbidden, .. }) => return Ok(()),
            Err(Error { code: Code::WrongPassphrase, .. }) if login.password.is_none() => {
                return Ok(());
            }
            opened => opened?,
        };
        let sql = "SELECT FROM pg_namespace WHERE nspname = 'counterfoil'";
        connection.query(sql, &[]).await?.pop().map(drop).ok_or_else(no_team)
    }

    /// Fails if the server lets this person's login in with no password at all.
    pub async fn require_password(&self) -> Result<()> {
        self.server().require_password_of(&self.line.login()?.user).await
    }

    /// Fails unless this desk hears when another commits.
    pub async fn require_notifications(&self) -> Result<()> {
        self.server().require_notifications(&self.line.login()?).await
    }
}
