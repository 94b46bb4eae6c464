//! What identifies a payment's purchase, and an index that finds its likely twins.

use std::collections::HashMap;
use std::ops::Deref;
use std::time::Duration;

use super::orders::{ONE_OCCASION, Order};
use crate::payments::{Billing, Caution, Payment, PaymentStatus, Term};
use crate::time::DAY;
use crate::{PaymentId, Time};

/// How many payments on each side of a moment are compared, under each key.
const NEIGHBOURS: usize = 3;

/// A payment with its free text made comparable.
pub(super) struct Marked<'a> {
    payment: &'a Payment,
    pub order_number: Option<Order>,
    /// The description's words, in lower case.
    pub words: Option<String>,
}

impl<'a> Marked<'a> {
    pub fn new(payment: &'a Payment) -> Self {
        let description = payment.description.as_deref().map(str::to_lowercase);
        let order_number = Order::of(payment);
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

    /// Whether it took money, or is only waiting for a bank to pay.
    pub fn is_billed(&self) -> bool {
        self.status.took_money() || self.status == PaymentStatus::Processing
    }

    /// Whether it settled, and nothing has touched it since.
    pub fn stands_whole(&self) -> bool {
        self.status == PaymentStatus::Settled
            && self.refundable() == self.captured
            && !self.dispute_may_be_open()
    }

    pub fn invoice_unread(&self) -> bool {
        self.billing == Billing::Unread
    }

    /// Whether the customer may have had some of it back in another way than a refund.
    pub fn is_adjusted(&self) -> bool {
        self.billing.bill().is_some_and(|bill| bill.adjusted)
            || self.cautions.contains(&Caution::CreditOnAccount)
    }

    /// The time that its invoice says it paid for.
    pub fn term(&self) -> Option<Term> {
        self.billing.bill()?.term
    }

    /// A disputed payment whose disputes could not be read counts as open.
    pub fn dispute_may_be_open(&self) -> bool {
        self.disputes.iter().any(|dispute| dispute.open)
            || (self.status == PaymentStatus::Disputed && self.disputes.is_empty())
    }

    fn keys(&self) -> impl Iterator<Item = Key<'_>> {
        [
            self.intent.as_deref().map(Key::Intent),
            self.invoice.as_deref().map(Key::Invoice),
            self.order_number.as_ref().map(|order| Key::Order(order.without_prefix())),
            self.words.as_deref().map(Key::Words),
            self.last4().map(Key::Digits),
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

/// A number that is paid on three occasions over this long is a membership's or a pledge's.
const STANDING_AFTER: Duration = DAY.saturating_mul(26);

/// Takes the trust out of numbers that the customer pays again and again. `payments` is in order
/// of time.
pub(super) fn doubt_standing_numbers(payments: &mut [Marked<'_>]) {
    let mut occasions = HashMap::<String, Vec<Time>>::new();
    for payment in payments.iter().filter(|payment| payment.status.took_money()) {
        let Some(order) = &payment.order_number else { continue };
        let times = occasions.entry(order.number.clone()).or_default();
        if times.last().is_none_or(|last| payment.created.since(*last) > ONE_OCCASION) {
            times.push(payment.created);
        }
    }
    for order in payments.iter_mut().filter_map(|payment| payment.order_number.as_mut()) {
        if let Some([first, _, .., last]) = occasions.get(&order.number).map(Vec::as_slice) {
            order.firm &= last.since(*first) < STANDING_AFTER;
        }
    }
}
