use counterfoil_app::{people, workspaces};
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_facts::{Code, Email};
use counterfoil_tests::office::*;

const WORDS: &str = "My zelkova lamp was charged twice.";

fn case_of(office: &Office, email: &str, message: &str) -> String {
    let case = office.open_case_for(email, message);
    office.run(&case);
    case
}

fn found(office: &Office, words: &str) -> usize {
    office.agent(&["case", "list", "--search", words]).as_array().unwrap().len()
}

#[test]
fn no_file_keeps_an_erased_customers_words_and_the_money_record_stays() {
    let lee = Payment {
        customer: Some("cus_Lee".into()),
        email: Email::parse("lee@example.com").ok(),
        card: None,
        ..payment("ch_3TestLee000000000000003", PaymentStatus::Settled, 700, 0)
    };
    let hold = payment(FIRST, PaymentStatus::Authorized, 4900, 0);
    let office = Office::new(&[hold, payment(SECOND, PaymentStatus::Settled, 4900, 42), lee]);
    let (first, other) =
        (case_of(&office, CUSTOMER, WORDS), case_of(&office, "lee@example.com", "Hi"));
    office.approve(AGENT, &id(&office.show(&first)["writes"][0])).ok();
    office.run(&first);
    office.agent(&["reply", "release", &first]);
    let second = case_of(&office, "KIM@example.com", WORDS);
    let (before, untouched) = (office.show(&first), office.journal(&other));
    let hashes = || office.journal(&first).iter().map(|it| it["hash"].clone()).collect::<Vec<_>>();
    let chain = hashes();
    assert_eq!(found(&office, "zelkova"), 2);
    assert!(!office.files_holding("fingerprint1").is_empty(), "only packed cells hold it");

    office.by(SUPERVISOR, &["erase", CUSTOMER, "--yes"]).refused("forbidden");
    office.by(ADMIN, &["erase", CUSTOMER]).refused("not_confirmed");
    let erased = office.by(ADMIN, &["erase", "Kim@Example.com", "--yes"]).ok();
    assert_eq!(erased["erased"], serde_json::json!([second, first]));

    for words in ["zelkova", "lko", CUSTOMER, "KIM@", "fingerprint1"] {
        // Three letters can occur by chance in a file's random bytes, but not in the search.
        assert!(words.len() == 3 || office.files_holding(words).is_empty(), "{words}");
        assert_eq!(found(&office, words), 0, "{words}");
    }
    let after = office.show(&first);
    assert_eq!((&after["erased"], &after["email"]), (&true.into(), &"".into()));
    for field in ["id", "kind", "payment", "amount", "currency", "state", "approvals"] {
        assert_eq!(after["writes"][0][field], before["writes"][0][field], "{field}");
    }
    assert_eq!(after["writes"][0]["state"], "confirmed");
    assert_eq!(hashes()[..chain.len()], chain);
    assert_eq!((office.journal(&other), found(&office, "lee@")), (untouched, 1));
    office.by(AGENT, &["case", "say", &second, "--message", WORDS]).refused("wrong_state");
    office.by(AGENT, &["case", "refresh", &second]).refused("wrong_state");
    office.by(ADMIN, &["erase", CUSTOMER, "--yes"]).refused("not_found");
    office.by(ADMIN, &["erase", &first, "--yes"]).ok();
}

#[test]
fn an_open_or_watched_write_keeps_every_case_of_its_customer() {
    let office = Office::new(&duplicate(4900));
    let case = case_of(&office, CUSTOMER, WORDS);
    office.open_case();
    let erase = || office.by(ADMIN, &["erase", CUSTOMER, "--yes"]).refused("write_open");
    assert!(erase().contains("still open"));
    office.approve(AGENT, &id(&office.show(&case)["writes"][0])).ok();
    assert!(erase().contains("still watched"));
    assert_eq!(found(&office, CUSTOMER), 2);
}

#[test]
fn a_desk_that_is_open_meanwhile_forgets_the_words_too() {
    let office = Office::new(&[]);
    let case = case_of(&office, CUSTOMER, WORDS);
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let desk = workspaces::open(&office.home()).await.unwrap();
        let agent = people::sign_in(&desk, AGENT, Some(passphrase_of(AGENT).into())).await.unwrap();
        let id = case.as_str().into();
        assert_eq!(agent.cases.view(&id).await.unwrap().email.as_str(), CUSTOMER);
        office.by(ADMIN, &["erase", &case, "--yes"]).ok();
        assert_eq!(agent.cases.view(&id).await.unwrap().email.as_str(), "");
        assert_eq!(agent.handling.note(&id, WORDS).await.unwrap_err().code, Code::WrongState);
        assert_eq!(office.files_holding("zelkova"), Vec::<std::path::PathBuf>::new());
    });
}
