//! What ties two payments to one purchase, and what only seems to.

use counterfoil_facts::payments::{Bill, Billing, Caution, PayingAccount, Payment};

use crate::{Build, DAY, HOUR, MINUTE, finds, paid};

const TWICE: &[&str] = &["strong settled_twice a* b"];
const MAYBE: &[&str] = &["weak settled_twice a* b"];
const UNCLEAR: &[&str] = &["weak separate_purchases a b"];

fn both(apart: i64, change: impl Fn(Payment) -> Payment) -> [Payment; 2] {
    [change(paid("a", 0)), change(paid("b", apart))]
}

#[test]
fn a_checkouts_reference_may_be_a_user_and_ties_nothing() {
    let user = |payment: Payment| payment.with(|p| p.reference = Some("7b1e6c52".into()));
    finds(both(2 * DAY, user), UNCLEAR);
    finds(both(3 * HOUR, user), MAYBE);
    finds(both(8, user), TWICE);
}

#[test]
fn a_number_in_a_products_name_is_no_order() {
    for name in ["Print #12", "Issue #1042", "Pre-order 2027", "Booking 2 nights", "Chanel No. 5"] {
        finds(both(2 * DAY, |payment| payment.described(name)), UNCLEAR);
    }
    for name in ["Order #1042", "Example Shop - Order 1042", "Bestellung Nr. 1042"] {
        finds(both(2 * DAY, |payment| payment.described(name)), TWICE);
    }
}

#[test]
fn a_key_named_order_can_hold_other_things() {
    for value in ["Blue mug", "user_1042", "kim17@example.com", "new"] {
        finds(both(2 * DAY, |payment| payment.order(value)), UNCLEAR);
    }
}

#[test]
fn two_numbers_minutes_apart_are_a_suspected_duplicate() {
    finds([paid("a", 0).order("2210"), paid("b", 35).order("2211")], MAYBE);
    finds(both(20 * MINUTE, |it| it.with(|p| p.invoice = Some(format!("in_{}", p.id)))), MAYBE);
    finds([paid("a", 0).order("2210"), paid("b", 35).order("2211").card("1881", "two")], UNCLEAR);
}

#[test]
fn one_debt_paid_twice_is_seen_through_any_rhythm() {
    for days in [7, 14, 30, 91, 365] {
        finds(both(days * DAY, |it| it.with(|p| p.invoice = Some("in_1".into()))), TWICE);
        finds(both(days * DAY, |it| it.order("1042")), MAYBE);
    }
}

#[test]
fn two_halves_of_one_invoice_are_no_duplicate() {
    let bill = Billing::Invoiced(Bill { total: Some(9800), ..Bill::default() });
    let half =
        |it: Payment| it.with(|p| (p.invoice, p.billing) = (Some("in_1".into()), bill.clone()));
    finds(both(60, half), &["strong separate_purchases a b"]);
}

#[test]
fn nothing_is_strong_on_an_unread_invoice_or_beside_a_credit() {
    let adjusted = Billing::Invoiced(Bill { adjusted: true, ..Bill::default() });
    finds(both(9, |it| it.order("1042").with(|p| p.billing = Billing::Unread)), MAYBE);
    finds(both(30 * DAY, |it| it.with(|p| p.billing = Billing::Unread)), UNCLEAR);
    finds(both(9, |it| it.order("1042").with(|p| p.billing = adjusted.clone())), MAYBE);
    finds(both(9, |it| it.with(|p| p.cautions.push(Caution::CreditOnAccount))), MAYBE);
    finds(both(9, |it| it.with(|p| p.billing = Billing::NoInvoice)), TWICE);
}

#[test]
fn bank_accounts_are_told_apart_as_cards_are() {
    let debit = |payment: Payment, account: &str| {
        payment.with(|p| {
            (p.card, p.method) = (None, Some("sepa_debit".into()));
            p.paying_account =
                Some(PayingAccount { last4: None, fingerprint: Some(account.into()) });
        })
    };
    finds([debit(paid("a", 0), "one"), debit(paid("b", 9), "one")], TWICE);
    finds([debit(paid("a", 0), "one"), debit(paid("b", 9), "two")], UNCLEAR);
}
