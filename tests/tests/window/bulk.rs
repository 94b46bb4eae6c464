//! A backlog in the real window: the tables, their jobs, and batches.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use counterfoil_app::{Session, pasted, people, practice};
use counterfoil_desk::Job;
use counterfoil_facts::money::Currency;
use counterfoil_tests::crowd::{address, charged_twice, second};
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::office::wait_until;
use counterfoil_tests::window::{CONTROL, Desktop, Window};

use crate::screens::Inspector;
use crate::{LARGE, SMALL, let_claude_drive};

/// A practice workspace whose only open cases are `count` duplicates, the last of them in euros.
async fn backlog(desktop: &Desktop, count: usize) -> Session {
    let desk = practice::create(&desktop.home()).await.unwrap();
    let admin = people::sign_in(&desk, practice::ADMIN, None).await.unwrap();
    for row in admin.runs.runnable().await.unwrap() {
        admin.handling.close(&row.id).await.unwrap();
    }
    let ledger = practice::ledger_in(&desktop.home()).unwrap();
    for customer in 0..count {
        let currency = if customer + 1 == count { Currency::EUR } else { Currency::USD };
        ledger.add(&charged_twice(customer, 4900, currency)).unwrap();
        pasted::open_case(&admin, &address(customer), "Was I charged twice?").await.unwrap();
    }
    admin
}

#[tokio::test(flavor = "multi_thread")]
async fn from_open_cases_to_one_file_across_a_closed_window() {
    const COUNT: usize = 24;
    let desktop = Desktop::new(LARGE);
    let (admin, began) = (backlog(&desktop, COUNT).await, Instant::now());
    let ledger = practice::ledger_in(&desktop.home()).unwrap();
    let refunds =
        || Vec::from_iter(ledger.refunds().unwrap().into_iter().filter_map(|it| it.write));
    let window = Window::open(&desktop).await;
    let mut inspector = Inspector::new(&window, "backlog");
    window.click("Backlog").await;
    window.see("Investigate 24 cases").await;
    inspector.look("cases").await;
    window.click("Investigate 24 cases").await;
    window.see("Needs approval: 24").await;
    inspector.look("finished").await;
    window.click("See what needs approval").await;
    window.see("1 refund of €49.00 · 23 refunds totalling $1,127.00").await;
    window.see(&second(COUNT - 1)).await;
    window.press(&[CONTROL, 'a']).await;
    window.click(&format!("for {}", address(3))).await;
    window.see("22 refunds totalling $1,078.00").await;
    inspector.look("approval-table").await;
    window.click("Approve 23 refunds").await;
    window.until("!document.querySelector('.modal [aria-disabled]')").await;
    inspector.look("confirm").await;
    inspector.finish();
    assert_eq!(refunds(), []);
    window.click("Approve and send").await;
    wait_until("a refund is made", || !refunds().is_empty());
    drop(window);

    let window = Window::open(&desktop).await;
    let mut inspector = Inspector::new(&window, "backlog");
    wait_until("the rest are made", || refunds().len() >= COUNT - 1);
    window.click("Approvals").await;
    window.click("Table").await;
    window.see("Waiting: 1 refund of $49.00").await;
    window.see(&address(3)).await;
    // Signing in resumes the cases whose refunds were made by then, and this runs the others.
    let open =
        async || Vec::from_iter(admin.runs.runnable().await.unwrap().into_iter().map(|it| it.id));
    while admin.tables.ready_replies().await.unwrap().len() < COUNT - 1 {
        admin.runs.run_many(open().await, &Job::default()).await.unwrap();
        assert!(began.elapsed() < Duration::from_secs(300), "not every case was drafted");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    window.click("Backlog").await;
    window.click("Ready replies").await;
    window.see("Save 23 replies").await;
    window.click("Hello").await;
    inspector.look("replies").await;
    window.click("Save 23 replies").await;
    let incident = "our checkout mangled some payments on tuesday.";
    window.fill("A paragraph for everyone (optional)", incident).await;
    window.click("Choose a file").await;
    window.see("Confirm the paragraph first").await;
    window.click("I confirm this paragraph").await;
    inspector.look("shared").await;
    window.click("Choose a file").await;
    let file = desktop.home().with_file_name("replies.mbox");
    desktop.choose_file("Save", &file);
    window.see("23 replies saved in").await;
    window.click("Done").await;
    window.see("Save the last file again").await;
    inspector.finish();
    let mbox = std::fs::read_to_string(file).unwrap();
    assert_eq!(mbox.lines().filter(|line| line.starts_with("From ")).count(), COUNT - 1);
    assert_eq!(mbox.matches(incident).count(), COUNT - 1);
    assert_eq!((refunds().len(), BTreeSet::from_iter(refunds()).len()), (COUNT - 1, COUNT - 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_window_collects_a_batch_by_itself_and_then_asks_nothing() {
    let api = MessagesApi::driven(|_| Response::answer("resolved", "Thank you for writing to us."));
    let mut desktop = Desktop::new(SMALL);
    desktop.set("GTK_THEME", "Adwaita:dark");
    backlog(&desktop, 3).await;
    let_claude_drive(&mut desktop, &api).await;
    let window = Window::open(&desktop).await;
    let mut inspector = Inspector::new(&window, "batch");
    window.click("Backlog").await;
    window.click("Send in a batch").await;
    inspector.look("send").await;
    assert_eq!(api.batch_calls(), [""; 0]);
    window.click("Send 3 cases").await;
    window.click("See the batches").await;
    window.see("With Claude").await;
    inspector.look("open").await;

    window.click("Inbox").await;
    window.click(&address(0)).await;
    window.see("This case is in a batch").await;
    inspector.look("case").await;
    window.press(&['i']).await;
    window.until("document.querySelector('textarea')").await;
    api.end_batches();
    window.click("Backlog").await;
    window.see("Taken: 2").await;
    window.see("Case changed: 1").await;
    window.click("Show the cases").await;
    inspector.look("ended").await;
    window.click("Ready replies").await;
    window.see("Save 3 replies").await;
    inspector.look("replies").await;
    inspector.finish();

    // Longer than the first pause between two looks.
    let calls = api.batch_calls().len();
    tokio::time::sleep(Duration::from_secs(7)).await;
    assert_eq!((api.batch_calls().len(), api.requests().len()), (calls, 1));
}
