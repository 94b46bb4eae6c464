//! A program's client of one simulated account.

use std::sync::Arc;

use async_trait::async_trait;
use counterfoil_domain::events::{Guarantees, Outgoing, Proposal, Request, Sent};
use counterfoil_domain::workspace::Account;
use counterfoil_facts::payments::{
    BookedRefund, CardSearch, Payment, Period, ProviderKind, ReadFailure, Reading, RefundList,
    Scope,
};
use counterfoil_facts::time::HOUR;
use counterfoil_facts::{CaseId, CustomerId, Email, PaymentId, Subject, Time, WriteId};
use counterfoil_ports::{Permission, Provider, Sweeper};
use tokio::task;

use crate::ledger::Order;
use crate::program::{Program, unused};
use crate::tally::reached;
use crate::world::{Key, Sabotage};

#[derive(Clone)]
pub struct Client {
    pub program: Program,
    pub side: ProviderKind,
}

impl Client {
    fn read_ledger(&self, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
        let mut world = self.program.world();
        if world.machines[self.program.desk].key == Key::OfAnotherAccount {
            reached("team: a key of another account");
            return Ok(Reading { missing: ids.to_vec(), ..Reading::default() });
        }
        let is_here = |id: &PaymentId| world.ledger.charge(id).payment.provider == self.side;
        assert!(ids.iter().all(is_here), "a payment was sought in the wrong account");
        let mut reading = world.ledger.read(ids)?;
        let mut shown = reading.clone();
        let earlier = world.listed.remove(&task::id()).into_iter().flat_map(|it| it.payments);
        shown.payments.extend(earlier.filter(|payment| payment.provider != self.side));
        world.listed.insert(task::id(), shown);
        if world.sabotage == Some(Sabotage::SkippedReread) {
            let cases = || world.database.cases.iter().map(|stored| &stored.case);
            let known = |id| cases().find_map(|case| case.evidence.payment(id));
            reading.payments = ids.iter().filter_map(known).cloned().collect();
        }
        Ok(reading)
    }

    fn read_billing(&self, ids: &[Subject]) -> Result<Reading, ReadFailure> {
        let mut world = self.program.world();
        if world.machines[self.program.desk].key == Key::OfAnotherAccount {
            return Ok(Reading::default());
        }
        let reading = world.ledger.read_subscriptions(ids)?;
        world.listed.insert(task::id(), reading.clone());
        Ok(reading)
    }
}

#[async_trait]
impl Provider for Client {
    fn is_live(&self) -> bool {
        true
    }

    fn ahead_of_the_queue(&self) -> Arc<dyn Provider> {
        Arc::new(self.clone())
    }

    async fn lookup(&self, scope: &Scope, period: Period) -> Result<Reading, ReadFailure> {
        self.program.wait().await;
        let reading = self.program.world().ledger.look_up(self.side, &scope.addresses[0], period);
        self.program.wait().await;
        reading
    }

    async fn read(&self, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
        self.program.wait().await;
        let reading = self.read_ledger(ids);
        self.program.wait().await;
        reading
    }

    async fn twins(&self, _: &[Payment]) -> Result<Vec<Payment>, ReadFailure> {
        Ok(Vec::new())
    }

    async fn read_to_send(&self, ids: &[PaymentId]) -> Result<Reading, ReadFailure> {
        Provider::read(self, ids).await
    }

    fn prepare(&self, write: &Proposal, _: &CaseId) -> Outgoing {
        let guarantees = Guarantees { resend_safe_for_s: Some(23 * HOUR.as_secs()) };
        Outgoing { request: Order::of(&write.action, &write.id).encode(), guarantees }
    }

    async fn send(&self, request: &Request, key: &WriteId) -> Sent {
        let side = ProviderKind::that_spells(&request.path);
        assert_eq!(side, self.side, "a write was sent to the wrong account");
        if side == ProviderKind::Paypal {
            reached("accounts: a write sent to PayPal");
        }
        let jumps = self.program.world().jumps;
        if self.program.wait().await {
            reached("desk: lease lost with a request in flight");
        }
        // No key can protect a request that leaves a day after it was handed over.
        if self.program.world().jumps != jumps {
            self.program.kill();
        }
        self.program.may_crash(8, "crash: after the commit, before the send").await;
        let outcome = self.program.world().post(request, key, self.program.desk);
        if self.program.was_deceived() {
            self.program.kill();
        }
        self.program.may_crash(8, "crash: after the send, before its record").await;
        Sent { outcome, request_id: None }
    }

    async fn probe(&self) -> Vec<Permission> {
        Vec::new()
    }

    async fn read_subscriptions(&self, ids: &[Subject]) -> Result<Reading, ReadFailure> {
        self.program.wait().await;
        let reading = self.read_billing(ids);
        self.program.wait().await;
        reading
    }

    async fn refunds(&self, _: Period) -> Result<Vec<BookedRefund>, ReadFailure> {
        unreachable!("nobody here closes a month")
    }

    async fn list_refunds(
        &self,
        since: Time,
        most_pages: usize,
    ) -> Result<Option<RefundList>, ReadFailure> {
        self.program.wait().await;
        let key = self.program.world().machines[self.program.desk].key;
        let list = match key {
            Key::OfAnotherAccount => Ok(RefundList::default()),
            _ => self.program.world().ledger.list_refunds(since, most_pages),
        };
        self.program.wait().await;
        list.map(Some)
    }

    async fn find(&self, _: &CardSearch) -> Result<Vec<Payment>, ReadFailure> {
        unused!()
    }

    async fn customer(&self, _: &CustomerId) -> Result<Option<Option<Email>>, ReadFailure> {
        unused!()
    }

    async fn sweep<'a>(&'a self, _: Period) -> Box<dyn Sweeper + 'a> {
        unused!()
    }

    async fn account(&self) -> Result<Account, ReadFailure> {
        unused!()
    }

    async fn belongs_to(&self, _: &Account) -> Result<bool, ReadFailure> {
        unused!()
    }
}
