//! A row is not a payment: this folds a purchase's rows into one.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use counterfoil_facts::payments::{Caution, Payment, PaymentStatus, Refund, RefundStatus};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{PaymentId, Time};

use crate::row::{Kind, Row, Status};
use crate::{PayPal, ids, payment};

const HOLD_LASTS: Duration = DAY.saturating_mul(29);

/// Each row once.
#[derive(Default)]
pub(crate) struct Rows {
    by_id: BTreeMap<(String, Kind), Row>,
    /// What a row refers to, then its key.
    references: BTreeSet<(String, String, Kind)>,
}

/// A purchase, as far as its rows tell.
#[derive(Clone)]
pub(crate) struct Folded {
    pub payment: Payment,
    pub is_hold: bool,
    /// Of a hold.
    pub captures: Vec<PaymentId>,
    /// Of a payment.
    pub reversals: Vec<String>,
}

impl Rows {
    pub fn add(&mut self, row: Row) {
        let key = (row.id.clone(), row.kind);
        let mut row = row;
        if let Some(known) = self.by_id.get(&key) {
            row.at = row.at.min(known.at);
            row.status = row.status.max(known.status);
            row.payer = row.payer.or_else(|| known.payer.clone());
            row.refers_to = row.refers_to.or_else(|| known.refers_to.clone());
        }
        if let Some(earlier) = row.refers_to.clone().filter(|id| ids::is_transaction(id)) {
            self.references.insert((earlier, row.id.clone(), row.kind));
        }
        self.by_id.insert(key, row);
    }

    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Row> {
        self.by_id.values()
    }

    pub fn retain(&mut self, keep: impl Fn(&Row) -> bool) {
        let Self { by_id, references } = self;
        by_id.retain(|_, row| keep(row));
        references.retain(|(_, id, kind)| by_id.contains_key(&(id.clone(), *kind)));
    }

    /// The row of a payment, or else of a hold.
    pub fn purchase(&self, id: &str) -> Option<&Row> {
        let row = self.get(id, Kind::Payment).or_else(|| self.get(id, Kind::Hold));
        row.filter(|row| !row.is_garbled)
    }

    /// Whether the row is a purchase of its own: not a hold that became a payment of its amount.
    pub fn counts(&self, row: &Row) -> bool {
        let is_captured = || {
            self.get(&row.id, Kind::Payment).is_some()
                || self.about(&row.id, Kind::Payment).any(|it| it.money == row.money)
        };
        !row.is_garbled && (row.kind == Kind::Payment || (row.kind == Kind::Hold && !is_captured()))
    }

    pub fn about<'a>(&'a self, id: &'a str, kind: Kind) -> impl Iterator<Item = &'a Row> {
        let from = (id.to_owned(), String::new(), Kind::Payment);
        let later = self.references.range(from..).take_while(move |(earlier, ..)| earlier == id);
        let rows = later.filter(move |it| it.2 == kind).filter_map(|it| self.get(&it.1, it.2));
        rows.filter(|row| !row.is_garbled)
    }

    pub fn fold(&self, row: &Row, paypal: &PayPal) -> Folded {
        let is_hold = row.kind == Kind::Hold;
        let captures: Vec<PaymentId> =
            self.about(&row.id, Kind::Payment).map(|it| it.id.as_str().into()).collect();
        let reversals: Vec<_> =
            self.about(&row.id, Kind::Reversal).map(|it| it.id.clone()).collect();
        let status = match row.status {
            Status::Denied => PaymentStatus::Failed,
            _ if is_hold => self.status_of_hold(row, paypal.clock.now()),
            Status::Pending => PaymentStatus::Processing,
            Status::Other => PaymentStatus::Unknown,
            Status::Done | Status::PartlyRefunded | Status::Reversed => PaymentStatus::Settled,
        };
        let hold = row.refers_to.as_deref().and_then(|id| self.get(id, Kind::Hold));
        let mut payment = Payment {
            also_known_as: hold.filter(|it| it.id != row.id).map(|it| it.id.as_str().into()),
            hold_expires: is_hold.then(|| row.at.plus(HOLD_LASTS)),
            email: row.payer.clone(),
            subscription: row.subscription().map(Into::into),
            description: row.subject.clone(),
            ..payment::plain(paypal, &row.id, status, row.money, row.at)
        };
        payment::name_order(&mut payment, paypal, row.invoice_id.clone(), row.custom_id.clone());
        if status == PaymentStatus::Settled {
            let refunds = self.about(&row.id, Kind::Refund);
            let refunds = refunds.filter(|it| it.money.currency == row.money.currency);
            payment::set_refunds(&mut payment, refunds.map(refund).collect());
            let adds_up = match row.status {
                Status::Reversed => payment.refundable() == 0,
                Status::PartlyRefunded => payment.refundable() < payment.captured,
                _ => true,
            };
            if !adds_up || !reversals.is_empty() {
                payment.status = PaymentStatus::Unknown;
                payment.cautions.push(Caution::RefundsUnlisted);
            }
        }
        Folded { payment, is_hold, captures, reversals }
    }

    fn status_of_hold(&self, row: &Row, now: Time) -> PaymentStatus {
        let is_voided = row.status == Status::Reversed
            || self.get(&row.id, Kind::Void).is_some()
            || self.about(&row.id, Kind::Void).next().is_some();
        if self.about(&row.id, Kind::Payment).next().is_some() {
            PaymentStatus::Unknown
        } else if is_voided {
            PaymentStatus::Voided
        } else if now >= row.at.plus(HOLD_LASTS) {
            PaymentStatus::Expired
        } else {
            PaymentStatus::Authorized
        }
    }

    fn get(&self, id: &str, kind: Kind) -> Option<&Row> {
        self.by_id.get(&(id.to_owned(), kind))
    }
}

pub(crate) fn refund(row: &Row) -> Refund {
    let status = match row.status {
        Status::Done => RefundStatus::Succeeded,
        Status::Pending => RefundStatus::Pending,
        Status::Denied => RefundStatus::Failed,
        _ => RefundStatus::Unknown,
    };
    Refund {
        write: row.custom_id.as_deref().and_then(ids::write),
        ..Refund::new(row.id.as_str().into(), status, -row.money.amount, row.at)
    }
}
