//! A checkout bug has charged 400 customers twice.

use std::collections::{BTreeMap, BTreeSet};

use counterfoil_practice::ledger::Fault;
use counterfoil_tests::export;
use counterfoil_tests::json::{items, text};
use counterfoil_tests::practice::Practice;
use counterfoil_tests::process::{crash, wait_until};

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
}
