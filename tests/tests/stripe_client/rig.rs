//! A served ledger with a client, and payments to put in it.

use std::time::Duration;

use counterfoil_domain::actions::{
    Action, BillingChange, CancelAction, RefundAction, RefundReason, VoidAction, VoidInvoiceAction,
};
use counterfoil_domain::events::{Outgoing, Proposal, Request, SendOutcome};
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Billing, GapKind, Interval, IntervalUnit, Invoice, InvoiceStatus, Payment, PaymentStatus,
    Period, Reading, Refund, RefundStatus, Scope, Subscription, SubscriptionItem, Term,
};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{Email, Time};
use counterfoil_ports::Provider;
use counterfoil_practice::ledger::{KEY, Ledger, Server};
use counterfoil_stripe::Stripe;

pub const NOON: i64 = 1_790_000_000;
pub const KIM: &str = "kim+shop@example.com";

pub struct Rig {
    pub ledger: Ledger,
    pub server: Server,
    pub stripe: Stripe,
    pub folder: tempfile::TempDir,
}

impl Rig {
    pub async fn with(payments: &[Payment]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let ledger = Ledger::open(&folder.path().join("ledger.db")).unwrap();
        ledger.add(payments).unwrap();
        let server = ledger.serve(0).await.unwrap();
        Self { stripe: client(server.url().as_str()), ledger, server, folder }
    }

    /// Kim is halfway through a month of `sub_1` and of `sub_2`, which owes `in_2`.
    pub async fn twice_subscribed(change_second: impl FnOnce(&mut Subscription)) -> Self {
        let rig = Self::with(&[settled(1)]).await;
        let now = rig.ledger.now().unwrap();
        let money = Money::new(4900, Currency::USD);
        let interval = Some(Interval { kind: IntervalUnit::Month, count: 1 });
        let item = SubscriptionItem {
            id: "price_1".into(),
            plan: None,
            quantity: 1,
            price: Some(money),
            interval,
        };
        let first = Subscription {
            id: "sub_1".into(),
            status: "active".into(),
            items: vec![item],
            term: Some(Term { since: now.minus(15 * DAY), until: now.plus(15 * DAY) }),
            ..Subscription::default()
        };
        let open = Invoice {
            id: "in_2".into(),
            status: InvoiceStatus::Open,
            money,
            paid: 0,
            created: at(0),
        };
        let mut second =
            Subscription { id: "sub_2".into(), invoices: Some(vec![open]), ..first.clone() };
        change_second(&mut second);
        for subscription in [first, second] {
            rig.ledger.put_subscription(&"cus_kim".into(), &subscription).unwrap();
        }
        rig
    }

    pub async fn second_subscription(&self) -> Subscription {
        self.stripe.read_subscriptions(&["sub_2".into()]).await.unwrap().subscriptions.remove(0)
    }

    pub async fn change(&self, change: BillingChange, key: &str) -> &'static str {
        verdict(&self.stripe.send(&billing_write(change, key).request, &key.into()).await.outcome)
    }

    pub async fn lookup(&self, address: &str) -> Reading {
        self.stripe.lookup(&scope(address), always()).await.unwrap()
    }

    pub async fn read(&self, id: &str) -> Payment {
        self.stripe.read(&[id.into()]).await.unwrap().payments.remove(0)
    }

    /// Refunds part of `ch_1`, since a full refund would hide a repeat.
    pub async fn refund(&self, amount: i64, key: &str) -> SendOutcome {
        self.stripe.send(&refund_request(amount, key), &key.into()).await.outcome
    }

    pub fn refund_count(&self) -> usize {
        self.ledger.refunds().unwrap().len()
    }
}

pub fn client(url: &str) -> Stripe {
    client_within(url, Duration::from_secs(60))
}

pub fn client_within(url: &str, timeout: Duration) -> Stripe {
    Stripe::new(&url.parse().unwrap(), KEY.into(), timeout).unwrap()
}

pub fn at(offset: i64) -> Time {
    Time::from_seconds(NOON + offset)
}

pub fn always() -> Period {
    Period { since: Time::default(), until: None }
}

pub fn email(address: &str) -> Option<Email> {
    Some(Email::parse(address).unwrap())
}

pub fn scope(address: &str) -> Scope {
    Scope { addresses: email(address).into_iter().collect(), ..Scope::default() }
}

/// Kim's `ch_N`, for $49.00, made N seconds after noon.
pub fn payment(number: i64, status: PaymentStatus) -> Payment {
    let money = Money::new(4900, Currency::USD);
    Payment {
        intent: Some(format!("pi_{number}")),
        customer: Some("cus_kim".into()),
        email: email(KIM),
        ..Payment::new(format!("ch_{number}").into(), status, money, at(number))
    }
}

pub fn settled(number: i64) -> Payment {
    payment(number, PaymentStatus::Settled)
}

/// Without what only a read of its invoice adds.
pub fn unbilled(payment: &Payment) -> Payment {
    Payment { invoice: None, subscription: None, billing: Billing::NotAsked, ..payment.clone() }
}

pub fn refund(number: i64, status: RefundStatus, amount: i64) -> Refund {
    Refund::new(format!("re_{number}").into(), status, amount, at(1000 + number))
}

fn prepared(action: &Action, key: &str, case: &str) -> Outgoing {
    let write = Proposal::new(key.into(), action.clone(), Money::new(4900, Currency::USD));
    client("http://127.0.0.1").prepare(&write, &case.into())
}

pub fn request(action: &Action, key: &str, case: &str) -> Request {
    prepared(action, key, case).request
}

/// On `sub_2`, or its `in_2`.
pub fn billing_write(change: BillingChange, key: &str) -> Outgoing {
    let (subscription, keeps) = ("sub_2".into(), "sub_1".into());
    let action = if change == BillingChange::InvoiceVoided {
        Action::VoidInvoice(VoidInvoiceAction { invoice: "in_2".into(), subscription, keeps })
    } else {
        let at_period_end = change == BillingChange::SetToEnd;
        Action::CancelSubscription(CancelAction { subscription, keeps, at_period_end })
    };
    prepared(&action, key, "case_1")
}

pub fn refund_request(amount: i64, key: &str) -> Request {
    let reason = RefundReason::Duplicate;
    let action =
        Action::Refund(RefundAction { payment: "ch_1".into(), amount, reason, payer: None });
    request(&action, key, "case_1")
}

pub fn void_request(intent: &str) -> Request {
    let action =
        Action::Void(VoidAction { payment: "ch_1".into(), intent: intent.into(), duplicate: true });
    request(&action, "wr_1", "case_1")
}

pub fn ids(payments: &[Payment]) -> Vec<&str> {
    payments.iter().map(|payment| payment.id.as_str()).collect()
}

pub fn gaps(reading: &Reading) -> Vec<GapKind> {
    reading.coverage.as_ref().unwrap().gaps.iter().map(|gap| gap.kind).collect()
}

/// An outcome without its wording.
pub fn verdict(outcome: &SendOutcome) -> &'static str {
    match outcome {
        SendOutcome::Refunded { .. } => "refunded",
        SendOutcome::Voided => "voided",
        SendOutcome::Changed { change: BillingChange::Cancelled } => "cancelled",
        SendOutcome::Changed { change: BillingChange::SetToEnd } => "set to end",
        SendOutcome::Changed { change: BillingChange::InvoiceVoided } => "invoice voided",
        SendOutcome::NotSent { .. } => "not sent",
        SendOutcome::Refused { replayed: true, .. } => "refused, replayed",
        SendOutcome::Refused { transient: true, .. } => "refused for now",
        SendOutcome::Refused { .. } => "refused",
        SendOutcome::AwaitingProvider { .. } => "awaiting",
        SendOutcome::Unknown { resend_useless: true, .. } => "unknown, stuck",
        SendOutcome::Unknown { .. } => "unknown",
    }
}
