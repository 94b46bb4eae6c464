//! Seeded properties: any text gets a sound answer, and no altered id gets by.

use counterfoil_reply::{ProblemKind, Verdict, check};
use fastrand::Rng;

use crate::ledgers::{LEDGERS, grounds};

#[test]
fn any_text_gets_a_verdict_with_valid_spans() {
    let mut rng = Rng::with_seed(1);
    let replies = include_str!("data/replies.jsonl").split_whitespace();
    let vocabulary = include_str!("../../src/words/vocabulary.toml").split([',', '|', '"']);
    let words: Vec<&str> = replies.chain(vocabulary).collect();
    let marks: Vec<char> = "\n\n.,:;|-_*'$€@/\\?…•0159\u{200b}\u{301}ﬁ½İ".chars().collect();
    for _ in 0..4000 {
        let mut text = String::new();
        for _ in 0..rng.usize(..40) {
            match rng.u8(..10) {
                0 => text.push(rng.char(..)),
                1 => text.push(rng.char(..'\u{3000}')),
                2..=4 => text.push(*rng.choice(&marks).unwrap()),
                _ => text.extend([
                    *rng.choice(&words).unwrap(),
                    if rng.u8(..5) == 0 { "" } else { " " },
                ]),
            }
        }
        let reply = check(&text, &grounds(rng.choice(LEDGERS.keys()).unwrap()));
        if text.is_empty() {
            continue;
        }
        let chars: Vec<char> = text.chars().collect();
        for problem in &reply.problems {
            let spanned: String = chars[problem.start..problem.end].iter().collect();
            assert!(!spanned.is_empty() && problem.sentence.contains(&spanned), "{text:?}");
            assert!(
                Verdict::Pass < problem.verdict && problem.verdict <= reply.verdict,
                "{text:?}"
            );
        }
        assert_eq!(reply.problems.is_empty(), reply.verdict == Verdict::Pass, "{text:?}");
        assert!(
            reply.facts.iter().all(|fact| fact.start < fact.end && fact.end <= chars.len()),
            "{text:?}"
        );
    }
}

#[test]
fn any_altered_id_is_blocked() {
    let mut rng = Rng::with_seed(2);
    let grounds = grounds("voided-and-settled");
    let id = grounds.payments[1].id.as_str();
    let strange = [
        '\u{200b}', '\u{2060}', '\u{ad}', '\u{301}', 'а', 'Ｑ', 'ο', ' ', '-', '…', '_', '\n', '*',
    ];
    for _ in 0..3000 {
        let mut chars: Vec<char> = id.chars().collect();
        let at = rng.usize(1..chars.len());
        match rng.u8(..7) {
            0 => chars[at - 1] = rng.alphanumeric(),
            1 => chars.insert(at, rng.alphanumeric()),
            2 => drop(chars.remove(at)),
            3 => chars.truncate(at.max(3)),
            4 => chars.swap(at - 1, at),
            5 => chars[at] = *rng.choice(&strange).unwrap(),
            _ => chars.insert(at, *rng.choice(&strange).unwrap()),
        }
        let altered: String = chars.into_iter().collect();
        let reply = check(&format!("Your payment {altered} settled."), &grounds);
        let blocked = reply.problems.iter().any(|problem| {
            problem.kind == ProblemKind::UnverifiedId && problem.verdict == Verdict::Block
        });
        assert_eq!(blocked, altered != id, "{altered:?}");
    }
}
