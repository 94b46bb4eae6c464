//! The results, as a Markdown table.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Figure {
    Time(Duration),
    Kib(u64),
    Bytes(u64),
    Count(usize),
}

impl Figure {
    fn value(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::Kib(kib) => kib as f64,
            Self::Bytes(bytes) => bytes as f64,
            Self::Count(count) => count as f64,
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "{time:.2?}"),
            Self::Kib(kib) => write!(f, "{:.1} MiB", *kib as f64 / 1024.0),
            Self::Bytes(bytes) => write!(f, "{:.1} kB", *bytes as f64 / 1000.0),
            Self::Count(count) => write!(f, "{count}"),
        }
    }
}

pub fn heading() {
    println!("| Measure | Counterfoil | Baseline | Ratio | Target | Met |");
    println!("|---|---|---|---|---|---|");
}

/// A figure that may be at most `times` its baseline.
pub fn against(measure: &str, ours: Figure, baseline: Figure, times: f64) {
    let ratio = ours.value() / baseline.value();
    let met = met(ratio <= times);
    println!("| {measure} | {ours} | {baseline} | {ratio:.2} | {times:.2} | {met} |");
}

/// A figure that may be at most `limit`.
pub fn within(measure: &str, ours: Figure, limit: Figure) {
    println!("| {measure} | {ours} | | | {limit} | {} |", met(ours.value() <= limit.value()));
}

fn met(met: bool) -> &'static str {
    if met { "yes" } else { "**no**" }
}
