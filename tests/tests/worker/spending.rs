//! When Claude drives for the worker, and when the playbook does.

use counterfoil_facts::time::DAY;
use counterfoil_tests::json::id;
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::office::THANKS;
use counterfoil_tests::process::{feed, wait_until};

use crate::shop::*;

#[test]
fn workers_share_one_cap_for_a_day_which_does_not_bind_people() {
    let api = claude();
    let shop = Shop::with(9).driven_by(&api);
    shop.set("budget.usd_per_day", "1");
    (0..8).for_each(|customer| drop(shop.complain(customer)));
    together([shop.bot(ONCE), shop.bot(ONCE)]);
    // A third case might cost 50 cents, and 20 are left.
    assert_eq!(api.requests().len(), 4);
    let capped: Vec<_> = (0..8).filter(|it| shop.savings(*it) == ["daily_cap"]).collect();
    assert_eq!(capped.len(), 6);
    assert!(capped.iter().all(|it| shop.case_of(*it)["state"] == "awaiting_approval"));

    let open = ["case", "open", "--email", "lee@example.com", "--message", COMPLAINT];
    let mut run = shop.practice.command(&["case", "run", &id(&shop.run(&open))]);
    let asked_for = feed(run.env("COUNTERFOIL_ANTHROPIC_KEY", "a-key"), "").ok();
    assert_eq!(asked_for["reply"]["text"], THANKS);

    shop.backdate("spending", "$.date", now().minus(DAY).date());
    shop.complain(8);
    shop.serve_once().ok();
    assert_eq!(shop.case_of(8)["reply"]["text"], THANKS);
    shop.practice.assert_replays();
}

#[test]
fn a_run_that_was_killed_counts_for_all_that_it_might_have_cost() {
    let api = MessagesApi::scripted([Response::lookup().then_hang()]);
    let shop = Shop::with(2).driven_by(&api);
    shop.set("budget.usd_per_day", "0.50");
    shop.complain(0);
    let serving = Serving::start(&mut shop.bot(&["serve"]));
    wait_until("Claude is asked", || api.requests().len() == 1);
    drop(serving);

    shop.complain(1);
    shop.serve_once().ok();
    for customer in 0..2 {
        assert_eq!(shop.savings(customer), ["daily_cap"]);
        assert_eq!(shop.case_of(customer)["state"], "awaiting_approval");
    }
    api.assert_played_out();
}

#[test]
fn the_playbook_drives_with_no_key_and_with_a_cap_of_nothing() {
    let api = claude();
    let shop = Shop::with(2).driven_by(&api);
    shop.complain(0);
    feed(shop.bot(ONCE).env_remove("COUNTERFOIL_ANTHROPIC_KEY"), "").ok();
    shop.set("budget.usd_per_day", "0");
    shop.complain(1);
    shop.serve_once().ok();
    assert_eq!([shop.savings(0), shop.savings(1)], [["no_key"], ["daily_cap"]]);
    assert!(shop.cases().iter().all(|row| row["state"] == "awaiting_approval"));
    assert_eq!(api.requests().len(), 0);
}

#[test]
fn the_playbook_finishes_what_claude_is_down_for_even_after_a_restart() {
    let down = Response::overloaded().header("retry-after", "0");
    let api = MessagesApi::scripted([Response::lookup().then_hang()]).then_always(down);
    let shop = Shop::with(2).driven_by(&api);
    shop.complain(0);
    let serving = Serving::start(&mut shop.bot(&["serve"]));
    wait_until("Claude is asked", || api.requests().len() == 1);
    serving.stop();

    shop.complain(1);
    shop.serve_once().ok();
    for customer in 0..2 {
        assert_eq!(shop.savings(customer), ["unreachable"]);
        assert_eq!(shop.case_of(customer)["state"], "awaiting_approval");
    }
    shop.practice.assert_replays();
}
