//! Takes a read of the provider into the evidence.

use counterfoil_facts::Time;
use counterfoil_facts::payments::{Began, Billing, Payment, ReadFailure, Reading, Source};
use counterfoil_facts::text::{mask_cards, shorten};

use super::{Case, Change, Event};

const LONGEST_FREE_TEXT: usize = 300;

impl Case {
    /// Marks the start of a read, before the provider is asked.
    pub fn begin_read(&self, now: Time) -> Began {
        Began { after: self.events, with_next_event: false, at: now }
    }
}

impl Change<'_> {
    /// Records a lookup that the host made for itself.
    pub fn looked_up(&mut self, began: Began, result: Result<Reading, ReadFailure>) {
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
    pub(crate) fn observe(&mut self, source: Source, began: Began, reading: Reading) -> bool {
        if began.after < self.case.rebound_after {
            return false;
        }
        let Reading { payments, missing, mut coverage, suggestions, provider_time } = reading;
        let (mut changed, mut unchanged) = (Vec::new(), Vec::new());
        let evidence = &self.case.evidence;
        // Reads run side by side, and a slow one must not undo a newer one.
        for payment in payments.into_iter().filter(|it| evidence.accepts(&it.id, began)) {
            let known = evidence.payment(&payment.id);
            let payment = as_evidence(payment, known);
            if known == Some(&payment) { unchanged.push(payment.id) } else { changed.push(payment) }
        }
        let subscriptions = coverage.iter_mut().flat_map(|coverage| &mut coverage.subscriptions);
        subscriptions.flat_map(|it| &mut it.items).for_each(|item| bound(&mut item.plan));
        let news = !changed.is_empty();
        self.emit(Event::Read {
            source,
            began: began.at,
            after: Some(began.after),
            provider_time,
            changed,
            unchanged,
            missing,
            coverage,
            suggestions,
        });
        self.settle_writes();
        self.withdraw_unfounded();
        self.outdate_answer();
        news
    }
}

/// Masks and bounds the free text, and keeps what only a fuller read finds.
fn as_evidence(mut payment: Payment, known: Option<&Payment>) -> Payment {
    let Payment { order, reference, description, statement, .. } = &mut payment;
    [order, reference, description, statement].into_iter().for_each(bound);
    let Some(known) = known else { return payment };
    payment.email = known.email.clone().or(payment.email);
    payment.reference = payment.reference.or_else(|| known.reference.clone());
    // The first release took the checkout's reference for the order.
    let known_order = known.order.clone().filter(|_| known.order != payment.reference);
    payment.order = payment.order.or(known_order);
    if !payment.billing.was_read() {
        payment.invoice = payment.invoice.or_else(|| known.invoice.clone());
        payment.subscription = payment.subscription.or_else(|| known.subscription.clone());
        if known.billing.was_read() || payment.billing == Billing::NotAsked {
            payment.billing = known.billing.clone();
        }
    }
    payment
}

fn bound(text: &mut Option<String>) {
    *text = text.as_deref().map(|text| shorten(&mask_cards(text), LONGEST_FREE_TEXT));
}
