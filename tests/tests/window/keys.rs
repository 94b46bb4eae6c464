//! Each role starts on its own work, and its main job takes only a few presses.

use counterfoil_app::practice;
use counterfoil_tests::window::{CONTROL, Desktop, ENTER, Window};

use crate::screens::Inspector;
use crate::stored::Stored;
use crate::{PRIYA, SMALL, press_for, presses, refunds, switch_to};

const TOM: &str = "tom.bradley@example.com";

#[tokio::test(flavor = "multi_thread")]
async fn a_hold_a_second_approval_and_a_verdict() {
    let desktop = Desktop::new(SMALL);
    practice::create(&desktop.home()).await.unwrap();
    let stored = Stored::practice(&desktop.home()).await;
    let admin = &stored.0;
    counterfoil_app::settings::set(admin, "review.sample_percent", "100").await.unwrap();
    // As if each had come by mail. Tom's hold needs no supervisor.
    for row in admin.runs.runnable().await.unwrap() {
        if [TOM, PRIYA].contains(&row.email.as_str()) {
            admin.runs.run(&row.id).await.unwrap();
        }
    }
    let window = &Window::open(&desktop).await;
    let mut inspector = Inspector::new(window, "light-1024-role");
    window.click(PRIYA).await;
    press_for(window, "Approve refund", &[CONTROL, 'y']).await;
    window.see("With supervisor").await;

    switch_to(window, "supervisor").await;
    window.see("agent approved").await;
    inspector.look("supervisor").await;
    presses(window).await;
    press_for(window, "Approve refund of $480.00", &[CONTROL, 'y']).await;
    stored.reaches(PRIYA, "/state", "ready").await;
    assert_eq!((presses(window).await, refunds(&desktop)), (1, vec![48_000]));

    switch_to(window, "agent").await;
    presses(window).await;
    window.click(TOM).await;
    press_for(window, "Approve release", &[CONTROL, 'y']).await;
    press_for(window, "Send reply", &[CONTROL, ENTER]).await;
    stored.reaches(TOM, "/state", "closed").await;
    assert_eq!(presses(window).await, 3);

    switch_to(window, "reviewer").await;
    window.until("document.querySelector('[aria-label=\"Review queue\"] .list-item')").await;
    inspector.look("reviewer").await;
    presses(window).await;
    window.press(&['j']).await;
    press_for(window, "Score", &['s']).await;
    press_for(window, "Mark as reviewed", &['4']).await;
    window.press(&[CONTROL, ENTER]).await;
    window.see("4 of 5, by reviewer").await;
    assert_eq!(presses(window).await, 4);
    inspector.finish();
}
