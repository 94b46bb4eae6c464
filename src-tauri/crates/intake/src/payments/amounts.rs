//! Amounts as Stripe writes them, and as spreadsheets write them again.

use counterfoil_facts::money::Currency;
use serde::Deserialize;
use ts_rs::TS;

/// From this many digits on, a spreadsheet's scientific notation has dropped some.
const ROUNDED_FROM: i32 = 11;
/// As for typed amounts, so that sums stay exact.
const BOUND: i64 = 10_i64.pow(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

/// A figure in major units, without its currency.
pub(super) struct Figure<'a> {
    digits: &'a str,
    power: i32,
}

impl<'a> Figure<'a> {
    pub fn parse(cell: &'a str, currency: Currency) -> Option<Self> {
        let sign = |c: char| "$€£¥₹₩".contains(c) || c.is_whitespace();
        let lower = currency.as_str();
        let upper = |c: char| c.is_ascii_alphabetic();
        let bare = cell.trim_matches(sign);
        let before = bare.trim_start_matches(upper);
        let after = bare.trim_end_matches(upper);
        let bare = match (&bare[..bare.len() - before.len()], &bare[after.len()..]) {
            (code, "") if code.eq_ignore_ascii_case(lower) || before.starts_with('$') => before,
            ("", code) if code.eq_ignore_ascii_case(lower) => after,
            _ => bare,
        };
        let bare = bare.trim_matches(sign);
        let (digits, power) = match bare.split_once(['e', 'E']) {
            Some((digits, power)) => (digits, power.parse().ok()?),
            None => (bare, 0),
        };
        let fits = digits.chars().all(|c| c.is_ascii_digit() || ".,".contains(c) || is_gap(c));
        let has_digit = digits.bytes().any(|byte| byte.is_ascii_digit());
        (fits && has_digit && (-9..ROUNDED_FROM).contains(&power)).then_some(Self { digits, power })
    }

    /// The decimal mark, where this figure alone shows it.
    pub fn mark(&self) -> Option<DecimalMark> {
        let place = self.digits.rfind(['.', ','])?;
        let whole = &self.digits[..place];
        let fraction = &self.digits[place + 1..];
        let (last, own, other) = match &self.digits[place..=place] {
            "." => ('.', DecimalMark::Point, DecimalMark::Comma),
            _ => (',', DecimalMark::Comma, DecimalMark::Point),
        };
        if whole.contains(last) {
            return Some(other);
        }
        let could_group = fraction.len() == 3 && (1..=3).contains(&whole.len());
        (!could_group || whole.starts_with('0') || self.power != 0).then_some(own)
    }

    /// Such as `1,250`: thousands, or three decimals.
    pub fn is_ambiguous(&self) -> bool {
        self.digits.contains(['.', ',']) && self.mark().is_none()
    }

    /// How to read an ambiguous figure in a file that shows no decimal mark anywhere.
    pub fn usual_mark(&self, currency: Currency) -> Option<DecimalMark> {
        match (currency.exponent(), self.digits.contains('.')) {
            (0, true) => Some(DecimalMark::Comma),
            (0, false) | (3, true) => Some(DecimalMark::Point),
            _ => None,
        }
    }

    /// `mark` applies only where the figure leaves it open. Nothing is ever rounded.
    pub fn minor_units(&self, currency: Currency, mark: DecimalMark) -> Option<i64> {
        let point = if self.mark().unwrap_or(mark) == DecimalMark::Point { '.' } else { ',' };
        let (whole, fraction) = self.digits.split_once(point).unwrap_or((self.digits, ""));
        let mut groups = whole.split(|c: char| !c.is_ascii_digit()).skip(1).peekable();
        while let Some(group) = groups.next() {
            // In India the groups before the last have two digits.
            if group.len() != 3 && (group.len() != 2 || groups.peek().is_none()) {
                return None;
            }
        }
        let fraction = fraction.trim_end_matches('0');
        let mut digits = whole.chars().filter(char::is_ascii_digit).chain(fraction.chars());
        let units = digits.try_fold(0_i64, |sum, digit| {
            sum.checked_mul(10)?.checked_add(digit.to_digit(10)?.into())
        })?;
        let places = currency.exponent().checked_add_signed(self.power)?;
        let shift = places.checked_sub(fraction.len().try_into().ok()?)?;
        units.checked_mul(10_i64.checked_pow(shift)?).filter(|units| *units < BOUND)
    }
}

fn is_gap(c: char) -> bool {
    " \u{a0}\u{202f}'’".contains(c)
}
