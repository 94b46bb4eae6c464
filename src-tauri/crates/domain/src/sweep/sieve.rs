//! Finds the few payments of a sweep that are worth comparing, from 24 bytes about each.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use super::Listed;
use crate::Time;
use crate::evidence::PaymentStatus;
use crate::time::DAY;

/// No two payments further apart than this are copies, or overlap as monthly subscriptions.
const NEAR: Duration = DAY.saturating_mul(27);
/// More than this under one customer and amount are compared in runs, to bound memory.
const LARGEST_SET: usize = 10_000;

#[derive(Default)]
pub struct Sieve {
    /// A hash of owner and amount, the time, and where the caller keeps the payment.
    seen: Vec<(u64, Time, u64)>,
}

impl Sieve {
    /// Returns whether the payment can be part of a finding, and so has to be kept at `place`.
    pub fn note(&mut self, Listed { payment, owner }: &Listed, place: u64) -> bool {
        let amount = match payment.status {
            status if status.took_money() => payment.captured,
            PaymentStatus::Authorized => payment.amount,
            _ => return false,
        };
        let Some(owner) = owner else { return false };
        let mut hasher = DefaultHasher::new();
        (owner, payment.currency, amount).hash(&mut hasher);
        self.seen.push((hasher.finish(), payment.created, place));
        true
    }

    /// The places of each set of look-alikes, oldest first. Sets come in the order of their places.
    pub fn look_alikes(mut self) -> Vec<Vec<u64>> {
        self.seen.sort_unstable();
        let sets = self.seen.chunk_by(|a, b| a.0 == b.0).flat_map(|set| set.chunks(LARGEST_SET));
        let near = sets.filter(|set| set.windows(2).any(|two| two[1].1.since(two[0].1) <= NEAR));
        let mut sets: Vec<Vec<u64>> = near.map(|set| set.iter().map(|it| it.2).collect()).collect();
        sets.sort_by_cached_key(|set| set.first().copied());
        sets
    }
}
