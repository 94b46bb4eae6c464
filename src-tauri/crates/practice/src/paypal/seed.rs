//! What a new practice workspace has at PayPal.

use counterfoil_facts::money::{Currency, Money};
use counterfoil_facts::payments::{
    Card, Payment, PaymentStatus, ProviderKind, Refund, RefundStatus,
};
use counterfoil_facts::time::{DAY, HOUR, MINUTE};
use counterfoil_facts::{Email, Result, Time};

use super::spelling::id;

/// Her card payment hung, she paid again with PayPal, and both went through.
pub const PAID_TWICE: &str = "marta.lindholm@example.com";
const ORDER: &str = "20417";

/// Address, days ago, cents, order and what was bought.
const OTHERS: [(&str, u32, i64, &str, &str); 4] = [
    ("anders.holm@example.com", 47, 2250, "20188", "Linen napkins"),
    ("bea.santos@example.com", 19, 8900, "20305", "Table runner"),
    ("colm.duffy@example.com", 6, 3150, "20391", "Beeswax candles"),
    ("dina.aziz@example.com", 2, 6400, "20416", "Wool blanket"),
];

/// A payment with an order of its own, under ids that follow from `name`.
pub fn payment(name: &str, status: PaymentStatus, money: Money, at: Time, by: &Email) -> Payment {
    Payment {
        provider: ProviderKind::Paypal,
        method: Some("paypal".into()),
        intent: Some(id(&format!("order of {name}"))),
        email: Some(by.clone()),
        ..Payment::new(id(name).into(), status, money, at)
    }
}

/// Her charge at Stripe, and her PayPal payment four minutes later. Their ids never change.
pub fn paid_twice(now: Time) -> Result<[Payment; 2]> {
    let at = morning(now, 2);
    let at_paypal = bought(PAID_TWICE, at.plus(4 * MINUTE), 6400, ORDER, "Wool blanket")?;
    let card = Card {
        brand: "visa".into(),
        last4: "4242".into(),
        fingerprint: Some("Mk7LindholmQ2xWv".into()),
        wallet: None,
    };
    let id = "ch_3PaidTwiceByCard0020417".into();
    let at_stripe = Payment {
        method: Some("card".into()),
        card: Some(card),
        intent: Some("pi_3PaidTwiceByCard0020417".into()),
        customer: Some("cus_MartaLindholm1".into()),
        email: at_paypal.email.clone(),
        order: at_paypal.order.clone(),
        description: at_paypal.description.clone(),
        ..Payment::new(id, PaymentStatus::Settled, at_paypal.money(), at)
    };
    Ok([at_stripe, at_paypal])
}

pub(super) fn bystanders(now: Time) -> Result<Vec<Payment>> {
    let others = OTHERS.iter().map(|(address, days_ago, cents, order, what)| {
        bought(address, morning(now, *days_ago).minus(HOUR), *cents, order, what)
    });
    let mut others = others.collect::<Result<Vec<_>>>()?;
    if let Some(returned) = others.first_mut() {
        let at = returned.created.plus(5 * DAY);
        let id = id("returned napkins").into();
        returned.refunds.push(Refund::new(id, RefundStatus::Succeeded, returned.amount, at));
        returned.restate();
    }
    Ok(others)
}

fn morning(now: Time, days_ago: u32) -> Time {
    Time::start_of(now.minus(days_ago * DAY).date()).plus(10 * HOUR + 12 * MINUTE)
}

fn bought(address: &str, at: Time, cents: i64, order: &str, what: &str) -> Result<Payment> {
    let money = Money::new(cents, Currency::USD);
    Ok(Payment {
        order: Some(order.into()),
        order_is_shared: true,
        reference: Some(order.into()),
        description: Some(what.into()),
        ..payment(order, PaymentStatus::Settled, money, at, &Email::parse(address)?)
    })
}
