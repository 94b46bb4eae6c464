//! Dates, times of day and timelines, which go by the team's settings.

use counterfoil_reply::Verdict::{Block, Pass, Review};
use counterfoil_reply::{Grounds, Language, Phrase, Wording, check};

use crate::ledgers::grounds;
use crate::rules::expect;

/// The payment was made at 14:03 UTC on 1 December.
fn in_zone(zone: &str) -> Grounds<'static> {
    let wording = Wording { zone: zone.to_owned().try_into().unwrap(), ..Wording::default() };
    Grounds { wording: Box::leak(Box::new(wording)), ..grounds("voided-and-settled") }
}

#[test]
fn a_time_of_day_is_in_the_teams_zone_unless_it_says_utc() {
    let berlin = in_zone("Europe/Berlin");
    expect(
        &berlin,
        &[
            ("You were charged at 15:03.", Pass),
            ("You were charged at 3:03 pm CET.", Pass),
            ("You were charged at 14:03 UTC.", Pass),
            ("You were charged at 14:03.", Review),
            ("You were charged at 15:03 UTC.", Review),
            ("You were charged at 15:03 EST.", Review),
        ],
    );
    expect(&in_zone("America/New_York"), &[("You were charged at 9:03 am EST.", Pass)]);
    let why = check("You were charged at 16:45.", &berlin).problems.remove(0).message;
    assert!(why.contains("15:03") && why.contains("Europe/Berlin"), "{why}");
}

#[test]
fn a_wrong_date_is_mended_in_the_teams_zone() {
    let problem = check("You paid on 9 December.", &in_zone("Australia/Sydney")).problems.remove(0);
    assert_eq!((problem.verdict, problem.fix.as_deref()), (Block, Some("2 December 2026")));
}

#[test]
fn a_date_of_another_zone_than_the_teams_goes_to_a_person() {
    let [first, second] = ["You paid on 1 December.", "You paid on 2 December."];
    let nowhere = "You paid on 30 November.";
    expect(&in_zone("UTC"), &[(first, Pass), (second, Review), (nowhere, Block)]);
    expect(&in_zone("Australia/Sydney"), &[(first, Review), (second, Pass)]);
}

#[test]
fn a_refund_is_not_promised_sooner_than_the_team_does() {
    let known = grounds("refund-succeeded");
    let sooner = [
        "Refunds usually take 2 days to show on a statement.",
        "Your refund will arrive within 24 hours.",
        "The duplicate was refunded. It should appear in three to five business days.",
    ];
    expect(&known, &sooner.map(|text| (text, Review)));
    let others = [
        "Your refund will arrive within 10 days.",
        "Refunds can take up to two weeks.",
        "The duplicate was refunded. I will write again in 2 days.",
    ];
    expect(&known, &others.map(|text| (text, Pass)));

    let mut wording = Wording::default();
    wording.set(Phrase::RefundTimeline, Language::En, "1 day".into());
    expect(&Grounds { wording: &wording, ..known }, &sooner.map(|text| (text, Pass)));
}
