//! The ledgers that the test replies speak of.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use counterfoil_facts::Time;
use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::diagnose;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{Card, Dispute, Payment, PaymentStatus, Refund, RefundStatus};
use counterfoil_reply::{Grounds, Language, Wording};
use serde::Deserialize;

#[derive(Deserialize)]
struct Situation {
    payments: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    id: String,
    amount: i64,
    currency: Currency,
    status: PaymentStatus,
    created: Time,
    card: Option<Card>,
    #[serde(default)]
    refunds: Vec<RefundRow>,
    #[serde(default)]
    disputes: Vec<Dispute>,
    description: Option<String>,
    order: Option<String>,
    intent: Option<String>,
    subscription: Option<String>,
    presented: Option<Money>,
    hold_expires: Option<Time>,
}

#[derive(Deserialize)]
struct RefundRow {
    id: String,
    amount: i64,
    status: RefundStatus,
    created: Time,
    bank_reference: Option<String>,
    #[serde(default)]
    reversal: bool,
}

fn payment(row: Row) -> Payment {
    let refund = |row: RefundRow| Refund {
        bank_reference: row.bank_reference,
        reversal: row.reversal,
        ..Refund::new(row.id.into(), row.status, row.amount, row.created)
    };
    Payment {
        refunds: row.refunds.into_iter().map(refund).collect(),
        card: row.card,
        disputes: row.disputes,
        description: row.description,
        order: row.order,
        intent: row.intent,
        subscription: row.subscription,
        presented: row.presented,
        hold_expires: row.hold_expires,
        ..Payment::new(row.id.into(), row.status, Money::new(row.amount, row.currency), row.created)
    }
}

pub static LEDGERS: LazyLock<BTreeMap<String, Vec<Payment>>> = LazyLock::new(|| {
    let situations: BTreeMap<String, Situation> =
        serde_json::from_str(include_str!("data/situations.json")).unwrap();
    situations
        .into_iter()
        .map(|(name, each)| (name, each.payments.into_iter().map(payment).collect()))
        .collect()
});

static WORDING: LazyLock<Wording> = LazyLock::new(Wording::default);

/// A fresh and complete lookup of the named ledger.
pub fn grounds(ledger: &str) -> Grounds<'static> {
    let payments = LEDGERS.get(ledger).unwrap_or_else(|| panic!("no ledger named {ledger}"));
    Grounds {
        payments,
        findings: diagnose(payments, &[]).leak(),
        completeness: Completeness::Complete,
        gaps: &[],
        has_paypal: false,
        stale: false,
        in_doubt: &[],
        requested: &[],
        proposed: &[],
        subscriptions: &[],
        billing_in_doubt: &[],
        now: "2026-12-25T12:00:00Z".parse().unwrap(),
        wording: &WORDING,
        language: Language::En,
        name: None,
    }
}
