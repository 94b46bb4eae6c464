//! A charge that is not known to be the customer's.

use crate::payment::{addresses, payment};
use crate::reader::Reader;
use crate::wire::Charge;
use counterfoil_facts::Email;
use counterfoil_facts::payments::Payment;

pub(super) struct Other {
    /// Without its refunds, so of unknown state.
    pub payment: Payment,
    pub failed: bool,
    /// Every address that the charge itself carries.
    pub addresses: Vec<Email>,
}

impl Other {
    pub fn of(charge: &Charge, reader: &Reader<'_>) -> Self {
        Self {
            payment: payment(charge, None, reader.stripe),
            failed: charge.status.as_deref() == Some("failed"),
            addresses: addresses(charge, &reader.stripe.keys).collect(),
        }
    }
}
