use counterfoil_facts::Email;
use counterfoil_facts::payments::{Payment, PaymentStatus};
use counterfoil_tests::messages_api::Response;
use counterfoil_tests::office::*;
use serde_json::json;

const WORK: &str = "kim@work.example";

fn billed_to_work(payment: Payment) -> Payment {
    Payment { customer: Some("cus_Work".into()), email: Email::parse(WORK).ok(), ..payment }
}

#[test]
fn a_payment_found_by_card_digits_is_evidence_only_once_it_is_linked() {
    let lost = billed_to_work(payment(FIRST, PaymentStatus::Settled, 4900, 0));
    let (office, date) =
        (Office::new(std::slice::from_ref(&lost)), lost.created.date().to_string());
    let case = office.open_case();
    let found =
        office.agent(&["case", "find", "--last4", "4242", "--amount", "49", "--date", &date]);
    assert_eq!(id(&found[0]), FIRST);
    let verdict =
        || office.reply("check", &case, &format!("{FIRST} settled.")).ok()["verdict"].clone();
    assert_eq!(verdict(), "block");
    office.by(AGENT, &["case", "link", &case, "ch_nothing"]).refused("not_found");
    office.agent(&["case", "link", &case, FIRST]);
    assert_eq!(verdict(), "pass");
    office.agent(&["case", "unlink", &case, FIRST]);
    assert_eq!(verdict(), "block");
}

#[test]
fn without_verification_the_reply_goes_only_to_the_address_that_was_billed() {
    for target in [FIRST, "cus_Work", WORK] {
        let office =
            Office::new(&[billed_to_work(payment(FIRST, PaymentStatus::Settled, 4900, 0))]);
        let case = office.open_case();
        let linked = office.agent(&["case", "link", &case, target]);
        assert_eq!(json!([linked["payments"][0]["id"], linked["recipient"]]), json!([FIRST, WORK]));
        office.run(&case);
        office.agent(&["reply", "release", &case]);
        assert_eq!(office.show(&case)["released"][0]["to"], WORK);
        let verified =
            office.agent(&["case", "link", &case, target, "--verified", "Replied from both."]);
        assert_eq!(
            json!([verified["recipient"], verified["links"][0]["verified"]]),
            json!([CUSTOMER, "Replied from both."])
        );
    }
}

#[test]
fn an_unverified_link_beside_the_customers_own_payments_leaves_nobody_to_reply_to() {
    let [own, other] = duplicate(4900).try_into().unwrap();
    let office = Office::new(&[own, billed_to_work(other)]);
    let case = office.open_case();
    assert_eq!(
        office.agent(&["case", "link", &case, WORK])["findings"][0]["kind"],
        "settled_twice"
    );
    office.reply("edit", &case, "Thank you.").ok();
    office.by(AGENT, &["reply", "release", &case]).refused("recipient_unverified");
}

#[test]
fn a_customer_with_five_thousand_payments_gets_a_bounded_result_that_says_what_is_left_out() {
    let others = (0..5000).map(|n| Payment {
        order: Some(format!("order-{n}")),
        ..payment(&format!("ch_3Many{n:05}"), PaymentStatus::Settled, 10_000 + n, 100 + n as u64)
    });
    let payments: Vec<_> = duplicate(4900).into_iter().chain(others).collect();
    let office = Office::with_claude(
        &payments,
        [Response::lookup(), Response::answer("unresolved", "Thank you.")],
    );
    assert_eq!(office.run(&office.open_case())["payments"].as_array().unwrap().len(), 5002);
    let request = office.api.last();
    assert!(request.results()[0].content.len() < 30_000);
    assert!(
        request.reports()[0]
            .lookup
            .as_ref()
            .unwrap()
            .left_out
            .as_ref()
            .unwrap()
            .contains("4952 of 5002")
    );
    assert!(request.payments().iter().any(|payment| payment.id.as_str() == SECOND));
}
