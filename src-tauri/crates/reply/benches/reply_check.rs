//! The reply check's time, by length of text and by size of evidence.

use counterfoil_facts::Time;
use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::diagnose;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_reply::{Grounds, Language, MAX_CHARS, Wording, check};
use divan::Bencher;

const LENGTHS: [usize; 3] = [2_000, 10_000, MAX_CHARS];

const REPLY: &str = "Hi Maya,\n\nThanks for writing, and sorry for the worry. You were charged $49.00 twice on \
    1 December: ch_3Qa7Paid0 and ch_3Qa7Paid1 both settled. No refund has been issued yet. If you would \
    like, I can ask for the second one to be refunded, which usually takes 5-10 business days.\n\n";

/// The host's own sentences, and words of the agent's.
const GERMAN: &str = "Der Betrag wurde Ihnen doppelt berechnet, und das tut mir leid. Ihre Zahlung über 49,00 $ haben \
    wir am 1. Dezember 2026 erhalten. Ich kläre morgen, ob wir die zweiten 49,00 $ gleich erstatten können.\n\n";
const JAPANESE: &str = "お支払い$49.00を2026年12月1日に頂戴しております。合計98ドルのうち、ch_3Qa7Paid0の分は確認中です。\n";

/// Text that makes the most work for one part of the check.
const HOSTILE: [&str; 7] = [
    "We received your payment of $1 on December 1, 2026. ",
    "ch_3Qa7Paix1 ",
    "it was refunded, ",
    "$1 ",
    "not ",
    "a",
    "\u{441}\u{200b}",
];

fn main() {
    divan::main();
}

/// An hourly history of different amounts that ends in one duplicate.
fn payments(count: i64) -> Vec<Payment> {
    let payment = |back: i64| {
        let money = Money::new(if back < 2 { 4900 } else { 5000 + back }, Currency::USD);
        let created = Time::from_seconds(1_796_133_600 - back * 3600);
        Payment::new(format!("ch_3Qa7Paid{back}").into(), PaymentStatus::Settled, money, created)
    };
    (0..count).rev().map(payment).collect()
}

fn run(bencher: Bencher<'_, '_>, piece: &str, length: usize, count: i64) {
    let text: String = piece.chars().cycle().take(length).collect();
    let (payments, now) = (payments(count), Time::from_seconds(1_798_200_000));
    let findings = diagnose(&payments, &[]);
    let completeness = Completeness::Complete;
    let grounds = Grounds {
        payments: &payments,
        findings: &findings,
        completeness,
        gaps: &[],
        has_paypal: false,
        stale: false,
        in_doubt: &[],
        requested: &[],
        proposed: &[],
        subscriptions: &[],
        billing_in_doubt: &[],
        now,
        wording: &Wording::default(),
        language: Language::En,
        name: None,
    };
    bencher.bench(|| check(divan::black_box(&text), &grounds));
}

#[divan::bench(args = LENGTHS)]
fn reply(bencher: Bencher<'_, '_>, length: usize) {
    run(bencher, REPLY, length, 10);
}

#[divan::bench(args = LENGTHS)]
fn german(bencher: Bencher<'_, '_>, length: usize) {
    run(bencher, GERMAN, length, 10);
}

#[divan::bench(args = LENGTHS)]
fn japanese(bencher: Bencher<'_, '_>, length: usize) {
    run(bencher, JAPANESE, length, 10);
}

#[divan::bench(args = LENGTHS, sample_count = 20)]
fn reply_with_5000_payments(bencher: Bencher<'_, '_>, length: usize) {
    run(bencher, REPLY, length, 5000);
}

#[divan::bench(consts = LENGTHS, args = HOSTILE, sample_count = 20)]
fn hostile<const LENGTH: usize>(bencher: Bencher<'_, '_>, piece: &str) {
    run(bencher, piece, LENGTH, 10);
}

#[divan::bench(args = HOSTILE, sample_count = 3)]
fn hostile_at_the_limit_with_5000_payments(bencher: Bencher<'_, '_>, piece: &str) {
    run(bencher, piece, MAX_CHARS, 5000);
}
