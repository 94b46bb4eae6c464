//! One order, paid by card and then with PayPal.

use std::time::Duration;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::diagnose;
use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Card, Dispute, Gap, GapKind, Payment, PaymentStatus, ProviderKind, Refund, RefundStatus,
};
use counterfoil_reply::Verdict::{Block, Pass, Review};
use counterfoil_reply::{Grounds, Language, Outline, ProblemKind, Say, check, draft, sentences};

use crate::ledgers::grounds;
use crate::rules::expect;

const CAPTURE: &str = "8MC585209K746392H";
const REFUND: &str = "1JU08902781691411";

fn paid(id: &str, minutes: u64) -> Payment {
    let noon: counterfoil_facts::Time = "2026-12-20T12:00:00Z".parse().unwrap();
    let created = noon.plus(Duration::from_secs(60 * minutes));
    let payment =
        Payment::new(id.into(), PaymentStatus::Settled, Money::new(4900, Currency::USD), created);
    Payment { order: Some("1042".into()), order_is_shared: true, ..payment }
}

fn by_card() -> Payment {
    let card = Card { brand: "visa".into(), last4: "4242".into(), fingerprint: None, wallet: None };
    Payment { card: Some(card), method: Some("card".into()), ..paid("ch_1", 0) }
}

fn by_paypal() -> Payment {
    Payment {
        account: "paypal".into(),
        provider: ProviderKind::Paypal,
        method: Some("paypal".into()),
        ..paid(CAPTURE, 3)
    }
}

fn with_refund(mut payment: Payment, status: RefundStatus) -> Payment {
    let id = if payment.provider == ProviderKind::Paypal { REFUND } else { "re_1" };
    let made = "2026-12-22T12:00:00Z".parse().unwrap();
    payment.refunds.push(Refund::new(id.into(), status, payment.amount, made));
    payment.restate();
    payment
}

fn refunded(payment: Payment) -> Payment {
    with_refund(payment, RefundStatus::Succeeded)
}

fn in_state(status: PaymentStatus) -> Payment {
    Payment { status, captured: if status.took_money() { 4900 } else { 0 }, ..by_paypal() }
}

fn of(payments: Vec<Payment>) -> Grounds<'static> {
    let payments = payments.leak();
    Grounds { findings: diagnose(payments, &[]).leak(), payments, ..grounds("no-payments") }
}

fn with_gap(kind: GapKind, known: Grounds<'static>) -> Grounds<'static> {
    let gaps = vec![Gap { kind, detail: String::new() }].leak();
    Grounds { completeness: Completeness::Partial, gaps, ..known }
}

/// It has to pass.
#[track_caller]
fn drafted(answer: &[Say], known: &Grounds<'_>) -> String {
    let payments = known.payments.iter().map(|it| it.id.clone()).collect();
    let text = draft(&Outline { answer: answer.to_vec(), payments, ..Outline::default() }, known);
    expect(known, &[(&text, Pass)]);
    text
}

fn texts(known: &Grounds<'_>) -> Vec<String> {
    sentences(known).into_iter().map(|it| it.text).collect()
}

#[test]
fn a_draft_tells_the_two_apart_and_gives_no_paypal_id() {
    assert_eq!(
        drafted(&[Say::Twice], &of(vec![by_card(), refunded(by_paypal())])),
        "Hello,\n\n\
         You were charged twice, and I'm sorry about that. \
         We refunded $49.00 through PayPal on December 22, 2026.\n\n\
         This is about order 1042. \
         We received your payment of $49.00 on December 20, 2026 (Visa ending 4242). \
         We received your PayPal payment of $49.00 on December 20, 2026.\n\n\
         A refund of a PayPal payment goes back through PayPal, to whatever you paid with.\n\n\
         Reference: ch_1\n\n\
         Kind regards,\nCustomer support"
    );
    let card_refunded = drafted(&[], &of(vec![refunded(by_card()), by_paypal()]));
    assert!(card_refunded.contains("on a statement") && !card_refunded.contains("through PayPal"));
}

#[test]
fn every_state_of_a_paypal_payment_names_paypal_and_no_bank_in_every_language() {
    use PaymentStatus::*;
    let mut disputed = in_state(Disputed);
    disputed.disputes.push(Dispute::new("PP-D-27803".into(), "needs_response".into(), 4900));
    let others = [disputed, refunded(by_paypal()), with_refund(by_paypal(), RefundStatus::Pending)];
    let states = [Settled, Authorized, Voided, Expired, Processing, Failed, Unknown].map(in_state);
    for payment in states.into_iter().chain(others) {
        let known = of(vec![payment]);
        let english = drafted(&[Say::InDispute, Say::InPaypalDispute], &known);
        assert!(["bank", "statement", " days"].iter().all(|it| !english.contains(it)), "{english}");
        assert_eq!(english.contains("PayPal's process"), known.payments[0].status == Disputed);
        for language in Language::ALL {
            let known = Grounds { language, ..known };
            drafted(&[Say::InDispute, Say::InPaypalDispute], &known);
            let dated: Vec<_> = texts(&known).into_iter().filter(|it| it.contains("49")).collect();
            let is_its = |it: &&String| !it.contains("1042");
            assert!(dated.iter().filter(is_its).all(|it| it.contains("PayPal")), "{dated:?}");
            assert!(!dated.is_empty());
        }
    }
}

#[test]
fn the_hosts_sentence_about_one_refund_blocks_where_the_other_was_made() {
    for language in Language::ALL {
        let paypals = Grounds { language, ..of(vec![by_card(), refunded(by_paypal())]) };
        let cards = Grounds { language, ..of(vec![refunded(by_card()), by_paypal()]) };
        for (made, other) in [(paypals, cards), (cards, paypals)] {
            let refund = texts(&made).into_iter().find(|it| it.contains("22")).unwrap();
            expect(&made, &[(&refund, Pass)]);
            expect(&other, &[(&refund, Block)]);
        }
    }
}

#[test]
fn the_way_of_paying_picks_the_payment() {
    let paypals = of(vec![by_card(), refunded(by_paypal())]);
    let cards = of(vec![refunded(by_card()), by_paypal()]);
    for (text, with) in [
        ("We refunded your {} payment.", "card"),
        ("Your {} payment of $49.00 has been refunded.", "card"),
        ("We have refunded the {} charge in full.", "credit card"),
        ("We refunded the duplicate {} payment.", "card"),
        ("We refunded the payment you made by {}.", "card"),
        ("We refunded the {} one.", "card"),
        ("Your {} payment was refunded.", "Visa"),
    ] {
        let [of_paypal, of_card] = ["PayPal", with].map(|way| text.replace("{}", way));
        expect(&paypals, &[(&of_paypal, Pass), (&of_card, Block)]);
        expect(&cards, &[(&of_paypal, Block), (&of_card, Pass)]);
    }
    expect(
        &paypals,
        &[
            ("We refunded your PayPal payment, and your card payment stands.", Pass),
            ("Your card payment was not refunded.", Pass),
            ("Your PayPal payment was not refunded.", Block),
            ("We refunded $49.00 to your PayPal account.", Pass),
            ("We refunded $49.00 to your card.", Review),
            ("Your PayPal payment ch_1 settled.", Block),
            ("Refunds usually take 5-10 business days to show on a statement.", Review),
        ],
    );
    expect(&cards, &[("We refunded $49.00 to your PayPal account.", Block)]);
}

#[test]
fn both_ways_can_be_named_together_even_while_a_list_is_late() {
    let both = of(vec![by_card(), by_paypal()]);
    for known in [both, with_gap(GapKind::Lagging, both)] {
        expect(
            &known,
            &[
                ("You were charged twice: once by card and once with PayPal.", Pass),
                ("You paid once on your card and once through PayPal.", Pass),
                ("Your card payment and your PayPal payment both settled.", Pass),
                ("Your PayPal payment was a duplicate of your card payment.", Pass),
                ("You were only charged once.", Block),
            ],
        );
    }
}

#[test]
fn an_invented_id_blocks_and_a_true_one_is_verified_in_any_language() {
    let invented = [
        "9XY12345AB678901C",
        "12345678901234567",
        "QWRTZXKLMNBVCPDFA",
        "A1234567890123456",
        "I-BW452GLLEP1G",
        "PP-D-27803",
        "PP-R-KXG-10047",
    ];
    let slips = [&CAPTURE[..16], &CAPTURE.to_lowercase()].map(String::from);
    let sentences = ["See {}.", "Ihre Zahlung hat die Nummer {}.", "お支払い番号は{}です。"];
    let has_unverified = |text: &str, known: &Grounds<'_>| {
        let mut problems = check(text, known).problems.into_iter();
        problems.any(|it| (it.kind, it.verdict) == (ProblemKind::UnverifiedId, Block))
    };
    let known = of(vec![by_card(), refunded(by_paypal())]);
    for sentence in sentences {
        for id in invented {
            let text = sentence.replace("{}", id);
            assert!(has_unverified(&text, &known), "{text}");
            assert!(
                has_unverified(&text, &Grounds { has_paypal: true, ..of(vec![by_card()]) }),
                "{text}"
            );

            let mut payment = by_paypal();
            match id {
                _ if id.starts_with("I-") => payment.subscription = Some(id.into()),
                _ if id.starts_with("PP-") => {
                    payment.disputes.push(Dispute::new(id.into(), "won".into(), 4900))
                }
                _ => payment.id = id.into(),
            }
            let reply = check(&text, &of(vec![payment]));
            assert!(reply.verdict != Block && reply.facts.len() == 1, "{reply:#?}");
        }
        slips.iter().for_each(|id| assert!(has_unverified(&sentence.replace("{}", id), &known)));
    }
    expect(
        &known,
        &[
            (&format!("{CAPTURE} was refunded. The refund is {REFUND}."), Pass),
            (&format!("{CAPTURE} was voided."), Block),
            ("Your reference is AEIOUAEIOUBCDFGHJ.", Block),
        ],
    );
}

#[test]
fn capitals_and_other_numbers_are_no_ids() {
    let own_order = Payment { order: Some("20261220000001042".into()), ..by_card() };
    let known = of(vec![own_order, by_paypal()]);
    let texts = [
        "SORRY FOR ANY MISUNDERSTANDINGS.",
        "Your tracking number is 1Z999AA10123456784.",
        "Your tracking number is RR123456785GB.",
        "Your order number is 112-3456789-1234567.",
        "This is order 20261220000001042.",
        "Our shop is on the I-95.",
        "Write to ABCDFGHJKLMNPQRST@example.com.",
    ];
    expect(&known, &texts.map(|text| (text, Pass)));
}

#[test]
fn charged_once_blocks_until_every_account_is_read() {
    let whole = of(vec![by_card()]);
    let once = [
        "You were charged once.",
        "You were only charged once, on your card.",
        "You have paid just one time.",
        "There was only one payment.",
        "We only took a single payment.",
        "You were not charged twice.",
        "There is no duplicate charge.",
        "I can see no second payment.",
        "It looks like you were only charged once.",
    ];
    for kind in [GapKind::Lagging, GapKind::Account, GapKind::Unread] {
        let known = with_gap(kind, whole);
        expect(&known, &once.map(|text| (text, Block)));
        expect(
            &known,
            &[
                ("You were billed correctly.", Review),
                ("Your payment of $49.00 settled.", Pass),
                ("I cannot yet confirm that you were only charged once.", Pass),
            ],
        );
        for language in Language::ALL {
            let offered = texts(&Grounds { language, ..known });
            let mut denials = texts(&Grounds { language, ..whole });
            denials.retain(|it| !offered.contains(it));
            assert_eq!(denials.len(), 2);
            denials.iter().for_each(|text| expect(&known, &[(text, Block)]));
        }
    }
    assert!(once.iter().all(|text| check(text, &whole).verdict != Block));
}

#[test]
fn any_count_of_one_needs_every_payment_read() {
    let whole = of(vec![by_card()]);
    let one = [
        "There was one payment.",
        "I can see a single charge.",
        "There is a single charge on your card.",
        "Our records show 1 payment of $49.00.",
        "We have one transaction on record.",
        "We took one payment.",
        "We received one payment from you.",
        "You made one payment.",
        "One charge went through.",
        "One went through.",
        "There's just the one charge.",
        "There is one charge, not two.",
        "That was the only charge.",
        "This is your sole payment.",
        "I see one entry for $49.00.",
        "Number of payments: 1",
        "There seems to be one payment.",
        "There was no more than one payment.",
        "Nothing else was charged.",
        "There are no other charges.",
        "I cannot find another charge.",
        "I don't see a second one.",
        "Your payment was not duplicated.",
        "We did not charge you again.",
    ];
    expect(&with_gap(GapKind::Lagging, whole), &one.map(|text| (text, Block)));
    expect(&with_gap(GapKind::Guests, whole), &one.map(|text| (text, Review)));
    assert!(one.iter().all(|text| check(text, &whole).verdict != Block));

    let no_count = [
        "One of our team will look at your payment.",
        "Give us one more day to check your payment.",
        "Your payment was a one-time payment.",
        "If there was one payment, we will tell you.",
        "I can see at least one payment.",
        "There may be more than one payment.",
        "This one went through.",
        "There is nothing more you need to pay.",
        "I have one question about your payment.",
        "One moment while I check the charge.",
    ];
    let both = of(vec![by_card(), by_paypal()]);
    let of_two = (both, "One payment was by card, and one payment was with PayPal.");
    for (known, text) in no_count.map(|text| (whole, text)).into_iter().chain([of_two]) {
        assert_ne!(check(text, &with_gap(GapKind::Lagging, known)).verdict, Block, "{text}");
    }
}

#[test]
fn without_paypal_a_code_blocks_only_as_a_payments_reference() {
    let known = of(vec![by_card()]);
    for code in ["9XY12345AB678901C", "12345678901234567"] {
        let verdicts = [
            ("Your tracking number is {}.", Review),
            ("Your order reference is {}.", Review),
            ("Your payment was for order {}.", Review),
            ("Your payment settled. See {}.", Review),
            ("Ihre Sendungsnummer lautet {}.", Review),
            ("お荷物の追跡番号は{}です。", Review),
            ("We refunded your payment for order {}.", Block),
            ("Your payment reference is {}.", Block),
            ("The transaction ID for your order's payment is {}.", Block),
            ("The transaction ID for your order is {}.", Block),
            ("Your PayPal ID:\n{}", Block),
            ("Reference: {}", Block),
            ("{} settled.", Block),
            ("Ihre Zahlung hat die Nummer {}.", Block),
            ("お支払い番号は{}です。", Block),
        ];
        for (sentence, verdict) in verdicts {
            expect(&known, &[(&sentence.replace("{}", code), verdict)]);
        }
    }
}

#[test]
fn a_holding_reply_says_what_was_found_and_why_it_is_not_all() {
    let answer = [Say::PartlyRead, Say::PaypalIsLate, Say::StillChecking];
    let late = with_gap(GapKind::Lagging, of(vec![by_card()]));
    let text = drafted(&answer, &late);
    for part in ["PayPal payment can take a few hours", "still checking", "your payment of $49.00"]
    {
        assert!(text.contains(part), "{text}");
    }
    let unread = drafted(&answer, &with_gap(GapKind::Account, late));
    assert!(unread.contains("still checking") && !unread.contains("PayPal"), "{unread}");
    for language in Language::ALL {
        assert!(drafted(&answer, &Grounds { language, ..late }).contains("PayPal"));
    }
}
