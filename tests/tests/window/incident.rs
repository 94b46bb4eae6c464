//! An incident, from the sweep to the last notice, judged by the ledger and the mailbox.

use counterfoil_app::practice;
use counterfoil_facts::money::Currency;
use counterfoil_practice::ledger::Fault;
use counterfoil_tests::crowd::{address, charged_twice};
use counterfoil_tests::window::{CONTROL, Desktop, ENTER, Window};

use crate::screens::Inspector;
use crate::{LARGE, SMALL, press_for, presses, refunds, switch_to};

const ONWARD: [char; 2] = [CONTROL, ENTER];

async fn after_a_bug(size: (u32, u32), amounts: &[i64]) -> Desktop {
    let desktop = Desktop::new(size);
    let (_, ledger) = practice::create_empty(&desktop.home()).await.unwrap();
    for (customer, cents) in amounts.iter().enumerate() {
        ledger.add(&charged_twice(customer, *cents, Currency::USD)).unwrap();
    }
    desktop
}

async fn sweep_and_open(window: &Window) {
    window.press(&['4']).await;
    press_for(window, "Sweep a period", &ONWARD).await;
    press_for(window, "Start the sweep", &ONWARD).await;
    press_for(window, "Open and investigate", &ONWARD).await;
    window.see("Waiting: ").await;
}

async fn approve_all(window: &Window) {
    press_for(window, "Choose all", &ONWARD).await;
    press_for(window, "Approve ", &ONWARD).await;
    press_for(window, "Approve and send", &[CONTROL, 'y']).await;
}

async fn tell_all(window: &Window) {
    press_for(window, "Send ", &ONWARD).await;
    window.click("Send them").await;
}

async fn tally_is(window: &Window, counts: &str) {
    let shown = "[...document.querySelectorAll('.incident-tiles strong')]";
    window.until(&format!("{shown}.map((it) => it.textContent).join() == '{counts}'")).await;
}

fn told(desktop: &Desktop) -> Vec<String> {
    let sent = practice::mailbox_in(&desktop.home()).unwrap().sent().unwrap();
    let mut told: Vec<_> = sent.into_iter().map(|reply| reply.to).collect();
    told.sort();
    told
}

#[tokio::test(flavor = "multi_thread")]
async fn it_takes_nine_presses_from_the_sweep_to_the_last_notice() {
    let desktop = after_a_bug(LARGE, &[4900, 2500, 3800, 1250, 8000, 6000]).await;
    let window = &Window::open(&desktop).await;
    let mut inspector = Inspector::new(window, "light-1440-incident");
    window.see("No cases here").await;
    presses(window).await;
    sweep_and_open(window).await;
    window.see("$264.50 still owed").await;
    inspector.look("approve").await;
    approve_all(window).await;
    window.see("$264.50 refunded").await;
    inspector.look("tell").await;
    tell_all(window).await;
    tally_is(window, "6,6,6,0").await;
    assert_eq!(presses(window).await, 9);
    inspector.look("tally").await;
    inspector.finish();
    assert_eq!((refunds(&desktop).len(), told(&desktop)), (6, (0..6).map(address).collect()));

    press_for(window, "End the incident", &ONWARD).await;
    window.click("End it").await;
    window.see("Find duplicates that nobody has reported").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_outage_and_a_restart_leave_nobody_out() {
    let mut desktop = after_a_bug(SMALL, &[4900, 3900, 49_000]).await;
    desktop.set("GTK_THEME", "Adwaita:dark");
    let window = Window::open(&desktop).await;
    let mut inspector = Inspector::new(&window, "dark-1024-incident");
    window.see("No cases here").await;
    sweep_and_open(&window).await;
    practice::inject(&desktop.home(), Fault::ReadsDown).unwrap();
    approve_all(&window).await;
    window.until("!document.querySelector('.modal')").await;
    window.click("Tally").await;
    tally_is(&window, "3,0,0,3").await;
    window.see("Waiting for the payment provider").await;
    inspector.look("outage").await;
    inspector.finish();
    assert_eq!(refunds(&desktop), [0; 0]);
    drop(window);

    let window = &Window::open(&desktop).await;
    let mut inspector = Inspector::new(window, "dark-1024-incident");
    window.click("Sweep").await;
    window.see("$578.00 still owed").await;
    practice::heal(&desktop.home()).unwrap();
    window.click("Try again now").await;
    tally_is(window, "3,2,0,3").await;
    window.until("document.querySelector('.incident-steps').textContent.includes('Tell 2')").await;
    press_for(window, "Go on to tell them", &ONWARD).await;
    inspector.look("tell").await;
    tell_all(window).await;
    tally_is(window, "3,2,2,1").await;
    window.see("Needs a second approval").await;
    inspector.look("tally").await;

    switch_to(window, "supervisor").await;
    window.click("Sweep").await;
    approve_all(window).await;
    tell_all(window).await;
    tally_is(window, "3,3,3,0").await;
    window.click("Told").await;
    window.click(&address(2)).await;
    window.until("document.querySelector('.case-header')?.textContent.includes('Closed')").await;
    inspector.finish();
    assert_eq!((refunds(&desktop).len(), told(&desktop)), (3, (0..3).map(address).collect()));
}
