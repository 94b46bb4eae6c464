//! The workspace's accounts, read side by side.

mod lookup;
mod outlook;
mod sweeping;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use counterfoil_domain::case::{Case, Write};
use counterfoil_facts::evidence::Evidence;
use counterfoil_facts::payments::{
    BookedRefund, CardSearch, Payment, Period, ProviderKind, ReadFailure, Reading, RefundList,
    Scope, Subscription,
};
use counterfoil_facts::{AccountName, CustomerId, Email, PaymentId, Result, Subject, Time};
use counterfoil_ports::{AccountClient, Clients, Provider};
use futures_util::future::{join_all, try_join_all};

pub(crate) use outlook::Outlook;
pub(crate) use sweeping::Sweeping;

/// This desk can use at least one of them.
#[derive(Clone)]
pub struct Accounts(Arc<[AccountClient]>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    State,
    /// Also what each payment was for, as just before money moves.
    ToSend,
}

impl Accounts {
    pub async fn of(clients: &dyn Clients) -> Result<Self> {
        let all = clients.accounts().await?;
        if let Some(first) = all.first().filter(|_| all.iter().all(|it| it.client.is_err())) {
            first.client.clone()?;
        }
        Ok(Self(all.into()))
    }

    /// The same accounts, for someone who is waiting: their reads do not queue behind a sweep's.
    pub(crate) fn ahead_of_the_queue(&self) -> Self {
        let ahead = |account: &AccountClient| AccountClient {
            client: account.client.clone().map(|client| client.ahead_of_the_queue()),
            ..account.clone()
        };
        Self(self.0.iter().map(ahead).collect())
    }

    pub(crate) fn named(&self, name: &AccountName) -> Option<&AccountClient> {
        self.0.iter().find(|account| account.name == *name)
    }

    /// Whether they move real money. Live and test never mix.
    pub(crate) fn are_live(&self) -> bool {
        self.0.iter().any(|account| account.client.as_ref().is_ok_and(|it| it.is_live()))
    }

    /// Refuses a write that this desk could not check and send.
    pub(crate) fn require_for(&self, case: &Case, write: &Write) -> Result<()> {
        let kept = write.bound_payments().filter_map(|id| case.evidence.payment(&id));
        let names = kept.map(|payment| &payment.account).chain([&write.proposal.account]);
        names.filter_map(|name| self.named(name)).try_for_each(|it| it.client.clone().map(drop))
    }

    /// One customer's payments in every account, oldest first. It fails only if every account does.
    pub async fn lookup(&self, scope: &Scope, period: Period) -> Result<Reading, ReadFailure> {
        lookup::lookup(&self.0, scope, period).await
    }

    /// These payments afresh, each from its own account, or a failure.
    pub(crate) async fn read(
        &self,
        known: &Evidence,
        ids: &[PaymentId],
        depth: Depth,
    ) -> Result<Reading, ReadFailure> {
        let home = |id: &PaymentId| known.payment(id).map(|payment| &payment.account);
        let reads = self.share_out(ids, |id| (id.as_str(), home(id))).into_iter();
        let reads = reads.map(|(account, ids)| async move {
            let reading = match depth {
                Depth::State => client(account)?.read(&ids).await?,
                Depth::ToSend => client(account)?.read_to_send(&ids).await?,
            };
            Ok::<_, ReadFailure>(stamped(reading, account))
        });
        let mut whole = joined(try_join_all(reads).await?);
        let was_found = |id: &&PaymentId| whole.payments.iter().any(|it| it.id == **id);
        whole.missing = ids.iter().filter(|id| !was_found(id)).cloned().collect();
        Ok(whole)
    }

    /// These subscriptions afresh, each from its own account, or a failure.
    pub(crate) async fn read_subscriptions(
        &self,
        known: &Evidence,
        ids: &[Subject],
    ) -> Result<Reading, ReadFailure> {
        let home = |id: &Subject| known.subscription(id.as_str()).map(|it| &it.account);
        let reads = self.share_out(ids, |id| (id.as_str(), home(id))).into_iter();
        let reads = reads.map(|(account, ids)| async move {
            Ok::<_, ReadFailure>(stamped(client(account)?.read_subscriptions(&ids).await?, account))
        });
        try_join_all(reads).await.map(joined)
    }

    /// Every refund that was made in the period, in any account, or a failure.
    pub(crate) async fn refunds(&self, period: Period) -> Result<Vec<BookedRefund>, ReadFailure> {
        let lists = self.0.iter().map(|account| async move {
            let mut refunds = client(account)?.refunds(period).await?;
            refunds.iter_mut().for_each(|refund| refund.account = account.name.clone());
            Ok::<_, ReadFailure>(refunds)
        });
        Ok(try_join_all(lists).await?.concat())
    }

    /// The lists of those of these accounts that have one, and could be read.
    pub(crate) async fn list_refunds(
        &self,
        names: &BTreeSet<AccountName>,
        since: Time,
        most_pages: usize,
    ) -> BTreeMap<AccountName, RefundList> {
        let asked = self.0.iter().filter(|account| names.contains(&account.name));
        let lists = asked.map(|account| async move {
            let list = client(account).ok()?.list_refunds(since, most_pages).await;
            Some((account.name.clone(), list.ok()??))
        });
        join_all(lists).await.into_iter().flatten().collect()
    }

    /// Only Stripe can be searched by a card's digits.
    pub(crate) async fn find(&self, search: &CardSearch) -> Result<Vec<Payment>, ReadFailure> {
        let searches = self.at(ProviderKind::Stripe).map(|account| async move {
            let payments = client(account)?.find(search).await?;
            Ok::<_, ReadFailure>(stamped(Reading { payments, ..Reading::default() }, account))
        });
        Ok(joined(try_join_all(searches).await?).payments)
    }

    /// `None` if no account has such a record; otherwise its address, if it has one.
    pub(crate) async fn customer(
        &self,
        id: &CustomerId,
    ) -> Result<Option<Option<Email>>, ReadFailure> {
        let asked =
            self.at(ProviderKind::Stripe).map(|it| async { client(it)?.customer(id).await });
        let mut answers = join_all(asked).await;
        answers.retain(|answer| *answer != Ok(None));
        answers.sort_by_key(Result::is_err);
        answers.into_iter().next().unwrap_or(Ok(None))
    }

    pub(crate) async fn sweep(&self, period: Period) -> Sweeping<'_> {
        Sweeping::begin(&self.0, period).await
    }

    fn at(&self, provider: ProviderKind) -> impl Iterator<Item = &AccountClient> {
        self.0.iter().filter(move |account| account.provider == provider)
    }

    /// Which accounts to ask for which ids, beginning with the first id's.
    fn share_out<'a, 'h, Id: Clone>(
        &self,
        ids: &'a [Id],
        place: impl Fn(&'a Id) -> (&'a str, Option<&'h AccountName>),
    ) -> Vec<(&AccountClient, Vec<Id>)> {
        let mut shares: Vec<(&AccountClient, Vec<Id>)> = Vec::new();
        for id in ids {
            let (spelled, home) = place(id);
            for account in self.0.iter().filter(|it| may_hold(&self.0, it, spelled, home)) {
                match shares.iter_mut().find(|(asked, _)| asked.name == account.name) {
                    Some((_, share)) => share.push(id.clone()),
                    None => shares.push((account, vec![id.clone()])),
                }
            }
        }
        shares
    }
}

/// An id is sought where it was last read, or else wherever ids are spelled so.
fn may_hold(
    all: &[AccountClient],
    account: &AccountClient,
    id: &str,
    home: Option<&AccountName>,
) -> bool {
    match home.filter(|home| all.iter().any(|it| it.name == **home)) {
        Some(home) => account.name == *home,
        None => account.provider == ProviderKind::that_spells(id),
    }
}

fn client(account: &AccountClient) -> Result<&dyn Provider, ReadFailure> {
    account.client.as_deref().map_err(|error| error.clone().into())
}

/// "PayPal", or "Stripe (eu)".
fn title(account: &AccountClient) -> String {
    account.provider.with_account(&account.name)
}

/// An adapter does not know what the workspace calls its account.
fn stamped(mut reading: Reading, account: &AccountClient) -> Reading {
    reading.payments.iter_mut().for_each(|payment| payment.account = account.name.clone());
    let listed = reading.coverage.iter_mut().flat_map(|coverage| &mut coverage.subscriptions);
    let stamp = |it: &mut Subscription| it.account = account.name.clone();
    listed.chain(&mut reading.subscriptions).for_each(stamp);
    reading
}

/// Their payments and subscriptions, with the first one's clock.
fn joined(mut readings: Vec<Reading>) -> Reading {
    if readings.len() == 1 {
        return readings.swap_remove(0);
    }
    let mut whole = Reading::default();
    let mut payments = BTreeMap::new();
    whole.provider_time = readings.first().and_then(|first| first.provider_time);
    for reading in readings {
        for payment in reading.payments {
            payments.entry((payment.created, payment.id.clone())).or_insert(payment);
        }
        whole.subscriptions.extend(reading.subscriptions);
        whole.suggestions.extend(reading.suggestions);
    }
    whole.payments = payments.into_values().collect();
    whole
}
