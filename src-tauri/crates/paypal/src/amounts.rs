//! PayPal's decimals, to and from the units in which money is stored.

use counterfoil_facts::money::{Currency, Money, format_decimal};

use crate::wire::Amount;

/// Keeps sums far from overflow, and exact in JavaScript.
const TOO_LARGE: i64 = 10_i64.pow(15);

/// `None` for anything that would have to be rounded or guessed.
pub(crate) fn read(amount: &Amount) -> Option<Money> {
    let currency: Currency = amount.currency_code.parse().ok()?;
    let (sign, figure) = match amount.value.strip_prefix('-') {
        Some(figure) => (-1, figure),
        None => (1, amount.value.as_str()),
    };
    let (whole, fraction) = figure.split_once('.').unwrap_or((figure, ""));
    let mut digits = whole.bytes().chain(fraction.bytes()).peekable();
    let is_figure = digits.peek().is_some() && digits.all(|byte| byte.is_ascii_digit());
    let fraction = fraction.trim_end_matches('0');
    let places = currency.exponent() as usize;
    if !is_figure || fraction.len() > places {
        return None;
    }
    let units: i64 = format!("0{whole}{fraction:0<places$}").parse().ok()?;
    (units < TOO_LARGE).then_some(Money::new(sign * units, currency))
}

/// A fraction that PayPal cannot take is written out, never rounded away.
pub(crate) fn written(money: Money) -> Amount {
    let value = match smallest(money.currency) {
        1 => money.plain(),
        step if money.amount % step == 0 => format_decimal(money.amount / step, 0),
        _ => money.plain(),
    };
    Amount { currency_code: money.currency.as_str().to_uppercase(), value }
}

/// PayPal moves only multiples of this. Forints and Taiwan dollars are stored in hundredths.
pub(crate) fn smallest(currency: Currency) -> i64 {
    if matches!(currency.as_str(), "huf" | "twd") { 100 } else { 1 }
}
