//! The real window, each test on a desktop of its own. Run `cargo build` first.

#![cfg(target_os = "linux")]

use std::path::Path;

use counterfoil_app::practice;
use counterfoil_tests::messages_api::{KEY, MessagesApi};
use counterfoil_tests::window::{Desktop, Window};
use stored::Stored;

// Tests start in the order of their names, and this one waits a minute for the idle lock.
mod admin;
mod approvals;
mod beside;
mod bulk;
mod casework;
mod files;
mod incident;
mod jobs;
mod keys;
mod paypal;
mod remedies;
mod replies;
mod review;
mod screens;
mod sending;
mod settings;
mod stored;
mod sweep;
mod team;

const LARGE: (u32, u32) = (1440, 900);
const SMALL: (u32, u32) = (1024, 700);
/// Charged $49.00 twice.
const KIM: &str = "kim@example.com";
/// Charged $480.00 twice, which is above the agent's limit.
const PRIYA: &str = "priya.raman@example.com";

async fn practising(size: (u32, u32)) -> (Desktop, Window) {
    let desktop = Desktop::new(size);
    practice::create(&desktop.home()).await.unwrap();
    let window = Window::open(&desktop).await;
    (desktop, window)
}

/// Before the window opens.
async fn let_claude_drive(desktop: &mut Desktop, api: &MessagesApi) {
    desktop.set("COUNTERFOIL_ANTHROPIC_KEY", KEY);
    let Stored(admin) = Stored::practice(&desktop.home()).await;
    counterfoil_app::settings::set(&admin, "model.base_url", api.url()).await.unwrap();
    counterfoil_app::settings::set(&admin, "model.driver", "claude").await.unwrap();
}

async fn investigate(window: &Window, customer: &str) {
    window.click(customer).await;
    window.until("document.querySelector('.action-bar .strong')").await;
    window.press(&['i']).await;
    window.see("Customer has paid").await;
}

/// Where there is a way to send, copying is one step down.
async fn copy_reply(window: &Window) {
    window.click("Other ways to reply").await;
    window.click("Copy reply").await;
}

async fn import(desktop: &Desktop, window: &Window, button: &str, path: &Path) {
    window.click(button).await;
    desktop.choose_file("^Import$", path);
}

/// The keys and clicks since it was last asked. A chord is one.
async fn presses(window: &Window) -> u64 {
    let script = "const so_far = window.presses;
        if (so_far === undefined) {
            addEventListener('keydown', ({ key }) => key != 'Control' && presses++, true);
            addEventListener('pointerdown', () => presses++, true);
        }
        window.presses = 0;
        return so_far ?? 0";
    window.script(script).await.as_u64().unwrap()
}

/// Presses keys once the strong button with these words takes them.
async fn press_for(window: &Window, words: &str, keys: &[char]) {
    let ready = "document.querySelectorAll('.button.strong:not([aria-disabled], [disabled])')";
    window.until(&format!("[...{ready}].some((it) => it.textContent.includes('{words}'))")).await;
    window.press(keys).await;
}

async fn switch_to(window: &Window, person: &str) {
    window.click("Signed in as").await;
    window.click(&format!("Switch to {person}")).await;
    window
        .until(&format!("document.querySelector('.person strong')?.textContent == '{person}'"))
        .await;
}

/// The amounts of the refunds that Counterfoil made.
fn refunds(desktop: &Desktop) -> Vec<i64> {
    let all = practice::ledger_in(&desktop.home()).unwrap().refunds().unwrap();
    all.iter().filter(|refund| refund.write.is_some()).map(|refund| refund.amount).collect()
}
