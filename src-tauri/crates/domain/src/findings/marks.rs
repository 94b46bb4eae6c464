//! What identifies a payment's purchase, and an index that finds its likely twins.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::LazyLock;

use regex::Regex;

use crate::evidence::{Payment, PaymentStatus};
use crate::{PaymentId, Time};

/// How many payments on each side of a moment are compared, under each key.
const NEIGHBOURS: usize = 3;

#[expect(clippy::expect_used, reason = "a constant pattern, compiled by every test")]
static ORDER_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let label = "order|ord|invoice|inv|booking|reservation|receipt|reference|ref|bestellung|\
                 rechnung|commande|facture|pedido|factura";
    let number = "[a-z_-]*[0-9][a-z0-9_/-]*";
    Regex::new(&format!(r"(?:(?-u:\b)(?:{label})[ :#._-]*(?:no|nr|number|id)?[ :#.]*|#)({number})"))
        .expect("a valid pattern")
});

/// A payment with its free text made comparable.
pub(super) struct Marked<'a> {
    payment: &'a Payment,
    /// From the metadata, or else from the description.
    pub order_number: Option<String>,
    /// The description's words, in lower case.
    pub words: Option<String>,
}

impl<'a> Marked<'a> {
    pub fn new(payment: &'a Payment) -> Self {
        let description = payment.description.as_deref().map(str::to_lowercase);
        let described = || Some(ORDER_NUMBER.captures(description.as_deref()?)?.get(1)?.as_str());
        let order_number =
            payment.order.as_deref().and_then(bare).or_else(|| described().and_then(bare));
        let words = description.as_deref().map(|text| {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.collect::<Vec<_>>().join(" ")
        });
        Self { payment, order_number, words: words.filter(|words| !words.is_empty()) }
    }

    /// The id settles the order of payments made in the same second.
    pub fn place(&self) -> (Time, &'a PaymentId) {
        (self.payment.created, &self.payment.id)
    }

    /// The figure that the customer sees.
    pub fn charged(&self) -> i64 {
        if self.status.took_money() { self.captured } else { self.amount }
    }

    /// Whether the payment took money or still may.
    pub fn is_live(&self) -> bool {
        use PaymentStatus::{Expired, Failed, Voided};
        !matches!(self.status, Failed | Voided | Expired)
    }

    /// A disputed payment whose disputes could not be read counts as open.
    pub fn dispute_may_be_open(&self) -> bool {
        self.disputes.iter().any(|dispute| dispute.open)
            || (self.status == PaymentStatus::Disputed && self.disputes.is_empty())
    }

    fn keys(&self) -> impl Iterator<Item = Key<'_>> {
        let card = self.card.as_ref();
        [
            self.intent.as_deref().map(Key::Intent),
            self.invoice.as_deref().map(Key::Invoice),
            self.order_number.as_deref().map(Key::Order),
            self.words.as_deref().map(Key::Words),
            card.map(|card| Key::Digits(&card.last4)),
            Some(Key::Any),
        ]
        .into_iter()
        .flatten()
    }
}

impl Deref for Marked<'_> {
    type Target = Payment;

    fn deref(&self) -> &Payment {
        self.payment
    }
}

/// `ORD-1001`, `#1001` and `Order 1001` are one reference.
fn bare(reference: &str) -> Option<String> {
    let lower = reference.to_lowercase();
    let parts = lower.split(|c: char| !c.is_alphanumeric());
    let parts: Vec<_> = parts.filter(|part| !matches!(*part, "" | "order" | "ord")).collect();
    let joined = parts.join("-");
    // Shops fill an empty field with these, and they would make every purchase one order.
    (!matches!(joined.as_str(), "" | "0" | "none" | "null" | "undefined" | "unknown" | "n-a"))
        .then_some(joined)
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Intent(&'a str),
    Invoice(&'a str),
    Order(&'a str),
    Words(&'a str),
    Digits(&'a str),
    Any,
}

/// Bounds the comparisons for each payment, however many share its amount.
pub(super) struct Index<'a> {
    payments: &'a [&'a Marked<'a>],
    positions: HashMap<Key<'a>, Vec<usize>>,
}

impl<'a> Index<'a> {
    /// `payments` is ordered by [`Marked::place`].
    pub fn new(payments: &'a [&'a Marked<'a>]) -> Self {
        let mut positions = HashMap::<_, Vec<_>>::new();
        for (position, payment) in payments.iter().enumerate() {
            for key in payment.keys() {
                positions.entry(key).or_default().push(position);
            }
        }
        Self { payments, positions }
    }

    /// Positions of the payments nearest in time under each of `payment`'s keys, ascending.
    pub fn near(&self, payment: &'a Marked<'a>) -> Vec<usize> {
        let mut near = Vec::new();
        for sharing in payment.keys().filter_map(|key| self.positions.get(&key)) {
            let at = sharing.partition_point(|&each| self.payments[each].place() < payment.place());
            near.extend(
                &sharing[at.saturating_sub(NEIGHBOURS)..sharing.len().min(at + NEIGHBOURS)],
            );
        }
        near.sort_unstable();
        near.dedup();
        near
    }
}
