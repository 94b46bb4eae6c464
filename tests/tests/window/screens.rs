//! Every screen, checked with axe-core. With `SCREENSHOTS` naming a folder, each is saved there.

use std::path::Path;

use counterfoil_tests::window::{CONTROL, Desktop, ENTER, ESCAPE, Window};
use serde_json::json;

use crate::{KIM, LARGE, PRIYA, SMALL, investigate, switch_to};

const QUESTION_IS_IN_VIEW: &str = "[document.querySelector('.customer .prose')].every((words) => {
    const { left, top } = words.getBoundingClientRect();
    return document.elementFromPoint(left + 4, top + 30) === words;
})";

pub struct Inspector<'a> {
    window: &'a Window,
    prefix: &'a str,
    faults: Vec<String>,
}

impl<'a> Inspector<'a> {
    pub fn new(window: &'a Window, prefix: &'a str) -> Self {
        Self { window, prefix, faults: Vec::new() }
    }

    pub async fn look(&mut self, screen: &str) {
        self.window.until("!document.querySelector('.loading, .decision [aria-disabled]')").await;
        let violations = self.window.violations().await;
        if violations != json!([]) {
            self.faults.push(format!("{screen}: {violations}"));
        }
        if let Some(folder) = std::env::var_os("SCREENSHOTS") {
            let file = format!("{}-{screen}.png", self.prefix);
            self.window.screenshot(&Path::new(&folder).join(file));
        }
    }

    pub fn finish(self) {
        assert!(self.faults.is_empty(), "{:#?}", self.faults);
    }
}

async fn tour(theme: &str, size: (u32, u32)) {
    let mut desktop = Desktop::new(size);
    desktop.set("GTK_THEME", &format!("Adwaita:{theme}"));
    let window = &Window::open(&desktop).await;
    window.until(&format!("matchMedia('(prefers-color-scheme: {theme})').matches")).await;
    let prefix = format!("{theme}-{}", size.0);
    let mut inspector = Inspector::new(window, &prefix);
    window.see("Practise first").await;
    inspector.look("welcome").await;
    window.click("Start practising").await;

    investigate(window, KIM).await;
    inspector.look("case").await;
    window.click("Approve refund").await;
    window.see("facts checked").await;
    window.until("!document.querySelector('.toast')").await;
    window.until(QUESTION_IS_IN_VIEW).await;
    inspector.look("reply").await;
    window.fill("Reply", "hello kim, we have refunded $94.00 to your card.").await;
    window.see("Blocked").await;
    window.see("Saved").await;
    inspector.look("blocked").await;

    investigate(window, PRIYA).await;
    window.click("Approve refund").await;
    window.see("With supervisor").await;
    for (keys, words, screen) in [
        (&['n'][..], "Their email address", "new-case"),
        (&[CONTROL, 'k'], "Go to Refunds", "palette"),
    ] {
        window.press(keys).await;
        window.see(words).await;
        inspector.look(screen).await;
        window.press(&[ESCAPE]).await;
        window.until("!document.querySelector('.modal')").await;
    }
    window.press(&[CONTROL, 'k']).await;
    window.see("Go to Refunds").await;
    window.type_text("shortcuts").await;
    window.until("document.querySelector('.palette [data-focused].menu-item')?.textContent.includes('shortcuts')").await;
    window.press(&[ENTER]).await;
    window.see("Single keys rest").await;
    inspector.look("shortcuts").await;
    window.press(&[ESCAPE]).await;

    window.until("!document.querySelector('.toast')").await;
    switch_to(window, "supervisor").await;
    window.click("Approvals").await;
    window.see("Needs a supervisor").await;
    inspector.look("approvals").await;
    window.click("Refunds").await;
    window.click(KIM).await;
    window.see("Attempt 1").await;
    inspector.look("writes").await;
    switch_to(window, "reviewer").await;
    for (screen, words) in [
        ("Inbox", "With supervisor"),
        ("Approvals", "Needs a supervisor"),
        ("Sweep", "Agents and supervisors can start one"),
        ("Backlog", "Investigating moves no money"),
        ("Reports", "Duplicates by day"),
        ("Review", "Reviewed"),
    ] {
        window.click(screen).await;
        window.see(words).await;
        inspector.look(&format!("reviewers-{screen}")).await;
    }
    switch_to(window, "admin").await;
    window.click("Settings").await;
    for page in [
        "People",
        "Accounts",
        "Channels",
        "Policy",
        "Shop",
        "Budgets",
        "Alerts",
        "Drafting",
        "Wording",
        "Keys",
        "Backup and erasure",
        "Checks",
        "Rehearsal",
    ] {
        window.click(page).await;
        inspector.look(page).await;
    }
    inspector.finish();
}

#[tokio::test]
async fn light_and_large() {
    tour("light", LARGE).await;
}

#[tokio::test]
async fn dark_and_small() {
    tour("dark", SMALL).await;
}

#[tokio::test]
async fn light_and_small() {
    tour("light", SMALL).await;
}

#[tokio::test]
async fn dark_and_large() {
    tour("dark", LARGE).await;
}
