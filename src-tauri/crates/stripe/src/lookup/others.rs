//! The shop's other charges. Stripe cannot search a charge's address, so a guest's payment is
//! found by looking through a bounded number of them.

use super::other::Other;
use crate::pages;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{ALIKE_WITHIN, GapKind, Payment, Period, Scope};
use counterfoil_facts::{Email, PaymentId};
use futures_util::future::{join, join_all};

use super::walks::Walk;
use crate::Stripe;
use crate::fault::Fault;
use crate::gaps::Gaps;
use crate::pages::{PAGE_SIZE, Pages};
use crate::reader::{Reader, created, quoted, searched_amount};
use crate::wire::Charge;

/// Pages: in every lookup, and in one whose first payments show no repeat.
const USUAL_PAGES: usize = 2;
const MOST_PAGES: usize = 10;
const PAGES_OF_A_SEARCH: usize = 3;
/// The most payments near which the same amount is searched for.
const MOST_ANCHORS: usize = 4;

pub(super) struct Others {
    walk: Walk,
    pages: Pages<'static>,
    pages_read: usize,
    stopped: Option<Fault>,
    /// What searches found beyond the walk.
    searched: BTreeMap<PaymentId, Other>,
    claimed: BTreeSet<PaymentId>,
}

impl Others {
    pub async fn latest(reader: &Reader<'_>, period: Period) -> Self {
        let mut others = Self {
            walk: Walk { period, began: Instant::now(), charges: Vec::new(), ended: false },
            pages: Pages::new("/v1/charges", created(period), &[], usize::MAX),
            pages_read: 0,
            stopped: None,
            searched: BTreeMap::new(),
            claimed: BTreeSet::new(),
        };
        // The newest page is always read, since a payment may be seconds old.
        others.read_up_to(1, reader).await;
        if !others.walk.ended && reader.stripe.walks.extend(&mut others.walk) {
            let last = others.walk.charges.last().filter(|_| !others.walk.ended);
            others.pages.skip_to(last.map(|it| it.payment.id.to_string()));
            others.pages_read = others.walk.charges.len() / PAGE_SIZE;
        }
        others.read_up_to(USUAL_PAGES, reader).await;
        others
    }

    pub fn all(&self) -> impl Iterator<Item = &Other> {
        self.walk.charges.iter().map(Arc::as_ref).chain(self.searched.values())
    }

    pub fn leave_for_twins(self, stripe: &Stripe) {
        stripe.walks.keep_as_latest(self.walk);
    }

    /// Those of the period with such an address, newest first. Each is given once.
    pub fn claimed_by(&mut self, wanted: impl Fn(&Email) -> bool) -> Vec<(PaymentId, Email)> {
        let within = self.all().filter(|it| self.walk.period.contains(it.payment.created));
        let mut matches: Vec<_> = within
            .filter_map(|it| Some((&it.payment, it.addresses.iter().find(|it| wanted(it))?)))
            .collect();
        matches.sort_by_key(|(payment, _)| std::cmp::Reverse(payment.created));
        let mut claimed: Vec<_> =
            matches.into_iter().map(|(it, address)| (it.id.clone(), address.clone())).collect();
        claimed.retain(|(id, _)| self.claimed.insert(id.clone()));
        claimed
    }

    /// Goes on down the list unless `own` show a `repeat`, and searches what it did not reach.
    pub async fn go_further(
        &mut self,
        reader: &Reader<'_>,
        scope: &Scope,
        own: &[Payment],
        repeat: bool,
    ) {
        if !repeat {
            self.read_up_to(MOST_PAGES, reader).await;
        }
        let linked = own.iter().rev().filter(|payment| scope.payments.contains(&payment.id));
        let latest = own.iter().rev().filter(|_| !repeat && !self.pages.ended());
        let mut anchors: Vec<&Payment> = Vec::new();
        for payment in linked.chain(latest).filter(|payment| !self.walk.covers(around(payment))) {
            let twin = |it: &&Payment| {
                (it.money(), it.created.date()) == (payment.money(), payment.created.date())
            };
            if anchors.len() < MOST_ANCHORS && !anchors.iter().any(twin) {
                anchors.push(payment);
            }
        }
        let near =
            anchors.iter().map(|payment| charges_of(reader, payment.money(), around(payment)));
        let clues = if self.pages.ended() { Vec::new() } else { self.clues(reader, scope, repeat) };
        let searches = clues.into_iter().map(|terms| search_charges(reader, terms));
        let (near, searched) = join(join_all(near), join_all(searches)).await;
        self.add_searched(reader, near.into_iter().chain(searched).flatten());
    }

    pub fn note_gap(&self, gaps: &mut Gaps) {
        let what = "Guest payments made outside Checkout were not searched";
        gaps.note(GapKind::Guests, what, self.stopped.as_ref());
        if let (None, false, Some(reached)) =
            (&self.stopped, self.pages.ended(), self.walk.reached())
        {
            let what = format!(
                "Guest payments made outside Checkout before {} may be missing",
                reached.date()
            );
            let cap = Fault::new("the shop has too many payments to look through all of them");
            gaps.note(GapKind::OlderGuests, &what, Some(&cap));
        }
    }

    async fn read_up_to(&mut self, pages: usize, reader: &Reader<'_>) {
        while self.pages_read < pages && !self.pages.ended() && self.stopped.is_none() {
            match self.next_page(reader).await {
                Ok(page) => {
                    self.walk.charges.extend(page);
                    self.walk.ended = self.pages.ended();
                    if self.pages_read > 0 {
                        reader.stripe.walks.keep(&self.walk);
                    }
                }
                Err(fault) => self.stopped = Some(fault),
            }
            self.pages_read += 1;
        }
    }

    async fn next_page(&mut self, reader: &Reader<'_>) -> Result<Vec<Arc<Other>>, Fault> {
        if self.pages_read > 0 {
            let page = self.pages.next::<Charge>(reader).await?;
            return Ok(page.iter().flatten().map(|it| Arc::new(Other::of(it, reader))).collect());
        }
        let page = self.pages.next(reader).await?.unwrap_or_default();
        let parsed = reader.stripe.walks.newest.parse(page, reader);
        parsed.ok_or_else(|| self.pages.stop(Fault::new("Stripe's reply could not be read")))
    }

    fn add_searched(&mut self, reader: &Reader<'_>, charges: impl IntoIterator<Item = Charge>) {
        let found = charges.into_iter().map(|charge| Other::of(&charge, reader));
        self.searched.extend(found.map(|it| (it.payment.id.clone(), it)));
        for listed in &self.walk.charges {
            self.searched.remove(&listed.payment.id);
        }
    }

    /// Searches by what the shop's metadata holds, and by what the customer gave.
    fn clues(&self, reader: &Reader<'_>, scope: &Scope, repeat: bool) -> Vec<String> {
        let by_metadata = scope.addresses.iter().map(|address| {
            let term = |key| format!("metadata[{}]:{}", quoted(key), quoted(&address.normalised()));
            reader.stripe.keys.email_keys().map(term).collect::<Vec<_>>().join(" OR ")
        });
        let hints = &scope.hints;
        let by_amount = hints.amounts.iter().map(|money| searched_amount(*money, self.walk.period));
        let by_digits = hints.last4.iter().map(|digits| {
            let since = self.walk.period.since.seconds();
            format!("payment_method_details.card.last4:{} AND created>={since}", quoted(digits))
        });
        by_metadata.chain(by_amount.chain(by_digits).filter(|_| !repeat)).collect()
    }
}

pub(super) fn around(payment: &Payment) -> Period {
    let created = payment.created;
    Period { since: created.minus(ALIKE_WITHIN), until: Some(created.plus(ALIKE_WITHIN)) }
}

/// These only add to the list, whose gap stands whatever they bring.
async fn search_charges(reader: &Reader<'_>, terms: String) -> Vec<Charge> {
    let query = vec![("query", terms)];
    pages::list_up_to(reader, PAGES_OF_A_SEARCH, "/v1/charges/search", query, &[]).await.items
}

/// Where the account has no search, it gives the period's charges of every amount.
pub(super) async fn charges_of(reader: &Reader<'_>, money: Money, period: Period) -> Vec<Charge> {
    let query = vec![("query", searched_amount(money, period))];
    let found =
        pages::list_up_to(reader, PAGES_OF_A_SEARCH, "/v1/charges/search", query, &[]).await;
    match found.stopped.is_some_and(|fault| fault.lasting()) {
        true => {
            pages::list_up_to(reader, MOST_PAGES, "/v1/charges", created(period), &[]).await.items
        }
        false => found.items,
    }
}
