//! What the released version stored opens whole, and work goes on in it.

use std::path::PathBuf;

use counterfoil_domain::journal::FORMAT;
use counterfoil_practice::ledger::{Ledger, Server};
use counterfoil_tests::json::{each, items, text};
use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::*;
use counterfoil_tests::snapshot::{Snapshot, fixture};
use counterfoil_tests::team::*;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

fn released(name: &str) -> PathBuf {
    fixture("released-1").join(name)
}

/// An office with the fixtures' ledger, and as yet no workspace.
struct Shop {
    office: Office,
    ledger: Ledger,
    server: Server,
    /// What the released version showed.
    seen: Value,
    _runtime: Runtime,
}

impl Shop {
    fn new(part: &str) -> Self {
        let office = Office::with_claude(&[], [Response::answer("unresolved", THANKS)]);
        std::fs::remove_dir_all(office.home()).unwrap();
        std::fs::copy(released("ledger.db"), office.scratch("released.db")).unwrap();
        let (ledger, runtime) = (Ledger::open(&office.scratch("released.db")), Runtime::new());
        let (ledger, runtime) = (ledger.unwrap(), runtime.unwrap());
        let server = runtime.block_on(ledger.serve(0)).unwrap();
        let seen = std::fs::read(released("seen.json")).unwrap();
        let seen = serde_json::from_slice::<Value>(&seen).unwrap()[part].take();
        Self { office, ledger, server, seen, _runtime: runtime }
    }

    /// Copies a desk's folder, with this test's addresses in place of the recorded ones.
    fn furnish(&self, folder: &str) {
        Snapshot::of(&released(folder)).copy_to(&self.office.home());
        let settings = self.office.home().join("desk.toml");
        let recorded = std::fs::read_to_string(&settings).unwrap();
        let kept: Vec<_> = recorded.lines().filter(|line| !line.contains("base_url")).collect();
        let (stripe, model) = (self.server.url(), self.office.api.url());
        let addresses = format!("stripe_base_url = '{stripe}'\nmodel_base_url = '{model}'");
        std::fs::write(settings, format!("{}\n{addresses}\n", kept.join("\n"))).unwrap();
    }

    fn case(&self, name: &str) -> String {
        id(&self.seen["cases"][name])
    }

    fn write(&self, case: &str) -> Value {
        self.office.agent(&["write", "show", &id(&self.seen["cases"][case]["writes"][0])])
    }

    fn assert_people_and_settings_are_whole(&self) {
        assert_holds(&self.office.agent(&["people", "list"]), &self.seen["people"]);
        assert_holds(&self.office.agent(&["config", "show"]), &self.seen["settings"]);
    }

    fn assert_whole(&self) {
        let (office, cases) = (&self.office, self.seen["cases"].as_object().unwrap());
        self.assert_people_and_settings_are_whole();
        assert_eq!(items(&office.agent(&["case", "list"])).len(), cases.len());
        for seen in cases.values() {
            let mut shown = office.show(&id(seen));
            shown["payments"] = each(&shown["payments"], "id");
            shown["reply"] = shown["reply"]["text"].clone();
            shown["hashes"] = each(&office.journal(&id(seen)).into(), "hash");
            assert_holds(&shown, seen);
        }
        let found = office.agent(&["case", "list", "--search", "könnten"]);
        assert_eq!(each(&found, "id"), json!([self.case("followed_up")]));
        assert_eq!(office.agent(&["review", "report"])["refunded"][0]["amount"], 4900);
    }

    fn assert_work_goes_on(&self) {
        let office = &self.office;
        office.agent(&["write", "reconcile"]);
        assert_eq!(self.write("in_doubt")["state"], "confirmed");
        for case in ["half_approved", "waiting"] {
            // Whether the recorded approval still counts depends on today's date.
            for person in [SUPERVISOR, AGENT] {
                if self.write(case)["state"] == "proposed" {
                    office.approve(person, &id(&self.write(case))).ok();
                }
            }
            assert_eq!(self.write(case)["state"], "confirmed", "{case}");
        }
        let made = self.ledger.refunds().unwrap().into_iter().filter(|it| it.write.is_some());
        assert_eq!(made.count(), 4);

        assert!(office.run(&self.case("followed_up"))["reply"]["text"].is_string());
        // Claude's conversation goes on from the call that waited.
        office.set("model.driver", "claude");
        assert_eq!(office.run(&self.case("waiting"))["reply"]["text"], THANKS);
        assert!(office.api.requests()[0].body.to_string().contains("toolu_propose_refund"));
        office.agent(&["reply", "release", &self.case("linked")]);
        office.by(AGENT, &["case", "reopen", &self.case("erased")]).refused("wrong_state");
        office.by(ADMIN, &["erase", "tom.bradley@example.com", "--yes"]).ok();
        assert_eq!(office.agent(&["case", "list", "--search", "warehouse"]), json!([]));
        office.assert_replays();
    }
}

/// Later versions may add fields.
#[track_caller]
fn assert_holds(shown: &Value, seen: &Value) {
    match seen {
        Value::Object(fields) => fields.iter().for_each(|(key, it)| assert_holds(&shown[key], it)),
        Value::Array(list) if list.len() == items(shown).len() => {
            items(shown).iter().zip(list).for_each(|(shown, seen)| assert_holds(shown, seen));
        }
        _ => assert_eq!(shown, seen),
    }
}

#[test]
fn a_workspace_opens_whole_goes_on_and_is_stamped_for_the_released_version_to_refuse() {
    let shop = Shop::new("workspace");
    shop.furnish("workspace");
    shop.assert_whole();
    shop.assert_work_goes_on();

    let (office, backup) = (&shop.office, shop.office.path("backup.db"));
    office.by(ADMIN, &["backup", "--out", &backup]).ok();
    let stamps = |file: PathBuf| -> (u32, u32) {
        let sql = "SELECT user_version, max(format) FROM pragma_user_version, events";
        rusqlite::Connection::open(file).unwrap().query_one(sql, [], |it| it.try_into()).unwrap()
    };
    let copy = office.file("old.db", std::fs::read(released("backup.db")).unwrap());
    let (released_version, released_format) = stamps(copy.into());
    for (version, format) in [office.home().join("workspace.db"), backup.into()].map(stamps) {
        assert!(version > released_version && format > released_format && format == FORMAT);
    }
}

#[test]
fn a_backup_is_restored_whole_and_is_itself_unchanged() {
    let shop = Shop::new("workspace");
    shop.furnish("workspace");
    let (office, bytes) = (&shop.office, std::fs::read(released("backup.db")).unwrap());
    std::fs::remove_file(office.home().join("workspace.db")).unwrap();
    let backup = office.file("backup.db", &bytes);
    office.by(ADMIN, &["restore", &backup]).ok();
    assert_eq!(std::fs::read(backup).unwrap(), bytes);

    shop.assert_people_and_settings_are_whole();
    for seen in shop.seen["cases"].as_object().unwrap().values() {
        let hashes = each(&office.journal(&id(seen)).into(), "hash");
        assert!(items(&hashes).starts_with(items(&seen["hashes"])), "{}", id(seen));
    }
    let states = ["refunded", "in_doubt", "waiting"].map(|case| shop.write(case)["state"].clone());
    assert_eq!(states, ["confirmed", "confirmed", "withdrawn"]);
    office.agent(&["reply", "release", &shop.case("linked")]);
    office.assert_replays();
}

#[test]
fn a_bundle_verifies_and_opens_and_its_decisions_are_not_made_again() {
    let (shop, bundle) = (Shop::new("workspace"), released("bundle.jsonl"));
    let review = |args: &[&str]| {
        shop.office.agent(&[&["review"], args, &[bundle.to_str().unwrap()]].concat())
    };
    let cases = shop.seen["cases"].as_object().unwrap();
    assert_holds(&review(&["verify"]), &json!({ "cases": cases.len(), "erased_cases": 1 }));
    let replayed = review(&["replay"]);
    assert_holds(&replayed, &json!({ "decisions": 0, "mismatches": 0, "differences": [] }));
    assert!(replayed["rules_changed"].as_u64() > Some(50), "{replayed:#}");
    for seen in cases.values() {
        let last = items(&seen["hashes"]).len().to_string();
        let standing = review(&["show", &id(seen), "--at", &last, "--bundle"]);
        assert_holds(&standing["case"]["writes"], &seen["writes"]);
        assert_eq!(text(&standing["case"]["email"]), text(&seen["email"]));
        assert!(!items(&review(&["show", &id(seen), "--bundle"])["steps"]).is_empty());
    }
}

#[test]
fn a_team_says_to_upgrade_and_then_opens_whole_and_goes_on() {
    let (shop, cluster) = (Shop::new("team"), Cluster::start());
    cluster.load(&released("team.sql"));
    shop.furnish("team-desk");
    let (office, file) = (&shop.office, shop.office.home().join("team.toml"));
    let recorded = std::fs::read_to_string(&file).unwrap();
    let port = recorded.lines().find(|line| line.starts_with("port")).unwrap();
    std::fs::write(&file, recorded.replace(port, &format!("port = {}", cluster.port))).unwrap();
    let refusal = office.by(AGENT, &["case", "list"]).refused("older_format");
    assert!(refusal.contains("counterfoil team upgrade --url postgres://OWNER@127.0.0.1"));

    let upgrade = |url: &str| office.by(ADMIN, &["team", "upgrade", "--url", url]);
    let agents = cluster.url().replace("//", "//gil:the%20passphrase%20of%20gil@");
    assert!(upgrade(&agents).refused("forbidden").contains(OWNER));
    cluster.sql("CREATE INDEX erasures ON counterfoil.events (seq)");
    upgrade(&cluster.owners_url()).refused("storage");
    office.by(AGENT, &["case", "list"]).refused("older_format");
    cluster.sql("DROP INDEX counterfoil.erasures");

    assert_holds(&upgrade(&cluster.owners_url()).ok(), &json!({ "from": 1, "to": 5 }));
    let as_superuser = cluster.url().replace("//", "//postgres@");
    assert_holds(&upgrade(&as_superuser).ok(), &json!({ "from": 5, "to": 5 }));
    shop.assert_whole();
    shop.assert_work_goes_on();
    office.add_person("new", "agent");

    cluster.add_database("fresh");
    let (url, home) = (cluster.owners_url().replace(DATABASE, "fresh"), office.path("fresh"));
    office.by(ADMIN, &["team", "create", "--url", &url, "--admin", ADMIN, "--home", &home]).ok();
    assert_eq!(cluster.schema(DATABASE), cluster.schema("fresh"));
}
