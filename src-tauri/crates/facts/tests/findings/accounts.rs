//! Payments to two accounts.

use counterfoil_facts::Email;
use counterfoil_facts::evidence::{Evidence, Provenance};
use counterfoil_facts::payments::{Payment, PaymentStatus, ProviderKind, ReadStart, Source};

use crate::{Build, DAY, HOUR, MINUTE, finds, found, paid, payment};

fn from(address: &str, payment: Payment) -> Payment {
    payment.with(|it| it.email = Email::parse(address).ok())
}

fn by_card(order: &str) -> Payment {
    from("kim@example.com", paid("a", 0).order(order))
}

fn at_paypal(payment: Payment) -> Payment {
    from("kim@example.com", payment).with(|it| {
        (it.account, it.provider) = ("paypal".into(), ProviderKind::Paypal);
        (it.card, it.method) = (None, Some("paypal".into()));
    })
}

fn is_duplicate(payments: &[Payment], strength: &str) -> bool {
    found(payments, &[])[0] == format!("{strength} settled_twice a* b")
}

#[test]
fn an_order_number_is_known_behind_the_prefixes_that_shops_give_paypal() {
    for (ours, theirs) in
        [("1042", "WC-1042"), ("#1042", "abcdef-1042"), ("1042", "shop_1042"), ("EU-7", "WC-EU-7")]
    {
        let again = at_paypal(paid("b", 3 * HOUR).order(theirs));
        assert!(is_duplicate(&[by_card(ours), again], "strong"), "{ours} and {theirs}");
    }
}

#[test]
fn a_number_that_only_ends_alike_is_another_order() {
    for theirs in ["WC-11042", "WC-142", "2-1042"] {
        let other = at_paypal(paid("b", MINUTE).order(theirs));
        assert!(is_duplicate(&[by_card("1042"), other], "weak"), "{theirs}");
    }
    let next_day = at_paypal(paid("b", DAY).order("WC-11042"));
    finds([by_card("1042"), next_day], &["strong separate_purchases a b"]);
}

#[test]
fn an_invoice_id_that_is_no_order_number_separates_nothing() {
    let again = at_paypal(paid("b", 5 * HOUR).order("r9Xk2LmQ7pZt"));
    assert!(is_duplicate(&[by_card("1042"), again], "weak"));
}

#[test]
fn under_two_addresses_the_number_needs_the_shops_word() {
    let again = from("robin@example.net", at_paypal(paid("b", MINUTE).order("1042")));
    assert!(is_duplicate(&[by_card("1042"), again.clone()], "weak"));
    assert!(is_duplicate(&[by_card("1042"), again.with(|it| it.order_is_shared = true)], "strong"));
}

#[test]
fn each_accounts_own_invoices_and_wording_tell_nothing_apart() {
    let invoiced = |it: Payment, id: &str| it.with(|it| it.invoice = Some(id.into()));
    let card = invoiced(by_card("1042").described("Lamp shop - Order 1042"), "in_1");
    let again = invoiced(at_paypal(paid("b", 2 * HOUR).order("1042").described("Brass lamp")), "x");
    assert!(is_duplicate(&[card, again], "strong"));
}

#[test]
fn one_order_number_a_month_later_is_not_called_a_duplicate() {
    let instalment = at_paypal(paid("b", 30 * DAY).order("1042"));
    assert!(!is_duplicate(&[by_card("1042"), instalment], "strong"));
}

#[test]
fn a_payment_under_three_ids_counts_once_in_whatever_order_they_are_read() {
    let alias = |it: Payment, id: &str| it.with(|it| it.also_known_as = Some(id.into()));
    let hold = at_paypal(payment("hold", PaymentStatus::Authorized, 0));
    let capture = alias(at_paypal(paid("capture", 1)), "hold");
    for named_by_stripe in ["hold", "capture"] {
        let all = [hold.clone(), capture.clone(), alias(paid("a", 0), named_by_stripe)];
        assert_eq!(found(&all, &[]), ["strong single_payment a"]);
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let mut evidence = Evidence::default();
            for place in order {
                let (began, source) = (ReadStart::default(), Source::Host);
                evidence
                    .learn(all[place].clone(), Provenance { began, provider_time: None, source });
            }
            assert_eq!(evidence.payments(), &all[2..], "{named_by_stripe}, {order:?}");
            assert_eq!(evidence.payment(&hold.id), Some(&hold));
        }
    }
}
