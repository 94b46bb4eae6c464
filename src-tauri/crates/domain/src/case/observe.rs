//! Takes a read of the provider into the evidence.

use super::{Change, Event};
use crate::Time;
use crate::evidence::{Payment, ReadFailure, Reading, Source};
use crate::text::{mask_cards, shorten};

const LONGEST_FREE_TEXT: usize = 300;

impl Change<'_> {
    /// Records a lookup that the host made for itself, begun at `began`.
    pub fn looked_up(&mut self, began: Time, result: Result<Reading, ReadFailure>) {
        match result {
            Ok(reading) => {
                self.observe(Source::Host, began, reading);
            }
            Err(failure) => {
                self.emit(Event::ReadFailed { source: Source::Host, lookup: true, failure });
            }
        }
    }

    /// Returns whether any payment was new or had changed.
    pub(crate) fn observe(&mut self, source: Source, began: Time, reading: Reading) -> bool {
        if began < self.case.unlinked_at {
            return false;
        }
        let (mut changed, mut unchanged) = (Vec::new(), Vec::new());
        let evidence = &self.case.evidence;
        // Reads run side by side, and a slow one must not undo a newer one.
        for payment in reading.payments.into_iter().filter(|it| evidence.accepts(&it.id, began)) {
            let known = evidence.payment(&payment.id);
            let payment = as_evidence(payment, known);
            if known == Some(&payment) { unchanged.push(payment.id) } else { changed.push(payment) }
        }
        let news = !changed.is_empty();
        let (missing, coverage) = (reading.missing, reading.coverage);
        self.emit(Event::Read { source, began, changed, unchanged, missing, coverage });
        self.settle_writes();
        news
    }
}

/// Masks and bounds the free text, and keeps the references that only a whole lookup finds.
fn as_evidence(mut payment: Payment, known: Option<&Payment>) -> Payment {
    for text in [&mut payment.order, &mut payment.description, &mut payment.statement] {
        *text = text.as_deref().map(|text| shorten(&mask_cards(text), LONGEST_FREE_TEXT));
    }
    if let Some(known) = known {
        payment.email = known.email.clone().or(payment.email);
        payment.order = payment.order.or_else(|| known.order.clone());
        payment.invoice = payment.invoice.or_else(|| known.invoice.clone());
        payment.subscription = payment.subscription.or_else(|| known.subscription.clone());
    }
    payment
}
