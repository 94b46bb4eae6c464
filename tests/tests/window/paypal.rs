//! An order that was paid by card and with PayPal, and the adding of an account.

use counterfoil_app::practice;
use counterfoil_practice::ledger::{self, Fault};
use counterfoil_practice::paypal;
use counterfoil_tests::office::{ADMIN, Office, passphrase_of};
use counterfoil_tests::window::{Desktop, ENTER, Window};
use tokio::runtime::Runtime;

use crate::screens::Inspector;
use crate::{KIM, SMALL, practising, refunds};

/// Hers is the last in the inbox, and out of view.
async fn open_her_case(window: &Window) {
    window.see(paypal::PAID_TWICE).await;
    window.press(&['/']).await;
    window.type_text("marta").await;
    window.until(&format!("!document.body.textContent.includes('{KIM}')")).await;
    window.click(paypal::PAID_TWICE).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_paypal_copy_is_refunded_after_an_outage_and_a_restart() {
    let (desktop, window) = practising(SMALL).await;
    let at_paypal = practice::paypal_in(&desktop.home()).unwrap().unwrap();
    at_paypal.inject_until_healed(Fault::ReadsDown).unwrap();
    open_her_case(&window).await;
    window.until("document.querySelector('.action-bar .strong')").await;
    window.press(&['i']).await;
    window.see("PayPal was not searched").await;
    let mut inspector = Inspector::new(&window, "light-1024");
    inspector.look("paypal-gap").await;
    inspector.finish();
    drop(window);

    at_paypal.heal().unwrap();
    let window = Window::open(&desktop).await;
    open_her_case(&window).await;
    window.click("Investigate again").await;
    window.see("Check the order afterwards").await;
    let mut inspector = Inspector::new(&window, "light-1024");
    inspector.look("paypal-case").await;
    window.click("Approve refund").await;
    window.see("PayPal has the refund").await;
    window.see("facts checked").await;
    inspector.look("paypal-reply").await;
    inspector.finish();
    let ours = at_paypal.refunds().unwrap().into_iter().filter(|it| it.write.is_some());
    assert_eq!((Vec::from_iter(ours.map(|it| it.amount)), refunds(&desktop)), (vec![6400], vec![]));
}

#[test]
fn paypal_is_added_in_settings_and_its_secret_goes_only_to_the_keyring() {
    let office = Office::new(&[]);
    let mut desktop = Desktop::new(SMALL);
    desktop.start_keyring();
    desktop.set("COUNTERFOIL_HOME", office.home().to_str().unwrap());
    desktop.set("COUNTERFOIL_STRIPE_KEY", ledger::KEY);
    Runtime::new().unwrap().block_on(async {
        let at_paypal = paypal::Ledger::open(&office.scratch(paypal::FILE)).unwrap();
        let server = at_paypal.serve(0).await.unwrap();
        let window = Window::open(&desktop).await;
        let mut inspector = Inspector::new(&window, "light-1024");
        window.fill("Passphrase", &passphrase_of(ADMIN)).await;
        for button in ["Sign in", "Settings", "Accounts", "Add PayPal", "Another address"] {
            window.click(button).await;
        }
        window.fill("PayPal's address", server.url().as_str()).await;
        window.fill("Client ID", paypal::CLIENT_ID).await;
        window.fill("Secret", "not the secret").await;
        window.press(&[ENTER]).await;
        window.until("document.querySelector('.sheet [role=alert]')").await;
        inspector.look("account-refused").await;
        window.fill("Secret", paypal::SECRET).await;
        window.press(&[ENTER]).await;
        window.until("document.querySelectorAll('[aria-label=Accounts] li').length == 2").await;
        window.until("!document.body.textContent.includes('Not working')").await;
        inspector.look("accounts").await;
        inspector.finish();
    });
    assert_eq!(office.files_holding(paypal::SECRET), Vec::<std::path::PathBuf>::new());
}
