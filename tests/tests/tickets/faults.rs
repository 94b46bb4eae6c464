//! Lost answers, kills, outages and rate limits.

use counterfoil_tests::helpdesks::{Fault, Vendor};
use counterfoil_tests::office::*;
use serde_json::json;

use crate::support::*;

#[test]
fn a_reply_that_was_posted_is_found_after_a_lost_answer_or_a_kill() {
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let helpdesk = &support.helpdesk;
        let (dropped, case) = support.drafted();
        helpdesk.server.fail(&helpdesk.writing(&dropped), Fault::CommitThenDrop);
        assert_eq!(support.send(&case, &[]).ok()["state"], "sent");

        let (killed, case) = support.drafted();
        let held = helpdesk.server.hold(&helpdesk.writing(&killed), Fault::HoldAfter);
        let sender = support.spawn(&["reply", "send", &case, "--then", "close"]);
        held.wait_until_reached();
        crash(sender);
        support.reads(&["case", "show", &case]);
        support.serve();
        assert_eq!(
            (support.deliveries(&case), support.state(&case)),
            (json!(["sent"]), json!("closed"))
        );
        assert!(support.colleagues_said(&case).is_empty());
        for ticket in [dropped, killed] {
            assert_eq!(helpdesk.replies(&ticket), [THANKS]);
            assert_eq!(helpdesk.server.requests(&helpdesk.writing(&ticket)).len(), 1);
        }
    }
}

#[test]
fn one_that_is_not_found_is_sent_again_at_zendesk_and_left_to_a_person_at_intercom() {
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let helpdesk = &support.helpdesk;
        for is_killed in [false, true] {
            let (ticket, case) = support.drafted();
            let writing = helpdesk.writing(&ticket);
            let held = helpdesk
                .server
                .hold(&writing, if is_killed { Fault::HoldBefore } else { Fault::Late });
            let sender = support.spawn(&["reply", "send", &case, "--then", "close"]);
            held.wait_until_reached();
            if is_killed {
                crash(sender);
            } else {
                println!("{:?}", Ran::of(sender));
            }
            support.serve();
            support.serve();
            if vendor == Vendor::Zendesk {
                // The first attempt comes through after all, and Zendesk turns it down.
                held.release();
            } else {
                assert_eq!(support.deliveries(&case), json!(["unknown"]));
                assert_eq!(helpdesk.server.requests(&writing).len(), 1);
                assert_ne!(support.state(&case), "closed");
                assert!(
                    support
                        .reads(&["case", "show", &case])
                        .contains("Next: counterfoil reply settle")
                );
                support.send(&case, &[]).refused("delivery_open");
                support.by(AGENT, &["reply", "settle", &case, "--resend"]).ok();
            }
            assert_eq!(helpdesk.replies(&ticket), [THANKS]);
            assert_eq!(
                (support.deliveries(&case), support.state(&case)),
                (json!(["sent"]), json!("closed"))
            );
        }
        support.office.assert_replays();
    }
}

#[test]
fn one_that_lands_late_is_neither_sent_again_nor_taken_back() {
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let helpdesk = &support.helpdesk;
        for word in ["--resend", "--take-back"] {
            let (ticket, case) = support.drafted();
            let late = helpdesk.server.hold(&helpdesk.writing(&ticket), Fault::Late);
            assert_ne!(support.send(&case, &[]).json()["state"], "sent");
            late.release();
            assert_eq!(support.by(AGENT, &["reply", "settle", &case, word]).ok()["state"], "sent");
            assert_eq!(helpdesk.replies(&ticket), [THANKS]);
        }
    }
}

#[test]
fn a_duplicate_is_refunded_and_answered_through_an_outage_and_a_restart() {
    for vendor in VENDORS {
        let support = Support::new(vendor, &duplicate(4900), &["--set-status", "--notes"]);
        let Support { office, helpdesk } = &support;
        let ticket = helpdesk.ticket(CUSTOMER, QUESTION);
        let worker = support.spawn(&["serve"]);
        wait_until("it proposes", || {
            support.cases().iter().any(|it| it["state"] == "awaiting_approval")
        });
        let case = support.case_of(&ticket);
        helpdesk.server.unplug();
        support.approve_refund(&case);
        crash(worker);
        support.try_to_serve().refused("provider");
        let draft = office.show(&case)["reply"]["text"].clone();
        assert!(support.reads(&["reply", "send", &case]).contains("waiting to be sent"));
        let meanwhile = helpdesk.ticket(LEE, QUESTION);
        support.reads(&["serve", "--once"]);
        assert!(support.reads(&["channel", "list"]).contains("1 reply is waiting"));

        helpdesk.server.plug_in();
        support.serve();
        assert_eq!(json!(helpdesk.replies(&ticket)), json!([draft]));
        assert_eq!((helpdesk.notes(&ticket).len(), office.refunds().len()), (1, 1));
        assert_eq!(
            (support.deliveries(&case), support.state(&case)),
            (json!(["sent"]), json!("closed"))
        );
        support.case_of(&meanwhile);
        assert!(office.agent(&["channel", "list"])[0]["problem"].is_null());
        support.reads(&["review", "show", &case]);
        office.assert_replays();
    }
}

#[test]
fn a_short_rate_limit_is_waited_out_and_a_long_one_stops_every_program_of_the_desk() {
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let helpdesk = &support.helpdesk;
        helpdesk.server.fail(helpdesk.searching(), Fault::RateLimit(1));
        let (ticket, case) = support.drafted();
        helpdesk.server.fail(&helpdesk.writing(&ticket), Fault::RateLimit(1));
        assert_eq!(support.send(&case, &[]).ok()["state"], "queued");
        support.serve();
        assert_eq!(helpdesk.replies(&ticket), [THANKS]);

        let (_, case) = support.drafted();
        helpdesk.server.fail(helpdesk.searching(), Fault::RateLimit(1800));
        assert!(support.try_to_serve().refused("provider").contains("rate limit"));
        let requests = helpdesk.server.requests("").len();
        assert!(support.try_to_serve().refused("provider").contains("rate limit"));
        assert_eq!(support.send(&case, &[]).ok()["state"], "queued");
        assert_eq!(helpdesk.server.requests("").len(), requests);
    }
}

#[test]
fn a_reply_that_was_sent_after_the_backup_is_shown_and_not_sent_again() {
    const EARLIER: &str = "Thank you,  <b>Kim</b> &amp; all.";
    for vendor in VENDORS {
        let support = Support::new(vendor, &one_payment(), &[]);
        let Support { office, helpdesk } = &support;
        let (ticket, case) = support.ticket();
        office.reply("edit", &case, EARLIER).ok();
        support.send(&case, &["--confirm", "--then", "keep_open"]).ok();
        office.reply("edit", &case, THANKS).ok();
        let backup = office.path("backup.db");
        office.by(ADMIN, &["backup", "--out", &backup]).ok();
        support.send(&case, &[]).ok();
        let (later, its_case) = support.drafted();
        support.send(&its_case, &[]).ok();
        support.serve();
        assert!(support.colleagues_said(&case).is_empty());

        office.by(ADMIN, &["restore", &backup, "--replace"]).ok();
        support.send(&case, &[]).refused("reply_outdated");
        support.serve();
        for case in [case, support.case_of(&later)] {
            assert_eq!(support.colleagues_said(&case), [THANKS]);
        }
        assert_eq!(helpdesk.replies(&ticket), [EARLIER, THANKS]);
        office.assert_replays();
    }
}
