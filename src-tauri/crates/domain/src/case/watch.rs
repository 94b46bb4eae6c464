//! How long a write is watched after its outcome. A wrong clock at a desk must not end that.

use std::time::Duration;

use counterfoil_facts::Time;
use counterfoil_facts::time::DAY;

/// A refund can fail this long after it succeeded.
const WATCHED_FOR: Duration = DAY.saturating_mul(30);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Watch {
    since: Time,
    /// By the provider's clock, where it gave the time.
    provider_since: Option<Time>,
    over: bool,
}

impl Watch {
    pub fn begin(since: Time, provider_since: Option<Time>) -> Self {
        Self { since, provider_since, over: false }
    }

    /// Only a read that succeeded can end it.
    pub fn note(&mut self, began: Time, provider_time: Option<Time>) {
        self.over |= match provider_time.zip(self.provider_since) {
            Some((now, since)) => now >= since.plus(WATCHED_FOR),
            None => began >= self.since.plus(WATCHED_FOR),
        };
    }

    pub fn end(&mut self) {
        self.over = true;
    }

    /// When to look again, given the last look and the usual time for the next.
    pub fn next(self, last: Time, usual: Time) -> Option<Time> {
        let end = self.since.plus(WATCHED_FOR);
        (!self.over).then(|| if last < end { usual.min(end) } else { usual })
    }
}
