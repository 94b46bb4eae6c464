//! The refunds and disputes of a period, against which many watched refunds are checked at once.

use counterfoil_facts::Time;
use counterfoil_facts::payments::{Period, ReadFailure, RefundList};

use crate::pages::{self, Pages};
use crate::reader::{Reader, created};
use crate::wire::{Dispute, Refund, id_of};
use crate::{Stripe, payment};

#[tracing::instrument(name = "stripe_list_refunds", skip_all)]
pub(crate) async fn list_refunds(
    stripe: &Stripe,
    since: Time,
    most_pages: usize,
) -> Result<RefundList, ReadFailure> {
    let query = created(Period { since, until: None });
    let mut list = RefundList::default();
    let mut pages = Pages::new("/v1/refunds", query.clone(), &[], most_pages);
    for number in 0..most_pages {
        // A reader keeps to the pace for its first few requests only.
        let reader = Reader::new(stripe);
        let Some(page) = pages.next::<Refund>(&reader).await? else { break };
        if number == 0 {
            list.provider_time = reader.provider_time();
        }
        for refund in &page {
            if let Some(charge) = id_of(&refund.charge) {
                list.refunds.entry(charge.into()).or_default().push(payment::refund(refund));
            }
        }
    }
    let reader = Reader::new(stripe);
    let disputes = pages::list_up_to::<Dispute>(&reader, most_pages, "/v1/disputes", query, &[]);
    let disputes = disputes.await.whole()?;
    list.disputed = disputes.iter().filter_map(|it| id_of(&it.charge)).map(Into::into).collect();
    Ok(list)
}
