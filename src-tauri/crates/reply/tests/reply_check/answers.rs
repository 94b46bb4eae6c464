//! "Yes" and "No", to a question that the check does not see.

use counterfoil_reply::Verdict::{Pass, Review};
use counterfoil_reply::{Grounds, Language, sentences};

use crate::ledgers::grounds;
use crate::rules::expect;

#[test]
fn an_answer_that_stands_alone_goes_to_a_person() {
    let paid = "Your payment of $49.00 went through.";
    let answers = [
        "Yes.",
        "No.",
        "Yep!",
        "Nope.",
        "Hi Kim, yes.",
        "Yes, sorry about that.",
        "Unfortunately, yes.",
        "The short answer is no.",
        "Short answer: no.",
        "Yes, you were.",
        "You were.",
        "No, you weren't.",
        "We did not.",
        "Not at all.",
        "Indeed.",
        "I'm afraid so.",
        "You're right.",
        "That is correct.",
    ];
    let known = grounds("voided-and-settled");
    expect(&known, &[(paid, Pass)]);
    for answer in answers {
        let [before, after] = [format!("{answer} {paid}"), format!("{paid}\n\n{answer}")];
        expect(&known, &[(&before, Review), (&after, Review)]);
    }
    let unspelt = ["Yes, it was.", "No, not yet.", "Yes, it was. The duplicate was refunded."];
    expect(&grounds("refund-succeeded"), &unspelt.map(|text| (text, Review)));
}

#[test]
fn it_does_so_in_every_language() {
    for (language, answers) in [
        (Language::De, ["Ja.", "Nein."]),
        (Language::Fr, ["Oui.", "Non."]),
        (Language::Es, ["Sí.", "No."]),
        (Language::Pt, ["Sim.", "Não."]),
        (Language::Ja, ["はい。", "いいえ。"]),
    ] {
        let known = Grounds { language, ..grounds("voided-and-settled") };
        let sentence = sentences(&known).remove(0).text;
        for answer in answers {
            expect(&known, &[(&format!("{answer} {sentence}"), Review)]);
        }
    }
}

#[test]
fn an_answer_passes_where_its_own_sentence_spells_it_out() {
    expect(
        &grounds("voided-and-settled"),
        &[
            ("No, you were only charged once.", Pass),
            ("Yes, the first payment was voided.", Pass),
            ("Yes, your payment of $49.00 went through.", Review),
            ("Yes - your payment of $49.00 went through.", Review),
            ("Yes, you were only charged once.", Review),
            ("Yes, both attempts were for $49.00.", Review),
            ("You're right, your payment of $49.00 went through.", Review),
            ("No, that is not the case. Your payment went through.", Review),
            ("I'm so sorry. Your payment went through. Reply \"yes\" for a receipt.", Pass),
            ("Your payment went through. If yes, let us know. No problem!", Pass),
        ],
    );
    expect(
        &grounds("refund-succeeded"),
        &[
            ("Yes, you were charged twice.", Pass),
            ("Yes, the duplicate was refunded.", Pass),
            ("No, the first payment was not refunded.", Pass),
            ("You're right, and I'm sorry. You were charged twice.", Pass),
            ("No, the duplicate was refunded.", Review),
            ("No, your payment of $19.99 went through.", Review),
        ],
    );
}
