//! A batched case, as a team's other desks and an offline replay see it.

use std::time::Duration;

use counterfoil_app::workspaces;
use counterfoil_facts::money::Currency;
use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::*;
use counterfoil_tests::process::{Process, in_place_of};
use counterfoil_tests::team::Team;

use crate::{each, open_case, refund, with_claude};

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
    let out = team.office.path("replies.csv");
    let replies = team.by(AGENT, &["reply", "release", "--all", "--out", &out]).ok();
    assert_eq!(each(&replies, "case"), [case]);
    api.assert_played_out();
}

/// Runs again in a process of its own, which has the office's keys and collects as a window does.
#[test]
fn another_desks_batch_is_left_to_it_until_it_is_overdue() {
    if let Some(home) = std::env::var_os("COLLECT_IN") {
        let collecting = async {
            workspaces::open(home.as_ref()).await.unwrap().services.worker.run(|| None).await
        };
        return tokio::runtime::Runtime::new().unwrap().block_on(collecting);
    }
    let (office, cases) = with_claude(1, []);
    let send = || id(&office.agent(&["batch", "send", "--all"])[0]);
    let theirs = send();
    // From here on this is another desk.
    std::fs::remove_file(office.home().join("desk.toml")).unwrap();
    office.set("stripe.base_url", office.ledger_url());
    office.set("model.base_url", office.api.url());
    open_case(&office, 1, 4900, Currency::USD);
    let ours = send();
    office.api.end_batches();

    let mut window = in_place_of(&office.command(AGENT, &[]), std::env::current_exe().unwrap());
    window.args(["--exact", "elsewhere::another_desks_batch_is_left_to_it_until_it_is_overdue"]);
    let _window = Process::start(window.env("COLLECT_IN", office.home()));
    let ended = |batch: &str| office.agent(&["batch", "show", batch])["state"] == "ended";
    wait_until("our batch is collected", || ended(&ours));
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(office.show(&cases[0])["batch"], theirs);
    office.set("batch.max_age_s", "1");
    wait_until("their batch is given up", || ended(&theirs));
    assert!(office.show(&cases[0])["batch"].is_null());
}

#[test]
fn a_batched_case_replays_to_the_same_decisions() {
    let (office, cases) = with_claude(1, [Response::overloaded(), Response::lookup(), refund()]);
    for _ in 0..4 {
        office.agent(&["write", "approve", "--all", "--yes"]);
        office.agent(&["batch", "send", "--all"]);
        office.api.end_batches();
        office.agent(&["batch", "collect"]);
    }
    assert_eq!(office.show(&cases[0])["state"], "ready");
    let bundle = office.path("bundle.json");
    office.by(SUPERVISOR, &["review", "export", &cases[0], "--out", &bundle]).ok();
    let replayed = office.by(SUPERVISOR, &["review", "replay", &bundle]).ok();
    assert_eq!(replayed["differences"], serde_json::json!([]));
    assert!(replayed["decisions"].as_u64() >= Some(3), "{replayed:#}");
}
