//! Writes and drafts follow what people and the provider say later.

use counterfoil_facts::Email;
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_tests::json::{each, text};
use counterfoil_tests::office::*;
use serde_json::json;

fn waiting(office: &Office) -> (String, String) {
    let case = office.open_case();
    let write = id(&office.run(&case)["writes"][0]);
    (case, write)
}

#[test]
fn the_approver_sees_the_order_and_can_keep_the_other_copy() {
    let office = Office::new(&duplicate(4900));
    let (case, write) = waiting(&office);
    office.by(AGENT, &["write", "edit", &write, "--keep", "ch_other"]).refused("invalid_input");
    let swapped = office.agent(&["write", "edit", &write, "--keep", SECOND]);
    assert_eq!(
        [&swapped["payment"], &swapped["keeps"], &swapped["order"]],
        [FIRST, SECOND, "1001"]
    );
    office.approve(AGENT, &id(&swapped)).ok();
    assert_eq!(office.run(&case)["outcome"], "resolved");
    assert_eq!(Vec::from_iter(office.refunds().iter().map(|it| it.payment.as_str())), [FIRST]);
}

#[test]
fn after_a_follow_up_the_refund_is_proposed_again_and_is_approved_only_by_name() {
    let office = Office::new(&duplicate(4900));
    let (case, _) = waiting(&office);
    office.agent(&["case", "say", &case, "--message", "Any news?"]);
    let writes = &office.run(&case)["writes"];
    assert_eq!(each(writes, "state"), json!(["withdrawn", "proposed"]));
    assert_eq!(writes[1]["new_words"], json!(["Any news?"]));
    assert_eq!(office.agent(&["write", "approve", "--all", "--yes"]), json!([]));
    assert_eq!(office.approve(AGENT, &id(&writes[1])).ok()["state"], "confirmed");
}

#[test]
fn a_corrected_address_drops_the_evidence_and_the_waiting_refund() {
    let office = Office::new(&duplicate(4900));
    let (case, write) = waiting(&office);
    let shown =
        office.agent(&["case", "readdress", &case, "lee@example.com", "--verified", "Called."]);
    assert_eq!((&shown["email"], &shown["payments"]), (&json!("lee@example.com"), &json!([])));
    office.approve(AGENT, &write).refused("write_not_open");
    let answered = office.run(&case);
    assert_eq!(
        (&answered["outcome"], &answered["recipient"]),
        (&json!("needs_info"), &shown["email"])
    );
    assert!(!text(&answered["reply"]["text"]).contains(FIRST) && office.posts().is_empty());
}

#[test]
fn a_draft_that_the_facts_overtook_is_not_released_and_an_agents_own_is_kept() {
    for edited in [false, true] {
        let office = Office::new(&duplicate(4900)[..1]);
        let case = office.open_case();
        assert_eq!(office.run(&case)["outcome"], "resolved");
        if edited {
            office.reply("edit", &case, THANKS).ok();
        }
        office.ledger.add(&duplicate(4900)).unwrap();
        office.by(AGENT, &["reply", "release", &case]).refused("reply_outdated");
        assert_eq!(office.show(&case)["reply"]["text"].as_str(), edited.then_some(THANKS));
        assert_eq!(office.run(&case)["state"], "awaiting_approval");
    }
}

#[test]
fn an_unexplained_question_stays_open_and_is_released_only_by_name() {
    let office = Office::new(&duplicate(4900)[..1]);
    let case = office.open_case_for(CUSTOMER, "Please send me a VAT invoice.");
    let shown = office.run(&case);
    assert_eq!(shown["outcome"], "unresolved");
    assert!(text(&shown["why_open"][0]).contains("do not answer"));
    let out = office.path("replies.csv");
    assert_eq!(office.agent(&["reply", "release", "--all", "--out", &out]), json!([]));
    assert_eq!(office.agent(&["reply", "release", &case, "--out", &out])[0]["case"], case);
    assert_eq!(office.show(&case)["state"], "open");
}

#[test]
fn a_look_alike_of_a_linked_payment_keeps_the_case_open_and_out_of_the_draft() {
    let elsewhere = |it: Payment| Payment { email: Email::parse("k@work.example").ok(), ..it };
    let twins = [(FIRST, 0), (SECOND, 42)]
        .map(|(id, at)| elsewhere(payment(id, PaymentStatus::Settled, 4900, at)));
    let office = Office::new(&twins);
    let case = office.open_case();
    office.agent(&["case", "link", &case, FIRST, "--verified", "Called."]);
    let shown = office.run(&case);
    assert_eq!(
        (each(&shown["suggestions"], "payment"), &shown["outcome"]),
        (json!([SECOND]), &json!("unresolved"))
    );
    let journal = office.journal(&case);
    let mut to_driver = journal.iter().filter(|record| record["kind"] != "read");
    assert!(to_driver.all(|record| !record.to_string().contains(SECOND)));
    office.agent(&["case", "rule-out", &case, SECOND]);
    assert_eq!(office.run(&case)["outcome"], "resolved");
}

#[test]
fn a_case_names_the_refund_that_another_made_and_knows_when_it_has_not_read_it() {
    let office = Office::new(&duplicate(4900));
    let (first, write) = waiting(&office);
    let second = office.open_case();
    assert_eq!(each(&office.run(&second)["written_elsewhere"], "unread"), json!([false]));
    office.agent(&["write", "approve", &write, "--yes"]);
    let behind = &office.agent(&["case", "show", &second])["written_elsewhere"][0];
    assert_eq!((text(&behind["case"]), &behind["unread"]), (first.as_str(), &json!(true)));
    assert_eq!(office.show(&second)["resumable"], true);
    let read = office.run(&second);
    assert_eq!(each(&read["written_elsewhere"], "unread"), json!([false]));
    assert_eq!(read["resumable"], false);
    assert_eq!(read["findings"][0]["kind"], "already_refunded");
}
