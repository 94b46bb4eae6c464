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

#[cfg(test)]
#[tokio::test(start_paused = true)]
async fn a_rest_is_one_channels_and_lasts_until_its_time_is_up_or_the_desk_is_set_up_anew() {
    let (rests, mail, seconds) = (Rests::default(), "mail".into(), Duration::from_secs);
    rests.begin(&mail, Some(1), seconds(900));
    rests.begin(&mail, Some(1), seconds(5));
    tokio::time::advance(seconds(899)).await;
    assert_eq!(rests.left(&mail, Some(1)), seconds(1));
    assert_eq!([rests.left(&mail, Some(2)), rests.left(&"other".into(), Some(1))], [seconds(0); 2]);
    tokio::time::advance(seconds(1)).await;
    assert_eq!(rests.left(&mail, Some(1)), seconds(0));
}
