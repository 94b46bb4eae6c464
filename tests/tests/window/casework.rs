//! Everything off the main road of a case, judged by the ledger and the stored case.

use std::time::Duration;

use counterfoil_app::{pasted, people, practice};
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::window::{CONTROL, Desktop, ENTER, ESCAPE, Window};
use serde_json::json;

use crate::stored::Stored;
use crate::{
    KIM, LARGE, PRIYA, copy_reply, investigate, let_claude_drive, practising, refunds, switch_to,
};

async fn submit(window: &Window, label: &str, text: &str) {
    window.fill(label, text).await;
    window.press(&[CONTROL, ENTER]).await;
    window.until("!document.querySelector('.modal')").await;
}

async fn more(window: &Window, action: &str) {
    window.click("More actions").await;
    window.click(action).await;
}

async fn lists_only(window: &Window, email: &str) {
    let rows = "[...document.querySelectorAll('[aria-label=Cases] [role=option] strong')]";
    window.until(&format!("{rows}.map((it) => it.textContent).join() == '{email}'")).await;
}

#[tokio::test]
async fn an_edited_write_and_a_draft_that_outlives_the_window() {
    let (desktop, window) = practising(LARGE).await;
    let stored = Stored::practice(&desktop.home()).await;
    investigate(&window, KIM).await;
    window.click("Edit").await;
    window.fill("Amount in USD", "forty").await;
    window.press(&[ENTER]).await;
    window.until("document.querySelector('.modal [data-tone=bad]')").await;
    submit(&window, "Amount in USD", "20.50").await;
    window.click("Approve refund of $20.50").await;
    stored.reaches(KIM, "/writes/1/state", "confirmed").await;
    assert_eq!(refunds(&desktop), [2050]);
    stored.reaches(KIM, "/writes/0/state", "withdrawn").await;

    window.see("facts checked").await;
    let words = "we added a $25.00 store credit. see ";
    window.fill("Reply", words).await;
    window.click("Notebook set").await;
    let payment = stored.case(KIM).await["payments"][0].clone();
    let status = payment["status_words"].as_str().unwrap().to_lowercase();
    let draft = format!("{words}{} ($18.50, {status})", payment["id"].as_str().unwrap());
    stored.reaches(KIM, "/reply/text", draft.as_str()).await;
    drop(window);

    let window = Window::open(&desktop).await;
    window.click(KIM).await;
    window.see("1 to confirm").await;
    window.until("document.querySelector('.release .strong[aria-disabled=true]')").await;
    window.click("I confirm").await;
    copy_reply(&window).await;
    stored.reaches(KIM, "/released/0/text", draft).await;
}

#[tokio::test]
async fn withdrawing_proposing_and_linking() {
    let (desktop, window) = practising(LARGE).await;
    let stored = Stored::practice(&desktop.home()).await;
    investigate(&window, KIM).await;
    window.click("Add the customer's follow-up").await;
    submit(&window, "Text", "any news?").await;
    stored.reaches(KIM, "/writes/0/state", "withdrawn").await;
    stored.reaches(KIM, "/writes/1/state", "proposed").await;
    window.see("The customer has written again").await;
    more(&window, "Withdraw and stop").await;
    stored.reaches(KIM, "/writes/1/state", "withdrawn").await;

    let notebooks = stored.case(KIM).await["payments"][0]["id"].as_str().unwrap().to_owned();
    window.click(&format!("Actions for {notebooks}")).await;
    window.click("Propose a refund").await;
    submit(&window, "Why?", "they came torn").await;
    window.click("Approve refund of $18.50").await;
    window.click("Supervisor approves here").await;
    window.see("agent stays signed in").await;
    assert!(refunds(&desktop).is_empty());
    window.click("Approve refund of $18.50").await;
    stored.reaches(KIM, "/writes/2/state", "confirmed").await;
    assert_eq!(refunds(&desktop), [1850]);

    let walter = "walter.nowak@example.com";
    window.click(walter).await;
    window.see("Not looked up yet").await;
    more(&window, "Link a payment or address").await;
    window.fill("Payment id, customer id or second address", &notebooks).await;
    submit(&window, "How do you know that it is this customer's?", "he sent the receipt").await;
    stored.reaches(walter, "/links/0/verified", "he sent the receipt").await;
    window.see("Notebook set").await;
    window.click("Unlink").await;
    stored.reaches(walter, "/links", json!([])).await;
    more(&window, "Give an instruction").await;
    submit(&window, "Text", "look once more").await;
    stored.reaches(walter, "/outcome", "needs_info").await;
}

#[tokio::test]
async fn a_stopped_case_is_retried_then_handed_to_the_playbook() {
    let never = Duration::from_secs(600);
    let api = MessagesApi::scripted([Response::bad_key(), Response::lookup().after(never)]);
    let mut desktop = Desktop::new(LARGE);
    practice::create(&desktop.home()).await.unwrap();
    let_claude_drive(&mut desktop, &api).await;
    let stored = Stored::practice(&desktop.home()).await;
    let window = Window::open(&desktop).await;
    window.click(KIM).await;
    window.see("Not looked up yet").await;
    window.click("Investigate").await;
    window.click("Retry").await;
    window.see("Stop investigating").await;
    for _ in (0..100).take_while(|_| api.requests().len() < 2) {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    window.click("Stop investigating").await;
    stored.reaches(KIM, "/stop/reason", "cancelled").await;
    window.click("Use the built-in rules").await;
    window.click("Approve refund of $49.00").await;
    stored.reaches(KIM, "/outcome", "resolved").await;
    assert_eq!((refunds(&desktop), api.requests().len()), (vec![4900], 2));
}

#[tokio::test]
async fn a_step_keeps_the_name_of_the_driver_that_took_it() {
    let api = MessagesApi::scripted([Response::bad_key()]);
    let mut desktop = Desktop::new(LARGE);
    let desk = practice::create(&desktop.home()).await.unwrap();
    let agent = people::sign_in(&desk, practice::AGENT, None).await.unwrap();
    let id =
        pasted::open_case(&agent, "nobody@example.com", "Was I charged twice?").await.unwrap().id;
    agent.runs.run(&id).await.unwrap();
    let_claude_drive(&mut desktop, &api).await;
    let window = Window::open(&desktop).await;
    window.click("nobody@example.com").await;
    more(&window, "Add the customer's follow-up").await;
    submit(&window, "Text", "any news?").await;
    window.see("Use the built-in rules").await;
    let speaker = "return document.querySelector('[data-voice=driver] .step-record').textContent";
    assert!(window.script(speaker).await.as_str().unwrap().starts_with("Built-in rules"));
}

#[tokio::test]
async fn keeping_the_inbox() {
    let (desktop, window) = practising(LARGE).await;
    let stored = Stored::practice(&desktop.home()).await;
    window.see(PRIYA).await;
    window.press(&['/']).await;
    window.type_text("froze lamp").await;
    lists_only(&window, KIM).await;
    window.press(&[ENTER]).await;
    window.click("Add an internal note").await;
    submit(&window, "Text", "she rang at noon").await;
    assert!(stored.mentions(KIM, "she rang at noon").await);
    window.click("Assign").await;
    window.click("Assign to supervisor").await;
    stored.reaches(KIM, "/assignee", "supervisor").await;
    window.press(&['/']).await;
    window.press(&[ESCAPE]).await;
    window.see(PRIYA).await;
    switch_to(&window, "supervisor").await;
    window.click("Inbox").await;
    window.click("Mine").await;
    lists_only(&window, KIM).await;
    more(&window, "Close the case").await;
    stored.reaches(KIM, "/state", "closed").await;
    window.see("No cases here").await;
    window.click("Closed").await;
    lists_only(&window, KIM).await;
    window.click("Reopen").await;
    stored.reaches(KIM, "/state", "open").await;
    window.see("No cases here").await;

    window.click("Open").await;
    window.click("Investigate 13 new cases").await;
    for scenario in counterfoil_practice::scenarios::all().unwrap().iter().filter(|it| it.in_inbox)
    {
        let email = scenario.email.as_str();
        match &scenario.expect.outcomes[..] {
            _ if !scenario.expect.writes.is_empty() => {
                stored.reaches(email, "/writes/0/state", "proposed").await
            }
            [outcome] => stored.reaches(email, "/outcome", json!(outcome)).await,
            _ => stored.reaches(email, "/findings/0/kind", json!(scenario.expect.finding)).await,
        }
    }
    assert!(refunds(&desktop).is_empty());
}
