//! An erased customer's words stay nowhere: not after a kill, a race or a restore.

use std::path::{Path, PathBuf};

use counterfoil_tests::json::{each, items};
use counterfoil_tests::office::*;
use counterfoil_tests::snapshot::Snapshot;
use counterfoil_tests::stepped::{Stepped, kill_at_each_step, until_ended_or_held_up};
use serde_json::json;

const WORDS: &str = "My zelkova lamp was charged twice.";
const ERASE: [&str; 3] = ["erase", CUSTOMER, "--yes"];

/// The customer's case, someone else's, and a backup of both.
fn backed_up() -> (Office, String, String, String) {
    let office = Office::new(&duplicate(4900));
    let (case, other) =
        (office.open_case_for(CUSTOMER, WORDS), office.open_case_for("a@b.co", "Hi"));
    let backup = office.path("backup.db");
    office.by(ADMIN, &["backup", "--out", &backup]).ok();
    (office, case, other, backup)
}

/// The list of erasures that lies beside backups.
fn is_a_list(file: &Path) -> bool {
    file.file_name().unwrap().to_string_lossy().starts_with("counterfoil-erased-")
}

#[track_caller]
fn assert_no_trace(office: &Office) {
    for words in ["zelkova", CUSTOMER] {
        assert_eq!(office.files_holding(words), [] as [PathBuf; 0], "{words}");
    }
}

#[test]
fn an_erasure_that_is_killed_is_finished_by_repeating_it() {
    let (office, _, _, backup) = backed_up();
    office.open_case();
    office.by(ADMIN, &["restore", &backup, "--replace"]).ok();
    office.open_case_for(CUSTOMER, WORDS);
    let (before, mut unfinished) = (Snapshot::of(&office.home()), 0);
    let erase = || {
        before.put_back(&office.home());
        office.command(ADMIN, &ERASE)
    };
    kill_at_each_step(erase, || {
        let checks = office.by(AGENT, &["doctor"]).json()["checks"].take();
        assert_eq!(checks[0]["health"], "ok");
        let warned = items(&each(&checks, "name")).contains(&json!("Erasure"));
        let again = office.by(ADMIN, &ERASE);
        if warned || again.status == Some(0) {
            again.ok();
        } else {
            again.refused("not_found");
        }
        unfinished += usize::from(warned);
        assert_no_trace(&office);
    });
    assert!(unfinished > 0);
}

#[test]
fn work_at_any_step_of_an_erasure_is_kept() {
    let (office, _, other, _) = backed_up();
    let (mut erase, mut racers) = (Stepped::start(&office.command(ADMIN, &ERASE)), Vec::new());
    while erase.step() {
        let mut racer = office.spawn(AGENT, &["case", "note", &other, "--message", "Meanwhile."]);
        until_ended_or_held_up(&mut racer);
        racers.push(racer);
    }
    erase.finish().ok();
    let acknowledged = racers.len();
    racers.into_iter().for_each(|racer| drop(Ran::of(racer).ok()));
    let noted = office.journal(&other).into_iter().filter(|record| record["kind"] == "noted");
    assert_eq!(noted.count(), acknowledged);
    assert_no_trace(&office);
}

#[test]
fn a_backup_or_export_that_is_killed_leaves_a_whole_file_or_none_and_no_copy() {
    let (office, case, _, _) = backed_up();
    let (folder, out) = (office.scratch("away"), office.path("away/file"));
    std::fs::create_dir(&folder).unwrap();
    let (restore, verify) = (["restore", &out, "--home"], ["review", "verify", &out, "--home"]);
    for (args, check) in [(&["backup"][..], &restore[..]), (&["review", "export", &case], &verify)]
    {
        let mut copies = 0;
        let begin = || {
            let _ = std::fs::remove_file(&out);
            office.command(ADMIN, &[args, &["--out", &out]].concat())
        };
        kill_at_each_step(begin, || {
            let is_a_copy = |file: &&PathBuf| !file.ends_with("file") && !is_a_list(file);
            copies += files_below(&folder).iter().filter(is_a_copy).count();
            office.agent(&["case", "list"]);
            if office.scratch("away/file").exists() {
                let elsewhere = tempfile::tempdir().unwrap();
                office.by(ADMIN, &[check, &[elsewhere.path().to_str().unwrap()]].concat()).ok();
                std::fs::remove_file(&out).unwrap();
            }
            let left = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
            assert_eq!(left.filter(|file| !is_a_list(file)).count(), 0);
        });
        assert!(copies > 0, "{args:?}");
    }
}

#[test]
fn a_backup_is_whole_whatever_runs_meanwhile_and_replaces_no_file() {
    let (office, case, _, _) = backed_up();
    let out = office.path("raced.db");
    let backup = || Stepped::start(&office.command(ADMIN, &["backup", "--out", &out]));
    let (mut stepped, mut racers) = (backup(), Vec::new());
    while stepped.step() {
        let mut racer = office.spawn(AGENT, &["case", "note", &case, "--message", "Meanwhile."]);
        until_ended_or_held_up(&mut racer);
        racers.push(racer);
    }
    stepped.finish().ok();
    racers.into_iter().for_each(|racer| drop(Ran::of(racer).ok()));
    office.by(ADMIN, &["restore", &out, "--home", &office.path("restored")]).ok();

    std::fs::remove_file(&out).unwrap();
    let mut stepped = backup();
    while !files_below(&office.scratch("")).iter().any(|file| file.ends_with("backup")) {
        assert!(stepped.step());
    }
    std::fs::write(&out, "someone else's").unwrap();
    stepped.finish().refused("already_exists");
    assert_eq!(std::fs::read(&out).unwrap(), b"someone else's");
}

#[test]
fn an_address_in_someone_elses_case_is_listed_and_erased_only_when_asked() {
    let (office, case, linked, _) = backed_up();
    office.agent(&["case", "link", &linked, CUSTOMER]);
    office.agent(&["case", "unlink", &linked, CUSTOMER]);
    let quoting = office.open_case_for("lee@example.com", "My sister is\nKim@Example.com.");
    office.open_case_for("joakim@example.com", "Or kim@example.com.au");
    let mail = format!("From: {CUSTOMER}\nReply-To: max@example.com\nSubject: Hi\n\nTwice?\n");
    office.agent(&["case", "import", &office.file("mail.eml", mail)]);
    let written = id(&office.agent(&["case", "list"])[0]);

    let mentions = json!([written, quoting, linked]);
    let report = office.by(ADMIN, &ERASE).ok();
    assert_eq!(report, json!({ "erased": [case], "mentions": mentions }));
    let again = office.by(ADMIN, &ERASE);
    again.refused("not_confirmed");
    assert_eq!(again.json()["mentions"], mentions);
    let all = office.by(ADMIN, &["erase", CUSTOMER, "--yes", "--mentions"]).ok();
    assert_eq!(all, json!({ "erased": mentions, "mentions": [] }));
    office.by(ADMIN, &ERASE).refused("not_found");
}

#[test]
fn a_restore_erases_again_even_if_the_workspace_or_the_register_is_lost() {
    let (office, case, other, backup) = backed_up();
    let (with_a_write, home) = (office.path("with-a-write.db"), office.home());
    let write = id(&office.run(&case)["writes"][0]);
    office.by(ADMIN, &["backup", "--out", &with_a_write]).ok();
    office.agent(&["write", "reject", &write, "--why", "No."]);
    office.by(ADMIN, &ERASE).ok();
    let erased = Snapshot::of(&home);
    let lists = files_below(&office.scratch("")).into_iter().filter(|file| is_a_list(file));
    lists.for_each(|list| std::fs::remove_file(list).unwrap());
    for (backup, lost) in [(&backup, "workspace.db"), (&with_a_write, "erased.txt")] {
        erased.put_back(&home);
        std::fs::remove_file(home.join(lost)).unwrap();
        office.by(ADMIN, &["restore", backup, "--replace"]).ok();
        assert_no_trace(&office);
        assert_eq!(
            (office.show(&case)["erased"].take(), office.show(&other)["erased"].take()),
            (json!(true), json!(false))
        );
        office.assert_replays();
    }
    std::fs::copy(&backup, home.join("workspace.db")).unwrap();
    office.by(ADMIN, &["restore", "--in-place"]).ok();
    assert_no_trace(&office);
}

#[test]
fn a_restore_that_cannot_erase_again_yet_says_so() {
    let (office, case, _, backup) = backed_up();
    let watched = office.path("watched.db");
    office.approve(AGENT, &id(&office.run(&case)["writes"][0])).ok();
    office.by(ADMIN, &["backup", "--out", &watched]).ok();
    office.by(ADMIN, &["restore", &backup, "--replace"]).ok();
    office.by(ADMIN, &ERASE).ok();
    let refusal = office.by(ADMIN, &["restore", &watched, "--replace"]).refused("write_open");
    assert!(refusal.contains("is restored") && refusal.contains(&case));
    assert!(office.by(AGENT, &["doctor"]).refused("checks_failed").contains(&case));
}

#[test]
fn an_erasure_reaches_the_workspaces_that_restores_replaced() {
    let (office, case, other, backup) = backed_up();
    let since = office.open_case_for(CUSTOMER, WORDS);
    let replaced = office.by(ADMIN, &["restore", &backup, "--replace"]).ok()["replaced"].take();
    assert_eq!(office.by(ADMIN, &ERASE).ok()["erased"], json!([case, since]));
    assert_no_trace(&office);

    office.by(ADMIN, &["restore", replaced.as_str().unwrap(), "--replace"]).ok();
    assert_eq!(office.show(&since)["erased"], true);
    office.assert_replays();
    std::fs::write(office.home().join("replaced-1.db"), "no database ".repeat(100)).unwrap();
    let refusal = office.by(ADMIN, &["erase", &other, "--yes"]).refused("damaged");
    assert!(refusal.contains("replaced-1.db") && office.files_holding("a@b.co").is_empty());
}
