//! The workspace's folder is gone, and only a folder of backups is left.

use std::fs;

use counterfoil_tests::office::*;
use counterfoil_tests::practice::Practice;
use counterfoil_tests::process::in_place_of;
use counterfoil_tests::snapshot::Snapshot;

const LEE: &str = "lee@example.com";

/// Two customers' cases, and a backup of both in the folder `away`.
fn backed_up() -> (Office, [String; 2], String) {
    let office = Office::new(&[]);
    let cases = [CUSTOMER, LEE].map(|address| office.open_case_for(address, "Twice?"));
    fs::create_dir(office.scratch("away")).unwrap();
    let backup = office.path("away/monday.db");
    office.by(ADMIN, &["backup", "--out", &backup]).ok();
    (office, cases, backup)
}

fn erase(office: &Office, address: &str) {
    office.by(ADMIN, &["erase", address, "--yes"]).ok();
}

fn lose_the_disk(office: &Office) {
    fs::remove_dir_all(office.home()).unwrap();
}

fn erased(office: &Office, cases: &[String; 2]) -> [bool; 2] {
    cases.each_ref().map(|case| office.show(case)["erased"] == true)
}

#[test]
fn whoever_was_erased_after_the_backup_stays_erased() {
    let (office, cases, backup) = backed_up();
    erase(&office, CUSTOMER);
    lose_the_disk(&office);
    let report = office.by(ADMIN, &["restore", &backup]).ok();
    assert_eq!(erased(&office, &cases), [true, false]);
    assert!(office.files_holding(CUSTOMER).is_empty());
    assert!(report["erasures_listed_until"].is_string());

    // The restored workspace keeps the list up in its turn.
    erase(&office, LEE);
    lose_the_disk(&office);
    office.by(ADMIN, &["restore", &backup]).ok();
    assert_eq!(erased(&office, &cases), [true, true]);
}

#[test]
fn a_drive_that_was_unplugged_catches_up_at_the_next_backup() {
    let (office, cases, backup) = backed_up();
    fs::rename(office.scratch("away"), office.scratch("unplugged")).unwrap();
    erase(&office, CUSTOMER);
    fs::rename(office.scratch("unplugged"), office.scratch("away")).unwrap();
    office.by(ADMIN, &["backup", "--out", &office.path("elsewhere.db")]).ok();
    lose_the_disk(&office);
    office.by(ADMIN, &["restore", &backup]).ok();
    assert_eq!(erased(&office, &cases), [true, false]);
}

/// A backup whose list was left behind, beside another workspace's.
fn left_with_a_bare_backup() -> (Office, [String; 2], String) {
    let (office, cases, backup) = backed_up();
    erase(&office, CUSTOMER);
    let alone = office.file("alone.db", fs::read(backup).unwrap());
    Practice::empty().run(&["backup", "--out", &office.path("of-another-workspace.db")]);
    lose_the_disk(&office);
    (office, cases, alone)
}

#[test]
fn at_a_terminal_a_backup_without_its_list_is_restored_only_if_the_admin_says_so() {
    let (office, cases, alone) = left_with_a_bare_backup();
    let answering = |answer| {
        let program = binary("counterfoil");
        let line = format!("'{}' restore '{alone}' --replace --as {ADMIN}", program.display());
        let mut terminal = in_place_of(&office.command(ADMIN, &[]), "/usr/bin/script");
        feed(terminal.args(["--quiet", "--return", "--command", &line, "/dev/null"]), answer).stdout
    };
    assert!(answering("n\n").contains("Nothing was restored"));
    office.by(ADMIN, &["case", "list"]).refused("no_workspace");

    // A workspace that was made afresh knows no more.
    office.by(ADMIN, &["init", "--admin", ADMIN]).ok();
    assert!(answering("y\n").contains("would come back"));
    assert_eq!(erased(&office, &cases), [false, false]);
}

#[test]
fn a_script_restores_a_backup_without_its_list_and_is_told() {
    let (office, _, alone) = left_with_a_bare_backup();
    let restored = office.by(ADMIN, &["restore", &alone]);
    assert!(restored.ok()["erasures_listed_until"].is_null());
    assert!(restored.stderr.contains("would come back"), "{}", restored.stderr);
}

#[test]
fn a_folder_that_is_copied_back_learns_of_later_erasures_from_the_list() {
    let (office, cases, _) = backed_up();
    let copy = Snapshot::of(&office.home());
    erase(&office, CUSTOMER);
    copy.put_back(&office.home());
    office.by(ADMIN, &["restore", "--in-place"]).ok();
    assert_eq!(erased(&office, &cases), [true, false]);
}
