//! The channels that this program leaves alone for now, whichever reply is next.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use counterfoil_facts::ChannelName;
use parking_lot::Mutex;
use tokio::time::Instant;

/// Clones are the same.
#[derive(Clone, Default)]
pub(crate) struct Rests(Arc<Mutex<BTreeMap<ChannelName, Rest>>>);

struct Rest {
    until: Instant,
    /// That of the desk's settings and secrets. A new password is tried at once.
    revision: Option<u64>,
}

impl Rests {
    pub fn begin(&self, channel: &ChannelName, revision: Option<u64>, length: Duration) {
        let until = Instant::now() + length.max(self.left(channel, revision));
        self.0.lock().insert(channel.clone(), Rest { until, revision });
    }

    pub fn left(&self, channel: &ChannelName, revision: Option<u64>) -> Duration {
        let rests = self.0.lock();
        let rest = rests.get(channel).filter(|rest| rest.revision == revision);
        rest.map_or(Duration::ZERO, |rest| rest.until.saturating_duration_since(Instant::now()))
    }

    pub fn end(&self, channel: &ChannelName) {
        self.0.lock().remove(channel);
    }
}
