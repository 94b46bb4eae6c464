use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use counterfoil_app::workspaces;
use counterfoil_facts::Code;
use counterfoil_ports::Store;
use counterfoil_practice::ledger::Fault;
use counterfoil_store::Sqlite;
use counterfoil_tests::office::*;
use counterfoil_tests::practice::Practice;
use counterfoil_tests::relay::ReadRelay;
use serde_json::json;

/// An office with a refund that waits for approval, and a backup of that moment.
fn backed_up() -> (Office, String, String, String) {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    let write = id(&office.run(&case)["writes"][0]);
    let file = office.path("backup.db");
    office.by(ADMIN, &["backup", "--out", &file]).ok();
    (office, case, write, file)
}

#[test]
fn a_refund_made_after_the_backup_is_found_and_not_made_again() {
    let (office, case, write, file) = backed_up();
    office.approve(AGENT, &write).ok();
    office.by(ADMIN, &["restore", &file]).refused("already_exists");
    office.by(SUPERVISOR, &["restore", &file, "--replace"]).refused("forbidden");
    let restored = office.by(ADMIN, &["restore", &file, "--replace"]).ok();
    assert_eq!(restored["reconciled"], true);
    assert!(std::path::Path::new(restored["replaced"].as_str().unwrap()).exists());
    assert_eq!(office.show(&case)["writes"][0]["state"], "confirmed");
    office.approve(AGENT, &write).refused("write_not_open");
    assert_eq!(office.run(&case)["state"], "ready");
    assert_eq!((office.refunds().len(), office.posts().len()), (1, 1));
}

#[test]
fn no_write_leaves_a_restored_workspace_until_it_is_reconciled() {
    let (office, case, write, file) = backed_up();
    office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    let restored = office.by(ADMIN, &["restore", &file, "--replace"]);
    assert!(restored.refused("provider").contains("is restored"));
    assert_eq!(restored.json()["reconciled"], false);
    assert_eq!(office.agent(&["write", "show", &write])["state"], "withdrawn");
    office.by(AGENT, &["write", "reconcile"]).refused("provider");
    office.ledger.heal().unwrap();
    let propose = ["write", "propose", &case, SECOND, "--why", "Charged twice."];
    assert!(office.by(AGENT, &propose).refused("writes_suspended").contains("restored"));
    office.agent(&["write", "reconcile"]);
    office.approve(AGENT, &id(&office.agent(&propose))).ok();
    assert_eq!(office.refunds().len(), 1);
}

#[test]
fn a_write_in_doubt_is_not_sent_again_until_the_restore_is_reconciled() {
    let (office, _, write, _) = backed_up();
    office.ledger.inject(Fault::DropBeforeCommit, 1).unwrap();
    assert_eq!(office.approve(AGENT, &write).ok()["state"], "unresolved");
    office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    office.by(ADMIN, &["restore", "--in-place"]).refused("provider");
    office.ledger.heal().unwrap();
    // Taking it over looks at this one write at once, and leaves the restore as it is.
    let taken = office.by(SUPERVISOR, &["write", "take-over", &write]).ok();
    assert_eq!((&taken["state"], office.posts().len()), (&"unresolved".into(), 1));
    assert_eq!(office.agent(&["write", "reconcile"])[0]["state"], "confirmed");
    assert_eq!((office.posts().len(), office.refunds().len()), (2, 1));
}

#[test]
fn a_workspace_put_back_by_hand_is_treated_alike() {
    let (office, _, write, _) = backed_up();
    assert_eq!(office.by(ADMIN, &["restore", "--in-place"]).ok()["reconciled"], true);
    assert_eq!(office.agent(&["write", "show", &write])["state"], "withdrawn");
}

#[test]
fn a_workspace_in_use_can_be_backed_up_but_not_replaced() {
    let (office, case, _, first) = backed_up();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let desk = runtime.block_on(workspaces::open(&office.home())).unwrap();
    office.agent(&["case", "note", &case, "--message", "Written to the log, not yet the file."]);
    let second = office.path("second.db");
    office.by(AGENT, &["backup", "--out", &second]).refused("forbidden");
    office.by(ADMIN, &["backup", "--out", &first]).refused("already_exists");
    office.by(ADMIN, &["backup", "--out", &second]).ok();
    office.by(ADMIN, &["restore", &second, "--replace"]).refused("wrong_state");
    drop(desk);

    std::fs::write(office.home().join("workspace.db"), "damaged beyond repair").unwrap();
    office.by(ADMIN, &["restore", &second, "--replace"]).ok();
    assert!(office.journal(&case).iter().any(|record| record["kind"] == "noted"));
}

#[test]
fn a_backup_that_is_damaged_or_newer_is_refused_and_nothing_changes() {
    let (office, case, _, file) = backed_up();
    let (whole, journal) = (std::fs::read(&file).unwrap(), office.journal(&case));
    let edit = |sql: &str| rusqlite::Connection::open(&file).unwrap().execute_batch(sql).unwrap();
    let spoilings: [(&str, &dyn Fn()); 5] = [
        ("damaged", &|| std::fs::write(&file, "id,email\n1,kim@example.com\n").unwrap()),
        ("damaged", &|| std::fs::write(&file, "").unwrap()),
        ("damaged", &|| std::fs::write(&file, &whole[..whole.len() / 2]).unwrap()),
        ("damaged", &|| edit("UPDATE events SET actor = 'person:sue' WHERE kind = 'opened'")),
        ("newer_format", &|| edit("PRAGMA user_version = 999")),
    ];
    for (code, spoil) in spoilings {
        std::fs::write(&file, &whole).unwrap();
        spoil();
        let spoiled = std::fs::read(&file).unwrap();
        office.by(ADMIN, &["restore", &file, "--replace"]).refused(code);
        assert!(std::fs::read(&file).unwrap() == spoiled);
        assert_eq!(office.journal(&case), journal);
    }
}

#[test]
fn a_backup_may_have_a_name_that_is_not_utf_8() {
    let office = Office::new(&[]);
    let file = office.scratch("").join(OsStr::from_bytes(b"sauvegard\xe9.db"));
    let mut out = OsStr::new("--out=").to_owned();
    out.push(&file);
    let report = feed(office.command(ADMIN, &["backup"]).arg(out), "").ok();
    assert!(report["file"].as_str().unwrap().ends_with("sauvegard\u{fffd}.db") && file.exists());
}

#[test]
fn a_practice_workspace_and_a_live_one_never_replace_each_other() {
    let ((office, case, _, live), practice) = (backed_up(), Practice::with_samples());
    let rehearsal = practice.path("backup.db");
    practice.run(&["backup", "--out", &rehearsal]);
    office.by("admin", &["restore", &rehearsal, "--replace"]).refused("wrong_state");
    assert_eq!(office.show(&case)["state"], "awaiting_approval");
    let mut restore = office.command(ADMIN, &["restore", &live, "--replace"]);
    feed(restore.env("COUNTERFOIL_HOME", practice.home()), "").refused("wrong_state");
    assert_eq!(practice.run(&["case", "list"]).as_array().unwrap().len(), 13);
}

#[test]
fn a_practice_backup_is_reconciled_without_its_ledger() {
    let (practice, elsewhere) = (Practice::with_samples(), Practice::unmade());
    practice.run(&["case", "run", "--all"]);
    practice.run(&["backup", "--out", &practice.path("backup.db")]);
    assert_eq!(elsewhere.run(&["restore", &practice.path("backup.db")])["reconciled"], true);
}

#[test]
fn a_live_key_need_not_find_the_test_payments_of_a_restored_workspace() {
    let (office, ..) = backed_up();
    let _other_mode = ReadRelay::new(&office, async |_| {
        let error = json!({ "type": "invalid_request_error", "code": "resource_missing" });
        Some((StatusCode::NOT_FOUND, Json(json!({ "error": error }))).into_response())
    });
    for (key, reconciled) in [("sk_test_other", false), ("sk_live_other", true)] {
        let mut restore = office.command(ADMIN, &["restore", "--in-place"]);
        let ran = feed(restore.env("COUNTERFOIL_STRIPE_KEY", key), "");
        assert_eq!(ran.json()["reconciled"], reconciled, "{ran:?}");
        assert_eq!(ran.status == Some(0), reconciled);
    }
}

#[test]
fn a_desk_that_stays_open_while_cases_are_added_is_not_called_damaged() {
    let office = Office::new(&[]);
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let store = Sqlite::open(&office.home().join("workspace.db")).unwrap();
    for _ in 0..3 {
        runtime.block_on(store.check()).unwrap();
        office.open_case();
    }
    office.database().execute("UPDATE case_search_content SET c0 = 'other words'", []).unwrap();
    assert_eq!(runtime.block_on(store.check()).unwrap_err().code, Code::Damaged);
}
