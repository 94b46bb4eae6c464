//! A client, a tap and a ledger, and the payments that tests put there.

use std::sync::LazyLock;
use std::time::Duration;

use counterfoil_domain::actions::{Action, CancelAction, RefundAction, RefundReason, VoidAction};
use counterfoil_domain::events::{Proposal, Request, SendOutcome};
pub use counterfoil_facts::money::{Currency, Money};
pub use counterfoil_facts::payments::PaymentStatus::*;
pub use counterfoil_facts::payments::{
    Caution, Dispute, GapKind, Payment, PaymentStatus, Period, ReadFailureKind, Reading, Refund,
    RefundStatus, Scope,
};
use counterfoil_facts::payments::{
    Interval, IntervalUnit, ProviderKind, Subscription, SubscriptionItem,
};
pub use counterfoil_facts::time::{DAY, HOUR, MINUTE};
pub use counterfoil_facts::{Email, PaymentId, Time};
use counterfoil_paypal::{PayPal, Settings};
pub use counterfoil_ports::Provider;
pub use counterfoil_practice::ledger::Fault;
use counterfoil_practice::ledger::Server;
use counterfoil_practice::paypal::{self, CLIENT_ID, INVOICE_PREFIX, Ledger, SECRET};
use reqwest::Url;
pub use serde_json::{Value, json};
use tempfile::TempDir;

use crate::tap::Tap;

pub const KIM: &str = "kim@example.com";
pub const LEE: &str = "lee@example.com";
pub const SEARCH: &str = "/v1/reporting/transactions";
pub const WRITE: &str = "wr_0123456789abcdef0123";

pub struct Rig {
    pub paypal: PayPal,
    pub ledger: Ledger,
    pub tap: Tap,
    pub server: Server,
    pub folder: TempDir,
}

impl Rig {
    pub async fn holding(payments: &[Payment]) -> Self {
        let folder = TempDir::new().unwrap();
        let ledger = Ledger::open(&folder.path().join(paypal::FILE)).unwrap();
        ledger.add(payments).unwrap();
        let server = ledger.serve(0).await.unwrap();
        let tap = Tap::before(server.url()).await;
        Self { paypal: client(&tap.url), ledger, tap, server, folder }
    }

    /// As in another process: with no token, and nothing in its index.
    pub fn new_client(&self) -> PayPal {
        client(&self.tap.url)
    }

    pub async fn lookup(&self, address: &str) -> Reading {
        self.paypal.lookup(&scope(address), recent()).await.unwrap()
    }

    /// By a new client.
    pub async fn read(&self, payment: &Payment) -> Payment {
        let reading = self.new_client().read(std::slice::from_ref(&payment.id)).await.unwrap();
        reading.payments.into_iter().find(|it| it.id == payment.id).unwrap()
    }

    pub fn prepare(&self, action: Action, money: Money) -> Request {
        self.paypal.prepare(&Proposal::new(WRITE.into(), action, money), &"case_1".into()).request
    }

    pub fn refund(&self, payment: &Payment, amount: i64) -> Request {
        let reason = RefundReason::Duplicate;
        let refund = RefundAction { payment: payment.id.clone(), amount, reason, payer: None };
        self.prepare(Action::Refund(refund), Money::new(amount, payment.currency))
    }

    pub fn void(&self, hold: &Payment) -> Request {
        let intent = hold.intent.clone().unwrap();
        let void = VoidAction { payment: hold.id.clone(), intent, duplicate: true };
        self.prepare(Action::Void(void), hold.money())
    }

    pub fn cancel(&self, id: &str, at_period_end: bool) -> Request {
        let cancel =
            CancelAction { subscription: id.into(), keeps: "I-KEPT".into(), at_period_end };
        self.prepare(Action::CancelSubscription(cancel), money(4900, "usd"))
    }

    pub async fn send(&self, request: &Request) -> SendOutcome {
        self.paypal.send(request, &WRITE.into()).await.outcome
    }

    /// Kim's, with one payment.
    pub fn subscribe(&self, id: &str, since: Duration) -> (Subscription, Payment) {
        let item = SubscriptionItem {
            id: "P-5ML4271244454362WXNWU5NQ".into(),
            plan: Some("Plus".into()),
            quantity: 1,
            price: Some(money(4900, "usd")),
            interval: Some(Interval { kind: IntervalUnit::Month, count: 1 }),
        };
        let subscription = Subscription {
            id: id.into(),
            provider: ProviderKind::Paypal,
            status: "active".into(),
            created: ago(since),
            items: vec![item],
            invoices: Some(Vec::new()),
            ..Subscription::default()
        };
        let first = Payment { intent: None, subscription: Some(id.into()), ..paid(id, since) };
        self.ledger.put_subscription(&email(KIM), &subscription).unwrap();
        self.ledger.add(std::slice::from_ref(&first)).unwrap();
        (subscription, first)
    }
}

pub fn settings(url: &Url) -> Settings {
    Settings {
        url: url.clone(),
        live: false,
        client_id: CLIENT_ID.into(),
        invoice_prefix: Some(INVOICE_PREFIX.into()),
        proxy: None,
        timeout: Duration::from_secs(60),
    }
}

pub fn client(url: &Url) -> PayPal {
    PayPal::new(settings(url), SECRET.into()).unwrap()
}

/// Before the suite began.
pub fn ago(span: Duration) -> Time {
    static START: LazyLock<i64> = LazyLock::new(|| jiff::Timestamp::now().as_second());
    Time::from_seconds(*START).minus(span)
}

pub fn since(span: Duration) -> Period {
    Period { since: ago(span), until: None }
}

pub fn recent() -> Period {
    since(120 * DAY)
}

pub fn email(address: &str) -> Email {
    Email::parse(address).unwrap()
}

pub fn scope(address: &str) -> Scope {
    Scope { addresses: vec![email(address)], ..Scope::default() }
}

pub fn money(amount: i64, currency: &str) -> Money {
    Money::new(amount, currency.parse().unwrap())
}

/// Kim's, of $49.
pub fn made(name: &str, status: PaymentStatus, when: Duration) -> Payment {
    let payment = paypal::payment(name, status, money(4900, "usd"), ago(when), &email(KIM));
    let is_hold = matches!(status, Authorized | Voided | Expired);
    Payment { hold_expires: is_hold.then(|| ago(when).plus(29 * DAY)), ..payment }
}

pub fn paid(name: &str, when: Duration) -> Payment {
    made(name, Settled, when)
}

pub fn by(address: &str, payment: Payment) -> Payment {
    Payment { email: Some(email(address)), ..payment }
}

pub fn of(money: Money, payment: Payment) -> Payment {
    Payment { amount: money.amount, captured: money.amount, currency: money.currency, ..payment }
}

/// An hour after it was paid.
pub fn refunded(mut payment: Payment, amount: i64, status: RefundStatus) -> Payment {
    let count = payment.refunds.len() as u32;
    let id = paypal::id(&format!("refund {count} of {}", payment.id));
    let at = payment.created.plus(HOUR + count * MINUTE);
    payment.refunds.push(Refund::new(id.into(), status, amount, at));
    payment.restate();
    payment
}

pub fn ids<'a>(payments: impl IntoIterator<Item = &'a Payment>) -> Vec<&'a PaymentId> {
    payments.into_iter().map(|payment| &payment.id).collect()
}

pub fn gaps(reading: &Reading) -> Vec<GapKind> {
    reading.coverage.as_ref().unwrap().gaps.iter().map(|gap| gap.kind).collect()
}

pub fn error(name: &str, issue: &str) -> Value {
    json!({"name": name, "message": "No.", "details": [{"issue": issue}]})
}

pub fn verdict(outcome: &SendOutcome) -> &'static str {
    match outcome {
        SendOutcome::Refunded { .. } => "refunded",
        SendOutcome::Voided => "voided",
        SendOutcome::Changed { .. } => "cancelled",
        SendOutcome::NotSent { .. } => "not sent",
        SendOutcome::Refused { replayed: true, .. } => "refused for every attempt",
        SendOutcome::Refused { forbidden: true, .. } => "forbidden",
        SendOutcome::Refused { transient: true, .. } => "refused for now",
        SendOutcome::Refused { .. } => "refused",
        SendOutcome::AwaitingProvider { .. } => "awaiting",
        SendOutcome::Unknown { .. } => "unknown",
    }
}
