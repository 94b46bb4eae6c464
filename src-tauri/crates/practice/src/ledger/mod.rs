//! The practice ledger: a stateful Stripe-compatible server on loopback.
//!
//! Everything but the request log is in its file, so any number of processes serve it alike.

mod answer;
mod billing;
mod book;
mod cancellations;
mod import;
mod imported;
mod keys;
mod payments;
mod reads;
mod seed;
mod server;
mod subscriptions;
mod timers;
mod writes;

use std::path::Path;
use std::time::Duration;

use counterfoil_facts::payments::{Payment, RefundStatus};
use counterfoil_facts::{PaymentId, RefundId, Result, Time, WriteId, text};
use serde::Serialize;

use self::answer::Outcome;
use self::book::{Book, Kind};
use crate::ledger_file::LedgerFile;

pub use crate::fault::Fault;
pub use crate::ledger_file::Served;
pub use import::LedgerImport;
pub use server::Server;
pub(crate) use server::hang_up;
pub use subscriptions::LedgerCancellation;

/// Any other test key is accepted too.
pub const KEY: &str = "sk_test_practice";
/// It is refused every write.
pub const READ_ONLY_KEY: &str = "rk_test_readonly";
/// It is refused writes to subscriptions and invoices.
pub const PAYMENTS_ONLY_KEY: &str = "rk_test_paymentsonly";

#[derive(Clone, Debug)]
pub struct Ledger {
    file: LedgerFile,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LedgerRefund {
    pub id: RefundId,
    pub payment: PaymentId,
    pub amount: i64,
    pub status: RefundStatus,
    pub write: Option<WriteId>,
}

/// How a payment can be found from the address that it was billed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// Its customer record has the address, or else its Checkout Session.
    ByAddress,
    /// Only the charge has it, as when a shop has a payment form of its own.
    OnTheCharge,
}

impl Ledger {
    /// Creates the file if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { file: LedgerFile::open(path, &book::STEPS)? })
    }

    /// A payment that the ledger already has is left as it is.
    pub fn add(&self, payments: &[Payment]) -> Result<()> {
        self.add_as(Listing::ByAddress, payments)
    }

    pub fn add_as(&self, listing: Listing, payments: &[Payment]) -> Result<()> {
        Ok(self.change(|book| payments.iter().try_for_each(|it| seed::add(book, it, listing)))?)
    }

    /// Every refund of money taken, those that came with `add` included, oldest first.
    pub fn refunds(&self) -> Result<Vec<LedgerRefund>> {
        self.catch_up()?;
        let refunds = self.look(|book| book.all(Kind::Refund))?;
        let listed = refunds.iter().filter(|refund| refund["description"] != seed::RELEASE);
        let listed = listed.map(|refund| LedgerRefund {
            id: book::word(&refund["id"]).into(),
            payment: book::word(&refund["charge"]).into(),
            amount: book::figure(&refund["amount"]),
            status: serde_json::from_value(refund["status"].clone())
                .unwrap_or(RefundStatus::Unknown),
            write: refund["metadata"][seed::WRITE_KEY].as_str().map(Into::into),
        });
        Ok(listed.collect())
    }

    /// The holds that were released by a request, in order.
    pub fn voids(&self) -> Result<Vec<PaymentId>> {
        Ok(self.look(|book| {
            let mut voids = book.db.prepare("SELECT payment FROM voids ORDER BY rowid")?;
            let voids = voids.query_map([], |row| row.get::<_, String>(0).map(Into::into))?;
            Ok(voids.collect::<Result<_, _>>()?)
        })?)
    }

    /// A refund made by someone else, so with no write id.
    pub fn refund_in_dashboard(&self, payment: &PaymentId, amount: i64) -> Result<RefundId> {
        if amount <= 0 {
            return Err(answer::Answer::invalid("amount").into());
        }
        let params = [("charge", payment.to_string()), ("amount", amount.to_string())];
        let params = params.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let refund = self.change(|book| payments::refund(book, &params, false))?;
        Ok(book::word(&refund["id"]).into())
    }

    /// The customer's bank disputes the payment now.
    pub fn open_dispute(&self, payment: &PaymentId) -> Result<()> {
        Ok(self.change(|book| {
            let mut charge = book.get(Kind::Charge, payment.as_str(), 404)?;
            let mut dispute = serde_json::json!({
                "id": book::new_id("dp"), "created": book.now()?.seconds(), "charge": payment,
                "amount": charge["amount"], "status": "needs_response",
            });
            charge["disputed"] = true.into();
            book.put(Kind::Charge, &mut charge)?;
            book.put(Kind::Dispute, &mut dispute)
        })?)
    }

    pub fn set_refund_status(&self, id: &RefundId, status: RefundStatus) -> Result<()> {
        Ok(self.change(|book| payments::restate(book, id.as_str(), &text::name_of(&status)))?)
    }

    /// Carries out the oldest write that waits for Stripe's own approval and has not lapsed.
    pub fn approve_pending(&self) -> Result<()> {
        Ok(self.change(writes::approve)?)
    }

    /// Drops every idempotency key, as Stripe may after a day.
    pub fn forget_keys(&self) -> Result<()> {
        self.file.execute("DELETE FROM keys", [])
    }

    pub fn now(&self) -> Result<Time> {
        Ok(self.look(|book| book.now())?)
    }

    /// Moves the ledger's clock forward: its Date header, its keys' ages, and whatever comes due.
    pub fn shift_clock(&self, ahead: Duration) -> Result<()> {
        let millis = Time::default().plus(ahead).millis();
        self.file.execute("UPDATE clock SET ahead_ms = ahead_ms + ?", [millis])
    }

    /// For the next `times` requests that it matches. Faults are taken in the order injected.
    pub fn inject(&self, fault: Fault, times: u32) -> Result<()> {
        self.file.inject(fault, Some(times))
    }

    pub fn inject_until_healed(&self, fault: Fault) -> Result<()> {
        self.file.inject(fault, None)
    }

    /// Removes every fault. A 500 that is stored under a key stays.
    pub fn heal(&self) -> Result<()> {
        self.file.heal()
    }

    /// The latest requests to this ledger and its clones, oldest first.
    pub fn requests(&self) -> Vec<Served> {
        self.file.requests()
    }

    fn look<T>(&self, work: impl FnOnce(Book<'_>) -> Outcome<T>) -> Outcome<T> {
        self.file.look(|db| work(Book { db }))
    }

    fn change<T>(&self, work: impl FnOnce(Book<'_>) -> Outcome<T>) -> Outcome<T> {
        self.file.change(|db| work(Book { db }))
    }
}
