//! Whether the findings answer what the customer wrote.

use counterfoil_facts::findings::diagnose;
use counterfoil_facts::payments::Payment;
use counterfoil_facts::question::Unexplained::*;
use counterfoil_facts::question::{Question, Unexplained};

use crate::{DAY, paid};

fn heard(message: &str) -> Question {
    let mut question = Question::default();
    question.hear(message);
    question
}

fn left(message: &str, payments: &[Payment]) -> Vec<Unexplained> {
    heard(message).unexplained_by(payments, &diagnose(payments, &[]), false)
}

#[test]
fn one_payment_answers_a_doubt_and_not_a_sighting() {
    for (message, expected) in [
        ("Was I charged twice?", &[][..]),
        (
            "I pressed Pay again. Can you check whether it went through twice?",
            &[SecondChargeNotFound],
        ),
        ("I was charged twice.", &[SecondChargeNotFound]),
        ("Why do I see two charges of $49.00?", &[SecondChargeNotFound]),
        ("Mir wurde der Betrag doppelt abgebucht.", &[SecondChargeNotFound]),
        ("二重に請求されています。", &[SecondChargeNotFound]),
        ("Did I pay $12.50 twice?", &[AmountNotFound]),
        ("Please send me a VAT invoice.", &[OtherMatter]),
        ("Where is my parcel?", &[OtherMatter]),
        ("Did I pay twice, by card and PayPal?", &[OtherWayOfPaying]),
        ("Where is the refund that you promised?", &[RefundNotFound, OtherMatter]),
    ] {
        assert_eq!(left(message, &[paid("a", 0)]), expected, "{message}");
    }
}

#[test]
fn renewals_do_not_explain_two_lines_on_one_day() {
    let renewals = [paid("a", 0), paid("b", 30 * DAY)];
    assert_eq!(left("I was charged twice this month.", &renewals), []);
    assert_eq!(left("I was charged twice on the same day.", &renewals), [SecondChargeNotFound]);
}

#[test]
fn addresses_amounts_and_digits_are_gathered() {
    let hints = heard(
        "Order 1042 cost 49,00 € (or $52). I may have used <kim@work.example>, card ending in 4242.",
    )
    .hints;
    let amounts: Vec<_> = hints.amounts.iter().map(ToString::to_string).collect();
    assert_eq!(amounts, ["€49.00", "$52.00"]);
    assert_eq!(hints.last4, ["4242"]);
    assert_eq!(hints.addresses[0].as_str(), "kim@work.example");
}
