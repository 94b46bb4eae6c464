//! Dates as people write them, in whatever time zone they live.

use counterfoil_facts::Time;
use counterfoil_facts::time::{DAY, HOUR};
use jiff::civil::Date;

use super::atoms::{Atom, Shape, text_at};
use super::vocabulary::VOCABULARY;

/// What is not stated matches anything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Day {
    year: Option<i16>,
    month: Option<i8>,
    day: Option<i8>,
    /// Monday is 0.
    weekday: Option<i8>,
    /// `02/12/2026` is read both ways.
    either_order: bool,
    /// "Today" or "yesterday": the instant that shares its date.
    beside: Option<Time>,
}

impl Day {
    /// Whether `time` fell on this day anywhere from UTC−12 to UTC+14.
    pub fn covers(self, time: Time) -> bool {
        if let Some(beside) = self.beside {
            return time.apart_from(beside) < DAY;
        }
        // A month alone is read in UTC, or a renewal on the first would belong to two.
        if self.day.is_none() && self.weekday.is_none() {
            return self.is(time.date());
        }
        [time, time.minus(HOUR * 12), time.plus(HOUR * 14)]
            .iter()
            .any(|local| self.is(local.date()))
    }

    /// Whether it is this very date. "Today" and "in May" are left to `covers`.
    pub fn falls_on(self, date: Date) -> bool {
        self.day.is_none() && self.weekday.is_none() || self.is(date)
    }

    /// A day of a month, as opposed to "Tuesday", "in May" or "today".
    pub fn is_exact(self) -> bool {
        self.day.is_some() && self.month.is_some()
    }

    /// It names a month, and so can pick out a payment.
    pub fn is_of_calendar(self) -> bool {
        self.month.is_some()
    }

    fn is(self, date: Date) -> bool {
        let fits = |month: Option<i8>, day: Option<i8>| {
            month.is_none_or(|month| month == date.month())
                && day.is_none_or(|day| day == date.day())
        };
        self.year.is_none_or(|year| year == date.year())
            && self.weekday.is_none_or(|weekday| weekday == date.weekday().to_monday_zero_offset())
            && (fits(self.month, self.day) || (self.either_order && fits(self.day, self.month)))
    }
}

/// The date that `atoms` begin with, and how many of them it takes. `before` is the word before.
pub(super) fn read(atoms: &[Atom], before: &str, now: Time) -> Option<(Day, usize)> {
    let word = text_at(atoms, 0);
    if let Some(beside) =
        [("today", now), ("yesterday", now.minus(DAY))].iter().find(|(name, _)| *name == word)
    {
        return Some((Day { beside: Some(beside.1), ..Day::default() }, 1));
    }
    if let Some(weekday) = position(&VOCABULARY.weekdays, word) {
        let skipped = 1 + usize::from(matches!(text_at(atoms, 1), "," | "the"));
        let weekday = Some(weekday);
        return match atoms.get(skipped..).and_then(written) {
            Some((day, taken)) => Some((Day { weekday, ..day }, skipped + taken)),
            None => {
                matches!(before, "on" | "last").then_some((Day { weekday, ..Day::default() }, 1))
            }
        };
    }
    written(atoms).or_else(|| numeric(atoms.first()?, before).map(|day| (day, 1))).or_else(|| {
        if let Some(month) = month(word).filter(|_| word.len() > 3 || word == "may") {
            let year = year(text_at(atoms, 1));
            let dated =
                year.is_some() || matches!(before, "in" | "for" | "from" | "your" | "the" | "and");
            return dated.then_some((
                Day { month: Some(month), year, ..Day::default() },
                1 + usize::from(year.is_some()),
            ));
        }
        let alone = atoms.get(1).is_none_or(|next| {
            next.shape == Shape::Mark || matches!(&*next.text, "and" | "was" | "at" | "to" | "for")
        });
        let day = day_number(word)
            .filter(|_| before == "the" && word.ends_with(['t', 'd', 'h']) && alone);
        day.filter(|day| *day > 3).map(|day| (Day { day: Some(day), ..Day::default() }, 1))
    })
}

/// `1 December`, `1st of Dec. 2026`, `December 1, 2026`.
fn written(atoms: &[Atom]) -> Option<(Day, usize)> {
    let text = |index| text_at(atoms, index);
    let past = |index: usize, words: &[&str]| index + usize::from(words.contains(&text(index)));
    let (day, month, next) = if let Some(day) = day_number(text(0)) {
        let at = past(1, &["of", ".", "/"]);
        let modal =
            text(at) == "may" && matches!(text(at + 1), "be" | "have" | "take" | "not" | "still");
        (day, month(text(at)).filter(|_| !modal)?, at + 1)
    } else if let Some((day, taken)) = spelt(atoms) {
        (day, month(text(taken + 1))?, taken + 2)
    } else {
        let month = month(text(0))?;
        let at = past(1, if text(0).len() <= 4 { &[".", "the"] } else { &["the"] });
        (day_number(text(at))?, month, at + 1)
    };
    let at = past(next, if text(next - 1).len() == 3 { &[",", ".", "/"] } else { &[","] });
    let year = year(text(at));
    let day = Day { year, month: Some(month), day: Some(day), ..Day::default() };
    Some((day, if year.is_some() { at + 1 } else { next }))
}

/// `2026-12-01`, `12/01/2026`, `01.12.26`, and `12/1` after "on".
fn numeric(atom: &Atom, before: &str) -> Option<Day> {
    let text = atom
        .text
        .split('t')
        .next()
        .filter(|text| text.starts_with(|c: char| c.is_ascii_digit()))?;
    let mark = text.chars().find(|c| matches!(c, '/' | '-' | '.'))?;
    let parts: Vec<&str> = text.splitn(4, mark).collect();
    let (year, first, second, either_order) = match parts[..] {
        [long, month, day] if long.len() == 4 => (Some(year(long)?), month, day, false),
        [first, second, long] if long.len() == 4 => (Some(year(long)?), first, second, true),
        [first, second, short] if short.len() == 2 => {
            (Some(2000 + short.parse::<i16>().ok()?), first, second, true)
        }
        [first, second]
            if mark == '/' && matches!(before, "on" | "from" | "dated" | "(") && text != "24/7" =>
        {
            (None, first, second, true)
        }
        _ => return None,
    };
    Some(Day {
        year,
        month: Some(day_number(first)?),
        day: Some(day_number(second)?),
        either_order,
        ..Day::default()
    })
}

/// The "twenty second" of "twenty second of May", and how many atoms it takes.
fn spelt(atoms: &[Atom]) -> Option<(i8, usize)> {
    let tens = match text_at(atoms, 0) {
        "twenty" => 20,
        "thirty" => 30,
        _ => 0,
    };
    let at = usize::from(tens > 0);
    if text_at(atoms, at + 1) != "of" {
        return None;
    }
    let units = VOCABULARY.ordinals.iter().position(|word| word == text_at(atoms, at))?;
    Some((tens + 1 + i8::try_from(units).ok()?, at + 1))
}

fn day_number(text: &str) -> Option<i8> {
    let digits = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|suffix| text.strip_suffix(suffix))
        .unwrap_or(text);
    digits.parse().ok().filter(|day| digits.len() <= 2 && (1..=31).contains(day))
}

fn year(text: &str) -> Option<i16> {
    text.parse().ok().filter(|year| (1990..2100).contains(year))
}

fn month(word: &str) -> Option<i8> {
    let word = if word == "sept" { "sep" } else { word };
    position(&VOCABULARY.months, word).map(|index| index + 1)
}

/// Names are known in full and by their first three letters.
fn position(names: &[String], word: &str) -> Option<i8> {
    let index = names.iter().position(|name| name == word || name[..3] == *word)?;
    i8::try_from(index).ok()
}
