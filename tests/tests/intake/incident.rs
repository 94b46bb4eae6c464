//! A checkout bug has charged 400 customers twice.

use std::collections::{BTreeMap, BTreeSet};

use counterfoil_facts::money::Currency;
use counterfoil_practice::ledger::Fault;
use counterfoil_tests::crowd::{address, charged_twice, second};
use counterfoil_tests::export;
use counterfoil_tests::json::{items, text};
use counterfoil_tests::practice::Practice;
use counterfoil_tests::process::{crash, wait_until};
use serde_json::json;

/// Affected, refunded, told and left, and the next step.
fn tally(practice: &Practice) -> ([u64; 4], String) {
    let incident = practice.run(&["incident"]);
    let counts = ["affected", "refunded", "told", "left"].map(|it| incident[it].as_u64().unwrap());
    (counts, text(&incident["next"]).to_owned())
}

#[test]
fn four_hundred_duplicates_are_found_refunded_once_across_a_kill_and_answered() {
    let practice = Practice::empty();
    let path = practice.path("export.csv");
    let planted = export::write(path.as_ref(), 3_000, 400);
    assert_eq!(practice.run(&["ledger", "import", &path])["payments"], planted.payments);

    let sweep = practice.run(&["sweep", "--since", export::SINCE, "--open"]);
    let found: BTreeSet<_> =
        items(&sweep["findings"]).iter().map(|it| text(&it["id"]).to_owned()).collect();
    assert_eq!((found.len(), &found), (400, &planted.extras));
    assert!(items(&sweep["findings"]).iter().all(|it| it["kind"] == "settled_twice"));
    let totals = items(&sweep["totals"]).iter();
    let totals =
        totals.map(|it| (text(&it["currency"]).to_owned(), it["amount"].as_i64().unwrap()));
    assert_eq!(totals.collect::<BTreeMap<_, _>>(), planted.totals);
    assert_eq!(
        [&sweep["possible"], &sweep["opened"]].map(|it| items(it).len()),
        [planted.suspected, 400]
    );
    practice.run(&["case", "run", "--all"]);

    // The 200th refund or so commits, and its sender dies before the answer comes.
    let ledger = counterfoil_app::practice::ledger_in(&practice.home()).unwrap();
    ledger.inject(Fault::StallAfterCommit { ms: 0 }, 199).unwrap();
    ledger.inject(Fault::StallAfterCommit { ms: 600_000 }, 4).unwrap();
    let approve = ["write", "approve", "--all", "--yes"];
    let approving = practice.command(&approve).spawn().unwrap();
    let refunds = || ledger.refunds().unwrap();
    for reached in (20..=200).step_by(20) {
        wait_until("more refunds are made", || {
            std::thread::sleep(std::time::Duration::from_millis(100));
            refunds().len() >= reached
        });
    }
    crash(approving);
    assert!(refunds().len() < 400);
    ledger.heal().unwrap();
    practice.run(&approve);

    let refunded: Vec<_> = refunds().iter().map(|refund| refund.payment.to_string()).collect();
    assert_eq!((refunded.len(), BTreeSet::from_iter(refunded)), (400, planted.extras));
    let paid_back: i64 = refunds().iter().map(|refund| refund.amount).sum();
    assert_eq!(paid_back, planted.totals.values().sum::<i64>());

    let cases = practice.run(&["case", "run", "--all"]);
    assert_eq!(items(&cases).len(), 400);
    for case in items(&cases) {
        assert_eq!([&case["state"], &case["reply"]["verdict"]], ["ready", "pass"], "{case:#}");
        assert!(text(&case["reply"]["text"]).contains(text(&case["writes"][0]["payment"])));
    }
    let out = practice.path("replies.csv");
    practice.run(&["reply", "release", "--all", "--out", &out]);
    assert_eq!(csv::Reader::from_path(out).unwrap().records().count(), 400);
    assert!(items(&practice.run(&["sweep", "--since", export::SINCE])["findings"]).is_empty());
    assert_eq!(tally(&practice), ([400, 400, 400, 0], "tally".into()));
}

#[test]
fn the_tally_follows_each_customer_and_forgets_nobody() {
    let practice = Practice::empty();
    let ledger = counterfoil_app::practice::ledger_in(&practice.home()).unwrap();
    for (customer, cents) in [4900, 4900, 48_000, 4900].into_iter().enumerate() {
        ledger.add(&charged_twice(customer, cents, Currency::USD)).unwrap();
    }
    let sweep = |more: &[&str]| practice.run(&[&["sweep", "--since", "2020-01-01"], more].concat());
    let money = || {
        let total = &practice.run(&["incident"])["totals"][0];
        [&total["refunded"], &total["owed"]].map(|it| it.as_i64().unwrap())
    };
    let customer = |number: usize| practice.run(&["incident"])["customers"][number].clone();
    let case = |number: usize| text(&customer(number)["case"]).to_owned();
    sweep(&[]);
    practice.try_to(&["incident"]).refused("not_found");

    // The first has written in, and the last gets no case yet.
    practice.run(&["case", "open", "--email", &address(0), "--message", "Charged twice?"]);
    sweep(&["--open", "--only", &second(1), "--only", &second(2)]);
    assert_eq!((tally(&practice), money()), (([4, 0, 0, 4], "investigate".into()), [0, 62_700]));
    practice.run(&["case", "run", "--all"]);
    assert_eq!((tally(&practice), money()), (([4, 0, 0, 4], "approve".into()), [0, 62_700]));

    let holding = practice.file("wait.txt", "Thank you for waiting.");
    practice.run(&["reply", "edit", &case(0), "--file", &holding]);
    practice.run(&["reply", "release", &case(0)]);
    assert_eq!(customer(0)["told"], false);
    practice.run(&["write", "approve", "--all", "--yes"]);
    practice.run(&["case", "run", "--all"]);
    assert_eq!((tally(&practice), money()), (([4, 2, 0, 4], "tell".into()), [9800, 52_900]));
    assert_eq!(customer(2)["left"], "second_approval");
    assert_eq!(practice.run(&["incident", "--as", "supervisor"])["next"], "approve");

    practice.run(&["reply", "send", &case(0), "--via", "practice"]);
    practice.run(&["case", "close", &case(1)]);
    practice.run(&["case", "close", &case(2)]);
    assert_eq!(tally(&practice), ([4, 2, 1, 3], "tally".into()));
    let left = [0, 1, 2].map(|number| customer(number)["left"].clone());
    assert_eq!(left, [json!(null), json!("closed_untold"), json!("closed_owing")]);

    // A second sweep no longer finds those who were refunded.
    sweep(&["--open"]);
    assert_eq!((tally(&practice), money()), (([4, 2, 1, 3], "investigate".into()), [9800, 52_900]));
    assert_eq!(practice.run(&["incident", "--end"])["without_case"], 0);
    practice.try_to(&["incident"]).refused("not_found");
}
