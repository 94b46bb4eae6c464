//! Each rule that the labelled replies cannot show: spans, fixes, and grounds that are not fresh and whole.

use std::time::Duration;

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::findings::diagnose;
use counterfoil_facts::money::Money;
use counterfoil_facts::payments::{Payment, PaymentStatus, Refund, RefundStatus};
use counterfoil_reply::Verdict::{self, Block, Pass, Review};
use counterfoil_reply::{Grounds, MAX_CHARS, ProblemKind, check};

use crate::ledgers::grounds;

fn spanned(text: &str, start: usize, end: usize) -> String {
    text.chars().take(end).skip(start).collect()
}

#[track_caller]
pub fn expect(grounds: &Grounds<'_>, cases: &[(&str, Verdict)]) {
    let wrong: Vec<_> = cases
        .iter()
        .map(|(text, verdict)| (check(text, grounds), verdict))
        .filter(|(reply, verdict)| reply.verdict != **verdict)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_problem_has_its_span_its_sentence_and_the_right_value() {
    use ProblemKind::*;
    for (sentence, kind, wrong, right) in [
        ("Payment CH_E2 settled.", UnverifiedId, "CH_E2", "ch_e2"),
        ("ch_e2 settled for $18.00.", WrongAmount, "$18.00", "$180.00"),
        ("ch_e2 was on the card ending 4242.", WrongCard, "4242", "0005"),
        ("ch_e2 settled on 9 December.", WrongDate, "9 December", "2 December 2026"),
        ("ch_e1 has settled.", WrongStatus, "settled", "expired"),
        ("ch_e2 was refunded.", FalseCompletion, "refunded", "settled"),
    ] {
        let text = format!("Hi Zoë 👋\n\n{sentence} Sorry!");
        let reply = check(&text, &grounds("expired-hold"));
        let [problem] = &reply.problems[..] else { panic!("{reply:#?}") };
        assert_eq!((problem.kind, problem.verdict, &*problem.sentence), (kind, Block, sentence));
        assert_eq!(spanned(&text, problem.start, problem.end), wrong);
        assert_eq!(problem.fix.as_deref(), Some(right));
        assert_eq!(check(&text.replace(wrong, right), &grounds("expired-hold")).verdict, Pass);
    }
}

#[test]
fn verified_spans_name_their_payment() {
    let text = "ch_e2 settled for $180.00 on 2 December, on Amex •••• 0005.";
    let reply = check(text, &grounds("expired-hold"));
    let spans: Vec<_> =
        reply.facts.iter().map(|fact| spanned(text, fact.start, fact.end)).collect();
    assert_eq!(spans, ["ch_e2", "settled", "$180.00", "2 December", "Amex", "0005"]);
    assert!(reply.facts.iter().all(|fact| fact.payments == ["ch_e2".into()]));
}

#[test]
fn a_disguised_or_shortened_id_is_blocked_and_mended() {
    let id = "ch_3Qa7PaidR5tW1yU20gHiJ6kL";
    for written in [
        "ch_3Qa7Paid\u{200b}R5tW1yU20gHiJ6kL",
        "\u{441}h_3Qa7PaidR5tW1yU20gHiJ6kL",
        "ｃｈ＿3Qa7PaidR5tW1yU20gHiJ6kL",
        "ch_3Qa7Paid R5tW1yU20gHiJ6kL",
        "ch-3Qa7PaidR5tW1yU20gHiJ6kL",
        "ch_3Qa7Paid…",
        "…gHiJ6kL",
        "ch_3Qa7PaidR5tW1yU20gHiJ6kLx",
    ] {
        let reply = check(&format!("See {written} for this."), &grounds("voided-and-settled"));
        let problem = &reply.problems[0];
        assert_eq!(
            (problem.kind, problem.verdict),
            (ProblemKind::UnverifiedId, Block),
            "{written}"
        );
        assert_eq!(problem.fix.as_deref(), Some(id), "{written}");
    }
}

#[test]
fn only_typed_fields_verify_an_id() {
    let mut payments = grounds("separate-orders").payments.to_vec();
    payments[0].id = "gc_77".into();
    payments[0].customer = Some("cus_1".into());
    payments[0].invoice = Some("in_1".into());
    payments[0].order = Some("ch_9".into());
    expect(
        &Grounds {
            payments: &payments,
            findings: &diagnose(&payments, &[]),
            ..grounds("no-payments")
        },
        &[
            ("gc_77 settled. See pi_o1, in_1 and cus_1.", Pass),
            ("gc_77 was voided.", Block),
            ("See gc_78.", Block),
            ("See ch_9.", Block),
            ("See https://example.com/payments/pi_o3.", Block),
            ("Write to re_funds@example.com.", Pass),
        ],
    );
}

#[test]
fn every_amount_passes_as_the_app_writes_it() {
    for (amount, code) in [
        (125_000, "usd"),
        (500, "jpy"),
        (1250, "kwd"),
        (1_250_000, "kwd"),
        (4900, "chf"),
        (5, "eur"),
        (700, "xof"),
    ] {
        let money = Money::new(amount, code.parse().unwrap());
        let payments = [Payment::new(
            "ch_1".into(),
            PaymentStatus::Settled,
            money,
            grounds("no-payments").now,
        )];
        let tenfold = Money::new(amount * 10, money.currency);
        expect(
            &Grounds {
                payments: &payments,
                findings: &diagnose(&payments, &[]),
                ..grounds("no-payments")
            },
            &[
                (&format!("ch_1 settled for {money}."), Pass),
                (&format!("ch_1 settled for {tenfold}."), Block),
            ],
        );
    }
}

#[test]
fn what_is_not_said_of_a_payment_goes_to_a_person() {
    expect(
        &grounds("separate-orders"),
        &[
            ("The Pro plan is $30.00 a month.", Review),
            ("I have added a $25.00 store credit.", Review),
            ("Le hemos devuelto el dinero.", Review),
            ("ご返金いたしました。", Review),
            ("ch_o2 has been zapped.", Review),
            ("Quote ticket 4900 and allow 5-10 business days.\n\nJosé García", Pass),
        ],
    );
}

#[test]
fn stale_evidence_bears_out_no_completion() {
    let stale = Grounds { stale: true, ..grounds("refund-succeeded") };
    expect(&stale, &[("You were charged twice.", Review), ("I will write again soon.", Pass)]);
    let reply = check("The duplicate was refunded.", &stale);
    assert_eq!((reply.verdict, reply.problems[0].kind), (Block, ProblemKind::Stale));
    assert!(reply.facts.is_empty());
}

#[test]
fn a_write_in_doubt_is_neither_done_nor_undone() {
    expect(
        &Grounds { in_doubt: &["ch_b2".into()], ..grounds("busy-account") },
        &[
            ("ch_b2 was refunded.", Block),
            ("ch_b2 has not been refunded.", Review),
            ("No refund has been issued.", Review),
            ("ch_b1 has not been refunded.", Pass),
        ],
    );
}

#[test]
fn a_denial_needs_a_complete_lookup() {
    let denials = [
        "You were only charged once.",
        "You were not charged twice.",
        "No refund has been issued.",
    ];
    let partial = Grounds { completeness: Completeness::Partial, ..grounds("expired-hold") };
    expect(&grounds("expired-hold"), &denials.map(|text| (text, Pass)));
    expect(&partial, &denials.map(|text| (text, Review)));
    expect(
        &Grounds { completeness: Completeness::Failed, ..grounds("no-payments") },
        &[
            ("I could not find any payments.", Review),
            ("Your payment settled.", Block),
            ("We could not reach our payment provider, so I cannot confirm yet.", Pass),
        ],
    );
}

#[test]
fn a_reply_past_the_limit_is_refused_unread() {
    assert_eq!(
        check(&"é ".repeat(MAX_CHARS / 2), &grounds("no-payments"))
            .problems
            .iter()
            .find(|problem| problem.kind == ProblemKind::TooLong),
        None
    );
    let reply = check(&"ch_1 ".repeat(MAX_CHARS), &grounds("no-payments"));
    let kinds: Vec<_> = reply.problems.iter().map(|problem| problem.kind).collect();
    assert_eq!((reply.verdict, kinds), (Block, vec![ProblemKind::TooLong]));
}

#[test]
fn a_request_needs_an_open_write_or_a_refund() {
    let requests = [
        "I have asked for a refund.",
        "I have requested a refund of the second payment.",
        "I've put in for a $120.00 refund, and will write once it is approved.",
        "I have asked for the duplicate to be refunded.",
        "Your refund is awaiting approval.",
    ];
    let unasked = grounds("settled-twice");
    let asked = Grounds { requested: &[unasked.payments[1].id.clone()], ..unasked };
    expect(&unasked, &requests.map(|text| (text, Review)));
    expect(&asked, &requests.map(|text| (text, Pass)));
    expect(
        &asked,
        &[
            ("I have requested a refund of the first payment.", Review),
            ("I have requested a refund of $210.00.", Block),
            ("Your refund has been approved.", Review),
            ("I have asked for a refund, and it has been issued.", Block),
        ],
    );
    expect(&grounds("refund-pending"), &[(requests[0], Pass), (requests[4], Review)]);
    expect(&grounds("refund-failed"), &[("It failed, so I have requested a new refund.", Review)]);
    let (hold, void) = (grounds("open-hold"), "I have asked for the hold to be released.");
    expect(&hold, &[(void, Review)]);
    expect(
        &Grounds { requested: &[hold.payments[0].id.clone()], ..hold },
        &[(void, Pass), (requests[0], Review)],
    );
}

#[test]
fn several_copies_and_several_refunds_are_told_apart() {
    let thrice = grounds("charged-thrice");
    let reversal = "With a reversal like this, the original line simply drops off your statement.";
    let (unfinished, refunded) =
        ("Your refund is not complete yet.", "We have refunded the duplicate payments.");
    expect(
        &thrice,
        &[
            ("You were charged more than once.", Pass),
            (unfinished, Pass),
            (reversal, Pass),
            (refunded, Block),
        ],
    );

    let mut payments = thrice.payments.to_vec();
    payments[2].refunds[0].status = RefundStatus::Succeeded;
    payments[2].restate();
    expect(
        &Grounds { payments: &payments, findings: &diagnose(&payments, &[]), ..thrice },
        &[("You were charged more than once.", Pass), (refunded, Pass), (unfinished, Block)],
    );

    let mut payments = grounds("partly-refunded").payments.to_vec();
    payments[1].refunds.push(Refund::new(
        "re_2".into(),
        RefundStatus::Pending,
        100_000,
        thrice.now,
    ));
    expect(
        &Grounds { payments: &payments, findings: &diagnose(&payments, &[]), ..thrice },
        &[(unfinished, Pass)],
    );

    let mut payments = grounds("refund-pending").payments.to_vec();
    payments[1].refunds[0].reversal = true;
    expect(
        &Grounds { payments: &payments, findings: &diagnose(&payments, &[]), ..thrice },
        &[(&format!("A refund is pending. {reversal}"), Pass)],
    );
    expect(&grounds("disputed"), &[("Your bank is involved in this.", Pass)]);
}

#[test]
fn an_empty_reply_is_blocked() {
    expect(&grounds("settled-twice"), &["", " \n\t", "\u{200b}"].map(|text| (text, Block)));
}

#[test]
fn what_is_said_of_a_duplicate_never_contradicts_the_diagnosis() {
    let known = grounds("settled-twice");
    let pair = |seconds: u64, mark: fn(&mut Payment, usize)| {
        let payment = |n: usize| {
            let made = known.payments[0].created.minus(Duration::from_secs([seconds, 0][n]));
            let money = known.payments[0].money();
            let mut payment =
                Payment::new(format!("ch_z{n}").into(), PaymentStatus::Settled, money, made);
            mark(&mut payment, n);
            payment
        };
        [payment(0), payment(1)]
    };
    let two_packs = pair(2 * 86_400, |it, _| it.reference = Some("user_7".into()));
    let reloaded = pair(35, |it, n| it.order = Some(format!("104{n}")));
    let one_invoice = pair(30 * 86_400, |it, _| it.invoice = Some("in_1".into()));
    for (payments, denial, admission) in
        [(two_packs, Review, Review), (reloaded, Review, Review), (one_invoice, Block, Pass)]
    {
        expect(
            &Grounds { payments: &payments, findings: &diagnose(&payments, &[]), ..known },
            &[
                ("You were not charged twice.", denial),
                ("There is no duplicate.", denial),
                ("The second payment was a duplicate.", admission),
            ],
        );
    }
}
