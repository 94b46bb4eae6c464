//! The first run of a team that goes live, with loopback servers for both providers.

use counterfoil_practice::ledger::{self, Ledger};
use counterfoil_tests::messages_api::{KEY, MessagesApi, Response};
use counterfoil_tests::window::{CONTROL, Desktop, ENTER, Window};
use serde_json::json;

use crate::LARGE;
use crate::screens::Inspector;

#[tokio::test(flavor = "multi_thread")]
async fn going_live_then_locking() {
    let folder = tempfile::tempdir().unwrap();
    let api = MessagesApi::scripted([Response::message().stop("max_tokens")]);
    let stripe = Ledger::open(&folder.path().join("ledger.db")).unwrap().serve(0).await.unwrap();
    let mut desktop = Desktop::new(LARGE);
    desktop.start_keyring();
    let window = Window::open(&desktop).await;
    let mut inspector = Inspector::new(&window, "live");
    window.click("Go live").await;
    window.fill("Your name", "ada").await;
    window.fill("Passphrase", "a long passphrase").await;
    window.fill("The same again", "a long passphrase").await;
    inspector.look("admin").await;
    window.click("Create the workspace").await;

    window.see("No key yet").await;
    window.click("Addresses, proxy and timeout").await;
    for (provider, address, key) in
        [("Anthropic", api.url(), KEY), ("Stripe", stripe.url().as_str(), ledger::KEY)]
    {
        window.fill(&format!("{provider}'s address"), address).await;
        window.press(&[ENTER]).await;
        window.see(&format!("Saved: {provider}'s address")).await;
        window.click(&format!("Paste {provider} key")).await;
        window.fill("Key", key).await;
        window.click("Store in the keyring").await;
        window.until("!document.querySelector('.modal')").await;
    }
    window.see("Test payments").await;
    inspector.look("keys").await;
    for title in ["Choose who drafts", "Set the agents' limits", "Who else will approve?"] {
        window.click("Continue").await;
        window.see(title).await;
        inspector.look(title).await;
    }
    window.click("Nobody else will approve").await;
    window.until("document.querySelector('.tick[data-selected]')").await;
    window.click("Continue").await;
    for passed in ["Accepted, in test mode", "took the tools", "A typed reason stands in"] {
        window.see(passed).await;
    }
    inspector.look("checks").await;
    window.click("Open the inbox").await;
    window.see("No cases here").await;

    window.press(&[CONTROL, 'l']).await;
    window.see("Locked").await;
    assert_eq!(window.invoke("counts", json!({})).await["code"], "sign_in_required");
    window.fill("Passphrase", "not the passphrase").await;
    window.click("Sign in").await;
    window.see("That is not ada's passphrase").await;
    inspector.look("locked").await;
    window.fill("Passphrase", "a long passphrase").await;
    window.click("Sign in").await;
    window.see("No cases here").await;
    inspector.finish();

    // A minute is the shortest idle time, and the wait is the thing under test.
    window.invoke("set_setting", json!({ "key": "window.lock_minutes", "value": "1" })).await;
    tokio::time::sleep(std::time::Duration::from_secs(40)).await;
    window.see("Locked").await;
    assert_eq!(window.invoke("counts", json!({})).await["code"], "sign_in_required");
}
