//! Importing through the desktop's own file dialog, and sweeping.

use counterfoil_app::erasure;
use counterfoil_tests::export;
use counterfoil_tests::window::{ESCAPE, Window};
use serde_json::json;

use crate::screens::Inspector;
use crate::stored::Stored;
use crate::{KIM, SMALL, import, practising};

async fn select(window: &Window, label: &str, option: &str) {
    let field = format!(
        "[...document.querySelectorAll('.field')].find((it) => it.textContent.startsWith({}))",
        json!(label)
    );
    window.until(&field).await;
    window.script(&format!("{field}.querySelector('button').click()")).await;
    window.click(option).await;
    window.until("!document.querySelector('.popover')").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_is_loaded_swept_and_its_chosen_duplicates_reach_the_approvals_table() {
    let (desktop, window) = practising(SMALL).await;
    let mut inspector = Inspector::new(&window, "sweep");
    let path = desktop.home().with_file_name("unified_payments.csv");
    let planted = export::write(&path, 300, 6);
    window.see("Inbox").await;
    window.press(&['4']).await;
    window.see("Find duplicates that nobody has reported").await;
    inspector.look("empty").await;

    import(&desktop, &window, "Import a Stripe export", &path).await;
    window.click("Load the payments").await;
    window.see(&format!("{} new payments", planted.payments)).await;
    inspector.look("payments").await;
    window.click("Sweep these payments").await;
    window.see("6 chosen, of 6 without a case").await;
    window
        .see(&format!("£{}.{:02}", planted.totals["gbp"] / 100, planted.totals["gbp"] % 100))
        .await;
    inspector.look("findings").await;

    window.click("Choose £").await;
    window.click("Open and investigate 5").await;
    window.see("Waiting: ").await;
    window.until("document.querySelectorAll('.pick-table tbody tr').length == 5").await;

    window.click("New sweep").await;
    window.click("Start the sweep").await;
    window.see("from Jan 1, 2010").await;
    window.see("1 chosen, of 1 without a case").await;
    inspector.look("again").await;
    inspector.finish();

    let Stored(admin) = Stored::practice(&desktop.home()).await;
    let kims = erasure::erasure_of(&admin, KIM).await.unwrap().cases.remove(0);
    erasure::erase(&admin, &[kims.id]).await.unwrap();
    window.see("has been erased since the last sweep").await;
    assert_eq!(window.invoke("sweep", json!({})).await["sweep"], json!(null));
}

#[tokio::test(flavor = "multi_thread")]
async fn tickets_with_unknown_columns_and_mail_with_an_attachment_become_cases() {
    let (desktop, window) = practising(SMALL).await;
    let mut inspector = Inspector::new(&window, "import");
    let file = |name: &str, contents: &[u8]| {
        let path = desktop.home().with_file_name(name);
        std::fs::write(&path, contents).unwrap();
        path
    };
    let tickets = file("tickets.csv", b"Wer;Was\nzoe@example.com;Zweimal gr\xfcn\nnobody;Hallo\n");
    import(&desktop, &window, "Import files", &tickets).await;
    for (role, column) in [("Customer's address", "Wer"), ("Message", "Was")] {
        select(&window, role, column).await;
    }
    window.click("Import as cases").await;
    window.see("the text is not UTF-8").await;
    select(&window, "Its encoding", "Western").await;
    inspector.look("tickets").await;
    window.click("Import as cases").await;
    window.see("1 new case").await;
    window.see("Line 3").await;
    window.click("Done").await;
    window.see("Zweimal grün").await;

    let mail = b"From: form@shop.example\nReply-To: uma@example.com\nSubject: Two <b>lines</b>\n\
        Date: 1 Mar 2024 10:00:00 +0000\nContent-Type: multipart/mixed; boundary=b\n\n\
        --b\n\nPlease see my statement.\n--b\nContent-Type: application/pdf; name=statement.pdf\n\n%PDF\n--b--\n";
    import(&desktop, &window, "Import files", &file("uma.eml", mail)).await;
    window.click("Import as cases").await;
    window.see("1 new case").await;
    window.click("Done").await;
    window.click("uma@example.com").await;
    window.see("Two <b>lines</b>").await;
    window.see("statement.pdf (1 kB)").await;
    inspector.look("mail").await;

    import(&desktop, &window, "Import files", &file("book.csv", b"PK\x03\x04")).await;
    window.see("save it as CSV").await;
    window.press(&[ESCAPE]).await;
    window.until("!document.querySelector('.scrim')").await;
    inspector.finish();
}
