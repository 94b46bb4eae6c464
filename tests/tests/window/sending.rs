//! From a customer's mail to the reply that reaches them, judged by the mailbox and the ledger.

use counterfoil_app::{pasted, practice};
use counterfoil_facts::money::Currency;
use counterfoil_tests::crowd::{address, charged_twice};
use counterfoil_tests::mail::{ADDRESS, Mail, PASSWORD, PostOffice};
use counterfoil_tests::window::{CONTROL, Desktop, ENTER, ESCAPE, Window};

use crate::screens::Inspector;
use crate::stored::Stored;
use crate::{LARGE, SMALL, presses, refunds, switch_to};

const TAB: char = '\u{e004}';
const CHARGED_TWICE: &str = "Hello, I was charged twice for my order. Could you look?";
const MAY_APPROVE: &str = "document.querySelector('.undecided .strong:not([aria-disabled])')";
const QUESTION_IS_IN_VIEW: &str = "[document.querySelector('.customer .prose')].every((words) => {
    const { left, top } = words.getBoundingClientRect();
    return document.elementFromPoint(left + 4, top + 8) === words;
})";
const MAY_SEND: &str = "document.querySelector('.release .strong:not([aria-disabled])')";

/// A workspace with no cases, in which so many customers have been charged $49.00 twice.
async fn shop(theme: &str, size: (u32, u32), customers: usize) -> (Desktop, Stored) {
    let mut desktop = Desktop::new(size);
    desktop.set("GTK_THEME", &format!("Adwaita:{theme}"));
    let (_, ledger) = practice::create_empty(&desktop.home()).await.unwrap();
    for customer in 0..customers {
        ledger.add(&charged_twice(customer, 4900, Currency::USD)).unwrap();
    }
    let stored = Stored::practice(&desktop.home()).await;
    (desktop, stored)
}

fn write_to_practice(desktop: &Desktop, customer: &str, subject: &str, text: &str) {
    let from = counterfoil_facts::Email::parse(customer).unwrap();
    practice::mailbox_in(&desktop.home()).unwrap().deliver(&from, subject, text, None).unwrap();
}

async fn shown_customer(window: &Window) -> String {
    window.until("document.querySelector('.case-header h2')").await;
    let name = window.script("return document.querySelector('.case-header h2').textContent").await;
    name.as_str().unwrap().into()
}

async fn moves_on_from(window: &Window, customer: &str) {
    let shown = "document.querySelector('.case-header h2')";
    window.until(&format!("{shown} && {shown}.textContent != '{customer}'")).await;
}

async fn count_keys(theme: &str, size: (u32, u32)) {
    let mut desktop = Desktop::new(size);
    desktop.set("GTK_THEME", &format!("Adwaita:{theme}"));
    practice::create(&desktop.home()).await.unwrap();
    let stored = Stored::practice(&desktop.home()).await;
    let window = Window::open(&desktop).await;
    let prefix = format!("{theme}-{}", size.0);
    let mut inspector = Inspector::new(&window, &prefix);
    window.see("Try your first case").await;
    inspector.look("first-run").await;
    // As if it had come while she was elsewhere, so that opening it is counted.
    window.invoke("have_a_customer_write", serde_json::json!({})).await;
    window.see("Needs approval").await;
    presses(&window).await;

    window.press(&['j']).await;
    let customer = shown_customer(&window).await;
    window.until(MAY_APPROVE).await;
    window.until(QUESTION_IS_IN_VIEW).await;
    window.see("Step 2 of 3").await;
    inspector.look("by-mail").await;
    window.press(&[CONTROL, 'y']).await;
    window.until(MAY_SEND).await;
    window.see("Nothing really leaves").await;
    window.until("!document.querySelector('.toast')").await;
    window.see("Step 3 of 3").await;
    inspector.look("to-send").await;
    window.until(MAY_SEND).await;
    window.press(&[CONTROL, ENTER]).await;
    moves_on_from(&window, &customer).await;
    window.see(&format!("Sent to {customer}, in practice only")).await;
    window.see("That is the whole job").await;
    inspector.look("next").await;

    assert_eq!(presses(&window).await, 3);
    stored.reaches(&customer, "/deliveries/0/state", "sent").await;
    stored.reaches(&customer, "/state", "closed").await;
    assert_eq!(refunds(&desktop).len(), 1);

    window.click("Got it").await;
    window.until("!document.querySelector('.guide')").await;
    window.script("location.reload()").await;
    window.click("Have a customer write").await;
    assert_eq!(window.invoke("guide", serde_json::json!({})).await, serde_json::json!(null));
    window.until(MAY_APPROVE).await;
    window.until("!document.querySelector('.toast')").await;
    inspector.look("second-mail").await;
    inspector.finish();
}

#[tokio::test(flavor = "multi_thread")]
async fn the_guide_leads_through_a_duplicate_in_three_keys_light_and_large() {
    count_keys("light", LARGE).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_guide_leads_through_a_duplicate_in_three_keys_dark_and_small() {
    count_keys("dark", SMALL).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_mailbox_is_added_a_mail_arrives_and_an_unknown_outcome_is_settled() {
    let office = PostOffice::start();
    let (mut desktop, stored) = shop("light", SMALL, 1).await;
    desktop.start_keyring();
    let customer = address(0);
    let window = Window::open(&desktop).await;
    let mut inspector = Inspector::new(&window, "light-1024");
    switch_to(&window, "admin").await;
    window.click("Settings").await;
    window.click("Channels").await;
    for (button, screen) in [("Add Zendesk", "add-zendesk"), ("Add a mailbox", "add-gmail")] {
        window.click(button).await;
        window.see("Name in Counterfoil").await;
        inspector.look(screen).await;
        window.press(&[ESCAPE]).await;
        window.until("!document.querySelector('.modal')").await;
    }
    window.click("Add a mailbox").await;
    window.fill("Address", ADDRESS).await;
    window.press(&[TAB]).await;
    window.press(&[ENTER]).await;
    window.until("document.querySelector('.popover')").await;
    window.click("Another host").await;
    window.fill("IMAP server", &office.settings().imap.to_string()).await;
    window.fill("SMTP server", &office.settings().smtp.to_string()).await;
    window.click("User name, folder and certificates").await;
    window.click("Add a CA file").await;
    desktop.choose_file("^Certificates$", office.arguments().pop().unwrap().as_ref());
    window.see("Also trusts").await;
    window.fill("Password", "not the one").await;
    window.press(&[ENTER]).await;
    window.until("document.querySelector('.modal [role=alert]')").await;
    inspector.look("add-refused").await;
    window.fill("Password", PASSWORD).await;
    window.press(&[ENTER]).await;
    window.see("support answers, and is added").await;
    inspector.look("channels").await;
    let told = window.invoke("channel_health", serde_json::json!({})).await.to_string();
    assert!(told.contains("\"support\"") && !told.contains(PASSWORD), "{told}");

    let mail = Mail::from(&customer, CHARGED_TWICE);
    office.deliver(&mail);
    window.click("Inbox").await;
    window.click(&customer).await;
    window.click("Approve refund of $49.00").await;
    window.see(&format!("To {customer}, from {ADDRESS}")).await;

    window.until(MAY_SEND).await;
    office.put_in_sent(&mail.reply("We are looking into it."));
    window.press(&[CONTROL, ENTER]).await;
    window.see("A colleague has answered").await;
    window.see("Not sent: there is a new message").await;
    inspector.look("colleague").await;
    assert!(office.received().is_empty());
    window.click("I have read this").await;

    office.lose_answer_to_the_dot();
    window.click("Send reply").await;
    window.see("Send it again").await;
    inspector.look("unknown").await;
    window.click("It arrived").await;
    stored.reaches(&customer, "/deliveries/0/state", "sent").await;
    window.until("!document.body.textContent.includes('Send it again')").await;
    inspector.look("sent").await;
    let received = office.received_by(&customer);
    assert!(matches!(&received[..], [only] if only.text.contains("$49.00")), "{}", office.log());

    window.click("Settings").await;
    window.click("Connect again").await;
    window.fill("Password", PASSWORD).await;
    window.press(&[ENTER]).await;
    window.see("support answers, and is added").await;
    window.click("Remove support").await;
    window.click("Remove it").await;
    window.see("Removed support").await;
    assert_eq!(stored.0.desk.services.channels.list().await.unwrap().len(), 1);
    inspector.finish();
}

#[tokio::test(flavor = "multi_thread")]
async fn other_mail_is_dismissed_with_one_key() {
    const ASKER: &str = "lena@example.com";
    let (desktop, stored) = shop("dark", LARGE, 1).await;
    write_to_practice(&desktop, &address(0), "My order", CHARGED_TWICE);
    write_to_practice(&desktop, ASKER, "Opening hours", "Are you open on Sundays?");
    let window = Window::open(&desktop).await;
    let mut inspector = Inspector::new(&window, "dark-1440");
    window.see("Needs approval").await;
    window.see("Other mail").await;
    window.click(ASKER).await;
    window.see("This does not seem to be about a payment").await;
    inspector.look("other-mail").await;
    window.press(&['d']).await;
    moves_on_from(&window, ASKER).await;
    stored.reaches(ASKER, "/state", "closed").await;
    assert_eq!(stored.case(ASKER).await["released"], serde_json::json!([]));
    assert_eq!(shown_customer(&window).await, address(0));
    inspector.finish();
}

#[tokio::test(flavor = "multi_thread")]
async fn ready_replies_are_sent_together_with_a_shared_paragraph() {
    let (desktop, stored) = shop("light", SMALL, 4).await;
    let admin = &stored.0;
    (0..3).for_each(|it| write_to_practice(&desktop, &address(it), "My order", CHARGED_TWICE));
    admin.shift.take_in().await.unwrap();
    let pasted = pasted::open_case(admin, &address(3), CHARGED_TWICE).await.unwrap().id;
    admin.runs.run(&pasted).await.unwrap();
    for write in admin.tables.waiting_writes().await.unwrap() {
        admin.approvals.approve_remedy(&write.case, &[write.id], &[], None).await.unwrap();
        admin.runs.resume(&write.case).await.unwrap();
    }
    let window = Window::open(&desktop).await;
    let mut inspector = Inspector::new(&window, "light-1024");
    window.click("Backlog").await;
    window.click("Ready replies").await;
    window.click(&format!("Choose {}", address(1))).await;
    window.see("Send 3 replies").await;
    inspector.look("send-table").await;
    window.click("Send 3 replies").await;
    let incident = "our checkout mangled some payments on tuesday.";
    window.fill("A paragraph for everyone (optional)", incident).await;
    window.click("I confirm this paragraph").await;
    inspector.look("send-many").await;
    window.click("Send them").await;
    window.see("Sent: 3").await;
    window.see("Send 0 replies").await;
    inspector.look("sent-many").await;
    for customer in [0, 2, 3].map(address) {
        stored.reaches(&customer, "/deliveries/0/state", "sent").await;
        assert!(stored.mentions(&customer, incident).await);
    }
    assert_eq!(stored.case(&address(1)).await["state"], "ready");
    inspector.finish();
}
