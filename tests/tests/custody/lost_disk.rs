//! The workspace's folder is gone, and only a folder of backups is left.

use std::fs;

use counterfoil_tests::office::*;
use counterfoil_tests::practice::Practice;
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

#[test]
fn a_backup_without_its_own_list_is_restored_only_if_the_admin_says_so() {
    let (office, cases, backup) = backed_up();
    erase(&office, CUSTOMER);
    let alone = office.file("alone.db", fs::read(backup).unwrap());
    Practice::empty().run(&["backup", "--out", &office.path("of-another-workspace.db")]);
    lose_the_disk(&office);
    let refusal = office.by(ADMIN, &["restore", &alone]).refused("not_confirmed");
    assert!(refusal.contains("would come back"), "{refusal}");
    office.by(ADMIN, &["case", "list"]).refused("no_workspace");

    // A workspace that was made afresh knows no more.
    office.by(ADMIN, &["init", "--admin", ADMIN]).ok();
    office.by(ADMIN, &["restore", &alone, "--replace"]).refused("not_confirmed");
    let report = feed(&mut office.command(ADMIN, &["restore", &alone, "--replace"]), "y\n").ok();
    assert!(report["erasures_listed_until"].is_null());
    assert_eq!(erased(&office, &cases), [false, false]);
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
