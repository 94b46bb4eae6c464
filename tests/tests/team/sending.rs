//! Which desk may move money, and with which key.

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use counterfoil_facts::payments::PaymentStatus;
use counterfoil_practice::ledger::{Fault, Ledger, READ_ONLY_KEY};
use counterfoil_tests::office::*;
use counterfoil_tests::relay::ReadRelay;
use counterfoil_tests::team::*;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::rows::{append, approval, change, step};

fn reconcile(team: &Team, person: &str) -> Value {
    team.by(person, &["write", "reconcile"]).ok()[0]["state"].clone()
}

/// Points a person's desk at a Stripe that answers `path` with `status` and `body`.
fn answering(team: &Team, person: &str, path: &'static str, status: u16, body: Value) -> ReadRelay {
    team.relay(person, move |asked| {
        let answer = (StatusCode::from_u16(status).unwrap(), Json(body.clone()));
        std::future::ready((asked == path).then(|| answer.into_response()))
    })
}

fn denial(words: &str) -> Value {
    json!({ "error": { "type": "invalid_request_error", "message": words } })
}

#[test]
fn rows_that_name_a_desk_do_not_make_it_send() {
    let team = &Team::new(&duplicate(4900));
    let (case, write) = team.proposal();
    let file = std::fs::read_to_string(team.desk(SUPERVISOR).join("desk.toml")).unwrap();
    let sues_desk = file.split('"').nth(1).unwrap();
    let forge = |actor, event: Value| {
        let mut change = change(team, &case, actor, &event);
        change["case"]["writes"] = json!({ write.clone(): { "due": 0 } });
        append(team, AGENT, &change).unwrap();
    };
    forge("person:gil", approval(&write, sues_desk));
    forge("person:gil", step(&write, json!({ "kind": "prepared" })));
    let unsent = team.by(SUPERVISOR, &["write", "reconcile"]).partly("provider");
    assert_eq!(unsent["done"][0]["state"], "prepared");

    // Nor does an attempt that it is said to have made, with someone else's bytes.
    let request = json!({ "path": "/v1/refunds", "body": format!("charge={FIRST}&amount=4900") });
    forge(
        "host",
        step(&write, json!({ "kind": "submitted", "desk": sues_desk, "request": request })),
    );
    assert_eq!(reconcile(team, SUPERVISOR), "unresolved");
    let taken = team.by(SUPERVISOR, &["write", "take-over", &write]).ok();
    assert!(
        taken["attempts"][1]["result"].as_str().unwrap().contains("not the one that was approved")
    );
    assert_eq!(team.office.posts(), []);
}

#[test]
fn an_approval_that_was_sent_back_does_not_cover_the_next() {
    let team = &Team::new(&duplicate(4900));
    let (case, write) = team.proposal();
    // A key approves nothing until Stripe has once said whose it is.
    assert_eq!(reconcile(team, SUPERVISOR), "proposed");
    team.office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    assert_eq!(team.approve(SUPERVISOR, &write).partly("provider")["state"], "prepared");
    team.office.ledger.heal().unwrap();
    let bare = |kind| step(&write, json!({ "kind": kind }));
    for event in [bare("returned"), approval(&write, "d"), bare("prepared")] {
        append(team, AGENT, &change(team, &case, "person:gil", &event)).unwrap();
    }
    assert_eq!((reconcile(team, SUPERVISOR), team.office.posts()), (json!("prepared"), vec![]));
}

#[test]
fn an_approved_write_waits_for_its_own_desk_or_a_supervisors_taking_over() {
    let team = &Team::new(&duplicate(4900));
    let (_, write) = team.proposal();
    team.by(SUPERVISOR, &["write", "take-over", &write]).refused("write_not_open");
    team.office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    assert_eq!(team.approve(AGENT, &write).partly("provider")["state"], "prepared");
    team.office.ledger.heal().unwrap();
    assert_eq!(reconcile(team, SUPERVISOR), "prepared");
    assert_eq!(team.write(SUPERVISOR, &write)["elsewhere"], true);
    team.by(AGENT, &["write", "take-over", &write]).refused("forbidden");
    assert_eq!(team.office.posts(), []);

    team.office.ledger.inject(Fault::DropBeforeCommit, 1).unwrap();
    assert_eq!(team.by(SUPERVISOR, &["write", "take-over", &write]).ok()["state"], "unresolved");
    assert_eq!((reconcile(team, AGENT), team.office.posts().len()), (json!("unresolved"), 1));
    assert_eq!(team.by(ADMIN, &["write", "take-over", &write]).ok()["state"], "confirmed");
    let posts = team.office.posts();
    assert_eq!((posts.len(), &posts[0], team.office.refunds().len()), (2, &posts[1], 1));
    team.assert_replays();
}

#[test]
fn another_desks_look_does_not_cost_the_sender_its_turn() {
    let team = &Team::new(&duplicate(4900));
    let (_, write) = team.proposal();
    team.office.ledger.inject(Fault::DropBeforeCommit, 1).unwrap();
    assert_eq!(team.approve(AGENT, &write).ok()["state"], "unresolved");
    // Each look doubles the wait, so that nothing falls due while the test runs.
    for _ in 0..4 {
        assert_eq!(reconcile(team, SUPERVISOR), "unresolved");
    }
    let asked = team.office.ledger.requests().len();
    team.by(SUPERVISOR, &["write", "approve", &write, "--yes"]).refused("write_not_open");
    assert_eq!(team.office.ledger.requests().len(), asked);
    // Any command that works cases looks at what is due first.
    team.approve(AGENT, &write).refused("write_not_open");
    assert_eq!(team.write(AGENT, &write)["state"], "confirmed");
    assert!(files_below(&team.desk(AGENT).join("outbox")).is_empty());
}

#[test]
fn a_read_only_key_passes_its_write_to_the_supervisors() {
    let team = &Team::new(&duplicate(4900));
    let (case, write) = team.proposal();
    let mut approve = team.command(AGENT, &["write", "approve", &write, "--yes"]);
    let passed = feed(approve.env("COUNTERFOIL_STRIPE_KEY", READ_ONLY_KEY), "").ok();
    assert_eq!((&passed["state"], &passed["needs"]), (&json!("proposed"), &json!(["supervisor"])));
    team.approve(AGENT, &write).refused("supervisor_required");
    assert_eq!(id(&team.by(SUPERVISOR, &["write", "list", "--waiting"]).ok()[0]), write);
    assert_eq!(team.approve(SUPERVISOR, &write).ok()["state"], "confirmed");
    assert_eq!(team.by(AGENT, &["case", "run", &case]).ok()["reply"]["verdict"], "pass");
    assert_eq!(team.office.refunds().len(), 1);
    team.assert_replays();
}

#[test]
fn approving_all_takes_in_a_write_that_was_passed_on_from_the_supervisors_own_desk() {
    let team = &Team::new(&duplicate(4900));
    let (_, write) = team.proposal();
    let mut approve = team.command(SUPERVISOR, &["write", "approve", &write, "--yes"]);
    assert_eq!(
        feed(approve.env("COUNTERFOIL_STRIPE_KEY", READ_ONLY_KEY), "").ok()["passed_on"],
        true
    );
    let approve_all = |person| team.by(person, &["write", "approve", "--all", "--yes"]).ok();
    assert_eq!(approve_all(AGENT), json!([]));
    assert_eq!(approve_all(SUPERVISOR)[0]["state"], "confirmed");
    assert_eq!(team.office.refunds().len(), 1);
}

#[test]
fn a_key_of_another_account_or_mode_is_refused_and_harms_nothing() {
    let (team, runtime) = (&Team::new(&duplicate(4900)), Runtime::new().unwrap());
    let (_, write) = team.proposal();
    let mut live = team.command(SUPERVISOR, &["write", "approve", &write, "--yes"]);
    let refusal =
        feed(live.env("COUNTERFOIL_STRIPE_KEY", "rk_live_abc"), "").refused("wrong_account");
    assert!(refusal.contains("in test mode"), "{refusal}");

    // This ledger names no account, so it is told apart by the team's payment.
    let other = Ledger::open(&team.office.scratch("other.db")).unwrap();
    other.add(&[payment("ch_3Other", PaymentStatus::Settled, 100, 0)]).unwrap();
    let server = runtime.block_on(other.serve(0)).unwrap();
    team.by(SUPERVISOR, &["config", "set", "stripe.base_url", server.url().as_str()]).ok();
    team.approve(SUPERVISOR, &write).refused("wrong_account");
    assert!(team.by(SUPERVISOR, &["doctor"]).refused("checks_failed").contains("another account"));

    let _ours = answering(team, ADMIN, "/v1/account", 200, json!({ "id": "acct_Ours" }));
    team.by(AGENT, &["team", "bind"]).refused("forbidden");
    team.by(ADMIN, &["team", "bind"]).ok();
    assert_eq!(team.by(AGENT, &["team", "status"]).ok()["account"], "acct_Ours in test mode");
    let restricted =
        |account| denial(&format!("The key lacks a permission on account '{account}'."));
    let _theirs = answering(team, SUPERVISOR, "/v1/account", 403, restricted("acct_Theirs"));
    team.approve(SUPERVISOR, &write).refused("wrong_account");
    assert_eq!(team.write(AGENT, &write)["approvals"], json!([]));
    let _same = answering(team, SUPERVISOR, "/v1/account", 403, restricted("acct_Ours"));
    assert_eq!(team.by(SUPERVISOR, &["write", "reconcile"]).ok()[0]["state"], "proposed");
    assert_eq!(team.approve(AGENT, &write).ok()["state"], "confirmed");
}

#[test]
fn two_desks_cannot_share_one_limit_or_approve_one_write_twice() {
    let second_order = [("ch_3Third", 7200), ("ch_3Fourth", 7242)].map(|(id, at)| {
        let order = Some("1002".into());
        counterfoil_facts::payments::Payment {
            order,
            ..payment(id, PaymentStatus::Settled, 6100, at)
        }
    });
    let team = &Team::new(&[duplicate(6000), second_order.into()].concat());
    let writes = [SECOND, "ch_3Fourth"].map(|payment| {
        let case = team.open_case();
        team.by(AGENT, &["case", "refresh", &case]).ok();
        id(&team.by(AGENT, &["write", "propose", &case, payment, "--why", "twice"]).ok())
    });
    team.add_person("lou", "agent").ok();
    team.join("lou");
    let race = |runners: [(&str, &String); 2]| {
        let start = |(person, write): (&str, &String)| {
            team.command(person, &["write", "approve", write, "--yes"]).spawn().unwrap()
        };
        runners.map(start).map(Ran::of)
    };
    let outcomes = race([(AGENT, &writes[0]), ("lou", &writes[1])]).map(|ran| ran.ok());
    let waiting: Vec<_> =
        outcomes.iter().filter(|it| it["needs"] == json!(["supervisor"])).collect();
    assert_eq!((waiting.len(), team.office.refunds().len()), (1, 1));

    let last = id(waiting[0]);
    let outcomes = race([(SUPERVISOR, &last), (ADMIN, &last)]);
    assert_eq!(outcomes.iter().filter(|ran| ran.status == Some(0)).count(), 1, "{outcomes:#?}");
    assert_eq!((team.office.refunds().len(), team.office.posts().len()), (2, 2));
}
