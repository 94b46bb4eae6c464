//! Any test's journals are a test of replay too.

use std::process::Command;

use crate::json::items;
use crate::office::{ADMIN, Office, feed};
use crate::practice::Practice;
use crate::team::Team;

/// Exports every case with `command`, and demands that each decision comes out as it was recorded.
#[track_caller]
pub fn assert_replays(command: impl Fn(&[&str]) -> Command) {
    let bundle = tempfile::NamedTempFile::new().unwrap();
    let bundle = bundle.path().to_str().unwrap();
    let run = |args: &[&str]| feed(&mut command(args), "");
    run(&["review", "export", "--all", "--out", bundle]).ok();
    let replayed = run(&["review", "replay", bundle]).ok();
    let differences = items(&replayed["differences"]);
    assert!(differences.iter().all(|it| it["cause"] == "erased"), "{replayed:#}");
}

impl Office {
    #[track_caller]
    pub fn assert_replays(&self) {
        assert_replays(|args| self.command(ADMIN, args));
    }
}

impl Practice {
    #[track_caller]
    pub fn assert_replays(&self) {
        assert_replays(|args| self.command(args));
    }
}

impl Team {
    #[track_caller]
    pub fn assert_replays(&self) {
        assert_replays(|args| self.command(ADMIN, args));
    }
}
