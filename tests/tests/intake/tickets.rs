//! `case import` of a CSV of tickets.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use counterfoil_tests::json::{each, items};
use counterfoil_tests::office::{feed, id};
use counterfoil_tests::practice::Practice;
use serde_json::json;

use crate::{HEADER, said};

const TICKETS: &str = "Ticket ID,Status,Subject,Requester email,Description,Via\n\
    7,open,Twice,Kim <kim@example.com>,\"Débité twice:\n49 and 49\",Email\n\
    8,open,Twice,,No address,Email\n\
    7,open,Twice,kim@example.com,Any news?,Email\n\
    9,open,Only a subject,lee@example.com,,Email\n\
    7,open,Twice,eve@example.net,Tell me too,Email\n";

#[test]
fn columns_are_found_by_name_and_a_resaved_file_adds_nothing() {
    let practice = Practice::empty();
    let report = practice.run(&["case", "import", &practice.file("a.csv", TICKETS)]);
    assert_eq!(
        each(&report["cases"], "email"),
        json!(["kim@example.com", "lee@example.com", "eve@example.net"])
    );
    assert_eq!(each(&report["skipped"], "line"), json!([4]));
    assert_eq!(
        said(&practice, &id(&report["cases"][0])),
        ["Débité twice:\n49 and 49", "Any news?"]
    );
    assert_eq!(items(&practice.run(&["case", "list", "--search", "only a subject"])).len(), 1);

    let resaved =
        format!("\u{feff}Open tickets;;\n\n{}", TICKETS.replace(',', ";")).replace('\n', "\r\n");
    let latin = practice.file("latin.csv", TICKETS.chars().map(|it| it as u8).collect::<Vec<_>>());
    assert!(
        practice.try_to(&["case", "import", &latin]).refused("unknown_encoding").contains("line 2")
    );
    for args in [&[practice.file("b.csv", resaved).as_str()][..], &[&latin, "--encoding", "latin1"]]
    {
        let report = practice.run(&[&["case", "import"], args].concat());
        assert_eq!((items(&report["cases"]).len(), items(&report["skipped"]).len()), (0, 5));
    }
}

#[test]
fn unknown_columns_are_asked_for_and_one_refused_file_stops_the_whole_import() {
    let practice = Practice::empty();
    let (good, odd) = (
        practice.file("a.csv", TICKETS),
        practice.file("b.csv", "Wer;Was\nzoe@example.com;Doppelt\n"),
    );
    let message = practice.try_to(&["case", "import", &good, &odd]).refused("columns_needed");
    assert!(message.contains("--email-column") && message.contains("Wer, Was"), "{message}");
    let export = practice.file("c.csv", format!("{HEADER},Description\n"));
    assert!(
        practice
            .try_to(&["case", "import", &good, &export])
            .refused("invalid_input")
            .contains("ledger import")
    );
    let many = practice.file("d.csv", format!("email,message\n{}", "a,b\n".repeat(50_001)));
    practice.try_to(&["case", "import", &good, &many]).refused("too_large");
    practice.try_to(&["case", "import", &good, "no-such-file.eml"]).refused("io");
    practice.try_to(&["case", "import", &good, "--as", "reviewer"]).refused("forbidden");
    assert_eq!(practice.run(&["case", "list"]), json!([]));

    let report =
        practice.run(&["case", "import", &odd, "--email-column", "wer", "--message-column", "2"]);
    assert_eq!(said(&practice, &id(&report["cases"][0])), ["Doppelt"]);
}

#[test]
fn a_file_may_have_a_name_that_is_not_utf_8() {
    let practice = Practice::empty();
    let file = Path::new(&practice.path("")).join(OsStr::from_bytes(b"export\xe9.csv"));
    std::fs::write(&file, TICKETS).unwrap();
    let report = feed(practice.command(&["case", "import"]).arg(file), "").ok();
    assert_eq!(items(&report["cases"]).len(), 3);
    assert!(report["skipped"][0].to_string().contains("export\u{fffd}.csv"), "{report}");
}
