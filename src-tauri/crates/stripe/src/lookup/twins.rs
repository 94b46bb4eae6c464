//! Charges for an order that was also paid to another account, whatever address they carry.

use std::collections::BTreeSet;

use counterfoil_facts::PaymentId;
use counterfoil_facts::payments::{Payment, ReadFailure};
use futures_util::future::join_all;

use super::other::Other;
use super::others::{around, charges_of};
use crate::reader::Reader;
use crate::{Stripe, read};

pub(crate) async fn twins(stripe: &Stripe, of: &[Payment]) -> Result<Vec<Payment>, ReadFailure> {
    let reader = &Reader::new(stripe);
    let found = join_all(of.iter().map(|payment| twins_of(reader, payment))).await;
    let ids = Vec::from_iter(found.into_iter().flatten().collect::<BTreeSet<_>>());
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    Ok(read::read(stripe, &ids).await?.payments)
}

async fn twins_of(reader: &Reader<'_>, payment: &Payment) -> Vec<PaymentId> {
    let id_if_twin = |other: &Other| {
        (!other.failed && other.payment.names_order_of(payment)).then(|| other.payment.id.clone())
    };
    let window = around(payment);
    match reader.stripe.walks.latest_over(window) {
        Some(charges) => charges.iter().filter_map(|it| id_if_twin(it)).collect(),
        None => {
            let charges = charges_of(reader, payment.money(), window).await;
            charges.iter().filter_map(|it| id_if_twin(&Other::of(it, reader))).collect()
        }
    }
}
