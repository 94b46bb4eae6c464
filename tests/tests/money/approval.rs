use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::*;
use serde_json::json;

use crate::{amounts, looked_up, partial_refund, propose, write};

const THIRD: &str = "ch_3TestThird0000000000003";

fn copies(count: usize, cents: i64) -> Vec<Payment> {
    let ids = [FIRST, SECOND, THIRD].into_iter().take(count);
    ids.map(|id| payment(id, PaymentStatus::Settled, cents, 0)).collect()
}

/// The playbook's proposal for a duplicate of `cents`.
fn proposed(cents: i64) -> (Office, String) {
    let office = Office::new(&duplicate(cents));
    let write = id(&office.run(&office.open_case())["writes"][0]);
    (office, write)
}

#[test]
fn at_the_limit_an_agent_alone_approves_and_one_cent_above_a_supervisor_must_too() {
    let (office, at_limit) = proposed(10_000);
    assert_eq!(write(&office, &at_limit)["needs"], json!(["agent"]));
    assert_eq!(office.approve(AGENT, &at_limit).ok()["state"], "confirmed");

    let (office, above) = proposed(10_001);
    assert_eq!(write(&office, &above)["needs"], json!(["agent", "supervisor"]));
    let half = office.approve(AGENT, &above).ok();
    assert_eq!((&half["state"], &half["needs"]), (&json!("proposed"), &json!(["supervisor"])));
    assert!(half["rule_words"].as_str().unwrap().contains("limit of $100.00"));
    office.agent(&["write", "reconcile"]);
    assert_eq!(office.posts(), []);
    assert_eq!(office.approve(SUPERVISOR, &above).ok()["state"], "confirmed");
    assert_eq!(amounts(&office), [10_001]);
}

#[test]
fn two_places_take_two_people_of_whom_one_is_senior() {
    let (office, id) = proposed(50_000);
    office.add_person("ann", "agent");
    office.add_person(REVIEWER, "reviewer");
    office.approve(REVIEWER, &id).refused("forbidden");
    office.approve(AGENT, &id).ok();
    office.approve(AGENT, &id).refused("already_approved");
    office.approve("ann", &id).refused("supervisor_required");
    office.approve(REVIEWER, &id).refused("forbidden");
    assert_eq!(office.posts(), []);

    let (office, id) = proposed(50_000);
    assert_eq!(office.approve(SUPERVISOR, &id).ok()["needs"], json!(["agent"]));
    office.approve(SUPERVISOR, &id).refused("already_approved");
    assert_eq!(office.posts(), []);
    assert_eq!(office.approve(ADMIN, &id).ok()["state"], "confirmed");
}

#[test]
fn a_payment_that_no_finding_calls_a_duplicate_needs_a_supervisor_however_small() {
    let office = Office::new(&copies(1, 500));
    let proposal = propose(&office, &looked_up(&office), FIRST, "1.00").ok();
    assert_eq!(proposal["rule"]["kind"], "not_duplicate");
    assert_eq!(office.approve(AGENT, &id(&proposal)).ok()["needs"], json!(["supervisor"]));
}

#[test]
fn a_leftover_hold_of_any_size_needs_the_agent_alone() {
    let hold = payment(FIRST, PaymentStatus::Authorized, 90_000, 0);
    let office = Office::new(&[hold, payment(SECOND, PaymentStatus::Settled, 90_000, 60)]);
    let case = office.open_case();
    let void = &office.run(&case)["writes"][0];
    assert_eq!((&void["kind"], &void["keeps"]), (&json!("void"), &json!(SECOND)));
    assert_eq!(office.approve(AGENT, &id(void)).ok()["state"], "confirmed");
    assert_eq!(office.ledger.voids().unwrap(), [FIRST.into()]);
    assert_eq!(office.run(&case)["payments"][0]["status"], "voided");
}

#[test]
fn splitting_across_cases_and_spellings_of_the_address_does_not_get_round_the_limit() {
    let office = Office::new(&duplicate(30_000));
    let first = id(&propose(&office, &looked_up(&office), SECOND, "60.00").ok());
    assert_eq!(office.approve(AGENT, &first).ok()["state"], "confirmed");
    let other = office.open_case_for("KIM@Example.com", "More?");
    office.agent(&["case", "refresh", &other]);
    let second = propose(&office, &other, SECOND, "60.00").ok();
    assert_eq!(second["rule"], json!({"kind": "over_limit", "limit": 10_000, "earlier": 6000}));
    assert_eq!(office.approve(AGENT, &id(&second)).ok()["needs"], json!(["supervisor"]));
    assert_eq!(amounts(&office), [6000]);
}

#[test]
fn of_two_approvals_of_sixty_made_at_once_one_needs_a_supervisor() {
    for _ in 0..4 {
        let office = Office::new(&copies(3, 6000));
        let writes = [SECOND, THIRD]
            .map(|payment| id(&propose(&office, &looked_up(&office), payment, "60").ok()));
        let racing =
            writes.each_ref().map(|id| office.spawn(AGENT, &["write", "approve", id, "--yes"]));
        let mut states =
            racing.map(|child| Ran::of(child).ok()["state"].as_str().unwrap().to_owned());
        states.sort();
        assert_eq!(states, ["confirmed", "proposed"]);
        assert_eq!(amounts(&office), [6000]);
    }
}

#[test]
fn approve_clicked_many_times_at_once_makes_one_write() {
    let (office, _, id) = partial_refund();
    let clicks = [AGENT, AGENT, SUPERVISOR, ADMIN]
        .map(|who| office.spawn(who, &["write", "approve", &id, "--yes"]));
    let (accepted, refused): (Vec<_>, Vec<_>) =
        clicks.map(Ran::of).into_iter().partition(|ran| ran.status == Some(0));
    assert_eq!(accepted.len(), 1);
    refused.iter().for_each(|ran| drop(ran.refused("write_not_open")));
    assert_eq!(office.posts().len(), 1);
    assert_eq!(office.posts()[0].idempotency_key, Some(id));
}

#[test]
fn without_yes_the_write_is_shown_and_only_a_yes_approves() {
    let (office, _, id) = partial_refund();
    for answer in ["", "n\n", "maybe\n"] {
        let asked = feed(&mut office.command(AGENT, &["write", "approve", &id]), answer);
        asked.refused("not_confirmed");
        assert!(
            ["$20.00", SECOND, FIRST].iter().all(|fact| asked.stderr.contains(fact)),
            "{asked:?}"
        );
    }
    assert_eq!(office.posts(), []);
    assert_eq!(
        feed(&mut office.command(AGENT, &["write", "approve", &id]), "y\n").ok()["state"],
        "confirmed"
    );
}

#[test]
fn a_typed_reason_stands_in_for_the_second_approver_only_in_a_solo_shop() {
    let (office, id) = proposed(50_000);
    let with_reason = ["write", "approve", &id, "--yes", "--why", "I run this shop alone"];
    office.by(ADMIN, &with_reason).refused("invalid_input");
    office.set("policy.solo", "true");
    assert_eq!(office.approve(ADMIN, &id).ok()["state"], "proposed");
    let done = office.by(ADMIN, &with_reason).ok();
    assert_eq!(done["state"], "confirmed");
    assert_eq!(done["approvals"][1]["solo_reason"], "I run this shop alone");
}

#[test]
fn a_deputy_is_a_supervisor_only_between_their_dates() {
    let (office, id) = proposed(50_000);
    office.add_person("dee", "agent");
    office.approve(AGENT, &id).ok();
    office
        .by(ADMIN, &["people", "deputy", "dee", "--from", "2020-01-01", "--until", "2020-01-31"])
        .ok();
    office.approve("dee", &id).refused("supervisor_required");
    let next = |person| office.by(person, &["write", "show", &id]).ok()["next"].clone();
    let second =
        |people| json!({ "kind": "second_approver", "supervisor": true, "people": people });
    assert_eq!(next(AGENT), second(json!([SUPERVISOR, ADMIN])));
    office
        .by(
            SUPERVISOR,
            &["people", "deputy", "dee", "--from", "2020-01-01", "--until", "2999-01-01"],
        )
        .refused("forbidden");
    office
        .by(ADMIN, &["people", "deputy", "dee", "--from", "2020-01-01", "--until", "2999-01-01"])
        .ok();
    assert_eq!(next(AGENT), second(json!([SUPERVISOR, ADMIN, "dee"])));
    assert_eq!(next("dee"), json!({ "kind": "approve" }));
    assert_eq!(office.approve("dee", &id).ok()["state"], "confirmed");
    assert_eq!(next("dee"), json!(null));
}

#[test]
fn the_approval_of_a_person_who_has_been_disabled_no_longer_counts() {
    let (office, id) = proposed(50_000);
    office.approve(AGENT, &id).ok();
    office.by(ADMIN, &["people", "disable", AGENT]).ok();
    assert_eq!(office.approve(SUPERVISOR, &id).ok()["needs"], json!(["agent"]));
    assert_eq!(office.posts(), []);
}

#[test]
fn enabling_a_supervisor_again_does_not_revive_their_approval() {
    let (office, id) = proposed(50_000);
    office.approve(SUPERVISOR, &id).ok();
    for verb in ["disable", "enable"] {
        office.by(ADMIN, &["people", verb, SUPERVISOR]).ok();
    }
    assert_eq!(office.approve(AGENT, &id).ok()["needs"], json!(["supervisor"]));
    assert_eq!(office.posts(), []);
    assert_eq!(office.approve(SUPERVISOR, &id).ok()["state"], "confirmed");
}

#[test]
fn a_promotion_does_not_make_an_earlier_approval_a_supervisors() {
    let (office, id) = proposed(50_000);
    office.add_person("dee", "agent");
    office.approve(AGENT, &id).ok();
    office.by(ADMIN, &["people", "role", AGENT, "supervisor"]).ok();
    office.approve("dee", &id).refused("supervisor_required");
    assert_eq!((&write(&office, &id)["needs"], office.posts()), (&json!(["supervisor"]), vec![]));
    let rejected = office.by(SUPERVISOR, &["write", "reject", &id, "--why", "Two orders."]).ok();
    assert_eq!(rejected["decided_by"], SUPERVISOR);
}

#[test]
fn an_edit_is_a_new_write_that_inherits_no_approval_and_answers_the_same_call() {
    let script = [
        Response::lookup(),
        Response::refund(SECOND, 50_000),
        Response::answer("resolved", "Thank you."),
    ];
    let office = Office::with_claude(&duplicate(50_000), script);
    let case = office.open_case();
    let old = id(&office.run(&case)["writes"][0]);
    office.approve(AGENT, &old).ok();
    let new = office.agent(&["write", "edit", &old, "--amount", "400"]);
    assert_ne!(id(&new), old);
    assert!(
        new["explanation"]
            .as_str()
            .unwrap()
            .starts_with("Edited from $500.00. The investigation had said")
    );
    assert_eq!(new["needs"], json!(["agent", "supervisor"]));
    office.approve(SUPERVISOR, &old).refused("write_not_open");
    office.approve(AGENT, &id(&new)).ok();
    office.approve(SUPERVISOR, &id(&new)).ok();
    assert_eq!(office.run(&case)["state"], "ready");
    assert_eq!(office.api.last().reports()[0].write.as_ref().unwrap().amount, 40_000);
    assert_eq!(amounts(&office), [40_000]);
}

#[test]
fn of_two_refunds_in_one_turn_one_approved_and_one_rejected_make_one_write_and_two_results() {
    let both = Response::refund(SECOND, 1000).and(Response::refund(THIRD, 1000));
    let office = Office::with_claude(
        &copies(3, 3000),
        [Response::lookup(), both, Response::answer("unresolved", "Thank you.")],
    );
    let case = office.open_case();
    let writes = office.run(&case)["writes"].clone();
    office.approve(AGENT, &id(&writes[0])).ok();
    assert_eq!(office.run(&case)["state"], "awaiting_approval");
    office.agent(&["write", "reject", &id(&writes[1]), "--why", "She kept that one."]);
    assert_eq!(office.run(&case)["state"], "ready");
    let results = office.api.last().results();
    assert_eq!(results.iter().map(|result| result.is_error).collect::<Vec<_>>(), [false, true]);
    assert!(results[1].content.contains("She kept that one."));
    assert_eq!(amounts(&office), [1000]);
    office.api.assert_played_out();
}

#[test]
fn two_cases_cannot_each_refund_a_different_half_of_one_pair() {
    for _ in 0..3 {
        let office = Office::new(&duplicate(3000));
        let writes =
            [FIRST, SECOND].map(|half| id(&propose(&office, &looked_up(&office), half, "30").ok()));
        let racing =
            writes.each_ref().map(|id| office.spawn(AGENT, &["write", "approve", id, "--yes"]));
        racing.into_iter().for_each(|child| drop(Ran::of(child).ok()));
        let mut states =
            writes.map(|id| crate::reconciled(&office, &id)["state"].as_str().unwrap().to_owned());
        states.sort();
        assert_eq!(states, ["confirmed", "withdrawn"]);
        assert_eq!(amounts(&office), [3000]);
    }
}

#[test]
fn a_change_to_either_payment_before_approval_withdraws_the_write_and_the_model_is_told() {
    for (changed, words) in [(SECOND, "The payment changed"), (FIRST, "to be kept changed")] {
        let script = [
            Response::lookup(),
            Response::refund(SECOND, 2000),
            Response::answer("unresolved", "Thank you."),
        ];
        let office = Office::with_claude(&duplicate(8000), script);
        let case = office.open_case();
        let id = id(&office.run(&case)["writes"][0]);
        office.ledger.refund_in_dashboard(&changed.into(), 100).unwrap();
        assert_eq!(office.approve(AGENT, &id).ok()["state"], "withdrawn");
        office.run(&case);
        let error = office.api.last().reports()[0].error.clone().unwrap();
        assert!(error.message.contains(words) && !error.side_effect_possible, "{error:?}");
        assert_eq!(office.posts(), []);
    }
}

#[test]
fn two_equal_partial_refunds_each_approved_on_purpose_are_two_refunds() {
    let (office, case, first) = partial_refund();
    office.approve(AGENT, &first).ok();
    office.approve(AGENT, &id(&propose(&office, &case, SECOND, "20.00").ok())).ok();
    assert_eq!(amounts(&office), [2000, 2000]);
}

#[test]
fn of_three_charges_in_one_second_the_same_one_is_always_kept() {
    for reversed in [false, true] {
        let mut payments = copies(3, 2000);
        if reversed {
            payments.reverse();
        }
        let office = Office::new(&payments);
        let case = office.open_case();
        for index in 0..2 {
            office.approve(AGENT, &id(&office.run(&case)["writes"][index])).ok();
        }
        assert_eq!(office.run(&case)["state"], "ready");
        let refunded: Vec<_> =
            office.refunds().into_iter().map(|it| it.payment.to_string()).collect();
        assert_eq!(refunded, [SECOND, THIRD]);
        assert_eq!(propose(&office, &case, FIRST, "20").ok()["rule"]["kind"], "not_duplicate");
    }
}

#[test]
fn in_any_currency_the_figure_shown_is_the_integer_sent() {
    for (code, amount, shown) in
        [("jpy", 500, "¥500"), ("kwd", 5250, "5.250 KWD"), ("isk", 50_000, "500.00 ISK")]
    {
        let currency = code.parse().unwrap();
        let office = Office::new(
            &duplicate(amount).into_iter().map(|it| Payment { currency, ..it }).collect::<Vec<_>>(),
        );
        let proposal = &office.run(&office.open_case())["writes"][0];
        assert_eq!(
            (&proposal["shown"], &proposal["needs"]),
            (&json!(shown), &json!(["agent", "supervisor"]))
        );
        office.set(&format!("policy.agent_limit.{code}"), "500");
        assert_eq!(office.approve(AGENT, &id(proposal)).ok()["state"], "confirmed");
        assert!(
            office.posts()[0].params.contains(&format!("amount={amount}&")),
            "{:?}",
            office.posts()
        );
    }
}
