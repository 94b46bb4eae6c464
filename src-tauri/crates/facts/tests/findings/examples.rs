use counterfoil_facts::findings::{Strength, diagnose};
use counterfoil_facts::money::Currency;
use counterfoil_facts::payments::PaymentStatus::*;
use counterfoil_facts::payments::{Payment, RefundStatus};

use crate::{Build, DAY, HOUR, MINUTE, finds, paid, payment};

fn refunded(payment: Payment) -> Payment {
    payment.given_back(RefundStatus::Succeeded, 4900)
}

#[test]
fn twins_within_minutes_are_a_strong_duplicate() {
    let twice = &["strong settled_twice a* b"];
    let cardless = |payment: Payment| payment.with(|p| p.card = None);
    finds([paid("a", 0), paid("b", 15 * MINUTE)], twice);
    finds([cardless(paid("a", 0)), cardless(paid("b", 9))], twice);
    finds([paid("a", 0), paid("b", 42).described("Order 7731, see also ch_1")], twice);
    finds([paid("a", 0).described("Pro plan"), paid("b", 9).described("Pro plan (retry)")], twice);
    finds([paid("a", 0).order("ORD-17"), paid("b", 2 * DAY).described("Order #17")], twice);
    finds([paid("a", 0).order("17"), paid("b", HOUR).order("17").card("1881", "two")], twice);
    finds([paid("c", 0), paid("a", 0), paid("b", 0)], &["strong settled_twice a* b c"]);
}

#[test]
fn reasons_say_what_was_compared() {
    let reasons = &diagnose(&[paid("a", 0).order("17"), paid("b", 42).order("17")], &[])[0].reasons;
    let expected =
        ["same amount", "same card", "42 s apart", "same order", "$49.00 extra is not refunded"];
    assert_eq!(reasons, &expected);
}

#[test]
fn thin_evidence_is_weak() {
    let maybe = &["weak settled_twice a* b"];
    let wallet = |p: &mut Payment| p.card.as_mut().unwrap().wallet = Some("apple_pay".into());
    finds([paid("a", 0), paid("b", 3 * HOUR)], maybe);
    finds([paid("a", 0), paid("b", 9).card("4242", "two")], maybe);
    finds([paid("a", 0), paid("b", 9).card("9031", "two").with(wallet)], maybe);
    finds([paid("a", 0), paid("b", 9).with(|p| p.card = None)], maybe);
    finds([paid("a", 0).described("Blue mug"), paid("b", 9).described("Teapot")], maybe);
    finds([paid("a", 0).order("17"), paid("b", 10 * DAY).order("17")], maybe);
    finds([paid("a", 0).order("n/a"), paid("b", 3 * HOUR).order("n/a")], maybe);
    finds([paid("a", 0), paid("b", 9).card("1881", "two")], &["weak separate_purchases a b"]);
    let repriced = paid("b", 60).order("17").costing(5390);
    finds([paid("a", 0).order("17"), repriced], &["weak separate_purchases a b"]);
    let daily = [("a", 0), ("b", DAY), ("c", 2 * DAY)].map(|(id, at)| paid(id, at).order("17"));
    finds(daily, &["weak settled_twice a* b c"]);
}

#[test]
fn other_orders_renewals_and_instalments_are_separate() {
    let separate = &["strong separate_purchases a b"];
    finds([paid("a", 0).order("17"), paid("b", 2 * HOUR).order("18")], separate);
    finds([paid("a", 0).described("Order 17"), paid("b", DAY).described("Order 18")], separate);
    finds([paid("a", 0).billed("one"), paid("b", 31 * DAY).billed("one")], separate);
    finds([paid("a", 0), paid("b", HOUR).with(|p| p.currency = Currency::EUR)], separate);
    for days in [7, 14, 28, 31, 45, 365] {
        finds([paid("a", 0), paid("b", days * DAY)], separate);
    }
    let part = |id, at, words| paid(id, at).order("17").described(words);
    finds([part("a", 0, "Instalment 1 of 2"), part("b", 60, "Instalment 2 of 2")], separate);
}

#[test]
fn a_payment_without_a_reference_does_not_join_two_orders() {
    finds(
        [paid("a", 0), paid("b", 5).order("17"), paid("c", 9).order("18")],
        &["strong settled_twice a* b", "weak settled_twice a* c"],
    );
}

#[test]
fn the_kind_follows_what_became_of_the_extra() {
    use RefundStatus::{Failed, Pending, Succeeded};
    let pair = |change: fn(Payment) -> Payment| [paid("a", 0), change(paid("b", 9))];
    finds(pair(|b| b.given_back(Succeeded, 900)), &["strong settled_twice a* b"]);
    finds(pair(|b| b.given_back(Pending, 900)), &["strong settled_twice a* b"]);
    finds(pair(|b| b.given_back(Pending, 4900)), &["strong refund_pending a* b"]);
    finds(pair(|b| b.given_back(Failed, 4900)), &["strong refund_failed a* b"]);
    finds(pair(|b| refunded(b.given_back(Failed, 4900))), &["strong already_refunded a* b"]);
    finds(pair(|b| b.with(|p| p.status = Disputed)), &["strong disputed a* b"]);
}

#[test]
fn the_untouched_copy_is_kept() {
    finds([refunded(paid("a", 0)), paid("b", 9)], &["strong already_refunded a b*"]);
    finds([payment("a", Disputed, 0), paid("b", 9)], &["strong disputed a b*"]);
    finds([refunded(paid("a", 0)), refunded(paid("b", 9))], &["strong already_refunded a b"]);
    finds(
        [paid("a", 0), refunded(paid("b", 5)), paid("c", 9)],
        &["strong settled_twice a* c", "strong already_refunded a* b"],
    );
}

#[test]
fn the_last_copy_standing_is_never_an_extra() {
    finds(
        [paid("a", 0).given_back(RefundStatus::Failed, 4900), refunded(paid("b", 9))],
        &["strong refund_failed a", "strong already_refunded a* b"],
    );
}

#[test]
fn attempts_that_took_nothing_are_tied_to_the_payment() {
    let hold = || payment("a", Authorized, 0);
    finds([hold(), paid("b", 90)], &["strong hold_and_settled a b*"]);
    finds([hold(), paid("b", 2 * DAY)], &["weak hold_and_settled a b*"]);
    finds([hold().order("17"), paid("b", 9).order("18")], &["weak hold_and_settled a b*"]);
    finds(
        [hold(), refunded(paid("b", 9))],
        &["weak hold_and_settled a b*", "strong already_refunded b"],
    );
    finds([payment("a", Voided, 0), paid("b", 90)], &["strong voided_and_settled a b*"]);
    finds([payment("a", Expired, 0), paid("b", 7 * DAY)], &["weak voided_and_settled a b*"]);
    finds(
        [payment("a", Failed, 0).card("9995", "two"), paid("b", 20 * MINUTE)],
        &["strong failed_and_settled a b*"],
    );
    finds(
        [payment("a", Expired, 0).order("17"), paid("b", 9 * DAY).order("17")],
        &["strong voided_and_settled a b*"],
    );
    finds([payment("a", Failed, 0), paid("b", 40 * DAY)], &["strong single_payment b"]);
}

#[test]
fn an_unfinished_payment_is_never_called_settled() {
    finds([paid("a", 0), payment("b", Unknown, 9)], &["weak single_payment a* b"]);
    finds([paid("a", 0), payment("b", Processing, 9)], &["weak settled_twice a* b"]);
    for status in [Unknown, Processing] {
        finds(
            [payment("a", Voided, 0), payment("b", status, 9).costing(5)],
            &[if status == Unknown { "weak single_payment b" } else { "strong single_payment b" }],
        );
    }
    finds([payment("a", Authorized, 0), payment("b", Authorized, 9)], &["weak single_payment a b"]);
}

#[test]
fn lone_payments_get_their_own_finding() {
    finds([], &["strong nothing_found"]);
    finds([paid("a", 0)], &["strong single_payment a"]);
    finds([payment("a", Disputed, 0)], &["strong disputed a"]);
    finds([paid("a", 0).given_back(RefundStatus::Succeeded, 5)], &["strong already_refunded a"]);
    finds([paid("a", 0).given_back(RefundStatus::Pending, 5)], &["strong refund_pending a"]);
}

#[test]
fn unrelated_payments_add_no_noise() {
    let other = |id, at, order| paid(id, at).costing(1200).order(order);
    finds(
        [
            paid("old", -30 * DAY),
            paid("a", 0),
            payment("declined", Failed, 5).costing(700),
            paid("b", 9),
            other("x", DAY, "1"),
            other("y", DAY + 3 * HOUR, "2"),
        ],
        &["strong settled_twice a* b"],
    );
}

#[test]
fn fresh_look_alikes_come_before_an_old_refund() {
    finds(
        [refunded(paid("old", -50 * DAY)), paid("a", 0).order("1"), paid("b", DAY).order("2")],
        &["strong separate_purchases a b", "strong already_refunded old"],
    );
}

#[test]
fn orders_since_a_refunded_duplicate_are_listed_and_lead_once_that_is_old() {
    let (orders, duplicate) = ("strong separate_purchases x y", "strong already_refunded a* b");
    let since = |days: i64, x: Payment, y: Payment| {
        [paid("a", -days * DAY), refunded(paid("b", 9 - days * DAY)), x, y]
    };
    let first = || paid("x", 0).order("1");
    for second in [paid("y", HOUR).costing(1200).order("2"), paid("y", 5 * DAY).order("2")] {
        finds(since(50, first(), second.clone()), &[orders, duplicate]);
        finds(since(4, first(), second), &[duplicate, orders]);
    }
    let renewal = |id, at| paid(id, at).billed("one");
    finds(since(50, renewal("x", 0), renewal("y", 31 * DAY)), &[duplicate, orders]);
}

#[test]
fn one_duplicate_is_found_among_thousands_of_the_same_amount() {
    let orders = (0..5000).map(|n| paid(&format!("p{n:04}"), n / 50).order(&format!("A{n}")));
    let findings =
        diagnose(&orders.chain([paid("again", DAY).order("A17")]).collect::<Vec<_>>(), &[]);
    let strong: Vec<_> = findings.iter().filter(|it| it.strength == Strength::Strong).collect();
    assert_eq!((strong.len(), strong[0]), (1, &findings[0]));
    assert_eq!(findings[0].payments, ["p0017".into(), "again".into()]);
}
