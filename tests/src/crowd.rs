//! Many customers at once, each charged twice.

use counterfoil_facts::Email;
use counterfoil_facts::money::Currency;
use counterfoil_facts::payments::{Payment, PaymentStatus};

use crate::office::payment;

pub fn address(customer: usize) -> String {
    format!("customer{customer}@example.com")
}

/// The id of the payment that is the duplicate.
pub fn second(customer: usize) -> String {
    format!("ch_3Crowd{customer:05}Second00000")
}

pub fn charged_twice(customer: usize, cents: i64, currency: Currency) -> [Payment; 2] {
    [(format!("ch_3Crowd{customer:05}First000000"), 0), (second(customer), 42)].map(|(id, at)| {
        Payment {
            customer: Some(format!("cus_Crowd{customer}").into()),
            email: Email::parse(&address(customer)).ok(),
            order: Some(format!("order-{customer}")),
            currency,
            ..payment(&id, PaymentStatus::Settled, cents, at)
        }
    })
}
