//! Against a real gnome-keyring, on a session bus of the test's own.
#![cfg(target_os = "linux")]

use std::process::Command;

use counterfoil_app::{Mode, workspaces};
use counterfoil_tests::bus::Bus;
use counterfoil_tests::json::each;
use counterfoil_tests::messages_api::{MessagesApi, Response};
use counterfoil_tests::office::*;
use counterfoil_tests::team::{Cluster, Team};
use serde_json::json;

const STRIPE_KEY: &str = "sk_test_51OnlyInTheKeyring";
const ANTHROPIC_KEY: &str = "sk-ant-api03-OnlyInTheKeyring";

struct Keyring(Bus);

impl Keyring {
    fn start() -> Self {
        let mut bus = Bus::start();
        bus.start_keyring();
        Self(bus)
    }

    fn run(&self, office: &Office, person: &str, args: &[&str], input: &str) -> Ran {
        feed(keyless(office, person, args).env("DBUS_SESSION_BUS_ADDRESS", &self.0.address), input)
    }
}

fn keyless(office: &Office, person: &str, args: &[&str]) -> Command {
    let mut command = office.command(person, args);
    command.env_remove("COUNTERFOIL_STRIPE_KEY").env_remove("COUNTERFOIL_ANTHROPIC_KEY");
    command
}

#[test]
fn a_stored_key_serves_another_process_and_is_in_no_file_and_no_output() {
    let script = [Response::lookup(), Response::answer("unresolved", "Thank you.")];
    let office = Office::with_api(
        &duplicate(4900),
        MessagesApi::scripted(script).accept_only(ANTHROPIC_KEY),
    );
    let (keyring, case) = (Keyring::start(), office.open_case());
    let run = |person, args: &[&str], input: &str| {
        let ran = keyring.run(&office, person, args, input);
        assert!(!format!("{ran:?}").contains("OnlyInTheKeyring"), "{ran:?}");
        ran
    };
    assert!(
        run(AGENT, &["case", "run", &case], "")
            .refused("key_missing")
            .contains("secret set stripe")
    );
    run(AGENT, &["secret", "set", "stripe"], STRIPE_KEY).refused("forbidden");
    assert_eq!(
        run(ADMIN, &["secret", "set", "stripe"], "pk_test_OnlyInTheKeyring").status,
        Some(1)
    );
    run(ADMIN, &["secret", "set", "stripe"], &format!(" {STRIPE_KEY}\r\n")).ok();
    run(ADMIN, &["secret", "set", "anthropic"], ANTHROPIC_KEY).ok();
    assert_eq!(run(AGENT, &["secret", "status"], "").ok()[1]["source"], "keyring");

    assert_eq!(
        run(AGENT, &["case", "run", &case], "").ok()["payments"].as_array().unwrap().len(),
        2
    );
    office.api.assert_played_out();
    run(AGENT, &["doctor"], "");
    run(AGENT, &["config", "show"], "").ok();
    assert!(office.files_holding("OnlyInTheKeyring").is_empty());
    assert!(office.files_holding("_secret_").is_empty());

    run(ADMIN, &["secret", "remove", "stripe"], "").ok();
    let statuses = run(AGENT, &["secret", "status"], "").ok();
    assert_eq!([&statuses[0]["source"], &statuses[1]["source"]], ["keyring", "missing"]);

    keyring.0.lock_keyring();
    assert!(
        run(ADMIN, &["secret", "set", "stripe"], STRIPE_KEY)
            .refused("keyring_unavailable")
            .contains("locked")
    );
}

#[test]
fn a_desk_signs_every_bundle_with_one_key_from_its_keyring() {
    let office = Office::new(&[]);
    let (keyring, case) = (Keyring::start(), office.open_case());
    let signers = std::thread::scope(|scope| {
        let export = |name: &str| {
            let out = office.path(name);
            let exported =
                keyring.run(&office, AGENT, &["review", "export", &case, "--out", &out], "");
            let signer = exported.ok()["signer"].as_str().unwrap().to_owned();
            assert_eq!(
                office.agent(&["review", "verify", &out, "--signer", &signer])["signed"],
                true
            );
            signer
        };
        ["one", "other"].map(|name| scope.spawn(move || export(name))).map(|it| it.join().unwrap())
    });
    let printed = keyring.run(&office, SUPERVISOR, &["review", "fingerprint"], "").ok();
    assert_eq!(signers, [printed["fingerprint"].as_str().unwrap(); 2]);
    office.by(AGENT, &["review", "fingerprint"]).refused("keyring_unavailable");
}

#[test]
fn without_a_keyring_the_remedy_is_named_and_no_file_takes_its_place() {
    let office = Office::new(&[]);
    let message = feed(&mut keyless(&office, ADMIN, &["secret", "set", "stripe"]), STRIPE_KEY)
        .refused("keyring_unavailable");
    assert!(message.contains("gnome-keyring") && message.contains("COUNTERFOIL_STRIPE_KEY"));
    assert!(office.files_holding(STRIPE_KEY).is_empty());
}

#[test]
fn no_other_variable_supplies_a_key() {
    let office = Office::new(&duplicate(4900));
    let mut run = keyless(&office, AGENT, &["case", "run", &office.open_case()]);
    run.envs(["STRIPE_API_KEY", "STRIPE_SECRET_KEY", "STRIPE_KEY"].map(|name| (name, STRIPE_KEY)));
    feed(&mut run, "").refused("keyring_unavailable");
    assert_eq!(office.ledger.requests(), []);
}

#[test]
fn a_desk_knows_its_mode_without_asking_the_keyring() {
    let (office, keyring) = (Office::new(&[]), Keyring::start());
    let remembered = || std::fs::read_to_string(office.home().join("mode.toml")).unwrap();
    keyring.run(&office, ADMIN, &["secret", "set", "stripe"], STRIPE_KEY).ok();
    assert_eq!(remembered(), "mode = \"test\"\n");
    std::fs::remove_file(office.home().join("mode.toml")).unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let desk = runtime.block_on(workspaces::open(&office.home())).unwrap();
    assert_eq!(desk.keys.mode(), Mode::Unread);
    keyring.run(&office, AGENT, &["case", "refresh", &office.open_case()], "").ok();
    keyring.0.lock_keyring();
    assert_eq!(desk.keys.mode(), Mode::Test);
    assert!(office.files_holding(STRIPE_KEY).is_empty());
}

#[test]
fn two_desks_under_one_account_have_their_own_keys_and_an_older_one_is_still_found() {
    let (team, keyring) = (Team::unmade(Cluster::start(), &[]), Keyring::start());
    // A workspace's own entry, which is where the first release kept every desk's key.
    let at_first_desk =
        |args: &[&str], input: &str| keyring.run(&team.office, ADMIN, args, input).ok();
    at_first_desk(&["secret", "set", "stripe"], STRIPE_KEY);
    at_first_desk(&["team", "move", "--url", &team.cluster.owners_url()], "");
    let passphrase = passphrase_of(AGENT);
    at_first_desk(&["people", "passphrase", AGENT], &passphrase);
    team.join(AGENT);
    let at_second_desk = |args: &[&str], input| {
        let mut command = keyless(&team.office, AGENT, args);
        command.env("COUNTERFOIL_HOME", team.desk(AGENT));
        feed(command.env("DBUS_SESSION_BUS_ADDRESS", &keyring.0.address), input).ok()
    };
    let sources = || {
        let status = ["secret", "status"];
        [at_first_desk(&status, ""), at_second_desk(&status, "")].map(|it| each(&it, "source"))
    };
    at_second_desk(&["secret", "set", "anthropic"], ANTHROPIC_KEY);
    assert_eq!(sources(), [json!(["missing", "keyring"]), json!(["keyring", "missing"])]);
    at_second_desk(&["secret", "remove"], "");
    assert_eq!(sources(), [json!(["missing", "keyring"]), json!(["missing", "missing"])]);
    at_first_desk(&["secret", "set", "stripe"], "sk_test_Another");
    at_first_desk(&["secret", "remove"], "");
    assert_eq!(sources()[0], json!(["missing", "missing"]));
}
