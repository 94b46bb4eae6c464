//! `case import` of `.eml` files and mboxes.

use counterfoil_app::practice::ADMIN;
use counterfoil_tests::json::{each, items, text};
use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::{Office, duplicate, id};
use counterfoil_tests::practice::Practice;
use serde_json::{Value, json};

use crate::said;

/// Mail number `n`, sent on that day of March.
fn mail(n: u32, from: &str, headers: &str, body: &str) -> String {
    let to = if headers.contains("\nTo:") || headers.starts_with("To:") {
        ""
    } else {
        "To: help@shop.example\n"
    };
    format!(
        "From: {from}\n{to}Message-ID: <{n}@mail.example>\nDate: {n} Mar 2024 10:00:00 +0000\n\
         Subject: Charged twice\n{headers}\n{body}\n"
    )
}

fn mbox(mails: &[String]) -> String {
    mails.iter().map(|mail| format!("From - Fri Mar  1 10:00:00 2024\n{mail}\n")).collect()
}

fn import(practice: &Practice, contents: impl AsRef<[u8]>) -> Value {
    practice.run(&["case", "import", &practice.file("mail", contents)])
}

#[test]
fn any_declared_charset_and_html_become_plain_words() {
    let practice = Practice::empty();
    let html = "<html><head><style>p{color:red}</style></head><body><div>Two lines:</div>\
                <div class=\"x\">&euro;49 &amp; <b>&euro;49</b></div><script>x()</script></body></html>";
    let bodies: [(&str, &[u8], &str); 5] = [
        ("text/plain; charset=windows-1252", b"D\xe9bit\xe9 de 49 \x80", "Débité de 49 €"),
        ("text/plain; charset=shift_jis", b"\x93\xf1\x8f\x64", "二重"),
        (
            "text/plain; charset=koi8-r\nContent-Transfer-Encoding: quoted-printable",
            b"=C4=D7=\n=C1",
            "два",
        ),
        ("text/html; charset=utf-8", html.as_bytes(), "Two lines:\n€49 & €49"),
        ("text/plain", b"", "Reçu"),
    ];
    for (n, (kind, body, words)) in bodies.into_iter().enumerate() {
        let head = format!(
            "From: c{n}@example.com\nSubject: =?iso-8859-1?Q?Re=E7u?=\nContent-Type: {kind}\n\n"
        );
        let case = id(&import(&practice, [head.as_bytes(), body].concat())["cases"][0]);
        assert_eq!(said(&practice, &case), [words]);
    }
}

#[test]
fn mail_with_carriage_returns_alone_is_refused_for_that_reason() {
    let (practice, one) = (Practice::empty(), mail(1, "kim@example.com", "", "Charged twice?"));
    for (name, text) in [("one.eml", one.clone()), ("all.mbox", mbox(&[one]))] {
        let file = practice.file(name, text.replace('\n', "\r"));
        let why = practice.try_to(&["case", "import", &file]).refused("invalid_input");
        assert!(why.contains("carriage returns alone"), "{why}");
    }
}

#[test]
fn a_thread_is_one_case_in_any_order_and_importing_again_adds_nothing() {
    let first = mail(1, "Kim <kim@example.com>", "", "Hello.\n\nFrom my statement:\nAmount: 49");
    let quoting = "Any news?\n\nOn 2 Mar 2024, at 10:00, Help <help@shop.example>\nwrote:\n> We are looking.\n\nThanks";
    let later =
        mail(3, "KIM@example.com", "References: <1@mail.example> <2@mail.example>\n", quoting);
    let unnamed = "From: lee@example.com\nSubject: No id\n\nTwice!\n".to_owned();
    let practice = Practice::empty();
    let mailbox = mbox(&[later.clone(), first.clone(), unnamed.clone(), first.clone()]);
    let report = import(&practice, &mailbox);
    assert_eq!(each(&report["cases"], "email"), json!(["kim@example.com", "lee@example.com"]));
    assert_eq!(
        said(&practice, &id(&report["cases"][0])),
        ["Hello.\n\nFrom my statement:\nAmount: 49", "Any news?\n\nThanks"]
    );
    assert_eq!(each(&report["skipped"], "line"), json!([35]));
    for again in [mailbox.replace('\n', "\r\n"), later.clone(), unnamed] {
        let report = import(&practice, again);
        assert_eq!([&report["cases"], &report["joined"]], [&json!([]); 2]);
    }

    let backwards = Practice::empty();
    let case = id(&import(&backwards, later)["cases"][0]);
    assert_eq!(each(&import(&backwards, first)["joined"], "case"), json!([case]));
}

#[test]
fn a_sender_reaches_only_the_case_and_the_payments_of_the_address_that_a_reply_goes_to() {
    let office = Office::new(&duplicate(4900));
    let import = |mail: String| office.agent(&["case", "import", &office.file("a.eml", mail)]);
    let form = "Reply-To: kim@example.com\nAuto-Submitted: auto-generated\n";
    let kim = id(&import(mail(1, "form@shop.example", form, "Twice?"))["cases"][0]);
    assert_eq!(office.run(&kim)["recipient"], "kim@example.com");

    let forged = "Reply-To: eve@example.net\nIn-Reply-To: <1@mail.example>\n";
    let eve = office
        .run(&id(&import(mail(2, "kim@example.com", forged, "Write to me here."))["cases"][0]));
    assert_eq!((&eve["recipient"], &eve["payments"]), (&json!("eve@example.net"), &json!([])));
    assert_eq!(eve["envelopes"][0]["author"], "kim@example.com");
    assert_eq!(office.show(&kim)["state"], "awaiting_approval");

    let own = import(mail(3, "kim@example.com", "In-Reply-To: <1@mail.example>\n", "Wait."));
    assert_eq!(each(&own["joined"], "case"), json!([kim]));
    assert_eq!(office.show(&kim)["writes"][0]["state"], "withdrawn");
}

#[test]
fn machines_and_the_team_open_no_case() {
    let practice = Practice::empty();
    let answer = "To: kim@example.com\nIn-Reply-To: <1@mail.example>\n";
    let mails = [
        mail(1, "kim@example.com", "", "Twice?"),
        mail(2, "lee@example.com", "", "Twice?"),
        mail(3, "gil@shop.example", answer, "We are looking."),
        mail(
            4,
            "kim@example.com",
            "Auto-Submitted: auto-replied\nIn-Reply-To: <1@mail.example>\n",
            "Away.",
        ),
        mail(5, "MAILER-DAEMON@mail.example", "", "Undeliverable."),
        mail(6, "help@shop.example", "To: max@example.com\n", "Your receipt."),
        mail(7, "news@example.org", "Precedence: bulk\n", "Offers!"),
        mail(8, "undisclosed-recipients:;", "", "Who am I?"),
        mail(9, "ada@office.example", "", "Lunch?"),
    ];
    let path = practice.file("a.mbox", mbox(&mails));
    let report = practice.run(&["case", "import", &path, "--team", "office.example"]);
    assert_eq!(each(&report["cases"], "email"), json!(["kim@example.com", "lee@example.com"]));
    let reasons = [
        "team's reply",
        "automatic reply",
        "bounce",
        "own address",
        "automatic mail",
        "no sender",
        "own address",
    ];
    assert_eq!(items(&report["skipped"]).len(), reasons.len());
    for (skipped, reason) in items(&report["skipped"]).iter().zip(reasons) {
        assert!(text(&skipped["reason"]).contains(reason), "{skipped}");
    }
}

#[test]
fn attachments_are_listed_and_reach_neither_the_model_nor_the_disk() {
    let office = Office::with_claude(&[], [Response::text("Hello.").stop("refusal")]);
    let parts = "--b\n\nSee the file. Card 4242 4242 4242 4242.\n\
                 --b\nContent-Type: text/plain\nContent-Disposition: inline; filename=\"heron.txt\"\n\nkingfisher\n--b--";
    let message = mail(1, "kim@example.com", "Content-Type: multipart/mixed; boundary=b\n", parts);
    let report = office.agent(&["case", "import", &office.file("a.eml", message)]);
    let case = office.run(&id(&report["cases"][0]));
    assert_eq!(case["envelopes"][0]["attachments"], json!([{"name": "heron.txt", "bytes": 10}]));
    let sent = format!("{:?}", office.api.requests());
    assert!(
        sent.contains("See the file") && !sent.contains("heron") && !sent.contains("kingfisher")
    );
    assert!(
        office.files_holding("kingfisher").is_empty()
            && office.files_holding("4242 4242").is_empty()
    );
}

#[test]
fn a_released_reply_threads_and_its_answer_joins_the_case() {
    let practice = Practice::empty();
    let mailed =
        id(&import(&practice, mail(1, "kim@example.com", "References: <0@x.example>\n", "Twice?"))
            ["cases"][0]);
    let typed =
        id(&practice.run(&["case", "open", "--email", "lee@example.com", "--message", "Twice?"]));
    let released = |case: &str| {
        let path = practice.path(&format!("{case}.eml"));
        practice.run(&["case", "run", case]);
        practice.run(&["reply", "release", case]);
        practice.run(&["reply", "eml", case, "--out", &path]);
        std::fs::read_to_string(path).unwrap().replace("\r\n\t", " ")
    };
    let reply = released(&mailed);
    for header in [
        "Subject: Re: Charged twice",
        "In-Reply-To: <1@mail.example>",
        "References: <0@x.example> <1@mail.example>",
    ] {
        assert!(reply.lines().any(|line| line == header), "{header} is not in {reply}");
    }
    let reply = released(&typed);
    let own_id = reply.lines().find_map(|line| line.strip_prefix("Message-ID: ")).unwrap();
    let answer = |n, from| {
        import(&practice, mail(n, from, &format!("In-Reply-To: {own_id}\n"), "On the 3rd."))
    };
    assert_eq!(each(&answer(2, "lee@example.com")["joined"], "case"), json!([typed]));
    assert_eq!(each(&answer(3, "eve@example.net")["cases"], "email"), json!(["eve@example.net"]));
    practice.assert_replays();
}

#[test]
fn no_digest_of_a_source_is_left_in_a_pseudonymised_or_erased_bundle() {
    let practice = Practice::empty();
    let case = id(&import(&practice, mail(1, "kim@example.com", "", "Twice?"))["cases"][0]);
    let log = practice.run(&["case", "log", &case]);
    let imported = items(&log).iter().find(|record| record["kind"] == "imported").unwrap();
    let digests = each(&imported["event"]["sources"], "digest");
    let kept = |flags: &[&str]| {
        let bundle = practice.export(flags);
        items(&digests).iter().filter(|digest| bundle.contains(text(digest))).count()
    };
    // The mail's own, and its thread's with and without the sender.
    assert_eq!((kept(&[]), kept(&["--pseudonymise"])), (3, 0));
    practice.run(&["erase", &case, "--yes", "--as", ADMIN]);
    assert_eq!(kept(&[]), 0);
}

#[test]
fn importing_a_mailbox_again_brings_back_nothing_of_an_erased_customer() {
    let practice = Practice::empty();
    let answer = "To: kim@example.com\nIn-Reply-To: <1@mail.example>\n";
    let mailbox = mbox(&[
        mail(1, "kim@example.com", "", "My zelkova lamp was charged twice."),
        mail(2, "gil@shop.example", answer, "Dear Kim, we are looking into your zelkova lamp."),
    ]);
    assert_eq!(each(&import(&practice, &mailbox)["cases"], "email"), json!(["kim@example.com"]));
    practice.run(&["erase", "kim@example.com", "--yes", "--as", ADMIN]);
    let again = import(&practice, &mailbox);
    assert_eq!([&again["cases"], &again["joined"]], [&json!([]); 2]);
    assert!(!practice.export(&[]).contains("zelkova"));
}

#[test]
fn a_second_mail_joins_the_customers_open_case_and_no_one_elses() {
    let practice = Practice::empty();
    let open = |email| id(&practice.run(&["case", "open", "--email", email, "--message", "Hi"]));
    let (kim, eve) = (open("kim@example.com"), open("eve@example.net"));
    practice.run(&["case", "link", &eve, "lee@example.com"]);
    let report = import(
        &practice,
        mbox(&[
            mail(1, "KIM@example.com", "", "Again."),
            mail(2, "lee@example.com", "", "Twice?"),
            mail(3, "lee@example.com", "", "Hello?"),
        ]),
    );
    let lee = id(&report["cases"][0]);
    assert_eq!(each(&report["joined"], "case"), json!([kim, lee]));
    assert_eq!(said(&practice, &lee), ["Twice?", "Hello?"]);

    practice.run(&["case", "link", &kim, "kim@work.example", "--verified", "By phone"]);
    let from_work = import(&practice, mail(4, "kim@work.example", "", "From work."));
    assert_eq!(each(&from_work["joined"], "case"), json!([kim]));
    practice.run(&["case", "close", &kim]);
    assert_eq!(items(&import(&practice, mail(5, "kim@example.com", "", "New."))["cases"]).len(), 1);
    practice.assert_replays();
}

#[test]
fn a_mail_of_too_many_parts_is_refused_and_does_not_stop_its_mailbox() {
    let practice = Practice::empty();
    let in_parts = |count| {
        let mixed = "Content-Type: multipart/mixed; boundary=b\n";
        mail(1, "kim@example.com", mixed, &format!("{}--b--", "--b\n\nx\n".repeat(count)))
    };
    for count in [1_000, 60_000] {
        let file = practice.file("a.eml", in_parts(count));
        let why = practice.try_to(&["case", "import", &file]).refused("too_large");
        assert!(why.contains("1000 parts"), "{why}");
    }
    let nested = format!("{}\nHi", "Content-Type: message/rfc822\n\n".repeat(20_000));
    let nested = mail(2, "lee@example.com", "Content-Type: message/rfc822\n", &nested);
    let report = import(&practice, mbox(&[in_parts(1_000), in_parts(999), nested]));
    assert_eq!(each(&report["cases"], "email"), json!(["kim@example.com", "lee@example.com"]));
    assert!(text(&report["skipped"][0]["reason"]).contains("1000 parts"));
}
