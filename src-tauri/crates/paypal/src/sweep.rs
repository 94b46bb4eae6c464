//! Every payment of a period, folded from rows, and then the look-alikes in full.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use async_trait::async_trait;
use counterfoil_facts::PaymentId;
use counterfoil_facts::payments::{Caution, Period, ReadFailure, Subscription};
use counterfoil_facts::sweep::{Listed, Owner};
use counterfoil_ports::Sweeper;
use futures_util::future::{join, join_all};

use crate::fault::Fault;
use crate::fold::{Folded, Rows};
use crate::read::{self, Found};
use crate::reader::Reader;
use crate::row::{Kind, Row};
use crate::search::Scan;
use crate::{PayPal, subscriptions};

pub(crate) struct Sweeping<'a> {
    reader: Reader<'a>,
    period: Period,
    scan: Option<Scan>,
    /// Those that say what became of an earlier purchase, which a later page will hold.
    rows: Rows,
    /// The ids on the last page, since a row on the edge of two windows is in both.
    just_listed: HashSet<PaymentId>,
    subscribed: BTreeMap<Owner, BTreeSet<String>>,
    gaps: BTreeSet<String>,
}

impl<'a> Sweeping<'a> {
    pub fn new(paypal: &'a PayPal, period: Period) -> Self {
        Self {
            reader: Reader::patient(paypal),
            period,
            scan: None,
            rows: Rows::default(),
            just_listed: HashSet::new(),
            subscribed: BTreeMap::new(),
            gaps: BTreeSet::new(),
        }
    }

    fn page(&mut self, new: Vec<Row>) -> Vec<Listed> {
        let mut purchases = BTreeSet::new();
        for row in new.into_iter().filter(|row| row.kind != Kind::Conversion) {
            if row.is_purchase() && row.is_garbled {
                self.gaps.insert("Some of PayPal's rows could not be read.".into());
            } else if row.is_purchase() && self.period.contains(row.at) {
                purchases.insert(row.id.clone());
            }
            self.rows.add(row);
        }
        let rows = &self.rows;
        let counted =
            purchases.iter().filter_map(|id| rows.purchase(id)).filter(|it| rows.counts(it));
        let mut payments: Vec<_> =
            counted.map(|row| rows.fold(row, self.reader.paypal).payment).collect();
        payments.retain(|payment| !self.just_listed.contains(&payment.id));
        payments.sort_by_key(|payment| Reverse(payment.created));
        self.just_listed = purchases.into_iter().map(Into::into).collect();
        self.rows.retain(|row| match row.kind {
            Kind::Payment => row.refers_to.is_some() && row.subscription().is_none(),
            kind => kind != Kind::Hold,
        });
        let listed: Vec<_> = payments.into_iter().map(|it| Listed::new(it, None, None)).collect();
        for Listed { payment, owner } in &listed {
            if let Some((owner, id)) = owner.clone().zip(payment.subscription.clone()) {
                self.subscribed.entry(owner).or_default().insert(id);
            }
        }
        listed
    }

    async fn in_full(&self, listed: &Listed) -> Result<Found, Fault> {
        let payment = listed.payment.clone();
        let id = listed.payment.id.as_str();
        let reversals = self.rows.about(id, Kind::Reversal).map(|row| row.id.clone()).collect();
        let is_hold = payment.hold_expires.is_some();
        let folded = Folded { payment, is_hold, captures: Vec::new(), reversals };
        read::by_id(&self.reader, id, Some(folded)).await
    }
}

#[async_trait]
impl Sweeper for Sweeping<'_> {
    async fn next_page(&mut self) -> Result<Option<Vec<Listed>>, ReadFailure> {
        let now = self.reader.now().await?;
        let Period { since, until } = self.period;
        let scan = self.scan.get_or_insert_with(|| Scan::new(since, until, now));
        let part = scan.next(&self.reader).await?;
        Ok(part.map(|part| self.page(part.rows)))
    }

    fn subscribers(&self) -> Vec<&Owner> {
        self.subscribed.iter().filter(|(_, ids)| ids.len() > 1).map(|(owner, _)| owner).collect()
    }

    async fn complete(
        &mut self,
        oldest_first: &mut [Listed],
        _: usize,
    ) -> Result<Vec<Subscription>, ReadFailure> {
        let owners = oldest_first.iter().filter_map(|it| self.subscribed.get(it.owner.as_ref()?));
        let ids: BTreeSet<String> = owners.flatten().cloned().collect();
        let reads: Vec<_> = oldest_first.iter().map(|listed| self.in_full(listed)).collect();
        let (answers, subscribed) =
            join(join_all(reads), subscriptions::all(&self.reader, &ids)).await;
        for (listed, answer) in oldest_first.iter_mut().zip(answers) {
            let mut found = answer?;
            self.gaps.extend(found.unread.as_ref().map(|fault| {
                format!("The disputes of some PayPal payments were not read: {}.", fault.cause)
            }));
            let read = if found.is_captured_hold() { found.captures.pop() } else { found.own };
            let Some(mut read) = read else { continue };
            if read.cautions.contains(&Caution::ListedOnly) {
                self.gaps.insert("Some PayPal payments are known only from its search.".into());
            }
            read.account = listed.payment.account.clone();
            listed.payment = read;
        }
        self.gaps.extend(subscribed.shortfall().map(|why| {
            format!(
                "Some PayPal subscriptions were not read, so two are only called possible: {why}."
            )
        }));
        Ok(subscribed.subscriptions)
    }

    fn gaps(&self) -> Vec<String> {
        let mut gaps: Vec<_> = self.gaps.iter().cloned().collect();
        let Some(scan) = &self.scan else { return gaps };
        if scan.since > self.period.since {
            gaps.push(format!(
                "PayPal payments before {} were not searched: its search goes back three years.",
                scan.since.date()
            ));
        }
        let published = scan.published();
        let end = self.period.until.or(self.reader.provider_time());
        if scan.since < scan.until && end.is_none_or(|end| published < end) {
            gaps.push(format!(
                "PayPal has listed payments only up to {published}. Its search is up to three \
                 hours behind."
            ));
        }
        gaps
    }
}
