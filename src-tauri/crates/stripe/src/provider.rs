//! Stripe as a desk's provider.

use std::sync::Arc;

use async_trait::async_trait;
use counterfoil_domain::events::{Outgoing, Proposal, Request, Sent};
use counterfoil_domain::workspace::Account;
use counterfoil_facts::payments::{
    BookedRefund, CardSearch, Payment, Period, ReadFailure, Reading, RefundList, Scope,
};
use counterfoil_facts::{CaseId, CustomerId, Email, PaymentId, Subject, Time, WriteId};
use counterfoil_ports::{Permission, Provider, Sweeper};

use crate::{
    Stripe, account, balance, lookup, probe, read, request, subscriptions, sweep, watch, write,
};

#[async_trait]
impl Provider for Stripe {
    fn is_live(&self) -> bool {
        self.live
    }

    /// Its requests count towards the pace, and do not wait for it.
    fn ahead_of_the_queue(&self) -> Arc<dyn Provider> {
        Arc::new(Self { ahead: true, ..self.clone() })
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

    async fn read_to_send(&self, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
        read::read_to_send(self, ids).await
    }

    async fn read_subscriptions(&self, ids: &[Subject]) -> Result<Reading, ReadFailure> {
        subscriptions::read(self, ids).await
    }

    async fn refunds(&self, period: Period) -> Result<Vec<BookedRefund>, ReadFailure> {
        balance::refunds(self, period).await
    }

    async fn list_refunds(
        &self,
        since: Time,
        most_pages: usize,
    ) -> Result<Option<RefundList>, ReadFailure> {
        watch::list_refunds(self, since, most_pages).await.map(Some)
    }

    async fn find(&self, search: &CardSearch) -> Result<Vec<Payment>, ReadFailure> {
        read::find(self, search).await
    }

    async fn customer(&self, id: &CustomerId) -> Result<Option<Option<Email>>, ReadFailure> {
        read::customer(self, id).await
    }

    fn prepare(&self, write: &Proposal, case: &CaseId) -> Outgoing {
        request::prepare(&write.action, &write.id, case)
    }

    async fn send(&self, request: &Request, key: &WriteId) -> Sent {
        write::send(self, request, key).await
    }

    async fn sweep<'a>(&'a self, period: Period) -> Box<dyn Sweeper + 'a> {
        Box::new(sweep::sweep(self, period).await)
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
