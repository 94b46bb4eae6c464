use counterfoil_app::workspaces;
use counterfoil_domain::workspace::{Role, Workspace, WorkspaceEvent, WorkspaceKind};
use counterfoil_facts::time::DAY;
use counterfoil_facts::{Code, Time};
use counterfoil_tests::office::*;

fn list_with(office: &Office, person: &str, passphrase: &str) -> Ran {
    feed(office.command(person, &["case", "list"]).env("COUNTERFOIL_PASSPHRASE", passphrase), "")
}

fn workspace_events(office: &Office) -> Vec<String> {
    let db = office.database();
    let mut events = db
        .prepare("SELECT actor || ' ' || kind FROM events WHERE stream = 'workspace' ORDER BY seq")
        .unwrap();
    events.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn passphrases_are_kept_only_as_argon2id_hashes() {
    let office = Office::new(&[]);
    office.add_person(REVIEWER, "reviewer");
    office.by(REVIEWER, &["case", "list"]).ok();
    list_with(&office, REVIEWER, "a guess").refused("wrong_passphrase");
    assert!(office.files_holding(&passphrase_of(REVIEWER)).is_empty());
    // The three who come with an office have cheaper hashes.
    let of = "SELECT hash FROM credentials WHERE person = ?";
    let hash: String = office.database().query_one(of, [REVIEWER], |row| row.get(0)).unwrap();
    assert!(hash.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"), "{hash}");
    feed(&mut office.command(ADMIN, &["people", "add", "ann", "--role", "agent"]), "short\n")
        .refused("invalid_input");
    feed(office.command(AGENT, &["case", "list"]).env_remove("COUNTERFOIL_PASSPHRASE"), "")
        .refused("sign_in_required");
}

#[test]
fn wrong_passphrases_are_recorded_and_slowed_until_an_admin_resets() {
    let office = Office::new(&[]);
    let mut wrong = 0;
    wait_until("guessing is slowed", || {
        let ran = list_with(&office, AGENT, "a guess");
        let slowed = ran.stdout.contains("too_many_attempts");
        if !slowed {
            ran.refused("wrong_passphrase");
            wrong += 1;
        }
        slowed
    });
    assert!(wrong >= 3);
    assert_eq!(
        workspace_events(&office).iter().filter(|it| it.ends_with("wrong_passphrase")).count(),
        wrong
    );
    office.by(SUPERVISOR, &["case", "list"]).ok();

    feed(&mut office.command(SUPERVISOR, &["people", "passphrase", AGENT]), "a new passphrase\n")
        .refused("forbidden");
    feed(&mut office.command(ADMIN, &["people", "passphrase", AGENT]), "a new passphrase\n").ok();
    list_with(&office, "GIL", "a new passphrase").ok();
    office.by(AGENT, &["case", "list"]).refused("wrong_passphrase");
}

#[test]
fn only_an_admin_changes_people_and_every_change_is_journaled() {
    let office = Office::new(&[]);
    feed(
        &mut office.command(SUPERVISOR, &["people", "add", "eve", "--role", "admin"]),
        "a passphrase\n",
    )
    .refused("forbidden");
    feed(
        &mut office.command(ADMIN, &["people", "add", "GIL", "--role", "admin"]),
        "a passphrase\n",
    )
    .refused("already_exists");
    office.by(AGENT, &["people", "role", AGENT, "admin"]).refused("forbidden");
    office.by(ADMIN, &["people", "disable", ADMIN]).refused("wrong_state");
    office.by(ADMIN, &["people", "disable", AGENT]).ok();
    office.by(AGENT, &["case", "list"]).refused("forbidden");
    office.by(ADMIN, &["people", "enable", AGENT]).ok();
    office.set("policy.agent_limit.usd", "50");
    let expected =
        ["person_disabled", "person_enabled", "setting_set"].map(|it| format!("person:ada {it}"));
    assert!(workspace_events(&office).ends_with(&expected));
}

#[test]
fn a_reviewer_reads_and_changes_nothing() {
    let office = Office::new(&duplicate(4900));
    office.add_person(REVIEWER, "reviewer");
    let case = office.open_case();
    let before = office.journal(&case);
    office.by(REVIEWER, &["case", "show", &case]).ok();
    for args in [
        &["case", "open", "--email", CUSTOMER, "--message", "Hi"][..],
        &["case", "run", &case],
        &["case", "say", &case, "--message", "Hi"],
        &["case", "refresh", &case],
        &["case", "close", &case],
        &["case", "link", &case, FIRST],
        &["write", "propose", &case, SECOND, "--why", "x"],
        &["write", "reconcile"],
        &["reply", "release", &case],
    ] {
        office.by(REVIEWER, args).refused("forbidden");
    }
    assert_eq!((office.journal(&case), office.ledger.requests()), (before, vec![]));
}

#[test]
fn a_session_ends_with_a_disabling_and_cannot_change_its_passphrase_by_itself() {
    let (office, runtime) = (Office::new(&[]), tokio::runtime::Runtime::new().unwrap());
    let (case, desk) =
        (office.open_case(), runtime.block_on(workspaces::open(&office.home())).unwrap());
    let sign_in = |name| {
        runtime.block_on(counterfoil_app::people::sign_in(
            &desk,
            name,
            Some(passphrase_of(name).into()),
        ))
    };
    let gil = sign_in(AGENT).unwrap();
    office.by(ADMIN, &["people", "disable", AGENT]).ok();
    office.by(ADMIN, &["people", "enable", AGENT]).ok();
    let (case, ada) = (case.as_str().into(), sign_in(ADMIN).unwrap());
    let refusals = runtime.block_on(async {
        [
            gil.seat.person().await.map(drop),
            gil.cases.view(&case).await.map(drop),
            gil.handling.note(&case, "Still here").await,
            counterfoil_app::people::set_passphrase(&ada, "ADA", "a new passphrase".into()).await,
        ]
    });
    assert_eq!(refusals.map(|it| it.unwrap_err().code), [Code::SignInRequired; 4]);
    runtime.block_on(sign_in(AGENT).unwrap().handling.note(&case, "Back")).unwrap();

    let guess = runtime.block_on(counterfoil_app::people::change_passphrase(
        &ada,
        "a guess".into(),
        "a new passphrase".into(),
    ));
    assert_eq!(guess.unwrap_err().code, Code::WrongPassphrase);
    feed(&mut office.command(ADMIN, &["people", "passphrase", "Ada"]), "a new passphrase\n").ok();
    list_with(&office, ADMIN, "a new passphrase").ok();
}

#[test]
fn a_new_passphrase_ends_every_session_but_the_one_that_chose_it() {
    use counterfoil_app::people::{change_passphrase, sign_in};
    let (office, runtime) = (Office::new(&[]), tokio::runtime::Runtime::new().unwrap());
    let desk = runtime.block_on(workspaces::open(&office.home())).unwrap();
    let old = || passphrase_of(AGENT).into();
    let [own, other] =
        [(); 2].map(|()| runtime.block_on(sign_in(&desk, AGENT, Some(old()))).unwrap());
    let works = |session: &counterfoil_app::Session| {
        runtime.block_on(session.cases.counts()).map(drop).map_err(|error| error.code)
    };
    runtime.block_on(change_passphrase(&own, old(), "a new passphrase".into())).unwrap();
    assert_eq!([works(&own), works(&other)], [Ok(()), Err(Code::SignInRequired)]);
    feed(&mut office.command(ADMIN, &["people", "passphrase", AGENT]), "a third passphrase").ok();
    assert_eq!(works(&own), Err(Code::SignInRequired));
}

#[test]
fn wrong_passphrases_under_a_fast_clock_lock_nobody_out_once_it_is_right() {
    let (mut workspace, now) =
        (Workspace::new("w".into(), WorkspaceKind::Live), Time::from_seconds(1 << 30));
    workspace.apply(now, &workspace.add_person(ADMIN, Role::Admin).unwrap()).unwrap();
    let mut guess_at = |at| {
        workspace.apply(at, &WorkspaceEvent::WrongPassphrase { person: ADMIN.into() }).unwrap();
        workspace.person(ADMIN).unwrap().may_try_passphrase(now).is_ok()
    };
    assert_eq!([(); 4].map(|()| guess_at(now.plus(400 * DAY))), [true; 4]);
    assert!(!guess_at(now));
}

#[test]
fn an_empty_limit_is_removed() {
    let office = Office::new(&[]);
    office.set("policy.agent_limit.gbp", "");
    let shown = office.agent(&["config", "show"]);
    assert!(
        shown.get("policy.agent_limit.gbp").is_none()
            && shown["policy.agent_limit.usd"] == "100.00"
    );
}
