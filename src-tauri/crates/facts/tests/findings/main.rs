#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod accounts;
mod examples;
mod overlaps;
mod properties;
mod questions;
mod references;
mod subscriptions;

use counterfoil_facts::Time;
use counterfoil_facts::findings::diagnose;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Card, Payment, PaymentStatus, Refund, RefundStatus, Subscription,
};
use counterfoil_facts::text::name_of;

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

#[track_caller]
fn finds<const N: usize>(payments: [Payment; N], expected: &[&str]) {
    assert_eq!(found(&payments, &[]), expected);
}

/// Each finding as `strength kind ids`, with a star on the payment that is kept.
fn found(payments: &[Payment], subscriptions: &[Subscription]) -> Vec<String> {
    let lines = diagnose(payments, subscriptions).into_iter().map(|finding| {
        let mut line = format!("{} {}", name_of(&finding.strength), name_of(&finding.kind));
        for id in &finding.payments {
            line += &format!(" {id}{}", if finding.keep.as_ref() == Some(id) { "*" } else { "" });
        }
        line
    });
    lines.collect()
}

/// $49.00 on one Visa, `at` seconds into the story.
fn payment(id: &str, status: PaymentStatus, at: i64) -> Payment {
    let created = Time::from_seconds(1_790_000_000 + at);
    Payment::new(id.into(), status, Money::new(4900, Currency::USD), created).card("4242", "one")
}

fn paid(id: &str, at: i64) -> Payment {
    payment(id, PaymentStatus::Settled, at)
}

trait Build: Sized {
    fn with(self, change: impl FnOnce(&mut Payment)) -> Payment;

    fn card(self, last4: &str, fingerprint: &str) -> Payment {
        let (last4, fingerprint) = (last4.into(), Some(fingerprint.into()));
        self.with(|p| {
            p.card = Some(Card { brand: "visa".into(), last4, fingerprint, wallet: None })
        })
    }

    fn order(self, order: &str) -> Payment {
        self.with(|p| p.order = Some(order.into()))
    }

    fn described(self, description: &str) -> Payment {
        self.with(|p| p.description = Some(description.into()))
    }

    fn billed(self, subscription: &str) -> Payment {
        self.with(|p| {
            p.subscription = Some(subscription.into());
            p.invoice = Some(format!("in_{}", p.id));
        })
    }

    fn costing(self, amount: i64) -> Payment {
        self.with(|p| (p.amount, p.captured) = (amount, p.captured.signum() * amount))
    }

    fn given_back(self, status: RefundStatus, amount: i64) -> Payment {
        self.with(|p| {
            let id = format!("re_{}{}", p.id, p.refunds.len());
            p.refunds.push(Refund::new(id.into(), status, amount, p.created));
            p.restate();
        })
    }
}

impl Build for Payment {
    fn with(mut self, change: impl FnOnce(&mut Payment)) -> Payment {
        change(&mut self);
        self
    }
}
