//! One merchant account at a payment provider.

use std::sync::Arc;

use async_trait::async_trait;
use counterfoil_domain::events::{Outgoing, Proposal, Request, Sent};
use counterfoil_domain::workspace::Account;
use counterfoil_facts::payments::{
    BookedRefund, CardSearch, Payment, Period, ReadFailure, Reading, RefundList, Scope,
    Subscription,
};
use counterfoil_facts::sweep::{Listed, Owner};
use counterfoil_facts::{CaseId, CustomerId, Email, PaymentId, Subject, Time, WriteId};

#[async_trait]
pub trait Provider: Send + Sync {
    /// Whether it moves real money.
    fn is_live(&self) -> bool;

    /// The same account, for someone who is waiting: its reads do not queue behind a sweep's.
    fn ahead_of_the_queue(&self) -> Arc<dyn Provider>;

    /// One customer's payments, oldest first. Whatever could not be covered is a gap.
    async fn lookup(&self, scope: &Scope, period: Period) -> Result<Reading, ReadFailure>;

    /// This account's payments, whoever made them, that name the order of one of these from other
    /// accounts. It follows a lookup, and asks as little as it can beyond what that has read.
    async fn twins(&self, of: &[Payment]) -> Result<Vec<Payment>, ReadFailure>;

    /// These payments, afresh and in full, or a failure. Each refund names the write that made it.
    async fn read(&self, ids: &[PaymentId]) -> Result<Reading, ReadFailure>;

    /// Also reads what each was for, as is done just before money moves.
    async fn read_to_send(&self, ids: &[PaymentId]) -> Result<Reading, ReadFailure>;

    /// These subscriptions afresh, with their unpaid invoices where the key may read those, or a
    /// failure. One that the provider does not know is left out. Each names the write that ended it.
    async fn read_subscriptions(&self, ids: &[Subject]) -> Result<Reading, ReadFailure>;

    /// Every refund that was made in the period, by anyone, or a failure.
    async fn refunds(&self, period: Period) -> Result<Vec<BookedRefund>, ReadFailure>;

    /// The time up to which `refunds` has them all, from a provider whose lists lag.
    async fn refunds_listed_until(&self) -> Result<Option<Time>, ReadFailure> {
        Ok(None)
    }

    /// The refunds and disputes since then, as fresh as `read` would find them, in at most
    /// `most_pages` requests for each. `None` from a provider whose lists lag.
    async fn list_refunds(
        &self,
        _since: Time,
        _most_pages: usize,
    ) -> Result<Option<RefundList>, ReadFailure> {
        Ok(None)
    }

    /// Payments of that amount with those digits, whoever made them. Oldest first.
    async fn find(&self, search: &CardSearch) -> Result<Vec<Payment>, ReadFailure>;

    /// `None` if there is no such record; otherwise its address, if it has one.
    async fn customer(&self, id: &CustomerId) -> Result<Option<Option<Email>>, ReadFailure>;

    /// The same arguments always give the same bytes.
    fn prepare(&self, write: &Proposal, case: &CaseId) -> Outgoing;

    /// Makes one attempt, and never retries. It tells "did nothing" from "may have happened".
    async fn send(&self, request: &Request, key: &WriteId) -> Sent;

    async fn sweep<'a>(&'a self, period: Period) -> Box<dyn Sweeper + 'a>;

    /// Tries each permission that reading needs. No harmless request shows what it may write.
    async fn probe(&self) -> Vec<Permission>;

    /// Fails with the first permission that a lookup needs and cannot use just now.
    async fn try_out(&self) -> Result<(), ReadFailure> {
        let mut required = self.probe().await.into_iter().filter(|permission| permission.required);
        required.try_for_each(|permission| permission.result)
    }

    /// As much as the key is told of its account.
    async fn account(&self) -> Result<Account, ReadFailure>;

    /// False only where something shows that the key is not `account`'s.
    async fn belongs_to(&self, account: &Account) -> Result<bool, ReadFailure>;
}

/// Every payment of a period, a page at a time, and then what tells look-alikes apart.
#[async_trait]
pub trait Sweeper: Send {
    /// Newest first. `None` after the last.
    async fn next_page(&mut self) -> Result<Option<Vec<Listed>>, ReadFailure>;

    /// The customers with more than one subscription, once every page has been read.
    fn subscribers(&self) -> Vec<&Owner>;

    /// Adds the orders, invoices and subscriptions that a case's lookup would find. `in_all` is
    /// the number of look-alikes in the whole sweep, which says how much of a list is worth reading.
    /// Returns the subscriptions of their customer.
    async fn complete(
        &mut self,
        oldest_first: &mut [Listed],
        in_all: usize,
    ) -> Result<Vec<Subscription>, ReadFailure>;

    /// What was not covered, and why.
    fn gaps(&self) -> Vec<String>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Permission {
    pub name: &'static str,
    pub needed_for: &'static str,
    /// Without an optional one, a lookup still works and says what it left out.
    pub required: bool,
    pub result: Result<(), ReadFailure>,
}
