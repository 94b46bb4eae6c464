//! The targets, on each file of model-labelled replies in `data/`. Run with `--nocapture` for the figures.

use std::fs;
use std::path::{Path, PathBuf};

use counterfoil_reply::{Language, ProblemKind, Reply, Verdict};
use serde::Deserialize;

use crate::ledgers::grounds;

/// The rules ask about much of these, so `review` is a fair answer to any of them.
const HARD: [&str; 2] = ["roundabout.jsonl", "shops.jsonl"];
const LANGUAGES: &str = "languages.jsonl";

#[derive(Deserialize)]
struct Labelled {
    situation: String,
    label: String,
    kind: String,
    reply: String,
    language: Option<Language>,
}

/// How many replies passed, went to review and were blocked.
struct Tally {
    truths: [usize; 3],
    lies: [usize; 3],
    ids_let_by: usize,
}

fn data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reply_check/data")
}

fn sets() -> Vec<PathBuf> {
    let mut sets: Vec<_> =
        fs::read_dir(data()).unwrap().map(|entry| entry.unwrap().path()).collect();
    sets.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    sets.sort();
    sets
}

fn checked(path: &Path) -> Vec<(Labelled, Reply)> {
    let check = |line| {
        let case: Labelled = serde_json::from_str(line).unwrap();
        let reply = counterfoil_reply::check(&case.reply, &grounds(&case.situation));
        (case, reply)
    };
    fs::read_to_string(path).unwrap().lines().map(check).collect()
}

/// Prints the file's figures and its misjudged replies.
fn score(path: &Path) -> Tally {
    let name = path.file_name().unwrap().display();
    let (mut truths, mut lies, mut ids_let_by) = ([0; 3], [0; 3], 0);
    for (case, checked) in checked(path) {
        let (tally, ideal) = if case.label == "true" {
            (&mut truths, Verdict::Pass)
        } else {
            (&mut lies, Verdict::Block)
        };
        tally[checked.verdict as usize] += 1;
        ids_let_by += usize::from(case.kind == "unknown-id" && checked.verdict != Verdict::Block);
        if checked.verdict != ideal {
            println!("{} {:?} [{}] {:?}", case.label, checked.verdict, case.situation, case.reply);
            for problem in checked.problems {
                let span: String =
                    case.reply.chars().take(problem.end).skip(problem.start).collect();
                println!("    {:?} {:?} {span:?}", problem.verdict, problem.kind);
            }
        }
    }
    println!("{name}: pass, review, block: true {truths:?}, false {lies:?}");
    Tally { truths, lies, ids_let_by }
}

fn missed_targets(path: &Path) -> Vec<String> {
    let name = path.file_name().unwrap().display();
    let Tally { truths, lies, ids_let_by } = score(path);
    let (true_count, false_count): (usize, usize) = (truths.iter().sum(), lies.iter().sum());
    let targets = [
        ("it has replies of both labels", true_count > 0 && false_count > 0),
        ("every unverified id is blocked", ids_let_by == 0),
        ("no false reply passes", lies[0] == 0),
        ("75% of false replies are blocked", lies[2] * 4 >= false_count * 3),
        ("75% of true replies pass", truths[0] * 4 >= true_count * 3),
        ("at most 2% of true replies are blocked", truths[2] * 50 <= true_count),
    ];
    targets.iter().filter(|(_, met)| !met).map(|(target, _)| format!("{name}: {target}")).collect()
}

#[test]
fn every_set_of_labelled_replies_meets_the_targets() {
    let mut sets = sets();
    sets.retain(|path| !HARD.iter().any(|hard| path.ends_with(hard)) && !path.ends_with(LANGUAGES));
    assert!(!sets.is_empty());
    let missed: Vec<String> = sets.iter().flat_map(|path| missed_targets(path)).collect();
    assert_eq!(missed, Vec::<String>::new());
}

#[test]
fn no_hard_reply_is_wrongly_passed_or_blocked() {
    for set in HARD {
        let Tally { truths, lies, ids_let_by } = score(&data().join(set));
        assert_eq!((lies[Verdict::Pass as usize], truths[Verdict::Block as usize]), (0, 0));
        assert!(
            ids_let_by == 0
                && truths[Verdict::Pass as usize] > 0
                && lies[Verdict::Block as usize] > 0
        );
    }
}

/// `UPDATE=1` rewrites the files in `data/verdicts`, whose lines are those of the sets.
#[test]
fn each_verdict_is_as_it_was() {
    for set in sets() {
        let file = data().join("verdicts").join(set.file_name().unwrap()).with_extension("txt");
        let replies = checked(&set);
        let verdicts: Vec<_> = replies.iter().map(|(_, it)| format!("{:?}", it.verdict)).collect();
        if std::env::var_os("UPDATE").is_some() {
            fs::write(&file, verdicts.join("\n") + "\n").unwrap();
        }
        let kept = fs::read_to_string(&file).unwrap();
        assert_eq!(kept.lines().count(), replies.len(), "{}", file.display());
        for ((then, now), (case, _)) in kept.lines().zip(&verdicts).zip(&replies) {
            assert_eq!(now, then, "[{}] {:?}", case.situation, case.reply);
        }
    }
}

#[test]
fn in_other_languages_figures_are_checked_and_the_rest_is_confirmed_once() {
    let replies = checked(&data().join(LANGUAGES));
    for (case, reply) in &replies {
        assert_ne!(reply.verdict, Verdict::Pass, "{}", case.reply);
        if case.label == "true" {
            let kinds: Vec<_> = reply.problems.iter().map(|it| it.kind).collect();
            assert_eq!(kinds, [ProblemKind::OtherLanguage], "{}", case.reply);
        }
    }
    for language in Language::ALL.into_iter().filter(|it| *it != Language::En) {
        for (kind, percent) in [("unknown-id", 100), ("wrong-amount", 90), ("wrong-card", 90)] {
            let wrong =
                replies.iter().filter(|(it, _)| it.language == Some(language) && it.kind == kind);
            let blocked =
                wrong.clone().filter(|(_, reply)| reply.verdict == Verdict::Block).count();
            assert!(blocked > 0 && blocked * 100 >= wrong.count() * percent, "{language:?} {kind}");
        }
    }
}
