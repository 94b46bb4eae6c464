//! Leaves what has failed alone, for longer each time.

use std::collections::BTreeMap;
use std::time::Duration;

use counterfoil_facts::Code;
use counterfoil_facts::time::MINUTE;
use tokio::time::Instant;

const FIRST: Duration = Duration::from_secs(15);
const MOST_DOUBLINGS: u32 = 4;
/// Trying a wrong password often would lock the account, and a locked keyring asks each time.
const AFTER_A_REFUSED_SECRET: Duration = MINUTE.saturating_mul(30);

/// The least that a channel is left alone after such a failure.
pub(crate) fn after(code: Code) -> Duration {
    match code {
        Code::KeyRefused | Code::KeyMissing | Code::KeyringUnavailable => AFTER_A_REFUSED_SECRET,
        _ => Duration::ZERO,
    }
}

pub(crate) struct Pauses<K>(BTreeMap<K, (Instant, u32)>);

impl<K> Default for Pauses<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord> Pauses<K> {
    pub fn is_over(&self, key: &K) -> bool {
        self.0.get(key).is_none_or(|(until, _)| *until <= Instant::now())
    }

    pub fn failed(&mut self, key: K, at_least: Duration) {
        let failures = self.0.get(&key).map_or(0, |(_, failures)| *failures);
        let pause = (FIRST * (1 << failures.min(MOST_DOUBLINGS))).max(at_least);
        self.0.insert(key, (Instant::now() + pause, failures + 1));
    }

    pub fn forget(&mut self, key: &K) {
        self.0.remove(key);
    }

    pub fn keep_only(&mut self, is_wanted: impl Fn(&K) -> bool) {
        self.0.retain(|key, _| is_wanted(key));
    }
}
