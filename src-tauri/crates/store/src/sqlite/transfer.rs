//! Whole tables, to and from a team's database.

use counterfoil_facts::Result;
use rusqlite::types::{Value as Cell, ValueRef};
use rusqlite::{Connection, params_from_iter};
use serde_json::{Map, Value};
use tokio::sync::mpsc;

use super::failure::Failure;
use super::packing::{Digits, Json};
use super::{Sqlite, connect};

/// Every table, with the columns that both stores have.
pub(crate) const TABLES: [(&str, &str); 9] = [
    (
        "events",
        "stream, seq, kind, actor, at, format, permanent, permanent_salt, erasable, erasable_salt, \
         erasable_digest, hash",
    ),
    ("documents", "digest, json"),
    ("credentials", "person, hash"),
    (
        "cases",
        "number, id, seq, state, attention, assignee, heard, resume, json, opened, summary, for_worker",
    ),
    ("marks", "key, json"),
    ("case_search", "rowid, text"),
    ("customer_keys", "key, case_id"),
    ("sources", "key, case_id"),
    ("writes", "id, case_id, payment, state, urgency, proposed_at, due, revision, json"),
];
/// The columns whose packed cells are not JSON.
const DIGITS: [&str; 4] = ["permanent_salt", "erasable_salt", "erasable_digest", "hash"];
pub(crate) const ROWS_AT_ONCE: usize = 1000;

type Page = Vec<Map<String, Value>>;

impl Sqlite {
    /// A table's rows, a page at a time.
    pub(crate) fn pages(
        &self,
        table: &'static str,
        columns: &'static str,
    ) -> Result<mpsc::Receiver<Result<Page>>> {
        let path = self.path.clone();
        let db = connect(&path).map_err(|fault| Failure::from(fault).explain(&path))?;
        let (pages, receiver) = mpsc::channel(1);
        tokio::task::spawn_blocking(move || {
            if let Err(failure) = read(&db, table, columns, &pages) {
                let _ = pages.blocking_send(Err(failure.explain(&path)));
            }
        });
        Ok(receiver)
    }

    pub(crate) async fn insert(
        &self,
        table: &'static str,
        columns: &'static str,
        rows: Page,
    ) -> Result<()> {
        let places = columns.split(", ").map(|_| "?").collect::<Vec<_>>().join(", ");
        let sql = format!("INSERT INTO {table} ({columns}) VALUES ({places})");
        self.with(&self.writer, move |db| {
            let tx = db.transaction()?;
            for mut row in rows {
                let cells = columns.split(", ").map(|column| match row.remove(column) {
                    Some(Value::String(text)) => Cell::Text(text),
                    other => other.and_then(|it| it.as_i64()).into(),
                });
                tx.prepare_cached(&sql)?.execute(params_from_iter(cells))?;
            }
            Ok(tx.commit()?)
        })
        .await
    }

    /// Moves everything out of the write-ahead log, so that the file stands alone.
    pub(crate) async fn settle(&self) -> Result<()> {
        let sql = "PRAGMA wal_checkpoint(TRUNCATE)";
        self.with(&self.writer, |db| Ok(db.query_one(sql, [], |_| Ok(()))?)).await
    }
}

fn read(
    db: &Connection,
    table: &str,
    columns: &str,
    pages: &mpsc::Sender<Result<Page>>,
) -> Result<(), Failure> {
    let mut statement = db.prepare(&format!("SELECT {columns} FROM {table}"))?;
    let mut rows = statement.query_map([], |row| {
        let cell = |(place, column): (usize, &str)| {
            let value = match row.get_ref(place)? {
                ValueRef::Null => Value::Null,
                ValueRef::Integer(number) => number.into(),
                _ if DIGITS.contains(&column) => row.get::<_, Digits>(place)?.0.into(),
                _ => row.get::<_, Json>(place)?.0.into(),
            };
            Ok((column.to_owned(), value))
        };
        columns.split(", ").enumerate().map(cell).collect::<rusqlite::Result<Map<_, _>>>()
    })?;
    loop {
        let page: Page = rows.by_ref().take(ROWS_AT_ONCE).collect::<rusqlite::Result<_>>()?;
        if page.is_empty() || pages.blocking_send(Ok(page)).is_err() {
            return Ok(());
        }
    }
}
