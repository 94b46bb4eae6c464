//! A reply goes as it was checked, to its recipient alone, while nobody else has written.

use counterfoil_tests::helpdesks::{Fault, Helpdesk, Vendor};
use counterfoil_tests::office::*;
use serde_json::json;

use crate::support::*;

type Change = fn(&Helpdesk, &str);

const OTHER_AUDIENCES: [Change; 2] =
    [|it, ticket| it.set_requester(ticket, LEE), |it, ticket| it.cc(ticket, LEE)];
const ENDS: [Change; 3] = [Helpdesk::close, Helpdesk::merge, Helpdesk::delete];

#[test]
fn a_reply_is_posted_once_and_exactly_with_no_markup_or_placeholder_expanded() {
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let Support { office, helpdesk } = &support;
        let (ticket, case) = support.ticket();
        let text = "Thank you,  <b>*Kim*</b> &amp; all.\n\n# Kind regards\n_Gil_";
        office.reply("edit", &case, text).ok();
        let sent = support.send(&case, &["--confirm"]).ok();
        assert_eq!((&sent["state"], &sent["to"]), (&json!("sent"), &json!(CUSTOMER)));
        support.send(&case, &[]).refused("no_draft");
        support.serve();
        assert_eq!(helpdesk.replies(&ticket), [text]);

        let text = "Thank you for {{ticket.id}}.";
        office.reply("edit", &case, text).ok();
        let ran = support.send(&case, &["--confirm"]);
        if vendor == Vendor::Zendesk {
            assert!(ran.refused("not_delivered").contains("placeholder"));
            assert_eq!(office.show(&case)["has_draft"], true);
            assert_eq!(helpdesk.replies(&ticket).len(), 1);
        } else {
            assert_eq!(helpdesk.replies(&ticket)[1], text);
        }
    }
}

#[test]
fn nothing_goes_to_another_requester_a_cc_or_an_address_typed_into_a_chat() {
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let helpdesk = &support.helpdesk;
        for change in OTHER_AUDIENCES {
            let (ticket, case) = support.ticket();
            change(helpdesk, &ticket);
            support.send(&case, &[]).refused("recipient_unverified");
            assert_eq!(support.deliveries(&case), json!([]));
        }
        let chat = helpdesk.chat(CUSTOMER, QUESTION);
        support.serve();
        let case = support.case_of(&chat);
        assert_eq!(support.office.show(&case)["sending"]["sender_failed"], true);
        support.send(&case, &[]).refused("recipient_unverified");
        support.reads(&["reply", "send", &case]);
        support.reads(&["reply", "send", "--all"]);
        support.serve();
        assert!(helpdesk.server.requests(&helpdesk.writing(&chat)).is_empty());
    }
}

#[test]
fn an_intercom_user_is_flagged_and_not_answered_in_the_chat_unless_identities_are_verified() {
    let support = Support::new(Vendor::Intercom, &one_payment(), &[]);
    let Support { office, helpdesk } = &support;
    let chat = || {
        let ticket = helpdesk.chat_as_user(CUSTOMER, QUESTION);
        support.serve();
        let case = support.case_of(&ticket);
        (ticket, case)
    };
    let (claimed, case) = chat();
    support.send(&case, &[]).refused("recipient_unverified");
    assert!(helpdesk.replies(&claimed).is_empty());
    assert_eq!(office.show(&case)["sending"]["sender_failed"], true);
    assert!(support.reads(&["case", "show", &case]).contains("may be somebody else's"));

    helpdesk.set_identity_verification(true);
    let (verified, case) = chat();
    assert_eq!(office.show(&case)["sending"]["sender_failed"], false);
    assert_eq!(support.send(&case, &[]).ok()["state"], "sent");
    assert_eq!(helpdesk.replies(&verified).len(), 1);
    office.assert_replays();
}

#[test]
fn nothing_is_sent_once_anyone_has_written_since_the_draft() {
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let helpdesk = &support.helpdesk;
        for write in [Helpdesk::customer_writes, Helpdesk::colleague_writes, Helpdesk::owner_writes]
        {
            let (ticket, case) = support.drafted();
            write(helpdesk, &ticket, "One more thing.");
            support.send(&case, &[]).refused("reply_outdated");
            support.reads(&["reply", "send", &case]);
            assert!(helpdesk.replies(&ticket).is_empty());
            let shown = support.reads(&["case", "show", &case]);
            assert!(shown.contains("One more thing."), "{shown}");
            support.send(&case, &["--seen"]).ok();
            assert_eq!(helpdesk.replies(&ticket), [THANKS]);
        }
        let (ticket, case) = support.drafted();
        helpdesk.colleague_notes(&ticket, "Go ahead.");
        assert_eq!(support.send(&case, &[]).ok()["state"], "sent");
    }
}

#[test]
fn at_zendesk_a_comment_in_the_instant_before_ours_stops_it() {
    let support = Support::new(Vendor::Zendesk, &one_payment(), &[]);
    let helpdesk = &support.helpdesk;
    let (ticket, case) = support.drafted();
    let held = helpdesk.server.hold(&helpdesk.writing(&ticket), Fault::HoldBefore);
    let sender = support.spawn(&["reply", "send", &case]);
    held.wait_until_reached();
    helpdesk.customer_writes(&ticket, "Never mind.");
    held.release();
    assert_eq!(Ran::of(sender).ok()["state"], "queued");
    support.serve();
    assert_eq!(support.deliveries(&case), json!(["withdrawn"]));
    assert!(helpdesk.replies(&ticket).is_empty());
}

#[test]
fn a_closed_merged_or_deleted_ticket_is_left_to_a_person() {
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let Support { office, helpdesk } = &support;
        for end in ENDS {
            let (ticket, case) = support.drafted();
            end(helpdesk, &ticket);
            let why = support.send(&case, &[]).refused("wrong_state");
            println!("{why}");
            assert!(why.contains("Nothing was sent"), "{why}");
            assert_eq!(office.show(&case)["has_draft"], true);
            assert!(helpdesk.server.requests(&helpdesk.writing(&ticket)).is_empty());
        }
    }
}

#[test]
fn a_reply_that_waited_out_an_outage_is_checked_again_and_comes_back_if_it_cannot_go() {
    let by_hand: Change = |it, ticket| it.colleague_writes(ticket, THANKS);
    let follow_up: Change = |it, ticket| it.customer_writes(ticket, "Was it twice, or not?");
    let withdrawn = OTHER_AUDIENCES.into_iter().chain([by_hand, follow_up]);
    let changes: Vec<_> = withdrawn.map(|change| (change, "withdrawn")).collect();
    let changes = [changes, vec![(Helpdesk::merge as Change, "failed")]].concat();
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let helpdesk = &support.helpdesk;
        for (change, state) in &changes {
            let (ticket, case) = support.drafted();
            helpdesk.server.set_down(true);
            assert_eq!(support.send(&case, &["--then", "close"]).ok()["state"], "queued");
            change(helpdesk, &ticket);
            helpdesk.server.set_down(false);
            support.serve();
            assert_eq!(support.deliveries(&case), json!([state]));
            assert_ne!(support.state(&case), "closed");
            assert!(helpdesk.replies(&ticket).is_empty());
        }
        support.reads(&["case", "list"]);
        support.office.assert_replays();
    }
}

#[test]
fn a_lacking_right_to_write_is_named_and_the_draft_is_kept() {
    for (vendor, right) in VENDORS.into_iter().zip(["the scope \"write\"", "Write conversations"]) {
        let support = Support::new(vendor, &one_payment(), &[]);
        let (ticket, case) = support.drafted();
        support.helpdesk.forbid(&support.helpdesk.writing(&ticket));
        let why = support.send(&case, &[]).refused("not_delivered");
        assert!(why.contains(right), "{why}");
        assert_eq!(support.office.show(&case)["has_draft"], true);
    }
}

#[test]
fn what_another_app_writes_in_the_owners_name_is_a_colleagues_reply() {
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let helpdesk = &support.helpdesk;
        let (ticket, case) = support.drafted();
        helpdesk.another_app_writes(&ticket, "We are on it.");
        assert!(support.send(&case, &[]).refused("reply_outdated").contains("A colleague"));
        support.send(&case, &["--seen"]).ok();
        helpdesk.another_app_writes(&ticket, "Anything else?");
        support.serve();
        assert_eq!(support.colleagues_said(&case), ["We are on it.", "Anything else?"]);
    }
}
