//! The shop's subscriptions, and the customers who have more than one.

use crate::pages;
use std::collections::{HashMap, HashSet};

use counterfoil_facts::payments::{Period, Subscription};
use counterfoil_facts::sweep::{Listed, Owner};

use crate::fault::Fault;
use crate::pages::{Listing, MAX_PAGES};
use crate::reader::Reader;
use crate::subscriptions::subscription;
use crate::wire::{self, id_of};

#[derive(Default)]
pub(super) struct Subscribers {
    /// Those that had not ended before the period.
    by_record: HashMap<String, Vec<Subscription>>,
    /// Of each customer who paid in the period, the records that have any.
    records: HashMap<Owner, HashSet<String>>,
    pub stopped: Option<Fault>,
}

impl Subscribers {
    pub async fn read(reader: &Reader<'_>, period: Period) -> Self {
        let query = vec![("status", "all".to_owned())];
        let Listing { items, stopped } = pages::list_up_to::<wire::Subscription>(
            reader,
            MAX_PAGES,
            "/v1/subscriptions",
            query,
            &[],
        )
        .await;
        let mut by_record = HashMap::<_, Vec<_>>::new();
        for read in
            items.iter().filter(|it| it.ended_at.is_none_or(|at| at >= period.since.seconds()))
        {
            if let Some(record) = id_of(&read.customer) {
                by_record.entry(record.to_owned()).or_default().push(subscription(read));
            }
        }
        Self { by_record, records: HashMap::new(), stopped }
    }

    pub fn note(&mut self, Listed { payment, owner }: &Listed) {
        if let Some((owner, record)) = owner.as_ref().zip(payment.customer.as_ref())
            && self.by_record.contains_key(record.as_str())
        {
            self.records.entry(owner.clone()).or_default().insert(record.to_string());
        }
    }

    pub fn of(&self, owner: &Owner) -> impl Iterator<Item = &Subscription> {
        let records = self.records.get(owner).into_iter().flatten();
        records.filter_map(|record| self.by_record.get(record)).flatten()
    }

    pub fn with_several(&self) -> impl Iterator<Item = &Owner> {
        self.records.keys().filter(|owner| self.of(owner).nth(1).is_some())
    }
}
