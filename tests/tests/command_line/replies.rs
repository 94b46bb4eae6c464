use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use counterfoil_facts::payments::PaymentStatus;
use counterfoil_practice::ledger::Fault;
use counterfoil_tests::office::*;
use counterfoil_tests::process::in_place_of;
use serde_json::json;

/// A released hold and a settled payment, with the playbook's draft waiting.
fn ready() -> (Office, String) {
    let payments = [
        payment(FIRST, PaymentStatus::Voided, 4900, 0),
        payment(SECOND, PaymentStatus::Settled, 4900, 60),
    ];
    let office = Office::new(&payments);
    let case = office.open_case();
    assert_eq!(office.run(&case)["state"], "ready");
    (office, case)
}

#[test]
fn a_check_changes_nothing_and_gives_the_span_of_an_unverified_id() {
    let (office, case) = ready();
    let (before, requests) = (office.journal(&case), office.ledger.requests());
    let checked = office.reply("check", &case, "Voilà: ch_3Invented99 settled.").ok();
    let problem = &checked["problems"][0];
    assert_eq!(
        json!([checked["verdict"], problem["kind"], problem["start"], problem["end"]]),
        json!(["block", "unverified_id", 7, 21])
    );
    assert_eq!((office.journal(&case), office.ledger.requests()), (before, requests));
}

#[test]
fn a_reply_is_held_to_the_refund_that_was_proposed() {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    office.agent(&["write", "edit", &id(&office.run(&case)["writes"][0]), "--amount", "20"]);
    for (amount, verdict) in [("$20.00", "pass"), ("$49.00", "review")] {
        let text = format!("I have requested a refund of {amount}.");
        assert_eq!(office.reply("check", &case, &text).ok()["verdict"], verdict, "{text}");
    }
}

#[test]
fn a_file_is_checked_alike_however_it_was_saved() {
    let (office, case) = ready();
    let (text, file) =
        (format!("Hello,\r\n\r\n{SECOND} was refunded.\r\n"), office.scratch("reply.txt"));
    let check = |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        office.by(AGENT, &["reply", "check", &case, "--file", file.to_str().unwrap()])
    };
    let plain = check(text.as_bytes()).ok();
    assert_eq!(plain["verdict"], "block");
    let marked = format!("\u{feff}{text}");
    assert_eq!(check(marked.as_bytes()).ok(), plain);
    assert_eq!(
        check(&marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).ok(),
        plain
    );
    assert!(check(b"\xa349.00").refused("invalid_input").contains("UTF-8"));
    check(&vec![b'x'; 2 << 20]).refused("too_large");
}

#[test]
fn a_blocked_edit_is_kept_and_nobody_can_release_it() {
    let (office, case) = ready();
    assert_eq!(
        office.reply("edit", &case, &format!("We refunded {FIRST}.")).ok()["verdict"],
        "block"
    );
    office.by(ADMIN, &["reply", "release", &case, "--confirm"]).refused("reply_blocked");
    let shown = office.show(&case);
    assert_eq!(
        json!([shown["state"], shown["draft_edited_by"], shown["released"]]),
        json!(["ready", AGENT, []])
    );
}

#[test]
fn release_reads_the_payments_again_and_blocks_what_has_become_false() {
    let (office, case) = ready();
    assert_eq!(office.reply("edit", &case, "You were only charged once.").ok()["verdict"], "pass");
    office.ledger.add(&[payment("ch_3TestLate", PaymentStatus::Settled, 4900, 90)]).unwrap();
    office.by(AGENT, &["reply", "release", &case]).refused("reply_blocked");
}

#[test]
fn a_sentence_that_cannot_be_settled_is_released_only_when_confirmed_on_the_record() {
    let (office, case) = ready();
    let sentence = "We have added a store credit of $5.00 to your account.";
    assert_eq!(office.reply("edit", &case, sentence).ok()["verdict"], "review");
    assert!(
        office
            .by(AGENT, &["reply", "release", &case])
            .refused("reply_needs_review")
            .contains(sentence)
    );
    office.agent(&["reply", "release", &case, "--confirm"]);
    let released = &office.show(&case)["released"][0];
    assert_eq!(json!([released["confirmed"], released["by"]]), json!([[sentence], AGENT]));
    office.by(AGENT, &["reply", "release", &case, "--confirm"]).refused("no_draft");
}

#[test]
fn with_stripe_down_older_facts_need_confirming_and_a_completion_cannot_be_claimed() {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    office.approve(AGENT, &id(&office.run(&case)["writes"][0])).ok();
    office.run(&case);
    office.ledger.inject_until_healed(Fault::ReadsDown).unwrap();
    let refusal =
        office.by(AGENT, &["reply", "release", &case, "--confirm"]).refused("reply_blocked");
    assert!(refusal.starts_with("The payments could not be read again"), "{refusal}");

    office
        .reply(
            "edit",
            &case,
            &format!("Your payment {FIRST} of $49.00 settled. We will write again."),
        )
        .ok();
    office.by(AGENT, &["reply", "release", &case]).refused("reply_needs_review");
    assert_eq!(office.agent(&["reply", "release", &case, "--confirm"])["verdict"], "review");
    assert_eq!(office.show(&case)["released"][0]["stale"], true);
}

#[test]
fn a_holding_reply_leaves_the_write_waiting_and_the_case_goes_on() {
    let office = Office::new(&duplicate(4900));
    let case = office.open_case();
    let write = id(&office.run(&case)["writes"][0]);
    office.by(AGENT, &["reply", "release", &case]).refused("no_draft");
    office.reply("edit", &case, "We are looking into this and will write again today.").ok();
    office.agent(&["reply", "release", &case, "--then", "close"]);
    assert_eq!(office.show(&case)["state"], "awaiting_approval");
    office.approve(AGENT, &write).ok();
    assert_eq!(office.run(&case)["state"], "ready");
}

#[test]
fn asking_for_details_leaves_the_case_awaiting_the_customer_and_can_be_saved_as_mail() {
    let office = Office::new(&[]);
    let case = office.open_case();
    let asked = office.run(&case);
    assert_eq!([&asked["outcome"], &asked["findings"][0]["kind"]], ["needs_info", "nothing_found"]);
    office.agent(&["reply", "release", &case]);
    assert_eq!(office.show(&case)["state"], "awaiting_customer");
    let file = office.scratch("reply.eml");
    office.agent(&["reply", "eml", &case, "--out", file.to_str().unwrap()]);
    assert!(std::fs::read_to_string(file).unwrap().contains(&format!("To: <{CUSTOMER}>")));
}

#[test]
fn a_saved_reply_never_takes_the_place_of_the_workspace() {
    let office = Office::new(&[]);
    let case = office.open_case();
    office.run(&case);
    office.agent(&["reply", "release", &case]);
    let link = office.scratch("link.eml");
    std::os::unix::fs::symlink(office.home().join("workspace.db"), &link).unwrap();
    for target in [office.home().join("workspace.db"), office.home().join("desk.toml"), link] {
        let ran = office.by(AGENT, &["reply", "eml", &case, "--out", target.to_str().unwrap()]);
        assert!(ran.refused("invalid_input").contains("part of the workspace"));
    }
    let piped = office.by(AGENT, &["reply", "eml", &case, "--out", "/dev/stdout"]);
    assert!(piped.stdout.contains("To: <kim@example.com>"), "{piped:#?}");
    assert_eq!(office.show(&case)["state"], "awaiting_customer");
}

#[test]
fn work_passes_over_a_case_that_was_left_open_after_its_reply() {
    let (office, case) = ready();
    office.agent(&["reply", "release", &case, "--then", "keep_open"]);
    let journal = office.journal(&case);
    assert_eq!(office.agent(&["work"])[0]["state"], "open");
    assert_eq!(office.journal(&case), journal);
}

#[test]
fn work_at_a_terminal_names_the_recipient_and_releases_the_text_that_it_showed() {
    let (office, case) = ready();
    let shown = office.show(&case)["reply"]["text"].clone();
    let mut terminal = in_place_of(&office.command(AGENT, &[]), "/usr/bin/script");
    terminal.args(["-qec", "\"$PROGRAM\" work", "/dev/null"]).stdin(Stdio::piped());
    terminal.env("PROGRAM", binary("counterfoil")).env("COUNTERFOIL_USER", AGENT);
    let mut work = terminal.spawn().unwrap();
    let (mut screen, mut seen) = (BufReader::new(work.stdout.take().unwrap()), Vec::new());
    while !String::from_utf8_lossy(&seen).contains("Release this reply") {
        assert_ne!(screen.read_until(b'?', &mut seen).unwrap(), 0, "nothing was asked");
    }
    assert!(String::from_utf8_lossy(&seen).contains(&format!("It is for {CUSTOMER} only.")));

    office.reply("edit", &case, THANKS).ok();
    work.stdin.as_mut().unwrap().write_all(b"y\n").unwrap();
    screen.read_to_end(&mut seen).unwrap();
    assert!(work.wait().unwrap().success());
    assert_eq!(office.show(&case)["released"][0]["text"], shown);
}

#[test]
fn a_reply_that_cannot_be_printed_is_a_failure() {
    let (office, case) = ready();
    let mut release = office.command(AGENT, &["reply", "release", &case]);
    let ran = release.stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    let said = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.code() == Some(1) && said.contains("No space left"), "{ran:?}");
}
