//! What a login can do with psql. Each refused append is well formed but for its one fault.

use counterfoil_domain::events::{DeliveryStep, Event, WriteStep};
use counterfoil_domain::workspace::WorkspaceEvent;
use counterfoil_tests::json::kinds;
use counterfoil_tests::office::*;
use counterfoil_tests::team::*;
use serde_json::{Value, json};

use crate::rows::{altered, append, approval, change, step, typed_change};

#[track_caller]
fn refused(outcome: Result<String, String>, words: &str) {
    assert!(outcome.as_ref().is_err_and(|said| said.contains(words)), "{words}: {outcome:?}");
}

fn note() -> Value {
    json!({ "kind": "noted", "text": "hello" })
}

#[test]
fn no_login_changes_a_table_or_calls_an_inner_function() {
    let team = Team::new(&duplicate(4900));
    team.add_person(REVIEWER, "reviewer").ok();
    team.proposal();
    let tables = team.cluster.sql(
        "SELECT DISTINCT ON (table_name) table_name, column_name FROM information_schema.columns
         WHERE table_schema = 'counterfoil' AND is_identity = 'NO'",
    );
    assert!(tables.lines().count() >= 12);
    for (table, column) in tables.lines().filter_map(|line| line.split_once('|')) {
        let table = format!("counterfoil.{table}");
        // Each failure is caught, so that one connection tries them all.
        let tries = format!(
            "DO $$ DECLARE it text; BEGIN FOREACH it IN ARRAY ARRAY[
                'UPDATE {table} SET {column} = NULL', 'DELETE FROM {table}', 'TRUNCATE {table}',
                'INSERT INTO {table} DEFAULT VALUES', 'DROP TABLE {table}',
                'ALTER TABLE {table} ADD x int', 'CREATE TABLE counterfoil.x ()']
             LOOP BEGIN EXECUTE it; RAISE 'allowed: %', it;
                  EXCEPTION WHEN insufficient_privilege THEN NULL; END; END LOOP; END $$"
        );
        for person in [AGENT, REVIEWER, ADMIN] {
            team.psql(person, &tries).unwrap();
        }
    }
    let callable = "SELECT string_agg(proname, ' ' ORDER BY proname) FROM pg_proc
        WHERE pronamespace = 'counterfoil'::regnamespace AND has_function_privilege(oid, 'EXECUTE')";
    let expected = "append end_connections end_lease holders passphrase_hashes renew_leases \
                    set_mark take_lease";
    assert_eq!(team.psql(AGENT, callable).unwrap(), expected);
    let unpinned = "SELECT count(*) FROM pg_proc WHERE pronamespace = 'counterfoil'::regnamespace
        AND prosecdef AND proconfig IS DISTINCT FROM '{\"search_path=pg_catalog, pg_temp\"}'";
    assert_eq!(team.cluster.sql(unpinned), "0");
    for sql in [
        "SET ROLE sue",
        "SET SESSION AUTHORIZATION sue",
        "ALTER ROLE sue PASSWORD 'mine'",
        "CREATE ROLE more",
        "TABLE counterfoil.credentials",
    ] {
        assert!(team.psql(AGENT, sql).is_err(), "{sql}");
    }
    assert_eq!(
        team.psql(AGENT, "SELECT person FROM counterfoil.passphrase_hashes()").unwrap(),
        AGENT
    );
}

#[test]
fn an_agent_appends_only_an_agents_events_under_their_own_name() {
    let team = &Team::new(&duplicate(48_000));
    let (case, write) = team.proposal();
    let as_gil = |stream: &str, actor: &str, event: &Value| {
        append(team, AGENT, &change(team, stream, actor, event))
    };
    as_gil(&case, "person:gil", &note()).unwrap();
    for actor in ["person:sue", "host"] {
        refused(as_gil(&case, actor, &note()), "gil cannot record noted");
        refused(as_gil(&case, actor, &approval(&write, "d")), "gil cannot record write.approved");
    }
    for event in [
        json!({ "kind": "budget_extended" }),
        json!({ "kind": "erased" }),
        json!({ "kind": "reviewed" }),
        step(&write, json!({ "kind": "taken_over", "desk": "d" })),
        step(&write, json!({ "kind": "abandoned", "why": "" })),
    ] {
        refused(as_gil(&case, "person:gil", &event), "gil's role is agent");
    }
    refused(as_gil(&case, "person:gil", &json!({ "kind": "promoted" })), "Nobody may append");
    refused(
        as_gil(&case, "person:gil", &step(&write, json!({ "kind": "prepared" }))),
        "Only an approval",
    );
    refused(as_gil(&case, "host", &step(&write, json!({ "kind": "submitted" }))), "take that step");
    for event in [
        json!({ "kind": "role_changed", "person": AGENT, "role": "admin" }),
        json!({ "kind": "person_added", "person": "eve", "role": "supervisor" }),
        json!({ "kind": "person_disabled", "person": SUPERVISOR }),
        json!({ "kind": "deputy_named", "person": AGENT }),
        json!({ "kind": "passphrase_set", "person": SUPERVISOR }),
        json!({ "kind": "setting_set", "setting": { "solo": true } }),
        json!({ "kind": "account_bound", "account": { "id": null, "live": true, "payment": null } }),
        json!({ "kind": "restored", "cases": [] }),
    ] {
        refused(as_gil("workspace", "person:gil", &event), "gil's role is agent");
    }
    let mut erasing = change(team, &case, "person:gil", &note());
    erasing["case"]["erases"] = true.into();
    refused(append(team, AGENT, &erasing), "does not allow erasure");

    // Two approvals and a `prepared` of their own are rows that every desk sees through.
    for event in
        [approval(&write, "d"), approval(&write, "d"), step(&write, json!({ "kind": "prepared" }))]
    {
        as_gil(&case, "person:gil", &event).unwrap();
    }
    assert_eq!(team.by(SUPERVISOR, &["write", "take-over", &write]).ok()["needs"][0], "supervisor");
    assert_eq!(team.office.posts(), []);
    let logins = "SELECT DISTINCT login FROM counterfoil.events WHERE kind = 'write.approved'";
    assert_eq!(team.cluster.sql(logins), AGENT);
}

#[test]
fn a_service_records_no_decision_and_a_reviewer_leaves_no_mark() {
    let team = &Team::new(&duplicate(4900));
    team.add_person("bot", "service").ok();
    team.add_person(REVIEWER, "reviewer").ok();
    let (case, write) = team.proposal();
    let as_bot =
        |actor: &str, event: &Value| append(team, "bot", &change(team, &case, actor, event));
    for event in [
        approval(&write, "d"),
        step(&write, json!({ "kind": "prepared" })),
        step(&write, json!({ "kind": "submitted" })),
        step(&write, json!({ "kind": "rejected", "why": "" })),
        json!({ "kind": "reply_released" }),
        json!({ "kind": "delivery_queued" }),
        json!({ "kind": "delivery", "delivery": "d", "step": { "kind": "settled" } }),
        json!({ "kind": "readdressed" }),
        json!({ "kind": "budget_extended" }),
    ] {
        for actor in ["person:bot", "host"] {
            refused(as_bot(actor, &event), "bot's role is service");
        }
    }
    as_bot("person:bot", &json!({ "kind": "left_to_worker" })).unwrap();

    let mark = "SELECT counterfoil.set_mark('a', '1')";
    team.psql("bot", mark).unwrap();
    refused(team.psql(REVIEWER, mark), "rex's role is reviewer");
}

#[test]
fn an_approval_cannot_be_dated_to_other_roles_than_the_present_ones() {
    let team = &Team::new(&duplicate(48_000));
    let (case, write) = team.proposal();
    let as_gil = |event: &Value| append(team, AGENT, &change(team, &case, "person:gil", event));
    team.by(ADMIN, &["people", "role", SUPERVISOR, "admin"]).ok();
    refused(as_gil(&approval(&write, "d")), "roles of that moment");

    let present = "SELECT max(seq) FROM counterfoil.events WHERE stream = 'workspace'";
    let present: u64 = team.cluster.sql(present).parse().unwrap();
    let terms = |seq: Option<u64>| json!({ "kind": "terms_applied", "workspace_seq": seq });
    for seq in [None, Some(present + 1)] {
        as_gil(&terms(seq)).unwrap();
        refused(as_gil(&approval(&write, "d")), "roles of that moment");
    }
    as_gil(&terms(Some(present))).unwrap();
    as_gil(&approval(&write, "d")).unwrap();
}

#[test]
fn a_record_is_what_it_says_it_is() {
    let team = &Team::new(&duplicate(48_000));
    let (case, write) = team.proposal();
    let noting = change(team, &case, "person:gil", &note());
    let with = |field, value| append(team, AGENT, &altered(team, noting.clone(), field, value));
    let extended = r#"{"kind":"budget_extended","text":""}"#;
    refused(with("permanent", extended.into()), "not of the kind");
    refused(
        with("permanent", extended.replace('{', r#"{"kind":"noted","#).into()),
        "not of the kind",
    );
    refused(with("erasable", r#"{"/kind":"budget_extended"}"#.into()), "overwrites");
    refused(with("erasable", r#"{"":{"kind":"budget_extended"}}"#.into()), "overwrites");
    refused(with("actor", "person:gil ".into()), "cannot record");
    let now = noting["records"][0]["at"].as_i64().unwrap();
    for at in [now - 3_600_000, now + 3_600_000] {
        refused(with("at", at.into()), "time is not the database's");
    }
    let mut unchained = noting.clone();
    unchained["records"][0]["hash"] = "0".repeat(64).into();
    refused(append(team, AGENT, &unchained), "does not continue its chain");
    let stale =
        format!("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT counterfoil.append($j${noting}$j$)");
    refused(team.psql(AGENT, &stale), "READ COMMITTED");

    let other = team.open_case();
    let mut elsewhere = change(team, &other, "person:gil", &note());
    elsewhere["case"]["row"] = noting["case"]["row"].clone();
    refused(append(team, AGENT, &elsewhere), "its own case only");
    let rejection = step(&write, json!({ "kind": "rejected", "why": "" }));
    refused(append(team, AGENT, &change(team, &other, "person:gil", &rejection)), "has no write");
    let mut blind = change(team, &other, "person:gil", &note());
    blind["case"]["revisions"] = 0.into();
    refused(append(team, AGENT, &blind), "Someone else changed this");
    let small_print = json!({ "kind": "write_proposed", "proposal": {
        "id": "wr_x", "money": { "amount": 1, "currency": "usd" },
        "action": { "kind": "refund", "payment": FIRST, "amount": 48_000 },
    }});
    refused(
        append(team, AGENT, &change(team, &other, "host", &small_print)),
        "amount that it shows",
    );

    let mut leaving = change(team, &case, "person:gil", &note());
    leaving["case"]["keys"] = json!([]);
    leaving["case"]["writes"] = json!({ write.clone(): { "state": "rejected" } });
    let indexes = "SELECT (SELECT array_agg(key ORDER BY key) FROM counterfoil.customer_keys),
                          (SELECT json FROM counterfoil.writes)";
    let before = team.cluster.sql(indexes);
    append(team, AGENT, &leaving).unwrap();
    assert_eq!(team.cluster.sql(indexes), before);
    team.by(AGENT, &["doctor"]).ok();
}

#[test]
fn a_reviewer_only_reads_and_reviews_and_only_an_admin_erases() {
    let team = &Team::new(&duplicate(4900));
    team.add_person(REVIEWER, "reviewer").ok();
    let (case, write) = team.proposal();
    for (actor, event) in [
        ("person:rex", note()),
        ("person:rex", approval(&write, "d")),
        ("host", json!({ "kind": "run_paused" })),
    ] {
        refused(
            append(team, REVIEWER, &change(team, &case, actor, &event)),
            "rex's role is reviewer",
        );
    }
    refused(
        team.psql(REVIEWER, "SELECT counterfoil.take_lease('a', 'b')"),
        "rex's role is reviewer",
    );

    let mut erasing = change(team, &case, "person:ada", &json!({ "kind": "erased" }));
    erasing["case"]["erases"] = true.into();
    refused(append(team, ADMIN, &erasing), "while a write is open");
    team.by(AGENT, &["write", "reject", &write, "--why", "no"]).ok();
    team.by(ADMIN, &["erase", CUSTOMER, "--yes"]).ok();
    for table in ["events", "cases", "case_search", "customer_keys", "writes"] {
        let rows = team.psql(REVIEWER, &format!("TABLE counterfoil.{table}")).unwrap();
        assert!(!rows.is_empty() && !rows.contains(CUSTOMER), "{table}");
    }
    team.by(AGENT, &["case", "show", &case]).ok();

    let by_rex = |stream: &str, event: Value| change(team, stream, "person:rex", &event);
    for (stream, unreadable) in [
        (&*case, json!({ "kind": "reviewed", "score": 300, "comment": null })),
        ("workspace", json!({ "kind": "passphrase_set", "person": REVIEWER, "more": [[]] })),
    ] {
        refused(append(team, REVIEWER, &by_rex(stream, unreadable)), "That is no");
    }
    let words = "\"Well\" done\\\n".to_owned();
    let typed = |event: Event| typed_change(team, &case, "person:rex", event);
    append(team, REVIEWER, &typed(Event::StepCommented { seq: 1, text: words.clone() })).unwrap();
    let mut review = typed(Event::Reviewed { score: 4, comment: Some(words) });
    review["case"]["summary"] = "{}".into();
    review["case"]["heard"] = 7.into();
    append(team, REVIEWER, &review).unwrap();
    assert_eq!(team.cluster.sql("SELECT summary, heard = 7 FROM counterfoil.cases"), "{}|f");
    team.by(AGENT, &["case", "show", &case]).ok();
}

#[test]
fn the_database_has_a_rule_for_every_kind_of_event() {
    let prefixed = |prefix: &str, kinds: Vec<String>| -> Vec<String> {
        kinds.iter().map(|kind| format!("{prefix}{kind}")).collect()
    };
    let mut missing = [
        prefixed("case ", kinds::<Event>()),
        prefixed("case write.", kinds::<WriteStep>()),
        prefixed("case delivery.", kinds::<DeliveryStep>()),
        prefixed("workspace ", kinds::<WorkspaceEvent>()),
    ]
    .concat();
    let listed = Team::new(&[]).cluster.sql("SELECT scope || ' ' || kind FROM counterfoil.kinds");
    missing.retain(|kind| !listed.lines().any(|line| line == kind));
    let never_in_a_team = [
        "created",
        "wrong_passphrase",
        "signed_in",
        "setting_changed",
        "desk_setting_changed",
        "key_stored",
        "key_removed",
    ];
    let expected = never_in_a_team.map(|kind| format!("workspace {kind}"));
    let listed_by_step = ["case write", "case delivery"];
    missing.retain(|kind| !listed_by_step.contains(&kind.as_str()));
    assert_eq!(missing, expected, "see kinds.sql");
}
