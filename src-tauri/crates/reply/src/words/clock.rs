//! Times of day as people write them.

use counterfoil_facts::Time;

use super::atoms::{Atom, Shape, text_at};

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;

/// A stretch of the clock's face, in seconds: "14:02" is a minute long, and "2pm" an hour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    start: i64,
    length: i64,
    /// "2:05" comes round twice a day.
    period: i64,
    says_utc: bool,
}

impl Clock {
    /// Whether `time` fell within it, `offset` seconds east of UTC unless it says UTC.
    pub fn covers(self, time: Time, offset: i64) -> bool {
        let offset = if self.says_utc { 0 } else { offset };
        (time.seconds() + offset - self.start).rem_euclid(self.period) < self.length
    }
}

/// The time that `atoms` begin with, and how many of them it takes: `14:02:05 UTC`, `2.05 pm`, `2pm`.
pub(super) fn read(atoms: &[Atom]) -> Option<(Clock, usize)> {
    let text = atoms.first().filter(|atom| atom.shape == Shape::Number)?.text.as_str();
    let (half, mut taken) = match [1, 2, 3].map(|index| text_at(atoms, index)) {
        ["am", ..] => (Some(0), 2),
        ["pm", ..] => (Some(12), 2),
        ["a", ".", "m"] => (Some(0), 4),
        ["p", ".", "m"] => (Some(12), 4),
        _ if text.contains(':') => (None, 1),
        _ => return None,
    };
    let says_utc = matches!(text_at(atoms, taken), "utc" | "gmt");
    taken += usize::from(says_utc);
    let parts: Option<Vec<u8>> = text.split([':', '.']).map(|part| part.parse().ok()).collect();
    let (hour, minute, second, length) = match parts?[..] {
        [hour @ 0..24] => (hour, 0, 0, HOUR),
        [hour @ 0..24, minute @ 0..60] => (hour, minute, 0, MINUTE),
        [hour @ 0..24, minute @ 0..60, second @ 0..60] => (hour, minute, second, 1),
        _ => return None,
    };
    let either_half = half.is_none() && hour <= 12 && !text.starts_with('0');
    let hour = half.map_or(hour, |half| hour % 12 + half);
    let start = i64::from(hour) * HOUR + i64::from(minute) * MINUTE + i64::from(second);
    let period = if either_half { 12 * HOUR } else { 24 * HOUR };
    Some((Clock { start, length, period, says_utc }, taken))
}
