//! Review, reports and bundles in the window.

use std::process::Stdio;

use counterfoil_app::{people, practice};
use counterfoil_tests::office::{Ran, binary};
use counterfoil_tests::window::{CONTROL, Desktop, ENTER, Window};
use serde_json::{Value, json};

use crate::screens::Inspector;
use crate::{KIM, LARGE, PRIYA, SMALL, switch_to};

fn command_line(desktop: &Desktop, args: &[&str]) -> Value {
    let mut command = desktop.command(binary("counterfoil"));
    command.args(args).arg("--json").stdout(Stdio::piped());
    Ran::of(command.spawn().unwrap()).ok()
}

fn fixture() -> String {
    concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/bundle-1.jsonl").into()
}

/// Every practice case is run, and Kim's is refunded and answered in the agent's own words.
async fn worked(desktop: &Desktop) -> String {
    let agent = practice::create(&desktop.home()).await.unwrap();
    let agent = people::sign_in(&agent, practice::AGENT, None).await.unwrap();
    let mut kims = None;
    for row in agent.cases.list(&Default::default()).await.unwrap() {
        let case = agent.runs.run(&row.id).await.unwrap();
        kims = kims.or((case.email.as_str() == KIM).then_some(case));
    }
    let case = kims.unwrap();
    agent.approvals.approve(&case.writes[0].id, None).await.unwrap();
    agent.runs.run(&case.id).await.unwrap();
    let text = format!(
        "Hello Kim,\n\nSorry about that! We have refunded $49.00 on {}.",
        case.writes[0].subject
    );
    let order = json!({ "text": text, "confirmed": [], "then": null });
    agent.replies.release(&case.id, serde_json::from_value(order).unwrap()).await.unwrap();
    case.id.to_string()
}

/// WebDriver does not scroll to a button that is half in view.
async fn click_in_transcript(window: &Window, words: &str) {
    let buttons = "[...document.querySelectorAll('.transcript button')]";
    let button = format!("{buttons}.find((it) => it.textContent.includes({}))", json!(words));
    window.until(&button).await;
    window.script(&format!("{button}.scrollIntoView({{ block: 'center' }})")).await;
    window.click(words).await;
}

async fn evidence_says(window: &Window, words: &str) {
    let words = json!(words);
    window
        .until(&format!("document.querySelector('.evidence')?.textContent.includes({words})"))
        .await;
}

async fn review_a_case(theme: &str, size: (u32, u32)) {
    let mut desktop = Desktop::new(size);
    desktop.set("GTK_THEME", &format!("Adwaita:{theme}"));
    let case = worked(&desktop).await;
    let (window, prefix) = (&Window::open(&desktop).await, format!("{theme}-{}", size.0));
    let mut inspector = Inspector::new(window, &prefix);
    window.see(PRIYA).await;
    let refusal = window.invoke("review", json!({ "id": case, "score": 5, "comment": "" })).await;
    assert_eq!(refusal["code"], "forbidden");
    switch_to(window, "reviewer").await;
    window.until("!document.querySelector('.popover')").await;
    window.see("Heavily edited").await;
    window.click(KIM).await;
    evidence_says(window, "Nothing had been read yet").await;

    click_in_transcript(window, "Proposed a refund").await;
    evidence_says(window, "Needs approval").await;
    window.press(&[']']).await;
    window.see("an agent alone approves").await;
    window.press(&['c']).await;
    window.fill("Comment", "Approved within a minute.").await;
    window.press(&[CONTROL, ENTER]).await;
    window.until("document.querySelector('.moment:has([aria-current]) .comment')").await;
    inspector.look("review").await;

    window.script("[...document.querySelectorAll('.fact')].at(-1).click()").await;
    window.until("document.querySelector('[aria-current=step]').textContent.includes('Result: refund a payment')").await;
    evidence_says(window, "Refund of $49.00 completed").await;
    click_in_transcript(window, "Compare with the draft").await;
    window.until("document.querySelector('.reply-record ins') && document.querySelector('.reply-record del')").await;
    inspector.look("review-draft").await;

    window.press(&['s']).await;
    window.click("Choose…").await;
    window.click("4 · Good").await;
    window.until("!document.querySelector('.popover')").await;
    inspector.look("review-score").await;
    window.click("Mark as reviewed").await;
    window.see("4 of 5, by reviewer").await;
    let reviewed = command_line(&desktop, &["review", "queue", "--filter", "reviewed"]);
    assert_eq!(
        (&reviewed["cases"][0]["id"], &reviewed["cases"][0]["review"]["score"]),
        (&json!(case), &json!(4))
    );

    window.until("!document.querySelector('.modal, .toast')").await;
    window.press(&['6']).await;
    window.see("1 reviewed, mean score 4.0").await;
    window.see("$49.00").await;
    inspector.look("reports").await;
    inspector.finish();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reviewer_steps_through_comments_scores_and_reports_light_and_large() {
    review_a_case("light", LARGE).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_same_dark_and_small() {
    review_a_case("dark", SMALL).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bundle_opens_read_only_with_no_workspace_and_a_damaged_one_does_not() {
    let desktop = Desktop::new(LARGE);
    let window = &Window::open(&desktop).await;
    let mut inspector = Inspector::new(window, "light-1440");
    let give = |file: &str| {
        let second = desktop.command(binary("counterfoil-desktop")).arg(file).status();
        assert!(second.unwrap().success());
    };
    window.see("Open an audit file").await;
    let damaged = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &damaged,
        std::fs::read_to_string(fixture()).unwrap().replacen("4900", "9400", 1),
    )
    .unwrap();
    give(damaged.path().to_str().unwrap());
    window.see("has been changed since the export").await;
    window.click("Dismiss").await;

    give(&fixture());
    window.see("No mismatch in audit").await;
    let signer = command_line(&desktop, &["review", "verify", &fixture()])["signer"].clone();
    window
        .until(&format!("document.body.textContent.replaceAll(' ', '').includes({signer})"))
        .await;
    inspector.look("bundle").await;
    window.fill("Find by address or id", "KIM@").await;
    window.until("document.querySelectorAll('.list-item').length == 1").await;
    window.click(KIM).await;
    click_in_transcript(window, "Stripe has the refund").await;
    evidence_says(window, "Confirmed").await;
    inspector.look("bundle-case").await;
    assert_eq!(window.script("return document.body.textContent.includes('Score')").await, false);

    window.click("Close the audit file").await;
    window.see("Practise first").await;
    let closed = window.invoke("bundle_transcript", json!({ "id": "case_1" })).await;
    assert_eq!(closed["code"], "wrong_state");
    assert!(!desktop.home().exists());
    inspector.finish();
}
