//! One payment can show under two ids, and is still one payment.

use std::collections::BTreeMap;

use super::Payment;
use crate::PaymentId;

/// The payments that have another id, by that id.
pub struct Aliases<'a>(BTreeMap<&'a PaymentId, Vec<&'a Payment>>);

impl<'a> Aliases<'a> {
    pub fn of(payments: impl IntoIterator<Item = &'a Payment>) -> Self {
        let mut by_alias = BTreeMap::<_, Vec<_>>::new();
        for payment in payments {
            if let Some(alias) = &payment.also_known_as {
                by_alias.entry(alias).or_default().push(payment);
            }
        }
        Self(by_alias)
    }

    /// Whether one of them is this same money.
    pub fn stand_for(&self, payment: &Payment) -> bool {
        let ids = [&payment.id].into_iter().chain(&payment.also_known_as);
        ids.filter_map(|id| self.0.get(id)).flatten().any(|it| it.stands_for(payment))
    }
}
