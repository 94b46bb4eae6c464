//! A restore is stopped after each of its steps, and there it is killed or raced.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use counterfoil_tests::office::*;
use counterfoil_tests::snapshot::Snapshot;
use counterfoil_tests::stepped::{Stepped, kill_at_each_step, until_ended_or_held_up};
use rusqlite::Connection;

const SINCE: &str = "Written since the backup.";

/// A case, a backup, and then a note.
fn worked_on() -> (Office, String, String) {
    let office = Office::new(&[]);
    let (case, backup) = (office.open_case(), office.path("backup.db"));
    office.by(ADMIN, &["backup", "--out", &backup]).ok();
    office.agent(&["case", "note", &case, "--message", SINCE]);
    (office, case, backup)
}

fn replaced(office: &Office) -> Vec<PathBuf> {
    let mut files = files_below(&office.home());
    files.retain(|file| file.file_name().unwrap().to_str().unwrap().starts_with("replaced-"));
    files
}

/// The notes in a file, which has to be intact.
fn notes(file: &Path) -> Vec<String> {
    let db = Connection::open(file).unwrap();
    let verdict: String = db.query_one("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(verdict, "ok", "{}", file.display());
    let mut noted = db.prepare("SELECT erasable FROM events WHERE kind = 'noted'").unwrap();
    let parts = noted.query_map([], |row| Ok(counterfoil_tests::packed::text(row.get_ref(0)?)));
    let note = |part: String| {
        serde_json::from_str::<serde_json::Value>(&part).unwrap()["/text"].as_str().unwrap().into()
    };
    parts.unwrap().map(Result::unwrap).map(note).collect()
}

fn notes_in_every_file(office: &Office) -> BTreeSet<String> {
    let files = replaced(office).into_iter().chain([office.home().join("workspace.db")]);
    files.flat_map(|file| notes(&file)).collect()
}

#[test]
fn a_restore_that_is_killed_leaves_the_old_workspace_or_the_new() {
    let (office, case, backup) = worked_on();
    let (before, mut left) = (Snapshot::of(&office.home()), BTreeSet::new());
    let restore = || {
        before.put_back(&office.home());
        office.command(ADMIN, &["restore", &backup, "--replace"])
    };
    kill_at_each_step(restore, || {
        let is_old = office.journal(&case).iter().any(|record| record["kind"] == "noted");
        assert!(notes_in_every_file(&office).contains(SINCE));
        let mut copies = office.files_holding(CUSTOMER);
        copies.retain(|file| file.parent() != Some(&office.home()));
        assert_eq!(copies, [] as [PathBuf; 0]);
        left.insert((is_old, replaced(&office).len()));
    });
    assert_eq!(left, [(true, 0), (true, 1), (false, 1)].into());
}

#[test]
fn a_command_at_any_step_of_a_restore_is_refused_or_keeps_its_work() {
    let (office, case, backup) = worked_on();
    let mut restore = Stepped::start(&office.command(ADMIN, &["restore", &backup, "--replace"]));
    let mut racers = Vec::new();
    while restore.step() {
        let note = format!("At step {}.", racers.len());
        let mut racer = office.spawn(AGENT, &["case", "note", &case, "--message", &note]);
        until_ended_or_held_up(&mut racer);
        racers.push((note, racer));
    }
    restore.finish().ok();
    let ended: Vec<_> = racers.into_iter().map(|(note, racer)| (note, Ran::of(racer))).collect();
    let (done, refused): (Vec<_>, Vec<_>) =
        ended.iter().partition(|(_, ran)| ran.status == Some(0));
    assert!(!refused.is_empty());
    for (_, ran) in refused {
        assert!(ran.refused("wrong_state").contains("being restored"));
    }
    let acknowledged = done.into_iter().map(|(note, _)| note.clone()).chain([SINCE.into()]);
    assert_eq!(notes_in_every_file(&office), acknowledged.collect());
    assert_eq!(office.agent(&["doctor"])["checks"][0]["health"], "ok");
}

#[test]
fn a_restore_at_any_step_of_a_command_is_refused_or_keeps_its_work() {
    let (office, case, backup) = worked_on();
    let mut outcomes = BTreeSet::new();
    for steps in 1.. {
        let note = format!("After {steps} steps.");
        let mut command =
            Stepped::start(&office.command(AGENT, &["case", "note", &case, "--message", &note]));
        let stopped = command.take(steps);
        let restore = office.by(ADMIN, &["restore", &backup, "--replace"]);
        if restore.status != Some(0) {
            assert!(restore.refused("wrong_state").contains("in use"));
        }
        outcomes.insert(restore.status);
        command.finish().ok();
        assert!(notes_in_every_file(&office).contains(&note), "{note}");
        if !stopped {
            break;
        }
    }
    assert_eq!(outcomes, [Some(0), Some(1)].into());
}

#[test]
fn restores_in_one_second_each_keep_what_they_replace() {
    let (office, _, backup) = worked_on();
    // Every name that the restores could choose by the clock is taken.
    let now = jiff::Timestamp::now().as_second();
    let taken = (now..now + 600).map(|second| office.home().join(format!("replaced-{second}.db")));
    taken.clone().for_each(|file| std::fs::write(file, "earlier").unwrap());
    let kept = [(); 2].map(|()| {
        let report = office.by(ADMIN, &["restore", &backup, "--replace"]).ok();
        notes(Path::new(report["replaced"].as_str().unwrap()))
    });
    assert_eq!(kept, [vec![SINCE], vec![]]);
    assert!(taken.into_iter().all(|file| std::fs::read(file).unwrap() == b"earlier"));
}

#[test]
fn a_workspace_that_appears_meanwhile_is_not_replaced_unasked() {
    let (office, _, backup) = worked_on();
    let elsewhere = |args: &[&str]| {
        let mut command = office.command(ADMIN, args);
        command.env("COUNTERFOIL_HOME", office.scratch("new"));
        command
    };
    let mut restore = Stepped::start(&elsewhere(&["restore", &backup]));
    // It begins its log once it has found the folder free.
    while !office.scratch("new/logs").exists() {
        assert!(restore.step());
    }
    feed(&mut elsewhere(&["init", "--admin", ADMIN]), "").ok();
    restore.finish().refused("already_exists");
}
