//! Loads a payments export: all of it in one transaction, or none of it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use counterfoil_facts::payments::PaymentStatus;
use counterfoil_facts::{Error, Result, Time};
use counterfoil_intake::{Export, ImportChoices, Row};
use counterfoil_ports::Skipped;
use rusqlite::{Connection, OptionalExtension, Statement, TransactionBehavior, params};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::answer::Answer;
use super::imported::status_code;
use super::{Ledger, seed};

const MOST_LISTED: usize = 10_000;

/// Built after the first import's rows are in, which is several times quicker than row by row.
const INDEXES: &str = "
    CREATE INDEX IF NOT EXISTS imported_by_time ON imported (created, id);
    CREATE INDEX IF NOT EXISTS imported_by_customer ON imported (customer, email)
        WHERE customer IS NOT NULL;
    CREATE INDEX IF NOT EXISTS imported_by_email ON imported (email) WHERE email IS NOT NULL;
    CREATE INDEX IF NOT EXISTS imported_by_intent ON imported (payment_intent)
        WHERE payment_intent IS NOT NULL;
    CREATE INDEX IF NOT EXISTS imported_by_invoice ON imported (invoice) WHERE invoice IS NOT NULL";

/// A customer record has one address: the latest that the rows give.
const ONE_ADDRESS: &str = "
    WITH mixed AS MATERIALIZED (
        SELECT customer FROM imported WHERE customer IS NOT NULL GROUP BY customer
        HAVING count(email) NOT IN (0, count(*)) OR min(email) <> max(email)
    ), latest AS MATERIALIZED (
        SELECT customer, email, max(created) FROM imported
        WHERE customer IN mixed AND +email IS NOT NULL GROUP BY customer
    )
    UPDATE imported SET email = latest.email FROM latest WHERE imported.customer = latest.customer";

/// Only forwards, so that an older export undoes nothing.
const ADVANCE: &str = "
    UPDATE imported SET
        status = iif(status IN (?7, ?8, ?9) OR ?5 IS NOT NULL, ?2, status),
        refunded_at = iif(?3 > refunded, ?4, refunded_at), refunded = max(refunded, ?3),
        dispute = coalesce(?5, dispute), disputed = coalesce(?6, disputed)
    WHERE id = ?1 AND (
        ?3 > refunded
        OR status IN (?7, ?8, ?9) AND ?2 NOT IN (?7, ?8, ?9)
        OR ?5 IS NOT NULL AND dispute IS NULL
        OR ?5 IN ('won', 'lost', 'warning_closed') AND dispute NOT IN ('won', 'lost', 'warning_closed')
    )";

/// For a row that was first imported without these columns.
const RELABEL: &str = "
    UPDATE imported SET
        order_ref = coalesce(?2, nullif(order_ref, ?3)), reference = ?3, metadata = ?4,
        payment_intent = coalesce(payment_intent, ?5)
    WHERE id = ?1 AND reference IS NULL AND metadata IS NULL AND coalesce(?3, ?4) IS NOT NULL";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct LedgerImport {
    /// Those that are new to the ledger.
    pub payments: u64,
    /// The first 10,000.
    pub skipped: Vec<Skipped>,
    pub skipped_count: u64,
    /// Those that the ledger already had.
    pub known: u64,
    /// Those of `known` that have been refunded, disputed or completed since.
    pub updated: u64,
    /// When the file's first and last payment were made.
    pub first: Option<Time>,
    pub last: Option<Time>,
    pub notes: Vec<String>,
}

fn stored(fault: rusqlite::Error) -> Error {
    Answer::from(fault).into()
}

impl Ledger {
    /// It blocks until the whole file is in.
    pub fn import(&self, path: &Path, choices: &ImportChoices) -> Result<LedgerImport> {
        let mut export = Export::open(path, choices)?;
        let mut db = self.file.lock();
        // Room for the index of a million ids, in whatever order they come.
        db.pragma_update(None, "cache_size", -56 * 1024).map_err(stored)?;
        let loaded = load(&mut db, &mut export);
        // The log has grown to the size of the import. A reader may keep it from shrinking.
        let _ = db.execute_batch("PRAGMA cache_size = -2000; PRAGMA wal_checkpoint(TRUNCATE)");
        loaded
    }
}

fn load(db: &mut Connection, export: &mut Export) -> Result<LedgerImport> {
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate).map_err(stored)?;
    let mut loader = Loader::new(&db).map_err(stored)?;
    while let Some(row) = export.next_row()? {
        match row {
            Ok(row) => loader.take(&row).map_err(stored)?,
            Err(skipped) => loader.skip(skipped),
        }
    }
    let mut report = std::mem::take(&mut loader.report);
    let first_import = loader.earlier == 0;
    drop(loader);
    report.notes = export.notes();
    if report.payments > 0 {
        db.execute_batch(INDEXES).and_then(|()| db.execute_batch(ONE_ADDRESS)).map_err(stored)?;
        report.notes.extend(first_import.then(|| {
            "From now on a sweep covers imported payments only. The sample cases keep theirs."
                .into()
        }));
    }
    db.commit().map_err(stored)?;
    Ok(report)
}

struct Loader<'a> {
    insert: Statement<'a>,
    find: Statement<'a>,
    advance: Statement<'a>,
    relabel: Statement<'a>,
    /// The last row of earlier imports.
    earlier: i64,
    /// The samples, and the payments that have been refunded here.
    own: HashSet<String>,
    report: LedgerImport,
}

impl<'a> Loader<'a> {
    fn new(db: &'a Connection) -> rusqlite::Result<Self> {
        let mut own = db.prepare("SELECT id FROM objects WHERE kind = 'charge'")?;
        let values = ["?"; 25].join(",");
        Ok(Self {
            insert: db.prepare(&format!("INSERT OR IGNORE INTO imported VALUES ({values})"))?,
            find: db.prepare("SELECT rowid FROM imported WHERE id = ?")?,
            advance: db.prepare(ADVANCE)?,
            relabel: db.prepare(RELABEL)?,
            earlier: db
                .query_row("SELECT coalesce(max(rowid), 0) FROM imported", [], |it| it.get(0))?,
            own: own.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?,
            report: LedgerImport::default(),
        })
    }

    fn skip(&mut self, skipped: Skipped) {
        self.report.skipped_count += 1;
        if self.report.skipped.len() < MOST_LISTED {
            self.report.skipped.push(skipped);
        }
    }

    fn take(&mut self, row: &Row<'_>) -> rusqlite::Result<()> {
        use PaymentStatus::{Authorized, Processing, Unknown};
        let report = &mut self.report;
        report.first = Some(report.first.map_or(row.created, |first| first.min(row.created)));
        report.last = report.last.max(Some(row.created));
        if self.own.contains(row.id) {
            report.known += 1;
            return Ok(());
        }
        let status = status_code(row.status);
        let refunded_at = row.refunded_at.map(Time::seconds);
        let (dispute, disputed) = row.dispute.as_ref().map(|it| (&it.0, it.1)).unzip();
        let guest = row.customer.is_none() && row.email.is_some();
        let needs_intent =
            guest || row.invoice.or(row.reference).is_some() || row.status == Authorized;
        let made_up = (row.intent.is_none() && needs_intent).then(|| seed::id_from("pi", row.id));
        let intent = row.intent.or(made_up.as_deref());
        let metadata: BTreeMap<_, _> = row.metadata.iter().copied().collect();
        let metadata = (!metadata.is_empty()).then(|| Value::from_iter(metadata).to_string());
        #[rustfmt::skip]
        let added = self.insert.execute(params![
            row.id, row.created.seconds(), row.money.amount, row.money.currency.as_str(), status,
            row.refunded, refunded_at, dispute, disputed, row.customer,
            row.email.as_ref().map(|address| address.normalised()),
            intent, row.invoice, row.order, row.description,
            row.statement, row.decline, row.method, row.card_id, row.brand, row.last4,
            row.fingerprint, row.wallet, row.reference, metadata,
        ])?;
        if added == 1 {
            report.payments += 1;
        } else if self.find.query_row([row.id], |it| it.get(0)).optional()? > Some(self.earlier) {
            let reason = format!("An earlier row has the same id, {}.", row.id);
            self.skip(Skipped { file: row.file.into(), line: row.line, reason });
        } else {
            let [a, b, c] = [Authorized, Processing, Unknown].map(status_code);
            let state = (row.id, status, row.refunded, refunded_at, dispute, disputed, a, b, c);
            self.relabel.execute((row.id, row.order, row.reference, metadata, intent))?;
            report.known += 1;
            report.updated += self.advance.execute(state)? as u64;
        }
        Ok(())
    }
}
