//! Amounts, dates and stretches of time, as each language writes them.

use counterfoil_facts::money::Money;
use icu_calendar::Gregorian;
use icu_datetime::FixedCalendarDateTimeFormatter;
use icu_datetime::fieldsets::YMD;
use icu_decimal::DecimalFormatter;
use icu_decimal::input::Decimal;
use icu_locale_core::{Locale, locale};
use jiff::civil::Date;

use crate::catalogue;
use crate::language::Language;

struct Formats {
    dates: Option<FixedCalendarDateTimeFormatter<Gregorian, YMD>>,
    numbers: Option<DecimalFormatter>,
}

thread_local! {
    static FORMATS: [Formats; Language::ALL.len()] = Language::ALL.map(|language| {
        let locale: Locale = language.tag().parse().unwrap_or(locale!("en"));
        Formats {
            dates: FixedCalendarDateTimeFormatter::try_new((&locale).into(), YMD::long()).ok(),
            numbers: DecimalFormatter::try_new((&locale).into(), Default::default()).ok(),
        }
    });
}

pub fn amount(language: Language, money: Money) -> String {
    let plain = money.plain();
    let number = FORMATS.with(|formats| {
        let decimal: Decimal = plain.parse().ok()?;
        Some(formats[language as usize].numbers.as_ref()?.format(&decimal).to_string())
    });
    let number = number.unwrap_or(plain);
    let code = money.currency.as_str();
    let id = match code {
        "usd" | "eur" | "gbp" | "jpy" | "brl" => &format!("amount-{code}"),
        _ => "amount",
    };
    catalogue::text(
        language,
        id,
        &[("number", number.into()), ("code", code.to_uppercase().into())],
    )
}

pub fn date(language: Language, date: Date) -> String {
    let month = date.month().unsigned_abs();
    let day = date.day().unsigned_abs();
    let gregorian = icu_calendar::Date::try_new_gregorian(date.year().into(), month, day).ok();
    let written = FORMATS.with(|formats| {
        Some(formats[language as usize].dates.as_ref()?.format(&gregorian?).to_string())
    });
    let written = written.unwrap_or_else(|| date.to_string());
    match written.strip_prefix("1 ") {
        Some(rest) => format!("{} {rest}", catalogue::text(language, "first-of-month", &[])),
        None => written,
    }
}

/// The date for which [`date`] gives exactly this text.
pub fn read_date(language: Language, text: &str) -> Option<Date> {
    let numbers = || text.split(|c: char| !c.is_ascii_digit());
    let year = numbers().find(|number| number.len() == 4)?.parse().ok()?;
    let day = numbers().rfind(|number| matches!(number.len(), 1 | 2))?.parse().ok()?;
    let mut dates = (1..=12).filter_map(|month| Date::new(year, month, day).ok());
    dates.find(|it| date(language, *it) == text)
}

/// Whether it is written as [`date`] would, but for a day that its month does not have.
pub fn is_impossible_date(language: Language, text: &str) -> bool {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit());
    let Some(day) = numbers.rfind(|number| number.len() == 2) else { return false };
    let mut mended =
        text.match_indices(day).map(|(at, _)| [&text[..at], "2", &text[at + 2..]].concat());
    mended.any(|text| read_date(language, &text).is_some())
}

/// "5-10 business days" in another language. `None` unless it is a plain number of days or weeks.
pub fn translate_timeline(language: Language, english: &str) -> Option<String> {
    let english = english.to_lowercase().replace(" to ", "-").replace('–', "-");
    let (span, unit) = english.split_once(' ')?;
    let numbers: Vec<u16> = span.split('-').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let id = match unit.trim_end_matches('s') {
        "day" => "span-days",
        "business day" | "working day" => "span-business-days",
        "week" => "span-weeks",
        _ => return None,
    };
    let span = span.replace('-', if language == Language::Ja { "～" } else { "–" });
    Some(catalogue::text(
        language,
        id,
        &[("span", span.into()), ("last", (*numbers.last()?).into())],
    ))
}
