//! Any test's journals are a test of replay too.

use std::process::Command;

use crate::office::{ADMIN, Office, feed};
use crate::team::Team;

/// Exports every case with `command`, and demands that each decision comes out as it was recorded.
#[track_caller]
pub fn assert_replays(command: impl Fn(&[&str]) -> Command) {
    let bundle = tempfile::NamedTempFile::new().unwrap();
    let bundle = bundle.path().to_str().unwrap();
    // Signing would otherwise put a key into the keyring of whoever runs the test.
    let no_bus = format!("unix:path={bundle}.no-bus");
    let run = |args: &[&str]| feed(command(args).env("DBUS_SESSION_BUS_ADDRESS", &no_bus), "");
    run(&["review", "export", "--all", "--out", bundle]).ok();
    let replayed = run(&["review", "replay", bundle]).ok();
    let differences = replayed["differences"].as_array().unwrap();
    assert!(differences.iter().all(|it| it["cause"] == "erased"), "{replayed:#}");
}

impl Office {
    #[track_caller]
    pub fn assert_replays(&self) {
        assert_replays(|args| self.command(ADMIN, args));
    }
}

impl Team {
    #[track_caller]
    pub fn assert_replays(&self) {
        assert_replays(|args| self.command(ADMIN, args));
    }
}
