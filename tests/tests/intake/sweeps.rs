//! What a sweep lists, and the cases that it opens.

use counterfoil_tests::json::{each, items, text};
use counterfoil_tests::office::{Ran, id};
use counterfoil_tests::practice::Practice;
use counterfoil_tests::process::{counterfoil, feed};
use serde_json::{Value, json};

use crate::{load, said};

const OPEN: [&str; 4] = ["sweep", "--since", "2020-06-01", "--open"];

/// Two payments of $25, `apart` minutes apart. Each of `who` is a customer, an address and a card.
fn pair(name: &str, apart: u32, who: [&str; 2]) -> String {
    let row = |n: usize, minutes: u32| {
        let at = format!("2020-06-10 {:02}:{:02}:00", minutes / 60, minutes % 60);
        format!("ch_{name}{},{at},25.00,0.00,usd,true,Paid,{},\n", n + 1, who[n])
    };
    row(0, 0) + &row(1, apart)
}

fn ann() -> String {
    pair("ann", 1, ["cus_1,ann@example.com,", "cus_2,ANN@example.com,"])
}

#[test]
fn the_samples_give_the_findings_that_their_cases_have() {
    let practice = Practice::with_samples();
    let before = items(&practice.run(&["case", "list"])).len();
    let sweep = practice.run(&OPEN);
    let findings = items(&sweep["findings"]);
    for kind in ["settled_twice", "hold_and_settled", "two_subscriptions"] {
        assert!(findings.iter().any(|it| it["kind"] == kind), "no {kind} in {sweep:#}");
    }
    // Some of these customers have written already, and get no second case.
    assert!(findings.iter().any(|it| !items(&sweep["opened"]).contains(&it["case"])));
    assert_eq!(
        items(&practice.run(&["case", "list"])).len(),
        before + items(&sweep["opened"]).len()
    );
    for swept in findings {
        let case = practice.run(&["case", "refresh", text(&swept["case"])]);
        let same = |it: &Value| {
            ["kind", "payments", "keep", "strength", "reasons"]
                .iter()
                .all(|key| it[key] == swept[key])
        };
        assert!(
            items(&case["findings"]).iter().any(same),
            "{swept:#} is not in {:#}",
            case["findings"]
        );
        let named = items(&case["payments"]).iter().find(|it| it["id"] == swept["id"]).unwrap();
        assert_eq!(swept["amount"], named["amount"], "{swept:#}");
    }
}

#[test]
fn the_tally_counts_what_is_listed_on_weak_evidence() {
    let practice = Practice::empty();
    load(&practice, &pair("later", 300, ["cus_7,lee@example.com,"; 2]));
    let mut sweep = counterfoil(practice.home().parent().unwrap());
    sweep.args(&OPEN[..3]).env("COUNTERFOIL_HOME", practice.home());
    let said = feed(&mut sweep, "").stdout;
    assert!(said.contains("0 findings, and 1 on weak evidence, among 2 payments."), "{said}");
}

#[test]
fn payments_are_grouped_by_address_then_record_then_card_and_weak_ones_stand_apart() {
    let practice = Practice::empty();
    load(
        &practice,
        &[
            ann(),
            pair("guest", 2, ["cus_3,gus@example.com,", ",gus@example.com,"]),
            pair("record", 3, ["cus_4,,"; 2]),
            pair("card", 4, [",,pm_1"; 2]),
            pair("nobody", 1, [",,"; 2]),
            pair("strangers", 1, ["cus_5,a@example.com,", "cus_6,b@example.com,"]),
            pair("later", 300, ["cus_7,lee@example.com,"; 2]),
        ]
        .concat(),
    );
    let sweep = practice.run(&OPEN);
    assert_eq!(
        each(&sweep["findings"], "id"),
        json!(["ch_card2", "ch_record2", "ch_guest2", "ch_ann2"])
    );
    assert_eq!(each(&sweep["possible"], "case"), json!([null]));
    assert_eq!(each(&sweep["totals"], "amount"), json!([10_000]));
    assert!(text(&sweep["gaps"][0]).ends_with("were not compared: 2."), "{sweep:#}");
    for swept in items(&sweep["findings"]) {
        let case = practice.run(&["case", "run", text(&swept["case"])]);
        assert_eq!(each(&case["payments"], "id"), swept["payments"]);
        assert_eq!(case["writes"][0]["payment"], swept["id"]);
    }
    let weak = practice.run(&[&OPEN[..], &["--only", "ch_later1"]].concat());
    assert_eq!(weak["opened"], each(&weak["possible"], "case"));
    practice.try_to(&[&OPEN[..], &["--only", "ch_nobody1"]].concat()).refused("not_found");
}

#[test]
fn a_finding_becomes_a_case_once_even_at_two_desks_and_after_closing() {
    let practice = Practice::empty();
    load(&practice, &ann());
    let both =
        [(); 2].map(|()| practice.command(&OPEN).spawn().unwrap()).map(|it| Ran::of(it).ok());
    assert_eq!(both.iter().map(|sweep| items(&sweep["opened"]).len()).sum::<usize>(), 1);
    let case = text(&both[0]["findings"][0]["case"]);
    practice.run(&["case", "close", case]);
    let again = practice.run(&OPEN);
    assert_eq!((&again["opened"], text(&again["findings"][0]["case"])), (&json!([]), case));

    load(
        &practice,
        "ch_ann3,2020-06-10 00:02:00,25.00,0.00,usd,true,Paid,cus_1,ann@example.com,,\n",
    );
    assert_eq!(items(&practice.run(&OPEN)["opened"]).len(), 1, "a third charge is news");
}

#[test]
fn a_finding_belongs_to_the_day_of_its_extra_payment() {
    let practice = Practice::empty();
    load(&practice, &ann().replacen("2020-06-10 00:00", "2020-06-09 23:59", 1));
    let found = |since, until| {
        items(&practice.run(&["sweep", "--since", since, "--until", until])["findings"]).len()
    };
    assert_eq!(found("2020-06-01", "2020-06-09"), 0);
    assert_eq!(found("2020-06-10", "2020-06-10"), 1);
    assert_eq!(found("2020-06-11", "2020-06-30"), 0);
    practice
        .try_to(&["sweep", "--since", "2020-06-11", "--until", "2020-06-10"])
        .refused("invalid_input");
    practice.try_to(&["sweep", "--since", "2020-06-11", "--as", "reviewer"]).refused("forbidden");
}

#[test]
fn a_swept_case_is_a_notice_and_goes_only_to_an_address_that_someone_vouches_for() {
    let practice = Practice::empty();
    load(&practice, &pair("card", 1, [",,pm_1"; 2]));
    let case = text(&practice.run(&OPEN)["opened"][0]).to_owned();
    assert!(said(&practice, &case).is_empty());
    let write = id(&practice.run(&["case", "run", &case])["writes"][0]);
    let holding = practice.run(&["reply", "hold", &case]);
    assert!(
        text(&holding["text"]).contains("checking our own records") && holding["verdict"] == "pass"
    );
    practice.run(&["write", "approve", &write, "--yes"]);
    let reply = practice.run(&["case", "run", &case])["reply"].take();
    assert_eq!(reply["verdict"], "pass");
    assert!(
        text(&reply["text"]).contains("checking our own records")
            && !text(&reply["text"]).contains("Thank you")
    );

    practice.try_to(&["reply", "release", &case]).refused("recipient_unverified");
    practice.run(&["case", "link", &case, "pat@example.com"]);
    practice.try_to(&["reply", "release", &case]).refused("recipient_unverified");
    practice.run(&["case", "link", &case, "pat@example.com", "--verified", "From the order."]);
    practice.run(&["reply", "release", &case]);
    assert_eq!(practice.run(&["case", "show", &case])["released"][0]["to"], "pat@example.com");

    practice.run(&["case", "say", &case, "--message", "When will I see it?"]);
    assert!(text(&practice.run(&["case", "run", &case])["reply"]["text"]).contains("Thank you"));
    practice.assert_replays();
}
