//! A batched case, as a team's other desks and an offline replay see it.

use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::*;
use counterfoil_tests::team::Team;

use crate::{THANKS, each, with_claude};

#[test]
fn one_desk_of_a_team_sends_a_batch_and_another_collects_it() {
    let team = Team::new(&duplicate(4900));
    let api = &team.office.api;
    api.push([Response::refund(SECOND, 4900), Response::answer("resolved", THANKS)]);
    team.by(ADMIN, &["config", "set", "model.driver", "claude"]).ok();
    for person in [AGENT, SUPERVISOR] {
        team.by(person, &["config", "set", "model.base_url", api.url()]).ok();
    }
    let case = team.open_case();
    let round = || {
        team.by(AGENT, &["batch", "send", "--all"]).ok();
        api.end_batches();
        let batches = team.by(SUPERVISOR, &["batch", "collect"]).ok();
        assert_eq!(each(&batches[0]["cases"], "outcome"), ["taken"]);
    };
    round();
    let writes = team.by(AGENT, &["write", "approve", "--all", "--yes"]).ok();
    assert_eq!(each(&writes, "state"), ["confirmed"]);
    round();
    let out = team.office.scratch("replies.csv").display().to_string();
    let replies = team.by(AGENT, &["reply", "release", "--all", "--out", &out]).ok();
    assert_eq!(each(&replies, "case"), [case]);
    api.assert_played_out();
}

#[test]
fn a_batched_case_replays_to_the_same_decisions() {
    let refund = Response::with(|request| Response::refund(&request.payments()[1].id, 4900));
    let (office, cases) = with_claude(1, [Response::overloaded(), Response::lookup(), refund]);
    for _ in 0..4 {
        office.agent(&["write", "approve", "--all", "--yes"]);
        office.agent(&["batch", "send", "--all"]);
        office.api.end_batches();
        office.agent(&["batch", "collect"]);
    }
    assert_eq!(office.show(&cases[0])["state"], "ready");
    let bundle = office.scratch("bundle.json").display().to_string();
    office.by(SUPERVISOR, &["review", "export", &cases[0], "--out", &bundle]).ok();
    let replayed = office.by(SUPERVISOR, &["review", "replay", &bundle]).ok();
    assert_eq!(replayed["differences"], serde_json::json!([]));
    assert!(replayed["decisions"].as_u64() >= Some(3), "{replayed:#}");
}
