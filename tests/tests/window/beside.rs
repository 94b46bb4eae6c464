//! The window left open while the command line works in the same workspace.

use std::time::Duration;

use counterfoil_practice::ledger::{self, Fault};
use counterfoil_tests::office::{
    ADMIN, CUSTOMER, Office, duplicate, id, passphrase_of, wait_until,
};
use counterfoil_tests::window::{Desktop, Window};
use tokio::runtime::Runtime;

use crate::SMALL;

fn beside(office: &Office) -> Desktop {
    let mut desktop = Desktop::new(SMALL);
    desktop.set("COUNTERFOIL_HOME", office.home().to_str().unwrap());
    desktop.set("COUNTERFOIL_STRIPE_KEY", ledger::KEY);
    desktop
}

async fn signed_in(desktop: &Desktop) -> Window {
    let window = Window::open(desktop).await;
    window.fill("Passphrase", &passphrase_of(ADMIN)).await;
    window.click("Sign in").await;
    window
}

#[test]
fn the_case_on_screen_goes_on_after_an_approval_elsewhere_and_then_stripe_is_left_alone() {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    let write = id(&office.run(&case)["writes"][0]);
    let desktop = beside(&office);
    Runtime::new().unwrap().block_on(async {
        let window = signed_in(&desktop).await;
        window.click(CUSTOMER).await;
        window.see("Approve refund of $49.00").await;
        office.approve(ADMIN, &write).ok();
        window.see("facts checked").await;

        // The refund is watched, and not due for an hour. A change wakes all background work.
        let asked = office.ledger.requests().len();
        office.set("reply.signature", "The lamp shop");
        tokio::time::sleep(Duration::from_secs(3)).await;
        assert_eq!(office.ledger.requests().len(), asked);
        window.click("Refunds").await;
        window.click("Check every outcome").await;
        window.see("Every outcome is known").await;
        assert!(office.ledger.requests().len() > asked);
    });
}

#[test]
fn a_live_write_is_finished_while_the_window_shows_practice() {
    let office = Office::new(&duplicate(4900));
    let write = id(&office.run(&office.open_case())["writes"][0]);
    let desktop = beside(&office);
    Runtime::new().unwrap().block_on(async {
        let window = signed_in(&desktop).await;
        window.click("Signed in as").await;
        window.click("Open the practice workspace").await;
        window.see("No money moves").await;
        office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
        assert_eq!(office.approve(ADMIN, &write).partly("provider")["state"], "prepared");
        office.ledger.heal().unwrap();
        wait_until("the refund is made", || office.refunds().len() == 1);
        // It logs to the workspace that it has open.
        let logs = office.home().join("practice/logs");
        wait_until("that is logged", || {
            office.files_holding("sent").iter().any(|it| it.starts_with(&logs))
        });
    });
}
