//! Dates as Stripe writes them, and as spreadsheets write them again.

use counterfoil_facts::Time;
use jiff::civil::{Date, DateTime};
use serde::Deserialize;
use ts_rs::TS;

/// Stripe is no older than this, and two digits cannot name a later year.
const YEARS: std::ops::Range<i16> = 2010..2100;
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// 1 January 1970, as spreadsheets count days.
const EPOCH_SERIAL: f64 = 25_569.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

const ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];

/// A date as written, before the order of its three numbers is known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stamp {
    numbers: [i16; 3],
    /// The order, where the spelling itself gives it.
    pub order: Option<DateOrder>,
    /// Since midnight, and less any offset from UTC.
    pub seconds: Option<i64>,
    dotted: bool,
}

impl Stamp {
    pub fn parse(cell: &str) -> Option<Self> {
        if let Ok(number) = cell.replacen(',', ".", 1).parse() {
            return Self::counted(number);
        }
        let (date, seconds) = match cell.find(':') {
            Some(colon) => {
                let date = cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
                (date, Some(clock(&cell[date.len()..])?))
            }
            None => (cell, None),
        };
        let mut numbers = [0; 3];
        let mut count = 0;
        let mut named = None;
        let date = date.strip_suffix('T').unwrap_or(date);
        for part in date.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()) {
            let among = |names: &[&str]| {
                names
                    .iter()
                    .position(|it| part.get(..3).is_some_and(|s| s.eq_ignore_ascii_case(it)))
            };
            let number = match part.parse() {
                Ok(number) => number,
                Err(_) if part == "at" || among(&WEEKDAYS).is_some() => continue,
                Err(_) => {
                    named = Some(count);
                    i16::try_from(among(&MONTHS)?).ok()? + 1
                }
            };
            *numbers.get_mut(count)? = number;
            count += 1;
        }
        let dotted = date.contains('.');
        let order = match named {
            _ if numbers[0] > 99 => Some(DateOrder::Ymd),
            Some(0) => Some(DateOrder::Mdy),
            Some(_) => Some(DateOrder::Dmy),
            // Nobody writes the month first with points.
            None if dotted && numbers[2] > 99 => Some(DateOrder::Dmy),
            None => None,
        };
        (count == 3).then_some(Self { numbers, order, seconds, dotted })
    }

    /// A spreadsheet's days, or Unix seconds or milliseconds. Their ranges are far apart.
    fn counted(number: f64) -> Option<Self> {
        let (seconds, timed) = match number {
            ..1e5 => ((number - EPOCH_SERIAL) * 86_400.0, number.fract() != 0.0),
            ..1e11 => (number, true),
            _ => (number / 1000.0, true),
        };
        let time = Time::from_seconds(seconds.round() as i64);
        let date = time.date();
        Some(Self {
            numbers: [date.year(), date.month().into(), date.day().into()],
            order: Some(DateOrder::Ymd),
            seconds: timed.then_some(time.seconds() % 86_400),
            dotted: false,
        })
    }

    /// `order` applies only where the spelling leaves it open.
    pub fn time(self, order: DateOrder) -> Option<Time> {
        let [a, b, c] = self.numbers;
        let (year, month, day) = match self.order.unwrap_or(order) {
            DateOrder::Dmy => (c, b, a),
            DateOrder::Mdy => (c, a, b),
            DateOrder::Ymd => (a, b, c),
        };
        let year =
            Some(if year < 100 { year + 2000 } else { year }).filter(|it| YEARS.contains(it));
        let date = Date::new(year?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        Some(Time::from_seconds(Time::start_of(date).seconds() + self.seconds.unwrap_or(0)))
    }
}

/// `10:00`, `10:00:04.120`, `2:05:00 PM`, `10:00:04+01:00`.
fn clock(text: &str) -> Option<i64> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(text.len());
    let mut parts = text[..end].split(':');
    let (mut hour, minute): (i8, i8) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    let second = parts.next().map_or(Some(0), |it| it.split(['.', ',']).next()?.parse().ok())?;
    let rest = text[end..].to_ascii_lowercase().replace('.', "");
    let mut rest = rest.trim();
    for (half, added) in [("am", 0), ("pm", 12)] {
        if let Some(after) = rest.strip_prefix(half).filter(|_| hour <= 12) {
            hour = hour % 12 + added;
            rest = after.trim();
        }
    }
    DateTime::new(2000, 1, 1, hour, minute, second, 0).ok()?;
    let zone = ["z", "utc", "gmt"].iter().find_map(|it| rest.strip_prefix(it)).unwrap_or(rest);
    let ahead = if zone.is_empty() { 0 } else { offset(zone.trim())? };
    Some(i64::from(hour) * 3600 + i64::from(minute) * 60 + i64::from(second) - ahead)
}

fn offset(zone: &str) -> Option<i64> {
    let (sign, digits) = zone.split_at_checked(1)?;
    let digits = digits.replace(':', "");
    let number = i64::from(digits.parse::<u16>().ok()?);
    let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
    [("+", 60), ("-", -60)].iter().find(|it| it.0 == sign).map(|it| it.1 * minutes)
}

/// What all of a file's dates say about their order.
#[derive(Default)]
pub(super) struct DateSurvey {
    /// For each order: how many dates it reads, and the earliest and latest of them.
    fits: [(u64, Option<(Time, Time)>); 3],
    /// The dates that some order reads.
    readable: u64,
    day_and_month_differ: bool,
    pub any_time_of_day: bool,
}

impl DateSurvey {
    pub fn note(&mut self, stamp: Stamp) {
        self.any_time_of_day |= stamp.seconds.is_some();
        if stamp.order.is_some() {
            return;
        }
        let possible = |order| !(stamp.dotted && order == DateOrder::Mdy);
        let times = ORDERS.map(|order| stamp.time(order).filter(|_| possible(order)));
        self.readable += u64::from(times.iter().any(Option::is_some));
        self.day_and_month_differ |= stamp.numbers[0] != stamp.numbers[1];
        for ((count, span), time) in self.fits.iter_mut().zip(times) {
            let Some(time) = time else { continue };
            *count += 1;
            *span = Some(span.map_or((time, time), |(a, b)| (a.min(time), b.max(time))));
        }
    }

    /// The one order that reads every date, or else why there is none.
    pub fn order(&self) -> Result<DateOrder, &'static str> {
        let [dmy, mdy, ymd] = self.fits.map(|(count, span)| {
            (count == self.readable).then(|| span.map(|(first, last)| last.since(first)))
        });
        let (order, span) = match (dmy, mdy) {
            (Some(_), Some(_)) if self.day_and_month_differ => {
                return Err("is ambiguous: the day or the month could come first, and no other \
                            date in the file settles the order");
            }
            (Some(span), _) => (DateOrder::Dmy, span),
            (_, Some(span)) => (DateOrder::Mdy, span),
            _ if ymd.is_some() => return Ok(DateOrder::Ymd),
            _ => {
                return Err(
                    "is among dates in mixed order: some have the day first, some the month",
                );
            }
        };
        // The year rarely comes first in two digits, but then the other reading scatters the dates.
        match ymd {
            Some(closer) if closer < span => Err("is ambiguous: the year could come first or last"),
            _ => Ok(order),
        }
    }
}
