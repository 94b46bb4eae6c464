//! Every desk of a team works on the same accounts.

use counterfoil_tests::json::text;
use counterfoil_tests::office::{ADMIN, AGENT, Ran, SUPERVISOR, feed, id};
use counterfoil_tests::team::Team;

use crate::shop::{
    WITH_PREFIX, adding_paypal, by_card, finding, paypal_holding, with_paypal, with_secrets,
};

#[test]
fn the_first_desk_binds_an_account_and_only_an_admin_changes_it() {
    let team = Team::new(&[by_card(4900)]);
    let by =
        |person, args: &[&str]| -> Ran { feed(&mut with_secrets(team.command(person, args)), "") };
    let ours = paypal_holding(&[with_paypal("again", 4900, 240)]);
    let anothers = paypal_holding(&[with_paypal("elsewhere", 100, 0)]);
    by(SUPERVISOR, &adding_paypal(&ours.url)).ok();

    let case = team.open_case();
    let unconnected = by(AGENT, &["case", "run", &case]).ok();
    assert!(text(&unconnected["lookup"]["gaps"][0]).contains("not connected to paypal"));
    by(AGENT, &adding_paypal(&anothers.url)).refused("wrong_account");
    let with_prefix = [&adding_paypal(&ours.url), &WITH_PREFIX[..]].concat();
    by(AGENT, &with_prefix).refused("forbidden");
    by(ADMIN, &with_prefix).ok();
    by(AGENT, &adding_paypal(&ours.url)).ok();

    let found = by(AGENT, &["case", "run", &case]).ok();
    assert_eq!(finding(&found), ("settled_twice", "strong"));
    let write = by(AGENT, &["write", "approve", &id(&found["writes"][0]), "--yes"]).ok();
    assert_eq!((text(&write["state"]), ours.refunds().unwrap().len()), ("confirmed", 1));
    assert_eq!(by(SUPERVISOR, &["write", "list"]).ok()[0]["account"], "paypal");

    let file = team.desk(AGENT).join("accounts.toml");
    let moved = std::fs::read_to_string(&file).unwrap().replace(&ours.url, &anothers.url);
    std::fs::write(file, moved).unwrap();
    assert!(text(&by(AGENT, &["account", "list"]).ok()[1]["problem"]).contains("another account"));

    by(AGENT, &["account", "remove", "paypal"]).ok();
    assert!(by(SUPERVISOR, &["account", "list"]).ok()[1]["problem"].is_null());
    by(ADMIN, &["account", "remove", "paypal"]).ok();
    assert_eq!(by(SUPERVISOR, &["account", "list"]).ok().as_array().unwrap().len(), 1);
    by(SUPERVISOR, &adding_paypal(&anothers.url)).refused("forbidden");
}
