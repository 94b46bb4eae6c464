//! Measures the real programs, each figure beside its baseline and its target. `scripts/bench`
//! builds them for release and runs this; any arguments choose benchmarks by name.
//! `BENCH_COUNTERFOIL` names another build of the command line to measure.

mod accounts;
mod bundles;
mod duplicates;
mod import;
mod inbox;
mod measure;
mod report;
mod requests;
mod team;
mod tool_runner;
mod turns;
mod window;
mod worker;

/// Each prints its own rows.
const BENCHMARKS: &[(&str, fn())] = &[
    ("turns", turns::run),
    ("requests", requests::run),
    ("accounts", accounts::run),
    ("duplicates", duplicates::run),
    ("reconcile", duplicates::reconcile),
    ("import", import::run),
    ("inbox", inbox::run),
    ("bundles", bundles::run),
    ("team", team::run),
    ("worker", worker::run),
    ("window", window::run),
];

fn main() {
    // Cargo adds `--bench`.
    let chosen: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    let names: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    for name in &chosen {
        assert!(names.contains(&name.as_str()), "there is no {name:?}; choose from {names:?}");
    }
    report::heading();
    for (name, run) in BENCHMARKS {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            run();
        }
    }
}
