//! Replies in the customer's language and the team's own voice.

use counterfoil_facts::money::Currency;
use counterfoil_practice::ledger::Fault;
use counterfoil_tests::crowd::{address, charged_twice};
use counterfoil_tests::json::{items, text};
use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::*;
use serde_json::{Value, json};

const GERMAN: &str =
    "Guten Tag, mir wurde der Betrag doppelt abgebucht.\n\nViele Grüße\nLena Fischer";

/// A case whose duplicate has been refunded, and whose draft is ready.
fn refunded(office: &Office, customer: usize, message: &str) -> String {
    office.ledger.add(&charged_twice(customer, 4900, Currency::EUR)).unwrap();
    let case = office.open_case_for(&address(customer), message);
    office.approve(AGENT, &id(&office.run(&case)["writes"][0])).ok();
    office.run(&case);
    case
}

#[track_caller]
fn passing(case: &Value) -> &str {
    assert_eq!(case["reply"]["verdict"], "pass", "{:#}", case["reply"]);
    text(&case["reply"]["text"])
}

#[test]
fn a_draft_answers_first_in_the_customers_language_and_keeps_ids_to_one_line() {
    let office = Office::new(&[]);
    let case = refunded(&office, 0, GERMAN);
    let shown = office.show(&case);
    assert_eq!(shown["language"], "de");
    let draft = passing(&shown);
    assert!(
        draft.starts_with("Guten Tag, Lena Fischer!\n\nDer Betrag wurde Ihnen doppelt"),
        "{draft}"
    );
    assert!(draft.contains("49,00\u{a0}€") && draft.contains("Bestellung order-0"), "{draft}");
    let with_ids: Vec<_> = draft.lines().filter(|line| line.contains('_')).collect();
    assert!(matches!(with_ids[..], [line] if line.starts_with("Referenz: ch_")), "{draft}");

    let sentences = office.agent(&["reply", "sentences", &case]);
    assert!(items(&sentences).len() > 2);
    for sentence in items(&sentences) {
        assert!(
            draft.contains(text(&sentence["text"])) && !items(&sentence["about"]).is_empty(),
            "{sentence}"
        );
    }
    assert_eq!(
        office.reply("check", &case, &draft.replace("49,00", "94,00")).json()["verdict"],
        "block"
    );

    office.set("reply.references", "false");
    assert!(!passing(&office.agent(&["case", "run", &case, "--retry"])).contains('_'));
    office.agent(&["reply", "release", &case]);
    assert_eq!(office.show(&case)["state"], "closed");
}

#[test]
fn a_language_that_is_chosen_drafts_anew_outlasts_an_outage_and_stands() {
    let office = Office::new(&[]);
    let case = refunded(&office, 0, "Did I pay twice?");
    assert!(passing(&office.show(&case)).starts_with("Hello,\n\nYes, you were charged twice"));
    let openings = [
        ("de", "Ja,"),
        ("fr", "Oui,"),
        ("es", "Sí,"),
        ("pt-BR", "Sim,"),
        ("JA", "はい"),
        ("en", "Yes,"),
    ];
    for (tag, opening) in openings.repeat(2) {
        let shown = office.agent(&["case", "language", &case, tag]);
        assert!(passing(&shown).contains(&format!("\n\n{opening}")), "{shown:#}");
    }
    assert_ne!(office.by(AGENT, &["case", "language", &case, "it"]).status, Some(0));

    office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    let shown = office.agent(&["case", "language", &case, "fr"]);
    assert!(passing(&shown).contains("pas pu consulter"), "{shown:#}");
    office.ledger.heal().unwrap();
    office.agent(&["case", "say", &case, "--message", "Is there any news on my double charge?"]);
    assert!(passing(&office.run(&case)).contains("remboursé"));
    assert_eq!(office.refunds().len(), 1);
}

#[test]
fn words_that_show_no_language_get_the_teams() {
    let office = Office::new(&duplicate(4900));
    office.set("reply.language", "es");
    let case = office.open_case_for(CUSTOMER, "2x ???");
    assert_eq!(office.show(&case)["language"], "es");
    office.agent(&["case", "say", &case, "--message", GERMAN]);
    office.agent(&["case", "say", &case, "--message", "ok"]);
    assert_eq!(office.show(&case)["language"], "de");
    office.run(&case);
    let holding = office.agent(&["reply", "hold", &case]);
    assert_eq!(holding["verdict"], "pass");
    office.agent(&["reply", "release", &case]);
    assert_eq!(office.show(&case)["state"], "awaiting_approval");
}

#[test]
fn wording_is_set_for_each_language_and_previewed() {
    let office = Office::new(&[]);
    office.set("reply.greeting.fr", "Salut {first_name} !");
    office.set("reply.signature.fr", "La Boutique");
    office.set("reply.time_zone", "europe/paris");
    let preview = office.agent(&["reply", "preview", "fr"]);
    let draft = text(&preview["text"]);
    assert!(draft.starts_with("Salut Alex !") && draft.ends_with("\n\nLa Boutique"), "{draft}");
    assert_eq!(preview["verdict"], "pass");
    assert!(text(&office.agent(&["reply", "preview"])["text"]).starts_with("Hello Alex,"));

    office.set(
        "reply.closing.fr",
        "Nous vous offrons aussi 15 € de remise sur votre prochain achat.",
    );
    assert_eq!(office.agent(&["reply", "preview", "fr"])["verdict"], "review");
    office.set("reply.closing.fr", "Nous vous avons aussi remboursé 15 €.");
    assert_eq!(office.agent(&["reply", "preview", "fr"])["verdict"], "block");
    assert_eq!(office.agent(&["config", "show"])["reply.time_zone"], "Europe/Paris");
    for (key, value) in [
        ("reply.time_zone", "Mars/Olympus"),
        ("reply.greeting", "Hi {nmae},"),
        ("reply.language", "it"),
    ] {
        office.by(ADMIN, &["config", "set", key, value]).refused("invalid_input");
    }
}

#[test]
fn a_shared_paragraph_is_confirmed_once_and_checked_for_each_customer() {
    let office = Office::new(&[]);
    let english = [0, 1].map(|customer| refunded(&office, customer, "I was charged twice."));
    let german = refunded(&office, 2, GERMAN);
    let release = |paragraph: &str, out: &str, flags: &[&str]| {
        let (file, out) = (office.file("paragraph.txt", paragraph), office.path(out));
        office.by(
            AGENT,
            &[&["reply", "release", "--all", "--out", &out, "--shared", &file], flags].concat(),
        )
    };
    let states = || {
        english
            .iter()
            .chain([&german])
            .map(|it| office.show(it)["state"].clone())
            .collect::<Vec<_>>()
    };
    let incident =
        "A fault in our checkout mangled some payments on Tuesday, and we have patched it.";
    assert_eq!(office.reply("check", &english[0], incident).json()["verdict"], "review");
    release(incident, "a.csv", &[]).refused("not_confirmed");
    release("We have also refunded you $500.00 for the trouble.", "b.csv", &["--confirm"]);
    assert_eq!(states(), ["ready"; 3]);

    let ran = release(incident, "c.csv", &["--confirm"]);
    assert_eq!(states(), ["closed", "closed", "ready"]);
    assert!(format!("{}{}", ran.stdout, ran.stderr).contains("This reply is in German"));
    assert_eq!(std::fs::read_to_string(office.path("c.csv")).unwrap().matches(incident).count(), 2);
    assert_eq!(office.show(&english[0])["released"][0]["confirmed"], json!([incident]));
}

#[test]
fn claude_is_given_the_greeting_and_the_sentences_and_an_escalation_leaves_a_draft() {
    let script = [Response::lookup(), Response::answer("escalate", "Wir haben 500 € erstattet.")];
    let office = Office::with_claude(&duplicate(4900), script);
    let case = office.open_case_for(CUSTOMER, GERMAN);
    let shown = office.run(&case);
    assert_eq!(shown["state"], "escalated");
    assert!(passing(&shown).contains("Ich sehe mir das gerade für Sie an."));
    let journal = office.journal(&case);
    let told = |kind: &str| journal.iter().find(|it| it["kind"] == kind).unwrap().to_string();
    assert!(told("conversation_started").contains("Guten Tag, Lena Fischer!"));
    assert!(told("call_answered").contains("Der Betrag wurde Ihnen doppelt berechnet"));
}
