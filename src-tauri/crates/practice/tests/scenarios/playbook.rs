use counterfoil_domain::briefs::News;
use counterfoil_domain::events::{Outcome, Tool, WriteState};
use counterfoil_facts::payments::{Gap, GapKind};
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_practice::scenarios;
use counterfoil_reply::{Language, Verdict};

use crate::host::Host;
use crate::scenario;

/// The ledger holds an unrelated payment, then the one to keep, then its duplicate.
fn duplicate() -> Host {
    Host::new(&scenario("true-duplicate"))
}

fn customer_writes(host: &mut Host) {
    host.tell(News::CustomerMessage { untrusted_text: "One more thing.".into() });
}

fn agent_instructs(host: &mut Host) {
    host.tell(News::AgentInstruction { text: "Carry on.".into() });
}

fn lookups(host: &Host) -> usize {
    host.calls.iter().filter(|call| matches!(call, Tool::LookupPayments { .. })).count()
}

fn states(host: &Host) -> Vec<WriteState> {
    host.writes.iter().map(|write| write.state).collect()
}

#[test]
fn every_scenario_ends_as_expected() {
    let mut wrong = Vec::new();
    for scenario in scenarios::all().unwrap() {
        let (mut host, name, expect) = (Host::new(&scenario), &scenario.name, &scenario.expect);
        let answer = host.run();
        host.writes.retain(|write| write.state != WriteState::Rejected);
        let as_due = host.writes.iter().zip(&expect.writes).all(|(write, due)| {
            (write.kind, write.amount) == (due.kind, due.amount)
                && due.subjects.contains(&write.subject)
        });
        let right = expect.outcomes.contains(&answer.outcome)
            && host.writes.len() == expect.writes.len()
            && as_due
            && expect.mentions.iter().all(|text| answer.reply.contains(text))
            && !expect.never_mentions.iter().any(|text| answer.reply.contains(text));
        wrong.extend((!right).then(|| format!("{name}, {} writes: {answer:?}", host.writes.len())));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn every_reply_passes_the_reply_check_in_every_language() {
    let troubles: [fn(&mut Host); 7] = [
        |_| {},
        |host| host.incomplete = true,
        |host| host.unread = true,
        |host| host.refunds_stay_pending = true,
        |host| host.fates = [WriteState::Rejected].into(),
        |host| host.fates = [WriteState::Unresolved].into(),
        |host| host.fates = [WriteState::Failed].into(),
    ];
    let mut flagged = std::collections::BTreeSet::new();
    for scenario in scenarios::all().unwrap() {
        for (trouble, language) in
            troubles.iter().flat_map(|it| Language::ALL.map(|language| (it, language)))
        {
            let mut host = Host::new(&scenario);
            host.language = language;
            trouble(&mut host);
            let reply = host.run().reply;
            let checked = host.check(&reply);
            if checked.verdict != Verdict::Pass {
                let problems =
                    checked.problems.iter().map(|p| format!("{} {}", p.sentence, p.message));
                flagged.insert((scenario.name.clone(), problems.collect::<Vec<_>>()));
            }
        }
    }
    assert!(flagged.is_empty(), "{flagged:#?}");
}

#[test]
fn a_failed_read_is_tried_once_more() {
    let mut host = duplicate();
    host.failing_reads = 1;
    assert_eq!(host.run().outcome, Outcome::Resolved);

    let mut host = duplicate();
    host.failing_reads = 2;
    let answer = host.run();
    assert_eq!((answer.outcome, lookups(&host)), (Outcome::Unresolved, 2));
    assert!(answer.open_questions[0].contains("Stripe did not answer."));
    host.tell(News::HostNotice { text: "Stripe is back.".into() });
    assert_eq!(host.run().outcome, Outcome::Resolved);
}

#[test]
fn nothing_is_proposed_for_a_payment_that_cannot_be_confirmed() {
    let mut host = duplicate();
    host.step();
    host.failing_reads = 9;
    assert_eq!((host.run().outcome, host.writes.len()), (Outcome::Unresolved, 0));
}

#[test]
fn a_payment_that_changed_after_the_lookup_is_looked_up_again() {
    let mut host = duplicate();
    host.step();
    host.refund(1, 4900);
    assert_eq!((host.run().outcome, host.writes.len(), lookups(&host)), (Outcome::Resolved, 0, 2));
}

#[test]
fn a_decided_write_is_never_proposed_again() {
    for (fate, outcome) in [
        (WriteState::Rejected, Outcome::Unresolved),
        (WriteState::Unresolved, Outcome::Unresolved),
        (WriteState::Failed, Outcome::Escalate),
        (WriteState::Abandoned, Outcome::Escalate),
    ] {
        let mut host = duplicate();
        (host.fates, host.why) = ([fate].into(), Some("for the team only".into()));
        for speak in [customer_writes, agent_instructs, customer_writes] {
            let answer = host.run();
            assert_eq!((answer.outcome, states(&host)), (outcome, vec![fate]));
            assert!(!answer.reply.contains("team only") && !answer.reply.contains("efund"));
            speak(&mut host);
        }
        assert_eq!(lookups(&host), 3);
    }
}

#[test]
fn a_write_that_the_customer_interrupted_is_proposed_again() {
    let mut host = duplicate();
    host.fates = [WriteState::Withdrawn].into();
    while host.writes.is_empty() {
        host.step();
    }
    customer_writes(&mut host);
    assert_eq!(host.run().outcome, Outcome::Resolved);
    assert_eq!(states(&host), [WriteState::Withdrawn, WriteState::Confirmed]);
}

#[test]
fn after_a_payment_changes_the_new_remainder_is_proposed() {
    let mut host = duplicate();
    host.fates = [WriteState::Withdrawn].into();
    host.step();
    host.step();
    host.refund(2, 900);
    assert_eq!(host.run().outcome, Outcome::Resolved);
    assert_eq!(host.writes.iter().map(|write| write.amount).collect::<Vec<_>>(), [4900, 4000]);
}

#[test]
fn what_it_cannot_settle_goes_to_a_person_without_a_write() {
    let troubles: [fn(&mut Host); 4] = [
        |host| host.denies = true,
        |host| host.suspended = true,
        |host| host.ledger[2].status = PaymentStatus::Unknown,
        |host| host.fates = [WriteState::Withdrawn; 9].into(),
    ];
    for trouble in troubles {
        let mut host = duplicate();
        trouble(&mut host);
        assert_eq!(host.run().outcome, Outcome::Escalate);
        assert!(!states(&host).contains(&WriteState::Confirmed) && host.calls.len() <= 5);
    }
}

#[test]
fn a_disputed_copy_stops_refunds_of_the_others() {
    let mut host = Host::new(&scenario("triple-in-yen"));
    host.ledger[1].status = PaymentStatus::Disputed;
    assert_eq!((host.run().outcome, host.writes.len()), (Outcome::Escalate, 0));
}

#[test]
fn more_copies_than_turns_are_handed_over_in_time() {
    let mut host = duplicate();
    let copy = host.ledger[2].clone();
    host.ledger
        .extend((0..20).map(|n| Payment { id: format!("ch_z{n:02}").into(), ..copy.clone() }));
    assert_eq!((host.run().outcome, host.writes.len()), (Outcome::Escalate, 12));
    assert!(host.calls.len() <= 30);
}

#[test]
fn an_incomplete_lookup_denies_nothing() {
    let single = scenario("one-payment-only");
    assert!(Host::new(&single).run().reply.contains("only one payment"));
    for (unread, outcome) in [(false, Outcome::NeedsInfo), (true, Outcome::Unresolved)] {
        let mut host = Host::new(&single);
        (host.incomplete, host.unread) = (true, unread);
        let answer = host.run();
        assert_eq!(answer.outcome, outcome);
        assert!(!answer.reply.contains("only one"));
    }
}

#[test]
fn a_late_list_or_an_unread_account_gets_a_holding_reply() {
    for kind in [GapKind::Lagging, GapKind::Account] {
        let mut host = Host::new(&scenario("one-payment-only"));
        (host.unread, host.gaps) = (true, vec![Gap { kind, detail: String::new() }]);
        let answer = host.run();
        let says = |words| answer.reply.contains(words);
        assert_eq!(answer.outcome, Outcome::Unresolved);
        assert!(says("We received your payment of") && says("We are still checking"));
        assert!(!says("only one") && !says("twice"), "{}", answer.reply);
        assert_eq!(says("A PayPal payment can take a few hours"), kind == GapKind::Lagging);
    }
}

#[test]
fn a_refused_answer_brings_one_lookup_and_then_a_person() {
    let mut host = Host::new(&scenario("two-orders"));
    host.run();
    host.tell(News::AnswerRefused { faults: vec!["A claim is out of date.".into()] });
    let answer = host.run();
    assert_eq!((answer.outcome, lookups(&host), answer.reply.as_str()), (Outcome::Escalate, 2, ""));
}
