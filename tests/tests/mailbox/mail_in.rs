//! Adding a mailbox, and mail that becomes cases.

use counterfoil_tests::bus::Bus;
use counterfoil_tests::json::{items, text};
use counterfoil_tests::mail::{At, INBOX, Mail, PASSWORD, Step};
use counterfoil_tests::office::*;
use counterfoil_tests::practice::Practice;
use serde_json::json;

use crate::rig::{QUESTION, Shop};

fn crowd(count: usize) -> impl Iterator<Item = Mail> {
    (0..count).map(|n| Mail::from(&format!("c{n}@example.com"), QUESTION))
}

#[test]
fn a_mailbox_is_kept_only_if_both_servers_take_its_password() {
    let shop = Shop::unconnected();
    let wrong = Ran::of(shop.adding().env("COUNTERFOIL_SECRET_SUPPORT", "wrong").spawn().unwrap());
    wrong.refused("key_refused");
    shop.post.answer(Step::SmtpSignIn, "535 5.7.8 No");
    shop.post.answer(Step::SmtpSignIn, "535 5.7.8 No");
    Ran::of(shop.adding().spawn().unwrap()).refused("key_refused");
    assert_eq!(shop.office.agent(&["channel", "list"]), json!([]));
    assert!(!shop.office.home().join("channels.toml").exists());
}

#[test]
fn the_password_goes_into_the_keyring_and_nowhere_else() {
    let shop = Shop::unconnected();
    let mut bus = Bus::start();
    bus.start_keyring();
    let run = |mut command: std::process::Command, input| {
        command.env_remove("COUNTERFOIL_SECRET_SUPPORT");
        feed(command.env("DBUS_SESSION_BUS_ADDRESS", &bus.address), input)
    };
    run(shop.adding(), PASSWORD).ok();
    shop.post.deliver(&Mail::from(CUSTOMER, QUESTION));
    run(shop.command(AGENT, &["serve", "--once"]), "").ok();
    assert_eq!(shop.cases().len(), 1);
    assert!(shop.office.files_holding(PASSWORD).is_empty());

    shop.office.by(AGENT, &["channel", "remove", "support"]).refused("forbidden");
    run(shop.command(ADMIN, &["channel", "remove", "support"]), "").ok();
    Ran::of(shop.adding().spawn().unwrap()).ok();
    run(shop.command(AGENT, &["serve", "--once"]), "").refused("key_missing");
}

#[test]
fn a_channel_that_is_added_again_keeps_its_folder() {
    let shop = Shop::unconnected();
    shop.post.put("Billing", Mail::from(CUSTOMER, QUESTION).raw());
    shop.post.fill(crowd(2));
    Ran::of(shop.adding().args(["--folder", "Billing"]).spawn().unwrap()).ok();
    Ran::of(shop.adding().spawn().unwrap()).ok();
    shop.serve().ok();
    let [case] = &shop.cases()[..] else { panic!("{:#?}", shop.cases()) };
    assert_eq!(case["email"], CUSTOMER);
}

#[test]
fn practice_takes_no_real_mailbox() {
    let line = "channel add mailbox real --address a@shop.example --imap imap.shop.invalid:993 \
                --smtp smtp.shop.invalid:465";
    let args: Vec<_> = line.split_whitespace().collect();
    feed(&mut Practice::empty().command(&args), "secret").refused("wrong_state");
}

#[test]
fn a_mail_arrives_investigated_and_is_left_as_it_was() {
    let shop = Shop::new();
    shop.post.deliver(&Mail::from(CUSTOMER, QUESTION));
    shop.serve().ok();
    let case = shop.office.show(&shop.case_of(CUSTOMER));
    assert_eq!(case["state"], "awaiting_approval");
    assert_eq!(case["channel"], json!({ "name": "support", "ticket": null, "url": null }));
    assert!(shop.office.posts().is_empty() && shop.post.received().is_empty());
    assert_eq!(shop.post.flags(INBOX), [""]);
    let channel = shop.channel();
    assert!(channel["last_read"].is_string() && channel["problem"].is_null(), "{channel:#}");
}

#[test]
fn no_mail_is_missed_or_doubled_by_a_kill_at_any_step() {
    let shop = Shop::new();
    let mut mails = crowd(30);
    for step in [Step::ImapSignIn, Step::Examine, Step::Fetch] {
        for at in [At::Before(step), At::After(step)] {
            shop.post.fill(mails.by_ref().take(3));
            let mut hold = shop.post.hold(at);
            let worker = shop.spawn(&["serve", "--once"]);
            hold.wait();
            crash(worker);
        }
    }
    // Between a page's first case and its place being kept.
    shop.post.fill(mails);
    let worker = shop.spawn(&["serve", "--once"]);
    let database = shop.office.database();
    let opened =
        || database.query_one("SELECT count(*) FROM cases", [], |row| row.get::<_, i64>(0));
    wait_until("a case is opened", || opened().unwrap() > 0);
    crash(worker);

    shop.serve().ok();
    let cases = shop.cases();
    assert_eq!(cases.len(), 30);
    assert!(cases.iter().all(|case| case["state"] == "ready"), "{cases:#?}");
    assert!(cases.iter().all(|case| shop.count(&id(case), "imported") == 1));
}

#[test]
fn an_outage_a_renumbering_and_two_workers_double_nothing() {
    let mut shop = Shop::new();
    let first = Mail::from(CUSTOMER, QUESTION);
    shop.post.deliver(&first);
    shop.serve().ok();
    shop.post.deliver(&Mail::from(CUSTOMER, "It was on Monday.").answering(&first.id));
    shop.post.fill(crowd(5));
    shop.post.stop();
    shop.serve().refused("provider");
    assert!(shop.channel()["problem"].is_string());

    shop.post.restart();
    shop.post.change_uid_validity(INBOX);
    let workers = [(); 2].map(|()| shop.spawn(&["serve", "--once"]));
    workers.into_iter().for_each(|worker| drop(Ran::of(worker).ok()));
    assert_eq!(shop.cases().len(), 6);
    assert_eq!(shop.count(&shop.case_of(CUSTOMER), "customer_wrote"), 1);
    assert!(shop.channel()["problem"].is_null());
}

#[test]
fn an_erased_customers_mail_does_not_come_back() {
    let mut shop = Shop::new();
    shop.post.deliver(&Mail::from("lee@example.com", QUESTION));
    shop.serve().ok();
    shop.office.by(ADMIN, &["erase", "lee@example.com", "--yes"]).ok();
    shop.post.change_uid_validity(INBOX);
    shop.serve().ok();
    assert_eq!(shop.cases().len(), 1);
    assert!(shop.office.files_holding("lee@example.com").is_empty());
}

#[test]
fn bad_and_automatic_mail_opens_no_case_and_holds_up_no_other() {
    let shop = Shop::new();
    shop.post.put(INBOX, b"Subject: nobody\n\n\xff\xfe\x00");
    let away = Mail::from("lee@example.com", "I am away.").with("Auto-Submitted: auto-replied");
    shop.post.fill([away, Mail::from(CUSTOMER, QUESTION)]);
    shop.serve().ok();
    shop.serve().ok();
    assert_eq!(shop.cases().len(), 1);
    assert_eq!(items(&shop.channel()["unread"]).len(), 1);
}

#[test]
fn a_form_or_group_on_another_domain_is_listed_among_any_newsletters_and_taken_in_once_named() {
    let shop = Shop::new();
    let by_form = |customer: &str| {
        let headers = format!("Auto-Submitted: auto-generated\nReply-To: {customer}");
        Mail::from("noreply@forms.example", QUESTION).with(&headers)
    };
    let by_group = |customer: &str| {
        let mail = Mail { to: "help@groups.example".into(), ..Mail::from(customer, QUESTION) };
        mail.with("List-Id: <help.groups.example>")
    };
    let news = |_| Mail::from("news@other.example", "Sale!").with("List-Id: <news.other.example>");
    shop.post.fill([by_form(CUSTOMER), by_group("lee@example.com")]);
    shop.post.fill((0..60).map(news));
    shop.serve().ok();
    assert!(shop.cases().is_empty());
    let channel = shop.channel();
    let listed = items(&channel["unread"]).iter();
    let to_name: Vec<_> = listed.filter(|it| text(&it["why"]).contains("mail.team")).collect();
    assert_eq!(to_name.len(), 2, "{channel:#}");
    assert!(text(&to_name[1]["place"]).starts_with("INBOX, mail 1,"), "{channel:#}");

    let team = "noreply@forms.example,help@groups.example";
    shop.office.by(ADMIN, &["config", "set", "mail.team", team]).ok();
    shop.post.fill([by_form(CUSTOMER), by_group("lee@example.com")]);
    shop.serve().ok();
    assert_ne!(shop.case_of(CUSTOMER), shop.case_of("lee@example.com"));
}

#[test]
fn a_sender_that_failed_its_check_is_shown_and_left_out_of_a_bulk_send() {
    let shop = Shop::new();
    let failed = "Authentication-Results: mx.shop.example; dmarc=fail header.from=example.com";
    let case = shop.draft_for(&Mail::from(CUSTOMER, QUESTION).with(failed));
    assert_eq!(shop.office.show(&case)["sending"]["sender_failed"], true);
    let all = shop.run(&["reply", "send", "--all"]);
    assert_eq!(all.ok(), json!([]));
    assert!(all.stderr.contains("may be forged"), "{all:#?}");
}

#[test]
fn mail_that_came_after_a_backup_is_taken_in_again_once_that_is_restored() {
    let shop = Shop::new();
    let backup = shop.office.path("backup.db");
    shop.serve().ok();
    shop.office.by(ADMIN, &["backup", "--out", &backup]).ok();
    shop.post.deliver(&Mail::from(CUSTOMER, QUESTION));
    shop.serve().ok();
    shop.office.by(ADMIN, &["restore", &backup, "--replace"]).ok();
    assert!(shop.cases().is_empty());
    shop.serve().ok();
    assert_eq!(shop.cases().len(), 1);
}

#[test]
fn a_newcomer_sees_the_whole_way_in_practice() {
    let practice = Practice::with_samples();
    practice.run(&["ledger", "mail"]);
    practice.run(&["serve", "--once"]);
    let cases = practice.run(&["case", "list", "--state", "awaiting_approval"]);
    let [case] = items(&cases) else { panic!("{cases:#}") };
    practice.run(&["write", "approve", "--case", &id(case), "--yes"]);
    practice.run(&["serve", "--once"]);
    assert_eq!(practice.run(&["reply", "send", &id(case)])["state"], "sent");
    let sent = practice.run(&["ledger", "sent"]);
    assert_eq!(sent[0]["to"], case["email"]);
    assert!(text(&sent[0]["text"]).contains("refund"), "{sent:#}");
}
