//! The files that leave the window, and come back, through the desktop's own dialogs.

use counterfoil_app::practice;
use counterfoil_tests::window::{CONTROL, ENTER};

use crate::screens::Inspector;
use crate::{KIM, SMALL, investigate, practising, press_for, presses, switch_to};

#[tokio::test(flavor = "multi_thread")]
async fn a_finance_file_an_export_that_opens_and_a_backup_over_another() {
    let (desktop, window) = &practising(SMALL).await;
    let mut inspector = Inspector::new(window, "light-1024-file");
    let file = |name: &str| desktop.home().with_file_name(name);
    investigate(window, KIM).await;
    window.click("Approve refund").await;
    window.see("facts checked").await;
    let refund = practice::ledger_in(&desktop.home()).unwrap().refunds().unwrap();
    let refund = refund.iter().find(|it| it.write.is_some()).unwrap().id.to_string();

    switch_to(window, "admin").await;
    presses(window).await;
    window.click("Reports").await;
    window.click("For finance").await;
    inspector.look("finance").await;
    press_for(window, "Choose a file", &[CONTROL, ENTER]).await;
    desktop.choose_file("finance file", &file("last.csv"));
    window.see("Saved 0 rows").await;
    assert_eq!(presses(window).await, 3);
    window.click("Done").await;
    window.click("For finance").await;
    press_for(window, "Choose a file", &[ENTER]).await;
    window.until("document.querySelector('.popover')").await;
    window.click("This month").await;
    window.click("Choose a file").await;
    desktop.choose_file("finance file", &file("this.csv"));
    window.see("Saved 1 row").await;
    window.see("PayPal has listed refunds only up to").await;
    inspector.look("finance-saved").await;
    let sheet = std::fs::read_to_string(file("this.csv")).unwrap();
    assert!(sheet.contains(&refund) && sheet.contains("10482"), "{sheet}");
    window.click("Done").await;

    window.click("Export").await;
    inspector.look("export").await;
    window.click("Choose a file").await;
    desktop.choose_file("^Export$", &file("cases.jsonl"));
    window.see("cases to").await;
    inspector.look("exported").await;
    window.click("Done").await;
    window.click("Review").await;
    window.click("Open an audit file").await;
    desktop.choose_file("^Open an audit file$", &file("cases.jsonl"));
    window.see("No mismatch in replay").await;
    window.click("Close the audit file").await;

    window.click("Settings").await;
    window.click("Backup and erasure").await;
    std::fs::write(file("today.db"), "this morning's").unwrap();
    window.click("Back up now").await;
    desktop.choose_file("Save", &file("today.db"));
    window.see("Backed up to").await;
    assert!(std::fs::read(file("today.db")).unwrap().starts_with(b"SQLite format 3"));
    inspector.finish();
}
