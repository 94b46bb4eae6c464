//! The Stripe client, on the practice ledger.

use std::time::Duration;

use counterfoil_domain::actions::BillingChange;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, PaymentStatus, Subscription};
use counterfoil_facts::{Email, Time};
use counterfoil_ports::Provider;
use counterfoil_practice::ledger::{Fault, KEY, Ledger, Server};
use counterfoil_stripe::Stripe;
use counterfoil_tests::office::payment;
use tempfile::TempDir;

use super::provider::{Moment, Rig};
use super::subscriptions::Biller;

pub struct OnLedger {
    client: Stripe,
    ledger: Ledger,
    server: Option<Server>,
    _folder: TempDir,
}

impl Rig for OnLedger {
    const REFUNDS_DURING_INQUIRIES: bool = true;

    fn payment(number: i64, status: PaymentStatus, money: Money, at: Time, by: &Email) -> Payment {
        Payment {
            intent: Some(format!("pi_{number}")),
            customer: Some(format!("cus_{}", &by.normalised()[..3]).into()),
            email: Some(by.clone()),
            card: payment("ch_any", status, 1, 0).card,
            ..Payment::new(format!("ch_{number}").into(), status, money, at)
        }
    }

    async fn holding(payments: &[Payment]) -> Self {
        let folder = TempDir::new().unwrap();
        let ledger = Ledger::open(&folder.path().join("ledger.db")).unwrap();
        ledger.add(payments).unwrap();
        let server = ledger.serve(0).await.unwrap();
        let client = Stripe::new(server.url(), KEY.into(), Duration::from_secs(60)).unwrap();
        Self { client, ledger, server: Some(server), _folder: folder }
    }

    fn client(&self) -> &dyn Provider {
        &self.client
    }

    fn refunded(&self) -> Vec<i64> {
        self.ledger.refunds().unwrap().iter().map(|refund| refund.amount).collect()
    }

    fn break_next_write(&self, moment: Moment) {
        let fault = match moment {
            Moment::BeforeItActs => Fault::DropBeforeCommit,
            Moment::AfterItActs => Fault::LoseReply,
        };
        self.ledger.inject(fault, 1).unwrap();
    }

    fn fail_reads(&self) {
        self.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    }

    async fn stop(&mut self) {
        let port = self.server.take().unwrap().url().port().unwrap();
        while tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_ok() {
            tokio::task::yield_now().await;
        }
    }
}

impl Biller for OnLedger {
    const CHANGES: &[BillingChange] =
        &[BillingChange::Cancelled, BillingChange::SetToEnd, BillingChange::InvoiceVoided];

    fn id(number: i64) -> String {
        format!("sub_{number}")
    }

    fn nearest_to(subscription: Subscription) -> Subscription {
        subscription
    }

    fn subscribe(&self, payer_of: &Payment, subscription: &Subscription) {
        self.ledger.put_subscription(payer_of.customer.as_ref().unwrap(), subscription).unwrap();
    }

    fn cancel_by_hand(&self, subscription: &str) {
        self.ledger.cancel_in_dashboard(subscription).unwrap();
    }
}
