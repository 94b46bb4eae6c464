//! Desks that vanish, and a database that goes away.

use counterfoil_app::{people, workspaces};
use counterfoil_facts::Code;
use counterfoil_tests::office::*;
use counterfoil_tests::team::*;
use serde_json::json;
use tokio::runtime::Runtime;

fn running(team: &Team) -> serde_json::Value {
    team.by(SUPERVISOR, &["team", "status"]).ok()["running"].clone()
}

#[test]
fn a_killed_desks_case_is_free_at_once() {
    let team = &Team::new(&duplicate(4900));
    let (case, stall) = (team.open_case(), team.stall(AGENT));
    let gils = team.command(AGENT, &["case", "run", &case]).spawn().unwrap();
    stall.wait();
    assert_eq!(running(team), json!({ case.clone(): AGENT }));
    team.by(SUPERVISOR, &["case", "run", &case]).refused("case_busy");
    crash(gils);
    assert_eq!(team.by(SUPERVISOR, &["case", "run", &case]).ok()["state"], "awaiting_approval");
}

#[test]
fn a_frozen_desks_case_is_taken_over_and_it_cannot_go_on() {
    let team = &Team::new(&duplicate(4900));
    let (case, stall) = (team.open_case(), team.stall(AGENT));
    let gils = team.command(AGENT, &["case", "run", &case]).spawn().unwrap();
    let gated = "SELECT count(*) FROM counterfoil.events WHERE kind = 'call_gated'";
    wait_until("the run waits for Stripe", || team.cluster.sql(gated) == "1");
    signal(&gils, "STOP");
    // Stands in for the 20 seconds that pass with no renewal.
    team.cluster.sql("UPDATE counterfoil.leases SET expires = expires - interval '20 s'");
    let taken = team.by(SUPERVISOR, &["case", "run", &case]);
    let length = "SELECT count(*) FROM counterfoil.events";
    let before = team.cluster.sql(length);
    stall.release();
    signal(&gils, "CONT");
    assert_eq!(taken.ok()["writes"].as_array().unwrap().len(), 1);
    Ran::of(gils);
    assert_eq!(team.cluster.sql(length), before);
}

#[test]
fn a_lost_lease_fences_its_desk_and_a_kept_one_is_renewed() {
    let team = &Team::new(&duplicate(4900));
    let (case, stall) = (team.open_case(), team.stall(AGENT));
    let gils = team.command(AGENT, &["case", "run", &case]).spawn().unwrap();
    stall.wait();
    let expiry = || team.cluster.sql("SELECT expires FROM counterfoil.leases");
    let first = expiry();
    wait_until("the lease is renewed", || expiry() > first);
    team.cluster.sql("UPDATE counterfoil.leases SET token = 'theirs', login = 'sue'");
    stall.release();
    assert!(Ran::of(gils).refused("case_busy").contains("no longer holds"));
    assert_eq!(team.cluster.sql("SELECT count(*) FROM counterfoil.writes"), "0");
}

#[test]
fn a_commit_whose_answer_is_lost_sends_nothing_and_is_not_doubled() {
    let team = &Team::new(&duplicate(4900));
    let ((_, write), cable) = (team.proposal(), Cable::to(&team.cluster));
    team.by(AGENT, &["team", "join", "--url", &cable.url()]).ok();
    let count = |kind: &str| {
        team.cluster.sql(&format!("SELECT count(*) FROM counterfoil.events WHERE kind = '{kind}'"))
    };
    for (kind, command) in [
        ("write.approved", &["write", "approve", &write, "--yes"][..]),
        ("write.submitted", &["write", "reconcile"]),
    ] {
        cable.lose_answer_to(kind);
        assert!(team.by(AGENT, command).refused("offline").contains("may or may not"));
        assert_eq!((count(kind), team.office.posts()), ("1".into(), vec![]), "{kind}");
    }
    assert_eq!(team.by(AGENT, &["write", "reconcile"]).ok()[0]["state"], "confirmed");
    assert_eq!((team.office.refunds().len(), team.office.posts().len()), (1, 1));
}

#[test]
fn a_desk_notices_silence_and_catches_up_by_itself() {
    let (team, runtime) = (&Team::new(&duplicate(4900)), Runtime::new().unwrap());
    let ((_, write), cable) = (team.proposal(), Cable::to(&team.cluster));
    team.by(SUPERVISOR, &["team", "join", "--url", &cable.url()]).ok();
    let desk = runtime.block_on(workspaces::open(&team.desk(SUPERVISOR))).unwrap();
    let passphrase = Some(passphrase_of(SUPERVISOR).into());
    let sue = runtime.block_on(people::sign_in(&desk, SUPERVISOR, passphrase)).unwrap();
    let mut changes = sue.desk.changes();

    cable.set_silent(true);
    let approving = runtime.block_on(sue.approvals.approve(&write.as_str().into(), None));
    assert_eq!(approving.unwrap_err().code, Code::Offline);
    assert!(sue.desk.is_offline() && team.office.posts().is_empty());
    team.open_case();
    changes.mark_unchanged();
    cable.set_silent(false);
    wait_until("the desk is back", || !sue.desk.is_offline());
    assert!(changes.has_changed().unwrap());
    assert_eq!(runtime.block_on(sue.cases.counts()).unwrap().open, 2);

    changes.mark_unchanged();
    team.open_case();
    wait_until("it listens again", || changes.has_changed().unwrap());
}
