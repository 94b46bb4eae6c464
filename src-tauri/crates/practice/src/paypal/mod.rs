//! The practice ledger's PayPal side: a stateful PayPal-compatible server on loopback.
//!
//! Everything but the request log is in its file, so any number of processes serve it alike.

mod answer;
mod book;
mod reads;
mod rows;
mod seed;
mod server;
mod shapes;
mod spelling;
mod tokens;
mod writes;

use std::path::Path;
use std::time::Duration;

use counterfoil_facts::payments::{Dispute, Payment, PaymentStatus, RefundStatus, Subscription};
use counterfoil_facts::{Email, PaymentId, RefundId, Result, Subject, Time};

use self::answer::{Answer, Outcome};
use self::book::Book;
use crate::ledger::{self, Fault, LedgerRefund, Served};
use crate::ledger_file::LedgerFile;

pub use seed::{PAID_TWICE, paid_twice, payment};
pub use spelling::{INVOICE_PREFIX, id};
pub use tokens::{CLIENT_ID, SECRET};

/// Its name in a practice home.
pub const FILE: &str = "paypal.db";

#[derive(Clone, Debug)]
pub struct Ledger {
    file: LedgerFile,
}

impl Ledger {
    /// Creates the file if there is none. One that is made so never gets the seed.
    pub fn open(path: &Path) -> Result<Self> {
        let ledger = Self::connect(path)?;
        if ledger.is_new()? {
            ledger.set("begun", 1)?;
        }
        Ok(ledger)
    }

    /// A new file gets the seed, and `stripe` then gets the card payment of [`PAID_TWICE`].
    pub fn open_seeded(path: &Path, stripe: &ledger::Ledger) -> Result<Self> {
        let ledger = Self::connect(path)?;
        if ledger.is_new()? {
            let now = ledger.now()?;
            let [by_card, with_paypal] = paid_twice(now)?;
            stripe.add(&[by_card])?;
            ledger.add(&[vec![with_paypal], seed::bystanders(now)?].concat())?;
            ledger.set("begun", 1)?;
        }
        Ok(ledger)
    }

    /// A payment that the ledger already has is left as it is. Of each, [`payment`] makes the ids.
    ///
    /// - With no `intent` it has no order, as with a subscription's payment.
    /// - `also_known_as` is the hold that it was captured from.
    /// - `order_is_shared` puts [`INVOICE_PREFIX`] before its order.
    /// - `Caution::ListedOnly` hides it from all but the search.
    /// - `Caution::RefundsUnlisted` leaves its refunds out of its order.
    pub fn add(&self, payments: &[Payment]) -> Result<()> {
        Ok(self.change(|book| payments.iter().try_for_each(|payment| book.add(payment)))?)
    }

    /// The shop takes the money. Returns the capture's id.
    pub fn capture(&self, hold: &PaymentId) -> Result<PaymentId> {
        Ok(self.change(|book| {
            let held = book.hold(hold.as_str())?;
            if held.status != PaymentStatus::Authorized {
                return Err(Answer::refusal("AUTHORIZATION_ALREADY_CAPTURED"));
            }
            let capture = Payment {
                id: spelling::new_id().into(),
                also_known_as: Some(hold.clone()),
                status: PaymentStatus::Settled,
                captured: held.amount,
                ..held
            };
            book.remove(hold.as_str())?;
            book.put(&capture)?;
            Ok(capture.id)
        })?)
    }

    /// Takes the place of one with the same id.
    pub fn put_dispute(&self, payment: &PaymentId, dispute: &Dispute) -> Result<()> {
        Ok(self.change(|book| {
            let mut payment = book.capture(payment.as_str())?;
            payment.disputes.retain(|known| known.id != dispute.id);
            payment.disputes.push(dispute.clone());
            book.put(&payment)
        })?)
    }

    /// A lookup finds it through a payment that names it. Its id begins `I-`.
    pub fn put_subscription(&self, subscriber: &Email, subscription: &Subscription) -> Result<()> {
        Ok(self.change(|book| book.put_subscription(subscriber, subscription))?)
    }

    /// A cancellation by someone else, so with no write id.
    pub fn cancel_in_dashboard(&self, subscription: &str) -> Result<()> {
        Ok(self.change(|book| writes::cancel(book, subscription, None))?)
    }

    /// A refund by someone else, so with no write id.
    pub fn refund_in_dashboard(&self, payment: &PaymentId, amount: i64) -> Result<RefundId> {
        Ok(self.change(|book| {
            let mut payment = book.payment(payment.as_str())?;
            Ok(writes::refund(book, &mut payment, amount, RefundStatus::Succeeded, None)?.id)
        })?)
    }

    pub fn set_refund_status(&self, id: &RefundId, status: RefundStatus) -> Result<()> {
        Ok(self.change(|book| {
            let mut payment = book.named(id.as_str())?.pop().ok_or_else(Answer::missing)?;
            let refund = payment.refunds.iter_mut().find(|refund| refund.id == *id);
            refund.ok_or_else(Answer::missing)?.status = status;
            payment.restate();
            book.put(&payment)
        })?)
    }

    /// Every refund, those that came with `add` included, oldest first.
    pub fn refunds(&self) -> Result<Vec<LedgerRefund>> {
        let payments = self.look(|book| book.payments())?;
        let mut all: Vec<_> =
            payments.iter().flat_map(|of| of.refunds.iter().map(move |it| (of, it))).collect();
        all.sort_by_key(|(_, refund)| refund.created);
        let listed = all.into_iter().map(|(payment, refund)| LedgerRefund {
            id: refund.id.clone(),
            payment: payment.id.clone(),
            amount: refund.amount,
            status: refund.status,
            write: refund.write.clone(),
        });
        Ok(listed.collect())
    }

    /// The holds that were released by a request, in order.
    pub fn voids(&self) -> Result<Vec<PaymentId>> {
        self.changes("void")
    }

    /// The subscriptions that were cancelled by a request, in order.
    pub fn cancellations(&self) -> Result<Vec<Subject>> {
        self.changes("cancel")
    }

    pub fn merchant_id(&self) -> Result<String> {
        Ok(self.look(|book| book.merchant())?)
    }

    pub fn now(&self) -> Result<Time> {
        Ok(self.look(|book| book.now())?)
    }

    /// Moves the ledger's clock forward: its Date header, its search, its tokens and its holds.
    pub fn shift_clock(&self, ahead: Duration) -> Result<()> {
        self.raise("ahead_ms", Time::default().plus(ahead).millis())
    }

    /// How late the search lists a row. It is zero until this is called.
    pub fn set_lag(&self, lag: Duration) -> Result<()> {
        self.set("lag_s", Time::default().plus(lag).seconds())
    }

    /// The most rows for which one search is answered, which is 10,000 at PayPal.
    pub fn set_search_limit(&self, rows: u32) -> Result<()> {
        self.set("most_rows", rows.into())
    }

    /// Every token that has been issued is refused from now on.
    pub fn revoke_tokens(&self) -> Result<()> {
        self.raise("revoked", 1)
    }

    /// Takes a scope such as `payments/refund` from the app.
    pub fn withhold(&self, scope: &str) -> Result<()> {
        self.set(&tokens::withheld(scope), 1)
    }

    pub fn forget_keys(&self) -> Result<()> {
        self.file.execute("DELETE FROM keys", [])
    }

    /// For the next `times` requests that it matches. Faults are taken in the order injected. No
    /// 500 is stored here, and `ApprovalRequired` matches nothing.
    pub fn inject(&self, fault: Fault, times: u32) -> Result<()> {
        self.file.inject(fault, Some(times))
    }

    pub fn inject_until_healed(&self, fault: Fault) -> Result<()> {
        self.file.inject(fault, None)
    }

    /// Removes every fault.
    pub fn heal(&self) -> Result<()> {
        self.file.heal()
    }

    /// The latest requests to this ledger and its clones, oldest first.
    pub fn requests(&self) -> Vec<Served> {
        self.file.requests()
    }

    fn connect(path: &Path) -> Result<Self> {
        Ok(Self { file: LedgerFile::open(path, &[include_str!("schema.sql")])? })
    }

    fn is_new(&self) -> Result<bool> {
        Ok(self.look(|book| book.setting("begun"))? == 0)
    }

    fn changes<T: serde::de::DeserializeOwned>(&self, kind: &str) -> Result<Vec<T>> {
        let sql = "SELECT json_quote(subject) FROM changes WHERE kind = ? ORDER BY rowid";
        Ok(self.look(|book| book.query(sql, [kind]))?)
    }

    fn set(&self, name: &str, value: i64) -> Result<()> {
        Ok(self.change(|book| book.set(name, value))?)
    }

    fn raise(&self, name: &str, by: i64) -> Result<()> {
        Ok(self.change(|book| book.set(name, book.setting(name)?.saturating_add(by)))?)
    }

    fn look<T>(&self, work: impl FnOnce(Book<'_>) -> Outcome<T>) -> Outcome<T> {
        self.file.look(|db| work(Book { db }))
    }

    fn change<T>(&self, work: impl FnOnce(Book<'_>) -> Outcome<T>) -> Outcome<T> {
        self.file.change(|db| work(Book { db }))
    }
}
