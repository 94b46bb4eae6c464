//! The file of the ledger's PayPal side, inside one transaction.

use counterfoil_facts::payments::{Payment, Subscription};
use counterfoil_facts::{Email, Time};
use rusqlite::{Connection, OptionalExtension};
use serde::de::DeserializeOwned;

use super::answer::{Answer, Outcome};
use super::{rows, shapes, spelling};

#[derive(Clone, Copy)]
pub(super) struct Book<'a> {
    pub db: &'a Connection,
}

impl Book<'_> {
    /// Zero until it is set.
    pub fn setting(self, name: &str) -> Outcome<i64> {
        let mut read = self.db.prepare_cached("SELECT value FROM settings WHERE name = ?")?;
        Ok(read.query_row([name], |row| row.get(0)).optional()?.unwrap_or(0))
    }

    pub fn set(self, name: &str, value: i64) -> Outcome<()> {
        self.db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))?;
        Ok(())
    }

    pub fn now(self) -> Outcome<Time> {
        let here = jiff::Timestamp::now().as_millisecond();
        Ok(Time::from_millis(here.saturating_add(self.setting("ahead_ms")?)))
    }

    pub fn merchant(self) -> Outcome<String> {
        Ok(spelling::account_id(&self.setting("merchant")?.to_string()))
    }

    /// A payment that is already there is left as it is.
    pub fn add(self, payment: &Payment) -> Outcome<()> {
        if self.named(payment.id.as_str())?.is_empty() { self.put(payment) } else { Ok(()) }
    }

    pub fn put(self, payment: &Payment) -> Outcome<()> {
        let id = payment.id.as_str();
        self.remove(id)?;
        let body = serde_json::to_string(payment)?;
        self.db.prepare_cached("INSERT INTO payments VALUES (?, ?)")?.execute((id, body))?;
        let refunds = payment.refunds.iter().map(|refund| refund.id.as_str());
        let disputes = payment.disputes.iter().map(|dispute| dispute.id.as_str());
        let own = [Some(id), shapes::order_id(payment), shapes::hold_id(payment)];
        let mut name = self.db.prepare_cached("REPLACE INTO names VALUES (?, ?)")?;
        for other in own.into_iter().flatten().chain(refunds).chain(disputes) {
            name.execute((other, id))?;
        }
        let mut list = self.db.prepare_cached("INSERT INTO listed VALUES (?, ?, ?, ?, ?)")?;
        for row in rows::rows(payment) {
            let body = row.body(payment).to_string();
            list.execute((id, row.at.seconds(), row.code, row.moves_money(), body))?;
        }
        Ok(())
    }

    /// Its names stay, and lead nowhere.
    pub fn remove(self, id: &str) -> Outcome<()> {
        self.db.prepare_cached("DELETE FROM payments WHERE id = ?")?.execute([id])?;
        self.db.prepare_cached("DELETE FROM listed WHERE payment = ?")?.execute([id])?;
        Ok(())
    }

    /// The payments that have this id, or whose order, hold, refund or dispute has it.
    pub fn named(self, id: &str) -> Outcome<Vec<Payment>> {
        let sql = "SELECT body FROM names JOIN payments ON payments.id = names.payment
                   WHERE names.id = ? ORDER BY payments.id";
        self.query(sql, [id])
    }

    pub fn payment(self, id: &str) -> Outcome<Payment> {
        self.named(id)?.into_iter().find(|it| it.id.as_str() == id).ok_or_else(Answer::missing)
    }

    /// The payment that Payments v2 knows as this capture.
    pub fn capture(self, id: &str) -> Outcome<Payment> {
        let is_capture = |it: &Payment| !shapes::is_hold(it) && !shapes::is_listed_only(it);
        Some(self.payment(id)?).filter(is_capture).ok_or_else(Answer::missing)
    }

    /// The hold with this id, or the payment that was captured from it.
    pub fn hold(self, id: &str) -> Outcome<Payment> {
        let is_it = |it: &Payment| shapes::hold_id(it) == Some(id) && !shapes::is_listed_only(it);
        self.named(id)?.into_iter().find(is_it).ok_or_else(Answer::missing)
    }

    pub fn payments(self) -> Outcome<Vec<Payment>> {
        self.query("SELECT body FROM payments ORDER BY id", [])
    }

    pub fn put_subscription(self, subscriber: &Email, subscription: &Subscription) -> Outcome<()> {
        let body = serde_json::to_string(&(subscriber, subscription))?;
        self.db.execute("REPLACE INTO subscriptions VALUES (?, ?)", (&subscription.id, body))?;
        Ok(())
    }

    pub fn subscription(self, id: &str) -> Outcome<(Email, Subscription)> {
        let mut found = self.query("SELECT body FROM subscriptions WHERE id = ?", [id])?;
        found.pop().ok_or_else(Answer::missing)
    }

    pub fn query<T: DeserializeOwned>(
        self,
        sql: &str,
        params: impl rusqlite::Params,
    ) -> Outcome<Vec<T>> {
        let mut statement = self.db.prepare_cached(sql)?;
        let bodies = statement.query_map(params, |row| row.get::<_, String>(0))?;
        bodies.map(|body| Ok(serde_json::from_str(&body?)?)).collect()
    }
}
