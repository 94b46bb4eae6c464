//! A whole workspace at once: from a local file into a new team, and back out as a backup.

use std::path::Path;

use counterfoil_domain::journal::Stream;
use counterfoil_domain::workspace::Person;
use counterfoil_facts::text::{json, name_of};
use counterfoil_facts::{Code, Name, Result};
use counterfoil_ports::Store;
use secrecy::SecretString;
use serde_json::Value;

use super::commit::searchable;
use super::connection::Connection;
use super::failure::damaged;
use super::line::Line;
use super::{Login, Postgres, Server, column, get, schema, without_nul};
use crate::Sqlite;
use crate::sqlite::{ROWS_AT_ONCE, TABLES};

const OLDEST_SERVER: i32 = 15_00_00;

/// A team that is made but not committed. Dropping it leaves the server as it was.
pub struct Founding(Connection);

impl Founding {
    /// Makes the schema as `creator`, copies `from` into it, and gives each person a login. Only
    /// `founder` gets a password: a hash cannot be turned into one.
    pub async fn begin(
        server: &Server,
        creator: &Login,
        from: &Sqlite,
        people: &[Person],
        (founder, passphrase): (&Name, &SecretString),
    ) -> Result<Self> {
        server.require_notifications(creator).await?;
        let db = Connection::open_for_bulk(server, creator).await?;
        check_fitness(&db).await?;
        db.script("BEGIN").await?;
        schema::migrate(&db, 0).await?;
        for (table, columns) in TABLES {
            let sql = format!(
                "INSERT INTO counterfoil.{table} ({columns}) SELECT {columns}
                 FROM json_populate_recordset(NULL::counterfoil.{table}, $1::text::json)"
            );
            let mut pages = from.pages(table, columns)?;
            while let Some(rows) = pages.recv().await {
                let mut rows = rows?;
                for cell in rows.iter_mut().flat_map(|row| row.values_mut()) {
                    if let Value::String(text) = cell {
                        let tidy = if table == "case_search" { searchable } else { without_nul };
                        *text = tidy(text);
                    }
                }
                db.query(&sql, &[&json(&rows)?]).await?;
            }
        }
        db.script(
            "SELECT setval(pg_get_serial_sequence('counterfoil.cases', 'number'), max(number))
             FROM counterfoil.cases",
        )
        .await?;
        for person in people {
            enrol(&db, server, person).await?;
        }
        let sql = "SELECT login, counterfoil.set_password(name, $2) FROM counterfoil.people
                   WHERE name = $1";
        let password = server.password(&db, passphrase).await?;
        for login in column::<&str>(&db.query(sql, &[&founder.as_str(), &password]).await?)? {
            server.require_password_of(&server.user(login)).await?;
        }
        Ok(Self(db))
    }

    pub async fn commit(self) -> Result<()> {
        self.0.script("COMMIT").await
    }
}

async fn check_fitness(db: &Connection) -> Result<()> {
    let sql = "SELECT current_setting('server_version_num')::integer,
                      current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII'),
                      (rolsuper OR rolcreaterole)
                          AND has_database_privilege(current_database(), 'CREATE')
               FROM pg_roles WHERE rolname = current_user";
    for row in db.query(sql, &[]).await? {
        if get::<i32>(&row, 0)? < OLDEST_SERVER {
            return Err(Code::Storage.because("A team needs PostgreSQL 15 or later."));
        }
        if !get::<bool>(&row, 1)? {
            return Err(Code::Storage.because("A team needs a database whose encoding is UTF8."));
        }
        if !get::<bool>(&row, 2)? {
            return Err(Code::Forbidden.because(
                "The address's user needs CREATEROLE, and the right to create in that database.",
            ));
        }
    }
    Ok(())
}

async fn enrol(db: &Connection, server: &Server, person: &Person) -> Result<()> {
    let name = person.name.as_str();
    let role = name_of(&person.role);
    db.query("SELECT counterfoil.enrol($1, $2, $3)", &[&name, &role, &server.logins_for(name)])
        .await?;
    let (from, until) = person.deputy.map(|it| (it.from.to_string(), it.until.to_string())).unzip();
    let sql = "UPDATE counterfoil.people
               SET disabled = $2, deputy_from = $3::text::date, deputy_until = $4::text::date
               WHERE name = $1 RETURNING counterfoil.admit(login, NOT disabled)";
    db.query(sql, &[&name, &person.disabled, &from, &until]).await.map(drop)
}

impl Postgres {
    /// Whether the database holds the team that the workspace in `file` became.
    pub async fn holds(server: &Server, owner: &Login, file: &Sqlite) -> Result<bool> {
        let Some(last) = file.read(&Stream::Workspace, 0).await?.pop() else { return Ok(false) };
        let db = Connection::open(server, owner, drop).await?;
        let sql = "SELECT FROM counterfoil.events WHERE stream = 'workspace' AND hash = $1";
        match db.query(sql, &[&last.hash]).await {
            Err(error) if error.code == Code::NoWorkspace => Ok(false),
            rows => Ok(!rows?.is_empty()),
        }
    }

    /// One snapshot, on a connection of its own so that no other call waits for it.
    pub(super) async fn copy_to(line: &Line, to: &Path) -> Result<()> {
        let db = Connection::open_for_bulk(&line.server, &line.login()?).await?;
        // The function refuses an old snapshot, and a hash that is a moment older does no harm.
        let sql = "SELECT row_to_json(it)::text FROM counterfoil.passphrase_hashes() it";
        let hashes = db.query(sql, &[]).await?;
        let copy = Sqlite::open(to)?;
        db.script("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
        let parsed = |rows: Vec<&str>| {
            rows.into_iter().map(serde_json::from_str).collect::<Result<_, _>>().map_err(damaged)
        };
        for (table, columns) in TABLES {
            if table == "credentials" {
                copy.insert(table, columns, parsed(column(&hashes)?)?).await?;
                continue;
            }
            db.script(&format!(
                "DECLARE {table} NO SCROLL CURSOR FOR
                 SELECT row_to_json(it)::text FROM (SELECT {columns} FROM counterfoil.{table}) it"
            ))
            .await?;
            loop {
                let rows = db.query(&format!("FETCH {ROWS_AT_ONCE} FROM {table}"), &[]).await?;
                if rows.is_empty() {
                    break;
                }
                copy.insert(table, columns, parsed(column(&rows)?)?).await?;
            }
        }
        db.script("COMMIT").await?;
        copy.settle().await
    }
}
