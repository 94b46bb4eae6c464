//! Replies out.

use counterfoil_domain::events::Handed;
use counterfoil_facts::time::MINUTE;
use counterfoil_ports::Outbound;
use counterfoil_tests::helpdesks::{Fault, Helpdesk, Response, Vendor};
use serde_json::Value;

use crate::rig::{KIM, LEE, audience, now, refusal, reply, send, send_after, thread};

fn with_ticket(vendor: Vendor) -> (Helpdesk, String) {
    let helpdesk = Helpdesk::start(vendor);
    helpdesk.backdate(now().minus(MINUTE * 10));
    let ticket = helpdesk.ticket(KIM, "Twice?");
    (helpdesk, ticket)
}

fn both() -> [(Helpdesk, String); 2] {
    [Vendor::Zendesk, Vendor::Intercom].map(with_ticket)
}

#[tokio::test]
async fn markup_is_shown_as_it_was_typed() {
    let text = "<b>Kim</b> &amp; co,\n\n  1. *49 €*  [here](x) {a}\n# `二重`";
    for (helpdesk, ticket) in both() {
        let (channel, reply) = (helpdesk.channel(), reply(&ticket, text));
        assert_eq!(send(&*channel, &reply).await, Handed::Sent);
        assert_eq!(helpdesk.replies(&ticket), [text]);
        assert!(channel.find(&reply).await.unwrap());
    }
}

#[tokio::test]
async fn what_zendesk_would_expand_or_cut_is_not_sent() {
    let (helpdesk, ticket) = with_ticket(Vendor::Zendesk);
    let long = "<".repeat(20_000);
    for (text, why) in
        [("{{ticket.id}}", "placeholder"), ("{% if %}", "placeholder"), (&long, "longer")]
    {
        assert!(refusal(send(&*helpdesk.channel(), &reply(&ticket, text)).await).contains(why));
    }
    assert!(helpdesk.server.requests("PUT").is_empty());
}

#[tokio::test]
async fn the_audience_is_everyone_whom_a_reply_would_reach() {
    for helpdesk in Helpdesk::both() {
        let channel = helpdesk.channel();
        let [copied, handed_on, joined] = [(); 3].map(|()| helpdesk.ticket(KIM, "Twice?"));
        helpdesk.cc(&copied, LEE);
        helpdesk.set_requester(&handed_on, LEE);
        helpdesk.outsider_writes(&joined, LEE, "Me too.");
        assert_eq!(audience(&*channel, &copied).await, [KIM, LEE]);
        assert_eq!(audience(&*channel, &handed_on).await, [LEE]);
        assert_eq!(audience(&*channel, &joined).await, [KIM, LEE]);
        assert_eq!(audience(&*channel, &helpdesk.chat("max@example.com", "Twice?")).await, [""]);
        assert_eq!(audience(&*channel, &helpdesk.ticket("", "Twice?")).await, [""]);
    }
}

#[tokio::test]
async fn a_user_is_vouched_for_only_while_intercom_verifies_identities() {
    let helpdesk = Helpdesk::start(Vendor::Intercom);
    let channel = helpdesk.channel();
    let (user, lead) = (helpdesk.chat_as_user(KIM, "Twice?"), helpdesk.chat(LEE, "Twice?"));
    for (is_on, expected) in [(true, KIM), (false, "")] {
        helpdesk.set_identity_verification(is_on);
        assert_eq!(audience(&*channel, &user).await, [expected]);
        assert_eq!(audience(&*channel, &lead).await, [""]);
    }
}

#[tokio::test]
async fn a_closed_merged_or_deleted_ticket_is_shut() {
    for helpdesk in Helpdesk::both() {
        let [closed, merged, deleted] = [(); 3].map(|()| helpdesk.ticket(KIM, "Twice?"));
        helpdesk.close(&closed);
        helpdesk.merge(&merged);
        helpdesk.delete(&deleted);
        for (ticket, how) in [(closed, "closed"), (merged, "merged"), (deleted, "deleted")] {
            let channel = helpdesk.channel();
            assert!(thread(&*channel, &ticket).await.shut.unwrap().contains(how));
            refusal(send(&*channel, &reply(&ticket, "Yes.")).await);
            assert!(helpdesk.server.requests(&helpdesk.writing(&ticket)).is_empty());
        }
    }
}

#[tokio::test]
async fn only_a_number_names_a_ticket() {
    for (helpdesk, ticket) in both() {
        let channel = helpdesk.channel();
        let thread = thread(&*channel, &ticket).await;
        let made = helpdesk.server.requests("").len();
        refusal(send_after(&*channel, &reply("last", "Yes."), &thread).await);
        assert!(channel.note("1001/../1002", "w1", "Refunded.").await.is_err());
        assert_eq!(helpdesk.server.requests("").len(), made);
    }
}

#[tokio::test]
async fn a_write_is_made_once_and_its_answer_says_what_is_certain() {
    for (helpdesk, ticket) in both() {
        let elsewhere =
            Response::new(307, Value::Null).with("location", helpdesk.url() + "elsewhere");
        let faults = [
            (Fault::status(500), "unknown"),
            (Fault::status(408), "unknown"),
            (Fault::status(200), "unknown"),
            (Fault::Answer(elsewhere), "unknown"),
            (Fault::status(422), "refused"),
            (Fault::status(401), "not_sent"),
            (Fault::RateLimit(30), "not_sent"),
        ];
        let mut handed = Value::Null;
        for (attempt, (fault, kind)) in faults.into_iter().enumerate() {
            helpdesk.server.fail(&helpdesk.writing(&ticket), fault);
            let outcome = send(&*helpdesk.channel(), &reply(&ticket, "Yes.")).await;
            handed = serde_json::to_value(outcome).unwrap();
            assert_eq!(handed["kind"], kind, "{handed}");
            assert_eq!(helpdesk.server.requests(&helpdesk.writing(&ticket)).len(), attempt + 1);
        }
        assert!(matches!(handed["retry_after_s"].as_u64(), Some(29 | 30)), "{handed}");
        assert!(helpdesk.server.exchanges().iter().all(|(it, _)| it.path != "/elsewhere"));
    }
}

#[tokio::test]
async fn zendesk_takes_no_reply_once_anyone_has_written_even_in_the_same_second() {
    let helpdesk = Helpdesk::start(Vendor::Zendesk);
    helpdesk.keep_true_time();
    let (channel, ticket) = (helpdesk.channel(), helpdesk.ticket(KIM, "Twice?"));
    let thread = thread(&*channel, &ticket).await;
    helpdesk.customer_writes(&ticket, "Never mind.");
    let handed = send_after(&*channel, &reply(&ticket, "Yes."), &thread).await;
    assert!(matches!(handed, Handed::NotSent { .. }), "{handed:?}");
    assert!(helpdesk.replies(&ticket).is_empty());
}

#[tokio::test]
async fn whenever_a_lost_attempt_lands_at_zendesk_there_is_one_reply() {
    for lands_before in ["thread", "open", "complete", "nothing"] {
        let (helpdesk, ticket) = with_ticket(Vendor::Zendesk);
        let (channel, reply) = (helpdesk.channel(), reply(&ticket, "Yes."));
        let mut late = Some(helpdesk.server.hold("PUT", Fault::Late));
        assert!(matches!(send(&*channel, &reply).await, Handed::Unknown { .. }));
        let mut reach = |step: &str| {
            if step == lands_before {
                late.take().unwrap().release();
            }
        };
        reach("thread");
        let thread = thread(&*channel, &ticket).await;
        reach("open");
        let handover = channel.open(&reply, &thread).await.unwrap();
        reach("complete");
        assert_eq!(handover.complete().await, Handed::Sent, "{lands_before}");
        reach("nothing");
        assert_eq!(helpdesk.replies(&ticket), ["Yes."], "{lands_before}");
    }
}

#[tokio::test]
async fn a_reply_that_zendesk_made_private_is_not_sent_and_not_made_again() {
    let (helpdesk, ticket) = with_ticket(Vendor::Zendesk);
    helpdesk.demote();
    let (channel, reply) = (helpdesk.channel(), reply(&ticket, "Yes."));
    for _ in 0..2 {
        assert!(refusal(send(&*channel, &reply).await).contains("private note"));
    }
    assert!(!channel.find(&reply).await.unwrap());
    assert_eq!(helpdesk.notes(&ticket).len(), 1);
}

#[tokio::test]
async fn the_same_words_at_intercom_from_another_time_or_hand_are_not_our_reply() {
    let (helpdesk, ticket) = with_ticket(Vendor::Intercom);
    let channel = helpdesk.channel();
    let first = Outbound { released: now().minus(MINUTE * 5), ..reply(&ticket, "Yes.") };
    helpdesk.colleague_writes(&ticket, "Yes.");
    assert!(!channel.find(&first).await.unwrap());
    assert_eq!(send(&*channel, &first).await, Handed::Sent);
    assert!(
        !channel.find(&Outbound { released: now().plus(MINUTE), ..first.clone() }).await.unwrap()
    );

    helpdesk.backdate(now().minus(MINUTE));
    helpdesk.customer_writes(&ticket, "Sure?");
    assert!(channel.find(&first).await.unwrap());
    assert!(!channel.find(&reply(&ticket, "Yes.")).await.unwrap());
    assert!(!channel.resend_is_safe());
}
