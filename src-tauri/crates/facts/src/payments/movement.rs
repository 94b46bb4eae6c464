//! Refunds as the merchant's balance has them.

use super::Refund;
use crate::money::{Currency, Money};
use crate::{AccountName, Time};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookedRefund {
    /// Filled in by the desk.
    pub account: AccountName,
    pub refund: Refund,
    pub currency: Currency,
    /// `None` where the balance could not be read.
    pub paid_out: Option<Booking>,
    /// When it failed, and the money came back.
    pub returned: Option<Booking>,
}

/// One entry in the balance, in the balance's currency. Money that leaves is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Booking {
    pub at: Time,
    pub money: Money,
    pub fee: i64,
}
