//! Any test's journals are a test of replay too.

use crate::office::{ADMIN, Office};

impl Office {
    /// Exports every case, and demands that each decision comes out again as it was recorded.
    #[track_caller]
    pub fn assert_replays(&self) {
        let bundle = self.scratch("replayed.jsonl");
        let bundle = bundle.to_str().unwrap();
        self.by(ADMIN, &["review", "export", "--all", "--out", bundle]).ok();
        let replayed = self.by(ADMIN, &["review", "replay", bundle]).ok();
        let differences = replayed["differences"].as_array().unwrap();
        assert!(differences.iter().all(|it| it["cause"] == "erased"), "{replayed:#}");
    }
}
