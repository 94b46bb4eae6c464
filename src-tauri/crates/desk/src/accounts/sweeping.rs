//! Every payment of a period, one account after another.

use std::collections::HashSet;

use counterfoil_facts::PaymentId;
use counterfoil_facts::payments::{Period, ProviderKind, ReadFailure, Subscription};
use counterfoil_facts::sweep::{Listed, Owner, Sieve};
use counterfoil_ports::{AccountClient, Sweeper};

use super::{client, title};

pub(crate) struct Sweeping<'a> {
    parts: Vec<Part<'a>>,
    /// How many have been read to their end, or have failed.
    done: usize,
    /// PayPal's ids for what Stripe took through it. Stripe's accounts are read first.
    counted_at_stripe: HashSet<PaymentId>,
}

struct Part<'a> {
    account: &'a AccountClient,
    sweeper: Result<Box<dyn Sweeper + 'a>, ReadFailure>,
}

impl<'a> Sweeping<'a> {
    pub(super) async fn begin(all: &'a [AccountClient], period: Period) -> Self {
        let mut parts = Vec::new();
        for account in all {
            let sweeper = async { Ok(client(account)?.sweep(period).await) }.await;
            parts.push(Part { account, sweeper });
        }
        Self { parts, done: 0, counted_at_stripe: HashSet::new() }
    }

    /// Two shops can each have an order 1042.
    pub fn sieve(&self) -> Sieve {
        let shops = self.parts.iter().filter(|it| it.account.provider == ProviderKind::Stripe);
        match (shops.count(), self.parts.len()) {
            (1, 2..) => Sieve::across_accounts(),
            _ => Sieve::default(),
        }
    }

    /// How many accounts have been read, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.parts.len())
    }

    /// Each account's newest first. `None` after the last. It fails only if every account does.
    pub async fn next_page(&mut self) -> Result<Option<Vec<Listed>>, ReadFailure> {
        let has_several = self.parts.len() > 1;
        while let Some(Part { account, sweeper }) = self.parts.get_mut(self.done) {
            let page = match sweeper {
                Ok(sweeper) => sweeper.next_page().await,
                Err(failure) => Err(failure.clone()),
            };
            match page {
                Ok(Some(mut page)) if has_several => {
                    page.retain(|it| counts(it, &mut self.counted_at_stripe));
                    return Ok(Some(stamped(page, account)));
                }
                Ok(Some(page)) => return Ok(Some(stamped(page, account))),
                Ok(None) => {}
                Err(failure) => *sweeper = Err(failure),
            }
            self.done += 1;
        }
        let failures: Vec<_> =
            self.parts.iter().filter_map(|it| it.sweeper.as_ref().err()).collect();
        match failures.first() {
            Some(first) if failures.len() == self.parts.len() => Err((*first).clone()),
            _ => Ok(None),
        }
    }

    /// The customers with more than one subscription, once every page has been read.
    pub fn subscribers(&self) -> impl Iterator<Item = &Owner> {
        self.parts.iter().flat_map(|part| &part.sweeper).flat_map(|sweeper| sweeper.subscribers())
    }

    /// Has each account complete its own part of a set. What a failed account listed is left out.
    pub async fn complete(
        &mut self,
        mut set: Vec<Listed>,
        in_all: usize,
    ) -> Result<(Vec<Listed>, Vec<Subscription>), ReadFailure> {
        let mut completed = Vec::with_capacity(set.len());
        let mut subscriptions = Vec::new();
        for Part { account, sweeper } in &mut self.parts {
            let is_own = |listed: &mut Listed| listed.payment.account == account.name;
            let mut own: Vec<_> = set.extract_if(.., is_own).collect();
            if let (Ok(sweeper), false) = (sweeper, own.is_empty()) {
                subscriptions.extend(sweeper.complete(&mut own, in_all).await?);
                completed.extend(stamped(own, account));
            }
        }
        Ok((completed, subscriptions))
    }

    /// What was not covered, and why.
    pub fn gaps(&self) -> Vec<String> {
        let of_one = |Part { account, sweeper }: &Part<'_>| match sweeper {
            Err(failure) => vec![format!("{} was not swept. {failure}", title(account))],
            Ok(sweeper) if self.parts.len() == 1 => sweeper.gaps(),
            Ok(sweeper) => {
                sweeper.gaps().iter().map(|it| format!("{}: {it}", title(account))).collect()
            }
        };
        self.parts.iter().flat_map(of_one).collect()
    }
}

fn counts(Listed { payment, .. }: &Listed, counted_at_stripe: &mut HashSet<PaymentId>) -> bool {
    if payment.provider == ProviderKind::Stripe {
        counted_at_stripe.extend(payment.also_known_as.clone());
        return true;
    }
    let mut ids = [&payment.id].into_iter().chain(&payment.also_known_as);
    !ids.any(|id| counted_at_stripe.contains(id))
}

fn stamped(mut page: Vec<Listed>, account: &AccountClient) -> Vec<Listed> {
    page.iter_mut().for_each(|listed| listed.payment.account = account.name.clone());
    page
}
