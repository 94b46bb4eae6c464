//! The targets, on each file of model-labelled replies in `data/`. Run with `--nocapture` for the figures.

use std::fs;
use std::path::{Path, PathBuf};

use counterfoil_reply::Verdict;
use serde::Deserialize;

use crate::ledgers::grounds;

const ROUNDABOUT: &str = "roundabout.jsonl";

#[derive(Deserialize)]
struct Labelled {
    situation: String,
    label: String,
    kind: String,
    reply: String,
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

/// Prints the file's figures and its misjudged replies.
fn score(path: &Path) -> Tally {
    let name = path.file_name().unwrap().display();
    let (mut truths, mut lies, mut ids_let_by) = ([0; 3], [0; 3], 0);
    for line in fs::read_to_string(path).unwrap().lines() {
        let case: Labelled = serde_json::from_str(line).unwrap();
        let checked = counterfoil_reply::check(&case.reply, &grounds(&case.situation));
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
    let mut sets: Vec<_> =
        fs::read_dir(data()).unwrap().map(|entry| entry.unwrap().path()).collect();
    sets.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    sets.retain(|path| !path.ends_with(ROUNDABOUT));
    sets.sort();
    assert!(!sets.is_empty());
    let missed: Vec<String> = sets.iter().flat_map(|path| missed_targets(path)).collect();
    assert_eq!(missed, Vec::<String>::new());
}

/// These were written to mislead the rules, so `review` is a fair answer to any of them.
#[test]
fn no_roundabout_reply_is_wrongly_passed_or_blocked() {
    let Tally { truths, lies, .. } = score(&data().join(ROUNDABOUT));
    assert_eq!((lies[Verdict::Pass as usize], truths[Verdict::Block as usize]), (0, 0));
    assert!(truths[Verdict::Pass as usize] > 0 && lies[Verdict::Block as usize] > 0);
}
