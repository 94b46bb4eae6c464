//! What one mail is to the desk.

use counterfoil_domain::events::SenderCheck::{self, Failed, Passed};
use counterfoil_facts::Email;
use counterfoil_intake::{Checker, Mailroom};
use counterfoil_ports::Arrival;
use counterfoil_tests::mail::{ADDRESS, Mail};

use crate::{KIM, told};

const FROM_KIM: &str = "kim@example.com: Twice.";
const OURS: &str = "c1.5@counterfoil.invalid";

/// Nobody has named the team.
fn mailroom(checker: Checker) -> Mailroom {
    Mailroom::new(&"support".into(), &Email::parse(ADDRESS).unwrap(), &[], checker).unwrap()
}

fn incoming(raw: &str) -> String {
    told(&mailroom(Checker::Unknown).incoming(raw.as_bytes(), "here")).join("\n")
}

fn sender_check(checker: Checker, headers: &str) -> Option<SenderCheck> {
    let raw = Mail::from(KIM, "Twice.").with(headers).raw();
    match &mailroom(checker).incoming(raw.as_bytes(), "here")[..] {
        [Arrival::Customer(letter)] => letter.envelope.sender_check,
        other => panic!("{other:?}"),
    }
}

fn report(action: &str, returned: &str) -> String {
    format!(
        "From: MAILER-DAEMON@mail.example\nContent-Type: multipart/report; \
         report-type=delivery-status; boundary=b\n\n--b\n\nSorry.\n--b\n\
         Content-Type: message/delivery-status\n\nReporting-MTA: dns; mail.example\n\n\
         Action: {action}\nStatus: 5.1.1\n\n--b\n{returned}\n\n--b--\n"
    )
}

#[test]
fn automatic_mail_is_left_for_a_person_unless_the_teams_form_or_group_passed_it_on() {
    const BULK: &str = "unreadable: It is marked as automatic or bulk mail.";
    const FORM: &str = "unreadable: It is automatic mail on behalf of somebody else.";
    const GROUP: &str = "unreadable: It came through a group or list";
    let form = "Auto-Submitted: auto-generated\nReply-To: kim@example.com";
    let group = "List-Id: <support.shop.example>\nPrecedence: bulk";
    for (from, headers, expected) in [
        (KIM, "Auto-Submitted: no", FROM_KIM),
        (KIM, "Auto-Submitted: auto-replied", "ignored"),
        (KIM, "Auto-Submitted: auto-generated", BULK),
        (KIM, "Return-Path: <>", BULK),
        (KIM, "Return-Path: <kim@example.com>", FROM_KIM),
        (KIM, "List-Id: News <news.other.example>", BULK),
        (KIM, "List-Id: <help.groups.example>\nCc: help@groups.example", GROUP),
        (KIM, "Precedence: bulk\nReply-To: sales@other.example", FORM),
        (KIM, "X-Counterfoil-Delivery: d1", "ignored"),
        (ADDRESS, "X-Mailer: Mail", "ignored"),
        ("postmaster@shop.example", "X-Mailer: Mail", "ignored"),
        ("postmaster@shop.example", form, BULK),
        ("alerts@other.example", form, FORM),
        ("website@shop.example", form, FROM_KIM),
        (ADDRESS, form, FROM_KIM),
        (KIM, group, FROM_KIM),
        ("Kim via Support <support@shop.example>", &format!("{group}\nReply-To: {KIM}"), FROM_KIM),
        ("Robot via Support <support@shop.example>", &format!("{group}\n{form}"), GROUP),
    ] {
        let told = incoming(&Mail::from(from, "Twice.").with(headers).raw());
        let is_its_reason = expected.starts_with("unreadable") && told.starts_with(expected);
        assert!(told == expected || is_its_reason, "{from}\n{headers}\n{told}");
    }
}

#[test]
fn the_teams_own_form_that_shows_no_one_customer_is_left_for_a_person() {
    let two = "Email: kim@example.com\nPayPal email: kim@other.example\nMessage: Twice.";
    for from in [ADDRESS, "website@shop.example"] {
        for words in [two, "Phone: 555 0100\nMessage: Twice."] {
            let told = incoming(&Mail::from(from, words).with("Precedence: bulk").raw());
            assert!(told.starts_with("unreadable: "), "{from}\n{words}\n{told}");
        }
    }
}

#[test]
fn a_forward_that_shows_no_customer_is_left_for_a_person() {
    let forward = Mail { subject: "Fwd: Twice".into(), ..Mail::from(ADDRESS, "See below.") };
    assert_eq!(
        incoming(&forward.raw()),
        "unreadable: It passes on a mail, but whose is not clear."
    );
}

#[test]
fn a_bounce_counts_only_if_our_reply_failed_for_good() {
    let bounced = format!("bounce {OURS} Some(\"5.1.1\")");
    let whole = |headers: &str| format!("Content-Type: message/rfc822\n\n{headers}\n\nRefunded.");
    let ours = whole(&format!("Message-ID: <{OURS}>"));
    let renamed = format!("Message-ID: <x@y>\nX-Microsoft-Original-Message-ID:\n <{OURS}>");
    for (raw, expected) in [
        (report("failed", &ours), bounced.as_str()),
        (report("failed", &ours.replace("message/rfc822", "text/rfc822-headers")), &bounced),
        (report("failed", &whole(&renamed)), &bounced),
        (format!("In-Reply-To: <{OURS}>\n{}", report("failed", "")), &bounced),
        (report("delayed", &ours), "ignored"),
        (report("failed", &whole(&format!("Message-ID: <x@y>\nReferences: <{OURS}>"))), "ignored"),
        (
            format!("From: mailer-daemon@a.example\nX-Failed-Recipients: {KIM}\n\n{ours}"),
            &format!("bounce {OURS} None"),
        ),
    ] {
        assert_eq!(incoming(&raw), expected, "{raw}");
    }
}

#[test]
fn a_pass_counts_only_from_the_receiving_server_and_for_the_address_that_is_answered() {
    let gmail = Checker::Named("mx.google.com");
    let pass = "dmarc=pass (p=REJECT; sp=NONE) header.from=example.com";
    let by_gmail = format!("mx.google.com;\n dkim=pass;\n {pass}");
    let fail = "mx.google.com; dmarc=fail header.from=example.com";
    for (checker, verdict, expected) in [
        (gmail, by_gmail.clone(), Some(Passed)),
        (Checker::Nameless, format!("spf=pass smtp.mailfrom=example.com;{pass};"), Some(Passed)),
        (gmail, fail.into(), Some(Failed)),
        (Checker::Unknown, fail.into(), Some(Failed)),
        (gmail, format!("{fail}\nAuthentication-Results: {by_gmail}"), Some(Failed)),
        (gmail, format!("mx.google.com; spf=none\nAuthentication-Results: {by_gmail}"), None),
        (Checker::Unknown, by_gmail.clone(), None),
        (Checker::Nameless, by_gmail.clone(), None),
        (gmail, format!("mx.google.com.evil.example; {pass}"), None),
        (gmail, format!("{by_gmail}.evil.example"), None),
        (gmail, format!("{by_gmail}\nReply-To: eve@example.com"), None),
        (gmail, format!("mx.google.com; spf=pass smtp.mailfrom=\"; {pass} \"@evil.example"), None),
        (gmail, format!("mx.google.com; spf=pass (; {pass} )"), None),
    ] {
        let headers = format!("Authentication-Results: {verdict}");
        assert_eq!(sender_check(checker, &headers), expected, "{checker:?}: {verdict}");
    }
}

#[test]
fn sent_gives_only_what_a_colleague_wrote_to_someone_else() {
    let reply = Mail::from(KIM, "Twice.").reply("Done.\n\nOn 1 May 2026, Kim wrote:\n> Twice.");
    for (mail, expected) in [
        (reply.clone(), "to kim@example.com: Done."),
        (reply.clone().with("Auto-Submitted: auto-replied"), "ignored"),
        (Mail { id: OURS.into(), ..reply.clone() }, "our own"),
        (Mail { to: ADDRESS.into(), ..reply }, "ignored"),
    ] {
        let arrival = mailroom(Checker::Unknown).outgoing(mail.raw().as_bytes());
        assert_eq!(told(&[arrival]), [expected], "{mail:?}");
    }
}
