//! Whose case a mail is, when a colleague, a group or a form has passed it on.

use counterfoil_app::practice::ADMIN;
use counterfoil_domain::events::ViaKind;
use counterfoil_domain::letter::Letter;
use counterfoil_intake::{ImportChoices, messages_in};
use counterfoil_tests::json::{each, items, text};
use counterfoil_tests::office::{Office, duplicate, id};
use counterfoil_tests::practice::Practice;
use serde_json::json;

use crate::said;

const KIM: &str = "kim@example.com";
const WORDS: &str = "My card shows 49.00 twice.";
const TEAM: &[&str] = &["shop.example"];
const GMAIL: &str = "---------- Forwarded message ---------\nFrom: Kim Doe <kim@example.com>\n\
    Date: Mon, Dec 28, 2026 at 8:02 AM\nSubject: Twice\nTo: <sam@shop.example>\n\n\n\
    My card shows 49.00 twice.";

fn mail(from: &str, headers: &str, body: &str) -> String {
    let to = if headers.starts_with("To:") { "" } else { "To: help@shop.example\n" };
    let subject = if headers.contains("Subject:") { "" } else { "Subject: Fwd: Twice\n" };
    format!("From: {from}\n{to}{subject}Message-ID: <1@mail.example>\n{headers}\n{body}\n")
}

/// Each letter or reason for skipping, and the notes.
fn read(mail: &str, team: &[&str]) -> (Vec<Result<Letter, String>>, Vec<String>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, mail).unwrap();
    let team = team.iter().map(ToString::to_string).collect();
    let read = messages_in(&[file.path().into()], &ImportChoices { team, ..Default::default() });
    read.map(|it| (it.found.into_iter().map(|it| it.letter).collect(), it.notes)).unwrap()
}

#[track_caller]
fn only(mail: &str, team: &[&str]) -> Letter {
    match &read(mail, team).0[..] {
        [Ok(letter)] => letter.clone(),
        other => panic!("{other:?} came of {mail}"),
    }
}

#[track_caller]
fn skipped(mail: &str) -> String {
    read(mail, TEAM).0.remove(0).unwrap_err()
}

fn route(letter: &Letter) -> (&str, Option<(ViaKind, &str)>) {
    let via = letter.envelope.via.as_ref();
    (letter.sender.as_str(), via.map(|via| (via.kind, via.address.as_str())))
}

#[test]
fn a_colleagues_forward_is_the_customers_in_every_program_and_language() {
    let forwards = [
        GMAIL,
        "---------- Forwarded message ---------\nVon: Kimberley Doe of a Long Name <\nkim@example.com>\n\
         Date: Mo., 28. Dez. 2026\nSubject: Twice\nTo: Sam <sam@shop.example>, Ada <\nada@shop.example>\n\nWORDS",
        "---------- Forwarded message ---------\nPengirim: Kim <kim@example.com>\nSubject: Twice\n\nWORDS",
        "________________________________\nFrom: Kim Doe <kim@example.com<mailto:kim@example.com>>\n\
         Sent: Monday, December 28, 2026 8:02 AM\nTo: Sam Lowe\nSubject: Twice\n\nWORDS",
        "-----Original Message-----\nFrom: Doe, Kim [mailto:kim@example.com]\nSent: 28 December\n\
         To: Sam Lowe\nSubject: Twice\nImportance: High\n\nWORDS",
        "*De\u{a0}:* Kim <kim@example.com>\n*Envoyé\u{a0}:* lundi 28 décembre\n*À\u{a0}:* Sam\n*Objet\u{a0}:* Twice\nWORDS",
        "差出人: Kim <kim@example.com>\n送信日時: 2026年12月28日 8:02\n宛先: Sam\n件名: Twice\n\nWORDS",
        "> Begin forwarded message:\n>\n> From: Kim Doe <kim@example.com>\n> Subject: Twice\n\
         > Date: 28 December 2026\n> To: sam@shop.example\n>\n> WORDS",
        "Anfang der weitergeleiteten Nachricht:\n\n> Von: kim@example.com\n> Datum: 28. Dezember\n\
         > An: sam@shop.example\n> Betreff: Twice\n>\n> WORDS",
        "-------- Mensaje reenviado --------\nAsunto: \tTwice\nFecha: \tMon, 28 Dec 2026\n\
         De: \tKim Doe <kim@example.com>\nPara: \tsam@shop.example\n\n\n\nWORDS",
        "   ----- Forwarded Message ----- From: Kim <kim@example.com>To: \"sam@shop.example\" \
         <sam@shop.example>Sent: Monday, 8:02 AMSubject: Twice\n WORDS",
        "On 28/12/2026, 08:02, \"Kim Doe\" <kim@example.com> wrote:\n\n    WORDS",
        // Through a second colleague.
        &format!(
            "From: Ada <ada@shop.example>\nSent: Monday\nSubject: Fwd: Twice\n\nSam?\n\n{GMAIL}"
        ),
    ];
    for forward in forwards {
        let body = format!("Could you take it?\n\n{}", forward.replace("WORDS", WORDS));
        for team in [TEAM, &["help@shop.example"], &[]] {
            let letter = only(&mail("Sam <sam@shop.example>", "", &body), team);
            assert_eq!(
                route(&letter),
                (KIM, Some((ViaKind::Colleague, "sam@shop.example"))),
                "{body}"
            );
            let (subject, note) = (letter.envelope.subject, letter.envelope.via.unwrap().note);
            assert_eq!(
                [Some(letter.text), subject, note].map(Option::unwrap),
                [WORDS, "Twice", "Could you take it?"]
            );
        }
    }
    let html = "<div>FYI</div><div id=\"divRplyFwdMsg\"><b>From:</b> Kim &lt;<a href=\"mailto:x\">\
                kim@example.com</a>&gt;<br><b>Sent:</b> Monday<br><b>Subject:</b> Twice</div><p>Twice!</p>";
    let letter = only(&mail("sam@shop.example", "Content-Type: text/html\n", html), TEAM);
    assert_eq!((letter.sender.as_str(), letter.text.as_str()), (KIM, "Twice!"));
}

#[test]
fn each_attached_mail_is_its_authors_and_is_known_by_its_own_id() {
    let inner =
        |from: &str| format!("From: {from}\nMessage-ID: <k@x.example>\nSubject: Twice\n\n{WORDS}");
    let parts = format!(
        "--b\n\nTwo for you.\n--b\nContent-Type: message/rfc822\n\n{}\n--b\n\
         Content-Type: application/octet-stream; name=\"lee.eml\"\n\n{}\n--b--",
        inner(KIM),
        inner("lee@example.net")
    );
    let mixed = "Content-Type: multipart/mixed; boundary=b\n";
    let letters: Vec<_> =
        read(&mail("sam@shop.example", mixed, &parts), TEAM).0.into_iter().flatten().collect();
    let by_sam = Some((ViaKind::Colleague, "sam@shop.example"));
    assert_eq!(
        letters.iter().map(route).collect::<Vec<_>>(),
        [(KIM, by_sam), ("lee@example.net", by_sam)]
    );
    assert_eq!(letters[0].key(), only(&inner(KIM), TEAM).key());

    let eves = only(&mail("eve@example.org", mixed, &parts), TEAM);
    assert_eq!((route(&eves), eves.text.as_str()), (("eve@example.org", None), "Two for you."));
    assert_eq!(eves.envelope.attachments[0].name, "Twice");
}

#[test]
fn a_group_and_a_form_speak_for_the_customer() {
    let (help, via) = ("help@shop.example", "\"'Kim' via Help\" <help@shop.example>");
    let list = "List-Id: Help <help.shop.example>\nPrecedence: list\n";
    for (from, headers) in [
        (via, "Reply-To: Kim <kim@example.com>\nX-Original-From: Kim <kim@example.com>\n"),
        (via, "Reply-To: help@shop.example\nX-Original-From: Kim\n <kim@example.com>\n"),
        (via, "X-Original-Sender: kim@example.com\nPrecedence: bulk\n"),
        (via, "Reply-To: help@shop.example, kim@example.com\n"),
        (via, "Reply-To: help@shop.example\nCc: Kim <kim@example.com>\n"),
    ] {
        for team in [TEAM, &[]] {
            let letter = only(&mail(from, &format!("{headers}{list}"), WORDS), team);
            assert_eq!(route(&letter), (KIM, Some((ViaKind::Group, help))), "{headers}");
        }
    }
    let hosted = "To: shop@googlegroups.com\nReply-To: shop@googlegroups.com\n\
                  List-Post: <https://groups.example/post>, <mailto:shop@googlegroups.com>\n";
    assert_eq!(route(&only(&mail(KIM, hosted, WORDS), &[])), (KIM, None));
    let by_sam =
        only(&mail(via, &format!("X-Original-Sender: sam@shop.example\n{list}"), GMAIL), TEAM);
    assert_eq!(route(&by_sam), (KIM, Some((ViaKind::Colleague, "sam@shop.example"))));

    let automatic = "Subject: New message\nAuto-Submitted: auto-generated\n";
    for (from, body) in [
        (
            "wordpress@www.shop.example",
            "From: Kim <kim@example.com>\nSubject: Hi\n\nMessage Body:\nWORDS",
        ),
        (help, "Name: Kim\nE-Mail-Adresse: kim@example.com\nNachricht: WORDS"),
        (
            "site@shop.example",
            "*Your name*\n\nKim\n\n*Email*\n\nkim@example.com\n\n*Comment*\n\nWORDS",
        ),
        ("no-reply@forms.example", "Name Kim\nEmail kim@example.com\nMessage WORDS"),
    ] {
        for team in [TEAM, &[]] {
            let letter = only(&mail(from, automatic, &body.replace("WORDS", WORDS)), team);
            assert_eq!(route(&letter), (KIM, Some((ViaKind::Form, from))), "{body}");
            assert!(letter.text.contains(WORDS));
        }
    }
}

#[test]
fn nothing_that_an_outsider_writes_makes_the_mail_someone_elses() {
    let eve = "eve@example.org";
    let form = "Name: Kim\nEmail: kim@example.com\nMessage: Twice";
    for (from, headers, body) in [
        (eve, "", GMAIL),
        (eve, "", form),
        (eve, "To: me@example.org, help@shop.example\n", GMAIL),
        (eve, "To: me@example.org\nDelivered-To: help@shop.example\n", GMAIL),
        ("\"sam@shop.example\" <eve@example.org>", "", GMAIL),
        ("sam@shop.example", "Reply-To: eve@example.org\n", GMAIL),
        (eve, "Reply-To: sam@shop.example\n", GMAIL),
        (
            "Kim via Help <eve@example.org>",
            "X-Original-From: kim@example.com\nList-Post: <mailto:eve@example.org>\n",
            WORDS,
        ),
    ] {
        for team in [TEAM, &[]] {
            assert_eq!(route(&only(&mail(from, headers, body), team)), (eve, None), "{headers}");
        }
    }
    let neighbour = mail("eve@gmail.com", "To: shop@gmail.com\n", GMAIL);
    for team in [&["shop@gmail.com"][..], &[]] {
        assert_eq!(only(&neighbour, team).sender.as_str(), "eve@gmail.com");
        assert!(read(&neighbour, team).1[0].contains("It names kim@example.com"));
    }
    let receipt = "See below.\n\nBegin forwarded message:\n\n> From: receipts@shop.example\n\
                   > Subject: Receipt\n>\n> Paid 49.00";
    let letter = only(&mail(KIM, "", receipt), TEAM);
    assert_eq!((letter.sender.as_str(), letter.news()), (KIM, receipt));
    assert_eq!(read(&mail(KIM, "", receipt), TEAM).1, [""; 0]);
}

#[test]
fn the_teams_own_mail_is_skipped_and_what_is_unclear_is_left_to_a_person() {
    let (sam, to_kim) = ("sam@shop.example", "To: kim@example.com\nSubject: Re: Twice\n");
    let reply = "We are looking.\n\nOn 28 Dec 2026, Kim <kim@example.com> wrote:\n> Twice?";
    let discussed = format!(
        "Done.\n\nOn 28 Dec 2026, Ada <ada@shop.example> wrote:\n> {}",
        GMAIL.replace('\n', "\n> ")
    );
    assert!(skipped(&mail(sam, to_kim, reply)).ends_with("own address."));
    assert!(
        skipped(&mail(sam, to_kim, "Name: Kim\nEmail: kim@example.com")).ends_with("own address.")
    );
    assert!(skipped(&mail(sam, "Subject: Re: Fwd: Twice\n", &discussed)).contains("own address"));
    for (body, asked) in [
        ("From: Kim Doe\nSent: Monday\nSubject: Twice\n\nTwice?", "shows no customer's address"),
        ("Please ring kim@example.com, who paid twice.", "It names kim@example.com"),
        ("Name: Kim\nEmail: kim@example.com\nOther email: lee@example.net", "open a case"),
    ] {
        assert!(skipped(&mail(sam, "", body)).contains(asked), "{body}");
    }
}

#[test]
fn once_the_team_is_named_no_customer_is_taken_for_it() {
    let practice = Practice::empty();
    practice.run(&["config", "set", "mail.team", "@Shop.example", "--as", ADMIN]);
    let mails = [
        "From: sam@shop.example\nTo: kim@example.com\n\nYour order.",
        "From: ada@shop.example\nTo: kim@example.com\n\nYour parcel.",
        "From: kim@example.com\nTo: help@shop.example\nMessage-ID: <k@x>\n\nTwice?",
        "From: lee@example.net\nTo: kim@example.com, help@shop.example\nReferences: <k@x>\n\nMine too.",
        "From: max@example.net\nTo: help@shop.example\nX-Gmail-Labels: Sent,Inbox\n\nAnd mine.",
    ];
    let mbox: String =
        mails.map(|it| format!("From - Fri Mar  1 10:00:00 2024\n{it}\n\n")).concat();
    let report = practice.run(&["case", "import", &practice.file("a.mbox", mbox)]);
    assert_eq!(each(&report["cases"], "email"), json!([KIM, "lee@example.net", "max@example.net"]));
    assert_eq!(items(&report["skipped"]).len(), 2);
}

#[test]
fn a_forwarded_case_reads_the_customers_payments_and_answers_them_alone() {
    let office = Office::new(&duplicate(4900));
    let file = office.file("a.eml", mail("sam@shop.example", "", &format!("Yours.\n\n{GMAIL}")));
    let report = office.agent(&["case", "import", &file]);
    assert!(text(&report["notes"][0]).contains("taken as kim@example.com's"));
    let case = office.run(&id(&report["cases"][0]));
    assert_eq!((&case["recipient"], items(&case["payments"]).len()), (&json!(KIM), 2));
    let via = json!({"kind": "colleague", "address": "sam@shop.example", "note": "Yours."});
    assert_eq!(case["envelopes"][0]["via"], via);
    let again = office.agent(&["case", "import", &file, "--team", "shop.example"]);
    assert!(text(&again["skipped"][0]["reason"]).contains("already imported"));
}

#[test]
fn pasted_text_is_read_as_mail_is() {
    let practice = Practice::empty();
    let open = |email, message: &str| {
        practice.run(&["case", "open", "--email", email, "--message", message])
    };
    let shown = format!(
        "From: Sam <sam@shop.example>\nTo: help@shop.example\nSubject: Fwd: Twice\n\nYours.\n\n{GMAIL}"
    );
    let case = open(KIM, &shown);
    assert_eq!(case["envelopes"][0]["via"]["address"], "sam@shop.example");
    let case = id(&case);
    for follow_up in [
        "Any news?\r\n\r\nOn 2 Mar 2024, Help <help@shop.example> wrote:\r\n> We have refunded it.",
        "<div>Still <b>twice</b></div>",
        "From: kim@example.com\nMessage-ID: <2@x>\nContent-Transfer-Encoding: quoted-printable\n\n49 =E2=82=AC",
    ] {
        practice.run(&["case", "say", &case, "--message", follow_up]);
    }
    assert_eq!(said(&practice, &case), [WORDS, "Any news?", "Still twice", "49 €"]);
    let file = practice.file("a.eml", "From: kim@example.com\nMessage-ID: <2@x>\n\n49 €");
    assert_eq!(items(&practice.run(&["case", "import", &file])["skipped"]).len(), 1);

    assert_eq!(open("sam@shop.example", GMAIL)["email"], "sam@shop.example");
    practice.run(&["config", "set", "mail.team", "shop.example", "--as", ADMIN]);
    assert_eq!(open("sam@shop.example", GMAIL)["email"], KIM);
    assert_eq!(open("eve@example.org", &shown)["email"], "eve@example.org");
    for pasted in [shown.as_str(), GMAIL, "Write to help@shop.example? I am kim@example.com."] {
        let sender = counterfoil_intake::pasted_sender(pasted, &["shop.example".into()]);
        assert_eq!(sender.unwrap().unwrap().as_str(), KIM, "{pasted}");
    }
    practice.assert_replays();
}
