//! What agents and supervisors do, judged by the ledger.

use counterfoil_app::{pasted, people, practice, workspaces};
use counterfoil_practice::ledger::Fault;
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::window::{CONTROL, Desktop, ENTER, Window};
use serde_json::json;

use crate::{
    KIM, LARGE, PRIYA, SMALL, copy_reply, investigate, let_claude_drive, practising, refunds,
    switch_to,
};

async fn from_new_case_to_released_reply(window: &Window) {
    window.click("New case").await;
    window.fill("The customer's message", "you charged me twice. kim@example.com").await;
    window.see("This customer has written before").await;
    window.click("Open a separate case").await;
    window.click("Approve refund of $49.00").await;
    copy_reply(window).await;
    window.see("Reply for kim@example.com").await;
    window.see("Copied, and not sent").await;
}

#[tokio::test]
async fn the_main_job_with_the_playbook() {
    let (desktop, window) = practising(LARGE).await;
    from_new_case_to_released_reply(&window).await;
    assert_eq!(refunds(&desktop), [4900]);
}

#[tokio::test]
async fn the_main_job_with_claude() {
    let api = MessagesApi::scripted([
        Response::lookup(),
        Response::with(|request| {
            let lamps = request.payments();
            Response::refund(&lamps.last().unwrap().id, 4900)
        }),
        Response::answer("resolved", "Hello Kim, we have refunded $49.00 to your card."),
    ]);
    let mut desktop = Desktop::new(LARGE);
    practice::create(&desktop.home()).await.unwrap();
    let_claude_drive(&mut desktop, &api).await;
    from_new_case_to_released_reply(&Window::open(&desktop).await).await;
    api.assert_played_out();
    assert_eq!(refunds(&desktop), [4900]);
}

#[tokio::test]
async fn a_pasted_duplicate_is_worked_from_the_keyboard() {
    let (desktop, window) = practising(SMALL).await;
    investigate(&window, KIM).await;
    window
        .until("document.querySelector('.decision .strong:not([aria-disabled]):not(:focus)')")
        .await;
    window.press(&['a']).await;
    assert!(refunds(&desktop).is_empty());
    window.press(&[ENTER]).await;
    window.until("document.querySelector('.release .strong:not([aria-disabled])')").await;
    window.press(&[CONTROL, ENTER]).await;
    window.see("Sent to kim@example.com").await;
    assert_eq!(refunds(&desktop), [4900]);
}

#[tokio::test]
async fn from_agent_to_supervisor_to_reply_across_a_crash() {
    let (desktop, window) = practising(LARGE).await;
    investigate(&window, PRIYA).await;
    window.click("Approve refund of $480.00").await;
    window.see("With supervisor").await;
    drop(window);
    assert!(refunds(&desktop).is_empty());

    let window = Window::open(&desktop).await;
    switch_to(&window, "supervisor").await;
    window.click("Approvals").await;
    window.see("Above the agent's limit").await;
    window.click("Approve refund of $480.00").await;
    window.see("Nothing waits for approval").await;
    switch_to(&window, "agent").await;
    window.click("Inbox").await;
    window.click(PRIYA).await;
    copy_reply(&window).await;
    window.see("Reply for priya").await;
    assert_eq!(refunds(&desktop), [48000]);
}

#[tokio::test]
async fn a_rejection_moves_no_money() {
    let (desktop, window) = practising(LARGE).await;
    investigate(&window, KIM).await;
    window.click("Reject").await;
    window.fill("Why?", "she kept both lamps").await;
    window.press(&[CONTROL, ENTER]).await;
    window
        .until("document.querySelector('.thread').textContent.includes('she kept both lamps')")
        .await;
    window.until("document.querySelector('.outcome')").await;
    assert!(refunds(&desktop).is_empty());
}

#[tokio::test]
async fn an_edit_with_an_unverified_id_cannot_be_released() {
    let (_desktop, window) = practising(LARGE).await;
    investigate(&window, KIM).await;
    window.click("Approve refund").await;
    window.see("facts checked").await;
    let text = "we refunded ch_3madeup00000000000000009.";
    window.fill("Reply", text).await;
    window.until("document.querySelector('mark[data-kind=block]')?.textContent.includes('ch_3madeup00000000000000009')").await;
    window.see("Blocked").await;
    window.until("document.querySelector('.release .strong[aria-disabled=true]')").await;
    let found = window.invoke("cases", json!({ "query": { "email": KIM } })).await;
    let order = json!({ "id": found[0]["id"], "order": { "text": text, "confirmed": [] } });
    assert_eq!(window.invoke("release", order).await["code"], "reply_blocked");
}

#[tokio::test]
async fn an_unknown_outcome_is_shown_until_a_supervisor_settles_it() {
    let (desktop, window) = practising(LARGE).await;
    investigate(&window, KIM).await;
    practice::inject(&desktop.home(), Fault::Stored500BeforeCommit).unwrap();
    window.click("Approve refund").await;
    window.see("The money may or may not have moved").await;
    window.click("Refunds").await;
    window.click("Check with Stripe").await;
    window.see("Still unknown").await;
    switch_to(&window, "supervisor").await;
    window.click("Refunds").await;
    window.click("Outcome unknown").await;
    window.click("Abandon").await;
    window.fill("What did you check?", "the dashboard shows no refund").await;
    window.click("Accept the risk").await;
    window.see("Abandoned").await;
    assert!(refunds(&desktop).is_empty());
}

#[tokio::test]
async fn messages_from_another_process_appear_as_text() {
    let (desktop, window) = practising(SMALL).await;
    window.see(KIM).await;
    let desk = workspaces::open(&desktop.home()).await.unwrap();
    let agent = people::sign_in(&desk, practice::AGENT, None).await.unwrap();
    let markup = "<img src=x.png onerror=\"window.ran=1\"><a href=x.html>pay</a>";
    let (long, arabic) = ("w".repeat(15_000), "مرحبا، تم خصم المبلغ مرتين");
    for (email, message, direction) in [
        ("markup@example.com", markup, "ltr"),
        ("long@example.com", &long, "ltr"),
        ("rtl@example.com", arabic, "rtl"),
    ] {
        pasted::open_case(&agent, email, message).await.unwrap();
        window.click(email).await;
        let (shown, start) =
            ("document.querySelector('.customer .prose')", message.chars().take(80));
        window
            .until(&format!(
                "{shown}?.textContent.startsWith({})",
                json!(start.collect::<String>())
            ))
            .await;
        let state = format!(
            "const thread = document.querySelector('.thread');
             return [getComputedStyle({shown}).direction, thread.scrollWidth > thread.clientWidth,
                     'ran' in window, document.querySelectorAll('main img, main a').length]"
        );
        assert_eq!(window.script(&state).await, json!([direction, false, false, 0]), "{email}");
    }
}
