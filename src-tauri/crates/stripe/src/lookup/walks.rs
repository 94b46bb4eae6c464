//! The older pages of the shop's charges, shared by the lookups of one minute. Without this, every
//! case of a backlog would read the same pages, out of the allowance that the checkout also uses.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use counterfoil_facts::Time;
use counterfoil_facts::payments::Period;
use parking_lot::Mutex;

use super::newest::Newest;
use super::other::Other;

const KEPT_FOR: Duration = Duration::from_secs(60);

/// The list of a period's charges, as far as it has been read.
#[derive(Clone)]
pub(super) struct Walk {
    pub period: Period,
    /// When its oldest reading was made.
    pub began: Instant,
    /// Newest first.
    pub charges: Vec<Arc<Other>>,
    pub ended: bool,
}

impl Walk {
    /// The time of the oldest charge that the list has reached.
    pub fn reached(&self) -> Option<Time> {
        self.charges.last().map(|it| it.payment.created)
    }

    pub fn covers(&self, window: Period) -> bool {
        let since = if self.ended { Some(self.period.since) } else { self.reached() };
        self.period.until.is_none() && since.is_some_and(|since| since < window.since)
    }
}

#[derive(Default)]
pub(crate) struct Walks {
    long: Mutex<Vec<Walk>>,
    /// That of the lookup that ended last, however short.
    latest: Mutex<Option<Walk>>,
    pub(super) newest: Newest,
}

/// Customers' payments stay out of any log.
impl fmt::Debug for Walks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Walks").finish_non_exhaustive()
    }
}

impl Walks {
    /// Continues `walk` with a recent one that passed its last charge. False if there is none.
    pub(super) fn extend(&self, walk: &mut Walk) -> bool {
        let Some(last) = walk.charges.last() else { return false };
        let walks = self.long.lock();
        let recent = |it: &&Walk| it.period == walk.period && it.began.elapsed() < KEPT_FOR;
        let Some(earlier) = walks.iter().find(recent) else { return false };
        let place = earlier.charges.iter().position(|it| it.payment.id == last.payment.id);
        let Some(place) = place else { return false };
        walk.charges.extend(earlier.charges.iter().skip(place + 1).cloned());
        walk.began = earlier.began;
        walk.ended = earlier.ended;
        true
    }

    pub(super) fn keep_as_latest(&self, walk: Walk) {
        *self.latest.lock() = Some(walk);
    }

    /// The charges that the last lookup listed, if it has just listed all of `window`.
    pub(super) fn latest_over(&self, window: Period) -> Option<Vec<Arc<Other>>> {
        let latest = self.latest.lock();
        let walk = latest.as_ref().filter(|it| it.began.elapsed() < KEPT_FOR && it.covers(window));
        walk.map(|it| it.charges.clone())
    }

    pub(super) fn keep(&self, walk: &Walk) {
        let mut walks = self.long.lock();
        walks.retain(|it| it.period != walk.period && it.began.elapsed() < KEPT_FOR);
        walks.push(walk.clone());
    }
}
