//! A server that keeps turning several replies down.

use counterfoil_tests::mail::{At, Mail, Step};
use counterfoil_tests::office::*;
use counterfoil_tests::process::Process;

use crate::rig::{QUESTION, Shop};

const WRONG: &str = "535 5.7.8 Wrong password";
const LATER: &str = "451 4.3.0 Later";

/// Their cases, each with a draft.
fn customers(count: usize) -> (Shop, Vec<String>) {
    let shop = Shop::new();
    let addresses: Vec<_> = (0..count).map(|it| format!("c{it}@example.com")).collect();
    addresses.iter().for_each(|address| shop.post.deliver(&Mail::from(address, QUESTION)));
    shop.serve().ok();
    let cases = addresses.iter().map(|address| shop.case_of(address)).collect();
    (shop, cases)
}

fn queue(shop: &Shop, cases: &[String]) {
    for case in cases {
        shop.post.answer(Step::Sender, LATER);
        assert_eq!(shop.send(case).ok()["state"], "queued");
    }
    shop.post.take_heard();
}

/// Since the last call.
fn heard(shop: &Shop, step: Step) -> usize {
    shop.post.take_heard().into_iter().filter(|it| *it == step).count()
}

#[test]
fn a_refused_password_is_tried_once_for_all_replies_and_again_when_a_person_sends() {
    let (shop, cases) = customers(3);
    queue(&shop, &cases);
    shop.post.answer(Step::SmtpSignIn, WRONG);
    assert!(shop.serve().refused("not_delivered").contains("refused the sign-in"));
    assert_eq!((heard(&shop, Step::SmtpSignIn), shop.post.received().len()), (1, 0));

    let mut serve = shop.command(AGENT, &["serve", "--once"]);
    feed(serve.env("COUNTERFOIL_SECRET_SUPPORT", "wrong"), "").refused("key_refused");
    assert_eq!(heard(&shop, Step::ImapSignIn), 2, "once to read, and once to send");
    assert_eq!(shop.send(&cases[2]).ok()["state"], "sent");
}

#[test]
fn a_worker_that_was_refused_goes_on_once_the_channel_is_added_again() {
    let (shop, cases) = customers(2);
    queue(&shop, &cases);
    shop.post.answer(Step::SmtpSignIn, WRONG);
    let worker = Process::start(&mut shop.command(AGENT, &["serve"]));
    let why = |case: &String| shop.office.show(case)["deliveries"][0]["why"].to_string();
    wait_until("it is refused", || cases.iter().any(|it| why(it).contains("refused the sign-in")));
    wait_until("it has noted that", || shop.channel()["problem"].is_string());
    Ran::of(shop.adding().spawn().unwrap()).ok();
    wait_until("a reply goes", || !shop.post.received().is_empty());
    drop(worker);
}

#[test]
fn only_failures_in_a_row_are_an_outage() {
    let (shop, cases) = customers(5);
    queue(&shop, &cases);
    // The first two fail, the third goes, and the fourth fails.
    (0..2).for_each(|_| shop.post.answer(Step::Sender, LATER));
    let mut third = shop.post.hold(At::Before(Step::Dot));
    let worker = shop.spawn(&["serve", "--once"]);
    third.wait();
    shop.post.answer(Step::Sender, LATER);
    third.resume();
    Ran::of(worker).refused("not_delivered");
    assert_eq!(shop.post.received().len(), 2);
}
