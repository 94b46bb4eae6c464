//! What has lately happened to an account's payments, read a page at a time.

use std::collections::{BTreeMap, BTreeSet};

use super::Refund;
use crate::{PaymentId, Time};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RefundList {
    /// Whoever made them. A list that was cut short lacks the oldest.
    pub refunds: BTreeMap<PaymentId, Vec<Refund>>,
    /// Every payment with a dispute from the same period.
    pub disputed: BTreeSet<PaymentId>,
    /// When the first page was read, by the provider's clock.
    pub provider_time: Option<Time>,
}
