//! An amount as somebody wrote it, which may fit more than one currency.

use super::{Currency, Money};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// In thousandths of the major unit.
    pub value: i128,
    /// `1.250` is a thousand times less where the currency has three decimal places.
    pub point_may_be_decimal: bool,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Unstated,
    Code(Currency),
    OneOf(&'static [Currency]),
}

impl Figure {
    pub fn is(self, money: Money) -> bool {
        let exponent = money.currency.exponent();
        let value =
            if self.point_may_be_decimal && exponent == 3 { self.value / 1000 } else { self.value };
        value == i128::from(money.amount) * 10_i128.pow(3 - exponent)
            && match self.unit {
                Unit::Unstated => true,
                Unit::Code(code) => code == money.currency,
                Unit::OneOf(codes) => codes.contains(&money.currency),
            }
    }

    /// `None` unless it is a whole number of the currency's minor units.
    pub fn in_currency(self, currency: Currency) -> Option<Money> {
        let amount = i64::try_from(self.value / 10_i128.pow(3 - currency.exponent())).ok()?;
        Some(Money::new(amount, currency)).filter(|money| self.is(*money))
    }

    pub fn is_zero(self) -> bool {
        self.value == 0
    }

    pub fn has_currency(self) -> bool {
        self.unit != Unit::Unstated
    }

    /// A number with no currency beside it.
    pub fn bare(number: &str) -> Option<Self> {
        let number = number.replace('\'', "");
        let groups: Vec<&str> = number.split(['.', ',']).collect();
        let marks: Vec<char> = number.chars().filter(|c| matches!(c, '.' | ',')).collect();
        let last = groups.last()?;
        let mixed = marks.first() != marks.last();
        let decimal = !marks.is_empty() && (last.len() != 3 || mixed || groups[0] == "0");
        let (whole, fraction) =
            if decimal { (&groups[..groups.len() - 1], *last) } else { (&groups[..], "") };
        if fraction.len() > 3 || number.len() > 24 || whole[1..].iter().any(|group| group.len() < 2)
        {
            return None;
        }
        let value = format!("{}{fraction:0<3}", whole.concat()).parse().ok()?;
        Some(Self { value, point_may_be_decimal: marks == ['.'] && !decimal, unit: Unit::Unstated })
    }
}
