//! People as logins.

use counterfoil_app::{pasted, workspaces};
use counterfoil_facts::Code;
use counterfoil_tests::office::*;
use counterfoil_tests::team::*;
use serde_json::json;
use tokio::runtime::Runtime;

#[test]
fn a_login_is_the_name_unless_that_is_taken_and_no_other_role_is_touched() {
    let team = Team::new(&[]);
    team.cluster.sql("CREATE ROLE lou LOGIN PASSWORD 'its own'");
    for (name, login) in
        [("Zoë O'Neil", "Zoë O'Neil"), ("lou", "lou@support"), (OWNER, "dba@support")]
    {
        team.add_person(name, "agent").ok();
        team.join(name);
        assert_eq!(team.by(name, &["team", "status"]).ok()["logins"][name], login);
        let count = "SELECT count(*) FROM counterfoil.cases";
        assert_eq!(team.cluster.psql(login, &passphrase_of(name), DATABASE, count).unwrap(), "0");
    }
    let theirs = team.cluster.psql("lou", "its own", DATABASE, "TABLE counterfoil.events");
    assert!(theirs.unwrap_err().contains("permission denied"));
    let mut shouted = team.command("ZOË O'NEIL", &["case", "list"]);
    feed(shouted.env("COUNTERFOIL_PASSPHRASE", passphrase_of("Zoë O'Neil")), "").ok();
    team.add_person("GIL", "agent").refused("already_exists");

    // A second team on the server, with the same names.
    team.cluster.add_database("other");
    let (url, home) = (team.cluster.owners_url().replace(DATABASE, "other"), team.desk("other"));
    let there = |args: &[&str]| feed(team.command(ADMIN, args).env("COUNTERFOIL_HOME", &home), "");
    there(&["team", "create", "--url", &url, "--admin", ADMIN]).ok();
    assert_eq!(there(&["team", "status"]).ok()["logins"], json!({ ADMIN: "ada@other" }));
    let across =
        team.cluster.psql(ADMIN, &passphrase_of(ADMIN), "other", "TABLE counterfoil.people");
    assert!(across.unwrap_err().contains("permission denied"));
}

#[test]
fn teams_that_are_made_at_once_each_get_a_login_for_the_same_name() {
    let (team, databases) = (Team::unmade(Cluster::start(), &[]), ["one", "two", "three"]);
    databases.iter().for_each(|name| team.cluster.add_database(name));
    let making = databases.map(|name| {
        let url = team.cluster.owners_url().replace(DATABASE, name);
        let mut create = team.command(ADMIN, &["team", "create", "--url", &url, "--admin", ADMIN]);
        create.env("COUNTERFOIL_HOME", team.desk(name)).spawn().unwrap()
    });
    making.map(Ran::of).iter().for_each(|ran| drop(ran.ok()));
    assert_eq!(team.cluster.sql("SELECT count(*) FROM pg_roles WHERE rolname LIKE 'ada%'"), "3");
}

#[test]
fn guesses_at_a_desk_wait_as_on_one_machine() {
    let team = Team::new(&[]);
    let at_gils_desk = |name: &str, passphrase: &str| {
        let mut list = team.command(name, &["case", "list"]);
        list.env("COUNTERFOIL_HOME", team.desk(AGENT)).env("COUNTERFOIL_PASSPHRASE", passphrase);
        list
    };
    let try_right = || feed(&mut at_gils_desk(SUPERVISOR, &passphrase_of(SUPERVISOR)), "");
    let guess = |name| feed(&mut at_gils_desk(name, "a good guess"), "");
    let file = team.desk(AGENT).join("guesses.toml");
    let counted = || std::fs::read_to_string(&file).unwrap();
    for name in ["sue", "SUE", " Sue"] {
        guess(name).refused("wrong_passphrase");
    }
    assert!(counted().contains("wrong = 3") && !counted().contains("sue"));
    wait_until("the first wait is over", || try_right().status == Some(0));
    assert_eq!(counted(), "");

    guess(SUPERVISOR).refused("wrong_passphrase");
    std::fs::write(&file, counted().replace("wrong = 1", "wrong = 20")).unwrap();
    let heard = team.cluster.log();
    assert!(guess(SUPERVISOR).refused("too_many_attempts").contains("Try again in"));
    try_right().refused("too_many_attempts");
    assert_eq!(team.cluster.log(), heard);
    team.by(AGENT, &["case", "list"]).ok();
    team.by(SUPERVISOR, &["case", "list"]).ok();

    // An outage is no guess.
    let before = counted();
    team.cluster.down();
    guess(ADMIN).refused("offline");
    assert_eq!(counted(), before);
}

#[test]
fn a_change_of_role_passphrase_or_standing_holds_on_an_open_connection() {
    let (team, runtime) = (Team::new(&[]), Runtime::new().unwrap());
    let desk = runtime.block_on(workspaces::open(&team.desk(AGENT))).unwrap();
    assert_eq!(runtime.block_on(desk.people()).unwrap_err().code, Code::SignInRequired);
    let gil = runtime
        .block_on(counterfoil_app::people::sign_in(&desk, AGENT, Some(passphrase_of(AGENT).into())))
        .unwrap();
    let open = || {
        runtime.block_on(pasted::open_case(&gil, CUSTOMER, "hello")).map(drop).map_err(|it| it.code)
    };

    runtime
        .block_on(counterfoil_app::people::change_passphrase(
            &gil,
            passphrase_of(AGENT).into(),
            "another passphrase".into(),
        ))
        .unwrap();
    team.by(AGENT, &["case", "list"]).refused("wrong_passphrase");
    team.cluster.down();
    team.cluster.up();
    wait_until("the desk is back, with the new passphrase", || open().is_ok());

    team.by(ADMIN, &["people", "role", AGENT, "reviewer"]).ok();
    assert_eq!(open(), Err(Code::Forbidden));
    runtime.block_on(gil.cases.counts()).unwrap();
    team.by(ADMIN, &["people", "disable", AGENT]).ok();
    assert_eq!(runtime.block_on(gil.desk.people()).unwrap_err().code, Code::Forbidden);
    let sql =
        || team.cluster.psql(AGENT, "another passphrase", DATABASE, "TABLE counterfoil.cases");
    assert!(sql().unwrap_err().contains("not permitted to log in"));
    team.by(ADMIN, &["people", "enable", AGENT]).ok();
    sql().unwrap();
    assert_eq!(runtime.block_on(gil.cases.counts()).unwrap_err().code, Code::SignInRequired);
    let again = runtime
        .block_on(counterfoil_app::people::sign_in(&desk, AGENT, Some("another passphrase".into())))
        .unwrap();
    runtime.block_on(again.cases.counts()).unwrap();
}

#[test]
fn a_new_passphrase_ends_the_connections_that_the_old_one_opened() {
    let team = &Team::new(&[]);
    let waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    // An admin resets one, and a person changes their own.
    for (person, setter) in [(AGENT, ADMIN), (SUPERVISOR, SUPERVISOR)] {
        let cluster = &team.cluster;
        std::thread::scope(|scope| {
            let sleep = "SELECT pg_sleep(120)";
            let open =
                scope.spawn(|| cluster.psql(person, &passphrase_of(person), DATABASE, sleep));
            wait_until("the connection is open", || cluster.sql(waiting) == "1");
            let mut set = team.command(setter, &["people", "passphrase", person]);
            feed(&mut set, "another passphrase").ok();
            assert!(open.join().unwrap().unwrap_err().contains("terminating connection"));
        });
        cluster.psql(person, "another passphrase", DATABASE, "TABLE counterfoil.cases").unwrap();
    }
    let borrowed = format!("SELECT pg_has_role('{OWNER}', '{AGENT}', 'USAGE')");
    assert_eq!(team.cluster.sql(&borrowed), "f");
    let anothers = "SELECT counterfoil.end_connections('ada')";
    let refusal = team.cluster.psql(AGENT, "another passphrase", DATABASE, anothers).unwrap_err();
    assert!(refusal.contains("does not allow"), "{refusal}");
}

#[test]
fn a_desk_that_was_open_under_the_old_passphrase_asks_for_a_sign_in() {
    let (team, runtime) = (Team::new(&[]), Runtime::new().unwrap());
    let desk = runtime.block_on(workspaces::open(&team.desk(AGENT))).unwrap();
    let sign_in = |passphrase: &str| {
        runtime.block_on(counterfoil_app::people::sign_in(&desk, AGENT, Some(passphrase.into())))
    };
    let gil = sign_in(&passphrase_of(AGENT)).unwrap();
    feed(&mut team.command(ADMIN, &["people", "passphrase", AGENT]), "another passphrase").ok();
    wait_until("it is told to sign in", || {
        let opened = runtime.block_on(pasted::open_case(&gil, CUSTOMER, "hello")).map(drop);
        opened.unwrap_err().code == Code::SignInRequired
    });
    runtime.block_on(sign_in("another passphrase").unwrap().cases.counts()).unwrap();
}
