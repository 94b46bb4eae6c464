//! Money as integers in the provider's minor units.

mod currency;
mod figure;

use std::fmt;

pub use currency::Currency;
pub use figure::{Figure, Unit};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Code, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Money {
    pub amount: i64,
    pub currency: Currency,
}

impl Money {
    pub fn new(amount: i64, currency: Currency) -> Self {
        Self { amount, currency }
    }

    /// Reads major units as a person types them: `49`, `49.00`, `49,00`, `1,250.00`, `$49`.
    pub fn parse(typed: &str, currency: Currency) -> Result<Self> {
        let figure = typed.trim();
        let figure = currency.symbol().and_then(|sign| figure.strip_prefix(sign)).unwrap_or(figure);
        Ok(Self::new(parse_decimal(figure, currency.exponent())?, currency))
    }

    /// Major units with no grouping or symbol: `1250.00`.
    pub fn plain(self) -> String {
        format_decimal(self.amount, self.currency.exponent())
    }
}

/// `$1,250.00`, `¥500`, `1.250 KWD`.
impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut figure = Self::new(self.amount.saturating_abs(), self.currency).plain();
        let whole = figure.find('.').unwrap_or(figure.len());
        for place in (1..whole).rev().filter(|place| (whole - place).is_multiple_of(3)) {
            figure.insert(place, ',');
        }
        let sign = if self.amount < 0 { "-" } else { "" };
        match self.currency.symbol() {
            Some(symbol) => f.pad(&format!("{sign}{symbol}{figure}")),
            None => f.pad(&format!("{sign}{figure} {}", self.currency.as_str().to_uppercase())),
        }
    }
}

/// `units` of ten to the minus `exponent`, with every decimal place.
pub fn format_decimal(units: i64, exponent: u32) -> String {
    let sign = if units < 0 { "-" } else { "" };
    let scale = 10_u64.pow(exponent);
    let whole = units.unsigned_abs() / scale;
    let fraction = units.unsigned_abs() % scale;
    match exponent as usize {
        0 => format!("{sign}{whole}"),
        places => format!("{sign}{whole}.{fraction:0places$}"),
    }
}

/// A typed decimal as whole units of ten to the minus `exponent`. It never rounds or guesses.
pub fn parse_decimal(typed: &str, exponent: u32) -> Result<i64> {
    let typed = typed.trim();
    let refuse = |why: &str| {
        Code::InvalidAmount.because(format!("{:?} {why}.", crate::text::shorten(typed, 40)))
    };
    let not_a_figure = || refuse("is not an amount, such as 49.00");
    let marks: Vec<char> = typed.chars().filter(|c| matches!(c, '.' | ',')).collect();
    let (whole, fraction) = match marks.as_slice() {
        [.., before, last] if before == last => (typed, ""),
        [.., last] => typed.rsplit_once(*last).unwrap_or((typed, "")),
        [] => (typed, ""),
    };
    // One mark before three digits may group thousands. A point is taken as the decimal
    // point only where that many places exist.
    let could_group = marks.len() == 1 && fraction.len() == 3 && (1..=3).contains(&whole.len());
    if could_group && !whole.starts_with('0') && (marks[0] == ',' || exponent < 3) {
        return Err(refuse("could mean thousands or decimals: write it without grouping"));
    }
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\u{a0}', '\u{202f}']).collect();
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let grouped_well = groups[1..].iter().all(|group| group.len() == 3);
    let empty = whole.is_empty() && fraction.is_empty();
    if empty || !grouped_well || !groups.iter().all(|group| digits(group)) || !digits(fraction) {
        return Err(not_a_figure());
    }
    let fraction = fraction.trim_end_matches('0');
    let places = exponent as usize;
    if fraction.len() > places {
        return Err(refuse(&format!("has more than {places} decimal places")));
    }
    let units = format!("0{}{fraction:0<places$}", groups.concat());
    // The bound keeps sums far from overflow, and exact in JavaScript.
    units.parse().ok().filter(|units| *units < 10_i64.pow(15)).ok_or_else(|| refuse("is too large"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn currency(code: &str) -> Currency {
        code.parse().unwrap()
    }

    #[test]
    fn the_figure_shown_is_the_integer_sent() {
        for (amount, code, shown) in [
            (125_000, "usd", "$1,250.00"),
            (500, "jpy", "¥500"),
            (1250, "kwd", "1.250 KWD"),
            (50_000, "isk", "500.00 ISK"),
            (5, "eur", "€0.05"),
            (123_456_789, "chf", "1,234,567.89 CHF"),
        ] {
            let money = Money::new(amount, currency(code));
            assert_eq!(money.to_string(), shown);
            assert_eq!(Money::parse(&money.plain(), money.currency), Ok(money));
        }
    }

    #[test]
    fn typed_amounts_are_read_or_refused_never_guessed() {
        let usd = |typed| Money::parse(typed, currency("USD")).map(|money| money.amount);
        for typed in ["1250", "1250.0", "1250,00", "$1,250.00", "1.250,00", " 1 250,00 "] {
            assert_eq!(usd(typed), Ok(125_000), "{typed}");
        }
        for typed in [
            "",
            ".",
            "1,250",
            "1.250",
            "-5",
            "1e3",
            "12.345,6,7",
            "0.001",
            "€5",
            "9999999999999999",
        ] {
            assert!(usd(typed).is_err(), "{typed}");
        }
        assert!(Money::parse("500.5", currency("jpy")).is_err());
    }
}
