//! Finding a person's login, before anything in the database can be read.

use std::collections::BTreeMap;

use counterfoil_facts::{Code, Error, Name, Result};
use secrecy::SecretString;

use super::line::Line;
use super::{Login, Postgres, Server, column, get, without_nul};

impl Postgres {
    /// Every call on it asks for a sign-in.
    pub fn signed_out(server: Server) -> Self {
        Self { line: Line::new(server, None), person: None }
    }

    /// Tries the login that the person is `known` to have, and then each that they may have.
    pub async fn sign_in(
        server: &Server,
        name: &str,
        known: Option<&str>,
        passphrase: &SecretString,
    ) -> Result<(Self, Name)> {
        let name = without_nul(name.trim());
        let mut logins: Vec<_> = known.map(str::to_owned).into_iter().collect();
        for login in [&name, &name.to_lowercase()].into_iter().flat_map(|it| server.logins_for(it))
        {
            if !login.is_empty() && !logins.contains(&login) {
                logins.push(login);
            }
        }
        let mut refusal = Code::WrongPassphrase
            .because(format!("Nobody in this team has the name {name:?} and that passphrase."));
        for login in logins {
            let login = Login { user: server.user(&login), password: Some(passphrase.clone()) };
            let line = Line::new(server.clone(), Some(login));
            let sql = "SELECT name FROM counterfoil.people WHERE login = session_user::text";
            match line.query(sql, &[]).await.and_then(|rows| column::<String>(&rows)) {
                Ok(found) => {
                    let same = |found: &String| found.to_lowercase() == name.to_lowercase();
                    if let Some(person) = found.into_iter().find(same) {
                        line.keep();
                        return Ok((
                            Self { line, person: Some(person.as_str().into()) },
                            person.into(),
                        ));
                    }
                }
                Err(error) if error.message.contains("not permitted to log in") => {
                    refusal = Code::Forbidden
                        .because(format!("{name} has been disabled. An admin can undo that."));
                }
                Err(error) if error.message.contains("pg_hba.conf") => refusal = error,
                // No such role, or one of that name that is not this team's.
                Err(Error { code: Code::WrongPassphrase | Code::Forbidden, .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Err(refusal)
    }

    /// Everyone's login.
    pub async fn logins(&self) -> Result<BTreeMap<Name, String>> {
        let rows = self.line.query("SELECT name, login FROM counterfoil.people", &[]).await?;
        rows.iter().map(|row| Ok((get::<&str>(row, 0)?.into(), get(row, 1)?))).collect()
    }
}
