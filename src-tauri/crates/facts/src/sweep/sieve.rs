//! Finds the few payments of a sweep that are worth comparing, from 32 bytes about each.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use super::{Listed, Owner};
use crate::Time;
use crate::findings::order_key;
use crate::payments::PaymentStatus;
use crate::time::DAY;

/// Two payments further apart than this are renewals, unless they name one order.
const NEAR: Duration = DAY.saturating_mul(27);
/// More than this under one customer and amount are compared in runs, to bound memory.
const LARGEST_SET: usize = 10_000;

#[derive(Default)]
pub struct Sieve {
    seen: Vec<Seen>,
    /// Hashes of the owners with several subscriptions, whose payments are compared at any price.
    subscribers: HashSet<u64>,
    /// `None` unless an order number names one purchase in all the accounts.
    orders: Option<Vec<Ordered>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ordered {
    /// Of the order number and the amount.
    key: u64,
    /// Its account takes its order numbers from another, whose payments so come first.
    follows: bool,
    /// Its place in `seen`.
    index: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Seen {
    owner: u64,
    amount: u32,
    created: Time,
    /// Where the caller keeps the payment.
    place: u64,
    /// Zero for none.
    order: u32,
}

impl Sieve {
    /// It also brings together what was paid for one order under two addresses.
    pub fn across_accounts() -> Self {
        Self { orders: Some(Vec::new()), ..Self::default() }
    }

    /// Returns whether the payment can be part of a finding, and so has to be kept at `place`.
    pub fn note(&mut self, Listed { payment, owner }: &Listed, place: u64) -> bool {
        let amount = match payment.status {
            status if status.took_money() => payment.captured,
            PaymentStatus::Authorized | PaymentStatus::Processing => payment.amount,
            _ => return false,
        };
        let Some(owner) = owner else { return false };
        if let Some(orders) = &mut self.orders
            && let Some(order) = order_key(payment)
        {
            let key = hash((order, payment.currency, amount));
            orders.push(Ordered { key, follows: payment.order_is_shared, index: self.seen.len() });
        }
        // A clash of these short hashes only makes a set larger.
        self.seen.push(Seen {
            owner: hash(owner),
            amount: hash((payment.currency, amount)) as u32,
            created: payment.created,
            place,
            order: payment.order.as_ref().map_or(0, |order| hash(order) as u32),
        });
        true
    }

    pub fn note_subscriber(&mut self, owner: &Owner) {
        self.subscribers.insert(hash(owner));
    }

    /// The places of each set of look-alikes. Sets come in the order of their places.
    pub fn look_alikes(mut self) -> Vec<Vec<u64>> {
        self.join_by_order();
        self.seen.sort_unstable();
        let together = |a: &Seen, b: &Seen| {
            a.owner == b.owner && (a.amount == b.amount || self.subscribers.contains(&a.owner))
        };
        let alike = |two: &[Seen]| {
            self.subscribers.contains(&two[0].owner)
                || two[1].created.since(two[0].created) <= NEAR
                || (two[0].order != 0 && two[0].order == two[1].order)
        };
        let sets = self.seen.chunk_by(together).flat_map(|set| set.chunks(LARGEST_SET));
        let sets = sets.filter(|set| set.windows(2).any(alike));
        let mut sets: Vec<Vec<u64>> =
            sets.map(|set| set.iter().map(|it| it.place).collect()).collect();
        sets.sort_by_cached_key(|set| set.first().copied());
        sets
    }

    fn join_by_order(&mut self) {
        let mut orders = self.orders.take().unwrap_or_default();
        orders.sort_unstable();
        for same in orders.chunk_by(|a, b| a.key == b.key) {
            let Some(first) = same.first().filter(|first| !first.follows) else { continue };
            let owner = self.seen[first.index].owner;
            for other in same.iter().filter(|other| other.follows) {
                self.seen[other.index].owner = owner;
            }
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
