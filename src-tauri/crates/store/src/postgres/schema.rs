//! Making the schema, and bringing an older one up to this version.

use counterfoil_facts::{Code, Result};
use serde::Serialize;

use super::connection::Connection;
use super::failure::{damaged, no_team};
use super::{Login, Postgres, Server, column, get};

/// One step for each version. A step that has been released is never edited.
const TABLES: [&str; 5] = [
    include_str!("schema/tables/1.sql"),
    include_str!("schema/tables/2.sql"),
    include_str!("schema/tables/3.sql"),
    include_str!("schema/tables/4.sql"),
    include_str!("schema/tables/5.sql"),
];
/// They hold no data, so every upgrade replaces them whole.
const RULES: [&str; 7] = [
    include_str!("schema/kinds.sql"),
    include_str!("schema/records.sql"),
    include_str!("schema/people.sql"),
    include_str!("schema/indexes.sql"),
    include_str!("schema/leases.sql"),
    include_str!("schema/append.sql"),
    include_str!("schema/privileges.sql"),
];
pub(super) const VERSION: i32 = TABLES.len() as i32;

/// The schema's versions, which are equal if there was nothing to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Upgraded {
    pub from: i32,
    pub to: i32,
}

/// Inside a transaction. An empty database is of version 0.
pub(super) async fn migrate(db: &Connection, from: i32) -> Result<()> {
    for part in TABLES.iter().skip(from as usize).chain(&RULES) {
        db.script(part).await?;
    }
    db.script(&format!("UPDATE counterfoil.schema_version SET version = {VERSION}")).await
}

/// Refuses a version that is newer than this one.
async fn version(db: &Connection) -> Result<i32> {
    let found = db.query("SELECT version FROM counterfoil.schema_version", &[]).await?;
    match column::<i32>(&found)?[..] {
        [version @ 1..=VERSION] => Ok(version),
        [version] if version > VERSION => Err(Code::NewerFormat
            .because("This team's database is that of a newer Counterfoil. Upgrade to use it.")),
        _ => Err(damaged("it names no version")),
    }
}

pub(super) async fn require_current(db: &Connection, server: &Server) -> Result<()> {
    if version(db).await? == VERSION {
        return Ok(());
    }
    let url = server.address(Some("OWNER"));
    Err(Code::OlderFormat.because(format!(
        "This team's database is that of an earlier Counterfoil. Its owner brings it up to date \
         with `counterfoil team upgrade --url {url}`."
    )))
}

impl Postgres {
    /// In one transaction, so a failure leaves the team as it was.
    pub async fn upgrade(server: &Server, owner: &Login) -> Result<Upgraded> {
        let db = Connection::open_for_bulk(server, owner).await?;
        db.script("BEGIN ISOLATION LEVEL READ COMMITTED").await?;
        act_as_owner(&db).await?;
        // Commits under way end first, and later ones find the new version.
        db.script("SELECT pg_advisory_xact_lock(hashtext('counterfoil workspace'), 0)").await?;
        let from = version(&db).await?;
        if from < VERSION {
            migrate(&db, from).await?;
        }
        db.script("COMMIT").await?;
        Ok(Upgraded { from, to: VERSION })
    }
}

/// A function runs with its owner's rights, so a superuser must not come to own one.
async fn act_as_owner(db: &Connection) -> Result<()> {
    let sql = "SELECT pg_get_userbyid(nspowner)::text, pg_has_role(nspowner, 'MEMBER')
               FROM pg_namespace WHERE nspname = 'counterfoil'";
    let row = db.query(sql, &[]).await?.pop().ok_or_else(no_team)?;
    let owner = get::<&str>(&row, 0)?;
    if !get::<bool>(&row, 1)? {
        return Err(Code::Forbidden.because(format!(
            "Only {owner}, who made the team, can upgrade it. Name that user in the address."
        )));
    }
    db.query("SELECT set_config('role', $1, true)", &[&owner]).await.map(drop)
}
