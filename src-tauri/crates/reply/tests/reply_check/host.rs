//! The host's own sentences, on every ledger and in every language.

use counterfoil_facts::evidence::Completeness;
use counterfoil_facts::payments::{Payment, Refund, RefundCode, RefundStatus};
use counterfoil_reply::Verdict::{Block, Pass, Review};
use counterfoil_reply::{
    Grounds, Language, Phrase, ProblemKind, Verdict, Wording, check, sentences,
};

use crate::ledgers::{LEDGERS, grounds};

fn in_each_language(ledger: &str) -> [Grounds<'static>; 6] {
    Language::ALL.map(|language| Grounds { language, ..grounds(ledger) })
}

fn texts(grounds: &Grounds<'_>) -> Vec<String> {
    sentences(grounds).into_iter().map(|sentence| sentence.text).collect()
}

#[track_caller]
fn assert_verdict(text: &str, grounds: &Grounds<'_>, verdict: Verdict) {
    let reply = check(text, grounds);
    assert_eq!(reply.verdict, verdict, "{text}\n{:#?}", reply.problems);
}

#[test]
fn each_passes_alone_and_all_pass_together() {
    for ledger in LEDGERS.keys().filter(|it| *it != "no-payments") {
        for grounds in in_each_language(ledger) {
            let texts = texts(&grounds);
            assert!(!texts.is_empty(), "{ledger}");
            texts.iter().for_each(|text| assert_verdict(text, &grounds, Pass));
            assert_verdict(&texts.join(" "), &grounds, Pass);
            assert_verdict(
                &texts.join("\r\n").replace(['\u{a0}', '\u{202f}'], " "),
                &grounds,
                Pass,
            );
        }
    }
}

#[test]
fn with_any_digit_changed_it_no_longer_passes() {
    let mut blocked = 0;
    for ledger in LEDGERS.keys() {
        for grounds in in_each_language(ledger) {
            let true_ones = texts(&grounds);
            let of_payments = true_ones.iter().filter(|it| it.contains("20") && it.contains("26"));
            for text in of_payments {
                for (at, digit) in text.match_indices(|c: char| c.is_ascii_digit()) {
                    let other = if digit == "7" { "6" } else { "7" };
                    let changed = [&text[..at], other, &text[at + 1..]].concat();
                    let verdict = check(&changed, &grounds).verdict;
                    assert!(verdict != Pass || true_ones.contains(&changed), "{ledger}: {changed}");
                    blocked += usize::from(verdict == Block);
                }
            }
        }
    }
    assert!(blocked > 3_000, "{blocked}");
}

#[test]
fn another_value_blocks_and_the_right_one_is_offered() {
    let known = grounds("refund-succeeded");
    let german = texts(&Grounds { language: Language::De, ..known });
    let right = german.into_iter().find(|it| it.starts_with("Wir haben Ihnen")).unwrap();
    let last4 = known.payments[1].last4().unwrap();
    for (from, to, kind) in [
        ("19,99", "91,99", ProblemKind::WrongAmount),
        ("\u{a0}$", "\u{a0}€", ProblemKind::WrongAmount),
        ("2026", "2025", ProblemKind::WrongDate),
        (last4, "0000", ProblemKind::WrongCard),
    ] {
        let wrong = right.replace(from, to);
        let reply = check(&wrong, &known);
        let problem = reply.problems.iter().find(|it| it.verdict == Block).expect(&wrong);
        assert_eq!(problem.kind, kind, "{wrong}");
        let fix = problem.fix.as_ref().unwrap();
        let chars: Vec<char> = wrong.chars().collect();
        let (before, after) =
            (String::from_iter(&chars[..problem.start]), String::from_iter(&chars[problem.end..]));
        assert_eq!(format!("{before}{fix}{after}"), right);
    }
    assert_verdict(&right.replace("19,99\u{a0}$", "19.99 USD"), &known, Pass);
}

#[test]
fn what_is_true_of_one_ledger_does_not_pass_on_another() {
    for language in Language::ALL {
        let of = |ledger| Grounds { language, ..grounds(ledger) };
        let not_twice = texts(&of("voided-and-settled")).remove(0);
        assert_verdict(&not_twice, &of("settled-twice"), Block);
        let twice = texts(&of("settled-twice")).remove(0);
        assert_verdict(&twice, &of("voided-and-settled"), Block);
        let partly_read =
            Grounds { completeness: Completeness::Partial, ..of("voided-and-settled") };
        assert_verdict(&not_twice, &partly_read, Review);
        assert!(!texts(&partly_read).contains(&not_twice));
    }
    let pending = grounds("refund-pending");
    assert_verdict("Nous vous avons remboursé 35,50 £ le 8 décembre 2026.", &pending, Block);
    assert_verdict("代金£35.50を2026年12月8日に返金いたしました。", &pending, Block);
}

#[test]
fn words_around_one_are_read_too() {
    let known = grounds("settled-twice");
    let taken = "Wir haben am 3. Dezember 2026 insgesamt 2 Zahlungen über je 120,00 $ erhalten.";
    assert_verdict(taken, &known, Pass);
    for turned in [
        format!("Es stimmt nicht: {taken}"),
        format!("Falsch ist, dass\n{taken}"),
        format!("{taken} Das stimmt aber nicht."),
        taken.replace("erhalten", "nicht erhalten"),
    ] {
        assert_verdict(&turned, &known, Review);
    }
    let english = "We received 2 payments of $120.00 on December 3, 2026.";
    assert_verdict(&format!("{english} One of them has been refunded."), &known, Block);
    assert_ne!(check(&format!("It is not true that\n{english}"), &known).verdict, Pass);
}

#[test]
fn unread_text_is_one_problem_that_quotes_all_of_it() {
    let known = grounds("settled-twice");
    let text = "Das ist wirklich ärgerlich. Der Betrag wurde Ihnen doppelt berechnet, und das tut mir leid. \
                Morgen kümmere ich mich darum. Schönes Wochenende!";
    let problems = check(text, &known).problems;
    let quoted: Vec<_> = problems.iter().map(|it| it.sentence.as_str()).collect();
    assert_eq!(
        quoted,
        ["Das ist wirklich ärgerlich. … Morgen kümmere ich mich darum. Schönes Wochenende!"]
    );
}

#[test]
fn nothing_is_called_done_on_an_old_reading() {
    for fresh in in_each_language("refund-succeeded") {
        let stale = Grounds { stale: true, ..fresh };
        let kept = texts(&stale);
        let dropped: Vec<_> = texts(&fresh).into_iter().filter(|it| !kept.contains(it)).collect();
        assert_eq!(dropped.len(), 1);
        dropped.iter().for_each(|text| assert_verdict(text, &stale, Block));
        assert_verdict(&kept[0], &stale, Review);
    }
}

#[test]
fn dates_are_in_the_teams_zone() {
    let wording =
        Wording { zone: "Pacific/Auckland".to_owned().try_into().unwrap(), ..Wording::default() };
    let utc = grounds("voided-and-settled");
    let far_east = Grounds { wording: &wording, ..utc };
    let taken = |day| {
        format!("We received your payment of $49.00 on December {day}, 2026 (Visa ending 4242).")
    };
    assert!(texts(&utc).contains(&taken(1)) && texts(&far_east).contains(&taken(2)));
    assert_verdict(&taken(1), &far_east, Block);
}

#[test]
fn only_the_greeting_and_the_signature_are_exempt() {
    let mut wording = Wording::default();
    wording.set(Phrase::Greeting, Language::De, "Servus {first_name}!".into());
    wording.set(Phrase::Signature, Language::De, "Lampen GmbH\nStammkapital 25.000 €".into());
    wording.set(Phrase::RefundTimeline, Language::En, "3 days. We also refunded $500".into());
    let known =
        Grounds { wording: &wording, name: Some("Lena Fischer"), ..grounds("refund-succeeded") };
    let answer = texts(&Grounds { language: Language::De, ..known }).remove(0);
    let signature = wording.signature(Language::De);
    assert_verdict(&format!("Servus Lena!\n\n{answer}\n\n{signature}\n"), &known, Pass);
    assert_verdict(&format!("Servus Lena!\n\n{signature}\n\n{answer}"), &known, Review);
    assert_verdict(&format!("Servus Lena! Alles erstattet.\n\n{answer}"), &known, Review);
    assert_verdict(&texts(&known).join(" "), &known, Block);
    assert_eq!(wording.greeting(Language::De, None), "Guten Tag!");
}

#[test]
fn a_plain_timeline_is_translated_and_any_other_is_left_out() {
    let mut wording = Wording::default();
    let timeline = |wording: &Wording| wording.timeline(Phrase::RefundTimeline, Language::Fr);
    assert_eq!(timeline(&wording).unwrap(), "5–10 jours ouvrés");
    wording.set(Phrase::RefundTimeline, Language::En, "1 week".into());
    assert_eq!(timeline(&wording).unwrap(), "1 semaine");
    wording.set(Phrase::RefundTimeline, Language::En, "about a fortnight".into());
    assert_eq!(timeline(&wording), None);
}

#[test]
fn an_answer_that_the_host_would_not_give_never_passes_in_english() {
    for text in [
        "Each of these payments appears to belong to an order of its own.",
        "These look like regular payments, each for its own billing period.",
        "It looks as though you have more than one subscription.",
        "Your bank may take up to 7 days to remove the extra line from your statement.",
        "This is about “Sofa”.",
    ] {
        assert_ne!(check(text, &grounds("settled-twice")).verdict, Pass, "{text}");
    }
}

#[test]
fn a_fact_about_another_purchase_than_the_one_named_is_asked_about() {
    let known = grounds("busy-account");
    let with_order = |(payment, order): (&Payment, &str)| Payment {
        order: Some(order.into()),
        ..payment.clone()
    };
    let payments: Vec<_> =
        known.payments.iter().zip(["1", "2", "3", "3", "4"]).map(with_order).collect();
    let known = Grounds { payments: &payments, ..known };
    let refunded = "We refunded $15.00 on September 16, 2026 (Visa ending 4242).";
    assert_verdict(&format!("This is about order 1. {refunded}"), &known, Pass);
    assert_verdict(&format!("This is about order 3. {refunded}"), &known, Review);
    assert_verdict(&format!("{refunded} Es geht um die Bestellung 3."), &known, Review);
}

#[test]
fn parts_of_one_order_are_not_called_separate_orders() {
    let known = grounds("separate-orders");
    let separate =
        |grounds: &Grounds<'_>| texts(grounds).iter().any(|it| it.contains("of its own"));
    assert!(separate(&known));
    let payments: Vec<_> =
        known.payments.iter().map(|it| Payment { order: Some("1".into()), ..it.clone() }).collect();
    assert!(!separate(&Grounds { payments: &payments, ..known }));
}

#[test]
fn each_refund_is_told_once_and_those_from_an_export_are_counted() {
    let known = grounds("settled-twice");
    let refund =
        |status, amount| Refund::new(format!("re_{amount}").into(), status, amount, known.now);
    let imported =
        Refund { reason_code: Some(RefundCode::FromExport), ..refund(RefundStatus::Pending, 1000) };
    let mut payments = known.payments.to_vec();
    payments[0].refunds = vec![imported.clone()];
    payments[1].refunds = vec![imported, refund(RefundStatus::Succeeded, 3900)];
    let known = Grounds { payments: &payments, ..known };
    let told = texts(&known).join(" ");
    assert!(told.contains("We started 2 refunds of $10.00 each."), "{told}");
    assert_eq!(told.matches("$39.00").count(), 1, "{told}");
    assert_verdict(
        "Your 2 refunds of $10.00 each have been started, and are still pending.",
        &known,
        Pass,
    );
}
