//! PayPal's time, which this computer's may be far from.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::SystemTime;

use counterfoil_facts::Time;
use counterfoil_http::Answer;

/// How many milliseconds PayPal was ahead at its latest answer.
#[derive(Default)]
pub(crate) struct Clock(AtomicI64);

impl Clock {
    pub fn set_by(&self, answer: &Answer) {
        if let Some(date) = answer.date() {
            self.0.store(date.millis() - here().millis(), Ordering::Relaxed);
        }
    }

    /// To the second, as PayPal counts.
    pub fn now(&self) -> Time {
        Time::from_seconds((here().millis() + self.0.load(Ordering::Relaxed)) / 1000)
    }
}

fn here() -> Time {
    Time::default().plus(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
}
