//! Checking a watched refund against the provider's list, in place of a read of its own.

use counterfoil_facts::payments::{Refund, RefundList};
use counterfoil_facts::{PaymentId, Result, Time, WriteId};
use serde::{Deserialize, Serialize};

use super::change::Change;
use super::writes;
use crate::events::WriteStep;

/// What a list says of one payment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    began: Time,
    provider_time: Option<Time>,
    refunds: Vec<Refund>,
    disputed: bool,
}

impl Listed {
    pub fn of(payment: &PaymentId, list: &RefundList, began: Time) -> Self {
        Self {
            began,
            provider_time: list.provider_time,
            refunds: list.refunds.get(payment).cloned().unwrap_or_default(),
            disputed: list.disputed.contains(payment),
        }
    }
}

/// A list can only show that nothing has changed. Otherwise nothing is recorded, and the write
/// stays due for a read of its own.
pub(super) fn check(change: &mut Change<'_>, id: &WriteId, listed: &Listed) -> Result<()> {
    let write = change.case.write(id)?;
    let (Some(own), Some(known)) = (write.own_refund(), change.case.payment_of(write)) else {
        return Ok(());
    };
    let is_unchanged = listed.refunds.iter().any(|refund| refund.id == *own)
        && listed.refunds.len() == known.refunds.len()
        && known.refunds.iter().all(|refund| listed.refunds.contains(refund));
    if is_unchanged && !listed.disputed && known.disputes.is_empty() {
        let Listed { began, provider_time, .. } = *listed;
        writes::step(change, id, WriteStep::Listed { began, provider_time });
    }
    Ok(())
}
