//! What the host says of subscriptions, and how its writes change them.

use counterfoil_domain::briefs::{InvoiceBrief, OverlapBrief, SubscriptionBrief};
use counterfoil_facts::findings::overlaps;
use counterfoil_facts::payments::{Invoice, Payment, Subscription};

/// `all` is oldest first.
pub fn briefs(all: &[Subscription], payments: &[Payment]) -> Vec<SubscriptionBrief> {
    let brief = |(place, own): (usize, &Subscription)| {
        let is_repeated =
            |it: &&Subscription| own.is_billing() && it.is_billing() && it.is_twin_of(own);
        let older = all[..place].iter().find(is_repeated);
        let overlap = older.iter().flat_map(|kept| overlaps(payments, own, kept));
        let paid = payments.iter().filter(|it| it.subscription.as_ref() == Some(&own.id));
        let unpaid = own.invoices.iter().flatten().filter(|it| it.can_be_voided());
        SubscriptionBrief {
            id: own.id.clone(),
            account: own.account.clone(),
            provider: own.provider,
            status: own.status.clone(),
            will_renew: own.will_renew(),
            started: own.created.date(),
            payments: paid.map(|it| it.id.clone()).collect(),
            scheduled: own.scheduled,
            repeats: older.map(|it| it.id.clone()),
            overlap: overlap
                .map(|it| OverlapBrief {
                    payment: it.payment,
                    amount: it.owed.amount,
                    why: String::new(),
                })
                .collect(),
            open_invoices: unpaid
                .map(|it| InvoiceBrief { id: it.id.clone(), shown: it.money.to_string() })
                .collect(),
            ..SubscriptionBrief::default()
        }
    };
    all.iter().enumerate().map(brief).collect()
}

pub fn invoice<'a>(all: &'a mut [Subscription], id: &str) -> &'a mut Invoice {
    all.iter_mut().flat_map(|it| it.invoices.iter_mut().flatten()).find(|it| it.id == id).unwrap()
}
