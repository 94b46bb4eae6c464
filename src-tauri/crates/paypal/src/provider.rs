//! PayPal as a desk's provider.

use std::sync::Arc;

use async_trait::async_trait;
use counterfoil_domain::events::{Outgoing, Proposal, Request, Sent};
use counterfoil_domain::workspace::Account;
use counterfoil_facts::payments::{
    BookedRefund, CardSearch, Payment, Period, ReadFailure, Reading, Scope,
};
use counterfoil_facts::{CaseId, CustomerId, Email, PaymentId, Subject, Time, WriteId};
use counterfoil_ports::{Permission, Provider, Sweeper};

use crate::{PayPal, account, books, lookup, probe, read, request, subscriptions, sweep, write};

#[async_trait]
impl Provider for PayPal {
    fn is_live(&self) -> bool {
        self.live
    }

    fn ahead_of_the_queue(&self) -> Arc<dyn Provider> {
        Arc::new(Self { queue: Arc::clone(&self.short_queue), ..self.clone() })
    }

    async fn lookup(&self, scope: &Scope, period: Period) -> Result<Reading, ReadFailure> {
        lookup::lookup(self, scope, period).await
    }

    async fn twins(&self, of: &[Payment]) -> Result<Vec<Payment>, ReadFailure> {
        lookup::twins(self, of).await
    }

    async fn read(&self, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
        read::read(self, ids).await
    }

    /// Every read has the order.
    async fn read_to_send(&self, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
        read::read(self, ids).await
    }

    async fn read_subscriptions(&self, ids: &[Subject]) -> Result<Reading, ReadFailure> {
        subscriptions::read(self, ids).await
    }

    async fn refunds(&self, period: Period) -> Result<Vec<BookedRefund>, ReadFailure> {
        books::refunds(self, period).await
    }

    async fn refunds_listed_until(&self) -> Result<Option<Time>, ReadFailure> {
        books::listed_until(self).await.map(Some)
    }

    /// PayPal's search shows no card digits.
    async fn find(&self, _: &CardSearch) -> Result<Vec<Payment>, ReadFailure> {
        Ok(Vec::new())
    }

    /// PayPal keeps no customer records for a merchant.
    async fn customer(&self, _: &CustomerId) -> Result<Option<Option<Email>>, ReadFailure> {
        Ok(None)
    }

    fn prepare(&self, write: &Proposal, _: &CaseId) -> Outgoing {
        request::prepare(write)
    }

    async fn send(&self, request: &Request, key: &WriteId) -> Sent {
        write::send(self, request, key).await
    }

    async fn sweep<'a>(&'a self, period: Period) -> Box<dyn Sweeper + 'a> {
        Box::new(sweep::Sweeping::new(self, period))
    }

    async fn probe(&self) -> Vec<Permission> {
        probe::probe(self).await
    }

    async fn account(&self) -> Result<Account, ReadFailure> {
        account::account(self).await
    }

    async fn belongs_to(&self, account: &Account) -> Result<bool, ReadFailure> {
        account::belongs_to(self, account).await
    }
}
