//! What a team's wording makes of a made-up duplicate.

use std::time::Duration;

use counterfoil_facts::Time;
use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::diagnose;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{Card, Payment, PaymentStatus, Refund, RefundStatus};
use counterfoil_facts::time::DAY;
use counterfoil_reply::{Grounds, Language, Outline, Reply, Say, Wording, check, draft};

pub fn preview(wording: &Wording, language: Language, now: Time) -> Reply {
    let money = Money::new(4900, Currency::EUR);
    let card = Card {
        brand: "visa".into(),
        last4: "4242".into(),
        fingerprint: Some("example".into()),
        wallet: None,
    };
    let paid = |id: &str, seconds| Payment {
        card: Some(card.clone()),
        order: Some("10482".into()),
        ..Payment::new(
            id.into(),
            PaymentStatus::Settled,
            money,
            now.minus(2 * DAY).plus(Duration::from_secs(seconds)),
        )
    };
    let mut repeat = paid("ch_Example2", 1);
    repeat.refunds.push(Refund::new(
        "re_Example1".into(),
        RefundStatus::Succeeded,
        money.amount,
        now,
    ));
    repeat.restate();
    let payments = [paid("ch_Example1", 0), repeat];
    let grounds = Grounds {
        payments: &payments,
        findings: &diagnose(&payments, &[]),
        completeness: Completeness::Complete,
        gaps: &[],
        has_paypal: false,
        stale: false,
        in_doubt: &[],
        requested: &[],
        proposed: &[],
        subscriptions: &[],
        billing_in_doubt: &[],
        now,
        wording,
        language,
        name: Some(if language == Language::Ja { "佐藤" } else { "Alex Martin" }),
    };
    let outline = Outline {
        answer: vec![Say::Twice],
        payments: payments.iter().map(|payment| payment.id.clone()).collect(),
        next: vec![Say::LookAgain],
        ..Outline::default()
    };
    check(&draft(&outline, &grounds), &grounds)
}
