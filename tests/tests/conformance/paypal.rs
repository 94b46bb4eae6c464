//! The PayPal client, on the practice ledger's PayPal side.

use std::time::Duration;

use counterfoil_domain::actions::BillingChange;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, PaymentStatus, ProviderKind, Subscription};
use counterfoil_facts::{Email, Time};
use counterfoil_paypal::{PayPal, Settings};
use counterfoil_ports::Provider;
use counterfoil_practice::ledger::{Fault, Server};
use counterfoil_practice::paypal::{self, CLIENT_ID, Ledger, SECRET};
use counterfoil_tests::office::payment;
use tempfile::TempDir;

use super::provider::{Moment, Rig};
use super::subscriptions::Biller;

pub struct OnLedger {
    client: PayPal,
    ledger: Ledger,
    server: Option<Server>,
    _folder: TempDir,
}

impl Rig for OnLedger {
    const REFUNDS_DURING_INQUIRIES: bool = false;

    fn payment(number: i64, status: PaymentStatus, money: Money, at: Time, by: &Email) -> Payment {
        let card = payment("ch_any", status, 1, 0).card;
        Payment { card, ..paypal::payment(&number.to_string(), status, money, at, by) }
    }

    async fn holding(payments: &[Payment]) -> Self {
        let folder = TempDir::new().unwrap();
        let ledger = Ledger::open(&folder.path().join(paypal::FILE)).unwrap();
        ledger.add(payments).unwrap();
        let server = ledger.serve(0).await.unwrap();
        let settings = Settings {
            url: server.url().clone(),
            live: false,
            client_id: CLIENT_ID.into(),
            invoice_prefix: None,
            proxy: None,
            timeout: Duration::from_secs(60),
        };
        let client = PayPal::new(settings, SECRET.into()).unwrap();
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
    const CHANGES: &[BillingChange] = &[BillingChange::Cancelled];

    fn id(number: i64) -> String {
        format!("I-{number:012}")
    }

    fn nearest_to(subscription: Subscription) -> Subscription {
        Subscription {
            provider: ProviderKind::Paypal,
            status: if subscription.paused { "paused".into() } else { subscription.status },
            scheduled: false,
            invoices: Some(Vec::new()),
            ..subscription
        }
    }

    fn subscribe(&self, payer_of: &Payment, subscription: &Subscription) {
        self.ledger.put_subscription(payer_of.email.as_ref().unwrap(), subscription).unwrap();
        let first = Payment {
            id: paypal::id(&subscription.id).into(),
            intent: None,
            subscription: Some(subscription.id.clone()),
            ..payer_of.clone()
        };
        self.ledger.add(&[first]).unwrap();
    }

    fn cancel_by_hand(&self, subscription: &str) {
        self.ledger.cancel_in_dashboard(subscription).unwrap();
    }
}
