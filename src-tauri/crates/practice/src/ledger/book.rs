//! The ledger's file: Stripe's objects, stored and found.

use std::cmp::Reverse;
use std::collections::HashSet;

use counterfoil_facts::Time;
use rusqlite::types::Value as Sql;
use rusqlite::{Connection, params_from_iter};
use serde_json::{Value, json};

use super::answer::{Answer, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Approval,
    Charge,
    Customer,
    Dispute,
    Intent,
    Invoice,
    InvoicePayment,
    Refund,
    Session,
    Subscription,
    /// The ledger's own note of something that is to happen by itself.
    Timer,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Approval => "approval_request",
            Self::Charge => "charge",
            Self::Customer => "customer",
            Self::Dispute => "dispute",
            Self::Intent => "payment_intent",
            Self::Invoice => "invoice",
            Self::InvoicePayment => "invoice_payment",
            Self::Refund => "refund",
            Self::Session => "checkout.session",
            Self::Subscription => "subscription",
            Self::Timer => "timer",
        }
    }
}

/// A condition with one `?`, and its value.
pub(super) type Filter = (&'static str, Sql);

pub(super) fn equal(condition: &'static str, value: &str) -> Filter {
    (condition, Sql::Text(value.to_owned()))
}

pub(super) fn billed_by(subscription: &str) -> Filter {
    equal("body ->> '$.parent.subscription_details.subscription' = ?", subscription)
}

/// The end of a query: which objects, newest first, and how many.
pub(super) struct Selection {
    pub sql: String,
    pub values: Vec<Sql>,
}

impl Selection {
    pub fn new(filters: Vec<Filter>, after: Option<&Value>, limit: u32) -> Self {
        let (mut conditions, mut values): (Vec<_>, Vec<_>) = filters.into_iter().unzip();
        if let Some(after) = after {
            // First, since SQLite seeks by the first of two upper bounds.
            conditions.insert(0, "(created, id) < (?, ?)");
            let place = [figure(&after["created"]).into(), word(&after["id"]).to_owned().into()];
            values.splice(0..0, place);
        }
        values.push(limit.into());
        conditions.push("1");
        let conditions = conditions.join(" AND ");
        Self { sql: format!("WHERE {conditions} ORDER BY created DESC, id DESC LIMIT ?"), values }
    }
}

pub(super) const STEPS: [&str; 4] = [
    include_str!("schema.sql"),
    include_str!("imported.sql"),
    include_str!("references.sql"),
    include_str!("noted.sql"),
];

/// The file, inside one transaction.
#[derive(Clone, Copy)]
pub(super) struct Book<'a> {
    pub db: &'a Connection,
}

impl Book<'_> {
    pub fn now(self) -> Outcome<Time> {
        let mut clock = self.db.prepare_cached("SELECT ahead_ms FROM clock")?;
        let ahead: i64 = clock.query_row([], |row| row.get(0))?;
        Ok(Time::from_millis(jiff::Timestamp::now().as_millisecond().saturating_add(ahead)))
    }

    pub fn put(self, kind: Kind, object: &mut Value) -> Outcome<()> {
        object["object"] = kind.name().into();
        let either = |name: &str, within: &str| {
            object[name].as_str().or_else(|| object[within][name].as_str())
        };
        let mut put = self.db.prepare_cached("REPLACE INTO objects VALUES (?,?,?,?,?,?,?,?,?)")?;
        put.execute((
            kind.name(),
            word(&object["id"]),
            figure(&object["created"]),
            object["customer"].as_str(),
            either("payment_intent", "payment"),
            object["charge"].as_str(),
            either("email", "customer_details").map(str::to_lowercase),
            object["payment_method_details"]["card"]["last4"].as_str(),
            serde_json::to_string(object)?,
        ))?;
        Ok(())
    }

    pub fn remove(self, kind: Kind, id: &str) -> Outcome<()> {
        self.db.execute("DELETE FROM objects WHERE kind = ? AND id = ?", (kind.name(), id))?;
        Ok(())
    }

    /// Has the object looked at again once the ledger's clock reaches `at`, in Unix seconds.
    pub fn set_timer(self, kind: Kind, id: &str, at: i64) -> Outcome<()> {
        self.put(Kind::Timer, &mut json!({"id": id, "created": at, "of": kind.name()}))
    }

    pub fn has(self, kind: Kind, id: &str) -> Outcome<bool> {
        Ok(self.find(kind, id)?.is_some())
    }

    /// `status` is 404 for an id in a path, and 400 for one in a parameter.
    pub fn get(self, kind: Kind, id: &str, status: u16) -> Outcome<Value> {
        self.find(kind, id)?.ok_or_else(|| Answer::missing(status, kind.name(), id))
    }

    fn find(self, kind: Kind, id: &str) -> Outcome<Option<Value>> {
        match self.stored(kind, id)? {
            None if self.has_imports()? => self.imported_one(kind, id),
            stored => Ok(stored),
        }
    }

    /// Leaving out what only an imported row stands for.
    pub fn stored(self, kind: Kind, id: &str) -> Outcome<Option<Value>> {
        Ok(self
            .query("SELECT body FROM objects WHERE kind = ? AND id = ?", (kind.name(), id))?
            .pop())
    }

    /// Oldest first.
    pub fn all(self, kind: Kind) -> Outcome<Vec<Value>> {
        self.query("SELECT body FROM objects WHERE kind = ? ORDER BY created, id", [kind.name()])
    }

    pub fn of_charge(self, kind: Kind, charge: &Value) -> Outcome<Vec<Value>> {
        self.newest(kind, vec![equal("charge = ?", word(&charge["id"]))], None, u32::MAX)
    }

    pub fn newest(
        self,
        kind: Kind,
        filters: Vec<Filter>,
        after: Option<&Value>,
        limit: u32,
    ) -> Outcome<Vec<Value>> {
        let mut found = self.newest_stored(kind, filters.clone(), after, limit)?;
        if self.has_imports()? {
            found.extend(self.imported(kind, &Selection::new(filters, after, limit))?);
            let mut seen = HashSet::new();
            found.retain(|object| seen.insert(word(&object["id"]).to_owned()));
            found.sort_by_cached_key(|it| {
                Reverse((figure(&it["created"]), word(&it["id"]).to_owned()))
            });
            found.truncate(limit as usize);
        }
        Ok(found)
    }

    pub fn newest_stored(
        self,
        kind: Kind,
        mut filters: Vec<Filter>,
        after: Option<&Value>,
        limit: u32,
    ) -> Outcome<Vec<Value>> {
        filters.push(equal("kind = ?", kind.name()));
        let Selection { sql, values } = Selection::new(filters, after, limit);
        self.query(&format!("SELECT body FROM objects {sql}"), params_from_iter(values))
    }

    /// The stored ones whose metadata has any of these keys with its value, in lowercase.
    pub fn charges_with(
        self,
        notes: &[[String; 2]],
        after: Option<&Value>,
        limit: u32,
    ) -> Outcome<Vec<Value>> {
        let Selection { sql, mut values } = Selection::new(Vec::new(), after, limit);
        values.insert(0, json!(notes).to_string().into());
        // The order of the joins keeps SQLite from walking through every charge by its time.
        let sql = format!(
            "SELECT body FROM (
                 SELECT DISTINCT objects.id, created, body FROM json_each(?) AS wanted
                 CROSS JOIN noted ON noted.key = wanted.value ->> 0 AND noted.value = wanted.value ->> 1
                 CROSS JOIN objects ON kind = 'charge' AND objects.id = noted.charge
             ) {sql}"
        );
        self.query(&sql, params_from_iter(values))
    }

    fn query(self, sql: &str, params: impl rusqlite::Params) -> Outcome<Vec<Value>> {
        let mut statement = self.db.prepare_cached(sql)?;
        let bodies = statement.query_map(params, |row| row.get::<_, String>(0))?;
        bodies.map(|body| Ok(serde_json::from_str(&body?)?)).collect()
    }
}

/// Later ids sort later, which keeps objects of one second in order.
pub(super) fn new_id(prefix: &str) -> String {
    let random: String = std::iter::repeat_with(fastrand::alphanumeric).take(10).collect();
    format!("{prefix}_{:014x}{random}", jiff::Timestamp::now().as_microsecond())
}

pub(super) fn word(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn figure(value: &Value) -> i64 {
    value.as_i64().unwrap_or(0)
}
